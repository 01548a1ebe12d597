/// \file
/// The state of one run of a function, and all that a rule may do to it.

#ifndef TORCH_TIDY_LIB_LINK_FRAME_H
#define TORCH_TIDY_LIB_LINK_FRAME_H

#include "lib/link/Activation.h"
#include "lib/link/Heap.h"
#include "lib/link/Rules.h"
#include "lib/link/Unknowns.h"

namespace torch_tidy {

class Boundary;
class Members;

/// How far code that is not followed can reach through a value.
enum class Reach {
  Beyond,  ///< It may write to what the value points to.
  Forever, ///< And it may keep the addresses, and write again at any time.
};

/// The paths that have left the normal flow.
struct Exits {
  Condition Returned;
  Condition Aborted;
  llvm::SmallMapVector<Symbol, Condition, 2> Thrown; ///< By class.
  llvm::SmallDenseMap<LabelId, Condition, 4> Jumped;
};

/// A function runs once, over all of its paths together. Here is the condition
/// of those that are at the current node, and each effect is under it.
class Frame final : private Heap::Supplier {
public:
  /// \p Caller is null for the outside world.
  Frame(const Program &Code, const Rules &Meanings, Members &Stored,
        Activation &Log, Boundary *Caller);

  // Cases.

  /// Runs \p Case for each alternative of \p Subject, on its paths alone.
  Value each(const Value &Subject,
             llvm::function_ref<Value(const Datum &)> Case);
  /// Runs \p Action on the paths where \p Test holds.
  void when(Condition Test, llvm::function_ref<void()> Action);
  /// Whether \p Item is neither zero nor null.
  Condition truth(const Value &Item);
  /// \p Item, with one lost value for its unknowns if it has over \p Most.
  Value mergeUnknowns(const Value &Item, unsigned Most);
  /// The answer to a probe of a model. See Condition::actual().
  Value answer(const Value &Truth, const CppType &T);

  // Memory.

  /// The address of new storage that holds \p Item.
  Pointer allocate(const Value &Item, Symbol Type = {});
  /// A new instance of a class whose values are Records.
  Record create(const CppType &Class);
  const Identity &identityOf(Record Whole) { return Memory[Whole.Object].Is; }
  /// What is at \p Address. \p T shapes what is unknown, if it is given.
  Value load(const Value &Address, const CppType *T = nullptr);
  void store(const Value &Address, const Value &Item,
             bool IsInitializer = false);
  /// As `=` does it: a Record of type \p T keeps its identity.
  void assign(const Value &Address, const Value &Item, const CppType &T);
  /// \p Item with Records of its own. Its class becomes \p As, if that is
  /// given.
  Value copy(const Value &Item, const CppType *As = nullptr);
  /// The address of part \p Index of the Term at \p Address.
  static Value partOf(const Value &Address, int32_t Index);

  // Unknowns.

  /// Why what is done at this node is not followed. \p What ends "because ...".
  const Cause *lostHere(const llvm::Twine &What,
                        Cause::Kind Is = Cause::Lost) const;
  Value unknown(const CppType &T, const Cause *Why);
  /// The result of a pure function that has no rule of its own. It is an input
  /// if it is computed from inputs and constants.
  Value derive(const CppType &T, Symbol Operation,
               llvm::ArrayRef<Datum> Operands);
  /// The worst cause of all that is unknown in or behind \p Item, or of the
  /// model's having a say in it. Null if it is known.
  const Cause *causeOf(const Value &Item, unsigned Depth = 0);
  /// Stops following what \p Item points to. The callables in it are added to
  /// \p Callables if that is given, and else lost too.
  void lose(const Value &Item, const Cause *Why, Reach How = Reach::Forever,
            std::vector<Datum> *Callables = nullptr);

  // Verdicts.

  /// The access at this node suits what it accesses, or is not proved to.
  void suits() { record(Checked{}); }
  void doubt(const Cause *Why);
  /// The access must fail on these paths. Returns what stands for its result,
  /// as the paths go on unless a handler recovers.
  Value fail(Failure Wrong, const CppType &Result);
  Value fail(Fault Why, const CppType &Result, uint32_t Given = 0) {
    return fail({Now, intern(std::move(Why)), {}, Given}, Result);
  }
  /// Adds \p Wrong, whose paths are among those that are running.
  void require(Failure Wrong);
  template <typename T> void record(T Fact) {
    Log.Steps.push_back(
        {Now, Here, LoopDepth > 0, Erased::of(std::move(Fact))});
  }
  /// Says that the run rests on what a domain has learned so far.
  void consult() { IsProvisional = true; }

  // Exceptions.

  /// Ends these paths with an exception. \p Class is empty if it is not known.
  void raise(Symbol Class);
  /// Says that these paths end because the program insists on another answer to
  /// the latest test. See Cause::IfRefused.
  void insist();
  /// Ends these paths, as the program does not go on from them.
  void abort() { Left.Aborted |= std::exchange(Here, Condition::never()); }
  /// Says that the call at this node may throw for reasons of its own.
  void mayThrow() { ++UnseenThrows; }
  /// The handler that would take \p Class, here or in a caller.
  std::optional<node::Handler::Kind> handlerFor(Symbol Class);

  template <typename T> T &domain() const { return Meanings.domain<T>(); }
  /// The cause of an object that the project made, but that was not followed.
  static const Cause *madeByProject();
  /// Holds each global as a field.
  ObjectId globals() const { return Caller ? FromCaller : 0; }

  const Program &Code;
  const Rules &Meanings;
  Condition Here = Condition::always();
  Site Now;

  // The rest is for the core.
  Unknowns Symbols;
  Heap Memory;
  Activation &Log;
  Exits Left;
  std::vector<Failure> Failures;
  llvm::SmallVector<const node::Try *> Handlers;
  unsigned LoopDepth = 0;
  uint64_t Effort = 0;       ///< The nodes evaluated, in callees too.
  unsigned UnseenThrows = 0; ///< The calls made that may throw out of sight.
  bool IsReplaying = false;  ///< A callee's writes are being made.
  bool IsProvisional = false;
  /// To follow it exactly cost too much. See Coarse.h.
  bool IsCoarse = false;
  llvm::SmallDenseMap<VariableId, Condition, 2> InPlaceOfCallers;
  /// The answer to a probe has been written to something that is not followed.
  bool HasLeakedProbe = false;
  bool SkippedBranch =
      false; ///< Here or in a callee, as a constant decided it.

private:
  Value initial(ObjectId Owner, Symbol Field) override;
  Value unseen(ObjectId Owner, Symbol Field, const Cause *Why) override;
  bool isFixed(Symbol Field) override;
  Value onRead(Value Held) override;

  bool isFarInside(ObjectId Inner);
  Value bounded(Value Item);
  Value loadAt(const Pointer &Address, const CppType *T);
  Value replacePart(const Value &Whole, llvm::ArrayRef<int32_t> Path,
                    const Value &Item);
  void storeAt(const Pointer &Address, const Value &Item, bool IsInitializer);
  void copyFields(Record From, Record To, Symbol Class, bool IsNew);

  Members &Stored;
  Boundary *Caller;
  llvm::StringMap<size_t> FailureIndex;
  /// For an object from out of sight, the one whose slot first led to it.
  llvm::DenseMap<ObjectId, ObjectId> FoundIn;
  llvm::SmallDenseMap<Symbol, Value, 2> CallersHandlers;
};

Bounds boundsOf(const CppType &T);

} // namespace torch_tidy

#endif
