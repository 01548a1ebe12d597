/// \file
/// Compares what two files hold. Nothing is concluded from what is unknown.

#include "lib/signature/Diff.h"
#include "lib/signature/Formats.h"
#include "lib/support/Text.h"
#include "lib/yaml/Yaml.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {
namespace {

std::string pathTo(StringRef Holder, StringRef Name) {
  // The path is repeated for everything below it.
  constexpr size_t LongestName = 200;
  Name = Name.take_front(LongestName);
  bool IsPlain = !Name.empty() && all_of(Name, isPrint);
  return (Holder + (Holder.empty() ? "" : ".")).str() +
         (IsPlain ? Name.str() : yamlScalar(Name));
}

class ContentsComparison {
public:
  ContentsComparison(const Signature &Old, const Signature &New)
      : Old(Old), New(New), HaveTypes(Old.hasCode() && New.hasCode()) {}

  std::vector<Change> run() {
    if (!HaveTypes && Old.Is != New.Is)
      add("", true,
          text("changed from {0} to {1}", describeFormat(Old),
               describeFormat(New)));
    else if (Old.Unreadable.empty() && !New.Unreadable.empty())
      add("", true,
          "it now holds " + New.Unreadable + ", so torch::pickle_load throws");
    else if (!Old.Unreadable.empty() && New.Unreadable.empty())
      add("", false, "it no longer holds " + Old.Unreadable);

    if (Old.hasCode() == New.hasCode())
      compare("", Old.Contents, New.Contents);
    // One more or fewer renumbers the rest.
    if (Old.Constants.size() == New.Constants.size())
      for (auto [Index, Was, Is] : enumerate(Old.Constants, New.Constants))
        compare("CONSTANTS.c" + utostr(Index), Was, Is);
    return std::move(Changes);
  }

private:
  void add(const std::string &Path, bool CanBreak, std::string Description) {
    Changes.push_back(
        {Path.empty() ? "(file)" : Path, std::move(Description), CanBreak});
  }

  /// A change that the types of a module, if there are any, already show.
  void addStructural(const std::string &Path, bool CanBreak,
                     std::string Description) {
    if (!HaveTypes)
      add(Path, CanBreak, std::move(Description));
  }

  void compare(const std::string &Path, const Saved &Was, const Saved &Is) {
    if (Was.Is == Saved::Other || Is.Is == Saved::Other)
      return;
    auto Describe = [&] {
      return text("changed from {0} to {1}", toString(Was), toString(Is));
    };
    // A script's weights come with the code that uses them.
    bool AreScripts =
        Old.Is == Format::TorchScript && New.Is == Format::TorchScript;
    if (Was.Is != Is.Is)
      addStructural(Path, true, Describe());
    else if (Was.Dtype != Is.Dtype || Was.Sizes != Is.Sizes)
      add(Path, !AreScripts, Describe());
    else if (Was.Is == Saved::List || Was.Is == Saved::Tuple)
      compareByPlace(Path, Was, Is);
    else
      compareByName(Path, Was, Is);
  }

  void compareByPlace(const std::string &Path, const Saved &Was,
                      const Saved &Is) {
    size_t Before = Was.Items.size(), After = Is.Items.size();
    if (Before != After && !Was.HasMore && !Is.HasMore)
      addStructural(Path, After < Before,
                    text("length changed from {0} to {1}", Before, After));
    for (size_t I = 0; I < std::min(Before, After); ++I)
      compare(text("{0}[{1}]", Path, I), Was.Items[I], Is.Items[I]);
  }

  void compareByName(const std::string &Path, const Saved &Was,
                     const Saved &Is) {
    MapVector<StringRef, std::pair<const Saved *, const Saved *>> ByName;
    for (const Saved &Item : Was.Items)
      ByName[Item.Name].first = &Item;
    for (const Saved &Item : Is.Items)
      ByName[Item.Name].second = &Item;
    for (auto [Name, Both] : ByName) {
      auto [Before, After] = Both;
      if (Before && After)
        compare(pathTo(Path, Name), *Before, *After);
      else if (Before && !Is.HasMore)
        addStructural(pathTo(Path, Name), true, "entry was removed");
      else if (After && !Was.HasMore)
        addStructural(pathTo(Path, Name), false, "entry was added");
    }
  }

  const Signature &Old;
  const Signature &New;
  bool HaveTypes;
  std::vector<Change> Changes;
};

} // namespace

std::vector<Change> diffContents(const Signature &Old, const Signature &New) {
  return ContentsComparison(Old, New).run();
}

} // namespace torch_tidy
