/// \file
/// Convolutions, pooling, normalisation and recurrence.

#include "lib/tensors/Operators.h"
#include "llvm/ADT/StringSwitch.h"
#include <cmath>

using namespace llvm;

namespace torch_tidy::tensors {

/// How many places a window of \p Kernel has along \p Length.
static Size slide(Call &C, size_t Axis, Size Length, Size Kernel,
                  Size DefaultStride) {
  StringRef Named = C["padding"].Words;
  if (Named.ends_with_insensitive("same"))
    return Length;
  Size Stride = C.along("stride", Axis, DefaultStride),
       Padding = Named.ends_with_insensitive("valid")
                     ? Size::of(0)
                     : C.along("padding", Axis, Size::of(0)),
       Span = C.along("dilation", Axis, Size::of(1)) * (Kernel + Size::of(-1)) +
              Size::of(1);
  std::optional<int64_t> RoundsUp = C.count("ceil_mode", 0);
  if (!Stride.isKnown() || Stride.Count < 1 || !Padding.isKnown() ||
      !Span.isKnown() || !RoundsUp)
    return {};
  if (Stride.is(1) && Span.is(2 * Padding.Count + 1))
    return Length;
  if (!Length.isKnown())
    return {};
  int64_t Room = Length.Count + 2 * Padding.Count - Span.Count +
                 (*RoundsUp ? Stride.Count - 1 : 0);
  // libtorch 1.13 gives this one an empty result.
  if (Room < 0 && C.Name == "max_pool1d")
    return {};
  if (Room < 0) {
    C.fail(text("has a window of {0}, but is given a size of {1}{2}",
                Span.Count, Length.Count,
                Padding.Count
                    ? text(", padded to {0}", Length.Count + 2 * Padding.Count)
                    : ""),
           "pad it, or use a smaller kernel or a larger input");
    return {};
  }
  // No window starts in the padding at the end.
  int64_t Steps = Room / Stride.Count;
  return Size::of(Steps + (!*RoundsUp || Steps * Stride.Count <
                                             Length.Count + Padding.Count));
}

static Size spread(Call &C, size_t Axis, Size Length, Size Kernel) {
  if (C.has("output_size"))
    return {};
  Size One = Size::of(1), Less = Size::of(-1);
  return (Length + Less) * C.along("stride", Axis, One) +
         Size::of(-2) * C.along("padding", Axis, Size::of(0)) +
         C.along("dilation", Axis, One) * (Kernel + Less) +
         C.along("output_padding", Axis, Size::of(0)) + One;
}

static Arg convolve(Call &C) {
  const TensorType &Weight = C.tensor("weight");
  // A trace has one operator for all, which needs the batch.
  bool IsTraced = !C.dimensions();
  std::optional<int64_t> IsTransposed =
      C.count("transposed", C.Name.contains("transpose"));
  ScalarType Dtype = C.sameDtype("self", "weight");
  if (!IsTransposed || (IsTraced && (!Weight.HasRank || Weight.rank() < 3)))
    return TensorType{Dtype};
  size_t Dimensions = IsTraced ? Weight.rank() - 2 : C.dimensions();
  TensorType Input =
      C.ranked(C.tensor(), Dimensions + 1 + IsTraced, Dimensions + 2);
  if (Weight.HasRank && Weight.rank() != Dimensions + 2)
    C.fail(text("takes weights of rank {0}, but is given {1}", Dimensions + 2,
                toString(Weight.Sizes)),
           "they have two sizes for the channels, then those of the kernel");

  Size Groups = C.along("groups", 0, Size::of(1)),
       First = Weight.fromEnd(Dimensions + 2),
       Second = Weight.fromEnd(Dimensions + 1) * Groups;
  Size Takes = *IsTransposed ? First : Second;
  if (Takes.differsFrom(Input.fromEnd(Dimensions + 1)) &&
      Takes.isSameAs(Input.fromEnd(1)))
    C.fail(
        text("takes {0}, but is given {1}", counted(Takes.Count, "channel"),
             Input.fromEnd(Dimensions + 1).Count),
        "the channels are last here; permute() them to before the other sizes");
  C.expect(Takes, Input.fromEnd(Dimensions + 1), "channels");
  C.expect(*IsTransposed ? Second : First,
           C.ranked(C.tensor("bias"), 1, 1).Sizes[0], "biases");

  std::vector<Size> Sizes = Input.Sizes;
  Sizes.end()[-Dimensions - 1] = *IsTransposed ? Second : First;
  for (size_t Axis = 0; Axis < Dimensions; ++Axis) {
    Size &Length = Sizes.end()[Axis - Dimensions],
         Kernel = Weight.fromEnd(Dimensions - Axis);
    Length = *IsTransposed ? spread(C, Axis, Length, Kernel)
                           : slide(C, Axis, Length, Kernel, Size::of(1));
  }
  TensorType Result = Input.resized(Sizes).as(Dtype);
  return Input.isContiguous() && Weight.isContiguous() ? Result.contiguous()
                                                       : Result;
}

/// Each device has kernels for its own choice of dtypes; the CPU's is known.
static void expectFloatingOnCpu(Call &C, ScalarType Or = ScalarType::Unknown) {
  if (C.tensor().Where == Device::Cpu && C.tensor().Dtype != Or)
    C.expectFloating(C.tensor());
}

static Arg pool(Call &C) {
  size_t Dimensions = C.dimensions();
  if (C.Name.starts_with("avg"))
    expectFloatingOnCpu(C, ScalarType::Long);
  TensorType Input = C.ranked(C.tensor(), Dimensions + 1, Dimensions + 2);
  std::vector<Size> Sizes = Input.Sizes;
  for (size_t Axis = 0; Axis < Dimensions; ++Axis) {
    Size &Length = Sizes.end()[Axis - Dimensions],
         Kernel = C.along("kernel_size", Axis);
    if (C.Name == "avg_pool3d" && Length.differsFrom(Kernel) &&
        Length.Count < Kernel.Count)
      C.fail(text("has a window of {0}, but is given a size of {1}",
                  Kernel.Count, Length.Count),
             "in three dimensions its padding does not count; use a smaller "
             "kernel or a larger input");
    Length = slide(C, Axis, Length, Kernel, Kernel);
  }
  return Input.resized(Sizes);
}

/// To a size of 1 it is a mean, which takes other ranks too.
template <bool HasIndices> static Arg poolTo(Call &C) {
  size_t Dimensions = C.dimensions();
  expectFloatingOnCpu(C);
  TensorType Input = C.ranked(C.tensor(), Dimensions, SIZE_MAX);
  std::vector<Size> Sizes = Input.Sizes;
  for (size_t Axis = 0; Axis < Dimensions; ++Axis) {
    Size &Length = Sizes.end()[Axis - Dimensions];
    Length = C.along("output_size", Axis, Length);
  }
  if (Dimensions == 1 || C.Name.contains("max") ||
      !all_of(ArrayRef(Sizes).take_back(Dimensions),
              [](Size One) { return One.is(1) || !One.isKnown(); }))
    C.ranked(Input, Dimensions + 1, Dimensions + 2);
  TensorType Result = Input.resized(Sizes);
  return HasIndices ? Arg::list({Result, Result.as(ScalarType::Long)}) : Result;
}

/// A narrow input may go with Float weights, and keeps its dtype.
static void normalisedLike(Call &C, StringRef Weight) {
  C.expectFloating(C.tensor());
  if (bytesOf(C.tensor().Dtype) != 2)
    C.sameDtype("self", Weight);
}

static Arg batchNorm(Call &C) {
  size_t Dimensions = C.dimensions();
  TensorType Input =
      Dimensions ? C.ranked(C.tensor(), Dimensions == 1 ? 2 : Dimensions + 2,
                            Dimensions + 2)
      : C.tensor().HasRank ? C.ranked(C.tensor(), 2, SIZE_MAX)
                           : C.tensor();
  for (StringRef Name : {"weight", "running_mean", "running_var", "bias"}) {
    normalisedLike(C, Name);
    // Only the number of its elements counts.
    if (const TensorType &Own = C.tensor(Name); Input.HasRank && Own.HasRank)
      C.expect(Own.elements(), Input.Sizes[1], "channels");
  }
  return Input.resized(Input.Sizes);
}

static Arg instanceNorm(Call &C) {
  size_t Dimensions = C.dimensions();
  TensorType Input = C.ranked(C.tensor(), Dimensions + 1, Dimensions + 2);
  normalisedLike(C, "weight");
  if (Input.hasRank(Dimensions + 2) && C.tensor("weight").hasRank(1))
    C.expect(C.tensor("weight").Sizes[0], Input.Sizes[1], "channels");
  return Input.resized(Input.Sizes);
}

static Arg groupNorm(Call &C) {
  TensorType Input = C.ranked(C.tensor(), 2, SIZE_MAX);
  if (int64_t Groups = C.count("num_groups", 0).value_or(0);
      Groups > 0 && Input.HasRank && Input.Sizes[1].isKnown() &&
      Input.Sizes[1].Count % Groups)
    C.fail(text("cannot divide {0} into {1} groups",
                counted(Input.Sizes[1].Count, "channel"), Groups));
  for (StringRef Name : {"weight", "bias"}) {
    normalisedLike(C, Name);
    C.expect(C.ranked(C.tensor(Name), 1, 1).Sizes[0],
             Input.HasRank ? Input.Sizes[1] : Size{}, "channels");
  }
  return Input.resized(Input.Sizes);
}

static Arg layerNorm(Call &C) {
  const TensorType &Input = C.tensor();
  normalisedLike(C, "weight");
  normalisedLike(C, "bias");
  std::vector<Size> Last =
      C.sizes("normalized_shape").value_or(std::vector<Size>());
  TensorType Normalised = TensorType::of(Input.Dtype, Last);
  if ((Input.HasRank && Input.rank() < Last.size()) ||
      differAtEnd(Normalised, Input))
    return C.fail(text("takes a tensor of {0}, but is given {1}",
                       toString(Last, false),
                       toString(Input.Sizes, Input.HasRank)),
                  "it normalises over the last sizes");
  for (StringRef Name : {"weight", "bias"})
    if (const TensorType &Own = C.tensor(Name);
        !Last.empty() && !mayBeSame(Own, Normalised))
      C.fail(text("takes a {0} of {1}, but is given {2}", Name, toString(Last),
                  toString(Own.Sizes, Own.HasRank)),
             "give it the sizes that are normalised");
  return Input.resized(Input.Sizes);
}

static Size scaled(Size Length, const Arg &Scale, size_t Axis) {
  std::optional<double> Factor =
      (Scale.Is == Arg::List && Axis < Scale.Items.size() ? Scale.Items[Axis]
                                                          : Scale)
          .Real;
  constexpr double MostFactor = 1024;
  if (!Factor || !(*Factor > 0 && *Factor <= MostFactor))
    return {};
  if (Length.isKnown())
    return Size::of(int64_t(double(Length.Count) * *Factor));
  return *Factor == std::floor(*Factor) ? Length * Size::of(int64_t(*Factor))
                                        : Size{};
}

static Arg resample(Call &C) {
  expectFloatingOnCpu(C, ScalarType::Byte);
  TensorType Input = C.tensor();
  if (size_t Rank = StringSwitch<size_t>(StringRef(C["mode"].Words).lower())
                        .EndsWith("trilinear", 5)
                        .EndsWith("bilinear", 4)
                        .EndsWith("bicubic", 4)
                        .EndsWith("linear", 3)
                        .Default(0))
    Input = C.ranked(Input, Rank, Rank);
  for (StringRef Name : {"size", "scale_factor"})
    if (size_t Count = C[Name].Items.size())
      Input = C.ranked(Input, Count + 2, Count + 2);
  if (!Input.HasRank)
    return Input.shapeless();
  std::vector<Size> Sizes = C.ranked(Input, 3, SIZE_MAX).Sizes;
  for (auto [Axis, Length] : enumerate(drop_begin(Sizes, 2)))
    Length = C.has("size") ? C.along("size", Axis)
                           : scaled(Length, C["scale_factor"], Axis);
  return Input.resized(Sizes);
}

static Arg recur(Call &C) {
  TensorType Input = C.ranked(C.tensor(), 3, 3);
  ScalarType Dtype = C.sameDtype("self", "weight_ih_l0");
  C.expect(C.along("input_size", 0), Input.Sizes[2], "features");
  std::optional<int64_t> IsBatchFirst = C.count("batch_first", 0),
                         IsBoth = C.count("bidirectional", 0);
  Size Hidden = C.along("hidden_size", 0),
       Directions = IsBoth ? Size::of(1 + *IsBoth) : Size{},
       Projected = C.count("proj_size", 0) == 0 ? Hidden
                   : C.count("proj_size", 0)    ? C.along("proj_size", 0)
                                                : Size{};
  auto State = [&](Size Width) {
    return Input
        .resized({C.along("num_layers", 0, Size::of(1)) * Directions,
                  IsBatchFirst ? Input.Sizes[!*IsBatchFirst] : Size{}, Width})
        .as(Dtype);
  };
  auto ExpectState = [&](const Arg &Given, Size Width) {
    if (Given.Is == Arg::Tensor && !mayBeSame(Given.Type, State(Width)))
      C.fail(text("takes a state of {0}, but is given {1}",
                  toString(State(Width).Sizes),
                  toString(Given.Type.Sizes, Given.Type.HasRank)),
             "its sizes are layers times directions, the batch and the hidden "
             "size, even with batch_first");
  };
  ExpectState(C["state"], Hidden);
  for (auto [Given, Width] :
       zip(C["state"].Items, std::array{Projected, Hidden}))
    ExpectState(Given, Width);
  return Arg::list(
      {Input.resized({Input.Sizes[0], Input.Sizes[1], Projected * Directions})
           .as(Dtype),
       C.Name == "nn::LSTM" ? Arg::list({State(Projected), State(Hidden)})
                            : State(Hidden)});
}

constexpr uint8_t AnyRest = Operator::TakesAnyRest;

// clang-format off
constexpr Operator Rows[] = {
  {"conv1d conv2d conv3d", "self weight bias stride padding dilation groups", convolve},
  {"conv_transpose1d conv_transpose2d conv_transpose3d", "self weight bias stride padding output_padding groups dilation", convolve},
  {"_convolution", "self weight bias stride padding dilation transposed output_padding groups", convolve, AnyRest},
  {"max_pool1d max_pool2d max_pool3d", "self kernel_size stride padding dilation ceil_mode", pool, AnyRest},
  {"avg_pool1d avg_pool2d avg_pool3d", "self kernel_size stride padding ceil_mode", pool, AnyRest},
  {"adaptive_avg_pool1d adaptive_avg_pool2d adaptive_avg_pool3d F::adaptive_max_pool1d F::adaptive_max_pool2d F::adaptive_max_pool3d", "self output_size", poolTo<false>},
  {"adaptive_max_pool1d adaptive_max_pool2d adaptive_max_pool3d", "self output_size", poolTo<true>},
  {"batch_norm instance_norm", "self weight bias running_mean running_var", batchNorm, AnyRest},
  {"F::batch_norm F::instance_norm nn::BatchNorm1d nn::BatchNorm2d nn::BatchNorm3d", "self running_mean running_var weight bias", batchNorm, AnyRest},
  {"group_norm", "self num_groups weight bias", groupNorm, AnyRest},
  {"layer_norm", "self normalized_shape weight bias", layerNorm, AnyRest},
  {"nn::InstanceNorm1d nn::InstanceNorm2d nn::InstanceNorm3d", "self", instanceNorm},
  {"F::interpolate", "self size scale_factor mode", resample, AnyRest},
  {"nn::RNN nn::LSTM nn::GRU", "self state", recur},
};
// clang-format on

ArrayRef<Operator> layers() { return Rows; }

} // namespace torch_tidy::tensors
