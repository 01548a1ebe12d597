/// \file
/// Tests for a concrete module class, on a value that may be wrapped.

#ifndef TORCH_TIDY_LIB_DOMAINS_PYTHON_WRAPPEDTESTS_H
#define TORCH_TIDY_LIB_DOMAINS_PYTHON_WRAPPEDTESTS_H

#include "lib/domains/python/Objects.h"
#include "lib/domains/python/TypeTests.h"

namespace torch_tidy {

/// Tells whether a test's subject was taken out of its Python wrapper.
class Unwrapping {
public:
  /// \p Ways are the attributes that lead into a wrapper.
  Unwrapping(const Trace &Seen, std::vector<llvm::StringRef> Ways);

  /// Whether it comes from outside, and nothing has looked for a wrapper.
  bool mayBeWrapped(const Found<PythonTypeTest> &Test) const;

private:
  std::vector<llvm::StringRef> Ways;
  /// The objects that each activation asks for one of the ways.
  llvm::DenseSet<std::pair<const Activation *, uint64_t>> Asked;
  /// The activations that a root leads to, by callers that probe for none.
  llvm::DenseSet<const Activation *> Unprobed;
};

struct WrappedPythonTest {
  Site At;
  Symbol Wanted;
};
std::vector<WrappedPythonTest>
findWrappedPythonTests(const PythonDomain &Python, const Trace &Seen);

struct WrappedCppTest {
  Site At;
  Symbol Wanted, Held; ///< The names of the classes.
  const Wrapper *Configured = nullptr;
  const Function *Wraps = nullptr; ///< If it is known.
  const Trail *Calls = nullptr;
};
std::vector<WrappedCppTest> findWrappedCppTests(const PythonDomain &Python,
                                                const Trace &Seen);

} // namespace torch_tidy

#endif
