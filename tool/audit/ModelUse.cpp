/// \file
/// Which members of a model are used, and which may be.

#include "lib/codegen/CppText.h"
#include "lib/support/Text.h"
#include "tool/audit/Audit.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace torch_tidy {

namespace {

/// The members that code which was not analysed could reach, by its words.
class UnreadCode {
public:
  explicit UnreadCode(const Audit &Report) {
    // Such code may hand any name to a helper.
    HasHelper = any_of(Report.Counted, [](const InventoryAccess &Access) {
      return Access.IsBound && Access.Name.empty() && !Access.FailsAt.isValid();
    });
    for (const HiddenLine &Line : Report.Covered.Hidden) {
      Note By{Line.Where, text("code that {0} hides", Line.Macro)};
      add(By, Line.MayReachAnyMember || any_of(Line.Passed, [&](Symbol Name) {
                return Report.Covered.Holders.contains(Name.text());
              }));
      for (Symbol Name : Line.Names)
        addName(By, Name.text());
    }
    if (Report.Covered.HasBlindSpot)
      add({{}, "code that could not be analysed"}, /*ReachesAny=*/true);
    for (Symbol File : Report.Covered.Unparsed)
      if (ToAll.Message.empty())
        addFile(File, Report.Files.path(File));
    if (ToAll.Message.empty())
      addMentions(Report);
  }

  Note to(StringRef Name) const {
    for (const std::string &Spelling : {Name.str(), toIdentifier(Name)})
      if (auto Known = ByName.find(Spelling); Known != ByName.end())
        return Known->second;
    return ToAll;
  }

private:
  void add(const Note &By, bool ReachesAny) {
    if (ToAll.Message.empty() && (ReachesAny || HasHelper))
      ToAll = By;
    // A module is called without a name.
    addName(By, "forward");
  }

  void addName(const Note &By, StringRef Name) {
    ByName.try_emplace(Name, By);
    // As a generated class spells it.
    if (!Name.consume_front("set_"))
      Name.consume_front("has_");
    Name.consume_back("_shared");
    ByName.try_emplace(Name, By);
  }

  void addFile(Symbol File, const std::string &Path) {
    Note By{{}, text("{0}, which was not analysed", File)};
    auto Buffer = MemoryBuffer::getFile(Path);
    add(By, /*ReachesAny=*/!Buffer);
    if (Buffer)
      forEachWord((*Buffer)->getBuffer(), [&](StringRef Word) {
        if (takesName(Word) || listsMembers(Word))
          add(By, /*ReachesAny=*/true);
        addName(By, Word);
      });
  }

  void addMentions(const Audit &Report);

  bool HasHelper;
  Note ToAll;
  StringMap<Note> ByName;
};

} // namespace

/// A file that was parsed may still have code that no summary has: a dropped
/// `assert`, a macro, a template without instances. A name on a line where no
/// access has it may be such a use.
void UnreadCode::addMentions(const Audit &Report) {
  DenseSet<std::tuple<Symbol, unsigned, StringRef>> Explained;
  for (const InventoryAccess &Access : Report.Counted)
    Explained.insert({Access.Where.File, Access.Where.Line, Access.Name});
  bool IsTyped = any_of(Report.Result.Seen.Uses, [](const MemberUse &Use) {
    return !Use.Through.empty();
  });
  for (Symbol File : Report.Covered.Read) {
    auto Buffer = MemoryBuffer::getFile(Report.Files.path(File));
    if (!Buffer || isGeneratedHeader((*Buffer)->getBuffer()))
      continue;
    SourceText Text((*Buffer)->getBuffer().str());
    forEachWord(Text.bytes(), [&](StringRef Word) {
      size_t Offset = Word.data() - Text.bytes().data();
      StringRef Before = Text.bytes().take_front(Offset),
                After = Text.bytes().drop_front(Offset + Word.size());
      bool IsName = (Before.ends_with("\"") && After.starts_with("\"")) ||
                    Before.ends_with("self.") ||
                    (IsTyped && After.starts_with("(") &&
                     (Before.ends_with(".") || Before.ends_with("->")));
      if (IsName && !Explained.contains({File, Text.lineAt(Offset), Word}))
        addName({{File, Text.lineAt(Offset),
                  unsigned(Text.lineBefore(Offset).size() + 1)},
                 "code that names it and is not followed"},
                Word);
    });
  }
}

std::vector<InventoryModel> withUnreadCode(std::vector<InventoryModel> Models,
                                           const Audit &Report) {
  std::optional<UnreadCode> Reach;
  for (InventoryModel &Model : Models)
    for (ModelMember &Member : Model.Members)
      if (stateOf(Member) == "unused") {
        if (!Reach)
          Reach.emplace(Report);
        Member.Doubt = Reach->to(
            StringRef(Member.Path).substr(Member.Path.rfind('.') + 1));
      }
  return Models;
}

StringRef stateOf(const ModelMember &Member) {
  if (!Member.Uses.empty())
    return "used";
  return Member.Doubt.Message.empty() ? "unused" : "unknown";
}

std::string describeUse(const InventoryModel &Model) {
  auto Count = [&](StringRef State) {
    return count_if(Model.Members, [&](const ModelMember &Member) {
      return stateOf(Member) == State;
    });
  };
  std::string Line = text("The code uses {0} of {1}", Count("used"),
                          counted(Model.Members.size(), "member"));
  if (size_t Unknown = Count("unknown"))
    Line += text(", and may reach {0} more", Unknown);
  if (size_t Unused = Count("unused"))
    Line += text("; {0} {1} unused", Unused, Unused == 1 ? "is" : "are");
  return Line + '.';
}

} // namespace torch_tidy
