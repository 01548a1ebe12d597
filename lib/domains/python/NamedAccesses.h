#ifndef TORCH_TIDY_LIB_DOMAINS_PYTHON_NAMEDACCESSES_H
#define TORCH_TIDY_LIB_DOMAINS_PYTHON_NAMEDACCESSES_H

#include "lib/domains/python/PythonDomain.h"
#include "lib/verify/NamedAccess.h"

namespace torch_tidy {

/// Adds the calls of catch-all accessors, and the uses of attributes on C++
/// modules that Python holds.
void listPythonAccesses(const PythonDomain &Python, const Trace &Seen,
                        std::vector<NamedAccess> &All);

} // namespace torch_tidy

#endif
