#include "checks/support/RegistryAdvice.h"
#include "lib/rewrite/LookupText.h"

using namespace llvm;

namespace torch_tidy {

static const ModuleLookup &lookupOf(CheckContext &Context,
                                    const NamedAccess &Found) {
  return Context.ModuleLookups.find(Found.At.At)->second;
}

static void adviseWithoutRoute(const Program &Code, const ModuleLookup &Lookup,
                               const Suggestion &Wanted, Finding &Report) {
  const NamedAccess &Found = Lookup.Access;
  // Without the constructor in sight, a namesake is still the likely one.
  const Class *Owner = Code.findClass(Found.Class);
  StringRef Head = Found.Name->text().split('.').first;
  if (Owner && !Lookup.IsFound &&
      any_of(Owner->Fields,
             [&](const Field &Member) { return Member.Name.text() == Head; }))
    Report.note(
        text("go through the typed member '{0}' of {1}", Head, Owner->Name));
  else if (Wanted.Declaration.empty())
    Report.note(
        "keep it in a typed member where it is registered, and use that" +
        whyUnstated(Wanted));
  else
    Report.note(text("declare '{0}' where it is registered, and use that",
                     Wanted.Declaration));
}

static bool areStated(ArrayRef<Suggestion> Members) {
  return all_of(Members,
                [](const Suggestion &Own) { return Own.WhyNot.empty(); });
}

void adviseRegistry(CheckContext &Context, const NamedAccess &Found,
                    Finding &Report) {
  const ModuleLookup &Lookup = lookupOf(Context, Found);
  if (std::optional<LookupText> Text =
          findLookupText(Context.Known.Modules, Lookup);
      Text && Text->Used == LookupText::Mutate && Text->Container.empty())
    Report.note("the dictionary is a copy: assigning to an entry changes "
                "nothing, and a reference to one dangles with it");
  ArrayRef<Suggestion> Missing = Context.suggestionsFor(Found);
  const MemberRoute *Route = Context.routeOf(Found);
  if (!Route)
    return adviseWithoutRoute(Context.Code, Lookup, Missing.front(), Report);
  for (const Suggestion &Member : Missing)
    Report.note(
        Member.Declaration.empty()
            ? text("keep it in a typed member of {0}, and use that{1}",
                   Member.Class, whyUnstated(Member))
            : text("declare '{0}' in {1}, and assign it where it is registered",
                   Member.Declaration, Member.Class));
  if (!areStated(Missing))
    return;
  if (!Route->Repair || Missing.empty())
    Report.note(text("the typed member is '{0}'", Route->Spelling));
  if (!Route->Obstacle.empty())
    Report.note("there is no fix, as " + Route->Obstacle);
  if (Route->KeepsBehaviour && !Missing.empty())
    Report.note(text("'torch-tidy migrate {0}' does this",
                     shellWord(Missing.front().Class.text())));
  Report.Repair = Route->Repair;
}

void describeRegistryAccess(CheckContext &Context, const NamedAccess &Found,
                            InventoryAccess &Entry) {
  const MemberRoute *Route = Context.routeOf(Found);
  if (!Route) {
    Entry.Obstacle = "no member is known to hold what it finds";
    return;
  }
  if (!Entry.Suggested.empty())
    Entry.Class = Entry.Suggested.front().Class;
  if (!Route->KeepsBehaviour) {
    Entry.Obstacle =
        !Route->Obstacle.empty() ? Route->Obstacle
        : Route->Repair
            ? text("it is not proved that '{0}' does the same", Route->Spelling)
            : text("'{0}' cannot stand in its place as it is", Route->Spelling);
    return;
  }
  Entry.Migration = Route->Repair->Edits;
  if (areStated(Entry.Suggested))
    Entry.ToMigrate = Entry.Class;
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
