#include "checks/support/GpuInventory.h"
#include "lib/domains/gpu/Hooks.h"
#include <set>

using namespace llvm;

namespace torch_tidy {

std::vector<InventoryGpuPath> listGpuPaths(CheckContext &Context) {
  // The runs of one function, and the instances of a template, are one path.
  std::map<Location, InventoryGpuPath> ByFunction;
  for (const auto &[Run, Evidence] : Context.Gpu.sources())
    ByFunction.try_emplace(Run->F->Header.Where,
                           InventoryGpuPath{Run->F->Header.Name, Evidence});
  std::set<Location> Listed;
  for (const auto &Hook : Context.Seen.facts<HookAttached>())
    if (auto Chain = Listed.count(Hook.where()) ? std::nullopt
                                                : Context.Gpu.chainTo(Hook)) {
      Listed.insert(Hook.where());
      ByFunction[Chain->Source->F->Header.Where].Hooks.push_back(
          {Hook.where(), Hook->Name.str(), Hook->How == HookAttached::Typed,
           Hook->Instead != TypedForm::None});
    }

  std::vector<InventoryGpuPath> All;
  for (InventoryGpuPath &Path : make_second_range(ByFunction)) {
    llvm::sort(Path.Hooks, [](auto &A, auto &B) { return A.Where < B.Where; });
    All.push_back(std::move(Path));
  }
  stable_sort(All, [](auto &A, auto &B) {
    return A.Evidence.Where < B.Evidence.Where;
  });
  return All;
}

} // namespace torch_tidy
