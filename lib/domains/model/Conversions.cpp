/// \file
/// Whether what a model gives can be converted, indexed or looked into.

#include "lib/domains/model/Access.h"
#include "lib/domains/model/Releases.h"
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
tupleElements(const ScriptValue &Subject) {
  return elementsOf(Subject.model(), *Subject.Holds);
}

static Fit fitIf(bool Holds) { return Holds ? Fit::Always : Fit::Never; }

/// What item() gives is declared a number, though it may be a bool.
static std::vector<Type> valuesOf(const Type &Held) {
  std::vector<Type> All = alternatives(Held);
  if (Held.Is == Type::Number ||
      (Held.Is == Type::Optional && Held.Arguments[0].Is == Type::Number))
    All.push_back({Type::Bool});
  return All;
}

/// What \p Test says of each of the alternatives of \p Held, if they agree.
template <typename Fn> static Fit forAlternatives(const Type &Held, Fn Test) {
  std::optional<Fit> Agreed;
  for (const Type &One : valuesOf(Held)) {
    Fit Fits =
        One.Is == Type::Unknown || One.Is == Type::Any ? Fit::Maybe : Test(One);
    Agreed = Agreed && *Agreed != Fits ? Fit::Maybe : Fits;
  }
  return Agreed.value_or(Fit::Maybe);
}

/// With \p IsGeneric, as to<T>() does it: that takes a list of a narrower type
/// too, if nothing else refers to the list.
static Fit convertsTo(const BoundModel &Model, const Type &Held,
                      const Type &Wanted, bool IsGeneric) {
  return forAlternatives(Held, [&](const Type &One) {
    if (Wanted.Is == Type::Unknown)
      return Fit::Maybe;
    if (Wanted.Is == Type::Optional)
      return One.Is == Type::None
                 ? Fit::Always
                 : convertsTo(Model, One, Wanted.Arguments[0], IsGeneric);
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
      Worst = std::max(Worst, convertsTo(Model, *Part, WantedPart, IsGeneric));
    if (One.Is != Type::List && One.Is != Type::Dict)
      return Worst;
    Fit IsSame = accepts(Model.Contents, Wanted, One, Use::Attribute);
    // libtorch 1.13 compares this element type by its address.
    if (!IsGeneric && Wanted.Arguments[0].Is == Type::Optional)
      Worst = std::max(Worst, Fit::Maybe);
    if (IsSame != Fit::Never || !IsGeneric)
      return std::max(Worst, IsSame);
    bool MayBeNarrower =
        One.Is == Type::Dict ||
        accepts(Model.Contents, Wanted.Arguments[0], One.Arguments[0],
                Use::Attribute) == Fit::Always;
    return MayBeNarrower ? std::max(Worst, Fit::Maybe) : Fit::Never;
  });
}

Fit hasType(const BoundModel &Model, const Type &Held, StringRef Wanted,
            bool IsGeneric) {
  if (!is_contained({"Tuple", "List", "Dict", "Future", "Module", "Object",
                     "Enum", "Opaque"},
                    Wanted))
    return convertsTo(Model, Held,
                      expectedToOptional(parseType(Wanted)).value_or(Type()),
                      IsGeneric);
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
                     .Case("Opaque", false)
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

static std::string adviseConversion(const ScriptValue &Subject,
                                    StringRef Wanted, StringRef Spelling) {
  const BoundModel &Model = Subject.model();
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

static Attempt mismatch(const ScriptValue &Subject, StringRef Throws,
                        StringRef Consequence, std::string Advice) {
  return failure(Subject, ResultMismatch, Throws, text("{0} of ", Subject.Text),
                 text(" {0} {1}, {2}",
                      Subject.From == ScriptValue::Result ? "returns" : "is",
                      describe(Subject.model(), *Subject.Holds), Consequence),
                 std::move(Advice));
}

Attempt convert(Frame &Run, const ScriptValue &Subject, StringRef Wanted,
                StringRef Spelling) {
  const BoundModel &Model = Subject.model();
  // toModule() asks only for an object.
  if (Wanted == "Module")
    Wanted = "Object";
  auto Fits = [&](const Type &Held) {
    return hasType(Model, Held, Wanted, /*IsGeneric=*/Spelling.contains('<'));
  };
  bool IsPlain =
      Wanted.contains("number") && Run.Code.hasTrait(PlainScalarError);
  if (Fits(*Subject.Holds) == Fit::Never)
    return mismatch(Subject, IsPlain ? RuntimeError : TorchError,
                    text("so {0}() throws", Spelling),
                    adviseConversion(Subject, Wanted, Spelling));

  // An Optional suits: whether it is set is up to the values, not the types.
  std::vector<Type> Fitting = valuesOf(*Subject.Holds);
  erase_if(Fitting, [&](const Type &One) { return Fits(One) == Fit::Never; });
  if (none_of(Fitting,
              [&](const Type &One) { return Fits(One) == Fit::Always; }))
    return unproved(
        Run, makeTerm(Subject),
        Run.lostHere("the signature does not give its type", Cause::Probe));
  ScriptValue Narrowed = Subject;
  Narrowed.Origin = Run.Now;
  if (Fitting.size() == 1 && Fitting[0] != *Subject.Holds)
    Narrowed.Holds = Run.domain<ModelDomain>().Bound.intern(Fitting[0]);
  Attempt Result = attemptOn(Subject);
  Result.Result = makeTerm(Narrowed);
  return Result;
}

Attempt element(Frame &Run, const ScriptValue &Subject, const Datum &Key) {
  auto Part = [&](const Type &Held, const std::string &Which, bool IsItem) {
    ScriptValue Own = Subject;
    Own.Text = Symbol(text("{0} of {1}", Which, Subject.Text));
    Own.Holds = &Held;
    Own.IsItem |= IsItem;
    Own.Origin = Run.Now;
    if (Own.From == ScriptValue::Result)
      Own.From = ScriptValue::PartOfResult;
    Attempt Result = attemptOn(Subject);
    Result.Result = makeTerm(Own);
    return Result;
  };
  auto Unproved = [&](const char *Why) {
    return unproved(Run, makeTerm(Subject), Run.lostHere(Why, Cause::Probe));
  };
  const Type &Held = *Subject.Holds;
  if (auto Elements = tupleElements(Subject)) {
    const auto *Index = Key.as<Integer>();
    if (!Index) {
      Attempt Any =
          !Elements->empty() && all_of(*Elements,
                                       [&](const Type *One) {
                                         return *One == *Elements->front();
                                       })
              ? Part(*Elements->front(), "an element", false)
              : Unproved("the index is not known");
      Any.Doubt = Run.lostHere("the index is not known", Cause::Probe);
      return Any;
    }
    if (Index->Number >= 0 && size_t(Index->Number) < Elements->size())
      return Part(*(*Elements)[Index->Number],
                  text("element {0}", Index->Number), false);
    // A short tuple is kept inline, and libtorch tests that index itself.
    return mismatch(Subject, Elements->size() <= 3 ? TorchError : OutOfRange,
                    text("which has no element {0}", Index->Number),
                    text("it has {0}, counted from 0",
                         counted(Elements->size(), "element")));
  }
  if (Held.Is == Type::List)
    return Part(Held.Arguments[0], "an element", true);
  if (Held.Is != Type::Dict)
    return Unproved("the signature does not give its type");

  const auto *Name = Key.as<String>();
  if (!Name) {
    Attempt Any = Part(Held.Arguments[1], "a value", true);
    if (Subject.From == ScriptValue::Result && Subject.Callee->ResultKeys)
      Any.Doubt = Run.lostHere("the key is not known", Cause::Probe);
    return Any;
  }
  const std::vector<std::string> *Keys =
      Subject.From == ScriptValue::Result && Subject.Callee->ResultKeys
          ? &*Subject.Callee->ResultKeys
          : nullptr;
  if (!Keys || is_contained(*Keys, Name->Text.text())) {
    Attempt Found = Part(Held.Arguments[1], text("'{0}'", Name->Text), false);
    // Where the signature lists no keys, they are up to the values, not the
    // types.
    if (Keys && Run.domain<ModelDomain>().mayLoseKeys(Run, *Subject.Callee))
      Found.Doubt = Run.lostHere("the code may erase this key", Cause::Probe);
    return Found;
  }
  if (Run.domain<ModelDomain>().mayGainKeys(Run, *Subject.Callee))
    return Unproved("the code may add this key");
  std::optional<std::string> Nearest = nearestName(Name->Text.text(), *Keys);
  return mismatch(Subject, OutOfRange,
                  text("without the key '{0}'", Name->Text),
                  Nearest ? text("did you mean '{0}'?", *Nearest)
                          : "its keys are " + listInProse(*Keys));
}

} // namespace torch_tidy
