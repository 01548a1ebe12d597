/// \file
/// The domain of C++ modules. While a module is followed, each of its names is
/// a slot of its Record. Where it is not, the layouts speak for it.

#ifndef TORCH_TIDY_LIB_DOMAINS_REGISTRY_REGISTRY_H
#define TORCH_TIDY_LIB_DOMAINS_REGISTRY_REGISTRY_H

#include "lib/config/Config.h"
#include "lib/domains/registry/Layouts.h"
#include "lib/domains/registry/NodeUses.h"
#include "lib/link/Rules.h"

namespace torch_tidy {

class Registry final : public Domain {
public:
  Registry(const Program &Code, const Config &Options);

  /// Gives an identity to the configuration's `module-classes`.
  llvm::ArrayRef<TypeRow> configuredTypes() const { return Configured; }

  void constructed(Frame &Run, const Function &F, const Value &Object) override;
  bool learn(const Trace &Seen) override;

  /// What has been learned, for a rule. It is null on the first pass.
  const Layouts *consult(Frame &Run);
  /// What the last pass showed.
  const Layouts &layouts() const { return *Learned; }

  const Program &Code;
  const NodeUses Uses;
  /// If set, it sees each change to a module, and what is put there.
  void (*OnChange)(Frame &, Record, const Registered &,
                   const Value &) = nullptr;

private:
  std::string ConfiguredNames;
  TypeRow Configured{};
  std::optional<Layouts> Learned;
  bool IsConsulted = false;
};

} // namespace torch_tidy

#endif
