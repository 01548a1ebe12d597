/// \file
/// The calls that hand a function or a class to Python or to the dispatcher.

#include "lib/domains/python/Bindings.h"
#include "lib/domains/python/Types.h"
#include "lib/libraries/Libraries.h"
#include "lib/libraries/Standard.h"
#include "lib/link/LibraryCall.h"
#include "lib/link/OutOfSight.h"
#include "lib/link/Shape.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// The value of a torch::Library.
struct OperatorLibrary {
  DispatchKey Key;
};

} // namespace

/// Adds the functions that the operand \p Index may run.
static void addCallees(LibraryCall &C, size_t Index, WrappedFunction &Found) {
  const Program &Code = C.Run.Code;
  // TORCH_FN has its function in its type.
  for (Symbol Id : C.type(Index).FunctionArguments)
    append_range(Found.Callees, Code.definitions(Id));
  forEachInside(shapeOf(C.Run, C.read(Index)), [&](const Datum &Part) {
    if (const auto *Address = Part.as<Callee>()) {
      append_range(Found.Callees, Code.definitions(Address->Function));
    } else if (const auto *Wrapped = Part.as<WrappedFunction>()) {
      append_range(Found.Callees, Wrapped->Callees);
      Found.Key = Wrapped->Key;
    } else if (const auto *Whole = Part.as<Instance>()) {
      for (const Function *F : Code.methodsOf(Whole->Class))
        if (F->Header.Is == FunctionHeader::Lambda ||
            F->Header.Name.text().ends_with("::operator()"))
          Found.Callees.push_back(F);
    }
  });
}

/// The dispatch key that the operand \p Index gives, if it is of such a type.
static std::optional<DispatchKey> keyIn(LibraryCall &C, size_t Index) {
  StringRef Type = pointeeOf(C.Run.Code, C.type(Index)).Name.text();
  if (Type == "c10::DeviceType")
    return DispatchKey{DispatchKey::Device};
  if (Type != "c10::DispatchKey")
    return std::nullopt;
  Value Given = C.read(Index);
  if (Given.only<Null>())
    return DispatchKey{};
  // An optional that is set is a list of one.
  if (Given.only<List>() && !Given.begin()->Is.parts().empty())
    Given = Value(Given.begin()->Is.parts()[0]);
  const auto *Key = Given.only<DispatchKey>();
  return Key ? *Key : DispatchKey{DispatchKey::Unknown};
}

/// The function and the key among the operands from \p First on.
static WrappedFunction functionFrom(LibraryCall &C, size_t First) {
  WrappedFunction Found;
  for (size_t Index = First; Index < C.given(); ++Index)
    if (std::optional<DispatchKey> Key = keyIn(C, Index))
      Found.Key = *Key;
    else
      addCallees(C, Index, Found);
  return Found;
}

static Symbol nameAt(LibraryCall &C, size_t Index) {
  return Index < C.size() ? onlyString(textOf(C, Index)).value_or(Symbol())
                          : Symbol();
}

/// A binding returns its object, so that the next can follow.
static Value chained(LibraryCall &C) {
  C.Run.mayThrow();
  return C.reference(C.address(0));
}

static Ruling bindFunction(LibraryCall &C) {
  // py::init and py::self have no name.
  if (C.size() < 3 || !isStringType(C.Run.Code, C.type(1)))
    return std::nullopt;
  Exported Bound{
      Exported::FreeFunction, nameAt(C, 1), {}, functionFrom(C, 2).Callees};
  for (StringRef Binder : {"pybind11::class_", "nanobind::class_"})
    if (const CppType *Class = C.Run.Code.findBase(C.type(0), Binder)) {
      Bound.Is =
          C.detail() == "property" ? Exported::Property : Exported::Method;
      Bound.Class = C.Run.Code.argument(*Class).Id;
    }
  C.Run.record(std::move(Bound));
  return chained(C);
}

static Ruling bindClass(LibraryCall &C) {
  if (C.written())
    for (const Operand &Option : C.written()->Arguments)
      if (is_contained({"pybind11::dynamic_attr", "nanobind::dynamic_attr"},
                       C.Run.Code.type(Option.Type).Name.text())) {
        const Function &F = *C.Run.Now.F;
        const Node *Written = &F[Option.Item];
        if (const auto *Temporary = Written->as<node::Storage>())
          Written = &F[Temporary->Item];
        C.Run.record(BoundOpenClass{
            C.Run.Code.argument(C.result()).Id,
            Written->Where.isValid() ? Written->Where : C.Run.Now.where()});
      }
  return std::nullopt;
}

static Ruling bindModule(LibraryCall &C) {
  C.Run.record(BoundModule{C.typeArgument().Id});
  return std::nullopt;
}

/// Python may call it at any time, with arguments that are not followed.
static Ruling pythonFunction(LibraryCall &C) {
  WrappedFunction Found = functionFrom(C, 0);
  if (Found.Callees.empty() || C.request().YieldsAddress)
    return std::nullopt;
  return makeTerm(std::move(Found), {callOutOfSight(C.Dispatch, C.request())});
}

static Ruling lastOperand(LibraryCall &C) {
  // The second argument of overload_cast is a tag.
  return C.read(C.hasObject());
}

static Ruling kernel(LibraryCall &C) { return makeTerm(functionFrom(C, 0)); }

static Ruling dispatchKey(LibraryCall &C) {
  return makeTerm(DispatchKey{DispatchKey::Named, Symbol(C.name())});
}

static Value libraryFrom(LibraryCall &C) {
  OperatorLibrary Made;
  for (size_t Index = 0; Index < C.size(); ++Index)
    Made.Key = keyIn(C, Index).value_or(Made.Key);
  return makeTerm(Made);
}

static Ruling library(LibraryCall &C) { return libraryFrom(C); }

/// The global that TORCH_LIBRARY defines runs the block that follows it.
static Ruling runLibraryBlock(LibraryCall &C) {
  const Program &Code = C.Run.Code;
  const Function &Global = *C.Run.Now.F;
  if (Global.Header.Is != FunctionHeader::Initializer)
    return std::nullopt;
  // Some versions of the macro name the block in a lambda.
  for (const Function *Named : Code.usedBy(Global))
    for (const Function *F : Named->Header.Is == FunctionHeader::Lambda
                                 ? Code.usedBy(*Named)
                                 : ArrayRef(Named))
      if (F->Header.Is == FunctionHeader::Ordinary && F->ParameterCount == 1 &&
          Code.referred(Code.type(F->Variables[0].Type)).Name.text() ==
              "torch::Library")
        C.Dispatch.run(*F, Value(C.Run.allocate(libraryFrom(C))));
  return C.unknown(C.Run.lostHere("it is a library of operators"));
}

static DispatchKey keyOfLibrary(LibraryCall &C) {
  if (!C.isA(0, "torch::Library"))
    return {};
  Value Library = C.read(0);
  if (const auto *Known = Library.only<OperatorLibrary>())
    return Known->Key;
  const Cause *Why = C.Run.causeOf(Library);
  return {Why && Why->Is == Cause::Input ? DispatchKey::None
                                         : DispatchKey::Unknown};
}

static Ruling bindOperator(LibraryCall &C) {
  size_t Schema = C.hasObject();
  if (C.given() > Schema + 1) {
    WrappedFunction Kernel = functionFrom(C, Schema + 1);
    if (Kernel.Key.Is == DispatchKey::None)
      Kernel.Key = keyOfLibrary(C);
    C.Run.record(
        Exported{Exported::Operator,
                 Symbol(nameAt(C, Schema).text().split('(').first.trim()),
                 {},
                 std::move(Kernel.Callees),
                 Kernel.Key});
  }
  if (C.hasObject())
    return chained(C);
  return C.unknown(C.Run.lostHere("it is a library of operators"));
}

/// No method of a library changes its key.
static Ruling keepLibrary(LibraryCall &C) {
  if (!C.hasObject())
    return std::nullopt;
  Request Made = C.request();
  Made.Operands[0].Item = C.Run.allocate(C.read(0));
  Value Result = callOutOfSight(C.Dispatch, Made);
  if (C.result().Id == C.type(0).Id)
    return chained(C);
  return Made.YieldsAddress ? C.reference(Result) : Result;
}

/// Function<T>::apply runs T::forward, and leaves T::backward to the engine.
static Ruling applyAutograd(LibraryCall &C) {
  const Program &Code = C.Run.Code;
  const Class *Own = Code.findClass(C.typeArgument().Id);
  if (!Own)
    return std::nullopt;
  ArrayRef<Argument> Given = C.from(C.hasObject());
  const Function *Forward = nullptr;
  for (const MethodDeclaration &Method : Own->Methods)
    for (const Function *F : Code.definitions(Method.Id))
      if (Method.Name.text() == "backward")
        C.Run.record(Mentioned{F});
      else if (Method.Name.text() == "forward" &&
               F->ParameterCount == Given.size() + 1)
        Forward = F;
  if (!Forward)
    return std::nullopt;
  const CppType &Context = Code.type(Forward->Variables[0].Type);
  SmallVector<Argument> Arguments{
      {C.Run.unknown(Context, C.Run.lostHere("autograd makes it")), &Context}};
  append_range(Arguments, Given);
  C.Run.mayThrow();
  return C.Dispatch.invoke(Callee{Forward->Header.Id}, Arguments, C.result());
}

constexpr char Classes[] = "pybind11::class_ nanobind::class_";

// clang-format off
constexpr Row CallRows[] = {
  {"pybind11::module_ nanobind::module_", "def", bindFunction},
  {Classes, "def def_static", bindFunction},
  {Classes, "def_property def_property_readonly def_property_static def_property_readonly_static def_prop_ro def_prop_rw", bindFunction, "property"},
  {Classes, "<new>", bindClass},
  {"torch::python", "bind_module", bindModule},
  {"pybind11::cpp_function", "<new>", pythonFunction},
  {"nanobind", "cpp_function", pythonFunction},
  {"pybind11::detail::overload_cast_impl nanobind::detail::overload_cast_impl", "operator()", lastOperand},
  {"torch", "wrap_pybind_function wrap_pybind_function_no_gil", lastOperand},

  {"c10::DispatchKey", "<constant>", dispatchKey},
  {"torch", "dispatch", kernel},
  {"torch::CppFunction", "<new>", kernel},
  {"torch::Library", "<new>", library},
  {"torch::detail::TorchLibraryInit", "<new>", runLibraryBlock},
  {"torch::Library", "def impl", bindOperator},
  {"c10::RegisterOperators", "op <new>", bindOperator},
  {"torch::Library", "*", keepLibrary},
  {"torch::autograd::Function", "apply", applyAutograd},
};
// clang-format on

void addBindings(Rules &Meanings) { Meanings.add(CallRows); }

} // namespace torch_tidy
