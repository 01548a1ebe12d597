#include "lib/signature/ScalarType.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace torch_tidy {
namespace {

struct Entry {
  ScalarType Is;
  StringLiteral Name;
  unsigned Bytes;
};

// clang-format off
constexpr Entry Entries[] = {
  {ScalarType::Unknown, "Unknown", 0},
  {ScalarType::Byte, "Byte", 1},
  {ScalarType::Char, "Char", 1},
  {ScalarType::Short, "Short", 2},
  {ScalarType::Int, "Int", 4},
  {ScalarType::Long, "Long", 8},
  {ScalarType::Half, "Half", 2},
  {ScalarType::Float, "Float", 4},
  {ScalarType::Double, "Double", 8},
  {ScalarType::ComplexFloat, "ComplexFloat", 8},
  {ScalarType::ComplexDouble, "ComplexDouble", 16},
  {ScalarType::Bool, "Bool", 1},
  {ScalarType::BFloat16, "BFloat16", 2},
};
// clang-format on

const Entry &entryWhere(function_ref<bool(const Entry &)> Matches) {
  const Entry *Found = find_if(Entries, Matches);
  return Found == std::end(Entries) ? Entries[0] : *Found;
}

} // namespace

ScalarType scalarTypeOf(int64_t Number) {
  return entryWhere([&](auto &Next) { return int64_t(Next.Is) == Number; }).Is;
}

ScalarType scalarTypeCalled(StringRef Name) {
  return entryWhere([&](auto &Next) { return Next.Name == Name; }).Is;
}

StringRef toString(ScalarType Dtype) {
  return entryWhere([&](auto &Next) { return Next.Is == Dtype; }).Name;
}

unsigned bytesOf(ScalarType Dtype) {
  return entryWhere([&](auto &Next) { return Next.Is == Dtype; }).Bytes;
}

} // namespace torch_tidy
