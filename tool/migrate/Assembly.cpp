#include "tool/migrate/Assembly.h"
#include "lib/codegen/Header.h"
#include "lib/support/Text.h"
#include "tool/migrate/Includes.h"
#include "tool/migrate/Naming.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include <set>

using namespace llvm;

namespace torch_tidy::migrate {
namespace {

void sortDistinct(std::vector<Note> &Notes) {
  stable_sort(Notes,
              [](const Note &A, const Note &B) { return A.Where < B.Where; });
  Notes.erase(
      llvm::unique(Notes, [](const Note &A,
                             const Note &B) { return A.Where == B.Where; }),
      Notes.end());
}

class Assembler {
public:
  explicit Assembler(Project &Code) : Code(Code), Root(Code.Run.Root) {}

  Expected<Migration> run(const Layout &Plan, ArrayRef<Change> Changes) {
    std::set<Location> Typed;
    for (const Change &Own : Changes) {
      for (const Edit &Each : Own.Edits) {
        Expected<FileChange *> File = open(Each.Range.File);
        if (!File)
          return File.takeError();
        (*File)->Edits.push_back(Each);
      }
      for (const Use &Each : Own.Uses)
        Typed.insert(Each.Where);
      append_range(Result.ByName, Own.Unwrapped);
    }
    for (auto [Index, Class] : enumerate(Plan.Agreed.Classes))
      if (Error Problem = addHeader(Class, Plan.Headers[Index], Changes, Index))
        return Problem;
    for (FileChange &File : make_second_range(Result.Files)) {
      std::set<std::tuple<unsigned, unsigned, std::string>> Distinct;
      erase_if(File.Edits, [&](const Edit &Own) {
        return !Distinct.emplace(Own.Range.Offset, Own.Range.Length, Own.Text)
                    .second;
      });
      stable_sort(File.Edits, [](const Edit &A, const Edit &B) {
        return std::tie(A.Range.Offset, A.Range.Length) <
               std::tie(B.Range.Offset, B.Range.Length);
      });
      for (auto [A, B] : zip(File.Edits, drop_begin(File.Edits)))
        if (B.Range.Offset < A.Range.Offset + A.Range.Length)
          return failure("nothing was changed, as two edits overlap at "
                         "{0}:{1}; name one place at a time",
                         B.Range.File, B.Range.Line);
    }
    for (const Place *Own : Plan.Migrated) {
      const ClassRef &Class = Plan.Agreed.Places.at(Own->Id);
      if (Own->Name.text().ends_with("::"))
        continue;
      Result.Places.push_back(
          {Own->Where,
           text("{0} is now {1}", Own->Name,
                Plan.Agreed.Classes[Class.Index].typeAt(Class.Path))});
    }
    Result.Typed = Typed.size();
    Result.Left = Plan.Left;
    sortDistinct(Result.ByName);
    return std::move(Result);
  }

private:
  Expected<FileChange *> open(Symbol File) {
    auto [Known, IsNew] = Result.Files.try_emplace(File);
    if (!IsNew)
      return &Known->second;
    if (Error Problem = Code.Configs.load(File.text()))
      return Problem;
    if (Code.Configs.excludes(File.text()))
      return failure(
          "nothing was changed: {0} would have to be, but it is excluded",
          File);
    ErrorOr<std::unique_ptr<MemoryBuffer>> Text =
        MemoryBuffer::getFile(Root.absolute(File.text()));
    if (!Text)
      return failure("cannot read {0}: {1}", File, Text.getError().message());
    Known->second.Old = (*Text)->getBuffer();
    uint64_t Hash = versionOf(Known->second.Old, Root);
    for (const Unit &Parsed : Code.Run.Units)
      for (const FileVersion &Read : Parsed.Files)
        if (Read.Path == File && Read.Hash != Hash)
          return failure(
              "nothing was changed, as {0} has been saved since it was read",
              File);
    return &Known->second;
  }

  Error addHeader(const ModelClass &Class, const Header &Own,
                  ArrayRef<Change> Changes, unsigned Index) {
    std::map<Symbol, std::set<size_t>> Mentions;
    for (const Change &Each : Changes)
      for (const Use &Mention : Each.Mentions)
        if (Mention.Class == Index)
          Mentions[Mention.Where.File].insert(Mention.Where.Offset);
    if (Mentions.empty())
      return Error::success();
    Expected<std::string> Text =
        generateHeader(Class.narrowed(), Class.name(), modelNames(Own));
    if (!Text)
      return Text.takeError();
    std::string Path = Root.absolute(Own.File.text());
    Expected<FileChange *> Written =
        sys::fs::exists(Path) ? open(Own.File) : &Result.Files[Own.File];
    if (!Written)
      return Written.takeError();
    (*Written)->Edits = {
        {{Own.File, 1, 1, 0, unsigned((*Written)->Old.size())}, *Text}};
    (*Written)->IsGenerated = true;

    for (const auto &[File, Offsets] : Mentions) {
      FileChange &User = Result.Files.at(File);
      IncludeList Includes(User.Old, Offsets);
      auto Provides = [&, File = File](Symbol Other) {
        return Other != File && !isHeader(File.text()) &&
               Includes.mayInclude(Root.absolute(Other.text()));
      };
      if (Includes.mayInclude(Path) ||
          any_of(make_first_range(Mentions), Provides))
        continue;
      User.Edits.push_back(
          Includes.add(pathAsCompiled(File), Path, foldersFor(File)));
      User.Edits.back().Range.File = File;
    }
    return Error::success();
  }

  /// A source that is a link looks for headers beside the link.
  std::string pathAsCompiled(Symbol File) const {
    for (const CompileJob &Job : Code.Jobs)
      if (Root.relative(Job.File) == File.text())
        return canonicalPath(sys::path::parent_path(Job.File)) + "/" +
               sys::path::filename(Job.File).str();
    return Root.absolute(File.text());
  }

  /// The include folders of every source that reads \p File.
  std::vector<std::string> foldersFor(Symbol File) const {
    DenseSet<Symbol> Readers;
    for (const Unit &Parsed : Code.Run.Units)
      if (is_contained(map_range(Parsed.Files, std::mem_fn(&FileVersion::Path)),
                       File))
        Readers.insert(Parsed.Contents.MainFile);
    std::optional<std::vector<std::string>> Folders;
    for (const CompileJob &Job : Code.Jobs) {
      if (!Readers.contains(Symbol(Root.relative(Job.File))))
        continue;
      const std::vector<std::string> &Own = Job.Flags.IncludeDirectories;
      if (!Folders)
        Folders = Own;
      erase_if(*Folders, [&](const std::string &Each) {
        return !is_contained(Own, Each);
      });
    }
    return Folders.value_or(std::vector<std::string>());
  }

  Project &Code;
  const ProjectRoot &Root;
  Migration Result;
};

} // namespace

Expected<Migration> assemble(Project &Code, const Layout &Plan,
                             ArrayRef<Change> Changes) {
  return Assembler(Code).run(Plan, Changes);
}

} // namespace torch_tidy::migrate
