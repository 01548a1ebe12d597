#include "lib/link/Linker.h"
#include "lib/link/Shape.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torch_tidy {

/// Members settle well before this, and so do domains that only ever add.
constexpr unsigned MostPasses = 12;

Linker::Linker(const Program &Code, const Rules &Meanings)
    : Code(Code), Meanings(Meanings), OwnMembers(Code), Stored(*OwnMembers),
      Known(Code, Meanings, Stored) {
  for (const Function *F : Code.functions())
    for (const Function *Callee : Code.usedBy(*F))
      if (Callee != F)
        Used.insert(Callee);
  for (unsigned Pass = 1;; ++Pass) {
    runPass();
    bool Learned = Stored.learn(*Seen);
    for (Domain *Subject : Meanings.domains())
      Learned |= Subject->learn(*Seen);
    if (!Learned || Pass == MostPasses)
      return;
    Seen.reset();
    Roots.clear();
    Known.forgetProvisional();
  }
}

Linker::Linker(Linker &First, const Rules &Meanings, StringRef Topic)
    : Code(First.Code), Meanings(Meanings), Stored(First.Stored),
      Known(Code, Meanings, Stored, Topic) {
  Known.follow(First.Known);
  for (const Root &Next : First.Roots)
    if (Next.Is != Root::Dead && Known.matters(*Next.F))
      runRoot(*Next.F, Next.Is);
  takeTrace();
}

void Linker::markRun(const Activation &Run) {
  for (SmallVector<const Activation *> Pending{&Run}; !Pending.empty();)
    for (const Step &Taken : Pending.pop_back_val()->Steps)
      if (Taken.Callee && Marked.insert(Taken.Callee).second) {
        Reached.insert(Taken.Callee->F);
        Pending.push_back(Taken.Callee);
      }
}

/// A write through a member that is a pointer changes what that member leads
/// to.
static void holdPointees(Frame &Run) {
  for (ObjectId Id = 0; Id < Run.Memory.ownCount(); ++Id)
    for (size_t Index = 0;
         Run.Memory[Id].Is.IsRecord && Index < Run.Memory[Id].Slots.size();
         ++Index) {
      Symbol Field = (Run.Memory[Id].Slots.begin() + Index)->first;
      Value Item = Run.Memory.read(Id, Field);
      if (any_of(Item, [&](const Alternative &Next) {
            const auto *Address = Next.Is.as<Pointer>();
            return Address && !Run.Memory[Address->Object]
                                   .Slots[Address->Field]
                                   .WrittenWhen.isNever();
          }))
        Run.record(Held{Field, shapeOf(Run, Item)});
    }
}

void Linker::runRoot(const Function &F, Root::Kind Is) {
  SaveAndRestore Limit(ConditionTable::fuel(), FuelOfRoot);
  Root &Own = Roots.emplace_back();
  Own.F = &F;
  Own.Is = Is;
  Frame Run(Code, Meanings, Stored, Own.Log, /*Caller=*/nullptr);
  const FunctionHeader &Header = F.Header;
  const Cause *Why = Cause::input();
  if (Is == Root::Unfollowed || Header.Is == FunctionHeader::Lambda ||
      Header.Is == FunctionHeader::Destructor)
    Why = Cause::of(Cause::Lost, Header.Where,
                    "a call of '" + Header.Name.text() + "' is not followed");
  if (Is == Root::Unfollowed)
    Run.Here = Run.Symbols.freshCondition(
        Cause::of(Cause::Probe, Why->Where, Why->Why.text()));
  else if (Is == Root::Dead)
    Run.Here = ~Condition::actual();

  SmallVector<Value> Values;
  if (!Header.ThisType.empty()) {
    const CppType &Class = Code.type(Header.ThisType);
    bool Builds = Header.Is == FunctionHeader::Constructor ||
                  Header.Is == FunctionHeader::Initializer;
    Value Object = Builds && Meanings.isRecord(Class)
                       ? Run.create(Class)
                       : Run.unknown(Class, Header.Is == FunctionHeader::Lambda
                                                ? Frame::madeByProject()
                                                : Why);
    Values.push_back(Run.allocate(Object, Class.Id));
    if (Condition Refused = Stored.refusedBy(Header.Class);
        !Refused.isNever() && !Builds)
      Run.Here &=
          ~Refused | Run.Symbols.freshCondition(Cause::of(
                         Cause::Probe, Header.Where,
                         "another method of the class refuses this model"));
  }
  for (const Variable &Parameter :
       ArrayRef(F.Variables).take_front(F.ParameterCount))
    Values.push_back(Run.unknown(Code.type(Parameter.Type), Why));
  Calls Dispatch(Run, Known);
  for (Domain *Watcher : Meanings.domains())
    Watcher->entering(Run);
  Dispatch.run(F, Values);
  for (Domain *Watcher : Meanings.domains())
    Watcher->leaving(Run, Own);
  holdPointees(Run);
  for (Step &Taken : Own.Log.Steps)
    Taken.IsSupposed |= Is == Root::Supposed;
  Own.Failures = std::move(Run.Failures);
  if (!Own.Failures.empty())
    Own.Symbols = std::move(Run.Symbols);
  markRun(Own.Log);
}

void Linker::runPass() {
  Marked.clear();
  Reached.clear();
  size_t NextReached = 0, NextUnfollowed = 0;
  // What is left is run after all that could have called it, outermost first.
  auto RunLeftovers = [&] {
    while (NextReached < Reached.size() ||
           NextUnfollowed < Known.unfollowed().size()) {
      if (NextUnfollowed < Known.unfollowed().size()) {
        runRoot(*Known.unfollowed()[NextUnfollowed++], Root::Unfollowed);
        continue;
      }
      for (const Function *F : Code.usedBy(*Reached[NextReached++]))
        if (!Reached.contains(F))
          runRoot(*F, !Code.isCalledDirectly(*F)
                          ? (F->Header.Overrides.empty() ? Root::Mentioned
                                                         : Root::Entry)
                      : F->Header.IsExternal ? Root::Supposed
                                             : Root::Dead);
    }
  };
  // A constructor or a destructor may be run by a rule, which names no callee.
  auto IsImplicitlyRun = [](const Function *F) {
    return F->Header.Is == FunctionHeader::Constructor ||
           F->Header.Is == FunctionHeader::Destructor ||
           F->Header.Name.text().ends_with("::operator()") ||
           F->Header.Name.text().ends_with("::forward");
  };
  for (bool Late : {false, true})
    for (const Function *F : Code.functions())
      if (!Used.contains(F) && IsImplicitlyRun(F) == Late &&
          !Reached.contains(F))
        runRoot(*F, Root::Entry);
  RunLeftovers();
  for (const Function *F : Code.functions())
    if (!Reached.contains(F)) {
      runRoot(*F, Root::Entry);
      RunLeftovers();
    }
  takeTrace();
}

void Linker::takeTrace() {
  std::vector<const Activation *> Logs;
  Logs.reserve(Roots.size());
  for (const Root &Next : Roots)
    Logs.push_back(&Next.Log);
  Seen.emplace(Logs);
}

} // namespace torch_tidy
