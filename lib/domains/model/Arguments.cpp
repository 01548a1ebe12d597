/// \file
/// Whether a method of a model takes the arguments of a call.

#include "lib/domains/model/Access.h"
#include "lib/domains/model/Releases.h"
#include "lib/link/Shape.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {

std::pair<Fit, const Type *> accepts(const BoundModel &Model,
                                     const Type &Declared, const Datum &Given,
                                     Use As) {
  if (Given.is<Suitable>())
    return {Fit::Always, &Declared};
  const Type *Holds = nullptr;
  if (const auto *Own = Given.as<Boxed>()) {
    Holds = Own->Holds;
    if (!Given.parts().empty() && Given.parts()[0].only<Filled>())
      As = As == Use::Argument       ? Use::FilledArgument
           : As == Use::LiteArgument ? Use::FilledLiteArgument
                                     : As;
  } else if (const auto *Part = Given.as<ScriptValue>()) {
    // The classes of another model are not comparable with this one's.
    if (&Part->model() == &Model ||
        !StringRef(toString(*Part->Holds)).contains("__torch__"))
      Holds = Part->Holds;
    // What a model calls a number may be a bool.
    if (Holds && Holds->Is == Type::Number && Declared.Is == Type::Bool)
      Holds = nullptr;
  }
  if (!Holds)
    return {Declared.Is == Type::Any ? Fit::Always : Fit::Maybe, nullptr};
  return {accepts(Model.Contents, Declared, *Holds, As), Holds};
}

namespace {

/// In the place of an Attempt::Given: the fault is in the list, and no one
/// item.
constexpr uint32_t WholeList = ~0U;

/// Matches the arguments of one call with the parameters of a method.
class Binder {
public:
  Binder(Frame &Run, const ScriptValue &Callee, Use As)
      : Run(Run), Of(Callee), Parameters(Callee.Callee->Parameters), As(As),
        Given(Parameters.size()) {}

  Attempts bind(const Datum &Positional, const Datum &Keywords);

private:
  void addKeywords(const Datum &Keywords, size_t Positional);
  void check(const MethodParameter &Parameter, const Value &Argument);
  void reject(Condition When, const std::string &Reason, uint32_t Culprit,
              StringRef Throws = TorchError) {
    Attempt Own =
        failure(Of, CallMismatch, Throws, text("{0} of ", Of.Text),
                " " + Reason, "its signature is " + toString(*Of.Callee));
    Own.When = Rest & When;
    Own.Given = Culprit;
    // Nothing tests it, so it fails only if the method's operators refuse it.
    if (As == Use::Unchecked && Culprit != WholeList) {
      Own.Failure->IsRisk = true;
      Own.Failure->Throws = {};
    }
    Rest &= ~When;
    All.push_back(std::move(Own));
  }
  void doubt(Condition When, const Datum &About, const char *What) {
    Doubtful |= When;
    if (const auto *Earlier = About.as<Unproved>())
      Why = Earlier->Why;
    else if (About.is<Unknown>() && Run.causeOf(About)->Is != Cause::Input)
      Why = Run.causeOf(About);
    else if (!Why)
      Why = Run.lostHere(What);
  }

  Frame &Run;
  const ScriptValue &Of;
  ArrayRef<MethodParameter> Parameters;
  Use As;
  std::vector<std::optional<Value>> Given;
  bool SeesAll = true;
  /// Why a keyword is rejected, once all else has been accepted.
  std::optional<std::string> BadKeyword;
  bool IsBadKeywordAsserted = false;
  Attempts All;
  Condition Rest = Condition::always(), Doubtful;
  const Cause *Why = nullptr;
};

void Binder::addKeywords(const Datum &Keywords, size_t Positional) {
  std::optional<ArrayRef<Value>> Pairs = itemsOf(Keywords);
  SeesAll = Pairs.has_value();
  std::vector<std::string> Names;
  for (const MethodParameter &Parameter : Parameters)
    Names.push_back(Parameter.Name);
  for (const Value &Pair : Pairs.value_or(ArrayRef<Value>())) {
    ArrayRef<Value> Parts =
        Pair.only<List>() ? Pair.begin()->Is.parts() : ArrayRef<Value>();
    const String *Name = Parts.size() == 2 ? Parts[0].only<String>() : nullptr;
    if (!Name) {
      SeesAll = false;
      continue;
    }
    size_t Index = find(Names, Name->Text.text()) - Names.begin();
    if (Index == Names.size()) {
      std::optional<std::string> Nearest =
          nearestName(Name->Text.text(), Names);
      BadKeyword = text("has no parameter '{0}'{1}", Name->Text,
                        Nearest ? text("; did you mean '{0}'?", *Nearest) : "");
    } else if (Index < Positional) {
      BadKeyword =
          text("is given '{0}' both by position and by keyword", Name->Text);
      IsBadKeywordAsserted |= Parameters[Index].Default.has_value();
    } else {
      Given[Index] = Parts[1];
    }
  }
}

void Binder::check(const MethodParameter &Parameter, const Value &Argument) {
  const BoundModel &Model = Of.model();
  for (const Alternative &Next : Argument.under(Run.Here)) {
    auto [Fits, Holds] = accepts(Model, Parameter.Takes, Next.Is, As);
    if (Fits == Fit::Never)
      reject(Next.When,
             text("takes {0} for '{1}', but is given {2}",
                  describe(Model, Parameter.Takes), Parameter.Name,
                  describe(Model, *Holds)),
             Next.Given);
    else if (Fits == Fit::Maybe)
      doubt(Next.When, Next.Is, "the type of an argument is not known");
  }
}

Attempts Binder::bind(const Datum &Positional, const Datum &Keywords) {
  constexpr auto Always = Condition::always;
  std::optional<ArrayRef<Value>> Items = itemsOf(Positional);
  if (!Items) {
    doubt(Always(), Positional, "the list of arguments is not followed");
  } else if (Items->size() > Parameters.size() && As == Use::Unchecked) {
    doubt(Always(), Positional, "run() takes an argument for the module");
  } else if (Items->size() > Parameters.size()) {
    reject(Always(),
           text("takes at most {0}, but is given {1}",
                counted(Parameters.size(), "argument"), Items->size()),
           WholeList);
  } else {
    copy(*Items, Given.begin());
    addKeywords(Keywords, Items->size());
    if (!SeesAll)
      doubt(Always(), Keywords, "the keywords are not followed");
    for (auto [Parameter, Argument] : zip(Parameters, Given))
      if (Argument)
        check(Parameter, *Argument);
      else if (!Parameter.Default && SeesAll)
        reject(
            Always(),
            BadKeyword.value_or(text(
                "needs the argument '{0}', which is missing", Parameter.Name)),
            WholeList);
      else if (As == Use::Unchecked)
        reject(Always(),
               text("needs the argument '{0}', as run() supplies no default",
                    Parameter.Name),
               WholeList);
    if (BadKeyword)
      reject(Always(), *BadKeyword, WholeList,
             !IsBadKeywordAsserted && Run.Code.hasTrait(PlainKeywordError)
                 ? RuntimeError
                 : TorchError);
  }

  ScriptValue Result = Of;
  Result.Holds = &Of.Callee->Returns;
  Result.From = ScriptValue::Result;
  Result.Origin = Run.Now;
  for (bool IsProved : {true, false}) {
    Attempt Own = attemptOn(Of);
    Own.When = Rest & (IsProved ? ~Doubtful : Doubtful);
    Own.Doubt = IsProved ? nullptr : Why;
    Own.Result = makeTerm(Result);
    All.push_back(std::move(Own));
  }
  erase_if(All, [](const Attempt &Own) { return Own.When.isNever(); });
  return std::move(All);
}

} // namespace

const Cause *whyAnyLength(Frame &Run, const Value &Arguments) {
  bool IsOpen = any_of(Arguments, [&](const Alternative &Next) {
    return Next.Is.is<List>() && !itemsOf(Next.Is) &&
           (Next.When & Run.Here).isPossible();
  });
  return IsOpen ? Run.lostHere("a loop adds any number of them") : nullptr;
}

Attempts invoke(Frame &Run, const ScriptMethod &Callee,
                const Alternative &Positional, const Alternative &Keywords,
                Use As, const Cause *AnyLength) {
  Attempts All = Binder(Run, Callee.Of, As).bind(Positional.Is, Keywords.Is);
  for (Attempt &Own : All)
    if (Own.Given == WholeList && AnyLength) {
      Condition When = Own.When;
      Own = unproved(Run, makeTerm(Callee), AnyLength);
      Own.When = When;
    } else if (Own.Given == WholeList) {
      Own.Given = std::max(Positional.Given, Keywords.Given);
    }
  return All;
}

} // namespace torch_tidy
