/// \file
/// Lists all that was seen, for the closing count and the audit.

#include "checks/support/AccessInventory.h"
#include "checks/support/GpuInventory.h"
#include "lib/domains/gpu/Reducers.h"
#include "lib/domains/model/ModelMembers.h"

using namespace llvm;

namespace torch_tidy {

static std::vector<ProvedFailure> listFailures(CheckContext &Context,
                                               ArrayRef<Finding> Findings) {
  const Program &Code = Context.Code;
  DenseMap<Symbol, Symbol> ClassOfScope;
  for (const Class *Own : Code.classes())
    ClassOfScope[Own->Name] = Own->Name;
  for (const Function *F : Code.functions())
    ClassOfScope.try_emplace(F->Header.Name, Code.type(F->Header.Class).Name);

  std::map<Location, ProvedFailure> ByPlace;
  auto Add = [&](const Location &Where, Symbol Scope, Symbol Check,
                 std::string Message) {
    ByPlace.try_emplace(Where, ProvedFailure{Where, ClassOfScope.lookup(Scope),
                                             std::move(Message),
                                             Check.text() != CommHookCheck});
  };
  for (const Finding &Found : Findings)
    if (Found.Level == Severity::Error)
      Add(Found.Where, Found.Scope, Found.Check, Found.Message);
  // To turn a check off makes no access right.
  for (const Conviction &Next : Context.allConvictions())
    if (const Fault &Why = *Next.Why;
        Next.Level == Severity::Error &&
        !selectsCheck(Context.Options.Checks, Why.Check.text()))
      Add(Next.At.where(), Next.At.F->Header.Name, Why.Check,
          Why.Before + Why.Subject.str() + Why.After);
  std::vector<ProvedFailure> All;
  append_range(All, make_second_range(ByPlace));
  return All;
}

Inventory takeInventory(CheckContext &Context, ArrayRef<Finding> Findings) {
  Inventory All;
  All.Failures = listFailures(Context, Findings);
  All.Accesses = listAccesses(Context, All.Failures);
  All.Models = listModelMembers(Context.Code, Context.Bound, Context.Seen);
  All.GpuPaths = listGpuPaths(Context);
  All.CommHooks = listCommHooks(Context);
  All.Uses = listMemberUses(Context.Code, Context.Seen);
  All.Unread = Context.Bound.Unread;
  for (const BoundModel &File : Context.Bound.files())
    if (!runtimeOf(File.Contents))
      All.Checkpoints.push_back(File.File);
  return All;
}

} // namespace torch_tidy
