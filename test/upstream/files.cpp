// Checkpoints, and the tensors of script models, each run in libtorch. No model is
// configured: each is found by its path.
// RUN: rm -rf %t && mkdir -p %t/.git && cd %t && %{python} %S/Inputs/files.py
// RUN: cp %s %S/.torch-tidy.yaml . && %S/Inputs/run files.cpp "%{flags}" "%{link}"
#include <torch/script.h>
#include <torch/torch.h>

#include <fstream>

#include "case.h"

using namespace torch::nn;
using torch::jit::load;

struct NetImpl : Module {
  explicit NetImpl(int classes = 3) : head(register_module("head", Linear(8, classes))) {}
  Linear trunk = register_module("trunk", Linear(4, 8)), head;
};
TORCH_MODULE(Net);

template <typename T> T loaded(T into, const char *path) {
  torch::load(into, path);
  return into;
}

static std::vector<char> bytes(const std::string &path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  std::vector<char> all(file.tellg());
  file.seekg(0, std::ios::beg);
  file.read(all.data(), all.size());
  return all;
}

CASE(suits) { loaded(Net(), "net.pt")->trunk(torch::ones({4})); }
CASE(stateDictAsScript) { load("state.pt"); }
CASE(legacyAsScript) { load("legacy.pt"); }
CASE(missingParameter) {
  Net net;
  torch::load(net, "unbiased.pt");
}
CASE(missingChild) {
  Net net;
  net->register_module("act", ReLU());
  torch::load(net, "net.pt");
}
CASE(functionalIsNotSaved) {
  Net net;
  net->register_module("act", Functional([](torch::Tensor x) { return x; }));
  torch::load(net, "net.pt");
}
CASE(undefinedIsNotSaved) {
  Net net;
  net->register_parameter("spare", {}, false);
  torch::load(net, "./net.pt");
}
CASE(otherSizesWarned) {
  Net net;
  torch::load(net, "wide.pt");
  net->head(torch::ones({8})).view({10});
}
CASE(widerDtypeWarned) {
  Net net;
  torch::load(net, "double.pt");
}
CASE(throughAnArchive) {
  torch::serialize::InputArchive archive;
  archive.load_from("unbiased.pt");
  Net()->load(archive);
}
CASE(moduleIntoATensor) {
  torch::Tensor tensor;
  torch::load(tensor, "net.pt");
}
CASE(loadedTensorIsAnother) {
  torch::Tensor tensor = torch::ones(2);
  torch::save(torch::ones({2, 2}), "own.pt");
  torch::load(tensor, "own.pt");
  tensor.accessor<float, 2>();
}

CASE(unpicklesAStateDict) { torch::pickle_load(bytes("state.pt")); }
CASE(unpicklesAScript) { torch::pickle_load(bytes("net.pt")); }
CASE(unpickledIsNoTensor) { torch::pickle_load(bytes("training.pt")).toTensor(); }
CASE(unpickledLacksAKey) { torch::pickle_load(bytes("training.pt")).toGenericDict().at("step"); }
CASE(unpickledGainsAKeyUnproved) {
  auto saved = torch::pickle_load(bytes("training.pt")).toGenericDict(), same = saved;
  same.insert("step", 1);
  saved.at("step");
}
CASE(unpickledTensor) {
  auto saved = torch::pickle_load(bytes("training.pt")).toGenericDict();
  auto bias = saved.at("model").toGenericDict().at("head.bias").toTensor();
  bias.accessor<float, 2>();
}

CASE(scriptTakesFeatures) { load("net.pt").forward({torch::ones({1, 5})}); }
CASE(scriptGivesFloat) { load("net.pt").forward({torch::ones({1, 4})}).toTensor().data_ptr<double>(); }
CASE(scriptKeepsTheRank) {
  auto scores = load("net.pt").forward({torch::ones({2, 1, 4})}).toTensor();
  scores.accessor<float, 2>();
}
CASE(scriptGivesATuple) {
  auto both = load("net.pt").run_method("both", torch::ones({1, 2, 2})).toTuple();
  both->elements()[1].toTensor().data_ptr<float>();
}
CASE(scriptBranches) { load("net.pt").run_method("adapts", torch::ones({4, 7}, torch::kLong)); }
CASE(scriptChild) { load("net.pt").attr("head").toModule().forward({torch::ones({1, 4})}); }
CASE(scriptMethod) { load("net.pt").get_method("forward")({torch::ones({1, 4}, torch::kDouble)}); }
CASE(scriptConverted) {
  auto model = load("net.pt");
  model.to(torch::kDouble);
  model.run_method("plain").toTensor().data_ptr<float>();
  model.forward({torch::ones({1, 4}, torch::kDouble)});
}
CASE(scriptConvertedAndGivenFloat) {
  auto model = load("net.pt");
  model.to(torch::kDouble);
  model.forward({torch::ones({1, 4})});
}
CASE(scriptLoadedTwice) {
  auto one = load("net.pt"), two = load("net.pt");
  two.to(torch::kDouble);
  one.forward({torch::ones({1, 4})});
  two.forward({torch::ones({1, 4}, torch::kDouble)});
}
CASE(scriptFaultIsNoTorchError) {
  try {
    load("net.pt").forward({torch::ones({1, 5})});
  } catch (const c10::Error &) {
  }
}
CASE(scriptedImages) { load("scripted.pt").forward({torch::ones({5, 3, 8, 8})}); }
CASE(scriptedImagesTooLarge) { load("scripted.pt").forward({torch::ones({1, 3, 12, 12})}); }
CASE(tracedImages) { load("traced.pt").forward({torch::ones({5, 3, 9, 9})}); }
CASE(tracedImagesNeedABatch) { load("traced.pt").forward({torch::ones({3, 8, 8})}); }
CASE(frozenImagesOfBytes) { load("frozen.pt").forward({torch::ones({1, 3, 8, 8}, torch::kByte)}); }
