#include "checks/support/RegistryAdvice.h"
#include "lib/rewrite/LookupText.h"
#include "lib/rewrite/MemberRoute.h"

using namespace llvm;

namespace torch_tidy {

static const ModuleLookup &lookupOf(CheckContext &Context,
                                    const NamedAccess &Found) {
  return Context.ModuleLookups.find(Found.At.At)->second;
}

static void adviseWithoutRoute(const Program &Code, const ModuleLookup &Lookup,
                               Finding &Report) {
  const NamedAccess &Found = Lookup.Access;
  // Without the constructor in sight, a namesake is still the likely one.
  const Class *Owner = Code.findClass(Found.Class);
  StringRef Head = Found.Name->text().split('.').first;
  if (Owner && !Lookup.IsFound &&
      any_of(Owner->Fields,
             [&](const Field &Member) { return Member.Name.text() == Head; }))
    Report.note(
        text("go through the typed member '{0}' of {1}", Head, Owner->Name));
  else if (Found.Declaration.empty())
    Report.note(
        "keep it in a typed member where it is registered, and use that");
  else
    Report.note(text("declare '{0}' where it is registered, and use that",
                     Found.Declaration));
}

void adviseRegistry(CheckContext &Context, const NamedAccess &Found,
                    Finding &Report) {
  const ModuleLookup &Lookup = lookupOf(Context, Found);
  if (std::optional<LookupText> Text =
          findLookupText(Context.Known.Modules, Lookup);
      Text && Text->Used == LookupText::Mutate && Text->Container.empty())
    Report.note("the dictionary is a copy: assigning to an entry changes "
                "nothing, and a reference to one dangles with it");
  std::optional<MemberRoute> Route = findRoute(Context.ModuleMembers, Lookup);
  if (!Route)
    return adviseWithoutRoute(Context.Code, Lookup, Report);
  for (const auto &[Declaration, Owner] : Route->Missing)
    Report.note(
        text("declare '{0}' in {1}, and assign it where it is registered",
             Declaration, Owner));
  if (!Route->Repair || Route->Missing.empty())
    Report.note(text("the typed member is '{0}'", Route->Spelling));
  if (!Route->Obstacle.empty())
    Report.note("there is no fix, as " + Route->Obstacle);
  Report.Repair = std::move(Route->Repair);
}

void describeRegistryAccess(CheckContext &Context, const NamedAccess &Found,
                            InventoryAccess &Entry) {
  Entry.Declaration = Found.Declaration;
  Entry.Obstacle = "no member is known to hold what it finds";
  if (std::optional<MemberRoute> Route =
          findRoute(Context.ModuleMembers, lookupOf(Context, Found))) {
    Entry.Declaration.clear();
    if (!Route->Missing.empty())
      std::tie(Entry.Declaration, Entry.Class) = Route->Missing.front();
    if (Route->KeepsBehaviour)
      Entry.Migration = std::move(Route->Repair->Edits);
    Entry.Obstacle =
        Route->KeepsBehaviour      ? ""
        : !Route->Obstacle.empty() ? Route->Obstacle
        : Route->Repair
            ? text("it is not proved that '{0}' does the same", Route->Spelling)
            : text("'{0}' cannot stand in its place as it is", Route->Spelling);
  }
}

std::vector<InventoryAccess> listTypedUses(CheckContext &Context) {
  std::vector<InventoryAccess> All;
  for (const TypedUse &Use : findTypedUses(Context.Code, Context.Options)) {
    All.push_back(
        {Use.At.where(), AccessStatus::Typed, Use.Class, Use.Name.str()});
    All.back().Scope = Use.At.F->Header.Name;
  }
  return All;
}

} // namespace torch_tidy
