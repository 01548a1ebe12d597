// A safe fix keeps behaviour, a throw included, whatever the module went through.
// RUN: prove-fixes safe %s %t %{flags} | FileCheck %s
#include <torch/torch.h>

namespace nn = torch::nn;
using Tensor = torch::Tensor;

struct Net : nn::Module {
  explicit Net(bool gated) {
    Tensor fresh = register_parameter("early", torch::ones(1));
    named_parameters()["early"].sum();
    // CHECK: named_parameters()["early"].sum();
    early = fresh;
    kept = register_parameter("kept", torch::ones(1));
    swapped = register_parameter("swapped", torch::ones(1));
    lent = register_parameter("lent", torch::ones(1));
    head = register_module("head", nn::Linear(2, 2));
    tied = register_module("tied", nn::Embedding(2, 2));
    chosen = register_module("chosen", nn::Linear(nn::LinearOptions(2, 2).bias(gated)));
    if (gated)
      either = register_parameter("either", torch::ones(1));
    else
      either = register_parameter("either", torch::ones(2));
  }
  Tensor early, kept, swapped, lent, either;
  nn::Linear head{nullptr}, chosen{nullptr};
  nn::Embedding tied{nullptr};
};

void change(Net &net, Tensor other) {
  std::swap(net.swapped, other);
  Tensor *alias = &net.lent;
  *alias = other;
  net.replace_module("head", nn::Linear(2, 2));
  net.tied->weight = other;
}

int calls = 0;
static const char *counted_name() { return ++calls, "kept"; }

void look_up(Net &net) {
  net.named_parameters()["kept"].sum();
  // CHECK: {{^}}  net.kept.sum();
  net.named_parameters()["either"].sum();
  // CHECK: {{^}}  net.either.sum();
  net.named_parameters()[counted_name()].sum();
  // CHECK: {{^}}  net.named_parameters()[counted_name()].sum();
  net.named_parameters()["swapped"].sum();
  // CHECK: {{^}}  net.named_parameters()["swapped"].sum();
  net.named_parameters()["lent"].sum();
  // CHECK: {{^}}  net.named_parameters()["lent"].sum();
  net.named_parameters()["head.bias"].sum();
  // CHECK: {{^}}  net.named_parameters()["head.bias"].sum();
  net.named_parameters()["tied.weight"].sum();
  // CHECK: {{^}}  net.named_parameters()["tied.weight"].sum();
  net.named_parameters()["chosen.bias"].sum();
  // CHECK: {{^}}  net.named_parameters()["chosen.bias"].sum();
}

struct Swapped : nn::Module {
  Swapped() { w = register_parameter("w", torch::ones(2)); }
  void swap_in() { parameters_["w"] = torch::zeros(2); }
  Tensor w;
};
struct Forgetful : nn::Cloneable<Forgetful> {
  Forgetful() { w = register_parameter("w", torch::ones(2)); }
  void reset() override { register_parameter("w", torch::ones(2)); }
  Tensor w;
};

void look_up(Swapped &swapped, Forgetful &clone) {
  swapped.named_parameters()["w"].sum();
  // CHECK: {{^}}  swapped.named_parameters()["w"].sum();
  clone.named_parameters()["w"].sum();
  // CHECK: {{^}}  clone.named_parameters()["w"].sum();
}

struct Pointed : nn::Module {
  Pointed() {
    passed = register_buffer("passed", torch::ones(2));
    last = register_buffer("last", torch::ones(2));
  }
  Tensor passed, last;
};
static Tensor *same(Tensor *const &given) { return given; }

void look_up(Pointed &net) {
  *same(&net.passed) = torch::ones(1);
  net.named_buffers()["passed"].sum();
  // CHECK: {{^}}  net.named_buffers()["passed"].sum();
  *(++calls, &net.last) = torch::ones(1);
  net.named_buffers()["last"].sum();
  // CHECK: {{^}}  net.named_buffers()["last"].sum();
}
