/// \file
/// What a module holds at one point of a run, and the calls that change it.

#ifndef TORCH_TIDY_LIB_DOMAINS_REGISTRY_SLOTS_H
#define TORCH_TIDY_LIB_DOMAINS_REGISTRY_SLOTS_H

#include "lib/domains/registry/ModuleValues.h"
#include "lib/link/Frame.h"

namespace torch_tidy {

/// A module, and the class that the code takes it for.
struct ModuleRef {
  Record Whole;
  const CppType *Written;
};

/// Runs \p Case for each module that \p Address can lead to.
Value eachModule(Frame &Run, const Value &Address, const CppType &T,
                 llvm::function_ref<Value(ModuleRef)> Case);

Instance instanceOf(Frame &Run, Record Whole);
/// With the more exact of the class that it has and the class that is written.
Instance instanceOf(Frame &Run, ModuleRef Module);
/// Whether it comes of something that failed, or that a later pass will know.
bool isPending(Frame &Run, Record Whole);

/// Says that \p Whole is new, and so has no names but those that it is given.
void startFollowing(Frame &Run, Record Whole);
/// The paths on which a name that has no entry in its slots is not there.
Condition whereFollowed(Frame &Run, Record Whole);

/// A ModuleEntry, Null, or an Unknown if the slot is lost.
Value entryOf(Frame &Run, Record Whole, MemberKind Kind, Symbol Name);
/// Each slot that this run has seen an entry in.
std::vector<Value> entriesInSight(Frame &Run, Record Whole);
/// The length of a list, if it is an Integer.
Value lengthOf(Frame &Run, Record Whole);
void loseLength(Frame &Run, Record Whole);
/// A mark that each change replaces.
Value lastChangeOf(Frame &Run, Record Whole);

/// Whether the named_*() dictionaries list \p Item once it is registered.
Presence presenceOf(Frame &Run, MemberKind Kind, const Datum &Item);

/// Registers, replaces or removes \p Name. A name that must throw is a fault.
/// Unless it \p NeedsName, a replacement adds a name that is not there.
void changeEntry(Frame &Run, ModuleRef Module, Registered::Change How,
                 MemberKind Kind, const Value &Name, const Value &Item,
                 bool NeedsName = false);
/// Adds to a Sequential or a ModuleList. Without a name, its index is its name.
void appendElement(Frame &Run, ModuleRef List, const Value *Name,
                   const Value &Item, Symbol HeldAs);
/// Says that \p Item is somewhere in a container, whose others may have moved.
void rearrange(Frame &Run, ModuleRef Container, MemberKind Kind,
               const Value &Item);

/// Says that any name of this kind may now be added, replaced or gone.
void forgetEntries(Frame &Run, ModuleRef Module, MemberKind Kind);

/// Code that is not followed gets the children of \p Whole, and may set their
/// plain data members. What it registers in them, the layouts will show.
void exposeChildren(Frame &Run, Record Whole, const Cause *Why);

} // namespace torch_tidy

#endif
