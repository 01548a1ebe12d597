#include "checks/support/MemberRoute.h"
#include "lib/link/BuiltinLayers.h"

using namespace llvm;

namespace torch_tidy {

constexpr uint8_t Stateful = BuiltinLayer::Stateful,
                  TrainingMode = BuiltinLayer::TrainingMode;

/// Whether \p Module, or a child that only it holds, has state or a mode.
static uint8_t traitsOf(CheckContext &Context, const Candidate &Module,
                        unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 6;
  if (Module.Text.empty() || Depth > MaxDepth)
    return 0;
  uint8_t Traits = 0;
  for (Symbol Id : Context.Code.withBases(Module.Text)) {
    if (const BuiltinLayer *Layer = findBuiltinLayer(Id.text()))
      Traits |= Layer->Traits;
    const Class *Own = Context.Code.findClass(Id);
    if (!Own)
      continue;
    for (const Function *Method : Context.Code.methodsOf(Id))
      if (!Method->events(Event::TrainingTest).empty())
        Traits |= TrainingMode;
    // With its constructor out of sight, its members show what it will hold.
    for (const DataMember &Member : Own->Members)
      if (Member.Is == DataMember::Holder && !Context.Code.seesAllOf(*Own))
        Traits |= traitsOf(Context, {Candidate::Object, Member.ModuleClass},
                           Depth + 1);
  }
  std::vector<const Registered *> Entries = Context.Modules.entriesOf(Module);
  for (const Registered *Entry : Entries) {
    if (!Entry->Source.Item ||
        Entry->Source->OwnerClass.text() == "torch::nn::Module")
      continue;
    if (Entry->Kind != MemberKind::Module)
      Traits |= Stateful;
    for (const Candidate &Child : Entry->Items)
      if (Child.Is == Candidate::Object &&
          all_of(Context.Modules.entriesHolding(Child),
                 [&](auto *Holder) { return is_contained(Entries, Holder); }))
        Traits |= traitsOf(Context, Child, Depth + 1);
  }
  return Traits & (Stateful | TrainingMode);
}

/// Whether the class registers something that we cannot tell from \p Member.
static bool mayRegisterUnseen(CheckContext &Context, const Class &Owner,
                              const DataMember &Member) {
  const Project &Code = Context.Code;
  auto MayBeIt = [&](const Candidate &Item) {
    return Item.Is == Candidate::Unknown &&
           (Item.Text.empty() || Item.Text.text() == "torch::nn::Module" ||
            Code.isA(Member.ModuleClass, Item.Text));
  };
  std::vector<const Registered *> Entries =
      Context.Modules.entriesOf({Candidate::Object, Owner.Id});
  for (Symbol Id : Code.withDerived(Owner.Id))
    for (const Function *Method : Code.methodsOf(Id))
      for (const Registration &Made : Method->Registrations)
        append_range(Entries, Context.Modules.entriesFrom(Made));
  return any_of(Entries, [&](const Registered *Entry) {
    return Entry->Kind == MemberKind::Module && any_of(Entry->Items, MayBeIt);
  });
}

static std::optional<Fix> registration(CheckContext &Context,
                                       const Class &Owner,
                                       const DataMember &Member) {
  Candidate Own{Candidate::Dictionary, Owner.Id, int64_t(MemberKind::Module)};
  if ((Member.Is != DataMember::Holder && Member.Is != DataMember::Shared) ||
      Context.Modules.resolve(Own, {Candidate::String, Member.Name}).Is ==
          Resolution::Found)
    return std::nullopt;
  // It changes what checkpoints hold and what the optimizer trains.
  Fix Repair{text("register it as \"{0}\"", Member.Name), /*IsSafe=*/false};
  std::string Call = text("register_module(\"{0}\", ", Member.Name);
  std::vector<In<Store>> Writes;
  for (In<Store> Write : Context.Code.stores(Member.Id))
    if (!Context.Modules.objectsIn(Write).empty())
      Writes.push_back(Write);

  for (In<Store> Write : Writes) {
    const FunctionHeader &Header = Write.F->Header;
    // clone() builds the copy with reset(), and a name is registered once.
    bool IsRightPlace = Owner.IsCloneable
                            ? unqualified(Header.Name.text()) == "reset"
                            : Header.Is == FunctionHeader::Constructor;
    if (!IsRightPlace || Write->At.InLoop || Header.Class != Owner.Id ||
        any_of(Writes, [&](In<Store> Other) {
          return Other.F == Write.F && Write.F->precedes(Other->At, Write->At);
        }))
      return std::nullopt;
    if (Write->IsInitializer && Header.BodyStart) {
      Repair.Edits.push_back(
          insertLine(*Header.BodyStart,
                     Call + ownMember(*Write.F, Member.Name.text()) + ");"));
    } else if (Location Start = Write->Expression; Start.isValid()) {
      Location End = Start;
      End.Offset += std::exchange(Start.Length, 0);
      End.Length = 0;
      Repair.Edits.insert(Repair.Edits.end(), {{Start, Call}, {End, ")"}});
    } else {
      return std::nullopt;
    }
  }
  return Repair;
}

static void checkMember(CheckContext &Context, const Class &Owner,
                        const DataMember &Member) {
  uint8_t Traits = 0;
  for (Candidate Held : Context.Modules.objectsIn(Member)) {
    // A container that grows is unknown in part, and no less at fault.
    if (Held.Is == Candidate::Unknown && Member.Is == DataMember::Collection)
      continue;
    if (Held.Is == Candidate::Unknown || !Held.Id.Made ||
        !Context.Modules.entriesHolding(Held).empty())
      return;
    if (Held.Is != Candidate::Object)
      Held = {Candidate::Object, Member.ModuleClass, 0, Candidate::Exact};
    Traits |= traitsOf(Context, Held);
  }
  if (!Traits || mayRegisterUnseen(Context, Owner, Member) ||
      !Context.Modules.isClosed({Candidate::Object, Owner.Id}))
    return;

  std::vector<std::string> Missing;
  if (Traits & Stateful)
    Missing = {"to(device)", "the optimizer", "checkpoints"};
  if (Traits & TrainingMode)
    Missing.insert(Missing.begin() + !Missing.empty(), "eval()");
  Finding &Report =
      Context.report(Member.Where, Owner.Name,
                     text("'{0}' is never registered, so {1} will miss it",
                          Member.Name, listInProse(Missing)));
  Report.note(Member.Is == DataMember::Collection
                  ? "pass each to register_module, or keep them in a "
                    "registered torch::nn::ModuleList"
                  : text("call register_module(\"{0}\", {0}{1}) in {2}",
                         Member.Name,
                         Member.Is == DataMember::AnyModule ? ".ptr()" : "",
                         Owner.IsCloneable ? "reset()" : "the constructor"));
  Report.Repair = registration(Context, Owner, Member);
  for (Symbol Id : Owner.Constructors)
    for (const Function *Constructor : Context.Code.definitions(Id))
      Report.Echoes.push_back(Constructor->Header.Where);
}

void checks::unregisteredMember(CheckContext &Context) {
  for (const Class *Owner : Context.Code.classes())
    for (const DataMember &Member : Owner->Members)
      if (Owner->HasRegistry &&
          !is_contained(
              {DataMember::Other, DataMember::Tensor, DataMember::Borrowed},
              Member.Is))
        checkMember(Context, *Owner, Member);
}

} // namespace torch_tidy
