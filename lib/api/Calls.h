#ifndef TORCH_TIDY_LIB_API_CALLS_H
#define TORCH_TIDY_LIB_API_CALLS_H

#include "llvm/ADT/StringRef.h"

namespace torch_tidy {

/// What a library call does. An operand is the object, and then each argument.
enum class Meaning {
  None,
  Identity,   ///< Its result stands for its first operand.
  Make,       ///< Builds its first template argument on the heap.
  ErasedCast, ///< Gives an erased value the type of its template argument.

  ApplyAutograd, ///< Calls forward, and later backward, of a project's class.

  // Script modules.
  Load,
  Freeze,
  Attribute,
  SetAttribute,
  HasAttribute,
  GetMethod,
  FindMethod,
  GetProperty,
  RunMethod,
  Forward,
  CallMethod,
  AddScriptName,
  AddScriptNames, ///< Which ones, its operands do not say.
  Convert,        ///< Detail is the TorchScript type.
  Is,             ///< Likewise.
  MakeTuple,
  Element,
  Contains,
  Size,
  AddKey,

  // C++ modules. Detail is the kind of member.
  Register,
  Replace,
  Unregister,
  NamedMembers,
  DictionaryAt,
  DictionaryFind,
  ContainerAt, ///< A Detail of "exact" means that at<T> takes no base class.
  ContainerHas,
  ContainerAdd,
  ContainerChange,
  Downcast,
  ExactCast,
  IsTraining,

  // Python.
  ToPython,
  FromPython,
  Import,
  PythonAttribute,
  PythonHasAttribute,
  PythonCallMethod,
  IsInstance,
  TypeOf,
  SameObject,
  PythonTuple,
  PythonFunction,
  BindClass,
  BindMethod,
  BindFunction,
  BindModule,
  BindOperator,
  KeyedKernel,

  // Devices. Detail describes the evidence.
  GpuEvidence,
  GpuAvailable,
  OnGpu,
  OnCpu,
  DeviceOption, ///< It builds a device from its arguments, out of our sight.

  // Hooks. Detail is the name to show.
  TypedHook,
  CommHook,
  Reducer,
  PythonCommHook,
  Backward,
  Future,
  CompleteFuture,
  ChainFuture,
  Allreduce,
  Scale,

  // Tensors.
  TensorConversion, ///< It changes a tensor's form, and not what it says.
  RawAccess,
  IsSubclass,
  IsPlainTensor,
  HasDispatchKey,

  // TorchScript's graphs.
  GraphStep, ///< Detail is that of Op::GraphStep.
  MatchesSchema,
  MakeOperatorName, ///< Detail is its namespace.
  CreateNode,
};

struct CallRule {
  Meaning Means = Meaning::None;
  llvm::StringRef Detail;
};

/// The rule for the function whose plainName() is \p Name. A constructor goes
/// by the name of its class.
const CallRule &findCallRule(llvm::StringRef Name);

} // namespace torch_tidy

#endif
