#include "lib/tensors/Script.h"
#include "lib/formats/torchscript/ScriptText.h"
#include "lib/tensors/Operators.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torch_tidy::tensors {
namespace {

/// Past either of these, the result is unknown.
constexpr int64_t MostBytes = 1 << 20;
constexpr unsigned MostDepth = 200;

/// What an expression gives: data, a module, or the name of a function.
struct Item {
  Arg Data;
  const Definition *Class = nullptr;
  const Saved *State = nullptr;
  std::string Path; ///< Of a module, or of a function.
  const Method *Bound =
      nullptr; ///< Of the module, if it is one of its methods.
};
using Scope = StringMap<Item>;

class Runner {
public:
  Runner(const Signature &Model, Placement Placed, Settings &Now)
      : Model(Model), Placed(Placed), Now(Now) {}

  Item member(const Item &Owner, StringRef Name) {
    std::string Path =
        Owner.Path.empty() ? Name.str() : Owner.Path + "." + Name.str();
    if (size_t Index = 0; Owner.Path == "CONSTANTS" && !Owner.Class)
      return {Name.consume_front("c") && !Name.getAsInteger(10, Index) &&
                      Index < Model.Constants.size()
                  ? dataOf(Model.Constants[Index], /*Moves=*/false)
                  : Arg()};
    if (!Owner.Class)
      return {{}, nullptr, nullptr, Owner.Path.empty() ? "" : Path};
    if (const Method *Own = Owner.Class->findMethod(Name))
      return {{}, Owner.Class, Owner.State, Owner.Path, Own};
    const Attribute *Declared = Owner.Class->findAttribute(Name);
    const Saved *Held = Declared ? Owner.State->find(Name) : nullptr;
    if (!Held)
      return {};
    if (const Definition *Class = Model.find(Declared->Holds);
        Class && Class->Is == Definition::Module)
      return {{}, Class, Held, Path};
    if (Declared->IsAssigned && Declared->Is == Attribute::Plain)
      return {};
    return {dataOf(*Held, Declared->Is == Attribute::Parameter ||
                              Declared->Is == Attribute::Buffer)};
  }

  Arg run(const Item &Callee, ArrayRef<Arg> Arguments) {
    Scope Names{{"self", {{}, Callee.Class, Callee.State, Callee.Path}}};
    for (auto [Index, Parameter] : enumerate(Callee.Bound->Parameters))
      Names[Parameter.Name] = {Index < Arguments.size() ? Arguments[Index]
                                                        : Arg()};
    SaveAndRestore Inside(Within, Callee.Path);
    for (StringRef Step : Callee.Bound->Steps) {
      if (Step.consume_front("return "))
        return evaluate(Step, Names).Data;
      auto [Left, Right] = Step.split(" = ");
      Item Result = evaluate(Right, Names);
      std::vector<StringRef> Targets = splitItems(Left);
      for (auto [Index, Target] : enumerate(Targets))
        Names[Target] =
            !Left.contains(',')
                ? Result
                : Item{Result.Data.Is == Arg::List &&
                               Result.Data.Items.size() == Targets.size()
                           ? Result.Data.Items[Index]
                           : Arg()};
    }
    return {};
  }

  bool hasStopped() const {
    return Fuel < 0 || Outcome.Failure || Outcome.MayReshapeArguments;
  }

  ScriptOutcome Outcome;

private:
  Arg dataOf(const Saved &Held, bool Moves) const {
    if (Held.Is != Saved::Tensor)
      return Held.Is == Saved::None && Moves ? Arg::None : Arg::Unknown;
    TensorType T{Moves ? Placed.Dtype.value_or(Held.Dtype) : Held.Dtype};
    if (Moves)
      T.Where =
          Placed.Where.value_or(Held.IsOnGpu ? Device::Unknown : Device::Cpu);
    // An empty one is a placeholder, which some code resizes.
    T.HasRank = !is_contained(Held.Sizes, 0);
    if (T.HasRank)
      append_range(T.Sizes, map_range(Held.Sizes, Size::of));
    return T;
  }

  /// Removes the bracket that starts \p Text, and returns what is in it.
  static StringRef takeBracket(StringRef &Text) {
    size_t End =
        findOutside(Text.drop_front(), Text.front() == '(' ? ')' : ']');
    StringRef Inside = Text.drop_front().take_front(End);
    Text = Text.substr(Inside.size() + 2);
    return Inside;
  }

  static Item literal(StringRef Text) {
    int64_t Whole = 0;
    double Real = 0;
    Arg Data;
    if (!Text.getAsInteger(10, Whole)) {
      Data = Arg::number(Size::of(Whole));
      Data.Real = double(Whole);
    } else if (Text == "True" || Text == "False") {
      Data = Arg::number(Size::of(Text == "True"), Arg::Bool);
    } else if (Text == "None") {
      Data.Is = Arg::None;
    } else if (std::optional<std::string> Words = unquote(Text)) {
      Data.Is = Arg::Text;
      Data.Words = *Words;
    } else if (!isName(Text) && !Text.getAsDouble(Real)) {
      Data.Is = Arg::Float;
    }
    return {Data};
  }

  Item evaluate(StringRef Text, Scope &Names) {
    SaveAndRestore Deeper(Depth, Depth + 1);
    Fuel -= Depth > MostDepth ? MostBytes : int64_t(Text.size());
    if (hasStopped() || Text.empty())
      return {};
    Item Result = literal(Text);
    if (Result.Data.Is != Arg::Unknown)
      return Result;
    if (Text.front() == '(' || Text.front() == '[') {
      bool IsList = Text.front() == '[';
      StringRef Inside = takeBracket(Text);
      if (!IsList && findOutside(Inside, ',') == StringRef::npos) {
        Result = evaluate(Inside, Names);
      } else {
        Result.Data.Is = Arg::List;
        for (StringRef Part : splitItems(Inside))
          Result.Data.Items.push_back(evaluate(Part, Names).Data);
      }
    } else {
      StringRef Name = takeToken(Text);
      Result = Names.contains(Name) ? Names[Name]
                                    : Item{{}, nullptr, nullptr, Name.str()};
    }
    while (!Text.empty())
      if (Text.consume_front(".")) {
        Result = member(Result, takeToken(Text));
      } else if (Text.front() == '(') {
        Result = call(Result, splitItems(takeBracket(Text)), Names);
      } else if (Text.front() == '[') {
        std::optional<int64_t> Index =
            evaluate(takeBracket(Text), Names).Data.count();
        std::vector<Arg> Items = std::move(Result.Data.Items);
        auto Count = int64_t(Items.size());
        Result = {Index && *Index >= -Count && *Index < Count
                      ? Items[(*Index + Count) % Count]
                      : Arg()};
      } else {
        return {};
      }
    return Result;
  }

  Item call(const Item &Callee, ArrayRef<StringRef> Written, Scope &Names) {
    StringRef Name = Callee.Class ? "" : StringRef(Callee.Path);
    if (Name == "getattr" && Written.size() == 2)
      return member(evaluate(Written[0], Names),
                    unquote(Written[1]).value_or(""));
    if ((Name == "annotate" || Name == "unchecked_cast") && Written.size() == 2)
      return evaluate(Written[1], Names);

    bool IsFunctional = Name.consume_front("__torch__.torch.nn.functional.");
    bool IsOperator = IsFunctional || Name.consume_front("torch.");
    Call Made(IsFunctional ? Name.ltrim('_') : Name, Now);
    std::vector<Arg> Positional;
    for (StringRef One : Written)
      if (auto [Key, Rest] = One.split('='); isName(Key) && !Rest.empty())
        Made.set(Key, evaluate(Rest, Names).Data);
      else
        Positional.push_back(evaluate(One, Names).Data);
    if (Callee.Bound && !Callee.Bound->Steps.empty())
      return {run(Callee, Positional)};

    // What is not followed may change a list or a tensor that it is given.
    Outcome.MayReshapeArguments |= IsOperator && reshapesInPlace(Name);
    const Operator *Row =
        IsOperator ? findOperator(Made.Name, IsFunctional) : nullptr;
    bool Reads =
        Row ||
        is_contained({"size", "dim", "len", "int", "ops.prim.NumToTensor"},
                     Name) ||
        Name.starts_with("ops.prim.");
    for (StringRef One : Written)
      if (auto Given = Names.find(One); Given != Names.end() && !Reads) {
        // Another name for the list would keep its old items.
        if (Given->second.Data.Is == Arg::List)
          for (Item &Other : make_second_range(Names))
            Other.Data = Other.Data.Is == Arg::List ? Arg() : Other.Data;
        else if (!IsOperator)
          Given->second.Data = {};
      }
    if (hasStopped() || Positional.empty())
      return {};
    return {Row ? operate(*Row, Made, Positional, IsFunctional)
                : ask(Name, Positional)};
  }

  static Arg ask(StringRef Name, ArrayRef<Arg> Given) {
    if (Name == "int" || Name == "ops.prim.NumToTensor")
      return Given[0].Is == Arg::Int ? Given[0] : Arg();
    const TensorType &T = Given[0].Type;
    if (Name != "size" || Given[0].Is != Arg::Tensor)
      return {};
    Settings Unused;
    if (Given.size() > 1) {
      std::optional<size_t> Axis = Call(Name, Unused).axis(T, Given[1].count());
      return Arg::number(Axis ? T.Sizes[*Axis] : Size{});
    }
    Arg Sizes(T.HasRank ? Arg::List : Arg::Unknown);
    for (Size One : T.HasRank ? ArrayRef(T.Sizes) : ArrayRef<Size>())
      Sizes.Items.push_back(Arg::number(One));
    return Sizes;
  }

  Arg operate(const Operator &Row, Call &Made, MutableArrayRef<Arg> Positional,
              bool IsFunctional) {
    // Numbers, strings and lists have operators of these names too, and
    // Python's losses have other parameters than those of C++.
    bool HasTensor = is_contained(make_pointer_range(factories()), &Row);
    for (Arg &Given : Positional)
      forEachTensor(Given, [&](TensorType &) { HasTensor = true; });
    bool IsOfList = Positional[0].Is == Arg::List &&
                    StringRef(Row.Parameters).starts_with("self");
    if (!HasTensor || IsOfList ||
        (IsFunctional && is_contained(make_pointer_range(losses()), &Row)))
      return {};
    StringRef Name = Made.Name;
    Arg Result = apply(Row, Made, Positional);
    Outcome.Failure = Made.Failure;
    if (Outcome.Failure)
      Outcome.Culprit = Within.empty() ? text("its {0}()", Name.ltrim('_'))
                        : Made.has("weight")
                            ? text("its '{0}'", Within)
                            : text("{0}() in its '{1}'", Name, Within);
    return Result;
  }

  const Signature &Model;
  Placement Placed;
  Settings &Now;
  std::string Within;
  int64_t Fuel = MostBytes;
  unsigned Depth = 0;
};

} // namespace

ScriptOutcome runScript(const Signature &Model, StringRef Path,
                        ArrayRef<Arg> Arguments, Placement Placed,
                        Settings &Now) {
  Runner Steps(Model, Placed, Now);
  Item Callee{{}, &Model.root(), &Model.Contents};
  for (StringRef Name : split(Path, '.'))
    Callee = Steps.member(Callee, Name);
  Arg Result = Callee.Bound ? Steps.run(Callee, Arguments) : Arg();
  if (!Steps.hasStopped())
    Steps.Outcome.Result = std::move(Result);
  return std::move(Steps.Outcome);
}

} // namespace torch_tidy::tensors
