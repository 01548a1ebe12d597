/// \file
/// Hooks, and the Futures and collectives that comm hooks are made of.

#include "lib/analysis/Interpreter.h"
#include "lib/support/Text.h"

using namespace clang;

namespace torch_tidy {

/// Whether the options of an allreduce leave it a plain sum.
static bool isPlainSum(const Decl &Function, const CallView &C) {
  const Expr *Options = C.Arguments.back();
  if (C.Arguments.size() < 2 || isa<CXXDefaultArgExpr>(Options))
    return true;
  const auto *Name = dyn_cast<DeclRefExpr>(asWritten(Options));
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  if ((Name && !(Variable && Variable->isLocalVarDecl())) ||
      isa<MemberExpr, CallExpr>(asWritten(Options)))
    return false;
  // Any other operation that the function names, or is given, may be the one.
  bool NamesAnother = false;
  forEachNode(Function.getBody(), [&](const Stmt &Node) {
    const auto *E = dyn_cast<Expr>(&Node);
    if (!E || !isa<DeclRefExpr, MemberExpr, CallExpr>(E) ||
        E->getType().isNull())
      return;
    const TagDecl *Type = E->getType()->getAsTagDecl();
    if (!Type || !StringRef(plainName(*Type)).starts_with("c10d::ReduceOp"))
      return;
    const ValueDecl *Named = nullptr;
    if (const auto *Member = dyn_cast<MemberExpr>(E))
      Named = Member->getMemberDecl();
    else if (const auto *Reference = dyn_cast<DeclRefExpr>(E))
      Named = Reference->getDecl();
    std::string Spelling = Named ? Named->getNameAsString() : "";
    NamesAnother |= !isa<CXXOperatorCallExpr>(E) && Spelling != "SUM" &&
                    Spelling != "reduceOp";
  });
  return !NamesAnother;
}

Interpreter::Transfer Interpreter::hookCall(const CallView &C,
                                            const CallRule &Rule) {
  SourceLocation Loc = C.nameLocation();
  switch (Rule.Means) {
  case Meaning::TypedHook:
    record(Event::TypedHook, Loc, UnknownValue, Rule.Detail).Argument =
        valueOf(C.argument(0));
    break;
  case Meaning::CommHook:
    record(Event::CommHook, Loc, valueOf(C.Object), C.name()).Argument =
        valueOf(C.argument(0));
    return UnknownValue;
  case Meaning::Backward:
    record(Event::Backward, Loc,
           C.name() == "backward" ? UnknownValue : valueOf(C.Object), C.name());
    break;
  case Meaning::CompleteFuture: {
    ValueId Item = C.name() != "markCompleted" ? UnknownValue
                   : C.argument(0) ? valueOf(C.argument(0))
                                   : Values.make(Op::Boxed, Symbol("NoneType"));
    record(Event::FutureDone, Loc, valueOf(C.Object), C.name()).Argument = Item;
    break;
  }
  case Meaning::ChainFuture: {
    ValueId Next = Values.fresh({Op::Object});
    record(Event::FutureDone, Loc, Next, C.name()).Argument =
        valueOf(C.argument(0));
    return Next;
  }
  case Meaning::Allreduce:
    record(Event::Allreduce, Loc,
           isPlainSum(Subject, C) ? TrueValue : UnknownValue, C.name());
    break;
  case Meaning::Scale:
    // No constant is the world size.
    if (const Expr *Factor = C.operand(1);
        Factor && !asWritten(Factor)->isEvaluatable(TU.AST))
      record(Event::Scaling, Loc);
    break;
  default:
    break;
  }
  return std::nullopt;
}

void Interpreter::hookConstruction(const CallView &C, const CallRule &Rule,
                                   ValueId Built) {
  SourceLocation Loc = C.nameLocation();
  if (Rule.Means == Meaning::Reducer) {
    record(Event::ReducerBuilt, Loc, Built);
  } else if (Rule.Means == Meaning::PythonCommHook) {
    record(Event::PythonCommHook, Loc, valueOf(C.argument(1)));
  } else if (Rule.Means == Meaning::Future) {
    const Expr *Devices = C.argument(1);
    bool HasDevices = Devices && !isa<CXXDefaultArgExpr>(Devices) &&
                      valueOf(Devices) != Values.make(Op::List);
    record(Event::FutureBuilt, Loc, Built).Argument =
        HasDevices ? TrueValue : FalseValue;
  }
}

static bool soundsLikeAttachingHook(StringRef Name) {
  std::string Lower = Name.lower();
  return StringRef(Lower).contains("hook") &&
         llvm::any_of(ArrayRef<StringRef>{"add", "register", "set", "attach",
                                          "install", "insert", "push"},
                      [&](StringRef Verb) {
                        return StringRef(Lower).ltrim('_').starts_with(Verb);
                      });
}

void Interpreter::noteProjectHook(const CallView &C,
                                  const FunctionDecl &Callee) {
  if (!Callee.getIdentifier())
    return;
  bool IsConfigured = llvm::any_of(TU.Options.Gpu.HookNames, [&](auto &Name) {
    return namesEntity(Name, plainName(Callee));
  });
  if (!IsConfigured &&
      !(TU.isProject(Callee) && soundsLikeAttachingHook(Callee.getName())))
    return;

  bool IsTyped = false;
  for (auto [Parameter, Argument] :
       llvm::zip(Callee.parameters(), C.Arguments)) {
    QualType Type = Parameter->getType();
    TypeKind Is = Api.kindOf(Api.pointee(Type));
    bool IsCallable = Is == TypeKind::Function ||
                      Api.pointee(Type)->isFunctionType() ||
                      Values[valueOf(Argument)].Is == Op::Callable;
    // A Python object may be the user's own callable, or the hook's owner.
    bool MayBeHook =
        IsCallable || (!IsTyped && Is == TypeKind::Any) ||
        (IsConfigured && Argument == C.Arguments.back() && !IsTyped);
    if (MayBeHook && Api.mentionsErased(Type)) {
      record(Event::ErasedHook, C.nameLocation(), UnknownValue,
             Callee.getName())
          .Detail = Symbol(TU.spell(Type));
      return;
    }
    IsTyped |= IsCallable;
  }
  if (IsTyped)
    record(Event::TypedHook, C.nameLocation(), UnknownValue, Callee.getName());
}

} // namespace torch_tidy
