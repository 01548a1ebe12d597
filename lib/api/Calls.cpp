#include "lib/api/Calls.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// Each name in each scope has the meaning. Both are lists, split at spaces;
/// "::" is the global scope, and the name "*" stands for all others.
struct Row {
  const char *Scopes;
  const char *Names;
  Meaning Means;
  const char *Detail = "";
};

using M = Meaning;

constexpr char Script[] =
    "torch::jit::Object torch::jit::Module torch::jit::mobile::Module";
constexpr char IValue[] = "c10::IValue";
constexpr char Module[] = "torch::nn::Module";
constexpr char Tensor[] = "at::Tensor at::TensorBase";
constexpr char Placed[] = "at::Tensor at::TensorBase c10::Device";
constexpr char PythonObject[] =
    "pybind11::detail::object_api nanobind::detail::api";
constexpr char Bindings[] = "pybind11 nanobind";
constexpr char Groups[] = "c10d::ProcessGroup c10d::Backend "
                          "c10d::ProcessGroupGloo c10d::ProcessGroupNCCL "
                          "c10d::ProcessGroupMPI c10d::ops";

// clang-format off
constexpr Row Rows[] = {
  {"std", "move forward as_const addressof ref cref make_optional static_pointer_cast const_pointer_cast", M::Identity},
  {"c10", "make_optional", M::Identity},
  {"::", "__builtin_expect PyUnicode_FromString PyUnicode_InternFromString Py_NewRef _Py_NewRef THPVariable_Unpack", M::Identity},
  {"std::enable_shared_from_this", "shared_from_this", M::Identity},
  {"std", "make_shared make_unique", M::Make},
  {"c10 torch", "make_intrusive make_unique", M::Make},
  {"std boost", "any_cast", M::ErasedCast},

  {"torch::jit", "load import_ir_module _load_for_mobile load_jit_module_from_file", M::Load},
  {"torch::jit", "freeze optimize_for_inference freeze_module", M::Freeze},
  {Script, "clone copy deepcopy", M::Identity},
  {Script, "attr", M::Attribute},
  {Script, "setattr", M::SetAttribute},
  {Script, "hasattr", M::HasAttribute},
  {Script, "get_method", M::GetMethod},
  {Script, "find_method", M::FindMethod},
  {Script, "get_property", M::GetProperty},
  {Script, "run_method", M::RunMethod},
  {Script, "forward operator()", M::Forward},
  {"torch::jit::Method torch::jit::mobile::Method torch::IMethod", "operator()", M::CallMethod},
  {Script, "register_attribute register_buffer register_parameter register_module", M::AddScriptName},
  {"c10::ClassType", "addAttribute addOrCheckAttribute addParameter addBuffer addConstant", M::AddScriptName},
  {Script, "define clone_method", M::AddScriptNames},
  {"c10::ClassType", "addMethod", M::AddScriptNames},

  {IValue, "toTensor", M::Convert, "Tensor"},
  {IValue, "toInt toScalarType toLayout toMemoryFormat", M::Convert, "int"},
  {IValue, "toDouble", M::Convert, "float"},
  {IValue, "toComplexDouble", M::Convert, "complex"},
  {IValue, "toScalar", M::Convert, "number"},
  {IValue, "toBool", M::Convert, "bool"},
  {IValue, "toString toStringRef toStringView", M::Convert, "str"},
  {IValue, "toOptionalStringRef", M::Convert, "Optional[str]"},
  {IValue, "toDevice", M::Convert, "Device"},
  {IValue, "toTuple toTupleRef", M::Convert, "Tuple"},
  {IValue, "toList toListRef", M::Convert, "List"},
  {IValue, "toTensorList toTensorVector", M::Convert, "List[Tensor]"},
  {IValue, "toOptionalTensorList toOptionalTensorVector", M::Convert, "List[Optional[Tensor]]"},
  {IValue, "toIntList toIntVector toDimVector", M::Convert, "List[int]"},
  {IValue, "toDoubleList toDoubleVector", M::Convert, "List[float]"},
  {IValue, "toBoolList", M::Convert, "List[bool]"},
  {IValue, "toGenericDict", M::Convert, "Dict"},
  {IValue, "toModule", M::Convert, "Module"},
  {IValue, "toObject toObjectRef", M::Convert, "Object"},
  {IValue, "toEnumHolder", M::Convert, "Enum"},
  {IValue, "toFuture", M::Convert, "Future"},
  {IValue, "to toOptional", M::Convert},
  {IValue, "isTensor", M::Is, "Tensor"},
  {IValue, "isInt", M::Is, "int"},
  {IValue, "isDouble", M::Is, "float"},
  {IValue, "isScalar", M::Is, "number"},
  {IValue, "isBool", M::Is, "bool"},
  {IValue, "isString", M::Is, "str"},
  {IValue, "isNone", M::Is, "NoneType"},
  {IValue, "isDevice", M::Is, "Device"},
  {IValue, "isTuple", M::Is, "Tuple"},
  {IValue, "isList", M::Is, "List"},
  {IValue, "isTensorList", M::Is, "List[Tensor]"},
  {IValue, "isIntList", M::Is, "List[int]"},
  {IValue, "isDoubleList", M::Is, "List[float]"},
  {IValue, "isBoolList", M::Is, "List[bool]"},
  {IValue, "isGenericDict", M::Is, "Dict"},
  {IValue, "isModule", M::Is, "Module"},
  {IValue, "isObject", M::Is, "Object"},
  {"c10::ivalue::Tuple", "create", M::MakeTuple},
  {"c10::ivalue::Tuple", "elements", M::Identity},
  {"c10::ivalue::TupleElements c10::List c10::ArrayRef", "vec asArrayRef", M::Identity},
  {"c10::impl::ListElementReference", "get", M::Identity},
  {"c10::impl::DictEntryRef", "value", M::Identity},
  {"c10::ivalue::TupleElements c10::List c10::Dict", "at get extract operator[]", M::Element},
  {"c10::Dict", "contains", M::Contains},
  {"c10::ivalue::Tuple c10::ivalue::TupleElements c10::List", "size", M::Size},
  {"c10::Dict", "insert insert_or_assign", M::AddKey},

  {Module, "register_parameter", M::Register, "parameter"},
  {Module, "register_buffer", M::Register, "buffer"},
  {Module, "register_module", M::Register, "module"},
  {Module, "replace_module", M::Replace, "module"},
  {Module, "unregister_module", M::Unregister, "module"},
  {Module, "named_parameters", M::NamedMembers, "parameter"},
  {Module, "named_buffers", M::NamedMembers, "buffer"},
  {Module, "named_children named_modules", M::NamedMembers, "module"},
  {Module, "as", M::Downcast},
  {Module, "is_training", M::IsTraining},
  {"std", "dynamic_pointer_cast", M::Downcast},
  {"torch::nn::AnyModule", "get ptr", M::ExactCast},
  {"torch::OrderedDict", "operator[]", M::DictionaryAt},
  {"torch::OrderedDict", "find contains", M::DictionaryFind},
  {"torch::nn::ModuleHolder", "operator[]", M::ContainerAt},
  {"torch::nn::ModuleDictImpl torch::nn::ModuleListImpl", "operator[] at ptr", M::ContainerAt},
  {"torch::nn::SequentialImpl", "operator[] at ptr", M::ContainerAt, "exact"},
  {"torch::nn::ParameterDictImpl", "operator[] get", M::ContainerAt},
  {"torch::nn::ModuleDictImpl torch::nn::ParameterDictImpl", "contains", M::ContainerHas},
  {"torch::nn::SequentialImpl torch::nn::ModuleListImpl", "push_back extend", M::ContainerAdd},
  {"torch::nn::ModuleDictImpl torch::nn::ParameterDictImpl", "insert update", M::ContainerAdd},
  {"torch::nn::ModuleListImpl", "insert", M::ContainerChange},

  {Bindings, "cast", M::ToPython},
  {"pybind11::handle pybind11::object pybind11::detail::accessor", "cast", M::FromPython},
  {Bindings, "reinterpret_borrow reinterpret_steal borrow steal", M::Identity},
  {"pybind11::handle pybind11::object pybind11::detail::accessor nanobind::handle", "ptr release", M::Identity},
  {"pybind11::module_ nanobind::module_", "import import_", M::Import},
  {"::", "PyImport_ImportModule", M::Import},
  {PythonObject, "attr", M::PythonAttribute},
  {Bindings, "getattr setattr", M::PythonAttribute},
  {"::", "PyObject_GetAttrString PyObject_GetAttr PyObject_SetAttrString PyObject_SetAttr", M::PythonAttribute},
  {Bindings, "hasattr", M::PythonHasAttribute},
  {"::", "PyObject_HasAttrString PyObject_HasAttr", M::PythonHasAttribute},
  {"::", "PyObject_CallMethod _PyObject_CallMethod_SizeT PyObject_CallMethodObjArgs PyObject_CallMethodOneArg PyObject_CallMethodNoArgs", M::PythonCallMethod},
  {Bindings, "isinstance", M::IsInstance},
  {"::", "PyObject_IsInstance PyObject_TypeCheck Py_IS_TYPE _PyObject_TypeCheck _Py_IS_TYPE", M::IsInstance},
  {"pybind11::type", "of handle_of", M::TypeOf},
  {PythonObject, "get_type type", M::TypeOf},
  {"::", "Py_TYPE PyObject_Type", M::TypeOf},
  {PythonObject, "is equal not_equal", M::SameObject},
  {Bindings, "make_tuple", M::PythonTuple},
  {"::", "PyTuple_Pack", M::PythonTuple},
  {Bindings, "cpp_function", M::PythonFunction},
  {"::", "PyCFunction_NewEx PyCMethod_New", M::PythonFunction},
  {Bindings, "class_", M::BindClass},
  {"pybind11::class_ nanobind::class_", "def def_static", M::BindMethod},
  {"pybind11::module_ nanobind::module_", "def", M::BindFunction},
  {"torch::python", "bind_module", M::BindModule},
  {"torch::Library", "def impl", M::BindOperator},
  {"c10::RegisterOperators", "op", M::BindOperator},
  {"c10", "RegisterOperators", M::BindOperator},
  {"torch::autograd::Function", "apply", M::ApplyAutograd},
  {"pybind11::detail::overload_cast_impl nanobind::detail::overload_cast_impl", "operator()", M::Identity},
  {"torch", "dispatch", M::KeyedKernel},
  {"torch", "wrap_pybind_function wrap_pybind_function_no_gil", M::Identity},

  {Tensor, "cuda hip", M::GpuEvidence, "a tensor moves to a GPU"},
  {"c10::cuda c10::hip c10::xpu at::cuda at::hip", "CUDAGuard OptionalCUDAGuard CUDAStreamGuard OptionalCUDAStreamGuard CUDAMultiStreamGuard HIPGuard HIPStreamGuard set_device", M::GpuEvidence, "a GPU is made current"},
  {"c10::cuda c10::hip c10::xpu at::cuda at::hip", "getCurrentCUDAStream getDefaultCUDAStream getStreamFromPool getStreamFromExternal setCurrentCUDAStream getCurrentHIPStream getCurrentXPUStream CUDAEvent", M::GpuEvidence, "a GPU stream is used"},
  {"c10::cuda::CUDAStream", "*", M::GpuEvidence, "a GPU stream is used"},
  {"torch::cuda torch::mps torch::xpu", "synchronize", M::GpuEvidence, "a GPU is waited for"},
  {"::", "cudaSetDevice cudaStreamCreate cudaStreamCreateWithFlags cudaStreamSynchronize cudaDeviceSynchronize hipSetDevice hipStreamCreate", M::GpuEvidence, "the GPU runtime is called"},
  {"::", "cudaLaunchKernel cuLaunchKernel hipLaunchKernel", M::GpuEvidence, "a kernel is launched"},
  {"c10d", "ProcessGroupNCCL", M::GpuEvidence, "NCCL is used"},
  {"c10d::ProcessGroupNCCL torch::cuda::nccl", "*", M::GpuEvidence, "NCCL is used"},
  {"::", "ncclCommInitRank ncclCommInitRankConfig ncclCommInitAll ncclAllReduce ncclBroadcast ncclReduce ncclAllGather ncclReduceScatter ncclSend ncclRecv ncclGroupStart", M::GpuEvidence, "NCCL is used"},
  {"torch::cuda torch::mps torch::xpu at::cuda c10::cuda", "is_available cudnn_is_available device_count", M::GpuAvailable},
  {"at at::Context", "hasCUDA hasHIP hasMPS hasXPU getNumGPUs", M::GpuAvailable},
  {Placed, "is_cuda is_hip is_mps is_xpu", M::OnGpu},
  {"c10 c10::TensorOptions", "TensorOptions device", M::DeviceOption},
  {Placed, "is_cpu", M::OnCpu},

  {"at::Tensor", "register_hook", M::TypedHook, "Tensor::register_hook"},
  {"torch::autograd::Node", "add_pre_hook add_tensor_pre_hook", M::TypedHook, "Node::add_pre_hook"},
  {"torch::autograd::Node", "add_post_hook", M::TypedHook, "Node::add_post_hook"},
  {"c10d::Reducer", "register_comm_hook register_builtin_comm_hook", M::CommHook},
  {"c10d", "Reducer", M::Reducer},
  {"c10d", "PythonCommHook", M::PythonCommHook},
  {"c10d::Reducer", "prepare_for_backward", M::Backward},
  {"at::Tensor torch::autograd", "backward", M::Backward},
  {"c10::ivalue", "Future", M::Future},
  {"c10::ivalue::Future", "markCompleted setError setErrorIfNeeded", M::CompleteFuture},
  {"c10::ivalue::Future", "then", M::ChainFuture},
  {Groups, "allreduce allreduce_coalesced", M::Allreduce},
  {"at::Tensor at", "div div_ div_out divide divide_ true_divide true_divide_ mul mul_ mul_out multiply multiply_ operator/ operator/= operator* operator*= _foreach_div_ _foreach_mul_", M::Scale},

  {Tensor, "to cpu item contiguous detach clone toType", M::TensorConversion},
  {Tensor, "data_ptr const_data_ptr mutable_data_ptr accessor packed_accessor packed_accessor32 packed_accessor64 generic_packed_accessor", M::RawAccess},
  {"at", "isTensorSubclassLike areAnyTensorSubclassLike areAnyOptionalTensorSubclassLike", M::IsSubclass},
  {"at::impl", "tensor_has_dispatch tensorlist_has_dispatch", M::IsSubclass},
  {"c10::TensorImpl", "is_python_dispatch", M::IsSubclass},
  {"::", "THPVariable_CheckExact", M::IsPlainTensor},
  {"c10::DispatchKeySet", "has has_any has_all", M::HasDispatchKey},

  {"torch::jit::Node", "input inputs namedInput", M::GraphStep, "input"},
  {"torch::jit::Node", "kind", M::GraphStep, "kind"},
  {"torch::jit::Value", "node", M::GraphStep, "producer"},
  {"torch::jit::Value", "uses", M::GraphStep, "user"},
  {"torch::jit::Node", "matches", M::MatchesSchema},
  {"c10::Symbol", "fromQualString", M::MakeOperatorName},
  {"c10::Symbol", "aten", M::MakeOperatorName, "aten::"},
  {"c10::Symbol", "onnx", M::MakeOperatorName, "onnx::"},
  {"torch::jit::Graph", "create insert", M::CreateNode},
};
// clang-format on

StringMap<CallRule> indexRows() {
  StringMap<CallRule> Index;
  for (const Row &Next : Rows)
    for (StringRef Scope : split(Next.Scopes, ' '))
      for (StringRef Name : split(Next.Names, ' '))
        Index[Scope == "::" ? Name.str() : (Scope + "::" + Name).str()] = {
            Next.Means, Next.Detail};
  return Index;
}

} // namespace

const CallRule &findCallRule(StringRef Name) {
  static const StringMap<CallRule> Index = indexRows();
  static const CallRule NoRule;
  auto Found = Index.find(Name);
  if (Found == Index.end())
    Found = Index.find((Name.rsplit("::").first + "::*").str());
  return Found == Index.end() ? NoRule : Found->second;
}

} // namespace torch_tidy
