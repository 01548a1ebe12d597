/// \file
/// Smart pointers, optionals, pairs, tuples and callables.

#include "lib/libraries/Libraries.h"
#include "lib/libraries/Standard.h"
#include "lib/link/Operators.h"

using namespace llvm;

namespace torch_tidy {

static Value allocate(LibraryCall &C, const CppType &T,
                      ArrayRef<Argument> Arguments) {
  return C.Run.allocate(C.Dispatch.construct(T, Arguments), T.Id);
}

static Ruling null(LibraryCall &) { return Null{}; }
static Ruling same(LibraryCall &C) { return C.read(0); }
static Ruling isSet(LibraryCall &C) {
  return Value::truthOf(C.Run.truth(C.read(0)));
}
static Ruling isUnset(LibraryCall &C) {
  return Value::truthOf(~C.Run.truth(C.read(0)));
}
static Ruling addressOf(LibraryCall &C) { return C.address(0); }
static Ruling pointee(LibraryCall &C) { return C.reference(C.read(0)); }

/// std::move and its kin. The algorithm of that name takes three.
static Ruling cast(LibraryCall &C) {
  return C.size() == 1 ? Ruling(C.reference(C.address(0))) : std::nullopt;
}

static Ruling assignConverted(LibraryCall &C) {
  C.Run.assign(C.address(0), C.Dispatch.construct(C.type(0), C.arguments()),
               C.type(0));
  return C.reference(C.address(0));
}

static Ruling exchange(LibraryCall &C) {
  bool Swaps = C.name() == "swap";
  Value Old = C.Run.copy(C.read(0));
  C.Run.assign(C.address(0), C.Dispatch.convert(C[1], C.type(0)), C.type(0));
  if (Swaps)
    C.Run.assign(C.address(1), Old, C.type(1));
  return Swaps ? Null{} : Old;
}

static Ruling extreme(LibraryCall &C) {
  if (C.size() != 2 || C.type(0).Is == CppType::Record)
    return std::nullopt;
  Value Left = C.read(0), Right = C.read(1);
  if (Left.only<Integer>() && Right.only<Integer>())
    return C.reference(C.address(
        C.name() == "min"
            ? Right.only<Integer>()->Number < Left.only<Integer>()->Number
            : Left.only<Integer>()->Number < Right.only<Integer>()->Number));
  return C.Run.each(Left, [&](const Datum &A) {
    return C.Run.each(Right, [&](const Datum &B) {
      return deriveNumber(C.Run, C.name(), A, B, C.result());
    });
  });
}

// Smart pointers.

static Ruling adopt(LibraryCall &C) {
  if (C.given() == 0)
    return Null{};
  // The aliasing constructor points to its second argument. A deleter has no
  // rule.
  if (C.given() > 1)
    return C.type(0).Is == CppType::Record && C.type(1).Is == CppType::Pointer
               ? Ruling(C.read(1))
               : std::nullopt;
  return C.read(0);
}

static Ruling make(LibraryCall &C) {
  if (C.typeArgument().Is == CppType::Array)
    return std::nullopt;
  return allocate(C, C.typeArgument(), C.from(0));
}

static Ruling reset(LibraryCall &C) {
  Value Old = C.read(0);
  C.Run.store(C.address(0), C.given() > 1 ? C.read(1) : Null{});
  return C.name() == "release" ? Old : Null{};
}

static Ruling lock(LibraryCall &C) {
  return Value::choice(C.Run.Symbols.freshCondition(
                           C.Run.lostHere("its owners are not counted")),
                       C.read(0), Null{});
}

static Ruling comparePointers(LibraryCall &C) {
  return applyOperator(C.Run, C.name().substr(strlen("operator")), C.read(0),
                       C.read(1), C.result());
}

static Value unknownPointer(Frame &Run, const CppType &T, const Cause *Why) {
  Pointer Address{
      Run.Memory.create({Run.Code.argument(T).Id, false, true, nullptr, Why})};
  if (T.Name.text() == "std::reference_wrapper")
    return Address;
  return Value::choice(Run.Symbols.freshCondition(Why), Address, Null{});
}

static Ruling wrap(LibraryCall &C) {
  return C.isA(0, "std::reference_wrapper") ? C.read(0) : C.address(0);
}

// Optionals.

static bool isOptional(const CppType &T) {
  return T.Name.text().ends_with("::optional");
}
static bool isNullopt(const CppType &T) {
  return T.Name.text().ends_with("::nullopt_t");
}
static Value present(const Value &Item) { return makeTerm(List{}, {Item}); }

static Ruling makeOptional(LibraryCall &C) {
  const CppType &Held = C.Run.Code.argument(C.result());
  ArrayRef<Argument> Given = C.arguments();
  if (Given.empty() || isNullopt(*Given[0].Type))
    return Null{};
  if (Given[0].Type->Name.text().ends_with("in_place_t"))
    Given = Given.drop_front();
  else if (isOptional(*Given[0].Type) && !isOptional(Held))
    return std::nullopt;
  return present(C.Dispatch.construct(Held, Given));
}

static Ruling emplace(LibraryCall &C) {
  C.Run.store(C.address(0),
              present(C.Dispatch.construct(C.Run.Code.argument(C.type(0)),
                                           C.arguments())));
  return C.reference(Frame::partOf(C.address(0), 0));
}

static Ruling unwrap(LibraryCall &C) {
  if (C.name() == "value")
    C.Run.when(~C.Run.truth(C.read(0)),
               [&] { C.Run.raise(Symbol("std::bad_optional_access")); });
  // To take the value of an empty one is undefined, so there is no such path.
  Value Address = Frame::partOf(C.address(0), 0);
  if (C.name() != "value" && C.read(0).size() > 1)
    C.Run.when(~C.Run.truth(C.read(0)), [&] { C.Run.abort(); });
  return C.name() == "operator->" ? Address : C.reference(Address);
}

static Ruling valueOr(LibraryCall &C) {
  return C.Run.each(C.read(0), [&](const Datum &Held) {
    return Held.is<Null>() ? C.Dispatch.convert(C[1], C.result())
                           : C.Run.copy(C.Run.load(
                                 Frame::partOf(C.address(0), 0), &C.result()));
  });
}

static Ruling compareOptionals(LibraryCall &C) {
  size_t Own = !isOptional(C.type(0));
  if (isOptional(C.type(!Own)))
    return std::nullopt;
  Condition Same = ~C.Run.truth(C.read(Own));
  if (!isNullopt(C.type(!Own)))
    Same = C.Run.truth(C.Run.each(C.read(Own), [&](const Datum &Held) -> Value {
      if (Held.is<Null>())
        return Integer{0};
      return Value::truthOf(areEqual(
          C.Run, C.Run.load(Frame::partOf(C.address(Own), 0)),
          isText(C.Run.Code, C.type(!Own)) ? textOf(C, !Own) : C.read(!Own)));
    }));
  return Value::truthOf(C.name() == "operator==" ? Same : ~Same);
}

static Value unknownOptional(Frame &Run, const CppType &T, const Cause *Why) {
  return Value::choice(Run.Symbols.freshCondition(Why),
                       present(Run.unknown(Run.Code.argument(T), Why)), Null{});
}

// Pairs and tuples.

static bool isTuple(const CppType &T) {
  return T.Name.text() == "std::pair" || T.Name.text() == "std::tuple";
}

/// The items of the pair or tuple \p Whole, as arguments.
static SmallVector<Argument> itemsIn(LibraryCall &C, size_t Whole) {
  SmallVector<Argument> Items;
  for (auto [Index, Id] : enumerate(C.type(Whole).Arguments)) {
    const CppType &T = C.Run.Code.type(Id);
    Value Address = Frame::partOf(C.address(Whole), Index);
    Items.push_back(
        {T.Is == CppType::Reference ? C.Run.load(Address, &T) : Address,
         &C.Run.Code.referred(T), Passing::ByReference});
  }
  return Items;
}

static Ruling makeTuple(LibraryCall &C) {
  ArrayRef<Symbol> Types = C.result().Arguments;
  SmallVector<Argument> Given(C.from(0));
  if (Given.size() == 1 && Types.size() != 1 && isTuple(C.type(0)))
    Given = itemsIn(C, 0);
  if (!Given.empty() && Given.size() != Types.size())
    return std::nullopt;
  std::vector<Value> Items;
  for (auto [Index, Id] : enumerate(Types))
    Items.push_back(
        Given.empty() ? C.Dispatch.construct(C.Run.Code.type(Id), {})
                      : C.Dispatch.convert(Given[Index], C.Run.Code.type(Id)));
  return makeTerm(List{}, std::move(Items));
}

static Ruling assignTuple(LibraryCall &C) {
  if (!isTuple(C.type(1)))
    return std::nullopt;
  for (auto [Target, Source] : zip(itemsIn(C, 0), itemsIn(C, 1)))
    if (!Target.Type->Name.text().ends_with("_Swallow_assign"))
      C.Run.assign(Target.Item, C.Dispatch.convert(Source, *Target.Type),
                   *Target.Type);
  return C.reference(C.address(0));
}

static Ruling get(LibraryCall &C) {
  if (C.size() != 1 || !C.written())
    return std::nullopt;
  std::optional<int64_t> Index = C.written()->FirstNumber;
  ArrayRef<Symbol> Types = C.type(0).Arguments;
  if (C.isA(0, "std::array") && Index)
    return C.reference(Frame::partOf(C.address(0), *Index));
  if (!isTuple(C.type(0)))
    return std::nullopt;
  if (!Index)
    Index = find(Types, C.typeArgument().Id) - Types.begin();
  if (size_t(*Index) >= Types.size())
    return std::nullopt;
  return C.reference(itemsIn(C, 0)[*Index].Item);
}

static Value unknownTuple(Frame &Run, const CppType &T, const Cause *Why) {
  std::vector<Value> Items;
  Items.reserve(T.Arguments.size());
  for (Symbol Id : T.Arguments)
    Items.push_back(Run.unknown(Run.Code.type(Id), Why));
  return makeTerm(List{}, std::move(Items));
}

// Callables.

static Ruling holdCallable(LibraryCall &C) {
  return C.given() == 0 ? Null{} : C.Run.copy(C.read(0));
}

static Ruling invoke(LibraryCall &C) {
  bool YieldsAddress = C.written() && C.written()->YieldsAddress;
  SmallVector<Argument> Arguments = C.name() == "apply" && isTuple(C.type(1))
                                        ? itemsIn(C, 1)
                                        : SmallVector<Argument>(C.from(1));
  // A callable that is lent is run in place, so that it keeps what it changes.
  Value Result =
      C.Dispatch.invoke(C.read(0), Arguments, C.result(), YieldsAddress);
  return YieldsAddress ? C.reference(Result) : Result;
}

/// TORCH_LIBRARY_IMPL chooses its block this way, in libtorch 1.13.
static Ruling ifConstant(LibraryCall &C) {
  if (!C.written() || !C.written()->FirstNumber || C.size() != 2 ||
      C.request().YieldsAddress)
    return std::nullopt;
  return C.Dispatch.invoke(C.read(*C.written()->FirstNumber ? 0 : 1), {},
                           C.result());
}

static Ruling callOnce(LibraryCall &C) {
  Condition IsFirst = C.Run.Symbols.freshCondition(
      C.Run.lostHere("it may have been called before"));
  C.Run.when(IsFirst,
             [&] { C.Dispatch.invoke(C.read(1), C.from(2), C.result()); });
  return Null{};
}

// std::atomic holds its value, as far as one thread can tell.

static Ruling holdValue(LibraryCall &C) {
  return C.Dispatch.construct(C.Run.Code.argument(C.result()), C.arguments());
}

static Ruling storeValue(LibraryCall &C) {
  C.Run.store(C.address(0), C.read(1));
  return C.read(1);
}

constexpr char Pointers[] = "std::shared_ptr std::unique_ptr std::weak_ptr "
                            "boost::shared_ptr c10::intrusive_ptr";
constexpr char Wrapper[] = "std::reference_wrapper";
constexpr char Optionals[] = "std::optional c10::optional boost::optional";
constexpr char Tuples[] = "std::pair std::tuple";

// clang-format off
constexpr Row CallRows[] = {
  {"std", "move forward as_const move_if_noexcept", cast},
  {"std", "addressof", addressOf},
  {"::", "__builtin_expect", same},
  {"std", "swap exchange", exchange},
  {"std", "min max", extreme},

  {Pointers, "<new>", adopt},
  {"std c10 torch boost", "make_shared make_unique make_intrusive", make},
  {"std", "static_pointer_cast const_pointer_cast", same},
  {"std::enable_shared_from_this", "shared_from_this weak_from_this", addressOf},
  {Pointers, "operator-> get", same},
  {Pointers, "lock", lock},
  {Pointers, "operator*", pointee},
  {Pointers, "<convert> defined", isSet},
  {Pointers, "reset release", reset},
  {Pointers, "operator=", assignConverted},
  {Pointers, "swap", exchange},
  {Pointers, "operator== operator!=", comparePointers},
  {Wrapper, "<new>", wrap},
  {"std", "ref cref", wrap},
  {Wrapper, "get <convert> <reference>", pointee},
  {Wrapper, "operator()", invoke},

  {"std c10", "nullopt", null},
  {Optionals, "<new>", makeOptional},
  {"std c10", "make_optional", makeOptional},
  {Optionals, "operator=", assignConverted},
  {Optionals, "emplace", emplace},
  {Optionals, "reset", reset},
  {Optionals, "swap", exchange},
  {Optionals, "has_value <convert>", isSet},
  {Optionals, "operator!", isUnset},
  {Optionals, "operator* operator-> value", unwrap},
  {Optionals, "value_or", valueOr},
  {Optionals, "operator== operator!=", compareOptionals},

  {Tuples, "<new>", makeTuple},
  {"std", "make_pair make_tuple tie forward_as_tuple", makeTuple},
  {Tuples, "operator=", assignTuple},
  {Tuples, "swap", exchange},
  {"std", "get", get},

  {"std::function", "<new>", holdCallable},
  {"std::function", "operator=", assignConverted},
  {"std::function", "<convert>", isSet},
  {"std::function", "operator== operator!=", comparePointers},
  {"std::function", "operator()", invoke},
  {"std", "invoke apply", invoke},
  {"c10::guts", "if_constexpr", ifConstant},
  {"std", "call_once", callOnce},

  {"std::atomic", "<new>", holdValue},
  {"std::atomic", "load <convert>", same},
  {"std::atomic", "store operator=", storeValue},
};
constexpr TypeRow TypeRows[] = {
  {Pointers, unknownPointer},
  {Wrapper, unknownPointer},
  {Optionals, unknownOptional},
  {Tuples, unknownTuple},
  {"std::function"},
};
// clang-format on

void addStandardUtilities(Rules &Meanings) {
  Meanings.add(CallRows);
  Meanings.add(TypeRows);
}

} // namespace torch_tidy
