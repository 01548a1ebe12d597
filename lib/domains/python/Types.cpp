#include "lib/domains/python/Types.h"
#include "lib/support/Text.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace torch_tidy {

static bool isAnyOf(const Program &Code, const CppType &T,
                    ArrayRef<StringRef> Names) {
  return any_of(Code.withBases(T.Id), [&](const CppType *Part) {
    return is_contained(Names, Part->Name.text());
  });
}

bool isPythonType(const Program &Code, const CppType &T) {
  if (T.Is == CppType::Pointer)
    return isAnyOf(Code, Code.argument(T), {"_object", "_typeobject"});
  return isAnyOf(Code, T,
                 {"pybind11::detail::object_api", "nanobind::detail::api"});
}

bool isErasedType(const Program &Code, const CppType &T) {
  const CppType &Inner = pointeeOf(Code, T);
  if (Inner.Is == CppType::Void)
    return T.Is != CppType::Void;
  // py::str and py::dict say what they hold.
  if (isPythonType(Code, Inner))
    return is_contained({"object", "handle", "function", "callable"},
                        unqualified(Inner.Name.text()));
  return isAnyOf(Code, Inner,
                 {"std::any", "boost::any", "torch::nn::AnyValue",
                  "c10::IValue", "_object"});
}

bool isStringType(const Program &Code, const CppType &T) {
  const CppType &Own = Code.referred(T);
  if (Own.Is == CppType::Pointer || Own.Is == CppType::Array)
    return Code.argument(Own).Is == CppType::Character;
  return isAnyOf(Code, Own,
                 {"std::basic_string", "std::basic_string_view",
                  "c10::basic_string_view"});
}

const CppType *heldByHolder(const Program &Code, const CppType &T) {
  const CppType *Holder = Code.findBase(T, "torch::nn::ModuleHolder");
  return Holder ? &Code.argument(*Holder) : nullptr;
}

const CppType &pointeeOf(const Program &Code, const CppType &T,
                         bool KeepsHolder) {
  if (T.Is == CppType::Pointer || T.Is == CppType::Reference ||
      is_contained({"std::shared_ptr", "std::unique_ptr", "std::weak_ptr",
                    "std::reference_wrapper", "boost::shared_ptr",
                    "c10::intrusive_ptr", "std::optional", "boost::optional",
                    "c10::optional"},
                   T.Name.text()))
    return pointeeOf(Code, Code.argument(T), KeepsHolder);
  const CppType *Held = KeepsHolder ? nullptr : heldByHolder(Code, T);
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): we own types.
  return Held ? *Held : T;
}

bool derivesFromNamed(const Program &Code, Symbol Id, StringRef Name) {
  return any_of(Code.withBases(Id), [&](const CppType *Part) {
    return !Part->Name.empty() && namesEntity(Name, Part->Name.text());
  });
}

} // namespace torch_tidy
