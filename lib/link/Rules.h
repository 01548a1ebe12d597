/// \file
/// The table through which libraries and domains tell the core what their calls
/// and types mean. A call without a rule loses all that it is given.

#ifndef TORCH_TIDY_LIB_LINK_RULES_H
#define TORCH_TIDY_LIB_LINK_RULES_H

#include "lib/link/Program.h"
#include "lib/link/Value.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"

namespace torch_tidy {

class Frame;
class LibraryCall;
class Trace;
struct Root;

/// The result of a call, or nothing to leave the call to the next rule. A rule
/// that only records a fact gives nothing.
using CallRule = std::optional<Value> (*)(LibraryCall &);

/// Each name in each scope has the rule. Both are lists, split at spaces.
///
/// A scope is a namespace, "::" for the global one, or a class. A class's rows
/// apply to the classes derived from it, and to free operators on it. The scope
/// "<project>" matches each call of a function of the project's, and
/// "<language>" has dynamic_cast, typeid, <<<>>>, and the operators and the
/// "<convert>" of a pointer, or of a number that is a Term. A member of a
/// generated class has only the rows of "<generated>".
///
/// The name "*" matches every call in the scope, after the rows that name it.
/// "<new>" is a constructor, "<convert>" a conversion operator, "<items>" what
/// a range-based `for` walks, as a List, "<reference>" what a wrapper refers
/// to, and "<constant>" an enumerator. Copies and assignments need no rule, but
/// "<copy>" may copy a base class's part of an object, "<assign>" sees each
/// assignment, and ".name" each use of a library's data member that may write
/// to it.
struct Row {
  const char *Scopes;
  const char *Names;
  CallRule Apply;
  const char *Detail = ""; ///< For a rule that serves several rows.
};

/// How the values of some library classes are represented.
struct TypeRow {
  const char *Names;
  /// Makes one about which nothing is known. If null, it is an Unknown.
  Value (*MakeUnknown)(Frame &, const CppType &, const Cause *) = nullptr;
  /// It is a Record with a Maker, and so is each class derived from it.
  bool HasIdentity = false;
};

/// The state that the rules of one subject share.
class Domain {
public:
  virtual ~Domain() = default;

  /// Whether observe() is to see the variables and members of type \p T.
  virtual bool watches(const CppType &T) { return false; }
  /// What the variable, member or function result \p Name holds, where that is
  /// not \p Held.
  virtual std::optional<Value> observe(Frame &Run, Symbol Name, Symbol FieldId,
                                       const CppType &T, const Value &Held) {
    return std::nullopt;
  }
  /// Whether \p Item is only what the callers in sight chose, so that a member
  /// which holds it may hold another in an object that other code made.
  virtual bool isCallersChoice(const Datum &Item) { return false; }
  /// Sees the outside world before and after it calls a root.
  virtual void entering(Frame &Run) {}
  virtual void leaving(Frame &Run, const Root &From) {}
  /// Sees \p Object as its constructor \p F leaves it.
  virtual void constructed(Frame &Run, const Function &F, const Value &Object) {
  }
  /// Sees \p Item as a function returns it, if it watches the result's type.
  virtual void returning(Frame &Run, const Value &Item) {}
  /// Learns from a pass over the whole program. Returns whether that changes an
  /// answer that a rule gave after Frame::consult(), so that another is needed.
  virtual bool learn(const Trace &Seen) { return false; }
};

class Rules {
public:
  explicit Rules(const Program &Code) : Code(Code) {}

  /// \p Matters says that a finding can come of these calls. Giving up on a
  /// function that makes one is reported.
  void add(llvm::ArrayRef<Row> Rows, bool Matters = false);
  /// Adds rows that matter only to an Explorer of \p Topic.
  void addFor(llvm::StringRef Topic, llvm::ArrayRef<Row> Rows);
  /// Adds rows that are tried before all others, to a copy for an Explorer.
  /// With a \p Topic, they matter to it.
  void prefer(llvm::ArrayRef<Row> Rows, llvm::StringRef Topic = "");
  void add(llvm::ArrayRef<TypeRow> Rows);
  /// Says that a library's exception class derives from \p Base.
  void addException(llvm::StringRef Class, llvm::StringRef Base);
  template <typename T> void addDomain(T &State) {
    Domains.push_back(&State);
    DomainByKind[Erased::kindOf<T>()] = &State;
  }

  /// The rows for a call, the most particular first. \p Subjects are the types
  /// of its object, or of an operator's operands.
  llvm::ArrayRef<const Row *> find(Symbol Scope, Symbol Name, bool IsProject,
                                   Symbol FirstSubject,
                                   Symbol SecondSubject = {}) const;
  /// Likewise, for a call in a summary. \p Type is that of its node.
  llvm::ArrayRef<const Row *> find(const node::Call &Made, Symbol Type) const;
  /// Whether a finding can come of a call that \p F itself makes.
  bool hasCallThatMatters(const Function &F, llvm::StringRef Topic = "") const;

  /// The row for \p T or a base of it, and that class.
  std::pair<const TypeRow *, const CppType *> findType(const CppType &T) const;
  /// Whether values of \p T are Records.
  bool isRecord(const CppType &T) const;
  /// Whether a handler for \p Caught takes \p Thrown. Empty matches any.
  bool catches(Symbol Caught, Symbol Thrown) const;

  llvm::ArrayRef<Domain *> watchers(const CppType &T) const;
  llvm::ArrayRef<Domain *> domains() const { return Domains; }
  template <typename T> bool hasDomain() const {
    return DomainByKind.contains(Erased::kindOf<T>());
  }
  template <typename T> T &domain() const {
    return *static_cast<T *>(DomainByKind.lookup(Erased::kindOf<T>()));
  }

private:
  const Program &Code;
  llvm::StringMap<llvm::SmallVector<const Row *, 1>> ByName;
  llvm::DenseSet<std::pair<const Row *, llvm::StringRef>> Mattering;
  llvm::DenseSet<const Row *> Preferred;
  llvm::StringMap<const TypeRow *> TypeByName;
  llvm::DenseMap<Symbol, Symbol> ExceptionBases;
  std::vector<Domain *> Domains;
  llvm::DenseMap<const void *, Domain *> DomainByKind;

  mutable llvm::DenseMap<std::tuple<Symbol, Symbol, Symbol, Symbol, char>,
                         std::vector<const Row *>>
      Found;
  mutable llvm::DenseMap<const CppType *,
                         std::pair<const TypeRow *, const CppType *>>
      FoundTypes;
  mutable llvm::DenseMap<const CppType *, std::vector<Domain *>> Watchers;
};

} // namespace torch_tidy

#endif
