/// \file
/// What tensors and modules hold: dtypes, sizes, devices, or nothing at all.
/// The program is linked a second time for this, with rules that come before
/// the usual ones, so no other domain meets these values.

#ifndef TORCH_TIDY_LIB_DOMAINS_SHAPES_SHAPEDOMAIN_H
#define TORCH_TIDY_LIB_DOMAINS_SHAPES_SHAPEDOMAIN_H

#include "lib/link/Explorer.h"
#include "lib/tensors/Call.h"

namespace torch_tidy {

constexpr llvm::StringLiteral ShapeTopic = "shapes";
constexpr llvm::StringLiteral TensorMismatch = "torch-tensor-mismatch",
                              CheckpointMismatch = "torch-checkpoint-mismatch",
                              EmptyHolder = "torch-empty-holder";

/// A step that gave a tensor its type.
struct Shaping {
  Site At;
  Symbol By;
  tensors::TensorType Type;
};

struct Description {
  tensors::TensorType Type; ///< Its symbols count from 1.
  std::vector<Shaping> History;
  bool IsRegistered = false; ///< So parameters() may have handed it out.
};

/// The arguments and options that a layer is made with.
struct LayerSettings {
  std::vector<std::pair<std::string, tensors::Arg>> Arguments;
  bool HasUnknownOptions = true;
  bool IsAssumed =
      false; ///< Some code resizes weights, and it is not known which.
};

class ShapeDomain final : public Domain {
public:
  explicit ShapeDomain(Linker &First) : First(First) {}

  /// Links the program with \p Meanings, which have this domain.
  const Linker &link(const Rules &Meanings);

  void entering(Frame &Run) override;
  void leaving(Frame &Run, const Root &From) override;

  /// Fails as Frame::fail does, and remembers that the fault is this domain's.
  Value fail(Frame &Run, Fault Why, const CppType &Result, Site At = {});
  bool owns(const Fault *Why) const {
    return Faults.contains(Why) || Why->Check.text() == TensorMismatch;
  }

  int64_t numberOf(const Description &Known);
  const Description &descriptionAt(int64_t Number) const {
    return *Descriptions[Number];
  }

  tensors::Settings settings(Frame &Run);
  static void setDefaultDtype(Frame &Run, const Value &Dtype);
  static void setAutocast(Frame &Run, const Value &IsOn);

  /// A function in a file that is not checked may change a setting, or a file.
  static void runUnseen(Frame &Run);
  static bool mayHaveRunUnseen(Frame &Run);

  /// Says that code has changed weights, and it is not known which.
  void alterWeights(Frame &Run, bool MayResize);
  bool areWeightsAltered(Frame &Run) const;

  /// What holds of each layer that is made at \p Made, whoever calls for it.
  LayerSettings settingsAt(Site Made);
  /// Says that the weights of a layer made at \p Made are given other sizes.
  void noteResized(Site Made) { Resized.insert(Made.At); }
  void noteLayer(Frame &Run, const tensors::Call &Options);

  /// The id of the data member \p Name of a library's class. If no code uses
  /// that, it is a slot of the domain's.
  Symbol fieldOf(Symbol Class, llvm::StringRef Name);

  Linker &First;
  /// What code anywhere in the project may do, which a later link allows for.
  struct Habits {
    bool ChangesDtype = false, ChangesAutocast = false, ResizesWeights = false,
         ConvertsScripts = false;
    bool ChangesUnseen = false; ///< A setting, in a call that is not followed.
  } Seen;
  /// As they were before this link. A rule reads them with relyOn().
  bool relyOn(bool Habits::*Which);

private:
  Habits Known, ReliedOn;
  std::optional<Linker> Second;
  std::optional<Explorer> Surveys;
  const Function *Surveyed = nullptr;
  llvm::DenseSet<const Function *> Done;
  llvm::DenseMap<const Node *, LayerSettings> Layers;
  llvm::DenseSet<const Node *> Resized, Trusted;
  llvm::DenseSet<const Fault *> Faults;
  std::vector<const Description *> Descriptions;
  llvm::DenseMap<const Description *, int64_t> Numbers;
  std::optional<llvm::StringSet<>> LibraryFields;
};

} // namespace torch_tidy

#endif
