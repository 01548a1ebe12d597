#ifndef TORCH_TIDY_LIB_LINK_EVALUATOR_H
#define TORCH_TIDY_LIB_LINK_EVALUATOR_H

#include "lib/link/Candidate.h"
#include "llvm/ADT/DenseSet.h"

namespace torch_tidy {

class AddedNames;
class Layouts;

/// What an evaluation takes for granted.
struct World {
  /// Of the models bound to one place, the one that is loaded.
  const BoundModel *Model = nullptr;
  /// The answers to "is there a GPU?" and "is this on one?".
  std::optional<bool> HasGpu, IsOnGpu;
  /// Picks out the tensors that are Python subclasses.
  std::function<bool(ValueId, const Frame &)> IsSubclass;
  /// Without these, no name is known to be absent.
  const AddedNames *Added = nullptr;
  const Layouts *Modules = nullptr;
};

/// Resolves symbolic values across the project. A result holds all that the
/// value can be; it is empty if computing the value must throw.
class Evaluator {
public:
  Evaluator(const Project &Code, const Models &Bound, World Assumed = {})
      : Code(Code), Bound(Bound), Assumed(std::move(Assumed)) {}

  Candidates evaluate(ValueId Id, const Frame &Where);
  Truth truth(ValueId Id, const Frame &Where) {
    return truthOf(evaluate(Id, Where));
  }
  /// Whether \p At runs, given the calls that lead to it.
  Truth reach(const Site &At, const Frame &Where);
  /// The value for any of the function's callers.
  Candidates evaluateAnywhere(ValueId Id, const Function &F);
  /// The string that \p Id is, whoever calls \p F.
  std::optional<Symbol> constantName(ValueId Id, const Function &F) {
    return onlyString(evaluate(Id, Code.alone(F)));
  }
  /// \p Id as a script module: what comes from outside gets the source's model.
  Candidates evaluateModule(ValueId Id, const Frame &Where);
  /// What one store puts in its target.
  Candidates stored(In<Store> Write);

  const Project &Code;
  const Models &Bound;
  const World Assumed;

private:
  Candidates compute(const Value &Term, const Frame &Where);
  Candidates append(const Value &Term, const Frame &Where);
  Candidates box(const Value &Term, const Frame &Where);
  Candidates dictionary(const Value &Term, const Frame &Where);
  Candidates lookUp(const Value &Term, const Frame &Where);

  // Conditions.cpp.
  Candidates compare(const Value &Term, const Frame &Where);
  Truth decide(const Value &Term, const Frame &Where);

  // Origins.cpp.
  Candidates parameter(const Value &Term, const Frame &Where);
  Candidates storage(const Value &Term);
  Candidates joinStores(const Value &Term);
  Candidates returned(const Value &Term, const Frame &Where);
  Candidates bindByName(Symbol Name, const Candidates &Held);
  Candidates bindBySource(const Candidates &Held, const Function &F);
  Candidates modelsAt(llvm::ArrayRef<const ModelPlace *> Places, Symbol Name);

  using Point = std::pair<const Frame *, ValueId>;
  llvm::DenseMap<Point, Candidates> Known;
  llvm::SmallDenseSet<Point> InProgress;
  /// An entry without a value is being computed.
  llvm::DenseMap<Symbol, std::optional<Candidates>> KnownStorage;
  /// What was computed since a storage that is being computed was read.
  std::vector<Point> Provisional;
  bool SawPending = false;
  unsigned Depth = 0;
};

} // namespace torch_tidy

#endif
