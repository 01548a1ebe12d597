// Corners of TorchScript's interface, each run in libtorch.
// RUN: rm -rf %t && mkdir %t && cd %t && %{python} %S/Inputs/model.py
// RUN: %S/Inputs/run %s "%{flags}" "%{link}" --model tagger=tagger.pt \
// RUN:   --model frozen=frozen.pt --model spare=spare.pt --model lite=lite.ptl
#include <torch/script.h>

#include <torch/csrc/jit/mobile/import.h>
#include <torch/csrc/jit/mobile/module.h>
#include <torch/csrc/jit/passes/freeze_module.h>

#include "case.h"

using c10::IValue;
using torch::Tensor;
using torch::jit::Module;
using Names = std::vector<std::string>;
using Stack = std::vector<IValue>;
using MaybeTensor = c10::optional<Tensor>;

static Module tagger() { return torch::jit::load("tagger.pt"); }
static Module frozen() { return torch::jit::load("frozen.pt"); }
static Module spare() { return torch::jit::load("spare.pt"); }
static torch::jit::mobile::Module lite() { return torch::jit::_load_for_mobile("lite.ptl"); }
static Tensor x() { return torch::ones({1, 4}); }

// Freezing.

CASE(frozenArchiveKeepsItsMembers) {
  Module m = frozen(), fast = torch::jit::optimize_for_inference(m, {"halves"});
  fast.run_method("halves", x());
  fast.attr("width").toInt();
}
CASE(frozenModuleKeepsItsMembers) {
  Module m = torch::jit::freeze(tagger(), Names{"halves"});
  torch::jit::optimize_for_inference(m).run_method("halves", x());
}
CASE(optimisingFreezes) {
  Module m = tagger();
  torch::jit::optimize_for_inference(m).run_method("halves", x());
}
CASE(otherMethodsAreDropped) {
  Module m = tagger();
  torch::jit::optimize_for_inference(m, {"halves"});
}
CASE(preservesByPath) { torch::jit::freeze(tagger(), Names{"head.weight", "width", "some"}); }
CASE(preservesAnAbsentName) { torch::jit::freeze(tagger(), Names{"halfs"}); }
CASE(preservesAnAbsentPath) { torch::jit::freeze_module(tagger(), Names{"head.wieght"}); }

// Guards.

CASE(guardsOfOtherTypes) {
  IValue result = tagger().forward({x()});
  if (result.isComplexDouble())
    result.toComplexDouble();
  if (result.isOptionalTensorList())
    result.toOptionalTensorList();
  if (result.isCustomClass())
    result.toObject();
  if (result.isSymInt())
    result.toSymInt();
  if (result.isFuture())
    result.toFuture();
  if (result.isEnum())
    result.toEnumHolder();
}
CASE(guardsByTagUnproved) {
  IValue result = tagger().forward({x()});
  if (result.tagKind() == "Tuple")
    result.toTuple();
  if (result.type()->kind() == c10::TypeKind::ListType)
    result.toList();
}
CASE(guardThatLetsThrough) {
  IValue result = tagger().run_method("root");
  if (result.isComplexDouble())
    result.toDouble();
}

// Conversions.

CASE(intToSymInt) { tagger().attr("width").toSymInt(); }
CASE(tensorToSymInt) { tagger().forward({x()}).toSymInt(); }
CASE(tensorToStorage) { tagger().forward({x()}).toStorage(); }
CASE(intToGenerator) { tagger().attr("width").toGenerator(); }
CASE(tensorsToComplexes) { tagger().run_method("halves", x()).toComplexDoubleVector(); }
CASE(complexToComplex) { tagger().run_method("root").to<c10::complex<double>>(); }
CASE(intToComplex) { tagger().attr("width").to<c10::complex<double>>(); }
CASE(tensorsToOptionals) { tagger().run_method("halves", x()).toOptionalTensorList(); }
CASE(optionalsToTensors) { tagger().run_method("some", x()).toTensorList(); }
CASE(optionalsToVector) { tagger().run_method("some", x()).to<std::vector<Tensor>>(); }
CASE(optionalsToOptionals) { tagger().run_method("some", x()).to<c10::List<MaybeTensor>>(); }
CASE(soleListWidensUnproved) { tagger().run_method("halves", x()).to<c10::List<MaybeTensor>>(); }
CASE(optionalsAsTheyAreUnproved) { tagger().run_method("some", x()).toOptionalTensorList(); }
CASE(numberToBool) { tagger().run_method("any_positive", x()).toBool(); }
CASE(numberToTensor) { tagger().run_method("any_positive", x()).toTensor(); }
CASE(objectToModule) { tagger().attr("vocabulary").toModule().attr("size").toInt(); }
CASE(scalarForBool) { tagger().run_method("negate", c10::Scalar(true)); }
CASE(otherScalarForBool) { tagger().run_method("negate", c10::Scalar(1)); }
CASE(numberForBoolUnproved) { tagger().run_method("negate", tagger().run_method("any_positive", x())); }

// Handlers. What some of these throw depends on the release.

CASE(unknownKeyword) {
  try {
    tagger().forward({x()}, {{"gian", 2.0}});
  } catch (const c10::Error &) {
  }
}
CASE(unknownKeywordForAMissingArgument) {
  try {
    tagger().forward({}, {{"y", x()}});
  } catch (const c10::Error &) {
  }
}
CASE(unknownKeywordCaught) {
  try {
    tagger().forward({x()}, {{"gian", 2.0}});
  } catch (const std::exception &) {
  }
}
CASE(repeatedKeyword) {
  try {
    tagger().forward({x()}, {{"x", x()}});
  } catch (const c10::Error &) {
  }
}
CASE(repeatedKeywordWithADefault) {
  try {
    tagger().forward({x(), 1.0}, {{"gain", 2.0}});
  } catch (const c10::Error &) {
  }
}
CASE(tensorToScalar) {
  try {
    tagger().forward({x()}).toScalar();
  } catch (const c10::Error &) {
  }
}

CASE(tensorToOptionalScalar) {
  try {
    tagger().forward({x()}).toOptional<c10::Scalar>();
  } catch (const c10::Error &) {
  }
}

// Methods.

CASE(runs) {
  Stack stack{x(), 2.0};
  tagger().get_method("forward").run(stack);
  stack[0].toTensor();
}
CASE(runLeavesItsResult) {
  Stack stack{x()};
  tagger().get_method("halves").run(stack);
  stack.back().toTensor();
}
CASE(runSuppliesNoDefault) { tagger().get_method("forward").run(Stack{x()}); }
CASE(runTestsNoTypeWarned) { tagger().get_method("forward").run(Stack{x(), x()}); }
CASE(runsLater) {
  auto future = tagger().get_method("forward").run_async({x()});
  future->wait();
  future->value().toTensor();
}
CASE(runsLaterWithAnInt) { tagger().get_method("forward").run_async({x(), 2}); }
CASE(laterResultIsAList) {
  auto future = tagger().get_method("halves").run_async({x()});
  future->wait();
  future->value().toTensor();
}
CASE(functionWithItsModule) {
  Module m = tagger();
  m.get_method("forward").function()({m._ivalue(), x()}).toTensor();
}
CASE(functionWithAnInt) {
  Module m = tagger();
  m.get_method("forward").function()({m._ivalue(), 1});
}
CASE(functionWithoutItsModule) {
  Module m = tagger();
  m.get_method("forward").function()({x()});
}

// Objects.

CASE(slot) { tagger()._ivalue()->getAttr("width").toInt(); }
CASE(absentSlot) { tagger()._ivalue()->getAttr("widht"); }
CASE(slotOfAnotherType) { tagger().attr("vocabulary").toObject()->getAttr("size").toTensor(); }
CASE(constantIsNoSlot) { tagger()._ivalue()->getAttr("blank"); }
CASE(setsAnAbsentSlot) { tagger()._ivalue()->setAttr("widht", 1); }
CASE(setsTheSameType) {
  Module m = tagger();
  m._ivalue()->setAttr("width", 1);
  m.attr("width").toInt();
}
CASE(changesATypeUnproved) {
  Module m = tagger();
  m._ivalue()->setAttr("rate", 0.5);
  m.attr("rate").toDouble();
}

// The lite interpreter.

static c10::Dict<std::string, int64_t> counts() {
  c10::Dict<std::string, int64_t> all;
  all.insert("a", 1);
  return all;
}
CASE(liteCall) { lite().forward({std::make_tuple(1, 2.0), std::vector{x()}, counts()}).toInt(); }
CASE(liteTupleElement) { lite().forward({std::make_tuple(1, 2), std::vector{x()}, counts()}); }
CASE(liteTupleLength) { lite().forward({std::make_tuple(1), std::vector{x()}, counts()}); }
CASE(liteListElement) { lite().forward({std::make_tuple(1, 2.0), std::vector{1.0}, counts()}); }
CASE(liteDictionaryValue) {
  c10::Dict<std::string, double> shares;
  shares.insert("a", 0.5);
  lite().forward({std::make_tuple(1, 2.0), std::vector{x()}, shares});
}

// This drops members from each handle to the model, so it has one of its own.
CASE(frozenInPlace) {
  Module m = spare();
  torch::jit::freeze_module_inplace(&m);
  m.run_method("halves", x());
}
