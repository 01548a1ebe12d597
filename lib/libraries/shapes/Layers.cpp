/// \file
/// torch::nn's layers. Each holds its weights as tensors in its own members, so
/// what code does to those decides what the layer takes.

#include "lib/domains/registry/BuiltinLayers.h"
#include "lib/domains/shapes/Children.h"
#include "lib/libraries/NeuralModules.h"
#include "lib/libraries/shapes/Shapes.h"
#include "lib/tensors/Modules.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

/// It holds an Integer in a layer that was seen to be made.
static Pointer madeSlot(Record Layer) {
  return {Layer.Object, Symbol("#made")};
}

static Pointer memberOf(Frame &Run, ModuleRef Layer, StringRef Name) {
  return {Layer.Whole.Object,
          Run.domain<ShapeDomain>().fieldOf(Layer.Written->Id, Name)};
}

static void build(LibraryCall &C, ModuleRef Layer, const tensors::Layer &Row,
                  const Value &Options) {
  Frame &Run = C.Run;
  Operands Reader(Run);
  std::string Name = operatorOf(Row, C.result().Name.text());
  tensors::Call Made(Name, Reader.Now);
  Reader.readOptions(Options, Made);
  Reader.Shapes.noteLayer(Run, Made);
  std::vector<Value> Children;
  for (const tensors::Weight &Next :
       Row.Weights ? Row.Weights(Made) : std::vector<tensors::Weight>()) {
    auto T = tensors::TensorType::of(Next.Dtype == ScalarType::Unknown
                                         ? Reader.Now.DefaultDtype
                                         : Next.Dtype,
                                     Next.Sizes);
    T.Where = tensors::Device::Cpu;
    Value Tensor =
        Reader.make(any_of(T.Sizes, [](tensors::Size One) { return One.is(0); })
                        ? T.shapeless()
                        : T,
                    Next.Name);
    markRegistered(Run, Tensor);
    Run.store(memberOf(Run, Layer, Next.Name), Tensor);
    Children.emplace_back(makeTerm(
        Child{Run.Now,
              Next.IsBuffer ? MemberKind::Buffer : MemberKind::Parameter,
              Symbol(Next.Name)},
        {Tensor}));
  }
  setChildren(Run, Layer.Whole, std::move(Children));
}

static Ruling makeLayer(LibraryCall &C) {
  const tensors::Layer *Row = tensors::findLayer(C.result().Name.text());
  if (!Row || C.result().IsProject)
    return std::nullopt;
  Value Options =
      optionsFrom(C.Dispatch, C.result().Name.text(), C.arguments());
  Ruling Built = C.next();
  C.Run.each(C.hasObject() ? C.read(0) : Built.value_or(Value()),
             [&](const Datum &One) -> Value {
               if (!One.is<Record>())
                 return {};
               ModuleRef Layer{*One.as<Record>(), &C.result()};
               C.Run.store(madeSlot(Layer.Whole), Integer{1});
               C.Run.store(memberOf(C.Run, Layer, "options"), Options);
               build(C, Layer, *Row, Options);
               return {};
             });
  return Built;
}

/// Gives \p Made the options and the weights of \p Layer.
static void readLayer(Operands &Reader, ModuleRef Layer,
                      const tensors::Layer &Row, tensors::Call &Made) {
  Frame &Run = Reader.Run;
  const Maker *Origin = Run.identityOf(Layer.Whole).Made;
  bool IsFollowed =
      inFact(Run, Run.load(madeSlot(Layer.Whole))).only<Integer>();
  if (IsFollowed && Reader.Shapes.areWeightsAltered(Run)) {
    Made.HasUnknownOptions = true;
  } else if (IsFollowed) {
    Reader.readOptions(Run.load(memberOf(Run, Layer, "options")), Made);
  } else {
    LayerSettings Known =
        Reader.Shapes.settingsAt(Origin ? Origin->Made : Site());
    Made.Arguments = std::move(Known.Arguments);
    Made.HasUnknownOptions = Known.HasUnknownOptions;
    Reader.IsAssumed = Known.IsAssumed;
  }
  setDefaults(Made);
  std::vector<tensors::Weight> Weights =
      Row.Weights ? Row.Weights(Made) : std::vector<tensors::Weight>();
  // It is a flag among the options, and a tensor to the operator.
  Made.set("bias", tensors::Arg::None);
  if (Row.Weights)
    Made.set("weight", tensors::TensorType());
  for (const tensors::Weight &Next : Weights)
    Made.set(Next.Name,
             IsFollowed
                 ? Reader.tensor(Run.load(memberOf(Run, Layer, Next.Name)))
                 : tensors::TensorType{ScalarType::Unknown,
                                       tensors::Device::Unknown,
                                       true,
                                       Next.Sizes,
                                       {},
                                       Reader.IsAssumed});
}

Ruling runLayer(Calls &Dispatch, ModuleRef Layer, ArrayRef<Argument> Inputs,
                const CppType &Result, StringRef Subject) {
  Frame &Run = Dispatch.Run;
  // A class of the project's may run the layer that it derives from.
  const auto *Base =
      find_if(Run.Code.withBases(Layer.Written->Id), [](const CppType *Part) {
        return tensors::findLayer(Part->Name.text());
      });
  if (Base == Run.Code.withBases(Layer.Written->Id).end() || Inputs.empty())
    return std::nullopt;
  StringRef Class = (*Base)->Name.text();
  const tensors::Layer &Row = *tensors::findLayer(Class);
  std::string Name = operatorOf(Row, Class);
  const tensors::Operator *Runs =
      tensors::findOperator(Name, /*IsFunctional=*/true);
  if (!Runs)
    return std::nullopt;
  std::vector<Value> Given = readAll(Dispatch, Inputs);
  for (StringRef Weight : {"weight", "weight_ih_l0"})
    if (Row.Weights)
      Given.push_back(Run.load(memberOf(Run, Layer, Weight)));
  Run.mayThrow();
  return eachChoice(Run, Given, [&]() -> Value {
    Operands Reader(Run);
    std::vector<tensors::Arg> Read;
    for (auto [One, Item] : zip(Inputs, Given))
      Read.push_back(Reader.read(Item, *One.Type));
    tensors::Call Made(Name, Reader.Now);
    readLayer(Reader, Layer, Row, Made);
    SmallVector<StringRef, 2> Parameters(split(Row.Inputs, ' '));
    for (auto [Parameter, One] : zip(Parameters, Read))
      if (One.Is != tensors::Arg::None)
        Made.set(Parameter, One);
    tensors::Arg Output = apply(*Runs, Made, {});
    if (!Made.Failure) {
      Run.suits();
    } else {
      Fault Why = Reader.faultOf(Subject, *Made.Failure);
      if (const Maker *Origin = Run.identityOf(Layer.Whole).Made;
          Origin && !Run.Code.findClass(Run.identityOf(Layer.Whole).Type)) {
        Why.Related = Origin->Made.where();
        Why.RelatedNote = text("{0} is made here", Subject);
      }
      Reader.Shapes.fail(Run, std::move(Why), Run.Code.type(Symbol()));
    }
    return Run.Here.isNever() ? Value()
                              : Reader.make(Output, Result, Subject,
                                            Row.Weights ? Value() : Given[0]);
  });
}

static Ruling forward(LibraryCall &C) {
  const Program &Code = C.Run.Code;
  const CppType &Class =
      Code.type(formOf(Code, C.type(0)).Is == ModuleForm::Holder
                    ? formOf(Code, C.type(0)).Class
                    : C.type(0).Id);
  if (!tensors::findLayer(Class.Name.text()) &&
      (C.name() != "forward" ||
       none_of(Code.withBases(Class.Id), [](const CppType *Part) {
         return tensors::findLayer(Part->Name.text());
       })))
    return std::nullopt;
  StringRef Short = unqualified(Class.Name.text());
  Short.consume_back("Impl");
  std::string Subject = nameAt(C, 0, "this " + Short.str());
  auto Blank = [&] {
    return Operands(C.Run).make(tensors::Arg(), C.result(), Subject);
  };
  // A fault that only one of several layers has may never meet this input.
  if (Value Layers =
          inFact(C.Run, &Class == &C.type(0) ? C.address(0) : C.read(0));
      count_if(Layers,
               [](const Alternative &Next) { return !Next.Is.is<Null>(); }) >
          1 &&
      any_of(Layers, [&](const Alternative &Next) {
        const Cause *Why = C.Run.Symbols.causeOf(
            Next.When.given(C.Run.Here & Condition::actual()));
        return Why && Why->Is != Cause::Input;
      }))
    return Blank();
  return eachSubject(C, [&](ModuleRef Layer) {
    Ruling Result = runLayer(C.Dispatch, Layer, C.from(1), C.result(), Subject);
    return Result ? *Result : Blank();
  });
}

// Moving a module.

static void move(LibraryCall &C, Record Module,
                 SmallVectorImpl<ObjectId> &Outer) {
  Frame &Run = C.Run;
  ShapeDomain &Shapes = Run.domain<ShapeDomain>();
  if (is_contained(Outer, Module.Object))
    return;
  if (!Outer.empty() && overrides(Run, Module, "to"))
    return Shapes.alterWeights(Run, /*MayResize=*/false);
  Outer.push_back(Module.Object);
  eachChild(
      Run, Module,
      [&](const Child &Own, const Value &Item) {
        if (Own.Kind == MemberKind::Module) {
          eachModule(Run, Item, Run.Code.type(Symbol("torch::nn::Module")),
                     [&](ModuleRef Inner) {
                       move(C, Inner.Whole, Outer);
                       return Value();
                     });
          return;
        }
        eachChoice(Run, Item, [&] {
          Operands Reader(Run);
          tensors::TensorType T = Reader.tensor(Item);
          tensors::Call Made(C.name(), Reader.Now);
          readArguments(Reader, C.Dispatch, C.from(1), Made);
          std::tie(T.Dtype, T.Where) =
              std::pair(Made.dtype(T.Dtype), Made.device(T.Where));
          Reader.change(Item, T, "to()");
          return Value();
        });
      },
      [&] {
        // The layers that have no row hold no tensor that is followed.
        const CppType &Class = Run.Code.type(Run.identityOf(Module).Type);
        if (Class.IsProject || !Run.identityOf(Module).IsExact ||
            Run.identityOf(Module).Unseen || isContainer(Run.Code, Class.Id) ||
            tensors::findLayer(Class.Name.text()))
          Shapes.alterWeights(Run, /*MayResize=*/false);
      });
  Outer.pop_back();
}

static Ruling moveModule(LibraryCall &C) {
  eachChoice(C.Run, readAll(C.Dispatch, C.from(1)), [&] {
    return eachSubject(C, [&](ModuleRef Own) {
      SmallVector<ObjectId> Outer;
      move(C, Own.Whole, Outer);
      return Value();
    });
  });
  return C.next();
}

void noteLayerChanged(LibraryCall &C) {
  for (const Alternative &Next : C.address(0))
    if (const auto *Place = Next.Is.as<Pointer>();
        Place && Place->Field.text().starts_with("torch::nn::")) {
      ShapeDomain &Shapes = C.Run.domain<ShapeDomain>();
      const Maker *Origin = C.Run.identityOf({Place->Object}).Made;
      if (Origin)
        Shapes.noteResized(Origin->Made);
      // A layer that is not followed may be another name for one that is.
      if (!C.Run.load(madeSlot(Record{Place->Object})).only<Integer>())
        Shapes.alterWeights(C.Run, /*MayResize=*/!Origin);
    }
}

static Ruling assignWeight(LibraryCall &C) {
  noteLayerChanged(C);
  return std::nullopt;
}

static Ruling assignLayer(LibraryCall &C) {
  return eachSubject(C, [&](ModuleRef Own) {
    if (const Maker *Origin = C.Run.identityOf(Own.Whole).Made)
      C.Run.domain<ShapeDomain>().noteResized(Origin->Made);
    return Value();
  });
}

constexpr char Module[] = "torch::nn::Module";

// clang-format off
constexpr Row Rows[] = {
  {Module, "<new>", makeLayer},
  {Module, "forward", forward},
  {"torch::nn::ModuleHolder", "operator()", forward},
  {Module, "to", moveModule},
  {Module, "<assign>", assignLayer},
  {"at::TensorBase", "<assign>", assignWeight},
};
// clang-format on

void preferLayers(Rules &Meanings) { Meanings.prefer(Rows, ShapeTopic); }

} // namespace torch_tidy
