/// \file
/// Operators that take parts of a tensor, or put tensors together.

#include "lib/tensors/Operators.h"

using namespace llvm;

namespace torch_tidy::tensors {

/// A longer list of pieces is not followed.
constexpr int64_t MostPieces = 64;

static void checkIndex(Call &C, Size Length, const Arg &Index) {
  if (std::optional<int64_t> At = Index.count();
      At && Length.isKnown() && (*At >= Length.Count || *At < -Length.Count))
    C.fail(text("is given index {0} of a dimension of size {1}", *At,
                Length.Count));
}

/// What is left of \p Length between two bounds, as Python slices.
static Size sliced(Size Length, const Arg &Start, const Arg &Stop,
                   const Arg &Step) {
  auto Or = [](const Arg &Given, int64_t Default) {
    return Given.Is == Arg::None ? Default : Given.count();
  };
  // TorchScript writes the largest integer for no stop.
  bool IsOpen = Stop.Is == Arg::None || Stop.Real >= double(INT32_MAX);
  std::optional<int64_t> From = Or(Start, 0), By = Or(Step, 1),
                         To = IsOpen ? Length.Count : Stop.count();
  if (From == 0 && By == 1 && IsOpen)
    return Length;
  if (!Length.isKnown() || !From || !To || By.value_or(0) < 1)
    return {};
  auto Clamp = [&](int64_t At) {
    return std::clamp<int64_t>(At < 0 ? At + Length.Count : At, 0,
                               Length.Count);
  };
  return Size::of(std::max<int64_t>(0, Clamp(*To) - Clamp(*From) + *By - 1) /
                  *By);
}

/// \p T with the size \p Length along \p Axis, or any sizes if that is absent.
static TensorType withSize(const TensorType &T, std::optional<size_t> Axis,
                           Size Length) {
  std::vector<Size> Sizes = Axis ? T.Sizes : std::vector<Size>(T.rank());
  if (Axis)
    Sizes[*Axis] = Length;
  return T.resized(std::move(Sizes));
}

static Size sizeAt(const TensorType &T, std::optional<size_t> Axis) {
  return Axis ? T.Sizes[*Axis] : Size{};
}

static TensorType without(const TensorType &T, std::optional<size_t> Axis) {
  if (!Axis)
    return T.shapeless();
  TensorType Result = T.resized(T.Sizes);
  Result.Sizes.erase(Result.Sizes.begin() + *Axis);
  return Axis == 0 && T.isContiguous() ? Result.contiguous() : Result;
}

static Arg select(Call &C) {
  if (C["index"].Is != Arg::Int)
    return C.tensor().shapeless();
  TensorType T = C.ranked(C.tensor(), 1, SIZE_MAX);
  std::optional<size_t> Axis = C.axis(T, C.count("dim", 0));
  checkIndex(C, sizeAt(T, Axis), C["index"]);
  return without(T, Axis);
}

static Arg slice(Call &C) {
  TensorType T = C.ranked(C.tensor(), 1, SIZE_MAX);
  std::optional<size_t> Axis = C.axis(T, C.count("dim", 0));
  return withSize(T, Axis,
                  sliced(sizeAt(T, Axis), C["start"], C["stop"], C["step"]));
}

static Arg narrow(Call &C) {
  TensorType T = C.ranked(C.tensor(), 1, SIZE_MAX);
  std::optional<size_t> Axis = C.axis(T, C["dim"].count());
  Size Has = sizeAt(T, Axis), Length = C.along("length", 0);
  if (std::optional<int64_t> Start = C["start"].count();
      Start && Has.isKnown() && Length.isKnown() &&
      (*Start < 0 ? *Start + Has.Count : *Start) + Length.Count > Has.Count)
    return C.fail(text("takes {0} from index {1} of a dimension of size {2}",
                       Length.Count, *Start, Has.Count));
  return withSize(T, Axis, Length);
}

static Arg index(Call &C) {
  const TensorType &T = C.tensor();
  ArrayRef<Arg> Indices = C["indices"].Items;
  auto Takes = [](const Arg &One) {
    return One.Is == Arg::Int || One.Is == Arg::Slice;
  };
  auto IsEllipsis = [](const Arg &One) { return One.Words == "..."; };
  size_t Taken = count_if(Indices, Takes),
         Ellipses = count_if(Indices, IsEllipsis);
  if (C["indices"].Is != Arg::List || !T.HasRank || Ellipses > 1 ||
      !all_of(Indices, [&](const Arg &One) {
        return Takes(One) || IsEllipsis(One) || One.Is == Arg::None;
      }))
    return T.shapeless();
  if (Taken > T.rank())
    return C.fail(text("is given {0} indices for a tensor of {1}", Taken,
                       toString(T.Sizes)));
  std::vector<Size> Sizes;
  ArrayRef<Size> Rest = T.Sizes;
  for (const Arg &One : Indices) {
    size_t Used = IsEllipsis(One) ? T.rank() - Taken : Takes(One);
    if (One.Is == Arg::Int)
      checkIndex(C, Rest[0], One);
    else if (One.Is == Arg::Slice)
      Sizes.push_back(
          sliced(Rest[0], One.Items[0], One.Items[1], One.Items[2]));
    else if (One.Is == Arg::None)
      Sizes.push_back(Size::of(1));
    else
      append_range(Sizes, Rest.take_front(Used));
    Rest = Rest.drop_front(Used);
  }
  append_range(Sizes, Rest);
  return T.resized(Sizes);
}

static void expectIndices(Call &C, const TensorType &Indices) {
  if (Indices.Dtype != ScalarType::Unknown &&
      Indices.Dtype != ScalarType::Long && Indices.Dtype != ScalarType::Int)
    C.fail(text("takes indices of Long, but is given {0}",
                toString(Indices.Dtype)),
           "convert them with to(torch::kLong)");
}

static Arg indexSelect(Call &C) {
  const TensorType &T = C.tensor(), &Indices = C.tensor("index");
  expectIndices(C, Indices);
  if (Indices.rank() > 1)
    C.ranked(Indices, 1, 1);
  return withSize(T, C.axis(T, C["dim"].count()),
                  Indices.hasRank(1) ? Indices.Sizes[0] : Size{});
}

static Arg gather(Call &C) {
  const TensorType &Indices = C.tensor("index");
  expectIndices(C, Indices);
  C.axis(C.tensor(), C["dim"].count());
  if (C.tensor().HasRank && C.tensor().rank() && Indices.rank())
    C.ranked(Indices, C.tensor().rank(), C.tensor().rank());
  return Indices.resized(Indices.Sizes).as(C.tensor().Dtype);
}

static Arg embed(Call &C) {
  TensorType Table = C.ranked(C.tensor("weight"), 2, 2);
  TensorType Result = C.tensor().as(Table.Dtype);
  expectIndices(C, C.tensor());
  Result.Sizes.push_back(Table.fromEnd(1));
  return Result.contiguous();
}

static Arg oneHot(Call &C) {
  TensorType Result = C.tensor().as(ScalarType::Long);
  if (C.tensor().Dtype != ScalarType::Unknown &&
      C.tensor().Dtype != ScalarType::Long)
    C.fail(text("takes indices of Long, but is given {0}",
                toString(C.tensor().Dtype)),
           "convert them with to(torch::kLong)");
  Result.Sizes.push_back(C.count("classes", -1) > 0 ? C["classes"].Number
                                                    : Size{});
  return Result.contiguous();
}

static Arg split(Call &C) {
  TensorType T = C.ranked(C.tensor(), 1, SIZE_MAX);
  std::optional<size_t> Axis = C.axis(T, C.count("dim", 0));
  Size Length = sizeAt(T, Axis);
  std::optional<int64_t> Each = C.Name == "unbind" ? 1 : C["each"].count();
  if (!Length.isKnown() || Each.value_or(0) < 1)
    return {};
  if (C.Name == "chunk")
    Each = (Length.Count + *Each - 1) / *Each;
  if (Length.Count / *Each > MostPieces)
    return {};
  std::vector<Arg> Pieces;
  for (int64_t Left = Length.Count; Left > 0; Left -= *Each)
    Pieces.emplace_back(
        C.Name == "unbind"
            ? without(T, Axis)
            : withSize(T, Axis, Size::of(std::min(Left, *Each))));
  return Arg::list(std::move(Pieces));
}

static Arg concatenate(Call &C) {
  ArrayRef<Arg> All = C["tensors"].Items;
  bool Stacks = C.Name == "stack";
  if (All.empty() ||
      any_of(All, [](const Arg &One) { return One.Is != Arg::Tensor; }))
    return TensorType{};
  TensorType Result = All[0].Type.shapeless();
  for (const Arg &One : All)
    Result.Dtype = promote(Result.Dtype, One.Type.Dtype);
  if (!Stacks &&
      any_of(All, [](const Arg &One) { return One.Type.hasRank(0); }))
    return C.fail("cannot join a tensor of rank 0", "use stack()");
  // cat() passes over a tensor of rank 1 that is empty.
  auto IsKept = [&](const Arg &One) {
    return Stacks || One.Type.rank() > 1 ||
           (One.Type.rank() && One.Type.Sizes[0].isKnown());
  };
  const Arg *Model = find_if(
      All, [&](const Arg &One) { return One.Type.HasRank && IsKept(One); });
  if (Model == All.end())
    return Result;

  TensorType Shape = Model->Type;
  std::optional<size_t> Axis = C.axis(Shape, C.count("dim", 0), Stacks);
  if (!Axis)
    return Result;
  Size Total = Size::of(Stacks ? int64_t(All.size()) : 0);
  for (const Arg &One : All) {
    const TensorType &T = One.Type;
    bool Fits = !IsKept(One) || (T.HasRank ? T.rank() == Shape.rank()
                                           : T.rank() <= Shape.rank());
    for (size_t Own = 0; Own < Shape.rank() && IsKept(One); ++Own)
      Fits &= (!Stacks && Own == Axis) ||
              !Shape.Sizes[Own].differsFrom(T.fromEnd(Shape.rank() - Own));
    if (!Fits)
      return C.fail(text("cannot join {0} and {1}{2}", toString(Shape.Sizes),
                         toString(T.Sizes, T.HasRank),
                         Stacks ? "" : text(" along dimension {0}", *Axis)),
                    Stacks ? "all of their sizes must be equal"
                           : "all of their other sizes must be equal");
    if (!Stacks)
      Total = Total + (IsKept(One) ? T.fromEnd(Shape.rank() - *Axis) : Size{});
  }
  if (Stacks)
    Shape.Sizes.emplace(Shape.Sizes.begin() + *Axis);
  return withSize(Shape, Axis, Total).as(Result.Dtype);
}

constexpr uint8_t View = Operator::PlacesItself;

// clang-format off
constexpr Operator Rows[] = {
  {"select", "self dim index", select, View},
  {"operator[]", "self index", select, View},
  {"slice", "self dim start stop step", slice, View},
  {"narrow", "self dim start length", narrow, View},
  {"index", "self indices", index, View},
  {"index_select", "self dim index", indexSelect},
  {"gather", "self dim index sparse_grad", gather},
  {"embedding", "weight self", embed, Operator::TakesAnyRest},
  {"F::embedding nn::Embedding", "self weight", embed, Operator::TakesAnyRest},
  {"one_hot", "self classes", oneHot},
  {"split chunk", "self each dim", split, View},
  {"unbind", "self dim", split, View},
  {"cat concat stack", "tensors dim", concatenate},
};
// clang-format on

ArrayRef<Operator> indexing() { return Rows; }

} // namespace torch_tidy::tensors
