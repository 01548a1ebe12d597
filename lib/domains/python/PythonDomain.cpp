#include "lib/domains/python/PythonDomain.h"
#include "lib/domains/registry/Accesses.h"

using namespace llvm;

namespace torch_tidy {

bool PythonDomain::isModule(Symbol Id) const {
  // A script module has no C++ members to go by.
  return isModuleClass(Code, Options, Id) &&
         !Code.findBase(Code.type(Id), "torch::jit::Object");
}

const Wrapper *PythonDomain::wrapperOf(Symbol Id) const {
  for (const Wrapper &Configured : Options.Wrappers)
    if (derivesFromNamed(Code, Id, Configured.Class))
      return &Configured;
  return nullptr;
}

} // namespace torch_tidy
