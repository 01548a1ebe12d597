/// \file
/// Runs one function symbolically over its control-flow graph. This header is
/// private to lib/analysis; each group of members names the file that has it.

#ifndef TORCH_TIDY_LIB_ANALYSIS_INTERPRETER_H
#define TORCH_TIDY_LIB_ANALYSIS_INTERPRETER_H

#include "lib/analysis/FlowGraph.h"
#include "lib/analysis/Syntax.h"
#include "lib/analysis/UnitContext.h"
#include "lib/analysis/ValueTable.h"
#include "llvm/ADT/ImmutableMap.h"
#include "llvm/ADT/MapVector.h"
#include <set>

namespace torch_tidy {

/// Something that can be assigned to.
struct Place {
  const clang::ValueDecl *Variable = nullptr; ///< Null if it is not followed.
  bool InOtherObject = false;                 ///< A member, but not of `this`.
  /// Set for an element of a container; unknown unless that is a map.
  std::optional<ValueId> Key;
};

/// What one pass over a function learns that the next must assume from its
/// start. Passes repeat until one learns nothing.
struct Assumptions {
  using Variables = llvm::SmallPtrSet<const clang::ValueDecl *, 4>;
  std::map<unsigned, Variables> ChangedInLoop; ///< By the loop's first node.
  Variables Escaped; ///< Their addresses are kept somewhere.
};

class Interpreter {
public:
  Interpreter(UnitContext &TU, const clang::ValueDecl &Subject,
              const FlowGraph &Graph, const clang::ParentMap &Parents,
              Assumptions &Assumed);

  /// One pass. Gives nothing if it added to the assumptions.
  std::optional<Function> run();

private:
  using Expr = clang::Expr;
  using QualType = clang::QualType;
  /// The value of each variable, by its index among the Slots.
  using State = llvm::ImmutableMap<unsigned, ValueId>;
  /// A rule's result, or nothing if it does not apply.
  using Transfer = std::optional<ValueId>;
  struct Arrival {
    ValueId Guard;
    State Variables;
  };

  // Interpreter.cpp: paths.
  void enter(unsigned Index);
  void leave(unsigned Index);
  ValueId guardOf(llvm::ArrayRef<Arrival> Paths);
  State join(llvm::ArrayRef<Arrival> Paths);
  void closeLoop(unsigned Header);
  bool mayProbe(const clang::CXXForRangeStmt &Loop);
  ValueId edgeCondition(const FlowGraph::Node &From, const FlowGraph::Node &To);
  ValueId caseCondition(const clang::SwitchStmt &Switch,
                        const clang::CFGBlock &To);
  uint8_t caughtAt(const clang::Stmt *Inner);
  Site siteAt(clang::SourceLocation Loc);
  Event &record(Event::Kind Is, clang::SourceLocation Loc,
                ValueId Subject = UnknownValue, llvm::StringRef Text = "");

  // Places.cpp: variables and members.
  Place placeOf(const Expr *E);
  bool isShared(const clang::ValueDecl &Variable) const;
  ValueId sharedValue(const Place &From);
  ValueId read(const Place &From);
  void assign(const Place &To, ValueId Item, clang::SourceLocation Loc,
              bool IsInitializer = false);
  void assignFrom(const Expr *Target, const Expr *Source, ValueId Item);
  void forgetShared();
  void escape(const Place &Target, clang::SourceLocation Loc);
  ValueId takeAddress(const clang::UnaryOperator &E);
  void escapeIfWritable(const clang::ConditionalOperator &Choice);
  void declare(const clang::VarDecl &Variable);
  void initialize(const clang::CXXCtorInitializer &Initializer);
  unsigned slotOf(const clang::ValueDecl &Variable);

  // Expressions.cpp: the language.
  void execute(const clang::Stmt &S);
  ValueId valueOf(const Expr *E);
  ValueId valueIfRun(const Expr *E);
  ValueId evaluate(const Expr &E);
  ValueId evaluateName(const clang::DeclRefExpr &E);
  ValueId evaluateMember(const clang::MemberExpr &E);
  ValueId evaluateCast(const clang::CastExpr &E);
  ValueId evaluateUnary(const clang::UnaryOperator &E);
  ValueId evaluateBinary(const clang::BinaryOperator &E);
  ValueId evaluateLambda(const clang::LambdaExpr &E);
  ValueId compare(const Expr &E, const Expr *Left, const Expr *Right);
  ValueId test(ValueId Tested);
  ValueId dereference(ValueId Pointer);

  // Calls.cpp: any call.
  ValueId call(const CallView &C);
  Transfer libraryCall(const CallView &C, const CallRule &Rule);
  ValueId projectCall(const CallView &C, const clang::FunctionDecl &Callee,
                      ValueId Object);
  Transfer applyAutograd(CallView C);
  ValueId opaqueCall(const CallView &C);
  ValueId mention(const clang::FunctionDecl &Callee, clang::SourceLocation Loc);

  // Construction.cpp: objects and initializer lists.
  ValueId construct(const CallView &C, QualType Built);
  ValueId constructObject(const CallView &C, const clang::CXXRecordDecl &Built);
  ValueId constructCollection(const CallView &C, QualType Built);
  ValueId evaluateList(const Expr &E, llvm::ArrayRef<const Expr *> Items);

  // StandardCalls.cpp: pointers, strings and containers.
  Transfer operatorCall(const CallView &C);
  Transfer wrapperCall(const CallView &C);
  Transfer collectionCall(const CallView &C);
  bool isFollowed(QualType Collection);
  ValueId append(ValueId List, QualType Collection, const Expr *Item);

  // ScriptCalls.cpp.
  Transfer scriptCall(const CallView &C, const CallRule &Rule);
  ValueId access(const CallView &C, Value Term);
  ValueId boxed(const Expr *E);
  Access *accessOf(ValueId Id);
  void noteUse(ValueId Id, QualType As);

  // ModuleCalls.cpp.
  Transfer moduleCall(const CallView &C, const CallRule &Rule);
  ValueId registerMember(const CallView &C, const CallRule &Rule);
  ValueId lookUp(const CallView &C, ValueId Dictionary, Symbol OwnerClass);
  ValueId containerAt(const CallView &C, const CallRule &Rule);
  ValueId downcast(const CallView &C, Op Is, const Expr *Subject, QualType To);
  ValueId heldAsWritten(const Expr *Module);
  void fillContainer(const CallView &C, ValueId Container, Symbol Class,
                     Registration::Kind How);

  // PythonCalls.cpp and Bindings.cpp.
  Transfer pythonCall(const CallView &C, const CallRule &Rule);
  ValueId pythonTypeTest(const CallView &C, ValueId Object, ValueId Type,
                         QualType Class);
  Transfer bindingCall(const CallView &C, const CallRule &Rule);
  void noteTypeSlot(const clang::FieldDecl &Field, const Expr *Item,
                    const clang::InitListExpr *Siblings);

  // DeviceCalls.cpp and HookCalls.cpp.
  Transfer deviceConstant(const Expr &E);
  Transfer deviceCall(const CallView &C, const CallRule &Rule);
  Transfer deviceComparison(const Expr &E, const Expr *Left, const Expr *Right);
  ValueId constructDevice(const CallView &C);
  void noteDeviceUse(const Expr &E, ValueId Device);
  Transfer hookCall(const CallView &C, const CallRule &Rule);
  void hookConstruction(const CallView &C, const CallRule &Rule, ValueId Built);
  void noteProjectHook(const CallView &C, const clang::FunctionDecl &Callee);

  // GraphCalls.cpp.
  Transfer graphOperator(const clang::DeclRefExpr &E);
  Transfer graphCall(const CallView &C, const CallRule &Rule);

  // Rewrites.cpp and Boundaries.cpp: what suggestions and fixes need.
  std::optional<Rewrite> rewriteLookup(const CallView &C, ValueId Dictionary);
  std::optional<Rewrite> rewriteConversion(const CallView &C);
  void noteWork(const Expr &E);
  void markProbes();
  void markBoundaries();

  UnitContext &TU;
  Library &Api;
  const clang::ValueDecl &Subject;
  const FlowGraph &Graph;
  const clang::ParentMap &Parents;
  Assumptions &Assumed;
  bool LearnedSomething = false;

  Function Result;
  ValueTable Values;
  llvm::DenseMap<const Expr *, ValueId> Evaluated;

  State::Factory States{/*canonicalize=*/false};
  State Variables;
  llvm::MapVector<const clang::ValueDecl *, bool> Slots;
  std::set<unsigned> SharedSlots; ///< Those that Variables may hold.
  llvm::DenseMap<const clang::ValueDecl *, Place> References;
  /// References to an element, whose container changes when they do.
  llvm::DenseMap<const clang::ValueDecl *, Place> Elements;
  std::vector<llvm::SmallVector<Arrival, 2>> Arrivals;
  std::map<unsigned, State> LoopEntries;
  std::vector<ValueId> Guards;
  llvm::SmallVector<Arrival> Exits;
  Site Here;
  const clang::Stmt *Current = nullptr;

  llvm::DenseSet<ValueId> Tested, Dereferenced;
  /// The call behind each named_*() dictionary.
  llvm::DenseMap<ValueId, const Expr *> DictionaryCalls;
  /// Python objects that are C++ modules, wherever the condition holds.
  llvm::DenseMap<ValueId, std::pair<Symbol, ValueId>> KnownModules;
  std::vector<std::pair<const clang::ValueDecl *, ValueId>> TypedStores;
  bool DoesWork = false; ///< More than forwarding and converting.
};

} // namespace torch_tidy

#endif
