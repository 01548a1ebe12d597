#include "lib/domains/gpu/Futures.h"
#include "lib/domains/gpu/Placement.h"
#include "lib/domains/gpu/Reducers.h"
#include "lib/domains/model/ScriptValues.h"
#include "lib/link/Shape.h"
#include "lib/signature/TypeRules.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// A fact: runHook returns a Future that the project built.
struct HandedToReducer {
  Site Built;
  std::optional<Completion> How; ///< Absent if it is still pending.
};

} // namespace

static Pointer completionSlot(Record Future) {
  static const Symbol Field("#completion");
  return {Future.Object, Field};
}

bool isRunHook(const Program &Code, const Function &F) {
  const FunctionHeader &Header = F.Header;
  return Header.Is == FunctionHeader::Ordinary && !Header.Overrides.empty() &&
         unqualified(Header.Name.text()) == "runHook" &&
         Code.findBase(Code.type(Header.ThisType), HookInterface);
}

const Function *runHookOf(const Program &Code, Symbol Id) {
  for (const CppType *Part : Code.withBases(Id))
    if (const Class *Own = Code.findClass(Part->Id))
      for (const MethodDeclaration &Method : Own->Methods)
        if (Method.Name.text() == "runHook") {
          ArrayRef<const Function *> All = Code.definitions(Method.Id);
          if (All.empty() || isRunHook(Code, *All.front()))
            return All.empty() ? nullptr : All.front();
        }
  return nullptr;
}

bool hasOwnParser(const Program &Code, Symbol Id) {
  return any_of(Code.withBases(Id), [&](const CppType *Part) {
    const Class *Own = Code.findClass(Part->Id);
    return Own && any_of(Own->Methods, [](const MethodDeclaration &Method) {
             return Method.Name.text() == "parseHookResult";
           });
  });
}

/// Whether no class above or below that of \p RunHook parses results itself.
static bool hasDefaultParser(const Program &Code, const Function &RunHook) {
  Symbol Id = RunHook.Header.ThisType;
  return Code.findBase(Code.type(Id), "c10d::CppCommHookInterface") &&
         none_of(Code.withDerived(Id),
                 [&](Symbol Class) { return hasOwnParser(Code, Class); });
}

bool isNoTensor(const Datum &Item) {
  const auto *Box = Item.as<Boxed>();
  if (!Box)
    return Item.is<Integer>() || Item.is<String>() || Item.is<Real>();
  return Box->Holds && none_of(alternatives(*Box->Holds), [](const Type &One) {
           const Type &Inner = One.Is == Type::List ? One.Arguments[0] : One;
           return is_contained({Type::Tensor, Type::Unknown, Type::Any},
                               Inner.Is);
         });
}

void complete(Frame &Run, const Value &Future, Completion How) {
  Run.each(Future, [&](const Datum &One) -> Value {
    if (const auto *Whole = One.as<Record>())
      Run.store(completionSlot(*Whole), makeTerm(How));
    return {};
  });
}

static void fail(Frame &Run, Site At, std::string Message, std::string Advice,
                 bool IsRisk = false) {
  Fault Why{Symbol(CommHookCheck)};
  Why.Before = std::move(Message);
  Why.Advice = std::move(Advice);
  // The project's own caller may cope with what a Reducer would not, and a
  // hook that is overridden may never run.
  Why.IsRisk = IsRisk || Run.Code.isCalledDirectly(*Run.Now.F) ||
               !Run.Code.overriders(Run.Now.F->Header.Id).empty();
  Run.fail(Failure{At, intern(std::move(Why))}, Run.Code.type(Symbol()));
}

/// A pointer that is not followed may be null, and that is no fault of the
/// hook's. So only the paths count that are null whatever such pointers are.
static void judgeNull(Frame &Run, const Value &Result) {
  Condition IsNull;
  SmallVector<const Cause *, 2> Unseen;
  for (const Alternative &Next : Result) {
    if (Next.Is.is<Null>())
      IsNull |= Next.When;
    else if (const auto *Address = Next.Is.as<Pointer>())
      if (const Cause *Why = Run.Memory[Address->Object].Is.Unseen)
        Unseen.push_back(Why);
  }
  bool IsKept = is_contained(Unseen, Frame::madeByProject());
  IsNull = (IsNull | ~Run.Here).forAll([&](VariableId Variable) {
    if (Variable < FirstOwnVariable)
      return Variable >= WorldVariables;
    const Unknowns::Origin &From =
        Run.Symbols.originOf(Run.Symbols.testOf(Variable).Subject);
    return IsKept || (From.Operation.empty() && is_contained(Unseen, From.Why));
  });
  bool IsAlways = Result.size() == 1;
  Run.when(IsNull, [&] {
    fail(Run, Run.Now,
         text("runHook returns a null Future{0}, so the Reducer fails an "
              "assertion",
              IsAlways ? "" : " on some path"),
         "return a Future that holds the reduced tensor",
         /*IsRisk=*/!Unseen.empty());
  });
}

static void judgeFuture(Frame &Run, Record Future) {
  const Maker *Made = Run.identityOf(Future).Made;
  Run.each(Run.load(completionSlot(Future)), [&](const Datum &State) -> Value {
    const auto *How = State.as<Completion>();
    if (Made && (How || State.is<Null>()))
      Run.record(HandedToReducer{Made->Made,
                                 How ? std::optional(*How) : std::nullopt});
    if (How && How->HoldsNoTensor && hasDefaultParser(Run.Code, *Run.Now.F))
      fail(Run, How->At,
           "a comm hook's Future must hold a Tensor or a list of them, so the "
           "Reducer fails an assertion on this value",
           "complete it with the reduced tensor, or override parseHookResult");
    return {};
  });
}

void handToReducer(Frame &Run, const Value &Result) {
  Value Returned = Result.under(Run.Here);
  judgeNull(Run, Returned);
  Run.each(Returned, [&](const Datum &Address) -> Value {
    if (!Address.is<Pointer>())
      return {};
    return Run.each(Run.load(Address), [&](const Datum &Future) -> Value {
      if (Future.is<Record>())
        judgeFuture(Run, *Future.as<Record>());
      return {};
    });
  });
}

std::vector<PendingFuture> pendingFutures(const Trace &Seen) {
  MapVector<const Node *, PendingFuture> Pending;
  DenseSet<const Node *> Completed, Kept;
  for (const auto &Handed : Seen.facts<HandedToReducer>())
    if (Handed->How)
      Completed.insert(Handed->Built.At);
    else
      Pending.insert({Handed->Built.At, {Handed->Built, Handed.At->At}});
  if (Pending.empty())
    return {};
  // Whoever can find it in a member, a global or a capture may complete it.
  for (const auto &Store : Seen.facts<Assigned>())
    forEachInside(Store->Item, [&](const Datum &Part) {
      if (const auto *Object = Part.as<Instance>(); Object && Object->Made)
        Kept.insert(Object->Made->Made.At);
    });
  std::vector<PendingFuture> All;
  for (auto &[Built, Future] : Pending)
    if (!Kept.contains(Built))
      All.push_back({Future.Built, Future.Returned, Completed.contains(Built)});
  return All;
}

std::vector<StepIn> futuresWithoutDevices(const Trace &Seen) {
  DenseSet<const Function *> UseCpu;
  for (const auto &Move : Seen.facts<MovedToCpu>())
    UseCpu.insert(&Move.function());
  DenseSet<const Node *> HoldTensor;
  for (const auto &Handed : Seen.facts<HandedToReducer>())
    if (const std::optional<Completion> &How = Handed->How;
        How && How->Is == Completion::Marked && !How->HoldsNoTensor &&
        !UseCpu.contains(How->At.F))
      HoldTensor.insert(Handed->Built.At);
  std::vector<StepIn> All;
  for (const auto &Built : Seen.facts<BuiltWithoutDevices>())
    if (HoldTensor.contains(Built.At->At.At))
      All.push_back(Built);
  return All;
}

} // namespace torch_tidy
