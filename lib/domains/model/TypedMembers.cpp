#include "lib/domains/model/TypedMembers.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace torch_tidy {

static TypedMember::Kind kindOf(Symbol Callee) {
  return StringSwitch<TypedMember::Kind>(Callee.text())
      .Case("call", TypedMember::Call)
      .Case("get", TypedMember::Get)
      .Case("set", TypedMember::Set)
      .Case("has", TypedMember::Test)
      .Case("method_meta", TypedMember::Test)
      .Case("made_for", TypedMember::Run)
      .Case("execute", TypedMember::Execute)
      .Default(TypedMember::Other);
}

static TypedMember describe(const Program &Code,
                            const GeneratedMember &Member) {
  TypedMember Own{TypedMember::Other, {}, &Code.type(Member.Type)};
  if (Member.Name.text() == "unwrap") {
    Own.Is = TypedMember::Unwrap;
  } else if (!Member.Body.empty()) {
    const GeneratedStatement &First = Member.Body.front();
    for (Symbol Callee : First.Calls)
      if (Own.Is == TypedMember::Other && !First.Strings.empty())
        Own.Is = kindOf(Callee);
    if (Own.Is != TypedMember::Other) {
      Own.Name = First.Strings.front();
      Own.Extras = count(First.Calls, Symbol("extra"));
      Own.Inputs = ArrayRef(First.Strings).drop_front();
    } else if (First.Calls.front() == Member.Name) {
      Own.Is = TypedMember::Mode;
    }
  } else if (const GeneratedClass *Part =
                 Code.findGenerated(Code.referred(Code.argument(*Own.Type)).Id);
             Part && Own.Type->Is == CppType::Function) {
    Own.Is = TypedMember::Choose;
    Own.Name = findTypedMember(Code, *Part, Symbol("forward")).Name;
  }
  return Own;
}

TypedMember findTypedMember(const Program &Code, const GeneratedClass &Class,
                            Symbol CppName) {
  // Overloads are in order of length.
  for (const GeneratedMember &Member : reverse(Class.Members))
    if (Member.Name == CppName)
      return describe(Code, Member);
  return {};
}

StringRef rootNameOf(const Program &Code, const GeneratedClass &Class) {
  // The id of a nested class starts with that of the class that holds it.
  StringRef Name = Code.type(Class.Id).Name.text();
  return Class.Id.text().count('@') > Class.File.text().count('@') + 1
             ? Name.rsplit("::").first
             : Name;
}

namespace {

class NeedsFinder {
public:
  NeedsFinder(const Program &Code, Needs &Wanted)
      : Code(Code), Wanted(Wanted) {}

  void run(StringRef Root) {
    for (const Function *F : Code.functions())
      for (const Node &Next : F->Nodes)
        if (const auto *Made = Next.as<node::Call>(); Made && Made->Object)
          if (const GeneratedClass *Class =
                  Code.findGenerated(Made->Object->Type, Made->Scope))
            Called.insert({Class, Made->Name});
    for (const GeneratedClass *Class : Code.generatedClasses())
      if (Code.type(Class->Id).Name.text() == Root)
        for (bool Guesses : {false, true})
          addUsed(*Class, "", Guesses);
  }

private:
  /// Returns whether the code uses anything in \p Class. With \p Guesses, a
  /// class that the code makes for itself is taken to be the first that is
  /// held.
  bool addUsed(const GeneratedClass &Class, const std::string &Prefix,
               bool Guesses) {
    if (!Entered.insert(&Class).second)
      return false;
    Reached.insert(&Class);
    bool IsUsed = false;
    for (const GeneratedMember &Member : Class.Members) {
      TypedMember Own = describe(Code, Member);
      if (Own.Name.empty())
        continue;
      std::string Path = Prefix + Own.Name.str();
      const GeneratedClass *Inner =
          Code.findGenerated(Code.referred(Code.argument(*Own.Type)).Id);
      bool IsCalled = Called.contains({&Class, Member.Name});
      bool IsEntered =
          Inner &&
          (Own.Is == TypedMember::Get || Own.Is == TypedMember::Choose) &&
          (IsCalled || (Guesses && !Reached.contains(Inner))) &&
          addUsed(*Inner, Own.Is == TypedMember::Get ? Path + "." : "",
                  Guesses);
      if (!IsEntered && !IsCalled)
        continue;
      IsUsed = true;
      (Own.Is == TypedMember::Test ? Wanted[Path].IsTested
                                   : Wanted[Path].IsTyped) = true;
    }
    Entered.erase(&Class);
    return IsUsed;
  }

  const Program &Code;
  Needs &Wanted;
  DenseSet<std::pair<const GeneratedClass *, Symbol>> Called;
  DenseSet<const GeneratedClass *> Entered, Reached;
};

} // namespace

void addTypedNeeds(const Program &Code, StringRef Root, Needs &Wanted) {
  NeedsFinder(Code, Wanted).run(Root);
}

} // namespace torch_tidy
