/// \file
/// Finds the accesses that are already in good form: probes, and the typed
/// boundaries where a script module's name is spelt once and given a type.

#include "lib/analysis/Interpreter.h"

using namespace clang;

namespace torch_tidy {

void Interpreter::noteWork(const Expr &E) {
  // Assertions and logging come from macros.
  DoesWork |= !E.getExprLoc().isMacroID();
}

void Interpreter::markProbes() {
  for (Access &Made : Result.Accesses) {
    Op Is = Values[Made.Result].Is;
    bool IsChecked =
        Tested.contains(Made.Result) || !Dereferenced.contains(Made.Result);
    if (Is == Op::Downcast)
      Made.IsProbe = IsChecked;
    else if (Is == Op::Lookup || Is == Op::FindMethod)
      Made.IsProbe &= IsChecked;
  }
}

static bool spellsName(Op Is) {
  return llvm::is_contained({Op::Attribute, Op::AttributeOr, Op::SetAttribute,
                             Op::Method, Op::FindMethod, Op::Property},
                            Is);
}

/// The values that \p Start is a form of. With \p ThroughCalls, also those that
/// went into a call that made it, such as make_tuple.
static llvm::DenseSet<ValueId> sourcesOf(const ValueTable &Values,
                                         ValueId Start, bool ThroughCalls) {
  llvm::DenseSet<ValueId> Seen;
  SmallVector<ValueId> Pending{Start};
  while (!Pending.empty()) {
    ValueId Id = Pending.pop_back_val();
    if (!Seen.insert(Id).second)
      continue;
    Value Term = Values[Id];
    if (Term.Is == Op::When)
      Pending.push_back(Term.B);
    else if (Term.Is == Op::Either ||
             (ThroughCalls &&
              llvm::is_contained({Op::Derived, Op::Append, Op::Carried},
                                 Term.Is)))
      Pending.append({Term.A, Term.B});
    else if (spellsName(Term.Is) ||
             llvm::is_contained({Op::Convert, Op::Element, Op::Invoke,
                                 Op::Named, Op::Boxed, Op::Reshaped},
                                Term.Is))
      Pending.push_back(Term.A);
  }
  return Seen;
}

void Interpreter::markBoundaries() {
  if (Result.Accesses.empty())
    return;
  // A member stands for the last name on the path, and covers those before it.
  auto Mark = [&](const llvm::DenseSet<ValueId> &Sources, const NamedDecl &By) {
    SmallVector<Access *> Names;
    for (ValueId Id : Sources)
      if (spellsName(Values[Id].Is))
        Names.push_back(accessOf(Id));
    for (Access *Name : Names) {
      bool IsOutermost = llvm::none_of(Names, [&](const Access *Other) {
        return Other != Name &&
               sourcesOf(Values, Other->Result, false).contains(Name->Result);
      });
      if (Name->Boundary.empty() || (IsOutermost && !Name->BoundaryIsForName)) {
        Name->Boundary = Symbol(plainName(By));
        Name->BoundaryIsForName = IsOutermost;
      }
    }
  };
  for (auto [Member, Item] : TypedStores)
    Mark(sourcesOf(Values, Item, /*ThroughCalls=*/false), *Member);

  const auto *Own = dyn_cast<FunctionDecl>(&Subject);
  const auto *Method = dyn_cast<CXXMethodDecl>(&Subject);
  if (!Own || DoesWork || Own->isMain() || isa<CXXConstructorDecl>(Own) ||
      (Method && Method->getParent()->isLambda()) ||
      Api.mentionsErased(Own->getType()))
    return;
  auto Last = llvm::find_if(llvm::reverse(Result.Accesses), [&](auto &Made) {
    return spellsName(Values[Made.Result].Is) && !Made.IsProbe;
  });
  if (Last == Result.Accesses.rend() || Last->At.InLoop)
    return;
  llvm::DenseSet<ValueId> Path = sourcesOf(Values, Last->Result, false);
  for (const Access &Other : Result.Accesses)
    if (spellsName(Values[Other.Result].Is) && !Other.IsProbe &&
        !Path.contains(Other.Result))
      return;

  // It must hand the result on, unless the call is made for its effect.
  bool HandsOn = false;
  for (ValueId Output : llvm::concat<const ValueId>(ArrayRef(Result.Result),
                                                    ArrayRef(Result.Outputs)))
    HandsOn |= sourcesOf(Values, Output, true).contains(Last->Result);
  for (auto [Member, Item] : TypedStores)
    HandsOn |= !Own->getReturnType()->isVoidType() &&
               sourcesOf(Values, Item, true).contains(Last->Result);
  Op Final = Values[Result.Accesses.back().Result].Is;
  if (HandsOn || (Own->getReturnType()->isVoidType() &&
                  (Final == Op::Invoke || Final == Op::SetAttribute)))
    Mark(Path, *Own);
}

} // namespace torch_tidy
