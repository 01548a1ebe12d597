#include "lib/migrate/Plan.h"
#include "lib/codegen/HeaderParts.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy::migrate {

static Type typeFor(const Port &Value) {
  static const std::map<Saved::Kind, Type::Kind> Kinds = {
      {Saved::Tensor, Type::Tensor},
      {Saved::Int, Type::Int},
      {Saved::Float, Type::Float},
      {Saved::Bool, Type::Bool}};
  return {Kinds.count(Value.Is) ? Kinds.at(Value.Is) : Type::Unknown};
}

static Method methodFor(const EntryPoint &Entry, StringRef Name) {
  // The name of the tuple leads back to the entry point.
  Method Own{Name.str(), {}, {Type::Tuple, {}, Entry.Name}};
  for (auto [Index, Input] : enumerate(Entry.Inputs))
    Own.Parameters.push_back(
        {Input.Name.empty() ? text("input{0}", Index) : Input.Name,
         typeFor(Input)});
  append_range(Own.Returns.Arguments, map_range(Entry.Outputs, typeFor));
  return Own;
}

ModelClass::ModelClass(Signature Whole, std::string QualifiedName)
    : Original(std::move(Whole)), Name(std::move(QualifiedName)) {
  if (Original.hasCode()) {
    Offer = Original;
    return;
  }
  Offer.Root = "<root>";
  Definition &Root = Offer.Definitions[Offer.Root];
  for (const EntryPoint &Entry : Original.Entries) {
    if (!Entry.IsKnown)
      continue;
    if (Original.Is == Format::Program) {
      Root.Methods.push_back(methodFor(Entry, Entry.Name));
      continue;
    }
    std::string Class = "model " + Entry.Name;
    Offer.Definitions[Class].Methods = {methodFor(Entry, "forward")};
    Root.Attributes.push_back(
        {Entry.Name, Attribute::Submodule, {Type::Named, {}, Class}});
  }
}

void ModelClass::narrow(const Needs &Wanted) {
  std::vector<std::string> Missing;
  Part = select(Original, Wanted, Missing);
  if (Part.hasCode())
    Classes = toCppClasses(Part, unqualified(Name));
}

const CppClass *ModelClass::classFor(const Definition *Class) const {
  auto Found = find_if(Classes, [&](const CppClass &Each) {
    return is_contained(Each.StandsFor, Class);
  });
  return Found == Classes.end() ? nullptr : &*Found;
}

std::string ModelClass::nameOf(StringRef Path, StringRef Wanted,
                               Role As) const {
  if (Part.Is == Format::Program)
    for (auto [Entry, Own] :
         zip(Part.Entries, nameMethods(Part, unqualified(Name))))
      if (Entry.Name == Wanted)
        return As == Test ? Own.Test : Own.Name;
  const CppClass *Class =
      Part.hasCode() ? classFor(findModule(Part, Path)) : nullptr;
  if (!Class)
    return Wanted.str();
  if (auto Known = Class->Tests.find(Wanted.str());
      As == Test && Known != Class->Tests.end())
    return Known->second;
  // The shared form comes later, if it differs.
  bool IsShared = As == SharedMember || As == SharedSetter;
  std::string Found = Wanted.str();
  for (const CppMethod &Each : Class->Methods)
    if (Each.Source->Name == Wanted && (IsShared || !Each.SharesLists))
      Found = Each.Name;
  for (const CppAttribute &Each : Class->Attributes)
    if (Each.Source->Name == Wanted && (IsShared || !Each.SharesLists))
      Found = As >= Setter ? Each.Setter : Each.Value.Name;
  return Found;
}

std::string ModelClass::typeAt(StringRef Path) const {
  if (Part.Is == Format::Package && Part.holdsSeveral())
    for (auto [Entry, Own] :
         zip(Part.Entries, nameModels(Part, unqualified(Name))))
      if (Entry.Name == Path)
        return Name + "::" + Own.Type;
  const CppClass *Class = Part.hasCode() && !Path.empty()
                              ? classFor(findModule(Part, Path))
                              : nullptr;
  return Class ? Name + "::" + Class->Name : Name;
}

std::string ModelClass::fieldOf(const Type &Tuple, size_t Index) const {
  if (Original.Is == Format::Package) {
    std::vector<std::string> Fields =
        outputFields(*Original.findEntry(Tuple.Name));
    return Fields.empty() ? "" : Fields[Index];
  }
  if (Tuple.Is != Type::Named)
    return "";
  const CppClass *Class = classFor(Part.find(Tuple));
  return Class ? Class->Attributes[Index].Value.Name : "field";
}

} // namespace torch_tidy::migrate
