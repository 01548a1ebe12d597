/// \file
/// Where a class that stands in for another shows through.

#ifndef TORCH_TIDY_LIB_DOMAINS_PYTHON_STANDINS_H
#define TORCH_TIDY_LIB_DOMAINS_PYTHON_STANDINS_H

#include "lib/config/Config.h"
#include "lib/link/Program.h"
#include "lib/link/Trace.h"

namespace torch_tidy {

struct Escapes {
  struct Test {
    Site At;
    Symbol Wanted; ///< The name of the class.
  };
  struct Result {
    Site At;
    Symbol Function; ///< As Python calls it.
    Symbol Given;    ///< The name of the class.
  };

  std::vector<Test> Tests;     ///< Those that reject the stand-in.
  std::vector<Result> Results; ///< Bound functions that give the wrong class.
};

Escapes findEscapes(const Program &Code, const Trace &Seen,
                    const StandIn &Pair);

/// bind_module gives Python a wrapper class, with the C++ module inside.
Escapes findBoundModuleEscapes(const Program &Code, const Trace &Seen);

} // namespace torch_tidy

#endif
