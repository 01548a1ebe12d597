/// \file
/// Where values come from: callers, callees, members, and the bound models.

#include "lib/link/Evaluator.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torch_tidy {

/// How many calls deep a result is followed, past the frame that asks for it.
constexpr unsigned MaxFrames = 10;

static Candidate external(const Value &Term, const Frame &Where) {
  Candidate Result{Candidate::External};
  Result.Id = ObjectId::of(Term, Where);
  return Result;
}

Candidates Evaluator::parameter(const Value &Term, const Frame &Where) {
  if (Where.IsEntry)
    return {external(Term, Where)};
  auto Index = static_cast<size_t>(Term.Number);
  if (Where.Via && Index < Where.Via->Arguments.size())
    return evaluate(Where.Via->Arguments[Index], *Where.Caller);
  // A caller that is not followed may pass the answer to a probe.
  Candidate Unseen = Where.Via ? Candidate() : doubt();
  Unseen.Id = ObjectId::of(Term, Where);
  return {Unseen};
}

Candidates Evaluator::stored(In<Store> Write) {
  return evaluateAnywhere(Write->Item, *Write.F);
}

Candidates Evaluator::storage(const Value &Term) {
  auto [Entry, IsNew] = KnownStorage.try_emplace(Term.Text);
  if (Entry->second)
    return *Entry->second;
  if (!IsNew) {
    SawPending = true;
    return {{Candidate::Unknown, Term.Text, 0, Candidate::Pending}};
  }
  // A store may depend on the read that asks for it, which then ends here.
  SaveAndRestore Outer(InProgress, {});
  SaveAndRestore Earlier(SawPending, false);
  Candidates Result = joinStores(Term);
  KnownStorage[Term.Text] = Result;
  for (Point Key : std::exchange(Provisional, {}))
    Known.erase(Key);
  return Result;
}

Candidates Evaluator::joinStores(const Value &Term) {
  // A flag that a probe sets is what the probe says, and hardly its default.
  Candidates Probed, Plain;
  bool IsAboutModel = false;
  for (In<Store> Write : Code.stores(Term.Text))
    for (const Frame *Where : Code.contexts(*Write.F)) {
      Truth Runs = reach(Write->At, *Where);
      IsAboutModel |= Runs.AboutModel;
      if (Runs.Holds == Chance::Never)
        continue;
      for (Candidate Held : evaluate(Write->Item, *Where)) {
        // `m = freeze(m)` adds no model to those that m can be.
        if (Held.has(Candidate::Pending) && Held.Text == Term.Text)
          continue;
        Held.Likely = std::min(Held.Likely, Runs.Holds);
        Held.AboutModel |= Runs.AboutModel;
        merge(Held.AboutModel ? Probed : Plain, Held);
      }
    }
  IsAboutModel |= !Probed.empty();
  Candidates Result = Probed;
  for (Candidate Held : Plain) {
    if (!Probed.empty())
      Held.Likely = std::min(Held.Likely, Chance::Doubtful);
    Held.AboutModel = IsAboutModel;
    merge(Result, Held);
  }

  auto IsEmpty = [](const Candidate &C) { return C.Is == Candidate::Empty; };
  auto IsSetting = [](const Candidate &C) {
    return !C.AboutModel && is_contained({Candidate::Bool, Candidate::Integer,
                                          Candidate::String, Candidate::List},
                                         C.Is);
  };
  const Class *Owner = Code.ownerOf(Term.Text);
  bool SeesAll = Owner ? Code.seesAllOf(*Owner)
                       : Code.isWhole() || !Code.stores(Term.Text).empty();
  if (all_of(Result, IsEmpty) &&
      (SeesAll || !(Term.Number & OneOfSeveralModules))) {
    Result.push_back({Candidate::External});
    Result.back().AboutModel = !SeesAll || IsAboutModel;
  } else if (!SeesAll) {
    // Unless we see what sets it, it may be a probe.
    bool SeesSetter = any_of(Code.stores(Term.Text), [](In<Store> Write) {
      return Write.F->Header.Is == FunctionHeader::Ordinary &&
             !Write->IsInitializer;
    });
    merge(Result, SeesSetter && !IsAboutModel ? Candidate() : doubt());
  } else if (!(Term.Number & SealedStorage) && any_of(Result, IsSetting)) {
    // Users of the project may choose another.
    merge(Result, Candidate());
  }
  return Result;
}

Candidates Evaluator::returned(const Value &Term, const Frame &Where) {
  const Call &Made = Where.F.Calls[Term.Number];
  auto Callees = Code.callees(Made);
  if (Callees.empty()) {
    // Given a module, a function out of sight may probe it or take a child.
    if (Made.Object != UnknownValue || any_of(Made.Arguments, [&](ValueId Id) {
          return Where.F[Id].Is == Op::Named;
        }))
      return {doubt()};
    return {Term.Is == Op::Returned ? external(Term, Where) : Candidate()};
  }

  Candidates Result;
  for (const Function *Callee : Callees) {
    unsigned Frames = 0;
    bool Recurs = false;
    for (const Frame *Outer = &Where; Outer; Outer = Outer->Caller, ++Frames)
      Recurs |= &Outer->F == Callee;
    if (Recurs || Frames > MaxFrames) {
      merge(Result, doubt());
      continue;
    }
    const Frame &Inner = Code.enter(Where, Made, *Callee);
    if (Term.Is == Op::Written) {
      auto Index = static_cast<size_t>(Where.F[Term.B].Number);
      merge(Result,
            evaluate(Index < Callee->Outputs.size() ? Callee->Outputs[Index]
                                                    : UnknownValue,
                     Inner));
      continue;
    }
    Candidates Given = evaluate(Callee->Result, Inner);
    merge(Result, Callee->Header.ReturnsScriptModule
                      ? bindByName(Callee->Header.Name, Given)
                      : Given);
  }
  return Result;
}

Candidates Evaluator::modelsAt(ArrayRef<const ModelPlace *> Places,
                               Symbol Name) {
  auto IsAssumed = [&](const ModelPlace *Place) {
    return Place->Model == Assumed.Model;
  };
  bool HasAssumed = any_of(Places, IsAssumed);
  Candidates Result;
  for (const ModelPlace *Place : Places) {
    if (HasAssumed && !IsAssumed(Place))
      continue;
    Candidate Module = doubt();
    Module.Is = Candidate::Script;
    Module.Model = Place->Model;
    Module.Holds = Place->Holds;
    Module.Path = Symbol(Place->Declared->Submodule);
    Module.BoundAs = Name;
    Module.Place = Place;
    merge(Result, Module);
  }
  return Result;
}

Candidates Evaluator::bindByName(Symbol Name, const Candidates &Held) {
  ArrayRef<const ModelPlace *> Places = Bound.boundTo(Name);
  if (Places.empty())
    return Held;
  // After `m = m.attr("encoder").toModule()`, m is the encoder.
  Candidates Result;
  for (const Candidate &Next : Held) {
    if (Next.BoundAs == Name)
      merge(Result, Next);
    else
      merge(Result, modelsAt(Places, Name));
  }
  return Result;
}

Candidates Evaluator::bindBySource(const Candidates &Held, const Function &F) {
  ArrayRef<const ModelPlace *> Places;
  if (!F.Header.ReturnsScriptModule)
    Places = Bound.boundTo(F.Header.Name);
  if (Places.empty())
    Places = Bound.boundToSource(F.Header.Where.File);
  if (Places.empty())
    return Held;
  Candidates Result;
  for (const Candidate &Next : Held) {
    if (Next.Is == Candidate::External)
      merge(Result, modelsAt(Places, Symbol()));
    else
      merge(Result, Next);
  }
  return Result;
}

Candidates Evaluator::evaluateModule(ValueId Id, const Frame &Where) {
  return bindBySource(evaluate(Id, Where), Where.F);
}

} // namespace torch_tidy
