#include "lib/rewrite/ReadMember.h"
#include "lib/rewrite/Edits.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {

/// Whether a member in the place of the temporary \p Id would be left as it is.
static bool isOnlyRead(const LocalFlow &Flow, NodeId Id) {
  const Function &F = Flow.F;
  const Program &Code = Flow.Code;
  if (F[Flow.userOf(Id)].as<node::Storage>())
    Id = Flow.userOf(Id);
  const Node &User = F[Flow.userOf(Id)];
  if (const auto *Declared = User.as<node::Declare>()) {
    const CppType &T = Code.type(F.Variables[Declared->Index].Type);
    return (T.Is != CppType::Reference && T.Is != CppType::Pointer) ||
           T.FirstIsConst;
  }
  const auto *Made = User.as<node::Call>();
  if (!Made)
    return true;
  auto Changes = [&](const Operand &Given) {
    return Given.Item == Id &&
           (Given.How == Passing::ByReference ||
            (Given.How == Passing::ByMove && Made->Is != node::Call::Copy &&
             Made->Is != node::Call::Assignment));
  };
  if (Made->Object && Made->Object->Item == Id &&
      Made->Name.text() == "operator->")
    return false;
  return !(Made->Object && Changes(*Made->Object)) &&
         none_of(Made->Arguments, Changes);
}

/// The member of the method's own object that \p Access is made on, or null.
static const node::Member *ownModule(const ScriptAccess &Access) {
  const node::Call *Written = Access.Made->written();
  return Written && Written->Object
             ? Access.Flow->ownMember(Access.Flow->bare(Written->Object->Item))
             : nullptr;
}

std::optional<Fix> readMember(const ScriptAccess &Access) {
  const LocalFlow &Flow = *Access.Flow;
  const ScriptSite &Made = *Access.Made;
  const ScriptAccess *Typed = Access.Typed;
  if (!Typed || !Typed->Boundary->IsOwnMember ||
      Made.Is != ScriptUse::Attribute || Made.Dependents.size() != 1 ||
      Access.Named.Member.Type != Typed->Named.Member.Type ||
      Flow.F.Header.Is == FunctionHeader::Constructor ||
      Flow.F.Header.Is == FunctionHeader::Initializer)
    return std::nullopt;
  auto [Owner, Name] = Typed->Boundary->Name.text().rsplit("::");
  const node::Member *Module = ownModule(Access);
  const ScriptSite &Conversion = *Made.Dependents.front();
  const node::Call *Whole = Conversion.written();
  if (!Module || Owner != Flow.Code.type(Access.Named.Class).Name.text() ||
      Conversion.At.F != &Flow.F || !Conversion.Dependents.empty() || !Whole ||
      !Whole->Object || !Whole->Written.Range.isValid() ||
      Flow.bare(Whole->Object->Item) != Flow.idOf(*Made.At.At) ||
      !isOnlyRead(Flow, Flow.idOf(*Conversion.At.At)))
    return std::nullopt;
  // The member is a copy, which goes stale if the model changes the attribute.
  return Fix{
      text("use '{0}'", Name),
      /*IsSafe=*/false,
      {{Whole->Written.Range, Module->Written.Operator.isValid()
                                  ? text("this->{0}", Name)
                                  : ownMember(Flow.Code, Flow.F, Name)}}};
}

} // namespace torch_tidy
