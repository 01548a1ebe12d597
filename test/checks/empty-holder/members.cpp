// Classes that nothing in sight makes. test/upstream/holders.cpp has each use. Another
// file could set their members, so these are errors only in a whole project.
// RUN: check-both-ways %s %{flags} | %{expect}
#include <torch/script.h>
#include <torch/torch.h>

namespace nn = torch::nn;
using torch::Tensor;

class NeverLoaded {
public:
  explicit NeverLoaded(const std::string &path) { auto model = torch::jit::load(path); }
  Tensor run(Tensor x) { return model.forward({x}).toTensor(); }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'model' has not been loaded, so forward() throws

private:
  torch::jit::Module model;
};

class NeverAssigned : public nn::Module {
public:
  NeverAssigned() { register_module("fc", nn::Linear(4, 2)); }
  Tensor forward(Tensor x) { return fc->forward(x); }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'fc' holds no module, so '->' throws

private:
  nn::Linear fc{nullptr};
};

static torch::jit::Module shadowed, opened;
void open_both(const std::string &path) {
  auto shadowed = opened = torch::jit::load(path);
}
void use_both() {
  opened.eval();
  shadowed.eval();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'shadowed' has not been loaded
}

void fill(nn::Linear &);

class SetLater : public nn::Module {
public:
  void open(const std::string &path) { model = torch::jit::load(path); }
  void build() { fill(filled); }
  Tensor forward(Tensor x) {
    if (spare)
      x = spare(x);
    return model.forward({filled(x)}).toTensor();
  }

private:
  torch::jit::Module model;
  nn::Linear filled{nullptr}, spare{nullptr};
};

Tensor from_outside(nn::Linear layer, nn::Sequential body, nn::AnyModule any, Tensor x) {
  return any.forward(body->forward(layer(x)));
}

// What is empty whenever a function ends need not be so within it.
static torch::jit::Module borrowed;
Tensor once(const std::string &path, Tensor x) {
  borrowed = torch::jit::load(path);
  x = borrowed.forward({x}).toTensor();
  borrowed = torch::jit::Module();
  return x;
}
