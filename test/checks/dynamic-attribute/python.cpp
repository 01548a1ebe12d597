// RUN: check-both-ways %s %{flags} | %{expect}
#include <torch/extension.h>

struct Net : torch::nn::Module {
  double rate = 0;
};

double through_python(std::shared_ptr<Net> net, py::object maybe, py::object foreign) {
  py::object wrapped = py::cast(net);
  double rate = wrapped.attr("rate").cast<double>();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'rate'
  // CHECK: note: keep it in a typed member in Net{{.*}} already has a member called 'rate'
  PyObject_GetAttrString(wrapped.ptr(), "depth");
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'depth'
  wrapped.attr("__class__");
  if (py::isinstance<Net>(maybe))
    py::getattr(maybe, "width");
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'width'
  else
    maybe.attr("width");
  return rate + foreign.attr("rate").cast<double>();
}
