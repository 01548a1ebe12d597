/// \file
/// Evidence of a GPU, tests for one, and what is done to a tensor's memory.

#include "lib/analysis/Interpreter.h"
#include "lib/support/Text.h"

using namespace clang;

namespace torch_tidy {

static bool namesGpu(StringRef Enumerator) {
  return llvm::any_of(ArrayRef<StringRef>{"CUDA", "HIP", "MPS", "XPU"},
                      [&](StringRef Gpu) { return Enumerator.ends_with(Gpu); });
}

static bool isEqualityTest(const Stmt *S) {
  if (const auto *Binary = dyn_cast_or_null<BinaryOperator>(S))
    return Binary->isEqualityOp();
  const auto *Call = dyn_cast_or_null<CXXOperatorCallExpr>(S);
  return Call && (Call->getOperator() == OO_EqualEqual ||
                  Call->getOperator() == OO_ExclaimEqual);
}

/// Whether \p E is only something that a device is compared with.
static bool isCompared(const ParentMap &Parents, const Expr &E) {
  const Stmt *User = userOf(Parents, E);
  if (isa_and_nonnull<CXXConstructExpr, CXXFunctionalCastExpr>(User))
    return isCompared(Parents, *cast<Expr>(User));
  return isEqualityTest(User) || isa_and_nonnull<CaseStmt>(User);
}

Interpreter::Transfer Interpreter::deviceConstant(const Expr &E) {
  if (!E.getType()->isEnumeralType())
    return std::nullopt;
  StringRef Key = enumerator(TU.AST, &E, "c10::DispatchKey");
  StringRef Device = enumerator(TU.AST, &E, "c10::DeviceType");
  if (!Key.empty())
    record(Event::DispatchKey, E.getExprLoc(), UnknownValue, Key);
  if (Device == "CPU")
    return Values.string("cpu");
  if (!namesGpu(Key) && !namesGpu(Device))
    return Key.empty() ? Transfer() : Values.string(Key);
  ValueId Gpu = Values.make(Op::GpuDevice, TrueValue);
  if (!isCompared(Parents, E))
    record(Event::GpuEvidence, E.getExprLoc(), Gpu,
           Key.empty() ? text("a {0} device is named", Device)
                       : text("the dispatch key is {0}", Key));
  return Gpu;
}

ValueId Interpreter::constructDevice(const CallView &C) {
  const Expr *Kind = C.argument(0);
  if (!Kind || !Api.isString(Kind->getType()))
    return valueOf(Kind);
  ValueId Name = valueOf(Kind);
  bool IsLiteral = Values[Name].Is == Op::String;
  if (IsLiteral && Values[Name].Text.text().starts_with("cpu"))
    return Values.string("cpu");
  ValueId Device = Values.make(Op::GpuDevice, Name);
  if (!isCompared(Parents, C.E))
    record(Event::GpuEvidence, Kind->getExprLoc(), Device,
           IsLiteral ? text("the device is \"{0}\"", Values[Name].Text)
                     : "a device is named at run time");
  return Device;
}

void Interpreter::noteDeviceUse(const Expr &E, ValueId Device) {
  const auto *Enum = E.getType()->getAs<EnumType>();
  bool IsDevice = Api.kindOf(Api.pointee(E.getType())) == TypeKind::Device ||
                  (Enum && plainName(*Enum->getDecl()) == "c10::DeviceType");
  // To ask a device what it is, or to set it, is not to use it.
  const Stmt *User = userOf(Parents, E);
  if (IsDevice &&
      !isa_and_nonnull<MemberExpr, CXXOperatorCallExpr, BinaryOperator>(User) &&
      !isCompared(Parents, E))
    record(Event::GpuEvidence, E.getExprLoc(), Device,
           "this device can be a GPU");
}

Interpreter::Transfer Interpreter::deviceComparison(const Expr &E,
                                                    const Expr *Left,
                                                    const Expr *Right) {
  for (const Expr *Side : {Left, Right}) {
    if (Api.isString(Side->getType()))
      continue;
    ValueId Device = valueOf(Side);
    bool IsGpu = Values[Device].Is == Op::GpuDevice &&
                 (Values[Device].A == TrueValue ||
                  Values[Values[Device].A].Is == Op::String);
    if (!IsGpu && Device != Values.string("cpu"))
      continue;
    record(Event::GpuTest, E.getExprLoc(), IsGpu ? TrueValue : FalseValue,
           "a test of the device lets a GPU through");
    ValueId OnGpu = Values.fresh({Op::OnGpu});
    return IsGpu ? OnGpu : Values.negate(OnGpu);
  }
  return std::nullopt;
}

Interpreter::Transfer Interpreter::deviceCall(const CallView &C,
                                              const CallRule &Rule) {
  auto Test = [&](Op Is, bool AsksForGpu) {
    record(Event::GpuTest, C.nameLocation(),
           AsksForGpu ? TrueValue : FalseValue,
           text("the test {0}() lets a GPU through", C.name()));
    ValueId Answer = Values.fresh({Is});
    return AsksForGpu ? Answer : Values.negate(Answer);
  };
  // t.key_set() and t.unsafeGetTensorImpl() speak for t.
  auto TensorBehind = [&](const Expr *E) {
    while (Api.kindOf(Api.innermost(bare(E)->getType())) == TypeKind::Other &&
           CallView(*bare(E)).Object)
      E = CallView(*bare(E)).Object;
    return valueOf(E);
  };

  switch (Rule.Means) {
  case Meaning::GpuEvidence:
    record(Event::GpuEvidence, C.nameLocation(),
           Values.make(Op::GpuDevice, TrueValue), Rule.Detail);
    return std::nullopt;
  case Meaning::GpuAvailable:
    return Test(Op::GpuAvailable, true);
  case Meaning::OnGpu:
  case Meaning::OnCpu:
    return Test(Op::OnGpu, Rule.Means == Meaning::OnGpu);
  case Meaning::DeviceOption:
    if (C.argument(0) && Api.isString(C.argument(0)->getType()))
      constructDevice(C);
    return std::nullopt;
  case Meaning::RawAccess:
    record(Event::RawAccess, C.nameLocation(), valueOf(C.Object), C.name());
    return std::nullopt;
  case Meaning::HasDispatchKey: {
    bool AsksForPython = false;
    forEachNode(C.argument(0), [&](const Stmt &Node) {
      if (const auto *Name = dyn_cast<DeclRefExpr>(&Node))
        AsksForPython |=
            enumerator(TU.AST, Name, "c10::DispatchKey") == "Python" ||
            plainName(*Name->getDecl()) == "c10::python_ks";
    });
    if (!AsksForPython)
      return std::nullopt;
    [[fallthrough]];
  }
  case Meaning::IsSubclass:
  case Meaning::IsPlainTensor: {
    ValueId Tensor = TensorBehind(C.operand(0));
    record(Event::SubclassTest, C.nameLocation(), Tensor);
    ValueId Is = Values.make(Op::IsSubclass, Tensor);
    return Rule.Means == Meaning::IsPlainTensor ? Values.negate(Is) : Is;
  }
  default:
    return std::nullopt;
  }
}

} // namespace torch_tidy
