/// \file
/// Paths, which are their text, and the calls that write a file. What the
/// project writes is not what it has committed under that name, and so is never
/// bound.

#include "lib/domains/model/ScriptValues.h"
#include "lib/libraries/Libraries.h"
#include "lib/libraries/Standard.h"
#include "lib/link/Operators.h"
#include "lib/link/Shape.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

static bool isPath(LibraryCall &C, size_t Index) {
  return isText(C.Run.Code, C.type(Index)) ||
         C.isA(Index, "std::filesystem::path");
}

Value pathAt(LibraryCall &C, size_t Index) {
  return isPath(C, Index) ? textOf(C, Index) : Null{};
}

static Ruling same(LibraryCall &C) {
  return C.given() == 1 && isPath(C, 0) ? Ruling(textOf(C, 0)) : std::nullopt;
}
static Ruling characters(LibraryCall &C) { return C.address(0); }

static Ruling append(LibraryCall &C) {
  std::optional<Symbol> Folder = onlyString(textOf(C, 0)),
                        Name = onlyString(textOf(C, 1));
  if (Name && Name->text().starts_with("/"))
    return textOf(C, 1);
  if (!Folder)
    return std::nullopt;
  bool HasSlash = Folder->empty() || Folder->text().ends_with("/");
  return concatenate(C.Run,
                     String{Symbol(Folder->str() + (HasSlash ? "" : "/"))},
                     textOf(C, 1));
}

static Ruling write(LibraryCall &C) {
  for (size_t Index = C.detail() == "second"; Index < C.size(); ++Index)
    if (isPath(C, Index)) {
      for (const Alternative &Path : textOf(C, Index))
        if (const auto *Whole = Path.Is.as<String>())
          C.Run.record(FileUsed{FileUsed::Written, Whole->Text});
        else if (const auto *Start = Path.Is.as<Prefixed>();
                 Start && !Start->Start.empty())
          C.Run.record(
              FileUsed{FileUsed::Written, Start->Start, /*IsStart=*/true});
      break;
    }
  return std::nullopt;
}

static Ruling openFile(LibraryCall &C) {
  std::optional<Symbol> Mode =
      C.size() == 2 ? onlyString(textOf(C, 1)) : std::nullopt;
  return Mode && (Mode->text() == "r" || Mode->text() == "rb") ? std::nullopt
                                                               : write(C);
}

/// A command may write any file that it names.
static Ruling runCommand(LibraryCall &C) {
  for (const Alternative &Command : C.size() ? pathAt(C, 0) : Value()) {
    const auto *Whole = Command.Is.as<String>();
    const auto *Start = Command.Is.as<Prefixed>();
    if (!Whole && !Start)
      continue;
    SmallVector<StringRef> Words;
    SplitString((Whole ? Whole->Text : Start->Start).text(), Words,
                " \t\n'\"=<>|&;");
    for (StringRef Word : Words)
      C.Run.record(FileUsed{FileUsed::Written, Symbol(Word)});
  }
  return std::nullopt;
}

// clang-format off
constexpr Row Rows[] = {
  {"torch torch::jit::Module", "save _save_for_mobile", write},
  {"torch::serialize::OutputArchive", "save_to", write},
  {"torch::jit", "ExportModule", write},
  {"std::basic_ofstream std::basic_fstream", "<new> open", write},
  {":: std", "fopen", openFile},
  {":: std std::filesystem", "rename copy_file", write, "second"},
  {"std::filesystem", "copy", write, "second"},
  {":: std std::filesystem", "remove", write},
  {":: std", "system popen", runCommand},

  {"std::filesystem::path", "<new> <convert> string generic_string", same},
  {"std::filesystem::path", "c_str", characters},
  {"std::filesystem::path", "operator/", append},
};
// clang-format on

void addFiles(Rules &Meanings) { Meanings.add(Rows); }

} // namespace torch_tidy
