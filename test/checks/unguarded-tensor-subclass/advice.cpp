// RUN: check-both-ways %s %{flags} | %{expect}
#include <ATen/TensorSubclassLikeUtils.h>
#include <torch/extension.h>

void *memory_of_box(py::handle box);
static void *memory_of(py::handle value, py::handle box_type) {
  if (py::isinstance(value, box_type))
    return memory_of_box(value);
  at::Tensor plain = value.cast<at::Tensor>();
  return plain.contiguous().data_ptr();
}

static void unwraps(py::object t) {
  if (py::hasattr(t, "_local_tensor"))
    t = t.attr("_local_tensor");
  t.cast<at::Tensor>().data_ptr();
}
static void unwraps_by_class(py::object t) {
  if (py::isinstance(t, py::module_::import("torch.distributed.tensor").attr("DTensor")))
    t = t.attr("to_local")();
  t.cast<at::Tensor>().data_ptr();
}

// The advice, taken.
static void advised(c10::optional<at::Tensor> bias, std::vector<at::Tensor> all) {
  TORCH_CHECK(!bias || !at::isTensorSubclassLike(*bias));
  TORCH_CHECK(!at::areAnyTensorSubclassLike(all));
  bias->data_ptr();
  all[0].data_ptr();
}

PYBIND11_MODULE(example, m) {
  m.def("boxed", [](py::handle value) { memory_of(value, py::none()); });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'boxed'
  // CHECK: note: in 'memory_of', write TORCH_CHECK(!at::isTensorSubclassLike(plain)) before its memory is taken
  m.def("optional", [](c10::optional<at::Tensor> bias) { bias->data_ptr(); });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'optional'
  // CHECK: begin it with TORCH_CHECK(!bias || !at::isTensorSubclassLike(*bias))
  m.def("list", [](std::vector<at::Tensor> all) { all[0].data_ptr(); });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'list'
  // CHECK: begin it with TORCH_CHECK(!at::areAnyTensorSubclassLike(all))
  m.def("unwraps", &unwraps).def("unwraps_by_class", &unwraps_by_class).def("advised", &advised);

  m.def("storage", [](at::Tensor t) { t.storage().data(); });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'storage' {{.*}} reach data()
  m.def("data_ptr", [](at::Tensor t) { t.storage().data_ptr(); });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'data_ptr' {{.*}} reach data_ptr()
  m.def("impl", [](at::Tensor t) { t.unsafeGetTensorImpl()->data(); });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'impl' {{.*}} reach data()
  m.def("typed", [](at::Tensor t) { t.data<float>(); });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'typed' {{.*}} reach data()
  m.def("sizes", [](at::Tensor t) { return t.data().numel() + t.storage().nbytes(); });
}
