// RUN: check-both-ways %s %{flags} | %{expect}
#include <ATen/TensorSubclassLikeUtils.h>
#include <torch/extension.h>

template <typename T> void kernel(const at::Tensor &t) { t.accessor<T, 1>(); }
void dispatched(at::Tensor input) {
  AT_DISPATCH_FLOATING_TYPES(input.scalar_type(), "k", [&] { kernel<scalar_t>(input); });
}
void guards_only_one(at::Tensor a, c10::optional<at::Tensor> b) {
  TORCH_CHECK(!at::isTensorSubclassLike(a));
  a.data_ptr();
  b->data_ptr();
}
void list(std::vector<at::Tensor> all) {
  for (const auto &t : all)
    t.data_ptr<float>();
}
void raw(const at::Tensor &t) { t.data_ptr(); }

static void require_plain(const at::Tensor &t) {
  TORCH_CHECK(!t.key_set().has(c10::DispatchKey::Python));
}
void guarded_by_a_helper(at::Tensor t) {
  require_plain(t);
  raw(t.contiguous());
}
at::Tensor falls_back(at::Tensor t) {
  if (at::isTensorSubclassLike(t))
    return t * 2;
  raw(t);
  return t;
}
void guarded_list(std::vector<at::Tensor> all) {
  for (const auto &t : all)
    require_plain(t);
  list(all);
}
void own_buffer(at::Tensor t) { raw(at::empty({t.size(0)}, t.options())); }

struct Whole {};
struct Half {};

PYBIND11_MODULE(example, m) {
  m.def("dispatched", &dispatched);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'dispatched' lets a tensor subclass passed as 'input' reach accessor()
  // CHECK: note: {{.*}}calls 'kernel' here
  // CHECK: note: its memory is taken here
  m.def("guards_only_one", guards_only_one);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}}passed as 'b'
  m.def("list", py::overload_cast<std::vector<at::Tensor>>(&list));
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'list'
  m.def("lambda", [](py::object t) { raw(t.cast<at::Tensor>()); });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'lambda'
  m.def("guarded_by_a_helper", &guarded_by_a_helper);
  m.def("falls_back", &falls_back);
  m.def("guarded_list", &guarded_list);
  m.def("own_buffer", &own_buffer);
  py::class_<Whole>(m, "Whole")
      .def("__tensor_flatten__", [](Whole &) {})
      .def_static("__tensor_unflatten__", [] {});
  py::class_<Half>(m, "Half").def_static("__tensor_unflatten__", [] {});
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: Half binds __tensor_unflatten__ but not __tensor_flatten__
}

struct Differentiable : torch::autograd::Function<Differentiable> {
  static at::Tensor forward(torch::autograd::AutogradContext *, at::Tensor t) {
    raw(t);
    return t;
  }
  static torch::autograd::variable_list backward(torch::autograd::AutogradContext *,
                                                 torch::autograd::variable_list);
};
at::Tensor differentiable(at::Tensor t) { return Differentiable::apply(t); }
static auto registry = torch::RegisterOperators().op("example::old_style", &differentiable);
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'example::old_style'
// CHECK: note: 'differentiable' calls 'Differentiable::forward' here

TORCH_LIBRARY(example, m) {
  m.def("keyless(Tensor t) -> ()", &raw);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'keyless'
  m.def("declared(Tensor t) -> ()");
  m.impl("declared", torch::dispatch(c10::DispatchKey::CPU, &raw));
  m.impl("declared", c10::DispatchKey::CUDA, &raw);
}
TORCH_LIBRARY_IMPL(example, CompositeExplicitAutograd, m) {
  m.impl("composite", TORCH_FN(raw));
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'composite'
}
TORCH_LIBRARY_IMPL(example, CPU, m) { m.impl("back_end", TORCH_FN(raw)); }
