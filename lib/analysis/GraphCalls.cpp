/// \file
/// Walks over a TorchScript graph, as compiler passes make them.

#include "lib/analysis/Interpreter.h"

using namespace clang;

namespace torch_tidy {

Interpreter::Transfer Interpreter::graphOperator(const DeclRefExpr &E) {
  const CXXRecordDecl *Type = E.getType()->getAsCXXRecordDecl();
  if (!Type || !Type->getIdentifier() || Type->getName() != "Symbol" ||
      TU.isProject(*E.getDecl()))
    return std::nullopt;
  std::string Qualified = plainName(*E.getDecl());
  StringRef Name = Qualified;
  if (!Name.consume_front("c10::"))
    return std::nullopt;

  const Stmt *User = userOf(Parents, E);
  while (isa_and_nonnull<CXXConstructExpr>(User))
    User = userOf(Parents, *cast<Expr>(User));
  const auto *Call = dyn_cast_or_null<CallExpr>(User);
  if (!Call || !Call->getDirectCallee() ||
      Api.ruleFor(*Call->getDirectCallee()).Means != Meaning::CreateNode)
    record(Event::OperatorNamed, E.getLocation(), UnknownValue, Name);
  return Values.string(Name);
}

Interpreter::Transfer Interpreter::graphCall(const CallView &C,
                                             const CallRule &Rule) {
  if (Rule.Means == Meaning::GraphStep)
    return Values.make(Op::GraphStep, Symbol(Rule.Detail), valueOf(C.Object));
  if (Rule.Means != Meaning::MatchesSchema &&
      Rule.Means != Meaning::MakeOperatorName)
    return std::nullopt;
  Value Written = Values[valueOf(C.argument(0))];
  if (Written.Is != Op::String)
    return std::nullopt;
  // A schema reads "aten::add.Tensor(Tensor self, ...)".
  std::string Name =
      Rule.Detail.str() +
      Written.Text.text()
          .take_until([](char Next) { return Next == '(' || Next == '.'; })
          .str();
  record(Event::OperatorNamed, C.nameLocation(), UnknownValue, Name);
  if (Rule.Means == Meaning::MakeOperatorName)
    return Values.string(Name);
  record(Event::KindTest, C.nameLocation(), valueOf(C.Object), Name);
  return std::nullopt;
}

} // namespace torch_tidy
