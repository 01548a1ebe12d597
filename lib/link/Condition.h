/// \file
/// Conditions, as reduced ordered binary decision diagrams. Two conditions that
/// mean the same are equal, so the paths of an `if` join to what they split
/// from, and a test that is made twice agrees with itself.

#ifndef TORCH_TIDY_LIB_LINK_CONDITION_H
#define TORCH_TIDY_LIB_LINK_CONDITION_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <memory>
#include <vector>

namespace torch_tidy {

/// A higher one is nearer the top of a diagram, so to add the newest test to a
/// long condition is one step.
using VariableId = uint32_t;

/// Variables below this mean the same in every function. Together they say
/// which world the program runs in: with which model, and with a GPU or not.
constexpr VariableId WorldVariables = 1024;
/// The world variables from this on are false in fact. With one, a domain asks
/// what would run if something were so, and no proof rests on the answer.
constexpr VariableId FirstHypothesis = WorldVariables - 8;

class Condition {
public:
  Condition() = default;
  static Condition always() { return Condition(1); }
  static Condition never() { return Condition(0); }
  static Condition when(bool Holds) { return Condition(Holds); }
  static Condition of(VariableId Variable);
  /// Holds when each probe of a model gives its true answer. The paths where it
  /// does not are followed too: they show what a probe guards and decides.
  static Condition actual() { return of(0); }

  bool isNever() const { return Id == 0; }
  bool isAlways() const { return Id == 1; }
  bool isConstant() const { return Id <= 1; }
  bool implies(Condition Other) const { return (*this & ~Other).isNever(); }
  bool meets(Condition Other) const { return !(*this & Other).isNever(); }
  /// Whether it can hold, given what the probes really answer.
  bool isPossible() const { return meets(actual()); }

  Condition operator~() const { return Condition(Id ^ 1); }
  Condition operator&(Condition Other) const;
  Condition operator|(Condition Other) const { return ~(~*this & ~Other); }
  Condition &operator&=(Condition Other) { return *this = *this & Other; }
  Condition &operator|=(Condition Other) { return *this = *this | Other; }
  bool operator==(Condition Other) const { return Id == Other.Id; }
  bool operator!=(Condition Other) const { return Id != Other.Id; }

  /// The worlds in which it can hold, and those in which it must.
  Condition may() const;
  Condition must() const { return ~(~*this).may(); }
  /// As it is when probes give their true answers, and nothing is supposed.
  Condition inFact() const;
  /// A simpler condition that is the same wherever \p Care holds.
  Condition given(Condition Care) const;

  using Selector = llvm::function_ref<bool(VariableId)>;
  /// Whether it holds for some, or for all, values of the chosen variables.
  Condition forSome(Selector Chosen) const;
  Condition forAll(Selector Chosen) const { return ~(~*this).forSome(Chosen); }

  using Cache = llvm::DenseMap<uint32_t, Condition>;
  /// With a condition in the place of each variable that is not the world's.
  Condition compose(llvm::function_ref<Condition(VariableId)> Replacement,
                    Cache &Known) const;

  /// Its variables, the newest first. It stops once it has over \p Most.
  std::vector<VariableId> variables(size_t Most = SIZE_MAX) const;

  // The newest variable of a condition that is not constant, and what is left
  // when that is false or true.
  VariableId top() const;
  Condition low() const;
  Condition high() const;

  uint32_t id() const { return Id; }

private:
  friend class ConditionTable;
  explicit Condition(uint32_t Id) : Id(Id) {}

  uint32_t Id = 0; ///< Twice the index of a node, plus one if it is negated.
};

/// Holds the conditions of its thread, for as long as it lives.
class ConditionTable {
public:
  ConditionTable();
  ~ConditionTable();
  ConditionTable(const ConditionTable &) = delete;

  /// The steps that operations may still take. Once there are none, results are
  /// meaningless, and whoever set it must throw its work away.
  static int64_t &fuel();

private:
  friend class Condition;
  struct Entry {
    VariableId Variable;
    Condition Low, High;
    uint32_t Worlds[2]; ///< may(), of it and of its negation, plus one.
    uint32_t Next;      ///< In its bucket.
  };
  struct Remembered {
    uint32_t Left = 0, Right = 0;
    Condition Result;
  };

  Condition make(VariableId Variable, Condition Low, Condition High);
  Remembered &slot(std::vector<Remembered> &Results, Condition Left,
                   Condition Right);

  std::vector<Entry> Entries;
  std::vector<uint32_t> Buckets;
  std::vector<Remembered> Conjunctions, Restrictions;
  int64_t Fuel = INT64_MAX;
  ConditionTable *Outer;
};

} // namespace torch_tidy

#endif
