#ifndef TORCH_TIDY_LIB_FORMATS_TORCHSCRIPT_DECLARATIONS_H
#define TORCH_TIDY_LIB_FORMATS_TORCHSCRIPT_DECLARATIONS_H

#include "lib/signature/Signature.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringSet.h"

namespace torch_tidy {

/// The TorchScript in an archive. It refers to the sources that it was given.
struct Script {
  Signature Declared;
  std::vector<llvm::StringRef> Sources;
  /// The text of each method's body, by "class.method".
  llvm::StringMap<llvm::StringRef> Bodies;
  /// Likewise, the name of its first parameter.
  llvm::StringMap<llvm::StringRef> Selves;
  /// The types whose values are modules, which some interfaces are.
  llvm::StringSet<> ModuleTypes;
};

/// Adds the classes of \p Source, which is the Python module \p Package.
llvm::Error parseDeclarations(llvm::StringRef Package, llvm::StringRef Source,
                              Script &Into);

/// Sets Method::ResultKeys where the code proves them.
void findResultKeys(Script &Code);

/// Sets Attribute::IsAssigned, but does not pass it up from submodules.
void findMutations(Script &Code);

/// Whether torch.Operator writes to a tensor that it is given.
bool isInPlace(llvm::StringRef Operator);
/// Whether torch.Operator changes the list or dictionary that it is given.
bool changesContainer(llvm::StringRef Operator);

/// Sets Method::Steps where they can describe the method.
void findSteps(Script &Code);

} // namespace torch_tidy

#endif
