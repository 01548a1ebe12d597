/// \file
/// Tests of a C++ object's class, as they are written and as they are run.

#ifndef TORCH_TIDY_LIB_DOMAINS_PYTHON_TYPETESTS_H
#define TORCH_TIDY_LIB_DOMAINS_PYTHON_TYPETESTS_H

#include "lib/domains/python/PythonDomain.h"
#include "lib/link/Trace.h"
#include "llvm/ADT/DenseSet.h"

namespace torch_tidy {

/// A downcast that can give null, or a comparison with `typeid(T)`.
struct WrittenTest {
  Site At;                        ///< The node that names the type.
  const Node *Whole = nullptr;    ///< The cast, or the comparison.
  const Node *Examines = nullptr; ///< The call whose operand is the subject.
  const CppType *Wanted = nullptr;
  bool IsExact = false; ///< A derived class does not pass.
};

/// The test that \p Whole is, if it is one.
std::optional<WrittenTest> asTypeTest(const Program &Code, const Function &F,
                                      const Node &Whole);

/// A fact: a cast or a `typeid` looks at the class of an object.
struct Examined {
  struct Object {
    ObjectId Id = 0;
    Symbol Class;
    bool IsExact = false;
    const Maker *Made = nullptr;
  };

  std::vector<Object> Objects; ///< What it may be.
  bool MayBeOther = false;
  /// Of one of them. A loop that peels wrappers leaves others that stand for
  /// it.
  bool WasAskedForWrapper = false;
};

/// Records that the call at this node examines what \p Subject leads to.
void examine(Frame &Run, const Value &Subject);

/// One run of a test.
struct TestRun {
  WrittenTest Test;
  Found<Examined> Subject;
};
std::vector<TestRun> findTestRuns(const Program &Code, const Trace &Seen,
                                  Trace::Standing Least);

/// A test of a module for a holder, which no module is.
struct HolderTest {
  const Function *In = nullptr;
  Location Where;
  const CppType *Holder = nullptr, *Held = nullptr;
  /// The holder's name, if the held class can take its place there.
  Location Replaceable;
};
std::vector<HolderTest> findHolderTests(const PythonDomain &Python);

} // namespace torch_tidy

#endif
