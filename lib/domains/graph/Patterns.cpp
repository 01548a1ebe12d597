#include "lib/domains/graph/Patterns.h"
#include "lib/domains/graph/Autocast.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;

namespace torch_tidy {

/// "aten::mm" for a case that is written `c10::aten::mm`; else empty.
static StringRef operatorOf(const node::Case &Label) {
  StringRef Name = Label.Name.text();
  return Name.consume_front("c10::") ? Name : "";
}

/// The functions that name a cast, themselves, in a global or in a helper.
static DenseSet<const Function *> findCastHandlers(const Program &Code,
                                                   const Trace &Seen) {
  DenseSet<const Node *> Created;
  for (const auto &Made : Seen.facts<NodeCreated>(Trace::Unguarded))
    Created.insert(Made->Kind.Written.At);
  SetVector<const Function *> Handlers;
  for (const auto &Named : Seen.facts<OperatorName>(Trace::Unguarded))
    if (isCast(Named->Name.text()) && !Created.contains(Named->Written.At))
      Handlers.insert(Named->Written.F);

  DenseMap<Symbol, const Function *> Initializers;
  for (const auto &Store : Seen.facts<Assigned>(Trace::Unguarded))
    if (Store->IsInitializer)
      Initializers[Store->Field] = &Store.function();
  DenseMap<const Function *, SmallVector<const Function *, 2>> Users;
  for (const Function *F : Code.functions()) {
    for (const Function *Helper : Code.usedBy(*F))
      Users[Helper].push_back(F);
    for (const Node &Next : F->Nodes)
      if (const auto *Table = Next.as<node::Global>())
        Users[Initializers.lookup(Table->Id)].push_back(F);
      else if (const auto *Switch = Next.as<node::Switch>())
        for (const node::Case &Label : Switch->Cases)
          if (isCast(operatorOf(Label)))
            Handlers.insert(F);
  }
  for (size_t Next = 0; Next < Handlers.size(); ++Next)
    for (const Function *User : Users.lookup(Handlers[Next]))
      Handlers.insert(User);
  return {Handlers.begin(), Handlers.end()};
}

namespace {

/// A test, and the step of a run that makes it.
struct Tested {
  const Step *At;
  KindTest Test;
};

/// The kind tests of each run that has any, in the order in which they are
/// made.
class KindTests {
public:
  explicit KindTests(const Trace &Seen);

  auto begin() const { return ByRun.begin(); }
  auto end() const { return ByRun.end(); }
  /// The test of another node that makes \p Own part of a pattern.
  const KindTest *partnerOf(const Tested &Own, const Activation &Run);

private:
  void addBuiltIn(ArrayRef<Found<SymbolAsNumber>> Numbers);
  ArrayRef<Tested> of(const Activation &Run) const {
    const auto *Known = ByRun.find(&Run);
    return Known == ByRun.end() ? ArrayRef<Tested>() : ArrayRef(Known->second);
  }
  const KindTest *lastBefore(StepIn Limit, const GraphPlace &Own) const;
  const KindTest *inCallers(const Activation &Run, const GraphPlace &Own);

  const Trace &Seen;
  MapVector<const Activation *, std::vector<Tested>> ByRun;
  DenseMap<std::tuple<const Activation *, uint8_t, uint8_t>, const KindTest *>
      Outer;
};

} // namespace

KindTests::KindTests(const Trace &Seen) : Seen(Seen) {
  for (const auto &Test : Seen.facts<KindTest>())
    ByRun[Test.Run].push_back({Test.At, *Test});
  MapVector<const Activation *, std::vector<Found<SymbolAsNumber>>> Numbers;
  for (const auto &Number : Seen.facts<SymbolAsNumber>())
    Numbers[Number.Run].push_back(Number);
  for (const auto &OfRun : make_second_range(Numbers))
    addBuiltIn(OfRun);
  for (std::vector<Tested> &Tests : make_second_range(ByRun))
    stable_sort(Tests,
                [](const Tested &A, const Tested &B) { return A.At < B.At; });
}

/// Adds the tests that the language makes, of the \p Numbers of one run. No
/// rule sees those, so a number is taken to the node that it is an operand of.
void KindTests::addBuiltIn(ArrayRef<Found<SymbolAsNumber>> Numbers) {
  const Function &F = Numbers.front().function();
  auto Unconverted = [&](NodeId Id) {
    while (const auto *Conversion = F[Id].as<node::Convert>())
      Id = Conversion->Item;
    return &F[Id];
  };
  DenseMap<const Node *, const Node *> LeftOf;
  DenseMap<const Node *, const node::Switch *> SwitchOn;
  for (const Node &Next : F.Nodes)
    if (const auto *Switch = Next.as<node::Switch>())
      SwitchOn[Unconverted(Switch->Subject)] = Switch;
    else if (const auto *Both = Next.as<node::Binary>();
             Both &&
             (Both->Operator.text() == "==" || Both->Operator.text() == "!="))
      LeftOf[Unconverted(Both->Right)] = Unconverted(Both->Left);

  DenseMap<const Node *, Value> Latest;
  for (const auto &Number : Numbers) {
    const Node *At = Number.At->At.At;
    auto Add = [&](const Value &Other) {
      for (const KindTest &Test : kindTestsOf(Number->Item, Other))
        ByRun[Number.Run].push_back({Number.At, Test});
    };
    Latest[At] = Number->Item;
    Add(Latest.lookup(LeftOf.lookup(At)));
    if (const node::Switch *Switch = SwitchOn.lookup(At))
      for (const node::Case &Label : Switch->Cases)
        if (StringRef Name = operatorOf(Label); !Name.empty())
          Add(makeTerm(OperatorName{Symbol(Name)}));
  }
}

/// The last test of another node than \p Own on the way to \p Limit.
const KindTest *KindTests::lastBefore(StepIn Limit,
                                      const GraphPlace &Own) const {
  ArrayRef<Tested> Tests = of(*Limit.Run);
  const auto *End = partition_point(
      Tests, [&](const Tested &Next) { return Next.At < Limit.At; });
  for (const Tested &Next : reverse(ArrayRef(Tests.begin(), End)))
    if (!Next.Test.Subject.Place.mayBe(Own) &&
        Next.At->When.meets(Limit.At->When))
      return &Next.Test;
  return nullptr;
}

const KindTest *KindTests::inCallers(const Activation &Run,
                                     const GraphPlace &Own) {
  std::tuple<const Activation *, uint8_t, uint8_t> Key(&Run, Own.Is,
                                                       Own.Distance);
  if (auto [Known, IsNew] = Outer.try_emplace(Key); !IsNew)
    return Known->second;
  for (StepIn Call : Seen.callers(Run)) {
    const KindTest *Partner = lastBefore(Call, Own);
    if (!Partner)
      Partner = inCallers(*Call.Run, Own);
    if (Partner)
      return Outer[Key] = Partner;
  }
  return nullptr;
}

const KindTest *KindTests::partnerOf(const Tested &Own, const Activation &Run) {
  const GraphPlace &Place = Own.Test.Subject.Place;
  if (const KindTest *Earlier = lastBefore({&Run, Own.At}, Place))
    return Earlier;
  for (const Tested &Next : of(Run))
    if (Next.At > Own.At && !Next.Test.Subject.Place.mayBe(Place) &&
        Next.At->When.meets(Own.At->When))
      return &Next.Test;
  return inCallers(Run, Place);
}

std::vector<Pattern> findCastBlindPatterns(const Program &Code,
                                           const Trace &Seen) {
  KindTests Tests(Seen);
  if (Tests.begin() == Tests.end())
    return {};
  DenseSet<const Function *> Handlers = findCastHandlers(Code, Seen);
  std::vector<Pattern> All;
  for (const auto &[Run, Made] : Tests)
    for (const Tested &Next : Made) {
      const GraphPlace &Place = Next.Test.Subject.Place;
      if (Place.Is == GraphPlace::Start ||
          !isAutocast(Next.Test.Operator.text()) || Handlers.contains(Run->F) ||
          Handlers.contains(Place.Walker))
        continue;
      if (const KindTest *Partner = Tests.partnerOf(Next, *Run))
        All.push_back({Next.Test, *Partner});
    }
  return All;
}

} // namespace torch_tidy
