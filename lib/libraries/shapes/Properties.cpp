/// \file
/// What is asked of a tensor, and raw access to its elements. An answer is a
/// probe's, so that a test of it which is not followed may be a guard.

#include "lib/libraries/ExecuTorch.h"
#include "lib/libraries/shapes/Shapes.h"

using namespace llvm;

namespace torch_tidy {

using tensors::Device;
using tensors::Size;
using tensors::TensorType;

using Asker = Ruling (*)(LibraryCall &, Operands &, const TensorType &);

/// A question that \p Ask cannot answer gets an unknown.
template <Asker Ask> static Ruling property(LibraryCall &C) {
  Value Tensor = C.size() ? C.read(0) : Value();
  if ((!isTensor(C, 0) && !C.isA(0, PortableTensor)) ||
      none_of(Tensor, [](const Alternative &Next) {
        return Next.Is.is<TensorHandle>();
      }))
    return std::nullopt;
  return eachChoice(C.Run, Tensor, [&] {
    Operands Reader(C.Run);
    TensorType T = Reader.tensor(Tensor);
    if (Ruling Answer = Ask(C, Reader, T))
      return *Answer;
    // What is known of it may be behind the answer.
    bool MayGuard =
        (T.rank() && !T.HasRank) || inFact(C.Run, Tensor).size() > 1;
    return C.unknown(C.Run.lostHere("it is computed from tensors",
                                    MayGuard ? Cause::Probe : Cause::Data));
  });
}

static Value answer(LibraryCall &C, int64_t Number) {
  return C.Run.answer(Integer{Number}, C.result());
}

static Value fail(LibraryCall &C, Operands &Reader, StringRef Subject,
                  const tensors::Mismatch &Wrong) {
  return Reader.Shapes.fail(C.Run, Reader.faultOf(Subject, Wrong), C.result());
}

static Ruling sizeAlong(LibraryCall &C, Operands &Reader, const TensorType &T) {
  tensors::Call Made(C.name(), Reader.Now);
  std::optional<size_t> Axis =
      Made.axis(T, Reader.read(C.read(1), C.type(1)).count());
  if (Made.Failure)
    return fail(C, Reader, "size()", *Made.Failure);
  if (!Axis)
    return std::nullopt;
  return T.Sizes[*Axis].isKnown() ? answer(C, T.Sizes[*Axis].Count)
                                  : Reader.valueOf(T.Sizes[*Axis]);
}

static Ruling sizes(LibraryCall &C, Operands &Reader, const TensorType &T) {
  if (!T.HasRank)
    return std::nullopt;
  std::vector<Value> All;
  All.reserve(T.rank());
  for (Size One : T.Sizes)
    All.push_back(Reader.valueOf(One));
  return C.Run.answer(makeTerm(List{}, std::move(All)), C.result());
}

static Ruling rank(LibraryCall &C, Operands &, const TensorType &T) {
  return T.HasRank ? Ruling(answer(C, int64_t(T.rank()))) : std::nullopt;
}

static Ruling elements(LibraryCall &C, Operands &, const TensorType &T) {
  if (Size Total = T.elements(); T.HasRank && Total.isKnown())
    return answer(C, Total.Count);
  return T.rank() ? Ruling(C.unknown(C.Run.lostHere("it is asked of a tensor",
                                                    Cause::Probe)))
                  : std::nullopt;
}

static Ruling dtype(LibraryCall &C, Operands &, const TensorType &T) {
  if (T.Dtype == ScalarType::Unknown)
    return std::nullopt;
  return answer(C, C.name() == "is_floating_point"
                       ? tensors::isFloating(T.Dtype)
                       : int64_t(T.Dtype));
}

static Ruling device(LibraryCall &C, Operands &, const TensorType &T) {
  if (T.Where == Device::Unknown)
    return std::nullopt;
  if (C.name() == "device")
    return makeTerm(KnownDevice{T.Where});
  return answer(C, T.Where == tensors::deviceCalled(C.name().drop_front(3)));
}

static Ruling options(LibraryCall &C, Operands &, const TensorType &T) {
  // One of which nothing is known may be sparse.
  if (T.Dtype == ScalarType::Unknown && T.Where == Device::Unknown)
    return std::nullopt;
  return makeTerm(Bundle{{Symbol("c10::ScalarType"), Symbol("c10::DeviceType")},
                         {Symbol("dtype"), Symbol("device")}},
                  {Integer{int64_t(T.Dtype)}, Integer{int64_t(T.Where)}});
}

static Ruling defined(LibraryCall &C) {
  Value Tensor = C.read(0);
  if (none_of(Tensor, [](const Alternative &Next) {
        return Next.Is.is<TensorHandle>();
      }))
    return std::nullopt;
  return C.Run.each(Tensor, [&](const Datum &One) -> Value {
    if (One.is<TensorHandle>() || One.is<Null>())
      return Integer{!One.is<Null>()};
    return C.Run.derive(C.result(), Symbol(C.name()), One);
  });
}

// Raw access.

static Ruling item(LibraryCall &C, Operands &Reader, const TensorType &T) {
  C.Run.mayThrow();
  if (any_of(T.Sizes, [](Size One) { return One.differsFrom(Size::of(1)); }))
    return fail(C, Reader, "item()",
                {text("takes a tensor of one element, but is given {0}",
                      toString(T.Sizes, T.HasRank)),
                 "index it, or reduce it with sum() or mean()"});
  C.Run.suits();
  return C.unknown(C.Run.lostHere("it is computed from tensors", Cause::Data));
}

static Ruling access(LibraryCall &C, Operands &Reader, const TensorType &T) {
  C.Run.mayThrow();
  ScalarType Wanted = scalarTypeFor(C.typeArgument());
  bool HasRank = C.name().contains("accessor") && C.result().High > 0;
  std::string Subject =
      text("{0}<{1}{2}>()", C.name(), C.typeArgument().Spelling,
           HasRank ? text(", {0}", C.result().High) : "");
  tensors::Call Made(C.name(), Reader.Now);
  if (Wanted != T.Dtype && Wanted != ScalarType::Unknown &&
      T.Dtype != ScalarType::Unknown)
    Made.fail(text("takes a tensor of {0}, but is given {1}", toString(Wanted),
                   toString(T.Dtype)),
              text("it does not convert: call to(torch::k{0}) first, and keep "
                   "the result",
                   toString(Wanted)));
  if (HasRank)
    Made.ranked(T, C.result().High, C.result().High);
  if (Made.Failure)
    return fail(C, Reader, Subject, *Made.Failure);
  // It crashes only once an element is used.
  if (C.name() == "accessor" && T.Where == Device::Cuda) {
    Fault Why = Reader.faultOf(
        Subject, {"is given a tensor on CUDA, whose memory the CPU cannot read",
                  "call cpu() first, or pass packed_accessor32() to a kernel"});
    Why.Throws = {};
    Why.IsRisk = true;
    return Reader.Shapes.fail(C.Run, std::move(Why), C.result());
  }
  C.Run.suits();
  return C.unknown(C.Run.lostHere("it is computed from tensors", Cause::Data));
}

/// ExecuTorch's tensor only casts its pointer, which is how bytes are copied
/// too.
static Ruling cast(LibraryCall &C, Operands &Reader, const TensorType &T) {
  ScalarType Wanted = scalarTypeFor(C.typeArgument());
  if (Wanted != T.Dtype && bytesOf(Wanted) > 1 && bytesOf(T.Dtype) &&
      (Wanted != ScalarType::Short || bytesOf(T.Dtype) != 2)) {
    Fault Why = Reader.faultOf(
        text("{0}<{1}>()", C.name(), C.typeArgument().Spelling),
        {text("is given a tensor of {0}, so its values are silently misread",
              toString(T.Dtype))});
    Why.Throws = {};
    Why.IsRisk = true;
    Reader.Shapes.fail(C.Run, std::move(Why), C.result());
  }
  return C.unknown(C.Run.lostHere("it is computed from tensors", Cause::Data));
}

constexpr char Tensor[] = "at::TensorBase";

// clang-format off
constexpr Row Rows[] = {
  {"at::TensorBase at", "size", property<sizeAlong>},
  {Tensor, "sizes", property<sizes>},
  {Tensor, "dim ndimension", property<rank>},
  {Tensor, "numel", property<elements>},
  {Tensor, "scalar_type dtype is_floating_point", property<dtype>},
  {Tensor, "device is_cpu is_cuda is_hip is_xpu is_mps", property<device>},
  {Tensor, "options", property<options>},
  {Tensor, "defined", defined},
  {Tensor, "item", property<item>},
  {Tensor, "data_ptr const_data_ptr mutable_data_ptr accessor packed_accessor32 packed_accessor64", property<access>},

  {PortableTensor, "size", property<sizeAlong>},
  {PortableTensor, "sizes", property<sizes>},
  {PortableTensor, "dim", property<rank>},
  {PortableTensor, "numel", property<elements>},
  {PortableTensor, "scalar_type dtype", property<dtype>},
  {PortableTensor, "data_ptr const_data_ptr mutable_data_ptr", property<cast>},
};
// clang-format on

void preferProperties(Rules &Meanings) { Meanings.prefer(Rows); }

} // namespace torch_tidy
