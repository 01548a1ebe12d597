/// \file
/// Whether a generated class suits a model. For a script module, this must
/// agree with the check in ScriptSupport.h.in, as a difference is an error.

#ifndef TORCH_TIDY_LIB_DOMAINS_MODEL_HEADERFIT_H
#define TORCH_TIDY_LIB_DOMAINS_MODEL_HEADERFIT_H

#include "lib/domains/model/TypedMembers.h"

namespace torch_tidy {

struct Difference {
  std::string Text; ///< It reads after the model's name.
  bool IsAbsence = false;
  const Definition *In = nullptr; ///< Of a script module, with its member.
  llvm::StringRef Name;
};

/// What the constructor of \p Class finds wrong with \p Module, which is at the
/// dotted \p Path. Nothing is concluded from a type that is not known.
std::vector<Difference> compareWithModule(const Program &Code,
                                          const GeneratedClass &Class,
                                          const Signature &Model,
                                          const Definition &Module,
                                          llvm::StringRef Path);

/// How \p Member differs from its entry point in a package or a program.
std::optional<Difference> compareWithEntry(const Program &Code,
                                           const TypedMember &Member,
                                           const Signature &Model);

} // namespace torch_tidy

#endif
