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
    for (const Definition *Class : Order)
      Result.push_back(translate(*Class));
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
        Look +=
            text("\n{0} {1} {2}", int{Each.Is}, Each.Name, spell(Each.Holds));
    }
    for (const Method &Each : Class.Methods)
      Look += "\n" + toString(Each) + keysOf(Each);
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

  std::string spell(const Type &T) const {
    return cppType(T, [&](const Type &Named) {
      const Definition *Class = Model.find(Named);
      return Class ? Names.at(Class) : "";
    });
  }

  bool isA(const Type &T, Definition::Kind Kind) const {
    const Definition *Class = Model.find(T);
    return Class && Class->Is == Kind;
  }

  CppVariable variable(std::string Name, const Type &T) const {
    return {std::move(Name), spell(T), isScalar(T) || isA(T, Definition::Enum)};
  }

  bool isSettable(const Definition &Owner, const Attribute &Member) const {
    return Owner.Is != Definition::NamedTuple &&
           Member.Is != Attribute::Constant && Member.Holds.Is != Type::None &&
           !isA(Member.Holds, Definition::Module);
  }

  CppMethod translate(const Method &M) const {
    CppMethod Result{&M, "",
                     M.Returns.Is == Type::None ? "void" : spell(M.Returns)};
    std::vector<std::string> Wanted;
    Wanted.reserve(M.Parameters.size());
    for (const MethodParameter &Each : M.Parameters)
      Wanted.push_back(Each.Name);
    std::vector<std::string> Claimed = CppScope(&Types).claimAll(Wanted);
    for (auto [Each, Name] : zip(M.Parameters, Claimed))
      Result.Parameters.push_back(variable(Name, Each.Takes));
    return Result;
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
    return Result;
  }

  const Signature &Model;
  CppScope Types;
  std::map<const Definition *, std::string> Names;
  StringMap<std::string> NamesByLook;
  std::vector<const Definition *> Order;
};

} // namespace

std::vector<CppClass> toCppClasses(const Signature &Model, StringRef RootName) {
  return Translator(Model, RootName).run();
}

} // namespace torch_tidy
