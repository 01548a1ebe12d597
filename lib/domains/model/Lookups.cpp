/// \file
/// One name, looked up on one module.

#include "lib/domains/model/Access.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {

std::string adviceAmong(StringRef Name, std::vector<std::string> Names,
                        StringRef Nouns) {
  if (std::optional<std::string> Nearest = nearestName(Name, Names))
    return text("did you mean '{0}'?", *Nearest);
  constexpr size_t MostListed = 8;
  if (Names.empty())
    return text("it has no {0} at all", Nouns);
  if (size_t Count = Names.size(); Count > MostListed) {
    Names.resize(MostListed);
    Names.push_back(text("{0} more", Count - MostListed));
  }
  return text("its {0} are {1}", Nouns, listInProse(Names));
}

template <typename Members>
static std::string nearestAmong(StringRef Name, const Members &All,
                                StringRef Nouns) {
  std::vector<std::string> Names;
  for (const auto &Member : All)
    if (!isBookkeeping(Member.Name))
      Names.push_back(Member.Name);
  return adviceAmong(Name, Names, Nouns) +
         (Names.empty() ? "; tracing and freezing drop them" : "");
}

static std::string adviceForAttribute(const Definition &Class, StringRef Name) {
  if (Class.findMethod(Name))
    return text("'{0}' is a method: call it with run_method(\"{0}\", ...)",
                Name);
  auto [Child, Rest] = Name.split('.');
  if (!Rest.empty() && Class.findAttribute(Child))
    return text(
        "a name is not a path: write attr(\"{0}\").toModule().attr(\"{1}\")",
        Child, Rest);
  return nearestAmong(Name, Class.Attributes, "attributes");
}

static std::string adviceForMethod(const Definition &Class, StringRef Name) {
  if (const Attribute *Other = Class.findAttribute(Name))
    return Other->Is == Attribute::Submodule
               ? text("'{0}' is a submodule: write "
                      "attr(\"{0}\").toModule().forward(...)",
                      Name)
               : text("'{0}' is an attribute: read it with attr(\"{0}\")",
                      Name);
  return nearestAmong(Name, Class.Methods, "methods");
}

static bool isPreserved(const ScriptValue &Module, StringRef Name) {
  return any_of(*Module.Preserved, [&](Symbol Kept) {
    return Kept.empty() || Kept.text().split('.').first == Name;
  });
}

static Attempt absent(Frame &Run, const ScriptValue &Module, StringRef Name,
                      bool IsMethod, bool IsFrozenAway = false) {
  const Definition &Class = *Module.definition();
  if (Class.Is == Definition::Interface)
    return unproved(Run, makeTerm(Module),
                    Run.lostHere("an interface does not list all its members",
                                 Cause::Probe));
  if (Run.domain<ModelDomain>().mayBeAdded(Run, Class, Name))
    return unproved(
        Run, makeTerm(Module),
        Run.lostHere("the code may add this name to the model", Cause::Probe));
  return failure(Module, UnknownMember, IsMethod ? TorchError : AttributeError,
                 Module.Path.empty() ? "" : text("'{0}' of ", Module.Path),
                 text("{0} has no {1} '{2}'",
                      IsFrozenAway ? ", once frozen," : "",
                      IsMethod ? "method" : "attribute", Name),
                 IsFrozenAway ? text("freezing drops it; preserve it with "
                                     "freeze(module, {{\"{0}\"})",
                                     Name)
                 : IsMethod   ? adviceForMethod(Class, Name)
                              : adviceForAttribute(Class, Name));
}

/// Freezing in place changes all names, which a frozen handle knows already.
static std::optional<Attempt> ifChanged(Frame &Run, const ScriptValue &Module,
                                        StringRef Name) {
  if (Module.Preserved ||
      !Run.domain<ModelDomain>().mayBeChanged(Run, *Module.definition(), Name))
    return std::nullopt;
  return unproved(
      Run, makeTerm(Module),
      Run.lostHere("the code may remove it, or change its type", Cause::Probe));
}

static ScriptValue memberOf(Frame &Run, const ScriptValue &Module,
                            StringRef Name) {
  Symbol Path(Module.Path.empty() ? Name.str()
                                  : text("{0}.{1}", Module.Path, Name));
  ScriptValue Member{Module.Place, Module.Holds, Symbol(text("'{0}'", Path)),
                     Path, Module.BoundAs};
  Member.Origin = Run.Now;
  return Member;
}

Attempt findAttribute(Frame &Run, const ScriptValue &Module, StringRef Name) {
  const Attribute *Known = Module.definition()->findAttribute(Name);
  if (!Known)
    return absent(Run, Module, Name, /*IsMethod=*/false);
  if (std::optional<Attempt> Unsure = ifChanged(Run, Module, Name))
    return *Unsure;
  if (Module.Preserved && Known->Is != Attribute::Constant) {
    // Freezing keeps whatever a method may change in place.
    bool IsImmutable = is_contained(
        {Type::Int, Type::Float, Type::Bool, Type::String}, Known->Holds.Is);
    if (!isPreserved(Module, Name) && IsImmutable && !Known->IsAssigned)
      return absent(Run, Module, Name, /*IsMethod=*/false,
                    /*IsFrozenAway=*/true);
    if (!isPreserved(Module, Name) || Known->Is == Attribute::Submodule)
      return unproved(Run, makeTerm(Module),
                      Run.lostHere("freezing may drop it", Cause::Probe));
  }
  ScriptValue Member = memberOf(Run, Module, Name);
  Member.Holds = &Known->Holds;
  Attempt Result = attemptOn(Module);
  Result.Result = makeTerm(Member);
  Result.Member = Member.Path;
  return Result;
}

Attempt findMethod(Frame &Run, const ScriptValue &Module, StringRef Name) {
  const Method *Known = Module.definition()->findMethod(Name);
  if (!Known ||
      (Module.Preserved && Name != "forward" && !isPreserved(Module, Name)))
    return absent(Run, Module, Name, /*IsMethod=*/true, /*IsFrozenAway=*/Known);
  if (auto Unsure =
          Name == "forward" ? std::nullopt : ifChanged(Run, Module, Name))
    return *Unsure;
  ScriptMethod Member{memberOf(Run, Module, Name),
                      Module.definition()->HasForwardHooks};
  Member.Of.Callee = Known;
  Attempt Result = attemptOn(Module);
  Result.Result = makeTerm(Member);
  Result.Member = Member.Of.Path;
  return Result;
}

Attempts assignAttribute(Frame &Run, const ScriptValue &Module, StringRef Name,
                         const Value &Given) {
  Attempt Found = findAttribute(Run, Module, Name);
  if (Found.Failure)
    Found.Failure->Throws = Symbol(TorchError);
  if (Found.Failure || Found.Doubt)
    return {Found};
  const Attribute &Target = *Module.definition()->findAttribute(Name);
  const BoundModel &Model = Module.model();
  Attempts All;
  for (const Alternative &Next : Given) {
    auto [Fits, Holds] = accepts(Model, Target.Holds, Next.Is, Use::Attribute);
    Attempt Own = Found;
    std::string Before = text("'{0}' of ", Found.Member);
    if (Target.Is == Attribute::Constant) {
      Own = failure(Module, CallMismatch, TorchError, Before,
                    " is a constant, so setattr() throws",
                    "export the model with it as an ordinary attribute, not "
                    "Final or in __constants__");
    } else if (Fits == Fit::Never) {
      Own =
          failure(Module, CallMismatch, TorchError, Before,
                  text(" is {0}, so setattr() rejects {1}",
                       describe(Model, Target.Holds), describe(Model, *Holds)),
                  "");
      Own.Given = Next.Given;
    } else if (Fits == Fit::Maybe) {
      Own.Doubt = Next.Is.is<Unknown>()
                      ? Run.causeOf(Next.Is)
                      : Run.lostHere("the type of the value is not known");
    }
    Own.When = Next.When;
    Own.Member = Found.Member;
    All.push_back(std::move(Own));
  }
  return All;
}

} // namespace torch_tidy
