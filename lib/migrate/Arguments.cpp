/// \file
/// Gives a typed member the arguments that were put in IValues.

#include "lib/codegen/CppType.h"
#include "lib/migrate/Effects.h"
#include "lib/migrate/Pass.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace torch_tidy::migrate {

/// \p T as a generated header would spell it; empty if none would.
static std::string headerSpelling(QualType T) {
  T = T.getNonReferenceType().getCanonicalType().getUnqualifiedType();
  if (const auto *Builtin = T->getAs<BuiltinType>())
    return Builtin->getKind() == BuiltinType::Long     ? "int64_t"
           : Builtin->getKind() == BuiltinType::Double ? "double"
           : Builtin->getKind() == BuiltinType::Bool   ? "bool"
                                                       : "";
  std::string Class = classOf(T);
  if (Class == "at::Tensor" || StringRef(Class).ends_with("etensor::Tensor"))
    return "torch::Tensor";
  if (Class == "std::basic_string")
    return "std::string";
  unsigned Count = llvm::StringSwitch<unsigned>(Class)
                       .Case("std::vector", 1)
                       .Case("std::optional", 1)
                       .Case("c10::optional", 1)
                       .Case("c10::List", 1)
                       .Case("c10::Dict", 2)
                       .Case("std::tuple", ~0U)
                       .Default(0);
  std::vector<std::string> Parts;
  while (Parts.size() < Count && !argumentOf(T, Parts.size()).isNull())
    Parts.push_back(headerSpelling(argumentOf(T, Parts.size())));
  return Count ? text("{0}<{1}>", Class, llvm::join(Parts, ", ")) : Class;
}

static bool isBox(QualType T) {
  std::string Class = classOf(T);
  return Class == "c10::IValue" || Class == "executorch::runtime::EValue";
}

/// Whether the namespace of \p IValue has an optional that is not the
/// standard's, as in libtorch 1.
static bool hasOwnOptional(const CXXRecordDecl &IValue) {
  return IValue.getDeclContext()
      ->lookup(&IValue.getASTContext().Idents.get("optional"))
      .find_first<ClassTemplateDecl>();
}

/// What \p Given puts in an IValue; null for None.
static const Expr *contentOf(const Expr *Given) {
  for (const Expr *E = Given;;) {
    const Expr *Own = bare(E);
    if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(Own);
        Cast && isBox(Own->getType())) {
      E = Cast->getSubExpr();
    } else if (isa<CXXConstructExpr>(Own) && isBox(Own->getType()) &&
               argumentsOf(Own).size() < 2) {
      if (argumentsOf(Own).empty())
        return nullptr;
      E = argumentsOf(Own).front();
    } else {
      return StringRef(classOf(Own->getType())).ends_with("::nullopt_t")
                 ? nullptr
                 : E->IgnoreUnlessSpelledInSource();
    }
  }
}

/// Whether a \p From converts to the scalar or the string \p Wanted with the
/// value that an IValue would have.
static bool converts(QualType From, const Type &Wanted) {
  bool IsWhole = From->isIntegerType() && !From->isBooleanType() &&
                 !From->isEnumeralType();
  switch (Wanted.Is) {
  case Type::Int:
    return IsWhole;
  case Type::Float:
    return From->isRealFloatingType();
  case Type::Number:
    return IsWhole || From->isRealFloatingType();
  case Type::String:
    return (From->isPointerType() || From->isArrayType()) &&
           From->getPointeeOrArrayElementType()->isCharType();
  default:
    return false;
  }
}

namespace {

class Adapter {
public:
  Adapter(Pass &P, const Invocation &Made, const Expr *Given)
      : P(P), Made(Made), Given(Given), Inner(contentOf(Given)) {}

  std::optional<Adapted> run(const Type &Wanted) {
    if (cppType(Wanted, [](const Type &) { return "a class"; }) ==
            "c10::IValue" &&
        Made.Runs == Format::TorchScript)
      return Adapted{Given};
    if (!Inner)
      return Wanted.Is == Type::Optional
                 ? std::optional(Adapted{Given, "std::nullopt", "", true})
                 : std::nullopt;
    if (std::optional<Adapted> How = as(Wanted))
      return How;
    if (Wanted.Is != Type::Optional ||
        (isBox(Inner->getType()) && !P.typed(Inner)))
      return std::nullopt;
    return as(Wanted.Arguments.front());
  }

private:
  std::string spell(const Type &T) const {
    return Made.SharesLists ? sharedCppType(T) : cppType(T);
  }

  /// Whether the call is made with lists that stay shared, as \p T needs.
  bool needsSharing(const Type &T) {
    if (holdsList(T))
      P.Conceded.Sharing.insert(Made.Call);
    return !StringRef(sharedCppType(T)).contains("std::vector<");
  }

  Adapted calling(const std::string &Member) const {
    return {Inner, isPostfix(Inner) ? "" : "(",
            (isPostfix(Inner) ? "." : ").") + Member};
  }

  std::optional<Adapted> optionalFromBox(const Type &Held) {
    if (!isNative(Held) || !needsSharing(Held))
      return std::nullopt;
    if (!hasOwnOptional(*Inner->getType()->getAsCXXRecordDecl()))
      return calling(text("toOptional<{0}>()", sharedCppType(Held)));
    if (!isPure(Inner) || !isPostfix(Inner))
      return std::nullopt;
    return calling(text("isNone() ? std::nullopt : std::make_optional({0}{1})",
                        P.Text.render(P.Text.spanOf(Inner)),
                        fromBox(Held)->After));
  }

  std::optional<Adapted> fromBox(const Type &Wanted) {
    static const std::map<Type::Kind, std::string> Conversions = {
        {Type::Tensor, "toTensor()"},    {Type::Int, "toInt()"},
        {Type::Float, "toDouble()"},     {Type::Bool, "toBool()"},
        {Type::String, "toStringRef()"}, {Type::Device, "toDevice()"},
        {Type::Number, "toScalar()"}};
    if (Made.Runs != Format::TorchScript)
      return std::nullopt;
    if (Conversions.count(Wanted.Is))
      return calling(Conversions.at(Wanted.Is));
    if (Wanted.Is == Type::Optional)
      return optionalFromBox(Wanted.Arguments[0]);
    if (!isNative(Wanted) || !needsSharing(Wanted))
      return std::nullopt;
    if (Wanted.Is == Type::List && Wanted.Arguments[0].Is == Type::Tensor)
      return calling("toTensorList()");
    return calling(text("to<{0}>()", sharedCppType(Wanted)));
  }

  /// Turns Tuple::create(a, b) into std::make_tuple(a, b).
  std::optional<Adapted> fromTuple(const Type &Wanted) {
    const auto *Create = dyn_cast<CallExpr>(bare(Inner));
    if (!Create || !Create->getDirectCallee() ||
        plainName(*Create->getDirectCallee()) != "c10::ivalue::Tuple::create" ||
        Create->getNumArgs() != Wanted.Arguments.size())
      return std::nullopt;
    for (auto [Item, Part] : llvm::zip(Create->arguments(), Wanted.Arguments)) {
      std::optional<Adapted> How = Adapter(P, Made, Item).run(Part);
      if (!How || How->IsReplaced)
        return std::nullopt;
      apply(P, Item, *How);
    }
    P.Text.replace(P.Text.spanOf(Create->getCallee()), "std::make_tuple");
    return Adapted{Inner};
  }

  std::optional<Adapted> as(const Type &Wanted) {
    if (const Typed *Own = P.typed(Inner);
        Own && llvm::is_contained({Typed::Value, Typed::Tuple, Typed::List,
                                   Typed::Dict, Typed::TypedList, Typed::Proxy},
                                  Own->Is)) {
      if (*Own->Holds != Wanted ||
          (holdsList(Wanted) && !(share(P, *Own) && needsSharing(Wanted))))
        return std::nullopt;
      P.take(Inner);
      return Adapted{Inner};
    }
    QualType From = Inner->getType();
    std::string Spelt = headerSpelling(From);
    if (isBox(From))
      return fromBox(Wanted);
    if (Wanted.Is == Type::Tuple &&
        classOf(argumentOf(From)) == "c10::ivalue::Tuple")
      return fromTuple(Wanted);
    if (holdsList(Wanted) && Spelt == sharedCppType(Wanted) &&
        Spelt != cppType(Wanted))
      needsSharing(Wanted);
    if (Spelt == spell(Wanted) || Spelt == sharedCppType(Wanted) ||
        converts(From, Wanted))
      return Adapted{Inner};
    if (Wanted.Is == Type::List && Spelt == cppType(Wanted) &&
        !holdsList(Wanted.Arguments[0]))
      return Adapted{Inner, spell(Wanted) + "(", ")"};
    if (Wanted.Is == Type::Int && From->isEnumeralType() &&
        classOfEnum(From) != "c10::DeviceType")
      return Adapted{Inner, "static_cast<int64_t>(", ")"};
    if (Wanted.Is == Type::Device && From->isEnumeralType() &&
        classOfEnum(From) == "c10::DeviceType")
      return Adapted{Inner, "c10::Device(", ")"};
    if (Wanted.Is == Type::List && Spelt == "c10::ArrayRef" &&
        !Made.SharesLists &&
        headerSpelling(argumentOf(From)) == cppType(Wanted.Arguments[0]))
      return calling("vec()");
    if (Wanted.Is == Type::Tensor && Spelt == "std::shared_ptr" &&
        Made.Runs == Format::Program && isPostfix(Inner))
      return Adapted{Inner, "*"};
    if (Wanted.Is == Type::Optional && isPure(Inner) && isPostfix(Inner) &&
        Spelt == text("c10::optional<{0}>", spell(Wanted.Arguments[0])))
      return Adapted{Inner, "",
                     text(" ? std::make_optional(*{0}) : std::nullopt",
                          P.Text.render(P.Text.spanOf(Inner)))};
    return std::nullopt;
  }

  static std::string classOfEnum(QualType T) {
    return plainName(*T->getAsTagDecl());
  }

  Pass &P;
  const Invocation &Made;
  const Expr *Given, *Inner;
};

} // namespace

std::optional<Adapted> adapt(Pass &P, const Invocation &Made, const Expr *Given,
                             const Type &Wanted) {
  size_t Before = P.Conceded.size();
  std::optional<Adapted> How = Adapter(P, Made, Given).run(Wanted);
  if (How || P.Conceded.size() != Before)
    return How;
  // As an IValue again, it may yet be converted.
  if (const Expr *Inner = contentOf(Given);
      Inner && P.typed(Inner) && variableOf(Inner) &&
      P.Locals.contains(variableOf(Inner)))
    P.Conceded.Unchanged.insert(variableOf(Inner));
  else
    P.stop(Made.Call,
           text("an argument is not known to be {0}", describe(Wanted)));
  return std::nullopt;
}

void apply(Pass &P, const Expr *Given, const Adapted &How) {
  Span Whole = P.Text.spanOf(Given), Inner = P.Text.spanOf(How.Inner);
  if (How.IsReplaced)
    return P.Text.replace(Whole, How.Before);
  P.Text.remove(Whole.start().upTo(Inner));
  P.Text.remove(Inner.end().through(Whole));
  P.Text.wrap(Inner, How.Before, How.After);
}

/// The arguments that must be evaluated before the call, for their order to be
/// what it was. Nothing if no choice keeps it.
static std::optional<SmallVector<size_t>>
toEvaluateFirst(const Body &Code, ArrayRef<const Expr *> Given,
                bool AreInOrder) {
  SmallVector<size_t> Impure, Unsettled, Lvalues;
  for (auto [Index, Item] : llvm::enumerate(Given)) {
    if (!isPure(Item))
      Impure.push_back(Index);
    if (isSettled(Code, Item))
      continue;
    Unsettled.push_back(Index);
    if (isPure(Item) && Item->isGLValue() &&
        !isa<MaterializeTemporaryExpr>(Item))
      Lvalues.push_back(Index);
  }
  if (Impure.empty() || Unsettled.size() < 2)
    return SmallVector<size_t>();
  if (AreInOrder)
    return SmallVector<size_t>(llvm::drop_end(Unsettled));
  // run_method() reads its variables once all else has been evaluated.
  if (Lvalues.empty())
    return SmallVector<size_t>();
  return Unsettled.size() == Lvalues.size() + 1 ? std::optional(Impure)
                                                : std::nullopt;
}

void passArguments(Pass &P, const Invocation &Made,
                   ArrayRef<const Expr *> Given, bool AreInOrder) {
  ArrayRef<MethodParameter> Parameters = Made.Callee.Parameters;
  if (Given.size() > Parameters.size() ||
      Given.size() < Overloads(Made.Callee).Required)
    return P.stop(Made.Call, "the class takes another number of arguments");
  for (auto [Item, Parameter] : llvm::zip(Given, Parameters))
    if (std::optional<Adapted> How = adapt(P, Made, Item, Parameter.Takes))
      apply(P, Item, *How);

  std::optional<SmallVector<size_t>> First =
      toEvaluateFirst(P.Code, Given, AreInOrder);
  if (First && First->empty())
    return;
  const Stmt *Statement = statementToPrecede(P.Code, Made.Call);
  Span Start = Statement ? P.Text.spanOf(Statement) : Span();
  const Expr *Object = MemberCall::of(Made.Call)->Object;
  if (std::optional<MemberCall> Lookup = MemberCall::of(bare(Object));
      Lookup && Lookup->Name == "get_method")
    Object = Lookup->Object;
  if (!First || !Start.isValid() || Statement->getBeginLoc().isMacroID() ||
      !isPure(Object) || llvm::any_of(*First, [&](size_t Index) {
        return Parameters[Index].Takes.Is == Type::Named;
      }))
    return P.stop(Made.Call,
                  "its arguments would be evaluated in another order");
  std::vector<std::pair<Span, std::string>> Moved;
  std::vector<std::string> Types;
  for (size_t Index : *First) {
    const Type &Takes = Parameters[Index].Takes;
    Moved.emplace_back(P.Text.spanOf(Given[Index]),
                       P.newName(Parameters[Index].Name));
    Types.push_back(Made.Runs == Format::Program ? "auto"
                    : Made.SharesLists           ? sharedCppType(Takes)
                                                 : cppType(Takes));
  }
  P.Deferred.emplace_back([&P, Start, Moved, Types] {
    std::string Lines;
    for (const auto &[Item, Spelt] : llvm::zip(Moved, Types))
      Lines += text("{0} {1} = {2};{3}", Spelt, Item.second,
                    P.Text.extract(Item.first, Item.second),
                    P.Text.lineBreakAt(Start));
    P.Text.wrap(Start, Lines, "");
  });
}

} // namespace torch_tidy::migrate
