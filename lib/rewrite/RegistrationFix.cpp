#include "lib/rewrite/RegistrationFix.h"
#include "lib/rewrite/Edits.h"
#include "lib/support/Text.h"

using namespace llvm;

namespace torch_tidy {

bool isCloneable(const Program &Code, const Class &Owner) {
  return Code.findBase(Code.type(Owner.Id), "torch::nn::Cloneable");
}

/// The text that the assignment \p At has on its right.
static Location assignedText(Site At) {
  const auto *Made = At.At->as<node::Call>();
  if (!Made || Made->Arguments.size() != 1 || !Made->Written.Range.isValid())
    return {};
  const Node &Item = *asWritten(*At.F, Made->Arguments[0].Item).At;
  // The inner one of a chain of assignments gets its own fix.
  if (Item.as<node::Call>() &&
      Item.as<node::Call>()->Name.text() == "operator=")
    return {};
  Location Range = Item.as<node::Call>() ? Item.as<node::Call>()->Written.Range
                   : Item.as<node::Member>()
                       ? Item.as<node::Member>()->Written.Range
                   : Item.as<node::Local>() ? Item.Where
                                            : Location();
  // A braced list, or a text in brackets, is no argument as it stands.
  Location Whole = Made->Written.Range;
  return Range.Offset + Range.Length == Whole.Offset + Whole.Length
             ? Range
             : Location();
}

/// Whether a fix to \p Lost would also reach a member that it does not suit: a
/// namesake in a base or a derived class, or one in another instance of a
/// template.
static bool hasNamesake(const Program &Code, const UnregisteredMember &Lost) {
  Symbol Own = Lost.Owner->Id;
  return any_of(Code.classes(), [&](const Class *Other) {
    bool IsInstance = Other->Where == Lost.Owner->Where;
    return Other->Id != Own &&
           (IsInstance || Code.isA(Other->Id, Own) ||
            Code.isA(Own, Other->Id)) &&
           any_of(Other->Fields, [&](const Field &Member) {
             return Member.Name == Lost.Member->Name &&
                    (!IsInstance ||
                     !formOf(Code, Code.type(Member.Type)).isHandle());
           });
  });
}

/// Whether the name may be registered already when \p Run, a constructor or
/// reset(), starts its body.
static bool mayRunOnBuilt(const MemberHistory &History, const Activation &Run) {
  const Function &F = *Run.F;
  const Program &Code = History.Code;
  if (F.Header.Is == FunctionHeader::Constructor)
    return any_of(Run.Steps,
                  [&](const Step &Taken) {
                    return Taken.Callee && isConstruction(*Taken.Callee->F) &&
                           Taken.Callee->F->Header.ThisType ==
                               F.Header.ThisType;
                  }) ||
           any_of(F.Nodes, [&](const Node &Next) {
             const auto *Made = Next.as<node::Call>();
             return Made && Made->Is == node::Call::Copy && Made->Object &&
                    isNeuralModule(Code, Code.type(Made->Object->Type));
           });
  DenseSet<const Activation *> Callers;
  return any_of(History.Seen.callers(Run), [&](StepIn Call) {
    return Call.Run->F && (!isConstruction(*Call.Run->F) || Call.At->InLoop ||
                           !Callers.insert(Call.Run).second ||
                           mayRunOnBuilt(History, *Call.Run));
  });
}

/// Whether some run of the assignment \p At may store an empty holder.
static bool mayBeEmpty(const MemberHistory &History, const Field &Member,
                       Site At) {
  return any_of(History.assignmentsTo(Member.Id), [&](const auto &Write) {
    return Write.At->At.At == At.At &&
           any_of(Write->Item, [](const Alternative &Next) {
             return !Next.Is.is<PointerTo>();
           });
  });
}

std::optional<Fix> registerMember(const MemberHistory &History,
                                  const UnregisteredMember &Lost) {
  const Program &Code = History.Code;
  Symbol Name = Lost.Member->Name;
  if (!Lost.Form.isHandle() || hasNamesake(Code, Lost) ||
      !History.Known
           .find({Lost.Owner->Id, false, nullptr}, MemberKind::Module, Name)
           .Sources.empty())
    return std::nullopt;
  SmallVector<Found<Assigned>> Writes;
  for (const auto &Write : History.assignmentsTo(Lost.Member->Id))
    if (!modulesIn(Code, Write->Item).empty())
      Writes.push_back(Write);

  // It changes what checkpoints hold and what the optimizer trains.
  Fix Repair{text("register it as \"{0}\"", Name), /*IsSafe=*/false};
  // A template does not find the members of a dependent base by itself.
  std::string Call =
      text("{0}register_module(\"{1}\", ",
           Lost.Owner->Id.text().contains('<') ? "this->" : "", Name);
  DenseSet<const Node *> Done;
  for (const auto &Write : Writes) {
    const FunctionHeader &Header = Write.function().Header;
    // clone() builds the copy with reset(), and a name is registered once.
    bool IsRightPlace = isCloneable(Code, *Lost.Owner)
                            ? unqualified(Header.Name.text()) == "reset"
                            : Header.Is == FunctionHeader::Constructor;
    if (!IsRightPlace || Write.At->InLoop || Header.Class != Lost.Owner->Id ||
        mayRunOnBuilt(History, *Write.Run) ||
        any_of(Writes, [&](const auto &Other) {
          return Other.Run == Write.Run && Other.At < Write.At &&
                 Other.At->When.meets(Write.At->When);
        }))
      return std::nullopt;
    if (!Done.insert(Write.At->At.At).second)
      continue;
    // To register an empty holder throws.
    bool NeedsTest = mayBeEmpty(History, *Lost.Member, Write.At->At);
    if (Write->IsInitializer && Header.BodyStart) {
      std::string Own = ownMember(Code, Write.function(), Name.text());
      Repair.Edits.push_back(
          insertLine(*Header.BodyStart,
                     text("{0}{1}{2});",
                          NeedsTest ? text("if ({0}) ", Own) : "", Call, Own)));
    } else if (Location Start = assignedText(Write.At->At);
               Start.isValid() && !NeedsTest) {
      Location End = Start;
      End.Offset += std::exchange(Start.Length, 0);
      End.Length = 0;
      Repair.Edits.insert(Repair.Edits.end(), {{Start, Call}, {End, ")"}});
    } else {
      return std::nullopt;
    }
  }
  return Repair;
}

} // namespace torch_tidy
