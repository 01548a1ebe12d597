/// \file
/// A safetensors file is a length, a JSON header of that length, and the data.

#include "lib/formats/Json.h"
#include "lib/formats/checkpoint/Checkpoint.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace torch_tidy {
namespace {

constexpr size_t MaxHeaderBytes = size_t{16} << 20;
constexpr size_t MaxHeaderDepth = 16;

Error damagedTensors(StringRef Cause) {
  return failure("the safetensors file is truncated or damaged ({0}); download "
                 "or export it again",
                 Cause);
}

ScalarType dtypeCalled(StringRef Name) {
  return StringSwitch<ScalarType>(Name)
      .Case("BOOL", ScalarType::Bool)
      .Case("U8", ScalarType::Byte)
      .Case("I8", ScalarType::Char)
      .Case("I16", ScalarType::Short)
      .Case("I32", ScalarType::Int)
      .Case("I64", ScalarType::Long)
      .Case("F16", ScalarType::Half)
      .Case("BF16", ScalarType::BFloat16)
      .Case("F32", ScalarType::Float)
      .Case("F64", ScalarType::Double)
      .Case("C64", ScalarType::ComplexFloat)
      .Default(ScalarType::Unknown);
}

struct Entry {
  Saved Value;
  uint64_t End = 0; ///< Of its data, from the start of all the data.
};

Entry readEntry(const json::Value &Json) {
  json::Path::Root Problems;
  json::ObjectMapper Fields(Json, Problems);
  std::string Dtype;
  std::vector<int64_t> Sizes;
  std::vector<uint64_t> Offsets;
  if (!Fields || !Fields.map("dtype", Dtype) || !Fields.map("shape", Sizes) ||
      !Fields.map("data_offsets", Offsets) || Offsets.size() != 2 ||
      any_of(Sizes, [](int64_t Size) { return Size < 0; }))
    return {};
  return {{Saved::Tensor, "", dtypeCalled(Dtype), std::move(Sizes)},
          Offsets.back()};
}

} // namespace

bool isSafetensors(StringRef Start) {
  return Start.substr(6).starts_with(StringRef("\0\0{", 3));
}

Expected<Signature> readSafetensors(StringRef File) {
  if (!isSafetensors(File))
    return damagedTensors("it has no header");
  uint64_t Length = support::endian::read64le(File.data());
  File = File.drop_front(sizeof(Length));
  if (Length > MaxHeaderBytes)
    return failure("its header is larger than the limit of {0} MB",
                   MaxHeaderBytes >> 20);
  if (Length > File.size())
    return damagedTensors("it ends within its header");
  if (nestsDeeperThan(MaxHeaderDepth, File.take_front(Length)))
    return failure("its header nests more than {0} deep", MaxHeaderDepth);
  Expected<json::Value> Header = json::parse(File.take_front(Length));
  if (!Header)
    return damagedTensors("its header is not JSON: " +
                          toString(Header.takeError()));

  json::Object &Tensors = *Header->getAsObject(); // It starts with a brace.
  Tensors.erase("__metadata__");
  if (Tensors.size() >= MaxSavedValues)
    return failure("it has more than the limit of {0} values", MaxSavedValues);
  std::vector<Entry> Entries;
  for (const auto &[Name, Json] : Tensors) {
    Entries.push_back(readEntry(Json));
    Entries.back().Value.Name = Name.str();
  }
  // A JSON object has no order, so take that of the data.
  sort(Entries, [](const Entry &A, const Entry &B) {
    return std::tie(A.End, A.Value.Name) < std::tie(B.End, B.Value.Name);
  });
  if (!Entries.empty() && Entries.back().End > File.size() - Length)
    return damagedTensors("it ends within its data");

  Signature Result;
  Result.Is = Format::Safetensors;
  Result.Contents.Is = Saved::Dict;
  for (Entry &Each : Entries)
    Result.Contents.Items.push_back(std::move(Each.Value));
  return Result;
}

} // namespace torch_tidy
