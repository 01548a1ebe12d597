#include "lib/domains/model/SuggestedDeclarations.h"
#include "lib/codegen/CppText.h"
#include "lib/codegen/CppType.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

constexpr StringLiteral ErasedType = "c10::IValue";
/// A type that is longer than these allow would help nobody.
constexpr int64_t MostElements = 32;
constexpr size_t LongestElementType = 256;

/// The types that the elements of a tuple, list or dictionary are read as.
std::string SuggestedDeclarations::elementTypes(const ScriptSite &Conversion,
                                                bool ByIndex) {
  std::vector<std::string> Types(ByIndex ? 0 : 1, ErasedType.str());
  for (const ScriptSite *Part : Conversion.Dependents) {
    const auto *Key = Part->Uses.front()->Key.only<Integer>();
    if (Part->Is != ScriptUse::Element ||
        (ByIndex && (!Key || Key->Number < 0 || Key->Number >= MostElements)))
      continue;
    size_t Index = ByIndex ? Key->Number : 0;
    Types.resize(std::max(Types.size(), Index + 1), ErasedType.str());
    if (std::string Own = resultType(*Part);
        !Own.empty() && Own.size() <= LongestElementType)
      Types[Index] = Own;
  }
  return llvm::join(Types, ", ");
}

std::string SuggestedDeclarations::convertedType(const ScriptSite &Conversion) {
  const node::Call *Written = Conversion.written();
  if (Written && !Written->TypeArguments.empty())
    return Code.type(Conversion.At.At->Type).Spelling.str();
  StringRef Wanted = Conversion.Uses.front()->Wanted.text();
  if (Wanted == "Module" || Wanted == "Object")
    return text("torch::jit::{0}", Wanted);
  std::string Parts = elementTypes(Conversion, /*ByIndex=*/Wanted == "Tuple");
  if (Wanted == "Tuple")
    return text("std::tuple<{0}>", Parts.empty() ? "..." : Parts);
  if (Wanted == "List")
    return text("std::vector<{0}>", Parts);
  if (Wanted == "Dict")
    return text("c10::Dict<std::string, {0}>", Parts);
  return cppType(expectedToOptional(parseType(Wanted)).value_or(Type()));
}

/// The C++ type that the result of \p Made is converted to; empty if none.
std::string SuggestedDeclarations::resultType(const ScriptSite &Made) {
  // Round a loop, a site may depend on itself.
  if (auto [Known, IsNew] = ResultTypes.try_emplace(&Made); !IsNew)
    return Known->second;
  std::string Own;
  for (const ScriptSite *Next : Made.Dependents)
    if (Own.empty() && Next->Is == ScriptUse::Convert) {
      if (ResultTypes.try_emplace(Next).second) {
        std::string Converted = convertedType(*Next);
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
  return text("const {0}&", cppType(*Given));
}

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
          return "...";
        if (Items->size() > Longest.size())
          Longest = *Items;
      }
  return llvm::join(map_range(Longest, parameterType), ", ");
}

std::string SuggestedDeclarations::declare(const ScriptSite &Access,
                                           StringRef Name) {
  std::string Identifier = toIdentifier(Name);
  if (Access.Is == ScriptUse::SetAttribute)
    return text("void set_{0}({1})", Identifier,
                parameterType(Access.Uses.front()->Arguments));
  if (Access.Is != ScriptUse::Method && Access.Is != ScriptUse::FindMethod) {
    std::string Own = resultType(Access);
    return Own.empty() ? "" : text("{0} {1}", Own, Identifier);
  }
  const ScriptSite *Called = Access.invokes() ? &Access : nullptr;
  for (const ScriptSite *Next : Access.Dependents)
    if (!Called && Next->Is == ScriptUse::Invoke)
      Called = Next;
  if (!Called)
    return "";
  std::string Returns =
      Called->written() && Called->written()->Written.IsDiscarded
          ? "void"
          : resultType(*Called);
  auto [Parameters, IsNew] = ParameterLists.try_emplace(Called);
  if (IsNew)
    Parameters->second = parameterList(*Called);
  return text("{0} {1}({2})", Returns.empty() ? "/* its type */" : Returns,
              Identifier, Parameters->second);
}

} // namespace torch_tidy
