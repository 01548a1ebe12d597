#include "lib/link/Project.h"
#include "lib/support/Codec.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace torch_tidy {

constexpr unsigned MaxCallDepth = 5;
constexpr size_t MaxContexts = 32;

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

void Project::addFunctions(ArrayRef<const Summary *> Summaries) {
  for (const Summary *Unit : Summaries)
    append_range(Functions, make_pointer_range(Unit->Functions));
  sortDistinct(Functions, [](const Function &F) {
    return std::pair(F.Header.Where, F.Header.Id);
  });
  // A constructor, where there is one, has run its members' initializers.
  DenseSet<Symbol> Constructed;
  for (const Function *F : Functions)
    if (F->Header.Is == FunctionHeader::Constructor)
      Constructed.insert(F->Header.Class);
  erase_if(Functions, [&](const Function *F) {
    return F->Header.Is == FunctionHeader::Initializer &&
           Constructed.contains(F->Header.Class);
  });
  for (const Function *F : Functions) {
    Definitions[F->Header.Id].push_back(F);
    Methods[F->Header.Class].push_back(F);
    for (Symbol Base : F->Header.Overrides)
      Overriders[Base].push_back(F);
    for (const Store &Write : F->Stores)
      Stores[Write.Target].push_back({F, &Write});
    for (const Event &Moment : F->Events)
      Events[Moment.Is].push_back({F, &Moment});
  }
  for (const Function *F : Functions)
    for (const Call &Made : F->Calls)
      for (const Function *Callee : callees(Made))
        Callers[Callee].push_back({F, &Made});
}

void Project::addClasses(ArrayRef<const Summary *> Summaries) {
  for (const Summary *Unit : Summaries)
    append_range(Classes, make_pointer_range(Unit->Classes));
  sortDistinct(Classes,
               [](const Class &C) { return std::pair(C.Where, C.Id); });
  erase_if(Classes, [&](const Class *C) {
    return !ClassById.try_emplace(C->Id, C).second;
  });
  for (const Class *C : Classes) {
    for (Symbol Base : C->Bases)
      Derived[Base].push_back(C->Id);
    for (Symbol Member : C->MemberIds)
      Owners[Member] = C;
  }
}

Project::Project(ArrayRef<const Summary *> Summaries, bool IsWhole)
    : IsWhole(IsWhole) {
  addFunctions(Summaries);
  addClasses(Summaries);
}

ArrayRef<In<Event>> Project::events(Event::Kind Is) const {
  return itemsAt(Events, Is);
}
ArrayRef<const Function *> Project::definitions(Symbol Id) const {
  return itemsAt(Definitions, Id);
}
ArrayRef<const Function *> Project::methodsOf(Symbol ClassId) const {
  return itemsAt(Methods, ClassId);
}
ArrayRef<In<Call>> Project::callers(const Function &F) const {
  return itemsAt(Callers, &F);
}
ArrayRef<In<Store>> Project::stores(Symbol Target) const {
  return itemsAt(Stores, Target);
}

StringRef Project::className(Symbol Id) const {
  const Class *Known = findClass(Id);
  return Known ? Known->Name.text() : Id.text().split('@').first;
}

SmallVector<Symbol> Project::withBases(Symbol Id) const {
  SmallSetVector<Symbol, 4> Found;
  Found.insert(Id);
  for (size_t Next = 0; Next < Found.size(); ++Next)
    if (const Class *Known = findClass(Found[Next]))
      Found.insert(Known->Bases.begin(), Known->Bases.end());
  return Found.takeVector();
}

SmallVector<Symbol> Project::withDerived(Symbol Id) const {
  SmallSetVector<Symbol, 4> Found;
  Found.insert(Id);
  for (size_t Next = 0; Next < Found.size(); ++Next)
    for (Symbol Child : itemsAt(Derived, Found[Next]))
      Found.insert(Child);
  return Found.takeVector();
}

bool Project::isA(Symbol Id, Symbol Base) const {
  return is_contained(withBases(Id), Base);
}

SmallVector<const Function *, 1> Project::callees(const Call &C) const {
  SmallVector<const Function *, 1> Found(definitions(C.Callee));
  // Programs in one project may each define it. Its declaration tells which.
  auto IsForeign = [&](const Function *F) {
    return F->Header.Declared != C.Declared;
  };
  if (!all_of(Found, IsForeign))
    erase_if(Found, IsForeign);
  if (C.Is != Call::Direct)
    append_range(Found, itemsAt(Overriders, C.Callee));
  return Found;
}

SmallVector<const Function *> Project::withHelpers(const Function &F) const {
  SmallSetVector<const Function *, 6> Found;
  Found.insert(&F);
  for (size_t Depth = 0, Next = 0; Depth < MaxCallDepth; ++Depth)
    for (size_t End = Found.size(); Next < End; ++Next)
      for (const Call &Made : Found[Next]->Calls)
        for (const Function *Callee : callees(Made))
          Found.insert(Callee);
  return Found.takeVector();
}

bool Project::seesAllOf(const Class &C) const {
  auto IsDefined = [&](Symbol Id) { return !definitions(Id).empty(); };
  return all_of(C.Constructors, IsDefined) &&
         (IsWhole || all_of(C.Mutators, IsDefined));
}

const Frame &Project::alone(const Function &F) const {
  const Frame *&Known = FrameIndex[{&F, nullptr, nullptr}];
  if (!Known)
    Known = &Frames.emplace_back(Frame{F});
  return *Known;
}

const Frame &Project::enter(const Frame &Caller, const Call &Via,
                            const Function &Callee) const {
  const Frame *&Known = FrameIndex[{&Callee, &Via, &Caller}];
  if (!Known)
    Known = &Frames.emplace_back(Frame{Callee, &Via, &Caller});
  return *Known;
}

void Project::addContexts(const Function &F, unsigned Depth,
                          std::vector<const Frame *> &Found) const {
  if (auto Known = Contexts.find({&F, Depth}); Known != Contexts.end()) {
    Found = Known->second;
    return;
  }
  ArrayRef<In<Call>> Calls = callers(F);
  bool IsLambda = F.Header.Is == FunctionHeader::Lambda;
  auto IsMention = [](In<Call> Made) { return Made->Is == Call::Mention; };
  bool IsCalled = !all_of(Calls, IsMention);
  if (!IsLambda && (Calls.empty() || any_of(Calls, IsMention)))
    Found.push_back(&Frames.emplace_back(Frame{F, nullptr, nullptr, true}));
  for (In<Call> Made : Calls) {
    // A lambda that the project never calls runs under the guards where it is.
    if (IsMention(Made) && (IsCalled || !IsLambda))
      continue;
    std::vector<const Frame *> Outer;
    if (Depth > 0 && Found.size() < MaxContexts)
      addContexts(*Made.F, Depth - 1, Outer);
    // Each call gets a share, so that a busy caller does not crowd out others.
    size_t Share = std::max<size_t>(1, MaxContexts / Calls.size());
    if (Outer.size() > Share) {
      Outer.resize(Share - 1);
      Outer.push_back(&alone(*Made.F));
    }
    if (Outer.empty()) {
      Found.push_back(&alone(F));
      break;
    }
    for (const Frame *Caller : Outer)
      Found.push_back(&enter(*Caller, *Made.Item, F));
  }
  if (Found.empty())
    Found.push_back(&alone(F));
  Contexts[{&F, Depth}] = Found;
}

ArrayRef<const Frame *> Project::contexts(const Function &F) const {
  std::vector<const Frame *> Found;
  if (!Contexts.contains({&F, MaxCallDepth}))
    addContexts(F, MaxCallDepth, Found);
  return Contexts.find({&F, MaxCallDepth})->second;
}

} // namespace torch_tidy
