/// \file
/// The code that may reach a member of a model without being known to.

#ifndef TORCH_TIDY_LIB_DOMAINS_MODEL_OPENREACH_H
#define TORCH_TIDY_LIB_DOMAINS_MODEL_OPENREACH_H

#include "lib/domains/model/Models.h"
#include "lib/link/Program.h"
#include "lib/link/Trace.h"

namespace torch_tidy {

class OpenReach {
public:
  OpenReach(const Program &Code, const Trace &Seen);

  /// What may reach a member called \p Name, at any depth in \p Model. It has
  /// no message if nothing can.
  Note to(const BoundModel &Model, llvm::StringRef Name, bool IsMethod) const;

private:
  void addCall(const Program &Code, const Node &At);
  void addMethod(llvm::StringRef Name, const Location &Where);
  bool mayHoldModel(const Program &Code, const CppType &T);

  /// By model and name. Null is any model, and an empty name any name.
  std::map<std::pair<const BoundModel *, llvm::StringRef>, Note> Accesses;
  Note ToAttributes, ToMethods;
  llvm::DenseMap<const CppType *, bool> Holders;
};

} // namespace torch_tidy

#endif
