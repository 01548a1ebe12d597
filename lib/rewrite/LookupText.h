#ifndef TORCH_TIDY_LIB_REWRITE_LOOKUPTEXT_H
#define TORCH_TIDY_LIB_REWRITE_LOOKUPTEXT_H

#include "lib/domains/registry/Accesses.h"

namespace torch_tidy {

/// The text of a look-up that a typed member would replace, and how it is used.
struct LookupText {
  enum Usage : uint8_t {
    Read,
    Mutate,  ///< It may be assigned to, or bound to a reference.
    Arrow,   ///< `->` follows.
    Object,  ///< Range takes in the `.` or `->` that follows.
    Pointer, ///< It is a plain pointer.
  };

  Location Range;
  std::string
      Prefix;   ///< What comes before the member: ".", "net->" or nothing.
  Symbol Class; ///< That the member is sought in.
  bool OwnerIsConst = false;
  /// To drop the text drops nothing but the look-up.
  bool IsDirect = false;
  Usage Used = Read;
  Symbol CastTo;    ///< The class that the text casts it to, if it does.
  Symbol Method;    ///< That is called on it, if one is.
  Symbol Container; ///< The id of the member that it indexes, if it does.
};

std::optional<LookupText> findLookupText(const Registry &Modules,
                                         const ModuleLookup &Lookup);

} // namespace torch_tidy

#endif
