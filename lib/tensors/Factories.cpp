/// \file
/// Operators that make a tensor, or convert one.

#include "lib/tensors/Operators.h"
#include <cmath>

using namespace llvm;

namespace torch_tidy::tensors {

/// \p T, with the dtype, the device and the layout that the call asks for.
static Arg asAsked(Call &C, TensorType T) {
  T.Dtype = C.dtype(T.Dtype);
  T.Where = C.device(T.Where);
  // These are c10::MemoryFormat's Contiguous and Preserve, and Layout's
  // Strided.
  std::optional<int64_t> Format = C.count("memory_format", 1);
  if (Format != 1)
    T = Format == 0 ? T.contiguous() : T.resized(T.Sizes);
  if (C.count("layout", 0) != 0)
    return {};
  if (C.Name.starts_with("rand") && !C.Name.starts_with("randint") &&
      C.Name != "randperm" && isIntegral(T.Dtype))
    return C.fail(text("makes floating-point numbers, but is asked for {0}",
                       toString(T.Dtype)),
                  "use randint");
  return T;
}

static Arg make(Call &C, ScalarType Dtype,
                std::optional<std::vector<Size>> Sizes,
                Device Where = Device::Cpu) {
  TensorType T = Sizes ? TensorType::of(Dtype, *Sizes) : TensorType{Dtype};
  T.Where = Where;
  return asAsked(C, T);
}

static ScalarType dtypeFor(Call &C, const Arg &Number) {
  return Number.Is == Arg::Bool    ? ScalarType::Bool
         : Number.Is == Arg::Int   ? ScalarType::Long
         : Number.Is == Arg::Float ? C.Now.DefaultDtype
                                   : ScalarType::Unknown;
}

static Arg filled(Call &C) {
  return make(C, C.Now.DefaultDtype, C.sizes("size"));
}
static Arg full(Call &C) {
  return make(C, dtypeFor(C, C["fill"]), C.sizes("size"));
}
static Arg scalar(Call &C) {
  return make(C, C.Now.DefaultDtype, std::vector<Size>());
}
static Arg like(Call &C) { return asAsked(C, C.tensor()); }
static Arg sibling(Call &C) {
  return make(C, C.tensor().Dtype, C.sizes("size"), C.tensor().Where);
}

static Arg identityMatrix(Call &C) {
  Size Rows = C.along("n", 0);
  return make(C, C.Now.DefaultDtype, std::vector{Rows, C.along("m", 0, Rows)});
}

static Arg spaced(Call &C) {
  bool IsReal = C["start"].isNumber() && C["end"].isNumber();
  return make(C, IsReal ? C.Now.DefaultDtype : ScalarType::Unknown,
              std::vector{C.along("steps", 0)});
}

/// Without a dtype in its options, it depends on the release.
static Arg randomIntegers(Call &C) {
  return make(C, ScalarType::Unknown,
              C.sizes(C.has("third") ? "third" : "second"));
}

static Arg permutation(Call &C) {
  return make(C, ScalarType::Unknown, std::vector{C.along("n", 0)});
}

static Arg range(Call &C) {
  Arg Zero = Arg::number(Size::of(0)), One = Arg::number(Size::of(1));
  const Arg &Start = C.has("second") ? C["first"] : Zero,
            &End = C[C.has("second") ? "second" : "first"],
            &Step = C.has("step") ? C["step"] : One;
  ScalarType Dtype =
      promote(dtypeFor(C, Start), promote(dtypeFor(C, End), dtypeFor(C, Step)));
  Size Length;
  if (Dtype == ScalarType::Long && Start.count() == 0 && Step.count() == 1)
    Length = End.Number;
  else if (Start.count() && End.count() && Step.count().value_or(0))
    Length =
        Size::of(int64_t(std::ceil((*End.Real - *Start.Real) / *Step.Real)));
  return make(C, Dtype, std::vector{Length});
}

static Arg literal(Call &C) {
  std::vector<Size> Sizes;
  const Arg *Item = &C["data"];
  for (; Item->Is == Arg::List && !Item->Items.empty(); Item = &Item->Items[0])
    Sizes.push_back(Size::of(int64_t(Item->Items.size())));
  ScalarType Written = Item->Type.Dtype;
  if (Written == ScalarType::Unknown)
    return make(C, Written, std::nullopt);
  if (!Item->isNumber())
    Sizes.emplace_back();
  return make(C,
              Written == ScalarType::Int ? ScalarType::Long
              : Written == ScalarType::Float || Written == ScalarType::Double
                  ? C.Now.DefaultDtype
                  : Written,
              Sizes);
}

static Arg blob(Call &C) {
  Arg Result = filled(C);
  if (C["strides"].Is != Arg::None)
    Result.Type.Order.clear();
  return Result;
}

static Arg convert(Call &C) {
  TensorType T = C.tensor();
  const Arg &Target = C["target"];
  if (Target.Is == Arg::Tensor)
    std::tie(T.Dtype, T.Where) =
        std::pair(Target.Type.Dtype, Target.Type.Where);
  else if (Target.Is == Arg::Int)
    T.Dtype = scalarTypeOf(Target.count().value_or(-1));
  else if (Target.Is != Arg::Bool && Target.Is != Arg::None)
    std::tie(T.Dtype, T.Where) =
        std::pair(ScalarType::Unknown, Device::Unknown);
  if (C["second"].Is == Arg::Int)
    T.Dtype = scalarTypeOf(C["second"].count().value_or(-1));
  else if (C["second"].Is == Arg::Unknown && Target.Is == Arg::None)
    T.Dtype = ScalarType::Unknown;
  if (C.Name == "cpu" || C.Name == "cuda")
    T.Where = deviceCalled(C.Name);
  // A tensor that needs no converting keeps its layout, whatever is asked.
  if (C.has("memory_format"))
    T.Order.clear();
  C.set("memory_format", Arg::None);
  return asAsked(C, T);
}

static Arg contiguous(Call &C) {
  const TensorType &T = C.tensor();
  return C.count("memory_format", 0) == 0 ? T.contiguous() : T.resized(T.Sizes);
}

static Arg copyInto(Call &C) {
  // A source may have more dimensions than its target, if they are of size 1.
  TensorType Source = C.tensor("source");
  while (Source.rank() > C.tensor().rank() &&
         !Source.Sizes.front().differsFrom(Size::of(1)))
    Source = Source.resized(ArrayRef(Source.Sizes).drop_front());
  return C.broadcast(C.tensor(), Source).as(C.tensor().Dtype);
}

constexpr uint8_t Makes = Operator::PlacesItself,
                  Converts = Makes | Operator::MayAlias;

// clang-format off
constexpr Operator Rows[] = {
  {"zeros ones empty rand randn", "size", filled, Makes},
  {"full", "size fill", full, Makes},
  {"scalar_tensor", "fill", scalar, Makes},
  {"eye", "n m", identityMatrix, Makes},
  {"linspace logspace", "start end steps base", spaced, Makes},
  {"randint", "first second third", randomIntegers, Makes},
  {"randperm", "n", permutation, Makes},
  {"arange", "first second step", range, Makes},
  {"tensor", "data", literal, Makes},
  {"from_blob", "data size strides", blob, Makes | Operator::TakesAnyRest},
  {"zeros_like ones_like empty_like rand_like randn_like full_like clone", "self fill", like, Makes},
  {"new_zeros new_ones new_empty new_full", "self size fill", sibling, Makes},
  {"to toType type_as cpu cuda", "self target second", convert, Converts | Operator::TakesAnyRest},
  {"contiguous", "self", contiguous, Converts},
  {"copy_", "self source non_blocking", copyInto, Makes},
};
// clang-format on

ArrayRef<Operator> factories() { return Rows; }

} // namespace torch_tidy::tensors
