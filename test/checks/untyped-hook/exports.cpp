// RUN: check-both-ways %s %{flags} | %{expect}
// RUN: torch-tidy audit --format markdown %s -- %{flags} | FileCheck %s --check-prefix AUDIT
#include <torch/extension.h>

static void attach(py::object weight) {
  weight.attr("register_hook")();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'register_hook' attaches a hook by name on a GPU path
  // CHECK: note: 'first' may be on a GPU: it is exported, and its caller chooses the device
  // CHECK: note: 'first' reaches 'attach' here
}
static void first(py::object weight) { attach(weight); }
static void second(py::object weight) { attach(weight); }

static void insists_on_the_cpu(py::object weight, const at::Tensor &like) {
  weight.attr("register_hook")();
  TORCH_CHECK(like.is_cpu());
}
static void only_on_the_cpu(py::object weight, const at::Tensor &like) {
  if (like.device().is_cpu())
    weight.attr("register_hook")();
}
static void describe() {}

// To call an exported function is no evidence of a GPU.
void from_cpp(py::object weight) {
  describe();
  weight.attr("register_hook")();
}

static void any_kernel(const at::Tensor &t) {
  py::cast(t).attr("register_hook")();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'register_hook' attaches
}
static void cpu_kernel(const at::Tensor &t) { py::cast(t).attr("register_hook")(); }
TORCH_LIBRARY(example, m) { m.def("any", &any_kernel); }
TORCH_LIBRARY_IMPL(example, CPU, m) { m.impl("other", &cpu_kernel); }

PYBIND11_MODULE(example, m) {
  m.def("first", &first).def("second", &second).def("describe", &describe);
  m.def("insists", &insists_on_the_cpu).def("only", &only_on_the_cpu);
  m.def("lambda", [](py::object ddp) { ddp.attr("register_comm_hook")(); });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'register_comm_hook' attaches
  // CHECK: attr("reducer").cast<c10d::Reducer &>()
}

// A hook is listed under each path that reaches it.
// AUDIT:      ### first
// AUDIT:      exports.cpp:6: register\_hook (untyped)
// AUDIT-EMPTY:
// AUDIT-NEXT: ### second
// AUDIT:      exports.cpp:6: register\_hook (untyped)
// AUDIT-NOT:  ### describe
// AUDIT:      ## Comm hooks
// AUDIT:      register\_comm\_hook: unknown.** It is a Python callable
