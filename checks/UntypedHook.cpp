#include "checks/support/CheckContext.h"
#include "lib/domains/gpu/Hooks.h"
#include "lib/domains/gpu/Reducers.h"

using namespace llvm;

namespace torch_tidy {

static std::string cureFor(const HookAttached &Hook) {
  switch (Hook.Instead) {
  case TypedForm::CommHook:
    return "derive from c10d::CommHookInterface and pass it to "
           "Reducer::register_comm_hook; a DDP object has its Reducer in "
           "attr(\"reducer\").cast<c10d::Reducer &>()";
  case TypedForm::BuiltinCommHook:
    return "call Reducer::register_builtin_comm_hook";
  case TypedForm::TensorHook:
    return "cast to a torch::Tensor and call Tensor::register_hook, or for a "
           "grad_fn, Node::add_post_hook";
  case TypedForm::NodePreHook:
    return "call autograd::Node::add_pre_hook on grad_fn()";
  case TypedForm::OwnFunction:
    return text("declare '{0}' in C++ with a typed callable, and call that",
                Hook.Name);
  case TypedForm::Signature:
    return "give the hook a typed signature, such as "
           "std::function<torch::Tensor(const torch::Tensor&)>, or use "
           "Tensor::register_hook or Reducer::register_comm_hook";
  case TypedForm::None:
    break;
  }
  llvm_unreachable("a hook without a typed form is not reported");
}

static std::string wayOf(const HookAttached &Hook) {
  return Hook.How == HookAttached::ByName ? "by name"
         : Hook.How == HookAttached::Erased
             ? text("as {0}", Hook.ErasedType)
             : "as a Python object round a C++ function";
}

void checks::untypedHook(CheckContext &Context) {
  DenseSet<const Node *> Reported;
  auto ReportOnGpu = [&](StepIn Taken, std::string Message, std::string Cure) {
    if (Reported.contains(Taken.At->At.At))
      return;
    if (auto Chain = Context.Gpu.chainTo(Taken)) {
      Reported.insert(Taken.At->At.At);
      Finding &Report = Context.report(Taken.At->At, std::move(Message));
      Report.Notes = std::move(*Chain);
      Report.note(std::move(Cure));
    }
  };
  for (const auto &Hook : Context.Seen.facts<HookAttached>())
    if (Hook->Instead != TypedForm::None)
      ReportOnGpu(Hook,
                  text("'{0}' attaches a hook {1} on a GPU path, so a wrong "
                       "signature fails only once the GPU runs it",
                       Hook->Name, wayOf(*Hook)),
                  cureFor(*Hook));

  if (!Context.Options.Gpu.RequireCommHook)
    return;
  for (const auto &Built : reducersWithoutHook(Context.Code, Context.Seen))
    ReportOnGpu(Built,
                "this Reducer is built on a GPU path and gets no typed comm "
                "hook, which gpu.require-comm-hook demands",
                "call Reducer::register_comm_hook or "
                "register_builtin_comm_hook on it");
}

} // namespace torch_tidy
