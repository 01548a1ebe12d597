/// \file
/// A rewritten expression may be a temporary where it was a reference into the
/// model, or a local where it was a copy. These say when that makes no
/// difference. Each lists the uses that are harmless, and refuses any other.

#ifndef TORCH_TIDY_LIB_MIGRATE_BORROWING_H
#define TORCH_TIDY_LIB_MIGRATE_BORROWING_H

#include "lib/migrate/Syntax.h"

namespace torch_tidy::migrate {

/// Whether no reference, pointer or iterator to \p E is needed after its
/// statement. With \p IsWhole, a local reference would keep it alive. With \p
/// HasBuffer, the pointers that its members give lead into it.
bool isUsedAtOnce(const Body &Code, const clang::Expr *E, bool IsWhole,
                  bool HasBuffer);

/// Whether \p Local, or a part of it, can stand for \p E, which did not let its
/// user change that local or see it change.
bool mayStandFor(const Body &Code, const clang::VarDecl *Local,
                 const clang::Expr *E);

/// Whether \p E is wrapped in std::move.
bool isMoved(const Body &Code, const clang::Expr *E);

} // namespace torch_tidy::migrate

#endif
