/// \file
/// The named_*() dictionaries of torch::nn::Module, and casts down.

#include "lib/domains/registry/Registry.h"
#include "lib/libraries/NeuralModules.h"

using namespace llvm;

namespace torch_tidy {

// Dictionaries.

static Ruling namedMembers(LibraryCall &C) {
  Condition Recurses = Condition::when(C.name() != "named_children");
  Symbol Prefix;
  if (kindOf(C) != MemberKind::Module) {
    Recurses = C.Run.truth(C.read(1));
  } else if (C.size() > 1 && !C[1].IsDefault) {
    std::optional<Symbol> Given = onlyString(C.read(1));
    if (!Given)
      return handOutChildren(C); // A prefix changes every name.
    Prefix = *Given;
  }
  return eachSubject(C, [&](ModuleRef Own) {
    auto Dictionary = [&](bool IsDeep) {
      return makeTerm(
          ModuleDictionary{C.Run.Now, C.type(0).Id, kindOf(C), IsDeep, Prefix},
          {C.address(0).under(C.Run.Here), lastChangeOf(C.Run, Own.Whole)});
    };
    return Value::choice(Recurses, Dictionary(true), Dictionary(false));
  });
}

static bool isDictionary(const Value &Item) {
  return any_of(Item, [](const Alternative &Next) {
    return Next.Is.is<ModuleDictionary>();
  });
}

/// Whether \p Module may have changed since \p Dictionary was made of it.
static bool isStale(LibraryCall &C, const Datum &Dictionary, ModuleRef Module) {
  const ModuleDictionary &In = *Dictionary.as<ModuleDictionary>();
  if (C.written() &&
      asWritten(*C.Run.Now.F, C.written()->Object->Item) == In.Source)
    return false;
  const Layouts *Known = C.Run.domain<Registry>().consult(C.Run);
  return (Known && Known->hasChanges() && In.Kind == MemberKind::Module) ||
         lastChangeOf(C.Run, Module.Whole) !=
             Dictionary.parts()[1].under(C.Run.Here);
}

static Ruling askDictionary(LibraryCall &C) {
  Value Subject = C.read(0);
  if (!isDictionary(Subject))
    return std::nullopt;
  // A dictionary is a copy, so what is written to an entry reaches no module.
  bool IsOfModules = any_of(Subject, [](const Alternative &Next) {
    const auto *In = Next.Is.as<ModuleDictionary>();
    return In && In->Kind == MemberKind::Module;
  });
  if (IsOfModules && !is_contained({"keys", "size", "is_empty"}, C.name()))
    C.Run.each(Subject, [&](const Datum &One) -> Value {
      if (One.is<ModuleDictionary>())
        eachModule(C.Run, One.parts()[0], C.Run.Code.type(Symbol()),
                   [&](ModuleRef Own) -> Value {
                     exposeChildren(
                         C.Run, Own.Whole,
                         C.Run.lostHere("its module is given out as a child"));
                     return {};
                   });
      return {};
    });
  return C.unknown(asked(C));
}

static Ruling dictionaryAt(LibraryCall &C) {
  const Program &Code = C.Run.Code;
  const CppType &Item =
      Code.argument(*Code.findBase(C.type(0), "torch::OrderedDict"), 1);
  if (C.size() != 2 || C.type(1).Is == CppType::Integer)
    return askDictionary(C);
  OnMiss Miss = C.name() == "operator[]" ? OnMiss::Throws
                : C.name() == "find"     ? useOfPointer(C.Run)
                                         : OnMiss::Copes;
  Value Subject = C.read(0);
  const Cause *Lost = isDictionary(Subject) ? nullptr : C.Run.causeOf(Subject);
  // One that the code fills is a List, whose entries can be assigned.
  if (!isDictionary(Subject) &&
      (!Lost || Lost->Is < Cause::Probe || !formOf(Code, Item).isHandle() ||
       any_of(
           Subject,
           [](const Alternative &Next) { return Next.Is.is<List>(); })))
    return std::nullopt;

  Value Found = C.Run.each(Subject, [&](const Datum &One) -> Value {
    const auto *In = One.as<ModuleDictionary>();
    if (In)
      return eachModule(C.Run, One.parts()[0], Code.type(In->Class),
                        [&](ModuleRef Own) {
                          return lookUp(C.Run, Own, *In, C.read(1), Miss,
                                        isStale(C, One, Own) ? Lookup::Stale
                                                             : Lookup::Current);
                        });
    const Cause *Why = Cause::worse(C.Run.causeOf(One), asked(C));
    C.Run.record(LookedUp{
        nullptr, {}, onlyString(C.read(1)), false, Miss == OnMiss::Copes});
    if (Miss != OnMiss::Copes)
      C.Run.doubt(Why);
    return C.Run.Symbols.fresh(Why);
  });
  if (C.Run.Here.isNever())
    return Value();
  if (C.name() == "contains")
    return isFound(C, Found);
  if (Miss == OnMiss::Throws)
    return itemOf(C, Found, Item);
  Pointer Address = C.Run.allocate(itemOf(C, Found, Item), Item.Id);
  return Miss != OnMiss::Copes
             ? Address
             : Value::choice(C.Run.truth(isFound(C, Found)), Address, Null{});
}

// Casts.

static Ruling as(LibraryCall &C) {
  return castDown(C.Run, C.address(0), C.type(0), wantedModule(C), C.name(),
                  useOfPointer(C.Run));
}

static Ruling castPointer(LibraryCall &C) {
  const Program &Code = C.Run.Code;
  return castDown(C.Run, C.read(0), Code.argument(C.type(0)),
                  Code.argument(C.result()), C.name(), useOfPointer(C.Run));
}

static Ruling dynamicCast(LibraryCall &C) {
  if (C.result().Is == CppType::Pointer)
    return castPointer(C);
  const Program &Code = C.Run.Code;
  if (isNeuralModule(Code, C.type(0)) || isNeuralModule(Code, C.result()))
    return C.reference(castDown(C.Run, C.address(0), C.type(0), C.result(),
                                C.name(), OnMiss::Throws));
  Value Cast = castDown(C.Run, C.address(0), C.type(0), C.result(), C.name(),
                        OnMiss::Copes);
  C.Run.when(~C.Run.truth(Cast), [&] { C.Run.raise(Symbol("std::bad_cast")); });
  return C.reference(Cast.under(C.Run.Here));
}

static Ruling typeId(LibraryCall &C) {
  return C.unknown(
      C.Run.lostHere("it tells the class of an object", Cause::Probe));
}

constexpr char Module[] = "torch::nn::Module";
constexpr char Dictionary[] = "torch::OrderedDict";

// clang-format off
constexpr Row AccessRows[] = {
  {Module, "as", as},
  {Dictionary, "operator[] find contains", dictionaryAt},
  {"std", "dynamic_pointer_cast", castPointer},
  {"<language>", "dynamic_cast", dynamicCast},
};
constexpr Row OtherRows[] = {
  {Module, "named_parameters", namedMembers, "parameter"},
  {Module, "named_buffers", namedMembers, "buffer"},
  {Module, "named_children named_modules", namedMembers},
  {Dictionary, "keys values items pairs size is_empty begin end front back <items>", askDictionary},
  {"<language>", "typeid", typeId},
};
// clang-format on

void addNeuralLookups(Rules &Meanings) {
  Meanings.add(AccessRows, /*Matters=*/true);
  Meanings.add(OtherRows);
}

} // namespace torch_tidy
