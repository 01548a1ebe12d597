/// \file
/// torch::inductor: the loader of a .pt2 package, and the runners.

#include "lib/domains/model/Handles.h"
#include "lib/domains/shapes/ShapeDomain.h"
#include "lib/formats/torchscript/ScriptText.h"
#include "lib/libraries/EntryPoints.h"
#include "lib/libraries/Libraries.h"
#include "lib/libraries/Standard.h"
#include "lib/libraries/TorchScript.h"
#include "lib/link/Shape.h"
#include "lib/signature/Formats.h"

using namespace llvm;

namespace torch_tidy {

constexpr char Loader[] = "torch::inductor::AOTIModelPackageLoader",
               Runner[] = "torch::inductor::AOTIModelContainerRunner";

static Value packageOf(LibraryCall &C) {
  return C.Run.domain<ModelDomain>().bindBySource(C.Run, C.read(0),
                                                  Runtime::Package);
}

// Loading.

static Attempt findModel(Frame &Run, const ScriptValue &Package,
                         StringRef Name) {
  const Signature &File = Package.model().Contents;
  const EntryPoint *Entry = File.findEntry(Name);
  if (Entry ? !Entry->IsCompiled : !File.isCompiled())
    return failure(Package, CheckpointMismatch, thrownByLoader(Run),
                   Entry ? prefixFor(Package.model(), *Entry) : "",
                   " is exported but not compiled, so the loader throws",
                   HowToCompile.str());
  // Some releases load the last model whose name starts so.
  if (Entry || any_of(File.Entries, [&](const EntryPoint &Other) {
        return StringRef(Other.Name).starts_with(Name.rtrim('/'));
      }))
    return attemptOn(Package);
  return failure(
      Package, UnknownMember, thrownByLoader(Run), "",
      text(" has no model '{0}', so the loader throws", excerpt(Name)),
      adviceForEntry(File, Name));
}

static void requireModel(Frame &Run, const Value &Packages,
                         const Alternative &Name) {
  Attempts All = attemptEach(Run, Packages, [&](const Alternative &Next) {
    const auto *Known = Next.Is.as<ScriptValue>();
    return Known ? Attempts{findModel(Run, *Known,
                                      Name.Is.as<String>()->Text.text())}
                 : Attempts();
  });
  for (const Attempt &Own : All)
    Run.when(Own.When, [&] {
      Run.domain<ModelDomain>().Bound.markUsed(*Own.Place);
      if (!Own.Failure)
        return Run.suits();
      Run.fail({Run.Now,
                intern(*Own.Failure),
                {},
                Name.Given,
                suitsAnother(All, Own)},
               Run.Code.type(Symbol()));
    });
}

static Ruling createLoader(LibraryCall &C) {
  Frame &Run = C.Run;
  ModelDomain &Scripts = Run.domain<ModelDomain>();
  if (C.size() == 0)
    return std::nullopt;
  Value Packages = Scripts.loadFrom(Run, pathAt(C, 0), Runtime::Package),
        Names = C.size() > 1 ? textOf(C, 1) : String{Symbol("model")};
  Run.mayThrow();
  for (const Alternative &Name : Names)
    if (const auto *Text = Name.Is.as<String>())
      Run.when(Name.When, [&] {
        // A binding of the variable that gets it replaces any other.
        auto Places = Run.domain<EntryDomain>().placesWanting(Run, Text->Text);
        requireModel(Run, Places.empty() ? Packages : Scripts.modelsAt(Places),
                     Name);
      });
  return Run.each(Names, [&](const Datum &Name) {
    return Run.each(Packages, [&](const Datum &Package) -> Value {
      if (!Name.is<String>())
        return Package;
      if (const auto *Known = Package.as<ScriptValue>()) {
        ScriptValue Chosen = *Known;
        Chosen.Path = Name.as<String>()->Text;
        Chosen.Origin = Run.Now;
        return makeTerm(Chosen);
      }
      if (!Package.is<Unproved>())
        return Package;
      Unproved Chosen = *Package.as<Unproved>();
      Chosen.Wanted = Name.as<String>()->Text;
      Chosen.Origin = Run.Now;
      return makeTerm(Chosen);
    });
  });
}

/// It loads the library of one model, which only a binding can name.
static Ruling createRunner(LibraryCall &C) {
  C.Run.mayThrow();
  return C.Run.domain<ModelDomain>().loadFrom(C.Run, Null{}, Runtime::Package);
}

static Ruling runnerOf(LibraryCall &C) {
  return C.Run.allocate(packageOf(C), C.Run.Code.argument(C.result()).Id);
}

// Calls.

using EntryCase =
    function_ref<Attempts(const ScriptValue &, const EntryPoint &)>;

static Attempts eachModel(LibraryCall &C, EntryCase Case) {
  Frame &Run = C.Run;
  return attemptEach(Run, packageOf(C), [&](const Alternative &Next) {
    const auto *Known = Next.Is.as<ScriptValue>();
    const EntryPoint *Entry = Known ? entryOf(*Known) : nullptr;
    if (Entry && Entry->IsKnown)
      return Case(*Known, *Entry);
    return Attempts{unproved(
        Run, Next.Is,
        !Known ? nullptr
               : Run.lostHere(
                     Entry ? "the package does not hold its model's wrapper.cpp"
                           : "it is not known which model of the package it is",
                     Cause::Probe))};
  });
}

static Attempts runWith(LibraryCall &C, const ScriptValue &Model,
                        const EntryPoint &Entry, const Alternative &Inputs,
                        const Cause *AnyLength) {
  Frame &Run = C.Run;
  std::optional<ArrayRef<Value>> Items = itemsOf(Inputs.Is);
  if (Items && AnyLength && Items->size() < Entry.Inputs.size())
    Items.reset();
  if (Items && Items->size() != Entry.Inputs.size()) {
    Attempt Wrong =
        wrongCount(Model, Entry, Items->size(), thrownByLoader(Run));
    Wrong.Given = Inputs.Given;
    return {Wrong};
  }
  Attempt SoFar = attemptOn(Model);
  SoFar.Doubt = Items       ? nullptr
                : AnyLength ? AnyLength
                            : whyUnknown(Run, Inputs.Is);
  std::vector<Offer> Offers;
  for (auto [Index, Item] : enumerate(Items.value_or(ArrayRef<Value>())))
    Offers.push_back({&Entry.Inputs[Index],
                      describePort("input", Entry.Inputs, Index), Item});
  return fitTensors(
      Run, Model, Entry, Offers,
      C.detail() == "tested" ? tensors::Intake::Tested
                             : tensors::Intake::Trusted,
      SoFar, [&](ArrayRef<Value> Tensors) {
        std::vector<Value> Results = Tensors;
        for (Value &One : Results)
          if (One.empty())
            One = Run.unknown(
                Run.Code.argument(C.result()),
                Run.lostHere("it is a value of the model's", Cause::Data));
        return outputsOf(Run, Model, Entry, std::move(Results));
      });
}

static Ruling run(LibraryCall &C) {
  Frame &Run = C.Run;
  Value Inputs = C.read(1);
  const Cause *AnyLength = whyAnyLength(Run, Inputs);
  Attempts All =
      eachModel(C, [&](const ScriptValue &Model, const EntryPoint &Entry) {
        Attempts Own = attemptEach(Run, Inputs, [&](const Alternative &Next) {
          return runWith(C, Model, Entry, Next, AnyLength);
        });
        for (Attempt &Next : Own)
          Next.Member = Symbol(Entry.Name);
        return Own;
      });
  Run.mayThrow();
  Value Results = conclude(
      Run, All,
      {ScriptUse::Method, {}, String{Symbol("forward")}, shapeOf(Run, Inputs)});
  return asCppValue(Run, Results, C.result());
}

// Constants. load_constants() takes Python's names for them, and the others
// take those of the compiled code, and ignore any that they do not know.

/// One call takes many names, so the audit lists it under its own.
static ScriptUse updateUse(LibraryCall &C) {
  ScriptUse Use{ScriptUse::SetAttribute, {}, String{Symbol(C.name())}};
  Use.HasTypedForm = false;
  return Use;
}

static Attempt unknownWeight(LibraryCall &C, const ScriptValue &Model,
                             const EntryPoint &Entry, StringRef Name) {
  bool IsIgnored = C.name() != "load_constants";
  std::vector<std::string> Names;
  std::string Advice;
  for (const Port &Weight : Entry.Weights) {
    Names.push_back(excerpt(IsIgnored ? Weight.Key : Weight.Name));
    if (Name == (IsIgnored ? Weight.Name : Weight.Key))
      Advice = text("{0}() calls it '{1}'", C.name(), Names.back());
  }
  Attempt Wrong =
      failure(Model, UnknownMember, IsIgnored ? "" : thrownByLoader(C.Run),
              prefixFor(Model.model(), Entry),
              text(" has no constant '{0}', so {1}() {2}", excerpt(Name),
                   C.name(), IsIgnored ? "silently ignores it" : "throws"),
              Advice.empty() ? adviceAmong(Name, std::move(Names), "constants")
                             : Advice);
  Wrong.Failure->IsRisk = IsIgnored;
  return Wrong;
}

static bool isRequired(const Port &Weight) {
  return (Weight.Serves == Port::Parameter ||
          Weight.Serves == Port::Required) &&
         Weight.Sizes &&
         none_of(*Weight.Sizes, [](const Extent &Size) { return !Size.Min; });
}

static Attempts updateWith(LibraryCall &C, const ScriptValue &Model,
                           const EntryPoint &Entry, const Datum &Table) {
  Frame &Run = C.Run;
  Attempt SoFar = attemptOn(Model);
  std::optional<ArrayRef<Value>> Pairs = itemsOf(Table);
  if (!Pairs || !Entry.IsCompiled || any_of(*Pairs, [](const Value &Pair) {
        return Pair.size() != 1 || Pair.begin()->Is.parts().size() != 2 ||
               !Pair.begin()->Is.parts()[0].only<String>();
      })) {
    SoFar.Doubt = whyUnknown(Run, Table);
    return {SoFar};
  }
  StringMap<const Port *> Weights;
  for (const Port &Weight : Entry.Weights)
    Weights[C.name() == "load_constants" ? Weight.Name : Weight.Key] = &Weight;

  std::vector<Offer> Offers;
  std::optional<Attempt> Wrong;
  StringSet<> Given;
  bool HasPointers = Run.Code.argument(C.type(1), 1).Is == CppType::Pointer;
  for (const Value &Pair : *Pairs) {
    ArrayRef<Value> Parts = Pair.begin()->Is.parts();
    StringRef Name = Parts[0].only<String>()->Text.text();
    if (const Port *Weight = Weights.lookup(Name)) {
      Given.insert(Weight->Name);
      Offers.push_back({Weight, text("the constant '{0}'", excerpt(Name)),
                        HasPointers ? Run.load(Parts[1]) : Parts[1]});
      ScriptUse Use = updateUse(C);
      Use.Place = Model.Place;
      Use.Member = Symbol(Entry.Name + "." + Weight->Name);
      Run.record(Use);
    } else if (!Wrong) {
      Wrong = unknownWeight(C, Model, Entry, Name);
    }
  }
  if (Wrong && !Wrong->Failure->IsRisk)
    return {*Wrong};

  auto Missing = find_if(Entry.Weights, [&](const Port &Weight) {
    return isRequired(Weight) && !Given.contains(Weight.Name);
  });
  Condition Throws;
  // update_inactive_constant_buffer() has no flag, and is always a full update.
  if (Missing != Entry.Weights.end())
    Throws = C.size() > 3 ? Run.truth(C.read(3)) : Condition::always();
  return attemptEach(
      Run, Value::truthOf(Throws), [&](const Alternative &Next) -> Attempts {
        if (Next.Is.as<Integer>()->Number)
          return {failure(
              Model, CallMismatch, thrownByLoader(Run),
              prefixFor(Model.model(), Entry),
              text(" is not given its parameter '{0}', so a full update throws",
                   excerpt(Missing->Name)),
              Wrong
                  ? Wrong->Failure->Advice
                  : "give it each parameter, or do not ask for a full update")};
        // These may be copied to the model's device.
        EntryPoint Anywhere{Entry.Name};
        return fitTensors(Run, Model, Anywhere, Offers,
                          tensors::Intake::Trusted, Wrong.value_or(SoFar),
                          [](ArrayRef<Value>) { return Null{}; });
      });
}

static Ruling update(LibraryCall &C) {
  Frame &Run = C.Run;
  Value Tables = C.read(1);
  Attempts All =
      eachModel(C, [&](const ScriptValue &Model, const EntryPoint &Entry) {
        return attemptEach(Run, Tables, [&](const Alternative &Next) {
          return updateWith(C, Model, Entry, Next.Is);
        });
      });
  Run.mayThrow();
  conclude(Run, All, updateUse(C));
  return Null{};
}

// clang-format off
constexpr Row AccessRows[] = {
  {Loader, "<new>", createLoader},
  {PackageClasses, "run boxed_run run_with_cuda_stream run_with_xpu_stream", run},
  {Loader, "<forward>", run, "tested"},
  {PackageClasses, "load_constants update_constant_buffer update_constant_buffer_from_cpu update_inactive_constant_buffer", update},
};
constexpr Row OtherRows[] = {
  {Runner, "<new>", createRunner},
  {Loader, "get_runner", runnerOf},
  {PackageClasses, "*", inspectModule},
};
// clang-format on
constexpr TypeRow TypeRows[] = {{PackageClasses}};

void addPackages(Rules &Meanings) {
  Meanings.add(AccessRows, /*Matters=*/true);
  Meanings.addFor(ShapeTopic, AccessRows);
  Meanings.add(OtherRows);
  Meanings.add(TypeRows);
}

} // namespace torch_tidy
