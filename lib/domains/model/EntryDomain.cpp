#include "lib/domains/model/EntryDomain.h"
#include "lib/formats/torchscript/ScriptText.h"
#include "lib/link/Shape.h"
#include "lib/link/Trace.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {

std::optional<ModelWanted> wantedBy(const Datum &Loader) {
  ModelWanted Fact;
  if (const auto *Known = Loader.as<ScriptValue>())
    Fact = {Known->Origin,
            Known->model().Contents.hasCode() ? Known->Wrapper : Known->Path};
  else if (const auto *Other = Loader.as<Unproved>())
    Fact = {Other->Origin, Other->Wanted};
  return Fact.Made.At && !Fact.Name.empty() ? std::optional(Fact)
                                            : std::nullopt;
}

bool EntryDomain::want(const ModelWanted &Fact) {
  std::vector<const ModelPlace *> &Places = Wanted[{Fact.Made.At, Fact.Name}];
  if (is_contained(Places, Fact.Place))
    return false;
  Places.push_back(Fact.Place);
  return true;
}

/// A member is bound as it is read, which may be nowhere in sight.
bool EntryDomain::learnAssigned(const Assigned &Store) {
  bool Grew = false;
  forEachInside(Store.Item, [&](const Datum &Loader) {
    std::optional<ModelWanted> Fact = wantedBy(Loader);
    if (!Fact)
      return;
    const Field *Member = Code.findField(Store.Field);
    Symbol Name = Member
                      ? Symbol(text("{0}::{1}", Code.ownerOf(Store.Field)->Name,
                                    Member->Name))
                      : Code.findGlobal(Store.Field)->Name;
    Runtime Kind =
        Code.findGenerated(Fact->Name) ? Runtime::Script : Runtime::Package;
    for (const ModelPlace *Place : Bound.boundTo(Name, Kind))
      Grew |= want({Fact->Made, Fact->Name, Place});
  });
  return Grew;
}

bool EntryDomain::learn(const Trace &Seen) {
  bool Grew = false;
  for (const auto &Fact : Seen.facts<ModelWanted>(Trace::Unguarded))
    Grew |= want(*Fact);
  for (const auto &Store : Seen.facts<Assigned>(Trace::Unguarded))
    Grew |= learnAssigned(*Store);
  for (const auto &Input : Seen.facts<InputSet>(Trace::Unguarded))
    Grew |= Set.insert({Input->Method, Input->Index}).second;
  return Grew;
}

ArrayRef<const ModelPlace *> EntryDomain::placesWanting(Frame &Run,
                                                        Symbol Name) {
  Run.consult();
  return Wanted[{Run.Now.At, Name}];
}

bool EntryDomain::mayBeSet(Frame &Run, Symbol Method, int64_t Index) const {
  Run.consult();
  for (Symbol Name : {Method, Symbol()})
    if (Set.count({Name, Index}) || Set.count({Name, InputSet::AnyIndex}))
      return true;
  return false;
}

const EntryPoint *entryOf(const ScriptValue &Loader) {
  const Signature &Package = Loader.model().Contents;
  if (!Loader.Path.empty())
    return Package.findEntry(Loader.Path.text());
  return Package.Entries.size() == 1 ? &Package.Entries.front() : nullptr;
}

std::string prefixFor(const BoundModel &Model, const EntryPoint &Entry) {
  return Model.Contents.Is == Format::Package &&
                 Model.Contents.Entries.size() == 1
             ? ""
             : text("'{0}' of ", excerpt(Entry.Name));
}

} // namespace torch_tidy
