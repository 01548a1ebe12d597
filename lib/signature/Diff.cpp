#include "lib/signature/Diff.h"
#include "lib/signature/TypeRules.h"
#include "lib/support/Text.h"
#include <deque>
#include <set>

using namespace llvm;

namespace torch_tidy {
namespace {

StringRef nounFor(const Method &) { return "method"; }
StringRef nounFor(const Attribute &Member) {
  static const StringRef Nouns[] = {"attribute", "parameter", "buffer",
                                    "submodule", "constant"};
  return Nouns[Member.Is];
}

std::string describeFields(const Definition &Tuple) {
  std::string Text;
  for (const Attribute &Field : Tuple.Attributes)
    Text += (Text.empty() ? "" : ", ") + Field.Name;
  return "(" + Text + ")";
}

class Comparison {
public:
  Comparison(const Signature &Old, const Signature &New) : Old(Old), New(New) {}

  std::vector<Change> run() {
    pair(Old.root(), New.root(), "");
    for (; !Pending.empty(); Pending.pop_front())
      compare(Pending.front());
    return std::move(Changes);
  }

private:
  struct Pair {
    const Definition &Before;
    const Definition &After;
    std::string Prefix;
  };

  void pair(const Definition &Before, const Definition &After,
            std::string Prefix) {
    if (Paired.insert({&Before, &After}).second)
      Pending.push_back({Before, After, std::move(Prefix)});
  }

  void add(bool CanBreak, std::string Description) {
    Changes.push_back({Path, std::move(Description), CanBreak});
  }

  /// \p After in the old model's names. Named types in like places are taken
  /// to be the same, and are queued to have their members compared.
  Type translate(const Type &Before, Type After, Direction Way) {
    const Definition *Was = Old.find(Before), *Is = New.find(After);
    if (Was && Is && Was->Is == Is->Is) {
      pair(*Was, *Is, simpleName(*Was) + ".");
      return Before;
    }
    if (Before.Is == Type::Optional && After.Is != Type::Optional)
      return translate(Before.Arguments.front(), std::move(After), Way);
    // What read a tuple can read a NamedTuple.
    if (Is && Is->Is == Definition::NamedTuple && Before.Is == Type::Tuple &&
        Way == Direction::Out) {
      After = {Type::Tuple};
      for (const Attribute &Field : Is->Attributes)
        After.Arguments.push_back(Field.Holds);
    } else if (Is) {
      return {Type::Unknown, {}, "new " + After.Name};
    }
    for (auto [Index, Part] : enumerate(After.Arguments))
      Part = translate(counterpart(Before, After, Index), Part, Way);
    return After;
  }

  static Type counterpart(const Type &Before, const Type &After, size_t Index) {
    if (After.Is == Type::Union)
      for (const Type &Option : alternatives(Before))
        if (Option == After.Arguments[Index])
          return Option;
    if (Before.Is == After.Is)
      return Index < Before.Arguments.size() ? Before.Arguments[Index] : Type();
    return After.Is == Type::Optional ? Before : Type();
  }

  void compareTypes(const Twine &Subject, const Type &Before, const Type &After,
                    ArrayRef<Direction> Ways) {
    bool HasChanged = false, CanBreak = false;
    for (Direction Way : Ways) {
      Type Same = translate(Before, After, Way);
      HasChanged |= Same != Before || Before.Is != After.Is;
      CanBreak |=
          Same != Before &&
          (Way == Direction::Out
               ? accepts(Old, Before, Same, Use::Attribute)
               : accepts(Old, Same, Before, Use::Attribute)) != Fit::Always;
    }
    if (HasChanged)
      add(CanBreak, text("{0} changed from {1} to {2}", Subject.str(),
                         toString(Before), toString(After)));
  }

  void compare(const Attribute &Before, const Attribute &After) {
    bool WasFixed = Before.Is == Attribute::Constant;
    // setattr fails on a constant, and parameters() and buffers() list theirs.
    if (Before.Is != After.Is)
      add(!WasFixed && (Before.Is != Attribute::Plain ||
                        After.Is == Attribute::Constant),
          text("{0} became {1} {2}", nounFor(Before),
               After.Is == Attribute::Plain ? "an" : "a", nounFor(After)));
    const Definition *Was = Old.find(Before.Holds), *Is = New.find(After.Holds);
    if (Was && Is && Was->Is == Definition::Module && Is->Is == Was->Is)
      pair(*Was, *Is, Path + ".");
    else if (WasFixed)
      compareTypes("type", Before.Holds, After.Holds, {Direction::Out});
    else
      compareTypes("type", Before.Holds, After.Holds,
                   {Direction::Out, Direction::In});
  }

  void compare(const MethodParameter &Before, const MethodParameter &After) {
    std::string Subject = text("parameter '{0}'", Before.Name);
    if (Before.Name != After.Name)
      add(true, text("{0} was replaced by '{1}'", Subject, After.Name));
    compareTypes(Subject, Before.Takes, After.Takes, {Direction::In});
    if (Before.IsKeywordOnly != After.IsKeywordOnly)
      add(After.IsKeywordOnly, text("{0} is {1} keyword-only", Subject,
                                    After.IsKeywordOnly ? "now" : "no longer"));
    if (Before.Default == After.Default)
      return;
    if (!After.Default)
      add(true, Subject + " lost its default");
    else if (!Before.Default)
      add(false, text("{0} now defaults to {1}", Subject, *After.Default));
    else
      add(false, text("the default of {0} changed from {1} to {2}", Subject,
                      *Before.Default, *After.Default));
  }

  void compare(const Method &Before, const Method &After) {
    for (auto [Was, Is] : zip_longest(Before.Parameters, After.Parameters)) {
      if (Was && Is)
        compare(*Was, *Is);
      else if (Was)
        add(true, text("parameter '{0}' was removed", Was->Name));
      else
        add(!Is->Default, text("parameter '{0}' was added, with {1} default",
                               Is->Name, Is->Default ? "a" : "no"));
    }
    compareTypes("result", Before.Returns, After.Returns, {Direction::Out});
    if (Before.ResultKeys && After.Returns.Is == Type::Dict)
      compareKeys(*Before.ResultKeys, After);
  }

  void compareKeys(ArrayRef<std::string> Before, const Method &After) {
    if (!After.ResultKeys)
      return add(true, "the result's keys are now computed, so any of the old "
                       "ones may be gone");
    for (const std::string &Key : Before)
      if (!is_contained(*After.ResultKeys, Key))
        Changes.push_back(
            {Path, text("result key '{0}' was removed", Key), true, Key});
    for (const std::string &Key : *After.ResultKeys)
      if (!is_contained(Before, Key))
        add(false, text("result key '{0}' was added", Key));
  }

  template <typename Member>
  void compareAll(StringRef Prefix, const std::vector<Member> &Before,
                  const std::vector<Member> &After) {
    std::map<StringRef, std::pair<const Member *, const Member *>> ByName;
    for (const Member &Each : Before)
      ByName[Each.Name].first = &Each;
    for (const Member &Each : After)
      ByName[Each.Name].second = &Each;
    for (auto [Name, Both] : ByName) {
      auto [Was, Is] = Both;
      Path = (Prefix + Name).str();
      if (isBookkeeping(Name))
        continue;
      if (Was && Is)
        compare(*Was, *Is);
      else if (Was)
        add(true, text("{0} was removed", nounFor(*Was)));
      else
        add(false, text("{0} was added", nounFor(*Is)));
    }
  }

  void compare(const Pair &Types) {
    const auto &[Before, After, Prefix] = Types;
    if (Before.Is == Definition::NamedTuple &&
        describeFields(Before) != describeFields(After)) {
      Path = simpleName(Before);
      return add(true, text("fields changed from {0} to {1}",
                            describeFields(Before), describeFields(After)));
    }
    compareAll(Prefix, Before.Attributes, After.Attributes);
    compareAll(Prefix, Before.Methods, After.Methods);
    Path = Prefix + "forward";
    if (Before.HasForwardHooks != After.HasForwardHooks)
      add(true, text("hooks were {0}, and they can change its result",
                     After.HasForwardHooks ? "added" : "removed"));
  }

  const Signature &Old;
  const Signature &New;
  std::set<std::pair<const Definition *, const Definition *>> Paired;
  std::deque<Pair> Pending;
  std::string Path; ///< Of the member being compared.
  std::vector<Change> Changes;
};

} // namespace

std::vector<Change> diff(const Signature &Old, const Signature &New) {
  std::vector<Change> Changes;
  if (Old.hasCode() && New.hasCode())
    Changes = Comparison(Old, New).run();
  else if (Old.hasEntries() && Old.Is == New.Is)
    Changes = diffEntryPoints(Old, New);
  append_range(Changes, diffContents(Old, New));
  return Changes;
}

} // namespace torch_tidy
