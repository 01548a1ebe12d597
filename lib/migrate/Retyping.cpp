/// \file
/// Gives each place its class, and makes what is put in it suit that.

#include "lib/migrate/Pass.h"
#include "lib/migrate/Places.h"
#include "clang/AST/TypeLoc.h"

using namespace clang;

namespace torch_tidy::migrate {

namespace {

/// Makes an expression suit a place that has a generated class.
class Filler {
public:
  Filler(Pass &P, const Sink &Own, const ClassRef &Class)
      : P(P), Own(Own), Class(Class) {}

  void run() {
    if (!Own.Emplaces.isNull())
      create({{}, Own.Emplaces, argumentsOf(Own.Source)});
    else
      fill(Own.Source, Own.IsBound);
    if (P.Text.takeFailure())
      block("a macro gives it its value");
  }

private:
  void block(const std::string &Why) {
    P.Result.Blocked.push_back(
        {idOfPlace(*Own.Into, P.Sources),
         Note{P.Sources.locate(Own.Source->getExprLoc()), Why}});
  }

  bool isAlready(const Expr *E) {
    const Typed *Given = P.moduleAt(E);
    if (!Given || Given->Of != Class)
      return false;
    P.take(E);
    return true;
  }

  void fill(const Expr *Dressed, bool IsBound = false) {
    const Expr *E = bare(Dressed);
    if (isAlready(E) || !formatIn(E->getType()) ||
        isa<CXXNullPtrLiteralExpr, GNUNullExpr, IntegerLiteral>(
            E->IgnoreParenImpCasts()) ||
        (isa<InitListExpr>(E) && cast<InitListExpr>(E)->getNumInits() == 0))
      return;
    if (const auto *Braces = dyn_cast<InitListExpr>(E);
        Braces && Braces->getNumInits() == 1)
      return fill(Braces->getInit(0), IsBound);
    if (std::optional<Creation> New = Creation::of(E))
      return create(*New);
    if (const auto *Choice = dyn_cast<ConditionalOperator>(E);
        Choice && isIndirect(E->getType())) {
      fill(Choice->getTrueExpr());
      return fill(Choice->getFalseExpr());
    }
    if (IsBound || formatOf(E->getType()) != Format::TorchScript)
      return block("it shares a model with something that keeps its type");
    // `Module m(x)` and `m_(x)` already call the class's constructor.
    const Expr *Written = E;
    for (const Expr *Outer = E; Outer != P.Code.dressed(E);) {
      Outer = cast<Expr>(P.Code.parentOf(Outer));
      const auto *Made = dyn_cast<CXXConstructExpr>(Outer);
      if (Made && Made->getParenOrBraceRange().isValid() && !isDeduced())
        return;
      if (isa<CallExpr>(Outer))
        Written = Outer;
    }
    if (isDirectlyInitialized(Dressed))
      return;
    Span Text = P.Text.spanOf(Written);
    if (!Text.isValid())
      return block("a macro gives it its value");
    // `Module m = x` needs the class's name only once.
    if (const auto *Variable = dyn_cast<VarDecl>(Own.Into);
        isPlainInitializer(Dressed) && Variable &&
        !isa<ParmVarDecl>(Variable) && isa<CallExpr>(E) &&
        !isa_and_nonnull<IfStmt, WhileStmt>(
            P.Code.parentOf(P.Code.statementOf(Variable)))) {
      Span Whole = P.Text.spanOf(Dressed);
      P.Text.replace(P.Text.spanOf(Variable->getLocation()).upTo(Whole), "(");
      P.Deferred.emplace_back([&P = P, Whole] { P.Text.wrap(Whole, "", ")"); });
      return;
    }
    P.Deferred.emplace_back([&P = P, Text, Name = P.spell(Class, Text)] {
      P.Text.wrap(Text, Name + "(", ")");
    });
  }

  bool isDeduced() const {
    return typeOfPlace(*Own.Into)->getContainedAutoType();
  }

  /// Whether \p Source initializes a place whose type is the class, by name.
  bool isPlainInitializer(const Expr *Source) const {
    return Source == Own.Source && !isDeduced() &&
           formatOf(Own.Into->getType()) &&
           !Own.Into->getType()->isReferenceType() &&
           P.Code.initializedBy(Source) == Own.Into;
  }

  bool isDirectlyInitialized(const Expr *Source) const {
    if (!isPlainInitializer(Source))
      return false;
    if (const auto *Variable = dyn_cast<VarDecl>(Own.Into))
      return Variable->getInitStyle() != VarDecl::CInit;
    return isa<CXXConstructorDecl>(P.Code.Owner) ||
           cast<FieldDecl>(Own.Into)->getInClassInitStyle() == ICIS_ListInit;
  }

  /// The class of a package or a program takes a path, or what it wraps.
  void construct(const Creation &New, Format Makes) {
    ArrayRef<const Expr *> Given = New.Arguments;
    bool IsPath = classOf(Given[0]->getType()) != "std::unique_ptr";
    std::optional<std::string> Model =
        Given.size() > 1 ? constantText(Given[1]) : "model";
    if (Makes == Format::Package && Model != Class.Path)
      return block("it is not known which model of the package it holds");
    Span First = P.Text.spanOf(Given.front()),
         Last = P.Text.spanOf(Given.back());
    if (Makes == Format::Package && Given.size() == 2)
      P.Text.remove(First.end().through(Last));
    else if (Given.size() > 1 || !IsPath)
      P.Text.wrap(
          First.through(Last),
          Makes == Format::Package
              ? "std::make_shared<torch::inductor::AOTIModelPackageLoader>("
              : "std::make_shared<executorch::extension::Module>(",
          ")");
  }

  void create(const Creation &New) {
    if (New.Written) {
      std::optional<WrittenClass> Written = findClassIn(New.Written);
      if (!Written)
        return block("what is put in it does not name its type");
      if (Span Text = P.Text.spanOf(Written->Range); Written->Range.isValid())
        P.Text.replace(Text,
                       Written->Before + P.spell(Class, Text) + Written->After);
    }
    std::optional<Format> Makes = formatOf(New.Makes);
    if (!Makes) {
      for (const Expr *Item : New.Arguments)
        fill(Item);
    } else if (New.Arguments.empty() || isAlready(New.Arguments[0])) {
      return;
    } else if (Makes != Format::TorchScript) {
      construct(New, *Makes);
    } else if (New.Arguments.size() > 1 ||
               !formatOf(bare(New.Arguments[0])->getType())) {
      block("it is given a module that the code builds");
    }
  }

  Pass &P;
  const Sink &Own;
  const ClassRef &Class;
};

} // namespace

void fillPlaces(Pass &P) {
  for (const Sink &Each : sinksOf(P.Code))
    if (const ClassRef *Class = P.classOfPlace(*Each.Into))
      Filler(P, Each, *Class).run();
}

/// The declarations that share one written type with \p D, as in `Module a, b`.
static SmallVector<const DeclaratorDecl *> siblingsOf(const DeclaratorDecl &D) {
  SmallVector<const DeclaratorDecl *> All;
  if (isa<FieldDecl, VarDecl>(D) && !isa<ParmVarDecl>(D))
    for (const Decl *Other : D.getLexicalDeclContext()->noload_decls())
      if (const auto *Each = dyn_cast<DeclaratorDecl>(Other);
          Each && Each->getTypeSpecStartLoc() == D.getTypeSpecStartLoc())
        All.push_back(Each);
  return All.size() > 1 ? All : SmallVector<const DeclaratorDecl *>{&D};
}

/// Starts a declaration of its own for \p D, which follows \p Previous.
static void split(Pass &P, const DeclaratorDecl &First,
                  const DeclaratorDecl &Previous, const DeclaratorDecl &D,
                  const WrittenClass &Written) {
  Span Start = P.Text.spanOf(First.getBeginLoc()),
       Class = P.Text.spanOf(Written.Range),
       Gap = P.Text.spanOf(Previous.getEndLoc())
                 .upTo(P.Text.spanOf(D.getLocation()));
  const ClassRef *Own = P.classOfPlace(D);
  StringRef Rest =
      P.Text.textOf(Class.upTo(P.Text.spanOf(First.getLocation())));
  size_t Comma = P.Text.textOf(Gap).find(',');
  Gap.Begin += Comma;
  Gap.End = Gap.Begin + 1;
  P.Text.replace(
      Comma == StringRef::npos ? Span() : Gap,
      ";" + P.Text.lineBreakAt(Start) +
          P.Text.textOf(Start.start().upTo(Class)).str() +
          (Own ? Written.Before + P.spell(*Own, Class) + Written.After
               : P.Text.textOf(Class).str()) +
          Rest.rtrim(" \t\r\n*&").str());
}

void retypePlaces(Pass &P, const DeclaratorDecl &Owner) {
  for (const DeclaratorDecl *D : placesOf(Owner, P.Code)) {
    const ClassRef *Class = P.classOfPlace(*D);
    std::optional<WrittenClass> Written = findClassIn(*D);
    SmallVector<const DeclaratorDecl *> Siblings = siblingsOf(*D);
    const DeclaratorDecl *Previous =
        D == Siblings.front() ? nullptr : *std::prev(llvm::find(Siblings, D));
    const ClassRef *Before = Previous ? P.classOfPlace(*Previous) : nullptr;
    if (!Written || Written->Range.isInvalid())
      continue;
    if (Span Text = P.Text.spanOf(Written->Range); !Previous && Class)
      P.Text.replace(Text,
                     Written->Before + P.spell(*Class, Text) + Written->After);
    else if (Previous &&
             (Class && Before ? *Class != *Before : Class || Before))
      split(P, *Siblings.front(), *Previous, *D, *Written);
    if (P.Text.takeFailure())
      P.Result.Blocked.push_back(
          {idOfPlace(Class || !Previous ? *D : *Previous, P.Sources),
           Note{P.Sources.locate(D->getLocation()),
                "its declaration cannot be edited"}});
  }
}

} // namespace torch_tidy::migrate
