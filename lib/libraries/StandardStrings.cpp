/// \file
/// std::string, its views, and C's strings.

#include "lib/libraries/Libraries.h"
#include "lib/libraries/Standard.h"
#include "lib/link/Operators.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

static bool isView(const CppType &T) {
  return T.Name.text().ends_with("::basic_string_view");
}

bool isText(const Program &Code, const CppType &T) {
  if (T.Is == CppType::Pointer || T.Is == CppType::Array)
    return Code.argument(T).Is == CppType::Character;
  return isView(T) || Code.findBase(T, "std::basic_string");
}

/// The text that \p Held is, or is the address of.
static Value textAt(LibraryCall &C, const Value &Held) {
  if (none_of(Held, [](const Alternative &Next) {
        return Next.Is.is<Pointer>() || Next.Is.is<Integer>();
      }))
    return Held;
  return C.Run
      .each(Held,
            [&](const Datum &One) {
              Value Text = One.is<Pointer>() ? C.Run.load(One) : One;
              return C.Run
                  .each(Text,
                        [&](const Datum &Own) -> Value {
                          // A character has been written over the start of it.
                          return Own.is<Integer>()
                                     ? C.Run.Symbols.fresh(C.Run.lostHere(
                                           "a character of it is written"))
                                     : Own;
                        })
                  .givenAs(Text.given());
            })
      .givenAs(Held.given());
}

Value textOf(LibraryCall &C, size_t Index) {
  Value Held = textAt(C, C.read(Index));
  // A C string ends at its first zero.
  if (const auto *Text = Held.only<String>();
      Text && C.type(Index).Is != CppType::Record &&
      Text->Text.text().contains('\0'))
    return String{Symbol(Text->Text.text().split('\0').first)};
  return Held;
}

/// The operand \p Index as a string, if it is one or is a character.
static Ruling pieceOf(LibraryCall &C, size_t Index) {
  if (isText(C.Run.Code, C.type(Index)))
    return textOf(C, Index);
  if (C.type(Index).Is != CppType::Character)
    return std::nullopt;
  return C.Run.each(C.read(Index), [&](const Datum &One) -> Value {
    const auto *Code = One.as<Integer>();
    return Code ? Value(String{Symbol(std::string(1, char(Code->Number)))})
                : C.Run.derive(C.Run.Code.type(Symbol()), Symbol("character"),
                               One);
  });
}

static Ruling create(LibraryCall &C) {
  if (C.given() == 0)
    return String{};
  if (C.given() != 1 || !isText(C.Run.Code, C.type(0)))
    return std::nullopt;
  if (!isView(C.result()))
    return textOf(C, 0);
  return C.isA(0, "std::basic_string") ? C.address(0) : C.read(0);
}

static Ruling literal(LibraryCall &C) {
  return isText(C.Run.Code, C.result()) ? Ruling(C.read(0)) : std::nullopt;
}

static Ruling characters(LibraryCall &C) {
  // The characters of a view may go on past its end.
  if (isView(C.type(0)) && C.name() == "data")
    return std::nullopt;
  return isView(C.type(0)) ? C.read(0) : C.address(0);
}

static Ruling converted(LibraryCall &C) {
  return isView(C.result()) ? characters(C) : textOf(C, 0);
}

static Ruling change(LibraryCall &C) {
  Ruling Piece = C.given() == 1   ? String{}
                 : C.given() == 2 ? pieceOf(C, 1)
                                  : std::nullopt;
  if (!Piece)
    return std::nullopt;
  C.Run.store(C.address(0), C.detail() == "add"
                                ? concatenate(C.Run, textOf(C, 0), *Piece)
                                : *Piece);
  return C.reference(C.address(0));
}

static Ruling join(LibraryCall &C) {
  Ruling Left = pieceOf(C, 0), Right = pieceOf(C, 1);
  return Left && Right ? Ruling(concatenate(C.Run, *Left, *Right))
                       : std::nullopt;
}

static Ruling compare(LibraryCall &C) {
  if (C.given() != 2 || !isText(C.Run.Code, C.type(0)) ||
      !isText(C.Run.Code, C.type(1)))
    return std::nullopt;
  Condition Same = areEqual(C.Run, textOf(C, 0), textOf(C, 1));
  if (C.name().starts_with("operator"))
    return Value::truthOf(C.name() == "operator==" ? Same : ~Same);
  // Which way two strings differ is not followed.
  Condition IsBefore =
      C.Run.Symbols.freshCondition(C.Run.lostHere("strings are not ordered"));
  return Value::choice(Same, Integer{0},
                       Value::choice(IsBefore, Integer{-1}, Integer{1}));
}

static Ruling isEmpty(LibraryCall &C) {
  return Value::truthOf(areEqual(C.Run, textOf(C, 0), String{}));
}

static std::optional<Datum> evaluate(StringRef Name, StringRef Text,
                                     ArrayRef<Datum> More) {
  auto Number = [&](size_t Index, int64_t Default) -> std::optional<int64_t> {
    if (Index >= More.size())
      return Default;
    return More[Index].is<Integer>()
               ? std::optional(More[Index].as<Integer>()->Number)
               : std::nullopt;
  };
  const String *Other = More.size() == 1 ? More[0].as<String>() : nullptr;
  int64_t Parsed = 0;
  if (is_contained({"size", "length", "strlen"}, Name))
    return Integer{int64_t(Text.size())};
  if (auto Start = Number(0, 0), Count = Number(1, INT64_MAX);
      Name == "substr" && Start && Count && size_t(*Start) <= Text.size())
    return String{Symbol(Text.substr(*Start, *Count))};
  if (Name == "find" && Other)
    return Integer{
        int64_t(std::min<size_t>(Text.find(Other->Text.text()), INT64_MAX))};
  if (Other && (Name == "starts_with" || Name == "ends_with"))
    return Integer{Name == "starts_with" ? Text.starts_with(Other->Text.text())
                                         : Text.ends_with(Other->Text.text())};
  if (is_contained({"stoi", "stol", "atoi", "atol"}, Name) && More.empty() &&
      !Text.getAsInteger(10, Parsed))
    return Integer{Parsed};
  return std::nullopt;
}

/// A function of a string that changes nothing.
static Ruling inquire(LibraryCall &C) {
  if (!isText(C.Run.Code, C.type(0)))
    return std::nullopt;
  SmallVector<Datum> Operands(1);
  for (size_t Index = 1; Index < C.given(); ++Index) {
    Value Given = pieceOf(C, Index).value_or(C.read(Index));
    if (Given.size() != 1 || Given.only<Pointer>())
      return std::nullopt;
    Operands.push_back(Given.begin()->Is);
  }
  if (C.name().starts_with("sto"))
    C.Run.mayThrow();
  Value Text = textOf(C, 0);
  return C.Run
      .each(Text,
            [&](const Datum &One) -> Value {
              if (const auto *Known = One.as<String>())
                if (auto Result = evaluate(C.name(), Known->Text.text(),
                                           ArrayRef(Operands).drop_front()))
                  return *Result;
              if (const auto *Known = One.as<String>();
                  Known && C.name().starts_with("sto") &&
                  none_of(Known->Text.text(), isDigit) &&
                  !C.name().ends_with("f") && !C.name().ends_with("d"))
                C.Run.raise(Symbol("std::invalid_argument"));
              Operands[0] = One;
              return C.Run.derive(C.result(), Symbol(C.name()), Operands);
            })
      .givenAs(Text.given());
}

static Ruling numeral(LibraryCall &C) {
  Value Number = C.read(0);
  return C.Run
      .each(Number,
            [&](const Datum &One) -> Value {
              if (const auto *Known = One.as<Integer>();
                  Known && Known->Number != INT64_MAX)
                return String{Symbol(itostr(Known->Number))};
              return C.Run.derive(C.result(), Symbol("to_string"), One);
            })
      .givenAs(Number.given());
}

static Ruling copyInto(LibraryCall &C) {
  if (!C.read(0).only<Pointer>())
    return std::nullopt;
  C.Run.store(C.read(0), textOf(C, 1));
  return C.read(0);
}

static Ruling nothing(LibraryCall &) { return Null{}; }

constexpr char Owner[] = "std::basic_string";
constexpr char Strings[] =
    "std::basic_string std::basic_string_view c10::basic_string_view";

// clang-format off
constexpr Row CallRows[] = {
  {Strings, "<new>", create},
  {"std", "operator\"\"s operator\"\"sv", literal},
  {Strings, "c_str data", characters},
  {Strings, "<convert>", converted},
  {Owner, "operator= assign clear", change},
  {Owner, "operator+= append push_back", change, "add"},
  {Owner, "reserve shrink_to_fit", nothing},
  {Owner, "operator+", join},
  {Strings, "operator== operator!= compare", compare},
  {":: std", "strcmp", compare},
  {Strings, "empty", isEmpty},
  {Strings, "size length substr find rfind starts_with ends_with find_first_of find_last_of", inquire},
  {":: std", "strlen atoi atol atof stoi stol stoll stoul stof stod", inquire},
  {"std c10", "to_string", numeral},
  {":: std", "strcpy", copyInto},
};
// clang-format on
constexpr TypeRow TypeRows[] = {{Strings}};

void addStandardStrings(Rules &Meanings) {
  Meanings.add(CallRows);
  Meanings.add(TypeRows);
}

} // namespace torch_tidy
