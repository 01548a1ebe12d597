#include "checks/support/CheckContext.h"

using namespace llvm;

namespace torch_tidy {

/// Notes a member for each name that callers use, at its first use.
static bool suggestMembers(ArrayRef<const NamedAccess *> Uses,
                           Finding &Report) {
  std::map<Symbol, const NamedAccess *> ByName;
  for (const NamedAccess *Use : Uses) {
    const NamedAccess *&Best = ByName[*Use->Name];
    if (!Best || (Best->Declaration.empty() && !Use->Declaration.empty()))
      Best = Use;
  }
  for (auto [Name, Use] : ByName)
    Report.note(
        Use->Made.At.Where,
        Use->Declaration.empty()
            ? text("declare a member for '{0}', which is used here", Name)
            : text("declare '{0}', which is used here", Use->Declaration));
  return !ByName.empty();
}

void checks::catchAllAccessor(CheckContext &Context) {
  // By accessor, and for Python by class.
  DenseMap<Symbol, std::vector<const NamedAccess *>> Uses;
  for (const NamedAccess &Found : Context.NamedAccesses) {
    if (Found.Name && Found.Is == NamedAccess::Accessor)
      Uses[Found.F[Found.Made.Result].Text].push_back(&Found);
    if (Found.Name && Found.Is == NamedAccess::Python)
      Uses[Found.Class].push_back(&Found);
  }

  for (const Class *Module : Context.Code.classes())
    for (const CatchAll &Accessor : Module->Accessors) {
      Finding &Report = Context.report(
          Accessor.Where, Module->Name,
          text("'{0}' hands out any member of {1} by name, as {2}, so the "
               "compiler checks neither the name nor the type",
               Accessor.Name, Module->Name, Accessor.Returns));
      if (!suggestMembers(Uses.lookup(Accessor.Id), Report))
        Report.note("declare a typed member or method for each name");
    }

  for (In<Event> Bound : Context.Code.events(Event::PythonGetattr)) {
    Finding &Report = Context.report(
        *Bound.F, Bound->At,
        text("{0} lets Python use any name on {1}, so a misspelt attribute is "
             "noticed late, or never",
             Bound->Text, Context.Code.className(Bound->Detail)));
    Report.note(Bound->Text.text() == "tp_getattro"
                    ? "list each member in tp_getset or tp_members"
                    : "bind each member, with def_property or def_readwrite");
    suggestMembers(Uses.lookup(Bound->Detail), Report);
  }
}

} // namespace torch_tidy
