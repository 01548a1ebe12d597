/// \file
/// What libtorch does for each access to a script module, given its signature.

#ifndef TORCH_TIDY_LIB_LINK_SCRIPTRULES_H
#define TORCH_TIDY_LIB_LINK_SCRIPTRULES_H

#include "lib/link/Evaluator.h"
#include "lib/signature/TypeRules.h"
#include "llvm/ADT/DenseSet.h"

namespace torch_tidy {

/// Why an access must throw. The message is Before, the models' names, After.
struct Fault {
  enum Kind { UnknownMember, CallMismatch, ResultMismatch };

  Kind Is;
  uint8_t Throws; ///< Exceptions.
  std::string Before, After;
  std::string Advice;
};

/// An access, applied to one thing that its subject may be.
struct Step {
  const BoundModel *Model = nullptr; ///< Null if the subject is no model's.
  Candidates Result;
  std::optional<Fault> Failure;
  bool IsProved = false; ///< The signature shows that it suits.
  Symbol Member;         ///< The dotted path that it reaches.
};

/// The names that code gives to script modules at run time.
class AddedNames {
public:
  AddedNames(const Project &Code, const Models &Bound);
  bool mayHave(const Definition &Module, llvm::StringRef Name) const;
  /// Whether code adds keys to a dictionary that \p Callee returns.
  bool extendsResultOf(const Method *Callee) const {
    return Extended.count(Callee);
  }

private:
  /// Strings and prefixes, by module. Null stands for any module.
  llvm::DenseMap<const Definition *, Candidates> Names;
  llvm::DenseSet<const Method *> Extended;
};

/// One step for each thing that the subject of \p Term may be.
llvm::SmallVector<Step, 1> takeSteps(Evaluator &Values, const Value &Term,
                                     const Frame &Where);

// Arguments.cpp.
Step invoke(Evaluator &Values, const Value &Term, const Frame &Where,
            const Candidate &Method);
/// Whether \p Declared takes each of \p Given, some of them, or none.
Fit acceptsAll(const BoundModel &Model, const Type &Declared,
               const Candidates &Given, Use As);

// Conversions.cpp.
Step convert(const Models &Bound, const Candidate &Subject, Symbol Wanted,
             Symbol Spelling);
/// Whether an IValue of type \p Held is what a conversion \p Wanted.
Fit hasType(const BoundModel &Model, const Type &Held, llvm::StringRef Wanted);
Step element(const Candidate &Subject, const Candidate &Key);
/// The element types of a tuple or NamedTuple.
std::optional<std::vector<const Type *>>
tupleElements(const Candidate &Subject);
/// \p T, with the short names of the model's classes.
std::string describe(const BoundModel &Model, const Type &T);

/// A step about which nothing can be said.
inline Step unknownStep(const BoundModel *Model = nullptr) {
  return {Model, {doubt()}};
}

} // namespace torch_tidy

#endif
