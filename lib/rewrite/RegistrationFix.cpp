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

std::optional<Fix> registerMember(const MemberHistory &History,
                                  const UnregisteredMember &Lost) {
  const Program &Code = History.Code;
  Symbol Name = Lost.Member->Name;
  if (!Lost.Form.isHandle() ||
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
  std::string Call = text("register_module(\"{0}\", ", Name);
  DenseSet<const Node *> Done;
  for (const auto &Write : Writes) {
    const FunctionHeader &Header = Write.function().Header;
    // clone() builds the copy with reset(), and a name is registered once.
    bool IsRightPlace = isCloneable(Code, *Lost.Owner)
                            ? unqualified(Header.Name.text()) == "reset"
                            : Header.Is == FunctionHeader::Constructor;
    if (!IsRightPlace || Write.At->InLoop || Header.Class != Lost.Owner->Id ||
        any_of(Writes, [&](const auto &Other) {
          return Other.Run == Write.Run && Other.At < Write.At &&
                 Other.At->When.meets(Write.At->When);
        }))
      return std::nullopt;
    if (!Done.insert(Write.At->At.At).second)
      continue;
    if (Write->IsInitializer && Header.BodyStart) {
      Repair.Edits.push_back(insertLine(
          *Header.BodyStart,
          Call + ownMember(Code, Write.function(), Name.text()) + ");"));
    } else if (Location Start = assignedText(Write.At->At); Start.isValid()) {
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
