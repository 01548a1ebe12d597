/// \file
/// The declarations that hold a model, and what is put in them.

#ifndef TORCH_TIDY_LIB_MIGRATE_PLACES_H
#define TORCH_TIDY_LIB_MIGRATE_PLACES_H

#include "lib/migrate/Syntax.h"
#include "lib/signature/Saved.h"

namespace torch_tidy::migrate {

/// The format that a \p T runs, if that is a class which a generated one wraps.
std::optional<Format> formatOf(clang::QualType T);
/// What \p T points to or holds, if it is of a kind that a class can go in.
clang::QualType heldBy(clang::QualType T);
/// The format of what \p T is, points to or holds.
std::optional<Format> formatIn(clang::QualType T);
inline bool isIndirect(clang::QualType T) {
  return formatIn(T) && !formatOf(T);
}

/// The type of a variable, or of a function's result.
clang::QualType typeOfPlace(const clang::ValueDecl &D);
/// \p D, and the parameters of a function and the locals of \p Code.
llvm::SmallVector<const clang::DeclaratorDecl *>
declarationsOf(const clang::DeclaratorDecl &D, const Body &Code);
/// Those of them that hold models.
llvm::SmallVector<const clang::DeclaratorDecl *>
placesOf(const clang::DeclaratorDecl &D, const Body &Code);
/// The same in every translation unit, and in every instance of a template.
Symbol idOfPlace(const clang::ValueDecl &D, SourceMap &Sources);

/// The part of a written type that must change with the model's class.
struct WrittenClass {
  clang::SourceRange Range; ///< Invalid if the type is deduced.
  /// For an alias of a pointer or a container, what goes round the class.
  std::string Before, After;
};
/// Nothing if the class is not named there, as with a template's parameter.
std::optional<WrittenClass> findClassIn(clang::TypeLoc Written);
std::optional<WrittenClass> findClassIn(const clang::DeclaratorDecl &Place);

/// The pointer, container or model that \p E gives another view of, as `*p` and
/// `&m` do; null if there is none.
const clang::Expr *viewedBy(const clang::Expr *E);
/// The declaration that \p E names or calls, or null.
const clang::ValueDecl *namedBy(const clang::Expr *E);

/// An expression that makes a model, or a pointer or a container for one.
struct Creation {
  clang::TypeLoc Written; ///< Null if the type is not written there.
  clang::QualType Makes;  ///< The type whose constructor takes the arguments.
  Operands Arguments;

  static std::optional<Creation> of(const clang::Expr *E);
};

/// Something that is put in a place.
struct Sink {
  const clang::ValueDecl *Into = nullptr;
  const clang::Expr *Source = nullptr;
  /// If Source is a call of emplace(), what its arguments make.
  clang::QualType Emplaces;
  bool IsBound =
      false; ///< To a reference that outlives it, or may write to it.
};
std::vector<Sink> sinksOf(const Body &Code);

} // namespace torch_tidy::migrate

#endif
