#include "lib/domains/gpu/GpuPaths.h"
#include "lib/config/Config.h"
#include "lib/domains/gpu/Hooks.h"
#include "lib/domains/gpu/Placement.h"
#include "lib/domains/python/Bindings.h"
#include "lib/support/Text.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace torch_tidy {

static Condition world(bool HasGpu, bool HasAllOnIt) {
  auto If = [](bool Holds, Condition Test) { return Holds ? Test : ~Test; };
  return Condition::actual() & If(!HasGpu, supposing::noGpu()) &
         If(HasGpu, supposing::aGpu()) & If(HasAllOnIt, supposing::allOnGpu());
}
static Condition withoutGpu() { return world(false, false); }
static Condition someOnGpu() { return world(true, false); }
static Condition allOnGpu() { return world(true, true); }

static bool canHold(Condition When, Condition World) {
  return When.may().meets(World);
}

template <typename T> static const T *factOf(const Step &Taken) {
  return Taken.Fact ? Taken.Fact->as<T>() : nullptr;
}

/// Not so a call that only other callers could make, or what follows only from
/// a hypothesis.
static bool isTaken(const Step &Taken) {
  return !Taken.IsSupposed && !Taken.When.may().inFact().isNever();
}

GpuPaths::GpuPaths(const Program &Code, const Trace &Seen,
                   const GpuOptions &Options)
    : Code(Code), Seen(Seen) {
  for (const Function *F : Code.functions()) {
    const FunctionHeader &Header = F->Header;
    bool IsEntry = Header.Is != FunctionHeader::Lambda &&
                   any_of(Options.EntryPoints, [&](StringRef Name) {
                     return namesEntity(Name, Header.Name.text());
                   });
    for (const Activation *Run : Seen.activationsOf(*F))
      if (IsEntry)
        Evidence[Run] = {Header.Where, "it is one of gpu.entry-points"};
      else if (std::optional<Note> Found = findEvidence(*Run))
        Evidence[Run] = *Found;
  }
  findExports();
  findCallers();
  findCallees();
}

/// The dispatcher gives a back end's kernel only that back end's tensors.
static bool mayBeGivenGpu(const DispatchKey &Key) {
  StringRef Name = Key.Name.text();
  return Key.Is != DispatchKey::Device && !Name.ends_with("CPU") &&
         !Name.ends_with("Meta");
}

void GpuPaths::findExports() {
  for (const auto &Bound : Seen.facts<Exported>())
    if (mayBeGivenGpu(Bound->Key))
      for (const Function *F : Bound->Callees)
        for (const Activation *Run : Seen.activationsOf(*F))
          if (!Evidence.count(Run) && canHold(Run->Returns, allOnGpu()))
            Exports.insert({Run,
                            {Bound.where(), "it is exported, and its caller "
                                            "chooses the device"}});
}

GpuPaths::Scenario GpuPaths::scenarioOf(const Activation &Run) {
  auto [Known, IsNew] = Scenarios.try_emplace(&Run);
  Scenario &Own = Known->second;
  if (!IsNew)
    return Own;
  // One that insists on some tensors of each kind has a GPU throughout.
  bool IsMixed = !canHold(Run.Returns, allOnGpu()) &&
                 canHold(Run.Returns, someOnGpu()) &&
                 (!canHold(Run.Returns, withoutGpu()) ||
                  any_of(Run.Steps, [](const Step &Taken) {
                    return factOf<GpuEvidence>(Taken) && isTaken(Taken);
                  }));
  Own.World = IsMixed ? someOnGpu() : allOnGpu();
  for (const Step &Taken : Run.Steps)
    if ((factOf<GpuEvidence>(Taken) || factOf<HookAttached>(Taken)) &&
        isTaken(Taken) && !canHold(Taken.When, withoutGpu()))
      Own.NeedsGpu |= Taken.When.given(Own.World);
  return Own;
}

/// Whether \p Taken is what the code does for want of a GPU.
bool GpuPaths::isFallback(StepIn Taken) {
  Condition When = Taken.At->When;
  if (When.isAlways() || !canHold(When, withoutGpu()))
    return false;
  auto [World, NeedsGpu] = scenarioOf(*Taken.Run);
  if (!canHold(When, World))
    return true;
  // The `else` of `if (wanted && available)` can run with a GPU, but not on it.
  if (NeedsGpu.isNever())
    return false;
  Condition With = When.given(World);
  return !With.meets(NeedsGpu) &&
         (When.given(withoutGpu()) & ~With).meets(NeedsGpu);
}

std::optional<Note> GpuPaths::findEvidence(const Activation &Run) {
  std::optional<Note> Test;
  for (const Step &Taken : Run.Steps) {
    if (const auto *Use = factOf<GpuEvidence>(Taken);
        Use && isTaken(Taken) && !isFallback({&Run, &Taken}))
      return Note{Taken.At.where(), Use->Why.str()};
    const auto *Asked = factOf<GpuTest>(Taken);
    if (!Asked || Test || !isTaken(Taken))
      continue;
    // Asking for a CPU shows a GPU only where the answer must be no.
    bool Insists = !canHold(Run.Returns, withoutGpu()) &&
                   canHold(Run.Returns, Condition::actual());
    bool Refuses =
        !canHold(Run.Returns, allOnGpu()) && canHold(Run.Returns, withoutGpu());
    if (Insists || (Asked->AsksForGpu && !Refuses))
      Test = Note{Taken.At.where(), Asked->Why.str()};
  }
  return Test;
}

void GpuPaths::findCallers() {
  if (Evidence.empty())
    return;
  // A lambda is taken to run where it is made, unless it is made to be bound.
  DenseSet<const Activation *> Binders;
  for (const auto &Bound : Seen.facts<Exported>())
    Binders.insert(Bound.Run);
  DenseMap<const Function *, std::vector<StepIn>> Makers;
  for (const auto &Mention : Seen.facts<Mentioned>())
    if (Mention->Callee->Header.Is == FunctionHeader::Lambda &&
        !Binders.contains(Mention.Run))
      Makers[Mention->Callee].push_back(Mention);

  std::vector<const Activation *> Queue;
  append_range(Queue, make_first_range(Evidence));
  for (size_t Next = 0; Next < Queue.size(); ++Next) {
    const Activation *Callee = Queue[Next];
    auto StartAt = [&](StepIn Call) {
      if (!Call.Run->F || Evidence.count(Call.Run) || !isTaken(*Call.At) ||
          isFallback(Call))
        return;
      std::vector<Start> &Own = Starts[Call.Run];
      if (Own.empty())
        Queue.push_back(Call.Run);
      Own.push_back({Call.At, Callee});
    };
    for_each(Seen.callers(*Callee), StartAt);
    if (none_of(Seen.callers(*Callee), [](StepIn Call) { return Call.Run->F; }))
      for_each(std::exchange(Makers[Callee->F], {}), StartAt);
  }
}

bool GpuPaths::followsStart(StepIn Taken) {
  auto *Own = Starts.find(Taken.Run);
  if (Own == Starts.end())
    return false;
  ArrayRef<Step> Steps = Taken.Run->Steps;
  auto [Known, IsNew] = AfterStart.try_emplace(Taken.Run, Steps.size());
  BitVector &Follows = Known->second;
  if (IsNew) {
    BitVector IsStart(Steps.size());
    for (const Start &Call : Own->second)
      IsStart.set(Call.At - Steps.data());
    Condition Started;
    for (auto [Index, Next] : enumerate(Steps)) {
      Follows[Index] = Next.When.meets(Started);
      if (IsStart[Index])
        Started |= Next.When;
    }
  }
  return Follows[Taken.At - Steps.data()];
}

bool GpuPaths::covers(StepIn Taken) {
  return (Evidence.count(Taken.Run) || Exports.count(Taken.Run) ||
          Entered.contains(Taken.Run) || followsStart(Taken)) &&
         isTaken(*Taken.At) && !isFallback(Taken);
}

/// The functions that \p Taken leaves for other code to call.
static SmallVector<const Function *> handedOn(const Program &Code,
                                              const Step &Taken) {
  SmallVector<const Function *> Callees;
  if (const auto *Mention = factOf<Mentioned>(Taken))
    Callees.push_back(Mention->Callee);
  // libtorch calls a hook through the methods that it overrides.
  if (const auto *Hook = factOf<HookAttached>(Taken))
    for (Symbol Class : Hook->Classes)
      for (const CppType *Part : Code.withBases(Class))
        copy_if(Code.methodsOf(Part->Id), std::back_inserter(Callees),
                [](const Function *F) { return !F->Header.Overrides.empty(); });
  return Callees;
}

void GpuPaths::findCallees() {
  std::vector<const Activation *> Queue;
  append_range(Queue, make_first_range(Evidence));
  append_range(Queue, make_first_range(Starts));
  append_range(Queue, make_first_range(Exports));
  for (size_t Next = 0; Next < Queue.size(); ++Next)
    for (const Step &Taken : Queue[Next]->Steps) {
      StepIn From{Queue[Next], &Taken};
      SmallVector<const Function *> Later = handedOn(Code, Taken);
      if ((!Taken.Callee && Later.empty()) || !covers(From))
        continue;
      auto Enter = [&](const Activation *Callee) {
        SmallVector<StepIn, 1> &Ways = Entered[Callee];
        if (Ways.empty() && !Evidence.count(Callee) && !Exports.count(Callee))
          Queue.push_back(Callee);
        Ways.push_back(From);
      };
      if (Taken.Callee)
        Enter(Taken.Callee);
      for (const Function *F : Later)
        for_each(Seen.activationsOf(*F), Enter);
    }
}

MapVector<const Activation *, Note> GpuPaths::sourcesOf(StepIn Taken) {
  MapVector<const Activation *, Note> Sources;
  DenseSet<const Activation *> Climbed;
  SetVector<const Activation *> Starters;
  for (SmallVector<StepIn> Pending{Taken}; !Pending.empty();) {
    StepIn Next = Pending.pop_back_val();
    if (!covers(Next))
      continue;
    if (Evidence.count(Next.Run))
      Starters.insert(Next.Run);
    if (auto *Export = Exports.find(Next.Run); Export != Exports.end())
      Sources.insert(*Export);
    for (const Start &Call : Starts.lookup(Next.Run))
      if (Call.At < Next.At && Call.At->When.meets(Next.At->When))
        Starters.insert(Call.Callee);
    if (Climbed.insert(Next.Run).second)
      append_range(Pending, Entered.lookup(Next.Run));
  }
  for (size_t Next = 0; Next < Starters.size(); ++Next)
    if (auto *Own = Evidence.find(Starters[Next]); Own != Evidence.end())
      Sources.insert(*Own);
    else
      for (const Start &Call : Starts.lookup(Starters[Next]))
        Starters.insert(Call.Callee);
  return Sources;
}

static std::string nameOf(const Activation &Run) {
  const FunctionHeader &Header = Run.F->Header;
  return text(Header.Is == FunctionHeader::Lambda ? "a lambda in '{0}'"
                                                  : "'{0}'",
              Header.Name);
}

/// Adds, last first, the steps from the evidence to the start before \p Taken.
void GpuPaths::explainStart(StepIn Taken, std::vector<Note> &Steps) {
  const Activation *Run = Taken.Run;
  for (bool IsFirst = true; !Evidence.count(Run); IsFirst = false) {
    const Start &Call = *find_if(Starts[Run], [&](const Start &Next) {
      return !IsFirst ||
             (Next.At < Taken.At && Next.At->When.meets(Taken.At->When));
    });
    Steps.push_back({Call.At->At.where(),
                     text("{0} calls {1}, and goes on with the GPU",
                          nameOf(*Run), nameOf(*Call.Callee)),
                     /*IsStep=*/true});
    Run = Call.Callee;
  }
  const Note &Found = Evidence[Run];
  Steps.push_back({Found.Where,
                   text("{0} uses a GPU: {1}", nameOf(*Run), Found.Message),
                   /*IsStep=*/true});
}

std::optional<std::vector<Note>> GpuPaths::chainTo(StepIn Taken) {
  if (!covers(Taken))
    return std::nullopt;
  std::vector<Note> Steps;
  auto IsShown = [&] {
    return Evidence.count(Taken.Run) || followsStart(Taken);
  };
  while (!IsShown() && !Exports.count(Taken.Run)) {
    StepIn From = Entered[Taken.Run].front();
    Steps.push_back(
        {From.where(),
         text("{0} reaches {1} here", nameOf(*From.Run), nameOf(*Taken.Run)),
         /*IsStep=*/true});
    Taken = From;
  }
  if (IsShown())
    explainStart(Taken, Steps);
  else
    Steps.push_back({Exports[Taken.Run].Where,
                     text("{0} may be on a GPU: {1}", nameOf(*Taken.Run),
                          Exports[Taken.Run].Message),
                     /*IsStep=*/true});
  std::reverse(Steps.begin(), Steps.end());
  return Steps;
}

} // namespace torch_tidy
