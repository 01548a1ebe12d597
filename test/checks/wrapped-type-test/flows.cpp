// RUN: check-both-ways %s %{flags} | %{expect}
// RUN: prove-fixes unsafe %s %t %{flags} | FileCheck --check-prefix=UNSAFE %s
#include <torch/extension.h>

namespace nn = torch::nn;

static py::object layer(const char *name) { return py::module_::import("torch.nn").attr(name); }

// The class and the object each come through helpers, at any depth.
static bool is_a(py::handle m, const std::string &name) { return py::isinstance(m, layer(name.c_str())); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this test for torch.nn.GRU
template <int Depth> bool is_gru(py::handle m) {
  if constexpr (Depth == 0)
    return is_a(m, "GRU");
  else
    return is_gru<Depth - 1>(m);
}
bool deep(py::object model) { return is_gru<8>(model); }

void other_spellings(py::object model, PyObject *raw) {
  py::getattr(model, "__class__").is(layer("Conv2d"));
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this test for torch.nn.Conv2d
  PyObject_TypeCheck(raw, (PyTypeObject *)layer("Conv1d").ptr());
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this test for torch.nn.Conv1d
  bool same = Py_TYPE(raw) == (PyTypeObject *)layer("Conv3d").ptr();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this test for torch.nn.Conv3d
  for (py::handle child : model.attr("children")())
    py::isinstance(child, layer("ReLU"));
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this test for torch.nn.ReLU
}

static bool is_linear(py::object m) { return py::isinstance(m, layer("Linear")); }
py::object unwrap_elsewhere(py::object);

bool caller_probes(py::object m) { return !py::hasattr(m, "_orig_mod") && is_linear(m); }
bool out_of_sight(py::object m) { return is_linear(unwrap_elsewhere(m)); }
bool made_here(bool wanted) {
  py::object m;
  if (wanted)
    m = layer("Linear")(1, 1);
  return is_linear(m);
}
void named_modules(py::object model) {
  for (py::handle entry : model.attr("named_modules")())
    is_linear(entry.cast<py::tuple>()[1]);
  for (py::object child : model.attr("modules")().cast<std::vector<py::object>>())
    is_linear(child);
  for (auto at = py::iter(model.attr("modules")()); at != py::iterator::sentinel(); ++at)
    py::isinstance(*at, layer("Linear"));
}

struct Traced : nn::Module {
  explicit Traced(std::shared_ptr<nn::Module> module) : inner(module) {}
  std::shared_ptr<nn::Module> inner;
};
static std::shared_ptr<nn::Module> peel(std::shared_ptr<nn::Module> module) {
  while (auto *traced = module->as<Traced>())
    module = traced->inner;
  return module;
}
static bool is_relu(nn::Module &module) { return module.as<nn::ReLU>(); }

class Stack {
public:
  explicit Stack(bool trace) : top_(nn::ReLU().ptr()) {
    if (trace)
      top_ = std::make_shared<Traced>(top_);
  }
  bool peeled() const { return is_relu(*peel(top_)); }
  bool unpeeled() const { return top_->as<nn::ReLU>(); }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this test for torch::nn::ReLUImpl fails when the module is wrapped in Traced
  // CHECK: note: 'Stack::Stack' wraps it

private:
  std::shared_ptr<nn::Module> top_;
};

// Another instance of a template may need the name that is written.
template <typename T> bool holds(nn::Module &module) { return dynamic_cast<T *>(&module); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: torch::nn::Linear is a holder
// UNSAFE: { return dynamic_cast<T *>(&module); }
bool instance(nn::Module &module) { return holds<nn::Linear>(module); }

bool compared(std::shared_ptr<nn::Module> module) {
  return std::dynamic_pointer_cast<nn::GELU>(module) != nullptr;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: torch::nn::GELU is a holder
  // UNSAFE: return std::dynamic_pointer_cast<torch::nn::GELUImpl>(module) != nullptr;
}
