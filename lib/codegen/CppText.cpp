#include "lib/codegen/CppText.h"
#include "lib/formats/torchscript/ScriptText.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include <cmath>

using namespace llvm;

namespace torch_tidy {

static bool isReserved(StringRef Name) {
  static const StringSet<> Reserved = [] {
    StringRef Words =
        // Keywords.
        "alignas alignof and and_eq asm auto bitand bitor bool break case "
        "catch char char8_t char16_t char32_t class co_await co_return "
        "co_yield compl concept const const_cast consteval constexpr constinit "
        "continue contract_assert decltype default delete do double "
        "dynamic_cast else enum explicit export extern false float for friend "
        "goto if inline int long mutable namespace new noexcept not not_eq "
        "nullptr operator or or_eq private protected public register "
        "reinterpret_cast requires return short signed sizeof static "
        "static_assert static_cast struct switch template this thread_local "
        "throw true try typedef typeid typename typeof union unsigned using "
        "virtual void volatile wchar_t while xor xor_eq "
        // Macros that any caller has.
        "EOF INFINITY NAN NULL alloca assert errno i386 linux offsetof setjmp "
        "stderr stdin stdout unix va_arg va_copy va_end va_start "
        // What a generated header itself refers to.
        "check_members int64_t self_ unwrap";
    StringSet<> All;
    for (StringRef Word : split(Words, ' '))
      All.insert(Word);
    return All;
  }();
  return Reserved.contains(Name);
}

std::string toIdentifier(StringRef Name) {
  // C++ reserves double underscores, and one that leads a capital.
  if (Name.starts_with("__") && Name.ends_with("__"))
    Name = Name.trim('_');
  std::string Result;
  for (char C : Name) {
    if (isAlnum(C))
      Result += C;
    else if (!isASCII(C))
      Result += utohexstr(static_cast<unsigned char>(C));
    else if (!StringRef(Result).ends_with("_"))
      Result += '_';
  }
  if (Result.size() > 1 && Result[0] == '_' && isUpper(Result[1]))
    Result.erase(0, 1);
  if (Result.empty() || isDigit(Result[0]))
    Result.insert(0, "_");
  if (isReserved(Result))
    Result += Result.back() == '_' ? '2' : '_';
  return Result;
}

std::string toTypeName(StringRef Name) {
  std::string Result = toIdentifier(Name);
  // The namespaces and the variables that generated code uses.
  bool WouldClash = is_contained({"c10", "std", "torch", "torch_tidy_v1",
                                  "torch_tidy_v2", "check", "self", "value"},
                                 Result);
  return WouldClash ? Result + "_" : Result;
}

bool CppScope::has(StringRef Identifier) const {
  return Taken.contains(Identifier) || (Outer && Outer->has(Identifier));
}

std::string CppScope::claim(StringRef Name) {
  const std::string Wanted = toIdentifier(Name);
  std::string Result = Wanted;
  while (has(Result)) {
    unsigned &Suffix = Taken.try_emplace(Wanted, 1).first->second;
    Result = text("{0}_{1}", StringRef(Wanted).rtrim('_'), ++Suffix);
  }
  Taken.try_emplace(Result, 1);
  return Result;
}

std::vector<std::string> CppScope::claimAll(ArrayRef<std::string> Names) {
  std::vector<std::string> Result(Names.size());
  for (auto [Name, Claimed] : zip(Names, Result))
    if (toIdentifier(Name) == Name && !has(Name))
      Claimed = claim(Name);
  for (auto [Name, Claimed] : zip(Names, Result))
    if (Claimed.empty())
      Claimed = claim(Name);
  return Result;
}

std::string toStringLiteral(StringRef Text) {
  std::string Result = "\"";
  raw_string_ostream OS(Result);
  for (size_t I = 0; I < Text.size(); ++I) {
    // Two question marks could start a trigraph.
    if (I > 0 && Text.substr(I - 1).starts_with("??"))
      OS << '\\';
    OS.write_escaped(Text.substr(I, 1));
  }
  return Result + "\"";
}

std::optional<std::string> toDefaultArgument(const MethodParameter &Parameter) {
  if (Parameter.IsOptional)
    return "{}";
  if (!Parameter.Default)
    return std::nullopt;
  StringRef Text = *Parameter.Default;
  const Type *Held = &Parameter.Takes;
  if (Held->Is == Type::Optional) {
    if (Text == "None")
      return "{}";
    Held = &Held->Arguments.front();
  }

  int64_t Whole = 0;
  if (Held->Is == Type::Int && !Text.getAsInteger(10, Whole) &&
      Whole != INT64_MIN)
    return itostr(Whole);
  double Real = 0;
  if (Held->Is == Type::Float && Text.find_first_of(".e") != StringRef::npos &&
      !Text.getAsDouble(Real) && std::isfinite(Real))
    return Text.str() + (Text.ends_with(".") ? "0" : "");
  if (Held->Is == Type::Bool && (Text == "True" || Text == "False"))
    return Text.lower();
  std::optional<std::string> String = unquote(Text);
  if (Held->Is == Type::String && String && !is_contained(*String, '\0'))
    return toStringLiteral(*String);
  return std::nullopt;
}

} // namespace torch_tidy
