#ifndef TORCH_TIDY_LIB_DOMAINS_MODEL_MODELMEMBERS_H
#define TORCH_TIDY_LIB_DOMAINS_MODEL_MODELMEMBERS_H

#include "lib/domains/model/Models.h"
#include "lib/link/Program.h"
#include "lib/link/Trace.h"
#include "lib/support/Inventory.h"

namespace torch_tidy {

/// The members of each bound model, with the places that use them or may.
/// Which are listed depends on the model alone.
std::vector<InventoryModel>
listModelMembers(const Program &Code, const Models &Bound, const Trace &Seen);

std::vector<MemberUse> listMemberUses(const Program &Code, const Trace &Seen);

} // namespace torch_tidy

#endif
