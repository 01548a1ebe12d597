/// \file
/// What a tensor subclass passes through, what tests for one, and what takes
/// its memory. Each rule leaves a call that is given no Subclass to the next.

#include "lib/domains/python/Bindings.h"
#include "lib/domains/python/Objects.h"
#include "lib/domains/tensor/Subclass.h"
#include "lib/libraries/Libraries.h"
#include "lib/libraries/Standard.h"

using namespace llvm;

namespace torch_tidy {

/// Where the first operand is a subclass, or holds one.
static Condition isGivenSubclass(LibraryCall &C) {
  return C.size() ? holdsSubclass(C.read(0)) : Condition::never();
}

/// \p Result where \p Given holds, and else lost.
static Ruling resultWhere(LibraryCall &C, Condition Given,
                          const Value &Result) {
  if (C.Run.Here.implies(Given))
    return Result;
  return Value::choice(Given, Result,
                       C.unknown(C.Run.lostHere("it may not be a subclass")));
}

static Ruling subclassWhere(LibraryCall &C, Condition Given) {
  if (!Given.meets(C.Run.Here))
    return std::nullopt;
  return resultWhere(
      C, Given,
      subclassIn(C.Run, C.result(),
                 C.Run.lostHere("it is computed from tensors", Cause::Data)));
}

static Ruling rawAccess(LibraryCall &C) {
  // Tensor::data() gives a tensor, and data<T>() its memory.
  if (!canHoldTensor(C.Run.Code, C.result()))
    C.Run.when(isGivenSubclass(C),
               [&] { C.Run.record(RawAccess{Symbol(C.name())}); });
  return std::nullopt;
}

/// The result is the same tensor, in another form.
static Ruling convert(LibraryCall &C) {
  if (!canHoldTensor(C.Run.Code, C.result()))
    return std::nullopt;
  return subclassWhere(C, isGivenSubclass(C));
}

/// The item of the first operand, if that is a list of any number of
/// subclasses. Such a list is not empty, so a loop that refuses each item
/// refuses the list.
static std::optional<Value> anyItem(LibraryCall &C) {
  Value Whole = C.read(0);
  // A Python list has no type to say what it holds.
  if (Whole.only<Subclass>())
    return Whole;
  if (!Whole.only<List>() || !Whole.only<List>()->IsOpen ||
      !holdsSubclass(Whole).meets(C.Run.Here))
    return std::nullopt;
  return Whole.begin()->Is.parts()[0];
}

static Ruling items(LibraryCall &C) {
  std::optional<Value> Item = anyItem(C);
  return Item ? Ruling(makeTerm(List{}, {*Item})) : std::nullopt;
}

/// Marks the length of such a list.
static const Cause *counted() {
  static const Cause Length{Cause::Input, {}, Symbol("it counts subclasses")};
  return &Length;
}

static Ruling size(LibraryCall &C) {
  if (!anyItem(C))
    return std::nullopt;
  if (C.name() == "empty")
    return Integer{0};
  return C.Run.Symbols.fresh(counted(), {1, INT64_MAX});
}

static Ruling indices(LibraryCall &C) {
  if (C.size() != 1 || C.Run.causeOf(C.read(0)) != counted())
    return std::nullopt;
  return makeTerm(List{},
                  {C.Run.Symbols.fresh(Cause::input(), {0, INT64_MAX})});
}

static Ruling walkIndices(LibraryCall &C) {
  return C.read(0).only<List>() ? Ruling(C.read(0)) : std::nullopt;
}

static Ruling item(LibraryCall &C) { return anyItem(C); }

/// The result is no tensor, but can be asked whether this is a subclass.
static Ruling speakFor(LibraryCall &C) {
  Condition Given = isGivenSubclass(C);
  return Given.meets(C.Run.Here) ? resultWhere(C, Given, makeTerm(Subclass{}))
                                 : std::nullopt;
}

/// A subclass sees each operator that it is given to, and wraps the result.
static Ruling compute(LibraryCall &C) {
  // One that works in place returns a tensor that exists.
  if (!canHoldTensor(C.Run.Code, C.result()) ||
      (C.written() && C.written()->YieldsAddress))
    return std::nullopt;
  Condition Given;
  for (const Argument &Next : C.from(0))
    if (canHoldTensor(C.Run.Code, *Next.Type))
      Given |= holdsSubclass(C.Dispatch.read(Next));
  return subclassWhere(C, Given);
}

template <bool Answer> static Ruling test(LibraryCall &C) {
  Condition Given = isGivenSubclass(C);
  return Given.meets(C.Run.Here) ? resultWhere(C, Given, Integer{Answer})
                                 : std::nullopt;
}

/// A set of keys is not followed, so it is known by how it is written.
static bool namesPythonKey(const Function &F, NodeId Id) {
  const auto *Key = F[Id].as<node::Integer>();
  const auto *Set = F[Id].as<node::Call>();
  bool Names = (Key && Key->Name.text() == "Python") ||
               (Set && Set->Name.text() == "python_ks");
  F[Id].forEachOperand(
      [&](NodeId Operand) { Names = Names || namesPythonKey(F, Operand); });
  return Names;
}

static Ruling hasKey(LibraryCall &C) {
  if (!C.written() || !isGivenSubclass(C).meets(C.Run.Here))
    return std::nullopt;
  Value Wanted = C.read(1);
  const auto *Key = Wanted.only<DispatchKey>();
  bool IsPython =
      Key ? Key->Name.text() == "Python"
          : namesPythonKey(*C.Run.Now.F, C.written()->Arguments[0].Item);
  return IsPython ? test<true>(C) : std::nullopt;
}

/// Code that asks for one of PyTorch's wrappers has a branch that unwraps it.
static Ruling asksForWrapper(LibraryCall &C) {
  if (C.size() != 2 || !isGivenSubclass(C).meets(C.Run.Here))
    return std::nullopt;
  std::vector<PythonObject> Types = objectsIn(C.read(1));
  StringRef Name =
      stringIn(isText(C.Run.Code, C.type(1)) ? textOf(C, 1) : C.read(1))
          .value_or(Symbol())
          .text();
  bool Asks = is_contained({"__tensor_flatten__", "_local_tensor", "to_local",
                            "full_tensor"},
                           Name) ||
              any_of(Types, [](const PythonObject &Type) {
                return Type.Path.text().starts_with("torch.") &&
                       Type.Path.text().ends_with(".DTensor");
              });
  return Asks ? test<true>(C) : std::nullopt;
}

static Ruling convertInto(LibraryCall &C) {
  if (!canHoldTensor(C.Run.Code, C.type(1)) ||
      !C.Run.Here.implies(isGivenSubclass(C)))
    return std::nullopt;
  C.Run.store(C.address(1), subclassIn(C.Run, C.type(1),
                                       C.Run.lostHere("it comes from Python")));
  return Integer{1};
}

constexpr char Tensor[] = "at::TensorBase";
constexpr char Lists[] = "std::vector c10::ArrayRef c10::List c10::IListRef "
                         "c10::SmallVector pybind11::handle nanobind::handle";
constexpr char PythonObjects[] = "pybind11::handle pybind11::detail::accessor "
                                 "nanobind::handle nanobind::detail::accessor";

// clang-format off
constexpr Row RawRows[] = {
  {Tensor, "data_ptr const_data_ptr mutable_data_ptr accessor packed_accessor packed_accessor32 packed_accessor64 generic_packed_accessor data", rawAccess},
  {"c10::TensorImpl", "data mutable_data unsafe_data data_ptr_impl mutable_data_ptr_impl", rawAccess},
  {"c10::Storage c10::StorageImpl", "data mutable_data unsafe_data data_ptr mutable_data_ptr", rawAccess},
};
constexpr Row CallRows[] = {
  {"at", "isTensorSubclassLike areAnyTensorSubclassLike areAnyOptionalTensorSubclassLike", test<true>},
  {"at::impl", "tensor_has_dispatch tensorlist_has_dispatch", test<true>},
  {"c10::TensorImpl", "is_python_dispatch", test<true>},
  {"::", "THPVariable_CheckExact", test<false>},
  {"c10::DispatchKeySet", "has has_any has_all", hasKey},
  {Tensor, "key_set unsafeGetTensorImpl getIntrusivePtr storage", speakFor},
  {"c10::TensorImpl", "key_set storage unsafe_storage", speakFor},
  {"c10::Storage", "unsafeGetStorageImpl", speakFor},
  {"pybind11 nanobind", "hasattr isinstance", asksForWrapper},
  {"::", "PyObject_HasAttrString PyObject_IsInstance", asksForWrapper},

  {Lists, "<items>", items},
  {Lists, "size empty", size},
  {"c10", "irange", indices},
  {"c10::integer_range", "<items>", walkIndices},
  {"c10::List c10::IListRef", "get front", item},
  {PythonObjects, "<new> <convert> cast ptr release operator[]", convert},
  {"pybind11 nanobind", "cast reinterpret_borrow reinterpret_steal borrow steal", convert},
  {"nanobind", "try_cast", convertInto},
  {"::", "THPVariable_Unpack THPVariable_Wrap", convert},
  {"c10::IValue", "<new> to toOptional toTensor toTensorList toTensorVector", convert},
  {"c10::MaybeOwned", "operator* operator-> borrowed", convert},
  {"at::TensorBase at torch at::native torch::nn::functional torch::linalg torch::fft torch::special", "*", compute},
};
// clang-format on

void addTensorSubclasses(Rules &Meanings) {
  Meanings.addFor(RawAccesses, RawRows);
  Meanings.add(CallRows);
}

} // namespace torch_tidy
