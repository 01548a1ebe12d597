// The fix for a member that is not registered must compile, and must not throw.
// RUN: prove-fixes unsafe %s %t %{flags} | FileCheck --implicit-check-not=register_module %s
#include <torch/torch.h>

namespace nn = torch::nn;

struct Optional : nn::Module {
  explicit Optional(nn::Linear given) : proj(given) {}
  // CHECK: if (proj) register_module("proj", proj);
  nn::Linear proj;
};

struct Chained : nn::Module {
  Chained() { a = b = nn::Linear(2, 2); }
  // CHECK: a = b = register_module("b", nn::Linear(2, 2));
  nn::Linear a{nullptr}, b{nullptr};
};

template <typename T> struct Base : nn::Module {};
template <typename T> struct Dependent : Base<T> {
  Dependent() { head = nn::Linear(2, 2); }
  // CHECK: head = this->register_module("head", nn::Linear(2, 2));
  nn::Linear head{nullptr};
};
template <typename T> struct Holds : nn::Module {
  explicit Holds(T given) : held(given) {}
  T held;
};

struct Delegating : nn::Module {
  Delegating() { head = nn::Linear(2, 2); }
  explicit Delegating(int width) : Delegating() { head = nn::Linear(2, width); }
  nn::Linear head{nullptr};
};
struct Copied : nn::Module {
  Copied() { head = nn::Linear(2, 2); }
  Copied(const Copied &other) : nn::Module(other) { head = nn::Linear(2, 2); }
  nn::Linear head{nullptr};
};
struct Parent : nn::Module {
  nn::Linear head{nullptr};
  Parent() { head = nn::Linear(2, 2); }
};
struct Child : Parent {
  nn::Linear head{nullptr};
  Child() { head = nn::Linear(2, 2); }
};
struct Renewed : nn::Cloneable<Renewed> {
  Renewed() { reset(); }
  void reset() override { head = nn::Linear(2, 2); }
  nn::Linear head{nullptr};
};

void use() {
  Dependent<int> dependent;
  Holds<nn::Linear> layer(nn::Linear(2, 2));
  Holds<int> number(1);
  Renewed renewed;
  renewed.reset();
}
