/// \file
/// A bucket's gradients, on their way through a comm hook. A tensor points to
/// its memory, so its views share that, and a call that is not followed loses
/// just the memory that it can reach. These values arise only where a hook is
/// given a bucket that is supposed, so no pass over the program sees them.

#ifndef TORCH_TIDY_LIB_DOMAINS_GPU_BUCKETS_H
#define TORCH_TIDY_LIB_DOMAINS_GPU_BUCKETS_H

#include "lib/domains/gpu/Multiples.h"

namespace torch_tidy {

/// The topic of the rows that follow a bucket.
constexpr llvm::StringLiteral BucketTopic = "buckets";

enum class Dtype : uint8_t {
  OfBucket,
  Half,
  BFloat16,
  Float,
  Double,
  Other, ///< It cannot hold a gradient as it is.
  Unknown,
};

/// Its part is the address of its memory.
struct BucketTensor {
  enum Span : uint8_t {
    Whole,
    Piece,     ///< Some of the elements, which Cut chose.
    Uncertain, ///< It may share any of them, or none.
  };

  Dtype Holds = Dtype::OfBucket;
  Span Covers = Whole;
  Site Cut;
  /// Why it is not proved to have the bucket's length, as a result must.
  const Cause *Doubt = nullptr;
};
/// The list of all the pieces of a tensor. Its part is any one of them.
struct Pieces {};
/// A dtype, or options, taken from a BucketTensor.
struct DtypeOf {
  Dtype Is;
};

/// What memory holds: Scale times this rank's gradients, or their sum over the
/// ranks. Its parts are the tokens of the collective and of the callback that
/// last wrote it, or Null.
struct Gradients {
  enum Stage : uint8_t {
    Absent,
    Own,
    Summed,
    Combined, ///< By MAX, or another reduction that is no sum.
  };

  Stage Is = Absent;
  Multiple Scale = Multiple::of(1);
  bool IsScaleKnown = true;
  /// A constant in Scale has a name, and so may stand for the world size.
  bool HasNamedFactor = false;
  bool IsShard = false; ///< Of this rank; in the piece Cut, if that is set.
  bool IsRaced = false; ///< It was used while Collective was writing it.
  Site Cut;
  Site Reduction, Collective, Scaling; ///< The last of each.
  Site Discarded;                      ///< A quotient of it that was not used.
  const Cause *Doubt = nullptr;
};

/// A fact: a list of tensors is converted to a tensor, or the reverse.
struct Misconverted {};
/// A fact: whatever its Future holds, the hook is not proved to get that far.
struct HookDoubt {
  const Cause *Why;
};

/// A callback that captures by reference. Its parts are its token, that of the
/// collective which it follows, and the Borrower before it, or Null.
struct Borrower {
  Site Attached;
  Symbol Local; ///< A local variable that it uses, if it is proved to.
};

/// A GradBucket, whose parts are its buffer and what tells it from others.
struct Bucket {};
/// The bucket that the Reducer gives a hook.
Value supposeBucket(Frame &Run);

Value newTensor(Frame &Run, Dtype Holds, const Value &Contents);
Value blankContents();
/// \p Tensor, changed by \p Change if it is a BucketTensor.
Value viewOf(Frame &Run, const Value &Tensor,
             llvm::function_ref<void(BucketTensor &)> Change);
/// The one tensor that \p Holder is, holds or is the pieces of.
Value wholeOf(Frame &Run, const Value &Holder);

/// Gradients, or an Unknown. With \p IsQueued, the reader is a collective,
/// which a back end may run after those before it.
Value contentsOf(Frame &Run, const Value &Tensor, bool IsQueued = false);
/// \p Contents after \p Change, which may instead say why they are lost.
Value changeContents(Frame &Run, const Value &Contents,
                     llvm::function_ref<const Cause *(Gradients &)> Change);
/// \p Contents times \p Factor, or over it.
Value scaled(Frame &Run, const Value &Contents, const Value &Factor,
             bool Divides, bool IsWrittenOut);
/// \p Token is that of the collective that writes, if one does.
void writeContents(Frame &Run, const Value &Tensor, const Value &Contents,
                   const Value *Token = nullptr);

bool holdsBucketTensor(const Value &Item);
/// Stops following the memory of each tensor in \p Item.
void loseContents(Frame &Run, const Value &Item, const Cause *Why,
                  Reach How = Reach::Forever);

/// The slot for the tensor that gradients were last reduced into.
Pointer lastReducedSlot(Frame &Run);
Pointer lastBorrowerSlot(Frame &Run);
/// It holds an Integer on the paths that \p Reduction has run on.
Pointer hasRunSlot(Frame &Run, Site Reduction);
/// A Future's value; the progress that it stands for; and what it waits for.
Pointer valueSlot(Record Future);
Pointer progressSlot(Record Future);
Pointer sourceSlot(Record Future);

} // namespace torch_tidy

#endif
