#ifndef TORCH_TIDY_LIB_DOMAINS_PYTHON_PYTHONDOMAIN_H
#define TORCH_TIDY_LIB_DOMAINS_PYTHON_PYTHONDOMAIN_H

#include "lib/config/Config.h"
#include "lib/domains/python/Accessors.h"
#include "lib/link/Rules.h"

namespace torch_tidy {

/// What the rules for Python, accessors and type tests need to know.
struct PythonDomain final : Domain {
  PythonDomain(const Program &Code, const Config &Options)
      : Code(Code), Options(Options), CatchAlls(Code, Options) {}

  /// Whether \p Id is a module class of libtorch's, or one that is configured.
  bool isModule(Symbol Id) const;
  /// The configured wrapper that the class \p Id is, or null.
  const Wrapper *wrapperOf(Symbol Id) const;

  const Program &Code;
  const Config &Options;
  const Accessors CatchAlls;
};

} // namespace torch_tidy

#endif
