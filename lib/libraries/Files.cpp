/// \file
/// The calls that write a file. What the project writes is not what it has
/// committed under that name, and so is never bound.

#include "lib/domains/model/ScriptValues.h"
#include "lib/libraries/Libraries.h"
#include "lib/libraries/Standard.h"
#include "lib/link/Shape.h"

using namespace llvm;

namespace torch_tidy {

static Ruling write(LibraryCall &C) {
  for (size_t Index = C.detail() == "second"; Index < C.size(); ++Index)
    if (isText(C.Run.Code, C.type(Index))) {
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

// clang-format off
constexpr Row Rows[] = {
  {"torch torch::jit::Module", "save _save_for_mobile", write},
  {"torch::serialize::OutputArchive", "save_to", write},
  {"torch::jit", "ExportModule", write},
  {"std::basic_ofstream std::basic_fstream", "<new> open", write},
  {":: std", "fopen", openFile},
  {":: std", "rename", write, "second"},
};
// clang-format on

void addFiles(Rules &Meanings) { Meanings.add(Rows); }

} // namespace torch_tidy
