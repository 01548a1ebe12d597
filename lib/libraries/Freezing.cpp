/// \file
/// Freezing, which drops each member of a script module that is not preserved.

#include "lib/domains/model/Access.h"
#include "lib/libraries/Libraries.h"
#include "lib/link/LibraryCall.h"
#include "lib/link/Shape.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

/// The names in the call's list. An empty one stands for any.
static std::vector<Symbol> listedNames(LibraryCall &C) {
  std::vector<Symbol> Names;
  if (C.given() > 1)
    forEachInside(shapeOf(C.Run, C.read(1)), [&](const Datum &Part) {
      if (const auto *Name = Part.as<String>())
        Names.push_back(Name->Text);
      else if (!Part.is<Null>() && !itemsOf(Part))
        Names.emplace_back();
    });
  return Names;
}

/// Calls \p Visit with each name that is known to be in \p List, on its paths.
static void eachListed(Frame &Run, const Value &List,
                       function_ref<void(StringRef)> Visit) {
  Run.each(List, [&](const Datum &One) -> Value {
    if (const auto *Name = One.as<String>())
      Visit(Name->Text.text());
    for (const Value &Item : itemsOf(One).value_or(ArrayRef<Value>()))
      eachListed(Run, Item, Visit);
    return {};
  });
}

static void failIfAbsent(Frame &Run, Attempt Found) {
  if (!Found.Failure)
    return;
  Found.Failure->Throws = Symbol(TorchError);
  Run.fail(std::move(*Found.Failure), Run.Code.type(Symbol()));
}

/// A name to preserve is a path to an attribute or a method.
static void requireMember(Frame &Run, const ScriptValue &Module,
                          StringRef Path) {
  auto [Name, Rest] = Path.split('.');
  Attempt Found = findAttribute(Run, Module, Name);
  if (const auto *Child = Found.Result.only<ScriptValue>();
      Child && Child->definition() && !Rest.empty())
    return requireMember(Run, *Child, Rest);
  if (!Found.Failure)
    return;
  Attempt Method = findMethod(Run, Module, Name);
  if (Method.Failure || !Rest.empty())
    failIfAbsent(Run, StringRef(Method.Failure ? Method.Failure->Advice : "")
                              .starts_with("did you mean")
                          ? Method
                          : Found);
}

static Value eachModel(LibraryCall &C, const Value &Modules,
                       function_ref<ScriptValue(ScriptValue)> Change) {
  C.Run.mayThrow();
  return C.Run.each(C.Run.domain<ModelDomain>().bindBySource(C.Run, Modules),
                    [&](const Datum &Module) -> Value {
                      const auto *Known = Module.as<ScriptValue>();
                      if (Known && Known->definition())
                        return makeTerm(Change(*Known));
                      return Module.is<Unknown>()
                                 ? Module
                                 : unproved(C.Run, Module).Result;
                    });
}

static ScriptValue frozen(LibraryCall &C, ScriptValue Module) {
  if (C.given() > 1)
    eachListed(C.Run, C.read(1),
               [&](StringRef Path) { requireMember(C.Run, Module, Path); });
  Module.Preserved = listedNames(C);
  return Module;
}

static Ruling freeze(LibraryCall &C) {
  return eachModel(C, C.read(0), [&](const ScriptValue &Module) {
    return frozen(C, Module);
  });
}

static Ruling freezeInPlace(LibraryCall &C) {
  Value Address = C.read(0);
  C.Run.store(Address,
              eachModel(C, C.Run.load(Address), [&](const ScriptValue &Module) {
                // Each other handle to it loses the members too.
                C.Run.record(ChangedName{Module.definition()});
                return frozen(C, Module);
              }));
  return Null{};
}

/// It freezes a module that still has `training`, and preserves nothing. Its
/// list names methods that must be left after that.
static Ruling optimise(LibraryCall &C) {
  return eachModel(C, C.read(0), [&](ScriptValue Module) {
    std::vector<Symbol> Kept = Module.Preserved.value_or(std::vector<Symbol>());
    if (Module.definition()->findAttribute("training") &&
        (!Module.Preserved || is_contained(Kept, Symbol("training"))))
      Module.Preserved.emplace();
    if (C.given() > 1)
      eachListed(C.Run, C.read(1), [&](StringRef Name) {
        failIfAbsent(C.Run, findMethod(C.Run, Module, Name));
      });
    return Module;
  });
}

// clang-format off
constexpr Row Rows[] = {
  {"torch::jit", "freeze freeze_module", freeze},
  {"torch::jit", "freeze_module_inplace", freezeInPlace},
  {"torch::jit", "optimize_for_inference", optimise},
};
// clang-format on

void addFreezing(Rules &Meanings) { Meanings.add(Rows, /*Matters=*/true); }

} // namespace torch_tidy
