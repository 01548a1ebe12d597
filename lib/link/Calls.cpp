#include "lib/link/Calls.h"
#include "lib/link/LibraryCall.h"
#include "lib/link/Operators.h"
#include "lib/link/OutOfSight.h"
#include "lib/link/Summaries.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {

using Kind = node::Call::Kind;

/// A virtual call with more targets than this is not followed.
constexpr size_t MostOverriders = 24;

Value Calls::read(const Argument &Given) {
  return Given.How == Passing::ByValue ? Given.Item.under(Run.Here)
                                       : Run.load(Given.Item, Given.Type);
}

std::optional<Value> Calls::apply(const Request &Made,
                                  ArrayRef<const Row *> Rules) {
  for (auto [Index, Rule] : enumerate(Rules)) {
    LibraryCall Call(*this, Made, *Rule, Rules.drop_front(Index + 1));
    Ruling Result = Rule->Apply(Call);
    if (!Result)
      continue;
    if (Call.GaveAddress == Made.YieldsAddress || Run.Here.isNever())
      return Result;
    return Call.GaveAddress ? Run.copy(Run.load(*Result, Made.Result))
                            : Run.allocate(*Result, Made.Result->Id);
  }
  return std::nullopt;
}

void Calls::notify(const Request &Made, Symbol Event) {
  for (const Row *Rule :
       Run.Meanings.find({}, Event, false, Made.Operands[0].Type->Id))
    if (StringRef(Rule->Names) != "*") {
      LibraryCall Call(*this, Made, *Rule);
      Rule->Apply(Call);
    }
}

Value Calls::copyOrAssign(const Request &Made) {
  const Argument &Source = Made.Operands.back();
  Value Item = read(Source);
  if (!Made.HasObject)
    return Run.copy(Item, Made.Result);
  const Argument &Target = Made.Operands.front();
  Run.assign(Target.Item, Item,
             Made.Is == Kind::Copy ? *Made.Result : *Target.Type);
  return Target.Item;
}

Value Calls::call(const Request &Made, ArrayRef<const Row *> Rules) {
  bool IsProject = Made.Written && !Made.Written->Function.empty();
  // A library's value is one field of a class that derives from it.
  if (Made.HasObject && !IsProject && Made.Operands[0].Type->IsProject &&
      Run.Meanings.isRecord(*Made.Operands[0].Type))
    if (auto [Rule, Base] = Run.Meanings.findType(*Made.Operands[0].Type);
        Rule && !Rule->HasIdentity && Made.Is != Kind::Assignment) {
      Request Inner = Made;
      Argument &Object = Inner.Operands[0];
      Object.Item =
          Run.each(read(Object), [&, Base = Base](const Datum &Whole) -> Value {
            return Whole.is<Record>()
                       ? Pointer{Whole.as<Record>()->Object, Base->Id}
                       : Whole;
          });
      Object.Type = Base;
      return call(Inner, Rules);
    }
  if (Made.Is == Kind::Constructor && Made.HasObject && !IsProject &&
      !Run.Meanings.isRecord(*Made.Result)) {
    Request Whole = Made;
    Whole.Operands.erase(Whole.Operands.begin());
    Whole.HasObject = false;
    Value Built = call(Whole, Rules);
    if (!Run.Meanings.isRecord(*Made.Operands[0].Type))
      Run.store(Made.Operands[0].Item, Built, /*IsInitializer=*/true);
    return Null{};
  }

  if (static const Symbol Assign("<assign>"); Made.Is == Kind::Assignment)
    notify(Made, Assign);
  if (static const Symbol Copy("<copy>");
      Made.Is == Kind::Copy && Made.HasObject && !IsProject)
    for (const Row *Rule : Run.Meanings.find({}, Copy, false, Made.Result->Id))
      if (Rule->Names == Copy.text())
        if (Ruling Result = apply(Made, Rule))
          return *Result;
  // To assign to a tuple of references is to assign through them.
  if (Made.Is == Kind::Copy ||
      (Made.Is == Kind::Assignment &&
       Run.Code.argument(*Made.Operands[0].Type).Is != CppType::Reference))
    return copyOrAssign(Made);
  if (Ruling Result = apply(Made, Rules))
    return *Result;
  if (Made.Is == Kind::Indirect)
    return invoke(read(Made.Operands[0]), ArrayRef(Made.Operands).drop_front(),
                  *Made.Result, Made.YieldsAddress);
  if (IsProject)
    return callProject(Made);
  if (Made.Is == Kind::Constructor && Run.Meanings.isRecord(*Made.Result)) {
    if (Made.Result->IsProject && !Made.HasObject && Made.Written &&
        !Made.Operands.empty())
      return construct(*Made.Result, Made.Operands);
    if (Made.Operands.size() > Made.HasObject)
      callOutOfSight(*this, Made);
    return Made.HasObject ? Value(Null{}) : Value(Run.create(*Made.Result));
  }
  return callOutOfSight(*this, Made);
}

Value Calls::run(const Function &Callee, ArrayRef<Value> Values) {
  return Known.call(*this, Callee, Values);
}

void Calls::willDestroy(const Value &Address, const CppType &T) {
  if (const Class *Declared = Run.Code.findClass(T.Id))
    for (const MethodDeclaration &Method : Declared->Methods)
      if (Method.Is == MethodDeclaration::Destructor)
        for (const Function *Destructor :
             Run.Code.definitions(Method.Id).take_front())
          Known.callAtAnyTime(Run, *Destructor, Address);
}

Value Calls::runAny(ArrayRef<const Function *> Callees, ArrayRef<Value> Values,
                    const Cause *Chooser) {
  Value Chosen = Integer{0};
  for (size_t Index = 1; Index < Callees.size(); ++Index)
    Chosen = Value::choice(Run.Symbols.freshCondition(Chooser),
                           Integer{int64_t(Index)}, Chosen);
  return Run.each(Chosen, [&](const Datum &Index) {
    return run(*Callees[Index.as<Integer>()->Number], Values);
  });
}

Value Calls::callVirtual(const Request &Made, ArrayRef<Value> Values) {
  const Program &Code = Run.Code;
  SmallVector<const Function *, 1> All = Code.callees(*Made.Written);
  append_range(All, Code.overriders(Made.Written->Function));
  /// The one that an object of just \p Class runs; null if it is out of sight.
  auto TargetOf = [&](Symbol Class) -> const Function * {
    for (const CppType *Part : Code.withBases(Class)) {
      for (const Function *F : All)
        if (F->Header.ThisType == Part->Id)
          return F;
      if (const struct Class *Own = Code.findClass(Part->Id);
          Own && any_of(Own->Methods, [&](const MethodDeclaration &Method) {
            return Method.Name == Made.Name &&
                   Code.definitions(Method.Id).empty();
          }))
        break;
    }
    return nullptr;
  };
  return Run.each(read(Made.Operands[0]), [&](const Datum &Object) {
    const auto *Whole = Object.as<Record>();
    Identity Is = Whole ? Run.identityOf(*Whole) : Identity{{}, true, false};
    if (!Code.isA(Is.Type, Made.Operands[0].Type->Id))
      Is = {Made.Operands[0].Type->Id, true, /*IsExact=*/false};
    bool IsInput = Is.Unseen && Is.Unseen->Is == Cause::Input;
    SmallVector<Symbol> Classes =
        Is.IsExact ? SmallVector<Symbol>{Is.Type} : Code.withDerived(Is.Type);
    erase_if(Classes, [&](Symbol Class) { return !TargetOf(Class); });
    SmallSetVector<const Function *, 4> Targets;
    for (Symbol Class : Classes)
      Targets.insert(TargetOf(Class));
    if (Targets.empty() || Targets.size() > MostOverriders) {
      for (const Function *Target : Targets)
        Known.runLater(*Target);
      return callOutOfSight(*this, Made);
    }

    // A class that others derive from may never be made as it is.
    const Cause *Why =
        Run.lostHere("the class of its object is not known", Cause::Probe);
    auto IndexOf = [&](Symbol Class) {
      return Integer{find(Targets, TargetOf(Class)) - Targets.begin()};
    };
    Value Chosen = IndexOf(Classes.back());
    if (Targets.size() > 1) {
      // Each call on one object goes to the same class.
      static const Symbol DynamicClass("<class>");
      Value Own = Whole && IsInput
                      ? Run.load(Pointer{Whole->Object, DynamicClass})
                      : Value();
      Unknown Which =
          Own.only<Unknown>() ? *Own.only<Unknown>() : Run.Symbols.fresh(Why);
      for (Symbol Class : drop_end(Classes)) {
        Condition IsThat = Run.Symbols.equals(Which, Class);
        if (Class == Is.Type)
          IsThat &= Run.truth(Run.Symbols.derive(
              DynamicClass, {Which},
              Run.lostHere("it may be only a base class"), Boolean));
        Chosen = Value::choice(IsThat, IndexOf(Class), Chosen);
      }
    }
    if (!Is.IsExact && !Code.isWhole() && !IsInput)
      Chosen = Value::choice(Run.Symbols.freshCondition(Why), Null{}, Chosen);
    return Run.each(Chosen, [&](const Datum &Index) {
      return Index.is<Null>()
                 ? callOutOfSight(*this, Made)
                 : run(*Targets[Index.as<Integer>()->Number], Values);
    });
  });
}

Value Calls::callProject(const Request &Made) {
  if (Made.Written->IsOfVirtualBase && Made.HasObject)
    if (Value Object = read(Made.Operands[0]);
        Object.only<Record>() && Run.identityOf(*Object.only<Record>()).Type !=
                                     Made.Operands[0].Type->Id)
      return Null{};
  SmallVector<const Function *, 1> Callees = Run.Code.callees(*Made.Written);
  // Copies of one definition differ in nothing that their callers can rely on.
  Callees.erase(llvm::unique(Callees,
                             [](auto *A, auto *B) {
                               return A->Header.Where == B->Header.Where;
                             }),
                Callees.end());
  SmallVector<Value, 4> Values;
  bool Builds = Made.Is == Kind::Constructor && !Made.HasObject;
  if (Builds)
    Values.push_back(Run.allocate(Run.Meanings.isRecord(*Made.Result)
                                      ? Value(Run.create(*Made.Result))
                                      : Value(Null{}),
                                  Made.Result->Id));
  for (const Argument &Given : Made.Operands)
    Values.push_back(Given.Item);

  // What `...` takes is reached in a way that is not followed.
  if (!Callees.empty())
    for (const Argument &Extra :
         ArrayRef(Made.Operands)
             .drop_front(
                 std::min<size_t>(Made.Operands.size(),
                                  Made.HasObject + Callees[0]->ParameterCount)))
      Run.lose(Extra.Item, Run.lostHere("it is a variadic argument"));

  Value Result;
  if (Made.Is == Kind::Virtual) {
    Result = callVirtual(Made, Values);
  } else if (!Callees.empty()) {
    Result =
        runAny(Callees, Values, Run.lostHere("it is defined more than once"));
  } else {
    Result = callOutOfSight(*this, Made);
    if (Builds)
      Run.lose(Values[0],
               Run.lostHere("its constructor is out of sight", Cause::Probe),
               Reach::Beyond);
  }
  if (Builds)
    return Run.load(Values[0]);
  if (!Made.YieldsAddress && !Run.Here.isNever())
    for (Domain *Watcher : Run.Meanings.watchers(*Made.Result)) {
      Symbol Name(Made.Scope.empty() ? Made.Name.str()
                                     : text("{0}::{1}", Made.Scope, Made.Name));
      Result = Watcher->observe(Run, Name, {}, *Made.Result, Result)
                   .value_or(Result);
    }
  return Result;
}

const Function *Calls::choose(ArrayRef<const Function *> Candidates,
                              ArrayRef<Argument> Arguments) {
  const Program &Code = Run.Code;
  const Function *Best = nullptr;
  int BestScore = -1;
  for (const Function *F : Candidates) {
    if (Arguments.size() > F->ParameterCount ||
        (Arguments.size() < F->ParameterCount &&
         !F->Variables[Arguments.size()].Default))
      continue;
    int Score = 0;
    for (auto [Given, Parameter] : zip(Arguments, F->Variables)) {
      const CppType &Wanted = Code.referred(Code.type(Parameter.Type));
      Score += Wanted.Id == Given.Type->Id ? 4
               : Code.isA(Given.Type->Id, Wanted.Id) ||
                       (Wanted.Is == CppType::Pointer &&
                        Given.Type->Is == CppType::Array &&
                        Wanted.Arguments == Given.Type->Arguments)
                   ? 3
               : (Wanted.Is == CppType::Record) ==
                           (Given.Type->Is == CppType::Record) &&
                       Wanted.Is != CppType::Record
                   ? 1
                   : 0;
    }
    // Copies and instances of one definition do the same with the same types.
    if (Score > BestScore)
      std::tie(Best, BestScore) = std::pair(F, Score);
    else if (Score == BestScore && Best &&
             Best->Header.Where != F->Header.Where)
      Best = nullptr;
  }
  if (!Best)
    for (const Function *F : Candidates)
      Known.runLater(*F);
  return Best;
}

Value Calls::runConverting(const Function &Callee, const Value *Object,
                           ArrayRef<Argument> Arguments, const CppType &Result,
                           bool YieldsAddress) {
  SmallVector<Value, 4> Values;
  if (Object)
    Values.push_back(*Object);
  for (auto [Given, Parameter] : zip(Arguments, Callee.Variables))
    Values.push_back(convert(Given, Run.Code.type(Parameter.Type)));
  const CppType &Returns = Run.Code.type(Callee.Header.Returns);
  Argument Returned{run(Callee, Values), &Run.Code.referred(Returns),
                    Returns.Is == CppType::Reference ? Passing::ByReference
                                                     : Passing::ByValue};
  if (Result.Is == CppType::Void || Run.Here.isNever())
    return Null{};
  if (YieldsAddress && Returned.How != Passing::ByValue)
    return Returned.Item;
  Value Item = Result.Id.empty() ? read(Returned) : convert(Returned, Result);
  return YieldsAddress ? Run.allocate(Item, Result.Id) : Item;
}

Value Calls::construct(const CppType &T, ArrayRef<Argument> Arguments) {
  static const Symbol New("<new>");
  if (T.Is != CppType::Record)
    return !Arguments.empty()         ? convert(Arguments[0], T)
           : T.Is == CppType::Pointer ? Value(Null{})
           : T.Is == CppType::Array
               ? Run.unknown(T, Run.lostHere("it is not set"))
               : convertNumber(Run, Integer{0}, T);
  Request Made{Kind::Constructor, T.Name, New};
  Made.Operands.assign(Arguments.begin(), Arguments.end());
  Made.Result = &T;
  bool IsCopy =
      Arguments.size() == 1 && Run.Code.isA(Arguments[0].Type->Id, T.Id);
  if (!T.IsProject || !Run.Meanings.isRecord(T)) {
    if (IsCopy)
      return Run.copy(read(Arguments[0]), &T);
    return call(Made, Run.Meanings.find(T.Name, New, false, T.Id));
  }

  SmallVector<const Function *> Constructors;
  for (const Function *F : Run.Code.methodsOf(T.Id))
    if (F->Header.Is == FunctionHeader::Constructor &&
        (!IsCopy ||
         (F->ParameterCount == 1 &&
          Run.Code.referred(Run.Code.type(F->Variables[0].Type)).Id == T.Id)))
      Constructors.push_back(F);
  if (IsCopy && Constructors.empty())
    return Run.copy(read(Arguments[0]), &T);
  Record Built = Run.create(T);
  Value Address = Run.allocate(Built, T.Id);
  const Class &Declared = *Run.Code.findClass(T.Id);
  bool SeesAll = all_of(Declared.Methods, [&](const MethodDeclaration &Method) {
    return Method.Is != MethodDeclaration::Constructor ||
           !Run.Code.definitions(Method.Id).empty();
  });
  if (const Function *Chosen =
          SeesAll ? choose(Constructors, Arguments) : nullptr) {
    runConverting(*Chosen, &Address, Arguments, Run.Code.type(Symbol("void")),
                  false);
  } else {
    callOutOfSight(*this, Made);
    Run.lose(Address, Run.lostHere("its constructor is not followed"),
             Reach::Beyond);
  }
  willDestroy(Address, T);
  return Built;
}

Value Calls::convert(const Argument &Given, const CppType &T) {
  const Program &Code = Run.Code;
  const CppType &From = *Given.Type, &To = Code.referred(T);
  bool IsSame = Code.isA(From.Id, To.Id) || From.Id.empty() || To.Id.empty();
  // A wrapper that stands for a reference, such as std::ref makes, says so.
  if (!IsSame && From.Is == CppType::Record) {
    static const Symbol Unwrap("<reference>");
    Request Inner{Kind::Direct,          From.Name, Unwrap, {}, {Given}, true,
                  &Code.argument(From),
                  /*YieldsAddress=*/true};
    ArrayRef<const Row *> Rules = Run.Meanings.find({}, Unwrap, false, From.Id);
    if (!Rules.empty() && StringRef(Rules[0]->Names).contains(Unwrap.text()))
      if (Ruling Address = apply(Inner, Rules.take_front()))
        return convert({*Address, Inner.Result, Passing::ByReference}, T);
  }
  if (T.Is == CppType::Reference)
    return IsSame && Given.How != Passing::ByValue
               ? Given.Item
               : Run.allocate(convert(Given, To), To.Id);
  if (IsSame)
    return Given.How == Passing::ByValue ? Given.Item
                                         : Run.copy(read(Given), &To);
  if (To.Is == CppType::Record)
    return construct(To, Given);
  if (From.Is == CppType::Array)
    return Code.argument(From).Is == CppType::Character
               ? Given.Item
               : Frame::partOf(Given.Item, 0);
  if (From.Is == CppType::Record) {
    const Cause *Why =
        Cause::worse(Run.lostHere("its conversion is not followed"),
                     Run.causeOf(read(Given)));
    Run.lose(read(Given), Why);
    return Run.unknown(To, Why);
  }
  return To.Is == CppType::Pointer ? read(Given)
                                   : convertNumber(Run, read(Given), To);
}

std::optional<Value> Calls::callMethod(const Argument &Object, StringRef Name,
                                       ArrayRef<Argument> Arguments,
                                       const CppType &Result,
                                       bool YieldsAddress) {
  for (const CppType *Part : Run.Code.withBases(Object.Type->Id)) {
    SmallVector<const Function *> Candidates;
    for (const Function *F : Run.Code.methodsOf(Part->Id))
      if (F->Header.Is == FunctionHeader::Lambda
              ? Name == "operator()"
              : unqualified(F->Header.Name.text()) == Name)
        Candidates.push_back(F);
    if (Candidates.empty())
      continue;
    const Function *Chosen = choose(Candidates, Arguments);
    // Which override runs is not worked out here.
    if (!Chosen || !Run.Code.overriders(Chosen->Header.Id).empty())
      break;
    return runConverting(*Chosen, &Object.Item, Arguments, Result,
                         YieldsAddress);
  }
  return std::nullopt;
}

Value Calls::invoke(const Value &Callable, ArrayRef<Argument> Arguments,
                    const CppType &Result, bool YieldsAddress) {
  const Program &Code = Run.Code;
  return Run.each(Callable, [&](const Datum &Target) -> Value {
    if (Target.is<Null>() && Callable.size() > 1)
      return {};
    if (Target.is<Pointer>())
      return invoke(Run.load(Target), Arguments, Result, YieldsAddress);
    if (const auto *Whole = Target.as<Record>()) {
      const CppType &Class = Code.type(Run.identityOf(*Whole).Type);
      if (Ruling Returned = callMethod(
              {Run.allocate(Target, Class.Id), &Class, Passing::ByReference},
              "operator()", Arguments, Result, YieldsAddress))
        return *Returned;
    }
    ArrayRef<const Function *> Named;
    if (const auto *Address = Target.as<Callee>())
      Named = Code.definitions(Address->Function);
    if (!Named.empty() && Code.overriders(Named[0]->Header.Id).empty()) {
      const Function &F = *Named[0];
      if (F.Header.ThisType.empty() && Arguments.size() == F.ParameterCount)
        return runConverting(F, nullptr, Arguments, Result, YieldsAddress);
      if (!F.Header.ThisType.empty() &&
          Arguments.size() == F.ParameterCount + 1) {
        const Argument &First = Arguments.front();
        Value Object =
            !Code.isA(First.Type->Id, F.Header.ThisType) ? read(First)
            : First.How == Passing::ByValue ? Run.allocate(First.Item)
                                            : First.Item;
        return runConverting(F, &Object, Arguments.drop_front(), Result,
                             YieldsAddress);
      }
    }
    static const Symbol Name("a callable that is not followed");
    Request Made{Kind::Indirect,
                 {},
                 Name,
                 {},
                 {{Target, &Code.type(Symbol())}},
                 true,
                 &Result,
                 YieldsAddress};
    append_range(Made.Operands, Arguments);
    return callOutOfSight(*this, Made);
  });
}

} // namespace torch_tidy
