#include "lib/rewrite/Edits.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {

std::string ownMember(const Program &Code, const Function &F, StringRef Name) {
  auto Declares = [&](const Function *Scope) {
    return any_of(Scope->Variables, [&](const Variable &Local) {
      return Local.Name.text() == Name;
    });
  };
  // A lambda sees the locals of the function that it is in, and has its name.
  bool IsHidden =
      Declares(&F) ||
      (F.Header.Is == FunctionHeader::Lambda &&
       any_of(Code.functions(), [&](const Function *Outer) {
         return Outer->Header.Name == F.Header.Name && Declares(Outer);
       }));
  return (IsHidden ? "this->" + Name : Name).str();
}

Edit insertLine(const Insertion &Point, StringRef Line) {
  return {Point.Where, text("{0}{1}{2}", Point.Before, Line, Point.After)};
}

} // namespace torch_tidy
