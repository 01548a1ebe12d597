#include "tool/fix/Fixer.h"
#include "lib/support/Text.h"
#include "tool/fix/Files.h"

using namespace llvm;

namespace torch_tidy {
namespace {

using Obstacles = std::map<Symbol, std::string>;
using StagedFiles = std::map<Symbol, std::unique_ptr<StagedFile>>;

} // namespace

static size_t endOf(const Edit &E) { return E.Range.Offset + E.Range.Length; }

static bool isSame(const Edit &A, const Edit &B) {
  return A.Range == B.Range && endOf(A) == endOf(B) && A.Text == B.Text;
}

/// Whether \p E adds a declaration or a line, which can stand next to another.
static bool addsWholeItem(const Edit &E) {
  StringRef Text = E.Text;
  return Text.contains('\n') || Text.rtrim().ends_with(";");
}

static bool conflicts(const Edit &A, const Edit &B) {
  if (isSame(A, B))
    return false;
  if (A.Range == B.Range && !A.Range.Length && !B.Range.Length)
    return !addsWholeItem(A) || !addsWholeItem(B);
  return A.Range.Offset < endOf(B) && B.Range.Offset < endOf(A);
}

static FixState addFix(const Fix &Next, FixPlan &Plan) {
  for (const Edit &E : Next.Edits)
    if (Plan.Obstacles.count(E.Range.File))
      return FixState::Blocked;
  for (const Edit &E : Next.Edits) {
    auto Taken = Plan.Edits.find(E.Range.File);
    if (Taken != Plan.Edits.end() &&
        any_of(Taken->second, [&](const Edit &T) { return conflicts(E, T); }))
      return FixState::Conflict;
    // A fix orders its own insertions, but cannot replace one text twice.
    if (E.Range.Length && any_of(Next.Edits, [&](const Edit &Other) {
          return Other.Range.File == E.Range.File && conflicts(E, Other);
        }))
      return FixState::Conflict;
  }
  for (const Edit &E : Next.Edits) {
    std::vector<Edit> &Taken = Plan.Edits[E.Range.File];
    if (none_of(Taken, [&](const Edit &T) { return isSame(E, T); }))
      Taken.push_back(E);
  }
  return FixState::Applied;
}

static FixPlan planAround(Obstacles Known, ArrayRef<const Fix *> Fixes,
                          const Sources &Files) {
  for (const Fix *Next : Fixes)
    for (const Edit &E : Next->Edits)
      if (!Files.find(E.Range) && !Known.count(E.Range.File)) {
        Error Cause = Files.read(E.Range.File).takeError();
        Known[E.Range.File] = Cause ? llvm::toString(std::move(Cause))
                                    : "an edit lies outside the file";
      }

  FixPlan Plan;
  Plan.Obstacles = std::move(Known);
  for (const Fix *Next : Fixes)
    Plan.States.push_back(addFix(*Next, Plan));
  for (auto &Entry : Plan.Edits)
    stable_sort(Entry.second, [](const Edit &A, const Edit &B) {
      return std::tie(A.Range.Offset, A.Range.Length) <
             std::tie(B.Range.Offset, B.Range.Length);
    });
  return Plan;
}

FixPlan planFixes(ArrayRef<const Fix *> Fixes, const Sources &Files) {
  return planAround({}, Fixes, Files);
}

std::string applyEdits(StringRef Text, ArrayRef<Edit> Edits, size_t Start) {
  std::string Result;
  size_t Done = 0;
  for (const Edit &E : Edits) {
    Result += Text.slice(Done, E.Range.Offset - Start);
    Result += E.Text;
    Done = endOf(E) - Start;
  }
  Result += Text.substr(Done);
  return Result;
}

/// Stages every file of \p Plan, and adds those that fail to its obstacles.
static StagedFiles stageAll(FixPlan &Plan, const Sources &Files) {
  StagedFiles Staged;
  for (const auto &[File, Edits] : Plan.Edits)
    if (Error Cause =
            StagedFile::createEdited(
                Files.path(File), applyEdits(Files.find(File)->bytes(), Edits))
                .moveInto(Staged[File]))
      Plan.Obstacles[File] = llvm::toString(std::move(Cause));
  // As late as can be, look for a file that someone has saved meanwhile.
  for (const auto &Entry : Plan.Edits)
    if (Error Cause = Files.read(Entry.first).takeError())
      Plan.Obstacles[Entry.first] = llvm::toString(std::move(Cause));
  return Staged;
}

FixPlan applyFixes(ArrayRef<const Fix *> Fixes, const Sources &Files) {
  FixPlan Plan;
  StagedFiles Staged;
  // A file that fails takes its fixes with it, and they may touch other files.
  for (bool IsReady = false; !IsReady;) {
    Staged.clear();
    Plan = planAround(std::move(Plan.Obstacles), Fixes, Files);
    size_t Known = Plan.Obstacles.size();
    Staged = stageAll(Plan, Files);
    IsReady = Plan.Obstacles.size() == Known;
  }

  Uninterrupted Guard;
  for (auto &[File, Contents] : Staged)
    if (Error Cause = Contents->commit()) {
      Plan.Obstacles[File] = llvm::toString(std::move(Cause));
      Plan.Edits.erase(File);
    }
  for (auto [Next, State] : zip_equal(Fixes, Plan.States))
    for (const Edit &E : Next->Edits)
      if (Plan.Obstacles.count(E.Range.File))
        State = FixState::Blocked;
  return Plan;
}

} // namespace torch_tidy
