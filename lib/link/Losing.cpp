#include "lib/link/Losing.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// One walk over what code that is not followed can reach.
class Walk {
public:
  Walk(Frame &Run, const Cause *Why, Reach How, std::vector<Datum> *Callables)
      : Run(Run), Why(Why), How(How), Callables(Callables) {}

  /// \p IsConstant spares the records that \p Item itself holds.
  void through(const Value &Item, bool IsConstant = false);

private:
  void slot(ObjectId Owner, Symbol Field);
  void record(const Record &Whole, bool IsConstant);
  bool isNew(ObjectId Owner, Symbol Field) {
    return Seen.insert({Owner, Field, Run.Here.id()}).second;
  }

  Frame &Run;
  const Cause *Why;
  Reach How;
  std::vector<Datum> *Callables;
  SmallDenseSet<std::tuple<ObjectId, Symbol, uint32_t>, 8> Seen;
};

void Walk::through(const Value &Item, bool IsConstant) {
  for (const Alternative &Next : Item) {
    const Datum &One = Next.Is;
    if (One.is<Callee>() && Callables)
      Callables->push_back(One);
    if (!One.is<Pointer>() && !One.is<Record>() && One.parts().empty())
      continue;
    Run.when(Next.When, [&] {
      // From one item of a list, the others are in reach too.
      if (const auto *Address = One.as<Pointer>())
        slot(Address->Object, Address->Field);
      else if (const auto *Whole = One.as<Record>())
        record(*Whole, IsConstant);
      for (const Value &Part : One.parts())
        through(Part, IsConstant);
    });
  }
}

void Walk::slot(ObjectId Owner, Symbol Field) {
  Object &Whole = Run.Memory[Owner];
  if (!isNew(Owner, Field) || Run.Here.implies(Whole.Slots[Field].Escaped.When))
    return;
  Value Held = Run.Memory.read(Owner, Field);
  through(Held);
  // An object stays the one that it is.
  if (all_of(Held,
             [](const Alternative &Next) { return Next.Is.is<Record>(); }))
    return;
  const struct Field *Member = Run.Code.findField(Field);
  const Global *Variable = Run.Code.findGlobal(Field);
  if ((Member && Member->IsConst) || (Variable && Variable->IsConst))
    return;
  Symbol Type = Member     ? Member->Type
                : Variable ? Variable->Type
                           : Whole.Is.Type;
  const Cause *Own = Cause::worse(Why, Run.causeOf(Held));
  if (Own != Why)
    Own = Cause::of(Own->Is, Why->Where, Why->Why.text());
  SaveAndRestore Quietly(Run.IsReplaying, true);
  Run.store(Pointer{Owner, Field},
            Run.unknown(Run.Code.type(Whole.Is.IsRecord && !Member && !Variable
                                          ? Symbol()
                                          : Type),
                        Own));
  if (How == Reach::Forever)
    Whole.Slots[Field].Escaped.add(Run.Here, Own);
}

void Walk::record(const Record &Whole, bool IsConstant) {
  static const Symbol Itself("<record>");
  Object &Own = Run.Memory[Whole.Object];
  const Class *Declared = Run.Code.findClass(Own.Is.Type);
  bool IsClosure = Declared && Declared->IsClosure;
  if (!isNew(Whole.Object, Itself) || Run.Here.implies(Own.Escaped.When))
    return;
  if (IsClosure && Callables && !Run.Code.methodsOf(Own.Is.Type).empty()) {
    Callables->push_back(Whole);
    return;
  }
  // A constant object is still a way to what its pointers point to.
  for (const CppType *Part : Run.Code.withBases(Own.Is.Type))
    if (const Class *Base = Run.Code.findClass(Part->Id))
      for (const Field &Member : Base->Fields) {
        if (IsConstant && Member.IsMutable)
          slot(Whole.Object, Member.Id);
        else if ((Whole.Object & FromCaller) &&
                 (IsClosure ||
                  is_contained({CppType::Pointer, CppType::Reference},
                               Run.Code.type(Member.Type).Is)))
          Run.Memory.read(Whole.Object, Member.Id);
      }
  for (size_t Index = 0; Index < Own.Slots.size(); ++Index) {
    const Slot &Known = (Own.Slots.begin() + Index)->second;
    Value Written = Known.Written, Initial = Known.Initial.value_or(Value());
    Condition When = Known.WrittenWhen;
    Run.when(When, [&] { through(Written, IsConstant); });
    Run.when(~When, [&] { through(Initial, IsConstant); });
  }
  if (IsConstant)
    return;
  Run.Memory.forget(Whole.Object, Why);
  if (How == Reach::Forever)
    Own.Escaped.add(Run.Here, Why);
}

} // namespace

const Cause *neverSet() {
  static const Cause Unset{
      Cause::Lost, {}, Symbol("it is read before it is set")};
  return &Unset;
}

void loseBehind(Frame &Run, const Value &Item, const Cause *Why, Reach How,
                std::vector<Datum> *Callables) {
  Walk(Run, Why, How, Callables).through(Item);
}

void loseBehindConstant(Frame &Run, const Value &Address, const Cause *Why,
                        Reach How, std::vector<Datum> *Callables) {
  Walk(Run, Why, How, Callables)
      .through(Run.load(Address), /*IsConstant=*/true);
}

} // namespace torch_tidy
