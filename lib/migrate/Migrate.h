/// \file
/// Moves code from access by name to a generated class, in two steps over each
/// translation unit. survey() lists the places that hold models, from which the
/// caller makes a Plan, and rewrite() gives the edits that carry it out. Both
/// return plain data.

#ifndef TORCH_TIDY_LIB_MIGRATE_MIGRATE_H
#define TORCH_TIDY_LIB_MIGRATE_MIGRATE_H

#include "lib/migrate/Plan.h"
#include "lib/support/ProjectRoot.h"

namespace clang {
class ASTContext;
class SourceRange;
} // namespace clang

namespace torch_tidy::migrate {

/// A variable, a member, a parameter or a function's result.
struct Place {
  Symbol Id;
  Symbol Name; ///< As `bind` has it.
  Symbol Namespace;
  /// The function or the global that must be defined in sight, if any.
  Symbol Needs;
  Location Where;
  Format Holds = Format::TorchScript;
  std::string Obstacle; ///< Why its type cannot change.
  bool IsParameter = false;
};

/// Something that is put in a place.
struct Flow {
  enum Kind : uint8_t { FromPlace, Loaded, Empty, Other };

  Symbol Into;
  Kind Is = Other;
  Symbol From;
  /// The submodule of From; or the model that a package's loader asks for.
  std::string Path;
  /// It is not copied, so From must have the type that Into has.
  bool IsShared = false;
  // Of a load call.
  std::string File; ///< If its path is a constant.
  Symbol Function, Source;
};

struct Survey {
  std::vector<Place> Places;
  std::vector<Flow> Flows;
  /// The places of functions that have callers out of sight.
  std::vector<Symbol> Pinned;
  std::vector<Symbol> Defined; ///< See Place::Needs.
  std::vector<Symbol> Typed; ///< The names of those that are migrated already.
  /// What the methods of nn::Module classes name at namespace scope, and a new
  /// member of that name would hide.
  std::vector<Symbol> Hideable;
  /// The classes that run code of their own before their last member is made.
  std::vector<Symbol> EarlyStarters;
  bool Freezes = false, CatchesTorchError = false;
};

Survey survey(clang::ASTContext &AST, const ProjectRoot &Root);

struct Use {
  unsigned Class = 0;
  std::string Path;
  bool IsTest = false;
  Location Where;
};

/// Why a place cannot be migrated after all.
struct Obstacle {
  Symbol Place;
  Note Why;
};

/// The changes to one function or declaration, or to code that is not compiled.
struct Change {
  enum Kind : uint8_t { Ordinary, OfPattern, OfHiddenCode };

  Location Extent;
  Kind Is = Ordinary;
  std::vector<Edit> Edits; ///< In order, and without overlap.
  std::vector<Use> Uses;
  std::vector<Note> Unwrapped; ///< With the reason for each.
  /// Where the name of each class is written.
  std::vector<Use> Mentions;
  std::vector<Obstacle> Blocked;
  std::vector<Symbol> Named; ///< The migrated places that it uses.
};

std::vector<Change> rewrite(clang::ASTContext &AST, const ProjectRoot &Root,
                            llvm::ArrayRef<clang::SourceRange> Hidden,
                            const Plan &Agreed);

} // namespace torch_tidy::migrate

#endif
