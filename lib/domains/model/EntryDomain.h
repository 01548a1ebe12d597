/// \file
/// The values and facts of packages and programs. One that is bound is a
/// ScriptValue, whose Path is the model that a loader was asked for.

#ifndef TORCH_TIDY_LIB_DOMAINS_MODEL_ENTRYDOMAIN_H
#define TORCH_TIDY_LIB_DOMAINS_MODEL_ENTRYDOMAIN_H

#include "lib/domains/model/ScriptValues.h"
#include "lib/link/Frame.h"
#include <set>

namespace torch_tidy {

/// The Source of the List that a call of an entry point gives.
struct Outputs {
  ScriptValue Of; ///< Its Origin is the call.
  const EntryPoint *Entry = nullptr;
};

/// A loader that was made at Made, for the model Name, is where Place is bound.
/// Name may be the id of the generated class of a script module instead.
struct ModelWanted {
  Site Made;
  Symbol Name;
  const ModelPlace *Place = nullptr;
};

/// What the constructor of \p Loader asked for, if that is known. It has no
/// Place.
std::optional<ModelWanted> wantedBy(const Datum &Loader);

/// Code sets an input of a program's method, which then stays set.
struct InputSet {
  static constexpr int64_t AnyIndex = -1;

  Symbol Method; ///< Empty if it may be any.
  int64_t Index = AnyIndex;
};

/// Learns what one place in the code says about another's loader or program.
class EntryDomain final : public Domain {
public:
  EntryDomain(const Program &Code, const Models &Bound)
      : Code(Code), Bound(Bound) {}

  bool learn(const Trace &Seen) override;

  /// What is bound to the variables that get the loader which is being made.
  llvm::ArrayRef<const ModelPlace *> placesWanting(Frame &Run, Symbol Name);
  /// Whether any code in sight may set that input, of any program.
  bool mayBeSet(Frame &Run, Symbol Method, int64_t Index) const;

private:
  bool want(const ModelWanted &Fact);
  bool learnAssigned(const Assigned &Store);

  const Program &Code;
  const Models &Bound;
  llvm::DenseMap<std::pair<const Node *, Symbol>,
                 std::vector<const ModelPlace *>>
      Wanted;
  std::set<std::pair<Symbol, int64_t>> Set;
};

/// The model of its package that \p Loader holds; null if that is not known.
const EntryPoint *entryOf(const ScriptValue &Loader);

/// What a message puts before the file's name: "'encode' of ". A package's only
/// model goes without saying.
std::string prefixFor(const BoundModel &Model, const EntryPoint &Entry);

} // namespace torch_tidy

#endif
