#include "checks/support/HolderTests.h"
#include "lib/analysis/Syntax.h"
#include "lib/support/Text.h"

using namespace clang;

namespace torch_tidy {
namespace {

struct HolderTest {
  const Expr *Test;
  SourceLocation Name;
  const Expr *Subject;
  TypeLoc Written;
};

} // namespace

static std::optional<HolderTest> asTypeidTest(const Expr &E, const Expr *Left,
                                              const Expr *Right) {
  for (int Side = 0; Side < 2; ++Side, std::swap(Left, Right)) {
    const auto *Wanted = dyn_cast<CXXTypeidExpr>(bare(Right));
    const auto *Asked = dyn_cast<CXXTypeidExpr>(bare(Left));
    if (Wanted && Wanted->isTypeOperand() && !(Asked && Asked->isTypeOperand()))
      return HolderTest{&E, Wanted->getBeginLoc(),
                        Asked ? Asked->getExprOperand()
                              : CallView(*bare(Left)).Object,
                        Wanted->getTypeOperandSourceInfo()->getTypeLoc()};
  }
  return std::nullopt;
}

static std::optional<HolderTest> asTypeTest(const Stmt &Node) {
  if (const auto *Cast = dyn_cast<CXXDynamicCastExpr>(&Node))
    return HolderTest{
        Cast, Cast->getBeginLoc(), Cast->getSubExpr(),
        Cast->getTypeInfoAsWritten()->getTypeLoc().getNextTypeLoc()};
  const auto *Call = dyn_cast<CallExpr>(&Node);
  if (!Call || !Call->getDirectCallee())
    return std::nullopt;
  OverloadedOperatorKind Operator =
      Call->getDirectCallee()->getOverloadedOperator();
  if ((Operator == OO_EqualEqual || Operator == OO_ExclaimEqual) &&
      Call->getNumArgs() == 2)
    return asTypeidTest(*Call, Call->getArg(0), Call->getArg(1));
  const auto *Name = dyn_cast<DeclRefExpr>(bare(Call->getCallee()));
  if (!Name || Name->getNumTemplateArgs() == 0 ||
      plainName(*Name->getDecl()) != "std::dynamic_pointer_cast")
    return std::nullopt;
  return HolderTest{
      Call, Name->getLocation(), Call->getArg(0),
      Name->template_arguments()[0].getTypeSourceInfo()->getTypeLoc()};
}

/// Whether only the test's success is used, and not a result of its type.
static bool isOnlyTested(const ParentMap &Parents, const Expr &Test) {
  if (Test.getType()->isBooleanType())
    return true;
  const Stmt *User = userOf(Parents, Test);
  if (const auto *Member = dyn_cast_or_null<MemberExpr>(User))
    return isa<CXXConversionDecl>(Member->getMemberDecl());
  const auto *Converted =
      dyn_cast_or_null<Expr>(Parents.getParentIgnoreParens(&Test));
  return (Converted && Converted->getType()->isBooleanType()) ||
         (isa_and_nonnull<BinaryOperator, CXXOperatorCallExpr>(User) &&
          cast<Expr>(User)->getType()->isBooleanType());
}

/// Whether the condition that holds \p Test also tests for \p Held, which
/// leaves \p Test dead but harmless.
static bool alsoTestsFor(ASTContext &AST, const ParentMap &Parents,
                         const Expr &Test, QualType Held) {
  const Stmt *Condition = &Test;
  for (const Stmt *Outer = &Test; isa_and_nonnull<Expr>(Outer);
       Outer = Parents.getParent(Outer))
    if (const auto *Joined = dyn_cast<BinaryOperator>(Outer);
        Joined && Joined->isLogicalOp())
      Condition = Joined;
  bool Found = false;
  forEachNode(Condition, [&](const Stmt &Node) {
    std::optional<HolderTest> Other = asTypeTest(Node);
    Found |= Other && Other->Written &&
             AST.hasSameUnqualifiedType(Other->Written.getType(), Held);
  });
  return Found;
}

void findHolderTests(UnitContext &TU, const FunctionDecl &D) {
  forEachNode(D.getBody(), [&](const Stmt &Node) {
    std::optional<HolderTest> Found = asTypeTest(Node);
    if (!Found || !Found->Subject || !Found->Written ||
        TU.Api.kindOf(Found->Written.getType()) != TypeKind::Holder)
      return;
    // typeid(holder) == typeid(Linear) asks about the holder, and is right.
    QualType Subject = bare(Found->Subject)->getType();
    if (TU.Api.kindOf(Subject) == TypeKind::Holder ||
        (!TU.Api.moduleClass(Subject) &&
         TU.Api.kindOf(TU.Api.pointee(Subject)) != TypeKind::AnyModule))
      return;

    QualType Holder = Found->Written.getType().getCanonicalType();
    ParentMap Parents(D.getBody());
    if (alsoTestsFor(TU.AST, Parents, *Found->Test, TU.Api.pointee(Holder)))
      return;
    std::string Held = TU.spell(TU.Api.pointee(Holder));
    Finding Report{Symbol("torch-wrapped-type-test"), Severity::Warning,
                   TU.Sources.locate(Found->Name),
                   text("{0} is a holder, and no module is one, so this test "
                        "never succeeds",
                        TU.spell(Holder)),
                   Symbol(plainName(D))};
    Report.note(text("test for {0}, or write module->as<{1}>()", Held,
                     TU.spell(Holder)));
    Location Range = TU.Sources.editable(Found->Written.getSourceRange());
    // The branch that never ran now will.
    if (Range.isValid() && !D.isTemplateInstantiation() &&
        isOnlyTested(Parents, *Found->Test))
      Report.Repair = {
          text("test for {0}", Held), /*IsSafe=*/false, {{Range, Held}}};
    TU.Result.Findings.push_back(std::move(Report));
  });
}

} // namespace torch_tidy
