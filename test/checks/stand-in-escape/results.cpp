// RUN: check-both-ways %s %{flags} | %{expect}
#include <torch/extension.h>

struct Node {
  virtual ~Node() = default;
};
struct Shape : Node {};
struct SymbolicShape : Node {};

static std::shared_ptr<Node> make(bool symbolic) {
  if (symbolic)
    return std::make_shared<SymbolicShape>();
  return std::make_shared<Shape>();
}

class Tracer {
public:
  std::shared_ptr<Node> last() const { return last_; }

private:
  std::shared_ptr<Node> last_ = make(true);
};

bool known_to_be_real() { return dynamic_cast<Shape *>(make(false).get()); }

PYBIND11_MODULE(example, m) {
  m.def("both", [] { return std::vector<std::shared_ptr<Node>>{make(false), make(true)}; });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'both' hands Python the stand-in SymbolicShape
  m.def("cast", [] { return py::cast(make(true)); });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'cast' hands Python the stand-in SymbolicShape
  m.def("real", [] { return py::cast(make(false)); });
  py::class_<Tracer>(m, "Tracer").def_property_readonly("last", &Tracer::last);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'last' hands Python the stand-in SymbolicShape
}
