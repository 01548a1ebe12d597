#include "lib/link/Layouts.h"
#include "lib/link/BuiltinLayers.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

/// The class of what is registered on a module about which nothing is known.
static Symbol anyModule() { return Symbol("torch::nn::Module"); }

StringRef toString(MemberKind Kind) {
  return Kind == MemberKind::Parameter ? "parameter"
         : Kind == MemberKind::Buffer  ? "buffer"
                                       : "submodule";
}

Layouts::Layouts(const Project &Code, const Models &Bound)
    : Code(Code), Values(Code, Bound) {
  for (const Function *F : Code.functions())
    for (const Registration &Made : F->Registrations)
      if (Made.Member != MemberKind::ScriptName)
        for (const Frame *Where : Code.contexts(*F))
          add({F, &Made}, *Where);
  for (const Registered &Entry : Entries)
    for (const Candidate &Item : Entry.Items)
      if (Item.Id.Made)
        ByItem[Item.Id.Made].push_back(&Entry);
}

void Layouts::add(In<Registration> Made, const Frame &Where) {
  Candidates Items = Values.evaluate(Made->Item, Where);
  for (Candidate &Item : Items) {
    // Whatever it is, it is of the class that it was registered as.
    if (Item.Is != Candidate::Object && Item.Is != Candidate::Empty)
      Item.Text = Made->ItemClass;
  }
  Candidates Owners = Values.evaluate(Made->Owner, Where);
  erase_if(Owners, [](auto &Owner) { return Owner.Is == Candidate::Empty; });
  if (Code.findClass(Made->OwnerClass) || Owners.empty())
    Owners = {{Candidate::Object, Made->OwnerClass}};

  for (Candidate Name : Values.evaluate(Made->Name, Where)) {
    if (!is_contained({Candidate::String, Candidate::Prefix, Candidate::Empty},
                      Name.Is))
      Name = {Candidate::Prefix};
    for (const Candidate &Owner : Owners) {
      Symbol Class =
          Owner.Is == Candidate::Object ? Owner.Text : Made->OwnerClass;
      bool IsOneObject = Owner.Is == Candidate::Object && Owner.Id.Made &&
                         !Code.findClass(Class);
      std::vector<const Registered *> &List =
          IsOneObject ? ByObject[Owner.Id.Made] : ByClass[Class];
      ObjectId Id = IsOneObject ? Owner.Id : ObjectId();
      std::vector<Registered *> &Siblings = BySource[Made.Item];
      auto Same = find_if(Siblings, [&](const Registered *Known) {
        return Known->Name.Is == Name.Is && Known->Name.Text == Name.Text &&
               Known->Owner.Made == Id.Made && Known->Owner.Via == Id.Via &&
               is_contained(List, Known);
      });
      if (Same != Siblings.end()) {
        merge((*Same)->Items, Items);
        (*Same)->OwnerIsCertain &= Made.F == Id.F;
        continue;
      }
      Siblings.push_back(&Entries.emplace_back(
          Registered{Made->Member, Name, Items, Made, Id, Owners.size() == 1}));
      List.push_back(Siblings.back());
    }
  }
}

ArrayRef<const Registered *> Layouts::entriesOfClass(Symbol Class) const {
  const BuiltinLayer *Layer = findBuiltinLayer(Class.text());
  if (Layer && BuiltinsAdded.insert(Class).second)
    for (auto [Kind, Names] :
         {std::pair(MemberKind::Parameter, Layer->Parameters),
          {MemberKind::Buffer, Layer->Buffers},
          {MemberKind::Module, Layer->Children}})
      for (StringRef Row : split(Names, ' ')) {
        auto [Name, Child] = Row.split(':');
        if (Name.empty())
          continue;
        DataMember Member{Symbol(), Symbol(Name)};
        Member.Is = Child.empty() ? DataMember::Tensor : DataMember::Holder;
        if (!Child.empty())
          Member.ModuleClass = Symbol(text("torch::nn::{0}Impl", Child));
        Registered &Entry = Entries.emplace_back(Registered{
            Kind,
            {Candidate::String, Member.Name},
            {{Candidate::Object, Member.ModuleClass, 0, Candidate::Exact}}});
        Entry.Own = Member;
        ByClass[Class].push_back(&Entry);
      }
  auto Found = ByClass.find(Class);
  return Found == ByClass.end() ? ArrayRef<const Registered *>()
                                : ArrayRef(Found->second);
}

/// The classes whose registrations an object of \p Module's class may have.
static SmallVector<Symbol> relatives(const Project &Code,
                                     const Candidate &Module) {
  SmallVector<Symbol> Classes = Code.withBases(Module.Text);
  if (!Module.has(Candidate::Exact))
    for (Symbol Derived : drop_begin(Code.withDerived(Module.Text)))
      for (Symbol Class : Code.withBases(Derived))
        if (!is_contained(Classes, Class))
          Classes.push_back(Class);
  return Classes;
}

std::vector<const Registered *>
Layouts::entriesOf(const Candidate &Module) const {
  std::vector<const Registered *> Found;
  for (Symbol Class : relatives(Code, Module))
    append_range(Found, entriesOfClass(Class));
  if (Module.Text != anyModule())
    append_range(Found, entriesOfClass(anyModule()));
  if (auto Own = ByObject.find(Module.Id.Made); Own != ByObject.end())
    for (const Registered *Entry : Own->second)
      if (Entry->Owner.mayBe(Module.Id))
        Found.push_back(Entry);
  return Found;
}

void Layouts::findLeaks() const {
  LeakedClasses.emplace();
  for (const Function *F : Code.functions())
    for (const Call &Made : F->Calls) {
      if (Made.Is == Call::Mention || !Code.callees(Made).empty())
        continue;
      SmallVector<ValueId> Given(Made.Arguments.begin(), Made.Arguments.end());
      if (const Class *Own = Code.findClass(F->Header.Class);
          Own && is_contained(Own->Mutators, Made.Callee))
        Given.push_back(Made.Object);
      for (ValueId Id : Given)
        for (const Candidate &Leaked : Values.evaluateAnywhere(Id, *F)) {
          LeakedObjects.insert(Leaked.Id.Made);
          if (Leaked.Is == Candidate::Object && Code.findClass(Leaked.Text))
            LeakedClasses->insert(Leaked.Text);
        }
    }
}

bool Layouts::isClosed(const Candidate &Module) const {
  if (!LeakedClasses)
    findLeaks();
  for (Symbol Id : relatives(Code, Module)) {
    if (const Class *Own = Code.findClass(Id)) {
      if (!Code.seesAllOf(*Own) || LeakedClasses->contains(Id))
        return false;
      continue;
    }
    const BuiltinLayer *Layer = findBuiltinLayer(Id.text());
    if (!Layer || (Layer->Traits & BuiltinLayer::MoreNames))
      return false;
    if (!(Layer->Traits & BuiltinLayer::Container))
      continue;
    // What a container holds is known only for one that we saw being made.
    if (Id != Module.Text || !Module.Id.Made ||
        LeakedObjects.contains(Module.Id.Made))
      return false;
    const Class *Maker = Code.findClass(Module.Id.F->Header.Class);
    if (Maker && !Code.seesAllOf(*Maker))
      return false;
  }
  return true;
}

std::vector<const Registered *>
Layouts::entriesHolding(const Candidate &Item) const {
  std::vector<const Registered *> Found = ByItem.lookup(Item.Id.Made);
  erase_if(Found,
           [&](auto *Entry) { return !shareObject(Item, Entry->Items); });
  return Found;
}

static void flatten(const Candidates &Held, Candidates &Objects) {
  for (const Candidate &Next : Held) {
    if (Next.Is == Candidate::List)
      for (const ListItem &Entry : *Next.Items)
        flatten(Entry.Item, Objects);
    else if (Next.Is != Candidate::Empty)
      merge(Objects, Next);
  }
}

Candidates Layouts::objectsIn(In<Store> Write) const {
  Candidates Objects;
  flatten(Values.stored(Write), Objects);
  return Objects;
}

Candidates Layouts::objectsIn(const DataMember &Member) const {
  Candidates Objects;
  for (In<Store> Write : Code.stores(Member.Id))
    merge(Objects, objectsIn(Write));
  return Objects;
}

void Layouts::findMember(PathStep &Step, Symbol ClassId) const {
  Candidates Items;
  for (const Registered *Entry : Step.Entries) {
    merge(Items, Entry->Items);
    if (Entry->Own)
      Step.Member = &*Entry->Own;
  }
  for (Symbol Id : Code.withBases(ClassId)) {
    const Class *Owner = Code.findClass(Id);
    for (const DataMember &Member :
         Owner ? ArrayRef(Owner->Members) : ArrayRef<DataMember>()) {
      if (!is_contained(
              {DataMember::Tensor, DataMember::Holder, DataMember::Shared},
              Member.Is) ||
          (Step.Member && Member.Name.text() != Step.Name))
        continue;
      Candidates Held = objectsIn(Member);
      if (!shareObject(Held, Items))
        continue;
      Step.Member = &Member;
      Step.MemberOwner = Id;
      auto Differs = [](const Candidates &Some, const Candidates &Others) {
        return any_of(Some, [&](const Candidate &One) {
          return One.Is != Candidate::Empty && !shareObject(One, Others);
        });
      };
      Step.MemberIsReassigned = Differs(Held, Items) || Differs(Items, Held);
    }
  }
}

} // namespace torch_tidy
