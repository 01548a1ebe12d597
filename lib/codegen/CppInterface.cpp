#include "lib/codegen/CppInterface.h"
#include "lib/codegen/CppText.h"
#include "lib/codegen/CppType.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {
namespace {

// A Python property is saved as __name_getter and __name_setter.
std::string preferredName(const Method &M) {
  StringRef Name = M.Name;
  if (Name.consume_front("__") && Name.consume_back("_getter"))
    return Name.str();
  if (M.Name != Name && Name.consume_back("_setter"))
    return ("set_" + Name).str();
  return M.Name;
}

class Translator {
public:
  Translator(const Signature &Model, StringRef RootName) : Model(Model) {
    Names[&Model.root()] = Types.claim(RootName);
  }

  std::vector<CppClass> run() {
    for (const Attribute &Each : Model.root().Attributes)
      nameTypesIn(Each.Holds);
    for (const auto &[Name, Class] : Model.Definitions)
      name(Class);
    Order.push_back(&Model.root());
    std::vector<CppClass> Result;
    Result.reserve(Order.size());
    StringMap<size_t> Indexes;
    for (const Definition *Class : Order) {
      Indexes[Names.at(Class)] = Result.size();
      Result.push_back(translate(*Class));
    }
    for (const auto &[Class, Name] : Names)
      Result[Indexes.at(Name)].StandsFor.push_back(Class);
    return Result;
  }

private:
  void nameTypesIn(const Type &T) {
    if (const Definition *Class = Model.find(T))
      name(*Class);
    for (const Type &Argument : T.Arguments)
      nameTypesIn(Argument);
  }

  // PyTorch makes a class for each size of Linear, and a trace makes one for
  // each submodule. A caller cannot tell them apart, so they share a name.
  void name(const Definition &Class) {
    if (Names.count(&Class))
      return;
    std::string Look = text("{0} {1}", int{Class.Is}, simpleName(Class));
    for (const Attribute &Each : Class.Attributes) {
      nameTypesIn(Each.Holds);
      if (!isBookkeeping(Each.Name))
        Look += text("\n{0} {1} {2} {3}", int{Each.Is}, Each.Name,
                     spell(Each.Holds), Each.IsOptional);
    }
    for (const Method &Each : Class.Methods) {
      Look +=
          text("\n{0}{1} {2}", toString(Each), keysOf(Each), Each.IsOptional);
      for (const MethodParameter &Parameter : Each.Parameters)
        Look += text(" {0} {1}", Parameter.IsOptional, Parameter.HasOtherNames);
    }
    Look += "\n" + join(Class.Untyped, " ");
    std::string &Shared = NamesByLook[Look];
    if (Shared.empty()) {
      Shared = Types.claim(toTypeName(simpleName(Class)));
      Order.push_back(&Class);
    }
    Names[&Class] = Shared;
  }

  static std::string keysOf(const Method &M) {
    return M.ResultKeys ? " " + join(*M.ResultKeys, " ") : "";
  }

  std::string spell(const Type &T, bool SharesLists = false) const {
    return (SharesLists ? sharedCppType : cppType)(T, [&](const Type &Named) {
      const Definition *Class = Model.find(Named);
      return Class ? Names.at(Class) : "";
    });
  }

  bool isA(const Type &T, Definition::Kind Kind) const {
    const Definition *Class = Model.find(T);
    return Class && Class->Is == Kind;
  }

  CppVariable variable(std::string Name, const Type &T,
                       bool SharesLists = false) const {
    return {std::move(Name), spell(T, SharesLists),
            isScalar(T) || isA(T, Definition::Enum)};
  }

  bool isSettable(const Definition &Owner, const Attribute &Member) const {
    return Owner.Is != Definition::NamedTuple &&
           Member.Is != Attribute::Constant && Member.Holds.Is != Type::None &&
           !isA(Member.Holds, Definition::Module);
  }

  CppMethod translate(const Method &M, bool SharesLists = false) const {
    CppMethod Result{&M,
                     "",
                     M.Returns.Is == Type::None ? "void"
                                                : spell(M.Returns, SharesLists),
                     {},
                     SharesLists};
    std::vector<std::string> Wanted;
    Wanted.reserve(M.Parameters.size());
    for (const MethodParameter &Each : M.Parameters)
      Wanted.push_back(Each.Name);
    std::vector<std::string> Claimed = CppScope(&Types).claimAll(Wanted);
    for (auto [Each, Name] : zip(M.Parameters, Claimed))
      Result.Parameters.push_back(
          variable(Name, typeOfArgument(Each), SharesLists));
    return Result;
  }

  void addSharedForms(CppClass &Class, CppScope &Members) const {
    auto HasOne = [&](const Type &T) { return spell(T) != spell(T, true); };
    for (const CppAttribute &Each : std::vector(Class.Attributes))
      if (HasOne(Each.Source->Holds))
        Class.Attributes.push_back(
            {Each.Source,
             variable(Members.claim(Each.Value.Name + "_shared"),
                      Each.Source->Holds, true),
             Each.Setter.empty() ? "" : Members.claim(Each.Setter + "_shared"),
             true});
    for (const CppMethod &Each : std::vector(Class.Methods))
      if (HasOne(Each.Source->Returns) ||
          any_of(Each.Source->Parameters,
                 [&](const MethodParameter &Own) { return HasOne(Own.Takes); }))
        Class.Methods.emplace_back(translate(*Each.Source, true)).Name =
            Members.claim(Each.Name + "_shared");
  }

  static void addTestsAndModes(CppClass &Class, CppScope &Members) {
    std::vector<std::string> Optional = Class.Source->Untyped;
    for (const Attribute &Each : Class.Source->Attributes)
      if (Each.IsOptional && !isBookkeeping(Each.Name))
        Optional.push_back(Each.Name);
    for (const Method &Each : Class.Source->Methods)
      if (Each.IsOptional && !isBookkeeping(Each.Name))
        Optional.push_back(Each.Name);
    for (const std::string &Name : Optional)
      Class.Tests[Name] = Members.claim("has_" + Name);
    if (Class.Source->Is == Definition::Module)
      for (const char *Mode : {"eval", "train", "to"})
        if (Members.claim(Mode) == Mode)
          Class.Modes.emplace_back(Mode);
  }

  CppClass translate(const Definition &Class) const {
    CppClass Result{&Class, Names.at(&Class)};
    bool IsData =
        Class.Is == Definition::NamedTuple || Class.Is == Definition::Enum;
    std::vector<std::string> Wanted;
    for (const Attribute &Each : Class.Attributes) {
      if (!IsData && isBookkeeping(Each.Name))
        continue;
      Result.Attributes.push_back({&Each, variable("", Each.Holds)});
      Wanted.push_back(Each.Name);
    }
    for (const Method &Each : Class.Methods) {
      if (IsData || isBookkeeping(Each.Name))
        continue;
      Result.Methods.push_back(translate(Each));
      Wanted.push_back(preferredName(Each));
    }

    // The model's own names choose before those that the header adds.
    CppScope Members(&Types);
    std::vector<std::string> Claimed = Members.claimAll(Wanted);
    auto Next = Claimed.begin();
    for (CppAttribute &Each : Result.Attributes) {
      Each.Value.Name = *Next++;
      if (isSettable(Class, *Each.Source))
        Each.Setter = Members.claim("set_" + Each.Source->Name);
    }
    for (CppMethod &Each : Result.Methods)
      Each.Name = *Next++;
    if (!IsData) {
      addTestsAndModes(Result, Members);
      addSharedForms(Result, Members);
    }
    return Result;
  }

  const Signature &Model;
  CppScope Types;
  std::map<const Definition *, std::string> Names;
  StringMap<std::string> NamesByLook;
  std::vector<const Definition *> Order;
};

} // namespace

Type typeOfArgument(const MethodParameter &Parameter) {
  return Parameter.IsOptional && Parameter.Takes.Is != Type::Optional
             ? Type{Type::Optional, {Parameter.Takes}}
             : Parameter.Takes;
}

Overloads::Overloads(const Method &M)
    : Source(M.Parameters), FirstSpelt(Source.size()) {
  while (FirstSpelt > 0 && toDefaultArgument(Source[FirstSpelt - 1]))
    --FirstSpelt;
  Required = FirstSpelt;
  while (Required > 0 && Source[Required - 1].Default)
    --Required;
}

std::vector<size_t> Overloads::sizes() const {
  std::vector<size_t> Result;
  for (size_t Size = Required; Size < FirstSpelt; ++Size)
    Result.push_back(Size);
  Result.push_back(Source.size());
  return Result;
}

std::optional<std::string> Overloads::defaultAt(size_t Index) const {
  return Index < FirstSpelt ? std::nullopt : toDefaultArgument(Source[Index]);
}

std::vector<CppClass> toCppClasses(const Signature &Model, StringRef RootName) {
  return Translator(Model, RootName).run();
}

} // namespace torch_tidy
