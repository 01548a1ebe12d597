// RUN: check-both-ways %s %{flags} | %{expect}
#include <torch/extension.h>

struct Node {
  virtual ~Node() = default;
};
struct Shape : Node {};
struct SymbolicShape : Node {
  std::shared_ptr<Shape> concrete() const;
  std::shared_ptr<SymbolicShape> copy() const { return nullptr; }
};

bool by_typeid(const Node &node) { return typeid(node) == typeid(Shape); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this test for Shape rejects its stand-in, SymbolicShape
bool in_python(py::handle value) { return py::isinstance<Shape>(value); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this test for Shape

static std::shared_ptr<Node> settle(std::shared_ptr<Node> node) {
  if (auto symbolic = std::dynamic_pointer_cast<SymbolicShape>(node))
    return symbolic->concrete();
  return node;
}
bool settled(std::shared_ptr<Node> node) { return dynamic_cast<Shape *>(settle(node).get()); }

static std::shared_ptr<Node> infer(bool tracing) {
  if (tracing)
    return std::make_shared<SymbolicShape>();
  return std::make_shared<Shape>();
}

struct Net : torch::nn::Module {
  torch::Tensor forward(torch::Tensor x) { return x; }
};
bool is_net(py::object value) {
  if (py::hasattr(value, "cpp_module"))
    value = value.attr("cpp_module");
  return py::isinstance<Net>(value);
}

PYBIND11_MODULE(example, m) {
  torch::python::bind_module<Net>(m, "Net");
  m.def("infer", [](bool tracing) { return infer(tracing); });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'infer' hands Python the stand-in SymbolicShape
  m.def("make_net", [] { return std::make_shared<Net>(); });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'make_net' hands Python a bare Net
  m.def("is_net", [](py::object value) { return py::isinstance<Net>(value); });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this test for Net rejects the wrapper
  m.def("concrete", [] { return infer(false); });
  py::class_<SymbolicShape>(m, "SymbolicShape").def("copy", &SymbolicShape::copy);
}
