/// \file
/// Between the linker's values and the arguments of tensors::Call.

#ifndef TORCH_TIDY_LIB_DOMAINS_SHAPES_OPERANDS_H
#define TORCH_TIDY_LIB_DOMAINS_SHAPES_OPERANDS_H

#include "lib/domains/shapes/ShapeDomain.h"

namespace torch_tidy {

/// A tensor. Its first part is the address of its description, which each copy
/// of the handle shares. The others are those of tensors that it may also be.
struct TensorHandle {};

/// A library's object that only holds what it was made from, such as a Scalar,
/// or that it was then told, such as options. Its parts are those values.
struct Bundle {
  static constexpr bool IsAboutModel = true;

  std::vector<Symbol> Types;
  std::vector<Symbol> Names; ///< Empty unless it is options.
  bool IsSlice = false;
};

/// A c10::Device whose type is known.
struct KnownDevice {
  static constexpr bool IsAboutModel = true;

  tensors::Device Is;
};

/// \p Item on these paths, as it is when probes give their true answers.
Value inFact(Frame &Run, const Value &Item);

/// Runs \p Action once for each way in which inputs choose among \p Operands.
/// What other conditions choose is joined, as two such choices may agree.
Value eachChoice(Frame &Run, llvm::ArrayRef<Value> Operands,
                 llvm::function_ref<Value()> Action);

/// What holds of both.
tensors::Arg join(const tensors::Arg &A, const tensors::Arg &B,
                  bool KeepsSymbols = true);

/// The dtype whose elements are of the C++ type \p T.
ScalarType scalarTypeFor(const CppType &T);

/// The operands of one call, and the unknowns that their symbols stand for.
class Operands {
public:
  explicit Operands(Frame &Run);

  tensors::Arg read(const Value &Item, const CppType &T);
  tensors::TensorType tensor(const Value &Item);
  /// Gives \p Made each option in \p Options.
  void readOptions(const Value &Options, tensors::Call &Made);

  Value valueOf(tensors::Size Number);
  /// A new tensor, which the call \p By makes. It may be the tensor \p Alias.
  Value make(const tensors::TensorType &T, llvm::StringRef By,
             const Value &Alias = {});
  /// Likewise, for a result of the C++ type \p T.
  Value make(const tensors::Arg &Result, const CppType &T, llvm::StringRef By,
             const Value &Alias = {});
  /// Gives \p Tensor, and each copy of its handle, the type \p T.
  void change(const Value &Tensor, const tensors::TensorType &T,
              llvm::StringRef By);

  /// Fails as \p Subject does with \p Wrong, with a note for each step that
  /// shaped what was read.
  Fault faultOf(llvm::StringRef Subject, const tensors::Mismatch &Wrong) const;

  Frame &Run;
  ShapeDomain &Shapes;
  tensors::Settings Now;
  bool IsAssumed =
      false; ///< As TensorType::IsAssumed, of something not read here.

private:
  tensors::Size sizeOf(const Datum &Number);
  tensors::Arg readOne(const Datum &Item, const CppType &T);
  tensors::Arg readNumber(const Datum &Item, const CppType &T);
  tensors::TensorType describe(const Datum &Contents);
  Value contentsFor(tensors::TensorType T, llvm::StringRef By,
                    bool IsRegistered);

  std::vector<Datum> Symbols; ///< Each for its index, plus one.
  llvm::SmallVector<const Description *, 2> Read;
};

/// Says that a module has \p Tensor among its parameters or buffers.
void markRegistered(Frame &Run, const Value &Tensor);
/// Stops following the type of each tensor that \p Tensor may be.
void forgetType(Frame &Run, const Value &Tensor, llvm::StringRef By);

} // namespace torch_tidy

#endif
