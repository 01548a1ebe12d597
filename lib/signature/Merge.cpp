#include "lib/signature/Merge.h"
#include "lib/signature/Formats.h"
#include "lib/support/Text.h"
#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// A part of a model, with the model that defines the types which it names.
template <typename T> struct Owned {
  const Signature *Model;
  const T *Part;
};
template <typename T> using Counterparts = SmallVector<Owned<T>, 2>;

template <typename T, typename Getter>
auto partsOf(const Counterparts<T> &All, Getter Get) {
  Counterparts<std::decay_t<std::invoke_result_t<Getter, const T &>>> Parts;
  for (const auto &[Model, Whole] : All)
    Parts.push_back({Model, &std::invoke(Get, *Whole)});
  return Parts;
}

template <typename T, typename Getter>
bool agree(const Counterparts<T> &All, Getter Get) {
  return all_of(All, [&](const Owned<T> &Own) {
    return std::invoke(Get, *Own.Part) == std::invoke(Get, *All.front().Part);
  });
}

template <typename Member>
auto byName(const Counterparts<Definition> &All,
            std::vector<Member> Definition::*Members) {
  MapVector<StringRef, Counterparts<Member>> Groups;
  for (const auto &[Model, Class] : All)
    for (const Member &Each : Class->*Members)
      Groups[Each.Name].push_back({Model, &Each});
  return Groups;
}

class ScriptMerger {
public:
  Merged run(ArrayRef<const Signature *> Models) {
    Counterparts<Definition> Roots;
    for (const Signature *Model : Models)
      Roots.push_back({Model, &Model->root()});
    Result.Common.Root = mergeClasses(Roots, "");
    return std::move(Result);
  }

private:
  static std::vector<std::string> fieldsOf(const Definition &Class) {
    std::vector<std::string> Names;
    if (Class.Is == Definition::NamedTuple || Class.Is == Definition::Enum)
      for (const Attribute &Each : Class.Attributes)
        Names.push_back(Each.Name);
    return Names;
  }

  std::optional<Type> mergeNamed(const Counterparts<Type> &All,
                                 const std::string &Path) {
    Counterparts<Definition> Classes;
    for (const auto &[Model, Named] : All)
      if (const Definition *Class = Model->find(*Named))
        Classes.push_back({Model, Class});
    if (Classes.empty())
      return *All.front().Part;
    if (Classes.size() != All.size() || !agree(Classes, &Definition::Is) ||
        !agree(Classes, fieldsOf))
      return std::nullopt;
    std::string Name = mergeClasses(Classes, Path + ".");
    const Definition &Made = Result.Common.Definitions.at(Name);
    if (Made.Is == Definition::NamedTuple && !Made.Untyped.empty())
      return std::nullopt;
    return Type{Type::Named, {}, Name};
  }

  std::optional<Type> mergeTypes(const Counterparts<Type> &All,
                                 const std::string &Path) {
    if (!agree(All, [](const Type &T) {
          return std::pair(T.Is, T.Arguments.size());
        }))
      return std::nullopt;
    Type Common = *All.front().Part;
    if (Common.Is == Type::Named)
      return mergeNamed(All, Path);
    for (size_t Index = 0; Index < Common.Arguments.size(); ++Index) {
      std::optional<Type> Argument = mergeTypes(
          partsOf(All,
                  [&](const Type &T) -> auto & { return T.Arguments[Index]; }),
          Path);
      if (!Argument)
        return std::nullopt;
      Common.Arguments[Index] = std::move(*Argument);
    }
    return Common;
  }

  std::optional<Attribute> mergeMembers(const Counterparts<Attribute> &All,
                                        const std::string &Path) {
    std::optional<Type> Holds =
        mergeTypes(partsOf(All, &Attribute::Holds), Path);
    if (!Holds)
      return std::nullopt;
    Attribute Common = *All.front().Part;
    Common.Holds = std::move(*Holds);
    if (any_of(All,
               [](auto &Own) { return Own.Part->Is == Attribute::Constant; }))
      Common.Is = Attribute::Constant;
    return Common;
  }

  std::optional<MethodParameter>
  mergeParameters(const Counterparts<MethodParameter> &All, bool IsOptional,
                  const std::string &Path) {
    std::optional<Type> Takes =
        mergeTypes(partsOf(All, &MethodParameter::Takes), Path);
    bool HasDefault = all_of(All, [](auto &Own) { return Own.Part->Default; });
    if (!Takes || (IsOptional && !HasDefault))
      return std::nullopt;
    MethodParameter Common = *All.front().Part;
    Common.Takes = std::move(*Takes);
    Common.IsOptional = IsOptional;
    Common.HasOtherNames = !agree(All, &MethodParameter::Name);
    if (!agree(All, &MethodParameter::Default))
      Common.Default = HasDefault ? std::optional("...") : std::nullopt;
    return Common;
  }

  std::optional<Method> mergeMembers(const Counterparts<Method> &All,
                                     const std::string &Path) {
    std::optional<Type> Returns =
        mergeTypes(partsOf(All, &Method::Returns), Path);
    if (!Returns)
      return std::nullopt;
    Method Common{All.front().Part->Name, {}, std::move(*Returns)};
    if (agree(All, &Method::ResultKeys))
      Common.ResultKeys = All.front().Part->ResultKeys;
    bool IsCut = false;
    for (size_t Index = 0;; ++Index) {
      Counterparts<MethodParameter> Here;
      for (const auto &[Model, Own] : All)
        if (Index < Own->Parameters.size())
          Here.push_back({Model, &Own->Parameters[Index]});
      if (Here.empty())
        return Common;
      std::optional<MethodParameter> Next =
          mergeParameters(Here, Here.size() != All.size(), Path);
      // None must mean the same as leaving it out.
      IsCut |= !Next || (Next->IsOptional && Next->Takes.Is == Type::Optional &&
                         Next->Default != "None");
      if (!IsCut)
        Common.Parameters.push_back(std::move(*Next));
      else if (!all_of(Here, [](auto &Own) { return Own.Part->Default; }))
        return std::nullopt;
    }
  }

  template <typename Member>
  void mergeAll(const Counterparts<Definition> &All, const std::string &Prefix,
                std::vector<Member> Definition::*Members, Definition &Into) {
    for (const auto &[Name, Group] : byName(All, Members)) {
      std::string Path = Prefix + Name.str();
      if (std::optional<Member> Common = mergeMembers(Group, Path)) {
        Common->IsOptional = Group.size() != All.size();
        (Into.*Members).push_back(std::move(*Common));
      } else if (!isBookkeeping(Name)) {
        Into.Untyped.push_back(Name.str());
        Result.Conflicts.push_back(Path);
      }
    }
  }

  /// A name that is a method in one model and an attribute in another.
  void dropNamesakes(Definition &Class, const std::string &Prefix) {
    for (const Method &Each : std::vector(Class.Methods)) {
      auto IsNamesake = [&](const auto &Own) { return Own.Name == Each.Name; };
      if (!Each.IsOptional || none_of(Class.Attributes, IsNamesake))
        continue;
      erase_if(Class.Attributes, IsNamesake);
      erase_if(Class.Methods, IsNamesake);
      Class.Untyped.push_back(Each.Name);
      Result.Conflicts.push_back(Prefix + Each.Name);
    }
  }

  std::string mergeClasses(const Counterparts<Definition> &All,
                           const std::string &Prefix) {
    std::vector<const Definition *> Key;
    for (const auto &Own : All)
      Key.push_back(Own.Part);
    auto [Known, IsNew] = Names.try_emplace(
        Key, text("{0}#{1}", Key.front()->Name, Names.size()));
    const std::string &Name = Known->second;
    if (!IsNew)
      return Name;
    Definition &Common = Result.Common.Definitions[Name];
    Common = {Name, Key.front()->Is};
    Common.HasForwardHooks =
        any_of(Key, std::mem_fn(&Definition::HasForwardHooks));
    mergeAll(All, Prefix, &Definition::Attributes, Common);
    mergeAll(All, Prefix, &Definition::Methods, Common);
    dropNamesakes(Common, Prefix);
    return Name;
  }

  Merged Result;
  std::map<std::vector<const Definition *>, std::string> Names;
};

/// Makes \p Into take what \p Other takes too. False if no one function can.
bool widenAll(std::vector<Port> &Into, ArrayRef<Port> Other) {
  if (Into.size() != Other.size())
    return false;
  for (auto [Own, Next] : zip(Into, Other)) {
    if (Own.Is != Next.Is)
      return false;
    Own = widen(Own, Next);
  }
  return true;
}

Merged mergeEntries(ArrayRef<const Signature *> Models) {
  std::map<StringRef, SmallVector<const EntryPoint *, 2>> ByName;
  for (const Signature *Model : Models)
    for (const EntryPoint &Entry : Model->Entries)
      ByName[Entry.Name].push_back(&Entry);
  Merged Result;
  Result.Common.Is = Models.front()->Is;
  for (const auto &[Name, Group] : ByName) {
    EntryPoint Common = *Group.front();
    Common.IsOptional = Group.size() != Models.size();
    // A package's class loads each of its models.
    bool Agrees = !Common.IsOptional || Result.Common.Is == Format::Program;
    for (const EntryPoint *Next : drop_begin(Group)) {
      Common.IsKnown &= Next->IsKnown;
      if (Common.Device != Next->Device)
        Common.Device.clear();
      Agrees &= widenAll(Common.Inputs, Next->Inputs) &&
                widenAll(Common.Outputs, Next->Outputs);
    }
    if (Agrees)
      Result.Common.Entries.push_back(std::move(Common));
    else
      Result.Conflicts.push_back(Name.str());
  }
  Result.Common.HasOtherEntries = !Result.Conflicts.empty();
  return Result;
}

} // namespace

Port widen(const Port &A, const Port &B) {
  Port Wide = A;
  if (A.Dtype != B.Dtype)
    Wide.Dtype = ScalarType::Unknown;
  if (A.Literal != B.Literal)
    Wide.Literal.reset();
  if (A.Name != B.Name)
    Wide.Name.clear();
  if (A.Device != B.Device)
    Wide.Device.clear();
  if (A.Order != B.Order)
    Wide.Order.clear();
  if (!A.Sizes || !B.Sizes || A.Sizes->size() != B.Sizes->size()) {
    Wide.Sizes.reset();
    Wide.Order.clear();
    return Wide;
  }
  for (auto [Own, Other] : zip(*Wide.Sizes, *B.Sizes)) {
    Own.Min = std::min(Own.Min, Other.Min);
    Own.Max = std::max(Own.Max, Other.Max);
    if (Own.Stride != Other.Stride)
      Own.Stride.reset();
    if (Own.Related &&
        (!Other.Related || toString(*Own.Related) != toString(*Other.Related)))
      Own.Related.reset();
  }
  return Wide;
}

Expected<Merged> merge(ArrayRef<const Signature *> Models) {
  const Signature &First = *Models.front();
  if (Models.size() == 1)
    return Merged{First};
  for (const Signature *Next : Models)
    if (Next->hasCode() != First.hasCode() ||
        (!First.hasCode() && Next->Is != First.Is))
      return failure("one class cannot serve both {0} and {1}",
                     describeFormat(First), describeFormat(*Next));
  if (First.hasCode())
    return ScriptMerger().run(Models);
  return First.hasEntries() ? mergeEntries(Models) : Merged{First};
}

} // namespace torch_tidy
