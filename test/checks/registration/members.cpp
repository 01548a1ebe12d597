// RUN: check-both-ways %s %{flags} | %{expect}
#include <torch/torch.h>

namespace nn = torch::nn;

struct Net : nn::Module {
  Net(bool wide) {
    register_module("body", body);
    register_module("named", nn::Sequential({{"in", nn::Linear(2, 2)}, {"out", nn::ReLU()}}));
    if (wide)
      register_module("extra", nn::Linear(2, 2));
    body->push_back(nn::BatchNorm1d(2));
  }
  nn::Sequential body{nn::Linear(2, 2), nn::ReLU()};
};

void paths(Net &net) {
  auto parameters = net.named_parameters();
  parameters["body.0.weight"].sum();
  parameters["body.2.bias"].sum();
  parameters["extra.bias"].sum();
  parameters["named.in.bias"].sum();
  parameters["body.1.weight"].sum();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: Net has no parameter 'body.1.weight'
  parameters["body.3.weight"].sum();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: Net has no parameter 'body.3.weight'
  parameters["named.inn.bias"].sum();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: Net has no parameter
  // CHECK: note: did you mean 'named.in.bias'?
  parameters["body.2.running_var"].sum();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: Net has no parameter
  // CHECK: note: 'body.2.running_var' is a buffer, not a parameter
  net.named_parameters(false)["body.0.weight"].sum();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: Net has no parameter
}

void guarded(Net &net) {
  auto parameters = net.named_parameters();
  if (parameters.contains("absent"))
    parameters["absent"].sum();
  try {
    parameters["absent"].sum();
  } catch (const c10::Error &) {
  }
}

void casts(Net &net) {
  net.body->at<nn::LinearImpl>(0);
  net.body->at<nn::LinearImpl>(1);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: this module is a torch::nn::ReLUImpl, so at<torch::nn::LinearImpl> throws
  net.body[5]->train();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: this torch::nn::SequentialImpl has no element 5
  net.named_children()["body"]->as<nn::Linear>()->reset();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: this module is a torch::nn::SequentialImpl
  if (auto *linear = net.body[1]->as<nn::Linear>())
    linear->reset();
  nn::ModuleDict dict(std::vector<std::pair<std::string, std::shared_ptr<nn::Module>>>{
      {"act", nn::ReLU().ptr()}});
  dict->at<nn::TanhImpl>("act").reset();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: this module is a torch::nn::ReLUImpl
  dict["akt"];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: torch::nn::ModuleDictImpl has no submodule 'akt'
}

void first_of_many(int count) {
  nn::Sequential layers(nn::Linear(1, 1));
  for (int i = 0; i < count; ++i)
    layers->push_back(nn::ReLU());
  layers->at<nn::ReLUImpl>(1);
  layers->at<nn::ReLUImpl>(0);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: this module is a torch::nn::LinearImpl
}

struct Stage : nn::Module, torch::CustomClassHolder {
  virtual torch::Tensor forward(torch::Tensor x) { return x; }
};
struct Special : Stage {};
void exact_types(Stage &stage) {
  std::shared_ptr<Stage> upcast = std::make_shared<Special>();
  nn::AnyModule(upcast).get<Stage>();
  nn::Sequential(upcast)->at<Stage>(0);
  nn::AnyModule(std::make_shared<Special>()).get<Stage>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: this module is a Special, so get<Stage> throws
  stage.named_buffers()["absent"];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: Stage has no buffer 'absent'
}

void keys_out_of_sight(nn::ModuleDictImpl &other, const std::string &key) {
  nn::ModuleDict merged;
  merged->update(other);
  merged["from_other"];
  nn::Sequential named({{key.substr(1), nn::ReLU()}});
  named->named_children()["computed"];
}

void asks_the_keys(Stage &stage) {
  auto keys = stage.named_buffers().keys();
  if (std::count(keys.begin(), keys.end(), "absent"))
    stage.named_buffers()["absent"];
}

static void require_buffer(nn::Module &module, const char *name) {
  TORCH_CHECK(module.named_buffers().contains(name));
}
void asks_in_other_ways(Stage &stage) {
  if (!stage.buffers().empty())
    stage.named_buffers()["absent"];
  if (stage.parameters().size() > 2)
    stage.named_parameters()["absent"];
  require_buffer(stage, "absent");
  stage.named_buffers()["absent"];
}

struct Open : nn::Module {
  Open(int count) {
    for (int i = 0; i < count; ++i) {
      register_parameter("w" + std::to_string(i), torch::ones(1));
      list->push_back(nn::Linear(1, 1));
    }
    register_module("list", list);
  }
  nn::ModuleList list;
};
struct Extended : Open {
  Extended() : Open(1) { register_parameter("derived", torch::ones(1)); }
};
void unknown_is_not_absent(Open &open, nn::Module &any) {
  open.register_parameter("outside", torch::ones(1));
  auto parameters = open.named_parameters();
  parameters["w7"].sum();
  parameters["list.7.weight"].sum();
  parameters["derived"].sum();
  parameters["outside"].sum();
  any.named_parameters()["anything"].sum();
  parameters["v7"].sum();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: Open has no parameter 'v7'
}
