/// \file
/// One attempt to rewrite a function.
///
/// Each expression is visited after its parts. One that has another type once
/// it is rewritten is Typed, and what uses it must then take it as such: a
/// conversion is dropped, or a local changes its type. If nothing does, the
/// pass makes a Concession, and the next pass starts afresh. There are only so
/// many to make, and with all of them each access goes through unwrap().

#ifndef TORCH_TIDY_LIB_MIGRATE_PASS_H
#define TORCH_TIDY_LIB_MIGRATE_PASS_H

#include "lib/migrate/Editor.h"
#include "lib/migrate/Migrate.h"
#include "lib/migrate/Syntax.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringSet.h"
#include <unordered_map>

namespace torch_tidy::migrate {

struct Typed {
  /// What the expression was before.
  enum Form : uint8_t {
    Module,      ///< Or a pointer to one, or a container of them.
    Method,      ///< What get_method() gives.
    MaybeMethod, ///< What find_method() gives. It is now a bool.
    Value,       ///< An IValue or an EValue.
    Proxy,       ///< A reference to an item of a c10::List.
    Tuple,
    Elements, ///< Of a tuple, or the outputs of an entry point.
    List,     ///< Of IValues.
    TypedList,
    Dict,
    Entry, ///< Of a Dict, which it Holds.
    String,
    Optional,     ///< c10's, where that is not the standard one.
    Outcome,      ///< ExecuTorch's Result of all outputs.
    FirstOutcome, ///< Its Result of the only one.
    Final,        ///< It has the type that it had.
  };

  Form Is = Final;
  /// A Module's class; otherwise, that of the module which it came from.
  ClassRef Of;
  const Type *Holds = nullptr;
  /// The call that names the member which it came from.
  const clang::Expr *Access = nullptr;
  std::string Name; ///< Of that member.
  bool SharesLists = false;
  bool IsAttribute = false; ///< The model keeps it alive.
  /// It is a temporary, or is in one, which binding a reference does not keep.
  enum Life : uint8_t { Kept, Temporary, InTemporary } Lives = Temporary;
  /// The local that it now merely names, if any.
  const clang::VarDecl *Local = nullptr;
  const clang::VarDecl *Within = nullptr; ///< The local that keeps it, if Kept.
};

/// What the passes so far have found cannot be done.
struct Concessions {
  llvm::DenseSet<const clang::Expr *> Stopped;
  /// For an access, the first reason that it or anything after it was stopped.
  llvm::DenseMap<const clang::Expr *, std::string> Reasons;
  llvm::DenseSet<const clang::VarDecl *> Unchanged;
  /// The accesses whose lists must stay shared with the model.
  llvm::DenseSet<const clang::Expr *> Sharing;

  size_t size() const {
    return Stopped.size() + Unchanged.size() + Sharing.size();
  }
};

struct Pass {
  Pass(const Plan &Agreed, SourceMap &Sources, const Body &Code,
       Concessions &Conceded, const llvm::StringSet<> &Hidden)
      : Agreed(Agreed), Sources(Sources), Code(Code), Conceded(Conceded),
        Hidden(Hidden), AST(Code.Owner.getASTContext()), Text(AST, Sources) {}

  const Typed *typed(const clang::Expr *E) const {
    auto Found = Values.find(bare(E));
    return Found == Values.end() ? nullptr : &Found->second;
  }
  const Typed *moduleAt(const clang::Expr *E) const {
    const Typed *Own = typed(E);
    return Own && Own->Is == Typed::Module ? Own : nullptr;
  }
  /// Says that what uses \p E takes it as it is now.
  void take(const clang::Expr *E) { Taken.insert(bare(E)); }
  /// Leaves \p E as it is written, from the next pass on.
  void stop(const clang::Expr *E, const llvm::Twine &Reason);
  const ModelClass &classOf(const ClassRef &Ref) const {
    return Agreed.Classes[Ref.Index];
  }
  const ClassRef *classOfPlace(const clang::ValueDecl &D) const;
  /// The name of \p Class, as code at \p Where can write it.
  std::string spell(const ClassRef &Class, Span Where);
  /// A name for a new local, which is like \p Wanted and hides nothing.
  std::string newName(llvm::StringRef Wanted);

  const Plan &Agreed;
  SourceMap &Sources;
  const Body &Code;
  Concessions &Conceded;
  const llvm::StringSet<> &Hidden; ///< The names in code that is not compiled.
  clang::ASTContext &AST;
  Editor Text;
  Change Result;

  std::unordered_map<const clang::Expr *, Typed> Values;
  llvm::DenseSet<const clang::Expr *> Taken;
  llvm::MapVector<const clang::VarDecl *, Typed> Locals;
  /// The vectors of arguments that have become variables.
  struct Stack {
    const Method *For = nullptr;
    bool SharesLists = false;
    /// For each call, the arguments; and a last one that may be absent.
    llvm::DenseMap<const clang::Expr *,
                   std::pair<std::vector<std::string>, std::string>>
        Calls;
  };
  llvm::MapVector<const clang::VarDecl *, Stack> Stacks;
  /// Edits that move text, and so wait for all others in it.
  std::vector<std::function<void()>> Deferred;
  /// The names in use, with the last suffix that was tried for each.
  llvm::StringMap<unsigned> Words;
};

/// \p T, with the short names of the model's classes.
std::string describe(Type T);

// Each of these visits gives what its expression now is, or nothing.

// Modules.cpp and Retyping.cpp: the places, and the expressions that name them.
std::optional<Typed> visitModule(Pass &P, const clang::Expr *E);
void fillPlaces(Pass &P);
void retypePlaces(Pass &P, const clang::DeclaratorDecl &Owner);
void unwrap(Pass &P, const clang::Expr *E);

// Accesses.cpp: the members of a module that take a name.
std::optional<Typed> visitAccess(Pass &P, const MemberCall &Call,
                                 const Typed &Object);

// Results.cpp: what takes a result apart.
std::optional<Typed> visitPart(Pass &P, const MemberCall &Call,
                               const Typed &Object);

// Escapes.cpp.
/// Whether a reference or a view of \p E, which is \p Own, outlives the
/// statement. What it refers to may no longer do so.
bool isBorrowed(const Body &Code, const clang::Expr *E, const Typed &Own);
/// Deals with a result that nothing has taken.
void settle(Pass &P, const clang::Expr *E, const Typed &Own);
/// Asks that the lists in \p Own stay shared. Returns whether they are.
bool share(Pass &P, const Typed &Own);

// Locals.cpp: the variables that keep results.
std::optional<Typed> visitLocal(Pass &P, const clang::Expr *E);
/// Follows \p E, which is \p Own, into the local that it is put in, if any.
void keepInLocal(Pass &P, const clang::Expr *E, const Typed &Own);
void retypeLocals(Pass &P);

// Arguments.cpp and Stacks.cpp.
struct Invocation {
  const clang::Expr *Call;
  const Method &Callee;
  Format Runs;
  bool SharesLists;
};
/// How \p Given becomes an argument of type \p Wanted, as text to put round
/// \p Inner in its place. It concedes, and gives nothing, if it cannot.
struct Adapted {
  const clang::Expr *Inner;
  std::string Before, After;
  bool IsReplaced = false; ///< Before stands in the place of Inner.
};
std::optional<Adapted> adapt(Pass &P, const Invocation &Made,
                             const clang::Expr *Given, const Type &Wanted);
void apply(Pass &P, const clang::Expr *Given, const Adapted &How);
/// Rewrites the arguments \p Given. With \p AreInOrder, they were in braces.
void passArguments(Pass &P, const Invocation &Made,
                   llvm::ArrayRef<const clang::Expr *> Given, bool AreInOrder);
/// Rewrites the vector that \p Given names into the arguments of the call.
void passStack(Pass &P, const Invocation &Made, const clang::Expr *Given);
void checkStacks(Pass &P);

} // namespace torch_tidy::migrate

#endif
