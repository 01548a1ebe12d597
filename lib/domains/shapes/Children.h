/// \file
/// All that a module has registered, as one list. The registry's slots answer
/// for a name, but to(), load() and clone() go through every name.

#ifndef TORCH_TIDY_LIB_DOMAINS_SHAPES_CHILDREN_H
#define TORCH_TIDY_LIB_DOMAINS_SHAPES_CHILDREN_H

#include "lib/domains/registry/Slots.h"

namespace torch_tidy {

/// Its part is a tensor, or the address of a module.
struct Child {
  Site At;
  MemberKind Kind;
  Symbol Name; ///< Empty if it is not known.
};

/// For Registry::OnChange.
void listChange(Frame &Run, Record Module, const Registered &Made,
                const Value &Item);
void setChildren(Frame &Run, Record Module, std::vector<Value> All);

/// Runs \p Visit on each child that \p Module has on these paths, and \p Lost
/// on those where they are not known.
void eachChild(Frame &Run, Record Module,
               llvm::function_ref<void(const Child &, const Value &)> Visit,
               llvm::function_ref<void()> Lost);

/// Whether the project's class of \p Module, or a base, has its own \p Method.
bool overrides(Frame &Run, Record Module, llvm::StringRef Method);

} // namespace torch_tidy

#endif
