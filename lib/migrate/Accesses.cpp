/// \file
/// Turns each call that takes a member's name into a call of that member.

#include "lib/codegen/CppType.h"
#include "lib/migrate/Effects.h"
#include "lib/migrate/Pass.h"
#include "lib/support/Text.h"

using namespace clang;

namespace torch_tidy::migrate {
namespace {

class AccessRewriter {
public:
  AccessRewriter(Pass &P, const MemberCall &Call, const Typed &Object)
      : P(P), Call(Call), Object(Object), Class(P.classOf(Object.Of)),
        Module(Class.moduleAt(Object.Of.Path)),
        SharesLists(P.Conceded.Sharing.contains(Call.Whole)) {}

  std::optional<Typed> run() {
    StringRef Is = Call.Name;
    if (Object.Is != Typed::Module)
      return useMethod();
    if (Class.format() == Format::Package)
      return Is == "run" && Call.Arguments.size() == 1
                 ? invoke("forward", Typed::Elements, 0)
                 : std::nullopt;
    if (Class.format() == Format::Program)
      return useProgram();
    if (llvm::is_contained({"eval", "train", "to"}, Is))
      return has(Is) ? refuse("the model has a member of this name") : Typed();
    if (Is == "operator()" && Module.HasForwardHooks)
      return refuse("it runs the module's hooks");
    if (Is == "forward" || Is == "operator()")
      return invoke("forward", Typed::Value, 0);
    if (!llvm::is_contained({"run_method", "get_method", "find_method", "attr",
                             "setattr", "hasattr"},
                            Is))
      return std::nullopt;
    std::optional<std::string> Name = nameGiven();
    if (!Name)
      return std::nullopt;
    if (Is == "run_method")
      return invoke(*Name, Typed::Value, 1);
    if (Is == "hasattr" || Is == "find_method")
      return test(*Name);
    if (Is == "get_method")
      return methodFor(*Name) ? std::optional(Typed{Typed::Method, Object.Of,
                                                    nullptr, Call.Whole, *Name})
                              : std::nullopt;
    const Attribute *Known = Module.findAttribute(*Name);
    if (!Known || isBookkeeping(*Name))
      return lacks(*Name);
    return Is == "attr" ? read(*Known) : write(*Known);
  }

private:
  std::optional<Typed> refuse(const Twine &Why) {
    P.stop(Call.Whole, Why);
    return std::nullopt;
  }

  bool has(StringRef Name) const {
    return Module.findMethod(Name) || Module.findAttribute(Name) ||
           llvm::is_contained(Module.Untyped, Name);
  }

  std::optional<Typed> lacks(StringRef Name) {
    return refuse(llvm::is_contained(Module.Untyped, Name)
                      ? text("the models disagree on the type of '{0}'", Name)
                      : text("no bound model has such a '{0}'", Name));
  }

  std::optional<std::string> nameGiven() {
    std::optional<std::string> Name = constantText(Call.Arguments[0]);
    if (Name && !Name->empty() && !llvm::is_contained(*Name, '.'))
      return Name;
    refuse(Name ? "its name is no member's"
                : "its name is no literal or global constant");
    return std::nullopt;
  }

  const Method *methodFor(StringRef Name) {
    const Method *Known =
        isBookkeeping(Name) ? nullptr : Module.findMethod(Name);
    if (!Known)
      lacks(Name);
    return Known;
  }

  std::string use(StringRef Name, ModelClass::Role As) {
    // The one model of a package is its class.
    P.Result.Uses.push_back(
        {Object.Of.Index,
         Class.format() == Format::Package ? Object.Of.Path
                                           : Object.Of.pathOf(Name),
         As == ModelClass::Test, P.Sources.locate(Call.Whole->getExprLoc())});
    return Class.nameOf(Object.Of.Path, Name, As);
  }

  /// Puts \p Member in the place of what \p Written calls, and drops the name
  /// that it is given.
  void rename(const MemberCall &Written, StringRef Member, bool DropsName) {
    P.Text.replace(
        P.Text.spanOf(Written.Member->getMemberNameInfo().getSourceRange()),
        Member);
    if (!DropsName)
      return;
    Span Name = P.Text.spanOf(Written.Arguments[0]);
    if (Written.Arguments.size() == 1)
      return P.Text.remove(Name);
    // A comment before the next argument is about that one.
    StringRef Gap =
                  P.Text.textOf(Name.upTo(P.Text.spanOf(Written.Arguments[1]))),
              Rest = Gap.ltrim();
    if (Rest.consume_front(","))
      Name.End += Gap.size() - Rest.ltrim().size();
    else
      Name = Name.through(P.Text.spanOf(Written.Arguments[1]).start());
    P.Text.remove(Name);
  }

  /// The text that leads to a member of \p Lookup's object, with its operator.
  std::string objectText(const MemberCall &Lookup) const {
    return P.Text.render(
        P.Text.spanOf(Lookup.Whole->getBeginLoc())
            .through(P.Text.spanOf(Lookup.Member->getOperatorLoc())));
  }

  std::optional<Typed> test(const std::string &Name) {
    bool OfMethod = Call.Name != "hasattr";
    if (llvm::is_contained(Module.Untyped, Name) || isBookkeeping(Name) ||
        (OfMethod ? Module.findAttribute(Name) != nullptr
                  : Module.findMethod(Name) != nullptr))
      return lacks(Name);
    rename(Call, use(Name, ModelClass::Test), true);
    return Typed{OfMethod ? Typed::MaybeMethod : Typed::Final, Object.Of,
                 nullptr, Call.Whole, Name};
  }

  Typed resultOf(Typed::Form Is, const Type &Holds, StringRef Name) const {
    return {Is, Object.Of, &Holds, Call.Whole, Name.str(), SharesLists};
  }

  std::optional<Typed> read(const Attribute &Member) {
    Typed Own = resultOf(Typed::Value, Member.Holds, Member.Name);
    Own.IsAttribute = true;
    std::string Getter = use(Member.Name, SharesLists ? ModelClass::SharedMember
                                                      : ModelClass::Member);
    if (Call.Arguments.size() == 1) {
      rename(Call, Getter, true);
      return Own;
    }
    const Expr *Default = Call.Arguments[1];
    if (!isScalar(Member.Holds) || !isPure(Call.Object) ||
        !isSettled(P.Code, Default))
      return refuse("it has a default");
    Method None;
    std::optional<Adapted> How = adapt(
        P, {Call.Whole, None, Class.format(), false}, Default, Member.Holds);
    if (!How || !How->After.empty())
      return refuse("its default is of another type");
    std::string Start = objectText(Call);
    P.Text.extract(P.Text.spanOf(Call.Whole),
                   text("({0}{1}() ? {0}{2}() : {3})", Start,
                        use(Member.Name, ModelClass::Test), Getter,
                        P.Text.textOf(P.Text.spanOf(How->Inner))));
    return Own;
  }

  std::optional<Typed> write(const Attribute &Member) {
    const Definition *Held = Class.offer().find(Member.Holds);
    if (Member.Is == Attribute::Constant || Member.Holds.Is == Type::None ||
        Held)
      return refuse(text("the class has no setter for '{0}'", Member.Name));
    Method Setter{Member.Name, {{"value", Member.Holds}}};
    passArguments(P, {Call.Whole, Setter, Class.format(), SharesLists},
                  Call.Arguments[1], false);
    rename(Call,
           use(Member.Name,
               SharesLists ? ModelClass::SharedSetter : ModelClass::Setter),
           true);
    return Typed();
  }

  /// The arguments in the vector \p Given.
  void passList(const Invocation &Made, const Expr *Given) {
    std::optional<ArrayRef<const Expr *>> Items = bracedItems(Given);
    if (!Items)
      return passStack(P, Made, Given);
    Span Whole = P.Text.spanOf(Given);
    passArguments(P, Made, *Items, true);
    if (Items->empty())
      return P.Text.remove(Whole);
    // Only the brackets go, as a comment in them is about an item.
    Span Open = Whole.start().upTo(P.Text.spanOf(Items->front()));
    if (size_t Brace = P.Text.textOf(Open).find('{');
        Brace != StringRef::npos &&
        P.Text.textOf(Open).drop_front(Brace + 1).ltrim().starts_with("/"))
      Open.End = Open.Begin + Brace + 1;
    P.Text.remove(Open);
    P.Text.remove(P.Text.spanOf(Items->back()).end().through(Whole));
  }

  /// \p First is the index of the first argument after the name.
  std::optional<Typed> invoke(const std::string &Name, Typed::Form Gives,
                              size_t First) {
    const Method *Callee = methodFor(Name);
    if (!Callee)
      return std::nullopt;
    std::string Member =
        use(Name, SharesLists ? ModelClass::SharedMember : ModelClass::Member);
    if (Object.Is != Typed::Module)
      renameLookup(Member);
    else if (Call.Member)
      rename(Call, Member, First == 1);
    else
      P.Text.wrap(P.Text.spanOf(Call.Object), "", "." + Member);

    // Its arguments come last, as they may have the rest repeated.
    Invocation Made{Call.Whole, *Callee, Class.format(), SharesLists};
    ArrayRef<const Expr *> Given = ArrayRef(Call.Arguments).drop_front(First);
    if (Call.Name == "run_method" || Given.empty() ||
        StringRef(classOf(Given[0]->getType())).ends_with("EValue"))
      passArguments(P, Made, Given, false);
    else if (Given.size() == 1)
      passList(Made, Given[0]);
    else
      return refuse("it has keyword arguments");
    return resultOf(Gives, Callee->Returns, Name);
  }

  /// The call is of a Method, which an earlier call looked up.
  void renameLookup(const std::string &Member) {
    MemberCall Lookup = *MemberCall::of(Object.Access);
    Span Callee = P.Text.spanOf(Call.Object);
    if (Call.Member)
      Callee = Callee.through(
          P.Text.spanOf(Call.Member->getMemberNameInfo().getSourceRange()));
    if (bare(Call.Object) == Object.Access) {
      P.Text.replace(
          P.Text.spanOf(Lookup.Member->getMemberLoc())
              .through(Call.Member ? Callee : P.Text.spanOf(Lookup.Whole)),
          Member);
      if (isa<ParenExpr>(Call.Object->IgnoreImplicit()))
        refuse("its method is in brackets");
    } else if (isPure(Lookup.Object)) {
      P.Text.extract(Callee, objectText(Lookup) + Member);
    } else {
      refuse("its method is kept");
    }
  }

  std::optional<Typed> useMethod() {
    if (Object.Is == Typed::Method)
      return Call.Name == "operator()" ? invoke(Object.Name, Typed::Value, 0)
                                       : std::nullopt;
    Typed Found = Object;
    Found.Is = Typed::Method;
    if (llvm::is_contained({"operator*", "operator->"}, Call.Name) ||
        (Call.Name == "value" && !P.Agreed.CatchesTorchError))
      return Found;
    if (Call.Name == "has_value" || Call.Name == "ok")
      P.Text.remove(
          P.Text.spanOf(Call.Object).end().through(P.Text.spanOf(Call.Whole)));
    else if (Call.Name != "<convert>")
      return std::nullopt;
    return Typed();
  }

  std::optional<Typed> useProgram() {
    StringRef Is = Call.Name;
    if (Is == "forward")
      return invoke("forward", Typed::Outcome, 0);
    std::optional<std::string> Name =
        llvm::is_contained({"execute", "get", "method_meta"}, Is)
            ? nameGiven()
            : std::nullopt;
    const Method *Callee = Name ? methodFor(*Name) : nullptr;
    if (!Callee)
      return std::nullopt;
    if (Is == "method_meta")
      return test(*Name);
    if (Is == "get" && Callee->Returns.Arguments.size() != 1)
      return refuse("it takes one of several outputs");
    return invoke(*Name, Is == "get" ? Typed::FirstOutcome : Typed::Outcome, 1);
  }

  Pass &P;
  const MemberCall &Call;
  const Typed &Object;
  const ModelClass &Class;
  const Definition &Module;
  bool SharesLists;
};

} // namespace

std::optional<Typed> visitAccess(Pass &P, const MemberCall &Call,
                                 const Typed &Object) {
  return AccessRewriter(P, Call, Object).run();
}

} // namespace torch_tidy::migrate
