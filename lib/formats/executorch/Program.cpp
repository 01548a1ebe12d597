#include "lib/formats/executorch/Program.h"
#include "Program_generated.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/JSON.h"
#include <charconv>
#include <cmath>

using namespace llvm;

namespace torch_tidy {
namespace {

constexpr size_t MaxTables = 10'000'000, MaxTableDepth = 8;

Error damagedProgram(StringRef Cause) {
  return failure("the ExecuTorch program is truncated or damaged ({0}); "
                 "download or export it again",
                 Cause);
}

template <typename T> size_t sizeOf(const flatbuffers::Vector<T> *Items) {
  return Items ? Items->size() : 0;
}

std::optional<std::string> shortText(const flatbuffers::String *Text) {
  if (!Text || Text->size() > MaxNameBytes || !json::isUTF8(Text->str()))
    return std::nullopt;
  return Text->str();
}

Port literal(Saved::Kind Is, std::optional<std::string> Text) {
  Port Value{Is};
  Value.Literal = std::move(Text);
  return Value;
}

std::optional<std::string> digitsOf(double Number) {
  std::array<char, 32> Digits;
  if (!std::isfinite(Number))
    return std::nullopt;
  return std::string(Digits.data(),
                     std::to_chars(Digits.begin(), Digits.end(), Number).ptr);
}

Port readTensor(const pte::Tensor &Tensor) {
  Port Value{Saved::Tensor, scalarTypeOf(Tensor.dtype())};
  if (!Tensor.sizes() || Tensor.sizes()->size() > MaxRank)
    return Value;
  Value.Sizes.emplace();
  for (int32_t Size : *Tensor.sizes())
    Value.Sizes->push_back(Size < 0                 ? Extent()
                           : Tensor.dynamism() == 0 ? Extent::exactly(Size)
                           : Tensor.dynamism() == 1 ? Extent{0, Size}
                                                    : Extent());
  return Value;
}

Port readValue(const pte::Value &Value) {
  if (const pte::Tensor *Tensor = Value.kind_as_Tensor())
    return readTensor(*Tensor);
  if (const pte::Integer *Number = Value.kind_as_Integer())
    return literal(Saved::Int, itostr(Number->value()));
  if (const pte::Boolean *Flag = Value.kind_as_Boolean())
    return literal(Saved::Bool, Flag->value() ? "true" : "false");
  if (const pte::Real *Number = Value.kind_as_Real())
    return literal(Saved::Float, digitsOf(Number->value()));
  if (const pte::Text *Text = Value.kind_as_Text())
    return literal(Saved::String, shortText(Text->value()));
  pte::Kind Is = Value.kind_type();
  return {Is == pte::Kind::None ? Saved::None
          : Is >= pte::Kind::Integers && Is <= pte::Kind::OptionalTensors
              ? Saved::List
              : Saved::Other};
}

Error readPorts(const pte::Method &Method,
                const flatbuffers::Vector<int32_t> *Indices,
                std::vector<Port> &Ports) {
  for (size_t Next = 0; Next < sizeOf(Indices); ++Next) {
    uint32_t Index = Indices->Get(Next);
    if (Index >= sizeOf(Method.values()))
      return damagedProgram("a method names a value that it does not have");
    Ports.push_back(readValue(*Method.values()->Get(Index)));
  }
  return Error::success();
}

Expected<EntryPoint> readMethod(const pte::Method &Method) {
  std::optional<std::string> Name = shortText(Method.name());
  if (!Name)
    return failure("a method's name is missing, is not UTF-8, or is over the "
                   "limit of {0} bytes",
                   MaxNameBytes);
  EntryPoint Entry{*Name};
  if (Error Problem = readPorts(Method, Method.inputs(), Entry.Inputs))
    return Problem;
  if (Error Problem = readPorts(Method, Method.outputs(), Entry.Outputs))
    return Problem;
  // The file has only a first value for a number that the method computes.
  if (Method.chains() && any_of(*Method.chains(), [](const pte::Chain *Chain) {
        return sizeOf(Chain->instructions());
      }))
    for (Port &Output : Entry.Outputs)
      Output.Literal.reset();
  return Entry;
}

/// The optional header gives the flatbuffer's size, and where segments start.
Error refuseTruncated(StringRef File, const pte::Program &Program) {
  constexpr size_t Magic = 8, ProgramSize = 16, SegmentBase = 24, End = 32;
  if (File.size() < End || !File.substr(Magic).starts_with("eh00"))
    return Error::success();
  uint64_t Base = support::endian::read64le(File.data() + SegmentBase),
           Needed = support::endian::read64le(File.data() + ProgramSize);
  for (size_t Index = 0; Index < sizeOf(Program.segments()); ++Index)
    if (const pte::Segment &Each = *Program.segments()->Get(Index); Each.size())
      Needed =
          std::max(Needed, SaturatingAdd(Base, Each.offset(), Each.size()));
  if (Needed > File.size())
    return damagedProgram(
        text("it has {0} of its {1} bytes", File.size(), Needed));
  return Error::success();
}

} // namespace

bool isProgram(StringRef Start) {
  StringRef Magic = Start.substr(4, 4);
  return Magic.size() == 4 && Magic.starts_with("ET") && isDigit(Magic[2]) &&
         isDigit(Magic[3]) && Start.take_front(4).contains('\0');
}

Expected<Signature> readProgram(StringRef File) {
  if (!isProgram(File))
    return damagedProgram("it has no identifier");
  if (!pte::ProgramBufferHasIdentifier(File.data()))
    return failure("this is an ExecuTorch program in version {0} of the "
                   "format, and only {1} is read",
                   File.substr(4, 4), pte::ProgramIdentifier());
  // A larger file has the flatbuffer at its start.
  flatbuffers::Verifier Verifier(
      File.bytes_begin(),
      std::min<size_t>(File.size(), FLATBUFFERS_MAX_BUFFER_SIZE - 1),
      MaxTableDepth, MaxTables);
  if (!pte::VerifyProgramBuffer(Verifier))
    return damagedProgram(text(
        "its flatbuffer does not verify, or has over {0} tables", MaxTables));
  const pte::Program &Program = *pte::GetProgram(File.data());
  if (Error Problem = refuseTruncated(File, Program))
    return Problem;
  if (!Program.methods())
    return damagedProgram("it has no list of methods");

  // The runtime takes the first method of a name.
  std::map<std::string, EntryPoint> ByName;
  size_t Ports = 0;
  for (const pte::Method *Method : *Program.methods()) {
    Ports += 1 + sizeOf(Method->inputs()) + sizeOf(Method->outputs());
    if (Ports > MaxPorts)
      return failure("it has more than the limit of {0} methods, inputs and "
                     "outputs",
                     MaxPorts);
    Expected<EntryPoint> Entry = readMethod(*Method);
    if (!Entry)
      return Entry.takeError();
    std::string Name = Entry->Name;
    ByName.try_emplace(Name, std::move(*Entry));
  }
  Signature Result;
  Result.Is = Format::Program;
  for (EntryPoint &Entry : make_second_range(ByName))
    Result.Entries.push_back(std::move(Entry));
  return Result;
}

} // namespace torch_tidy
