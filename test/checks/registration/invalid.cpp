// RUN: check-both-ways %s %{flags} | %{expect}
#include <torch/torch.h>

namespace nn = torch::nn;

struct Names : nn::Module {
  Names(int count) {
    register_buffer("", torch::ones(1));
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: a buffer's name must not be empty
    for (int i = 0; i < count; ++i)
      register_module("layer." + std::to_string(i), nn::ReLU());
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: {{.*}}registering 'layer.{{.*}}' throws
    for (int i = 0; i < count; ++i)
      register_module("same", nn::ReLU());
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'same' is registered on each turn of this loop
    for (int i = 0; i < count; ++i)
      if (i == 0)
        register_module("first", nn::ReLU());
  }
};

struct Base : nn::Module {
  Base() { add("gate"); }
  void add(const std::string &name) { register_module(name, nn::ReLU()); }
};
struct Repeats : Base {
  Repeats(bool wide, bool deep) {
    TORCH_CHECK(wide || deep);
    register_module("gate", nn::Tanh());
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: a submodule called 'gate' is already registered
    add("other");
    if (wide)
      add("head");
    if (!wide)
      add("head");
    if (deep)
      add("other");
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: a submodule called 'other'
  }
};

struct GivesUpAName : nn::Module {
  GivesUpAName() {
    register_module("head", nn::ReLU());
    unregister_module("head");
    register_module("head", nn::Tanh());
  }
};

struct AsksFirst : Base {
  AsksFirst() {
    if (!named_children().contains("gate"))
      register_module("gate", nn::Tanh());
  }
};

struct Reassigns : nn::Module {
  Reassigns() : head(2, 2) {
    weight = torch::zeros(1);
    weight = register_parameter("weight", torch::ones(1));
    head = register_module("head", nn::Linear(2, 4));
    weight = weight.to(torch::kHalf);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'weight' is re-assigned after registration
    // CHECK: note: change it in place
  }
  torch::Tensor forward(torch::Tensor x) {
    normalise();
    return x * weight;
  }
  void normalise() { weight = weight / weight.norm(); }
  void swap_properly(nn::Linear next) {
    head = next;
    replace_module("head", head);
  }
  void update() { weight.copy_(weight * 2); weight += 1; }
  torch::Tensor weight;
  nn::Linear head;
};

void from_outside(Reassigns &net) {
  net.head = nn::Linear(2, 8);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'head' is re-assigned
  // CHECK: note: write head = replace_module("head", 
}

// A flag keeps a lazy registration from running twice.
struct Lazy : torch::nn::Module {
  torch::Tensor forward(const torch::Tensor &x) {
    if (!built) {
      proj = register_module("proj", torch::nn::Linear(x.size(1), 2));
      built = true;
    }
    return proj(x);
  }
  bool built = false;
  torch::nn::Linear proj{nullptr};
};
void run_lazily(const torch::Tensor &x) {
  Lazy net;
  net.forward(x);
  net.forward(x);
}
