#include "lib/codegen/CppType.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

bool isScalar(const Type &T) {
  return T.Is == Type::Int || T.Is == Type::Float || T.Is == Type::Bool;
}

static bool isPlain(const Type &T) {
  return isScalar(T) || T.Is == Type::String || T.Is == Type::Tensor;
}

// Whether a value's own type shows which member of a Union it is.
static bool isRecognisable(const Type &T) {
  if (T.Is == Type::List || T.Is == Type::Dict)
    return all_of(T.Arguments, isRecognisable) &&
           (T.Is == Type::List || isScalar(T.Arguments[0]) ||
            T.Arguments[0].Is == Type::String);
  return isPlain(T) || T.Is == Type::None || T.Is == Type::Device ||
         T.Is == Type::Complex;
}

std::string cppType(const Type &T,
                    function_ref<std::string(const Type &)> NameOf) {
  auto Template = [&](StringRef Name) {
    auto Spelt = map_range(T.Arguments, [&](const Type &Argument) {
      return cppType(Argument, NameOf);
    });
    return (Name + "<" + join(Spelt, ", ") + ">").str();
  };
  switch (T.Is) {
  case Type::None:
    return "std::monostate";
  case Type::Tensor:
    return "torch::Tensor";
  case Type::Int:
    return "int64_t";
  case Type::Float:
    return "double";
  case Type::Complex:
    return "c10::complex<double>";
  case Type::Number:
    return "c10::Scalar";
  case Type::Bool:
    return "bool";
  case Type::String:
    return "std::string";
  case Type::Device:
    return "c10::Device";
  case Type::Optional:
    return Template("std::optional");
  case Type::List:
    return Template("std::vector");
  case Type::Tuple:
    return Template("std::tuple");
  case Type::Dict:
    if (all_of(T.Arguments, isPlain))
      return Template("c10::Dict");
    if (isScalar(T.Arguments[0]) || T.Arguments[0].Is == Type::String)
      return Template("std::map");
    break;
  case Type::Union:
    if (all_of(T.Arguments, isRecognisable))
      return Template("std::variant");
    break;
  case Type::Named:
    if (std::string Name = NameOf ? NameOf(T) : ""; !Name.empty())
      return Name;
    break;
  case Type::Unknown:
  case Type::Any:
  case Type::Future:
    break;
  }
  return "c10::IValue";
}

bool isNative(const Type &T) {
  if (T.Is == Type::Dict)
    return all_of(T.Arguments, isPlain);
  if (T.Is == Type::List || T.Is == Type::Tuple)
    return !T.Arguments.empty() && all_of(T.Arguments, isNative);
  return isPlain(T);
}

bool holdsList(const Type &T) {
  return T.Is == Type::List || any_of(T.Arguments, holdsList);
}

std::string sharedCppType(const Type &T,
                          function_ref<std::string(const Type &)> NameOf) {
  StringRef Template = T.Is == Type::Optional              ? "std::optional"
                       : T.Is == Type::Tuple               ? "std::tuple"
                       : T.Is == Type::List && isNative(T) ? "c10::List"
                                                           : "";
  if (Template.empty())
    return cppType(T, NameOf);
  auto Spelt = map_range(T.Arguments, [&](const Type &Argument) {
    return sharedCppType(Argument, NameOf);
  });
  return (Template + "<" + join(Spelt, ", ") + ">").str();
}

} // namespace torch_tidy
