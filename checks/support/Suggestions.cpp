#include "checks/support/CheckContext.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace torch_tidy {
namespace {

struct Proposal {
  const NamedAccess *For;
  Symbol ClassId;
  Declaration Member;
  /// Tells apart the modules that one class holds, where that is known.
  std::string Module;
};

/// What keeps a new member out of a class.
class Room {
public:
  explicit Room(const Program &Code) : Code(Code) {
    for (const Function *F : Code.functions())
      if (!F->Header.Class.empty())
        Within[F->Header.Class].push_back(F);
  }

  std::string obstacleTo(const Declaration &Member, Symbol ClassId) {
    const Class *Owner = Code.findClass(ClassId);
    if (!Owner)
      return text("{0} is a library's", Code.type(ClassId).Name);
    for (Symbol Id : Code.withDerived(ClassId))
      if (const Class *Own = Code.findClass(Id); has(*Own, Member.Name))
        return text("{0} already has a member called '{1}'", Own->Name,
                    Member.Name);
    if (outerNames(*Owner).contains(Member.Name))
      return text("a member would hide the '{0}' that {1} uses", Member.Name,
                  Owner->Name);
    if (const Class *Unknown = unknownTo(*Owner, Code.type(Member.TypeId)))
      return text("{0} is not declared where {1} is", Unknown->Name,
                  Owner->Name);
    return "";
  }

private:
  bool has(const Class &Owner, StringRef Name) const {
    return any_of(Code.withBases(Owner.Id), [&](const CppType *Part) {
      const Class *Own = Code.findClass(Part->Id);
      return Own && llvm::binary_search(Own->TakenNames, Symbol(Name));
    });
  }

  /// The functions, variables and types of other scopes that \p Owner names.
  const StringSet<> &outerNames(const Class &Owner) {
    auto [Known, IsNew] = Outer.try_emplace(Owner.Id);
    StringSet<> &Names = Known->second;
    if (!IsNew)
      return Names;
    // A function from a library's namespace is taken to be written with it.
    auto Add = [&](StringRef Qualified, bool IsProject) {
      if (IsProject || !Qualified.contains("::"))
        Names.insert(unqualified(Qualified));
    };
    auto AddType = [&](Symbol Id) {
      Names.insert(unqualified(Code.referred(Code.type(Id)).Name.text()));
    };
    for (const Field &Member : Owner.Fields)
      AddType(Member.Type);
    for (Symbol Id : Code.withDerived(Owner.Id))
      for (const Function *F : Within.lookup(Id)) {
        for (const Variable &Local : F->Variables)
          AddType(Local.Type);
        for (const Node &Next : F->Nodes) {
          AddType(Next.Type);
          if (const auto *Made = Next.as<node::Call>(); Made && !Made->Object)
            Add(Made->Scope.empty()
                    ? Made->Name.text()
                    : StringRef(text("{0}::{1}", Made->Scope, Made->Name)),
                !Made->Function.empty());
          else if (const auto *Variable = Next.as<node::Global>())
            Add(Variable->Name.text(), /*IsProject=*/true);
          else if (const auto *Enumerator = Next.as<node::Integer>())
            Add(Enumerator->Name.text(), /*IsProject=*/false);
        }
      }
    return Names;
  }

  /// A class in \p T that comes after \p Owner, or is private to another
  /// source.
  const Class *unknownTo(const Class &Owner, const CppType &T) const {
    if (const Class *Used = Code.findClass(T.Id)) {
      bool IsSource =
          is_contained({".cpp", ".cc", ".cxx", ".cu"},
                       sys::path::extension(Used->Where.File.text()));
      if (Used->Where.File != Owner.Where.File
              ? IsSource
              : Owner.Where < Used->Where &&
                    !has(Owner, unqualified(Used->Name.text())))
        return Used;
    }
    for (Symbol Id : T.Arguments)
      if (const Class *Used = unknownTo(Owner, Code.type(Id)))
        return Used;
    return nullptr;
  }

  const Program &Code;
  DenseMap<Symbol, std::vector<const Function *>> Within;
  DenseMap<Symbol, StringSet<>> Outer;
};

} // namespace

static std::vector<Proposal> propose(CheckContext &Context) {
  std::vector<Proposal> All;
  for (const NamedAccess &Found : Context.NamedAccesses) {
    const ScriptAccess *Script = Context.scriptOf(Found);
    if (!Found.Name || !Found.HasTypedForm || Found.IsProbe ||
        Context.isReported(Found.Judged) ||
        (Script && (Script->Typed || Script->isInGoodForm() ||
                    Found.Name->text() == "forward")))
      continue;
    if (const MemberRoute *Route = Context.routeOf(Found)) {
      for (const auto &[Member, Owner] : Route->Missing)
        All.push_back({&Found, Owner, Member});
      continue;
    }
    // A dictionary's item belongs to whichever class fills it.
    bool IsInContainer = Found.Is == NamedAccess::Registry &&
                         isContainer(Context.Code, Found.Class);
    All.push_back(
        {&Found, IsInContainer ? Symbol() : Found.Class, Found.Member});
    if (Script && Script->Of.Is == Subject::Lasting)
      All.back().Module = Script->Of.Path + Script->Of.Place.str();
  }
  return All;
}

/// Why \p Alike, which have one name in one class, cannot all be declared. A
/// call whose result is dropped takes the result of the others.
static std::string reconcile(ArrayRef<Proposal *> Alike) {
  StringMap<const Declaration *> ByParameters;
  auto KeyOf = [](const Declaration &Own) -> StringRef {
    return Own.isMethod() ? StringRef(Own.Suffix) : "";
  };
  const Proposal &First = *Alike.front();
  StringRef Module;
  for (const Proposal *Next : Alike) {
    const Declaration &Own = Next->Member;
    const Declaration *&Known = ByParameters[KeyOf(Own)];
    if (!Known || Known->Type == "void")
      Known = &Own;
    const Declaration *Rival =
        Own.isMethod() != First.Member.isMethod()       ? &First.Member
        : Own.Type != Known->Type && Own.Type != "void" ? Known
                                                        : nullptr;
    if (Rival)
      return text("it is used both as {0} and as {1}",
                  std::min(Own.Type + Own.Suffix, Rival->Type + Rival->Suffix),
                  std::max(Own.Type + Own.Suffix, Rival->Type + Rival->Suffix));
    if (!Module.empty() && !Next->Module.empty() && Module != Next->Module)
      return "several modules in the class have that name";
    if (!Next->Module.empty())
      Module = Next->Module;
  }
  for (Proposal *Next : Alike)
    Next->Member.Type = ByParameters[KeyOf(Next->Member)]->Type;
  return "";
}

Suggestions::Suggestions(CheckContext &Context) {
  const Program &Code = Context.Code;
  std::vector<Proposal> All = propose(Context);
  if (All.empty())
    return;
  // The instances of a template share one text.
  std::map<std::pair<Symbol, std::string>, std::vector<Proposal *>> ByName;
  for (Proposal &Next : All)
    if (Next.Member.isStated() && !Next.ClassId.empty())
      ByName[{Code.type(Next.ClassId).Name, Next.Member.Name}].push_back(&Next);
  Room Classes(Code);
  for (ArrayRef<Proposal *> Alike : make_second_range(ByName)) {
    std::string Why =
        Classes.obstacleTo(Alike.front()->Member, Alike.front()->ClassId);
    if (Why.empty())
      Why = reconcile(Alike);
    if (!Why.empty())
      for (Proposal *Next : Alike)
        Next->Member = Declaration::leftOut(Why);
  }
  for (const Proposal &Next : All)
    ByAccess[Next.For->At.At].push_back(
        {Code.type(Next.ClassId).Name, Next.For->Name->str(),
         Next.Member.spelling(),
         Next.Member.isStated() ? "" : Next.Member.WhyNot});
}

ArrayRef<Suggestion> Suggestions::of(const NamedAccess &Found) const {
  auto Known = ByAccess.find(Found.At.At);
  return Known == ByAccess.end() ? ArrayRef<Suggestion>()
                                 : ArrayRef(Known->second);
}

std::string whyUnstated(const Suggestion &Member) {
  return text(" (no declaration is suggested, as {0})", Member.WhyNot);
}

} // namespace torch_tidy
