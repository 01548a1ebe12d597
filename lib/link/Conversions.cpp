/// \file
/// Whether what a model gives can be converted, indexed or looked into.

#include "lib/link/ScriptRules.h"
#include "lib/support/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace torch_tidy {

static Type withSimpleNames(const BoundModel &Model, Type T) {
  if (const Definition *Named = Model.Contents.find(T))
    T.Name = simpleName(*Named);
  for (Type &Argument : T.Arguments)
    Argument = withSimpleNames(Model, Argument);
  return T;
}

std::string describe(const BoundModel &Model, const Type &T) {
  return T.Is == Type::None ? "None" : toString(withSimpleNames(Model, T));
}

static std::optional<std::vector<const Type *>>
elementsOf(const BoundModel &Model, const Type &T) {
  std::vector<const Type *> Elements;
  const Definition *Named = Model.Contents.find(T);
  if (T.Is == Type::Tuple)
    append_range(Elements, make_pointer_range(T.Arguments));
  else if (Named && Named->Is == Definition::NamedTuple)
    for (const Attribute &Field : Named->Attributes)
      Elements.push_back(&Field.Holds);
  else
    return std::nullopt;
  return Elements;
}

std::optional<std::vector<const Type *>>
tupleElements(const Candidate &Subject) {
  return elementsOf(*Subject.Model, *Subject.Holds);
}

static Fit fitIf(bool Holds) { return Holds ? Fit::Always : Fit::Never; }

/// What \p Test says of each of the alternatives of \p Held, if they agree.
template <typename Fn> static Fit forAlternatives(const Type &Held, Fn Test) {
  std::optional<Fit> Agreed;
  for (const Type &One : alternatives(Held)) {
    Fit Fits =
        One.Is == Type::Unknown || One.Is == Type::Any ? Fit::Maybe : Test(One);
    Agreed = Agreed && *Agreed != Fits ? Fit::Maybe : Fits;
  }
  return Agreed.value_or(Fit::Maybe);
}

static Fit convertsTo(const BoundModel &Model, const Type &Held,
                      const Type &Wanted) {
  return forAlternatives(Held, [&](const Type &One) {
    if (Wanted.Is == Type::Unknown)
      return Fit::Maybe;
    if (Wanted.Is == Type::Optional)
      return One.Is == Type::None ? Fit::Always
                                  : convertsTo(Model, One, Wanted.Arguments[0]);
    if (Wanted.Is == Type::Number)
      return fitIf(is_contained(
          {Type::Int, Type::Float, Type::Complex, Type::Bool}, One.Is));
    std::vector<const Type *> Parts;
    if (auto Elements = elementsOf(Model, One);
        Elements && Wanted.Is == Type::Tuple)
      Parts = *Elements;
    else if (One.Is == Wanted.Is)
      append_range(Parts, make_pointer_range(One.Arguments));
    else
      return Fit::Never;
    Fit Worst = fitIf(Parts.size() == Wanted.Arguments.size());
    for (auto [Part, WantedPart] : zip(Parts, Wanted.Arguments))
      Worst = std::max(Worst, convertsTo(Model, *Part, WantedPart));
    return Worst;
  });
}

Fit hasType(const BoundModel &Model, const Type &Held, StringRef Wanted) {
  if (!is_contained(
          {"Tuple", "List", "Dict", "Future", "Module", "Object", "Enum"},
          Wanted))
    return convertsTo(Model, Held,
                      expectedToOptional(parseType(Wanted)).value_or(Type()));
  return forAlternatives(Held, [&](const Type &One) {
    const Definition *Named = Model.Contents.find(One);
    if (One.Is == Type::Named && !Named)
      return Fit::Maybe;
    auto IsNamed = [&](Definition::Kind Is) {
      return Named && Named->Is == Is;
    };
    if (IsNamed(Definition::Interface) && Wanted == "Module")
      return Fit::Maybe;
    return fitIf(StringSwitch<bool>(Wanted)
                     .Case("Tuple", elementsOf(Model, One).has_value())
                     .Case("List", One.Is == Type::List)
                     .Case("Dict", One.Is == Type::Dict)
                     .Case("Future", One.Is == Type::Future)
                     .Case("Module", IsNamed(Definition::Module))
                     .Case("Enum", IsNamed(Definition::Enum))
                     .Default(Named && !IsNamed(Definition::NamedTuple) &&
                              !IsNamed(Definition::Enum)));
  });
}

/// The conversion that suits \p Held; empty if none does.
static StringRef conversionFor(const BoundModel &Model, const Type &Held) {
  static constexpr std::pair<const char *, const char *> Conversions[] = {
      {"Tensor", "toTensor()"},       {"int", "toInt()"},
      {"float", "toDouble()"},        {"bool", "toBool()"},
      {"number", "toScalar()"},       {"str", "toStringRef()"},
      {"Device", "toDevice()"},       {"List[Tensor]", "toTensorVector()"},
      {"List[int]", "toIntVector()"}, {"List[float]", "toDoubleVector()"},
      {"List", "toList()"},           {"Tuple", "toTuple()"},
      {"Dict", "toGenericDict()"},    {"Module", "toModule()"},
      {"Object", "toObject()"},       {"Enum", "toEnumHolder()"},
      {"Future", "toFuture()"}};
  for (auto [Wanted, Call] : Conversions)
    if (hasType(Model, Held, Wanted) == Fit::Always)
      return Call;
  return "";
}

static std::string adviseConversion(const Candidate &Subject, StringRef Wanted,
                                    Symbol Spelling) {
  const BoundModel &Model = *Subject.Model;
  const Type &Held = *Subject.Holds;
  if (auto Elements = tupleElements(Subject))
    for (auto [Index, Element] : enumerate(*Elements))
      if (hasType(Model, *Element, Wanted) == Fit::Always)
        return text("take an element: .toTuple()->elements()[{0}].{1}()", Index,
                    Spelling);
  if (Held.Is == Type::Optional)
    return text("test isNone(), then convert it with {0}",
                conversionFor(Model, Held.Arguments[0]));
  StringRef Right = conversionFor(Model, Held);
  return Right.empty() ? "test it first, with isNone() or the like"
                       : text("convert it with {0}", Right);
}

static Fault mismatch(const Candidate &Subject, uint8_t Throws,
                      StringRef Consequence, std::string Advice) {
  return {Fault::ResultMismatch, Throws, text("{0} of ", Subject.Text),
          text(" {0} {1}, {2}",
               Subject.has(Candidate::CallResult) ? "returns" : "is",
               describe(*Subject.Model, *Subject.Holds), Consequence),
          std::move(Advice)};
}

Step convert(const Models &Bound, const Candidate &Subject, Symbol Wanted,
             Symbol Spelling) {
  if (Subject.Is != Candidate::Script || !Subject.Model) {
    // What a tensor holds is no guard, whatever made it.
    return {nullptr, {Wanted.text() == "Tensor" ? Candidate() : doubt()}};
  }
  const BoundModel &Model = *Subject.Model;
  if (hasType(Model, *Subject.Holds, Wanted.text()) == Fit::Never)
    return {&Model,
            {},
            mismatch(Subject, TorchError, text("so {0}() throws", Spelling),
                     adviseConversion(Subject, Wanted.text(), Spelling))};

  // An Optional suits: whether it is set is up to the values, not the types.
  Step Result{&Model};
  for (const Type &One : alternatives(*Subject.Holds)) {
    Fit Fits = hasType(Model, One, Wanted.text());
    Result.IsProved |= Fits == Fit::Always;
    Candidate Narrowed = Subject;
    Narrowed.Holds = Bound.intern(One);
    if (Fits != Fit::Never)
      merge(Result.Result, Narrowed);
  }
  return Result;
}

static Step listElement(const Candidate &List, const Candidate &Key) {
  Step Result;
  bool IsOpen = List.has(Candidate::Open);
  for (auto [Index, Entry] : enumerate(*List.Items)) {
    std::optional<Symbol> Name = onlyString(Entry.Key);
    bool IsOther = (Key.Is == Candidate::Integer && !IsOpen &&
                    Key.Number != int64_t(Index)) ||
                   (Key.Is == Candidate::String && Name && *Name != Key.Text);
    if (!IsOther)
      merge(Result.Result, Entry.Item);
  }
  if (IsOpen || (Result.Result.empty() && Key.Is != Candidate::Unknown))
    merge(Result.Result, Candidate());
  return Result;
}

Step element(const Candidate &Subject, const Candidate &Key) {
  if (Subject.Is == Candidate::List)
    return listElement(Subject, Key);
  if (Subject.Is != Candidate::Script || !Subject.Model)
    return {nullptr, {Subject.AboutModel ? doubt() : Candidate()}};
  // A binding of a container of modules is a binding of each.
  if (const Definition *Named = Subject.definition();
      Named && Named->Is == Definition::Module)
    return {nullptr, {Subject}};

  Step Result{Subject.Model, {}, std::nullopt, /*IsProved=*/true};
  auto Add = [&](const Type &Held, const std::string &Which) {
    Candidate Part = Subject;
    Part.Text = Symbol(text("{0} of {1}", Which, Subject.Text));
    Part.Holds = &Held;
    Part.Flags = 0;
    merge(Result.Result, Part);
  };
  const Type &Held = *Subject.Holds;
  if (auto Elements = tupleElements(Subject)) {
    for (auto [Index, Element] : enumerate(*Elements))
      if (Key.Is != Candidate::Integer || Key.Number == int64_t(Index))
        Add(*Element, text("element {0}", Index));
    if (Result.Result.empty() && Key.Is == Candidate::Integer)
      Result.Failure = mismatch(Subject, TorchError | OutOfRange,
                                text("which has no element {0}", Key.Number),
                                text("it has {0}, counted from 0",
                                     counted(Elements->size(), "element")));
  } else if (Held.Is == Type::List) {
    Add(Held.Arguments[0], "an element");
  } else if (Held.Is == Type::Dict) {
    bool IsNamed =
        Key.Is == Candidate::String ||
        (Key.Is == Candidate::Script && !Key.Model && !Key.Text.empty());
    const auto *Keys = Subject.has(Candidate::CallResult) && Subject.Callee &&
                               Subject.Callee->ResultKeys
                           ? &*Subject.Callee->ResultKeys
                           : nullptr;
    if (!IsNamed || !Keys || is_contained(*Keys, Key.Text.text())) {
      Add(Held.Arguments[1], IsNamed ? text("'{0}'", Key.Text) : "a value");
      return Result;
    }
    std::optional<std::string> Nearest = nearestName(Key.Text.text(), *Keys);
    Result.Failure =
        mismatch(Subject, OutOfRange, text("without the key '{0}'", Key.Text),
                 Nearest ? text("did you mean '{0}'?", *Nearest)
                         : "its keys are " + listInProse(*Keys));
  } else {
    return unknownStep(Subject.Model);
  }
  return Result;
}

} // namespace torch_tidy
