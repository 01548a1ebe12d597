/// \file
/// What must hold for code to be moved, or evaluated in another order. Each
/// answer errs towards leaving the code as it is.

#ifndef TORCH_TIDY_LIB_MIGRATE_EFFECTS_H
#define TORCH_TIDY_LIB_MIGRATE_EFFECTS_H

#include "lib/migrate/Syntax.h"

namespace torch_tidy::migrate {

/// Whether \p Matches holds for \p Root or for anything in it.
bool anyPart(const clang::Stmt *Root,
             llvm::function_ref<bool(const clang::Stmt *)> Matches);

/// Whether \p E changes nothing. To draw a random number is a change.
bool isPure(const clang::Expr *E);
/// Whether \p E has the same value wherever it is evaluated from here on: it is
/// made of constants, and of locals that nothing writes again.
bool isSettled(const Body &Code, const clang::Expr *E);
/// Whether \p Use may change the variable that it names.
bool mayWrite(const Body &Code, const clang::Expr *Use);

/// Whether \p Matches holds for anything that can run between the declaration
/// of \p Local and a use of it.
bool anyWhileLive(const Body &Code, const clang::VarDecl *Local,
                  llvm::function_ref<bool(const clang::Stmt *)> Matches);
/// Whether \p Local is assigned on every path before it is read.
bool isAssignedFirst(const Body &Code, const clang::VarDecl *Local);
/// Whether the IValue that \p Use names has been tested, and is not None.
bool isKnownNotNone(const Body &Code, const clang::Expr *Use);

/// The statement before which the arguments of \p Call can be evaluated with
/// the same effect, or null.
const clang::Stmt *statementToPrecede(const Body &Code,
                                      const clang::Expr *Call);

} // namespace torch_tidy::migrate

#endif
