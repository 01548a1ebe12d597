#include "lib/signature/TypeRules.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace torch_tidy {
namespace {

// Fit runs from best to worst.
Fit both(Fit A, Fit B) { return std::max(A, B); }
Fit either(Fit A, Fit B) { return std::min(A, B); }
Fit provedIf(bool Holds) { return Holds ? Fit::Always : Fit::Never; }

/// c10::Type::isSubtypeOf, over types that may be only partly known.
class Rules {
public:
  Rules(const Signature &Model, Use As) : Model(Model), As(As) {}

  Fit admits(const Type &Declared, const Type &Given, bool IsWhole = false) {
    std::vector<Type> Allowed = alternatives(Declared);
    std::optional<Fit> Result;
    for (const Type &Value : alternatives(Given)) {
      Fit Best = Fit::Never;
      for (const Type &Option : Allowed)
        Best = either(Best, admitsOne(Option, Value));
      if (IsWhole && Value.Is == Type::Dict &&
          (As == Use::Argument || As == Use::LiteArgument))
        Best = either(Best, Fit::Maybe);
      Result = Result.value_or(Best) == Best ? Best : Fit::Maybe;
    }
    return Result.value_or(Fit::Maybe);
  }

private:
  using Relation = function_ref<Fit(const Type &, const Type &)>;

  bool isOpaque(const Type &T) const {
    return T.Is == Type::Unknown || (T.Is == Type::Named && !Model.find(T));
  }

  bool isA(const Type &T, Definition::Kind Kind) const {
    const Definition *Found = Model.find(T);
    return Found && Found->Is == Kind;
  }

  bool isTuple(const Type &T) const {
    return T.Is == Type::Tuple || isA(T, Definition::NamedTuple);
  }

  std::vector<Type> parts(const Type &T) const {
    std::vector<Type> Result = T.Arguments;
    if (const Definition *Tuple = Model.find(T))
      for (const Attribute &Field : Tuple->Attributes)
        Result.push_back(Field.Holds);
    return Result;
  }

  Fit pairwise(const Type &A, const Type &B, Relation Test) {
    // NamedTuples that share their parts can stand for very large types.
    if (Effort == 0)
      return Fit::Maybe;
    --Effort;
    std::vector<Type> Left = parts(A), Right = parts(B);
    Fit Result = provedIf(Left.size() == Right.size());
    for (auto [First, Second] : zip(Left, Right))
      Result = both(Result, Test(First, Second));
    return Result;
  }

  Fit admitsParts(const Type &Declared, const Type &Given) {
    return pairwise(Declared, Given, [this](const Type &A, const Type &B) {
      return admits(A, B);
    });
  }

  Fit equalParts(const Type &Left, const Type &Right) {
    return pairwise(Left, Right, [this](const Type &A, const Type &B) {
      return equal(A, B);
    });
  }

  // Neither type has alternatives.
  Fit admitsOne(const Type &Declared, const Type &Given) {
    if (Declared.Is == Type::Any ||
        (Declared.Is == Type::Named && Declared == Given))
      return Fit::Always;
    if (Given.Is == Type::Any || isOpaque(Declared) || isOpaque(Given))
      return Fit::Maybe;
    if (isTuple(Declared) && isTuple(Given))
      return both(fieldsAgree(Declared, Given), admitsParts(Declared, Given));
    if (Declared.Is != Given.Is)
      return Fit::Never;
    if (Declared.Is == Type::Named)
      return admitsObject(*Model.find(Declared), *Model.find(Given));
    if (Declared.Is == Type::Future)
      return admitsParts(Declared, Given);
    return equalParts(Declared, Given);
  }

  // A NamedTuple takes only a tuple with the same field names.
  Fit fieldsAgree(const Type &Declared, const Type &Given) const {
    const Definition *Wanted = Model.find(Declared);
    const Definition *Offered = Model.find(Given);
    if (!Wanted)
      return Fit::Always;
    if (Offered && llvm::equal(Wanted->Attributes, Offered->Attributes,
                               [](const Attribute &A, const Attribute &B) {
                                 return A.Name == B.Name;
                               }))
      return Fit::Always;
    return Fit::Never;
  }

  static Fit admitsObject(const Definition &Declared, const Definition &Given) {
    if (Given.Is == Definition::Interface)
      return Fit::Maybe;
    if (Declared.Is != Definition::Interface)
      return Fit::Never;
    bool HasAll = all_of(Declared.Methods, [&](const Method &Required) {
      return Given.findMethod(Required.Name);
    });
    return HasAll ? Fit::Maybe : Fit::Never;
  }

  // A list or a dictionary carries its element type, which must match exactly.
  Fit equal(const Type &A, const Type &B) {
    std::vector<Type> Left = alternatives(A), Right = alternatives(B);
    if (Left.size() == 1 && Right.size() == 1)
      return equalOne(Left.front(), Right.front());
    return both(covers(Left, Right), covers(Right, Left));
  }

  Fit covers(ArrayRef<Type> Options, ArrayRef<Type> Values) {
    Fit Result = Fit::Always;
    for (const Type &Value : Values) {
      Fit Best = Fit::Never;
      for (const Type &Option : Options)
        Best = either(Best, equalOne(Option, Value));
      Result = both(Result, Best);
    }
    return Result;
  }

  Fit equalOne(const Type &A, const Type &B) {
    if (A.Is == Type::Named && A == B)
      return Fit::Always;
    if (isOpaque(A) || isOpaque(B))
      return Fit::Maybe;
    if (A.Is != B.Is)
      return Fit::Never;
    if (A.Is != Type::Named)
      return equalParts(A, B);
    return isTuple(A) && isTuple(B) ? both(Fit::Maybe, equalParts(A, B))
                                    : Fit::Never;
  }

  const Signature &Model;
  Use As;
  unsigned Effort = 10000;
};

} // namespace

std::vector<Type> alternatives(const Type &T) {
  if (T.Is == Type::Number)
    return {{Type::Int}, {Type::Float}, {Type::Complex}};
  if (T.Is != Type::Optional && T.Is != Type::Union)
    return {T};
  std::vector<Type> Result;
  for (const Type &Argument : T.Arguments)
    append_range(Result, alternatives(Argument));
  if (T.Is == Type::Optional)
    Result.push_back({Type::None});
  return Result;
}

Fit accepts(const Signature &Model, const Type &Declared, const Type &Given,
            Use As) {
  // The lite interpreter misreads a Union, and has its own forms of classes.
  if (std::string Spelling = toString(Declared);
      (As == Use::LiteArgument || As == Use::FilledLiteArgument) &&
      (StringRef(Spelling).contains("Union[") ||
       StringRef(Spelling).contains("__torch__")))
    return Fit::Maybe;
  return Rules(Model, As).admits(Declared, Given, /*IsWhole=*/true);
}

} // namespace torch_tidy
