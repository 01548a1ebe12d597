/// \file
/// The ways to change what a module holds, other than by registering in it.
/// None is followed: each makes the names that it can reach uncertain, or
/// leaves a member out of step with them.

#include "lib/domains/registry/Registry.h"
#include "lib/libraries/NeuralModules.h"

using namespace llvm;

namespace torch_tidy {

/// The operands that are modules take one another's place.
static Ruling exchangeWhole(LibraryCall &C) {
  for (size_t Index = 0; Index < C.size(); ++Index)
    if (C[Index].How == Passing::ByReference &&
        isNeuralModule(C.Run.Code, C.type(Index)))
      eachModule(
          C.Run, C.address(Index), C.type(Index), [&](ModuleRef Own) -> Value {
            for (MemberKind Kind : {MemberKind::Parameter, MemberKind::Buffer,
                                    MemberKind::Module, MemberKind::Element})
              forgetEntries(C.Run, Own, Kind);
            return {};
          });
  return std::nullopt;
}

static Ruling reachInto(LibraryCall &C) {
  eachSubject(C, [&](ModuleRef Own) -> Value {
    forgetEntries(C.Run, Own, kindOf(C));
    return {};
  });
  return std::nullopt;
}

/// Each tensor and holder that a layer has as a member, it has registered.
static Ruling assignMember(LibraryCall &C) {
  C.Run.each(C.address(0), [&](const Datum &Target) -> Value {
    const auto *Place = Target.as<Pointer>();
    if (Place && Place->Path.empty() && !C.Run.Code.findField(Place->Field) &&
        Place->Field.text().starts_with("torch::nn::") &&
        Place->Field.text().contains("Impl"))
      C.Run.record(AssignedInLayer{Place->Field, shapeOf(C.Run, C.read(1)),
                                   isTensorType(C.Run.Code, C.type(0))});
    return {};
  });
  return std::nullopt;
}

constexpr char Module[] = "torch::nn::Module";

// clang-format off
constexpr Row Rows[] = {
  {Module, "<assign>", exchangeWhole},
  {"at::TensorBase torch::nn::ModuleHolder", "<assign>", assignMember},
  {"std", "swap exchange", exchangeWhole},
  {Module, ".parameters_", reachInto, "parameter"},
  {Module, ".buffers_", reachInto, "buffer"},
  {Module, ".children_", reachInto},
};
// clang-format on

void addNeuralRewrites(Rules &Meanings) { Meanings.add(Rows); }

} // namespace torch_tidy
