/// \file
/// The ScriptUse facts of a trace, gathered by the node that they are of.

#ifndef TORCH_TIDY_LIB_DOMAINS_MODEL_SCRIPTSITES_H
#define TORCH_TIDY_LIB_DOMAINS_MODEL_SCRIPTSITES_H

#include "lib/domains/model/ScriptValues.h"
#include "lib/link/Trace.h"
#include <deque>

namespace torch_tidy {

/// One call on a script module or on what it gave, over all of its runs.
struct ScriptSite {
  Site At;
  /// run_method() and forward() are a Method, and have Invoke among their uses.
  ScriptUse::Kind Is = ScriptUse::Attribute;
  llvm::SmallVector<const ScriptUse *, 2> Uses;
  /// The calls, conversions and element accesses of its result, in any
  /// function, and the sites that it is one of those for.
  llvm::SmallVector<const ScriptSite *, 1> Dependents, Origins;
  /// The string that is its key in each run, if there is one.
  std::optional<Symbol> OnlyName;
  /// It runs only where a probe gives another answer than the model does.
  bool IsGuarded = false;

  bool takesName() const { return Is < ScriptUse::Invoke; }
  bool invokes() const;
  /// A bound model that it works on in some run, or null.
  const ModelPlace *model() const;
  /// Null if it is not written as a call.
  const node::Call *written() const { return At.At->as<node::Call>(); }
};

class ScriptSites {
public:
  explicit ScriptSites(const Trace &Seen);

  const std::deque<ScriptSite> &all() const { return All; }
  const ScriptSite *find(const Node &At) const { return ByNode.lookup(&At); }

private:
  std::deque<ScriptSite> All;
  llvm::DenseMap<const Node *, ScriptSite *> ByNode;
};

} // namespace torch_tidy

#endif
