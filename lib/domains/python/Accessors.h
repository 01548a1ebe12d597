/// \file
/// Catch-all accessors: methods of a module that hand out any member by name.

#ifndef TORCH_TIDY_LIB_DOMAINS_PYTHON_ACCESSORS_H
#define TORCH_TIDY_LIB_DOMAINS_PYTHON_ACCESSORS_H

#include "lib/domains/python/Types.h"

namespace torch_tidy {

struct Config;

class Accessors {
public:
  Accessors(const Program &Code, const Config &Options);

  /// Each once. An override is not among them.
  llvm::ArrayRef<const WrittenMethod *> all() const { return All; }
  /// The accessor that \p Made calls, or that its callee overrides; or null.
  const WrittenMethod *calledBy(const node::Call &Made) const;

private:
  std::vector<const WrittenMethod *> All;
  std::map<Location, const WrittenMethod *> ByPlace;
};

/// A fact: a catch-all accessor is called.
struct AccessorUse {
  const WrittenMethod *Accessor = nullptr;
  Symbol Class; ///< The static type of its object.
  std::optional<Symbol> Name;
  bool IsCallersName = false;
};

} // namespace torch_tidy

#endif
