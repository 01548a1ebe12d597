#include "lib/tensors/Operators.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace torch_tidy::tensors {

bool isInPlace(StringRef Name) {
  if (Name.consume_front("operator"))
    return Name.ends_with("=") && !is_contained({"==", "!=", "<=", ">="}, Name);
  return (Name.ends_with("_") && !Name.ends_with("__")) || Name == "set_data" ||
         Name == "set_requires_grad";
}

bool reshapesInPlace(StringRef Name) {
  return isInPlace(Name) &&
         (Name.contains("squeeze") || Name.contains("resize") ||
          Name.starts_with("swap") ||
          is_contained({"t_", "transpose_", "as_strided_", "set_", "set_data"},
                       Name));
}

const Operator *findOperator(StringRef Name, bool IsFunctional) {
  static const StringMap<const Operator *> ByName = [] {
    StringMap<const Operator *> Index;
    for (ArrayRef<Operator> Rows :
         {factories(), views(), indexing(), pointwise(), reductions(),
          products(), layers(), losses()})
      for (const Operator &Row : Rows)
        for (StringRef Own : split(Row.Names, ' '))
          Index[Own] = &Row;
    return Index;
  }();
  if (const Operator *Row =
          ByName.lookup(IsFunctional ? ("F::" + Name).str() : Name.str()))
    return Row;
  return ByName.lookup(Name.drop_back(isInPlace(Name)));
}

void forEachTensor(Arg &Item, function_ref<void(TensorType &)> Visit) {
  if (Item.Is == Arg::Tensor)
    Visit(Item.Type);
  for (Arg &Inner : Item.Items)
    forEachTensor(Inner, Visit);
}

static void forEachTensor(Call &C, function_ref<void(TensorType &)> Visit) {
  for (Arg &Given : make_second_range(C.Arguments))
    forEachTensor(Given, Visit);
}

/// The device of the call's tensors, which it fails unless they share.
static Device sharedDevice(Call &C) {
  Device Shared = Device::Unknown;
  bool AreAllOnCpu = true;
  forEachTensor(C, [&](TensorType &T) {
    AreAllOnCpu &= T.Where == Device::Cpu;
    // A tensor of rank 0 on the CPU goes with any other.
    if (T.Where == Device::Unknown || (T.Where == Device::Cpu && !T.rank()))
      return;
    if (Shared != Device::Unknown && Shared != T.Where)
      C.fail(C.has("weight") && C.tensor("weight").Where != C.tensor().Where &&
                     C.tensor().Where != Device::Unknown
                 ? text("has its weights on {0}, but is given a tensor on {1}",
                        toString(C.tensor("weight").Where),
                        toString(C.tensor().Where))
                 : text("is given tensors on {0} and on {1}", toString(Shared),
                        toString(T.Where)),
             "move one with to(device); a module's to() moves it in place, and "
             "a tensor's returns a copy");
    Shared = T.Where;
  });
  return AreAllOnCpu && !C.HasUnknownOptions ? Device::Cpu : Shared;
}

/// \p Result must fit in the first argument, which keeps its type.
static TensorType writeBack(Call &C, const TensorType &Target,
                            const TensorType &Result) {
  bool Narrows =
      isIntegral(Target.Dtype) &&
      (isFloating(Result.Dtype) ||
       (Target.Dtype == ScalarType::Bool && isIntegral(Result.Dtype) &&
        Result.Dtype != ScalarType::Bool));
  if (Narrows)
    C.fail(text("gives {0}, which it cannot write to a tensor of {1}",
                toString(Result.Dtype), toString(Target.Dtype)),
           text("convert the tensor with to(torch::k{0}) first",
                toString(Result.Dtype)));
  if ((Target.HasRank && Result.rank() > Target.rank()) ||
      differAtEnd(Target, Result))
    C.fail(text("gives {0}, which it cannot write to a tensor of {1}",
                toString(Result.Sizes, Result.HasRank),
                toString(Target.Sizes, Target.HasRank)),
           "use the form that makes a new tensor");
  return Target;
}

Arg apply(const Operator &Row, Call &C, ArrayRef<Arg> Positional) {
  SmallVector<StringRef> Names;
  SplitString(Row.Parameters, Names);
  for (auto [Index, Given] : enumerate(Positional))
    if (Index < Names.size())
      C.set(Names[Index], Given);
    else if (Given.Is != Arg::None && !(Row.Traits & Operator::TakesAnyRest))
      return {};

  // ATen fills a tensor like the other with the number, and works on that.
  bool FillsFirst =
      is_contained({"operator-", "operator/", "operator%"}, C.Name) &&
      C["self"].isNumber() && C["other"].Is == Arg::Tensor;
  if (FillsFirst)
    C.set("self", C["other"]);
  TensorType Target = C.tensor();
  // These take the dtype of what they write to.
  if (C.Name == "cumsum_" || C.Name == "cumprod_")
    C.set("dtype", Arg::setting(Target.Dtype));
  bool IsAssumed = false;
  forEachTensor(C, [&](TensorType &T) {
    IsAssumed |= T.IsAssumed;
    // Autocast widens these for some operators, and narrows Float for others.
    if (C.Now.MayAutocast && bytesOf(T.Dtype) == 2 && isFloating(T.Dtype))
      T.Dtype = ScalarType::Unknown;
  });
  std::optional<Device> Shared;
  if (!(Row.Traits & Operator::PlacesItself))
    Shared = sharedDevice(C);

  StringRef Written = C.Name;
  bool Writes = isInPlace(Written);
  C.Name = Written.drop_back(Writes);
  Arg Result = Row.Rule(C);
  forEachTensor(Result, [&](TensorType &T) {
    constexpr size_t MostRank = 16;
    T.Where = Shared.value_or(T.Where);
    // Most operators make an exception of an empty tensor.
    if (T.rank() > MostRank || any_of(T.Sizes, [](Size One) {
          return One.isKnown() && One.Count < 1;
        }))
      T = T.shapeless();
    for (Size &One : T.Sizes)
      if (One.Symbol == Size::Nameless)
        One.Symbol = ++C.Now.LastSymbol;
    T.IsAssumed = IsAssumed;
  });
  if (Writes && !reshapesInPlace(Written))
    return writeBack(C, Target, Result.Type);
  if (FillsFirst)
    writeBack(C, Target, Result.Type);
  return C.Failure ? Arg() : Result;
}

} // namespace torch_tidy::tensors
