/// \file
/// The classes that `model header` writes. A value of one is the model that it
/// wraps, and each member is judged as the call by name that it makes.

#include "lib/domains/model/Handles.h"
#include "lib/domains/model/HeaderDomain.h"
#include "lib/domains/shapes/ShapeDomain.h"
#include "lib/libraries/ExecuTorch.h"
#include "lib/libraries/Libraries.h"
#include "lib/libraries/Standard.h"

using namespace llvm;

namespace torch_tidy {
namespace {

class TypedCall {
public:
  TypedCall(LibraryCall &C, const GeneratedClass &Class)
      : C(C), Run(C.Run), Code(Run.Code), Scripts(Run.domain<ModelDomain>()),
        Headers(Run.domain<HeaderDomain>()), Class(Class),
        Wrapped(Code.type(Code.type(Class.Id).Bases.front())),
        Kind(runtimeIn(Code, Wrapped).value_or(Runtime::Script)),
        Any(Code.type(Symbol())) {}

  Ruling construct() {
    if (C.given() == 0)
      return Null{};
    if (Kind != Runtime::Script)
      return isText(Code, C.type(0)) ? load() : Run.load(C.read(0), &Wrapped);
    Value Modules = Scripts.bindBySource(Run, C.read(0));
    Run.mayThrow();
    // A binding of the variable that gets it replaces any other.
    auto Places = Run.domain<EntryDomain>().placesWanting(Run, Class.Id);
    Headers.construct(Run, Class,
                      Places.empty() ? Modules : Scripts.modelsAt(Places),
                      /*IsForPlace=*/!Places.empty());
    return Run.each(Modules, [&](const Datum &One) -> Value {
      if (const auto *Known = One.as<ScriptValue>()) {
        ScriptValue Own = *Known;
        Own.Origin = Run.Now;
        Own.Wrapper = Class.Id;
        return makeTerm(Own);
      }
      const Cause *Why = One.is<Unknown>() ? Run.causeOf(One) : nullptr;
      if (!One.is<Unproved>() && (!Why || Why->Is == Cause::Failed))
        return One;
      Unproved Made = Why ? Unproved{Why->Is == Cause::Input ? nullptr : Why}
                          : *One.as<Unproved>();
      Made.Origin = Run.Now;
      Made.Wanted = Class.Id;
      return makeTerm(Made);
    });
  }

  Ruling call() {
    const TypedMember &Member = Headers.memberOf(Class, C.request().Name);
    switch (Member.Is) {
    case TypedMember::Other:
      return std::nullopt;
    case TypedMember::Unwrap:
      return C.reference(C.address(0));
    case TypedMember::Mode:
      return ask(C.name(), {C[0].Item, &Wrapped, C[0].How}, C.from(1), Any);
    default:
      break;
    }
    Argument Model{Headers.use(Run, Class, Member,
                               Scripts.bindBySource(Run, C.read(0), Kind)),
                   &Wrapped};
    if (Member.Is == TypedMember::Choose)
      return choose(Model.Item, Member.Name);
    return Kind == Runtime::Script    ? useModule(Model, Member)
           : Kind == Runtime::Package ? runPackage(Model, Member)
                                      : useProgram(Model, Member);
  }

private:
  static Argument nameOf(Symbol Name) {
    static const CppType Text{
        {}, CppType::Record, Symbol("std::basic_string_view")};
    return {String{Name}, &Text};
  }

  Value dispatch(Symbol Scope, StringRef Name, ArrayRef<Argument> Operands,
                 const CppType &Result) {
    Request Made{node::Call::Direct, Scope, Symbol(Name)};
    Made.Operands.assign(Operands.begin(), Operands.end());
    Made.HasObject = Name != "<new>";
    Made.Result = &Result;
    Made.Written = Made.HasObject ? C.written() : nullptr;
    return C.Dispatch.call(
        Made,
        Run.Meanings.find(Scope, Made.Name, false,
                          Made.HasObject ? Operands[0].Type->Id : Result.Id));
  }

  /// Calls the member \p Name of the class that is wrapped.
  Value ask(StringRef Name, const Argument &Model, ArrayRef<Argument> Given,
            const CppType &Result) {
    SmallVector<Argument> Operands{Model};
    append_range(Operands, Given);
    return dispatch(Wrapped.Name, Name, Operands, Result);
  }

  /// The types in \p T, if it is a tuple or a generated struct. Both are Lists.
  std::optional<std::vector<Symbol>> partsOf(const CppType &T) const {
    if (T.Name.text() == "std::tuple")
      return T.Arguments;
    const GeneratedClass *Struct = Code.findGenerated(T.Id);
    if (!Struct || T.Is != CppType::Record || !T.Bases.empty())
      return std::nullopt;
    auto Fields =
        map_range(Struct->Members, std::mem_fn(&GeneratedMember::Type));
    return std::vector<Symbol>(Fields.begin(), Fields.end());
  }

  /// \p Item, which is an IValue or an EValue, as a \p T.
  Value unbox(const Value &Item, const CppType &T) {
    if (T.Is == CppType::Void)
      return Null{};
    return Run.each(Item, [&](const Datum &One) -> Value {
      if (One.is<Boxed>() && !One.parts().empty() &&
          One.as<Boxed>()->Holds->Is == Type::Tensor)
        return One.parts()[0];
      std::vector<Value> Parts = One.parts();
      const auto *Known = One.as<ScriptValue>();
      std::optional<std::vector<Symbol>> Types = partsOf(T);
      if (Types && Known && tupleElements(*Known))
        while (Parts.size() < tupleElements(*Known)->size())
          Parts.push_back(
              element(Run, *Known, Integer{int64_t(Parts.size())}).Result);
      if (Types && Parts.size() == Types->size()) {
        for (auto [Part, Id] : zip(Parts, *Types))
          Part = unbox(Part, Code.type(Id));
        return makeTerm(List{}, std::move(Parts));
      }
      if (isScripted(One) || One.is<Unknown>())
        return asCppValue(Run, One, T);
      return Run.unknown(
          T, Run.lostHere("it is a value of the model's", Cause::Probe));
    });
  }

  /// The compiler has checked the type. Only a tensor has more to be judged.
  Value box(const Value &Item, const CppType &T) {
    // An enum of the model's is no int.
    const Type *Holds =
        T.Is == CppType::Enum || Code.argument(T).Is == CppType::Enum
            ? nullptr
            : Scripts.scriptTypeOf(T);
    const Type *Inner = Holds && Holds->Is == Type::Optional
                            ? &Holds->Arguments.front()
                            : Holds;
    return Run.each(Item, [&](const Datum &One) -> Value {
      if (isScripted(One) || T.Name.text() == "c10::IValue" ||
          (Inner && Inner->Arguments.empty() && Inner->Is != Type::Number &&
           !One.is<Null>()))
        return torch_tidy::box(Run, One, T);
      // The model may change the tensors in it.
      Run.lose(One, Run.lostHere("it is given to a model"), Reach::Beyond);
      return makeTerm(Suitable{});
    });
  }

  /// An empty argument from \p FirstExtra on, which a model may have no
  /// parameter for, is left out.
  Value stackOf(ArrayRef<Argument> Given, size_t FirstExtra) {
    std::vector<Value> Items;
    for (const Argument &One : Given)
      Items.push_back(box(C.Dispatch.read(One), *One.Type));
    Value Stack = makeTerm(List{}, ArrayRef(Items).take_front(FirstExtra));
    for (size_t Last = FirstExtra; Last < Given.size(); ++Last)
      Stack = Value::choice(
          Run.truth(C.Dispatch.read(Given[Last])),
          makeTerm(List{}, ArrayRef(Items).take_front(Last + 1)), Stack);
    return Stack;
  }

  Value useModule(const Argument &Model, const TypedMember &Member) {
    Argument Name = nameOf(Member.Name);
    if (Member.Is == TypedMember::Test)
      return ask("<has>", Model, Name, C.result());
    if (Member.Is == TypedMember::Get)
      return unbox(ask("attr", Model, Name, Any), C.result());
    if (Member.Is == TypedMember::Set)
      return ask("setattr", Model, {Name, {box(C.read(1), C.type(1)), &Any}},
                 Any);
    Value Method = ask("get_method", Model, Name, Any);
    size_t Parameters = Member.Type->Arguments.size() - 1;
    Value Stack = stackOf(C.arguments(), Parameters - Member.Extras);
    return unbox(dispatch(Symbol("torch::jit::Method"), "operator()",
                          {{Method, &Any}, {Stack, &Any}}, Any),
                 C.result());
  }

  Value load() {
    SmallVector<Argument> Given{C[0]};
    if (Kind == Runtime::Package) {
      Symbol Name = Headers.memberOf(Class, Symbol("forward")).Name;
      Run.mayThrow();
      if (Name.empty())
        return Headers.use(Run, Class, {TypedMember::Choose},
                           Scripts.loadFrom(Run, pathAt(C, 0), Kind));
      Given.push_back(nameOf(Name));
    }
    return dispatch(Wrapped.Name, "<new>", Given, Wrapped);
  }

  Value choose(const Value &Packages, Symbol Name) {
    return Run.each(Packages, [&](const Datum &One) -> Value {
      // A loader that the class was handed has its own.
      if (!One.is<ScriptValue>() || !One.as<ScriptValue>()->Path.empty())
        return One;
      ScriptValue Chosen = *One.as<ScriptValue>();
      Chosen.Path = Name;
      return makeTerm(Chosen);
    });
  }

  /// \p Outputs, a List, as the one output, the tuple or the struct \p T.
  Value unpack(const Value &Outputs, const CppType &T) {
    return Run.each(Outputs, [&](const Datum &One) -> Value {
      std::optional<ArrayRef<Value>> Items = itemsOf(One);
      auto Take = [&](const Value &Item, const CppType &As) {
        return Kind == Runtime::Package ? Item : unbox(Item, As);
      };
      std::optional<std::vector<Symbol>> Types = partsOf(T);
      if (Items && Items->size() == 1 && !Types)
        return Take(Items->front(), T);
      if (!Items || !Types || Items->size() != Types->size())
        return Run.unknown(
            T, Cause::worse(
                   Run.causeOf(One),
                   Run.lostHere("it is a value of the model's", Cause::Data)));
      std::vector<Value> Parts;
      for (auto [Item, Id] : zip(*Items, *Types))
        Parts.push_back(Take(Item, Code.type(Id)));
      return makeTerm(List{}, std::move(Parts));
    });
  }

  Value runPackage(const Argument &Model, const TypedMember &Member) {
    std::vector<Value> Inputs;
    for (const Argument &One : C.from(1))
      Inputs.push_back(C.Dispatch.read(One));
    return unpack(ask("<forward>", {choose(Model.Item, Member.Name), &Wrapped},
                      {{makeTerm(List{}, std::move(Inputs)), &Any}}, Any),
                  C.result());
  }

  Value useProgram(const Argument &Model, const TypedMember &Member) {
    Argument Name = nameOf(Member.Name);
    if (Member.Is == TypedMember::Test)
      return dispatch(Symbol("executorch::runtime::Result"), "ok",
                      {{ask("method_meta", Model, Name, Any), &Any}},
                      C.result());
    std::vector<Value> Inputs;
    for (const Argument &One : C.from(1))
      Inputs.push_back(toEValue(Run, C.Dispatch.read(One), *One.Type));
    Value Outcomes =
        ask("execute", Model,
            {Name, {makeTerm(List{}, std::move(Inputs)), &Any}}, C.result());
    return Run.each(Outcomes, [&](const Datum &One) -> Value {
      if (One.parts().size() != 2)
        return One;
      return One.withParts(
          {One.parts()[0], unpack(One.parts()[1], Code.argument(C.result()))});
    });
  }

  LibraryCall &C;
  Frame &Run;
  const Program &Code;
  ModelDomain &Scripts;
  HeaderDomain &Headers;
  const GeneratedClass &Class;
  const CppType &Wrapped;
  Runtime Kind;
  const CppType &Any;
};

} // namespace

static Ruling useMember(LibraryCall &C) {
  const Program &Code = C.Run.Code;
  bool Constructs = C.request().Is == node::Call::Constructor;
  // The object of a derived class has been narrowed to what its base wraps.
  Symbol Object = Constructs ? C.result().Id
                  : C.written() && C.written()->Object
                      ? C.written()->Object->Type
                      : Symbol();
  const GeneratedClass *Class = Code.findGenerated(Object, C.request().Scope);
  if (!Class || Code.type(Class->Id).Bases.empty())
    return std::nullopt;
  TypedCall Typed(C, *Class);
  return Constructs ? Typed.construct() : Typed.call();
}

constexpr Row Rows[] = {{"<generated>", "*", useMember}};

void addTypedHeaders(Rules &Meanings) {
  Meanings.add(Rows, /*Matters=*/true);
  Meanings.addFor(ShapeTopic, Rows);
}

} // namespace torch_tidy
