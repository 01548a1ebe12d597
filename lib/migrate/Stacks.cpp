/// \file
/// Replaces a local vector of arguments by a typed variable for each. Every
/// item is still evaluated where it was added, unless that makes no difference.

#include "lib/codegen/CppType.h"
#include "lib/migrate/Effects.h"
#include "lib/migrate/Pass.h"
#include "lib/support/Text.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace torch_tidy::migrate {
namespace {

/// How many items the vector can have at some point.
struct Count {
  size_t Least = 0, Most = 0;

  bool operator==(const Count &Other) const {
    return Least == Other.Least && Most == Other.Most;
  }
};

struct Push {
  const Expr *Statement; ///< Null for an item in the vector's initializer.
  const Expr *Item;
};

/// Where each item of a vector is added, and where the whole is used.
class StackLayout {
public:
  StackLayout(const Body &Code, const VarDecl &Vector)
      : Declared(Code.statementOf(&Vector)), Block(Code.parentOf(Declared)),
        Code(Code), Vector(Vector) {}

  bool read() {
    if (!isa_and_nonnull<CompoundStmt>(Block) || !Declared->isSingleDecl() ||
        !Vector.hasLocalStorage() || Vector.getType()->isReferenceType() ||
        !Vector.getInit() || !bracedItems(Vector.getInit()))
      return false;
    ArrayRef<const Expr *> First = *bracedItems(Vector.getInit());
    for (const Expr *Item : First)
      Items.push_back({{nullptr, Item}});
    llvm::SetVector<const Stmt *> Outermost;
    for (const DeclRefExpr *Use : Code.usesOf(&Vector)) {
      Outermost.insert(Code.childHolding(Block, Use));
      if (Use->refersToEnclosingVariableOrCapture())
        return false;
      for (const Stmt *Outer = Use; Outer != Block;
           Outer = Code.parentOf(Outer))
        Holders[Outer].push_back(Use);
    }
    Count Now{Items.size(), Items.size()};
    return llvm::all_of(Outermost, [&](const Stmt *S) { return walk(S, Now); });
  }

  const DeclStmt *Declared;
  const Stmt *Block;
  std::vector<SmallVector<Push, 1>> Items;
  llvm::MapVector<const Expr *, Count> Uses;
  std::vector<const Expr *> Needless; ///< The calls of reserve() and clear().
  bool IsRefilled = false;
  bool IsReused = false; ///< An item may be in several calls.

private:
  std::optional<MemberCall> callOn(const Expr *Use) const {
    const Stmt *Member = Code.userOf(Use);
    return isa_and_nonnull<MemberExpr>(Member)
               ? MemberCall::of(Code.parentOf(Member))
               : std::nullopt;
  }

  bool isInLoop(const Stmt *Inner, const Stmt *Outermost) const {
    while (Inner != Outermost &&
           !isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(Inner))
      Inner = Code.parentOf(Inner);
    return isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(Inner);
  }

  /// Each turn must start with an empty vector, or empty it first.
  bool walkLoop(const Stmt *Loop, Count &Now) {
    const Stmt *Turn = Code.childHolding(Loop, Holders[Loop].front());
    if (!isa<CompoundStmt>(Turn) ||
        Holders[Turn].size() != Holders[Loop].size())
      return false;
    std::optional<MemberCall> First = callOn(Holders[Turn].front());
    if (First && First->Name == "clear" && Code.userOf(First->Whole) == Turn) {
      bool IsKnown = walk(Turn, Now);
      Now = {0, SIZE_MAX};
      return IsKnown;
    }
    return Now == Count() &&
           !anyPart(Turn, llvm::IsaPred<ContinueStmt, BreakStmt>) &&
           walk(Turn, Now) && Now == Count();
  }

  bool walk(const Stmt *S, Count &Now) {
    if (!Holders.contains(S))
      return true;
    ArrayRef<const Expr *> Inner = Holders[S];
    if (llvm::none_of(Inner, [&](const Expr *Use) { return callOn(Use); })) {
      for (const Expr *Use : Inner) {
        IsReused |= !Uses.empty() || isInLoop(Use, S);
        Uses[Use] = Now;
      }
      return true;
    }
    if (isa<CompoundStmt>(S))
      return llvm::all_of(S->children(),
                          [&](const Stmt *Next) { return walk(Next, Now); });
    if (const auto *Branch = dyn_cast<IfStmt>(S)) {
      Count Other = Now;
      if (Holders.contains(Branch->getCond()) || Branch->getInit() ||
          Branch->isConstexpr() || Branch->getConditionVariable() ||
          !walk(Branch->getThen(), Now) || !walk(Branch->getElse(), Other))
        return false;
      Now = {std::min(Now.Least, Other.Least), std::max(Now.Most, Other.Most)};
      return true;
    }
    if (isa<ForStmt, WhileStmt, CXXForRangeStmt>(S))
      return walkLoop(S, Now);
    std::optional<MemberCall> Call = callOn(Inner.front());
    if (!Call || Inner.size() != 1 || Code.dressed(Call->Whole) != S)
      return false;
    if (Call->Name == "clear" && isa<CompoundStmt>(Code.parentOf(S))) {
      Needless.push_back(Call->Whole);
      IsRefilled = true;
      Now = {};
      return true;
    }
    if (Call->Arguments.size() != 1)
      return false;
    if (Call->Name == "reserve" && isPure(Call->Arguments[0]) &&
        Code.parentOf(S) == Block) {
      Needless.push_back(Call->Whole);
      return true;
    }
    if ((Call->Name != "push_back" && Call->Name != "emplace_back") ||
        Now.Least != Now.Most)
      return false;
    Items.resize(std::max(Items.size(), Now.Most + 1));
    Items[Now.Most].push_back({Call->Whole, Call->Arguments[0]});
    Now.Least = ++Now.Most;
    return true;
  }

  const Body &Code;
  const VarDecl &Vector;
  llvm::DenseMap<const Stmt *, SmallVector<const Expr *, 2>> Holders;
};

class StackRewriter {
public:
  StackRewriter(Pass &P, const Invocation &Made, const StackLayout &Layout)
      : P(P), Made(Made), Layout(Layout), Forms(Made.Callee),
        Whole(P.Text.statementOf(Layout.Declared)), Rest(Whole),
        Break(P.Text.lineBreakAt(Whole)) {}

  bool run(Pass::Stack &Result) {
    size_t Least = Layout.Items.size();
    for (const Count &Own : llvm::make_second_range(Layout.Uses))
      Least = std::min(Least, Own.Least);
    if (Layout.Items.size() > Forms.Source.size() || Least < Forms.Required)
      return false;
    for (const Count &Own : llvm::make_second_range(Layout.Uses))
      if (Own.Most > Layout.Items.size() ||
          (Layout.IsRefilled && Own.Least != Own.Most))
        return false;
    // What one call does to a list, the next would see.
    if (Layout.IsReused &&
        llvm::any_of(
            Forms.Source.take_front(Layout.Items.size()),
            [](const MethodParameter &Own) { return holdsList(Own.Takes); }))
      return false;
    std::vector<std::string> Arguments;
    std::string MaybeLast;
    for (size_t Index = 0; Index < Layout.Items.size(); ++Index) {
      bool MayBeAbsent = llvm::any_of(
          llvm::make_second_range(Layout.Uses), [&](const Count &Own) {
            return Own.Least <= Index && Index < Own.Most;
          });
      // The model alone knows this default, so the call is made in two ways.
      bool IsTested = MayBeAbsent && !Forms.defaultAt(Index);
      if (IsTested && (Index + 1 != Layout.Items.size() || Least != Index ||
                       Forms.Source[Index].Takes.Is == Type::Optional))
        return false;
      std::optional<std::string> Name =
          rewriteItem(Index, MayBeAbsent, IsTested);
      if (!Name)
        return true;
      Arguments.push_back(*Name);
      MaybeLast = IsTested ? *Name : "";
    }
    if (Pending.empty() && Rest.Begin == Whole.Begin)
      P.Text.removeStatement(Layout.Declared);
    else
      P.Text.replace(Rest, StringRef(Pending).rtrim());
    for (const Expr *Each : Layout.Needless)
      P.Text.removeStatement(Each);
    for (const auto &[Use, Own] : Layout.Uses) {
      bool IsTested = !MaybeLast.empty() && Own.Most == Arguments.size();
      std::vector<std::string> Given =
          ArrayRef(Arguments).take_front(Own.Most - IsTested);
      if (IsTested && Own.Least == Own.Most)
        Given.push_back("*" + MaybeLast);
      Result.Calls[Use] = {Given,
                           IsTested && Own.Least != Own.Most ? MaybeLast : ""};
    }
    return true;
  }

private:
  std::string spell(const Type &T) const {
    return Made.Runs == Format::Program && T.Is == Type::Tensor
               ? "executorch::aten::Tensor"
           : Made.SharesLists ? sharedCppType(T)
                              : cppType(T);
  }

  /// Puts \p Start before the item, in the place of what added it.
  void assign(const Push &Own, const std::string &Start) {
    Span Item = P.Text.spanOf(Own.Item);
    if (Own.Statement) {
      Span Call = P.Text.spanOf(Own.Statement);
      P.Text.replace(Call.start().upTo(Item), Start);
      P.Text.remove(Item.end().through(Call));
      return;
    }
    P.Text.replace(Rest.start().upTo(Item), Pending + Start);
    Rest = Item.end().through(Rest);
    Pending = ";" + Break;
  }

  /// Gives the argument for the item at \p Index.
  std::optional<std::string> rewriteItem(size_t Index, bool MayBeAbsent,
                                         bool IsTested) {
    const MethodParameter &Parameter = Forms.Source[Index];
    ArrayRef<Push> Pushes = Layout.Items[Index];
    SmallVector<Adapted, 1> Ways;
    for (const Push &Own : Pushes) {
      std::optional<Adapted> How = adapt(P, Made, Own.Item, Parameter.Takes);
      if (!How)
        return std::nullopt;
      Ways.push_back(*How);
    }
    const Push &First = Pushes.front();
    const Stmt *Scope =
        First.Statement ? P.Code.userOf(First.Statement) : Layout.Block;
    bool IsAlways =
        !MayBeAbsent && Pushes.size() == 1 && isa<CompoundStmt>(Scope) &&
        llvm::all_of(Layout.Uses, [&](const auto &Use) {
          return Use.second.Most <= Index || P.Code.contains(Scope, Use.first);
        });
    if (const Adapted &How = Ways.front();
        IsAlways &&
        (How.IsReplaced ||
         (isSettled(P.Code, How.Inner) && isInSight(How.Inner) &&
          !P.Text.textOf(P.Text.spanOf(How.Inner)).contains('/')))) {
      if (First.Statement)
        P.Text.removeStatement(First.Statement);
      return How.IsReplaced
                 ? How.Before
                 : How.Before + P.Text.textOf(P.Text.spanOf(How.Inner)).str() +
                       How.After;
    }

    Type Holds = IsTested ? Type{Type::Optional, {Parameter.Takes}}
                          : typeOfArgument(Parameter);
    if (StringRef(toString(Holds)).contains("__torch__")) {
      P.stop(Made.Call, "an argument is of one of the model's classes");
      return std::nullopt;
    }
    std::string Name = P.newName(Parameter.Name),
                Declaration = spell(Holds) + " " + Name;
    if (std::optional<std::string> Default = Forms.defaultAt(Index); !IsAlways)
      Pending += Declaration +
                 (MayBeAbsent && Default && Default != "{}" ? " = " + *Default
                  : isScalar(Holds)                         ? "{}"
                                                            : "") +
                 ";" + Break;
    for (auto [Own, How] : llvm::zip(Pushes, Ways)) {
      assign(Own, (IsAlways ? Declaration : Name) + " = ");
      apply(P, Own.Item, How);
    }
    return Name;
  }

  /// Whether no later local hides a name in \p Item from the calls.
  bool isInSight(const Expr *Item) const {
    return !anyPart(Item, [&](const Stmt *Part) {
      const auto *Name = dyn_cast<DeclRefExpr>(Part);
      return Name && llvm::any_of(P.Code.namesakesOf(*Name->getDecl()),
                                  [&](const VarDecl *Other) {
                                    return Other != Name->getDecl();
                                  });
    });
  }

  Pass &P;
  const Invocation &Made;
  const StackLayout &Layout;
  Overloads Forms;
  /// The vector's declaration, and what is left of it to replace.
  Span Whole, Rest;
  std::string Break, Pending;
};

} // namespace

void passStack(Pass &P, const Invocation &Made, const Expr *Given) {
  const VarDecl *Vector = variableOf(Given);
  constexpr StringRef Unknown =
      "the items of its vector of arguments are not known";
  if (!Vector || !P.Code.statementOf(Vector) ||
      P.Conceded.Unchanged.contains(Vector) ||
      P.Hidden.contains(Vector->getName()))
    return P.stop(Made.Call, Unknown);
  if (!P.Stacks.contains(Vector)) {
    StackLayout Layout(P.Code, *Vector);
    Pass::Stack &Own = P.Stacks[Vector];
    Own.For = &Made.Callee;
    Own.SharesLists = Made.SharesLists;
    if (!Layout.read() || !StackRewriter(P, Made, Layout).run(Own))
      return P.stop(Made.Call, Unknown);
  }
  const Pass::Stack &Own = P.Stacks[Vector];
  auto Types = [](const Method &M) {
    return llvm::map_range(M.Parameters, std::mem_fn(&MethodParameter::Takes));
  };
  if (Own.SharesLists != Made.SharesLists ||
      (Own.For != &Made.Callee &&
       (!llvm::equal(Types(*Own.For), Types(Made.Callee)) ||
        llvm::any_of(
            llvm::concat<const MethodParameter>(Own.For->Parameters,
                                                Made.Callee.Parameters),
            [](const MethodParameter &Each) { return Each.Default; }))))
    return P.stop(Made.Call,
                  "its vector of arguments serves another method too");
  P.take(Given);
  auto [Arguments, MaybeLast] = Own.Calls.lookup(bare(Given));
  Span Text = P.Text.spanOf(Given), Call = P.Text.spanOf(Made.Call);
  std::string List = llvm::join(Arguments, ", ");
  if (MaybeLast.empty())
    return P.Text.replace(Text, List);
  P.Text.replace(Text, List);
  Arguments.push_back("*" + MaybeLast);
  P.Text.wrap(Call,
              text("({0} ? {1}{2}) : ", MaybeLast,
                   P.Text.render(Call.start().upTo(Text)),
                   llvm::join(Arguments, ", ")),
              ")");
}

void checkStacks(Pass &P) {
  for (const auto &[Vector, Own] : P.Stacks)
    for (const Expr *Use : llvm::make_first_range(Own.Calls))
      if (!P.Taken.contains(Use))
        P.Conceded.Unchanged.insert(Vector);
}

} // namespace torch_tidy::migrate
