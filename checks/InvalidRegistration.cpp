#include "checks/support/CheckContext.h"

using namespace llvm;

namespace torch_tidy {

static bool isNamed(const Registration &Made) {
  return Made.Member != MemberKind::ScriptName &&
         (Made.Is == Registration::Register || Made.Is == Registration::Append);
}

static void checkName(CheckContext &Context, const Function &F,
                      const Registration &Made) {
  auto IsInvalid = [](const Candidate &Name) {
    return (Name.Is == Candidate::String && Name.Text.empty()) ||
           ((Name.Is == Candidate::String || Name.Is == Candidate::Prefix) &&
            Name.Text.text().contains('.'));
  };
  for (const Frame *Where : Context.Code.contexts(F)) {
    Candidates Names = Context.Values.evaluate(Made.Name, *Where);
    if (Names.empty() || !all_of(Names, IsInvalid) ||
        (Context.Proofs.caughtAround(Made.At, *Where) & TorchError) ||
        Context.Values.reach(Made.At, *Where).Holds != Chance::Possible)
      continue;
    Symbol Name = Names.front().Text;
    Finding &Report = Context.report(
        F, Made.At,
        Name.empty()
            ? text("a {0}'s name must not be empty, so this throws",
                   toString(Made.Member))
            : text("a {0}'s name must not hold a dot, so registering '{1}{2}' "
                   "throws",
                   toString(Made.Member), Name,
                   Names.front().Is == Candidate::Prefix ? "..." : ""));
    noteCallers(Report, *Where);
    Report.note(Name.empty()
                    ? "give it a name"
                    : "dots separate the levels of a path: use '_', or "
                      "nest it in a ModuleList or a module of its own");
    return;
  }
}

namespace {

/// A name that a function registers, itself or by a call on `this`.
struct Naming {
  Symbol Name;
  MemberKind Kind;
  ValueId Owner; ///< Unknown for `this`.
  const Site *At;
};

} // namespace

/// False if a name may be given up again, when nothing can be concluded.
static bool addNamings(CheckContext &Context, const Frame &Where,
                       std::vector<Naming> &Namings, unsigned Depth = 0) {
  constexpr unsigned MaxDepth = 3;
  const Function &F = Where.F;
  auto Counts = [&](const Site &At) {
    if (At.Caught & TorchError)
      return false;
    if (Depth > 0)
      return Context.Values.truth(At.Guard, Where).Fails == Chance::Never;
    return any_of(Context.Code.contexts(F), [&](const Frame *Called) {
      return Context.Values.truth(At.Guard, *Called).Holds == Chance::Possible;
    });
  };
  for (const Registration &Made : F.Registrations) {
    if (Made.Is == Registration::Remove)
      return false;
    Op Owner = F[Made.Owner].Is;
    std::optional<Symbol> Name =
        onlyString(Context.Values.evaluate(Made.Name, Where));
    if (Name && isNamed(Made) && Made.Is == Registration::Register &&
        Counts(Made.At) &&
        (Owner == Op::Self ||
         (Depth == 0 && (Owner == Op::Object || Owner == Op::Parameter))))
      Namings.push_back({*Name, Made.Member,
                         Owner == Op::Self ? UnknownValue : Made.Owner,
                         &Made.At});
  }
  for (const Call &Made : F.Calls) {
    auto Callees = Context.Code.callees(Made);
    if (F[Made.Object].Is != Op::Self || Callees.size() != 1 ||
        Depth == MaxDepth)
      continue;
    std::vector<Naming> Inner;
    if (!addNamings(Context, Context.Code.enter(Where, Made, *Callees[0]),
                    Inner, Depth + 1))
      return false;
    for (const Naming &Named : Inner)
      if (Counts(Made.At))
        Namings.push_back({Named.Name, Named.Kind, UnknownValue, &Made.At});
  }
  return true;
}

static void checkRepeats(CheckContext &Context, const Function &F) {
  std::vector<Naming> Namings;
  const Class *Owner = Context.Code.findClass(F.Header.Class);
  if ((F.Registrations.empty() && !(Owner && Owner->HasRegistry)) ||
      !addNamings(Context, Context.Code.alone(F), Namings))
    return;
  std::map<std::tuple<Symbol, MemberKind, ValueId>, std::vector<const Site *>>
      Sites;
  for (const Naming &Named : Namings)
    Sites[{Named.Name, Named.Kind, Named.Owner}].push_back(Named.At);

  for (const auto &[Key, Same] : Sites) {
    auto [Name, Kind, Module] = Key;
    for (const Site *Second : Same) {
      auto First = find_if(Same, [&](const Site *Other) {
        return Other != Second && F.precedes(*Other, *Second) &&
               (implies(F.Values, Second->Guard, Other->Guard) ||
                implies(F.Values, Other->Guard, Second->Guard));
      });
      if (First != Same.end()) {
        Context
            .report(
                F, *Second,
                text("a {0} called '{1}' is already registered, so this throws",
                     toString(Kind), Name))
            .note((*First)->Where, "it is first registered here")
            .note(Kind == MemberKind::Module
                      ? "choose another name, or use replace_module"
                      : "choose another name");
      } else if (Module == UnknownValue && F.runsEveryTurn(*Second)) {
        Finding &Report =
            Context.report(F, *Second,
                           text("'{0}' is registered on each turn of this "
                                "loop, and the second throws",
                                Name));
        Report.Level = Severity::Warning;
        Report.note("put the loop's index in the name");
      }
    }
  }
}

static bool runsInForward(const Project &Code, const Function &F) {
  return any_of(Code.contexts(F), [](const Frame *Where) {
    for (; Where; Where = Where->Caller)
      if (unqualified(Where->F.Header.Name.text()) == "forward")
        return true;
    return false;
  });
}

/// Whether \p Write may come before \p Entry, as a placeholder that it
/// replaces.
static bool mayPrecede(const Project &Code, In<Store> Write,
                       const Registered &Entry) {
  const Function &F = *Write.F;
  if (Entry.Source.F == &F)
    return !F.precedes(Entry.Source->At, Write->At);
  auto Registers = [&](const Call &Made) {
    return is_contained(Code.callees(Made), Entry.Source.F);
  };
  if (any_of(F.Calls, [&](auto &Made) {
        return Registers(Made) && F.precedes(Write->At, Made.At);
      }))
    return true;
  return F.Header.Is == FunctionHeader::Constructor &&
         none_of(F.Calls, [&](auto &Made) {
           return F[Made.Object].Is == Op::Self &&
                  F.precedes(Made.At, Write->At);
         });
}

static void checkAssignments(CheckContext &Context, const DataMember &Member) {
  const Layouts &Modules = Context.Modules;
  std::vector<const Registered *> Entries;
  for (const Candidate &Held : Modules.objectsIn(Member))
    append_range(Entries, Modules.entriesHolding(Held));
  if (Entries.empty())
    return;
  bool IsTensor = Member.Is == DataMember::Tensor;
  for (In<Store> Write : Context.Code.stores(Member.Id)) {
    Candidates Objects = Modules.objectsIn(Write);
    bool IsNew =
        !Objects.empty() && all_of(Objects, [&](const Candidate &Held) {
          return Held.Is != Candidate::Unknown && Held.Id.Made &&
                 Modules.entriesHolding(Held).empty();
        });
    // Weight norm and its kin recompute a registered tensor on purpose.
    if (!IsNew || Write->IsInitializer ||
        (IsTensor && runsInForward(Context.Code, *Write.F)) ||
        all_of(Entries, [&](auto *Entry) {
          return mayPrecede(Context.Code, Write, *Entry);
        }))
      continue;
    const Registered &Entry = *Entries.front();
    Finding &Report = Context.report(
        *Write.F, Write->At,
        text("'{0}' is re-assigned after registration, so to(device), the "
             "optimizer and checkpoints keep the old {1}",
             Member.Name, toString(Entry.Kind)));
    Report.Level = Severity::Warning;
    Report.note(Entry.Source->At.Where, "it is registered here");
    Report.note(
        IsTensor ? text("change it in place, under a NoGradGuard: "
                        "{0}.copy_(...) or {0}.set_data(...)",
                        Member.Name)
                 : text("write {0} = replace_module(\"{1}\", ...)", Member.Name,
                        Entry.Name.Is == Candidate::String ? Entry.Name.Text
                                                           : Member.Name));
  }
}

void checks::invalidRegistration(CheckContext &Context) {
  for (const Function *F : Context.Code.functions()) {
    for (const Registration &Made : F->Registrations)
      if (isNamed(Made))
        checkName(Context, *F, Made);
    checkRepeats(Context, *F);
  }
  for (const Class *Owner : Context.Code.classes())
    for (const DataMember &Member : Owner->Members)
      if (is_contained(
              {DataMember::Tensor, DataMember::Holder, DataMember::Shared},
              Member.Is))
        checkAssignments(Context, Member);
}

} // namespace torch_tidy
