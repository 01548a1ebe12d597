#ifndef TORCH_TIDY_LIB_LINK_HEAP_H
#define TORCH_TIDY_LIB_LINK_HEAP_H

#include "lib/link/Value.h"
#include "llvm/ADT/MapVector.h"
#include <deque>

namespace torch_tidy {

/// What does not change about a variable, or about an instance of a class.
struct Identity {
  Symbol Type;
  bool IsRecord = false;
  bool IsExact = true; ///< Of just that class, and not of one derived from it.
  const Maker *Made = nullptr; ///< Only where a domain asks for it.
  /// Set if what it holds was put there out of sight.
  const Cause *Unseen = nullptr;
};

/// The paths on which something was lost, and why.
struct Loss {
  Condition When;
  const Cause *Why = nullptr;

  void add(Condition More, const Cause *Because) {
    When |= More;
    Why = Cause::worse(Because, Why);
  }
};

struct Slot {
  Value Written;
  Condition WrittenWhen;
  /// What it held before the function ran, and since its object was forgotten.
  /// Each is found when it is first read.
  std::optional<Value> Initial, Refill;
  Loss Escaped; ///< Code out of sight has its address, and may write at any
                ///< time.
};

struct Object {
  Identity Is;
  Condition Born; ///< The paths on which it exists.
  Loss Forgotten; ///< Code out of sight may have written to any field.
  Loss Escaped;   ///< And it may again.
  llvm::SmallMapVector<Symbol, Slot, 1> Slots;
};

/// The memory of one run of a function. There is one heap for all of its paths:
/// a write takes effect under the condition of the path that makes it.
class Heap {
public:
  /// Knows what the heap cannot: what a slot holds that was not written.
  class Supplier {
  public:
    virtual ~Supplier() = default;
    virtual Value initial(ObjectId Owner, Symbol Field) = 0;
    virtual Value unseen(ObjectId Owner, Symbol Field, const Cause *Why) = 0;
    /// What a read gives, where the slot holds \p Held.
    virtual Value onRead(Value Held) = 0;
    /// Whether the field is the same for as long as its object lives.
    virtual bool isFixed(Symbol Field) = 0;
  };

  struct Change {
    Pointer Place;
    Value Before;
  };
  /// Lists the writes that are made while it lives, to objects older than it.
  class Journal {
  public:
    explicit Journal(Heap &Memory);
    ~Journal() { Memory.Journals.pop_back(); }
    Journal(const Journal &) = delete;

    std::vector<Change> Changes;
    bool HasForgotten = false; ///< Something that was known of such an object.

  private:
    friend class Heap;
    bool covers(ObjectId Id) const;

    Heap &Memory;
    size_t OlderObjects;
  };

  /// \p Here is the condition of the path that is running.
  Heap(const Condition &Here, Supplier &Outside)
      : Here(Here), Outside(Outside) {}

  ObjectId create(const Identity &Is);
  /// Adds the next object that the caller gives.
  void adopt(const Identity &Is);

  Object &operator[](ObjectId Id) {
    return Id & FromCaller ? Given[Id & ~FromCaller] : Own[Id];
  }
  size_t ownCount() const { return Own.size(); }
  size_t givenCount() const { return Given.size(); }

  Value read(ObjectId Owner, Symbol Field);
  void write(ObjectId Owner, Symbol Field, const Value &Item);
  /// Drops what is known of each field of a record that is not fixed.
  void forget(ObjectId Owner, const Cause *Why);

private:
  Value unwritten(ObjectId Owner, Symbol Field);

  const Condition &Here;
  Supplier &Outside;
  std::deque<Object> Own, Given;
  llvm::SmallVector<Journal *> Journals;
};

} // namespace torch_tidy

#endif
