// RUN: check-both-ways %s %{flags} | %{expect}
#include <torch/csrc/distributed/c10d/python_comm_hook.h>
#include <torch/csrc/distributed/c10d/reducer.hpp>
#include <torch/extension.h>

#include <any>

#define HOOK(object) (object).attr("register_comm_hook")(py::none())

void named_at_run_time(py::object ddp, const std::string &device) {
  HOOK(ddp);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'register_comm_hook' attaches a hook by name on a GPU path
  // CHECK: note: 'named_at_run_time' uses a GPU: a device is named at run time
  torch::ones(1).to(torch::Device(device));
}

void other_vendor(py::object ddp) {
  torch::Device device(c10::DeviceType::XPU);
  HOOK(ddp);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'register_comm_hook'
}

void as_an_option(py::object ddp) {
  torch::ones(1, torch::TensorOptions().device("cuda:1"));
  HOOK(ddp);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'register_comm_hook'
}

void through_python(py::object ddp) {
  ddp.attr("cuda")();
  HOOK(ddp);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'register_comm_hook'
}

void asserted(py::object ddp, torch::Tensor x, torch::Tensor lengths) {
  TORCH_CHECK(x.is_cuda());
  TORCH_CHECK(lengths.device() == torch::kCPU);
  HOOK(ddp);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'register_comm_hook'
}

static void upload(torch::Tensor &x) { x = x.cuda(); }
static void prepare(torch::Tensor &x) { upload(x); }
struct Plugin {
  virtual void install(py::object ddp) = 0;
};
struct Compression : Plugin {
  void install(py::object ddp) override {
    HOOK(ddp);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'register_comm_hook'
    // CHECK: note: 'upload' uses a GPU: a tensor moves to a GPU
    // CHECK: note: 'prepare' calls 'upload'
    // CHECK: note: 'after_the_call' calls 'prepare'
    // CHECK: note: 'after_the_call' reaches 'Compression::install' here
    // CHECK: note: derive from c10d::CommHookInterface
  }
};
void after_the_call(py::object ddp, torch::Tensor x, Plugin &plugin) {
  HOOK(ddp);
  prepare(x);
  plugin.install(ddp);
  auto later = [ddp] { ddp.attr("register_prehook")(); };
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'register_prehook'
}

class Trainer {
  torch::Device device{torch::kCUDA};
  bool has_gpu = false;

public:
  void probe() { has_gpu = torch::cuda::is_available(); }
  void attach(py::object ddp, torch::Tensor x) {
    x.to(device);
    if (has_gpu)
      HOOK(ddp);
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'register_comm_hook'
    else
      HOOK(ddp);
  }
};

void on_gradient(py::object hook);
void add_step_hook(void (*hook)(void *));
namespace serve {
void run(py::object ddp, py::object callable, c10d::Reducer &reducer) {
  ddp.attr("on_gradient")(callable);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'on_gradient' attaches a hook by name
  // CHECK: note: 'serve::run' uses a GPU: it is one of gpu.entry-points
  on_gradient(callable);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'on_gradient' attaches a hook as py
  add_step_hook([](void *) {});
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'add_step_hook'
  ddp.attr("register_forward_hook")(callable);
  py::hasattr(ddp, "register_comm_hook");
  reducer.register_comm_hook(std::make_unique<c10d::PythonCommHook>(py::none(), callable));
}
} // namespace serve

void without_a_gpu(py::object ddp, torch::Tensor x) {
  bool gpu = x.device().type() == torch::kCUDA;
  switch (x.device().type()) {
  case torch::kCPU:
    HOOK(ddp);
    break;
  default:
    break;
  }
  if (gpu || torch::cuda::device_count() > 0)
    return;
  HOOK(ddp);
}

void refuses_a_gpu(py::object ddp, torch::Tensor x) {
  HOOK(ddp);
  TORCH_CHECK(!x.is_cuda());
}

void on_the_cpu(py::object ddp) {
  torch::ones(1).to(torch::Device("cpu"));
  HOOK(ddp);
}

// To bind a function is not to run it.
PYBIND11_MODULE(example, m) {
  m.def("upload", [](torch::Tensor x) { return x.cuda(); });
  HOOK(m);
}
