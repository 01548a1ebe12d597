// A test for a GPU, and a device, count wherever their values travel.
// RUN: check-both-ways %s %{flags} | %{expect}
#include <torch/csrc/distributed/c10d/reducer.hpp>
#include <torch/extension.h>
#include <torch/script.h>

#define HOOK(object) (object).attr("register_comm_hook")(py::none())

static bool on_the_host(const torch::Tensor &x) { return !x.is_cuda(); }
void tested_in_a_helper(py::object ddp, torch::Tensor x) {
  if (on_the_host(x))
    HOOK(ddp);
  else
    HOOK(ddp);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'register_comm_hook'
}

void not_wanted(py::object ddp, torch::nn::Module &model, bool wanted) {
  if (wanted && torch::cuda::is_available())
    model.to(torch::kCUDA);
  else
    HOOK(ddp);
}

void either_vendor(py::object ddp, torch::Tensor x) {
  if (x.is_cuda())
    return;
  if (x.is_mps())
    HOOK(ddp);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'register_comm_hook'
}

void by_type(py::object ddp, c10::DeviceType type) {
  if (type == torch::kCUDA)
    HOOK(ddp);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'register_comm_hook'
  else
    HOOK(ddp);
}

void only_passed_on(py::object ddp, torch::Tensor x, torch::Tensor y) {
  auto type = x.device().type();
  y.to(type);
  HOOK(ddp);
}

static void place(torch::nn::Module &model, bool gpu) {
  if (gpu)
    model.to(torch::kCUDA);
}
void placed_on_the_cpu(py::object ddp, torch::nn::Module &model) {
  place(model, false);
  HOOK(ddp);
}
void placed_on_a_gpu(py::object ddp, torch::nn::Module &model) {
  place(model, true);
  HOOK(ddp);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'register_comm_hook'
}

void exclusive_branches(py::object ddp, torch::nn::Module &model, int mode) {
  if (mode == 1)
    place(model, true);
  if (mode == 2)
    HOOK(ddp);
}

const torch::Device Accelerator("cuda:0");
void global_device(torch::jit::Module &model) {
  torch::zeros({1}, Accelerator);
  model.run_method("register_hook");
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'register_hook' attaches a hook by name
  // CHECK: note: 'global_device' uses a GPU: this device can be a GPU
}

void optional_device(py::object ddp) {
  torch::jit::load("model.pt", Accelerator);
  HOOK(ddp);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'register_comm_hook'
}

#if TORCH_VERSION_MAJOR == 1
#define SETTINGS(group) {}, {}, group, {}, 1, false, false, {}, 1
#else
#define SETTINGS(group) {}, group, {}, 1, false, false, {}, 1, false, false, {}
#endif

using Group = c10::intrusive_ptr<c10d::ProcessGroup>;
static auto build(std::vector<at::Tensor> weights, Group group) {
  weights[0].cuda();
  return std::unique_ptr<c10d::Reducer>(
      new c10d::Reducer(weights, SETTINGS(group)));
}
void hooked(std::vector<at::Tensor> weights, Group group) {
  build(weights, group)->register_builtin_comm_hook(c10d::BuiltinCommHookType::ALLREDUCE);
}
void unhooked(std::vector<at::Tensor> weights, Group group) {
  weights[0].cuda();
  c10d::Reducer reducer(weights, SETTINGS(group));
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this Reducer is built on a GPU path and gets no typed comm hook
  reducer.prepare_for_backward(weights);
}
