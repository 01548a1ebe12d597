// A guard counts on just the paths that it ends, and a subclass is followed
// through whatever holds it.
// RUN: check-both-ways %s %{flags} | %{expect}
#include <ATen/TensorSubclassLikeUtils.h>
#include <torch/extension.h>

static void raw(const at::Tensor &t) { t.data_ptr(); }
static bool is_plain(const at::Tensor &t) { return !t.unsafeGetTensorImpl()->is_python_dispatch(); }
static void require_plain(const at::Tensor &t) { TORCH_CHECK(is_plain(t)); }
static void validate(const at::Tensor &t) { require_plain(t); }

void deep_guard(at::Tensor t) {
  validate(t);
  raw(t);
}
void same_flag(at::Tensor t, bool fast) {
  if (fast)
    validate(t);
  if (fast)
    raw(t);
}
void indexed(std::vector<at::Tensor> all) {
  for (size_t i = 0; i < all.size(); ++i)
    validate(all[i]);
  raw(all[0]);
}
void in_a_range(at::TensorList all) {
  for (auto i : c10::irange(all.size()))
    validate(all[i]);
  raw(all[0]);
}
void whole_list(at::TensorList all) {
  TORCH_CHECK(!at::areAnyTensorSubclassLike(all));
  raw(all[0]);
}
void exact(py::handle value) {
  if (THPVariable_CheckExact(value.ptr()))
    raw(THPVariable_Unpack(value.ptr()));
}
void replaced(at::Tensor t) {
  t = at::zeros({t.size(0)});
  raw(t);
}
static void maybe_raw(const at::Tensor &t, bool fast) {
  if (fast)
    raw(t);
}
void slow_path(at::Tensor t) { maybe_raw(t, false); }

void other_flag(at::Tensor t, bool check) {
  if (check)
    validate(t);
  raw(t);
}
void only_counts(std::vector<at::Tensor> all) {
  int subclasses = 0;
  for (const auto &t : all)
    subclasses += at::isTensorSubclassLike(t);
  raw(all[0]);
}
void other_key(at::Tensor t) {
  TORCH_CHECK(!t.key_set().has(c10::DispatchKey::Conjugate));
  raw(t);
}
struct Launch {
  at::Tensor input;
  void run() const { raw(input); }
};
void in_a_member(at::Tensor t) { Launch{t}.run(); }
void in_a_tuple(at::Tensor t) { raw(std::get<1>(t.sort())); }
void in_parallel(at::Tensor t) {
  at::parallel_for(0, 8, 1, [&](int64_t, int64_t) { raw(t); });
}
void unpacked(py::handle value) { raw(THPVariable_Unpack(value.ptr())); }
void in_a_python_list(py::list all) {
  for (py::handle item : all)
    raw(item.cast<at::Tensor>());
}

PYBIND11_MODULE(example, m) {
  m.def("deep_guard", &deep_guard);
  m.def("same_flag", &same_flag);
  m.def("indexed", &indexed);
  m.def("in_a_range", &in_a_range);
  m.def("whole_list", &whole_list);
  m.def("exact", &exact);
  m.def("replaced", &replaced);
  m.def("slow_path", &slow_path);

  m.def("other_flag", &other_flag);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'other_flag' lets
  m.def("only_counts", &only_counts);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'only_counts' lets
  m.def("other_key", &other_key);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'other_key' lets
  m.def("in_a_member", &in_a_member);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'in_a_member' lets
  m.def("in_a_tuple", &in_a_tuple);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'in_a_tuple' lets
  m.def("in_parallel", &in_parallel);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'in_parallel' lets
  m.def("unpacked", &unpacked);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'unpacked' lets
  m.def("in_a_python_list", &in_a_python_list);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'in_a_python_list' lets
}
