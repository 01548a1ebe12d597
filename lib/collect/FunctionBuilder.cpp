#include "lib/collect/FunctionBuilder.h"

using namespace clang;

namespace torch_tidy {

FunctionBuilder::FunctionBuilder(Names &Ids, const Decl &Subject)
    : Ids(Ids), Subject(Subject) {
  Result.Nodes.emplace_back();
  if (const auto *Method = dyn_cast<CXXMethodDecl>(&Subject);
      Method && Method->getParent()->isLambda()) {
    Closure = Method->getParent();
    Closure->getCaptureFields(Captures, ThisCapture);
  }
}

NodeId FunctionBuilder::sequence(std::vector<NodeId> Items) {
  llvm::erase(Items, NoNode);
  if (Items.size() <= 1)
    return Items.empty() ? NoNode : Items.front();
  return add(node::Sequence{std::move(Items)});
}

void FunctionBuilder::markRead(NodeId Address) {
  for (node::Member *Part; (Part = as<node::Member>(Address));
       Address = Part->Object)
    Part->IsOnlyRead = true;
}

NodeId FunctionBuilder::load(NodeId Address, QualType Type) {
  if (const auto *Temporary = as<node::Storage>(Address))
    return Temporary->Item;
  markRead(Address);
  return add(node::Load{Address}, Type);
}

unsigned FunctionBuilder::addVariable(StringRef Name, QualType Type) {
  Symbol Id = Ids.idOf(Type);
  Result.Variables.push_back({Symbol(Name), Id});
  return Result.Variables.size() - 1;
}

unsigned FunctionBuilder::indexOf(const VarDecl &Local) {
  if (auto Known = Locals.find(&Local); Known != Locals.end())
    return Known->second;
  return Locals[&Local] = addVariable(
             Local.getIdentifier() ? Local.getName() : "", Local.getType());
}

NodeId FunctionBuilder::member(NodeId Object, QualType Class,
                               const FieldDecl &Field, SourceLocation Loc) {
  return add(node::Member{Object, Ids.idOf(Class), Ids.idOf(Field),
                          Symbol(plainName(Field)), Field.getFieldIndex()},
             Field.getType(), Loc);
}

NodeId FunctionBuilder::self(QualType Type) {
  if (!Closure)
    return add(node::This{}, Type);
  if (!ThisCapture)
    return add(node::Opaque{Symbol("this 'this'")}, Type);
  QualType Class =
      cast<CXXMethodDecl>(Subject).getFunctionObjectParameterType();
  NodeId Held = member(add(node::This{}), Class, *ThisCapture, {});
  return ThisCapture->getType()->isPointerType() ? load(Held, Type) : Held;
}

std::optional<std::pair<NodeId, QualType>>
FunctionBuilder::storageOf(const ValueDecl &Variable, SourceLocation Loc) {
  if (const FieldDecl *Field = Captures.lookup(&Variable)) {
    QualType Class =
        cast<CXXMethodDecl>(Subject).getFunctionObjectParameterType();
    NodeId Held = member(add(node::This{}), Class, *Field, {});
    as<node::Member>(Held)->Name = Symbol(plainName(Variable));
    return std::pair(Held, Field->getType());
  }
  const auto *Stored = dyn_cast<VarDecl>(&Variable);
  if (Stored && !Stored->hasLocalStorage())
    return std::pair(
        add(node::Global{Ids.idOf(*Stored), Symbol(plainName(*Stored))},
            Stored->getType(), Loc),
        Stored->getType());
  if (!Stored || (!Locals.contains(Stored) &&
                  Stored->getDeclContext() != dyn_cast<DeclContext>(&Subject)))
    return std::nullopt;
  return std::pair(add(node::Local{indexOf(*Stored)}, Stored->getType()),
                   Stored->getType());
}

} // namespace torch_tidy
