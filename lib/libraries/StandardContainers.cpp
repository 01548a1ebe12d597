/// \file
/// Sequences, maps and sets, their iterators, and the algorithms on those.

#include "lib/libraries/Libraries.h"
#include "lib/libraries/Standard.h"
#include "lib/link/Loops.h"
#include "lib/link/Operators.h"
#include "lib/link/Shape.h"

using namespace llvm;

namespace torch_tidy {

/// A longer list is followed as an open one.
constexpr size_t MostItems = 256;

using Items = std::vector<Value>;

/// The library's class behind the operand \p Index, or behind the result.
static const CppType &containerOf(LibraryCall &C, const CppType &T) {
  const CppType *Base = C.Run.Meanings.findType(T).second;
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): we own types.
  return Base ? *Base : T;
}
static const CppType &itemType(LibraryCall &C, const CppType &T,
                               unsigned Index = 0) {
  return C.Run.Code.argument(containerOf(C, T), Index);
}

/// A list of unknown length that may hold each of \p Known, and anything that
/// \p Rest does.
static Value openList(Frame &Run, ArrayRef<Value> Known,
                      const Datum &Rest = makeTerm(List{})) {
  const Cause *Why =
      Run.lostHere("it is in a list that is not followed exactly");
  Value Shape;
  for (const Value &Item : concat<const Value>(
           Known, Rest.is<List>() ? Rest.parts() : ArrayRef<Value>())) {
    Shape = join(Shape, shapeOf(Run, Item));
    Run.lose(Item, Why);
  }
  if (!Rest.is<List>())
    Shape = join(Shape, makeTerm(Vague{Cause::worse(Run.causeOf(Rest), Why)}));
  return makeTerm(List{/*IsOpen=*/true},
                  {instantiate(Run, Shape, nullptr, Why)});
}

static Value listOf(Frame &Run, Items Known) {
  return Known.size() > MostItems ? openList(Run, Known)
                                  : makeTerm(List{}, std::move(Known));
}

/// Changes the container that is operand 0 by \p Edit, which says whether it
/// could. If not, the container becomes an open list that may hold \p Added
/// too.
static void edit(LibraryCall &C, ArrayRef<Value> Added,
                 function_ref<bool(Items &)> Edit) {
  C.Run.store(C.address(0), C.Run.each(C.read(0), [&](const Datum &Whole) {
    if (std::optional<ArrayRef<Value>> Old = itemsOf(Whole))
      if (Items New = *Old; Edit(New))
        return listOf(C.Run, std::move(New));
    return openList(C.Run, Added, Whole);
  }));
}

/// The index that \p Iterator has in the list at \p Address.
static std::optional<size_t> indexIn(const Value &Address,
                                     const Value &Iterator) {
  const auto *Whole = Address.only<Pointer>(), *Item = Iterator.only<Pointer>();
  if (!Whole || !Item || Item->Path.empty() || Item->Path.back() < 0 ||
      Frame::partOf(Address, Item->Path.back()) != Iterator)
    return std::nullopt;
  return Item->Path.back();
}

/// The addresses of the items from the operand \p First to the next one.
static std::optional<Items> rangeAt(LibraryCall &C, size_t First) {
  if (First + 1 >= C.size() || C.type(First).Id != C.type(First + 1).Id)
    return std::nullopt;
  Value Begin = C.read(First);
  const auto *Start = Begin.only<Pointer>();
  if (!Start || Start->Path.empty())
    return std::nullopt;
  Pointer Whole = *Start;
  Whole.Path.pop_back();
  auto From = indexIn(Whole, Begin), To = indexIn(Whole, C.read(First + 1));
  if (!From || !To)
    return std::nullopt;
  Items Addresses;
  for (size_t Index = *From; Index < *To; ++Index)
    Addresses.push_back(Frame::partOf(Whole, Index));
  return Addresses;
}

/// The items that the operands from \p First on give, as a constructor takes
/// them.
static std::optional<Items> itemsFrom(LibraryCall &C, size_t First,
                                      const CppType &Container) {
  const CppType &Item = itemType(C, Container);
  ArrayRef<Argument> Given = C.from(First).take_front(C.given() - First);
  Items Result;
  if (std::optional<Items> Addresses =
          Given.size() == 2 ? rangeAt(C, First) : std::nullopt) {
    const CppType &From = C.Run.Code.argument(*Given[0].Type);
    const CppType &Source =
        From.Is == CppType::Pointer && Given[0].Type->Is == CppType::Record
            ? C.Run.Code.argument(From)
            : From;
    for (const Value &Address : *Addresses)
      Result.push_back(C.Dispatch.convert(
          {Address, &Source, Passing::ByConstReference}, Item));
    return Result;
  }
  if (Given.empty())
    return Result;
  Value Head = C.read(First);
  if (const auto *Count = Head.only<Integer>();
      Count && Given[0].Type->Is == CppType::Integer &&
      size_t(Count->Number) <= MostItems) {
    for (int64_t Index = 0; Index < Count->Number; ++Index)
      Result.push_back(C.Dispatch.construct(Item, Given.drop_front()));
    return Result;
  }
  if (Given.size() == 1 && Head.size() == 1 &&
      itemType(C, *Given[0].Type).Id == Item.Id)
    if (std::optional<ArrayRef<Value>> Own = itemsOf(Head.begin()->Is)) {
      for (const Value &One : *Own)
        Result.push_back(C.Run.copy(One));
      return Result;
    }
  return std::nullopt;
}

static bool isMap(LibraryCall &C, const CppType &T) {
  return containerOf(C, T).Name.text().ends_with("map");
}

/// Whether \p Table tells keys apart, and orders them, as == and < do.
static bool hasPlainKeys(LibraryCall &C, const CppType &Table) {
  return all_of(
      drop_begin(containerOf(C, Table).Arguments, 1 + isMap(C, Table)),
      [&](Symbol Id) {
        return is_contained(
            {"std::less", "std::hash", "std::equal_to", "std::allocator"},
            C.Run.Code.type(Id).Name.text());
      });
}

/// Whether items can move to other indices. In a deque or a list, references to
/// them stay good, and would then lead to other items.
static bool mayShift(LibraryCall &C, const Items &All) {
  return All.empty() || containerOf(C, C.type(0)).Name.text() == "std::vector";
}

// Sequences.

static Ruling create(LibraryCall &C) {
  const CppType &T = containerOf(C, C.result());
  if (T.Name.text() == "std::array" && C.size() == 0)
    return T.High > int64_t(MostItems)
               ? std::nullopt
               : Ruling(listOf(C.Run,
                               Items(T.High, C.Run.Symbols.fresh(C.Run.lostHere(
                                                 "it is not set")))));
  // A view of one item, or of another list.
  if (T.Name.text() == "c10::ArrayRef" && C.given() == 1) {
    // A view is followed as a copy, which a variable that holds it would
    // outlive.
    if (C.written() && C.written()->Written.InitializesVariable &&
        !C.isA(0, "std::initializer_list"))
      return std::nullopt;
    return C.type(0).Id == itemType(C, T).Id ? listOf(C.Run, {C.read(0)})
                                             : C.read(0);
  }
  std::optional<Items> Given = itemsFrom(C, 0, T);
  return Given ? Ruling(listOf(C.Run, std::move(*Given))) : std::nullopt;
}

static Ruling assign(LibraryCall &C) {
  std::optional<Items> Given = itemsFrom(C, 1, C.type(0));
  if (!Given)
    return std::nullopt;
  C.Run.store(C.address(0), listOf(C.Run, std::move(*Given)));
  return C.reference(C.address(0));
}

/// The address of the item \p Back from the end.
static Value fromEnd(LibraryCall &C, size_t Back) {
  Value Address = C.address(0);
  return C.Run.each(C.read(0), [&](const Datum &Whole) {
    std::optional<ArrayRef<Value>> Own = itemsOf(Whole);
    return Frame::partOf(Address.under(C.Run.Here), Own && Own->size() >= Back
                                                        ? Own->size() - Back
                                                        : Pointer::AnyItem);
  });
}

/// The item at \p Address. A vector<bool>'s proxy for one is its address.
static Value item(LibraryCall &C, const Value &Address) {
  return C.result().Name.text() == "std::_Bit_reference" ? Address
                                                         : C.reference(Address);
}

static Ruling push(LibraryCall &C) {
  bool AtFront = C.name().ends_with("front");
  Value Item = C.Dispatch.construct(itemType(C, C.type(0)), C.arguments());
  edit(C, Item, [&](Items &All) {
    if (AtFront && !mayShift(C, All))
      return false;
    All.insert(AtFront ? All.begin() : All.end(), Item);
    return true;
  });
  if (C.result().Is == CppType::Void)
    return Null{};
  return item(C, AtFront ? Frame::partOf(C.address(0), 0) : fromEnd(C, 1));
}

static Ruling pop(LibraryCall &C) {
  edit(C, {}, [&](Items &All) {
    if (C.name() != "pop_back" && All.size() > 1)
      return false;
    if (!All.empty())
      All.pop_back();
    return true;
  });
  return Null{};
}

static Ruling insert(LibraryCall &C) {
  const CppType &Item = itemType(C, C.type(0));
  std::optional<Items> Added =
      C.name() == "emplace" || (C.given() == 3 && C.type(2).Id == Item.Id)
          ? Items{C.Dispatch.construct(Item, C.arguments().drop_front())}
          : itemsFrom(C, 2, C.type(0));
  if (!Added)
    return std::nullopt;
  Value Position = C.read(1);
  edit(C, *Added, [&](Items &All) {
    std::optional<size_t> Index =
        indexIn(C.address(0), Position.under(C.Run.Here));
    if (!Index || *Index > All.size() ||
        (*Index < All.size() && !mayShift(C, All)))
      return false;
    All.insert(All.begin() + *Index, Added->begin(), Added->end());
    return true;
  });
  return Position;
}

static Ruling erase(LibraryCall &C) {
  Value First = C.read(1), Last = C.read(C.size() - 1);
  edit(C, {}, [&](Items &All) {
    auto From = indexIn(C.address(0), First.under(C.Run.Here));
    auto To = indexIn(C.address(0), Last.under(C.Run.Here));
    if (!mayShift(C, All) || !From || !To || *From > *To ||
        *To + (C.size() == 2) > All.size())
      return false;
    All.erase(All.begin() + *From, All.begin() + *To + (C.size() == 2));
    return true;
  });
  return First;
}

static Ruling resize(LibraryCall &C) {
  Value Count = C.read(1);
  auto Make = [&] {
    return C.Dispatch.construct(itemType(C, C.type(0)),
                                C.arguments().drop_front());
  };
  edit(C, Make(), [&](Items &All) {
    const auto *Size = Count.only<Integer>();
    if (!Size || size_t(Size->Number) > MostItems)
      return false;
    while (All.size() < size_t(Size->Number))
      All.push_back(Make());
    All.resize(Size->Number);
    return true;
  });
  return Null{};
}

static Ruling clear(LibraryCall &C) {
  if (!hasPlainKeys(C, C.type(0)))
    return std::nullopt;
  C.Run.store(C.address(0), makeTerm(List{}));
  return Null{};
}

static Ruling swap(LibraryCall &C) {
  Value Own = C.read(0);
  C.Run.store(C.address(0), C.read(1));
  C.Run.store(C.address(1), Own);
  return Null{};
}

static Ruling size(LibraryCall &C) {
  const CppType &Count = C.Run.Code.type(Symbol("unsigned long"));
  Value Size = C.Run.each(C.read(0), [&](const Datum &Whole) -> Value {
    if (std::optional<ArrayRef<Value>> Own = itemsOf(Whole))
      return Integer{int64_t(Own->size())};
    if (const auto *Open = Whole.as<List>();
        Open && Open->Length && Open->Length->Is != Cause::Input)
      return C.Run.unknown(Count, Open->Length);
    return C.Run.derive(Count, Symbol("size"), Whole);
  });
  return C.name() == "empty" ? Value::truthOf(~C.Run.truth(Size)) : Size;
}

static Ruling begin(LibraryCall &C) {
  if (isText(C.Run.Code, C.type(0)) ||
      (!C.hasObject() && C.type(0).Is != CppType::Array &&
       !C.Run.Meanings.findType(C.type(0)).first))
    return std::nullopt;
  bool IsEnd = C.name().ends_with("end");
  return IsEnd ? fromEnd(C, 0) : Frame::partOf(C.address(0), 0);
}

static Ruling setBit(LibraryCall &C) {
  C.Run.store(C.read(0), C.type(1).Is == CppType::Record ? C.Run.load(C.read(1))
                                                         : C.read(1));
  return C.read(0);
}

static Ruling at(LibraryCall &C) {
  if (C.name() == "back")
    return item(C, fromEnd(C, 1));
  Value Index = C.name() == "front" ? Integer{0} : C.read(1);
  if (C.name() == "at")
    C.Run.each(C.read(0), [&](const Datum &Whole) -> Value {
      if (std::optional<ArrayRef<Value>> Own = itemsOf(Whole))
        C.Run.when(C.Run.truth(applyOperator(C.Run, ">=", Index,
                                             Integer{int64_t(Own->size())},
                                             C.type(1))),
                   [&] { C.Run.raise(Symbol("std::out_of_range")); });
      else
        C.Run.mayThrow();
      return {};
    });
  return item(C, applyOperator(C.Run, "+", Frame::partOf(C.address(0), 0),
                               Index, C.type(0)));
}

static Ruling itself(LibraryCall &C) {
  if (C[0].How == Passing::ByReference &&
      itemType(C, C.type(0)).Is == CppType::Bool)
    return std::nullopt;
  return C.reference(C.address(0));
}
static Ruling same(LibraryCall &C) { return C.read(0); }
static Ruling nothing(LibraryCall &) { return Null{}; }

// Iterators.

static Ruling pointee(LibraryCall &C) {
  return C.reference(C.size() == 1 ? C.read(0)
                                   : applyOperator(C.Run, "+", C.read(0),
                                                   C.read(1), C.type(0)));
}

static Ruling calculate(LibraryCall &C) {
  StringRef Operator = C.name().substr(strlen("operator"));
  if (!is_contained({"++", "--", "+=", "-="}, Operator))
    return applyOperator(C.Run, Operator, C.read(0), C.read(1), C.result());
  Value Old = C.read(0);
  C.Run.store(C.address(0),
              applyOperator(C.Run, Operator.take_front(), Old,
                            Operator.back() == '=' ? C.read(1) : Integer{1},
                            C.type(0)));
  return Operator.back() != '=' && C.size() == 2 ? Old
                                                 : C.reference(C.address(0));
}

static Ruling convertIterator(LibraryCall &C) {
  return C.size() == 1 ? Ruling(C.read(0)) : std::nullopt;
}

// Maps and sets. A set's item is its own key.

static Value keyOf(LibraryCall &C, const CppType &Container,
                   const Value &Entry) {
  if (!isMap(C, Container))
    return Entry;
  return C.Run.load(Frame::partOf(C.Run.allocate(Entry), 0));
}

/// Adds \p Entry in order, unless its key is there. False if that is not known.
static bool addEntry(LibraryCall &C, const CppType &Container, Items &All,
                     const Value &Entry, bool Replaces = false) {
  Value Key = keyOf(C, Container, Entry);
  if (!Key.only<String>() && !Key.only<Integer>())
    return false;
  // An entry keeps its index, as references to it stay good.
  auto Same = find_if(
      All, [&](const Value &Old) { return keyOf(C, Container, Old) == Key; });
  if (Same == All.end())
    All.push_back(Entry);
  else if (Replaces)
    *Same = Entry;
  return true;
}

static Ruling createTable(LibraryCall &C) {
  if (!hasPlainKeys(C, C.result()))
    return std::nullopt;
  if (C.given() == 0)
    return makeTerm(List{});
  Value Given = C.read(0);
  if (!C.isA(0, "std::initializer_list") || Given.size() != 1 ||
      !itemsOf(Given.begin()->Is))
    return std::nullopt;
  ArrayRef<Value> Entries = Given.begin()->Is.parts();
  Items All;
  return all_of(Entries,
                [&](const Value &Entry) {
                  return addEntry(C, C.result(), All, Entry);
                })
             ? listOf(C.Run, All)
             : openList(C.Run, Entries);
}

static Ruling assignTable(LibraryCall &C) {
  C.Run.store(C.address(0), C.Dispatch.construct(C.type(0), C.arguments()));
  return C.reference(C.address(0));
}

/// The address of the entry for the key in operand 1, or else the end. In a
/// table that is not followed, it may be either.
static Value locate(LibraryCall &C, Condition &IsFound) {
  Value Key = isText(C.Run.Code, C.type(1)) ? textOf(C, 1) : C.read(1);
  return C.Run.each(C.read(0), [&](const Datum &Whole) {
    Value Address = C.address(0).under(C.Run.Here);
    std::optional<ArrayRef<Value>> Entries = itemsOf(Whole);
    if (!Entries) {
      const CppType &Bool = C.Run.Code.type(Symbol("bool"));
      IsFound |=
          C.Run.Here & C.Run.truth(C.Run.each(Key, [&](const Datum &One) {
            return C.Run.derive(Bool, Symbol("contains"), {Whole, One});
          }));
      return Frame::partOf(Address, Pointer::AnyItem);
    }
    Value Found = Frame::partOf(Address, Entries->size());
    for (auto [Index, Entry] : enumerate(*Entries)) {
      Condition Matches = areEqual(C.Run, keyOf(C, C.type(0), Entry), Key);
      Found = Value::choice(Matches, Frame::partOf(Address, Index), Found);
      IsFound |= C.Run.Here & Matches;
    }
    return Found;
  });
}

static Ruling find(LibraryCall &C) {
  Condition Before = C.Run.Here, IsFound;
  Value Entry = locate(C, IsFound);
  IsFound = IsFound.given(Before);
  if (C.name() == "find")
    return Entry;
  if (C.name() != "at")
    return Value::truthOf(IsFound);
  C.Run.when(~IsFound, [&] { C.Run.raise(Symbol("std::out_of_range")); });
  return C.reference(Frame::partOf(Entry.under(C.Run.Here), 1));
}

static Ruling addToTable(LibraryCall &C) {
  const CppType &T = C.type(0);
  ArrayRef<Argument> Given = C.arguments();
  Value Entry;
  if (Given.empty() ||
      (C.name() == "insert" &&
       (Given.size() != 1 || C.isA(1, "std::initializer_list"))))
    return std::nullopt;
  if (!isMap(C, T)) {
    Entry = C.Dispatch.construct(itemType(C, T), Given);
  } else {
    SmallVector<Argument, 2> Parts(Given);
    if (C.isA(1, "std::pair") && Given.size() == 1 && C.name() != "operator[]")
      Parts = {{Frame::partOf(C.address(1), 0), &itemType(C, C.type(1), 0),
                Passing::ByConstReference},
               {Frame::partOf(C.address(1), 1), &itemType(C, C.type(1), 1),
                Passing::ByConstReference}};
    Entry =
        makeTerm(List{}, {C.Dispatch.convert(Parts[0], itemType(C, T)),
                          C.Dispatch.construct(itemType(C, T, 1),
                                               ArrayRef(Parts).drop_front())});
  }
  // To index a table that is not followed adds nothing that is known.
  if (C.name() != "operator[]" || !C.read(0).only<Unknown>())
    edit(C, Entry, [&](Items &All) {
      return addEntry(C, T, All, Entry, C.name() == "insert_or_assign");
    });
  if (C.name() == "operator[]") {
    Condition IsFound;
    return C.reference(Frame::partOf(locate(C, IsFound), 1));
  }
  const Cause *Why =
      C.Run.lostHere("what an insertion returns is not followed");
  return makeTerm(List{}, {Frame::partOf(C.address(0), Pointer::AnyItem),
                           C.Run.Symbols.fresh(Why, Boolean)});
}

static Ruling eraseKey(LibraryCall &C) {
  Value Key = C.Dispatch.read(C[1]);
  if (C.type(1).Id != itemType(C, C.type(0)).Id)
    return std::nullopt;
  edit(C, {}, [&](Items &All) {
    auto Same = find_if(All, [&](const Value &Entry) {
      return keyOf(C, C.type(0), Entry) == Key;
    });
    // Any entry but the last would leave the others with new indices.
    if ((!Key.only<String>() && !Key.only<Integer>()) || All.end() - Same > 1)
      return false;
    All.erase(Same, All.end());
    return true;
  });
  return C.unknown(C.Run.lostHere("what an erasure returns is not followed"));
}

/// Entries are kept in the order that they came. If the table's own order may
/// be another, to walk it is to walk any list.
static Ruling walk(LibraryCall &C) {
  bool IsHashed = containerOf(C, C.type(0)).Name.text().contains("unordered");
  auto IsInOrder = [&](ArrayRef<Value> All) {
    return All.size() <= 1 ||
           (!IsHashed &&
            is_sorted(All, [&](const Value &First, const Value &Second) {
              Value A = keyOf(C, C.type(0), First),
                    B = keyOf(C, C.type(0), Second);
              return A.only<String>() && B.only<String>()
                         ? A.only<String>()->Text < B.only<String>()->Text
                         : !A.only<Integer>() || !B.only<Integer>() ||
                               A.only<Integer>()->Number <
                                   B.only<Integer>()->Number;
            }));
  };
  if (!all_of(C.read(0), [&](const Alternative &Next) {
        return IsInOrder(Next.Is.parts());
      }))
    edit(C, {}, IsInOrder);
  return std::nullopt;
}

// Algorithms.

static Ruling search(LibraryCall &C) {
  std::optional<Items> Addresses = rangeAt(C, 0);
  bool TakesTest = C.name() != "find" && C.name() != "count";
  if (!Addresses && !TakesTest) {
    // It reads the items, and changes none.
    const Cause *Why =
        C.Run.lostHere("the list that is searched is not followed");
    Pointer Whole =
        C.read(0).only<Pointer>() ? *C.read(0).only<Pointer>() : Pointer{};
    if (Whole.Path.empty())
      return std::nullopt;
    Whole.Path.pop_back();
    if (C.name() == "find")
      return Frame::partOf(Whole, Pointer::AnyItem);
    return C.unknown(Cause::worse(
        Why, Cause::worse(C.Run.causeOf(Whole), C.Run.causeOf(C.read(2)))));
  }
  if (!Addresses)
    return std::nullopt;
  const CppType &Bool = C.Run.Code.type(Symbol("bool")),
                &Any = C.Run.Code.type(Symbol());
  Value Found = C.read(1), Count = Integer{0};
  Condition Open = Condition::always();
  for (const Value &Address : *Addresses) {
    Condition Matches;
    C.Run.when(Open, [&] {
      Matches =
          !TakesTest ? areEqual(C.Run, C.Run.load(Address),
                                isText(C.Run.Code, C.type(2)) ? textOf(C, 2)
                                                              : C.read(2))
          : C.name() == "for_each"
              ? (C.Dispatch.invoke(
                     C.read(2), Argument{Address, &Any, Passing::ByReference},
                     C.Run.Code.type(Symbol("void"))),
                 Condition::never())
              : C.Run.truth(C.Dispatch.invoke(
                    C.read(2), Argument{Address, &Any, Passing::ByReference},
                    Bool));
    });
    Matches = Open & (C.name() == "all_of" ? ~Matches : Matches);
    Found = Value::choice(Matches, Address, Found);
    Count = Value::choice(
        Matches, applyOperator(C.Run, "+", Count, Integer{1}, C.result()),
        Count);
    if (!C.name().starts_with("count"))
      Open &= ~Matches;
  }
  if (C.name().ends_with("_of"))
    return Value::truthOf(C.name() == "any_of" ? ~Open : Open);
  return C.name() == "for_each"          ? C.read(2)
         : C.name().starts_with("count") ? Count
                                         : Found;
}

constexpr char Sequences[] =
    "std::vector std::deque std::list std::array std::queue "
    "std::initializer_list c10::ArrayRef c10::SmallVector";
constexpr char Tables[] =
    "std::map std::set std::unordered_map std::unordered_set";
constexpr char Iterators[] =
    "__gnu_cxx::__normal_iterator std::__wrap_iter std::_Deque_iterator "
    "std::_List_iterator std::_List_const_iterator std::_Rb_tree_iterator "
    "std::_Rb_tree_const_iterator std::__detail::_Node_iterator_base";

// clang-format off
constexpr Row CallRows[] = {
  {Sequences, "<new>", create},
  {Sequences, "operator= assign", assign},
  {Sequences, "push_back emplace_back push_front emplace_front", push},
  {Sequences, "pop_back pop_front", pop},
  {"std::queue", "push emplace", push},
  {"std::queue", "pop", pop},
  {Sequences, "insert emplace", insert},
  {Sequences, "erase", erase},
  {Sequences, "resize", resize},
  {Sequences, "operator[] at front back", at},
  {Sequences, "begin cbegin end cend data", begin},
  {"std", "begin cbegin end cend", begin},
  {"c10::ArrayRef", "vec", same},

  {Tables, "<new>", createTable},
  {Tables, "operator=", assignTable},
  {Tables, "find count contains at", find},
  {Tables, "insert emplace try_emplace insert_or_assign operator[]", addToTable},
  {Tables, "erase", eraseKey},
  {Tables, "<items> begin cbegin", walk},
  {Tables, "begin cbegin end cend", begin},

  {Sequences, "<items>", itself}, {Tables, "<items>", itself},
  {Sequences, "size empty", size}, {Tables, "size empty", size},
  {Sequences, "clear", clear}, {Tables, "clear", clear},
  {Sequences, "swap", swap}, {Tables, "swap", swap},
  {Sequences, "reserve shrink_to_fit", nothing}, {Tables, "reserve", nothing},

  {"std::_Bit_reference", "<convert>", pointee},
  {"std::_Bit_reference", "operator=", setBit},
  {Iterators, "<new>", convertIterator},
  {Iterators, "operator* operator[]", pointee},
  {Iterators, "operator->", same},
  {Iterators, "operator++ operator-- operator+= operator-= operator+ operator- operator== operator!= operator<", calculate},
  {"std", "find count find_if count_if any_of all_of none_of for_each", search},
};
// clang-format on
constexpr TypeRow TypeRows[] = {{Sequences}, {Tables}};

void addStandardContainers(Rules &Meanings) {
  Meanings.add(CallRows);
  Meanings.add(TypeRows);
}

} // namespace torch_tidy
