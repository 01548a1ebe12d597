/// \file
/// What a symbolic value turns out to be once the project is linked.

#ifndef TORCH_TIDY_LIB_LINK_CANDIDATE_H
#define TORCH_TIDY_LIB_LINK_CANDIDATE_H

#include "lib/link/Models.h"
#include <memory>

namespace torch_tidy {

/// Whether something can happen. It is Doubtful if that depends on a module in
/// a way that we cannot decide: the condition may be a guard, so no error rests
/// on it.
enum class Chance : uint8_t { Never, Doubtful, Possible };

struct Truth {
  Chance Holds = Chance::Possible, Fails = Chance::Possible;
  bool AboutModel = false; ///< A model had a say in it.

  Truth operator!() const { return {Fails, Holds, AboutModel}; }
  friend Truth operator&&(Truth A, Truth B) {
    return {std::min(A.Holds, B.Holds), std::max(A.Fails, B.Fails),
            A.AboutModel || B.AboutModel};
  }
  friend Truth operator||(Truth A, Truth B) { return !(!A && !B); }
};

/// Which object: the expression that made it, and the calls that led there.
struct ObjectId {
  const Function *F = nullptr;
  const Value *Made = nullptr;
  std::array<const Call *, 2> Via{};

  static ObjectId of(const Value &Made, const Frame &Where);
  /// Whether the two can be one object. A missing call matches any.
  bool mayBe(const ObjectId &Other) const;
};

struct Candidate;
struct ListItem;
using Candidates = llvm::SmallVector<Candidate, 1>;

/// One of the things that a value may be.
struct Candidate {
  enum Kind : uint8_t {
    Unknown,
    External, ///< From outside: loaded, or with no known source.
    Empty,
    Bool,     ///< Number.
    Integer,  ///< Number.
    String,   ///< Text.
    Prefix,   ///< A string that starts with Text.
    Object,   ///< Id, of class Text, which a tensor lacks. Path: the class that
              ///< an AnyModule knows it by.
    Callable, ///< The function Text.
    List,     ///< Items.
    Script,   ///< An IValue of type Holds, which Text describes.
    Method,   ///< Callee, of a script module.
    Dictionary, ///< Of an Object whose static class is Path. Number:
                ///< MemberKind.
    Python,     ///< An object of the C++ class Text, or one imported as Path.
    Gpu,
  };
  enum Flag : uint8_t {
    Exact = 1,       ///< Of just that class, and not of one derived from it.
    Open = 2,        ///< A list that may hold more, in any order.
    Recursive = 4,   ///< A dictionary of dotted paths.
    Container = 8,   ///< A dictionary that is a container's own contents.
    Frozen = 16,     ///< A script module; Items has the names preserved.
    CallResult = 32, ///< Straight from Callee.
    Pending = 64, ///< The value of the storage Text, which is being computed.
    Filled = 128, ///< A TorchScript dictionary that is not empty.
  };

  Kind Is = Unknown;
  Symbol Text;
  int64_t Number = 0;
  uint8_t Flags = 0;
  Chance Likely = Chance::Possible;
  bool AboutModel = false;
  ObjectId Id;
  std::shared_ptr<const std::vector<ListItem>> Items;

  const BoundModel *Model = nullptr;
  const Type *Holds = nullptr;
  const torch_tidy::Method *Callee = nullptr;
  Symbol Path;    ///< Dotted, from the model's root.
  Symbol BoundAs; ///< The name that bound its model.
  const ModelPlace *Place = nullptr;

  bool has(Flag Wanted) const { return Flags & Wanted; }
  /// Its definition, if it is a module or another named type of a model.
  const Definition *definition() const {
    return Is == Script && Model ? Model->Contents.find(*Holds) : nullptr;
  }
};

struct ListItem {
  Candidates Key, Item;
};

/// Something unknown, which a module may decide.
Candidate doubt();

/// Adds \p New unless it is there already. A full set becomes unknown.
void merge(Candidates &Into, const Candidate &New);
void merge(Candidates &Into, llvm::ArrayRef<Candidate> New);

/// Something unknown that is computed from \p Inputs.
Candidate derivedFrom(llvm::ArrayRef<Candidate> Inputs);

using Combiner =
    llvm::function_ref<Candidate(const Candidate &, const Candidate &)>;
/// Applies \p Combine to each pair, keeping what is known of their chances.
Candidates forEachPair(const Candidates &Lefts, const Candidates &Rights,
                       Combiner Combine);

Truth truthOf(llvm::ArrayRef<Candidate> Possible);
Candidates candidatesOf(Truth Known);

/// The string that is the only candidate, if there is one.
std::optional<Symbol> onlyString(llvm::ArrayRef<Candidate> Possible);

/// Whether one object can be among both.
bool shareObject(llvm::ArrayRef<Candidate> A, llvm::ArrayRef<Candidate> B);

} // namespace torch_tidy

#endif
