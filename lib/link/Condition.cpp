#include "lib/link/Condition.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace torch_tidy {

static thread_local ConditionTable *Table = nullptr;

constexpr unsigned WindowBits = 14;

/// A hash that stays near the newer of two conditions. Work is mostly on the
/// newest, so it stays in the processor's cache however large the table is.
static size_t placeOf(Condition A, Condition B, VariableId Variable = 0) {
  uint64_t Mixed =
      ((uint64_t(A.id()) << 32 | B.id()) + (uint64_t(Variable) << 16)) *
      0x9E3779B97F4A7C15;
  return std::max(A.id(), B.id()) / 2 + (Mixed >> (64 - WindowBits));
}

ConditionTable::ConditionTable()
    : Entries(1), Buckets(1 + (1 << WindowBits)), Conjunctions(1 << 12),
      Restrictions(1 << 12), Outer(std::exchange(Table, this)) {}

ConditionTable::~ConditionTable() { Table = Outer; }

int64_t &ConditionTable::fuel() { return Table->Fuel; }

Condition ConditionTable::make(VariableId Variable, Condition Low,
                               Condition High) {
  // What is made without fuel is wrong, and must not be found again.
  if (Low == High || Fuel <= 0)
    return Low;
  if (Low.Id & 1)
    return ~make(Variable, ~Low, ~High);
  uint32_t &First = Buckets[placeOf(Low, High, Variable)];
  for (uint32_t Index = First; Index; Index = Entries[Index].Next)
    if (const Entry &Known = Entries[Index];
        Known.Variable == Variable && Known.Low == Low && Known.High == High)
      return Condition(Index * 2);
  uint32_t Index = Entries.size();
  Entries.push_back({Variable, Low, High, {0, 0}, std::exchange(First, Index)});
  Buckets.push_back(0);
  return Condition(Index * 2);
}

ConditionTable::Remembered &
ConditionTable::slot(std::vector<Remembered> &Results, Condition Left,
                     Condition Right) {
  constexpr size_t MostResults = 1 << 20;
  if (Results.size() < std::min(2 * Entries.size(), MostResults))
    Results.assign(std::min(4 * Results.size(), MostResults), {});
  return Results[placeOf(Left, Right) & (Results.size() - 1)];
}

Condition Condition::of(VariableId Variable) {
  return Table->make(Variable, never(), always());
}

VariableId Condition::top() const {
  assert(!isConstant());
  return Table->Entries[Id / 2].Variable;
}
Condition Condition::low() const {
  return Condition(Table->Entries[Id / 2].Low.Id ^ (Id & 1));
}
Condition Condition::high() const {
  return Condition(Table->Entries[Id / 2].High.Id ^ (Id & 1));
}

/// What is left of \p Whole when \p Top, which none of its variables is above,
/// is false and when it is true.
static std::pair<Condition, Condition> split(Condition Whole, VariableId Top) {
  if (Whole.top() != Top)
    return {Whole, Whole};
  return {Whole.low(), Whole.high()};
}

Condition Condition::operator&(Condition Other) const {
  if (Id > Other.Id)
    return Other & *this;
  if (isAlways() || *this == Other)
    return Other;
  if (isNever() || *this == ~Other || --Table->Fuel <= 0)
    return never();
  if (auto &Known = Table->slot(Table->Conjunctions, *this, Other);
      Known.Left == Id && Known.Right == Other.Id)
    return Known.Result;
  VariableId Top = std::max(top(), Other.top());
  auto [Low, High] = split(*this, Top);
  auto [OtherLow, OtherHigh] = split(Other, Top);
  Condition Result = Table->make(Top, Low & OtherLow, High & OtherHigh);
  if (Table->Fuel > 0)
    Table->slot(Table->Conjunctions, *this, Other) = {Id, Other.Id, Result};
  return Result;
}

// Coudert and Madre's "restrict".
Condition Condition::given(Condition Care) const {
  if (isConstant() || Care.isConstant() || --Table->Fuel <= 0)
    return *this;
  if (*this == Care || *this == ~Care)
    return when(*this == Care);
  if (auto &Known = Table->slot(Table->Restrictions, *this, Care);
      Known.Left == Id && Known.Right == Care.Id)
    return Known.Result;
  Condition Result;
  if (Care.top() > top()) {
    Result = given(Care.low() | Care.high());
  } else {
    auto [CareLow, CareHigh] = split(Care, top());
    Result = CareLow.isNever()    ? high().given(CareHigh)
             : CareHigh.isNever() ? low().given(CareLow)
                                  : Table->make(top(), low().given(CareLow),
                                                high().given(CareHigh));
  }
  if (Table->Fuel > 0)
    Table->slot(Table->Restrictions, *this, Care) = {Id, Care.Id, Result};
  return Result;
}

Condition Condition::may() const {
  if (isConstant() || top() < WorldVariables)
    return *this;
  // Even a wrong answer must not take one frame's variables into another.
  if (Table->Fuel <= 0)
    return always();
  if (uint32_t Known = Table->Entries[Id / 2].Worlds[Id & 1])
    return Condition(Known - 1);
  Condition Result = low().may() | high().may();
  if (Table->Fuel > 0)
    Table->Entries[Id / 2].Worlds[Id & 1] = Result.Id + 1;
  return Result;
}

Condition Condition::inFact() const {
  if (isConstant())
    return *this;
  Condition Fact = actual();
  for (VariableId Next = FirstHypothesis; Next < WorldVariables; ++Next)
    Fact &= ~of(Next);
  return given(Fact);
}

static Condition quantify(Condition Whole, Condition::Selector Chosen,
                          Condition::Cache &Known) {
  if (Whole.isConstant())
    return Whole;
  if (auto Found = Known.find(Whole.id()); Found != Known.end())
    return Found->second;
  Condition Result = quantify(Whole.low(), Chosen, Known);
  if (!Chosen(Whole.top())) {
    Condition Top = Condition::of(Whole.top());
    Result = (~Top & Result) | (Top & quantify(Whole.high(), Chosen, Known));
  } else if (!Result.isAlways()) {
    Result |= quantify(Whole.high(), Chosen, Known);
  }
  return Known[Whole.id()] = Result;
}

Condition Condition::forSome(Selector Chosen) const {
  Cache Known;
  return quantify(*this, Chosen, Known);
}

Condition
Condition::compose(llvm::function_ref<Condition(VariableId)> Replacement,
                   Cache &Known) const {
  if (isConstant() || top() < WorldVariables)
    return *this;
  if (auto Found = Known.find(Id); Found != Known.end())
    return Found->second;
  // The older variables come first, so that new ones keep their order.
  Condition Low = low().compose(Replacement, Known);
  Condition High = high().compose(Replacement, Known);
  Condition Top = Replacement(top());
  Condition Result = (~Top & Low) | (Top & High);
  return Known[Id] = Result;
}

std::vector<VariableId> Condition::variables(size_t Most) const {
  llvm::SmallDenseSet<uint32_t, 16> Seen, Found;
  for (llvm::SmallVector<Condition> Pending{*this};
       !Pending.empty() && Found.size() <= Most;) {
    Condition Next = Pending.pop_back_val();
    if (Next.isConstant() || !Seen.insert(Next.Id / 2).second)
      continue;
    Found.insert(Next.top());
    Pending.append({Next.low(), Next.high()});
  }
  std::vector<VariableId> Sorted(Found.begin(), Found.end());
  llvm::sort(Sorted, std::greater<>());
  return Sorted;
}

} // namespace torch_tidy
