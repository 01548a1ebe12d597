/// \file
/// Calls that ask an object for its class, or for a member by name. These rules
/// only watch: others give the results.

#include "lib/domains/python/TypeTests.h"
#include "lib/libraries/Libraries.h"
#include "lib/libraries/Standard.h"
#include "lib/link/LibraryCall.h"
#include "lib/link/Shape.h"

using namespace llvm;

namespace torch_tidy {

static Ruling typeTest(LibraryCall &C) {
  if (C.written() && C.size() != 0)
    examine(C.Run, C[0].Item);
  return std::nullopt;
}

static Ruling projectCall(LibraryCall &C) {
  if (!C.written() || !C.hasObject() || C.size() < 2)
    return std::nullopt;
  if (const WrittenMethod *Accessor =
          C.Run.domain<PythonDomain>().CatchAlls.calledBy(*C.written())) {
    Value Name = textOf(C, 1);
    C.Run.record(AccessorUse{Accessor, C.type(0).Id, onlyString(Name),
                             Name.given() != 0});
  }
  return std::nullopt;
}

// clang-format off
constexpr Row TestRows[] = {
  {"<language>", "dynamic_cast typeid", typeTest},
  {"std", "dynamic_pointer_cast", typeTest},
  {"torch::nn::Module", "as", typeTest},
  {"torch::nn::AnyModule", "type_info", typeTest},
};
constexpr Row CallRows[] = {{"<project>", "*", projectCall}};
// clang-format on

void addReflection(Rules &Meanings) {
  Meanings.add(TestRows, /*Matters=*/true);
  Meanings.add(CallRows);
}

} // namespace torch_tidy
