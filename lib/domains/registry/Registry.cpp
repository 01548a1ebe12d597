#include "lib/domains/registry/Registry.h"
#include "lib/domains/registry/Slots.h"
#include "lib/support/Text.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

Registry::Registry(const Program &Code, const Config &Options)
    : Code(Code), Uses(Code) {
  SetVector<StringRef> Names;
  for (const std::string &Written : Options.ModuleClasses)
    for (const Class *Own : Code.classes())
      for (const CppType *Part : Code.withBases(Own->Id))
        // A script module is a value of the model's domain.
        if (namesEntity(Written, Part->Name.text()) &&
            !Code.findBase(*Part, "torch::jit::Object"))
          Names.insert(Part->Name.text());
  // A row lists at least one name.
  Names.insert("torch::nn::Module");
  ConfiguredNames = join(Names, " ");
  Configured = {ConfiguredNames.c_str(), nullptr, /*HasIdentity=*/true};
}

namespace {

/// Records what a constructor has registered, and which members hold that.
class Survey {
public:
  Survey(Frame &Run, Symbol Builder) : Run(Run), Builder(Builder) {}

  void take(Record Whole) {
    for (const CppType *Part : Run.Code.withBases(Builder))
      if (const Class *Own = Run.Code.findClass(Part->Id))
        for (const Field &Member : Own->Fields)
          if (formOf(Run.Code, Run.Code.type(Member.Type)).isHandle())
            for (const Alternative &Held :
                 Run.load(Pointer{Whole.Object, Member.Id})) {
              Holders[keyOf(Held.Is)].emplace_back(Member.Id, Held.When);
              addContainers(Held);
            }
    Run.record(ModuleBuilt{{Builder, false, nullptr}, Builder, namesOf(Whole)});
    for (size_t Next = 0; Next < Containers.size(); ++Next) {
      auto [Id, When] = Containers.begin()[Next];
      Run.when(When, [&, Inner = Record{Id}] {
        Run.record(
            ModuleBuilt{instanceOf(Run, Inner), Builder, namesOf(Inner)});
      });
    }
  }

private:
  static std::string keyOf(const Datum &Item) {
    Fingerprint Key;
    const Datum *Plain = &Item;
    while (Plain->is<RegisteredTensor>() && Plain->parts()[0].size() == 1)
      Plain = &Plain->parts()[0].begin()->Is;
    Plain->addTo(Key);
    return Key.bytes().str();
  }

  void addContainers(const Alternative &Held) {
    const auto *Address = Held.Is.as<Pointer>();
    if (!Address || (Address->Object & FromCaller))
      return;
    for (const Alternative &Target : Run.load(*Address))
      if (const auto *Inner = Target.Is.as<Record>()) {
        const Identity &Is = Run.identityOf(*Inner);
        if (Is.Made && !Run.Code.findClass(Is.Type) &&
            isContainer(Run.Code, Is.Type))
          Containers[Inner->Object] |= Held.When & Target.When;
      }
  }

  std::vector<KeptName> namesOf(Record Whole) {
    Condition Here =
        Run.Here.isPossible() ? Run.Here & Condition::actual() : Run.Here;
    std::vector<KeptName> Names;
    for (const Value &Slot : entriesInSight(Run, Whole)) {
      KeptName Kept;
      Condition There;
      SmallMapVector<Symbol, Condition, 1> In;
      for (const Alternative &Next : Slot) {
        const auto *Entry = Next.Is.as<ModuleEntry>();
        if (!Entry)
          continue;
        for (Alternative Item : Next.Is.parts()[0]) {
          Presence Is = presenceOf(Run, Entry->Kind, Item.Is);
          if (Is == Presence::Never)
            continue;
          Kept = {Entry->Kind, Entry->Name};
          Item.When &= Next.When;
          There |= Is == Presence::Always ? Item.When : Condition::never();
          for (auto [Member, When] : Holders.lookup(keyOf(Item.Is)))
            In[Member] |= When & Item.When;
          addContainers(Item);
        }
      }
      Kept.IsCertain = Here.implies(There);
      for (auto [Member, When] : In) {
        if (Here.implies(When))
          Kept.AlwaysIn.push_back(Member);
        if (Here.meets(When))
          Kept.SometimesIn.push_back(Member);
      }
      if (!Kept.Name.empty())
        Names.push_back(std::move(Kept));
    }
    return Names;
  }

  Frame &Run;
  Symbol Builder;
  StringMap<SmallVector<std::pair<Symbol, Condition>, 1>> Holders;
  MapVector<ObjectId, Condition> Containers;
};

} // namespace

void Registry::constructed(Frame &Run, const Function &F, const Value &Object) {
  if (!isNeuralModule(Code, Code.type(F.Header.ThisType)))
    return;
  // What the class can hold is more than the arguments in sight make of it.
  Run.SkippedBranch |= F.Header.IsExternal && F.ParameterCount;
  Run.each(Run.load(Object), [&](const Datum &Whole) -> Value {
    if (Whole.is<Record>())
      Survey(Run, F.Header.ThisType).take(*Whole.as<Record>());
    return {};
  });
}

bool Registry::learn(const Trace &Seen) {
  std::optional<uint64_t> Before;
  if (Learned)
    Before = Learned->digest();
  Learned.emplace(Code, Seen);
  return IsConsulted && Before != Learned->digest();
}

const Layouts *Registry::consult(Frame &Run) {
  Run.consult();
  IsConsulted = true;
  return Learned ? &*Learned : nullptr;
}

} // namespace torch_tidy
