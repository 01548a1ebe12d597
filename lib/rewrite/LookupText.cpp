#include "lib/rewrite/LookupText.h"

using namespace llvm;

namespace torch_tidy {

static const Spelling *writtenAt(Site At) {
  if (const auto *Made = At.At ? At.At->as<node::Call>() : nullptr)
    return &Made->Written;
  const auto *Member = At.At ? At.At->as<node::Member>() : nullptr;
  return Member ? &Member->Written : nullptr;
}

/// From the start of \p First to the end of \p Last.
static Location span(Location First, Location Last) {
  if (!First.isValid() || First.File != Last.File ||
      Last.Offset + Last.Length < First.Offset)
    return {};
  First.Length = Last.Offset + Last.Length - First.Offset;
  return First;
}

static LookupText::Usage usageOf(const Registry &Modules, Site Whole) {
  NodeUses::Use Own = Modules.Uses.useOf(Whole);
  const Spelling *Next = Own.IsObject ? writtenAt(Own.By) : nullptr;
  if (Own.Call && Own.IsObject && Own.Call->Name.text() == "operator->")
    return LookupText::Arrow;
  if (Modules.Code.type(Whole.At->Type).Is == CppType::Pointer)
    return Next && Next->IsArrow ? LookupText::Arrow : LookupText::Pointer;
  if (Own.Call && Own.IsObject)
    return Own.As->How == Passing::ByConstReference ? LookupText::Read
                                                    : LookupText::Mutate;
  // A container gives a pointer of its own, where a dictionary gives an entry.
  return Whole.At->as<node::Call>()->YieldsAddress &&
                 Modules.Uses.mayRebind(Whole)
             ? LookupText::Mutate
             : LookupText::Read;
}

/// How to name the module of the dictionary \p Source from a later statement.
static std::optional<std::string> ownerOf(const Registry &Modules,
                                          Site Source) {
  const Function &F = *Source.F;
  const node::Call &Made = *Source.At->as<node::Call>();
  const Node &Owner = *holderOf(F, Made.Object->Item).At;
  if (!Made.Written.Operator.isValid())
    return Made.Written.Range.isValid() ? std::optional<std::string>("")
                                        : std::nullopt;
  if (Owner.as<node::This>())
    return "this->";
  const auto *Named = Owner.as<node::Local>();
  if (!Named)
    return std::nullopt;
  // The variable must still be what it was, and no other may hide it.
  const Variable &Declared = F.Variables[Named->Index];
  for (const Node &Next : F.Nodes)
    if (const auto *Other = Next.as<node::Local>();
        Other && Other->Index == Named->Index && Made.Written.IsArrow) {
      Site Use{&F, &Next};
      if (Modules.Code.type(Declared.Type).Is == CppType::Reference)
        Use = Modules.Uses.useOf(Use).By;
      if (!Use.At || Modules.Uses.mayRebind(Use))
        return std::nullopt;
    }
  if (count_if(F.Variables,
               [&](const Variable &V) { return V.Name == Declared.Name; }) > 1)
    return std::nullopt;
  return Declared.Name.str() + (Made.Written.IsArrow ? "->" : ".");
}

std::optional<LookupText> findLookupText(const Registry &Modules,
                                         const ModuleLookup &Lookup) {
  const Program &Code = Modules.Code;
  Site At = Lookup.Access.At;
  const node::Call &Made = *At.At->as<node::Call>();
  if (!Lookup.In || Lookup.Access.IsProbe || !Made.Written.Range.isValid())
    return std::nullopt;

  // The member or method that the typed member will stand in for.
  Site Source = Lookup.In->Source;
  Site Replaced = Source.At ? Source : holderOf(*At.F, Made.Object->Item);
  const auto *Container = Replaced.At->as<node::Member>();
  if (Replaced.F != At.F || (!Source.At && !Container))
    return std::nullopt;
  const Spelling &Written = *writtenAt(Replaced);
  bool IsOneExpression =
      Container || asWritten(*At.F, Made.Object->Item) == Source;
  LookupText Text;
  Text.Class = Container ? Container->Class : Lookup.In->Class;
  Text.Container = Container ? Container->Id : Symbol();
  Text.OwnerIsConst = Written.IsOnConstant;
  Text.IsDirect =
      IsOneExpression && Lookup.IsKeyConstant &&
      (Container ||
       all_of(Source.At->as<node::Call>()->Arguments, [&](auto &Given) {
         return Given.IsDefault ||
                (*At.F)[Given.Item].template as<node::Integer>();
       }));

  Site Whole = Lookup.Cast.At ? Lookup.Cast : At;
  const node::Call &Last = *Whole.At->as<node::Call>();
  if (Lookup.Cast.At || Made.Name.text() == "at") {
    const CppType &Wanted = Code.type(
        Last.TypeArguments.empty() ? Symbol() : Last.TypeArguments[0]);
    Text.CastTo =
        isNeuralModule(Code, Wanted) ? Wanted.Id : formOf(Code, Wanted).Class;
  }
  Location End = Last.Written.Range;
  Text.Used = usageOf(Modules, Whole);
  if (const node::Call *Next = Modules.Uses.dereferenceOf(Whole).Call)
    Text.Method = Next->Name;
  // at() gives a module and find() a pointer, which the typed member is not.
  if (Made.Name.text() == "at" || Made.Name.text() == "find") {
    NodeUses::Use Next = Modules.Uses.useOf(Whole);
    if (!Next.IsObject ||
        (Made.Name.text() == "find" && Lookup.In->Kind == MemberKind::Module))
      return std::nullopt;
    Text.Used = LookupText::Object;
    End = writtenAt(Next.By)->Operator;
  }

  Location Start = Made.Written.Range;
  if (!IsOneExpression) {
    std::optional<std::string> Owner = ownerOf(Modules, Source);
    if (!Owner || !asWritten(*At.F, Made.Object->Item).At->as<node::Local>())
      return std::nullopt;
    Text.Prefix = std::move(*Owner);
  } else if (!Written.Range.isValid() || Written.IsInMacro) {
    return std::nullopt;
  } else if (Written.Operator.isValid()) {
    Start = Written.Operator;
    Text.Prefix = Written.IsArrow ? "->" : ".";
  }
  Text.Range = span(Start, End);
  return Text.Range.isValid() ? std::optional(Text) : std::nullopt;
}

} // namespace torch_tidy
