/// \file
/// Operators that give a tensor's elements other sizes, or another order.

#include "lib/tensors/Operators.h"
#include <numeric>

using namespace llvm;

namespace torch_tidy::tensors {
namespace {

/// A number of elements: Factor times each of Symbols.
struct Product {
  explicit Product(ArrayRef<Size> Sizes, bool HasRank = true) {
    if (!HasRank)
      Symbols.emplace_back();
    for (Size One : Sizes)
      if (One.is(-1))
        continue;
      else if (Size Larger = Size::of(Factor) * One; Larger.isKnown())
        Factor = Larger.Count;
      else
        Symbols.push_back(One.isKnown() ? Size{} : One);
  }

  /// Takes the symbols that they share out of both.
  void cancel(Product &Other) {
    erase_if(Symbols, [&](Size Own) {
      auto *Same =
          find_if(Other.Symbols, [&](Size Next) { return Next.isSameAs(Own); });
      if (Same == Other.Symbols.end())
        return false;
      Other.Symbols.erase(Same);
      return true;
    });
  }

  int64_t Factor = 1;
  SmallVector<Size, 2> Symbols;
};

} // namespace

/// Whether a dense tensor of \p From, laid out in \p Order, has a view of \p
/// To. No size of the view may span two runs of dimensions that are apart in
/// memory.
static bool hasView(ArrayRef<int64_t> From, ArrayRef<uint8_t> Order,
                    ArrayRef<int64_t> To) {
  SmallVector<uint8_t> InMemory(
      make_filter_range(Order, [&](uint8_t Axis) { return From[Axis] > 1; }));
  SmallVector<int64_t> Cuts{1};
  for (int64_t One : To)
    Cuts.push_back(Cuts.back() * One);
  int64_t Before = 1;
  const uint8_t *Previous = nullptr;
  for (auto [Axis, One] : enumerate(From)) {
    if (One == 1)
      continue;
    const uint8_t *Place = find(InMemory, Axis);
    if (Previous && Place != Previous + 1 && !is_contained(Cuts, Before))
      return false;
    Previous = Place;
    Before *= One;
  }
  return true;
}

/// A symbol is tried as 1, which is the most lenient, and as a prime.
static bool mayHaveView(const TensorType &T, ArrayRef<Size> Wanted) {
  return T.Order.empty() ||
         any_of(ArrayRef<int64_t>{1, 7}, [&](int64_t Supposed) {
           auto Fill = [&](ArrayRef<Size> Sizes,
                           SmallVectorImpl<int64_t> &Counts) {
             Size Total = Size::of(1);
             for (Size One : Sizes)
               Total = Total * Size::of(Counts.emplace_back(
                                   One.isKnown() ? One.Count : Supposed));
             return Total;
           };
           SmallVector<int64_t> From, To;
           return !Fill(T.Sizes, From).isSameAs(Fill(Wanted, To)) ||
                  hasView(From, T.Order, To);
         });
}

/// \p T with \p Sizes, and laid out as reshape() leaves it.
static TensorType reshaped(const TensorType &T, std::vector<Size> Sizes) {
  TensorType Result = T.resized(std::move(Sizes));
  return T.isContiguous() ? Result.contiguous() : Result;
}

static Arg reshape(Call &C) {
  TensorType T = C.tensor();
  if (C.has("dtype") || C["size"].Is == Arg::Int)
    return TensorType{};
  std::optional<std::vector<Size>> Wanted = C.sizes("size");
  if (C.tensor("size").HasRank)
    Wanted = C.tensor("size").Sizes;
  if (!Wanted || any_of(*Wanted, [](Size One) {
        return One.isKnown() && One.Count < 1 && !One.is(-1);
      }))
    return T.shapeless();
  auto IsFree = [](Size One) { return One.is(-1); };
  if (count_if(*Wanted, IsFree) > 1)
    return C.fail("can infer only one size, but is given -1 for several");

  auto Free = find_if(*Wanted, IsFree);
  Product Has(T.Sizes, T.HasRank), Needs(*Wanted);
  Has.cancel(Needs);
  bool IsOpen = Free != Wanted->end() || !Needs.Symbols.empty();
  if (Has.Symbols.empty() ? (IsOpen ? Has.Factor % Needs.Factor != 0
                                    : Has.Factor != Needs.Factor)
                          : !IsOpen && Needs.Factor % Has.Factor != 0)
    return C.fail(
        text("cannot give a tensor of {0} the sizes {1}",
             toString(T.Sizes, T.HasRank), toString(*Wanted)),
        "the number of elements must stay the same; one size may be -1");
  if (Free != Wanted->end())
    *Free = !Needs.Symbols.empty() || Has.Factor % Needs.Factor
                ? Size{}
                : std::accumulate(Has.Symbols.begin(), Has.Symbols.end(),
                                  Size::of(Has.Factor / Needs.Factor),
                                  std::multiplies<>());
  if (C.Name.starts_with("view") && !mayHaveView(T, *Wanted))
    return C.fail(
        text("cannot merge dimensions of {0} that are not adjacent in memory",
             toString(T.Sizes)),
        "use reshape(), or call contiguous() first");
  TensorType Result = reshaped(T, *Wanted);
  Result.HasRank = true;
  return Result;
}

static Arg flatten(Call &C) {
  TensorType T = C.tensor();
  std::optional<int64_t> Start = C.count("start_dim", 0),
                         End = C.count("end_dim", -1);
  std::optional<size_t> First = C.axis(T, Start), Last = C.axis(T, End);
  if (!First || !Last) {
    if (!Start || *Start < 0 || End != -1)
      return T.shapeless();
    return TensorType{T.Dtype, T.Where, true,
                      std::vector<Size>(std::min<int64_t>(*Start, 64) + 1)};
  }
  if (*First > *Last)
    return C.fail("is given a first dimension that comes after its last");
  std::vector<Size> Sizes = T.Sizes;
  for (size_t Axis = *First; Axis < *Last; ++Axis)
    Sizes[*Last] = Sizes[*Last] * Sizes[Axis];
  Sizes.erase(Sizes.begin() + *First, Sizes.begin() + *Last);
  return reshaped(T, Sizes);
}

static Arg unsqueeze(Call &C) {
  TensorType T = C.tensor();
  std::optional<int64_t> Dim = C["dim"].count();
  std::optional<size_t> Axis = C.axis(T, Dim, 1);
  if (!Axis)
    return Dim == 0 ? T : T.shapeless();
  T.Sizes.insert(T.Sizes.begin() + *Axis, Size::of(1));
  if (T.HasRank && T.Order.size() + 1 == T.rank()) {
    for (uint8_t &Other : T.Order)
      Other += Other >= *Axis;
    T.Order.insert(find(T.Order, *Axis + 1), *Axis);
  }
  return T;
}

static Arg squeeze(Call &C) {
  TensorType T = C.tensor();
  std::optional<size_t> Only = C.axis(T, C["dim"].count());
  if (C.has("dim") ? !Only : !T.HasRank)
    return T.shapeless();
  for (size_t Axis = T.rank(); Axis-- > 0;) {
    if (Only && Axis != Only)
      continue;
    if (!T.Sizes[Axis].isKnown())
      return TensorType{
          T.Dtype, T.Where, false, {T.Sizes.begin() + Axis + 1, T.Sizes.end()}};
    if (!T.Sizes[Axis].is(1))
      continue;
    T.Sizes.erase(T.Sizes.begin() + Axis);
    erase(T.Order, Axis);
    for (uint8_t &Other : T.Order)
      Other -= Other > Axis;
  }
  return T;
}

/// \p T with the dimension \p Axes[I] as its Ith.
static TensorType permuted(const TensorType &T, ArrayRef<size_t> Axes) {
  TensorType Result = T;
  for (auto [New, Old] : enumerate(Axes))
    Result.Sizes[New] = T.Sizes[Old];
  for (uint8_t &Axis : Result.Order)
    Axis = find(Axes, Axis) - Axes.begin();
  return Result;
}

static Arg permute(Call &C) {
  std::optional<std::vector<Size>> Dims = C.sizes("dims");
  if (!Dims)
    return C.tensor().shapeless();
  TensorType T = C.ranked(C.tensor(), Dims->size(), Dims->size());
  SmallVector<size_t> Axes;
  for (Size Dim : *Dims) {
    std::optional<size_t> Axis = C.axis(T, Arg::number(Dim).count());
    if (!Axis)
      return T.resized(std::vector<Size>(T.rank()));
    if (is_contained(Axes, *Axis))
      return C.fail(text("is given dimension {0} twice", *Axis));
    Axes.push_back(*Axis);
  }
  return permuted(T, Axes);
}

static Arg transpose(Call &C) {
  TensorType T = C.tensor();
  if (C.Name == "t" && T.rank() > 2)
    return C.fail(text("takes a tensor of rank 2 or less, but is given {0}",
                       toString(T.Sizes, T.HasRank)),
                  "use transpose()");
  if (C.Name == "t" && T.HasRank && T.rank() < 2)
    return T;
  std::optional<size_t> First = C.axis(T, C.count("first", 0)),
                        Second = C.axis(T, C.count("second", 1));
  if (!First || !Second)
    return T.resized(std::vector<Size>(T.rank()));
  SmallVector<size_t> Axes(T.rank());
  std::iota(Axes.begin(), Axes.end(), 0);
  std::swap(Axes[*First], Axes[*Second]);
  return permuted(T, Axes);
}

static Arg expand(Call &C) {
  const TensorType &T = C.tensor();
  std::optional<std::vector<Size>> Wanted = C.sizes("size");
  if (C.tensor("size").HasRank)
    Wanted = C.tensor("size").Sizes;
  if (!Wanted)
    return T.shapeless();
  bool Fits = Wanted->size() >= T.rank();
  std::string Asked = toString(*Wanted);
  for (size_t Back = 1; Back <= Wanted->size(); ++Back) {
    Size Old = T.HasRank && Back > T.rank() ? Size::of(1) : T.fromEnd(Back),
         &New = Wanted->end()[-Back];
    if (C.Name == "repeat")
      New = New * Old;
    else if (New.is(-1))
      New = Old;
    else
      Fits &= Old.is(1) || !Old.differsFrom(New);
  }
  if (!Fits)
    return C.fail(
        text("cannot take a tensor of {0} to {1}", toString(T.Sizes, T.HasRank),
             Asked),
        C.Name == "repeat"
            ? "give a count for each dimension"
            : "only a size of 1 can grow, and new dimensions come first");
  TensorType Result{T.Dtype, T.Where, true, *Wanted};
  return C.Name == "repeat" ? Result.contiguous() : Result;
}

static Arg same(Call &C) { return C.tensor(); }

constexpr uint8_t View = Operator::PlacesItself;

// clang-format off
constexpr Operator Rows[] = {
  {"view reshape view_as reshape_as", "self size", reshape, View},
  {"flatten", "self start_dim end_dim", flatten, View | Operator::MayAlias},
  {"unsqueeze", "self dim", unsqueeze, View},
  {"squeeze", "self dim", squeeze, View},
  {"permute", "self dims", permute, View},
  {"transpose swapaxes swapdims t", "self first second", transpose, View},
  {"expand expand_as repeat", "self size implicit", expand, View},
  {"detach alias data", "self", same, View},
};
// clang-format on

ArrayRef<Operator> views() { return Rows; }

} // namespace torch_tidy::tensors
