#include "lib/migrate/Places.h"
#include "lib/support/Text.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/TypeLoc.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace torch_tidy::migrate {

std::optional<Format> formatOf(QualType T) {
  const CXXRecordDecl *Record =
      T.isNull() ? nullptr : T.getNonReferenceType()->getAsCXXRecordDecl();
  if (!Record || !Record->getIdentifier() ||
      (Record->getName() != "Module" && !Record->getName().ends_with("Loader")))
    return std::nullopt;
  return llvm::StringSwitch<std::optional<Format>>(plainName(*Record))
      .Case("torch::jit::Module", Format::TorchScript)
      .Case("torch::inductor::AOTIModelPackageLoader", Format::Package)
      .Case("executorch::extension::Module", Format::Program)
      .Case("executorch::extension::module::Module", Format::Program)
      .Default(std::nullopt);
}

QualType heldBy(QualType T) {
  T = T.getNonReferenceType();
  if (T->isPointerType())
    return T->getPointeeType();
  const CXXRecordDecl *Record = T->getAsCXXRecordDecl();
  return Record && Record->getIdentifier() &&
                 llvm::is_contained(
                     {"shared_ptr", "unique_ptr", "optional", "vector"},
                     Record->getName())
             ? argumentOf(T)
             : QualType();
}

std::optional<Format> formatIn(QualType T) {
  for (; !T.isNull(); T = heldBy(T))
    if (std::optional<Format> Own = formatOf(T))
      return Own;
  return std::nullopt;
}

QualType typeOfPlace(const ValueDecl &D) {
  const auto *Function = dyn_cast<FunctionDecl>(&D);
  return Function ? Function->getReturnType() : D.getType();
}

SmallVector<const DeclaratorDecl *> declarationsOf(const DeclaratorDecl &D,
                                                   const Body &Code) {
  SmallVector<const DeclaratorDecl *> All{&D};
  if (const auto *Function = dyn_cast<FunctionDecl>(&D))
    llvm::append_range(All, Function->parameters());
  llvm::append_range(All, Code.Locals);
  return All;
}

SmallVector<const DeclaratorDecl *> placesOf(const DeclaratorDecl &D,
                                             const Body &Code) {
  SmallVector<const DeclaratorDecl *> All = declarationsOf(D, Code);
  llvm::erase_if(All, [](const DeclaratorDecl *Each) {
    return !formatIn(typeOfPlace(*Each));
  });
  return All;
}

Symbol idOfPlace(const ValueDecl &D, SourceMap &Sources) {
  if (const auto *Parameter = dyn_cast<ParmVarDecl>(&D))
    if (const auto *Function = dyn_cast<FunctionDecl>(D.getDeclContext()))
      return Symbol(text("{0}#{1}", idOfPlace(*Function, Sources),
                         Parameter->getFunctionScopeIndex()));
  // Which declaration of these is first depends on the translation unit.
  const auto *Variable = dyn_cast<VarDecl>(&D);
  if (D.isExternallyVisible() && !D.isCXXClassMember() &&
      !(Variable && Variable->isLocalVarDecl()))
    return Symbol(plainName(D) + " " +
                  D.getType().getCanonicalType().getAsString());
  const SourceManager &SM = D.getASTContext().getSourceManager();
  SourceLocation First = SM.getFileLoc(D.getCanonicalDecl()->getLocation());
  return Symbol(text("{0}@{1}:{2}", D.getNameAsString(), Sources.pathOf(First),
                     SM.getFileOffset(First)));
}

std::optional<WrittenClass> findClassIn(TypeLoc Written) {
  // In some releases of Clang, a qualifier is a TypeLoc round the name's.
  TypeLoc Whole;
  for (TypeLoc At = Written; At;) {
    At = At.getUnqualifiedLoc();
    if (!Whole ||
        Whole.getType().getCanonicalType() != At.getType().getCanonicalType())
      Whole = At;
    if (At.getAs<AutoTypeLoc>())
      return WrittenClass();
    if (auto Template = At.getAs<TemplateSpecializationTypeLoc>();
        Template && !Template.getTypePtr()->isTypeAlias()) {
      const TypeSourceInfo *First =
          Template.getNumArgs() == 1 ? Template.getArgLoc(0).getTypeSourceInfo()
                                     : nullptr;
      At = First ? First->getTypeLoc() : TypeLoc();
    } else if (At.getNextTypeLoc()) {
      At = At.getNextTypeLoc();
    } else if (At.getAs<RecordTypeLoc>() || At.getAs<TypedefTypeLoc>() ||
               At.getAs<UsingTypeLoc>()) {
      WrittenClass Found{Whole.getSourceRange()};
      QualType T = At.getType();
      if (T->isReferenceType() || T.isConstQualified())
        return std::nullopt;
      for (; !formatOf(T); T = heldBy(T)) {
        Found.Before += T->isPointerType() ? "" : classOf(T) + "<";
        Found.Before += heldBy(T).isConstQualified() ? "const " : "";
        Found.After.insert(0, T->isPointerType() ? " *" : ">");
      }
      return Found;
    } else {
      break;
    }
  }
  return std::nullopt;
}

std::optional<WrittenClass> findClassIn(const DeclaratorDecl &Place) {
  if (const auto *Function = dyn_cast<FunctionDecl>(&Place)) {
    FunctionTypeLoc Written = Function->getFunctionTypeLoc();
    return Written ? findClassIn(Written.getReturnLoc()) : std::nullopt;
  }
  if (Place.getType()->getContainedAutoType())
    return WrittenClass();
  const TypeSourceInfo *Written = Place.getTypeSourceInfo();
  return Written ? findClassIn(Written->getTypeLoc()) : std::nullopt;
}

const Expr *viewedBy(const Expr *E) {
  if (!formatIn(E->getType()))
    return nullptr;
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return Unary->getOpcode() == UO_Deref || Unary->getOpcode() == UO_AddrOf
               ? Unary->getSubExpr()
               : nullptr;
  std::optional<MemberCall> Call = MemberCall::of(E);
  return Call && isIndirect(bare(Call->Object)->getType()) &&
                 llvm::is_contained({"operator*", "operator->", "operator[]",
                                     "get", "value", "at", "front", "back"},
                                    Call->Name)
             ? Call->Object
             : nullptr;
}

const ValueDecl *namedBy(const Expr *E) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(E)) {
    const auto *Bound = dyn_cast<BindingDecl>(Name->getDecl());
    return Bound && isa_and_nonnull<MemberExpr>(Bound->getBinding())
               ? namedBy(Bound->getBinding())
               : Name->getDecl();
  }
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return Member->getMemberDecl();
  const auto *Call = dyn_cast<CallExpr>(E);
  return Call ? Call->getDirectCallee() : nullptr;
}

static bool isMaker(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  return Callee && Callee->isInStdNamespace() && Callee->getIdentifier() &&
         llvm::is_contained({"make_shared", "make_unique", "make_optional"},
                            Callee->getName());
}

std::optional<Creation> Creation::of(const Expr *E) {
  if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(E)) {
    const Expr *Inner = bare(Cast->getSubExpr());
    bool IsOwn =
        isa<CXXConstructExpr>(Inner) && !isa<CXXTemporaryObjectExpr>(Inner);
    return Creation{Cast->getTypeInfoAsWritten()->getTypeLoc(), E->getType(),
                    IsOwn ? argumentsOf(Inner) : Operands{Inner}};
  }
  if (const auto *New = dyn_cast<CXXNewExpr>(E); New && New->getInitializer()) {
    const Expr *Inner = New->getInitializer();
    return Creation{New->getAllocatedTypeSourceInfo()->getTypeLoc(),
                    New->getAllocatedType(),
                    isa<CXXConstructExpr>(Inner) ? argumentsOf(Inner)
                                                 : Operands{Inner}};
  }
  if (const auto *Call = dyn_cast<CallExpr>(E); Call && isMaker(*Call)) {
    const auto *Name =
        dyn_cast<DeclRefExpr>(Call->getCallee()->IgnoreParenImpCasts());
    if (!Name || Name->getNumTemplateArgs() != 1)
      return std::nullopt;
    return Creation{
        Name->template_arguments()[0].getTypeSourceInfo()->getTypeLoc(),
        argumentOf(E->getType()), argumentsOf(E)};
  }
  if (!isa<CXXConstructExpr>(E))
    return std::nullopt;
  const auto *Named = dyn_cast<CXXTemporaryObjectExpr>(E);
  std::optional<ArrayRef<const Expr *>> Items = bracedItems(E);
  return Creation{Named ? Named->getTypeSourceInfo()->getTypeLoc() : TypeLoc(),
                  E->getType(), Items ? Operands(*Items) : argumentsOf(E)};
}

/// The place that \p E is, or is a view of.
static const ValueDecl *placeBehind(const Expr *E) {
  E = bare(E);
  while (const Expr *Inner = viewedBy(E))
    E = bare(Inner);
  return formatIn(E->getType()) ? namedBy(E) : nullptr;
}

/// The function that \p S calls, or that it has a library call with its
/// arguments.
static const FunctionDecl *calleeOf(const Stmt *S) {
  if (const auto *Made = dyn_cast<CXXConstructExpr>(S))
    return Made->getConstructor();
  const auto *Call = dyn_cast<CallExpr>(S);
  if (!Call || !isMaker(*Call))
    return Call ? Call->getDirectCallee() : nullptr;
  const CXXRecordDecl *Class =
      argumentOf(Call->getType())->getAsCXXRecordDecl();
  SmallVector<const FunctionDecl *> Fitting;
  if (Class && Class->hasDefinition())
    for (const CXXConstructorDecl *Each : Class->ctors())
      if (!Each->isCopyOrMoveConstructor() &&
          Each->getMinRequiredArguments() <= Call->getNumArgs() &&
          Call->getNumArgs() <= Each->getNumParams())
        Fitting.push_back(Each);
  return Fitting.size() == 1 ? Fitting.front() : nullptr;
}

std::vector<Sink> sinksOf(const Body &Code) {
  std::vector<Sink> All;
  auto Put = [&](const ValueDecl *Into, const Expr *Source,
                 QualType Emplaces = {}) {
    if (Into && Source && formatIn(typeOfPlace(*Into)))
      All.push_back({Into, Source, Emplaces});
  };
  auto Initialize = [&](const ValueDecl *Into, const Expr *Source) {
    size_t Before = All.size();
    Put(Into, Source);
    if (All.size() != Before && typeOfPlace(*Into)->isLValueReferenceType())
      All.back().IsBound =
          !isa<VarDecl>(Into) ||
          !Into->getType().getNonReferenceType().isConstQualified();
  };
  for (const auto &[Into, Source] : Code.Initializers)
    Initialize(Into, Source);
  for (const Stmt *S : Code.Nodes) {
    std::optional<MemberCall> Call = MemberCall::of(S);
    const ValueDecl *Object = Call ? placeBehind(Call->Object) : nullptr;
    if (const auto *Loop = dyn_cast<CXXForRangeStmt>(S)) {
      Initialize(Loop->getLoopVariable(), Loop->getRangeInit());
    } else if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
      Initialize(Code.functionOf(S), Return->getRetValue());
    } else if (const auto *Assign = dyn_cast<BinaryOperator>(S)) {
      if (Assign->getOpcode() == BO_Assign)
        Put(placeBehind(Assign->getLHS()), Assign->getRHS());
    } else if (const auto *Braces = dyn_cast<InitListExpr>(S)) {
      if (const CXXRecordDecl *Class = Braces->getType()->getAsCXXRecordDecl();
          Class && Class->getNumBases() == 0 && !Braces->isTransparent())
        for (auto [Field, Item] : llvm::zip(Class->fields(), Braces->inits()))
          if (!isa_and_nonnull<CXXDefaultInitExpr, ImplicitValueInitExpr>(Item))
            Initialize(Field, Item);
    } else if (Object && StringRef(Call->Name).starts_with("emplace")) {
      Put(Object, Call->Whole, heldBy(bare(Call->Object)->getType()));
    } else if (Object && Call->Arguments.size() == 1 &&
               llvm::is_contained({"operator=", "push_back", "reset"},
                                  Call->Name)) {
      Put(Object, Call->Arguments[0]);
    } else if (const FunctionDecl *Callee = calleeOf(S)) {
      Operands Given = Call ? Call->Arguments : argumentsOf(cast<Expr>(S));
      for (auto [Parameter, Item] : llvm::zip(Callee->parameters(), Given))
        Initialize(Parameter, Item);
    }
  }
  return All;
}

} // namespace torch_tidy::migrate
