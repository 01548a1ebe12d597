// RUN: check-both-ways %s %{flags} | %{expect}
// RUN: prove-fixes unsafe %s %t %{flags} | FileCheck --check-prefix=UNSAFE %s
#include <torch/extension.h>

namespace nn = torch::nn;

static py::object layer(const char *name) { return py::module_::import("torch").attr("nn").attr(name); }

void python_tests(py::object model, PyObject *raw) {
  py::isinstance(model.attr("criterion"), py::make_tuple(layer("MSELoss"), layer("L1Loss")));
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this test for torch.nn.MSELoss fails once torch.compile or DDP has wrapped
  py::type::of(model).is(layer("Linear"));
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this test for torch.nn.Linear
  PyObject_IsInstance(raw, PyObject_GetAttrString(PyImport_ImportModule("torch.nn"), "LSTM"));
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this test for torch.nn.LSTM
  py::isinstance<nn::LinearImpl>(model);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this test for torch::nn::LinearImpl
}

static py::object unwrap(py::object m) {
  while (py::hasattr(m, "_orig_mod"))
    m = m.attr("_orig_mod");
  return m;
}
static bool is_linear(py::object m) { return py::isinstance(m, layer("Linear")); }

// One function each, as unwrapping excuses the other tests in its function.
void unwrapped(py::object model) { is_linear(unwrap(model)); }
void inner(py::object other) { py::isinstance(other.attr("module"), layer("Linear")); }
void just_made(py::object model) { py::isinstance(layer("Linear")(1, 1), layer("Linear")); }
void no_layer(py::object model) {
  py::isinstance(model, layer("Parameter"));
  py::isinstance<py::dict>(model);
}
void every_module(py::object model) {
  for (py::handle child : model.attr("modules")())
    py::isinstance(child, layer("Dropout"));
}

struct Traced : nn::Module {
  explicit Traced(std::shared_ptr<nn::Module> module) : inner(module) {}
  std::shared_ptr<nn::Module> inner;
};

static bool is_dropout(std::shared_ptr<nn::Module> module) {
  return std::dynamic_pointer_cast<nn::DropoutImpl>(module) != nullptr;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this test for torch::nn::DropoutImpl fails when the module is wrapped in Traced
  // CHECK: note: 'cpp_tests' calls 'is_dropout' here
}
static std::shared_ptr<nn::Module> peel(std::shared_ptr<nn::Module> module) {
  while (auto *traced = module->as<Traced>())
    module = traced->inner;
  return module;
}

void cpp_tests(std::shared_ptr<nn::Module> plain) {
  std::shared_ptr<nn::Module> wrapped = std::make_shared<Traced>(plain);
  is_dropout(wrapped);
  bool same = typeid(*wrapped) == typeid(nn::LinearImpl);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this test for torch::nn::LinearImpl
  peel(wrapped)->as<nn::Linear>();
  plain->as<nn::Linear>();
}

bool holders(nn::Module &module, std::shared_ptr<nn::Module> shared, nn::Linear holder) {
  if (dynamic_cast<const nn::Linear *>(&module))
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: torch::nn::Linear is a holder, and no module is one
  // UNSAFE: if (dynamic_cast<const torch::nn::LinearImpl *>(&module))
    return typeid(nn::ReLU) != typeid(module);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: torch::nn::ReLU is a holder
    // UNSAFE: return typeid(torch::nn::ReLUImpl) != typeid(module);
  std::shared_ptr<nn::Linear> kept = std::dynamic_pointer_cast<nn::Linear>(shared);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: torch::nn::Linear is a holder
  // UNSAFE: kept = std::dynamic_pointer_cast<nn::Linear>(shared);
  return typeid(holder) == typeid(nn::Linear);
}

bool holder_or_held(nn::Module &module) {
  if (typeid(module) == typeid(nn::Conv1d) || typeid(module) == typeid(nn::Conv1dImpl))
    return true;
  return typeid(module) == typeid(nn::Conv2d) || typeid(module) == typeid(nn::Conv1dImpl);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: torch::nn::Conv2d is a holder
}
