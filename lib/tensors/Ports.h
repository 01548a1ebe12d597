/// \file
/// Whether tensors suit what an exported model was compiled for.

#ifndef TORCH_TIDY_LIB_TENSORS_PORTS_H
#define TORCH_TIDY_LIB_TENSORS_PORTS_H

#include "lib/signature/EntryPoint.h"
#include "lib/tensors/Call.h"
#include <map>

namespace torch_tidy::tensors {

/// What becomes of a tensor that a model is given.
enum class Intake : uint8_t {
  Trusted, ///< AOTInductor reads its memory as if it suited.
  Tested,  ///< Its generated class throws first.
  Copied,  ///< ExecuTorch tests it, and copies it into a buffer of its own.
  Resized, ///< As does its ATen mode, whose buffers have no fixed size.
};

struct Misfit {
  Mismatch Wrong;      ///< The problem reads after the input's name.
  bool IsRisk = false; ///< The call may work all the same.
};

/// Takes the tensors of one call, in order.
class PortFitter {
public:
  PortFitter(const EntryPoint &Entry, Intake How) : Entry(Entry), How(How) {}

  /// \p Name is how a later misfit refers to this one.
  std::optional<Misfit> fit(const Port &Wanted, const TensorType &Given,
                            llvm::StringRef Name);
  /// Whether all that was taken so far is known to suit.
  bool isProved() const { return IsProved && !Entry.HasHiddenRelations; }
  /// What the call gives for \p Output, if its inputs suit.
  TensorType typeOf(const Port &Output) const;

private:
  /// Whether \p Given may have the elements of \p Wanted in another shape,
  /// which compiled code does not notice.
  bool mayBeReshaped(const Port &Wanted, const TensorType &Given) const;
  std::optional<Misfit> fitRank(const Port &Wanted, const TensorType &Given);
  std::optional<Misfit> fitSizes(const Port &Wanted, const TensorType &Given);
  std::optional<Misfit> fitStrides(const Port &Wanted, const TensorType &Given);
  std::optional<Misfit> fitRelations(const Port &Wanted,
                                     const TensorType &Given,
                                     llvm::StringRef Name);
  std::optional<Misfit> fitRanges(const Port &Wanted, const TensorType &Given);

  /// The first size that has a symbol, from which the model takes its value.
  struct Source {
    Relation Formula;
    Size Given;
    std::string Where;
  };
  Size sizeFor(const Relation &Formula) const;

  const EntryPoint &Entry;
  Intake How;
  std::map<uint32_t, Source> Symbols;
  bool IsProved = true;
};

} // namespace torch_tidy::tensors

#endif
