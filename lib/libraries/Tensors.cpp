/// \file
/// ATen. A tensor is an Unknown, or Null if it is not defined.

#include "lib/domains/registry/NodeUses.h"
#include "lib/libraries/Libraries.h"
#include "lib/link/LibraryCall.h"

using namespace llvm;

namespace torch_tidy {

static bool isTensor(LibraryCall &C, const CppType &T) {
  return C.Run.Code.findBase(T, "at::TensorBase");
}

static Ruling undefined(LibraryCall &C) {
  if (C.size() != 0)
    return std::nullopt;
  return Null{};
}

/// What a tensor holds tells nothing of a model, unless it is the model's own.
static const Cause *causeOfData(LibraryCall &C) {
  for (size_t Index = 0; Index < C.size(); ++Index)
    if (isTensor(C, C.type(Index)))
      for (const Alternative &Next : C.read(Index))
        if (const auto *Tensor = Next.Is.as<Unknown>())
          if (const Cause *Why = C.Run.Symbols.causeOf(*Tensor);
              Why->Is == Cause::Probe)
            return Why;
  return C.Run.lostHere("it is computed from tensors", Cause::Data);
}

static Ruling defined(LibraryCall &C) {
  // Whether a layer has this tensor says which names it has.
  if (const auto *Member =
          C.written() ? asWritten(*C.Run.Now.F, C.written()->Object->Item)
                            .At->as<node::Member>()
                      : nullptr;
      Member && Member->Name.text().starts_with("torch::nn::"))
    return C.unknown(C.Run.lostHere("it comes from a module", Cause::Probe));
  return C.Run.each(C.read(0), [&](const Datum &Tensor) -> Value {
    const Cause *Why = C.Run.causeOf(Tensor);
    if (Tensor.is<Null>() || !Why || Why->Is == Cause::Data)
      return Integer{!Tensor.is<Null>()};
    return C.Run.derive(C.result(), Symbol("defined"), Tensor);
  });
}

/// A property of an input is an input.
static Ruling property(LibraryCall &C) {
  Value Tensor = C.read(0);
  const Cause *Why = C.Run.causeOf(Tensor);
  if (!Why || Why->Is != Cause::Input || Tensor.size() != 1)
    return C.unknown(causeOfData(C));
  SmallVector<Datum, 2> Operands{Tensor.begin()->Is};
  for (size_t Index = 1; Index < C.size(); ++Index) {
    Value Given = C.read(Index);
    if (Given.size() != 1)
      return C.unknown(causeOfData(C));
    Operands.push_back(Given.begin()->Is);
  }
  return C.Run.derive(C.result(), Symbol(C.name()), Operands);
}

/// Whether the operator returns its first tensor, as `add_` does and `grad`
/// not.
static bool worksInPlace(StringRef Name) {
  return Name.ends_with("_") || Name.ends_with("=") || Name.ends_with("_out") ||
         Name == "set_requires_grad";
}

/// An operator changes no variable, though it may change a tensor's contents.
static Ruling compute(LibraryCall &C) {
  const Program &Code = C.Run.Code;
  bool IsOfTensors = isTensor(C, C.result());
  for (const Argument &Given : C.from(0)) {
    bool IsTensor = isTensor(C, *Given.Type);
    IsOfTensors |= IsTensor || isTensor(C, Code.argument(*Given.Type));
    // Anything that it could write to or call is for the default rule.
    bool MayReach =
        Given.Type->IsProject || Given.Type->Is == CppType::Function ||
        Code.argument(*Given.Type).IsProject ||
        Given.Type->Name.text() == "std::function" ||
        (Given.Type->Is == CppType::Pointer && !Given.Type->FirstIsConst) ||
        (Given.How == Passing::ByReference &&
         (!IsTensor || C.name() == "swap"));
    if (MayReach && Given.Type->Is != CppType::Enum)
      return std::nullopt;
  }
  if (!IsOfTensors)
    return std::nullopt;
  C.Run.mayThrow();
  if (C.request().YieldsAddress && worksInPlace(C.name()) && C.size() &&
      isTensor(C, C.type(0)) && isTensor(C, C.result()))
    return C.reference(C.address(0));
  return C.unknown(causeOfData(C));
}

constexpr char Tensor[] = "at::TensorBase";

// clang-format off
constexpr Row CallRows[] = {
  {Tensor, "<new>", undefined},
  {Tensor, "defined", defined},
  {Tensor, "size dim ndimension numel stride scalar_type requires_grad is_contiguous is_floating_point item", property},
  {"at::TensorBase at torch at::native torch::autograd torch::nn::functional torch::nn::init torch::linalg torch::fft torch::special", "*", compute},
};
// clang-format on
constexpr TypeRow TypeRows[] = {{Tensor}};

void addTensors(Rules &Meanings) {
  Meanings.add(CallRows);
  Meanings.add(TypeRows);
}

} // namespace torch_tidy
