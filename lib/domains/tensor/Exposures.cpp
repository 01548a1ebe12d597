#include "lib/domains/tensor/Exposures.h"
#include "lib/domains/python/Bindings.h"
#include "lib/domains/tensor/Subclass.h"
#include "lib/link/Explorer.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// Finds the first raw access of each function and of each run, once.
class Search {
public:
  Search(const Program &Code, Linker &Linked)
      : Code(Code), Runs(Linked, RawAccesses) {}

  /// It has no Access if there is none, and never has Bound or Name.
  Exposure from(const Function &Entry);

private:
  Exposure within(const Activation &Run);

  const Program &Code;
  Explorer Runs;
  DenseMap<const Function *, Exposure> ByEntry;
  DenseMap<const Activation *, Exposure> ByRun;
};

} // namespace

static bool isTaken(const Step &Next) {
  return !Next.IsSupposed && Next.When.isPossible();
}

Exposure Search::within(const Activation &Run) {
  if (auto [Known, IsNew] = ByRun.try_emplace(&Run); !IsNew)
    return Known->second;
  Exposure First;
  const Function *GivenUp =
      Run.IsAbandoned && Runs.matters(*Run.F) ? Run.F : nullptr;
  for (const Step &Next : make_filter_range(Run.Steps, isTaken))
    if (const auto *Raw = Next.Fact ? Next.Fact->as<RawAccess>() : nullptr) {
      First.Access = Next.At;
      First.Method = Raw->Method;
      return ByRun[&Run] = First;
    }
  for (const Step &Next : make_filter_range(Run.Steps, isTaken)) {
    if (!Next.Callee)
      continue;
    First = within(*Next.Callee);
    if (First.Access.At) {
      First.Calls = intern(Trail{Next.At, Next.Callee->F, First.Calls});
      return ByRun[&Run] = First;
    }
    GivenUp = GivenUp ? GivenUp : First.GivenUp;
  }
  First.GivenUp = GivenUp;
  return ByRun[&Run] = First;
}

Exposure Search::from(const Function &Entry) {
  if (auto [Known, IsNew] = ByEntry.try_emplace(&Entry); !IsNew)
    return Known->second;
  Exposure Unsettled;
  for (unsigned Index = 0; Index < Entry.ParameterCount; ++Index) {
    const Variable &Parameter = Entry.Variables[Index];
    const CppType &T = Code.type(Parameter.Type);
    if (!canHoldTensor(Code, T))
      continue;
    const Activation *Run = Runs.explore(Entry, Index, [&](Frame &Outside) {
      return subclassIn(Outside, T, Cause::input());
    });
    Exposure First = Run ? within(*Run) : Exposure();
    First.Parameter = &Parameter;
    if (First.Access.At)
      return ByEntry[&Entry] = First;
    if (First.GivenUp)
      Unsettled = First;
  }
  return ByEntry[&Entry] = Unsettled;
}

/// The dispatcher deals with a subclass before it calls a back end's kernel.
static bool seesSubclasses(const DispatchKey &Key) {
  StringRef Name = Key.Name.text();
  return Key.Is == DispatchKey::None ||
         (Key.Is == DispatchKey::Named &&
          (Name.starts_with("Composite") || Name.starts_with("Autograd") ||
           Name.starts_with("Autocast") || Name == "CatchAll" ||
           Name == "Undefined"));
}

std::vector<Exposure> findExposures(const Program &Code, Linker &Linked) {
  std::vector<Found<Exported>> Exports = Linked.trace().facts<Exported>();
  // A search begins with a walk over the whole program.
  if (Exports.empty())
    return {};
  Search Accesses(Code, Linked);
  std::vector<Exposure> All;
  for (const auto &Export : Exports) {
    if (Export->Is == Exported::Operator && !seesSubclasses(Export->Key))
      continue;
    for (const Function *Entry : Export->Callees)
      if (Exposure First = Accesses.from(*Entry);
          First.Access.At || First.GivenUp) {
        First.Bound = Export.At->At;
        First.Name = Export->Name;
        All.push_back(First);
        break;
      }
  }
  return All;
}

std::vector<HalfProtocol> findHalfProtocols(const Program &Code,
                                            const Trace &Seen) {
  static const Symbol Flatten("__tensor_flatten__"),
      Unflatten("__tensor_unflatten__");
  std::vector<HalfProtocol> All;
  DenseSet<std::pair<Symbol, Symbol>> Methods;
  for (const auto &Export : Seen.facts<Exported>())
    if (Export->Is == Exported::Method &&
        (Export->Name == Flatten || Export->Name == Unflatten)) {
      Methods.insert({Export->Class, Export->Name});
      All.push_back({Export.At->At, Export->Class, Export->Name,
                     Export->Name == Flatten ? Unflatten : Flatten});
    }
  erase_if(All, [&](const HalfProtocol &Half) {
    return any_of(Code.withBases(Half.Class), [&](const CppType *Base) {
      return Methods.contains({Base->Id, Half.Missing});
    });
  });
  return All;
}

} // namespace torch_tidy
