#include "lib/signature/Type.h"
#include "lib/formats/torchscript/ScriptText.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {
namespace {

constexpr int AnyNumber = -1;

struct Builtin {
  StringRef Name;
  Type::Kind Is;
  int Arguments = 0;
};

// The first name for a kind is the one that is printed.
const Builtin Builtins[] = {
    {"Any", Type::Any},
    {"None", Type::None},
    {"NoneType", Type::None},
    {"Tensor", Type::Tensor},
    {"torch.Tensor", Type::Tensor},
    {"int", Type::Int},
    {"float", Type::Float},
    {"complex", Type::Complex},
    {"number", Type::Number},
    {"bool", Type::Bool},
    {"str", Type::String},
    {"Device", Type::Device},
    {"Optional", Type::Optional, 1},
    {"List", Type::List, 1},
    {"Dict", Type::Dict, 2},
    {"Tuple", Type::Tuple, AnyNumber},
    {"Union", Type::Union, AnyNumber},
    {"Future", Type::Future, 1},
};

std::string spell(StringRef Name, ArrayRef<Type> Arguments) {
  if (Arguments.empty())
    return Name.str();
  auto Spelt = map_range(Arguments, [](const Type &T) { return toString(T); });
  return Name.str() + "[" + join(Spelt, ", ") + "]";
}

class TypeParser {
public:
  explicit TypeParser(StringRef Text) : Whole(Text), Rest(Text) {}

  Expected<Type> parseAll() {
    Expected<Type> Result = parse(1);
    if (Result && !Rest.trim().empty())
      return malformed();
    return Result;
  }

private:
  bool consume(StringRef Token) {
    Rest = Rest.ltrim();
    return Rest.consume_front(Token);
  }

  Error malformed() const {
    return failure("'{0}' is not a type", excerpt(Whole));
  }

  Expected<Type> parse(unsigned Depth) {
    if (Depth > MaxTypeDepth)
      return failure("a type nests more than {0} deep", MaxTypeDepth);
    StringRef Name = Rest.ltrim().take_while(
        [](char C) { return isNameCharacter(C) || C == '.' || C == '#'; });
    if (Name.empty() || !isNameCharacter(Name.front()))
      return malformed();
    consume(Name);

    std::vector<Type> Arguments;
    if (Name == "Tuple" && consume("[()]"))
      return Type{Type::Tuple};
    if (consume("[")) {
      do {
        Expected<Type> Argument = parse(Depth + 1);
        if (!Argument)
          return Argument;
        Arguments.push_back(std::move(*Argument));
      } while (consume(","));
      if (!consume("]"))
        return malformed();
    }
    return build(Name, std::move(Arguments));
  }

  Expected<Type> build(StringRef Name, std::vector<Type> Arguments) const {
    for (const Builtin &Known : Builtins) {
      if (Known.Name != Name)
        continue;
      int Count = Arguments.size();
      if (Known.Arguments == AnyNumber ? Count == 0 : Count != Known.Arguments)
        return malformed();
      return Type{Known.Is, std::move(Arguments)};
    }
    if (Name.contains('.') && Arguments.empty())
      return Type{Type::Named, {}, Name.str()};
    return Type{Type::Unknown, {}, spell(Name, Arguments)};
  }

  StringRef Whole;
  StringRef Rest;
};

} // namespace

bool operator==(const Type &A, const Type &B) {
  return A.Is == B.Is && A.Name == B.Name && A.Arguments == B.Arguments;
}

std::string toString(const Type &T) {
  if (T.Is == Type::Tuple && T.Arguments.empty())
    return "Tuple[()]";
  for (const Builtin &Known : Builtins)
    if (Known.Is == T.Is)
      return spell(Known.Name, T.Arguments);
  return T.Name.empty() ? "Unknown" : T.Name;
}

std::vector<std::string> builtinTypeNames() {
  std::vector<std::string> Names;
  for (const Builtin &Known : Builtins)
    Names.push_back(Known.Name.str());
  return Names;
}

Expected<Type> parseType(StringRef Text) { return TypeParser(Text).parseAll(); }

} // namespace torch_tidy
