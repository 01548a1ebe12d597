#include "lib/domains/gpu/Buckets.h"
#include "lib/domains/gpu/Progress.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {

Pointer lastReducedSlot(Frame &Run) {
  return {Run.globals(), Symbol("#!reduced")};
}
Pointer lastBorrowerSlot(Frame &Run) {
  return {Run.globals(), Symbol("#!borrower")};
}
Pointer hasRunSlot(Frame &Run, Site Reduction) {
  return {Run.globals(),
          Symbol(text("#!ran {0}", static_cast<const void *>(Reduction.At)))};
}
Pointer valueSlot(Record Future) { return {Future.Object, Symbol("#value")}; }
Pointer progressSlot(Record Future) {
  return {Future.Object, Symbol("#progress")};
}
Pointer sourceSlot(Record Future) { return {Future.Object, Symbol("#source")}; }

Value blankContents() { return makeTerm(Gradients{}, {Null{}, Null{}}); }

Value supposeBucket(Frame &Run) {
  beginTasks(Run);
  Run.store(lastReducedSlot(Run), Null{});
  Run.store(lastBorrowerSlot(Run), Null{});
  Value Buffer =
      newTensor(Run, Dtype::OfBucket,
                makeTerm(Gradients{Gradients::Own}, {Null{}, Null{}}));
  return makeTerm(Bucket{}, {Buffer, Run.Symbols.fresh(Cause::input())});
}

Value newTensor(Frame &Run, Dtype Holds, const Value &Contents) {
  Value Tensor = makeTerm(BucketTensor{Holds}, {Run.allocate(blankContents())});
  writeContents(Run, Tensor, Contents);
  return Tensor;
}

Value viewOf(Frame &Run, const Value &Tensor,
             function_ref<void(BucketTensor &)> Change) {
  return Run.each(Tensor, [&](const Datum &One) -> Value {
    if (!One.is<BucketTensor>())
      return One;
    BucketTensor View = *One.as<BucketTensor>();
    Change(View);
    return makeTerm(View, One.parts());
  });
}

Value wholeOf(Frame &Run, const Value &Holder) {
  return Run.each(Holder, [&](const Datum &One) -> Value {
    if (One.is<Pieces>())
      return viewOf(Run, One.parts()[0], [&](BucketTensor &View) {
        View = {View.Holds,
                BucketTensor::Whole,
                {},
                Run.lostHere("it is one piece of the bucket")};
      });
    if (auto Items = itemsOf(One); Items && Items->size() == 1)
      return wholeOf(Run, Items->front().under(Run.Here));
    if (One.is<BucketTensor>() || One.is<Unknown>())
      return One;
    const Cause *Why = Run.lostHere("it is one of several tensors");
    loseContents(Run, One, Why);
    return Run.Symbols.fresh(Why);
  });
}

Value changeContents(Frame &Run, const Value &Contents,
                     function_ref<const Cause *(Gradients &)> Change) {
  return Run.each(Contents, [&](const Datum &One) -> Value {
    if (!One.is<Gradients>())
      return One;
    Gradients New = *One.as<Gradients>();
    if (const Cause *Why = Change(New))
      return Run.Symbols.fresh(Why);
    return makeTerm(New, One.parts());
  });
}

Value scaled(Frame &Run, const Value &Contents, const Value &Factor,
             bool Divides, bool IsWrittenOut) {
  return Run.each(Factor, [&](const Datum &Number) {
    std::optional<Multiple> By = multipleOf(Number);
    return changeContents(Run, Contents, [&](Gradients &Held) {
      Held.Discarded = {};
      Held.Scaling = Run.Now;
      if (By && !(Divides && By->constant() == 0)) {
        Held.Scale = Held.Scale * (Divides ? By->inverse() : *By);
        Held.HasNamedFactor |= !By->Power && !IsWrittenOut;
      } else {
        Held.IsScaleKnown = false;
        Held.Doubt = Run.lostHere("it is scaled by a value that is not known "
                                  "to be a constant or the group's size");
      }
      return nullptr;
    });
  });
}

/// \p Held, as one finds it who does not wait for those who write it.
static Value asItIsNow(Frame &Run, const Datum &Held, bool IsQueued) {
  if (!Held.is<Gradients>())
    return Held;
  return eachState(Run, Held.parts()[0], [&](TaskState Collective) {
    return eachState(Run, Held.parts()[1], [&](TaskState Callback) {
      return changeContents(Run, Held, [&](Gradients &Now) {
        if (Collective == TaskState::Pending && !IsQueued)
          Now.IsRaced = true;
        else if (Collective != TaskState::Done)
          Now.Doubt = Cause::of(Cause::Lost, Now.Collective.where(),
                                "this collective may not have finished");
        else if (Callback != TaskState::Done)
          Now.Doubt = Run.lostHere("a callback may not have finished with it");
        return nullptr;
      });
    });
  });
}

Value contentsOf(Frame &Run, const Value &Tensor, bool IsQueued) {
  return Run.each(Tensor, [&](const Datum &One) -> Value {
    const auto *View = One.as<BucketTensor>();
    if (!View)
      return One.is<Unknown>() ? One
                               : Run.Symbols.fresh(Run.lostHere(
                                     "it is not known to be the bucket's"));
    Value Held = Run.each(Run.load(One.parts()[0]), [&](const Datum &Memory) {
      return asItIsNow(Run, Memory, IsQueued);
    });
    return changeContents(Run, Held, [&](Gradients &Seen) -> const Cause * {
      if (View->Covers == BucketTensor::Whole)
        return nullptr;
      if (View->Covers == BucketTensor::Piece && Seen.Cut == View->Cut) {
        Seen.Cut = {};
        return nullptr;
      }
      return Cause::of(Cause::Lost, View->Cut.where(),
                       "the result of this call is not followed");
    });
  });
}

void writeContents(Frame &Run, const Value &Tensor, const Value &Contents,
                   const Value *Token) {
  Run.each(Tensor, [&](const Datum &One) -> Value {
    const auto *View = One.as<BucketTensor>();
    if (!View)
      return {};
    Value New =
        changeContents(Run, Contents, [&](Gradients &Held) -> const Cause * {
          if (Held.Is == Gradients::Absent &&
              View->Covers == BucketTensor::Whole)
            return nullptr;
          if (View->Holds == Dtype::Other)
            return Run.lostHere("it is quantised");
          if (View->Holds == Dtype::Unknown)
            Held.Doubt = Run.lostHere("it is given a dtype that is not known");
          if (View->Covers == BucketTensor::Whole)
            return nullptr;
          Held.Cut = View->Cut;
          return View->Covers == BucketTensor::Piece && Held.IsShard
                     ? nullptr
                     : Run.lostHere("some of it may be changed");
        });
    Run.store(One.parts()[0], Run.each(New, [&](const Datum &Held) -> Value {
      if (!Held.is<Gradients>())
        return Held;
      return Held.withParts(
          {Token ? *Token : Held.parts()[0], runningCallback(Run)});
    }));
    return {};
  });
}

bool holdsBucketTensor(const Value &Item) {
  return any_of(Item, [](const Alternative &Next) {
    return Next.Is.is<BucketTensor>() ||
           any_of(Next.Is.parts(), holdsBucketTensor);
  });
}

void loseContents(Frame &Run, const Value &Item, const Cause *Why, Reach How) {
  Run.each(Item, [&](const Datum &One) -> Value {
    if (One.is<BucketTensor>())
      Run.lose(One, Why, How);
    else
      for (const Value &Part : One.parts())
        loseContents(Run, Part, Why, How);
    return {};
  });
}

} // namespace torch_tidy
