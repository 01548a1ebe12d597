#include "lib/domains/model/HeaderFit.h"
#include "lib/codegen/CppInterface.h"
#include "lib/codegen/HeaderParts.h"
#include "lib/signature/Merge.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// The kind of script type that the C++ type \p T stands for; Any for all.
Type::Kind kindOf(const CppType &T) {
  switch (T.Is) {
  case CppType::Void:
    return Type::None;
  case CppType::Bool:
    return Type::Bool;
  case CppType::Integer:
    return Type::Int;
  case CppType::Real:
    return Type::Float;
  default:
    return StringSwitch<Type::Kind>(unqualified(T.Name.text()))
        .Case("Tensor", Type::Tensor)
        .Case("basic_string", Type::String)
        .Case("basic_string_view", Type::String)
        .Case("Scalar", Type::Number)
        .Case("Device", Type::Device)
        .Case("complex", Type::Complex)
        .Case("monostate", Type::None)
        .Case("optional", Type::Optional)
        .Case("vector", Type::List)
        .Case("Dict", Type::Dict)
        .Case("map", Type::Dict)
        .Case("tuple", Type::Tuple)
        .Case("variant", Type::Union)
        .Default(Type::Any);
  }
}

bool isSameDefault(const MethodParameter &Expected,
                   const MethodParameter &Actual) {
  std::optional<std::string> Was = toDefaultArgument(Expected),
                             Is = toDefaultArgument(Actual);
  double Before = 0, After = 0;
  return !Is || Was == Is ||
         (to_float(*Was, Before) && to_float(*Is, After) && Before == After);
}

class ModuleComparison {
public:
  ModuleComparison(const Program &Code, const Signature &Model)
      : Code(Code), Model(Model) {}

  void compare(const GeneratedClass &Class, const Definition &Module,
               const std::string &Prefix) {
    if (!Compared.insert({&Class, &Module}).second)
      return;
    DenseMap<Symbol, const CppType *> Types;
    for (const GeneratedMember &Member : Class.Members)
      if (TypedMember Own = findTypedMember(Code, Class, Member.Name);
          Own.Is == TypedMember::Call || Own.Is == TypedMember::Get)
        Types.try_emplace(Own.Name, Own.Type);
    for (const GeneratedMember &Member : Class.Members)
      if (Member.Name.text() == "check_members")
        for (const GeneratedStatement &Check : Member.Body)
          if (Check.Strings.size() > 1 && Types.contains(Check.Strings[0]))
            compare(Check, *Types.at(Check.Strings[0]), Module, Prefix);
  }

  std::vector<Difference> Found;

private:
  void compare(const GeneratedStatement &Check, const CppType &Function,
               const Definition &Module, const std::string &Prefix) {
    auto Calls = [&](StringRef Name) {
      return is_contained(Check.Calls, Symbol(Name));
    };
    StringRef Name = Check.Strings.front().text(),
              Expected = Check.Strings.back().text();
    std::string Path = Prefix + Name.str();
    const Method *Callee = Module.findMethod(Name);
    const Attribute *Held = Module.findAttribute(Name);
    if (Calls("parameter") || (Calls("offers") && !Callee && !Held))
      return;
    bool IsMethod = Calls("method");
    auto Add = [&](std::string Text, bool IsAbsence = false) {
      Found.push_back({std::move(Text), IsAbsence, &Module, Name});
    };
    if (IsMethod ? !Callee : !Held)
      Add(text(" has no {0} '{1}'", IsMethod ? "method" : "attribute", Path),
          /*IsAbsence=*/true);
    else if (IsMethod ? !fits(Check, Function, *Callee, Path)
                      : !fits(Code.argument(Function), Held->Holds, Path))
      Add(text(" has '{0}' as {1}, and not {2}", Path,
               IsMethod ? toString(*Callee).substr(Name.size())
                        : toString(Held->Holds),
               Expected));
    else if (Calls("attribute") && Held->Is == Attribute::Constant)
      Add(text(" has '{0}' as a constant", Path));
  }

  bool fits(const GeneratedStatement &Check, const CppType &Function,
            const Method &Actual, const std::string &Path) {
    std::optional<Method> Expected =
        expectedToOptional(parseMethod("f" + Check.Strings.back().str()));
    if (!Expected)
      return true;
    if (Actual.Parameters.size() < Expected->Parameters.size() ||
        !fits(Code.argument(Function), Actual.Returns, Path))
      return false;
    Overloads Forms(*Expected);
    for (auto [Index, Own] : enumerate(Actual.Parameters)) {
      const CppType &Takes = Code.referred(Code.argument(Function, Index + 1));
      if (Index >= Forms.Required && !Own.Default)
        return false;
      if (Index >= Expected->Parameters.size()) {
        if (!fits(Own.Takes.Is == Type::Optional ? Takes : Code.argument(Takes),
                  Own.Takes, Path))
          return false;
        continue;
      }
      const MethodParameter &Was = Expected->Parameters[Index];
      bool IsNamed =
          is_contained(ArrayRef(Check.Strings).drop_front(), Symbol(Was.Name));
      if (!fits(Takes, Own.Takes, Path) || (IsNamed && Was.Name != Own.Name) ||
          (Forms.defaultAt(Index) && !isSameDefault(Was, Own)))
        return false;
    }
    return true;
  }

  bool fitsEach(ArrayRef<Symbol> Parts, ArrayRef<Type> Actual,
                const std::string &Path) {
    return Parts.size() == Actual.size() &&
           all_of(zip(Parts, Actual), [&](const auto &Pair) {
             return fits(Code.type(std::get<0>(Pair)), std::get<1>(Pair), Path);
           });
  }

  bool fits(const GeneratedClass &Class, const Definition &Actual,
            const std::string &Path) {
    const CppType &T = Code.type(Class.Id);
    bool IsObject =
        Actual.Is != Definition::NamedTuple && Actual.Is != Definition::Enum;
    if (!T.Bases.empty()) {
      if (IsObject)
        compare(Class, Actual, Path + ".");
      return IsObject;
    }
    if (IsObject || (T.Is == CppType::Enum) != (Actual.Is == Definition::Enum))
      return false;
    // A name with an underscore may have been changed to suit C++.
    auto MayBe = [](const GeneratedMember &Own, const Attribute &Field) {
      return Own.Name.text().contains('_') ||
             Own.Name.text() == toIdentifier(Field.Name);
    };
    if (T.Is == CppType::Enum)
      return all_of(Class.Members, [&](const GeneratedMember &Own) {
        return any_of(Actual.Attributes,
                      [&](const Attribute &Each) { return MayBe(Own, Each); });
      });
    return Class.Members.size() == Actual.Attributes.size() &&
           all_of(zip(Class.Members, Actual.Attributes), [&](const auto &Pair) {
             const auto &[Own, Field] = Pair;
             return Own.Name.text().starts_with(
                        StringRef(toIdentifier(Field.Name)).rtrim('_')) &&
                    fits(Code.type(Own.Type), Field.Holds, Path);
           });
  }

  bool fits(const CppType &T, const Type &Actual, const std::string &Path) {
    const Definition *Named = Model.find(Actual);
    if (Actual.Is == Type::Unknown || (Actual.Is == Type::Named && !Named))
      return true;
    if (const GeneratedClass *Class = Code.findGenerated(T.Id))
      return Named && fits(*Class, *Named, Path);
    Type::Kind Is = kindOf(T);
    if (Is == Type::Tuple && Named && Named->Is == Definition::NamedTuple)
      return fitsEach(T.Arguments,
                      to_vector(map_range(Named->Attributes,
                                          std::mem_fn(&Attribute::Holds))),
                      Path);
    if (Is != Actual.Is)
      return Is == Type::Any;
    if (Is == Type::Union)
      return T.Arguments.size() == Actual.Arguments.size() &&
             all_of(T.Arguments, [&](Symbol Option) {
               return any_of(Actual.Arguments, [&](const Type &Own) {
                 return fits(Code.type(Option), Own, Path);
               });
             });
    return Is == Type::Any ||
           fitsEach(
               Is == Type::Tuple
                   ? ArrayRef(T.Arguments)
                   : ArrayRef(T.Arguments).take_front(Actual.Arguments.size()),
               Actual.Arguments, Path);
  }

  const Program &Code;
  const Signature &Model;
  DenseSet<std::pair<const GeneratedClass *, const Definition *>> Compared;
};

bool suits(const CppType &T, const Port &Actual) {
  static const std::map<Saved::Kind, Type::Kind> Kinds = {
      {Saved::Tensor, Type::Tensor}, {Saved::Int, Type::Int},
      {Saved::Float, Type::Float},   {Saved::Bool, Type::Bool},
      {Saved::String, Type::String}, {Saved::None, Type::None}};
  return kindOf(T) == Type::Any || !Kinds.count(Actual.Is) ||
         kindOf(T) == Kinds.at(Actual.Is);
}

/// The types of the outputs that a member's \p Result holds.
std::vector<Symbol> outputsIn(const Program &Code, const CppType &Result) {
  if (const GeneratedClass *Struct = Code.findGenerated(Result.Id)) {
    auto Fields =
        map_range(Struct->Members, std::mem_fn(&GeneratedMember::Type));
    return {Fields.begin(), Fields.end()};
  }
  return kindOf(Result) == Type::Tuple ? Result.Arguments
                                       : std::vector{Result.Id};
}

/// Whether a class that tests for \p Spelt refuses tensors that suit \p Actual.
bool refuses(Symbol Spelt, const Port &Actual) {
  std::optional<Port> Tested = parsePortType(Spelt.text());
  if (!Tested)
    return false;
  if (Tested->Dtype != Actual.Dtype && bytesOf(Tested->Dtype) &&
      bytesOf(Actual.Dtype))
    return true;
  if (!Tested->Sizes || !Actual.Sizes)
    return false;
  Port Wide = widen(*Tested, Actual);
  return !Wide.Sizes ||
         any_of(zip(*Wide.Sizes, *Tested->Sizes), [](const auto &Pair) {
           return rangeOf(std::get<0>(Pair)) != rangeOf(std::get<1>(Pair));
         });
}

} // namespace

std::vector<Difference> compareWithModule(const Program &Code,
                                          const GeneratedClass &Class,
                                          const Signature &Model,
                                          const Definition &Module,
                                          StringRef Path) {
  ModuleComparison Comparison(Code, Model);
  Comparison.compare(Class, Module, Path.empty() ? "" : Path.str() + ".");
  return std::move(Comparison.Found);
}

std::optional<Difference> compareWithEntry(const Program &Code,
                                           const TypedMember &Member,
                                           const Signature &Model) {
  const EntryPoint *Entry = Model.findEntry(Member.Name.text());
  bool IsPackage = Model.Is == Format::Package;
  if (!Entry)
    return Difference{
        text(" has no {0} '{1}'", IsPackage ? "model" : "method", Member.Name),
        /*IsAbsence=*/true};
  if (!Entry->IsKnown || Member.Is == TypedMember::Choose)
    return std::nullopt;
  const CppType &Result = Code.argument(*Member.Type);
  auto Differ = [&](ArrayRef<Symbol> Types, ArrayRef<Port> Ports) {
    return Types.size() != Ports.size() ||
           any_of(zip(Types, Ports), [&](const auto &Pair) {
             return !suits(Code.referred(Code.type(std::get<0>(Pair))),
                           std::get<1>(Pair));
           });
  };
  if (Differ(ArrayRef(Member.Type->Arguments).drop_front(), Entry->Inputs) ||
      Differ(outputsIn(Code, IsPackage ? Result : Code.argument(Result)),
             Entry->Outputs) ||
      (IsPackage && any_of(zip(Member.Inputs, Entry->Inputs), [](auto Pair) {
         return std::apply(refuses, Pair);
       })))
    return Difference{text(" has '{0}' as {1}", Member.Name, toString(*Entry))};
  if (const GeneratedClass *Struct = Code.findGenerated(Result.Id))
    for (auto [Field, Name] : zip(Struct->Members, outputFields(*Entry)))
      if (Field.Name.text() != Name)
        return Difference{
            text(" has '{0}' where '{1}' was, among the outputs of '{2}'", Name,
                 Field.Name, Member.Name)};
  return std::nullopt;
}

} // namespace torch_tidy
