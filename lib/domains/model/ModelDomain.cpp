#include "lib/domains/model/ModelDomain.h"
#include "lib/domains/model/EntryDomain.h"
#include "lib/domains/model/FixedLoads.h"
#include "lib/link/Losing.h"
#include "lib/link/Shape.h"
#include "lib/link/Trace.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torch_tidy {

bool ModelDomain::watches(const CppType &T) {
  return !Bound.all().empty() && runtimeIn(Code, T);
}

Value ModelDomain::modelsAt(ArrayRef<const ModelPlace *> Places,
                            Symbol BoundAs) {
  // Places that have the same models are taken to hold the same one.
  SmallVector<const ModelPlace *> Sorted(Places);
  stable_sort(Sorted,
              [](auto *A, auto *B) { return A->Model->File < B->Model->File; });
  std::vector<const BoundModel *> Key;
  for (const ModelPlace *Place : Sorted)
    Key.push_back(Place->Model);
  auto [First, IsNew] = Choosers.try_emplace(Key, NextChooser);
  if (IsNew)
    NextChooser += Key.size() - 1;

  Value Result;
  Condition Rest = Condition::always();
  for (const ModelPlace *Place : Places) {
    size_t Index = find(Sorted, Place) - Sorted.begin();
    auto Chooser = [&, First = First](size_t Step) {
      return Condition::of(1 +
                           (First->second - 1 + Step) % (ModelVariables - 1));
    };
    Condition Chosen = Index + 1 < Sorted.size() ? Chooser(Index) : Rest;
    for (size_t Before = 0; Before < Index; ++Before)
      Chosen &= ~Chooser(Before);
    Result.add(Chosen, makeTerm(ScriptValue{Place, Place->Holds, Symbol(),
                                            Symbol(Place->Declared->Submodule),
                                            BoundAs}));
  }
  return Result;
}

/// Likewise, with what the code has said of \p Loaded, whose place they take.
Value ModelDomain::modelsFor(Frame &Run, const Datum &Loaded,
                             ArrayRef<const ModelPlace *> Places,
                             Symbol BoundAs) {
  Value Models = modelsAt(Places, BoundAs);
  Runtime Kind = *runtimeOf(Places.front()->Model->Contents);
  std::optional<ModelWanted> Wanted = wantedBy(Loaded);
  if (Kind == Runtime::Script) {
    if (Wanted)
      for (const ModelPlace *Place : Places)
        Run.record(ModelWanted{Wanted->Made, Wanted->Name, Place});
    return Models;
  }
  return Run.each(Models, [&](const Datum &One) -> Value {
    ScriptValue Model = *One.as<ScriptValue>();
    if (Wanted) {
      Model.Path = Wanted->Name;
      Model.Origin = Wanted->Made;
      Run.record(ModelWanted{Wanted->Made, Wanted->Name, Model.Place});
    }
    return makeTerm(Model, Loaded.parts());
  });
}

ArrayRef<const ModelPlace *> ModelDomain::placesOf(const Function &F,
                                                   Runtime Kind) const {
  ArrayRef<const ModelPlace *> Places;
  if (runtimeIn(Code, Code.type(F.Header.Returns)) != Kind)
    Places = Bound.boundTo(F.Header.Name, Kind);
  return Places.empty() ? Bound.boundToSource(F.Header.Where.File, Kind)
                        : Places;
}

Value ModelDomain::bindBySource(Frame &Run, const Value &Module, Runtime Kind) {
  ArrayRef<const ModelPlace *> Places = placesOf(*Run.Log.F, Kind);
  if (Places.empty())
    return Module;
  return Run.each(Module, [&](const Datum &One) -> Value {
    const auto *Loaded = One.as<Unproved>();
    const Cause *Why = One.is<Unknown>() ? Run.causeOf(One) : nullptr;
    bool IsOutside = (Loaded && Loaded->IsLoaded) ||
                     (Why && (Why->Is == Cause::Input || Why->IsUnset));
    return IsOutside ? modelsFor(Run, One, Places, {}) : One;
  });
}

Value ModelDomain::rebind(Frame &Run, const Value &Held, const CppType &T,
                          function_ref<Value(const Datum &)> Module,
                          bool FillsUnknown) {
  const CppType *Inner = innerOf(Code, T);
  if (!Inner)
    return Run.each(Held, [&](const Datum &One) -> Value {
      const auto *Whole = One.as<Record>();
      if (!Whole)
        return Module(One);
      // A class that derives from a module has it as a field.
      Pointer Base{Whole->Object, Run.Meanings.findType(T).second->Id};
      Value Old = Run.load(Base), New = Run.each(Old, Module);
      if (New != Old)
        Run.store(Base, New);
      return One;
    });
  bool IsPointer = T.Is == CppType::Pointer || T.Is == CppType::Reference ||
                   T.Name.text().ends_with("_ptr") ||
                   T.Name.text().ends_with("wrapper");
  auto Item = [&](const Value &Old) {
    return rebind(Run, Old, *Inner, Module, FillsUnknown);
  };
  return Run.each(Held, [&](const Datum &One) -> Value {
    if (One.is<Unknown>() && FillsUnknown) {
      const Cause *Why = Run.causeOf(One);
      Value Any = Item(Run.unknown(*Inner, Why));
      if (IsPointer)
        return Run.allocate(Any, Inner->Id);
      if (isMap(T))
        Any = makeTerm(List{}, {Run.Symbols.fresh(Why), Any});
      return makeTerm(List{/*IsOpen=*/true, Why}, {Any});
    }
    if (One.is<Pointer>()) {
      Value Old = Run.load(One, Inner), New = Item(Old);
      if (New == Old)
        return One;
      Run.store(One, New);
      return Run.load(One, Inner) == New.under(Run.Here)
                 ? One
                 : Run.allocate(New, Inner->Id);
    }
    if (!One.is<List>())
      return One;
    std::vector<Value> Parts = One.parts();
    for (auto [Index, Part] : enumerate(Parts))
      if (isMap(T))
        Part = Run.each(Part, [&](const Datum &Entry) -> Value {
          return Entry.parts().size() == 2
                     ? Entry.withParts(
                           {Entry.parts()[0], Item(Entry.parts()[1])})
                     : Entry;
        });
      else if (T.Name.text() != "std::pair" || Index == 1)
        Part = Item(Part);
    return One.withParts(std::move(Parts));
  });
}

std::optional<Value> ModelDomain::observe(Frame &Run, Symbol Name,
                                          Symbol FieldId, const CppType &T,
                                          const Value &Held) {
  Runtime Kind = *runtimeIn(Code, T);
  ArrayRef<const ModelPlace *> Places = Bound.boundTo(Name, Kind);
  const Class *Owner = Code.ownerOf(FieldId);
  auto IsOneOfSeveral = [&] {
    return Owner && count_if(Owner->Fields, [&](const Field &Member) {
                      return runtimeIn(Code, Code.type(Member.Type)) == Kind;
                    }) > 1;
  };
  auto Module = [&](const Datum &One) -> Value {
    if (KeepsUnloaded && One.is<Null>())
      return One;
    // After `m = m.attr("encoder").toModule()`, m is the encoder.
    if (const auto *Known = One.as<ScriptValue>();
        Known && (Places.empty() || Known->BoundAs == Name))
      return One;
    if (const auto *Known = One.as<ScriptValue>();
        Known && is_contained(Places, Known->Place) &&
        Known->Holds == Known->Place->Holds) {
      ScriptValue Same = *Known;
      Same.BoundAs = Name;
      return makeTerm(Same, One.parts());
    }
    // To bind a loader that is not known yet would leave its member holding one
    // for no model in particular.
    if (const Cause *Why = One.is<Unknown>() ? Run.causeOf(One) : nullptr;
        Kind == Runtime::Package && Why &&
        (Why->Is == Cause::Failed || Why == neverSet()))
      return One;
    if (!Places.empty())
      return modelsFor(Run, One, Places, Name);
    // Code out of sight may have put a part of the model there.
    if (const Cause *Why = One.is<Unknown>() ? Run.causeOf(One) : nullptr;
        Why && Why->IsUnset && IsOneOfSeveral())
      return Run.Symbols.fresh(Cause::of(Why->Is, Why->Where, Why->Why.text()));
    return bindBySource(Run, One, Kind);
  };
  SaveAndRestore Quietly(Run.IsReplaying, true);
  Value New = rebind(Run, Held, T, Module, /*FillsUnknown=*/!Places.empty());
  return New == Held ? std::nullopt : std::optional(New);
}

bool ModelDomain::hasModels(Frame &Run) const {
  if (Bound.all().empty())
    Run.consult();
  return !Bound.all().empty();
}

Value ModelDomain::loadFrom(Frame &Run, const Value &Path, Runtime Kind) {
  Value Any = makeTerm(Unproved{nullptr, {}, nullptr, /*IsLoaded=*/true});
  if (!placesOf(*Run.Log.F, Kind).empty())
    return bindBySource(Run, Any, Kind);
  return Run.each(Path, [&](const Datum &One) -> Value {
    if (One.is<Unknown>() && Run.causeOf(One)->Is == Cause::Failed)
      return One;
    if (!One.is<String>())
      return Any;
    Run.record(
        FileUsed{FileUsed::AsModel, One.as<String>()->Text, false, Kind});
    auto Known = Loaded.find({One.as<String>()->Text, Run.Now.At});
    if (Known == Loaded.end()) {
      Run.consult();
      return Run.Symbols.fresh(
          Run.lostHere("it is not known yet", Cause::Failed));
    }
    return Known->second ? modelsAt(Known->second) : Any;
  });
}

const BoundModel *ModelDomain::fileAt(Symbol Path, Site Loader) {
  StringRef Own = sys::path::remove_leading_dotslash(Path.text());
  bool IsWritten = any_of(Writes, [&](const FileUsed &Write) {
    StringRef Other = sys::path::remove_leading_dotslash(Write.Path.text());
    return Write.IsStart ? Own.starts_with(Other) : Own == Other;
  });
  return IsWritten ? nullptr : Bound.find(Own, Loader.where().File);
}

bool ModelDomain::isCallersChoice(const Datum &Item) {
  const auto *Model = Item.as<ScriptValue>();
  return Model && Handed.contains(Model->Place);
}

bool ModelDomain::learnFiles(const Trace &Seen) {
  std::vector<Found<FileUsed>> Uses = Seen.facts<FileUsed>(Trace::Unguarded);
  Writes.clear();
  for (const auto &Use : Uses)
    if (Use->How == FileUsed::Written)
      Writes.push_back(*Use);
  size_t Before = Loaded.size();
  for (const auto &Use : Uses)
    if (Use->How == FileUsed::AsModel &&
        !Loaded.contains({Use->Path, Use.At->At.At})) {
      const BoundModel *File = fileAt(Use->Path, Use.At->At);
      const ModelPlace *Place = File && runtimeOf(File->Contents) == Use->For
                                    ? Bound.bind(*File)
                                    : nullptr;
      Loaded[{Use->Path, Use.At->At.At}] = Place;
      if (Place && !loadsOneFile(Code, Use.At->At))
        Handed.insert(Place);
    }
  return Loaded.size() != Before;
}

bool ModelDomain::learn(const Trace &Seen) {
  bool Grew = learnFiles(Seen);
  for (const auto &Added : Seen.facts<AddedName>(Trace::Unguarded))
    for (const Alternative &Name : Added->Name) {
      const auto *Vacant = Name.Is.as<Vague>();
      const auto *Start = Name.Is.as<Prefixed>();
      if (const auto *Whole = Name.Is.as<String>())
        Grew |= Names[Added->Module].insert(Whole->Text).second;
      else if (!Vacant || Vacant->Why->Is != Cause::Failed)
        Grew |= Starts[Added->Module]
                    .insert(Start ? Start->Start : Symbol())
                    .second;
    }
  for (const auto &Change : Seen.facts<ChangedName>(Trace::Unguarded))
    Grew |= Changed[Change->Module].insert(Change->Name).second;
  for (const auto &Added : Seen.facts<AddedKey>(Trace::Unguarded))
    Grew |=
        (Added->MayRemove ? Reduced : Extended).insert(Added->Callee).second;
  return Grew;
}

bool ModelDomain::mayBeAdded(Frame &Run, const Definition &Module,
                             StringRef Name) {
  Run.consult();
  return any_of(ArrayRef<const Definition *>{&Module, nullptr},
                [&](const Definition *Owner) {
                  return Names[Owner].contains(Symbol(Name)) ||
                         any_of(Starts[Owner], [&](Symbol Start) {
                           return Name.starts_with(Start.text());
                         });
                });
}

bool ModelDomain::mayBeChanged(Frame &Run, const Definition &Module,
                               StringRef Name) {
  Run.consult();
  return !Changed.empty() &&
         any_of(ArrayRef<const Definition *>{&Module, nullptr},
                [&](const Definition *Owner) {
                  return Changed[Owner].contains(Symbol(Name)) ||
                         Changed[Owner].contains(Symbol());
                });
}

bool ModelDomain::mayGainKeys(Frame &Run, const Method &Callee) {
  Run.consult();
  return Extended.contains(&Callee);
}

bool ModelDomain::mayLoseKeys(Frame &Run, const Method &Callee) {
  Run.consult();
  return Reduced.contains(&Callee);
}

/// Whether \p T holds a number that a list or a dictionary does not take for
/// TorchScript's int or float. Whether it converts depends on the release.
static bool hasOddNumber(const Program &Code, const CppType &T) {
  if (T.Is == CppType::Real)
    return T.Id.text() != "double";
  if (T.Is == CppType::Integer)
    return T.Low != INT64_MIN;
  return T.Name.text().starts_with("c10::Sym") ||
         ((T.Name.text().ends_with("::optional") ||
           T.Name.text() == "std::tuple") &&
          any_of(T.Arguments,
                 [&](Symbol Id) { return hasOddNumber(Code, Code.type(Id)); }));
}

const Type *ModelDomain::scriptTypeOf(const CppType &Written) {
  const CppType &T = Code.referred(Written);
  if (auto Known = ScriptTypes.find(&T); Known != ScriptTypes.end())
    return Known->second;
  struct Form {
    Type::Kind Is;
    unsigned Arguments = 0;
  };
  static const StringMap<Form> Forms = {
      {"at::TensorBase", {Type::Tensor}},
      {"c10::Device", {Type::Device}},
      {"c10::DeviceType", {Type::Device}},
      {"c10::Scalar", {Type::Number}},
      {"c10::complex", {Type::Complex}},
      {"c10::SymInt", {Type::Int}},
      {"c10::SymFloat", {Type::Float}},
      {"c10::SymBool", {Type::Bool}},
      {"std::nullopt_t", {Type::None}},
      {"c10::nullopt_t", {Type::None}},
      {"std::basic_string", {Type::String}},
      {"std::basic_string_view", {Type::String}},
      {"c10::basic_string_view", {Type::String}},
      {"std::optional", {Type::Optional, 1}},
      {"c10::optional", {Type::Optional, 1}},
      {"std::vector", {Type::List, 1}},
      {"std::array", {Type::List, 1}},
      {"c10::ArrayRef", {Type::List, 1}},
      {"c10::List", {Type::List, 1}},
      {"c10::Dict", {Type::Dict, 2}},
      {"std::unordered_map", {Type::Dict, 2}},
      {"std::tuple", {Type::Tuple, ~0U}}};
  Type Made;
  for (const CppType *Base : Code.withBases(T.Id))
    if (auto Found = Forms.find(Base->Name.text());
        Found != Forms.end() && Made.Is == Type::Unknown) {
      Made.Is = Found->second.Is;
      for (Symbol Id :
           ArrayRef(Base->Arguments).take_front(Found->second.Arguments)) {
        const Type *Inner = scriptTypeOf(Code.type(Id));
        if (!Inner || ((Made.Is == Type::List || Made.Is == Type::Dict) &&
                       hasOddNumber(Code, Code.type(Id))))
          return ScriptTypes[&T] = nullptr;
        Made.Arguments.push_back(*Inner);
      }
    }
  if (Made.Is == Type::Unknown)
    Made.Is = T.Is == CppType::Bool   ? Type::Bool
              : T.Is == CppType::Real ? Type::Float
              : is_contained(
                    {CppType::Integer, CppType::Character, CppType::Enum}, T.Is)
                  ? Type::Int
              : (T.Is == CppType::Pointer || T.Is == CppType::Array) &&
                      Code.argument(T).Is == CppType::Character
                  ? Type::String
                  : Type::Unknown;
  return ScriptTypes[&T] =
             Made.Is == Type::Unknown ? nullptr : Bound.intern(Made);
}

} // namespace torch_tidy
