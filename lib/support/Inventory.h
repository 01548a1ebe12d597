#ifndef TORCH_TIDY_LIB_SUPPORT_INVENTORY_H
#define TORCH_TIDY_LIB_SUPPORT_INVENTORY_H

#include "lib/support/Finding.h"

namespace torch_tidy {

enum class AccessStatus {
  Typed,      ///< Through a typed member, or at a typed boundary.
  Verified,   ///< By name, and proved against each bound model or the class.
  Unverified, ///< By name, and not proved right.
  Computed,   ///< By a name that is known only at run time.
};

struct InventoryAccess {
  Location Where;
  AccessStatus Status = AccessStatus::Unverified;
  /// The module's class or, for a script module, the class that holds it.
  /// Empty if there is neither.
  Symbol Class;
  std::string Name; ///< Empty if computed.
  /// The typed declaration to add to the class, if one is missing.
  std::string Declaration;
  std::string Reason; ///< Why it is unverified.
  /// A model is bound to the module that is accessed, or may be.
  bool IsBound = false;
  /// Where its value was lost, if that is known. Reason says why.
  Location LostAt;
  /// As Finding::Scope. A baseline tells accesses apart by it.
  Symbol Scope;
  bool IsReported = false; ///< A check reports a fault in it.
  /// For a look-up in an nn::Module: the edits that make it typed and keep its
  /// behaviour, or else why there are none.
  std::vector<Edit> Migration;
  std::string Obstacle;
};

/// A member of a bound model, and the places that reach it.
struct ModelMember {
  std::string Path;        ///< Dotted, from the model's root.
  std::string Declaration; ///< Its type or signature, as TorchScript spells it.
  std::vector<Location> Uses;
};

struct InventoryModel {
  std::string File;
  std::vector<ModelMember> Members;
};

/// A place that reaches a member of a bound model, or asks for one that the
/// model may lack.
struct MemberUse {
  std::string File, Path;
  Location Where;
  bool IsTest = false;
  Symbol Through; ///< The name of the generated class that it calls, if any.
};

struct InventoryHook {
  Location Where;
  std::string Name;
  bool IsTyped = false;
  bool HasTypedForm = false; ///< If untyped, whether it could be typed.
};

/// A function with evidence of a GPU, and the hooks on the path from it.
struct InventoryGpuPath {
  Symbol Function;
  Note Evidence;
  std::vector<InventoryHook> Hooks;
};

/// A class of comm hook, or a registration of one whose class is not in sight.
struct InventoryCommHook {
  enum Verdict { Proved, Broken, Unknown };

  Location Where;
  Symbol Name;
  Verdict Is = Unknown;
  Note Reason;
};

/// All that was seen, whether or not it is a finding. Each list but the last is
/// sorted.
struct Inventory {
  std::vector<InventoryAccess> Accesses;
  std::vector<InventoryModel> Models;
  std::vector<InventoryGpuPath> GpuPaths;
  std::vector<InventoryCommHook> CommHooks;
  std::vector<MemberUse> Uses;
};

} // namespace torch_tidy

#endif
