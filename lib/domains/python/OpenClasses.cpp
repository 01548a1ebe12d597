#include "lib/domains/python/OpenClasses.h"
#include "lib/domains/python/Bindings.h"

using namespace llvm;

namespace torch_tidy {

/// CPython's stable ABI fixes the number of the slot Py_tp_getattro.
constexpr int64_t GetattroSlot = 58;

/// The module class that the type \p Id is, or that it wraps for Python.
static Symbol wrappedModule(const PythonDomain &Python, Symbol Id) {
  const Program &Code = Python.Code;
  const CppType &Own = pointeeOf(Code, Code.type(Id));
  if (Python.isModule(Own.Id))
    return Own.Id;
  if (const Class *Holder = Code.findClass(Own.Id))
    for (const Field &Member : Holder->Fields)
      if (Symbol Held = pointeeOf(Code, Code.type(Member.Type)).Id;
          Python.isModule(Held))
        return Held;
  return {};
}

/// A type object does not say which class it is for, but its parts do: the
/// types that its getter uses, and the size among \p Siblings.
static Symbol moduleBehind(const PythonDomain &Python, const Function &Getter,
                           ArrayRef<const Node *> Siblings) {
  SmallVector<Symbol> Types;
  for (const Variable &Declared : Getter.Variables)
    Types.push_back(Declared.Type);
  for (const Node &Next : Getter.Nodes)
    Types.push_back(Next.Type);
  for (const Node *Next : Siblings)
    if (const auto *Size = Next->as<node::Integer>())
      Types.push_back(Size->SizeOf);
  for (Symbol Id : Types)
    if (Symbol Module = wrappedModule(Python, Id); !Module.empty())
      return Module;
  return {};
}

/// The node \p Id, without the casts round it.
static const Node &uncast(const Function &F, NodeId Id) {
  const Node &Item = F[Id];
  ArrayRef<NodeId> Inner;
  if (const auto *Cast = Item.as<node::Opaque>())
    Inner = Cast->Operands;
  else if (const auto *Retyped = Item.as<node::Sequence>())
    Inner = Retyped->Items;
  else if (const auto *Converted = Item.as<node::Convert>())
    Inner = Converted->Item;
  return Inner.size() == 1 ? uncast(F, Inner[0]) : Item;
}

static bool isGetattro(Symbol Field) {
  return Field.text().ends_with("::tp_getattro");
}

/// The node that \p Item puts in the slot tp_getattro, or NoNode.
static NodeId getterSetBy(const Program &Code, const Function &F,
                          const Node &Item) {
  if (const auto *Store = Item.as<node::Assign>()) {
    const auto *Member = F[Store->Address].as<node::Member>();
    return Member && isGetattro(Member->Name) &&
                   !Code.type(Member->Class).IsProject
               ? Store->Item
               : NoNode;
  }
  const auto *Parts = Item.as<node::Aggregate>();
  if (!Parts || Code.type(Item.Type).IsProject)
    return NoNode;
  for (auto [Field, Id] : zip(Parts->Fields, Parts->Items))
    if (isGetattro(Field))
      return Id;
  if (Parts->Fields.size() == 2 && Parts->Fields[1].text().ends_with("::pfunc"))
    if (const auto *Slot = F[Parts->Items[0]].as<node::Integer>();
        Slot && Slot->Number == GetattroSlot)
      return Parts->Items[1];
  return NoNode;
}

static void addTypeSlots(const PythonDomain &Python, const Function &F,
                         std::vector<OpenClass> &All) {
  for (const Node &Next : F.Nodes) {
    const Node &Written = uncast(F, getterSetBy(Python.Code, F, Next));
    const auto *Address = Written.as<node::FunctionAddress>();
    if (!Address)
      continue;
    SmallVector<const Node *> Siblings;
    if (const auto *Parts = Next.as<node::Aggregate>())
      for (NodeId Id : Parts->Items)
        Siblings.push_back(&uncast(F, Id));
    else
      append_range(Siblings, make_pointer_range(F.Nodes));
    for (const Function *Getter : Python.Code.definitions(Address->Id))
      if (Symbol Module = moduleBehind(Python, *Getter, Siblings);
          !Module.empty())
        All.push_back({&F, Written.Where, Module, Symbol("tp_getattro"),
                       /*IsTypeSlot=*/true});
  }
}

std::vector<OpenClass> findOpenClasses(const PythonDomain &Python,
                                       const Trace &Seen) {
  std::vector<OpenClass> All;
  for (const auto &Bound : Seen.facts<BoundOpenClass>())
    if (Python.isModule(Bound->Class))
      All.push_back({&Bound.function(), Bound->Option, Bound->Class,
                     Symbol("dynamic_attr()")});
  for (const auto &Bound : Seen.facts<Exported>())
    if (is_contained({"__getattr__", "__getattribute__"}, Bound->Name.text()) &&
        Python.isModule(Bound->Class))
      All.push_back(
          {&Bound.function(), Bound.where(), Bound->Class, Bound->Name});
  for (const Function *F : Python.Code.functions())
    addTypeSlots(Python, *F, All);
  return All;
}

} // namespace torch_tidy
