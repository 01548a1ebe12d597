#include "checks/support/CheckContext.h"
#include "checks/support/Provenance.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// Follows one parameter of an entry point, taking it to be a subclass.
class SubclassWalk {
public:
  SubclassWalk(CheckContext &Context, const Function &Entry, int64_t Parameter)
      : Code(Context.Code), Entry(Code.alone(Entry)), Parameter(Parameter),
        Values(Code, Context.Bound, world()) {}

  /// The first unguarded access to its memory, and the frame of that.
  std::pair<const Event *, const Frame *> find() { return findIn(Entry, 0); }

private:
  World world() {
    World Assumed;
    Assumed.IsSubclass = [this](ValueId Id, const Frame &Where) {
      return isSubclass(Id, Where);
    };
    return Assumed;
  }
  bool isSubclass(ValueId Id, const Frame &Start);
  bool isGuarded(const Site &At, const Frame &Where);
  std::pair<const Event *, const Frame *> findIn(const Frame &Where,
                                                 unsigned Depth);

  const Project &Code;
  const Frame &Entry;
  int64_t Parameter;
  Evaluator Values;
  std::set<std::pair<const Function *, std::string>> Visited;
};

bool SubclassWalk::isSubclass(ValueId Id, const Frame &Start) {
  return traceBack(Code, Id, Start, [&](const Value &Term, const Frame &Where) {
    if (Term.Is == Op::Parameter && &Where == &Entry)
      return Term.Number == Parameter ? Trace::Found : Trace::Stop;
    bool IsRuledOut = Term.Is == Op::When &&
                      Values.truth(Term.A, Where).Holds == Chance::Never;
    bool IsMember = Term.Is == Op::Stored && !(Term.Number & SealedStorage);
    return IsRuledOut || IsMember || Term.Is == Op::Derived ? Trace::Stop
                                                            : Trace::Continue;
  });
}

bool SubclassWalk::isGuarded(const Site &At, const Frame &Where) {
  const Function &F = Where.F;
  if (Values.truth(At.Guard, Where).Holds == Chance::Never)
    return true;
  // A loop that tests each tensor of a list has tested this one.
  auto TestsInLoop = [&](const Event &Test, const Frame &In) {
    return Test.At.InLoop && isSubclass(Test.Subject, In);
  };
  for (const Event &Test : F.events(Event::SubclassTest))
    if (F.precedes(Test.At, At) && TestsInLoop(Test, Where))
      return true;
  // A helper that throws on a subclass is a guard too.
  for (const Call &Made : F.Calls)
    for (const Function *Callee : Code.callees(Made)) {
      if (Made.Is == Call::Mention || !F.precedes(Made.At, At) ||
          !(Made.At.InLoop || implies(F.Values, At.Guard, Made.At.Guard)))
        continue;
      const Frame &Inner = Code.enter(Where, Made, *Callee);
      if (Values.truth(Callee->Returns, Inner).Holds == Chance::Never ||
          any_of(Callee->events(Event::SubclassTest),
                 [&](const Event &Test) { return TestsInLoop(Test, Inner); }))
        return true;
    }
  return false;
}

std::pair<const Event *, const Frame *> SubclassWalk::findIn(const Frame &Where,
                                                             unsigned Depth) {
  constexpr unsigned MaxDepth = 12;
  for (const Event &Raw : Where.F.events(Event::RawAccess))
    if (isSubclass(Raw.Subject, Where) && !isGuarded(Raw.At, Where))
      return {&Raw, &Where};
  for (const Call &Made : Where.F.Calls) {
    std::string Carries;
    for (ValueId Argument : Made.Arguments)
      Carries += isSubclass(Argument, Where) ? '1' : '0';
    for (const Function *Callee : Code.callees(Made)) {
      // A lambda, such as AT_DISPATCH makes, may have captured it.
      bool MayGetIt = StringRef(Carries).contains('1') ||
                      Callee->Header.Is == FunctionHeader::Lambda;
      if (!MayGetIt || Depth == MaxDepth || isGuarded(Made.At, Where) ||
          !Visited.emplace(Callee, Carries).second)
        continue;
      if (auto Found = findIn(Code.enter(Where, Made, *Callee), Depth + 1);
          Found.first)
        return Found;
    }
  }
  return {};
}

} // namespace

/// The dispatcher deals with a subclass before it calls a back end's kernel.
static bool seesSubclasses(StringRef Key) {
  return Key.starts_with("Composite") || Key.starts_with("Autograd") ||
         Key.starts_with("Autocast") || Key == "CatchAll" || Key == "Undefined";
}

static bool isBackEndKernel(const Project &Code, In<Event> Operator) {
  const Value &Key = (*Operator.F)[Operator->Argument];
  if (Key.Is != Op::Empty)
    return Key.Is != Op::String || !seesSubclasses(Key.Text.text());
  // TORCH_LIBRARY_IMPL names its key in the global that runs the block.
  SmallVector<const Function *> Outer{Operator.F};
  for (size_t Next = 0; Next < Outer.size(); ++Next)
    for (In<Call> Made : Code.callers(*Outer[Next]))
      if (!is_contained(Outer, Made.F))
        Outer.push_back(Made.F);
  return any_of(Outer, [](const Function *F) {
    return F->Header.Is == FunctionHeader::Initializer &&
           any_of(F->events(Event::DispatchKey), [](const Event &Named) {
             return !seesSubclasses(Named.Text.text());
           });
  });
}

static void checkEntryPoint(CheckContext &Context, In<Event> Exported) {
  for (const Candidate &Callee :
       Context.Values.evaluateAnywhere(Exported->Subject, *Exported.F))
    for (const Function *Entry : Context.Code.definitions(Callee.Text))
      for (auto [Index, Parameter] : enumerate(Entry->Header.Parameters)) {
        auto [Raw, Where] = SubclassWalk(Context, *Entry, Index).find();
        if (!Raw)
          continue;
        Finding &Report = Context.report(
            *Exported.F, Exported->At,
            text("'{0}' lets a tensor subclass passed as '{1}' reach {2}(), "
                 "where a DTensor or the like has no memory",
                 Exported->Text, Parameter, Raw->Text));
        noteCallers(Report, *Where);
        Report.Notes.push_back(
            {Raw->At.Where, "its memory is taken here", true});
        Report.note(text("register the function for a back end with "
                         "TORCH_LIBRARY_IMPL, or begin it with "
                         "TORCH_CHECK(!at::isTensorSubclassLike({0}))",
                         Parameter));
        return;
      }
}

void checks::unguardedTensorSubclass(CheckContext &Context) {
  const Project &Code = Context.Code;
  for (In<Event> Exported : Code.events(Event::Export))
    checkEntryPoint(Context, Exported);
  for (In<Event> Operator : Code.events(Event::Operator))
    if (!isBackEndKernel(Code, Operator))
      checkEntryPoint(Context, Operator);

  constexpr StringLiteral Flatten = "__tensor_flatten__",
                          Unflatten = "__tensor_unflatten__";
  ArrayRef<In<Event>> Methods = Code.events(Event::BoundMethod);
  for (In<Event> Bound : Methods) {
    if (Bound->Text.text() != Flatten && Bound->Text.text() != Unflatten)
      continue;
    StringRef Partner = Bound->Text.text() == Flatten ? Unflatten : Flatten;
    if (none_of(Methods, [&](In<Event> Other) {
          return Other->Text.text() == Partner &&
                 Code.isA(Bound->Detail, Other->Detail);
        }))
      Context
          .report(*Bound.F, Bound->At,
                  text("{0} binds {1} but not {2}, so tracing takes it for a "
                       "plain tensor",
                       Code.className(Bound->Detail), Bound->Text, Partner))
          .note(text("bind {0} too", Partner));
  }
}

} // namespace torch_tidy
