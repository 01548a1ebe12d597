#ifndef TORCH_TIDY_LIB_VERIFY_NAMEDACCESS_H
#define TORCH_TIDY_LIB_VERIFY_NAMEDACCESS_H

#include "lib/verify/Judge.h"

namespace torch_tidy {

/// The member of a class that would stand for an access.
struct Declaration {
  std::string Type; ///< Empty if it cannot be stated.
  std::string Name;
  std::string Suffix; ///< Its parameters or its initializer, with brackets.
  Symbol TypeId;      ///< If a C++ type gave it.
  std::string WhyNot = "its uses do not show its type";

  bool isStated() const { return !Type.empty(); }
  bool isMethod() const { return llvm::StringRef(Suffix).starts_with("("); }
  std::string spelling() const {
    return isStated() ? Type + " " + Name + Suffix : "";
  }
  static Declaration leftOut(std::string Why) {
    return {"", "", "", {}, std::move(Why)};
  }
};

/// A reach into a module by name, as the checks and the audit see it. Each
/// domain that has such accesses lists them.
struct NamedAccess {
  enum Family { Script, Registry, Accessor, Python };

  Site At;
  Family Is = Script;
  std::optional<Symbol> Name; ///< If it is known at compile time.
  Symbol Class;               ///< The module's, or that of what holds it.
  bool IsProbe = false;       ///< It copes with a miss.
  /// Whether C++ could declare it: not so in a host for any module.
  bool HasTypedForm = true;
  Declaration Member; ///< Its class may yet have no room for this.
  /// On it, together with the calls and conversions of what it gives.
  Verdict Judged;
};

} // namespace torch_tidy

#endif
