/// \file
/// Module classes on which Python can use any name.

#ifndef TORCH_TIDY_LIB_DOMAINS_PYTHON_OPENCLASSES_H
#define TORCH_TIDY_LIB_DOMAINS_PYTHON_OPENCLASSES_H

#include "lib/domains/python/PythonDomain.h"
#include "lib/link/Trace.h"

namespace torch_tidy {

struct OpenClass {
  const Function *In = nullptr;
  Location Where;
  Symbol Class; ///< Its id.
  Symbol Means; ///< As the code has it: "__getattr__", "dynamic_attr()".
  bool IsTypeSlot = false;
};

std::vector<OpenClass> findOpenClasses(const PythonDomain &Python,
                                       const Trace &Seen);

} // namespace torch_tidy

#endif
