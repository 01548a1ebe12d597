#include "lib/domains/model/EntryDomain.h"
#include "lib/formats/torchscript/ScriptText.h"
#include "lib/link/Trace.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {

bool EntryDomain::learn(const Trace &Seen) {
  bool Grew = false;
  for (const auto &Want : Seen.facts<ModelWanted>(Trace::Unguarded))
    if (auto &Places = Wanted[{Want->Made, Want->Name}];
        !is_contained(Places, Want->Place)) {
      Places.push_back(Want->Place);
      Grew = true;
    }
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
