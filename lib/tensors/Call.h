/// \file
/// One use of an operator, as its rule sees it. C++, a layer and TorchScript
/// all make these, so each operator has one rule.

#ifndef TORCH_TIDY_LIB_TENSORS_CALL_H
#define TORCH_TIDY_LIB_TENSORS_CALL_H

#include "lib/support/Text.h"
#include "lib/tensors/TensorType.h"

namespace torch_tidy::tensors {

/// An argument or a result. No rule concludes anything from an Unknown one.
struct Arg {
  enum Kind : uint8_t {
    Unknown,
    None, ///< Or left out, or an undefined tensor.
    Tensor,
    Bool,
    Int,
    Float,
    Text,    ///< Or a tag: "kMean", "...".
    List,    ///< Or a tuple. Its length is known.
    Slice,   ///< Its items are the start, the stop and the step.
    Setting, ///< A dtype or a device.
  };

  Arg(Kind Is = Unknown) : Is(Is) {}
  Arg(TensorType Type) : Is(Tensor), Type(std::move(Type)) {}
  static Arg number(Size Number, Kind Is = Int);
  static Arg list(std::vector<Arg> Items);
  static Arg setting(ScalarType Dtype, Device Where = Device::Unknown);

  bool isNumber() const { return Is == Bool || Is == Int || Is == Float; }
  /// The value of a Bool or an Int, if it is known.
  std::optional<int64_t> count() const;

  Kind Is;
  /// Of a number, or an Unknown list of them, the dtype is that of the C++
  /// type.
  TensorType Type;
  Size Number;
  std::optional<double> Real;
  std::string Words;
  std::vector<Arg> Items;
};

/// What holds for a whole thread or process.
struct Settings {
  ScalarType DefaultDtype = ScalarType::Float;
  bool MayAutocast = false;
  int32_t LastSymbol = 0;
};

/// Why a call throws. The problem reads after the operator's name.
struct Mismatch {
  std::string Problem, Advice;
};

class Call {
public:
  Call(llvm::StringRef Name, Settings &Now) : Name(Name), Now(Now) {}

  void set(llvm::StringRef Parameter, Arg Given);
  const Arg &operator[](llvm::StringRef Parameter) const;
  bool has(llvm::StringRef Parameter) const {
    return (*this)[Parameter].Is != Arg::None;
  }
  /// Nothing is known of the result if the argument is no tensor.
  const TensorType &tensor(llvm::StringRef Parameter = "self") const;
  /// A number or a flag, or \p Default if it is None; absent if not known.
  std::optional<int64_t> count(llvm::StringRef Parameter,
                               int64_t Default) const;
  /// What a parameter such as a stride, one number or a list, is for \p Axis.
  Size along(llvm::StringRef Parameter, size_t Axis, Size Default = {}) const;
  /// A list of integers, or one of them.
  std::optional<std::vector<Size>> sizes(llvm::StringRef Parameter) const;
  /// The dtype that is asked for, or else \p Default.
  ScalarType dtype(ScalarType Default) const;
  Device device(Device Default) const;
  /// The 2 of "conv2d"; zero if the name has none.
  size_t dimensions() const;

  /// The first failure stands. Returns an Unknown.
  Arg fail(std::string Problem, std::string Advice = "");

  /// The index in \p T's sizes of the dimension \p Dim, which it fails if there
  /// is not. \p Added is 1 where the dimension is a new one.
  std::optional<size_t> axis(const TensorType &T, std::optional<int64_t> Dim,
                             size_t Added = 0);
  /// \p T, which it fails unless its rank is from \p Least to \p Most.
  TensorType ranked(const TensorType &T, size_t Least, size_t Most);
  /// Fails if \p Given is not \p Wanted of these \p Nouns.
  void expect(Size Wanted, Size Given, llvm::StringRef Nouns);
  /// The dtype of a product of two tensors, which it fails unless they share.
  ScalarType sameDtype(llvm::StringRef First, llvm::StringRef Second);
  /// Fails on an integer or a bool.
  void expectFloating(const TensorType &T);
  /// Fails on a bool.
  void expectNumbers(const TensorType &T);
  /// The sizes that both expand to, which it fails if there are none.
  TensorType broadcast(const TensorType &A, const TensorType &B);

  llvm::StringRef Name;
  Settings &Now;
  std::vector<std::pair<std::string, Arg>> Arguments;
  /// An argument that is not listed is Unknown, and not None.
  bool HasUnknownOptions = false;
  std::optional<Mismatch> Failure;
};

} // namespace torch_tidy::tensors

#endif
