/// \file
/// The places of the whole project, and the models that are bound to them.

#ifndef TORCH_TIDY_TOOL_MIGRATE_PLACES_H
#define TORCH_TIDY_TOOL_MIGRATE_PLACES_H

#include "lib/migrate/Migrate.h"
#include "tool/driver/running/Analysis.h"
#include "llvm/ADT/MapVector.h"

namespace torch_tidy::migrate {

/// Models, each with the submodule of it that is meant, or none.
using ModelSet = std::vector<std::pair<const BoundModel *, std::string>>;

struct Holding {
  ModelSet Models;
  std::string Path; ///< Within each of them.

  bool operator==(const Holding &Other) const {
    return Models == Other.Models && Path == Other.Path;
  }
};

constexpr llvm::StringLiteral NoClassForType =
    "no generated class can take the place of its type";

class ProjectPlaces {
public:
  /// \p Asked is as `bind` takes names, and empty for every place.
  ProjectPlaces(Project &Code, const Survey &Seen,
                llvm::ArrayRef<std::string> Asked);

  /// Fails if a model cannot be read, or a name that is asked for is no
  /// place's.
  llvm::Error readBindings();

  const Place *find(Symbol Id) const { return ById.lookup(Id); }
  llvm::ArrayRef<const Flow *> flowsInto(Symbol Id) const;
  llvm::ArrayRef<const Flow *> flowsFrom(Symbol Id) const;
  /// Why the type of \p Own cannot change; empty if it can.
  std::string obstacleTo(const Place &Own) const;

  std::map<Symbol, Holding> Bound;
  /// The bound places that are asked for, in order.
  std::vector<const Place *> Seeds;
  /// The bound names whose types no generated class can stand for.
  std::vector<Symbol> Unsupported;

private:
  using ModelPlaces = std::vector<const ModelPlace *>;

  llvm::Expected<Models *> modelsFor(Symbol File);
  llvm::Expected<ModelPlaces> modelsLoadedInto(const Place &Own);
  llvm::Error bind(const Place &Own);
  bool matches(llvm::StringRef Name, const Place &Own) const;
  bool isAsked(const Place &Own) const;
  llvm::Error requireKnown(llvm::StringRef Name) const;
  llvm::Error findUnsupported();

  Project &Code;
  const Survey &Seen;
  llvm::ArrayRef<std::string> Asked;
  llvm::MapVector<Symbol, const Place *> ById;
  llvm::DenseMap<Symbol, llvm::SmallVector<const Flow *, 1>> Into, From;
  llvm::DenseSet<Symbol> Pinned, Defined;
  std::map<const Config *, Models> Read;
};

} // namespace torch_tidy::migrate

#endif
