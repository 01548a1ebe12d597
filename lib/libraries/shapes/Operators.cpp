/// \file
/// ATen's operators and torch::nn's functionals, by the table in lib/tensors.

#include "lib/tensors/Operators.h"
#include "lib/libraries/shapes/Shapes.h"

using namespace llvm;

namespace torch_tidy {

static bool holdsTensor(const Program &Code, const CppType &T) {
  return Code.findBase(T, "at::TensorBase") ||
         (T.Is == CppType::Record && !T.IsProject &&
          any_of(T.Arguments,
                 [&](Symbol Id) { return holdsTensor(Code, Code.type(Id)); }));
}

static std::string subjectOf(LibraryCall &C) {
  StringRef Name = C.name();
  return Name.consume_front("operator") ? text("'{0}'", Name)
                                        : text("{0}()", Name);
}

static void warn(LibraryCall &C, std::string Message, std::string Advice) {
  Fault Why{Symbol(TensorMismatch)};
  Why.Before = std::move(Message);
  Why.Advice = std::move(Advice);
  Why.IsRisk = true;
  C.Run.domain<ShapeDomain>().fail(C.Run, std::move(Why),
                                   C.Run.Code.type(Symbol()));
}

/// A copy to the CPU is also a way to wait for a GPU, and a test may want a
/// throw.
static void judgeDiscarded(LibraryCall &C, const tensors::Call &Made) {
  if (!C.written() || !C.written()->Written.IsDiscarded || !C.hasObject() ||
      !is_contained({"to", "toType", "type_as", "cuda"}, C.name()) ||
      (Made.device(tensors::Device::Unknown) == tensors::Device::Cpu &&
       !Made.has("dtype")) ||
      C.Run.handlerFor(Symbol("c10::Error")) == node::Handler::Recovers)
    return;
  warn(C,
       text("the result of {0}() is discarded, and {1} stays as it was",
            C.name(), nameAt(C, 0, "the tensor")),
       "assign the result: only a module's to() works in place");
}

/// Bytes may be anything, and unsigned numbers have had no dtype of their own.
void judgeBlob(LibraryCall &C, size_t Index, ScalarType Dtype) {
  const Program &Code = C.Run.Code;
  const CppType &Pointee = Code.argument(
      Code.type((*C.Run.Now.F)[C.written()->Arguments[Index].Item].Type));
  ScalarType Held = scalarTypeFor(Pointee);
  bool IsComplex = !tensors::isFloating(Dtype) && !tensors::isIntegral(Dtype);
  if (Held == Dtype || bytesOf(Held) < 2 || bytesOf(Dtype) < 2 || IsComplex ||
      (Held == ScalarType::Short && bytesOf(Dtype) == 2))
    return;
  warn(C,
       text("{2}() reads memory of {0} as {1}, so the values are silently "
            "wrong",
            Pointee.Spelling, toString(Dtype), C.name()),
       C.scope().starts_with("executorch")
           ? text("pass ScalarType::{0}: the default is Float, whatever the "
                  "pointer's type",
                  toString(Held))
           : text("pass torch::k{0}, and convert the tensor with to() if you "
                  "need {1}",
                  toString(Held), toString(Dtype)));
}

void loseBlob(LibraryCall &C) {
  for (const Argument &Given : C.from(0))
    if (Given.Type->Is == CppType::Pointer || Given.Type->IsProject ||
        Given.Type->Name.text() == "std::function")
      C.Run.lose(Given.Item,
                 C.Run.lostHere("it is given to '" + C.name() + "'"));
}

static Value runOperator(LibraryCall &C, const tensors::Operator &Row) {
  Operands Reader(C.Run);
  tensors::Call Made(C.name(), Reader.Now);
  std::vector<tensors::Arg> Positional =
      readArguments(Reader, C.Dispatch, C.from(0), Made);
  // Only as a method does it take the tensor before the condition.
  if (C.name() == "where" && C.hasObject() && Positional.size() > 1)
    std::swap(Positional[0], Positional[1]);
  judgeDiscarded(C, Made);
  tensors::Arg Result = apply(Row, Made, Positional);
  std::string Subject = subjectOf(C);
  if (Made.Failure)
    Reader.Shapes.fail(C.Run, Reader.faultOf(Subject, *Made.Failure),
                       C.Run.Code.type(Symbol()));
  else
    C.Run.suits();
  if (C.Run.Here.isNever())
    return {};
  if (C.name() == "from_blob" && C.written())
    judgeBlob(C, 0, Result.Type.Dtype);
  if (tensors::reshapesInPlace(C.name()))
    Reader.change(C.read(0), Result.Type, Subject);
  if (tensors::isInPlace(C.name()))
    return Null{};
  bool MayAlias = Row.Traits & tensors::Operator::MayAlias;
  return Reader.make(Result, C.result(), Subject,
                     MayAlias ? C.read(0) : Value());
}

static const tensors::Operator *rowFor(LibraryCall &C) {
  StringRef Scope = C.scope();
  bool IsFunctional = Scope == "torch::nn::functional";
  // at::tensor() keeps the type that it is given.
  if ((!IsFunctional &&
       !is_contained({"at", "torch", "at::Tensor", "at::TensorBase"}, Scope)) ||
      (Scope == "at" && C.name() == "tensor") ||
      !holdsTensor(C.Run.Code, C.result()))
    return nullptr;
  return tensors::findOperator(C.name(), IsFunctional);
}

static Ruling operate(LibraryCall &C) {
  Frame &Run = C.Run;
  const Program &Code = Run.Code;
  StringRef Name = C.name();
  if (C.request().Is == node::Call::Constructor ||
      (!holdsTensor(Code, C.result()) &&
       none_of(C.from(0), [&](const Argument &Given) {
         return holdsTensor(Code, *Given.Type);
       })))
    return std::nullopt;
  const tensors::Operator *Row = rowFor(C);
  bool IsInPlace = tensors::isInPlace(Name) && isTensor(C, 0),
       HasOut = Name.ends_with("_out") || Name.ends_with("_outf");
  Value First = isTensor(C, 0) ? C.read(0) : Value();

  Value Result;
  if (Row) {
    Result = eachChoice(Run, readAll(C.Dispatch, C.from(0)),
                        [&] { return runOperator(C, *Row); });
    if (Run.Here.isNever())
      return Value();
  }
  if (IsInPlace && tensors::reshapesInPlace(Name) &&
      (!Row || !First.only<TensorHandle>()))
    forgetType(Run, First, Name);
  for (size_t Index = IsInPlace; Index < C.size() && !Row; ++Index)
    if (holdsTensor(Code, C.type(Index)) &&
        (HasOut ? C[Index].How == Passing::ByReference || Index == 0 ||
                      Name.ends_with("f")
                : C[Index].How == Passing::ByReference))
      Run.lose(HasOut ? C.read(Index) : C.address(Index),
               Run.lostHere("it is given to '" + Name + "'", Cause::Data),
               Reach::Beyond);
  if (Name.starts_with("unsafe") || Name == "getIntrusivePtr")
    Run.lose(First, Run.lostHere("it is given to '" + Name + "'"));

  if (IsInPlace && Code.findBase(C.result(), "at::TensorBase")) {
    Run.mayThrow();
    return C.reference(C.address(0));
  }
  if (Row) {
    if (Name == "from_blob")
      loseBlob(C);
    Run.mayThrow();
    return Result;
  }

  Ruling Usual = C.next();
  if (!Usual || C.request().YieldsAddress || Run.Here.isNever())
    return Usual;
  if (Code.findBase(C.result(), "at::TensorBase") && Name != "grad")
    return Operands(Run).make(tensors::TensorType(), Name, First);
  // An answer that has no rule may be what guards a call.
  bool IsAboutValues = is_contained({"equal", "allclose", "is_nonzero"}, Name);
  if (C.result().Is != CppType::Void && !holdsTensor(Code, C.result()) &&
      !IsAboutValues && any_of(First, [](const Alternative &Next) {
        return Next.Is.is<TensorHandle>();
      }))
    return C.unknown(Run.lostHere("it is asked of a tensor", Cause::Probe));
  return Usual;
}

// clang-format off
constexpr Row Rows[] = {
  {"at::TensorBase at torch at::native torch::nn::functional torch::nn::init torch::linalg torch::fft torch::special", "*", operate},
};
// clang-format on

void preferOperators(Rules &Meanings) { Meanings.prefer(Rows, ShapeTopic); }

} // namespace torch_tidy
