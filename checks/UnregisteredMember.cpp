#include "checks/support/CheckContext.h"
#include "lib/rewrite/RegistrationFix.h"

using namespace llvm;

namespace torch_tidy {

void checks::unregisteredMember(CheckContext &Context) {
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
    for (const Function *Method : Context.Code.methodsOf(Lost.Owner->Id))
      if (Method->Header.Is == FunctionHeader::Constructor)
        Report.Echoes.push_back(Method->Header.Where);
  }
}

} // namespace torch_tidy
