#ifndef TORCH_TIDY_LIB_SUPPORT_FINDING_H
#define TORCH_TIDY_LIB_SUPPORT_FINDING_H

#include "lib/support/Symbol.h"
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace torch_tidy {

/// A stretch of a source file, usually one name. Clang counts in bytes, and so
/// does this.
struct Location {
  Symbol File; ///< As ProjectRoot::relative gives it.
  unsigned Line = 0;
  unsigned Column = 0;
  unsigned Offset = 0;
  unsigned Length = 0;

  bool isValid() const { return !File.empty(); }
  friend bool operator==(const Location &A, const Location &B) {
    return A.File == B.File && A.Offset == B.Offset;
  }
  friend bool operator!=(const Location &A, const Location &B) {
    return !(A == B);
  }
  friend bool operator<(const Location &A, const Location &B) {
    return std::tie(A.File, A.Offset) < std::tie(B.File, B.Offset);
  }
};

struct Edit {
  Location Range;
  std::string Text; ///< Its line ends already match the file's.
};

/// Edits that are applied together or not at all. Two fixes may hold the same
/// edit, which is then applied once.
struct Fix {
  std::string Description;
  bool IsSafe = false; ///< It keeps the program's behaviour.
  std::vector<Edit> Edits;
};

struct Note {
  Location Where;
  std::string Message;
  bool IsStep = false; ///< One link of a chain that leads to the finding.
};

enum class Severity { Warning, Error };

llvm::StringRef toString(Severity Level);

/// The call that hands a helper the wrong value.
struct Caller {
  Symbol Function; ///< The qualified name of the function that holds the call.
  Location Where;
};

struct Finding {
  Symbol Check;
  Severity Level = Severity::Warning;
  Location Where;
  std::string Message;
  /// The qualified name of the enclosing function or class.
  Symbol Scope;
  std::vector<Note> Notes;
  std::optional<Fix> Repair;
  /// Where else to show a finding about a header, for a host that hides those.
  std::vector<Location> Echoes;
  /// Set if the fault is one caller's. The finding stays in the helper.
  std::optional<Caller> Blamed;

  Finding &note(std::string Text) { return note(Where, std::move(Text)); }
  Finding &note(Location At, std::string Text) {
    Notes.push_back({At, std::move(Text)});
    return *this;
  }
};

/// Sorts \p Findings by place, and keeps one for each place, check and blamed
/// call. A fix survives only if every copy agrees on it, as a template's
/// instantiations may not.
void sortAndMerge(std::vector<Finding> &Findings);

} // namespace torch_tidy

#endif
