#include "lib/domains/model/SuggestedDeclarations.h"
#include "lib/codegen/CppText.h"
#include "lib/codegen/CppType.h"
#include "lib/domains/advice/DataMembers.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

constexpr StringLiteral ErasedType = "c10::IValue";
/// A type that is longer than these allow would help nobody.
constexpr int64_t MostElements = 32;
constexpr size_t LongestElementType = 256;

/// \p T in C++, unless libtorch's headers do not declare all that it takes.
static std::string spell(const Type &T) {
  std::string Spelling = cppType(T);
  bool NeedsVariant = StringRef(Spelling).contains("std::variant") ||
                      StringRef(Spelling).contains("std::monostate");
  return NeedsVariant ? ErasedType.str() : Spelling;
}

/// The types that the elements of a tuple, list or dictionary are read as.
auto SuggestedDeclarations::elementTypes(const ScriptSite &Conversion,
                                         bool ByIndex) -> Inferred {
  std::vector<std::string> Types(ByIndex ? 0 : 1, ErasedType.str());
  bool HasDefault = true;
  for (const ScriptSite *Part : Conversion.Dependents) {
    if (Part->Is != ScriptUse::Element)
      continue;
    const auto *Key = Part->Uses.front()->Key.only<Integer>();
    if (ByIndex && (!Key || Key->Number < 0 || Key->Number >= MostElements))
      return {};
    size_t Index = ByIndex ? Key->Number : 0;
    Types.resize(std::max(Types.size(), Index + 1), ErasedType.str());
    if (Inferred Own = resultType(*Part);
        !Own.Spelling.empty() && Own.Spelling.size() <= LongestElementType) {
      Types[Index] = Own.Spelling;
      HasDefault &= Own.HasDefault;
    }
  }
  return {llvm::join(Types, ", "), HasDefault};
}

/// The type of the keys that the dictionary \p Conversion is read with.
static StringRef keyType(const ScriptSite &Conversion) {
  for (const ScriptSite *Part : Conversion.Dependents)
    if (const Value &Key = Part->Uses.front()->Key;
        Key.only<String>() || Key.only<Integer>())
      return Key.only<String>() ? "std::string" : "int64_t";
  return "";
}

static bool readsBeyondFirst(const ScriptSite &Conversion) {
  return any_of(Conversion.Dependents, [](const ScriptSite *Part) {
    const auto *Key = Part->Uses.front()->Key.only<Integer>();
    return Key && Key->Number > 0;
  });
}

static bool needsInitializer(const Type &T) {
  return T.Is == Type::Device ||
         (T.Is == Type::Tuple && any_of(T.Arguments, needsInitializer));
}

auto SuggestedDeclarations::inferred(const Type &T) -> Inferred {
  std::string Spelling = spell(T);
  return {Spelling == ErasedType ? "" : Spelling, !needsInitializer(T)};
}

auto SuggestedDeclarations::convertedType(const ScriptSite &Conversion)
    -> Inferred {
  const node::Call *Written = Conversion.written();
  if (Written && !Written->TypeArguments.empty()) {
    const CppType &T = Code.referred(Code.type(Conversion.At.At->Type));
    return {T.Spelling.str(), hasDefault(Code, T)};
  }
  StringRef Wanted = Conversion.Uses.front()->Wanted.text();
  if (Wanted == "Module" || Wanted == "Object")
    return {text("torch::jit::{0}", Wanted)};
  Inferred Parts = elementTypes(Conversion, /*ByIndex=*/Wanted == "Tuple");
  // What is read shows only how long a tuple is at least.
  if (const Type *Held = Conversion.Uses.front()->Held;
      Held && Wanted == "Tuple") {
    bool Agree = all_of(Conversion.Uses, [&](const ScriptUse *Use) {
      return Use->Held && toString(*Use->Held) == toString(*Held);
    });
    return Agree ? inferred(*Held) : Inferred();
  }
  if (Wanted == "Tuple" && readsBeyondFirst(Conversion) &&
      !Parts.Spelling.empty())
    return {text("std::tuple<{0}>", Parts.Spelling), Parts.HasDefault};
  if (Wanted == "List")
    return {text("std::vector<{0}>", Parts.Spelling)};
  if (Wanted == "Dict" && !keyType(Conversion).empty())
    return {text("std::map<{0}, {1}>", keyType(Conversion), Parts.Spelling)};
  if (Wanted == "Tuple" || Wanted == "Dict")
    return {};
  return inferred(expectedToOptional(parseType(Wanted)).value_or(Type()));
}

/// The C++ type that the result of \p Made is converted to.
auto SuggestedDeclarations::resultType(const ScriptSite &Made) -> Inferred {
  // Round a loop, a site may depend on itself.
  if (auto [Known, IsNew] = ResultTypes.try_emplace(&Made); !IsNew)
    return Known->second;
  Inferred Own;
  for (const ScriptSite *Next : Made.Dependents)
    if (Own.Spelling.empty() && Next->Is == ScriptUse::Convert) {
      if (ResultTypes.try_emplace(Next).second) {
        Inferred Converted = convertedType(*Next);
        ResultTypes[Next] = std::move(Converted);
      }
      Own = ResultTypes[Next];
    }
  return ResultTypes[&Made] = Own;
}

static std::string parameterType(const Value &Argument) {
  Value InFact = Argument.under(Condition::actual());
  const Type *Given = nullptr;
  if (const auto *Made = InFact.only<Boxed>())
    Given = Made->Holds;
  else if (const auto *OfModel = InFact.only<ScriptValue>())
    Given = OfModel->Holds;
  if (!Given)
    return text("const {0}&", ErasedType);
  if (isScalar(*Given) || Given->Is == Type::Device)
    return cppType(*Given);
  return text("const {0}&", spell(*Given));
}

/// With its brackets; empty if the arguments are not known.
static std::string parameterList(const ScriptSite &Called) {
  // Of lists that differ, the longest shows the optional parameters too.
  ArrayRef<Value> Longest;
  for (const ScriptUse *Use : Called.Uses)
    if (Use->Is == ScriptUse::Invoke)
      for (const Alternative &Arguments : Use->Arguments) {
        std::optional<ArrayRef<Value>> Items = itemsOf(Arguments.Is);
        if (!Arguments.When.isPossible())
          continue;
        if (!Items)
          return "";
        if (Items->size() > Longest.size())
          Longest = *Items;
      }
  return "(" + llvm::join(map_range(Longest, parameterType), ", ") + ")";
}

Declaration SuggestedDeclarations::declare(const ScriptSite &Access,
                                           StringRef Name) {
  if (Access.Is == ScriptUse::SetAttribute)
    return {"void", toIdentifier(("set_" + Name).str()),
            text("({0})", parameterType(Access.Uses.front()->Arguments))};
  if (Access.Is != ScriptUse::Method && Access.Is != ScriptUse::FindMethod) {
    Inferred Own = resultType(Access);
    return dataMember(Own.Spelling, Own.HasDefault, Name);
  }
  const ScriptSite *Called = Access.invokes() ? &Access : nullptr;
  for (const ScriptSite *Next : Access.Dependents)
    if (!Called && Next->Is == ScriptUse::Invoke)
      Called = Next;
  if (!Called)
    return Declaration::leftOut("no call of it is in sight");
  std::string Returns =
      Called->written() && Called->written()->Written.IsDiscarded
          ? "void"
          : resultType(*Called).Spelling;
  if (Returns.empty())
    return Declaration::leftOut("its uses do not show what it returns");
  auto [Parameters, IsNew] = ParameterLists.try_emplace(Called);
  if (IsNew)
    Parameters->second = parameterList(*Called);
  if (Parameters->second.empty())
    return Declaration::leftOut("its arguments are not known");
  return {Returns, toIdentifier(Name), Parameters->second};
}

} // namespace torch_tidy
