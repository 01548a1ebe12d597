/// \file
/// Operators, smart pointers, optionals, strings and standard containers.

#include "lib/analysis/Interpreter.h"

using namespace clang;
using llvm::is_contained;

namespace torch_tidy {

Interpreter::Transfer Interpreter::operatorCall(const CallView &C) {
  const Expr *Left = C.operand(0), *Right = C.operand(1);
  if (!Right)
    return std::nullopt;
  TypeKind Is = Api.kindOf(Left->getType());
  switch (C.Callee->getOverloadedOperator()) {
  case OO_Equal: {
    ValueId Item = valueOf(Right);
    // Assigning to a temporary tensor copies into its memory.
    if (Is == TypeKind::Tensor && !bare(Left)->isLValue())
      return valueOf(Left);
    if (Is == TypeKind::Python && Api.moduleClass(Right->getType()))
      Item = Values.make(Op::Python, TU.moduleClassId(Right->getType()), Item);
    assignFrom(Left, Right, Item);
    return Item;
  }
  case OO_EqualEqual:
  case OO_ExclaimEqual: {
    if (Api.kindOf(C.E.getType()) == TypeKind::Tensor)
      return std::nullopt;
    ValueId Equal = compare(C.E, Left, Right);
    return C.name() == "operator==" ? Equal : Values.negate(Equal);
  }
  case OO_Plus:
  case OO_PlusEqual: {
    if (!Api.isString(C.E.getType()))
      return std::nullopt;
    noteWork(C.E);
    ValueId Joined = Values.make(Op::Concat, valueOf(Left), valueOf(Right));
    if (C.name() == "operator+=")
      assign(placeOf(Left), Joined, C.E.getExprLoc());
    return Joined;
  }
  default:
    return std::nullopt;
  }
}

Interpreter::Transfer Interpreter::wrapperCall(const CallView &C) {
  if (C.name() == "make_pair" && C.Callee->isInStdNamespace())
    return construct(C, C.E.getType());
  if (C.name() == "operator\"\"s" || C.name() == "operator\"\"sv")
    return valueOf(C.argument(0));
  if (!C.Object)
    return std::nullopt;
  QualType Owner = bare(C.Object)->getType();
  if (Owner->isPointerType())
    Owner = Owner->getPointeeType();
  TypeKind Is = Api.kindOf(Owner);
  ValueId Held = valueOf(C.Object);
  std::string Name = C.name();
  if (isa<CXXConversionDecl>(C.Callee))
    return C.E.getType()->isBooleanType() ? test(Held) : Held;

  if (Is == TypeKind::String) {
    if (!cast<CXXMethodDecl>(C.Callee)->isConst())
      assign(placeOf(C.Object), UnknownValue, C.E.getExprLoc());
    if (Name == "c_str" || Name == "data")
      return Held;
    return std::nullopt;
  }
  if (!is_contained({TypeKind::Pointer, TypeKind::Optional, TypeKind::Holder,
                     TypeKind::AnyModule},
                    Is))
    return std::nullopt;
  if (is_contained({"operator->", "operator*", "value"}, Name))
    return dereference(Held);
  if (is_contained({"get", "ptr", "lock", "load", "release"}, Name))
    return Held;
  if (Name == "has_value" || Name == "is_empty")
    return Name == "has_value" ? test(Held) : Values.negate(test(Held));
  if (Name == "value_or")
    return Values.either(test(Held), valueOf(C.argument(0)));
  if (is_contained({"reset", "store", "emplace", "swap"}, Name)) {
    ValueId Item = Name == "swap"      ? UnknownValue
                   : Name == "emplace" ? construct(C, typeArgument(Owner))
                   : C.argument(0)     ? valueOf(C.argument(0))
                                       : Values.make(Op::Empty);
    assign(placeOf(C.Object), Item, bare(C.Object)->getExprLoc());
    return Name == "swap" ? opaqueCall(C) : Item;
  }
  // Calling a holder calls forward() of what it holds.
  const CXXRecordDecl *Module = Api.moduleClass(Owner);
  if (Name == "operator()" && Module && Module->hasDefinition() &&
      TU.isProject(*Module))
    for (const CXXMethodDecl *Method : Module->methods())
      if (Method->getNameAsString() == "forward" &&
          Method->getMinRequiredArguments() <= C.Arguments.size() &&
          C.Arguments.size() <= Method->getNumParams()) {
        noteWork(C.E);
        return projectCall(C, *Method, Held);
      }
  return std::nullopt;
}

bool Interpreter::isFollowed(QualType Collection) {
  QualType Item = Api.innermost(Collection);
  return Api.kindOf(Item) != TypeKind::Other ||
         (Item->isCharType() && !Api.isString(Collection));
}

ValueId Interpreter::append(ValueId List, QualType Collection,
                            const Expr *Item) {
  Value Entry = Values[valueOf(Item)];
  if (Api.kindOf(Item->getType()) == TypeKind::Pair)
    return Entry.Is == Op::Append
               ? Values.make(Op::Append, List, Entry.B, Entry.C)
               : UnknownValue;
  QualType Element = typeArgument(Collection);
  return Values.make(Op::Append, List,
                     Api.kindOf(Element) == TypeKind::IValue ? boxed(Item)
                                                             : valueOf(Item));
}

Interpreter::Transfer Interpreter::collectionCall(const CallView &C) {
  QualType Owner =
      C.Object ? Api.pointee(bare(C.Object)->getType()) : QualType();
  TypeKind Is = Api.kindOf(Owner);
  if ((Is != TypeKind::Collection && Is != TypeKind::Dictionary) ||
      !isFollowed(Owner))
    return std::nullopt;
  ValueId List = valueOf(C.Object);
  std::string Name = C.name();
  const Expr *First = C.argument(0);
  auto Become = [&](ValueId Changed) {
    assign(placeOf(C.Object), Changed, bare(C.Object)->getExprLoc());
  };
  auto Last = [&](ValueId Longer) {
    Become(Longer);
    return Values[Longer].B;
  };

  if (is_contained({"operator[]", "at", "front", "back"}, Name)) {
    ValueId Key = First             ? valueOf(First)
                  : Name == "front" ? Values.numbered(Op::Integer, 0)
                                    : UnknownValue;
    if (First && Api.kindOf(C.E.getType()) == TypeKind::IValue)
      return access(C, {Op::Element, List, Key});
    if (Name == "back" && Values[List].Is == Op::Append)
      return Values[List].B;
    return Values.make(Op::Element, List, Key);
  }
  if (Name == "size")
    return Values.make(Op::Size, List);
  if (Name == "clear") {
    Become(Values.make(Op::List));
    return UnknownValue;
  }
  if (Name == "emplace_back")
    return Last(
        Api.kindOf(typeArgument(Owner)) == TypeKind::Pair &&
                C.Arguments.size() == 2
            ? Values.make(Op::Append, List, valueOf(C.argument(1)),
                          valueOf(First))
            : Values.make(Op::Append, List, construct(C, typeArgument(Owner))));
  bool IsKeyed = First && Api.isString(asWritten(First)->getType());
  if (Name == "push_back" || (Name == "insert" && C.Arguments.size() == 1 &&
                              Api.kindOf(First->getType()) == TypeKind::Pair))
    return Last(append(List, Owner, First));
  if (is_contained({"insert", "emplace", "try_emplace", "insert_or_assign"},
                   Name) &&
      IsKeyed && C.Arguments.size() == 2) {
    bool HoldsIValues = Api.kindOf(Api.innermost(Owner)) == TypeKind::IValue;
    Become(Values.make(Op::Append, List,
                       HoldsIValues ? boxed(C.argument(1))
                                    : valueOf(C.argument(1)),
                       valueOf(First)));
    return UnknownValue;
  }
  // A range-based for takes its iterators from a variable of its own.
  const auto *Variable = dyn_cast<DeclRefExpr>(bare(C.Object));
  if (!cast<CXXMethodDecl>(C.Callee)->isConst() &&
      !is_contained({"reserve", "find", "end", "shrink_to_fit"}, Name) &&
      !(Variable && Variable->getDecl()->isImplicit()))
    Become(Values.either(List, UnknownValue));
  return std::nullopt;
}

} // namespace torch_tidy
