/// \file
/// What each member of a generated class does with its model. This reads the
/// headers of every release.

#ifndef TORCH_TIDY_LIB_DOMAINS_MODEL_TYPEDMEMBERS_H
#define TORCH_TIDY_LIB_DOMAINS_MODEL_TYPEDMEMBERS_H

#include "lib/link/Program.h"
#include "lib/signature/Select.h"

namespace torch_tidy {

struct TypedMember {
  enum Kind : uint8_t {
    Other,
    Unwrap,
    Mode, ///< It calls its namesake, such as eval(), on the module.
    // These have a Name.
    Call,
    Get,
    Set,
    Test,
    Run,     ///< The model of a package.
    Choose,  ///< One model of a package that has several.
    Execute, ///< A method of a program.
  };

  Kind Is = Other;
  Symbol Name;                   ///< As the model has it.
  const CppType *Type = nullptr; ///< Of its longest overload.
  /// Of a Call: how many of its last parameters a model may lack.
  unsigned Extras = 0;
  llvm::ArrayRef<Symbol> Inputs; ///< Of a Run, as typeOf() spells a port.
};

TypedMember findTypedMember(const Program &Code, const GeneratedClass &Class,
                            Symbol CppName);

/// The name of the class at the top of the header that holds \p Class.
llvm::StringRef rootNameOf(const Program &Code, const GeneratedClass &Class);

/// Adds to \p Wanted all that the code calls on the generated classes named \p
/// Root and within it, even where it never runs: a new header must have it.
void addTypedNeeds(const Program &Code, llvm::StringRef Root, Needs &Wanted);

} // namespace torch_tidy

#endif
