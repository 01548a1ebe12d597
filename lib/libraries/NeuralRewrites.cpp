/// \file
/// The ways to change what a module holds, other than by registering in it.
/// None is followed: each makes the names that it can reach uncertain.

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

constexpr char Module[] = "torch::nn::Module";

// clang-format off
constexpr Row Rows[] = {
  {Module, "<assign>", exchangeWhole},
  {"std", "swap exchange", exchangeWhole},
  {Module, ".parameters_", reachInto, "parameter"},
  {Module, ".buffers_", reachInto, "buffer"},
  {Module, ".children_", reachInto},
};
// clang-format on

void addNeuralRewrites(Rules &Meanings) { Meanings.add(Rows); }

} // namespace torch_tidy
