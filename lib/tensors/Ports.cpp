#include "lib/tensors/Ports.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CheckedArithmetic.h"
#include <set>

using namespace llvm;

namespace torch_tidy::tensors {

using Count = std::optional<int64_t>;

static Count countOf(Size One) {
  return One.isKnown() ? Count(One.Count) : std::nullopt;
}

static Count productOf(ArrayRef<Count> Factors) {
  Count Total = 1;
  for (Count Factor : Factors)
    Total = Total && Factor ? checkedMul(*Total, *Factor) : std::nullopt;
  return Total;
}

static std::string sizesOf(const Port &Wanted) {
  return text("[{0}]", llvm::join(map_range(*Wanted.Sizes, rangeOf), ", "));
}

static Misfit otherSizes(const Port &Wanted, const TensorType &Given,
                         std::string Advice, bool IsRisk = false) {
  return {{text("takes {0}, but is given {1}", sizesOf(Wanted),
                toString(Given.Sizes, Given.HasRank)),
           std::move(Advice)},
          IsRisk};
}

/// The strides of a contiguous tensor, and its number of elements.
static std::set<Count> boundariesOf(ArrayRef<Count> Sizes) {
  std::set<Count> All;
  for (size_t Axis = 0; Axis <= Sizes.size(); ++Axis)
    All.insert(productOf(Sizes.drop_front(Axis)));
  return All;
}

bool PortFitter::mayBeReshaped(const Port &Wanted,
                               const TensorType &Given) const {
  if (How != Intake::Trusted)
    return false;
  // Compiled code asks only for the sizes that it takes symbols from.
  size_t Asked = 0;
  SmallVector<Count> Own;
  for (const Extent &Size : *Wanted.Sizes) {
    Own.push_back(Size.isStatic() ? Count(Size.Min)
                  : Size.Related  ? countOf(sizeFor(*Size.Related))
                                  : std::nullopt);
    if (!Size.isStatic() &&
        !(Size.Related && Symbols.count(Size.Related->Symbol)))
      Asked = Own.size();
  }
  auto Other = to_vector(map_range(Given.Sizes, countOf));
  auto MayBe = [](Count A, Count B) { return !A || !B || A == B; };
  if (Asked > Other.size() ||
      !std::equal(Own.begin(), Own.begin() + Asked, Other.begin(), MayBe))
    return false;
  ArrayRef<Count> Fixed = ArrayRef(Own).drop_front(Asked),
                  Rest = ArrayRef(Other).drop_front(Asked);
  if (!productOf(Fixed) || !productOf(Rest))
    return Fixed.size() != Rest.size();
  // Dimensions may be merged or split, but to reorder them mixes up the values.
  std::set<Count> A = boundariesOf(Fixed), B = boundariesOf(Rest);
  return productOf(Fixed) == productOf(Rest) &&
         (set_is_subset(A, B) || set_is_subset(B, A));
}

/// Whether the bytes of \p Given can mean the same when read as \p Wanted.
static bool mayReadAlike(ScalarType Wanted, const TensorType &Given) {
  if (!isIntegral(Wanted) || !isIntegral(Given.Dtype))
    return false;
  return bytesOf(Wanted) == bytesOf(Given.Dtype) ||
         (Given.HasRank && Given.elements().is(1) &&
          bytesOf(Wanted) < bytesOf(Given.Dtype));
}

std::optional<Misfit> PortFitter::fitRank(const Port &Wanted,
                                          const TensorType &Given) {
  size_t Rank = Wanted.Sizes->size();
  if (Given.HasRank ? Given.rank() == Rank : Given.rank() <= Rank)
    return std::nullopt;
  return otherSizes(
      Wanted, Given,
      text("it needs {0}; {1}() changes that", counted(Rank, "dimension"),
           How != Intake::Trusted ? "make_tensor_ptr"
           : Given.rank() < Rank  ? "unsqueeze"
                                  : "squeeze"),
      Given.HasRank ? mayBeReshaped(Wanted, Given) : How == Intake::Trusted);
}

std::optional<Misfit> PortFitter::fitSizes(const Port &Wanted,
                                           const TensorType &Given) {
  ArrayRef<Extent> Own = ArrayRef(*Wanted.Sizes).take_back(Given.rank());
  for (auto [Size, One] : zip(Own, Given.Sizes))
    if (Size.isStatic() && One.isKnown() && One.Count != Size.Min)
      return otherSizes(Wanted, Given,
                        "export the model with a Dim there, if it must vary",
                        How == Intake::Resized || !Given.HasRank ||
                            mayBeReshaped(Wanted, Given));
  Count Capacity = productOf(to_vector(
            map_range(Own, [](auto &Size) { return Count(Size.Max); }))),
        Elements = productOf(to_vector(map_range(Given.Sizes, countOf)));
  if (How == Intake::Copied && Given.HasRank && Capacity &&
      none_of(Own, [](auto &Size) { return Size.Max == Extent::Unbounded; }) &&
      Elements > Capacity)
    return otherSizes(Wanted, Given,
                      text("it has room for {0} elements", *Capacity));
  return std::nullopt;
}

std::optional<Misfit> PortFitter::fitStrides(const Port &Wanted,
                                             const TensorType &Given) {
  auto Sizes = to_vector(map_range(Given.Sizes, countOf));
  Port Actual{
      Saved::Tensor, {}, std::vector<Extent>(Sizes.size()), Given.Order};
  for (auto [Axis, Size, Own, Other] :
       enumerate(Sizes, stridesFor(Wanted, Sizes), stridesFor(Actual, Sizes))) {
    if (Size > 1 && Own && Other && Own != Other && !is_contained(Sizes, 0))
      return Misfit{
          {text("takes a stride of {0} in dimension {1}, but is given {2}",
                *Own, Axis, *Other),
           Given.isContiguous()
               ? "it was exported with another layout, such as channels_last"
               : "call contiguous() first, or export it with this layout"},
          /*IsRisk=*/Wanted.Serves == Port::Operand || Own == 0};
    IsProved &= Size == 1 || (Own && Own == Other) ||
                (!Given.Order.empty() && Given.Order == Wanted.Order);
  }
  return std::nullopt;
}

Size PortFitter::sizeFor(const Relation &Formula) const {
  auto Known = Symbols.find(Formula.Symbol);
  if (Known == Symbols.end())
    return {};
  const auto &[Base, Given, Where] = Known->second;
  if (Formula.Factor == Base.Factor && Formula.Offset == Base.Offset)
    return Given;
  int64_t Multiple = Given.Count - Base.Offset;
  return Given.isKnown() && Multiple % Base.Factor == 0 && isInt<31>(Multiple)
             ? Size::of(Multiple / Base.Factor * Formula.Factor +
                        Formula.Offset)
             : Size{};
}

std::optional<Misfit> PortFitter::fitRelations(const Port &Wanted,
                                               const TensorType &Given,
                                               StringRef Name) {
  for (auto [Axis, Own, One] : enumerate(*Wanted.Sizes, Given.Sizes)) {
    if (!Own.Related)
      continue;
    auto [First, IsNew] = Symbols.try_emplace(
        Own.Related->Symbol,
        Source{*Own.Related, One, text("dimension {0} of {1}", Axis, Name)});
    if (IsNew && One.isKnown() &&
        (One.Count - Own.Related->Offset) % Own.Related->Factor)
      return Misfit{{text("takes a size of the form {0} in dimension {1}, but "
                          "is given {2}",
                          toString(*Own.Related), Axis, One.Count)},
                    /*IsRisk=*/true};
    Size Needed = sizeFor(*Own.Related);
    // What is too long is cut short, and what is too short is read past.
    if (Needed.differsFrom(One))
      return Misfit{{text("takes {0} in dimension {1}, as {2} is {3}, but is "
                          "given {4}",
                          Needed.Count, Axis, First->second.Where,
                          First->second.Given.Count, One.Count)},
                    /*IsRisk=*/One.Count > Needed.Count};
    IsProved &= IsNew ? One.isKnown() || Own.Related->Factor == 1
                      : Needed.isSameAs(One);
  }
  return std::nullopt;
}

std::optional<Misfit> PortFitter::fitRanges(const Port &Wanted,
                                            const TensorType &Given) {
  for (auto [Own, One] : zip(*Wanted.Sizes, Given.Sizes)) {
    if (One.isKnown() && (One.Count < Own.Min || One.Count > Own.Max))
      return otherSizes(Wanted, Given,
                        "it was compiled for that range alone; export it with "
                        "a wider Dim",
                        /*IsRisk=*/true);
    IsProved &= One.isKnown() || (!Own.Min && Own.Max == Extent::Unbounded);
  }
  return std::nullopt;
}

std::optional<Misfit> PortFitter::fit(const Port &Wanted,
                                      const TensorType &Given, StringRef Name) {
  Device Where = deviceCalled(deviceOf(Entry, Wanted));
  IsProved &= bytesOf(Given.Dtype) && Wanted.Dtype == Given.Dtype &&
              Wanted.Sizes && Given.HasRank && Where == Given.Where &&
              Where != Device::Unknown;
  std::optional<Misfit> Found;
  if (Wanted.Dtype != Given.Dtype && bytesOf(Wanted.Dtype) &&
      bytesOf(Given.Dtype))
    Found = Misfit{
        {text("takes {0}, but is given {1}", toString(Wanted.Dtype),
              toString(Given.Dtype)),
         text(How == Intake::Trusted
                  ? "nothing converts it: call to(torch::k{0}) first"
                  : "make it from data of that type, with ScalarType::{0}",
              toString(Wanted.Dtype))},
        /*IsRisk=*/How == Intake::Trusted && mayReadAlike(Wanted.Dtype, Given)};
  else if (Where != Given.Where && Where != Device::Unknown &&
           Given.Where != Device::Unknown)
    Found = Misfit{{text("takes a tensor on {0}, but is given one on {1}",
                         toString(Where), toString(Given.Where)),
                    "move it with to() first"}};
  // The surest fault is the one to report.
  auto Add = [&](std::optional<Misfit> More) {
    if (More && (!Found || (Found->IsRisk && !More->IsRisk)))
      Found = std::move(More);
  };
  std::optional<Misfit> OtherShape;
  if (Wanted.Sizes)
    OtherShape = fitRank(Wanted, Given);
  if (Wanted.Sizes && !OtherShape)
    OtherShape = fitSizes(Wanted, Given);
  Add(OtherShape);
  if (Wanted.Sizes && Given.HasRank && !OtherShape) {
    Add(fitRelations(Wanted, Given, Name));
    Add(fitStrides(Wanted, Given));
    Add(fitRanges(Wanted, Given));
  } else if (Wanted.Sizes) {
    for (const Extent &Own : *Wanted.Sizes)
      if (Own.Related)
        Symbols.try_emplace(Own.Related->Symbol);
  }
  if (Found)
    Found->IsRisk |= Wanted.Serves == Port::Unused;
  return Found;
}

TensorType PortFitter::typeOf(const Port &Output) const {
  TensorType T{Output.Dtype,
               Entry.Device == "cpu" ? Device::Cpu : Device::Unknown,
               Output.Sizes.has_value()};
  if (Output.Sizes)
    for (const Extent &Own : *Output.Sizes)
      T.Sizes.push_back(Own.isStatic() ? Size::of(Own.Min)
                        : Own.Related  ? sizeFor(*Own.Related)
                                       : Size{});
  return T;
}

} // namespace torch_tidy::tensors
