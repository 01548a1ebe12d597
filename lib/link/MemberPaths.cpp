/// \file
/// Follows a name, a dotted path or an index through the layouts.

#include "lib/link/Layouts.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

/// The first entries of a container, for as long as their places are certain.
std::vector<const Registered *>
Layouts::inOrder(const Candidate &Container) const {
  std::vector<const Registered *> All = entriesOf(Container), Ordered;
  auto How = [](const Registered *Entry) {
    return Entry->Source.Item ? Entry->Source->Is : Registration::Register;
  };
  if (any_of(All, [&](auto *Entry) {
        return How(Entry) == Registration::Rearrange;
      }))
    return {};
  std::stable_partition(All.begin(), All.end(), [&](auto *Entry) {
    return How(Entry) == Registration::Register && Entry->Owner.Made;
  });
  for (const Registered *Entry : All) {
    if (!Entry->Owner.Made)
      break;
    // Calls in different functions can come in any order.
    const Site &At = Entry->Source->At;
    if (How(Entry) == Registration::Append &&
        (At.InLoop || !Entry->OwnerIsCertain ||
         !implies(Entry->Source.F->Values, TrueValue, At.Guard) ||
         any_of(All, [&](const Registered *Other) {
           return How(Other) == Registration::Append &&
                  Other->Source.F != Entry->Source.F;
         })))
      break;
    // One call with two possible names is one entry.
    if (!Ordered.empty() && Ordered.back()->Source.Item == Entry->Source.Item)
      break;
    Ordered.push_back(Entry);
  }
  return Ordered;
}

Resolution Layouts::resolveName(const Candidate &Module, MemberKind Kind,
                                const Candidate &Key) const {
  bool IsIndex = Key.Is == Candidate::Integer;
  PathStep Step{Module.Text, IsIndex ? itostr(Key.Number) : Key.Text.str(),
                Kind};
  StringRef Name = Step.Name;
  std::vector<const Registered *> Ordered = inOrder(Module);
  bool MayHaveIt = false, HasLooseIndex = false;
  for (const Registered *Entry : entriesOf(Module)) {
    if (Entry->Kind != Kind ||
        (Entry->Source.Item && Entry->Source->Is == Registration::Remove))
      continue;
    size_t Index = find(Ordered, Entry) - Ordered.begin();
    if (IsIndex || Entry->Name.Is == Candidate::Empty) {
      if (Index == Ordered.size())
        HasLooseIndex |= all_of(Name, isDigit);
      else if (Name == utostr(Index))
        Step.Entries.push_back(Entry);
    } else if (Entry->Name.Is == Candidate::Prefix) {
      MayHaveIt |= Name.starts_with(Entry->Name.Text.text());
    } else if (Name == Entry->Name.Text.text()) {
      Step.Entries.push_back(Entry);
    }
  }

  Resolution Result;
  if (!Step.Entries.empty()) {
    Result.Is = Resolution::Found;
    // replace_module may put anything under a computed name.
    if (!MayHaveIt)
      Result.Items.clear();
    for (const Registered *Entry : Step.Entries)
      merge(Result.Items, Entry->Items);
    findMember(Step, Module.Text);
  } else if (!MayHaveIt && !HasLooseIndex && isClosed(Module)) {
    Result.Is = Resolution::Absent;
  }
  Result.Steps.push_back(std::move(Step));
  return Result;
}

std::string Layouts::advise(const Candidate &Module, MemberKind Kind,
                            StringRef Before, StringRef Name,
                            StringRef After) const {
  std::vector<std::string> Names;
  for (const Registered *Entry : entriesOf(Module)) {
    if (Entry->Name.Is != Candidate::String)
      continue;
    if (Entry->Kind == Kind)
      Names.push_back(Entry->Name.Text.str());
    else if (Entry->Name.Text.text() == Name)
      return text("'{0}{1}' is a {2}, not a {3}", Before, Name,
                  toString(Entry->Kind), toString(Kind));
  }
  if (std::optional<std::string> Nearest = nearestName(Name, Names))
    return text("did you mean '{0}{1}{2}'?", Before, *Nearest, After);
  llvm::sort(Names);
  Names.erase(llvm::unique(Names), Names.end());
  return text("{0} registers {1}", Code.className(Module.Text),
              Names.empty() ? text("no {0} of that name", toString(Kind))
                            : text("only these {0}s: {1}", toString(Kind),
                                   listInProse(Names)));
}

Resolution Layouts::resolve(const Candidate &Dictionary,
                            const Candidate &Key) const {
  Resolution Result;
  bool IsIndex = Key.Is == Candidate::Integer;
  if (Dictionary.Is != Candidate::Dictionary ||
      (!IsIndex && (Key.Is != Candidate::String || Key.Text.empty())))
    return Result;
  StringRef Path = Key.Text.text();
  SmallVector<StringRef> Names{Path};
  if (Dictionary.has(Candidate::Recursive)) {
    Names.clear();
    Path.split(Names, '.');
  }

  Candidates Modules{Dictionary};
  for (auto [Depth, Name] : enumerate(Names)) {
    bool IsLast = Depth + 1 == Names.size();
    MemberKind Kind =
        IsLast ? MemberKind(Dictionary.Number) : MemberKind::Module;
    Candidates Next;
    bool IsAbsent = true, IsFound = true, IsOneClass = true;
    std::optional<PathStep> First;
    for (const Candidate &Module : Modules) {
      if (Module.Is == Candidate::Empty)
        continue;
      Resolution One = resolveName(
          Module, Kind,
          IsIndex ? Key : Candidate{Candidate::String, Symbol(Name)});
      IsAbsent &= One.Is == Resolution::Absent;
      IsFound &= One.Is == Resolution::Found;
      IsOneClass &= !First || First->Class == Module.Text;
      if (!First)
        First = One.Steps.front();
      merge(Next, One.Items);
    }
    if (!First)
      return Result;
    if (IsOneClass && Result.Steps.size() == Depth)
      Result.Steps.push_back(*First);
    if (IsAbsent) {
      Result.Is = Resolution::Absent;
      size_t Start = Name.data() - Path.data();
      Result.Advice = advise(Modules.front(), Kind, Path.take_front(Start),
                             Name, Path.substr(Start + Name.size()));
    }
    if (!IsFound)
      return Result;
    Modules = std::move(Next);
  }
  Result.Is = Resolution::Found;
  Result.Items = std::move(Modules);
  return Result;
}

} // namespace torch_tidy
