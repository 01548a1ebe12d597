/// \file
/// What operators and layers are given besides tensors: numbers, indices,
/// options, dtypes and devices; and the settings of the process.

#include "lib/libraries/Standard.h"
#include "lib/libraries/shapes/Shapes.h"
#include "lib/link/Operators.h"
#include "lib/tensors/Modules.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace torch_tidy {

static Value valueOf(Calls &Dispatch, const Argument &Given) {
  return Given.Type->Is == CppType::Array &&
                 isText(Dispatch.Run.Code, *Given.Type)
             ? Given.Item
             : Dispatch.read(Given);
}

static Ruling wrap(LibraryCall &C) {
  Bundle Own{{}, {}, C.result().Name.text() == "at::indexing::Slice"};
  if (C.hasObject() || (C.size() > 1 && !Own.IsSlice))
    return std::nullopt;
  std::vector<Value> Parts;
  for (const Argument &Given : C.from(0)) {
    Own.Types.push_back(Given.Type->Id);
    Parts.push_back(valueOf(C.Dispatch, Given));
  }
  return makeTerm(std::move(Own), std::move(Parts));
}

/// Other variants are no business of ours.
static Ruling wrapVariant(LibraryCall &C) {
  return C.result().Id.text().contains("torch::enumtype::") && C.size() == 1
             ? wrap(C)
             : std::nullopt;
}

// Devices.

static Value deviceFrom(Frame &Run, const Value &Given) {
  return Run.each(Given, [&](const Datum &One) -> Value {
    tensors::Device Is =
        One.is<KnownDevice>() ? One.as<KnownDevice>()->Is
        : One.is<Integer>()   ? tensors::deviceOf(One.as<Integer>()->Number)
        : One.is<String>()
            ? tensors::deviceCalled(One.as<String>()->Text.text())
        : One.is<Prefixed>()
            ? tensors::deviceCalled(One.as<Prefixed>()->Start.text())
            : tensors::Device::Unknown;
    if (Is != tensors::Device::Unknown)
      return makeTerm(KnownDevice{Is});
    return Run.Symbols.fresh(Cause::worse(
        Run.lostHere("this device is not followed"), Run.causeOf(One)));
  });
}

static Ruling makeDevice(LibraryCall &C) {
  if (C.hasObject() || !C.size())
    return std::nullopt;
  return deviceFrom(C.Run, valueOf(C.Dispatch, C[0]));
}

static Ruling askDevice(LibraryCall &C) {
  return C.Run.each(C.read(0), [&](const Datum &One) -> Value {
    const auto *Known = One.as<KnownDevice>();
    if (!Known)
      return C.Run.derive(C.result(), Symbol(C.name()), One);
    return C.Run.answer(Integer{C.name() == "type"
                                    ? int64_t(Known->Is)
                                    : Known->Is == tensors::deviceCalled(
                                                       C.name().drop_front(3))},
                        C.result());
  });
}

// Options.

static Datum withOption(const Datum &Old, StringRef Name, const Value &Item,
                        const CppType &T) {
  Bundle Own = *Old.as<Bundle>();
  std::vector<Value> Parts = Old.parts();
  size_t Index = find(Own.Names, Symbol(Name)) - Own.Names.begin();
  if (Index == Parts.size()) {
    Own.Names.emplace_back(Name);
    Own.Types.emplace_back();
    Parts.emplace_back();
  }
  Own.Types[Index] = T.Id;
  Parts[Index] = Item;
  return makeTerm(std::move(Own), std::move(Parts));
}

Value optionsFrom(Calls &Dispatch, StringRef Class, ArrayRef<Argument> Given) {
  if (Given.size() == 1 && Given[0].Type->Name.text().ends_with("Options"))
    return Dispatch.read(Given[0]);
  const tensors::Layer *Row = tensors::findLayer(Class);
  SmallVector<StringRef> Names;
  SplitString(Row ? Row->Options : "", Names);
  if (Given.size() > Names.size())
    return Dispatch.Run.Symbols.fresh(
        Dispatch.Run.lostHere("these options are not followed"));
  Datum Options = makeTerm(Bundle{});
  for (auto [Name, One] : zip(Names, Given))
    Options = withOption(Options, Name, Dispatch.read(One), *One.Type);
  return Options;
}

static Ruling makeOptions(LibraryCall &C) {
  return C.hasObject() ? std::nullopt
                       : Ruling(optionsFrom(C.Dispatch, C.result().Name.text(),
                                            C.arguments()));
}

static Ruling useOption(LibraryCall &C) {
  if (!C.hasObject() || C.size() > 2 || C.name().starts_with("operator"))
    return std::nullopt;
  if (C.size() == 2) {
    noteLayerChanged(C);
    C.Run.store(C.address(0), C.Run.each(C.read(0), [&](const Datum &Old) {
      return Old.is<Bundle>() ? withOption(Old, C.name(), C.read(1), C.type(1))
                              : Old;
    }));
    return C.reference(C.address(0));
  }
  // It returns a reference, through which the option can be set.
  Value Held = C.read(0);
  if (const auto *Own = Held.only<Bundle>())
    for (auto [Index, Name] : enumerate(Own->Names))
      if (Name.text() == C.name() && Own->Types[Index] == C.result().Id)
        return C.reference(Frame::partOf(C.address(0), int32_t(Index)));
  const Cause *Why = C.Run.lostHere("it is an option of a layer", Cause::Probe);
  if (C[0].How != Passing::ByConstReference)
    C.Run.lose(C.address(0), Why);
  return C.unknown(Why);
}

static Ruling setTensorOption(LibraryCall &C) {
  size_t First = C.hasObject();
  if (C.result().Name.text() != "c10::TensorOptions" ||
      (C.size() == First && C.name() != "" && C.name() != "<new>"))
    return std::nullopt;
  Value Old = C.hasObject() ? C.read(0) : Value(makeTerm(Bundle{}));
  StringRef Name = C.name();
  if (Name.empty() || Name == "<new>") {
    if (!C.size())
      return Old;
    Name = StringSwitch<StringRef>(C.type(0).Name.text())
               .Case("c10::ScalarType", "dtype")
               .Case("caffe2::TypeMeta", "dtype")
               .Case("c10::Layout", "layout")
               .Case("c10::MemoryFormat", "memory_format")
               .Default("device");
  }
  bool IsDevice = Name == "device";
  Value Item = IsDevice ? deviceFrom(C.Run, valueOf(C.Dispatch, C[First]))
                        : C.read(First);
  return C.Run.each(Old, [&](const Datum &One) -> Value {
    // What is not known of options stays so, beside what they are told.
    Datum Base = One.is<Bundle>() ? One : makeTerm(Bundle{});
    if (!One.is<Bundle>())
      for (StringRef Unknown : {"dtype", "device", "memory_format"})
        Base = withOption(Base, Unknown, One, C.result());
    if (!IsDevice)
      return withOption(Base, Name, Item, C.type(First));
    return withOption(Base, Name, Item, C.Run.Code.type(Symbol("c10::Device")));
  });
}

// Dtypes. A TypeMeta is the number of its ScalarType.

static Ruling same(LibraryCall &C) {
  return C.size() == 1 &&
                 (C.isA(0, "c10::ScalarType") || C.isA(0, "caffe2::TypeMeta"))
             ? Ruling(C.read(0))
             : std::nullopt;
}

static Ruling dtypeFor(LibraryCall &C) {
  ScalarType Dtype = scalarTypeFor(C.typeArgument());
  return Dtype == ScalarType::Unknown ? std::nullopt
                                      : Ruling(Integer{int64_t(Dtype)});
}

static Ruling compareDtypes(LibraryCall &C) {
  return applyOperator(C.Run, C.name().substr(strlen("operator")), C.read(0),
                       C.read(1), C.result());
}

static Ruling defaultDtype(LibraryCall &C) {
  ScalarType Dtype = Operands(C.Run).Now.DefaultDtype;
  return Dtype == ScalarType::Unknown
             ? std::nullopt
             : Ruling(C.Run.answer(Integer{int64_t(Dtype)}, C.result()));
}

static Ruling setDefaultDtype(LibraryCall &C) {
  ShapeDomain::setDefaultDtype(C.Run, C.read(0));
  return Null{};
}

static Ruling setAutocast(LibraryCall &C) {
  ShapeDomain::setAutocast(C.Run, C.read(C.size() - 1));
  return Null{};
}

/// One that returns a value is taken to do no more than that.
static Ruling callProject(LibraryCall &C) {
  const node::Call *Made = C.written();
  if (!C.Run.Code.isWhole() && C.Run.Code.callees(*Made).empty() &&
      (C.result().Is == CppType::Void || Made->Written.IsDiscarded ||
       Made->Is == node::Call::Constructor))
    ShapeDomain::runUnseen(C.Run);
  return std::nullopt;
}

/// So that a guard which restores what it found leaves no change behind.
static Ruling isAutocast(LibraryCall &C) {
  return Operands(C.Run).Now.MayAutocast
             ? std::nullopt
             : Ruling(C.Run.answer(Integer{0}, C.result()));
}

// clang-format off
constexpr char LayerOptions[] =
    "torch::nn::LinearOptions torch::nn::ConvOptions torch::nn::ConvTransposeOptions torch::nn::detail::ConvNdOptions torch::nn::BatchNormOptions "
    "torch::nn::InstanceNormOptions torch::nn::GroupNormOptions torch::nn::LayerNormOptions torch::nn::EmbeddingOptions "
    "torch::nn::RNNOptions torch::nn::LSTMOptions torch::nn::GRUOptions torch::nn::MaxPoolOptions torch::nn::AvgPoolOptions "
    "torch::nn::AdaptiveAvgPoolOptions torch::nn::AdaptiveMaxPoolOptions torch::nn::FlattenOptions torch::nn::SoftmaxOptions torch::nn::LogSoftmaxOptions "
    "torch::nn::CrossEntropyLossOptions torch::nn::NLLLossOptions torch::nn::MSELossOptions torch::nn::L1LossOptions torch::nn::SmoothL1LossOptions "
    "torch::nn::HuberLossOptions torch::nn::BCELossOptions torch::nn::BCEWithLogitsLossOptions "
    "torch::nn::functional::ConvFuncOptions torch::nn::functional::ConvTransposeFuncOptions torch::nn::functional::BatchNormFuncOptions "
    "torch::nn::functional::GroupNormFuncOptions torch::nn::functional::LayerNormFuncOptions torch::nn::functional::SoftmaxFuncOptions "
    "torch::nn::functional::LogSoftmaxFuncOptions torch::nn::functional::InterpolateFuncOptions torch::nn::UpsampleOptions";
constexpr Row SettingRows[] = {
  {"c10", "set_default_dtype", setDefaultDtype},
  {"at::autocast", "set_enabled set_cpu_enabled set_xpu_enabled set_autocast_enabled", setAutocast},
};
constexpr Row Rows[] = {
  {"c10::Scalar c10::SymInt c10::OptionalArrayRef c10::IListRef torch::ExpandingArray torch::ExpandingArrayWithOptionalElem "
   "torch::detail::TensorDataContainer at::indexing::TensorIndex at::indexing::Slice", "<new>", wrap},
  {"c10::variant std::variant", "<new>", wrapVariant},

  {"c10::Device", "<new>", makeDevice},
  {"c10::Device", "type is_cpu is_cuda is_hip is_xpu is_mps", askDevice},

  {LayerOptions, "<new>", makeOptions},
  {LayerOptions, "*", useOption},
  {"c10::TensorOptions", "<new> dtype device layout requires_grad pinned_memory memory_format", setTensorOption},
  {"c10", "dtype device layout requires_grad memory_format", setTensorOption},

  {"c10 detail caffe2::TypeMeta", "scalar_type scalarTypeToTypeMeta typeMetaToScalarType toScalarType fromScalarType", same},
  {"caffe2::TypeMeta", "Make", dtypeFor},
  {"caffe2::TypeMeta", "operator== operator!=", compareDtypes},
  {"c10", "get_default_dtype get_default_dtype_as_scalartype", defaultDtype},
  {"<project>", "*", callProject},
  {"at::autocast", "is_enabled is_cpu_enabled is_autocast_enabled", isAutocast},
};
// clang-format on

void preferOptions(Rules &Meanings) {
  Meanings.prefer(SettingRows, ShapeTopic);
  Meanings.prefer(Rows);
}

} // namespace torch_tidy
