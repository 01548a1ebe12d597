// RUN: check-both-ways %s %{flags} | %{expect}
// RUN: prove-fixes unsafe %s %t %{flags} | FileCheck --check-prefix=UNSAFE %s
#include <torch/torch.h>

namespace nn = torch::nn;

struct BlockImpl : nn::Module {
  BlockImpl() { register_parameter("w", torch::ones(1)); }
};
TORCH_MODULE(Block);
struct SwishImpl : nn::Module {};
TORCH_MODULE(Swish);

static nn::Linear dense() { return nn::Linear(2, 2); }

struct Careless : nn::Module {
  Careless(Block given) : given(given), kept(register_module("kept", dense())) {
    // UNSAFE: if (this->given) register_module("given", this->given);
    lost = dense();
    // UNSAFE: lost = register_module("lost", dense());
    for (int i = 0; i < 3; ++i)
      layers.emplace_back(2, 2);
  }
  Block given;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'given' is never registered, so to(device), the optimizer and checkpoints will miss it
  nn::Linear kept, lost{nullptr};
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'lost' is never registered
  nn::Sequential noise{nn::ReLU(), nn::Dropout(0.5)};
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'noise' is never registered, so eval() will miss it
  std::vector<nn::Linear> layers;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'layers'
  // CHECK: note: pass each to register_module
  nn::Sequential activations{nn::ReLU(), nn::Tanh()};
  Swish swish;
  nn::Linear unused{nullptr};
  Careless *parent = nullptr;
};

struct Clones : nn::Cloneable<Clones> {
  Clones() { reset(); }
  void reset() override {
    norm = std::make_shared<nn::BatchNorm1dImpl>(2);
    // UNSAFE: norm = register_module("norm", std::make_shared<nn::BatchNorm1dImpl>(2));
  }
  std::shared_ptr<nn::BatchNorm1dImpl> norm;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'norm' is never registered, so to(device), eval(), the optimizer
};

struct NeverConstructed : nn::Module {
  nn::Linear first = register_module("first", nn::Linear(2, 2)), second{2, 2};
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'second' is never registered
};

#define REGISTER(member) register_module(#member, member)
static void adopt(nn::Module &parent, const char *name, nn::Linear &child) {
  parent.register_module(name, child);
}

struct Careful : nn::Module {
  Careful() {
    REGISTER(by_macro);
    adopt(*this, "by_helper", by_helper);
    list->push_back(by_container);
    REGISTER(list);
    auto add = [this](auto &child, const char *name) { register_module(name, child); };
    add(by_lambda, "by_lambda");
  }
  nn::Linear by_macro{2, 2}, by_helper{2, 2}, by_container{2, 2}, by_lambda{2, 2};
  nn::Linear by_derived{2, 2};
  nn::ModuleList list;
};
struct Derived : Careful {
  Derived() { REGISTER(by_derived); }
};

// Classes of their own, as a registration that is not followed excuses every member.
struct InALoop : nn::Module {
  InALoop() {
    for (int i = 0; i < 2; ++i)
      layers.push_back(dense());
    for (size_t i = 0; i < layers.size(); ++i)
      register_module("layer" + std::to_string(i), layers[i]);
  }
  std::vector<nn::Linear> layers;
};
struct Erased : nn::Module {
  Erased() { register_module("any", any.ptr()); }
  nn::AnyModule any{dense()};
};

struct ConstructorOutOfSight : nn::Module {
  ConstructorOutOfSight();
  nn::Linear layer{2, 2};
};
void finish(nn::Module &module);
struct HandsItselfOn : nn::Module {
  HandsItselfOn() { finish(*this); }
  nn::Linear layer{2, 2};
};
