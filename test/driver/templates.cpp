// Skipping library code loses no template that only a library instantiates.
//
// RUN: %{findings} torch-tidy %s --full-parse -- %{flags} > %t.full
// RUN: %{findings} torch-tidy %s --no-cache -- %{flags} > %t.quick
// RUN: diff %t.full %t.quick
// RUN: FileCheck %s --implicit-check-not=warning: < %t.quick
// RUN: %{findings} torch-tidy %s --no-cache -- %{flags} -DEXTENDS \
// RUN:   | FileCheck %s --check-prefixes=CHECK,EXTENDS

#include <torch/script.h>
#include <torch/torch.h>

using torch::jit::Module;
void use(const c10::IValue &, int = 0);

void visit(std::vector<Module> &models) {
  std::for_each(models.begin(), models.end(), [](auto &model) {
    // CHECK: [[@LINE+1]]:{{.*}} warning:
    use(model.attr("each"));
  });
  std::function<void(Module &)> stored = [](auto &model) {
    // CHECK: [[@LINE+1]]:{{.*}} warning:
    use(model.attr("stored"));
  };
}

template <typename M> struct Shared {
  // CHECK: [[@LINE+1]]:{{.*}} warning:
  explicit Shared(M &model) { use(model.attr("shared")); }
};
auto share(Module &model) { return std::make_shared<Shared<Module>>(model); }

template <typename M> struct LayerImpl : torch::nn::Module {
  // CHECK: [[@LINE+1]]:{{.*}} warning:
  explicit LayerImpl(M model) : model(model) { use(model.attr("held")); }
  torch::Tensor forward(torch::Tensor x) {
    // CHECK: [[@LINE+1]]:{{.*}} warning:
    use(model.attr("sequential"));
    return x;
  }
  M model;
};
torch::nn::Sequential stack(Module model) {
  return torch::nn::Sequential(
      torch::nn::ModuleHolder<LayerImpl<Module>>(model));
}

// Here the library's template arguments name nothing of the project's.
#ifdef EXTENDS
void order(std::vector<Module> &models) {
  std::stable_sort(models.begin(), models.end());
}
namespace torch::jit {
template <typename M, typename = std::enable_if_t<std::is_same_v<M, Module>>>
bool operator<(const M &a, const M &b) {
  // EXTENDS: [[@LINE+1]]:{{.*}} warning:
  use(a.attr("rank"));
  return &a < &b;
}
} // namespace torch::jit
#endif
