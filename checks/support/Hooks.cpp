#include "checks/support/Hooks.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace torch_tidy {

constexpr StringLiteral TypedCommHook =
    "derive from c10d::CommHookInterface and pass it to "
    "Reducer::register_comm_hook";

/// What to write in the place of the hook method \p Name: empty if C++ has
/// nothing, and absent if that is no hook method.
static std::optional<std::string> cureFor(StringRef Name,
                                          const GpuOptions &Options) {
  static const StringMap<StringRef> Cures = {
      {"register_comm_hook", TypedCommHook},
      {"_register_comm_hook", TypedCommHook},
      {"register_builtin_comm_hook",
       "call Reducer::register_builtin_comm_hook"},
      {"_register_builtin_comm_hook",
       "call Reducer::register_builtin_comm_hook"},
      {"register_hook",
       "cast to a torch::Tensor and call Tensor::register_hook, "
       "or for a grad_fn, Node::add_post_hook"},
      {"register_prehook", "call autograd::Node::add_pre_hook on grad_fn()"},
      {"register_forward_hook", ""},
      {"register_forward_pre_hook", ""},
      {"register_backward_hook", ""},
      {"register_full_backward_hook", ""},
      {"register_full_backward_pre_hook", ""},
      {"register_post_accumulate_grad_hook", ""},
  };
  if (auto Known = Cures.find(Name); Known != Cures.end())
    return Known->second.str();
  if (any_of(Options.HookNames,
             [&](StringRef Own) { return unqualified(Own) == Name; }))
    return text("declare '{0}' in C++ with a typed callable, and call that",
                Name);
  return std::nullopt;
}

static void addHooksByName(CheckContext &Context,
                           std::vector<HookSite> &Hooks) {
  for (const Function *F : Context.Code.functions())
    for (const Access &Made : F->Accesses) {
      const Value &Term = (*F)[Made.Result];
      if (Made.IsProbe || !is_contained({Op::PythonAttribute, Op::Method,
                                         Op::FindMethod, Op::Accessor},
                                        Term.Is))
        continue;
      for (const Candidate &Name : Context.Values.evaluateAnywhere(Term.B, *F))
        if (auto Cure = cureFor(Name.Text.text(), Context.Options.Gpu);
            Cure && Name.Is == Candidate::String)
          Hooks.push_back(
              {*F, Made.At, Name.Text.str(), false, "by name", *Cure});
    }
}

bool isPythonCommHook(CheckContext &Context, In<Event> Attached) {
  return any_of(
      Context.Values.evaluateAnywhere(Attached->Argument, *Attached.F),
      [](const Candidate &Hook) {
        return Hook.Text.text() == "c10d::PythonCommHook";
      });
}

std::vector<HookSite> findHooks(CheckContext &Context) {
  const Project &Code = Context.Code;
  std::vector<HookSite> Hooks;
  addHooksByName(Context, Hooks);
  for (In<Event> Erased : Code.events(Event::ErasedHook))
    Hooks.push_back(
        {*Erased.F, Erased->At, Erased->Text.str(), false,
         text("as {0}", Erased->Detail),
         "give the hook a typed signature, such as std::function<torch::Tensor("
         "const torch::Tensor&)>, or use Tensor::register_hook or "
         "Reducer::register_comm_hook"});
  for (In<Event> Wrapped : Code.events(Event::PythonCommHook)) {
    bool IsCpp = any_of(
        Context.Values.evaluateAnywhere(Wrapped->Subject, *Wrapped.F),
        [](const Candidate &Hook) { return Hook.Is == Candidate::Callable; });
    Hooks.push_back({*Wrapped.F, Wrapped->At, "PythonCommHook", false,
                     "as a Python object round a C++ function",
                     IsCpp ? TypedCommHook.str() : ""});
  }
  for (Event::Kind Is : {Event::TypedHook, Event::CommHook})
    for (In<Event> Typed : Code.events(Is))
      if (!isPythonCommHook(Context, Typed))
        Hooks.push_back({*Typed.F, Typed->At, Typed->Text.str(), true});
  return Hooks;
}

} // namespace torch_tidy
