/// \file
/// Drops the conversions that take a result apart, as it is typed already.

#include "lib/codegen/CppType.h"
#include "lib/migrate/Borrowing.h"
#include "lib/migrate/Effects.h"
#include "lib/migrate/Pass.h"
#include "lib/support/Text.h"

using namespace clang;

namespace torch_tidy::migrate {
namespace {

struct Conversion {
  StringRef Names;
  Type::Kind From;
  Typed::Form Gives;
  Type::Kind Item = Type::Unknown;
};

// clang-format off
const Conversion Conversions[] = {
  {"toTensor", Type::Tensor, Typed::Final},
  {"toInt", Type::Int, Typed::Final},
  {"toDouble", Type::Float, Typed::Final},
  {"toBool", Type::Bool, Typed::Final},
  {"toScalar", Type::Number, Typed::Final},
  {"toDevice", Type::Device, Typed::Final},
  {"toComplexDouble", Type::Complex, Typed::Final},
  {"toStringRef", Type::String, Typed::Final},
  {"toString", Type::String, Typed::String},
  {"toTuple toTupleRef", Type::Tuple, Typed::Tuple},
  {"toGenericDict", Type::Dict, Typed::Dict},
  {"toList toListRef", Type::List, Typed::List},
  {"toTensorVector", Type::List, Typed::Final, Type::Tensor},
  {"toIntVector", Type::List, Typed::Final, Type::Int},
  {"toDoubleVector", Type::List, Typed::Final, Type::Float},
  {"toTensorList", Type::List, Typed::TypedList, Type::Tensor},
  {"toIntList", Type::List, Typed::TypedList, Type::Int},
  {"toDoubleList", Type::List, Typed::TypedList, Type::Float},
  {"toBoolList", Type::List, Typed::TypedList, Type::Bool},
};
// clang-format on

class PartRewriter {
public:
  PartRewriter(Pass &P, const MemberCall &Call, const Typed &Object)
      : P(P), Call(Call), Is(Call.Name), Own(Object),
        Class(P.classOf(Object.Of)) {}

  std::optional<Typed> run() {
    // What was constant was copied, and would now be moved from.
    if (Own.Lives == Typed::Kept &&
        bare(Call.Object)->getType().isConstQualified() &&
        isMoved(P.Code, bare(Call.Object)))
      return std::nullopt;
    switch (Own.Is) {
    case Typed::Proxy:
      if (Is == "get" || Is == "<convert>")
        return dropped(Typed::Value);
      return std::nullopt;
    case Typed::Value:
      return convert();
    case Typed::Tuple:
      if (Is == "elements")
        return dropped(Typed::Elements);
      return Is.starts_with("operator") ? arrowTo(Typed::Tuple) : std::nullopt;
    case Typed::String:
      return Is == "string" ? dropped(Typed::Final) : arrowTo(Typed::String);
    case Typed::Elements:
      return element();
    case Typed::List:
    case Typed::TypedList:
      return item();
    case Typed::Dict:
      return entry();
    case Typed::Entry:
      if (Is != "key" && Is != "value")
        return std::nullopt;
      return into(Own.Holds->Arguments[Is == "value"], Typed::Value, false);
    case Typed::Optional:
      if (llvm::is_contained({"has_value", "value_or", "value", "operator*",
                              "operator->", "<convert>"},
                             Is))
        return Typed();
      return std::nullopt;
    default:
      return outcome();
    }
  }

private:
  Span whole() const { return P.Text.spanOf(Call.Whole); }

  /// Puts \p Text in the place of the call, which follows its object.
  void replace(StringRef Text) {
    const Expr *Object = Call.Object;
    if (std::optional<MemberCall> Arrow = MemberCall::of(bare(Object));
        Arrow && Arrow->Name == "operator->")
      Object = Arrow->Object;
    if (!Call.Member || Call.Member->getMemberLoc().isValid())
      P.Text.replace(P.Text.spanOf(Object).end().through(whole()), Text);
  }

  std::optional<Typed> refuse(const char *Why) {
    P.stop(Call.Whole, Why);
    return std::nullopt;
  }

  /// With \p IsCopy, the new text makes a copy where the old did.
  std::optional<Typed> as(Typed::Form Form, bool IsCopy = false) {
    Own.Is = Form;
    if (Form != Typed::Final)
      return Own;
    const ValueDecl *Into = P.Code.initializedBy(Call.Whole);
    if (isBorrowed(P.Code, Call.Whole, Own) ||
        (Own.Lives == Typed::InTemporary && !IsCopy &&
         (Into ? Into->getType()->isReferenceType()
               : isa_and_nonnull<CXXForRangeStmt>(P.Code.userOf(Call.Whole)))))
      return refuse("a reference to its result is kept");
    if (Own.Lives == Typed::Kept && !IsCopy &&
        !mayStandFor(P.Code, Own.Within, Call.Whole))
      return refuse(
          "a copy of its result is changed, or outlives the original");
    return Own;
  }

  std::optional<Typed> dropped(Typed::Form Form) {
    replace("");
    return as(Form);
  }

  std::optional<Typed> arrowTo(Typed::Form Form) {
    return Is == "operator->" ? as(Form) : std::nullopt;
  }

  const Definition *named(Definition::Kind Kind) const {
    const Definition *Found = Class.offer().find(*Own.Holds);
    return Found && Found->Is == Kind ? Found : nullptr;
  }

  std::optional<Typed> testOptional() {
    bool IsPresent = Is != "isNone";
    const auto *Not =
        dyn_cast_or_null<UnaryOperator>(P.Code.userOf(Call.Whole));
    replace(".has_value()");
    if (!IsPresent && Not && Not->getOpcode() == UO_LNot)
      P.Text.remove(P.Text.spanOf(Not->getOperatorLoc()));
    else if (!IsPresent)
      P.Text.wrap(whole(), "!", "");
    return Typed();
  }

  /// The name of the conversion that does what `to<T>()` does.
  StringRef conversionName() const {
    if (Is != "to" && Is != "toOptional")
      return Is;
    QualType T = Call.Whole->getDirectCallee()
                     ->getTemplateSpecializationArgs()
                     ->get(0)
                     .getAsType();
    auto ByItem = [](QualType Item, StringRef Tensor, StringRef Int,
                     StringRef Float) {
      return classOf(Item) == "at::Tensor"                      ? Tensor
             : Item->isSpecificBuiltinType(BuiltinType::Long)   ? Int
             : Item->isSpecificBuiltinType(BuiltinType::Double) ? Float
                                                                : "";
    };
    if (classOf(T) == "std::vector")
      return ByItem(argumentOf(T), "toTensorVector", "toIntVector",
                    "toDoubleVector");
    return T->isBooleanType() ? "toBool"
           : classOf(T) == "std::basic_string"
               ? "toStringRef"
               : ByItem(T, "toTensor", "toInt", "toDouble");
  }

  const Conversion *conversionOf(const Type &T) const {
    const Definition *Named = Class.offer().find(T);
    Type::Kind Kind =
        Named && Named->Is == Definition::NamedTuple ? Type::Tuple : T.Is;
    const Conversion *Found =
        llvm::find_if(Conversions, [&](const Conversion &Each) {
          return Each.From == Kind &&
                 llvm::is_contained(llvm::split(Each.Names, ' '),
                                    conversionName()) &&
                 (Each.Item == Type::Unknown || Each.Item == T.Arguments[0].Is);
        });
    return Found == std::end(Conversions) ||
                   cppType(T, [](auto &) { return "named"; }) == "c10::IValue"
               ? nullptr
               : Found;
  }

  std::optional<Typed> convert() {
    std::string Text;
    if (Own.Holds->Is == Type::Optional) {
      const Type &Held = Own.Holds->Arguments[0];
      static const std::map<StringRef, Type::Kind> Tests = {
          {"isTensor", Type::Tensor}, {"isInt", Type::Int},
          {"isDouble", Type::Float},  {"isBool", Type::Bool},
          {"isString", Type::String}, {"isList", Type::List},
          {"isTuple", Type::Tuple}};
      if (Is == "isNone" || (Tests.count(Is) && Tests.at(Is) == Held.Is))
        return testOptional();
      if (Is == "toOptional")
        return !holdsList(Held) && conversionOf(Held)
                   ? dropped(classOf(Call.Whole->getType()) == "std::optional"
                                 ? Typed::Final
                                 : Typed::Optional)
                   : std::nullopt;
      // It would throw another class.
      if (P.Agreed.CatchesTorchError && !isKnownNotNone(P.Code, Call.Object))
        return std::nullopt;
      Text = ".value()";
      Own.Holds = &Held;
      Own.Local = nullptr;
      Own.Lives = Own.Lives == Typed::Kept ? Typed::Kept : Typed::InTemporary;
    }
    if (Is == "toModule" && named(Definition::Module) && Own.IsAttribute &&
        Own.Holds ==
            &Class.moduleAt(Own.Of.Path).findAttribute(Own.Name)->Holds) {
      replace("");
      return Typed{Typed::Module, {Own.Of.Index, Own.Of.pathOf(Own.Name)}};
    }
    const Conversion *Known =
        Is == "toOptional" ? nullptr : conversionOf(*Own.Holds);
    if (!Known || (Known->Gives == Typed::Dict && !isNative(*Own.Holds)))
      return std::nullopt;
    bool IsVector = Known->Gives == Typed::Final && Known->From == Type::List;
    replace(Text + (IsVector && Own.SharesLists ? ".vec()" : ""));
    return as(Known->Gives, IsVector && Own.SharesLists);
  }

  /// Goes on to a part of type \p T, which is a reference into the whole.
  std::optional<Typed> into(const Type &T, Typed::Form Form, bool IsReference) {
    Own.Holds = &T;
    Own.Local = nullptr;
    if (!IsReference)
      Own.Lives = Typed::Temporary;
    else if (Own.Lives == Typed::Temporary)
      Own.Lives = Typed::InTemporary;
    return as(cppType(T, [](auto &) { return "named"; }) == "c10::IValue" &&
                      Class.format() == Format::TorchScript
                  ? Typed::Final
                  : Form);
  }

  std::optional<Typed> element() {
    if (Is == "vec" || Is == "<convert>" || Is == "asArrayRef")
      return dropped(Typed::Elements);
    std::optional<llvm::APSInt> Index;
    if (Is == "front")
      Index = llvm::APSInt::get(0);
    else if ((Is == "operator[]" || Is == "at") &&
             !Call.Arguments[0]->isValueDependent() &&
             !anyPart(Call.Arguments[0], [](const Stmt *Part) {
               return isa<Expr>(Part) && variableOf(cast<Expr>(Part)) &&
                      variableOf(cast<Expr>(Part))->isLocalVarDecl();
             }))
      Index = Call.Arguments[0]->getIntegerConstantExpr(P.AST);
    const Definition *Fields = named(Definition::NamedTuple);
    size_t Count =
               Fields ? Fields->Attributes.size() : Own.Holds->Arguments.size(),
           At = Index ? Index->getLimitedValue() : Count;
    if (At >= Count)
      return std::nullopt;
    const Type &Part =
        Fields ? Fields->Attributes[At].Holds : Own.Holds->Arguments[At];
    if ((Fields && Own.SharesLists && holdsList(Part)) ||
        (Class.format() != Format::TorchScript && Part.Is == Type::Unknown))
      return std::nullopt;
    bool IsAlone = Count == 1 && Class.format() != Format::TorchScript;
    std::string Field = Class.fieldOf(*Own.Holds, At);
    replace(Field.empty() ? "" : "." + Field);
    if (Field.empty() && !IsAlone)
      P.Text.wrap(whole(), text("std::get<{0}>(", At), ")");
    if (Fields)
      Own.SharesLists = false;
    return into(Part,
                Class.format() == Format::Package ? Typed::Final : Typed::Value,
                true);
  }

  std::optional<Typed> item() {
    const Type &Item = Own.Holds->Arguments[0];
    bool IsShared = Own.SharesLists && isNative(*Own.Holds);
    if (Is == "size" || Is == "empty")
      return Typed();
    if (Is == "vec" && Own.Is == Typed::TypedList) {
      if (!IsShared)
        replace("");
      return as(Typed::Final, IsShared);
    }
    bool IsProxy =
        Is == "operator[]" && classOf(Call.Object->getType()) == "c10::List";
    if ((Is != "get" && Is != "at" && Is != "operator[]") ||
        (IsProxy && Own.Is == Typed::TypedList))
      return std::nullopt;
    // A vector of bools gives a proxy.
    if (Item.Is == Type::Bool && !share(P, Own))
      return std::nullopt;
    Span Index = P.Text.spanOf(Call.Arguments[0]);
    P.Text.replace(P.Text.spanOf(Call.Object).upTo(Index),
                   IsShared ? ".get(" : ".at(");
    P.Text.replace(Index.end().through(whole()), ")");
    return into(Item,
                Own.Is == Typed::TypedList ? Typed::Final
                : IsProxy                  ? Typed::Proxy
                                           : Typed::Value,
                !IsShared);
  }

  std::optional<Typed> entry() {
    if (Is == "size" || Is == "empty")
      return Typed();
    if (Is != "at" && Is != "contains")
      return std::nullopt;
    Method None;
    std::optional<Adapted> Key =
        adapt(P, {Call.Whole, None, Class.format(), false}, Call.Arguments[0],
              Own.Holds->Arguments[0]);
    if (!Key)
      return std::nullopt;
    apply(P, Call.Arguments[0], *Key);
    return Is == "at" ? into(Own.Holds->Arguments[1], Typed::Value, false)
                      : Typed();
  }

  std::optional<Typed> outcome() {
    if (Is == "ok" || Is == "error")
      return Typed();
    if (Is == "operator->")
      P.Text.wrap(P.Text.spanOf(Call.Object), "", ".get()");
    else if (Is != "get" && Is != "operator*")
      return std::nullopt;
    bool IsFirst = Own.Is == Typed::FirstOutcome;
    return into(IsFirst ? Own.Holds->Arguments[0] : *Own.Holds,
                IsFirst ? Typed::Value : Typed::Elements, true);
  }

  Pass &P;
  const MemberCall &Call;
  StringRef Is;
  Typed Own;
  const ModelClass &Class;
};

} // namespace

std::optional<Typed> visitPart(Pass &P, const MemberCall &Call,
                               const Typed &Object) {
  return PartRewriter(P, Call, Object).run();
}

} // namespace torch_tidy::migrate
