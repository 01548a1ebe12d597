#include "lib/domains/model/HeaderDomain.h"
#include "lib/domains/model/Access.h"
#include "lib/link/Trace.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;

namespace torch_tidy {
namespace {

struct Refusal {
  Symbol Header;
  const BoundModel *Model = nullptr;
};

} // namespace

bool HeaderDomain::learn(const Trace &Seen) {
  bool Grew = false;
  for (const auto &Fact : Seen.facts<Refusal>(Trace::Unguarded))
    Grew |= Refused.insert({Fact->Header, Fact->Model}).second;
  return Grew;
}

const TypedMember &HeaderDomain::memberOf(const GeneratedClass &Class,
                                          Symbol CppName) {
  auto [Known, IsNew] = Members.try_emplace({&Class, CppName});
  if (IsNew)
    Known->second = findTypedMember(Code, Class, CppName);
  return Known->second;
}

std::vector<Difference> HeaderDomain::differences(const GeneratedClass &Class,
                                                  const TypedMember &Member,
                                                  const ScriptValue &Model) {
  const Signature &File = Model.model().Contents;
  if (const Definition *Module = Model.definition()) {
    auto [Known, IsNew] = Compared.try_emplace({&Class, Module});
    if (IsNew)
      Known->second =
          compareWithModule(Code, Class, File, *Module, Model.Path.text());
    return Known->second;
  }
  if (!File.hasEntries() || Member.Is < TypedMember::Run)
    return {};
  // The class of several models loads each of them.
  if (Member.Is == TypedMember::Choose) {
    for (const GeneratedMember &Other : Class.Members)
      if (const TypedMember &Own = memberOf(Class, Other.Name);
          Own.Is == TypedMember::Choose)
        if (std::optional<Difference> Found = compareWithEntry(Code, Own, File))
          return {*Found};
    return {};
  }
  std::optional<Difference> Found = compareWithEntry(Code, Member, File);
  bool IsOptional = any_of(Class.Members, [&](const GeneratedMember &Other) {
    const TypedMember &Own = memberOf(Class, Other.Name);
    return Own.Is == TypedMember::Test && Own.Name == Member.Name;
  });
  if (!Found || (Found->IsAbsence && IsOptional))
    return {};
  return {*Found};
}

Fault HeaderDomain::faultFor(const GeneratedClass &Class,
                             const ScriptValue &Model,
                             ArrayRef<Difference> Found,
                             const Value &Models) const {
  constexpr size_t MostListed = 8;
  std::set<std::string> Files;
  for (const Alternative &Next : Models)
    if (const auto *Known = Next.Is.as<ScriptValue>())
      Files.insert(shellWord(Known->model().File));
  const Difference *Gone = find_if(Found, std::mem_fn(&Difference::IsAbsence));
  const Difference &Worst = Gone == Found.end() ? Found.front() : *Gone;
  Fault Why =
      *failure(Model, Worst.IsAbsence ? UnknownMember : CallMismatch,
               Model.model().Contents.Is == Format::Program ? "" : TorchError,
               text("{0} is out of date: ", Class.File), Worst.Text,
               text("renew it: torch-tidy model header {0} --class {1} "
                    "--used-by BUILD_DIR --output {2}",
                    llvm::join(Files, " "), rootNameOf(Code, Class),
                    shellWord(Class.File.text())))
           .Failure;
  for (const Difference &Other : Found.take_front(MostListed))
    if (&Other != &Worst)
      Why.Steps.push_back({{}, Model.model().Label + Other.Text});
  Why.Root = Class.File;
  return Why;
}

/// Whether freezing or the code itself may have made it differ from its file.
static bool mayDiffer(Frame &Run, const ScriptValue &Model,
                      ArrayRef<Difference> Found) {
  ModelDomain &Scripts = Run.domain<ModelDomain>();
  return Model.Preserved || all_of(Found, [&](const Difference &Own) {
           return Own.In && (Scripts.mayBeAdded(Run, *Own.In, Own.Name) ||
                             Scripts.mayBeChanged(Run, *Own.In, Own.Name));
         });
}

static void failWith(Frame &Run, Fault Why) {
  for (Note &Step : Why.Steps)
    Step.Where = Run.Now.where();
  Run.fail(std::move(Why), Run.Code.type(Symbol()));
}

void HeaderDomain::construct(Frame &Run, const GeneratedClass &Class,
                             const Value &Modules, bool IsForPlace) {
  // A place that is bound by name holds one of its models at some time.
  bool NoneSuits = IsForPlace && all_of(Modules, [&](const Alternative &Next) {
                     const auto &Known = *Next.Is.as<ScriptValue>();
                     return !Known.Place->Declared->Names.empty() &&
                            !differences(Class, {}, Known).empty();
                   });
  Run.each(Modules, [&](const Datum &One) {
    const auto *Known = One.as<ScriptValue>();
    if (!Known)
      return Value();
    Run.domain<ModelDomain>().Bound.markUsed(*Known->Place);
    if (std::vector<Difference> Found = differences(Class, {}, *Known);
        !Found.empty()) {
      Run.record(Refusal{Class.File, &Known->model()});
      Fault Why = faultFor(Class, *Known, Found, Modules);
      Why.IsRisk = mayDiffer(Run, *Known, Found);
      Why.IsAsserted = NoneSuits && !Why.IsRisk;
      failWith(Run, std::move(Why));
    }
    return Value();
  });
}

Value HeaderDomain::use(Frame &Run, const GeneratedClass &Class,
                        const TypedMember &Member, const Value &Models) {
  auto Suits = [&](const Alternative &Next) {
    const auto *Known = Next.Is.as<ScriptValue>();
    // A module that no constructor has seen was put there through unwrap().
    return !Known || differences(Class, Member, *Known).empty() ||
           (Known->definition() && Known->BoundAs.empty() &&
            Known->Place->Declared->File.empty() && Known->Wrapper != Class.Id);
  };
  if (all_of(Models, Suits))
    return Models;
  return Run.each(Models, [&](const Datum &One) -> Value {
    if (Suits({Condition::always(), One}))
      return One;
    const ScriptValue &Known = *One.as<ScriptValue>();
    Run.consult();
    if (!Refused.contains({Class.File, &Known.model()})) {
      std::vector<Difference> Found = differences(Class, Member, Known);
      Fault Why = faultFor(Class, Known, Found, Models);
      // Out of sight, a constructor that throws may be how the code chooses.
      Why.IsRisk = mayDiffer(Run, Known, Found) ||
                   (Known.definition() && any_of(Models, Suits));
      // No handler here can catch what the constructor throws.
      if (Known.definition())
        Why.Throws = {};
      failWith(Run, std::move(Why));
    }
    Run.domain<ModelDomain>().Bound.markUsed(*Known.Place);
    return makeTerm(
        Unproved{Run.lostHere("its header is out of date", Cause::Failed),
                 Run.Now, Known.Place});
  });
}

} // namespace torch_tidy
