#ifndef TORCH_TIDY_LIB_DOMAINS_GPU_GPUDOMAIN_H
#define TORCH_TIDY_LIB_DOMAINS_GPU_GPUDOMAIN_H

#include "lib/config/Config.h"
#include "lib/domains/gpu/Futures.h"
#include "lib/domains/gpu/Placement.h"
#include "lib/link/Rules.h"
#include <deque>

namespace torch_tidy {

/// What the rules for devices and hooks need to know.
struct GpuDomain final : Domain {
  GpuDomain(const Program &Code, const GpuOptions &Options)
      : Code(Code), Options(Options) {}

  bool watches(const CppType &T) override {
    return Code.argument(T).Name.text() == FutureClass ||
           T.Name.text() == DeviceTypeEnum;
  }
  std::optional<Value> observe(Frame &Run, Symbol Name, Symbol FieldId,
                               const CppType &T, const Value &Held) override {
    if (T.Is == CppType::Enum && Held.only<Unknown>())
      return supposedDeviceType(Held);
    return std::nullopt;
  }
  void returning(Frame &Run, const Value &Item) override {
    if (Run.Now.F && isRunHook(Code, *Run.Now.F))
      handToReducer(Run, Item);
  }

  const Program &Code;
  const GpuOptions &Options;
  /// For the functions of libraries that gpu.hook-names lists.
  std::deque<Row> ConfiguredRows;
};

} // namespace torch_tidy

#endif
