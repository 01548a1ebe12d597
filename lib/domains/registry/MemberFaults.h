/// \file
/// Data members that are out of step with what their module registers.

#ifndef TORCH_TIDY_LIB_DOMAINS_REGISTRY_MEMBERFAULTS_H
#define TORCH_TIDY_LIB_DOMAINS_REGISTRY_MEMBERFAULTS_H

#include "lib/domains/registry/MemberHistory.h"

namespace torch_tidy {

/// A member that holds a module with state or a mode, which nothing registers.
struct UnregisteredMember {
  const Class *Owner;
  const Field *Member;
  ModuleForm Form;
  bool HasState, HasMode;
};

std::vector<UnregisteredMember>
findUnregisteredMembers(const MemberHistory &History);

/// A member is given something new, and its registration keeps the old.
struct Reassignment {
  Site At;
  Symbol Member;
  Symbol Name; ///< That it is registered under.
  MemberKind Kind;
  Location Registered; ///< Invalid if one of libtorch's layers does that.
};

std::vector<Reassignment> findReassignments(const MemberHistory &History);

} // namespace torch_tidy

#endif
