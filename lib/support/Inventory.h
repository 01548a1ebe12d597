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

/// A typed member to add to a class, or why none can be stated.
struct Suggestion {
  Symbol Class;
  std::string Name;                ///< That the code looks up.
  std::string Declaration, WhyNot; ///< Just one is empty.
};

struct InventoryAccess {
  Location Where;
  AccessStatus Status = AccessStatus::Unverified;
  /// The module's class or, for a script module, the class that holds it.
  /// Empty if there is neither.
  Symbol Class;
  std::string Name; ///< Empty if computed.
  /// Why it is not proved. A typed one has this if it may be on a bound model.
  std::string Reason;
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
  std::vector<Suggestion> Suggested;
  Location FailsAt; ///< Of a ProvedFailure, in it or in a use of its result.
  /// False for what is listed only as a model is bound elsewhere, which must
  /// not move the shares of its class.
  bool IsCounted = true;
  /// The place to bind a model to, and the place to migrate, if either helps.
  Symbol ToBind, ToMigrate;
};

/// A place that is proved to fail, whatever is done with its finding.
struct ProvedFailure {
  Location Where;
  Symbol Class; ///< Whose code it is in.
  std::string Message;
  bool IsOnModule = true;
};

/// A member of a bound model, and the places that reach it.
struct ModelMember {
  std::string Path;        ///< Dotted, from the model's root.
  std::string Declaration; ///< Its type or signature, as TorchScript spells it.
  std::vector<Location> Uses;
  /// If it has none: what may reach it all the same.
  Note Doubt;
};

struct UnreadModel {
  std::string File, Cause;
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

/// All that was seen, whether or not it is a finding. Each list of places but
/// the uses is sorted.
struct Inventory {
  std::vector<InventoryAccess> Accesses;
  std::vector<InventoryModel> Models;
  std::vector<InventoryGpuPath> GpuPaths;
  std::vector<InventoryCommHook> CommHooks;
  std::vector<MemberUse> Uses;
  std::vector<ProvedFailure> Failures;
  std::vector<UnreadModel> Unread;
  std::vector<std::string> Checkpoints;
};

} // namespace torch_tidy

#endif
