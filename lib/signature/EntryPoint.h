/// \file
/// What an exported model offers: functions from one flat list of values to
/// another, which were compiled for particular dtypes and sizes.

#ifndef TORCH_TIDY_LIB_SIGNATURE_ENTRYPOINT_H
#define TORCH_TIDY_LIB_SIGNATURE_ENTRYPOINT_H

#include "lib/signature/Saved.h"
#include "llvm/ADT/ArrayRef.h"
#include <optional>

namespace torch_tidy {

constexpr size_t MaxRank = 64;
/// Limits on one file's entry points, inputs, outputs and weights together.
constexpr size_t MaxPorts = 100000;
constexpr size_t MaxNameBytes = 1024;

/// Says that a size is `Factor * symbol + Offset`.
struct Relation {
  uint32_t Symbol = 0;
  int32_t Factor = 1, Offset = 0;
};

/// One dimension of a tensor.
struct Extent {
  static constexpr int64_t Unbounded = INT64_MAX;

  int64_t Min = 0, Max = Unbounded;
  std::optional<Relation> Related;
  std::optional<int64_t> Stride; ///< If it is a constant.

  static Extent exactly(int64_t Size) { return {Size, Size}; }
  bool isStatic() const { return Min == Max; }
};

/// An input, an output or a weight.
struct Port {
  enum Role : uint8_t {
    Plain,
    Parameter,
    Buffer,
    Constant,
    Required, ///< A weight of another kind that a full update must have.
    Unused,   ///< An input whose values are not read.
    Operand,  ///< One that only ATen's operators read, which respect strides.
  };

  Saved::Kind Is = Saved::Other;
  ScalarType Dtype = ScalarType::Unknown;
  std::optional<std::vector<Extent>> Sizes; ///< Absent if the rank is unknown.
  /// The dimensions of a dense tensor, from the outermost in memory. It is set
  /// only where that says more than the constant strides do.
  std::vector<uint8_t> Order;
  /// The one value that a number or a string can have, if that is known.
  std::optional<std::string> Literal;
  std::string Name; ///< Python's, if the file keeps it.
  std::string Key;  ///< What compiled code calls a weight.
  Role Serves = Plain;
  std::string Device; ///< Of an input, where the model's is not the CPU.
};

/// A model in a package, or a method of a program.
struct EntryPoint {
  std::string Name;
  bool IsKnown = true; ///< If not, the file does not say more than its name.
  bool IsCompiled = true;
  std::string Device; ///< "cpu", "cuda" and so on; empty if it is not known.
  std::vector<Port> Inputs, Outputs, Weights;
  /// Sizes of its inputs may have to agree in ways that it does not state.
  bool HasHiddenRelations = false;
  bool IsOptional = false; ///< See Merge.h.
};

/// Whether a size of an input varies, and has no formula.
bool hasSizeWithoutFormula(const EntryPoint &Entry);
/// Numbers the symbols of \p Entry in order, and drops those that relate
/// nothing, so that exporting a model again gives the same signature.
void renumberSymbols(EntryPoint &Entry);

/// The stride of each dimension of \p Tensor, where it has the sizes \p Given.
std::vector<std::optional<int64_t>>
stridesFor(const Port &Tensor, llvm::ArrayRef<std::optional<int64_t>> Given);

/// The device that \p Input must be on; empty if that is not known.
inline llvm::StringRef deviceOf(const EntryPoint &Entry, const Port &Input) {
  return Entry.Device == "cpu" ? Entry.Device : Input.Device;
}

/// "2*s0+1".
std::string toString(const Relation &Formula);
/// "8", "3..16", "..16", "3.." or "?".
std::string rangeOf(const Extent &Size);
/// "Float[3..16 as s0, 8]", "Float[...]", "Tensor" or "int".
std::string typeOf(const Port &Value);
/// The reverse of typeOf().
std::optional<Port> parsePortType(llvm::StringRef Text);
/// "(Float[1, 4], int = 3) -> (Float[1, 4])".
std::string toString(const EntryPoint &Entry);
/// "input 1", or "input 1 ('mask')".
std::string describePort(llvm::StringRef Noun, llvm::ArrayRef<Port> All,
                         size_t Index);

} // namespace torch_tidy

#endif
