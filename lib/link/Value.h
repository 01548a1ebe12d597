/// \file
/// What an expression is found to be: one of several things, each under its own
/// condition.

#ifndef TORCH_TIDY_LIB_LINK_VALUE_H
#define TORCH_TIDY_LIB_LINK_VALUE_H

#include "lib/link/Condition.h"
#include "lib/link/Interned.h"
#include "lib/summary/Function.h"

namespace torch_tidy {

/// A node of a function.
struct Site {
  const Function *F = nullptr;
  const Node *At = nullptr;

  Location where() const { return At ? At->Where : Location(); }
  friend bool operator==(Site A, Site B) { return A.At == B.At; }
};

/// Why an operation must fail. The message is Before, the subjects, After.
struct Fault {
  Symbol Check;
  Symbol Throws;  ///< The class of the exception; empty if it is not one.
  Symbol Subject; ///< A model's name. Faults that differ in no more are merged.
  std::string Before, After;
  std::string Advice;
  Location Related; ///< A second place that bears on it,
  std::string RelatedNote;
  bool IsRisk = false;     ///< It is a warning at most.
  std::vector<Note> Steps; ///< How its operands came to be as they are.
  /// Faults that share this, if it is set, have one cure and make one finding.
  Symbol Root;
  /// It needs its own statement to run twice. A flag that prevents that is no
  /// caller's to choose, so it is not reported of a run that is only supposed.
  bool IsRepeat = false;
  /// The configuration says that its statement runs, so no condition that is
  /// not known, and no caller's second try, excuses it.
  bool IsAsserted = false;
};

/// Why a value is not known. These are interned.
struct Cause {
  /// What is computed from several unknowns is of the last of their kinds.
  enum Kind : uint8_t {
    Input,  ///< From outside the program. It may be anything.
    Data,   ///< Computed from tensors.
    Length, ///< Of a list that a model made.
    Lost,   ///< The analysis stopped following it.
    Probe,  ///< Lost, and it may tell one model from another.
    Failed, ///< It could not be computed, which is reported where that is.
  };

  Kind Is = Lost;
  Location Where;
  Symbol Why; ///< Reads after "because": "it is passed to 'std::sort'".
  /// Only code out of sight sets it, and from nothing that we have seen.
  bool IsUnset = false;
  /// To be reported if the program insists on another value than the true one.
  const Fault *IfRefused = nullptr;
  Site RefusedAt;

  static const Cause *input();
  static const Cause *of(Kind Is, Location Where, const llvm::Twine &Why);
  /// The one of the later kind. Either may be null.
  static const Cause *worse(const Cause *A, const Cause *B) {
    return !A || (B && B->Is > A->Is) ? B : A;
  }
};

/// Where an object was made, and the last calls that it was returned through.
/// These are interned, and tell objects apart across the whole project.
struct Maker {
  Site Made;
  const Node *Via = nullptr, *OuterVia = nullptr;

  /// Whether the two can be one object. A missing call matches any.
  bool mayBe(const Maker &Other) const {
    return Made == Other.Made && (!Via || !Other.Via || Via == Other.Via) &&
           (!OuterVia || !Other.OuterVia || OuterVia == Other.OuterVia);
  }
};

/// Objects and unknowns are numbered within one run of one function. Those that
/// its caller gave it have this bit.
constexpr uint32_t FromCaller = 1U << 31;
using ObjectId = uint32_t;
using UnknownId = uint32_t;

class Value;

/// A null pointer, an empty optional, or the value of a statement.
struct Null {};
/// Also a bool, a character or an enumerator.
struct Integer {
  int64_t Number;
};
/// A std::string, a view of one, or a pointer to constant characters.
struct String {
  Symbol Text;
};
struct Unknown {
  UnknownId Id;
  int64_t Offset = 0; ///< What has been added to it.
};
/// An address. Path leads from the slot into the parts of a Term.
struct Pointer {
  static constexpr int32_t AnyItem = -1; ///< Of an open list.

  ObjectId Object;
  Symbol Field; ///< Empty for a variable.
  llvm::SmallVector<int32_t, 2> Path;
};
/// An instance of a class. Its fields are slots of the heap.
struct Record {
  ObjectId Object;
};
struct Callee {
  Symbol Function;
};
/// Any other value. A domain defines the struct in Head.
struct Term {
  const Erased *Head;
  std::shared_ptr<const std::vector<Value>> Parts;
};

// The heads that the core knows.

/// A sequence, a tuple or a pair. An open one has any number of items, and one
/// part that stands for each of them.
struct List {
  bool IsOpen = false;
  const Cause *Length = nullptr; ///< Of an open one, if it is not just lost.
  /// Set while it has the items that a model gave it. A domain says which.
  const Erased *Source = nullptr;
};
struct Real {
  Symbol Digits;
};
/// A string of which only the start is known. Its part stands for the rest.
struct Prefixed {
  Symbol Start;
};

/// One thing that a value may be.
class Datum {
public:
  Datum() = default;
  template <typename T, typename = std::enable_if_t<llvm::is_one_of<
                            T, Null, Integer, String, Unknown, Pointer, Record,
                            Callee, Term>::value>>
  Datum(T Item) : Is(std::move(Item)) {}

  /// One of the structs above, or the head of a Term.
  template <typename T> const T *as() const {
    if constexpr (llvm::is_one_of<T, Null, Integer, String, Unknown, Pointer,
                                  Record, Callee, Term>::value)
      return std::get_if<T>(&Is);
    else
      return as<Term>() ? as<Term>()->Head->as<T>() : nullptr;
  }
  template <typename T> bool is() const { return as<T>(); }
  llvm::ArrayRef<Value> parts() const;
  /// This Term, with other parts.
  Datum withParts(std::vector<Value> Parts) const;

  bool operator==(const Datum &Other) const;
  void addTo(Fingerprint &Key) const;

private:
  std::variant<Null, Integer, String, Unknown, Pointer, Record, Callee, Term>
      Is;
};

struct Alternative {
  Condition When;
  Datum Is;
  /// Set if the caller chose it: which of the things that it gave this is.
  uint32_t Given = 0;
};

/// The conditions of its alternatives exclude each other.
class Value {
public:
  Value() = default;
  template <typename T,
            typename = std::enable_if_t<std::is_constructible_v<Datum, T>>>
  Value(T Only) : Alternatives{{Condition::always(), std::move(Only)}} {}
  /// 1 where \p Holds, and else 0.
  static Value truthOf(Condition Holds);
  static Value choice(Condition Test, const Value &Then, const Value &Else);

  void add(Condition When, const Datum &Is, uint32_t Given = 0);
  void add(Condition When, const Value &More);
  /// Without the alternatives that \p Here rules out.
  Value under(Condition Here) const;

  const Alternative *begin() const { return Alternatives.begin(); }
  const Alternative *end() const { return Alternatives.end(); }
  size_t size() const { return Alternatives.size(); }
  bool empty() const { return Alternatives.empty(); }

  /// What it is, if it is one thing and that is a T.
  template <typename T> const T *only() const {
    return size() == 1 ? begin()->Is.as<T>() : nullptr;
  }
  /// The Given of an alternative or of a part of one, or 0.
  uint32_t given() const;
  /// With \p Given for each alternative that has none.
  Value givenAs(uint32_t Given) const;

  bool operator==(const Value &Other) const;
  bool operator!=(const Value &Other) const { return !(*this == Other); }
  void addTo(Fingerprint &Key) const;

private:
  llvm::SmallVector<Alternative, 1> Alternatives;
};

template <typename T> Datum makeTerm(T Head, std::vector<Value> Parts = {}) {
  return Datum(Term{InternTable::find(std::move(Head))})
      .withParts(std::move(Parts));
}

/// The items of \p Item, if it is a list whose length is known.
std::optional<llvm::ArrayRef<Value>> itemsOf(const Datum &Item);

} // namespace torch_tidy

#endif
