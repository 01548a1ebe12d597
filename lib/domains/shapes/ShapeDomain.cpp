#include "lib/domains/shapes/ShapeDomain.h"
#include "lib/domains/shapes/Operands.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torch_tidy {

static Pointer dtypeSlot(Frame &Run) {
  return {Run.globals(), Symbol("#!default dtype")};
}
static Pointer autocastSlot(Frame &Run) {
  return {Run.globals(), Symbol("#!autocast")};
}
static Pointer unseenSlot(Frame &Run) {
  return {Run.globals(), Symbol("#!ran unseen")};
}
static Pointer alteredSlot(Frame &Run) {
  return {Run.globals(), Symbol("#!altered")};
}

/// The number in \p Slot, if it has the same one on all of these paths.
static std::optional<int64_t> numberIn(Frame &Run, const Pointer &Slot) {
  Value Held = inFact(Run, Run.load(Slot));
  return Held.only<Integer>() ? std::optional(Held.only<Integer>()->Number)
                              : std::nullopt;
}

/// A slot of a setting holds this until the run changes it.
constexpr int64_t AsOnEntry = -2;

const Linker &ShapeDomain::link(const Rules &Meanings) {
  for (;;) {
    Known = Seen;
    ReliedOn = {};
    Done.clear();
    Trusted.clear();
    Layers.clear();
    Surveys.emplace(First, Meanings, ShapeTopic);
    Second.emplace(First, Meanings, ShapeTopic);
    if (none_of(Trusted,
                [&](const Node *Made) { return Resized.contains(Made); }) &&
        none_of(ArrayRef({&Habits::ChangesDtype, &Habits::ChangesAutocast,
                          &Habits::ResizesWeights, &Habits::ConvertsScripts,
                          &Habits::ChangesUnseen}),
                [&](bool Habits::*Which) {
                  return ReliedOn.*Which && Seen.*Which != Known.*Which;
                }))
      return *Second;
  }
}

bool ShapeDomain::relyOn(bool Habits::*Which) {
  ReliedOn.*Which = true;
  return Known.*Which;
}

void ShapeDomain::entering(Frame &Run) {
  Run.store(dtypeSlot(Run), Integer{AsOnEntry});
  Run.store(autocastSlot(Run), Integer{AsOnEntry});
  Run.store(alteredSlot(Run), Integer{0});
  Run.store(unseenSlot(Run), Integer{0});
}

void ShapeDomain::leaving(Frame &Run, const Root &From) {
  auto IsChanged = [&](const Pointer &Slot, int64_t Usual) {
    return !Run.Here.isNever() &&
           any_of(inFact(Run, Run.load(Slot)), [&](const Alternative &Next) {
             const auto *Held = Next.Is.as<Integer>();
             return !Held ||
                    (Held->Number != AsOnEntry && Held->Number != Usual);
           });
  };
  bool OfDtype = IsChanged(dtypeSlot(Run), int64_t(ScalarType::Float)),
       OfAutocast = IsChanged(autocastSlot(Run), 0);
  Seen.ChangesDtype |= OfDtype;
  Seen.ChangesAutocast |= OfAutocast;
  Seen.ChangesUnseen |= (OfDtype || OfAutocast) && From.Is != Root::Entry;
}

tensors::Settings ShapeDomain::settings(Frame &Run) {
  if (relyOn(&Habits::ChangesUnseen) || mayHaveRunUnseen(Run))
    return {ScalarType::Unknown, true};
  std::optional<int64_t> Dtype = numberIn(Run, dtypeSlot(Run)),
                         Autocast = numberIn(Run, autocastSlot(Run));
  return {Dtype != AsOnEntry              ? scalarTypeOf(Dtype.value_or(-1))
          : relyOn(&Habits::ChangesDtype) ? ScalarType::Unknown
                                          : ScalarType::Float,
          Autocast == AsOnEntry ? relyOn(&Habits::ChangesAutocast)
                                : Autocast != 0};
}

void ShapeDomain::setDefaultDtype(Frame &Run, const Value &Dtype) {
  Run.store(dtypeSlot(Run), Dtype);
}
void ShapeDomain::setAutocast(Frame &Run, const Value &IsOn) {
  Run.store(autocastSlot(Run), IsOn);
}

void ShapeDomain::runUnseen(Frame &Run) {
  Run.store(unseenSlot(Run), Integer{1});
}

bool ShapeDomain::mayHaveRunUnseen(Frame &Run) {
  return !Run.Code.isWhole() && numberIn(Run, unseenSlot(Run)) != 0;
}

void ShapeDomain::alterWeights(Frame &Run, bool MayResize) {
  Run.store(alteredSlot(Run), Integer{1});
  Seen.ResizesWeights |= MayResize;
}

bool ShapeDomain::areWeightsAltered(Frame &Run) const {
  return numberIn(Run, alteredSlot(Run)) != 0;
}

Value ShapeDomain::fail(Frame &Run, Fault Why, const CppType &Result, Site At) {
  const Fault *Own = intern(std::move(Why));
  Faults.insert(Own);
  return Run.fail({At.At ? At : Run.Now, Own}, Result);
}

int64_t ShapeDomain::numberOf(const Description &Given) {
  auto [Entry, IsNew] = Numbers.try_emplace(intern(Given), Descriptions.size());
  if (IsNew)
    Descriptions.push_back(Entry->first);
  return Entry->second;
}

LayerSettings ShapeDomain::settingsAt(Site Made) {
  if (Surveyed || !Made.F || Resized.contains(Made.At))
    return {};
  // The arguments in sight would not do: the members that go with them are
  // known only as all that any caller could make them.
  if (Done.insert(Made.F).second) {
    SaveAndRestore Inside(Surveyed, Made.F);
    SaveAndRestore Unchanged(Seen, Seen);
    const Activation *Run = Surveys->explore(*Made.F, ~0U, nullptr);
    if (!Run || Run->IsAbandoned)
      for (const Node &Next : Made.F->Nodes)
        Layers.erase(&Next);
  }
  Trusted.insert(Made.At);
  LayerSettings Own = Layers.lookup(Made.At);
  Own.IsAssumed = !First.code().isWhole() || relyOn(&Habits::ResizesWeights);
  return Own;
}

void ShapeDomain::noteLayer(Frame &Run, const tensors::Call &Options) {
  if (!Surveyed || Run.Now.F != Surveyed)
    return;
  auto [Entry, IsNew] = Layers.try_emplace(
      Run.Now.At, LayerSettings{Options.Arguments, Options.HasUnknownOptions});
  LayerSettings &Own = Entry->second;
  Own.HasUnknownOptions |= Options.HasUnknownOptions ||
                           Options.Arguments.size() != Own.Arguments.size();
  // A symbol means nothing outside its run, and a join keeps none.
  for (auto &[Name, Given] : Own.Arguments)
    Given = join(Given, Options[Name], /*KeepsSymbols=*/false);
}

Symbol ShapeDomain::fieldOf(Symbol Class, StringRef Name) {
  const Program &Code = First.code();
  if (!LibraryFields) {
    LibraryFields.emplace();
    for (const Function *F : Code.functions())
      for (const Node &Next : F->Nodes)
        if (const auto *Member = Next.as<node::Member>();
            Member && !Code.findField(Member->Id))
          LibraryFields->insert(Member->Id.text());
  }
  for (const CppType *Part : Code.withBases(Class))
    if (std::string Id = text("{0}::{1}", Part->Id, Name);
        LibraryFields->contains(Id))
      return Symbol(Id);
  return Symbol("#layer " + Name.str());
}

} // namespace torch_tidy
