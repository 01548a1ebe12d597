#include "lib/domains/gpu/Placement.h"

namespace torch_tidy {

Condition isPlaced(Condition InFact, bool OnGpu) {
  Condition Yes = OnGpu ? supposing::allOnGpu() : supposing::noGpu();
  Condition No = OnGpu ? supposing::noGpu() : supposing::allOnGpu();
  return Yes | (~No & InFact);
}

Value supposedDeviceType(const Value &InFact) {
  return Value::choice(
      supposing::allOnGpu(), Integer{CudaType},
      Value::choice(supposing::noGpu(), Integer{CpuType}, InFact));
}

} // namespace torch_tidy
