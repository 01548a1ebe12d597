#include "lib/tensors/Call.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy::tensors {

Arg Arg::number(Size Number, Kind Is) {
  Arg New(Is);
  New.Number = Number;
  if (Number.isKnown())
    New.Real = Number.Count;
  return New;
}

Arg Arg::list(std::vector<Arg> Items) {
  Arg New(List);
  New.Items = std::move(Items);
  return New;
}

Arg Arg::setting(ScalarType Dtype, Device Where) {
  Arg New(Setting);
  New.Type = {Dtype, Where};
  return New;
}

std::optional<int64_t> Arg::count() const {
  if ((Is != Int && Is != Bool) || !Number.isKnown())
    return std::nullopt;
  return Number.Count;
}

void Call::set(StringRef Parameter, Arg Given) {
  erase_if(Arguments, [&](const auto &Old) { return Old.first == Parameter; });
  Arguments.emplace_back(Parameter.str(), std::move(Given));
}

const Arg &Call::operator[](StringRef Parameter) const {
  static const Arg Unknown, None(Arg::None);
  for (const auto &[Own, Given] : Arguments)
    if (Own == Parameter)
      return Given;
  return HasUnknownOptions ? Unknown : None;
}

const TensorType &Call::tensor(StringRef Parameter) const {
  static const TensorType Blank;
  const Arg &Given = (*this)[Parameter];
  return Given.Is == Arg::Tensor ? Given.Type : Blank;
}

std::optional<int64_t> Call::count(StringRef Parameter, int64_t Default) const {
  return has(Parameter) ? (*this)[Parameter].count() : Default;
}

Size Call::along(StringRef Parameter, size_t Axis, Size Default) const {
  const Arg *Given = &(*this)[Parameter];
  if (Given->Is == Arg::List) {
    if (Given->Items.empty())
      return Default;
    if (Given->Items.size() != 1 && Axis >= Given->Items.size())
      return {};
    Given = &Given->Items[Given->Items.size() == 1 ? 0 : Axis];
  }
  return Given->Is == Arg::None  ? Default
         : Given->Is == Arg::Int ? Given->Number
                                 : Size{};
}

std::optional<std::vector<Size>> Call::sizes(StringRef Parameter) const {
  const Arg &Given = (*this)[Parameter];
  if (Given.Is == Arg::Int)
    return std::vector{Given.Number};
  if (Given.Is != Arg::List)
    return std::nullopt;
  std::vector<Size> All;
  All.reserve(Given.Items.size());
  for (const Arg &Item : Given.Items)
    All.push_back(Item.Is == Arg::Int ? Item.Number : Size{});
  return All;
}

ScalarType Call::dtype(ScalarType Default) const {
  const Arg &Given = (*this)["dtype"];
  // TorchScript has a dtype as its number.
  if (std::optional<int64_t> Number = Given.count())
    return scalarTypeOf(*Number);
  return Given.Is == Arg::None      ? Default
         : Given.Is == Arg::Setting ? Given.Type.Dtype
                                    : ScalarType::Unknown;
}

Device Call::device(Device Default) const {
  const Arg &Given = (*this)["device"];
  return Given.Is == Arg::None      ? Default
         : Given.Is == Arg::Setting ? Given.Type.Where
                                    : Device::Unknown;
}

size_t Call::dimensions() const {
  StringRef End = Name.take_back(2);
  return End.ends_with("d") && isDigit(End.front()) ? End.front() - '0' : 0;
}

Arg Call::fail(std::string Problem, std::string Advice) {
  if (!Failure)
    Failure = {std::move(Problem), std::move(Advice)};
  return {};
}

std::optional<size_t> Call::axis(const TensorType &T,
                                 std::optional<int64_t> Dim, size_t Added) {
  auto Rank = int64_t(T.rank() + Added);
  if (!Dim)
    return std::nullopt;
  if (*Dim >= -Rank && *Dim < (T.HasRank ? Rank : 0))
    return *Dim < 0 ? *Dim + Rank : *Dim;
  // A tensor of rank 0 passes for one of rank 1.
  if (T.HasRank && (Rank > 0 || *Dim < -1 || *Dim > 0))
    fail(text("is given dimension {0} of a tensor of rank {1}", *Dim, T.rank()),
         "dimensions count from 0, or back from -1");
  return std::nullopt;
}

TensorType Call::ranked(const TensorType &T, size_t Least, size_t Most) {
  bool HasTooFew = T.HasRank && T.rank() < Least;
  if (HasTooFew || T.rank() > Most) {
    fail(text("takes a tensor of rank {0}{1}, but is given {2}", Least,
              Most == Least      ? ""
              : Most == SIZE_MAX ? " or more"
                                 : text(" or {0}", Most),
              toString(T.Sizes, T.HasRank)),
         HasTooFew
             ? "add the missing dimension with unsqueeze()"
             : "drop a dimension with squeeze(), or merge some with flatten()");
    return T.shapeless().resized(std::vector<Size>(Least));
  }
  TensorType Padded = T;
  if (T.rank() < Least)
    Padded.Sizes.insert(Padded.Sizes.begin(), Least - T.rank(), Size{});
  Padded.HasRank |= Padded.rank() == Most;
  return Padded;
}

void Call::expect(Size Wanted, Size Given, StringRef Nouns) {
  if (Wanted.isKnown() && !Given.isKnown() && Given.Count &&
      Wanted.Count % Given.Count)
    fail(text("takes {0} {1}, but is given a multiple of {2}", Wanted.Count,
              Nouns, Given.Count));
  if (Wanted.differsFrom(Given))
    fail(text("takes {0} {1}, but is given {2}", Wanted.Count,
              Wanted.is(1) ? Nouns.drop_back(Nouns.ends_with("ses") ? 2 : 1)
                           : Nouns,
              Given.Count),
         text("make it for {0}, or give it {1}", Given.Count, Wanted.Count));
}

ScalarType Call::sameDtype(StringRef First, StringRef Second) {
  ScalarType Given = tensor(First).Dtype, Wanted = tensor(Second).Dtype;
  if (Given != Wanted && Given != ScalarType::Unknown &&
      Wanted != ScalarType::Unknown)
    fail(Second.contains("weight") || Second.starts_with("running")
             ? text("has {0} weights, but is given {1}", toString(Wanted),
                    toString(Given))
             : text("takes tensors of one dtype, but is given {0} and {1}",
                    toString(Given), toString(Wanted)),
         text("convert the {0} one with to(torch::k{1})", toString(Given),
              toString(Wanted)));
  ScalarType Shared = Wanted == ScalarType::Unknown ? Given : Wanted;
  return Now.MayAutocast && Shared == ScalarType::Float ? ScalarType::Unknown
                                                        : Shared;
}

void Call::expectFloating(const TensorType &T) {
  if (isIntegral(T.Dtype))
    fail(text("takes a floating-point tensor, but is given {0}",
              toString(T.Dtype)),
         "convert it with to(torch::kFloat)");
}

void Call::expectNumbers(const TensorType &T) {
  if (T.Dtype == ScalarType::Bool)
    fail("does not take a tensor of Bool", "convert it with to(torch::kFloat)");
}

TensorType Call::broadcast(const TensorType &A, const TensorType &B) {
  auto SizeOf = [](const TensorType &T, size_t Back) {
    return T.HasRank && Back > T.rank() ? Size::of(1) : T.fromEnd(Back);
  };
  TensorType Both;
  Both.HasRank = A.HasRank && B.HasRank;
  for (size_t Back = std::max(A.rank(), B.rank()); Back > 0; --Back) {
    Size X = SizeOf(A, Back), Y = SizeOf(B, Back);
    if (X.differsFrom(Y) && !X.is(1) && !Y.is(1))
      fail(text("cannot broadcast {0} with {1}", toString(A.Sizes, A.HasRank),
                toString(B.Sizes, B.HasRank)),
           "from the last, each pair of sizes must be equal, or have a 1");
    Both.Sizes.push_back(X.is(1)                                   ? Y
                         : Y.is(1) || X.isKnown() || X.isSameAs(Y) ? X
                         : Y.isKnown()                             ? Y
                                                                   : Size{});
  }
  if (B.hasRank(0) ||
      (A.hasRank(B.rank()) && A.isContiguous() && B.isContiguous()))
    Both.Order = A.Order;
  return Both;
}

} // namespace torch_tidy::tensors
