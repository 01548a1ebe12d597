#include "lib/link/GpuPaths.h"
#include "lib/support/Text.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace torch_tidy {

static World assuming(bool HasGpu, std::optional<bool> IsOnGpu) {
  return {nullptr, HasGpu, IsOnGpu};
}

GpuPaths::GpuPaths(const Project &Code, const Models &Bound,
                   const GpuOptions &Options)
    : Code(Code), Neutral(Code, Bound),
      AllOnGpu(Code, Bound, assuming(true, true)),
      SomeOnGpu(Code, Bound, assuming(true, std::nullopt)),
      NoGpu(Code, Bound, assuming(false, false)) {
  for (const Function *F : Code.functions()) {
    if (F->Header.Is != FunctionHeader::Lambda &&
        any_of(Options.EntryPoints, [&](StringRef Name) {
          return namesEntity(Name, F->Header.Name.text());
        }))
      Evidence[F] = {F->Header.Where, "it is one of gpu.entry-points"};
    else if (std::optional<Note> Found = findEvidence(*F))
      Evidence[F] = *Found;
  }
  findCallers();
  findCallees();
}

bool GpuPaths::canReturn(Evaluator &Values, const Function &F) {
  return Values.truth(F.Returns, Code.alone(F)).Holds != Chance::Never;
}

bool GpuPaths::needsNoGpu(const Function &F, const Site &At) {
  if (At.Guard == TrueValue)
    return false;
  // A function that insists on some tensors of each kind has a GPU throughout.
  bool IsMixed =
      !canReturn(AllOnGpu, F) &&
      (!canReturn(NoGpu, F) || !F.events(Event::GpuEvidence).empty());
  Evaluator &WithGpu = IsMixed ? SomeOnGpu : AllOnGpu;
  return all_of(Code.contexts(F), [&](const Frame *Where) {
    return WithGpu.truth(At.Guard, *Where).Holds <
           Neutral.truth(At.Guard, *Where).Holds;
  });
}

std::optional<Note> GpuPaths::findEvidence(const Function &F) {
  std::optional<Note> Test;
  for (const Event &Moment : F.Events) {
    if (Moment.Is == Event::GpuEvidence &&
        any_of(Neutral.evaluateAnywhere(Moment.Subject, F),
               [](const Candidate &C) { return C.Is == Candidate::Gpu; }) &&
        !needsNoGpu(F, Moment.At))
      return Note{Moment.At.Where, Moment.Text.str()};
    if (Moment.Is != Event::GpuTest || Test)
      continue;
    // Asking for a CPU shows a GPU only where the answer must be no.
    bool InsistsOnGpu = !canReturn(NoGpu, F) && canReturn(Neutral, F);
    if (InsistsOnGpu || (Moment.Subject == TrueValue && canReturn(AllOnGpu, F)))
      Test = Note{Moment.At.Where, Moment.Text.str()};
  }
  return Test;
}

void GpuPaths::findCallers() {
  std::vector<const Function *> Queue;
  append_range(Queue, make_first_range(Evidence));
  for (size_t Next = 0; Next < Queue.size(); ++Next) {
    const Function *Callee = Queue[Next];
    for (In<Call> Made : Code.callers(*Callee)) {
      // To bind a function, or to take its address, is not to run it.
      bool Runs = Made->Is != Call::Mention ||
                  (Callee->Header.Is == FunctionHeader::Lambda &&
                   Made.F->events(Event::Export).empty() &&
                   Made.F->events(Event::Operator).empty());
      if (!Runs || Evidence.count(Made.F) || needsNoGpu(*Made.F, Made->At))
        continue;
      std::vector<Link> &Own = Starts[Made.F];
      if (Own.empty())
        Queue.push_back(Made.F);
      Own.push_back({Callee, &Made->At});
    }
  }
}

const GpuPaths::Link *GpuPaths::startBefore(const Function &F, const Site &At) {
  auto *Own = Starts.find(&F);
  if (Own == Starts.end())
    return nullptr;
  auto [Entry, IsNew] = StartOfBlock.try_emplace(&F, F.Successors.size());
  std::vector<const Link *> &Blocks = Entry->second;
  for (const Link &Start : Own->second) {
    if (!IsNew)
      break;
    for (SmallVector<unsigned> Pending{Start.At->Block}; !Pending.empty();)
      for (unsigned To : F.Successors[Pending.pop_back_val()])
        if (!Blocks[To]) {
          Blocks[To] = &Start;
          Pending.push_back(To);
        }
  }
  if (Blocks[At.Block])
    return Blocks[At.Block];
  for (const Link &Start : Own->second)
    if (Start.At->Block == At.Block && Start.At->Step < At.Step)
      return &Start;
  return nullptr;
}

bool GpuPaths::covers(const Function &F, const Site &At) {
  return (Evidence.count(&F) || Entered.contains(&F) || startBefore(F, At)) &&
         !needsNoGpu(F, At);
}

void GpuPaths::findCallees() {
  std::vector<const Function *> Queue;
  append_range(Queue, make_first_range(Evidence));
  append_range(Queue, make_first_range(Starts));
  for (size_t Next = 0; Next < Queue.size(); ++Next) {
    const Function &F = *Queue[Next];
    auto Enter = [&](const Function *Callee, const Site &At) {
      if (!Evidence.count(Callee) && !Entered.contains(Callee) &&
          covers(F, At)) {
        Entered[Callee] = {&F, &At};
        Queue.push_back(Callee);
      }
    };
    for (const Call &Made : F.Calls)
      for (const Function *Callee : Code.callees(Made))
        Enter(Callee, Made.At);
    // libtorch calls a hook through the methods that it overrides.
    for (const Event &Moment : F.Events)
      if (Moment.Is == Event::CommHook || Moment.Is == Event::TypedHook)
        for (const Candidate &Hook :
             Neutral.evaluateAnywhere(Moment.Argument, F))
          if (Hook.Is == Candidate::Object && !Hook.Text.empty())
            for (Symbol Class : Code.withBases(Hook.Text))
              for (const Function *Method : Code.methodsOf(Class))
                if (!Method->Header.Overrides.empty())
                  Enter(Method, Moment.At);
  }
}

static std::string nameOf(const Function &F) {
  return text(F.Header.Is == FunctionHeader::Lambda ? "a lambda in '{0}'"
                                                    : "'{0}'",
              F.Header.Name);
}

/// Adds the steps from the evidence up to \p Start, a call in \p F.
void GpuPaths::explainStart(const Function &F, const Link *Start,
                            Chain &Result) {
  if (!Start) {
    const Note &Found = Evidence.find(&F)->second;
    Result.Source = &F;
    Result.Steps.push_back(
        {Found.Where, text("{0} uses a GPU: {1}", nameOf(F), Found.Message),
         true});
    return;
  }
  const Function &Callee = *Start->Other;
  explainStart(Callee,
               Evidence.count(&Callee) ? nullptr : &Starts[&Callee].front(),
               Result);
  Result.Steps.push_back({Start->At->Where,
                          text("{0} calls {1}, and goes on with the GPU",
                               nameOf(F), nameOf(Callee)),
                          true});
}

std::optional<GpuPaths::Chain> GpuPaths::chainTo(const Function &F,
                                                 const Site &At) {
  if (!covers(F, At))
    return std::nullopt;
  std::vector<Note> Down;
  Link Here{&F, &At};
  while (!Evidence.count(Here.Other) && !startBefore(*Here.Other, *Here.At)) {
    Link From = Entered.lookup(Here.Other);
    Down.push_back(
        {From.At->Where,
         text("{0} reaches {1} here", nameOf(*From.Other), nameOf(*Here.Other)),
         true});
    Here = From;
  }
  Chain Result;
  explainStart(*Here.Other, startBefore(*Here.Other, *Here.At), Result);
  append_range(Result.Steps, reverse(Down));
  return Result;
}

} // namespace torch_tidy
