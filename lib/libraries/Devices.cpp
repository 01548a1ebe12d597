/// \file
/// Devices: evidence of a GPU, and tests for one.

#include "lib/domains/gpu/Nesting.h"
#include "lib/domains/gpu/Placement.h"
#include "lib/domains/python/Objects.h"
#include "lib/libraries/Libraries.h"
#include "lib/link/LibraryCall.h"
#include "lib/link/Operators.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace torch_tidy {

constexpr char Device[] = "c10::Device";
constexpr const char *DeviceType = DeviceTypeEnum.data();

static bool isGpuType(int64_t Type) {
  return Type == CudaType || Type == HipType || Type == XpuType ||
         Type == MpsType;
}

static Ruling evidence(LibraryCall &C) {
  C.Run.record(GpuEvidence{Symbol(C.detail())});
  return std::nullopt;
}

static Ruling pythonEvidence(LibraryCall &C) {
  if (C.size() > 1 && stringIn(C.read(1)) == Symbol("cuda"))
    return evidence(C);
  return std::nullopt;
}

static Ruling toCpu(LibraryCall &C) {
  C.Run.record(MovedToCpu{});
  return std::nullopt;
}

/// Whether what is made here is only something that a device is compared with.
static bool isCompared(Frame &Run) {
  const Node *User = consumerOf(Run.Now);
  if (!User)
    return false;
  if (const auto *Made = User->as<node::Call>())
    return Made->Name.text() == "operator==" ||
           Made->Name.text() == "operator!=";
  const auto *Test = User->as<node::Binary>();
  return Test &&
         (Test->Operator.text() == "==" || Test->Operator.text() == "!=");
}

static void noteDeviceTest(Frame &Run, bool AsksForGpu) {
  static const Symbol Why("a test of the device lets a GPU through");
  Run.record(GpuTest{Why, AsksForGpu});
}

static Ruling enumerator(LibraryCall &C) {
  constexpr StringLiteral Gpus[] = {"CUDA", "HIP", "MPS", "XPU"};
  if (none_of(Gpus, [&](StringRef Gpu) { return C.name().ends_with(Gpu); }))
    return std::nullopt;
  if (isCompared(C.Run))
    noteDeviceTest(C.Run, /*AsksForGpu=*/true);
  else
    C.Run.record(GpuEvidence{Symbol(text(C.detail().str().c_str(), C.name()))});
  return std::nullopt;
}

static bool isText(const Program &Code, const CppType &T) {
  return Code.argument(T).Is == CppType::Character;
}

/// The device that the string \p Name stands for, which may be evidence.
static std::optional<NamedDevice::Kind> deviceCalled(Frame &Run,
                                                     const Datum &Name) {
  const auto *Whole = Name.as<String>();
  StringRef Start = Whole                 ? Whole->Text.text()
                    : Name.is<Prefixed>() ? Name.as<Prefixed>()->Start.text()
                                          : "";
  StringRef Type = Start.split(':').first;
  if (Type == "cpu")
    return NamedDevice::Cpu;
  bool IsGpu = is_contained<StringRef>({"cuda", "hip", "mps", "xpu"}, Type);
  if (!IsGpu && !Start.empty())
    return std::nullopt;
  if (!isCompared(Run))
    Run.record(GpuEvidence{Symbol(Whole ? text("the device is \"{0}\"", Start)
                                        : "a device is named at run time")});
  return IsGpu ? NamedDevice::Gpu : NamedDevice::ChosenAtRunTime;
}

static Ruling makeDevice(LibraryCall &C) {
  if (C.hasObject() || C.size() == 0)
    return std::nullopt;
  bool IsText = isText(C.Run.Code, C.type(0));
  if (IsText)
    C.Run.mayThrow();
  return C.Run.each(C.read(0), [&](const Datum &From) -> Value {
    std::optional<NamedDevice::Kind> Is;
    if (IsText)
      Is = deviceCalled(C.Run, From);
    else if (const auto *Type = From.as<Integer>();
             Type && Type->Number == CpuType)
      Is = NamedDevice::Cpu;
    else if (Type && isGpuType(Type->Number))
      Is = NamedDevice::Gpu;
    if (!Is)
      return C.Run.derive(C.result(), Symbol(Device), From);
    return makeTerm(NamedDevice{*Is, C.Run.Now});
  });
}

static void noteUse(Frame &Run, const Datum &Given, bool IsType) {
  const auto *Named = Given.as<NamedDevice>();
  const auto *Type = IsType ? Given.as<Integer>() : nullptr;
  if (Named ? Named->Is != NamedDevice::Cpu : Type && isGpuType(Type->Number))
    Run.record(GpuEvidence{Symbol("this device can be a GPU")});
  // An optional holds its device.
  for (const Value &Part : Given.parts())
    Run.each(Part, [&](const Datum &Held) {
      noteUse(Run, Held, IsType);
      return Value();
    });
}

/// A device that was named elsewhere, as a member's is, counts where it is
/// used.
static Ruling useDevice(LibraryCall &C) {
  for (size_t Index = C.hasObject(); Index < C.given(); ++Index) {
    const CppType &T = C.type(Index);
    bool IsType = C.isA(Index, DeviceType);
    bool IsName = !C.detail().empty() && isText(C.Run.Code, T);
    if (!IsType && !IsName && !C.isA(Index, Device) &&
        C.Run.Code.argument(T).Name.text() != Device)
      continue;
    C.Run.each(C.read(Index), [&](const Datum &Given) -> Value {
      if (IsName)
        deviceCalled(C.Run, Given);
      else
        noteUse(C.Run, Given, IsType);
      return {};
    });
  }
  return std::nullopt;
}

/// The device type of a tensor or a device. All tests of one read the same
/// unknown, and so agree.
static Value typeInFact(Frame &Run, const Value &Subject) {
  static const Symbol Question("device type");
  return Run.each(Subject, [&](const Datum &One) {
    return Run.derive(Run.Code.type(Symbol()), Question, One);
  });
}

static Condition isOfType(Frame &Run, const Value &Subject, int64_t Type) {
  return isPlaced(areEqual(Run, typeInFact(Run, Subject), Integer{Type}),
                  Type != CpuType);
}

static void noteTest(LibraryCall &C, bool AsksForGpu) {
  C.Run.record(GpuTest{
      Symbol(text("the test {0}() lets a GPU through", C.name())), AsksForGpu});
}

static Ruling testPlace(LibraryCall &C) {
  if (C.size() != 1)
    return std::nullopt;
  int64_t Type = StringSwitch<int64_t>(C.name())
                     .Case("is_cuda", CudaType)
                     .Case("is_hip", HipType)
                     .Case("is_mps", MpsType)
                     .Case("is_xpu", XpuType)
                     .Default(CpuType);
  noteTest(C, Type != CpuType);
  return Value::truthOf(isOfType(C.Run, C.read(0), Type));
}

static Ruling compareDevices(LibraryCall &C) {
  if (C.size() != 2 || !C.isA(0, Device) || !C.isA(1, Device))
    return std::nullopt;
  auto IsFixed = [](const Value &Item) {
    const auto *Named = Item.only<NamedDevice>();
    return Named && Named->Is != NamedDevice::ChosenAtRunTime;
  };
  Value Subject = C.read(0), Fixed = C.read(1);
  if (!IsFixed(Fixed))
    std::swap(Subject, Fixed);
  if (!IsFixed(Fixed))
    return std::nullopt;
  bool AsksForGpu = Fixed.only<NamedDevice>()->Is == NamedDevice::Gpu;
  noteDeviceTest(C.Run, AsksForGpu);
  Condition Same;
  if (AsksForGpu) {
    const Cause *Why =
        Cause::worse(C.Run.lostHere("the index of a GPU is not followed"),
                     C.Run.causeOf(Subject));
    Same = isPlaced(C.Run.Symbols.freshCondition(Why), /*OnGpu=*/true);
  } else {
    Same = isOfType(C.Run, Subject, CpuType);
  }
  return Value::truthOf(C.name() == "operator==" ? Same : ~Same);
}

static Ruling typeOfDevice(LibraryCall &C) {
  const Node *User = consumerOf(C.Run.Now);
  const auto *Cases = User ? User->as<node::Switch>() : nullptr;
  if (Cases || isCompared(C.Run))
    noteDeviceTest(C.Run,
                   Cases && any_of(Cases->Cases, [](const node::Case &Next) {
                     return isGpuType(Next.Low);
                   }));
  return supposedDeviceType(typeInFact(C.Run, C.read(0)));
}

/// The machine is an input. It gives a bool or a count.
static Ruling isAvailable(LibraryCall &C) {
  noteTest(C, /*AsksForGpu=*/true);
  Unknowns &Symbols = C.Run.Symbols;
  Bounds Range{0, boundsOf(C.result()).High};
  // Each question is a view of one input, as the answers need not vary apart.
  Datum Machine = Symbols.derive(Symbol("<machine>"), {}, Cause::input());
  auto Ask = [&](StringRef Which, Bounds Answers) {
    return Symbols.derive(
        Symbol(text("{0}::{1}{2}", C.scope(), C.name(), Which)), Machine,
        Cause::input(), Answers);
  };
  Value Some = Range.High == 1 ? Value(Integer{1})
                               : Value(Ask(" if any", {1, Range.High}));
  Value Answer = Value::choice(
      supposing::aGpu(), Some,
      Value::choice(supposing::noGpu(), Integer{0}, Ask("", Range)));
  return Range.High == 1 ? Value::truthOf(C.Run.truth(Answer)) : Answer;
}

constexpr char Placed[] = "at::TensorBase c10::Device";
constexpr char Runtimes[] = "c10::cuda c10::hip c10::xpu at::cuda at::hip";

// clang-format off
constexpr Row CallRows[] = {
  {DeviceType, "<constant>", enumerator, "a {0} device is named"},
  {"c10::DispatchKey", "<constant>", enumerator, "the dispatch key is {0}"},
  {Device, "<new>", makeDevice},
  {"c10::TensorOptions", "<new> device", useDevice, "or its name"},
  {"c10 at torch", "device", useDevice, "or its name"},
  {"at::TensorBase torch::nn::Module torch::nn::Cloneable torch::jit::Module", "to clone", useDevice},
  {"torch torch::jit torch::serialize::InputArchive", "load load_from _load_for_mobile", useDevice},
  {"c10::DeviceGuard c10::OptionalDeviceGuard", "<new>", useDevice},

  {"at::TensorBase", "cuda hip", evidence, "a tensor moves to a GPU"},
  {"at::TensorBase", "cpu", toCpu},
  {"c10::cuda::CUDAGuard c10::cuda::OptionalCUDAGuard c10::cuda::CUDAStreamGuard c10::cuda::OptionalCUDAStreamGuard c10::cuda::CUDAMultiStreamGuard c10::hip::HIPGuard c10::hip::HIPStreamGuard", "<new>", evidence, "a GPU is made current"},
  {Runtimes, "set_device", evidence, "a GPU is made current"},
  {Runtimes, "getCurrentCUDAStream getDefaultCUDAStream getStreamFromPool getStreamFromExternal setCurrentCUDAStream getCurrentHIPStream getCurrentXPUStream", evidence, "a GPU stream is used"},
  {"at::cuda::CUDAEvent", "<new>", evidence, "a GPU stream is used"},
  {"c10::cuda::CUDAStream", "*", evidence, "a GPU stream is used"},
  {"torch::cuda torch::mps torch::xpu", "synchronize", evidence, "a GPU is waited for"},
  {"::", "cudaSetDevice cudaStreamCreate cudaStreamCreateWithFlags cudaStreamSynchronize cudaDeviceSynchronize hipSetDevice hipStreamCreate", evidence, "the GPU runtime is called"},
  {"::", "cudaLaunchKernel cuLaunchKernel hipLaunchKernel", evidence, "a kernel is launched"},
  {"<language>", "<<<>>>", evidence, "a kernel is launched"},
  {"c10d::ProcessGroupNCCL torch::cuda::nccl", "*", evidence, "NCCL is used"},
  {"::", "ncclCommInitRank ncclCommInitRankConfig ncclCommInitAll ncclAllReduce ncclBroadcast ncclReduce ncclAllGather ncclReduceScatter ncclSend ncclRecv ncclGroupStart", evidence, "NCCL is used"},
  {"pybind11::detail::object_api nanobind::detail::api", "attr", pythonEvidence, "Python's cuda is used"},
  {"pybind11 nanobind", "getattr", pythonEvidence, "Python's cuda is used"},
  {"::", "PyObject_GetAttrString PyObject_GetAttr PyObject_CallMethod _PyObject_CallMethod_SizeT PyObject_CallMethodObjArgs PyObject_CallMethodOneArg PyObject_CallMethodNoArgs", pythonEvidence, "Python's cuda is used"},

  {"torch::cuda torch::mps torch::xpu at::cuda c10::cuda", "is_available cudnn_is_available device_count", isAvailable},
  {"at at::Context", "hasCUDA hasHIP hasMPS hasXPU getNumGPUs", isAvailable},
  {Placed, "is_cuda is_hip is_mps is_xpu is_cpu", testPlace},
  {Device, "operator== operator!=", compareDevices},
  {Device, "type", typeOfDevice},
};
// clang-format on

void addDevices(Rules &Meanings) { Meanings.add(CallRows); }

} // namespace torch_tidy
