/// \file
/// What passes between a caller and the function that it calls. The callee sees
/// nothing of its caller but the answers to its questions, in which objects,
/// unknowns and conditions are numbered as they first appear. So one run of it
/// serves each call that gives the same answers.

#ifndef TORCH_TIDY_LIB_LINK_BOUNDARY_H
#define TORCH_TIDY_LIB_LINK_BOUNDARY_H

#include "lib/link/Frame.h"

namespace torch_tidy {

/// The object, and then the arguments, as a List.
struct ArgumentsQuestion {};
struct SlotQuestion {
  ObjectId Owner;
  Symbol Field;
};
/// The Handler::Kind that takes an exception, or Null.
struct HandlerQuestion {
  Symbol Class;
};
using Question = std::variant<ArgumentsQuestion, SlotQuestion, HandlerQuestion>;

/// Renames what is in a value. By default, all stays as it is.
class Translator {
public:
  virtual ~Translator() = default;
  Value translate(const Value &Item);

protected:
  virtual Value select(const Value &Item) { return Item; }
  virtual Datum rename(const Datum &Item, const Value &Among);
  virtual ObjectId object(ObjectId Id) { return Id; }
  virtual Unknown unknown(Unknown Item) { return Item; }
  virtual Condition condition(Condition When) { return When; }
  virtual uint32_t given(uint32_t Given) { return Given; }
};

/// Which constants a callee is not told.
enum class Hiding : uint8_t {
  None,
  AsInput, ///< To see what other callers could make it do.
  Numbers, ///< As it has been run with too many.
  All,
};

/// Answers the questions of one call.
class Boundary final : private Translator {
public:
  struct Exchange {
    Question Asked;
    std::string
        Answer; ///< Equal just when the callee could not tell them apart.
  };

  Boundary(Frame &Caller, llvm::ArrayRef<Value> Arguments, Hiding Hidden);

  /// Makes \p Run the frame that learns of each object and unknown in an
  /// answer.
  void attach(Frame &Run) { Callee = &Run; }
  Value ask(const Question &Asked);
  llvm::ArrayRef<Exchange> exchanges() const { return Exchanges; }
  bool gaveConstant() const { return GaveConstant; }

  Frame &Caller;
  // What the callee's numbers stand for, in the caller.
  std::vector<ObjectId> Objects;
  std::vector<Unknown> Vacancies;
  std::vector<Condition> Conditions;
  std::vector<uint32_t> Givens;

private:
  Value select(const Value &Item) override { return Item.under(Caller.Here); }
  Datum rename(const Datum &Item, const Value &Among) override;
  ObjectId object(ObjectId Id) override;
  Unknown unknown(Unknown Item) override;
  Condition condition(Condition When) override;
  uint32_t given(uint32_t Given) override;

  llvm::ArrayRef<Value> Arguments;
  Hiding Hidden;
  Frame *Callee = nullptr;
  bool GaveConstant = false;
  Fingerprint Key;
  std::vector<Exchange> Exchanges;
  llvm::SmallDenseMap<ObjectId, uint32_t, 8> ObjectIndex;
  llvm::SmallDenseMap<std::pair<UnknownId, int64_t>, uint32_t, 8> UnknownIndex;
  llvm::SmallDenseMap<uint32_t, Condition, 4> ConditionIndex;
};

} // namespace torch_tidy

#endif
