// One extension with the bad and the good examples of five pages. Each example
// has a namespace, inside which its #includes find nothing left to do.
#include <ATen/TensorSubclassLikeUtils.h>
#include <torch/csrc/distributed/c10d/reducer.hpp>
#include <torch/csrc/jit/ir/ir.h>
#include <torch/extension.h>
#include <torch/version.h>

#if TORCH_VERSION_MAJOR < 2
// CppCommHookInterface calls this, which libtorch 1.13 does not export.
at::Tensor c10d::detail::parseCppCommHookResult(const c10::IValue &Result) {
  return Result.toTensorVector().at(0);
}
#endif

static void bindAll(py::module_ All);
PYBIND11_MODULE(examples, All) { bindAll(All); }

#undef PYBIND11_MODULE
#define PYBIND11_MODULE(Name, Variable) void bind(py::module_ Variable)

namespace bad {
#include "torch-cast-blind-pattern/bad.cpp"
#include "torch-comm-hook-contract/bad.cpp"
#include "torch-stand-in-escape/bad.cpp"
#include "torch-wrapped-type-test/bad.cpp"
namespace subclass {
#include "torch-unguarded-tensor-subclass/bad.cpp"
}
} // namespace bad

namespace good {
#include "torch-cast-blind-pattern/good.cpp"
#include "torch-comm-hook-contract/good.cpp"
#include "torch-stand-in-escape/good.cpp"
#include "torch-wrapped-type-test/good.cpp"
namespace subclass {
#include "torch-unguarded-tensor-subclass/good.cpp"
}
} // namespace good

template <typename Hook>
static void attach(c10d::Reducer &Reducer, c10d::ProcessGroup &Group) {
  auto Shared = c10::intrusive_ptr<c10d::ProcessGroup>::reclaim_copy(&Group);
  Reducer.register_comm_hook(std::make_unique<Hook>(Shared));
}

#define BIND(Side)                                                             \
  {                                                                            \
    py::module_ Part = All.def_submodule(#Side);                               \
    Part.def("is_fusible", &Side::is_fusible);                                 \
    Part.def("attach_hook", &attach<Side::Hook>);                              \
    Part.def("needs_sigmoid", &Side::needs_sigmoid);                           \
    Side::bind(Part);                                                          \
    Side::subclass::bind(Part);                                                \
  }

static void bindAll(py::module_ All) {
  BIND(bad)
  BIND(good)
  // The other ways to a tensor's memory.
  All.def("addresses", [](at::Tensor Given) {
    std::function<const void *()> Ways[] = {
        [&] { return Given.storage().data(); },
        [&] { return Given.storage().data_ptr().get(); },
        [&] { return Given.unsafeGetTensorImpl()->data(); }};
    std::vector<bool> Found;
    for (auto &Way : Ways)
      try {
        Found.push_back(Way() != nullptr);
      } catch (const c10::Error &) {
        Found.push_back(false);
      }
    return Found;
  });
}
