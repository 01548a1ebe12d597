#include "tool/migrate/Output.h"
#include "lib/support/Text.h"
#include "tool/fix/Diff.h"
#include "tool/fix/Files.h"
#include "tool/fix/Fixer.h"
#include "tool/report/Display.h"
#include "clang/Format/Format.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using clang::tooling::Replacement;
using clang::tooling::Replacements;

namespace torch_tidy::migrate {

static Error format(Symbol File, FileChange &Own, const std::string &Path) {
  // A style may be written for a newer release, and have options that we lack.
  Expected<clang::format::FormatStyle> Style = clang::format::getStyle(
      "file", Path, "none", Own.Old, nullptr, /*AllowUnknownOptions=*/true);
  if (!Style)
    return failure("cannot format {0}: {1}", File, toString(Style.takeError()));
  if (Style->DisableFormat)
    return Error::success();
  Replacements Ours;
  for (ArrayRef<Edit> Rest = Own.Edits; !Rest.empty();) {
    // Clang cannot order edits that touch.
    Edit Joined{Rest.front().Range};
    for (Joined.Range.Length = 0;
         !Rest.empty() &&
         Rest.front().Range.Offset == Joined.Range.Offset + Joined.Range.Length;
         Rest = Rest.drop_front()) {
      Joined.Range.Length += Rest.front().Range.Length;
      Joined.Text += Rest.front().Text;
    }
    cantFail(Ours.add(
        {Path, Joined.Range.Offset, Joined.Range.Length, Joined.Text}));
  }
  // Clang's time grows with the number of ranges, so neighbouring lines make
  // one.
  std::string New = applyEdits(Own.Old, Own.Edits);
  std::vector<clang::tooling::Range> Changed;
  for (const clang::tooling::Range &Next : Ours.getAffectedRanges()) {
    unsigned Start = Changed.empty() ? 0 : Changed.back().getOffset();
    if (!Changed.empty() &&
        StringRef(New)
                .slice(Start + Changed.back().getLength(), Next.getOffset())
                .count('\n') < 2)
      Changed.back() = {Start, Next.getOffset() + Next.getLength() - Start};
    else
      Changed.push_back(Next);
  }
  Replacements All =
      Ours.merge(clang::format::reformat(*Style, New, Changed, Path));
  Own.Edits.clear();
  for (const Replacement &Each : All)
    Own.Edits.push_back({{File, 0, 0, Each.getOffset(), Each.getLength()},
                         Each.getReplacementText().str()});
  return Error::success();
}

Error formatChanges(Migration &Result, const ProjectRoot &Root) {
  for (auto &[File, Own] : Result.Files)
    if (!Own.IsGenerated)
      if (Error Problem = format(File, Own, Root.absolute(File.text())))
        return Problem;
  return Error::success();
}

std::string toDiff(const Migration &Result, const ProjectRoot &Root) {
  std::string Text;
  raw_string_ostream OS(Text);
  PathStyle Paths = PathStyle::fromWorkingDirectory(Root).forPatchOf(
      to_vector(make_first_range(Result.Files)));
  for (const auto &[File, Own] : Result.Files)
    printDiff(OS, Paths(File), Own.Old, Own.Edits);
  return Text;
}

namespace {

/// A file's new text and its old, each ready to take its place.
struct Swap {
  std::string Path;
  std::unique_ptr<StagedFile> New, Old;
};

} // namespace

static Error stage(const FileChange &Own, Swap &Ready) {
  if (std::error_code Problem =
          sys::fs::create_directories(sys::path::parent_path(Ready.Path)))
    return errorCodeToError(Problem);
  if (Error Problem =
          StagedFile::createEdited(Ready.Path, applyEdits(Own.Old, Own.Edits))
              .moveInto(Ready.New))
    return Problem;
  if (!sys::fs::exists(Ready.Path))
    return Error::success();
  if (auto Now = MemoryBuffer::getFile(Ready.Path);
      !Now || (*Now)->getBuffer() != Own.Old)
    return failure("it has been saved since it was read");
  return StagedFile::create(Ready.Path, Own.Old).moveInto(Ready.Old);
}

Error writeChanges(const Migration &Result, const ProjectRoot &Root) {
  auto Refuse = [](const Swap &Own, Error Cause) {
    return failure("nothing was changed, as {0} cannot be written: {1}",
                   Own.Path, toString(std::move(Cause)));
  };
  std::vector<Swap> All;
  for (const auto &[File, Own] : Result.Files)
    if (Error Cause =
            stage(Own, All.emplace_back(Swap{Root.absolute(File.text())})))
      return Refuse(All.back(), std::move(Cause));

  Uninterrupted Guard;
  for (auto [Index, Own] : enumerate(All))
    if (Error Cause = Own.New->commit()) {
      for (Swap &Done : MutableArrayRef(All).take_front(Index))
        if (Error Worse = Done.Old
                              ? Done.Old->commit()
                              : errorCodeToError(sys::fs::remove(Done.Path)))
          return joinErrors(
              std::move(Cause),
              failure("{0} is changed, and could not be restored: {1}",
                      Done.Path, toString(std::move(Worse))));
      return Refuse(Own, std::move(Cause));
    }
  return Error::success();
}

} // namespace torch_tidy::migrate
