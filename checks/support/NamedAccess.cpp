#include "checks/support/NamedAccess.h"
#include "lib/codegen/CppText.h"
#include "lib/link/BuiltinLayers.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {

/// Why \p Made, or a call or conversion that follows it, is not proved right.
static StringRef doubtAbout(Verifier &Proofs, const Function &F,
                            const Access &Made) {
  const Verdict &Judged = Proofs.verdict(F, Made);
  if (!Judged.isVerified())
    return Judged.Failures.empty() ? Judged.Doubt : "it is proved to fail";
  for (const Access *Next : Proofs.dependents(F, Made))
    if (StringRef Doubt = doubtAbout(Proofs, F, *Next); !Doubt.empty())
      return Doubt;
  return "";
}

static bool isModuleClass(const Project &Code, Symbol Id) {
  const Class *Known = Code.findClass(Id);
  return Known ? Known->IsModule : findBuiltinLayer(Id.text()) != nullptr;
}

/// Fills in \p Found for a look-up in a dictionary; false if it is none of
/// ours.
static bool describeLookup(Evaluator &Values, NamedAccess &Found,
                           const std::string &UsedAs) {
  const Value &Term = Found.F[Found.Made.Result];
  Candidates Owners = Values.evaluateAnywhere(Term.A, Found.F);
  erase_if(Owners,
           [](auto &Owner) { return Owner.Is != Candidate::Dictionary; });
  if (Owners.empty())
    return false;
  // A suggestion must suit every object that the code can be given.
  Candidate Owner = Owners.front();
  if (any_of(Owners, [&](auto &Other) { return Other.Text != Owner.Text; })) {
    Owner.Text = Owner.Path;
    Owner.Flags &= ~Candidate::Exact;
    Owner.Id = {};
  }
  if (Owner.has(Candidate::Container) &&
      none_of(Values.Code.withBases(Owner.Path),
              [](Symbol Id) { return Id.text().ends_with("DictImpl"); }))
    return false; // An index is no name.
  Found.Class = Owner.Path;
  Found.HasTypedForm = Owner.Path.text() != "torch::nn::Module" &&
                       Owner.Path.text() != "torch::nn::Cloneable";
  if (!Found.Name || Found.Name->empty()) {
    Found.HasTypedForm = false;
    return true;
  }

  Found.Path =
      Values.Assumed.Modules->resolve(Owner, {Candidate::String, *Found.Name});
  std::string Type =
      MemberKind(Owner.Number) == MemberKind::Module ? UsedAs : "torch::Tensor";
  StringRef Name = Found.Name->text();
  if (Owner.has(Candidate::Recursive))
    Name = Name.substr(Name.rfind('.') + 1);
  if (!Found.Path.Steps.empty()) {
    const PathStep &Last = Found.Path.Steps.back();
    const BuiltinLayer *Layer = findBuiltinLayer(Last.Class.text());
    if (Layer && (Layer->Traits & BuiltinLayer::MoreNames) && !Last.Member)
      Found.HasTypedForm = false;
    if (Last.Name == Name && !Last.Entries.empty() &&
        Last.Entries[0]->Source.Item &&
        !Last.Entries[0]->Source->ItemType.empty())
      Type = Last.Entries[0]->Source->ItemType.str();
  }
  if (!Type.empty())
    Found.Declaration = text("{0} {1}", Type, toIdentifier(Name));
  return true;
}

static bool describePythonAttribute(Evaluator &Values, NamedAccess &Found) {
  Found.Class = Found.Made.OwnerClass;
  Candidates Owners =
      Values.evaluateAnywhere(Found.F[Found.Made.Result].A, Found.F);
  erase_if(Owners, [](auto &Owner) { return Owner.Is == Candidate::Empty; });
  if (!Owners.empty() && all_of(Owners, [&](const Candidate &Owner) {
        return Owner.Is == Candidate::Python && Owner.Text == Owners[0].Text;
      }))
    Found.Class = Owners[0].Text;

  return isModuleClass(Values.Code, Found.Class);
}

static std::optional<NamedAccess> describe(Evaluator &Values, Verifier &Proofs,
                                           const Function &F,
                                           const Access &Made) {
  const Value &Term = F[Made.Result];
  if (is_contained(
          {Op::Invoke, Op::Convert, Op::Element, Op::Downcast, Op::ExactCast},
          Term.Is))
    return std::nullopt;
  NamedAccess Found{F, Made, NamedAccess::Script,
                    Values.constantName(Term.B, F), F.Header.Class};
  std::string UsedAs = resultType(Proofs, F, Made);
  if (Term.Is == Op::Lookup) {
    Found.Is = NamedAccess::Registry;
    if (!describeLookup(Values, Found, UsedAs))
      return std::nullopt;
  } else if (Verifier::isScriptAccess(Term)) {
    if (Found.Name)
      Found.Declaration =
          scriptDeclaration(Values, Proofs, F, Made, Found.Name->text());
  } else {
    Found.Is =
        Term.Is == Op::Accessor ? NamedAccess::Accessor : NamedAccess::Python;
    Found.Class = Made.OwnerClass;
    if (Found.Is == NamedAccess::Python &&
        !describePythonAttribute(Values, Found))
      return std::nullopt;
    if (Found.Name && !UsedAs.empty())
      Found.Declaration =
          text("{0} {1}", UsedAs, toIdentifier(Found.Name->text()));
  }
  // __class__, __getstate__ and their kin are Python's own, and no model's.
  if (Found.Name && Found.Name->text().starts_with("__") &&
      Found.Name->text().ends_with("__"))
    Found.HasTypedForm = false;
  Found.Doubt = doubtAbout(Proofs, F, Made);
  return Found;
}

std::vector<NamedAccess> findNamedAccesses(Evaluator &Values,
                                           Verifier &Proofs) {
  std::vector<NamedAccess> All;
  for (const Function *F : Values.Code.functions())
    for (const Access &Made : F->Accesses)
      if (std::optional<NamedAccess> Found = describe(Values, Proofs, *F, Made))
        All.push_back(std::move(*Found));
  return All;
}

} // namespace torch_tidy
