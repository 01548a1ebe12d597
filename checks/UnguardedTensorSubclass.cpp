#include "checks/support/CheckContext.h"
#include "lib/domains/tensor/Exposures.h"

using namespace llvm;

namespace torch_tidy {

/// The condition under which \p Declared holds no subclass, if it is a tensor,
/// an optional one or a list of them.
static std::optional<std::string> isPlain(const Program &Code,
                                          const Variable &Declared) {
  const CppType &T = Code.referred(Code.type(Declared.Type));
  StringRef Holder = T.Name.text();
  if (Declared.Name.empty())
    return std::nullopt;
  if (Code.findBase(T, "at::Tensor"))
    return text("!at::isTensorSubclassLike({0})", Declared.Name);
  if (!Code.findBase(Code.argument(T), "at::Tensor"))
    return std::nullopt;
  if (Holder.ends_with("::optional") || T.Is == CppType::Pointer)
    return text("!{0} || !at::isTensorSubclassLike(*{0})", Declared.Name);
  if (Holder == "std::vector" || Holder == "c10::ArrayRef")
    return text("!at::areAnyTensorSubclassLike({0})", Declared.Name);
  return std::nullopt;
}

/// The variable that the chain of calls at \p Access begins with, or null.
static const Variable *variableAt(Site Access) {
  const Function &F = *Access.F;
  for (const Node *At = Access.At; At;) {
    if (const auto *Local = At->as<node::Local>())
      return &F.Variables[Local->Index];
    const Node *First = nullptr;
    At->forEachOperand([&](NodeId Id) { First = First ? First : &F[Id]; });
    At = First;
  }
  return nullptr;
}

/// An erased parameter may be something else on purpose, so its guard belongs
/// where it has become a tensor.
static std::string cureFor(const Program &Code, const Exposure &Found) {
  if (std::optional<std::string> Test = isPlain(Code, *Found.Parameter))
    return text("register the function for a back end with "
                "TORCH_LIBRARY_IMPL, or begin it with TORCH_CHECK({0})",
                *Test);
  const Variable *Taken = variableAt(Found.Access);
  std::optional<std::string> Test =
      Taken ? isPlain(Code, *Taken) : std::nullopt;
  return text(
      "in '{0}', {1} before its memory is taken", Found.Access.F->Header.Name,
      Test ? text("write TORCH_CHECK({0})", *Test)
           : "refuse the tensor if at::isTensorSubclassLike() says so,");
}

void checks::unguardedTensorSubclass(CheckContext &Context) {
  for (const Exposure &Next : findExposures(Context.Code, Context.Linked)) {
    if (!Next.Access.At) {
      Context.GivenUp.push_back(Next.GivenUp);
      continue;
    }
    Finding &Report = Context.report(
        Next.Bound,
        text("'{0}' lets a tensor subclass passed as '{1}' reach {2}(), "
             "where a DTensor or the like has no memory",
             Next.Name, Next.Parameter->Name, Next.Method));
    noteCallers(Report, Next.Calls);
    Report.Notes.push_back(
        {Next.Access.where(), "its memory is taken here", /*IsStep=*/true});
    Report.note(cureFor(Context.Code, Next));
  }
  for (const HalfProtocol &Half : findHalfProtocols(Context.Code, Context.Seen))
    Context
        .report(Half.Bound,
                text("{0} binds {1} but not {2}, so tracing takes it for a "
                     "plain tensor",
                     Context.Code.type(Half.Class).Name, Half.Present,
                     Half.Missing))
        .note(text("bind {0} too", Half.Missing));
}

} // namespace torch_tidy
