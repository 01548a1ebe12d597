#ifndef TORCH_TIDY_LIB_SUMMARY_SUMMARY_H
#define TORCH_TIDY_LIB_SUMMARY_SUMMARY_H

#include "lib/summary/Function.h"
#include "lib/support/Suppression.h"

namespace torch_tidy {

/// A project file that the translation unit read.
struct SourceFile {
  Symbol Path;
  uint64_t Hash = 0; ///< llvm::xxh3_64bits of the text that was analysed.
  std::vector<Suppression> Suppressions;
};

struct DataMember {
  enum Form : uint8_t {
    Other,
    Tensor,
    Holder,     ///< As TORCH_MODULE defines.
    Shared,     ///< A std::shared_ptr to a module.
    Borrowed,   ///< A reference, or a raw or weak pointer, to a module.
    Collection, ///< A standard container of modules.
    AnyModule,
  };
  enum Visibility : uint8_t { Public, Protected, Private };

  Symbol Id; ///< As Store::Target.
  Symbol Name;
  Symbol Type;
  Symbol ModuleClass;
  Location Where;
  Form Is = Other;
  Visibility Visible = Public;
};

/// A method that takes a name and returns an erased type.
struct CatchAll {
  Symbol Id, Name, Returns;
  Location Where;
};

struct Class {
  Symbol Id;   ///< The same in every translation unit.
  Symbol Name; ///< Qualified, without template arguments.
  Location Where;
  bool IsModule = false;
  bool HasRegistry = false; ///< It is a torch::nn::Module.
  bool IsCloneable = false;
  /// Direct bases, other than those that every module has.
  std::vector<Symbol> Bases;
  std::vector<Symbol> Constructors;
  /// Methods that could change a member, whether or not they are defined.
  std::vector<Symbol> Mutators;
  std::vector<Symbol> MemberIds;

  // Of modules only.
  std::vector<DataMember> Members;
  std::vector<CatchAll> Accessors;
  std::vector<Symbol> TakenNames;
  std::optional<Insertion> NewMember; ///< Where a public one can go.
};

/// What one translation unit shows, as plain data.
struct Summary {
  Symbol MainFile;
  std::vector<SourceFile> Files;
  std::vector<Class> Classes;
  std::vector<Function> Functions;
  /// The members and variables that a model could be bound to.
  std::vector<Symbol> ScriptModules;
  /// Findings that needed nothing beyond this translation unit.
  std::vector<Finding> Findings;
  /// Functions that the analysis gave up on, and why.
  std::vector<Note> Abandoned;
};

} // namespace torch_tidy

#endif
