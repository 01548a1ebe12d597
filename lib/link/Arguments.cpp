/// \file
/// Whether a method of a model takes the arguments of a call.

#include "lib/link/ScriptRules.h"
#include "lib/support/Text.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace torch_tidy {

Fit acceptsAll(const BoundModel &Model, const Type &Declared,
               const Candidates &Given, Use As) {
  std::optional<Fit> Agreed;
  for (const Candidate &Next : Given) {
    // The classes of another model are not comparable with this one's.
    bool IsKnown = Next.Is == Candidate::Script &&
                   (!Next.Model || Next.Model == &Model ||
                    !StringRef(toString(*Next.Holds)).contains("__torch__"));
    Fit Fits = IsKnown
                   ? accepts(Model.Contents, Declared, *Next.Holds,
                             As == Use::Argument && Next.has(Candidate::Filled)
                                 ? Use::FilledArgument
                                 : As)
               : Declared.Is == Type::Any ? Fit::Always
                                          : Fit::Maybe;
    if (Agreed && *Agreed != Fits)
      return Fit::Maybe;
    Agreed = Fits;
  }
  return Agreed.value_or(Fit::Maybe);
}

namespace {

struct Binding {
  Fit Fits = Fit::Always;
  std::string Reason; ///< If it never fits.
};

} // namespace

static Binding bind(const BoundModel &Model, const Method &Callee,
                    const Candidate &Positional, const Candidate &Keywords,
                    Use As) {
  auto IsKnown = [](const Candidate &List) {
    return List.Is == Candidate::List && !List.has(Candidate::Open);
  };
  if (!IsKnown(Positional))
    return {Fit::Maybe};
  ArrayRef<MethodParameter> Parameters = Callee.Parameters;
  if (Positional.Items->size() > Parameters.size())
    return {Fit::Never, text("takes at most {0}, but is given {1}",
                             counted(Parameters.size(), "argument"),
                             Positional.Items->size())};

  std::vector<const Candidates *> Given(Parameters.size());
  for (auto [Index, Argument] : enumerate(*Positional.Items))
    Given[Index] = &Argument.Item;
  bool SeesAll = IsKnown(Keywords);
  std::vector<std::string> Names;
  for (const MethodParameter &Parameter : Parameters)
    Names.push_back(Parameter.Name);
  for (const ListItem &Argument :
       SeesAll ? ArrayRef(*Keywords.Items) : ArrayRef<ListItem>()) {
    std::optional<Symbol> Name = onlyString(Argument.Key);
    if (!Name) {
      SeesAll = false;
      continue;
    }
    size_t Index = find(Names, Name->text()) - Names.begin();
    if (Index == Names.size()) {
      std::optional<std::string> Nearest = nearestName(Name->text(), Names);
      return {Fit::Never,
              text("has no parameter '{0}'{1}", *Name,
                   Nearest ? text("; did you mean '{0}'?", *Nearest) : "")};
    }
    if (Index < Positional.Items->size())
      return {Fit::Never,
              text("is given '{0}' both by position and by keyword", *Name)};
    // Which of two values stays depends on how the map was filled.
    if (std::exchange(Given[Index], &Argument.Item))
      return {Fit::Maybe};
  }

  Binding Result{SeesAll ? Fit::Always : Fit::Maybe};
  for (auto [Parameter, Argument] : zip(Parameters, Given)) {
    if (!Argument && !Parameter.Default && SeesAll)
      return {Fit::Never, text("needs the argument '{0}', which is missing",
                               Parameter.Name)};
    Fit Fits = Argument ? acceptsAll(Model, Parameter.Takes, *Argument, As)
                        : Fit::Always;
    if (Fits == Fit::Never)
      return {Fits, text("takes {0} for '{1}', but is given {2}",
                         describe(Model, Parameter.Takes), Parameter.Name,
                         describe(Model, *Argument->front().Holds))};
    Result.Fits = std::max(Result.Fits, Fits);
  }
  return Result;
}

Step invoke(Evaluator &Values, const Value &Term, const Frame &Where,
            const Candidate &Method) {
  if (Method.Is != Candidate::Method)
    return unknownStep();
  // Forward hooks can replace the arguments and the result.
  if (Term.Text.text() == "hooks" && Method.Number)
    return unknownStep(Method.Model);

  Use As = Term.Text.text() == "lite" ? Use::LiteArgument : Use::Argument;
  std::optional<Binding> Agreed;
  for (const Candidate &Positional : Values.evaluate(Term.B, Where))
    for (const Candidate &Keywords : Values.evaluate(Term.C, Where)) {
      Binding Next =
          bind(*Method.Model, *Method.Callee, Positional, Keywords, As);
      if (!Agreed)
        Agreed = Next;
      else if (Agreed->Fits != Next.Fits)
        Agreed->Fits = Fit::Maybe;
    }
  if (Agreed && Agreed->Fits == Fit::Never)
    return {Method.Model,
            {},
            Fault{Fault::CallMismatch, TorchError, text("{0} of ", Method.Text),
                  " " + Agreed->Reason,
                  "its signature is " + toString(*Method.Callee)}};

  Candidate Result = Method;
  Result.Is = Candidate::Script;
  Result.Holds = &Method.Callee->Returns;
  Result.Flags = Candidate::CallResult;
  Result.Number = 0;
  if (const AddedNames *Added = Values.Assumed.Added;
      Added && Added->extendsResultOf(Method.Callee))
    Result.Callee = nullptr;
  return {Method.Model,
          {Result},
          std::nullopt,
          Agreed && Agreed->Fits == Fit::Always};
}

} // namespace torch_tidy
