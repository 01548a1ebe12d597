#include "lib/link/Evaluator.h"
#include "lib/link/Layouts.h"
#include "lib/link/ScriptRules.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torch_tidy {

/// These bound the stack and the memory; past the first, a value is unknown.
constexpr unsigned MaxDepth = 400;
constexpr size_t MaxRemembered = 200'000;
constexpr size_t MaxListLength = 256;

Candidates Evaluator::evaluate(ValueId Id, const Frame &Where) {
  const Value &Term = Where.F[Id];
  if (Id <= FalseValue)
    return compute(Term, Where);
  if (Depth == 0 && Known.size() > MaxRemembered)
    Known.clear();
  Point Key{&Where, Id};
  if (auto Entry = Known.find(Key); Entry != Known.end())
    return Entry->second;
  if (Depth >= MaxDepth || !InProgress.insert(Key).second)
    return {doubt()};
  SaveAndRestore Deeper(Depth, Depth + 1);
  Candidates Result = compute(Term, Where);
  InProgress.erase(Key);
  Known[Key] = Result;
  if (SawPending)
    Provisional.push_back(Key);
  return Result;
}

Truth Evaluator::reach(const Site &At, const Frame &Where) {
  Truth Own = truth(At.Guard, Where);
  return Where.Via ? Own && reach(Where.Via->At, *Where.Caller) : Own;
}

Candidates Evaluator::evaluateAnywhere(ValueId Id, const Function &F) {
  Candidates Result;
  for (const Frame *Where : Code.contexts(F))
    merge(Result, evaluate(Id, *Where));
  return Result;
}

static Candidate concatenate(const Candidate &A, const Candidate &B) {
  if (A.Is != Candidate::String)
    return {Candidate::Prefix, A.Is == Candidate::Prefix ? A.Text : Symbol()};
  if (B.Is != Candidate::String && B.Is != Candidate::Prefix)
    return {Candidate::Prefix, A.Text};
  return {B.Is, Symbol(A.Text.str() + B.Text.str())};
}

static bool namesGpu(const Candidate &Device) {
  if (Device.Is != Candidate::String && Device.Is != Candidate::Prefix)
    return true;
  StringRef Kind = Device.Text.text().split(':').first;
  return Kind.empty() || is_contained({"cuda", "hip", "mps", "xpu"}, Kind);
}

Candidates Evaluator::append(const Value &Term, const Frame &Where) {
  ListItem Added{evaluate(Term.C, Where), evaluate(Term.B, Where)};
  Candidates Result;
  for (Candidate List : evaluate(Term.A, Where)) {
    std::vector<ListItem> Items;
    if (List.Is == Candidate::List && List.Items->size() < MaxListLength)
      Items = *List.Items;
    else
      List = {Candidate::List, Symbol(), 0, Candidate::Open, List.Likely};
    Items.push_back(Added);
    List.Items = std::make_shared<std::vector<ListItem>>(std::move(Items));
    merge(Result, List);
  }
  return Result;
}

Candidates Evaluator::box(const Value &Term, const Frame &Where) {
  Candidate Boxed{Candidate::Script};
  Boxed.Holds = Bound.intern(Term.Text);
  if (Boxed.Holds->Is == Type::String) {
    Boxed.Text = onlyString(evaluate(Term.A, Where)).value_or(Symbol());
  } else if (Boxed.Holds->Is == Type::Dict &&
             all_of(evaluate(Term.A, Where), [](const Candidate &Held) {
               return Held.Is == Candidate::List && !Held.Items->empty();
             })) {
    Boxed.Flags = Candidate::Filled;
  } else if (Boxed.Holds->Is == Type::Optional &&
             all_of(evaluate(Term.A, Where), [](const Candidate &Held) {
               return Held.Is == Candidate::Empty;
             })) {
    Boxed.Holds = Bound.intern(Type{Type::None});
  }
  return {Boxed};
}

Candidates Evaluator::dictionary(const Value &Term, const Frame &Where) {
  uint8_t Flags = 0;
  if (truth(Term.B, Where).Holds != Chance::Never)
    Flags |= Candidate::Recursive;
  if (Term.C == TrueValue)
    Flags |= Candidate::Container;
  Candidates Result;
  Candidates Owners = evaluate(Term.A, Where);
  erase_if(Owners, [](auto &Owner) { return Owner.Is == Candidate::Empty; });
  if (Owners.empty())
    Owners.emplace_back();
  for (Candidate Owner : Owners) {
    // The static class may say more than a base class's `this` does.
    if (Owner.Is != Candidate::Object ||
        (!Owner.has(Candidate::Exact) && Code.isA(Term.Text, Owner.Text)))
      Owner = {Candidate::Object, Term.Text};
    Owner.Is = Candidate::Dictionary;
    Owner.Path = Term.Text;
    Owner.Number = Term.Number;
    Owner.Flags |= Flags;
    merge(Result, Owner);
  }
  return Result;
}

Candidates Evaluator::lookUp(const Value &Term, const Frame &Where) {
  if (!Assumed.Modules)
    return {doubt()};
  bool IsProbe = Where.F.Accesses[Term.Number].IsProbe;
  Candidates Result;
  for (const Candidate &Key : evaluate(Term.B, Where))
    for (const Candidate &Owner : evaluate(Term.A, Where)) {
      Resolution Member = Assumed.Modules->resolve(Owner, Key);
      Candidate Miss = doubt();
      Miss.Is = Member.Is == Resolution::Absent ? Candidate::Empty : Miss.Is;
      merge(Result, IsProbe ? Candidates{Miss} : Member.Items);
    }
  return Result;
}

Candidates Evaluator::compute(const Value &Term, const Frame &Where) {
  auto A = [&] { return evaluate(Term.A, Where); };
  auto B = [&] { return evaluate(Term.B, Where); };
  auto Only = [&](Candidate::Kind Is, int64_t Number = 0) {
    return Candidates{{Is, Term.Text, Number}};
  };
  Candidates Result;
  switch (Term.Is) {
  case Op::True:
  case Op::False:
    return Only(Candidate::Bool, Term.Is == Op::True);
  case Op::Empty:
    return Only(Candidate::Empty);
  case Op::Integer:
    return Only(Candidate::Integer, Term.Number);
  case Op::String:
    return Only(Candidate::String);
  case Op::Self:
    return Only(Candidate::Object);
  case Op::Callable:
    return Only(Candidate::Callable);
  case Op::Concat:
    return forEachPair(A(), B(), concatenate);
  case Op::Equal:
  case Op::Less:
    return compare(Term, Where);
  case Op::Derived:
    return {derivedFrom({derivedFrom(A()), derivedFrom(B())})};

  case Op::Not:
  case Op::And:
  case Op::Or:
  case Op::Branch:
  case Op::Asserted:
  case Op::Completes:
  case Op::GpuAvailable:
  case Op::OnGpu:
  case Op::IsSubclass:
    return candidatesOf(decide(Term, Where));
  case Op::Either:
  case Op::Carried:
    Result = A();
    // A loop that leaves it alone adds nothing.
    if (&Where.F[Term.B] != &Term)
      merge(Result, B());
    return Result;
  case Op::When:
    if (Truth Taken = truth(Term.A, Where); Taken.Holds != Chance::Never)
      for (Candidate Held : B()) {
        Held.Likely = std::min(Held.Likely, Taken.Holds);
        // A plain value that a probe chose stands for the probe's answer.
        Held.AboutModel |= Taken.AboutModel &&
                           is_contained({Candidate::Unknown, Candidate::Empty,
                                         Candidate::Bool, Candidate::Integer,
                                         Candidate::String, Candidate::List},
                                        Held.Is);
        merge(Result, Held);
      }
    return Result;

  case Op::Parameter:
    return parameter(Term, Where);
  case Op::Stored:
    return storage(Term);
  case Op::Named:
    return bindBySource(bindByName(Term.Text, A()), Where.F);
  case Op::Loaded:
    return bindBySource(Only(Candidate::External), Where.F);
  case Op::Returned:
  case Op::Written:
    return returned(Term, Where);
  case Op::Object:
  case Op::Tensor:
  case Op::Reshaped:
    Result = Only(Candidate::Object);
    Result[0].Flags = Candidate::Exact;
    Result[0].Id = ObjectId::of(Term, Where);
    return Result;

  case Op::Boxed:
    return box(Term, Where);
  case Op::List:
    Result = Only(Candidate::List);
    Result[0].Items = std::make_shared<std::vector<ListItem>>();
    return Result;
  case Op::Append:
    return append(Term, Where);
  case Op::Frozen:
  case Op::Attribute:
  case Op::AttributeOr:
  case Op::SetAttribute:
  case Op::HasAttribute:
  case Op::Method:
  case Op::FindMethod:
  case Op::Property:
  case Op::Invoke:
  case Op::Convert:
  case Op::Is:
  case Op::Element:
  case Op::Contains:
  case Op::Size:
    for (const Step &Taken : takeSteps(*this, Term, Where))
      merge(Result, Taken.Result);
    return Result;

  case Op::Dictionary:
    return dictionary(Term, Where);
  case Op::Lookup:
    return lookUp(Term, Where);
  case Op::HeldAs:
    Result = A();
    for (Candidate &Module : Result)
      Module.Path = Term.Text;
    return Result;
  case Op::Downcast:
  case Op::ExactCast:
  case Op::IsInstance:
    return {doubt()};
  case Op::Accessor:
    return evaluate(Term.C, Where);

  case Op::Python:
    return Only(Candidate::Python);
  case Op::Import:
  case Op::PythonAttribute:
    return forEachPair(
        Term.Is == Op::Import ? Only(Candidate::Python) : A(),
        Term.Is == Op::Import ? A() : B(), [](auto &Owner, auto &Name) {
          Candidate Member;
          if (Owner.Is == Candidate::Python && Owner.Text.empty() &&
              Name.Is == Candidate::String) {
            Member.Is = Candidate::Python;
            Member.Path =
                Owner.Path.empty()
                    ? Name.Text
                    : Symbol(Owner.Path.str() + "." + Name.Text.str());
          }
          return Member;
        });
  case Op::GpuDevice:
    for (const Candidate &Name : A())
      merge(Result, namesGpu(Name) ? Candidate{Candidate::Gpu} : Name);
    return Result;
  case Op::GraphStep:
  case Op::TypeOf:
  case Op::Unknown:
    break;
  }
  return {Candidate()};
}

} // namespace torch_tidy
