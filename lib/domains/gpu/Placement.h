/// \file
/// Whether there is a GPU, and what is on it. Tests of these are answered under
/// hypotheses, so a path's condition says whether it runs with a GPU, however
/// far the answer travelled, and no verdict turns on it.

#ifndef TORCH_TIDY_LIB_DOMAINS_GPU_PLACEMENT_H
#define TORCH_TIDY_LIB_DOMAINS_GPU_PLACEMENT_H

#include "lib/link/Value.h"

namespace torch_tidy {

namespace supposing {
inline Condition noGpu() { return Condition::of(FirstHypothesis); }
inline Condition aGpu() { return Condition::of(FirstHypothesis + 1); }
/// Each tensor is on the GPU.
inline Condition allOnGpu() { return Condition::of(FirstHypothesis + 2); }
} // namespace supposing

constexpr llvm::StringLiteral DeviceTypeEnum = "c10::DeviceType";
/// Some of its values, which are part of libtorch's binary interface.
enum : int64_t {
  CpuType = 0,
  CudaType = 1,
  HipType = 6,
  XpuType = 12,
  MpsType = 13
};

/// Where something is on a GPU, or else on the CPU, if it is so \p InFact.
Condition isPlaced(Condition InFact, bool OnGpu);
/// A device type that is not known, as each hypothesis has it.
Value supposedDeviceType(const Value &InFact);

/// A c10::Device that the code made. It is a clue, and proves nothing.
struct NamedDevice {
  enum Kind : uint8_t { Cpu, Gpu, ChosenAtRunTime };

  Kind Is = Cpu;
  Site Made; ///< Keeps tests of two devices apart.
};

/// A fact: the code uses a GPU.
struct GpuEvidence {
  Symbol Why;
};
/// A fact: the code asks for a GPU, or for the CPU.
struct GpuTest {
  Symbol Why;
  bool AsksForGpu = false;
};
/// A fact: a tensor is copied to the CPU.
struct MovedToCpu {};

} // namespace torch_tidy

#endif
