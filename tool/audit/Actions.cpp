/// \file
/// The next few things to do, each with what it gains.

#include "lib/support/Text.h"
#include "tool/audit/Audit.h"

using namespace llvm;

namespace torch_tidy {

static void addErrors(const Audit &Report, std::vector<Action> &All) {
  std::set<Location> Proved;
  for (const ProvedFailure &Failure : Report.Result.Seen.Failures)
    Proved.insert(Failure.Where);
  if (!Proved.empty())
    All.push_back({"failures",
                   "Fix " + counted(Proved.size(), "proved failure"),
                   Proved.size() == 1 ? "It goes wrong at run time."
                                      : "Each goes wrong at run time."});
  if (size_t Raised =
          count_if(Report.Result.Findings, [&](const Finding &Found) {
            return Found.Level == Severity::Error && !Proved.count(Found.Where);
          }))
    All.push_back(
        {"errors",
         text("Fix {0} that the configuration ranks as {1}",
              counted(Raised, "finding"), Raised == 1 ? "an error" : "errors"),
         "Until then, check fails."});
}

static void addHooks(const Audit &Report, std::vector<Action> &All) {
  std::set<Location> Hooks;
  size_t Paths = 0;
  for (const InventoryGpuPath &Path : Report.Result.Seen.GpuPaths) {
    bool HasOne = false;
    for (const InventoryHook &Hook : Path.Hooks)
      if (formOf(Hook) == "untyped" &&
          !Report.Covered.Unchecked.count(Hook.Where.File)) {
        Hooks.insert(Hook.Where);
        HasOne = true;
      }
    Paths += HasOne;
  }
  if (Paths)
    All.push_back({"hooks", "Type " + counted(Hooks.size(), "untyped hook"),
                   text("The compiler then checks what {0} on {1}.",
                        Hooks.size() == 1 ? "it attaches" : "they attach",
                        counted(Paths, "GPU path"))});
}

namespace {
/// The accesses that one place accounts for.
struct Stake {
  Symbol Place;
  size_t Accesses = 0, Unverified = 0;
  size_t Rivals = 0; ///< The other places that have some.
};
} // namespace

static Stake largestStake(const Audit &Report,
                          Symbol InventoryAccess::*PlaceOf) {
  std::map<Symbol, Stake> ByPlace;
  for (const InventoryAccess &Access : Report.Counted)
    if (Symbol Place = Access.*PlaceOf; !Place.empty()) {
      Stake &Own = ByPlace.try_emplace(Place, Stake{Place}).first->second;
      ++Own.Accesses;
      Own.Unverified += statusOf(Access) == "unverified";
    }
  Stake Best;
  for (const Stake &Own : make_second_range(ByPlace))
    if (std::tie(Own.Unverified, Own.Accesses) >
        std::tie(Best.Unverified, Best.Accesses))
      Best = Own;
  Best.Rivals = ByPlace.size() - !ByPlace.empty();
  return Best;
}

static std::string gainOf(const Audit &Report, const Stake &Best,
                          StringRef Outcome) {
  const Tally &Now = Report.Accesses;
  std::string Gain = text("Up to {0} by name can be {1}",
                          counted(Best.Accesses, "access"), Outcome);
  if (std::string Then = Now.shareOf(Now.safe() + Best.Unverified);
      Then != Now.safeShare())
    Gain += text(", which lifts the share from {0} to at most {1}",
                 Now.safeShare(), Then);
  Gain += '.';
  if (Best.Rivals)
    Gain +=
        text(" The same goes for {0}.", counted(Best.Rivals, "other place"));
  return Gain;
}

std::vector<Action> planActions(const Audit &Report) {
  std::vector<Action> All;
  addErrors(Report, All);
  addHooks(Report, All);
  if (!Report.Unread.empty())
    All.push_back(
        {"model", "Repair the model " + Report.Unread.front().File,
         "Nothing is checked against it: " + Report.Unread.front().Cause});
  if (Stake Best = largestStake(Report, &InventoryAccess::ToBind);
      Best.Accesses)
    All.push_back(
        {"bind", text("Bind the model of {0}", Best.Place),
         gainOf(Report, Best, "verified"),
         text("models:  # in .torch-tidy.yaml\n  - {{file: MODEL, bind: {0}}",
              json::Value(utf8(Best.Place.text())))});
  if (Stake Best = largestStake(Report, &InventoryAccess::ToMigrate);
      Best.Accesses)
    All.push_back({"migrate", text("Migrate {0}", Best.Place),
                   gainOf(Report, Best, "typed"),
                   Report.migration(Best.Place)});
  return All;
}

} // namespace torch_tidy
