#include "tool/driver/cache/Places.h"
#include "tool/driver/Installation.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace torch_tidy {

/// No path or flag can hold this. The index of a folder follows it.
constexpr char PlaceMark = '\0';

/// What stands around a path in a flag, as in -DDATA="/src" or --sysroot=/src.
constexpr llvm::StringLiteral PathDelimiters = "=\"@:,";

// Clang's come first, as they may be within the project.
Places::Places(const ProjectRoot &Root)
    : Folders{resourceDirectory(), Root.directory()} {}

std::string Places::marked(StringRef Text) const {
  std::string Result = Text.str();
  for (auto [Index, Folder] : enumerate(Folders))
    for (size_t At = Result.find(Folder); At != std::string::npos;
         At = Result.find(Folder, At + 1)) {
      StringRef Rest = StringRef(Result).drop_front(At + Folder.size());
      if ((At == 0 || PathDelimiters.contains(Result[At - 1])) &&
          (Rest.empty() || Rest[0] == '/' || PathDelimiters.contains(Rest[0])))
        Result.replace(At, Folder.size(), {PlaceMark, char(Index)});
    }
  return Result;
}

std::vector<std::string> Places::eachMarked(ArrayRef<std::string> Texts) const {
  std::vector<std::string> Result;
  for (const std::string &Text : Texts)
    Result.push_back(marked(Text));
  return Result;
}

std::string Places::resolved(StringRef Path) const {
  std::string Result;
  for (size_t At; (At = Path.find(PlaceMark)) != StringRef::npos;
       Path = Path.drop_front(At + 2))
    Result += Path.take_front(At).str() + Folders[Path[At + 1]];
  return Result + Path.str();
}

bool Places::appearIn(StringRef Bytes) const {
  return any_of(Folders,
                [&](StringRef Folder) { return Bytes.contains(Folder); });
}

} // namespace torch_tidy
