#include "lib/link/ScriptRules.h"
#include "lib/support/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

/// The methods that the source given to define() declares.
static Candidates definedBy(const Candidates &Source) {
  std::optional<Symbol> Text = onlyString(Source);
  if (!Text)
    return {{Candidate::Prefix}};
  Candidates Names;
  for (StringRef Line : split(Text->text(), '\n'))
    if (Line = Line.ltrim(); Line.consume_front("def "))
      Names.push_back(
          {Candidate::String, Symbol(Line.split('(').first.trim())});
  return Names;
}

AddedNames::AddedNames(const Project &Code, const Models &Bound) {
  Evaluator Values(Code, Bound);
  for (In<Event> Added : Code.events(Event::KeyAdded))
    for (const Candidate &Dict :
         Values.evaluateAnywhere(Added->Subject, *Added.F))
      Extended.insert(Dict.Callee);
  for (const Function *F : Code.functions())
    for (const Registration &Made : F->Registrations) {
      if (Made.Member != MemberKind::ScriptName)
        continue;
      for (const Frame *Where : Code.contexts(*F)) {
        Candidates Added = Values.evaluate(Made.Name, *Where);
        if (Made.Is != Registration::Register)
          Added = definedBy(Added);
        for (const Candidate &Owner : Values.evaluateModule(Made.Owner, *Where))
          if (Owner.Is != Candidate::Object && Owner.Is != Candidate::Empty)
            merge(Names[Owner.definition()], Added);
      }
    }
}

bool AddedNames::mayHave(const Definition &Module, StringRef Name) const {
  auto Matches = [&](const Candidate &Added) {
    if (Added.Is == Candidate::String)
      return Added.Text.text() == Name;
    return Added.Is != Candidate::Prefix || Name.starts_with(Added.Text.text());
  };
  return any_of(Names.lookup(&Module), Matches) ||
         any_of(Names.lookup(nullptr), Matches);
}

namespace {

/// One name, looked up on one module.
class NameLookup {
public:
  NameLookup(Evaluator &Values, const Candidate &Module, StringRef Name)
      : Values(Values), Module(Module), Class(*Module.definition()), Name(Name),
        Path(Module.Path.empty() ? Name.str()
                                 : text("{0}.{1}", Module.Path, Name)) {}

  Step attribute() const;
  Step method() const;
  Step assign(const Candidates &Given) const;

private:
  bool isPreserved() const;
  Step found(Candidate::Kind Is) const;
  Step absent(StringRef What, uint8_t Throws, std::string Advice) const;
  Step frozenAway(StringRef What, uint8_t Throws) const;
  std::string adviceForAttribute() const;
  std::string adviceForMethod() const;

  Evaluator &Values;
  const Candidate &Module;
  const Definition &Class;
  StringRef Name;
  Symbol Path;
};

bool NameLookup::isPreserved() const {
  return any_of(*Module.Items, [&](const ListItem &Kept) {
    std::optional<Symbol> Known = onlyString(Kept.Item);
    return !Known || Known->text().split('.').first == Name;
  });
}

Step NameLookup::found(Candidate::Kind Is) const {
  Candidate Member = doubt();
  Member.Is = Is;
  Member.Text = Symbol(text("'{0}'", Path));
  Member.Model = Module.Model;
  Member.Path = Path;
  Member.BoundAs = Module.BoundAs;
  return {Module.Model, {Member}, std::nullopt, /*IsProved=*/true, Path};
}

Step NameLookup::absent(StringRef What, uint8_t Throws,
                        std::string Advice) const {
  const AddedNames *Added = Values.Assumed.Added;
  if (!Added || Added->mayHave(Class, Name) ||
      Class.Is == Definition::Interface)
    return unknownStep(Module.Model);
  return {Module.Model,
          {},
          Fault{Fault::UnknownMember, Throws,
                Module.Path.empty() ? "" : text("'{0}' of ", Module.Path),
                text(" has no {0} '{1}'", What, Name), std::move(Advice)}};
}

Step NameLookup::frozenAway(StringRef What, uint8_t Throws) const {
  Step Result = absent(
      What, Throws,
      text("freezing drops it; preserve it with freeze(module, {{\"{0}\"})",
           Name));
  if (Result.Failure)
    Result.Failure->After.insert(0, ", once frozen,");
  return Result;
}

template <typename Members>
std::string nearestAmong(StringRef Name, const Members &All, StringRef What) {
  std::vector<std::string> Names;
  for (const auto &Member : All)
    if (!isBookkeeping(Member.Name))
      Names.push_back(Member.Name);
  if (std::optional<std::string> Nearest = nearestName(Name, Names))
    return text("did you mean '{0}'?", *Nearest);
  constexpr size_t MostListed = 8;
  if (Names.empty())
    return text("it has no {0} at all; tracing and freezing drop them", What);
  if (size_t Count = Names.size(); Count > MostListed) {
    Names.resize(MostListed);
    Names.push_back(text("{0} more", Count - MostListed));
  }
  return text("its {0} are {1}", What, listInProse(Names));
}

std::string NameLookup::adviceForAttribute() const {
  if (Class.findMethod(Name))
    return text("'{0}' is a method: call it with run_method(\"{0}\", ...)",
                Name);
  auto [Child, Rest] = Name.split('.');
  if (!Rest.empty() && Class.findAttribute(Child))
    return text("a name is not a path: write attr(\"{0}\").toModule()"
                ".attr(\"{1}\")",
                Child, Rest);
  return nearestAmong(Name, Class.Attributes, "attributes");
}

std::string NameLookup::adviceForMethod() const {
  if (const Attribute *Other = Class.findAttribute(Name))
    return Other->Is == Attribute::Submodule
               ? text("'{0}' is a submodule: write attr(\"{0}\").toModule()"
                      ".forward(...)",
                      Name)
               : text("'{0}' is an attribute: read it with attr(\"{0}\")",
                      Name);
  return nearestAmong(Name, Class.Methods, "methods");
}

Step NameLookup::attribute() const {
  const Attribute *Known = Class.findAttribute(Name);
  if (!Known)
    return absent("attribute", AttributeError, adviceForAttribute());
  if (Module.has(Candidate::Frozen) && Known->Is != Attribute::Constant) {
    // Freezing keeps whatever a method may change in place.
    bool IsImmutable = is_contained(
        {Type::Int, Type::Float, Type::Bool, Type::String}, Known->Holds.Is);
    if (!isPreserved() && IsImmutable && !Known->IsAssigned)
      return frozenAway("attribute", AttributeError);
    if (!isPreserved() || Known->Is == Attribute::Submodule)
      return unknownStep(Module.Model);
  }
  Step Result = found(Candidate::Script);
  Result.Result[0].Holds = &Known->Holds;
  return Result;
}

Step NameLookup::method() const {
  const Method *Known = Class.findMethod(Name);
  if (!Known)
    return absent("method", TorchError, adviceForMethod());
  if (Module.has(Candidate::Frozen) && Name != "forward" && !isPreserved())
    return frozenAway("method", TorchError);
  Step Result = found(Candidate::Method);
  Result.Result[0].Callee = Known;
  Result.Result[0].Number = Class.HasForwardHooks;
  return Result;
}

Step NameLookup::assign(const Candidates &Given) const {
  Step Result = attribute();
  if (Result.Failure)
    Result.Failure->Throws = TorchError;
  if (!Result.IsProved)
    return Result;
  const Attribute &Target = *Class.findAttribute(Name);
  const BoundModel &Model = *Module.Model;
  Fit Fits = acceptsAll(Model, Target.Holds, Given, Use::Attribute);
  Result.IsProved = Fits == Fit::Always;
  Fault Rejected{Fault::CallMismatch, TorchError, text("'{0}' of ", Path)};
  if (Target.Is == Attribute::Constant) {
    Rejected.After = " is a constant, so setattr() throws";
    Rejected.Advice = "export the model with it as an ordinary attribute, not "
                      "Final or in __constants__";
  } else if (Fits == Fit::Never) {
    Rejected.After =
        text(" is {0}, so setattr() rejects {1}", describe(Model, Target.Holds),
             describe(Model, *Given.front().Holds));
  } else {
    return Result;
  }
  return {&Model, {}, Rejected, false, Path};
}

} // namespace

static Candidate answer(bool Yes) {
  return {Candidate::Bool, Symbol(), Yes, 0, Chance::Possible, true};
}

static Step lookUp(Evaluator &Values, const Value &Term, const Frame &Where,
                   const Candidate &Module, const Candidate &Name) {
  // Properties do not survive saving as properties.
  if (!Module.definition() || Name.Is != Candidate::String ||
      Term.Is == Op::Property)
    return unknownStep(Module.Model);
  NameLookup Member(Values, Module, Name.Text.text());
  if (Term.Is == Op::SetAttribute)
    return Member.assign(Values.evaluate(Term.C, Where));
  Step Result = Term.Is == Op::Method || Term.Is == Op::FindMethod
                    ? Member.method()
                    : Member.attribute();
  if (Term.Is == Op::HasAttribute && (Result.IsProved || Result.Failure))
    Result.Result = {answer(Result.IsProved)};
  bool Copes =
      Term.Is == Op::HasAttribute || Term.Is == Op::AttributeOr ||
      (Term.Is == Op::FindMethod && Where.F.Accesses[Term.Number].IsProbe);
  if (!Result.Failure || !Copes)
    return Result;
  if (Term.Is == Op::AttributeOr)
    Result.Result = Values.evaluate(Term.C, Where);
  for (Candidate &Default : Result.Result)
    if (Term.Is == Op::AttributeOr && Default.Is == Candidate::Script &&
        !Default.Model) {
      Default.Model = Module.Model;
      Default.Text =
          Symbol(text("the default for the absent '{0}'", Name.Text));
    }
  if (Term.Is == Op::FindMethod)
    Result.Result = {
        {Candidate::Empty, Symbol(), 0, 0, Chance::Possible, true}};
  Result.Failure.reset();
  Result.IsProved = true;
  return Result;
}

static Step freeze(Candidate Module, const Candidates &Preserved) {
  if (!Module.definition())
    return {nullptr, {Module}};
  auto Kept = std::make_shared<std::vector<ListItem>>();
  for (const Candidate &Names : Preserved) {
    if (Names.Is == Candidate::List)
      append_range(*Kept, *Names.Items);
    if (Names.Is != Candidate::Empty &&
        (Names.Is != Candidate::List || Names.has(Candidate::Open)))
      Kept->emplace_back();
  }
  Module.Flags |= Candidate::Frozen;
  Module.Items = std::move(Kept);
  return {Module.Model, {Module}};
}

/// The answer to isTensor(), contains() or size(), where the type gives it.
static Candidates inquire(const Value &Term, const Candidate &Subject,
                          const Candidate &Key) {
  Candidate Count{Candidate::Integer};
  Count.AboutModel = Subject.AboutModel;
  if (Subject.Is == Candidate::List) {
    Count.Number = Subject.Items->size();
    return {Subject.has(Candidate::Open) ? Candidate() : Count};
  }
  if (Subject.Is != Candidate::Script || !Subject.Model)
    return {Term.Is == Op::Size && !Subject.AboutModel ? Candidate() : doubt()};
  if (Term.Is == Op::Is) {
    Fit Fits = hasType(*Subject.Model, *Subject.Holds, Term.Text.text());
    if (Fits != Fit::Maybe)
      return {answer(Fits == Fit::Always)};
    if (Subject.Holds->Is != Type::Optional)
      return {doubt()};
    // A method may never give None in fact, but it surely gives something.
    Fit WhenSet =
        hasType(*Subject.Model, Subject.Holds->Arguments[0], Term.Text.text());
    if (WhenSet == Fit::Maybe)
      return {doubt()};
    return Candidates{answer(WhenSet == Fit::Always), doubt()};
  }
  if (Term.Is == Op::Contains)
    return {element(Subject, Key).Failure ? answer(false) : doubt()};
  auto Elements = tupleElements(Subject);
  Count.Number = Elements ? Elements->size() : 0;
  return {Elements ? Count : doubt()};
}

SmallVector<Step, 1> takeSteps(Evaluator &Values, const Value &Term,
                               const Frame &Where) {
  bool IsOnModule = !is_contained(
      {Op::Invoke, Op::Convert, Op::Is, Op::Element, Op::Contains, Op::Size},
      Term.Is);
  SmallVector<Step, 1> Steps;
  for (const Candidate &Subject : IsOnModule
                                      ? Values.evaluateModule(Term.A, Where)
                                      : Values.evaluate(Term.A, Where)) {
    if (Subject.Place)
      Values.Bound.markUsed(*Subject.Place);
    // Whatever is done to nothing fails, and not for the model's sake.
    bool IsUnset = Subject.Is == Candidate::Script && !Subject.Model &&
                   Subject.Holds->Is == Type::None;
    if (Subject.Is == Candidate::Empty || (IsUnset && Term.Is == Op::Convert))
      continue;
    if (Term.Is == Op::Invoke) {
      Steps.push_back(invoke(Values, Term, Where, Subject));
    } else if (Term.Is == Op::Convert) {
      Steps.push_back(convert(Values.Bound, Subject, Term.Text,
                              Where.F.Accesses[Term.Number].Spelling));
    } else if (Term.Is == Op::Frozen) {
      Steps.push_back(freeze(Subject, Values.evaluate(Term.B, Where)));
    } else {
      for (const Candidate &Key : Values.evaluate(Term.B, Where))
        Steps.push_back(IsOnModule ? lookUp(Values, Term, Where, Subject, Key)
                        : Term.Is == Op::Element
                            ? element(Subject, Key)
                            : Step{nullptr, inquire(Term, Subject, Key)});
    }
  }
  return Steps;
}

} // namespace torch_tidy
