#ifndef TORCH_TIDY_LIB_LINK_VERIFIER_H
#define TORCH_TIDY_LIB_LINK_VERIFIER_H

#include "lib/link/ScriptRules.h"

namespace torch_tidy {

/// What the bound models say of one access, over all of its callers.
struct Verdict {
  struct Failure {
    const BoundModel *Model; ///< Null for a C++ module.
    Fault Why;
    const Frame *Where; ///< The calls under which it fails.
    bool IsConditional;
  };

  std::vector<Failure> Failures; ///< At most one for each model.
  /// Why it is not proved right. Empty if it is, or if it fails.
  llvm::StringRef Doubt;
  /// The members of models that it reaches.
  std::vector<std::pair<const BoundModel *, Symbol>> Reached;

  bool isVerified() const { return Failures.empty() && Doubt.empty(); }
};

/// Proves accesses right or wrong: against the class for a C++ module, and
/// against one model at a time for a script module.
class Verifier {
public:
  Verifier(const Project &Code, const Models &Bound, const Layouts &Modules);

  static bool isScriptAccess(const Value &Term);
  const Verdict &verdict(const Function &F, const Access &Made);

  /// The calls and conversions in \p F that work on the result of \p Made.
  llvm::ArrayRef<const Access *> dependents(const Function &F,
                                            const Access &Made);

  /// The exceptions that a handler round \p At, or round a caller, copes with.
  uint8_t caughtAround(const Site &At, const Frame &Where) const;

private:
  void findInvokers();
  Evaluator &worldOf(const BoundModel *Model);
  // ModuleVerifier.cpp.
  Verdict judgeModuleAccess(const Function &F, const Access &Made);
  std::optional<Fault> lookupFault(const Value &Term, const Frame &Where,
                                   Verdict &Result);
  std::optional<Fault> castFault(const Access &Made, const Frame &Where);

  void judge(const Access &Made, const Frame &Where, const BoundModel &Model,
             Verdict &Result, bool &Suits);
  bool hasSuitableAlternative(const Site &At, const Frame &Where,
                              const BoundModel &Model);
  bool failsEitherWay(const Site &At, const Frame &Where,
                      const BoundModel &Model);
  bool suits(const Access &Made, const Frame &Where, const BoundModel &Model);
  bool calleeSuits(const Call &Made, const Frame &Where,
                   const BoundModel &Model, unsigned Depth);

  const Project &Code;
  const Models &Bound;
  const Layouts &Modules;
  AddedNames Added;
  std::map<const BoundModel *, Evaluator> Worlds;
  /// By function: what is caught round its calls through a std::function.
  llvm::DenseMap<Symbol, uint8_t> CaughtByInvoker;
  std::map<const Access *, Verdict> Verdicts;
  llvm::DenseMap<const Access *, std::vector<const Access *>> Dependents;
  llvm::DenseMap<const Function *, bool> Indexed;
};

} // namespace torch_tidy

#endif
