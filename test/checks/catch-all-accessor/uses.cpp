// RUN: check-both-ways %s %{flags} | %{expect}
#include <torch/extension.h>

struct Encoder : torch::nn::Module {
  c10::IValue state(const std::string &name) const;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'state' hands out any member of Encoder by name, as c10::IValue
  // CHECK: note: declare 'torch::Tensor cache'
  // CHECK: note: declare 'double gain'
  template <typename T> T field(const char *name) const;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'field'
  // CHECK: note: declare 'int layers'
};

template <typename T> T Encoder::field(const char *name) const { return T(); }

double uses(const Encoder &encoder) {
  c10::IValue kept = encoder.state("gain");
  encoder.state("cache").toTensor();
  return kept.toDouble() * encoder.field<int>("layers");
}

// Only its size tells which class this type is for.
struct PyEncoder {
  PyObject_HEAD
  std::shared_ptr<Encoder> encoder;
};
static PyObject *any_attribute(void *, PyObject *name) { return name; }

void define(PyTypeObject &type) {
  type.tp_basicsize = sizeof(PyEncoder);
  type.tp_getattro = (getattrofunc)any_attribute;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: tp_getattro lets Python use any name on Encoder
}
