/// \file
/// Script modules, their methods, and the IValues that go in and come out.

#include "lib/analysis/Interpreter.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace torch_tidy {

ValueId Interpreter::access(const CallView &C, Value Term) {
  Term.Number = Result.Accesses.size();
  Access Made{siteAt(C.nameLocation()), Values.fresh(Term), Symbol(C.name())};
  Result.Accesses.push_back(Made);
  return Made.Result;
}

Access *Interpreter::accessOf(ValueId Id) {
  auto Index = static_cast<size_t>(Values[Id].Number);
  return Index < Result.Accesses.size() && Result.Accesses[Index].Result == Id
             ? &Result.Accesses[Index]
             : nullptr;
}

void Interpreter::noteUse(ValueId Id, QualType As) {
  if (Access *Used = accessOf(Id);
      Used && Used->UsedAs.empty() && !As.isNull() && !As->isVoidType())
    Used->UsedAs =
        Symbol(Api.moduleClass(As) ? TU.spellMember(As) : TU.spell(As));
}

ValueId Interpreter::boxed(const Expr *E) {
  QualType Type = asWritten(E)->getType();
  if (!Type->isRecordType() || Api.scriptType(Type).empty())
    Type = E->getType();
  std::string Script = Api.scriptType(Type);
  // A dictionary is a shared handle, and a model may add to one that it is
  // given.
  if (accessOf(valueOf(E)) &&
      (Script.empty() || StringRef(Script).starts_with("Dict")))
    record(Event::KeyAdded, E->getExprLoc(), valueOf(E));
  if (Api.kindOf(Type) == TypeKind::IValue || Script.empty())
    return Api.kindOf(Api.innermost(Type)) == TypeKind::IValue &&
                   Api.kindOf(Type) == TypeKind::Collection
               ? UnknownValue
               : valueOf(E);
  return Values.make(Op::Boxed, Symbol(Script), valueOf(E));
}

/// The TorchScript type that to<T>() or toOptional<T>() asks for.
static std::string wantedByTemplate(Library &Api, const CallView &C) {
  QualType Wanted = typeArgument(*C.Callee);
  std::string Script = Api.kindOf(Wanted) == TypeKind::ScriptModule
                           ? "Object"
                           : Api.scriptType(Wanted);
  if (!Script.empty() && C.name() == "toOptional")
    return text("Optional[{0}]", Script);
  return Script;
}

Interpreter::Transfer Interpreter::scriptCall(const CallView &C,
                                              const CallRule &Rule) {
  auto Operand = [&](unsigned Index) { return valueOf(C.operand(Index)); };
  auto Invoke = [&](ValueId Method, ValueId Arguments, const Expr *Keywords) {
    StringRef Way =
        StringRef(plainName(*C.Callee)).contains("::mobile::")    ? "lite"
        : Rule.Means == Meaning::Forward && C.name() != "forward" ? "hooks"
                                                                  : "";
    ValueId Called = access(
        C, {Op::Invoke, Method, Arguments,
            Keywords ? valueOf(Keywords) : Values.make(Op::List), Symbol(Way)});
    if (isDiscarded(Parents, C.E))
      accessOf(Called)->UsedAs = Symbol("void");
    return Called;
  };
  auto Probe = [&](Op Is) {
    ValueId Answer = access(C, {Is, Operand(0), Operand(1)});
    accessOf(Answer)->IsProbe = true;
    return Answer;
  };

  switch (Rule.Means) {
  case Meaning::Load:
    noteWork(C.E);
    return Values.fresh({Op::Loaded});
  case Meaning::Freeze:
    return Values.make(Op::Frozen, Operand(0), Operand(1));
  case Meaning::Attribute:
    return access(C, {C.operand(2) ? Op::AttributeOr : Op::Attribute,
                      Operand(0), Operand(1), Operand(2)});
  case Meaning::SetAttribute:
    return access(C, {Op::SetAttribute, Operand(0), Operand(1), Operand(2)});
  case Meaning::HasAttribute:
    return Probe(Op::HasAttribute);
  case Meaning::FindMethod:
    return Probe(Op::FindMethod);
  case Meaning::GetMethod:
    return access(C, {Op::Method, Operand(0), Operand(1)});
  case Meaning::GetProperty:
    return access(C, {Op::Property, Operand(0), Operand(1)});
  case Meaning::RunMethod: {
    ValueId Arguments = Values.make(Op::List);
    for (const Expr *Argument : llvm::drop_begin(C.Arguments))
      Arguments = Values.make(Op::Append, Arguments, boxed(Argument));
    return Invoke(access(C, {Op::Method, Operand(0), Operand(1)}), Arguments,
                  nullptr);
  }
  case Meaning::Forward:
    return Invoke(access(C, {Op::Method, Operand(0), Values.string("forward")}),
                  Operand(1), C.operand(2));
  case Meaning::CallMethod:
    return Invoke(Operand(0), Operand(1), C.operand(2));
  case Meaning::AddScriptName:
  case Meaning::AddScriptNames:
    noteWork(C.E);
    Result.Registrations.push_back(
        {siteAt(C.nameLocation()),
         Rule.Means == Meaning::AddScriptName ? Registration::Register
                                              : Registration::Rearrange,
         MemberKind::ScriptName, Operand(0), Operand(1)});
    return UnknownValue;

  case Meaning::Convert: {
    Symbol Wanted(Rule.Detail.empty() ? wantedByTemplate(Api, C)
                                      : Rule.Detail.str());
    ValueId Converted = access(
        C, {Op::Convert, Operand(0), UnknownValue, UnknownValue, Wanted});
    accessOf(Converted)->Replacement = rewriteConversion(C);
    if (Rule.Detail.empty()) {
      accessOf(Converted)->Spelling =
          Symbol(text("{0}<{1}>", C.name(), TU.spell(typeArgument(*C.Callee))));
      noteUse(Converted, C.E.getType());
    }
    return Converted;
  }
  case Meaning::Is:
    return Values.make(Op::Is, Symbol(Rule.Detail), Operand(0));
  case Meaning::MakeTuple: {
    SmallVector<ValueId> Items;
    for (const Expr *Item : C.Arguments)
      Items.push_back(boxed(Item));
    if (C.Arguments.size() == 1 &&
        Api.kindOf(C.argument(0)->getType()) == TypeKind::Collection) {
      Items.clear();
      ValueId List = Operand(0);
      for (; Values[List].Is == Op::Append; List = Values[List].A)
        Items.insert(Items.begin(), Values[List].B);
      if (Values[List].Is != Op::List)
        return UnknownValue;
    }
    SmallVector<StringRef> Types;
    for (ValueId Item : Items)
      Types.push_back(Values[Item].Is == Op::Boxed ? Values[Item].Text.text()
                                                   : "Unknown");
    if (Types.empty())
      return UnknownValue;
    return Values.make(Op::Boxed,
                       Symbol(text("Tuple[{0}]", llvm::join(Types, ", "))));
  }
  case Meaning::Element:
    return access(C, {Op::Element, Operand(0), Operand(1)});
  case Meaning::Contains:
    return Values.make(Op::Contains, Operand(0), Operand(1));
  case Meaning::Size:
    return Values.make(Op::Size, Operand(0));
  case Meaning::AddKey:
    record(Event::KeyAdded, C.nameLocation(), Operand(0));
    // Of the code's own dictionary, all that matters is that it is not empty.
    if (Operand(0) == UnknownValue)
      assign(placeOf(C.Object), Values.make(Op::Append, Values.make(Op::List)),
             C.E.getExprLoc());
    return UnknownValue;
  default:
    return std::nullopt;
  }
}

} // namespace torch_tidy
