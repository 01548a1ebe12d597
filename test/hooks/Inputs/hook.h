// What the hooks of these tests share. HOOK defines a class and its runHook.
#pragma once
#include <torch/torch.h>

#include <torch/csrc/distributed/c10d/reducer.hpp>

using Future = c10::ivalue::Future;
using Result = c10::intrusive_ptr<Future>;
using Group = c10::intrusive_ptr<c10d::ProcessGroup>;
using Tensors = std::vector<at::Tensor>;

struct Base : c10d::CppCommHookInterface<Group> {
  explicit Base(Group group) : CppCommHookInterface(group), size_(group->getSize()) {}

protected:
  int size_;
};

#ifndef ENROL
#define ENROL(Name)
#endif

#define HOOK(Name)                                                             \
  struct Name : Base {                                                         \
    using Base::Base;                                                          \
    Result runHook(c10d::GradBucket &bucket) override;                         \
  };                                                                           \
  ENROL(Name)                                                                  \
  Result Name::runHook(c10d::GradBucket &bucket)

inline Result pending() { return c10::make_intrusive<Future>(c10::TensorType::get()); }

inline Result ready(const at::Tensor &tensor) {
  Result future = pending();
  future->markCompleted(tensor);
  return future;
}

inline at::Tensor first(Future &done) { return done.value().toTensorVector()[0]; }

inline void divide(at::Tensor tensor, int size) { tensor.div_(size); }
inline void rebind(at::Tensor tensor, int size) { tensor = tensor / size; }
inline at::Tensor quotient(const at::Tensor &tensor, double size) { return tensor / size; }
