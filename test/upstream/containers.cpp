// Corners of torch::nn's containers, each run in libtorch.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: %S/Inputs/run %s "%{flags}" "%{link}"
#include <torch/torch.h>

#include "case.h"

using namespace torch::nn;
using torch::Tensor;
using Children = std::vector<std::pair<std::string, std::shared_ptr<Module>>>;
using Tensors = torch::OrderedDict<std::string, Tensor>;

struct Net : Module {
  Net() { fc = register_module("fc", Linear(2, 2)); }
  void widen() { fc = replace_module("fc", Linear(2, 4)); }
  Linear fc{nullptr};
};

CASE(registeringTakesNoIndex) {
  Sequential body;
  body->register_module("extra", Linear(2, 2));
  body->push_back(ReLU());
  body->at<ReLUImpl>(0);
  body->named_children()["0"];
}
CASE(registeredChildIsNoElement) {
  ModuleList list(Linear(2, 2));
  list->register_module("extra", ReLU());
  list->ptr(1);
}

CASE(repeatedKeyReplaces) {
  ModuleDict dict(Children{{"a", Linear(2, 2).ptr()}, {"a", ReLU().ptr()}});
  dict->at<ReLUImpl>("a");
}
CASE(orderedKeys) {
  torch::OrderedDict<std::string, std::shared_ptr<Module>> all;
  all.insert("a", ReLU().ptr());
  ModuleDict dict(all);
  dict["b"];
}
CASE(assignedBeforeUseUnproved) {
  torch::OrderedDict<std::string, std::shared_ptr<Module>> all;
  all.insert("a", Linear(2, 2).ptr());
  all["a"] = ReLU().ptr();
  ModuleDict dict(all);
  dict->at<ReLUImpl>("a").forward(torch::ones(1));
}
CASE(unregisteredKeyStaysUnproved) {
  ModuleDict dict(Children{{"a", ReLU().ptr()}});
  dict->unregister_module("a");
  dict["a"];
}
CASE(replacedChildIsNotTheEntryUnproved) {
  ModuleDict dict(Children{{"a", ReLU().ptr()}});
  dict->replace_module("a", Tanh());
  dict->at<ReLUImpl>("a").forward(torch::ones(1));
}
CASE(poppedModule) {
  ModuleDict dict(Children{{"a", ReLU().ptr()}});
  dict->pop("a");
  dict["a"];
}
CASE(clearedModule) {
  ModuleDict dict(Children{{"a", ReLU().ptr()}});
  dict->clear();
  dict["a"];
}
CASE(poppedModuleStaysAChildUnproved) {
  ModuleDict dict(Children{{"a", ReLU().ptr()}, {"b", ReLU().ptr()}});
  dict->pop("a");
  dict->named_children()["a"];
  dict["b"];
  if (dict->contains("a"))
    dict["a"];
}
CASE(popsAnAbsentModule) { ModuleDict(Children{{"a", ReLU().ptr()}})->pop("b"); }

CASE(constructorAllowsDots) {
  ParameterDict dict(Tensors{{"a.b", torch::ones(1)}});
  dict->get("a.b");
}
CASE(pathThroughADottedKeyUnproved) {
  ParameterDict dict(Tensors{{"a.b", torch::ones(1)}});
  dict->named_parameters()["a.b"];
}
CASE(insertRefusesDots) { ParameterDict()->insert("a.b", torch::ones(1)); }
CASE(poppedParameter) {
  ParameterDict dict;
  dict->insert("a", torch::ones(1));
  dict->pop("a");
  dict->get("a");
}
CASE(poppedAndInsertedAgain) {
  ParameterDict dict;
  dict->insert("a", torch::ones(1));
  dict->pop("a");
  dict->insert("a", torch::ones(1));
  dict->get("a");
}
CASE(updatesAKey) {
  ParameterDict dict(Tensors{{"a", torch::ones(1)}});
  dict->update(Tensors{{"a", torch::zeros(1)}});
}
CASE(updatesWithANewKey) {
  ParameterDict dict(Tensors{{"a", torch::ones(1)}});
  dict->update(Tensors{{"b", torch::zeros(1)}});
}
CASE(updatesFromAnotherDictionary) {
  ParameterDict dict, other;
  other->insert("b", torch::ones(1));
  dict->update(*other);
}

CASE(undefinedEntryUnproved) {
  ParameterDict dict;
  dict->insert("w", torch::ones(1));
  (*dict)["w"] = Tensor();
  dict->named_parameters()["w"];
}

CASE(replaces) { Net().widen(); }
CASE(replacesAnAbsentName) { Net().replace_module("fx", Linear(2, 2)); }
CASE(unregistersAnAbsentName) { Sequential(ReLU())->unregister_module("1"); }
CASE(looksUpAfterUnregistering) {
  Sequential body{ReLU(), Tanh()};
  body->unregister_module("1");
  body->named_children()["1"];
}
CASE(unregisteredElementStays) {
  Sequential body{ReLU(), Tanh()};
  body->unregister_module("1");
  body->at<TanhImpl>(1);
}

CASE(prefixedName) { std::make_shared<Net>()->named_modules("net")["net.fc"]; }
CASE(nameWithoutItsPrefix) { std::make_shared<Net>()->named_modules("net")["fc"]; }
CASE(wrongNameAfterAPrefix) { std::make_shared<Net>()->named_modules("net")["net.fy"]; }
