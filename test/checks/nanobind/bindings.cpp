// REQUIRES: nanobind
// RUN: check-both-ways %s %{flags} -isystem %{nanobind} | %{expect}
#include <nanobind/nanobind.h>
#include <torch/torch.h>

namespace nb = nanobind;
namespace nn = torch::nn;

bool by_class(nb::object model) {
  return nb::isinstance(model, nb::module_::import_("torch").attr("nn").attr("Linear"));
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this test for torch.nn.Linear fails once
}
bool by_type(nb::object model) {
  return model.type().is(nb::type<nn::LinearImpl>());
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this test for torch::nn::LinearImpl
}
bool by_trying(nb::object model) {
  nn::LinearImpl *layer = nullptr;
  return nb::try_cast(model, layer);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this test for torch::nn::LinearImpl
}
bool unwrapped(nb::object model) {
  while (nb::hasattr(model, "_orig_mod"))
    model = model.attr("_orig_mod");
  return nb::isinstance<nn::LinearImpl>(model);
}

struct Shape {};
struct SymbolicShape {};
struct Net : nn::Module {};

static void attach(nb::object weight) {
  weight.attr("register_hook")();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'register_hook' attaches a hook by name on a GPU path
}
static void address(nb::handle value) {
  at::Tensor tensor;
  if (nb::try_cast(value, tensor))
    tensor.data_ptr();
}

NB_MODULE(example, m) {
  m.def("attach", &attach);
  m.def("address", &address);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'address' lets a tensor subclass
  // CHECK: note: in 'address', write TORCH_CHECK(!at::isTensorSubclassLike(tensor))
  m.def("find", [](SymbolicShape &shape) { return nb::find(shape); });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'find' hands Python the stand-in SymbolicShape
  nb::class_<Net>(m, "Net", nb::dynamic_attr());
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}}dynamic_attr
}
