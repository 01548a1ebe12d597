// Gives Python each hook, by its name.
#include <torch/extension.h>
#include <torch/version.h>

#include <torch/csrc/distributed/c10d/reducer.hpp>

#if TORCH_VERSION_MAJOR < 2
// CppCommHookInterface calls this, which libtorch 1.13 does not export.
at::Tensor c10d::detail::parseCppCommHookResult(const c10::IValue &result) {
  return result.isTensor() ? result.toTensor() : result.toTensorVector().at(0);
}
#endif

using Maker = c10d::CommHookInterface *(*)(c10::intrusive_ptr<c10d::ProcessGroup>);
static std::map<std::string, Maker> makers;

#define ENROL(Name)                                                            \
  static Maker Name##Maker = makers[#Name] =                                   \
      [](Group group) -> c10d::CommHookInterface * { return new Name(group); };

#include "../written.cpp"
#include "generated.cpp"

PYBIND11_MODULE(hooks, module) {
  module.def("names", [] {
    std::vector<std::string> names;
    for (const auto &entry : makers)
      names.push_back(entry.first);
    return names;
  });
  module.def("attach", [](const std::string &name, c10d::Reducer &reducer, c10d::ProcessGroup &group) {
    reducer.register_comm_hook(
        std::unique_ptr<c10d::CommHookInterface>(makers.at(name)(Group::reclaim_copy(&group))));
  });
}
