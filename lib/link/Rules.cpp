#include "lib/link/Rules.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

static std::string keyOf(StringRef Scope, StringRef Name) {
  return ((Scope == "::" ? "" : Scope) + " " + Name).str();
}

void Rules::add(ArrayRef<Row> Rows, bool Matters) {
  for (const Row &Next : Rows) {
    if (Matters)
      Mattering.insert({&Next, ""});
    for (StringRef Scope : split(Next.Scopes, ' '))
      for (StringRef Name : split(Next.Names, ' '))
        ByName[keyOf(Scope, Name)].push_back(&Next);
  }
}

void Rules::addFor(StringRef Topic, ArrayRef<Row> Rows) {
  add(Rows);
  for (const Row &Next : Rows)
    Mattering.insert({&Next, Topic});
}

void Rules::prefer(ArrayRef<Row> Rows, StringRef Topic) {
  Topic.empty() ? add(Rows) : addFor(Topic, Rows);
  for (const Row &Next : Rows)
    Preferred.insert(&Next);
  Found.clear();
}

void Rules::add(ArrayRef<TypeRow> Rows) {
  for (const TypeRow &Next : Rows)
    for (StringRef Name : split(Next.Names, ' '))
      TypeByName[Name] = &Next;
}

void Rules::addException(StringRef Class, StringRef Base) {
  ExceptionBases[Symbol(Class)] = Symbol(Base);
}

ArrayRef<const Row *> Rules::find(Symbol Scope, Symbol Name, bool IsProject,
                                  Symbol First, Symbol Second) const {
  auto [Known, IsNew] =
      Found.try_emplace({Scope, Name, First, Second, IsProject});
  std::vector<const Row *> &Rows = Known->second;
  if (!IsNew)
    return Rows;

  if (!IsProject && Code.findGenerated(First, Scope)) {
    append_range(Rows, ByName.lookup(keyOf("<generated>", "*")));
    return Rows;
  }

  // What the project overrides or hides is no longer the library's.
  SmallVector<StringRef> Scopes;
  for (Symbol Subject : {First, Second})
    for (const CppType *T : Code.withBases(Subject))
      if (!IsProject && !T->Name.empty())
        Scopes.push_back(T->Name.text());
  Scopes.push_back(Scope.text());
  if (IsProject)
    Scopes.push_back("<project>");
  for (StringRef Wanted : {Name.text(), StringRef("*")})
    for (StringRef Next : Scopes) {
      // A project may put its own functions in a library's namespace.
      if (IsProject && Wanted == "*" && Next != "<project>")
        continue;
      for (const Row *Rule : ByName.lookup(keyOf(Next, Wanted)))
        if (!is_contained(Rows, Rule))
          Rows.push_back(Rule);
    }
  stable_sort(Rows, [&](const Row *A, const Row *B) {
    return Preferred.contains(A) > Preferred.contains(B);
  });
  return Rows;
}

ArrayRef<const Row *> Rules::find(const node::Call &Made, Symbol Type) const {
  static const Symbol New("<new>");
  bool IsProject = !Made.Function.empty();
  if (Made.Is == node::Call::Constructor || Made.Is == node::Call::Copy)
    return find(Made.Scope, New, IsProject, Type);
  if (Made.Object)
    return find(Made.Scope, Made.Name, IsProject, Made.Object->Type);
  if (!Made.Name.text().starts_with("operator") || Made.Arguments.empty())
    return find(Made.Scope, Made.Name, IsProject, {});
  return find(Made.Scope, Made.Name, IsProject, Made.Arguments.front().Type,
              Made.Arguments.back().Type);
}

bool Rules::hasCallThatMatters(const Function &F, StringRef Topic) const {
  return any_of(F.Nodes, [&](const Node &Next) {
    const auto *Made = Next.as<node::Call>();
    return Made && any_of(find(*Made, Next.Type), [&](const Row *Rule) {
             return Mattering.contains({Rule, Topic});
           });
  });
}

std::pair<const TypeRow *, const CppType *>
Rules::findType(const CppType &T) const {
  auto [Known, IsNew] = FoundTypes.try_emplace(&T);
  if (IsNew && T.Is == CppType::Record)
    for (const CppType *Base : Code.withBases(T.Id))
      if (const TypeRow *Rule = TypeByName.lookup(Base->Name.text());
          Rule && (!Known->second.first ||
                   (Rule->HasIdentity && !Known->second.first->HasIdentity)))
        Known->second = {Rule, Base};
  return Known->second;
}

bool Rules::isRecord(const CppType &T) const {
  const TypeRow *Rule = findType(T).first;
  if (Rule && Rule->HasIdentity)
    return true;
  // A class that adds no data to a library's value is one of those values.
  const Class *Own = Code.findClass(T.Id);
  return Own &&
         (!Rule || any_of(Code.withBases(T.Id), [&](const CppType *Base) {
           const Class *Part = Code.findClass(Base->Id);
           return Part && (!Part->Fields.empty() || !Part->Methods.empty());
         }));
}

bool Rules::catches(Symbol Caught, Symbol Thrown) const {
  if (Caught.empty() || Thrown.empty() || Code.isA(Thrown, Caught))
    return true;
  for (; !Thrown.empty(); Thrown = ExceptionBases.lookup(Thrown))
    if (Thrown == Caught)
      return true;
  return false;
}

ArrayRef<Domain *> Rules::watchers(const CppType &T) const {
  auto [Known, IsNew] = Watchers.try_emplace(&T);
  if (IsNew)
    copy_if(Domains, std::back_inserter(Known->second),
            [&](Domain *Next) { return Next->watches(T); });
  return Known->second;
}

} // namespace torch_tidy
