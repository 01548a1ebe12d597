#include "lib/link/Program.h"
#include "lib/support/Codec.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace torch_tidy {

template <typename Map, typename Key>
static ArrayRef<typename Map::mapped_type::value_type> itemsAt(const Map &Index,
                                                               Key Wanted) {
  auto Found = Index.find(Wanted);
  if (Found == Index.end())
    return {};
  return Found->second;
}

/// Sorts \p Items by place and id, and drops the copies that headers make.
/// Copies that differ, as macros can make them, all stay.
template <typename T, typename KeyOf>
static void sortDistinct(std::vector<const T *> &Items, KeyOf Key) {
  DenseMap<std::tuple<Symbol, Symbol, unsigned>, std::vector<const T *>> Groups;
  for (const T *Item : Items) {
    auto [Where, Id] = Key(*Item);
    Groups[{Id, Where.File, Where.Offset}].push_back(Item);
  }
  std::vector<std::pair<const T *, std::string>> Distinct;
  for (auto &[Place, Copies] : Groups) {
    size_t First = Distinct.size();
    for (const T *Copy : Copies) {
      std::string Bytes = Copies.size() > 1 ? encode(*Copy) : "";
      if (!is_contained(make_second_range(drop_begin(Distinct, First)), Bytes))
        Distinct.emplace_back(Copy, std::move(Bytes));
    }
  }
  llvm::sort(Distinct, [&](const auto &A, const auto &B) {
    return std::forward_as_tuple(Key(*A.first), A.second) <
           std::forward_as_tuple(Key(*B.first), B.second);
  });
  Items.clear();
  append_range(Items, make_first_range(Distinct));
}

void Program::addFunctions(ArrayRef<const Summary *> Summaries) {
  for (const Summary *Unit : Summaries)
    append_range(Functions, make_pointer_range(Unit->Functions));
  sortDistinct(Functions, [](const Function &F) {
    return std::pair(F.Header.Where, F.Header.Id);
  });
  for (const Summary *Unit : Summaries)
    append_range(Written, make_pointer_range(Unit->WrittenMethods));
  sortDistinct(Written, [](const WrittenMethod &Method) {
    return std::pair(Method.Where, Method.Name);
  });
  // A constructor, where there is one, has run its members' initializers.
  DenseSet<Symbol> Constructed;
  for (const Function *F : Functions)
    if (F->Header.Is == FunctionHeader::Constructor)
      Constructed.insert(F->Header.ThisType);
  erase_if(Functions, [&](const Function *F) {
    return F->Header.Is == FunctionHeader::Initializer &&
           Constructed.contains(F->Header.ThisType);
  });
  for (const Function *F : Functions) {
    Definitions[F->Header.Id].push_back(F);
    Methods[F->Header.ThisType].push_back(F);
    for (Symbol Base : F->Header.Overrides)
      Overriders[Base].push_back(F);
  }
  for (const Function *F : Functions)
    findUses(*F);
}

const GeneratedClass *Program::findGenerated(Symbol Id, Symbol Name) const {
  const CppType *Base =
      Generated.empty() ? nullptr : findBase(type(Id), Name.text());
  return Base ? findGenerated(Base->Id) : nullptr;
}

void Program::findUses(const Function &F) {
  SmallSetVector<const Function *, 8> Used;
  auto Add = [&](ArrayRef<const Function *> More) {
    Used.insert(More.begin(), More.end());
  };
  for (const Node &Next : F.Nodes) {
    if (const auto *Made = Next.as<node::Call>()) {
      for (const Function *Callee : callees(*Made)) {
        Add(Callee);
        CalledDirectly[Callee] |= Callee != &F;
      }
      if (Made->Is == node::Call::Virtual)
        Add(overriders(Made->Function));
    } else if (const auto *Address = Next.as<node::FunctionAddress>()) {
      Add(definitions(Address->Id));
    } else if (const Class *Built = findClass(Next.Type);
               Built && Built->IsClosure && Next.as<node::Aggregate>()) {
      Add(methodsOf(Built->Id));
    }
  }
  append_range(Uses[&F], Used);
}

void Program::addTypes(ArrayRef<const Summary *> Summaries) {
  for (const Summary *Unit : Summaries)
    for (const GeneratedClass &Next : Unit->Generated)
      Generated.try_emplace(Next.Id, &Next);
  for (const Summary *Unit : Summaries) {
    append_range(Classes, make_pointer_range(Unit->Classes));
    for (const Global &Variable : Unit->Globals)
      if (GlobalById.try_emplace(Variable.Id, &Variable).second)
        Globals.push_back(&Variable);
    // A file that never completes a type does not know its bases.
    for (const CppType &T : Unit->Types)
      if (const CppType *&Known = Types[T.Id];
          !Known || std::pair(Known->Bases.size(), T.Spelling) <
                        std::pair(T.Bases.size(), Known->Spelling))
        Known = &T;
  }
  llvm::sort(Globals, [](auto *A, auto *B) { return A->Id < B->Id; });
  sortDistinct(Classes,
               [](const Class &C) { return std::pair(C.Where, C.Id); });
  erase_if(Classes, [&](const Class *C) {
    return !ClassById.try_emplace(C->Id, C).second;
  });
  for (const Class *C : Classes) {
    for (Symbol Base : type(C->Id).Bases)
      Derived[Base].push_back(C->Id);
    for (const Field &Member : C->Fields)
      Fields[Member.Id] = {&Member, C};
  }
}

Program::Program(ArrayRef<const Summary *> Summaries, bool IsWhole)
    : IsWhole(IsWhole) {
  for (const Summary *Unit : Summaries)
    Traits.insert(Unit->Traits.begin(), Unit->Traits.end());
  addTypes(Summaries);
  addFunctions(Summaries);
}

const CppType &Program::type(Symbol Id) const {
  static const CppType None;
  const CppType *Known = Types.lookup(Id);
  return Known ? *Known : None;
}

ArrayRef<const CppType *> Program::withBases(Symbol Id) const {
  std::vector<const CppType *> &Found = Ancestors[Id];
  if (!Found.empty())
    return Found;
  Found.push_back(&type(Id));
  for (size_t Next = 0; Next < Found.size(); ++Next)
    for (Symbol Base : Found[Next]->Bases)
      if (!is_contained(Found, &type(Base)))
        Found.push_back(&type(Base));
  return Found;
}

SmallVector<Symbol> Program::withDerived(Symbol Id) const {
  SmallSetVector<Symbol, 4> Found;
  Found.insert(Id);
  for (size_t Next = 0; Next < Found.size(); ++Next)
    for (Symbol Child : itemsAt(Derived, Found[Next]))
      Found.insert(Child);
  return Found.takeVector();
}

bool Program::isA(Symbol Id, Symbol Base) const {
  return any_of(withBases(Id), [&](const CppType *T) { return T->Id == Base; });
}

const CppType *Program::findBase(const CppType &T, StringRef Name) const {
  for (const CppType *Base : withBases(T.Id))
    if (Base->Name.text() == Name)
      return Base;
  return nullptr;
}

bool Program::seesAllOf(const Class &C) const {
  auto [Known, IsNew] = FullySeen.try_emplace(&C);
  if (IsNew)
    Known->second = all_of(C.Methods, [&](const MethodDeclaration &Method) {
      bool Matters = Method.Is == MethodDeclaration::Constructor ||
                     (Method.Is == MethodDeclaration::Mutator && !IsWhole);
      return !Matters || !definitions(Method.Id).empty();
    });
  return Known->second;
}

ArrayRef<const Function *> Program::definitions(Symbol Id) const {
  return itemsAt(Definitions, Id);
}
ArrayRef<const Function *> Program::methodsOf(Symbol Id) const {
  return Id.empty() ? ArrayRef<const Function *>() : itemsAt(Methods, Id);
}
ArrayRef<const Function *> Program::overriders(Symbol Id) const {
  return itemsAt(Overriders, Id);
}
ArrayRef<const Function *> Program::usedBy(const Function &F) const {
  return itemsAt(Uses, &F);
}
bool Program::isCalledDirectly(const Function &F) const {
  return CalledDirectly.lookup(&F);
}

SmallVector<const Function *, 1> Program::callees(const node::Call &C) const {
  SmallVector<const Function *, 1> Found(definitions(C.Function));
  auto IsForeign = [&](const Function *F) {
    return F->Header.Declared != C.Declared;
  };
  if (!all_of(Found, IsForeign))
    erase_if(Found, IsForeign);
  return Found;
}

} // namespace torch_tidy
