#ifndef TORCH_TIDY_CHECKS_SUPPORT_HOOKS_H
#define TORCH_TIDY_CHECKS_SUPPORT_HOOKS_H

#include "checks/support/CheckContext.h"

namespace torch_tidy {

/// A place where a hook is attached.
struct HookSite {
  const Function &F;
  const Site &At;
  std::string Name;
  bool IsTyped = false;
  std::string How;  ///< If untyped: "by name", for one.
  std::string Cure; ///< If untyped; empty if no typed form exists.
};

std::vector<HookSite> findHooks(CheckContext &Context);

/// Checks what \p RunHook hands back to the Reducer. In HookResults.cpp.
void checkHookResult(CheckContext &Context, const Function &RunHook);

/// Whether what a typed call attaches is only a wrapper for a Python callable.
bool isPythonCommHook(CheckContext &Context, In<Event> Attached);

} // namespace torch_tidy

#endif
