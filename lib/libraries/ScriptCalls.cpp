/// \file
/// The ways to call a script module's methods.

#include "lib/domains/model/Handles.h"
#include "lib/libraries/Standard.h"
#include "lib/libraries/TorchScript.h"
#include "lib/link/Shape.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {

static Value methodOf(LibraryCall &C, const Value &Names) {
  Attempts All =
      lookUp(C, Names, [&](const ScriptValue &Module, StringRef Name) {
        return Attempts{findMethod(C.Run, Module, Name)};
      });
  return conclude(C.Run, All, {ScriptUse::Method, {}, shapeOf(C.Run, Names)});
}

static Value call(LibraryCall &C, const Value &Methods, const Value &Positional,
                  const Value &Keywords, bool RunsHooks = false) {
  Frame &Run = C.Run;
  if (Run.Here.isNever())
    return {};
  Use As = C.scope().contains("::mobile::") ? Use::LiteArgument
           : C.name() == "run"              ? Use::Unchecked
                                            : Use::Argument;
  Value Shape = shapeOf(Run, Positional);
  noteSharedDictionaries(C, Shape);
  noteSharedDictionaries(C, shapeOf(Run, Keywords));
  const Cause *AnyLength = whyAnyLength(Run, Positional);
  Attempts All;
  for (const Alternative &Method : Methods.under(Run.Here))
    for (const Alternative &Items : Positional)
      for (const Alternative &Named : Keywords) {
        Condition When = Method.When & Items.When & Named.When;
        const auto *Callee = Method.Is.as<ScriptMethod>();
        Attempts Own;
        Run.when(When, [&] {
          if (!Callee)
            Own = {unproved(Run, Method.Is)};
          else if (RunsHooks && Callee->HasForwardHooks)
            Own = {unproved(
                Run, Method.Is,
                Run.lostHere("hooks can replace the arguments and the result",
                             Cause::Probe))};
          else
            Own = invoke(Run, *Callee, Items, Named, As, AnyLength);
        });
        for (Attempt &Next : Own) {
          Next.When &= When;
          All.push_back(std::move(Next));
        }
      }
  Run.mayThrow();
  return conclude(Run, All, {ScriptUse::Invoke, {}, {}, Shape});
}

static Value keywordsOf(LibraryCall &C) {
  return C.isA(2, "std::unordered_map") ? C.read(2) : makeTerm(List{});
}

static Ruling getMethod(LibraryCall &C) { return methodOf(C, textOf(C, 1)); }

static Ruling runMethod(LibraryCall &C) {
  std::vector<Value> Arguments;
  for (const Argument &Given : C.from(2))
    Arguments.push_back(C.Dispatch.convert(Given, C.result()));
  return call(C, methodOf(C, textOf(C, 1)),
              makeTerm(List{}, std::move(Arguments)), makeTerm(List{}));
}

static Ruling forward(LibraryCall &C) {
  return call(C, methodOf(C, String{Symbol("forward")}), C.read(1),
              keywordsOf(C),
              /*RunsHooks=*/C.name() != "forward");
}

/// A Function takes the module first, where a Method supplies it.
static Value withoutSelf(LibraryCall &C, const Value &Stack) {
  return C.Run.each(Stack, [&](const Datum &Whole) -> Value {
    auto Items = itemsOf(Whole);
    if (!Items)
      return Whole;
    if (!Items->empty() && Items->front().only<ScriptValue>())
      return makeTerm(List{}, Items->drop_front());
    Value Callee = C.read(0);
    const auto *Method = Callee.only<ScriptMethod>();
    if (!Method || C.name() != "operator()" ||
        (!Items->empty() && !Items->front().only<Boxed>()))
      return C.Run.Symbols.fresh(C.Run.lostHere("its module is not followed"));
    return C.Run.fail(
        *failure(Method->Of, CallMismatch, TorchError,
                 text("the Function of {0} of ", Method->Of.Text),
                 " takes the module as its first argument",
                 "pass module._ivalue() first, or call the Method")
             .Failure,
        C.Run.Code.type(Symbol()));
  });
}

static Ruling callMethod(LibraryCall &C) {
  bool IsFunction = C.isA(0, "torch::jit::Function");
  Value Methods = C.read(0), Stack = C.read(1);
  if (IsFunction && !holdsScripted(Methods) && !Methods.only<ScriptMethod>())
    return std::nullopt;
  Value Result = call(C, Methods, IsFunction ? withoutSelf(C, Stack) : Stack,
                      keywordsOf(C));
  if (C.name() == "run") {
    C.Run.store(C.address(1), makeTerm(List{}, {Result}));
    return Null{};
  }
  if (C.name() != "run_async")
    return Result;
  return C.Run.each(Result, [&](const Datum &One) -> Value {
    if (!One.is<ScriptValue>())
      return One;
    ScriptValue Later = *One.as<ScriptValue>();
    Later.Holds = C.Run.domain<ModelDomain>().Bound.intern(
        Type{Type::Future, {*Later.Holds}});
    return makeTerm(Later);
  });
}

static Ruling functionOf(LibraryCall &C) { return C.read(0); }

constexpr char Modules[] = "torch::jit::Object torch::jit::mobile::Module";
constexpr char Methods[] =
    "torch::jit::Method torch::jit::mobile::Method torch::IMethod";

// clang-format off
constexpr Row AccessRows[] = {
  {Modules, "get_method", getMethod},
  {Modules, "run_method", runMethod},
  {Modules, "forward operator()", forward},
  {Methods, "operator() run run_async", callMethod},
  {"torch::jit::Function", "operator() run", callMethod},
};
constexpr Row OtherRows[] = {
  {Methods, "function", functionOf},
};
// clang-format on

void addScriptCalls(Rules &Meanings) {
  Meanings.add(AccessRows, /*Matters=*/true);
  Meanings.add(OtherRows);
}

} // namespace torch_tidy
