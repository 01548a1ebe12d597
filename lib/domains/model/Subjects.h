/// \file
/// Names the place that holds the module of an access, for advice.

#ifndef TORCH_TIDY_LIB_DOMAINS_MODEL_SUBJECTS_H
#define TORCH_TIDY_LIB_DOMAINS_MODEL_SUBJECTS_H

#include "lib/domains/model/LocalFlow.h"
#include "lib/domains/model/ScriptSites.h"

namespace torch_tidy {

struct Subject {
  enum Kind : uint8_t { Function, Parameter, Local, Lasting };

  Symbol Place; ///< As `bind` takes it.
  Kind Is = Function;
  Symbol Type;      ///< Of the place, unless that is a function.
  std::string Path; ///< The submodules that lead on from it, the last first.
};

/// It has no place if the module is a part of a library's object.
Subject subjectOf(const LocalFlow &Flow, const ScriptSites &Sites,
                  const ScriptSite &Access);

/// Knows where `migrate` is likely to do the job.
class MigrationPlaces {
public:
  MigrationPlaces(const Program &Code, const Models &Bound,
                  const ScriptSites &Sites);

  /// What to give it for \p Access, or nothing.
  Symbol find(const ScriptSite &Access, const Subject &Of) const;

private:
  const Program &Code;
  const Models &Bound;
  /// The places that a load call fills, and whether each such has a fixed path.
  llvm::DenseMap<Symbol, bool> Loaded;
};

} // namespace torch_tidy

#endif
