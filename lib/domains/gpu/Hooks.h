/// \file
/// The places where hooks are attached, and whether C++ could type them.

#ifndef TORCH_TIDY_LIB_DOMAINS_GPU_HOOKS_H
#define TORCH_TIDY_LIB_DOMAINS_GPU_HOOKS_H

#include "lib/link/LibraryCall.h"

namespace torch_tidy {

struct GpuOptions;

/// What C++ has in the place of an untyped hook.
enum class TypedForm : uint8_t {
  None,
  CommHook,
  BuiltinCommHook,
  TensorHook,
  NodePreHook,
  OwnFunction, ///< The project could declare one.
  Signature,   ///< The same function, with a typed callable.
};

/// A fact.
struct HookAttached {
  enum Way : uint8_t { Typed, ByName, Erased, ThroughPython };

  Symbol Name;
  Way How = Typed;
  TypedForm Instead = TypedForm::None;
  Symbol ErasedType;           ///< As it is spelled.
  std::vector<Symbol> Classes; ///< That the hook may be an object of.
};

/// Records a hook if \p Name, which is looked up on an object, attaches one.
void noteHookByName(Frame &Run, Symbol Name, const GpuOptions &Options);

/// Records a hook if \p Call is of one of the project's own ways to attach one.
void noteOwnHook(LibraryCall &Call, const GpuOptions &Options);

/// Whether gpu.hook-names lists the function.
bool isConfiguredHook(llvm::StringRef Scope, llvm::StringRef Name,
                      const GpuOptions &Options);

/// The classes of the objects that \p Hook may be, or point to.
std::vector<Symbol> classesOfHook(Frame &Run, const Value &Hook);

} // namespace torch_tidy

#endif
