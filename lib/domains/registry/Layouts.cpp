#include "lib/domains/registry/Layouts.h"
#include "lib/support/Text.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace torch_tidy {

/// Stands for the constructor of a layer, where that makes a layer in it with
/// the default options, or with those but for its bias.
static const Maker *madeByLayer(bool HasBias) {
  static const Node WithoutBias;
  return intern(Maker{{}, HasBias ? nullptr : &WithoutBias});
}

static uint64_t hashOf(const Fingerprint &Key) {
  return xxh3_64bits(Key.bytes());
}

/// The facts that bear on what a module can hold. A run that supposes other
/// callers counts if it builds a module, or if its node has no other run: that
/// of a helper knows none of the names that it is given, and says nothing new.
template <typename T> static std::vector<Found<T>> relevant(const Trace &Seen) {
  DenseSet<const Activation *> Building;
  SmallVector<const Activation *> Pending;
  copy_if(Seen.activations(), std::back_inserter(Pending),
          [](const Activation *Run) { return !Run->F; });
  while (!Pending.empty())
    for (const Step &Taken : Pending.pop_back_val()->Steps)
      if (const Activation *Callee = Taken.Callee;
          Callee &&
          (!Taken.IsSupposed || !Taken.At.F ||
           (Callee->F->Header.Is == FunctionHeader::Constructor &&
            Callee->F->Header.IsExternal)) &&
          Building.insert(Callee).second)
        Pending.push_back(Callee);

  std::vector<Found<T>> Facts = Seen.facts<T>(Trace::Unguarded);
  DenseSet<const Node *> Taken;
  for (const Found<T> &Next : Facts)
    if (Building.contains(Next.Run))
      Taken.insert(Next.At->At.At);
  erase_if(Facts, [&](const Found<T> &Next) {
    return !Building.contains(Next.Run) && Taken.contains(Next.At->At.At);
  });
  return Facts;
}

Layouts::Layouts(const Program &Code, const Trace &Seen) : Code(Code) {
  addRegistrations(Seen);
  for (const auto &Built : relevant<ModuleBuilt>(Seen))
    addBuilt(*Built);
  for (const auto &Built : Seen.facts<LayerBuilt>(Trace::Unguarded))
    if (auto &Known = Options[ownerOf(Built->Layer)];
        !is_contained(Known, Built->Options)) {
      Known.push_back(Built->Options);
      Digest += hash_combine(Built.At->At.At, Built->Options);
    }
  addLeaks(Seen);
  for (const auto &[Module, Records] : Constructed)
    for (const Agreed &Record : Records)
      for (const auto &[Key, Kept] : Record.Names)
        Digest += hash_combine(Module.first.text(), Record.Made, Key.first,
                               Key.second.text(), Kept.IsCertain);
}

Layouts::Owner Layouts::ownerOf(const Instance &Module) const {
  return {Module.Class, Module.Made && !Code.findClass(Module.Class)
                            ? Module.Made->Made.At
                            : nullptr};
}

void Layouts::addRegistrations(const Trace &Seen) {
  StringMap<Registration *> Known;
  for (const auto &Made : relevant<Registered>(Seen)) {
    Registration New{*Made, Made.At->At};
    if (Code.findClass(New.Owner.Class))
      New.Owner.Made = nullptr;
    Fingerprint Key;
    Key(ModuleEntry{New.At, New.Kind, New.Name, New.HeldAs});
    Key(New.Owner.Class);
    Key(New.Owner.Made);
    Key(New.Is);
    Key(New.Named);
    auto [Same, IsNew] = Known.try_emplace(Key.bytes());
    if (IsNew)
      Same->second = &All.emplace_back(New);
    Same->second->Item = join(Same->second->Item, New.Item);
    Same->second->IsFollowed &= New.IsFollowed;
    // A join may drop some of many objects, so each is listed as it comes.
    for (const Instance &Item : modulesIn(Code, New.Item))
      if (Item.Made && Item.Made->Made.At)
        for (Registrations *List :
             {&ByItem[{Item.Made->Made.At, Item.Made->Via}],
              &ByItemSite[Item.Made->Made.At]})
          if (List->empty() || List->back() != Same->second)
            List->push_back(Same->second);
  }
  for (const auto &Next : Known) {
    Fingerprint Key;
    Key(Next.getKey().str());
    Key(Next.second->IsFollowed);
    Next.second->Item.addTo(Key);
    Digest += hashOf(Key);
  }

  for (const Registration &Made : All) {
    auto AddTo = [&](Layout &Own) {
      Own.All.push_back(&Made);
      (Made.Named == Registered::Exact
           ? Own.Named[{unsigned(Made.Kind), Made.Name}]
           : Own.Computed)
          .push_back(&Made);
    };
    Owner Module = ownerOf(Made.Owner);
    AddTo(ByOwner[Module]);
    if (Module.second && !isContainer(Code, Module.first))
      AddTo(ByLayer[Module.first]);
    HasChanges |= Made.Is != Registered::Add;
  }
}

void Layouts::addBuilt(const ModuleBuilt &Built) {
  std::vector<Agreed> &Records = Constructed[ownerOf(Built.Module)];
  auto Same = find_if(Records, [&](const Agreed &Known) {
    return Known.Made == Built.Module.Made;
  });
  DenseMap<Name, KeptName> Names;
  for (const KeptName &Kept : Built.Names)
    Names[{unsigned(Kept.Kind), Kept.Name}] = Kept;
  if (Same == Records.end())
    return Records.push_back(
        {Built.Module.Made, Built.Builder, std::move(Names)});

  for (const auto &[Key, Kept] : Names)
    Same->Names.try_emplace(Key, KeptName{Kept.Kind, Kept.Name});
  for (auto &[Key, Kept] : Same->Names) {
    KeptName Other = Names.lookup(Key);
    Kept.IsCertain &= Other.IsCertain;
    erase_if(Kept.AlwaysIn,
             [&](Symbol Id) { return !is_contained(Other.AlwaysIn, Id); });
    for (Symbol Id : Other.SometimesIn)
      if (!is_contained(Kept.SometimesIn, Id))
        Kept.SometimesIn.push_back(Id);
  }
}

void Layouts::addLeaks(const Trace &Seen) {
  auto Add = [&](Owner Module) {
    if (isNeuralModule(Code, Code.type(Module.first)) &&
        (Module.second || Code.findClass(Module.first)) &&
        Open.insert(Module).second)
      Digest += hash_combine(Module.first.text(), Module.second);
  };
  for (const auto &Leak : Seen.facts<Leaked>(Trace::Unguarded))
    if (Leak->ToProject)
      Add(ownerOf({Leak->Class, true, Leak->Made}));
  for (const Activation *Run : Seen.activations())
    if (Run->IsAbandoned && Run->F)
      Add({Run->F->Header.Class, nullptr});
}

/// The classes whose registrations an object of \p Module's class may have.
ArrayRef<Symbol> Layouts::relatives(const Instance &Module) const {
  std::vector<Symbol> &Known = Relatives[{Module.Class, Module.IsExact}];
  if (Known.empty()) {
    SetVector<Symbol, std::vector<Symbol>> Found;
    Found.insert(Module.Class);
    for (Symbol Id : Module.IsExact ? SmallVector<Symbol>{Module.Class}
                                    : Code.withDerived(Module.Class))
      for (const CppType *Part : Code.withBases(Id))
        if (!Part->Id.empty())
          Found.insert(Part->Id);
    Known = Found.takeVector();
  }
  return Known;
}

SmallVector<const Layouts::Layout *>
Layouts::layoutsOf(const Instance &Module) const {
  SmallVector<const Layout *> Found;
  auto Add = [&](const auto &Index, auto Key) {
    if (auto Known = Index.find(Key); Known != Index.end())
      Found.push_back(&Known->second);
  };
  if (Owner Own = ownerOf(Module); Own.second)
    Add(ByOwner, Own);
  else if (findBuiltinLayer(Code, Module.Class))
    Add(ByLayer, Module.Class);
  for (Symbol Id : relatives(Module))
    Add(ByOwner, Owner(Id, nullptr));
  return Found;
}

static bool mayBeOf(const Registration &Made, const Instance &Module) {
  return !Made.Owner.Made || !Module.Made || !Module.Made->Made.At ||
         Made.Owner.Made->mayBe(*Module.Made);
}

Layouts::Registrations Layouts::matching(const Instance &Module,
                                         MemberKind Kind, Symbol Name) const {
  Registrations Found;
  for (const Layout *Own : layoutsOf(Module)) {
    if (auto Named = Own->Named.find({unsigned(Kind), Name});
        Named != Own->Named.end())
      append_range(Found, Named->second);
    for (const Registration *Made : Own->Computed)
      if (Made->Kind == Kind &&
          (Made->Named == Registered::Index
               ? all_of(Name.text(), isDigit)
               : Name.text().starts_with(Made->Name.text())))
        Found.push_back(Made);
  }
  erase_if(Found,
           [&](const Registration *Made) { return !mayBeOf(*Made, Module); });
  return Found;
}

std::vector<const Registration *>
Layouts::registrationsOf(const Instance &Module) const {
  std::vector<const Registration *> Found;
  for (const Layout *Own : layoutsOf(Module))
    copy_if(Own->All, std::back_inserter(Found),
            [&](const Registration *Made) { return mayBeOf(*Made, Module); });
  return Found;
}

std::vector<const Registration *>
Layouts::registrationsHolding(const Instance &Item) const {
  std::vector<const Registration *> Found;
  if (!Item.Made)
    return Found;
  const Node *Made = Item.Made->Made.At;
  if (!Item.Made->Via) {
    append_range(Found, ByItemSite.lookup(Made));
    return Found;
  }
  append_range(Found, ByItem.lookup({Made, Item.Made->Via}));
  append_range(Found, ByItem.lookup({Made, nullptr}));
  return Found;
}

bool Layouts::isClosed(const Instance &Module) const {
  const BuiltinLayer *Layer = findBuiltinLayer(Code, Module.Class);
  if (Layer ? Layer->Traits & BuiltinLayer::MoreNames
            : !Code.findClass(Module.Class))
    return false;
  if (Open.contains(ownerOf(Module)))
    return false;
  // What a container holds is known only for one that was seen being made.
  if (Layer && (Layer->Traits & BuiltinLayer::Container)) {
    if (!ownerOf(Module).second)
      return false;
    const Class *Maker = Code.findClass(Module.Made->Made.F->Header.Class);
    if (Maker && !Code.seesAllOf(*Maker))
      return false;
  }
  return all_of(relatives(Module), [&](Symbol Id) {
    if (const Class *Own = Code.findClass(Id))
      return Code.seesAllOf(*Own) && !Open.contains({Id, nullptr}) &&
             findBuiltinLayer(Code, Id) == Layer;
    // Another library's module registers what it likes.
    return Layer || isBareModule(Code.type(Id)) ||
           !isNeuralModule(Code, Code.type(Id));
  });
}

void Layouts::findKept(const Instance &Module, Name Wanted,
                       Holding &Result) const {
  SmallVector<Owner> Builders{ownerOf(Module)};
  if (!Builders[0].second)
    for (const CppType *Base : Code.withBases(Module.Class).drop_front())
      Builders.emplace_back(Base->Id, nullptr);
  for (Owner Builder : Builders) {
    auto Records = Constructed.find(Builder);
    if (Records == Constructed.end())
      continue;
    bool IsCertain = true;
    for (const Agreed &Record : Records->second) {
      if (Builder.second && !Record.Made->mayBe(*Module.Made))
        continue;
      auto Kept = Record.Names.find(Wanted);
      IsCertain &= Kept != Record.Names.end() && Kept->second.IsCertain;
      if (Kept != Record.Names.end() && !Result.Kept) {
        Result.Kept = &Kept->second;
        Result.Builder = Record.Builder;
      }
    }
    if (Result.Kept) {
      Result.Is =
          std::max(Result.Is, IsCertain ? Presence::Always : Presence::Maybe);
      return;
    }
  }
}

void Layouts::findBuiltin(const Instance &Module, Name Wanted,
                          Holding &Result) const {
  const BuiltinLayer *Layer = findBuiltinLayer(Code, Module.Class);
  if (!Layer)
    return;
  auto Row = find_if(Layer->Registers, [&](const LayerNames &Some) {
    return unsigned(Some.Kind) == Wanted.first &&
           Some.has(Wanted.second.text());
  });
  if (Row == Layer->Registers.end())
    return;
  SmallVector<const LayerOptions *, 1> Chosen;
  if (Code.findClass(Module.Class) ? Module.IsExact
                                   : ownerOf(Module).second != nullptr)
    Chosen = Options.lookup(ownerOf(Module));
  else if (Module.Made == madeByLayer(/*HasBias=*/true))
    Chosen = {intern(LayerOptions{})};
  else if (Module.Made == madeByLayer(/*HasBias=*/false))
    Chosen = {intern(LayerOptions{{}, {Symbol("bias")}})};
  Presence Is =
      Row->presence(Wanted.second.text(), Chosen.empty() ? nullptr : Chosen[0]);
  for (const LayerOptions *Next : Chosen)
    Is = either(Is, Row->presence(Wanted.second.text(), Next));

  Result.Builtin = &*Row;
  Result.Is = Row->Child.empty() ? Is : Presence::Always;
  if (!Row->Child.empty())
    Result.Item = makeTerm(
        PointerTo{},
        {makeTerm(Instance{Symbol(text("torch::nn::{0}Impl", Row->Child)),
                           /*IsExact=*/true,
                           Is == Presence::Maybe
                               ? nullptr
                               : madeByLayer(Is == Presence::Always)})});
}

Holding Layouts::find(const Instance &Module, MemberKind Kind,
                      Symbol Name) const {
  Holding Result;
  // Whatever any class has, a module of any class may have.
  if (!Code.findClass(Module.Class) && !findBuiltinLayer(Code, Module.Class)) {
    Result.Is = Presence::Maybe;
    return Result;
  }
  findBuiltin(Module, {unsigned(Kind), Name}, Result);
  findKept(Module, {unsigned(Kind), Name}, Result);
  bool IsCertain = Result.Is == Presence::Always;
  bool MayBeOther = !IsCertain && !isClosed(Module), MayBeGone = false,
       IsItemOther = false;
  for (const Registration *Made : matching(Module, Kind, Name)) {
    Result.IsChanged |= Made->Is != Registered::Add;
    MayBeGone |= Made->Is == Registered::Remove;
    // named_parameters() leaves out a tensor that is not defined.
    if (Made->Is == Registered::Remove || Made->Item.only<Null>())
      continue;
    if (Made->Named != Registered::Exact) {
      // To add a name that is there throws, and changes nothing.
      MayBeOther |= IsCertain ? Made->Is != Registered::Add : !Made->NeedsName;
      IsItemOther |= Made->NeedsName;
      continue;
    }
    Result.HeldAs = Result.Sources.empty() || Result.HeldAs == Made->HeldAs
                        ? Made->HeldAs
                        : Symbol();
    Result.Sources.push_back(Made);
    Result.Item = join(Result.Item, Made->Item);
  }
  bool MayBeAdded = any_of(Result.Sources, [](const Registration *Made) {
    return !Made->NeedsName;
  });
  if (IsCertain ? MayBeGone : MayBeOther || MayBeAdded)
    Result.Is = Presence::Maybe;
  if (MayBeOther || IsItemOther)
    Result.Item = {}, Result.HeldAs = {};
  return Result;
}

bool Layouts::mayChangeUnseen(const Instance &Module, MemberKind Kind,
                              Symbol Name, bool IsThere) const {
  return any_of(matching(Module, Kind, Name), [&](const Registration *Made) {
    return !Made->IsFollowed && (IsThere || !Made->NeedsName) &&
           Made->Is != (IsThere ? Registered::Add : Registered::Remove);
  });
}

uint8_t Layouts::traitsOfLayer(const Instance &Module) const {
  const BuiltinLayer *Layer = findBuiltinLayer(Code, Module.Class);
  if (!Layer)
    return 0;
  std::optional<Presence> Tensors;
  Presence Buffers = Presence::Never;
  for (const LayerNames &Some : Layer->Registers) {
    if (Some.Kind == MemberKind::Module || Some.Is == LayerNames::Numbered)
      return Layer->Traits;
    Holding Found;
    findBuiltin(Module,
                {unsigned(Some.Kind), Symbol(Some.Names.split(' ').first)},
                Found);
    Tensors = std::max(Tensors.value_or(Found.Is), Found.Is);
    if (Some.Kind == MemberKind::Buffer)
      Buffers = Found.Is;
  }
  uint8_t Traits = Layer->Traits;
  auto Decide = [&](uint8_t Trait, Presence Is) {
    if (Is != Presence::Maybe)
      Traits = Is == Presence::Always ? Traits | Trait : Traits & ~Trait;
  };
  Decide(BuiltinLayer::Stateful, Tensors.value_or(Presence::Maybe));
  if (Traits & BuiltinLayer::ModeOfBuffers)
    Decide(BuiltinLayer::TrainingMode, Buffers);
  return Traits;
}

std::vector<std::string> Layouts::namesOf(const Instance &Module,
                                          MemberKind Kind) const {
  std::vector<std::string> Names;
  for (const Registration *Made : registrationsOf(Module))
    if (Made->Kind == Kind && Made->Named == Registered::Exact &&
        !Made->Item.only<Null>() && !Made->NeedsName &&
        (Made->Owner.Made || Code.findClass(Made->Owner.Class)))
      Names.push_back(Made->Name.str());
  if (const BuiltinLayer *Layer = findBuiltinLayer(Code, Module.Class))
    for (const LayerNames &Some : Layer->Registers)
      for (StringRef Stem : split(Some.Names, ' '))
        if (std::string Name =
                (Stem + (Some.Is == LayerNames::Numbered ? "_l0" : "")).str();
            Some.Kind == Kind &&
            find(Module, Kind, Symbol(Name)).Is != Presence::Never)
          Names.push_back(Name);
  llvm::sort(Names);
  Names.erase(llvm::unique(Names), Names.end());
  return Names;
}

} // namespace torch_tidy
