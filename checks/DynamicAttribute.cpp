#include "checks/support/MemberRoute.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// A script module's names that already have a typed member or method.
class Boundaries {
public:
  explicit Boundaries(CheckContext &Context) {
    for (const NamedAccess &Found : Context.NamedAccesses)
      if (Found.Name && Found.Made.BoundaryIsForName) {
        const NamedAccess *&Known = ByKey[keyOf(Found)];
        if (!Known || (isMember(Found) && !isMember(*Known)))
          Known = &Found;
      }
  }

  const NamedAccess *find(const NamedAccess &Found) const {
    return ByKey.lookup(keyOf(Found));
  }
  static bool isMember(const NamedAccess &Found) {
    return Found.Made.Boundary != Found.F.Header.Name;
  }

private:
  /// The variable and the names that lead from it to \p Id.
  static std::string pathTo(const Function &F, ValueId Id) {
    const Value &Term = F[Id];
    if (Term.Is == Op::Named)
      return Term.Text.str();
    if (Term.Is == Op::Convert)
      return pathTo(F, Term.A);
    if (Term.Is == Op::Attribute && F[Term.B].Is == Op::String)
      return pathTo(F, Term.A) + "." + F[Term.B].Text.str();
    return text("{0}#{1}", F.Header.Id, Id);
  }
  static std::string keyOf(const NamedAccess &Found) {
    const Value &Term = Found.F[Found.Made.Result];
    return text("{0} {1}.{2}{3}", Found.Class, pathTo(Found.F, Term.A),
                *Found.Name, Term.Is == Op::SetAttribute ? "=" : "");
  }

  StringMap<const NamedAccess *> ByKey;
};

} // namespace

/// The fix that reads the member that \p Existing fills.
static std::optional<Fix> readMember(CheckContext &Context,
                                     const NamedAccess &Found,
                                     const NamedAccess &Existing) {
  ArrayRef<const Access *> Uses =
      Context.Proofs.dependents(Found.F, Found.Made);
  auto [Owner, Name] = Existing.Made.Boundary.text().rsplit("::");
  if (Found.F[Found.Made.Result].Is != Op::Attribute || Uses.size() != 1 ||
      !Uses[0]->Replacement || Owner != Context.Code.className(Found.Class) ||
      Found.Declaration != Existing.Declaration ||
      !Context.Proofs.dependents(Found.F, *Uses[0]).empty())
    return std::nullopt;
  const Rewrite &Target = *Uses[0]->Replacement;
  // The member is a copy, which goes stale if the model changes the attribute.
  return Fix{text("use '{0}'", Name),
             /*IsSafe=*/false,
             {{Target.Range, Target.Prefix.empty() ? ownMember(Found.F, Name)
                                                   : text("this->{0}", Name)}}};
}

static void adviseScript(CheckContext &Context, const NamedAccess &Found,
                         const NamedAccess *Existing, Finding &Report) {
  Op Is = Found.F[Found.Made.Result].Is;
  if (Existing) {
    Report.note(Existing->Made.At.Where,
                text("use '{0}', which already gives it a type",
                     Existing->Made.Boundary));
    if (Boundaries::isMember(*Existing))
      Report.Repair = readMember(Context, Found, *Existing);
  } else if (Found.Declaration.empty()) {
    Report.note(
        "convert it once into a typed member, or bind the model so that "
        "the name is verified");
  } else {
    Report.note(
        text(Is == Op::Attribute || Is == Op::AttributeOr || Is == Op::Property
                 ? "read it once into a typed member: '{0}'"
                 : "spell the name once, in a typed method: '{0}'",
             Found.Declaration) +
        "; or bind the model, so that it is verified");
  }
}

static void adviseDeclaring(const NamedAccess &Found, StringRef Where,
                            Finding &Report) {
  Report.note(
      Found.Declaration.empty()
          ? text("keep it in a typed member{0}, and use that", Where)
          : text("declare '{0}'{1}, and use that", Found.Declaration, Where));
}

static void adviseRegistry(CheckContext &Context, const NamedAccess &Found,
                           Finding &Report) {
  if (Found.Made.Replacement &&
      Found.Made.Replacement->Used == Rewrite::Mutate &&
      Found.Made.OwnerClass.empty())
    Report.note("the dictionary is a copy: assigning to an entry changes "
                "nothing, and a reference to one dangles with it");
  std::optional<MemberRoute> Route = findRoute(Context, Found);
  if (!Route) {
    // Without the constructor in sight, a namesake is still the likely one.
    const Class *Owner = Context.Code.findClass(Found.Class);
    StringRef Head = Found.Name->text().split('.').first;
    if (Owner && Found.Path.Is == Resolution::Unknown &&
        any_of(Owner->Members, [&](auto &M) { return M.Name.text() == Head; }))
      Report.note(
          text("go through the typed member '{0}' of {1}", Head, Owner->Name));
    else
      adviseDeclaring(Found, " where it is registered", Report);
    return;
  }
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

void checks::dynamicAttribute(CheckContext &Context) {
  Boundaries Typed(Context);
  // One instance of a template may need no fix, or be broken by another's.
  std::set<Location> LeftAlone;
  std::vector<Finding *> Reports;
  for (const NamedAccess &Found : Context.NamedAccesses) {
    bool IsScript = Found.Is == NamedAccess::Script;
    const NamedAccess *Existing =
        IsScript && Found.Name ? Typed.find(Found) : nullptr;
    bool IsBoundary = !Found.Made.Boundary.empty() &&
                      (!Existing || Boundaries::isMember(Found) ||
                       !Boundaries::isMember(*Existing));
    if (!Found.Name || !Found.HasTypedForm || Found.Made.IsProbe ||
        (IsScript && (IsBoundary || Found.Doubt.empty() ||
                      Found.Name->text() == "forward")) ||
        Context.hasError(Found.F, Found.Made)) {
      LeftAlone.insert(Found.Made.At.Where);
      continue;
    }

    Finding &Report = Context.report(
        Found.F, Found.Made.At,
        text("'{0}' is looked up by name, so a wrong name or type fails only "
             "at run time",
             *Found.Name));
    Reports.push_back(&Report);
    StringRef Class = Context.Code.className(Found.Class);
    if (IsScript)
      adviseScript(Context, Found, Existing, Report);
    else if (Found.Is == NamedAccess::Registry)
      adviseRegistry(Context, Found, Report);
    else
      adviseDeclaring(Found, text(" in {0}", Class), Report);
    if (Found.Is == NamedAccess::Python)
      Report.note(text("the object is a C++ module: cast<{0}&>() gives its "
                       "members",
                       Class));
  }
  for (Finding *Report : Reports)
    if (LeftAlone.count(Report->Where))
      Report->Repair.reset();
}

} // namespace torch_tidy
