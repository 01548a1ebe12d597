#include "checks/support/CheckContext.h"
#include "lib/domains/registry/LooseTensors.h"
#include "lib/rewrite/RegistrationFix.h"

using namespace llvm;

namespace torch_tidy {

static void echoInConstructors(CheckContext &Context, const Class &Owner,
                               Finding &Report) {
  for (const Function *Method : Context.Code.methodsOf(Owner.Id))
    if (Method->Header.Is == FunctionHeader::Constructor)
      Report.Echoes.push_back(Method->Header.Where);
}

static void reportTensors(CheckContext &Context) {
  for (const auto &[Owner, Member, IsTrained] :
       findLooseTensors(Context.ModuleMembers)) {
    Finding &Report = Context.report(
        Member->Where, Owner->Name,
        text("'{0}' {1}, but is never registered, so {2} will miss it",
             Member->Name,
             IsTrained ? "requires a gradient" : "is drawn at random",
             IsTrained ? "to(device), the optimizer and checkpoints"
                       : "to(device) and checkpoints"));
    Report.note(IsTrained ? text("write {0} = register_parameter(\"{0}\", ...)",
                                 Member->Name)
                          : text("write {0} = register_buffer(\"{0}\", ...), "
                                 "or register_parameter if it is to be trained",
                                 Member->Name));
    echoInConstructors(Context, *Owner, Report);
  }
}

void checks::unregisteredMember(CheckContext &Context) {
  reportTensors(Context);
  for (const UnregisteredMember &Lost :
       findUnregisteredMembers(Context.ModuleMembers)) {
    std::vector<std::string> Missing;
    if (Lost.HasState)
      Missing = {"to(device)", "the optimizer", "checkpoints"};
    if (Lost.HasMode)
      Missing.insert(Missing.begin() + !Missing.empty(), "eval()");
    Symbol Name = Lost.Member->Name;
    Finding &Report =
        Context.report(Lost.Member->Where, Lost.Owner->Name,
                       text("'{0}' is never registered, so {1} will miss it",
                            Name, listInProse(Missing)));
    Report.note(Lost.Form.Is == ModuleForm::Collection
                    ? "pass each to register_module, or keep them in a "
                      "registered torch::nn::ModuleList"
                    : text("call register_module(\"{0}\", {0}{1}) in {2}", Name,
                           Lost.Form.Is == ModuleForm::Erased ? ".ptr()" : "",
                           isCloneable(Context.Code, *Lost.Owner)
                               ? "reset()"
                               : "the constructor"));
    Report.Repair = registerMember(Context.ModuleMembers, Lost);
    echoInConstructors(Context, *Lost.Owner, Report);
  }
}

} // namespace torch_tidy
