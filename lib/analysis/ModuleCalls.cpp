/// \file
/// C++ modules: registration, the named_*() dictionaries, containers and casts.

#include "lib/analysis/Interpreter.h"

using namespace clang;

namespace torch_tidy {

static MemberKind memberKind(StringRef Detail) {
  return Detail == "parameter" ? MemberKind::Parameter
         : Detail == "buffer"  ? MemberKind::Buffer
                               : MemberKind::Module;
}

static MemberKind memberKindIn(Symbol Container) {
  return Container.text().contains("Parameter") ? MemberKind::Parameter
                                                : MemberKind::Module;
}

ValueId Interpreter::registerMember(const CallView &C, const CallRule &Rule) {
  noteWork(C.E);
  Registration Made{siteAt(C.nameLocation()),
                    Rule.Means == Meaning::Register  ? Registration::Register
                    : Rule.Means == Meaning::Replace ? Registration::Replace
                                                     : Registration::Remove,
                    memberKind(Rule.Detail),
                    valueOf(C.Object),
                    valueOf(C.argument(0)),
                    valueOf(C.argument(1)),
                    TU.moduleClassId(bare(C.Object)->getType())};
  if (const Expr *Item = C.argument(1)) {
    QualType Type = asWritten(Item)->getType();
    bool IsTensor = Made.Member != MemberKind::Module;
    Made.ItemClass = TU.moduleClassId(Item->getType());
    Made.ItemType = Symbol(
        IsTensor
            ? "torch::Tensor"
            : TU.spellMember(Api.moduleClass(Type) ? Type : Item->getType()));
    // What is registered needs an identity, to be known in a member.
    if (IsTensor && llvm::is_contained({Op::Unknown, Op::Derived, Op::Empty},
                                       Values[Made.Item].Is))
      Made.Item = Values.fresh({Op::Tensor});
  }
  if (isDiscarded(Parents, C.E) && isa<CXXThisExpr>(bare(C.Object)))
    Made.Statement = TU.Sources.editable(C.E.getSourceRange());
  Result.Registrations.push_back(Made);
  return Made.Item;
}

ValueId Interpreter::heldAsWritten(const Expr *Module) {
  Symbol Class = TU.moduleClassId(Module->getType());
  return Class.empty() ? valueOf(Module)
                       : Values.make(Op::HeldAs, Class, valueOf(Module));
}

void Interpreter::fillContainer(const CallView &C, ValueId Container,
                                Symbol Class, Registration::Kind How) {
  auto Add = [&](bool InOrder, ValueId Name, ValueId Item, QualType Type) {
    Result.Registrations.push_back(
        {siteAt(C.nameLocation()), InOrder ? How : Registration::Rearrange,
         memberKindIn(Class), Container, Name, Item, Class,
         TU.moduleClassId(Type),
         Symbol(Type.isNull() ? "" : TU.spellMember(Type))});
  };
  // Only what goes into a list takes its index for a name.
  ValueId Name = Class.text().ends_with("DictImpl") ? UnknownValue
                                                    : Values.make(Op::Empty);
  for (const Expr *Argument : C.Arguments) {
    QualType Type = asWritten(Argument)->getType();
    TypeKind Is = Api.kindOf(Argument->getType());
    ValueId Item = valueOf(Argument);
    if (Api.isString(Type) || Type->isIntegerType()) {
      Name = Item;
    } else if (Is != TypeKind::Collection && Is != TypeKind::Dictionary) {
      Add(C.name() != "extend" && C.name() != "update", Name,
          heldAsWritten(Argument), Type);
    } else {
      if (Is == TypeKind::Dictionary ||
          Api.kindOf(typeArgument(Argument->getType())) == TypeKind::Pair)
        Name = UnknownValue;
      SmallVector<Value> Entries;
      for (; Values[Item].Is == Op::Append; Item = Values[Item].A)
        Entries.push_back(Values[Item]);
      if (Values[Item].Is != Op::List)
        Add(false, UnknownValue, Values.make(Op::Element, Item), {});
      for (const Value &Entry : llvm::reverse(Entries))
        Add(true, Entry.C == UnknownValue ? Name : Entry.C, Entry.B, {});
    }
  }
}

ValueId Interpreter::lookUp(const CallView &C, ValueId Dictionary,
                            Symbol OwnerClass) {
  ValueId Found = access(C, {Op::Lookup, Dictionary, valueOf(C.argument(0))});
  accessOf(Found)->OwnerClass = OwnerClass;
  accessOf(Found)->Replacement = rewriteLookup(C, Dictionary);
  return Found;
}

ValueId Interpreter::containerAt(const CallView &C, const CallRule &Rule) {
  Symbol Class = TU.moduleClassId(bare(C.Object)->getType());
  ValueId Found =
      lookUp(C,
             Values.make({Op::Dictionary, valueOf(C.Object), FalseValue,
                          TrueValue, Class, int64_t(memberKindIn(Class))}),
             Class);
  accessOf(Found)->IsProbe = Rule.Means == Meaning::ContainerHas;
  QualType Wanted = typeArgument(*C.Callee);
  if (C.name() == "operator[]" || !Api.moduleClass(Wanted))
    return Found;
  noteUse(Found, Wanted);
  bool IsExact = Rule.Detail == "exact";
  ValueId Cast =
      access(C, {IsExact ? Op::ExactCast : Op::Downcast, Found, UnknownValue,
                 UnknownValue, TU.moduleClassId(Wanted)});
  return C.name() == "at" ? dereference(Cast) : Cast;
}

ValueId Interpreter::downcast(const CallView &C, Op Is, const Expr *From,
                              QualType To) {
  ValueId Tested = valueOf(From);
  QualType Written = To->isPointerType() ? To->getPointeeType() : To;
  // as<Linear>() means LinearImpl, but no other test sees through a holder.
  bool TakesHolder = C.Callee && C.name() != "dynamic_pointer_cast";
  Symbol Class = TU.idOf(
      (TakesHolder ? Api.pointee(Written) : Written)->getAsCXXRecordDecl());
  StringRef Way = isa<CXXTypeidExpr>(C.E)        ? "typeid"
                  : isa<CXXDynamicCastExpr>(C.E) ? "dynamic_cast"
                                                 : "";
  if (Is == Op::Downcast && (To->isPointerType() || !isa<CastExpr>(C.E))) {
    Event &Test = record(Event::TypeTest, C.nameLocation(), Tested,
                         Way.empty() ? C.name() : Way);
    Test.Detail = Class;
  }
  if (!Api.moduleClass(Written) ||
      (!TakesHolder && Api.kindOf(Written) == TypeKind::Holder))
    return Values.make(Op::Downcast, Class, Tested);

  noteUse(Tested, Written);
  ValueId Cast = access(C, {Is, Tested, UnknownValue, UnknownValue, Class});
  if (!Way.empty())
    accessOf(Cast)->Spelling = Symbol(Way);
  return isa<CastExpr>(C.E) && !To->isPointerType() ? dereference(Cast) : Cast;
}

Interpreter::Transfer Interpreter::moduleCall(const CallView &C,
                                              const CallRule &Rule) {
  auto OwnerClass = [&] { return TU.moduleClassId(bare(C.Object)->getType()); };
  switch (Rule.Means) {
  case Meaning::Register:
  case Meaning::Replace:
  case Meaning::Unregister:
    return registerMember(C, Rule);
  case Meaning::NamedMembers: {
    ValueId Recurses = C.name() == "named_children"  ? FalseValue
                       : C.name() != "named_modules" ? valueOf(C.argument(0))
                                                     : TrueValue;
    // A prefix changes every name, so nothing is concluded from them.
    if (C.name() == "named_modules" &&
        valueOf(C.argument(0)) != Values.string(""))
      return UnknownValue;
    ValueId Dictionary =
        Values.fresh({Op::Dictionary, valueOf(C.Object), Recurses, UnknownValue,
                      OwnerClass(), int64_t(memberKind(Rule.Detail))});
    DictionaryCalls[Dictionary] = &C.E;
    return Dictionary;
  }
  case Meaning::DictionaryAt:
  case Meaning::DictionaryFind: {
    TypeKind Holds = Api.kindOf(Api.innermost(bare(C.Object)->getType()));
    if ((Holds != TypeKind::Tensor && Holds != TypeKind::Module) ||
        !Api.isString(C.argument(0)->getType()))
      return std::nullopt;
    ValueId Dictionary = valueOf(C.Object);
    ValueId Found = lookUp(C, Dictionary, Symbol());
    accessOf(Found)->IsProbe = Rule.Means == Meaning::DictionaryFind;
    return Found;
  }
  case Meaning::ContainerAt:
  case Meaning::ContainerHas:
    if (!StringRef(OwnerClass().text()).starts_with("torch::nn::") &&
        Api.kindOf(bare(C.Object)->getType()) == TypeKind::Holder)
      return std::nullopt;
    return containerAt(C, Rule);
  case Meaning::ContainerAdd:
  case Meaning::ContainerChange:
    noteWork(C.E);
    fillContainer(C, valueOf(C.Object), OwnerClass(),
                  Rule.Means == Meaning::ContainerAdd
                      ? Registration::Append
                      : Registration::Rearrange);
    return valueOf(C.Arguments.back());
  case Meaning::Downcast:
  case Meaning::ExactCast: {
    QualType Wanted = typeArgument(*C.Callee);
    if (Wanted.isNull() || !Wanted->isRecordType())
      return valueOf(C.operand(0));
    return downcast(
        C, Rule.Means == Meaning::Downcast ? Op::Downcast : Op::ExactCast,
        C.operand(0), Wanted);
  }
  case Meaning::IsTraining:
    record(Event::TrainingTest, C.nameLocation(), valueOf(C.Object));
    return UnknownValue;
  default:
    return std::nullopt;
  }
}

} // namespace torch_tidy
