#include "lib/link/Interpreter.h"
#include "lib/link/Handlers.h"
#include "lib/link/Loops.h"
#include "lib/link/Operators.h"
#include "lib/link/Switches.h"
#include "lib/support/Text.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// Gives each kind of node its meaning. It knows the language, and no library.
class Interpreter {
public:
  Interpreter(Calls &Dispatch, const Function &F)
      : Dispatch(Dispatch), Run(Dispatch.Run), Code(Run.Code), F(F),
        Variables(F.Variables.size()), Result(Run.allocate(Value())) {}

  Value run(ArrayRef<Value> Values) {
    if (!F.Header.ThisType.empty() && !Values.empty()) {
      This = Values.front();
      Values = Values.drop_front();
    }
    for (unsigned Index = 0; Index < F.ParameterCount; ++Index)
      declare(Index, Index < Values.size()
                         ? Values[Index]
                         : evaluate(F.Variables[Index].Default));
    evaluate(F.Body);
    Choices.finish();
    // A jump into a block that was passed over is not followed any further.
    for (Condition Lost : make_second_range(Run.Left.Jumped))
      Run.Log.IsAbandoned |= !Lost.isNever();
    Run.Here |= Run.Left.Returned;
    if (!This.empty() && !Run.Here.isNever() &&
        (F.Header.Is == FunctionHeader::Constructor ||
         F.Header.Is == FunctionHeader::Initializer))
      for (Domain *Watcher : Run.Meanings.domains())
        Watcher->constructed(Run, F, This);
    return Run.Memory.read(Result.Object, {});
  }

private:
  Value evaluate(NodeId Id) {
    const Node &Next = F[Id];
    if (ConditionTable::fuel() <= 0)
      Run.Here = Condition::never();
    // A label may bring paths back to code that no other reaches.
    if (Run.Here.isNever() && !Next.as<node::Sequence>() &&
        !Next.as<node::Label>() && !Next.as<node::Cleanup>())
      return {};
    ++Run.Effort;
    --ConditionTable::fuel();
    return std::visit([&](const auto &Is) { return visit(Is, Next); }, Next.Is);
  }

  /// Says that what is done next is done by \p At, whose operands are ready.
  bool arriveAt(const Node &At) {
    if (At.Where.isValid()) {
      Run.Now = {&F, &At};
      Run.Symbols.Now = At.Where;
    }
    return !Run.Here.isNever();
  }
  const CppType &typeOf(const Node &At) const { return Code.type(At.Type); }
  Condition test(NodeId Id, const Node &At) {
    Value Tested = evaluate(Id);
    return arriveAt(At) ? Run.truth(Tested) : Condition::never();
  }
  void declare(unsigned Index, const Value &Item) {
    Variables[Index] = Run.allocate(Item, F.Variables[Index].Type).Object;
  }
  Argument evaluate(const Operand &Given) {
    return {evaluate(Given.Item), &Code.type(Given.Type), Given.How,
            Given.IsDefault};
  }
  void mention(ArrayRef<const Function *> Callees) {
    for (const Function *Callee : Callees)
      Run.record(Mentioned{Callee});
  }

  /// Lets the domains see a variable or a member, and say what it holds.
  Value observe(Value Address, Symbol Name, Symbol FieldId, const CppType &T) {
    for (Domain *Watcher : Run.Meanings.watchers(T))
      if (auto Held =
              Watcher->observe(Run, Name, FieldId, T, Run.load(Address, &T))) {
        SaveAndRestore Quietly(Run.IsReplaying, true);
        Run.store(Address, *Held);
        if (Run.load(Address, &T) != Held->under(Run.Here))
          Address = Run.allocate(*Held, T.Id);
      }
    return Address;
  }

  /// A pointer may be a library's handle, and a number one that a domain knows.
  std::optional<Value> byRule(Symbol Operator, ArrayRef<Argument> Operands,
                              const CppType &Result) {
    static const Symbol Language("<language>");
    if (Operands[0].Type->Is != CppType::Pointer &&
        none_of(Operands, [](const Argument &Given) {
          return any_of(Given.Item, [](const Alternative &Next) {
            return Next.Is.is<Term>();
          });
        }))
      return std::nullopt;
    Request Made{node::Call::Direct, Language, Operator};
    append_range(Made.Operands, Operands);
    Made.Result = &Result;
    return Dispatch.apply(Made,
                          Run.Meanings.find(Language, Operator, false, {}));
  }

  /// What was moved from is left in some valid state.
  void loseMoved(const Argument &Source) {
    const Cause *Why = Run.lostHere("it is moved from");
    Run.each(Run.load(Source.Item), [&](const Datum &Held) -> Value {
      const auto *Whole = Held.as<Record>();
      if (Whole && Source.Type->IsProject)
        Run.Memory.forget(Whole->Object, Why);
      else if (!Held.is<Null>())
        Run.store(Source.Item, Run.Symbols.fresh(Why));
      return {};
    });
  }

  // Values.

  Value visit(const node::Nothing &, const Node &) { return Null{}; }
  Value visit(const node::Null &, const Node &) { return Null{}; }
  Value visit(const node::Text &N, const Node &) { return String{N.Contents}; }
  Value visit(const node::Real &N, const Node &) {
    return makeTerm(Real{N.Digits});
  }

  Value visit(const node::Integer &N, const Node &At) {
    Value Number = Integer{N.Number};
    if (N.Name.empty())
      return Number;
    static const Symbol Constant("<constant>");
    arriveAt(At);
    const CppType &T = typeOf(At);
    Request Made{node::Call::Direct, T.Name, N.Name, {},
                 {{Number, &T}},     false,  &T};
    return Dispatch.apply(Made, Run.Meanings.find(T.Name, Constant, false, {}))
        .value_or(Number);
  }

  Value visit(const node::FunctionAddress &N, const Node &At) {
    arriveAt(At);
    mention(Code.definitions(N.Id));
    return Callee{N.Id};
  }

  Value visit(const node::Aggregate &N, const Node &At) {
    std::vector<Value> Items;
    Items.reserve(N.Items.size());
    for (NodeId Item : N.Items)
      Items.push_back(evaluate(Item));
    const CppType &T = typeOf(At);
    if (!arriveAt(At))
      return {};
    if (T.Is == CppType::Array)
      return makeTerm(List{}, std::move(Items));
    // A library's wrapper for an array is that array.
    if (!T.IsProject && Items.size() == 1 &&
        typeOf(F[N.Items[0]]).Is == CppType::Array)
      return Items[0];
    if (const Class *Declared = Code.findClass(T.Id);
        Declared && Declared->IsClosure)
      mention(Code.methodsOf(T.Id));
    Record Built = Run.create(T);
    for (auto [Field, Id, Item] : zip(N.Fields, N.Items, Items))
      if (Field.empty() && Item.only<Record>())
        Run.assign(Run.allocate(Built), Item, typeOf(F[Id]));
      else
        Run.store(Pointer{Built.Object, Field.empty() ? F[Id].Type : Field},
                  Item,
                  /*IsInitializer=*/true);
    Dispatch.willDestroy(Run.allocate(Built), T);
    return Built;
  }

  Value visit(const node::Opaque &N, const Node &At) {
    SmallVector<Value> Operands;
    for (NodeId Id : N.Operands)
      Operands.push_back(evaluate(Id));
    if (!arriveAt(At))
      return {};
    Cause::Kind Is = Cause::Lost;
    for (const Value &Item : Operands)
      if (const Cause *Own = Run.causeOf(Item))
        Is = std::max(Is, Own->Is);
    const Cause *Why = Run.lostHere(N.What.text() + " is not followed", Is);
    for (const Value &Item : Operands)
      Run.lose(Item, Why);
    return Run.unknown(typeOf(At), Why);
  }

  // Addresses.

  Value visit(const node::This &, const Node &) { return This; }

  Value visit(const node::Local &N, const Node &At) {
    const Variable &Declared = F.Variables[N.Index];
    const CppType &T = Code.type(Declared.Type);
    if (!Variables[N.Index])
      declare(N.Index,
              Run.unknown(T, Run.lostHere("it is read before it is set")));
    Pointer Address{Variables[N.Index]};
    if (Run.Meanings.watchers(T).empty())
      return Address;
    return observe(
        Address, Symbol(text("{0}::{1}", F.Header.Name, Declared.Name)), {}, T);
  }

  Value visit(const node::Global &N, const Node &At) {
    return observe(Pointer{Run.globals(), N.Id}, N.Name, {}, typeOf(At));
  }

  Value visit(const node::Member &N, const Node &At) {
    Value Object = evaluate(N.Object);
    if (!arriveAt(At))
      return {};
    const CppType &T = typeOf(At);
    if (!N.IsOnlyRead && !Code.findField(N.Id))
      Dispatch.notify({node::Call::Direct,
                       {},
                       N.Name,
                       {},
                       {{Object, &Code.type(N.Class), Passing::ByReference}},
                       true,
                       &T},
                      Symbol("." + unqualified(N.Name.text()).str()));
    Value Address =
        Run.each(Run.load(Object, &Code.type(N.Class)),
                 [&](const Datum &Whole) -> Value {
                   if (const auto *Instance = Whole.as<Record>())
                     return Pointer{Instance->Object, N.Id};
                   if (itemsOf(Whole))
                     return Frame::partOf(Object.under(Run.Here), N.Position);
                   if (N.IsOnlyRead)
                     return Run.allocate(Run.derive(T, N.Id, Whole), T.Id);
                   const Cause *Why = Cause::worse(
                       Run.lostHere("a member of it may be written"),
                       Run.causeOf(Whole));
                   Run.lose(Object, Why, Reach::Beyond);
                   return Run.Symbols.fresh(Why);
                 });
    return observe(Address, N.Name, N.Id, T);
  }

  Value visit(const node::Storage &N, const Node &At) {
    return Run.allocate(evaluate(N.Item), F[N.Item].Type);
  }

  Value visit(const node::Decay &N, const Node &) {
    return Frame::partOf(evaluate(N.Array), 0);
  }

  // Operations.

  Value visit(const node::Load &N, const Node &At) {
    Value Address = evaluate(N.Address);
    return arriveAt(At) ? Run.load(Address, &typeOf(At)) : Value();
  }

  Value visit(const node::Assign &N, const Node &At) {
    Value Item = evaluate(N.Item), Address = evaluate(N.Address);
    if (arriveAt(At))
      Run.store(Address, Item, N.IsInitializer);
    return Address;
  }

  Value visit(const node::Update &N, const Node &At) {
    Value Operand = evaluate(N.Item), Address = evaluate(N.Address);
    if (!arriveAt(At))
      return {};
    const CppType &T = typeOf(At);
    Value Old = Run.load(Address, &T);
    std::optional<Value> New =
        byRule(N.Operator, {{Old, &T}, {Operand, &typeOf(F[N.Item])}}, T);
    Run.store(Address,
              New ? *New
                  : applyOperator(Run, N.Operator.text(), Old, Operand, T));
    return N.YieldsOld ? Old : Address;
  }

  Value visit(const node::Binary &N, const Node &At) {
    Value Left = evaluate(N.Left), Right = evaluate(N.Right);
    // A real number need not equal itself.
    if (Left == Right && Left.only<Unknown>() &&
        typeOf(F[N.Left]).Is == CppType::Real)
      Right = Run.derive(typeOf(F[N.Left]), N.Operator, Left.begin()->Is);
    if (!arriveAt(At))
      return {};
    if (auto Result =
            byRule(N.Operator,
                   {{Left, &typeOf(F[N.Left])}, {Right, &typeOf(F[N.Right])}},
                   typeOf(At)))
      return *Result;
    // A subtraction keeps its offset, though an unsigned one wraps round.
    if (const CppType &T = typeOf(F[N.Left]);
        T.Is == CppType::Integer && T.Low == 0 &&
        is_contained({"<", "<=", ">", ">="}, N.Operator.text()))
      for (Value *Side : {&Left, &Right})
        if (any_of(*Side, [](const Alternative &Next) {
              return Next.Is.is<Unknown>() && Next.Is.as<Unknown>()->Offset < 0;
            }))
          *Side = convertNumber(Run, *Side, T);
    return applyOperator(Run, N.Operator.text(), Left, Right, typeOf(At));
  }

  Value visit(const node::Convert &N, const Node &At) {
    static const Symbol Convert("<convert>");
    Value Item = evaluate(N.Item);
    if (auto Result = byRule(Convert, {{Item, &typeOf(F[N.Item])}}, typeOf(At)))
      return *Result;
    return convertNumber(Run, Item, typeOf(At));
  }

  Value visit(const node::Call &N, const Node &At) {
    Request Made{N.Is,        N.Scope,
                 N.Name,      N.TypeArguments,
                 {},          N.Object.has_value(),
                 &typeOf(At), N.YieldsAddress,
                 &N};
    // The right side of an assignment runs first.
    bool IsReversed = N.Object && N.Name.text() == "operator=";
    if (N.Object)
      Made.Operands.push_back(IsReversed ? Argument() : evaluate(*N.Object));
    for (const Operand &Given : N.Arguments)
      Made.Operands.push_back(evaluate(Given));
    if (IsReversed)
      Made.Operands[0] = evaluate(*N.Object);
    if (!arriveAt(At))
      return {};
    Value Returned = Dispatch.call(Made, Run.Meanings.find(N, At.Type));
    if (N.Function.empty() && (!N.YieldsAddress || N.Object))
      for (size_t Index = 0;
           Index < Made.Operands.size() && !Run.Here.isNever(); ++Index) {
        const Operand &Given = Index < Made.HasObject
                                   ? *N.Object
                                   : N.Arguments[Index - Made.HasObject];
        if (Given.How == Passing::ByMove &&
            !F[Given.Item].as<node::Storage>() &&
            Made.Operands[Index].Type->Is == CppType::Record &&
            N.Is != node::Call::Indirect &&
            (Index >= Made.HasObject || !N.YieldsAddress))
          loseMoved(Made.Operands[Index]);
      }
    if (N.Is == node::Call::Constructor || N.Is == node::Call::Copy)
      if (!N.Written.InitializesVariable && !Run.Here.isNever())
        Dispatch.willDestroy(N.Object ? Made.Operands[0].Item
                                      : Run.allocate(Returned),
                             typeOf(At));
    if (!N.Returns && !Run.Here.isNever()) {
      if (N.MayThrow)
        Run.raise({});
      Run.Left.Aborted |= std::exchange(Run.Here, Condition::never());
    }
    return Returned;
  }

  // Control.

  Value visit(const node::Sequence &N, const Node &) {
    Value Last = Null{};
    for (NodeId Item : N.Items)
      Last = evaluate(Item);
    return Last;
  }

  Value visit(const node::Declare &N, const Node &) {
    // The variable is in scope in its own initializer.
    Variables[N.Index] = 0;
    Value Item =
        N.Item ? evaluate(N.Item)
               : Run.Symbols.fresh(Run.lostHere("it is read before it is set"));
    if (Variables[N.Index])
      Run.store(Pointer{Variables[N.Index]}, Item);
    else
      declare(N.Index, Item);
    return Null{};
  }

  Value visit(const node::Choice &N, const Node &At) {
    Condition Holds = test(N.Condition, At), Before = Run.Here;
    Condition Then = Before & Holds, Else = Before & ~Holds;
    Run.SkippedBranch |= (Then.isNever() && N.Then) || Else.isNever();
    Run.Here = Then;
    Value IfTrue = evaluate(N.Then);
    Condition AfterThen = std::exchange(Run.Here, Else);
    Value IfFalse = evaluate(N.Else);
    Run.Here =
        AfterThen == Then && Run.Here == Else ? Before : Run.Here | AfterThen;
    if (At.Type.empty() || Run.Here.isNever())
      return Null{};
    Value Either = Value::choice(Holds, IfTrue, IfFalse).under(Run.Here);
    // One condition says all that there is to say of a bool.
    return typeOf(At).Is == CppType::Bool && Either.size() > 1 &&
                   none_of(Either,
                           [](const Alternative &Next) {
                             return Next.Is.is<Pointer>();
                           })
               ? Value::truthOf(Run.truth(Either))
               : Either;
  }

  Value visit(const node::Loop &N, const Node &At) {
    arriveAt(At);
    repeat(
        Run,
        [&](auto) {
          return N.Condition ? test(N.Condition, At) : Condition::always();
        },
        [&] { evaluate(N.Body); }, Counters.isHidden(N));
    return Null{};
  }

  Value visit(const node::ForEach &N, const Node &At) {
    static const Symbol Items("<items>");
    Argument Range = evaluate(N.Range);
    if (!arriveAt(At))
      return {};
    Request Made{
        node::Call::Direct,    {}, Items, {}, {Range}, true, Range.Type,
        /*YieldsAddress=*/true};
    ArrayRef<const Row *> Rules =
        Run.Meanings.find({}, Items, false, Range.Type->Id);
    Value Address = Range.Type->Is == CppType::Array
                        ? Range.Item
                        : Dispatch.call(Made, Rules);
    return Run.each(Run.load(Address), [&](const Datum &Whole) -> Value {
      arriveAt(At);
      forEachItem(Run, Address.under(Run.Here), Whole, [&](const Value &Item) {
        declare(N.Element, Item);
        evaluate(N.Body);
        arriveAt(At);
      });
      return Null{};
    });
  }

  Value visit(const node::Switch &N, const Node &At) {
    Value Subject = evaluate(N.Subject);
    if (!arriveAt(At))
      return {};
    Choices.enter(N, std::move(Subject));
    return Null{};
  }

  Value visit(const node::Jump &N, const Node &) {
    // The label has already allowed for all that may come back to it, on the
    // paths that passed it.
    Run.Log.IsAbandoned |=
        N.IsBackward && !Run.Here.implies(Passed.lookup(N.Label));
    (N.IsBackward ? Run.Left.Aborted : Run.Left.Jumped[N.Label]) |=
        std::exchange(Run.Here, Condition::never());
    return Null{};
  }

  Value visit(const node::Label &N, const Node &At) {
    Choices.arriveAt(N.Id);
    if (auto Arrived = Run.Left.Jumped.find(N.Id);
        Arrived != Run.Left.Jumped.end()) {
      Run.Here |= Arrived->second;
      Run.Left.Jumped.erase(Arrived);
    }
    if (N.IsRevisited && arriveAt(At)) {
      Passed[N.Id] |= Run.Here;
      const Cause *Why = Run.lostHere("a goto comes back here", Cause::Probe);
      for (ObjectId Variable : Variables)
        if (Variable)
          Run.lose(Pointer{Variable}, Why, Reach::Beyond);
      Run.lose(This, Why, Reach::Beyond);
      Run.Memory.forget(Run.globals(), Why);
    }
    return Null{};
  }

  Value visit(const node::Return &N, const Node &At) {
    Value Item = evaluate(N.Item);
    if (!arriveAt(At))
      return {};
    if (N.Item) {
      for (Domain *Watcher : Run.Meanings.watchers(Code.type(F.Header.Returns)))
        Watcher->returning(Run, Item);
      Run.store(Result, Item);
    }
    (N.FailsProgram ? Run.Left.Aborted : Run.Left.Returned) |=
        std::exchange(Run.Here, Condition::never());
    return Null{};
  }

  Value visit(const node::Throw &N, const Node &At) {
    Value Item = evaluate(N.Item);
    if (arriveAt(At)) {
      Run.lose(Item, Run.lostHere("it is thrown"));
      Run.raise(At.Type);
    }
    return {};
  }

  Value visit(const node::Try &N, const Node &At) {
    arriveAt(At);
    runTry(Run, N, [&](NodeId Body) { evaluate(Body); });
    return Null{};
  }

  Value visit(const node::Cleanup &N, const Node &) {
    Condition Entered = Run.Here;
    evaluate(N.Body);
    Condition GoesOn = std::exchange(Run.Here, Entered & ~Run.Left.Aborted);
    // A destructor that ends the program is taken not to.
    Exits Left = Run.Left;
    evaluate(N.Action);
    Run.Left = std::move(Left);
    Run.Here = GoesOn;
    return Null{};
  }

  Calls &Dispatch;
  Frame &Run;
  const Program &Code;
  const Function &F;
  LoopCounters Counters{F};
  Switches Choices{Run};
  Value This;
  std::vector<ObjectId> Variables; ///< 0, which is Result, if not yet declared.
  /// The paths that came to each label that a jump goes back to.
  SmallDenseMap<LabelId, Condition> Passed;
  Pointer Result;
};

} // namespace

Value interpret(Calls &Dispatch, const Function &F, ArrayRef<Value> Values) {
  return Interpreter(Dispatch, F).run(Values);
}

} // namespace torch_tidy
