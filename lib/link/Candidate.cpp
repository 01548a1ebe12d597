#include "lib/link/Candidate.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace torch_tidy {

constexpr size_t MaxCandidates = 48;

ObjectId ObjectId::of(const Value &Made, const Frame &Where) {
  ObjectId Result{&Where.F, &Made};
  // A class has one layout, wherever it is constructed.
  const Frame *Step = &Where;
  for (const Call *&Via : Result.Via) {
    if (!Step->Via || Step->F.Header.Is == FunctionHeader::Constructor)
      break;
    Via = Step->Via;
    Step = Step->Caller;
  }
  return Result;
}

bool ObjectId::mayBe(const ObjectId &Other) const {
  return Made && Made == Other.Made &&
         all_of(zip(Via, Other.Via), [](auto Calls) {
           auto [Own, Theirs] = Calls;
           return !Own || !Theirs || Own == Theirs;
         });
}

Candidate doubt() {
  Candidate Result;
  Result.AboutModel = true;
  return Result;
}

static auto essence(const Candidate &C) {
  return std::tie(C.Is, C.Text, C.Number, C.Flags, C.AboutModel, C.Id.Made,
                  C.Id.Via, C.Items, C.Model, C.Holds, C.Callee, C.Path,
                  C.BoundAs, C.Place);
}

void merge(Candidates &Into, const Candidate &New) {
  if (New.Likely == Chance::Never)
    return;
  const Candidate &Added = Into.size() < MaxCandidates ? New : doubt();
  for (Candidate &Known : Into)
    if (essence(Known) == essence(Added)) {
      Known.Likely = std::max(Known.Likely, Added.Likely);
      return;
    }
  Into.push_back(Added);
}

void merge(Candidates &Into, ArrayRef<Candidate> New) {
  for (const Candidate &Next : New)
    merge(Into, Next);
}

static bool tellsOfModule(const Candidate &C) {
  // What a tensor holds says nothing about which model made it.
  if (C.Is == Candidate::Script)
    return C.Model && C.Holds->Is != Type::Tensor;
  auto Holds = [](const ListItem &Entry) {
    return any_of(concat<const Candidate>(Entry.Key, Entry.Item),
                  [](const Candidate &Part) {
                    return Part.AboutModel && tellsOfModule(Part);
                  });
  };
  return C.AboutModel || C.Is == Candidate::Dictionary ||
         (C.Is == Candidate::Object && !C.Text.empty()) ||
         (C.Is == Candidate::List && any_of(*C.Items, Holds));
}

Candidate derivedFrom(ArrayRef<Candidate> Inputs) {
  return Inputs.empty() || any_of(Inputs, tellsOfModule) ? doubt()
                                                         : Candidate();
}

Candidates forEachPair(const Candidates &Lefts, const Candidates &Rights,
                       Combiner Combine) {
  Candidates Result;
  for (const Candidate &Left : Lefts)
    for (const Candidate &Right : Rights) {
      Candidate Next = Combine(Left, Right);
      Next.Likely = std::min(Left.Likely, Right.Likely);
      Next.AboutModel |= Next.Is != Candidate::Unknown &&
                         (Left.AboutModel || Right.AboutModel);
      merge(Result, Next);
    }
  return Result;
}

static Truth truthOf(const Candidate &C) {
  constexpr Chance No = Chance::Never, Yes = Chance::Possible;
  switch (C.Is) {
  case Candidate::Empty:
    return {No, Yes};
  case Candidate::Bool:
  case Candidate::Integer:
    return C.Number ? Truth{Yes, No} : Truth{No, Yes};
  case Candidate::Method:
  case Candidate::Gpu:
    return {Yes, No};
  case Candidate::Script:
    // A binding says what a pointer leads to, and not that it is never null.
    return {C.definition() ? Yes : Chance::Doubtful, Chance::Doubtful};
  default:
    return C.AboutModel ? Truth{Chance::Doubtful, Chance::Doubtful} : Truth{};
  }
}

Truth truthOf(ArrayRef<Candidate> Possible) {
  // What it is computed from throws, which is reported there.
  if (Possible.empty())
    return {Chance::Doubtful, Chance::Doubtful, true};
  Truth Result{Chance::Never, Chance::Never};
  for (const Candidate &C : Possible) {
    Truth Own = truthOf(C);
    Result.Holds = std::max(Result.Holds, std::min(Own.Holds, C.Likely));
    Result.Fails = std::max(Result.Fails, std::min(Own.Fails, C.Likely));
    Result.AboutModel |= C.AboutModel;
  }
  return Result;
}

Candidates candidatesOf(Truth Known) {
  Candidates Result;
  for (bool Answer : {true, false})
    merge(Result,
          Candidate{Candidate::Bool, Symbol(), Answer, 0,
                    Answer ? Known.Holds : Known.Fails, Known.AboutModel});
  // Where it is unreachable, as past a failed assertion, it is false.
  if (Result.empty())
    return candidatesOf({Chance::Never, Chance::Doubtful, Known.AboutModel});
  return Result;
}

std::optional<Symbol> onlyString(ArrayRef<Candidate> Possible) {
  if (Possible.size() == 1 && Possible.front().Is == Candidate::String)
    return Possible.front().Text;
  return std::nullopt;
}

bool shareObject(ArrayRef<Candidate> A, ArrayRef<Candidate> B) {
  return any_of(A, [&](const Candidate &Own) {
    return any_of(
        B, [&](const Candidate &Other) { return Own.Id.mayBe(Other.Id); });
  });
}

} // namespace torch_tidy
