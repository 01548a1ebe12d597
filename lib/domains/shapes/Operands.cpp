#include "lib/domains/shapes/Operands.h"
#include "lib/domains/model/ScriptValues.h"
#include "lib/link/Operators.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace torch_tidy {

using tensors::Arg;
using tensors::Size;
using tensors::TensorType;

/// Symbols up to this are the operands', and rules number theirs after it.
constexpr int32_t MostSymbols = 1 << 20;

Value inFact(Frame &Run, const Value &Item) {
  if (Item.size() < 2)
    return Item;
  return Item.under(Run.Here.isPossible() ? Run.Here & Condition::actual()
                                          : Run.Here);
}

static std::optional<Condition> choiceIn(Frame &Run, const Value &Item) {
  Value Own = inFact(Run, Item);
  for (const Alternative &Next : Own) {
    if (Own.size() > 1)
      if (const Cause *Why = Run.Symbols.causeOf(
              Next.When.given(Run.Here & Condition::actual()));
          Why && Why->Is == Cause::Input)
        return Next.When;
    if (Next.Is.is<TensorHandle>()) {
      if (std::optional<Condition> Inner =
              choiceIn(Run, Run.load(Next.Is.parts()[0])))
        return Inner;
      continue;
    }
    for (const Value &Part : Next.Is.parts())
      if (std::optional<Condition> Inner = choiceIn(Run, Part))
        return Inner;
  }
  return std::nullopt;
}

static Value eachChoice(Frame &Run, ArrayRef<Value> All,
                        function_ref<Value()> Action, unsigned Left) {
  if (Left && Run.Here.isPossible())
    for (const Value &Item : All)
      if (std::optional<Condition> Choice = choiceIn(Run, Item))
        return Run.each(Value::truthOf(*Choice), [&](const Datum &) {
          return eachChoice(Run, All, Action, Left - 1);
        });
  return Action();
}

Value eachChoice(Frame &Run, ArrayRef<Value> All,
                 function_ref<Value()> Action) {
  constexpr unsigned MostChoices = 2;
  return eachChoice(Run, All, Action, MostChoices);
}

Arg join(const Arg &A, const Arg &B, bool KeepsSymbols) {
  if (A.Is != B.Is || A.Items.size() != B.Items.size() || A.Words != B.Words ||
      (A.Is == Arg::Tensor && !KeepsSymbols))
    return {};
  Arg Both = A;
  Both.Type = join(A.Type, B.Type);
  if (!A.Number.isSameAs(B.Number) || !(KeepsSymbols || A.Number.isKnown()))
    Both.Number = {};
  if (A.Real != B.Real)
    Both.Real.reset();
  for (auto [Own, Other] : zip(Both.Items, B.Items))
    Own = join(Own, Other, KeepsSymbols);
  return Both;
}

ScalarType scalarTypeFor(const CppType &T) {
  if (T.Is == CppType::Integer && T.Low == INT64_MIN)
    return ScalarType::Long;
  return StringSwitch<ScalarType>(T.Id.text())
      .Case("bool", ScalarType::Bool)
      .Case("unsigned char", ScalarType::Byte)
      .Case("signed char", ScalarType::Char)
      .Case("short", ScalarType::Short)
      .Case("int", ScalarType::Int)
      .Case("float", ScalarType::Float)
      .Case("double", ScalarType::Double)
      .Case("c10::Half", ScalarType::Half)
      .Case("c10::BFloat16", ScalarType::BFloat16)
      .Default(ScalarType::Unknown);
}

Operands::Operands(Frame &Run)
    : Run(Run), Shapes(Run.domain<ShapeDomain>()), Now(Shapes.settings(Run)) {
  Now.LastSymbol = MostSymbols;
}

// Reading.

Size Operands::sizeOf(const Datum &Number) {
  if (const auto *Known = Number.as<Integer>())
    return Size::of(Known->Number);
  if (!Number.is<Unknown>())
    return {};
  auto Index = int32_t(find(Symbols, Number) - Symbols.begin());
  if (size_t(Index) == Symbols.size())
    Symbols.push_back(Number);
  return {0, Index + 1};
}

/// The number of a Description is in a List, before the values of its symbols.
/// A number is what loops, members and busy functions know how to give up on.
static const Description *descriptionIn(Frame &Run, const Datum &Contents) {
  std::optional<ArrayRef<Value>> Parts = itemsOf(Contents);
  const Integer *Number =
      Parts && !Parts->empty() ? Parts->front().only<Integer>() : nullptr;
  return Number ? &Run.domain<ShapeDomain>().descriptionAt(Number->Number)
                : nullptr;
}

TensorType Operands::describe(const Datum &Contents) {
  const Description *Known = descriptionIn(Run, Contents);
  if (!Known || (Known->IsRegistered && Shapes.areWeightsAltered(Run)))
    return {};
  Read.push_back(Known);
  TensorType T = Known->Type;
  for (Size &One : T.Sizes)
    if (!One.isKnown()) {
      Value Held = inFact(Run, Contents.parts()[One.Symbol]);
      Size Own = Held.size() == 1 ? sizeOf(Held.begin()->Is) : Size{};
      One = Own.isKnown() ? Own : Size{One.Count, Own.Symbol};
    }
  return T;
}

TensorType Operands::tensor(const Value &Item) {
  std::optional<TensorType> All;
  for (const Alternative &Handle : inFact(Run, Item)) {
    if (!Handle.Is.is<TensorHandle>())
      return {};
    for (const Alternative &Contents :
         inFact(Run,
                Run.load(Handle.Is.parts()[0]).under(Run.Here & Handle.When))) {
      TensorType Own = describe(Contents.Is);
      All = All ? join(*All, Own) : Own;
    }
  }
  return All.value_or(TensorType());
}

Arg Operands::readNumber(const Datum &Item, const CppType &T) {
  Arg Number = T.Is == CppType::Real
                   ? Arg::Float
                   : Arg::number(sizeOf(Item),
                                 T.Is == CppType::Bool ? Arg::Bool : Arg::Int);
  Number.Real = realOf(Item);
  Number.Type.Dtype = scalarTypeFor(T);
  return Number;
}

static Arg tag(StringRef Words) {
  Arg Tag(Arg::Text);
  Tag.Words = Words.str();
  return Tag;
}

Arg Operands::readOne(const Datum &Item, const CppType &T) {
  const Program &Code = Run.Code;
  StringRef Class = T.Name.text();
  const auto *Number = Item.as<Integer>();
  if (const auto *Own = Item.as<Bundle>(); Own && Own->Names.empty()) {
    std::vector<Arg> Items;
    for (auto [Part, Id] : zip(Item.parts(), Own->Types))
      Items.push_back(read(Part, Code.type(Id)));
    if (!Own->IsSlice)
      return Items.empty() ? Arg::None : Items.front();
    Arg Slice(Arg::Slice);
    Slice.Items = std::move(Items);
    Slice.Items.resize(3, Arg::None);
    return Slice;
  }
  if (Item.is<Boxed>() && !Item.parts().empty()) {
    Type::Kind Is = Item.as<Boxed>()->Holds->Is;
    return Is == Type::Tensor ? Arg(tensor(Item.parts()[0]))
           : Is == Type::Int || Is == Type::Bool
               ? read(Item.parts()[0],
                      Code.type(Symbol(Is == Type::Int ? "long" : "bool")))
               : Arg();
  }
  if (Class.ends_with("::nullopt_t") ||
      (Item.is<Null>() && T.Is == CppType::Record))
    return Arg::None;
  if (Code.findBase(T, "at::TensorBase"))
    return tensor(Item);
  if (Class == "c10::ScalarType" || Class == "caffe2::TypeMeta")
    return Arg::setting(scalarTypeOf(Number ? Number->Number : -1));
  if (Class == "c10::DeviceType" || Class == "c10::Device")
    return Arg::setting(ScalarType::Unknown,
                        Item.is<KnownDevice>()
                            ? Item.as<KnownDevice>()->Is
                            : tensors::deviceOf(Number ? Number->Number : -1));
  if (Class.starts_with("torch::enumtype::") ||
      Class == "at::indexing::EllipsisIndexType")
    return tag(Class.starts_with("at") ? "..." : unqualified(Class));
  if (is_contained({CppType::Bool, CppType::Character, CppType::Integer,
                    CppType::Enum, CppType::Real},
                   T.Is))
    return readNumber(Item, T);
  if (const auto *Words = Item.as<String>())
    return tag(Words->Text.text());

  const CppType &Inner = Code.argument(T);
  std::optional<ArrayRef<Value>> Items = itemsOf(Item);
  if (Class.ends_with("::optional"))
    return Items && Items->size() == 1 ? read(Items->front(), Inner) : Arg();
  Arg All(Items ? Arg::List : Arg::Unknown);
  All.Type.Dtype = scalarTypeFor(Inner);
  for (const Value &One : Items.value_or(ArrayRef<Value>()))
    All.Items.push_back(read(One, Class == "std::tuple"
                                      ? Code.argument(T, All.Items.size())
                                      : Inner));
  return All;
}

Arg Operands::read(const Value &Item, const CppType &T) {
  std::optional<Arg> All;
  for (const Alternative &Next : inFact(Run, Item)) {
    Arg Own = readOne(Next.Is, T);
    All = All ? join(*All, Own) : Own;
  }
  return All.value_or(Arg());
}

void Operands::readOptions(const Value &Options, tensors::Call &Made) {
  Value Own = inFact(Run, Options);
  const auto *Known = Own.only<Bundle>();
  Made.HasUnknownOptions |= !Known;
  if (Known)
    for (auto [Name, Id, Part] :
         zip(Known->Names, Known->Types, Own.begin()->Is.parts()))
      Made.set(Name.text(), read(Part, Run.Code.type(Id)));
}

// Writing.

Value Operands::valueOf(Size Number) {
  if (Number.isKnown())
    return Integer{Number.Count};
  if (Number.Symbol > 0 && size_t(Number.Symbol) <= Symbols.size())
    return Symbols[Number.Symbol - 1];
  return Run.Symbols.fresh(
      Run.lostHere("it is the size of a tensor", Cause::Data), {0, INT64_MAX});
}

static bool looksAlike(const TensorType &A, const TensorType &B) {
  return A.Dtype == B.Dtype && A.Where == B.Where && A.HasRank == B.HasRank &&
         (B.Order.empty() || A.Order == B.Order) &&
         std::equal(A.Sizes.begin(), A.Sizes.end(), B.Sizes.begin(),
                    B.Sizes.end(), [](Size X, Size Y) {
                      return X.isKnown() ? X.isSameAs(Y) : !Y.isKnown();
                    });
}

Value Operands::contentsFor(TensorType T, StringRef By, bool IsRegistered) {
  constexpr size_t MostSteps = 6;
  std::vector<Value> Parts(1);
  for (Size &One : T.Sizes)
    if (!One.isKnown()) {
      Parts.push_back(valueOf(One));
      One.Symbol = int32_t(Parts.size() - 1);
    }
  std::vector<Shaping> History =
      Read.empty() ? std::vector<Shaping>() : Read.front()->History;
  if (History.empty() || !looksAlike(History.back().Type, T))
    History.push_back({Run.Now, Symbol(By), T});
  if (History.size() > MostSteps)
    History.erase(History.begin() + 1);
  if (looksAlike(T, {}))
    History.clear();
  Parts[0] = Integer{
      Shapes.numberOf({std::move(T), std::move(History), IsRegistered})};
  return makeTerm(List{}, std::move(Parts));
}

Value Operands::make(const TensorType &T, StringRef By, const Value &Alias) {
  constexpr size_t MostAliases = 4;
  std::vector<Value> Cells{
      Run.allocate(contentsFor(T, By, /*IsRegistered=*/false))};
  for (const Alternative &Next : inFact(Run, Alias))
    if (Next.Is.is<TensorHandle>())
      for (const Value &Cell : Next.Is.parts())
        if (Cells.size() <= MostAliases)
          Cells.push_back(Cell);
  return makeTerm(TensorHandle{}, std::move(Cells));
}

Value Operands::make(const Arg &Result, const CppType &T, StringRef By,
                     const Value &Alias) {
  const Program &Code = Run.Code;
  if (Code.findBase(T, "at::TensorBase"))
    return make(Result.Is == Arg::Tensor ? Result.Type : TensorType(), By,
                Alias);
  bool IsTuple = T.Name.text() == "std::tuple";
  if (Result.Is != Arg::List ||
      (IsTuple ? T.Arguments.size() != Result.Items.size()
               : T.Name.text() != "std::vector"))
    return Run.unknown(
        T, Run.lostHere("it is computed from tensors", Cause::Data));
  std::vector<Value> Items;
  Items.reserve(Result.Items.size());
  for (auto [Index, Item] : enumerate(Result.Items))
    Items.push_back(make(Item, Code.argument(T, IsTuple ? Index : 0), By));
  return makeTerm(List{}, std::move(Items));
}

static bool isRegistered(Frame &Run, const Value &Cell) {
  return any_of(Run.load(Cell), [&](const Alternative &Next) {
    const Description *Known = descriptionIn(Run, Next.Is);
    return Known && Known->IsRegistered;
  });
}

void Operands::change(const Value &Tensor, const TensorType &T, StringRef By) {
  Run.each(Tensor, [&](const Datum &One) -> Value {
    if (!One.is<TensorHandle>())
      return {};
    for (const Value &Cell : One.parts())
      Run.store(Cell,
                contentsFor(&Cell == One.parts().data() ? T : TensorType(), By,
                            isRegistered(Run, Cell)));
    return {};
  });
}

void markRegistered(Frame &Run, const Value &Tensor) {
  Run.each(Tensor, [&](const Datum &One) -> Value {
    if (!One.is<TensorHandle>())
      return {};
    const Value &Cell = One.parts()[0];
    Run.store(Cell,
              Run.each(Run.load(Cell), [&](const Datum &Contents) -> Value {
                const Description *Old = descriptionIn(Run, Contents);
                if (!Old)
                  return Contents;
                std::vector<Value> Parts = Contents.parts();
                Parts[0] = Integer{Run.domain<ShapeDomain>().numberOf(
                    {Old->Type, Old->History, true})};
                return Contents.withParts(std::move(Parts));
              }));
    return {};
  });
}

void forgetType(Frame &Run, const Value &Tensor, StringRef By) {
  ShapeDomain &Shapes = Run.domain<ShapeDomain>();
  for (const Alternative &Next : inFact(Run, Tensor))
    // One that is not followed may be a weight that a module has handed out.
    if (const Cause *Why = Run.causeOf(Next.Is);
        !Next.Is.is<TensorHandle>() && Why && Why->Is != Cause::Input)
      Shapes.alterWeights(Run, /*MayResize=*/By.starts_with("set_") ||
                                   By.starts_with("resize"));
  for (const Alternative &Next : inFact(Run, Tensor))
    if (Next.Is.is<TensorHandle>())
      for (const Alternative &Old : Run.load(Next.Is.parts()[0]))
        if (const Description *Known = descriptionIn(Run, Old.Is);
            Known && Known->IsRegistered && !Known->History.empty())
          Shapes.noteResized(Known->History.front().At);
  Operands(Run).change(Tensor, {}, By);
}

Fault Operands::faultOf(StringRef Subject,
                        const tensors::Mismatch &Wrong) const {
  Fault Why{Symbol(TensorMismatch), Symbol("c10::Error")};
  Why.Before = text("{0} {1}", Subject, Wrong.Problem);
  Why.Advice = Wrong.Advice;
  Why.IsRisk = IsAssumed;
  for (const Description *Given : Read) {
    Why.IsRisk |= Given->Type.IsAssumed;
    for (const Shaping &Step : Given->History) {
      Note Own{Step.At.where(),
               text("{0} gives {1}", Step.By, toString(Step.Type))};
      if (Own.Where.isValid() && !Given->IsRegistered &&
          none_of(Why.Steps, [&](const Note &Other) {
            return Other.Where == Own.Where && Other.Message == Own.Message;
          }))
        Why.Steps.push_back(std::move(Own));
    }
  }
  if (Why.IsRisk)
    Why.Steps.push_back({Run.Now.where(),
                         "this holds unless a checkpoint, or code that is not "
                         "followed, has given the weights other sizes"});
  return Why;
}

} // namespace torch_tidy
