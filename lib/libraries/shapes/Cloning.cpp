/// \file
/// Module::clone(). It copies the object, clears what that has registered,
/// calls reset(), and then copies each value by its name.

#include "lib/domains/model/Releases.h"
#include "lib/domains/shapes/Children.h"
#include "lib/libraries/NeuralModules.h"
#include "lib/libraries/shapes/Shapes.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace torch_tidy {
namespace {

struct Listed {
  Child Is;
  Value Item;
};

} // namespace

/// Absent unless \p Module has the same children on all of these paths.
static std::optional<std::vector<Listed>> listChildren(Frame &Run,
                                                       Record Module) {
  std::vector<Listed> All;
  bool IsSure = true;
  Condition Here = Run.Here & Condition::actual();
  eachChild(
      Run, Module,
      [&](const Child &Own, const Value &Item) {
        if (!Run.Here.isPossible())
          return;
        IsSure &= Here.implies(Run.Here) && !Own.Name.empty();
        All.push_back({Own, inFact(Run, Item)});
      },
      [&] { IsSure &= !Run.Here.isPossible(); });
  return IsSure ? std::optional(All) : std::nullopt;
}

static void fail(Frame &Run, std::string Message, std::string Advice,
                 bool Throws, Site At = {}) {
  Fault Why{Symbol("torch-invalid-registration"),
            Throws ? Symbol("c10::Error") : Symbol()};
  Why.Before = std::move(Message);
  Why.Advice = std::move(Advice);
  Why.IsRisk = !Throws;
  if (At.At)
    Why.Steps.push_back({Run.Now.where(), "it is cloned here"});
  Run.domain<ShapeDomain>().fail(Run, std::move(Why), Run.Code.type(Symbol()),
                                 At);
}

/// Null unless it is of just one class of the project's, which cannot be
/// cloned.
static const CppType *uncloneable(Frame &Run, const Value &Module) {
  Value Own = inFact(Run, Module);
  const auto *Whole = Own.only<Record>();
  if (!Whole || !Run.identityOf(*Whole).IsExact)
    return nullptr;
  const CppType &Class = Run.Code.type(Run.identityOf(*Whole).Type);
  return Class.IsProject && !Run.Code.findBase(Class, "torch::nn::Cloneable") &&
                 !overrides(Run, *Whole, "clone") &&
                 !overrides(Run, *Whole, "clone_")
             ? &Class
             : nullptr;
}

static std::string deriveFromCloneable(const CppType &Class) {
  return text("derive it from torch::nn::Cloneable<{0}>, and register its "
              "members in reset()",
              Class.Name);
}

static bool holds(const Value &Item, const Value &Wanted) {
  return Item == Wanted ||
         (!Item.only<TensorHandle>() && Item.size() == 1 &&
          any_of(Item.begin()->Is.parts(),
                 [&](const Value &Part) { return holds(Part, Wanted); }));
}

static void compare(Frame &Run, const CppType &Class, Record Copy,
                    ArrayRef<Listed> Before, ArrayRef<Listed> After) {
  for (const Listed &Old : Before) {
    if (Old.Item.only<Null>() || Run.Here.isNever())
      continue;
    const Listed *New = find_if(After, [&](const Listed &Next) {
      return Next.Is.Kind == Old.Is.Kind && Next.Is.Name == Old.Is.Name;
    });
    if (New == After.end())
      return fail(
          Run,
          text("the reset() of {0} does not register the {1} '{2}', so clone() "
               "throws",
               Class.Name, toString(Old.Is.Kind), Old.Is.Name),
          "register each member in reset(), and call that from the constructor",
          /*Throws=*/true);
    if (!Old.Item.only<Pointer>() && !Old.Item.only<TensorHandle>())
      continue;
    // It does no harm to share a layer that has no state.
    if (Value Module = Old.Item.only<Pointer>()
                           ? inFact(Run, Run.load(Old.Item))
                           : Value();
        !Module.empty())
      if (auto Own = Module.only<Record>()
                         ? listChildren(Run, *Module.only<Record>())
                         : std::nullopt;
          !Own || Own->empty())
        continue;
    bool IsKept = New->Item == Old.Item;
    for (const CppType *Part : Run.Code.withBases(Class.Id))
      if (const struct Class *Own = Run.Code.findClass(Part->Id))
        for (const Field &Member : Own->Fields)
          IsKept |= holds(
              inFact(Run, Run.load(Pointer{Copy.Object, Member.Id})), Old.Item);
    if (IsKept)
      fail(
          Run,
          text("a clone of {0} silently shares the {1} '{2}' with its original",
               Class.Name, toString(Old.Is.Kind), Old.Is.Name),
          "clone() copies the members before it calls reset(): make each anew "
          "there, and clear each container first",
          /*Throws=*/false, New->Is.At);
  }
}

static void cloneModule(LibraryCall &C, Record Original) {
  Frame &Run = C.Run;
  const CppType &Class = Run.Code.type(Run.identityOf(Original).Type);
  if (uncloneable(Run, Original))
    return fail(Run,
                text("{0} is not Cloneable, so clone() throws", Class.Name),
                deriveFromCloneable(Class), /*Throws=*/true);
  std::optional<std::vector<Listed>> Before = listChildren(Run, Original);
  if (!Before || !Run.identityOf(Original).IsExact ||
      (overrides(Run, Original, "clone")))
    return;
  bool IsSequential = Run.Code.findBase(Class, "torch::nn::SequentialImpl");
  for (const Listed &Next : *Before)
    if (const CppType *Inner =
            Next.Is.Kind == MemberKind::Module && !Run.Here.isNever()
                ? uncloneable(Run, Run.load(Next.Item))
                : nullptr)
      if (auto Own = listChildren(
              Run, *inFact(Run, Run.load(Next.Item)).only<Record>());
          IsSequential || (Own && !Own->empty()))
        fail(Run,
             text("'{0}' is a {1}, which is not Cloneable, so {2}",
                  Next.Is.Name, Inner->Name,
                  IsSequential ? "clone() throws"
                               : "the clone silently has other weights"),
             deriveFromCloneable(*Inner), IsSequential);
  if (!Class.IsProject || IsSequential || Run.Here.isNever())
    return;

  Value Copy =
      C.Dispatch.construct(Class, Argument{Run.allocate(Original, Class.Id),
                                           &Class, Passing::ByConstReference});
  if (!Copy.only<Record>() || Run.Here.isNever())
    return;
  // A new record has no names in its slots, as the clone has none by now.
  Record Cleared = Run.create(Class);
  for (const CppType *Part : Run.Code.withBases(Class.Id))
    if (const struct Class *Own = Run.Code.findClass(Part->Id))
      for (const Field &Member : Own->Fields)
        Run.store(Pointer{Cleared.Object, Member.Id},
                  Run.load(Pointer{Copy.only<Record>()->Object, Member.Id}));
  startFollowing(Run, Cleared);
  if (C.Dispatch.callMethod(
          {Run.allocate(Cleared, Class.Id), &Class, Passing::ByReference},
          "reset", {}, Run.Code.type(Symbol("void"))) &&
      !Run.Here.isNever())
    if (std::optional<std::vector<Listed>> After = listChildren(Run, Cleared))
      compare(Run, Class, Cleared, *Before, *After);
}

static Ruling clone(LibraryCall &C) {
  eachSubject(C, [&](ModuleRef Own) {
    cloneModule(C, Own.Whole);
    return Value();
  });
  return C.Run.Here.isNever() ? Ruling(Value()) : std::nullopt;
}

/// A copy constructor of the project's copies its base, and so what is
/// registered.
static Ruling copyBase(LibraryCall &C) {
  Frame &Run = C.Run;
  Value Target = C.read(0), Source = C.read(1);
  if (!isBareModule(C.result()) || !Target.only<Record>() ||
      !Source.only<Record>())
    return std::nullopt;
  std::optional<std::vector<Listed>> Children =
      listChildren(Run, *Source.only<Record>());
  if (!Children)
    return std::nullopt;
  if (C.result().Name.text() == "torch::nn::Cloneable" &&
      Run.Code.hasTrait(VirtualModule))
    return Null{};
  startFollowing(Run, *Target.only<Record>());
  for (const Listed &Next : *Children) {
    SaveAndRestore AsItWas(Run.Now, Next.Is.At);
    changeEntry(Run, {*Target.only<Record>(), &C.type(0)}, Registered::Add,
                Next.Is.Kind, String{Next.Is.Name}, Next.Item);
  }
  return Null{};
}

// clang-format off
constexpr Row Rows[] = {
  {"torch::nn::Module", "clone", clone},
  {"torch::nn::Module", "<copy>", copyBase},
};
// clang-format on

void preferCloning(Rules &Meanings) { Meanings.prefer(Rows, ShapeTopic); }

} // namespace torch_tidy
