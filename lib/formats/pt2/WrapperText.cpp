#include "lib/formats/pt2/WrapperText.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace torch_tidy {

bool LineMatch::operator()(StringRef Pattern) {
  Parts.clear();
  StringRef Rest = Line, Literal;
  std::tie(Literal, Pattern) = Pattern.split('%');
  if (!Rest.consume_front(Literal))
    return false;
  while (!Pattern.empty()) {
    std::tie(Literal, Pattern) = Pattern.split('%');
    size_t Found = Rest.find(Literal);
    if (Found == StringRef::npos)
      return false;
    Parts.push_back(Rest.take_front(Found));
    Rest = Rest.drop_front(Found + Literal.size());
  }
  return true;
}

std::optional<int64_t> LineMatch::number(size_t Index) const {
  int64_t Number = 0;
  if (Parts[Index].trim().getAsInteger(10, Number) || Number < 0)
    return std::nullopt;
  return Number;
}

ScalarType dtypeInPython(StringRef Name) {
  return StringSwitch<ScalarType>(Name)
      .Case("bool", ScalarType::Bool)
      .Case("uint8", ScalarType::Byte)
      .Case("int8", ScalarType::Char)
      .Case("int16", ScalarType::Short)
      .Case("int32", ScalarType::Int)
      .Case("int64", ScalarType::Long)
      .Case("float16", ScalarType::Half)
      .Case("bfloat16", ScalarType::BFloat16)
      .Case("float32", ScalarType::Float)
      .Case("float64", ScalarType::Double)
      .Case("complex64", ScalarType::ComplexFloat)
      .Case("complex128", ScalarType::ComplexDouble)
      .Default(ScalarType::Unknown);
}

} // namespace torch_tidy
