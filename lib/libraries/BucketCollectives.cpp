/// \file
/// What collectives, their Futures and libtorch's own hooks do with a bucket's
/// gradients.

#include "lib/domains/gpu/Buckets.h"
#include "lib/domains/gpu/Futures.h"
#include "lib/domains/gpu/Progress.h"
#include "lib/libraries/Libraries.h"
#include "lib/link/LibraryCall.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// A c10d::Work. Its parts are its token, and the value of its Future.
struct Work {};

} // namespace

// Numbers.

/// With one rank there is nothing to reduce, so those paths are left out.
static Ruling withSeveralRanks(LibraryCall &C) {
  for (size_t Index = 0; Index < C.size(); ++Index)
    C.Run.each(C.read(Index), [&](const Datum &Number) -> Value {
      const auto *Count = Number.as<CountOfRanks>();
      const Unknown *Size = Count ? Number.parts()[0].only<Unknown>() : nullptr;
      if (Size && Count->Is.Power == 1 && Count->Is.isPlainPower())
        C.Run.when(C.Run.Symbols.less(*Size, 2), [&] { C.Run.abort(); });
      return {};
    });
  return std::nullopt;
}

static Ruling multiplyConstants(LibraryCall &C) {
  if (C.result().Is != CppType::Real || (C.name() != "*" && C.name() != "/"))
    return std::nullopt;
  return applyToMultiples(C.Run, C.name(), C.read(0), C.read(1), C.result());
}

// Collectives.

namespace {

/// One call of a collective.
class Collective {
public:
  explicit Collective(LibraryCall &C) : Run(C.Run) {
    const Program &Code = Run.Code;
    for (size_t Index = C.hasObject(); Index < C.size(); ++Index) {
      const CppType *T = &C.type(Index);
      if (T->Name.text().ends_with("Options"))
        Options = C.read(Index);
      while (T->Name.text() == "std::vector" ||
             T->Name.text() == "c10::ArrayRef")
        T = &Code.argument(*T);
      if (Code.findBase(*T, "at::TensorBase"))
        Tensors.push_back(C.read(Index));
    }
    // Options that are not followed may ask for it to be synchronous.
    Token = startTask(
        Run, all_of(Options,
                    [](const Alternative &Next) { return Next.Is.is<List>(); })
                 ? TaskState::Pending
                 : TaskState::MayBeDone);
  }

  /// Gives \p Output the reduction of \p Input, or this rank's shard of it.
  void reduce(const Value &Output, const Value &Input, bool Scatters) {
    Value Old = contentsOf(Run, Input, /*IsQueued=*/true);
    Value New = Run.each(operation(), [&](const Datum &Operation) {
      return reduced(Old.under(Run.Here), Operation, Scatters);
    });
    writeContents(Run, Output, New, &Token);
    Run.store(hasRunSlot(Run, Run.Now), Integer{1});
    Run.when(holdsGradients(Old),
             [&] { Run.store(lastReducedSlot(Run), Output); });
  }

  void gather(const Value &Output, const Value &Input) {
    Value New = changeContents(
        Run, contentsOf(Run, Input, /*IsQueued=*/true),
        [&](Gradients &Held) -> const Cause * {
          if (!Held.IsRaced)
            Held.Collective = Run.Now;
          return std::exchange(Held.IsShard, false)
                     ? nullptr
                     : Run.lostHere("it is gathered, and not reduced");
        });
    writeContents(Run, Output, New, &Token);
  }

  Value work(const Value &Result) {
    return Run.allocate(makeTerm(Work{}, {Token, Result}));
  }

  SmallVector<Value, 2> Tensors;
  Value Options, Token;

private:
  static Condition holdsGradients(const Value &Contents) {
    Condition Holds;
    for (const Alternative &Next : Contents)
      if (const auto *Held = Next.Is.as<Gradients>();
          Held && Held->Is != Gradients::Absent)
        Holds |= Next.When;
    return Holds;
  }

  Value operation() {
    if (Options.empty())
      return Integer{ReduceSum};
    return Run.each(Options, [&](const Datum &Given) {
      // Braces make a Record, and fill its slots in order.
      if (const auto *Whole = Given.as<Record>())
        if (const auto &Slots = Run.Memory[Whole->Object].Slots; !Slots.empty())
          return Run.load(Pointer{Whole->Object, Slots.front().first});
      auto Members = itemsOf(Given);
      return Members && !Members->empty() ? Members->front() : Value(Given);
    });
  }

  Value reduced(Value Contents, const Datum &Operation, bool Scatters) {
    const auto *Which = Operation.as<Integer>();
    if (Operation.is<PreMultipliedSum>())
      Contents = scaled(Run, Contents, Operation.parts()[0], /*Divides=*/false,
                        /*IsWrittenOut=*/false);
    return changeContents(Run, Contents, [&](Gradients &Held) -> const Cause * {
      if (Held.IsShard)
        return Run.lostHere("a shard is reduced again");
      if (!Which && !Operation.is<PreMultipliedSum>()) {
        Held.IsScaleKnown = false;
        Held.Doubt = Run.lostHere("its ReduceOp is not known");
      }
      // Each rank has the same sum.
      bool WasSummed = Held.Is == Gradients::Summed;
      if (WasSummed)
        Held.Scale = Held.Scale * worldSize();
      if (Which && Which->Number == ReduceAverage)
        Held.Scale = Held.Scale * worldSize().inverse();
      if (Held.Is == Gradients::Own)
        Held.Is = Gradients::Summed;
      if (Which && Which->Number > ReduceAverage &&
          Held.Is != Gradients::Absent) {
        if (WasSummed)
          return Run.lostHere("a sum is reduced again");
        Held.Is = Gradients::Combined;
      }
      Held.IsShard = Scatters;
      Held.Reduction = Run.Now;
      if (!Held.IsRaced)
        Held.Collective = Run.Now;
      return nullptr;
    });
  }

  Frame &Run;
};

} // namespace

static Ruling allreduce(LibraryCall &C) {
  Collective Call(C);
  if (Call.Tensors.size() != 1)
    return std::nullopt;
  Value Result = C.Run.each(Call.Tensors[0], [&](const Datum &All) -> Value {
    auto Items = itemsOf(All);
    // allreduce would add these to each other too.
    if (Items && C.name().ends_with("coalesced")) {
      for (const Value &Tensor : *Items)
        Call.reduce(Tensor, Tensor, /*Scatters=*/false);
      return All;
    }
    if (All.is<Pieces>() && !C.name().ends_with("coalesced"))
      loseContents(C.Run, All,
                   C.Run.lostHere("this adds its tensors to each other"));
    Value Tensor = wholeOf(C.Run, All);
    Call.reduce(Tensor, Tensor, /*Scatters=*/false);
    return makeTerm(List{}, {Tensor});
  });
  return Call.work(Result);
}

static Ruling exchangeShards(LibraryCall &C) {
  Collective Call(C);
  if (Call.Tensors.size() != 2)
    return std::nullopt;
  Value Output = wholeOf(C.Run, Call.Tensors[0]),
        Input = wholeOf(C.Run, Call.Tensors[1]);
  if (C.detail() != "gather") {
    Call.reduce(Output, Input, /*Scatters=*/true);
    return Call.work(makeTerm(List{}, {Output}));
  }
  Call.gather(Output, Input);
  Output = viewOf(C.Run, Output, [&](BucketTensor &View) {
    View.Doubt = C.Run.lostHere("what this collective's Future holds is up to "
                                "the back end");
  });
  return Call.work(makeTerm(List{}, {Output}));
}

static Ruling synchronise(LibraryCall &C) {
  mayFinishAll(C.Run);
  return std::nullopt;
}

/// A callback can tell the hook that a collective is done.
static Ruling awaitSignal(LibraryCall &C) {
  if (!C.written() || C.Run.Code.callees(*C.written()).empty())
    mayBeSignalled(C.Run);
  return std::nullopt;
}

// Futures.

static Value futureOf(LibraryCall &C, const Value &Held, const Value &Reached,
                      const Value &Source) {
  const CppType &Class = C.Run.Code.argument(C.result());
  Record Future = C.Run.create(Class);
  C.Run.store(valueSlot(Future), Held);
  C.Run.store(progressSlot(Future), Reached);
  C.Run.store(sourceSlot(Future), Source);
  return C.Run.allocate(Future, Class.Id);
}

static Ruling useWork(LibraryCall &C) {
  Value Held = C.read(0);
  if (none_of(Held, [](const Alternative &Next) { return Next.Is.is<Work>(); }))
    return synchronise(C);
  return C.Run.each(Held, [&](const Datum &One) -> Value {
    if (!One.is<Work>()) {
      mayFinishAll(C.Run);
      return C.unknown(C.Run.lostHere("its Work is not followed"));
    }
    const Value &Token = One.parts()[0], &Result = One.parts()[1];
    if (C.name() == "result")
      return Result;
    if (C.name() == "getFuture")
      return futureOf(C, Result, progressAfter(C.Run, Token), Token);
    // Only a back end with streams waits in synchronize().
    advanceTo(C.Run, C.name() == "wait" ? progressAfter(C.Run, Token) : Null{});
    return C.result().Is == CppType::Void ? Value(Null{}) : Integer{1};
  });
}

/// Runs \p Case for each Future that the object may be, if each has a value.
static Ruling eachFuture(LibraryCall &C, function_ref<Value(Record)> Case) {
  Value Futures = C.read(0);
  for (const Alternative &Next : Futures) {
    bool HasValue = Next.Is.is<Record>();
    if (HasValue)
      C.Run.when(Next.When, [&] {
        HasValue = none_of(
            C.Run.load(progressSlot(*Next.Is.as<Record>())),
            [](const Alternative &Reached) { return Reached.Is.is<Null>(); });
      });
    if (!HasValue)
      return std::nullopt;
  }
  return C.Run.each(Futures,
                    [&](const Datum &One) { return Case(*One.as<Record>()); });
}

static Ruling markCompleted(LibraryCall &C) {
  C.Run.each(C.read(0), [&](const Datum &One) -> Value {
    Value Held = C.size() > 1 ? C.read(1) : Value(Null{});
    if (const auto *Future = One.as<Record>()) {
      if (!C.Run.load(progressSlot(*Future)).only<Null>())
        C.Run.record(
            HookDoubt{C.Run.lostHere("this Future may be complete already")});
      C.Run.store(valueSlot(*Future), Held);
      C.Run.store(progressSlot(*Future), progress(C.Run));
    } else {
      loseContents(C.Run, Held, C.Run.lostHere("its Future is not followed"));
    }
    return {};
  });
  return Null{};
}

/// Backward throws the error, so no gradient comes of these paths.
static Ruling setError(LibraryCall &C) {
  C.Run.abort();
  return Value();
}

static Ruling wait(LibraryCall &C) {
  Ruling Waited = eachFuture(C, [&](Record Future) -> Value {
    advanceTo(C.Run, C.Run.load(progressSlot(Future)));
    return Null{};
  });
  if (!Waited) {
    mayFinishAll(C.Run);
    C.Run.record(
        HookDoubt{C.Run.lostHere("this Future is not known to complete")});
  }
  return Waited;
}

static Ruling valueOf(LibraryCall &C) {
  return eachFuture(
      C, [&](Record Future) { return C.Run.load(valueSlot(Future)); });
}

static Ruling hasError(LibraryCall &C) {
  return eachFuture(C, [](Record) { return Integer{0}; });
}

static Ruling describe(LibraryCall &C) {
  return C.unknown(C.Run.lostHere("it comes from a Future"));
}

/// Absent unless \p Callback is a lambda that uses a capture by reference.
static std::optional<Borrower> asBorrower(Frame &Run, const Datum &Callback) {
  const auto *Closure = Callback.as<Record>();
  const Class *Own =
      Closure ? Run.Code.findClass(Run.identityOf(*Closure).Type) : nullptr;
  if (!Own)
    return std::nullopt;
  SmallDenseSet<Symbol> Used;
  for (const Function *Body : Run.Code.methodsOf(Own->Id))
    for (const Node &Next : Body->Nodes)
      if (const auto *Member = Next.as<node::Member>())
        if (const Field *Capture = Run.Code.findField(Member->Id);
            Capture && Member->Class == Own->Id &&
            Run.Code.type(Capture->Type).Is == CppType::Reference)
          Used.insert(Member->Id);
  if (Used.empty())
    return std::nullopt;
  const Function &F = *Run.Now.F;
  for (const Node &Next : F.Nodes)
    if (const auto *Made = Next.as<node::Aggregate>())
      for (auto [Capture, Item] : zip(Made->Fields, Made->Items))
        if (const auto *Local = F[Item].as<node::Local>();
            Local && Used.contains(Capture))
          return Borrower{Run.Now, F.Variables[Local->Index].Name};
  return Borrower{Run.Now};
}

/// The token of the collective that \p Future waits for in the end.
static Value firstSourceOf(Frame &Run, Record Future) {
  return Run.each(Run.load(sourceSlot(Future)), [&](const Datum &Source) {
    return Source.is<Record>() ? firstSourceOf(Run, *Source.as<Record>())
                               : Source;
  });
}

static void noteBorrower(Frame &Run, const Value &Callback, Record Parent) {
  Run.each(Callback, [&](const Datum &One) -> Value {
    if (std::optional<Borrower> Head = asBorrower(Run, One))
      Run.store(
          lastBorrowerSlot(Run),
          makeTerm(*Head, {runningCallback(Run), firstSourceOf(Run, Parent),
                           Run.load(lastBorrowerSlot(Run))}));
    return {};
  });
}

static Ruling chain(LibraryCall &C) {
  Frame &Run = C.Run;
  return eachFuture(C, [&](Record Parent) -> Value {
    Value Result;
    Value Reached = runCallback(Run, Run.load(progressSlot(Parent)), [&] {
      noteBorrower(Run, C.read(1), Parent);
      Argument Done{Run.allocate(Parent), &C.type(0), Passing::ByReference};
      Result = C.Dispatch.invoke(C.read(1), Done, Run.Code.type(Symbol()));
    });
    if (Run.Here.isNever() || C.name() == "addCallback")
      return Null{};
    return C.name() == "then" ? futureOf(C, Result, Reached, Parent) : Result;
  });
}

static Ruling makeSibling(LibraryCall &C) {
  return futureOf(C, Null{}, Null{}, Null{});
}

// Hooks that a hook runs.

static Value runBuiltin(LibraryCall &C, StringRef Hook) {
  Frame &Run = C.Run;
  Value Buffer = Run.load(Frame::partOf(C.address(1), 0));
  Collective Call(C);
  if (Hook != SummingHook)
    writeContents(Run, Buffer,
                  scaled(Run, contentsOf(Run, Buffer),
                         makeTerm(CountOfRanks{worldSize()}, {Null{}}),
                         /*Divides=*/true, /*IsWrittenOut=*/false));
  Call.reduce(Buffer, Buffer, /*Scatters=*/false);
  // The one that compresses gives a tensor, and the others a list.
  return futureOf(
      C, Hook.contains("Compress") ? Buffer : makeTerm(List{}, {Buffer}),
      progressAfter(Run, Call.Token), Call.Token);
}

static Ruling runInner(LibraryCall &C) {
  if (C.size() != 2 || !C.read(1).only<Bucket>())
    return std::nullopt;
  if (C.scope() != HookInterface)
    return runBuiltin(C, C.scope());
  return C.Run.each(C.read(0), [&](const Datum &Inner) -> Value {
    if (const auto *Whole = Inner.as<Record>();
        Whole && C.Run.identityOf(*Whole).IsExact) {
      const CppType &Class = C.Run.Code.type(C.Run.identityOf(*Whole).Type);
      if (is_contained(split(BuiltinHooks, ' '), Class.Name.text()))
        return runBuiltin(C, Class.Name.text());
      if (const Function *RunHook = runHookOf(C.Run.Code, Class.Id))
        return C.Dispatch.run(*RunHook,
                              {C.Run.allocate(Inner, Class.Id), C.address(1)});
    }
    const Cause *Why = C.Run.lostHere("the hook that it wraps is not known");
    C.Run.lose(C.address(1), Why);
    return C.unknown(Why);
  });
}

static Ruling parseResult(LibraryCall &C) {
  Value Held = C.read(C.size() - 1);
  if (!holdsBucketTensor(Held))
    return std::nullopt;
  return C.Run.each(Held, [&](const Datum &One) {
    auto Items = itemsOf(One);
    return Items && !Items->empty() ? Items->front() : Value(One);
  });
}

constexpr char Groups[] = "c10d::ProcessGroup c10d::Backend c10d::ops";
constexpr const char *Future = FutureClass.data();

// clang-format off
constexpr Row ReducingRows[] = {
  {Groups, "allreduce allreduce_coalesced", allreduce},
  {Groups, "reduce_scatter _reduce_scatter_base reduce_scatter_single reduce_scatter_tensor_coalesced reduce_scatter_single_coalesced", exchangeShards},
  {Groups, "allgather _allgather_base all_gather_single allgather_into_tensor_coalesced all_gather_single_coalesced", exchangeShards, "gather"},
  {"c10d::CommHookInterface", "runHook", runInner},
};
constexpr Row OtherRows[] = {
  {"<language>", "== != < > <= >=", withSeveralRanks},
  {"<language>", "*", multiplyConstants},

  {Groups, "barrier monitoredBarrier", synchronise},
  {"torch::cuda c10::cuda c10::cuda::CUDAStream c10::Stream", "synchronize device_synchronize", synchronise},
  {"::", "cudaDeviceSynchronize hipDeviceSynchronize", synchronise},
  {"c10d::Work c10d::ProcessGroup::Work", "wait synchronize getFuture result", useWork},
  {"<project> std::future std::shared_future std::condition_variable std::condition_variable_any std::thread std::jthread "
   "std::atomic std::atomic_flag std::latch std::counting_semaphore std::mutex", "*", awaitSignal},
  {"::", "sem_wait pthread_cond_wait pthread_join", awaitSignal},

  {Future, "markCompleted", markCompleted},
  {Future, "setError setErrorIfNeeded", setError},
  {Future, "wait waitAndThrow", wait},
  {Future, "value constValue", valueOf},
  {Future, "hasError", hasError},
  {Future, "elementType devices", describe},
  {Future, "then thenAsync addCallback", chain},
  {Future, "createInstance", makeSibling},
  {"c10d::CppCommHookInterface c10d::detail", "parseHookResult parseCppCommHookResult", parseResult},
};
// clang-format on

Rules followingBuckets(const Rules &Usual) {
  Rules Meanings = Usual;
  preferBucketTensors(Meanings);
  Meanings.prefer(ReducingRows, BucketTopic);
  Meanings.prefer(OtherRows);
  return Meanings;
}

} // namespace torch_tidy
