/// \file
/// Uses of a null holder, and of a script module that was never loaded. A
/// holder from outside may be null too, so only one that is null on all of
/// these paths counts.

#include "lib/domains/model/Access.h"
#include "lib/libraries/shapes/Shapes.h"
#include "lib/tensors/Modules.h"

using namespace llvm;

namespace torch_tidy {
namespace {

enum class Emptiness { No, Sure, UnlessSetOutside };

} // namespace

static Emptiness emptinessOf(LibraryCall &C, size_t Index) {
  const Program &Code = C.Run.Code;
  Value Held = inFact(C.Run, C.read(Index).under(C.Run.Here));
  if (Held.only<Null>())
    return Emptiness::Sure;
  // It has been tested.
  if (Held.only<Pointer>())
    return Emptiness::No;
  // Of an object whose history is not known, the whole project speaks.
  const Node *Variable = variableAt(C, Index);
  const Members &Stored = C.Run.domain<ShapeDomain>().First.members();
  if (const auto *Named = Variable ? Variable->as<node::Global>() : nullptr)
    if (const Global *Own = Code.findGlobal(Named->Id);
        Own && Own->Type == C.type(Index).Id && Stored.isAlwaysNull(Named->Id))
      return !Own->IsExternal ? Emptiness::Sure
             : Code.isWhole() ? Emptiness::UnlessSetOutside
                              : Emptiness::No;
  const auto *Member = Variable ? Variable->as<node::Member>() : nullptr;
  const Field *Declared = Member ? Code.findField(Member->Id) : nullptr;
  if (!Declared || Declared->Type != C.type(Index).Id ||
      !Stored.isAlwaysNull(Member->Id) ||
      !Code.seesAllOf(*Code.ownerOf(Member->Id)))
    return Emptiness::No;
  // A friend in another file could set even a private one.
  bool IsPrivate = Declared->Visible == Visibility::Private;
  return IsPrivate && Code.isWhole()   ? Emptiness::Sure
         : IsPrivate || Code.isWhole() ? Emptiness::UnlessSetOutside
                                       : Emptiness::No;
}

static Value fail(LibraryCall &C, Emptiness Is, Fault Why) {
  Why.Check = Symbol(EmptyHolder);
  Why.IsRisk |= Is == Emptiness::UnlessSetOutside;
  if (Is == Emptiness::UnlessSetOutside)
    Why.Steps.push_back(
        {C.Run.Now.where(),
         "no code in sight assigns it, though other code could"});
  return C.Run.domain<ShapeDomain>().fail(C.Run, std::move(Why), C.result());
}

static Ruling failIfNull(LibraryCall &C, size_t Index, StringRef Outcome,
                         bool Throws = true, bool IsRisk = false) {
  Emptiness Is = C.isA(Index, "torch::nn::ModuleHolder") ? emptinessOf(C, Index)
                                                         : Emptiness::No;
  if (Is == Emptiness::No)
    return std::nullopt;
  Fault Why{{}, Throws ? Symbol(TorchError) : Symbol()};
  Why.Before = text("{0} holds no module, so {1}",
                    nameAt(C, Index, "this holder"), Outcome);
  Why.Advice = "assign it first, as in fc = register_module(\"fc\", "
               "Linear(...)), or test it";
  Why.IsRisk = IsRisk;
  return fail(C, Is, std::move(Why));
}

static Ruling reachInto(LibraryCall &C) {
  return failIfNull(
      C, C.name() == "operator<<",
      text("'{0}' throws", C.name().starts_with("operator")
                               ? C.name().substr(strlen("operator"))
                               : C.name()));
}

/// It does not test the holder, so a forward() that uses no member runs.
static Ruling call(LibraryCall &C) {
  const Program &Code = C.Run.Code;
  Symbol Class = formOf(Code, C.type(0)).Class;
  const tensors::Layer *Row = tensors::findLayer(className(Code, Class));
  bool UsesMember = (Row && Row->Weights) ||
                    any_of(Code.methodsOf(Class), [](const Function *F) {
                      return unqualified(F->Header.Name.text()) == "forward" &&
                             any_of(F->Nodes, [](const Node &Next) {
                               return Next.as<node::Member>();
                             });
                    });
  return failIfNull(C, 0,
                    UsesMember ? "this call crashes" : "this call is undefined",
                    /*Throws=*/false, /*IsRisk=*/!UsesMember);
}

static Ruling give(LibraryCall &C) {
  for (size_t Index = C.hasObject(); Index < C.size(); ++Index)
    if (Ruling Failed = failIfNull(C, Index, text("{0}() throws", C.name())))
      return Failed;
  return std::nullopt;
}

static Ruling useScript(LibraryCall &C) {
  // What these return fails only once it is used.
  if (!C.hasObject() || C.request().Is == node::Call::Constructor ||
      C.name().contains("parameters") || C.name().contains("buffers") ||
      C.name().contains("attributes") || C.name().contains("children") ||
      C.name().contains("modules") || C.name() == "operator=" ||
      !C.scope().starts_with("torch::jit::"))
    return std::nullopt;
  Emptiness Is = emptinessOf(C, 0);
  if (Is == Emptiness::No)
    return std::nullopt;
  Fault Why{{}, Symbol(TorchError)};
  Why.Before = text("{0} has not been loaded, so {1}() throws",
                    nameAt(C, 0, "this module"), C.name());
  Why.Advice = "assign it the result of torch::jit::load first";
  return fail(C, Is, std::move(Why));
}

constexpr char Holder[] = "torch::nn::ModuleHolder";

// clang-format off
constexpr Row Rows[] = {
  {Holder, "operator-> operator* get ptr operator<<", reachInto},
  {Holder, "operator()", call},
  {"torch::nn::Module", "register_module replace_module push_back", give},
  {"torch", "save load", give},
  {"torch::jit::Object", "forward operator() run_method get_method to *", useScript},
};
// clang-format on

void preferEmptyHolders(Rules &Meanings) { Meanings.prefer(Rows, ShapeTopic); }

} // namespace torch_tidy
