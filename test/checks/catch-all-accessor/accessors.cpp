// RUN: check-both-ways %s %{flags} | %{expect}
#include <torch/extension.h>

#include <any>

using Anything = std::any;

struct Policy : torch::nn::Module {
  virtual const Anything &option(const char *key) const;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'option' hands out any member of Policy by name
  // CHECK: note: declare 'float entropy', which is used here
  template <typename T> T *find(std::string_view key);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'find'
  template <typename T> T get_or(const std::string &key, T fallback) { return fallback; }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'get_or'
  // CHECK: note: declare 'int horizon'
  c10::optional<py::object> lookup(const std::string &key, bool strict = false);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'lookup'

  c10::IValue forward(const std::string &text);
  c10::IValue invoke(const std::string &method, int64_t times);
  torch::Tensor embedding(const std::string &word);
  static c10::IValue load(const std::string &path);
  template <typename M> M add(const std::string &name, M module) {
    return register_module(name, module);
  }
};

struct Greedy : Policy {
  const Anything &option(const char *key) const override;
};

float uses(Greedy &policy) {
  return std::any_cast<float>(policy.option("entropy")) * policy.get_or("horizon", 3);
}

template <typename T> struct Pool : torch::nn::Cloneable<Pool<T>> {
  void *slot(const std::string &name);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'slot'
  T element(const std::string &name);
};

struct Stage {};
struct Resize : Stage {
  py::object operator[](const std::string &name);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'operator[]'
};
struct Options {
  std::any get(const std::string &name);
};

struct PyPolicy {
  PyObject_HEAD
  std::shared_ptr<Policy> policy;
};
static PyObject *any_attribute(PyObject *self, PyObject *name) {
  return reinterpret_cast<PyPolicy *>(self)->policy ? name : nullptr;
}
static PyObject *other_attribute(PyObject *self, PyObject *name) { return name; }
PyType_Slot slots[] = {{Py_tp_getattro, (void *)any_attribute}, {0, nullptr}};
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: tp_getattro lets Python use any name on Policy

void define(PyTypeObject &policy, PyTypeObject &plain, PyTypeObject &other, py::module_ m) {
  policy.tp_getattro = any_attribute;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: tp_getattro
  plain.tp_getattro = PyObject_GenericGetAttr;
  other.tp_getattro = other_attribute;
  py::class_<Resize> resize(m, "Resize", py::dynamic_attr());
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: dynamic_attr()
  resize.def("__getattr__", [](Resize &, const std::string &) { return 0; });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: __getattr__
  py::class_<Options>(m, "Options", py::dynamic_attr());
}
