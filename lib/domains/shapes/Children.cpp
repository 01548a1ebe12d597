#include "lib/domains/shapes/Children.h"
#include "lib/domains/shapes/Operands.h"

using namespace llvm;

namespace torch_tidy {

constexpr size_t MostChildren = 256;

static Pointer childrenSlot(Record Module) {
  return {Module.Object, Symbol("#children")};
}

/// A copy of a module starts with empty slots, though it has children.
static Value childrenOf(Frame &Run, Record Module) {
  return Run.each(Run.load(childrenSlot(Module)), [&](const Datum &Held) {
    return Held.is<Null>() ? Value::choice(whereFollowed(Run, Module),
                                           makeTerm(List{}), Held)
                           : Value(Held);
  });
}

void setChildren(Frame &Run, Record Module, std::vector<Value> All) {
  Run.store(childrenSlot(Module), makeTerm(List{}, std::move(All)));
}

void listChange(Frame &Run, Record Module, const Registered &Made,
                const Value &Item) {
  if (Made.Kind == MemberKind::Element)
    return;
  if (Made.Kind != MemberKind::Module)
    markRegistered(Run, Item);
  bool IsNamed = Made.Named == Registered::Exact;
  Run.store(childrenSlot(Module),
            Run.each(childrenOf(Run, Module), [&](const Datum &Old) -> Value {
              std::optional<ArrayRef<Value>> Known = itemsOf(Old);
              if (!Known || Known->size() >= MostChildren ||
                  (!IsNamed && Made.Is != Registered::Add))
                return Run.Symbols.fresh(
                    Run.lostHere("the module is changed", Cause::Probe));
              std::vector<Value> All = *Known;
              erase_if(All, [&](const Value &Next) {
                const auto *Own = Next.only<Child>();
                return IsNamed && Own && Own->Kind == Made.Kind &&
                       Own->Name == Made.Name;
              });
              if (Made.Is != Registered::Remove)
                All.emplace_back(makeTerm(
                    Child{Run.Now, Made.Kind, IsNamed ? Made.Name : Symbol()},
                    {Item}));
              return makeTerm(List{}, std::move(All));
            }));
}

void eachChild(Frame &Run, Record Module,
               function_ref<void(const Child &, const Value &)> Visit,
               function_ref<void()> Lost) {
  Run.each(childrenOf(Run, Module), [&](const Datum &Held) -> Value {
    std::optional<ArrayRef<Value>> Known = itemsOf(Held);
    if (!Known)
      Lost();
    for (const Value &Next : Known.value_or(ArrayRef<Value>()))
      Run.each(Next, [&](const Datum &One) -> Value {
        if (!One.is<Child>())
          Lost();
        else if (!Run.Here.isNever())
          Visit(*One.as<Child>(), One.parts()[0].under(Run.Here));
        return {};
      });
    return {};
  });
}

bool overrides(Frame &Run, Record Module, StringRef Method) {
  return any_of(Run.Code.withBases(Run.identityOf(Module).Type),
                [&](const CppType *Part) {
                  const Class *Own = Run.Code.findClass(Part->Id);
                  return Own && any_of(Own->Methods,
                                       [&](const MethodDeclaration &Next) {
                                         return Next.Name.text() == Method;
                                       });
                });
}

} // namespace torch_tidy
