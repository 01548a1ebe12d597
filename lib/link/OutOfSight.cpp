#include "lib/link/OutOfSight.h"
#include "lib/link/Loops.h"
#include "lib/link/Losing.h"
#include "lib/link/Shape.h"
#include "lib/support/Text.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torch_tidy {

using Kind = node::Call::Kind;

static bool isProject(const Request &Made) {
  return Made.Is == Kind::Indirect ||
         (Made.Written && !Made.Written->Function.empty());
}

static std::string nameOf(const Request &Made) {
  if (Made.Is == Kind::Indirect)
    return Made.Name.str();
  if (Made.Is == Kind::Constructor)
    return text("'{0}'", Made.Result->Name);
  return Made.Scope.empty() ? text("'{0}'", Made.Name)
                            : text("'{0}::{1}'", Made.Scope, Made.Name);
}

/// Runs \p Callable any number of times, with arguments that are lost. What it
/// writes may be written later too. Returns the worst cause in its results.
static const Cause *runUnseen(Calls &Dispatch, const Datum &Callable,
                              const Cause *Why) {
  Frame &Run = Dispatch.Run;
  const auto *Closure = Callable.as<Record>();
  ArrayRef<const Function *> Bodies =
      Closure ? Run.Code.methodsOf(Run.identityOf(*Closure).Type)
              : Run.Code.definitions(Callable.as<Callee>()->Function);
  const Cause *Worst = nullptr;
  std::vector<Heap::Change> Changes;
  {
    Heap::Journal Writes(Run.Memory);
    // What it throws goes to whoever calls it, which may be another thread.
    Exits Before = Run.Left;
    Condition Here = Run.Here;
    for (const Function *Body : Bodies)
      repeat(
          Run, [&](auto) { return Run.Symbols.freshCondition(Why); },
          [&] {
            SmallVector<Value, 4> Values;
            if (Closure)
              Values.push_back(Run.allocate(Callable));
            else if (!Body->Header.ThisType.empty())
              Values.push_back(Run.allocate(
                  Run.unknown(Run.Code.type(Body->Header.ThisType), Why)));
            for (const Variable &Parameter :
                 ArrayRef(Body->Variables).take_front(Body->ParameterCount))
              Values.push_back(Run.unknown(Run.Code.type(Parameter.Type), Why));
            Value Result = Dispatch.run(*Body, Values);
            if (Run.Here.isNever())
              return;
            Worst = Cause::worse(Worst, Run.causeOf(Result));
            Run.lose(Result, Why);
          });
    Run.Left = std::move(Before);
    Run.Here = Here;
    Changes = std::move(Writes.Changes);
  }
  for (const Heap::Change &Next : Changes)
    Run.lose(Next.Place, Why);
  return Worst;
}

static void loseOperands(Frame &Run, const Request &Made, const Cause *Why,
                         std::vector<Datum> &Callables) {
  // A function that returns nothing to hold an address in is taken not to keep
  // what it is lent, unless it is a method, whose object could.
  bool MayKeep = Made.HasObject || Made.YieldsAddress ||
                 Made.Result->Is == CppType::Record ||
                 Made.Result->Is == CppType::Pointer;
  for (auto [Index, Given] : enumerate(Made.Operands)) {
    bool IsObject = Made.HasObject && Index == 0;
    // A library's method knows nothing of the members of a derived class.
    if (IsObject && !isProject(Made) && Given.Type->IsProject)
      continue;
    bool IsPointer =
        Given.How == Passing::ByValue && Given.Type->Is == CppType::Pointer;
    Reach How = Reach::Beyond;
    if (IsObject ? isProject(Made) && (Made.YieldsAddress ||
                                       Made.Result->Is == CppType::Pointer)
                 : (MayKeep && (Made.Is == Kind::Constructor ||
                                Given.How != Passing::ByReference ||
                                isProject(Made) || !Made.HasObject)) ||
                       (IsPointer && isProject(Made)))
      How = Reach::Forever;
    // An iterator or a reference into a library's object outlives the call.
    if (IsObject && !isProject(Made) && Given.How == Passing::ByReference &&
        (Made.YieldsAddress || Made.Result->Is == CppType::Pointer ||
         Made.Result->Is == CppType::Record))
      How = Reach::Forever;
    if (Given.How == Passing::ByConstReference ||
        (IsPointer && Given.Type->FirstIsConst))
      loseBehindConstant(Run, Given.Item, Why, How, &Callables);
    else
      Run.lose(Given.Item, Why, How, &Callables);
  }
}

/// The result of a function that no file of the project defines. It is an
/// input, which may or may not be the same for the same arguments.
static Value inputFrom(Calls &Dispatch, const Request &Made,
                       ArrayRef<Value> Given) {
  Frame &Run = Dispatch.Run;
  const CppType &T = *Made.Result;
  Unknown KeepsState = Run.Symbols.derive(
      Made.Written->Function, {},
      Run.lostHere(nameOf(Made) + " may keep state"), Boolean);
  Condition IsPure = Run.Symbols.less(KeepsState, 1);
  Value Fresh = Run.unknown(T, Cause::input());
  if (!Fresh.only<Unknown>() || Run.causeOf(Fresh)->Is != Cause::Input)
    return Fresh;
  SmallVector<Datum> Operands;
  for (const Value &One : Given)
    if (One.size() == 1 && !One.only<Pointer>() && !One.only<Record>() &&
        One.begin()->Is.parts().empty())
      Operands.push_back(One.begin()->Is);
  Unknown Same =
      Run.Symbols.derive(Made.Written->Function, Operands, Cause::input(),
                         boundsOf(T), /*IsApart=*/true);
  Value Either = Value::choice(IsPure, Same, Fresh);
  return T.Is == CppType::Bool ? Value::truthOf(Run.truth(Either)) : Either;
}

Value callOutOfSight(Calls &Dispatch, const Request &Made) {
  Frame &Run = Dispatch.Run;
  SmallVector<Value, 4> Given;
  const Cause *Worst = nullptr;
  bool TakesObject = false;
  for (const Argument &One : Made.Operands) {
    Given.push_back(Dispatch.read(One));
    Worst = Cause::worse(Worst, Run.causeOf(Given.back()));
    TakesObject |= One.Type->IsProject && One.Type->Is == CppType::Record;
  }
  Cause::Kind Is = std::max(Cause::Lost, Worst ? Worst->Is : Cause::Lost);
  // An object of the project's may hold a model, or the answer to a probe.
  if (Is == Cause::Lost && isProject(Made) &&
      (TakesObject || Made.Is == Kind::Indirect))
    Is = Cause::Probe;
  std::string Name = nameOf(Made);
  if (Is >= Cause::Probe)
    for (const Value &One : Given)
      forEachInside(shapeOf(Run, One), [&](const Datum &Part) {
        if (const auto *Object = Part.as<Instance>())
          Run.record(Leaked{Object->Class, Object->Made, isProject(Made)});
      });

  if (const Cause *Guard = Run.Symbols.causeOf(Run.Here);
      Is == Cause::Probe || (Guard && Guard->Is == Cause::Probe))
    Run.HasLeakedProbe |= any_of(Made.Operands, [](const Argument &One) {
      return One.How == Passing::ByReference;
    });
  std::vector<Datum> Callables;
  loseOperands(Run, Made, Run.lostHere("it is given to " + Name, Is),
               Callables);
  for (const Datum &Callable : Callables)
    if (const Cause *Own = runUnseen(Dispatch, Callable,
                                     Run.lostHere("it comes from " + Name, Is)))
      Is = std::max(Is, Own->Is);
  bool IsOutside = Run.Code.isWhole() && Made.Is != Kind::Indirect &&
                   isProject(Made) && Run.Code.callees(*Made.Written).empty();
  // A library may call the operators of a class that it is given.
  if (isProject(Made) ? !IsOutside : TakesObject && !Made.HasObject)
    Run.Memory.forget(Run.globals(), Run.lostHere(Name + " may set it"));
  if (!Made.Written || Made.Written->MayThrow)
    Run.mayThrow();

  Value Result;
  if (IsOutside && Is == Cause::Lost && Callables.empty()) {
    Result = inputFrom(Dispatch, Made, Given);
  } else {
    Cause Why = *Run.lostHere("it comes from " + Name, Is);
    Why.IsUnset = isProject(Made) && Is == Cause::Lost;
    Result = Run.unknown(*Made.Result, intern(Why));
  }
  return Made.YieldsAddress ? Run.allocate(Result, Made.Result->Id) : Result;
}

} // namespace torch_tidy
