// A module that is made in sight is judged by what it holds at that point.
// RUN: check-both-ways %s %{flags} | %{expect}
#include <torch/torch.h>

namespace nn = torch::nn;

struct Net : nn::Module {
  explicit Net(bool gated) {
    register_module("body", nn::Linear(nn::LinearOptions(2, 2).bias(false)));
    register_module("norm", nn::BatchNorm1d(nn::BatchNormOptions(2).affine(false)));
    register_parameter("unset", {}, false);
    if (gated)
      register_parameter("gate", torch::ones(1));
  }
};

static bool has(const Net &net, const std::string &name) {
  return net.named_parameters()[name].defined();
}

void arguments() {
  Net with(true), without(false);
  has(with, "gate");
  has(without, "gate");
  // CHECK: :[[@LINE-7]]:{{[0-9]+}}: error: Net has no parameter 'gate'
  // CHECK: :[[@LINE-2]]:{{[0-9]+}}: note: 'arguments' calls 'has' here
}

void options(Net &net) {
  auto parameters = net.named_parameters();
  parameters["body.bias"];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: Net has no parameter 'body.bias'
  // CHECK: note: the options of this torch::nn::LinearImpl leave 'bias' out: see bias()
  parameters["norm.weight"];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: Net has no parameter 'norm.weight'
  parameters["unset"];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: Net has no parameter 'unset'
}

static nn::Module &child(nn::Module &parent, const char *name) {
  return *parent.named_children()[name];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: torch::nn::Module has no submodule 'late'
}
void in_order() {
  nn::Module bag;
  child(bag, "late");
  bag.register_module("late", nn::ReLU());
  child(bag, "late");
  bag.register_module("late", nn::ReLU());
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: a submodule called 'late' is already registered
}

void changed_out_of_sight(const std::string &name) {
  Net net(false);
  for (auto &layer : net.children())
    layer->register_parameter("mask", torch::ones(1));
  has(net, "body.mask");

  nn::Module bag;
  bag.register_module("a", nn::ReLU());
  auto before = bag.named_children();
  bag.unregister_module("a");
  before[name.empty() ? "a" : name];
}

struct Switched : nn::Module {
  torch::Tensor forward(torch::Tensor x) {
    ready = true;
    return x;
  }
  bool ready = false;
};
void set_by_a_container(torch::Tensor x) {
  auto layer = std::make_shared<Switched>();
  nn::Sequential(layer)->forward(x);
  if (!layer->ready)
    layer->register_buffer("", x);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: a buffer's name must not be empty
}

struct Masked : nn::LinearImpl {
  Masked() : nn::LinearImpl(2, 2) { register_buffer("mask", torch::ones(2)); }
};
void derived_from_a_layer() {
  Masked layer;
  layer.named_parameters()["weight"];
  layer.named_buffers()["mask"];
  layer.named_buffers()["weight"];
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: Masked has no buffer 'weight'
}

// A default constructor, which a holder needs, leaves the list empty.
struct BlockImpl : nn::Module {
  BlockImpl() {}
  explicit BlockImpl(int width) {
    layers->push_back(nn::Linear(width, width));
    register_module("layers", layers);
  }
  void use() { layers[0]->eval(); }

private:
  nn::ModuleList layers;
};

// The two loops agree, though neither count is followed.
struct PyramidImpl : nn::Module {
  explicit PyramidImpl(size_t size) {
    levels = std::log2(size);
    for (size_t i = 0; i < levels; ++i)
      layers->push_back(nn::ReLU());
    register_module("layers", layers);
  }
  void use() {
    for (size_t i = 0; i < levels; ++i)
      layers[i]->eval();
  }

private:
  size_t levels;
  nn::ModuleList layers;
};
