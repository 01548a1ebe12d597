/// \file
/// c10::ivalue::Object, which has no constants and tests no type.

#include "lib/libraries/Standard.h"
#include "lib/libraries/TorchScript.h"
#include "lib/link/Shape.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {

static Attempts lookUpSlot(LibraryCall &C, const Value &Names) {
  return lookUp(C, Names, [&](const ScriptValue &Module, StringRef Name) {
    Attempt Found = findAttribute(C.Run, Module, Name);
    if (const Attribute *Known = Module.definition()->findAttribute(Name);
        Known && Known->Is == Attribute::Constant)
      Found =
          failure(Module, UnknownMember, TorchError, text("'{0}' of ", Name),
                  text(" is a constant, so {0}() throws", C.name()),
                  "read it with the module's attr()");
    if (Found.Failure)
      Found.Failure->Throws = Symbol(TorchError);
    return Attempts{Found};
  });
}

static Ruling getSlot(LibraryCall &C) {
  Value Names = textOf(C, 1);
  return conclude(C.Run, lookUpSlot(C, Names),
                  {ScriptUse::Attribute, {}, shapeOf(C.Run, Names)});
}

/// Records that the call may remove a member, or give it another type.
static Ruling changeMember(LibraryCall &C) {
  bool IsNamed = isText(C.Run.Code, C.type(1));
  Symbol Name =
      IsNamed ? onlyString(textOf(C, 1)).value_or(Symbol()) : Symbol();
  for (const Alternative &Module :
       C.detail() == "any" ? Value(Integer{}) : moduleOf(C)) {
    if (!mayBeModel(C.Run, Module.Is))
      continue;
    const auto *Known = Module.Is.as<ScriptValue>();
    const Definition *Class = Known ? Known->definition() : nullptr;
    const Attribute *Old = Class ? Class->findAttribute(Name.text()) : nullptr;
    if (!Old || C.name() != "setAttr" ||
        any_of(C.read(2), [&](const Alternative &New) {
          return accepts(Known->model(), Old->Holds, New.Is, Use::Attribute)
                     .first != Fit::Always;
        }))
      C.Run.record(ChangedName{Class, Name});
  }
  return C.unknown(C.Run.lostHere("it comes from a module", Cause::Probe));
}

static Ruling setSlot(LibraryCall &C) {
  Value Names = textOf(C, 1), Shape = shapeOf(C.Run, C.read(2));
  noteSharedDictionaries(C, Shape);
  changeMember(C);
  conclude(C.Run, lookUpSlot(C, Names),
           {ScriptUse::SetAttribute, {}, shapeOf(C.Run, Names), Shape});
  return Null{};
}

constexpr char Object[] = "c10::ivalue::Object";

// clang-format off
constexpr Row Rows[] = {
  {Object, "getAttr", getSlot},
  {Object, "setAttr", setSlot},
  {Object, "setSlot unsafeRemoveAttr unsafeRemoveSlot", changeMember},
  {"c10::ClassType", "unsafeRemoveAttribute unsafeChangeAttributeType unsafeRemoveConstant unsafeRemoveMethod", changeMember, "any"},
};
// clang-format on

void addScriptObjects(Rules &Meanings) { Meanings.add(Rows, /*Matters=*/true); }

} // namespace torch_tidy
