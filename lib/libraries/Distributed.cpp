/// \file
/// Hooks, and the Reducers, Futures and collectives that comm hooks work with.

#include "lib/domains/gpu/Contracts.h"
#include "lib/domains/gpu/GpuDomain.h"
#include "lib/domains/gpu/Hooks.h"
#include "lib/domains/gpu/Nesting.h"
#include "lib/domains/gpu/Reducers.h"
#include "lib/domains/model/Handles.h"
#include "lib/domains/python/Bindings.h"
#include "lib/domains/python/Objects.h"
#include "lib/domains/python/PythonDomain.h"
#include "lib/libraries/Libraries.h"
#include "lib/libraries/Standard.h"
#include "lib/link/OutOfSight.h"
#include "lib/link/Shape.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// The value of a c10d::PythonCommHook.
struct PythonCommHook {};

} // namespace

static const GpuOptions &optionsOf(LibraryCall &C) {
  return C.Run.domain<GpuDomain>().Options;
}

// Attaching hooks.

static Ruling byName(LibraryCall &C) {
  if (C.size() > 1)
    C.Run.each(textOf(C, 1), [&](const Datum &Name) -> Value {
      if (std::optional<Symbol> Text = stringIn(Name))
        noteHookByName(C.Run, *Text, optionsOf(C));
      return {};
    });
  return std::nullopt;
}

static Ruling ownFunction(LibraryCall &C) {
  noteOwnHook(C, optionsOf(C));
  if (C.written() && C.hasObject() &&
      C.Run.domain<PythonDomain>().CatchAlls.calledBy(*C.written()))
    return byName(C);
  return std::nullopt;
}

static Ruling typedHook(LibraryCall &C) {
  HookAttached Hook{Symbol(C.detail())};
  if (C.size() > 1)
    Hook.Classes = classesOfHook(C.Run, C.read(1));
  C.Run.record(std::move(Hook));
  return std::nullopt;
}

static Ruling wrapPythonHook(LibraryCall &C) {
  if (C.hasObject() || C.size() != 2)
    return std::nullopt;
  bool IsCpp = C.isA(1, "pybind11::cpp_function") ||
               any_of(C.read(1), [](const Alternative &Next) {
                 return Next.Is.is<WrappedFunction>();
               });
  C.Run.record(HookAttached{Symbol("PythonCommHook"),
                            HookAttached::ThroughPython,
                            IsCpp ? TypedForm::CommHook : TypedForm::None});
  callOutOfSight(C.Dispatch, C.request());
  return makeTerm(PythonCommHook{});
}

// Reducers.

/// For a method that leaves its object's slots alone.
static Value callWithoutObject(LibraryCall &C) {
  Request Rest = C.request();
  Rest.Operands[0] = {Null{}, &C.Run.Code.type(Symbol())};
  return callOutOfSight(C.Dispatch, Rest);
}

static Ruling keepsState(LibraryCall &C) {
  // A script module's Future is a value of the model's.
  return C.hasObject() && !C.request().YieldsAddress &&
                 !holdsScripted(C.read(0))
             ? Ruling(callWithoutObject(C))
             : std::nullopt;
}

static Ruling makeReducer(LibraryCall &C) {
  buildReducer(C.Run, C.hasObject() ? C.read(0) : Value());
  return std::nullopt;
}

static Ruling commHook(LibraryCall &C) {
  if (C.size() != 2)
    return std::nullopt;
  Value Hook = C.read(1);
  bool IsTyped = true;
  forEachInside(shapeOf(C.Run, Hook), [&](const Datum &Part) {
    IsTyped &= !Part.is<PythonCommHook>();
  });
  if (IsTyped) {
    HookAttached Typed{Symbol(C.name())};
    Typed.Classes = classesOfHook(C.Run, Hook);
    C.Run.record(std::move(Typed));
  }
  registerCommHook(C.Run, C.read(0), IsTyped);
  return callWithoutObject(C);
}

static Ruling prepareForBackward(LibraryCall &C) {
  beginBackward(C.Run, C.read(0));
  return callWithoutObject(C);
}

static Ruling backward(LibraryCall &C) {
  beginBackward(C.Run, Value());
  return std::nullopt;
}

/// The Reducer gives a hook each of its buckets in turn.
static Ruling placeOfBucket(LibraryCall &C) {
  Value Bucket = C.read(0);
  if (!Bucket.only<Unknown>())
    return std::nullopt;
  return C.Run.derive(C.result(), Symbol(C.name()), Bucket.begin()->Is);
}

// Futures.

static Ruling makeFuture(LibraryCall &C) {
  if (C.hasObject())
    return std::nullopt;
  Value Devices = C.given() > 1 ? C.read(1) : Value(makeTerm(List{}));
  for (const Alternative &Next : Devices)
    if (auto Items = itemsOf(Next.Is); Items && Items->empty())
      C.Run.when(Next.When, [&] { C.Run.record(BuiltWithoutDevices{}); });
  return C.Run.create(C.result());
}

static Ruling markCompleted(LibraryCall &C) {
  Value Future = C.read(0);
  // Without a value it holds None, which is no more a tensor than a number is.
  C.Run.each(C.size() > 1 ? C.read(1) : Value(Integer{0}),
             [&](const Datum &Item) {
               complete(C.Run, Future,
                        {Completion::Marked, C.Run.Now, isNoTensor(Item)});
               return Value();
             });
  return callWithoutObject(C);
}

static Ruling setError(LibraryCall &C) {
  complete(C.Run, C.read(0), {Completion::Failed, C.Run.Now});
  return callWithoutObject(C);
}

/// The callback runs at some later time, and the new Future holds its result.
static Ruling chainFuture(LibraryCall &C) {
  Frame &Run = C.Run;
  size_t Before = Run.Log.Steps.size();
  callWithoutObject(C);
  bool HasResult = false, HoldsNoTensor = true;
  for (const Step &Taken : drop_begin(Run.Log.Steps, Before))
    if (Taken.Callee) {
      HoldsNoTensor &= !Taken.Callee->IsAbandoned;
      for (const Alternative &Next : Taken.Callee->Result) {
        HasResult = true;
        HoldsNoTensor &= isNoTensor(Next.Is);
      }
    }
  // Only a lambda that is given as it is cannot be some other callable too.
  const Class *Callback = Run.Code.findClass(C.type(1).Id);
  HoldsNoTensor &= HasResult && Callback && Callback->IsClosure;

  const CppType &Future = Run.Code.argument(C.result());
  Record Next = Run.create(Future);
  complete(Run, Next, {Completion::Chained, Run.Now, HoldsNoTensor});
  return Run.allocate(Next, Future.Id);
}

// Collectives. A ReduceOp is its enumerator, and options are their members.

static Ruling makeReduceOp(LibraryCall &C) {
  if (C.hasObject() || C.size() > 1 ||
      (C.size() && C.type(0).Is != CppType::Enum))
    return std::nullopt;
  return C.size() ? C.read(0) : Value(Integer{ReduceSum});
}

static Ruling makeOptions(LibraryCall &C) {
  if (C.size())
    return std::nullopt;
  Value Timeout = C.Run.Symbols.fresh(C.Run.lostHere("a library sets it"));
  return makeTerm(List{}, {Integer{ReduceSum}, Timeout});
}

static Ruling preMultiply(LibraryCall &C) {
  return makeTerm(PreMultipliedSum{}, {C.read(0)});
}

// The world size is followed in each pass, as a constructor may keep it.

static Ruling countRanks(LibraryCall &C) {
  Unknown Size = C.Run.Symbols.fresh(C.Run.lostHere("it is the world size"),
                                     {1, boundsOf(C.result()).High});
  return makeTerm(CountOfRanks{worldSize()}, {Size});
}

static Ruling ownRank(LibraryCall &C) {
  return C.Run.Symbols.fresh(C.Run.lostHere("it is this process's rank"),
                             {0, boundsOf(C.result()).High});
}

static Ruling calculateWithRanks(LibraryCall &C) {
  if (C.written() || none_of(C.from(0), [](const Argument &Given) {
        return any_of(Given.Item, [](const Alternative &Next) {
          return Next.Is.is<CountOfRanks>();
        });
      }))
    return std::nullopt;
  if (C.name() == "==" || C.name() == "!=")
    for (const Argument &Given : C.from(0))
      if (const auto *Count = Given.Item.only<Integer>();
          Count && Count->Number > 1)
        C.Run.record(RanksCounted{Count->Number});
  return C.size() == 1 ? convertMultiple(C.Run, C.read(0), C.result())
                       : applyToMultiples(C.Run, C.name(), C.read(0), C.read(1),
                                          C.result());
}

static Ruling scale(LibraryCall &C) {
  // No constant is the world size.
  if (const node::Call *Made = C.written())
    if (size_t Factor = !Made->Object;
        Factor < Made->Arguments.size() &&
        !isWrittenNumber(*C.Run.Now.F, Made->Arguments[Factor].Item))
      C.Run.record(Scaled{});
  return std::nullopt;
}

constexpr char Reducer[] = "c10d::Reducer";
constexpr const char *Future = FutureClass.data();

// clang-format off
constexpr Row FindingRows[] = {
  {"torch::jit::Object torch::jit::mobile::Module", "run_method get_method", byName},
  {"pybind11::detail::object_api nanobind::detail::api", "attr", byName},
  {"pybind11 nanobind", "getattr", byName},
  {"::", "PyObject_GetAttrString PyObject_GetAttr PyObject_CallMethod _PyObject_CallMethod_SizeT PyObject_CallMethodObjArgs PyObject_CallMethodOneArg PyObject_CallMethodNoArgs", byName},
  {Reducer, "register_comm_hook register_builtin_comm_hook", commHook},
};

constexpr Row CallRows[] = {
  {"torch::jit::Object torch::jit::mobile::Module", "find_method", byName},
  {"<project>", "*", ownFunction},
  {"at::TensorBase", "register_hook", typedHook, "Tensor::register_hook"},
  {"torch::autograd::Node", "add_pre_hook add_tensor_pre_hook", typedHook, "Node::add_pre_hook"},
  {"torch::autograd::Node", "add_post_hook", typedHook, "Node::add_post_hook"},
  {"c10d::PythonCommHook", "<new>", wrapPythonHook},

  {Reducer, "<new>", makeReducer},
  {Reducer, "prepare_for_backward", prepareForBackward},
  {Reducer, "prepare_for_forward rebuild_buckets initialize_buckets set_static_graph set_logger set_ddp_runtime_logging_sample_rate", keepsState},
  {"at::TensorBase torch::autograd", "backward", backward},
  {"c10d::GradBucket", "isLast getIndex", placeOfBucket},

  {Future, "<new>", makeFuture},
  {Future, "markCompleted", markCompleted},
  {Future, "setError setErrorIfNeeded", setError},
  {Future, "then", chainFuture},
  {Future, "addCallback wait waitAndThrow value", keepsState},

  {"c10d::ReduceOp", "<new>", makeReduceOp},
  {"c10d::AllreduceOptions c10d::ReduceScatterOptions c10d::AllgatherOptions", "<new>", makeOptions},
  {"c10d", "makeNCCLPreMulSum makePreMulSum", preMultiply},
  {"c10d::ProcessGroup c10d::Backend", "getSize size", countRanks},
  {"c10d::ProcessGroup c10d::Backend", "getRank", ownRank},
  {"<language>", "*", calculateWithRanks},
  {"at::TensorBase at", "div div_ div_out divide divide_ true_divide true_divide_ mul mul_ mul_out multiply multiply_ operator/ operator/= operator* operator*= _foreach_div_ _foreach_mul_", scale},
};
// clang-format on
constexpr TypeRow TypeRows[] = {{Reducer, nullptr, /*HasIdentity=*/true},
                                {Future, nullptr, /*HasIdentity=*/true},
                                {BuiltinHooks, nullptr, /*HasIdentity=*/true}};

/// Adds a row for each function of a library that gpu.hook-names lists.
static void addConfiguredHooks(Rules &Meanings) {
  GpuDomain &Gpu = Meanings.domain<GpuDomain>();
  if (Gpu.Options.HookNames.empty())
    return;
  DenseSet<std::pair<Symbol, Symbol>> Listed;
  for (const Function *F : Gpu.Code.functions())
    for (const Node &Next : F->Nodes)
      if (const auto *Made = Next.as<node::Call>();
          Made && Made->Function.empty() &&
          isConfiguredHook(Made->Scope.text(), Made->Name.text(),
                           Gpu.Options) &&
          Listed.insert({Made->Scope, Made->Name}).second)
        // A symbol's text ends in a zero.
        // NOLINTBEGIN(bugprone-suspicious-stringview-data-usage)
        Meanings.add(Gpu.ConfiguredRows.emplace_back(
            Row{Made->Scope.empty() ? "::" : Made->Scope.text().data(),
                Made->Name.text().data(), ownFunction}));
  // NOLINTEND(bugprone-suspicious-stringview-data-usage)
}

void addDistributed(Rules &Meanings) {
  Meanings.add(FindingRows, /*Matters=*/true);
  Meanings.add(CallRows);
  Meanings.add(TypeRows);
  addConfiguredHooks(Meanings);
}

} // namespace torch_tidy
