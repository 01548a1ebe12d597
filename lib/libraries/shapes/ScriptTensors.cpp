/// \file
/// The tensors that a script module is given and returns. A module is a value
/// and no object here, so where its weights are is kept for its whole file.

#include "lib/domains/model/Access.h"
#include "lib/libraries/TorchScript.h"
#include "lib/libraries/shapes/Shapes.h"
#include "lib/tensors/Script.h"

using namespace llvm;

namespace torch_tidy {
namespace {

struct Placed {
  tensors::Placement Is;
  bool IsShared = false; ///< By several modules, of which to() moves just one.
};

/// An IValue or a c10::ivalue::Tuple. Its parts are its elements, as IValues.
struct ScriptTuple {
  static constexpr bool IsAboutModel = true;
};

} // namespace

static Pointer placedSlot(Frame &Run, const BoundModel &Model) {
  return {Run.globals(), Symbol("#placed " + Model.File)};
}
/// It holds an Integer once the run has loaded the file.
static Pointer loadedSlot(Frame &Run, const BoundModel &Model) {
  return {Run.globals(), Symbol("#!loaded " + Model.File)};
}

static Value anywhere() {
  return makeTerm(Placed{{ScalarType::Unknown, tensors::Device::Unknown},
                         /*IsShared=*/true});
}

static Value eachModel(Frame &Run, const Value &Modules,
                       function_ref<void(const ScriptValue &)> Case) {
  return Run.each(Modules, [&](const Datum &One) {
    if (const auto *Known = One.as<ScriptValue>(); Known && Known->definition())
      Case(*Known);
    return Value();
  });
}

static Placed placementOf(Frame &Run, const BoundModel &Model) {
  Value Held = inFact(Run, Run.load(placedSlot(Run, Model)));
  if (Held.only<Placed>())
    return *Held.only<Placed>();
  // Code that is not in sight may have converted a module that it loaded.
  bool MayBeConverted =
      !Run.Code.isWhole() ||
      Run.domain<ShapeDomain>().relyOn(&ShapeDomain::Habits::ConvertsScripts);
  return {{MayBeConverted ? std::optional(ScalarType::Unknown) : std::nullopt,
           tensors::Device::Unknown},
          /*IsShared=*/true};
}

/// \p Old, after a call that may name a dtype and a device.
static tensors::Placement moved(LibraryCall &C, tensors::Placement Old) {
  Operands Reader(C.Run);
  tensors::Call Made(C.name(), Reader.Now);
  readArguments(Reader, C.Dispatch, C.from(1), Made);
  if (Made.has("dtype"))
    Old.Dtype = Made.dtype(ScalarType::Unknown);
  if (Made.has("device"))
    Old.Where = Made.device(tensors::Device::Unknown);
  return Old;
}

static Ruling load(LibraryCall &C) {
  Frame &Run = C.Run;
  Ruling Modules = C.next();
  if (Modules && !Run.Here.isNever())
    eachModel(Run, *Modules, [&](const ScriptValue &Module) {
      eachChoice(Run, readAll(C.Dispatch, C.from(1)), [&] {
        Placed New{moved(C, {})}, Old = placementOf(Run, Module.model());
        New.IsShared =
            !Run.load(loadedSlot(Run, Module.model())).only<Unknown>();
        if (New.IsShared && Old.Is.Dtype != New.Is.Dtype)
          New.Is.Dtype = ScalarType::Unknown;
        if (New.IsShared && Old.Is.Where != New.Is.Where)
          New.Is.Where = tensors::Device::Unknown;
        Run.store(placedSlot(Run, Module.model()), makeTerm(New));
        Run.store(loadedSlot(Run, Module.model()), Integer{1});
        return Value();
      });
    });
  return Modules;
}

static Ruling move(LibraryCall &C) {
  Frame &Run = C.Run;
  ShapeDomain &Shapes = Run.domain<ShapeDomain>();
  Shapes.Seen.ConvertsScripts |= moved(C, {}).Dtype.has_value();
  Value Modules = moduleOf(C);
  if (any_of(inFact(Run, Modules), [&](const Alternative &Next) {
        return !Next.Is.is<ScriptValue>() && !Next.Is.is<Unproved>() &&
               mayBeModel(Run, Next.Is);
      }))
    Shapes.alterWeights(Run, /*MayResize=*/false);
  eachModel(Run, Modules, [&](const ScriptValue &Module) {
    std::vector<Value> Given = readAll(C.Dispatch, C.from(1));
    Given.push_back(Run.load(placedSlot(Run, Module.model())));
    eachChoice(Run, Given, [&] {
      Placed Old = placementOf(Run, Module.model()),
             New{moved(C, Old.Is), Old.IsShared};
      if (Old.IsShared || !Module.Path.empty())
        New.Is = {Old.Is.Dtype == New.Is.Dtype ? New.Is.Dtype
                                               : ScalarType::Unknown,
                  Old.Is.Where == New.Is.Where ? New.Is.Where
                                               : tensors::Device::Unknown};
      Run.store(placedSlot(Run, Module.model()), makeTerm(New));
      return Value();
    });
  });
  return std::nullopt;
}

static Ruling copy(LibraryCall &C) {
  eachModel(C.Run, C.read(0), [&](const ScriptValue &Module) {
    Placed Own = placementOf(C.Run, Module.model());
    Own.IsShared = true;
    C.Run.store(placedSlot(C.Run, Module.model()),
                C.given() > 1 ? anywhere() : makeTerm(Own));
  });
  return std::nullopt;
}

/// The types of the attributes stay, so only a tensor or a module matters.
static Ruling replace(LibraryCall &C) {
  Value Given = C.read(C.size() - 1);
  if (!Given.only<Boxed>() || Given.only<Boxed>()->Holds->Is == Type::Tensor)
    C.Run.domain<ShapeDomain>().alterWeights(C.Run, /*MayResize=*/true);
  return std::nullopt;
}

/// \p Usual, or an IValue that holds \p Result if that says more.
static Value box(Operands &Reader, const tensors::Arg &Result, const Type &T,
                 StringRef By, const Value &Usual) {
  if (Result.Is == tensors::Arg::Tensor && T.Is == Type::Tensor)
    return makeTerm(Boxed{&T}, {Reader.make(Result.Type, By)});
  if (Result.Is != tensors::Arg::List || T.Is != Type::Tuple ||
      T.Arguments.size() != Result.Items.size())
    return Usual;
  std::vector<Value> Elements;
  for (auto [Item, Own] : zip(Result.Items, T.Arguments))
    Elements.push_back(box(Reader, Item, Own, By,
                           Reader.Run.Symbols.fresh(Reader.Run.lostHere(
                               "it is a value of the model's", Cause::Probe))));
  return makeTerm(ScriptTuple{}, std::move(Elements));
}

static Value runMethod(Frame &Run, const ScriptValue &Callee, StringRef Path,
                       ArrayRef<Value> Arguments, const Value &Usual) {
  Operands Reader(Run);
  std::vector<tensors::Arg> Read;
  Read.reserve(Arguments.size());
  for (const Value &Given : Arguments)
    Read.push_back(Reader.read(Given, Run.Code.type(Symbol())));
  const BoundModel &Model = Callee.model();
  tensors::ScriptOutcome Outcome = runScript(
      Model.Contents, Path, Read, placementOf(Run, Model).Is, Reader.Now);
  if (Outcome.MayReshapeArguments)
    Run.lose(makeTerm(List{}, Arguments),
             Run.lostHere("the model may reshape it", Cause::Data),
             Reach::Beyond);
  if (!Outcome.Failure)
    return box(Reader, Outcome.Result, Callee.Callee->Returns,
               text("'{0}' of {1}", Path, Model.Label), Usual);
  Fault Why = Reader.faultOf(Outcome.Culprit, *Outcome.Failure);
  // The interpreter wraps what an operator throws.
  Why.Throws = Symbol(RuntimeError);
  Why.Subject = Symbol(Model.Label);
  Why.After =
      " throws, as " + std::exchange(Why.Before, text("'{0}' of ", Path));
  Reader.Shapes.fail(Run, std::move(Why), Run.Code.type(Symbol()));
  return Usual;
}

static Ruling call(LibraryCall &C) {
  Frame &Run = C.Run;
  std::vector<Value> Arguments;
  if (C.name() == "run_method") {
    for (const Argument &Given : C.from(2))
      Arguments.push_back(C.Dispatch.convert(Given, C.result()));
  } else if (Value Stack = inFact(Run, C.read(1)); Stack.size() == 1) {
    Arguments = itemsOf(Stack.begin()->Is).value_or(ArrayRef<Value>());
  }
  Ruling Results = C.next();
  ShapeDomain &Shapes = Run.domain<ShapeDomain>();
  if (!Results || Run.Here.isNever())
    return Results;
  // Which of several models an argument is meant for is not judged here.
  Value InFact = inFact(Run, *Results);
  const auto *Result = InFact.only<ScriptValue>();
  if (!Result || Result->From != ScriptValue::Result || Result->Preserved ||
      Shapes.areWeightsAltered(Run) ||
      (!inFact(Run, Run.load(loadedSlot(Run, Result->model())))
            .only<Integer>() &&
       Shapes.relyOn(&ShapeDomain::Habits::ResizesWeights)))
    return Results;
  std::vector<Value> Choices = Arguments;
  Choices.push_back(Run.load(placedSlot(Run, Result->model())));
  return eachChoice(Run, Choices, [&] {
    return runMethod(Run, *Result, Result->Path.text(), Arguments, *Results);
  });
}

static Ruling useTuple(LibraryCall &C) {
  Value Tuple = inFact(C.Run, C.read(0));
  if (!Tuple.only<ScriptTuple>())
    return std::nullopt;
  ArrayRef<Value> Elements = Tuple.begin()->Is.parts();
  if (C.name() == "size")
    return C.Run.answer(Integer{int64_t(Elements.size())}, C.result());
  if (C.name() == "vec" || C.name() == "<convert>")
    return makeTerm(List{}, Elements);
  if (C.size() == 1)
    return Tuple;
  Value Index = inFact(C.Run, C.read(1));
  return Index.only<Integer>() &&
                 size_t(Index.only<Integer>()->Number) < Elements.size()
             ? Ruling(Elements[Index.only<Integer>()->Number])
             : std::nullopt;
}

constexpr char Modules[] = "torch::jit::Object torch::jit::mobile::Module";

// clang-format off
constexpr Row CallRows[] = {
  {Modules, "forward operator() run_method", call},
  {"torch::jit::Method", "operator()", call},
  {Modules, "to", move},
  {Modules, "setattr register_parameter register_buffer", replace},
};
constexpr Row Rows[] = {
  {"torch::jit", "load _load_for_mobile", load},
  {Modules, "clone copy deepcopy", copy},
  {"c10::IValue", "toTuple toTupleRef", useTuple},
  {"c10::ivalue::Tuple", "elements size", useTuple},
  {"c10::ivalue::TupleElements", "operator[] at size vec <convert>", useTuple},
};
// clang-format on

void preferScriptTensors(Rules &Meanings) {
  Meanings.prefer(CallRows, ShapeTopic);
  Meanings.prefer(Rows);
}

} // namespace torch_tidy
