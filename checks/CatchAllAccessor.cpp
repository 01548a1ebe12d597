#include "checks/support/CheckContext.h"
#include "lib/domains/python/OpenClasses.h"

using namespace llvm;

namespace torch_tidy {

/// Notes a member for each name that callers use, at its first use.
static bool suggestMembers(CheckContext &Context,
                           ArrayRef<const NamedAccess *> Uses,
                           Finding &Report) {
  auto Rank = [](const NamedAccess *Use) {
    return std::pair(!Use->Member.isStated(), Use->At.where());
  };
  std::map<Symbol, const NamedAccess *> ByName;
  for (const NamedAccess *Use : Uses)
    if (const NamedAccess *&Best = ByName[*Use->Name];
        !Best || Rank(Use) < Rank(Best))
      Best = Use;
  for (auto [Name, Use] : ByName) {
    ArrayRef<Suggestion> Member = Context.suggestionsFor(*Use);
    Report.note(
        Use->At.where(),
        Member.empty() || Member[0].Declaration.empty()
            ? text("declare a member for '{0}', which is used here{1}", Name,
                   Member.empty() ? "" : whyUnstated(Member[0]))
            : text("declare '{0}', which is used here", Member[0].Declaration));
  }
  return !ByName.empty();
}

void checks::catchAllAccessor(CheckContext &Context) {
  const PythonDomain &Python = Context.Known.Python;
  DenseMap<const WrittenMethod *, std::vector<const NamedAccess *>> ByAccessor;
  DenseMap<Symbol, std::vector<const NamedAccess *>> ByClass;
  for (const NamedAccess &Use : Context.NamedAccesses) {
    if (Use.Name && Use.Is == NamedAccess::Accessor)
      ByAccessor[Python.CatchAlls.calledBy(*Use.At.At->as<node::Call>())]
          .push_back(&Use);
    if (Use.Name && Use.Is == NamedAccess::Python)
      ByClass[Use.Class].push_back(&Use);
  }

  for (const WrittenMethod *Accessor : Python.CatchAlls.all()) {
    Symbol Module = Accessor->Classes.front();
    Finding &Report = Context.report(
        Accessor->Where, Module,
        text("'{0}' hands out any member of {1} by name, as {2}, so the "
             "compiler checks neither the name nor the type",
             Accessor->Name, Module, Accessor->ReturnsSpelling));
    if (!suggestMembers(Context, ByAccessor.lookup(Accessor), Report))
      Report.note("declare a typed member or method for each name");
  }

  for (const OpenClass &Open : findOpenClasses(Python, Context.Seen)) {
    Finding &Report = Context.report(
        Open.Where, Open.In->Header.Name,
        text("{0} lets Python use any name on {1}, so a misspelt attribute is "
             "noticed late, or never",
             Open.Means, Context.Code.type(Open.Class).Name));
    Report.note(Open.IsTypeSlot
                    ? "list each member in tp_getset or tp_members"
                    : "bind each member, with def_property or def_readwrite");
    suggestMembers(Context, ByClass.lookup(Open.Class), Report);
  }
}

} // namespace torch_tidy
