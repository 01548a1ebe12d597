/// \file
/// Compares two packages, or two programs. Nothing is concluded from what is
/// unknown.

#include "lib/formats/torchscript/ScriptText.h"
#include "lib/signature/Diff.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace torch_tidy {
namespace {

/// For each dimension with a formula, that and the first with the same symbol.
using Ties = std::map<std::pair<size_t, size_t>, std::string>;

Ties tiesAmong(ArrayRef<Port> Inputs) {
  Ties All;
  std::map<uint32_t, std::pair<Relation, std::string>> First;
  for (auto [Index, Input] : enumerate(Inputs))
    for (auto [Axis, Size] :
         enumerate(Input.Sizes.value_or(std::vector<Extent>()))) {
      if (!Size.Related)
        continue;
      Relation Own = {0, Size.Related->Factor, Size.Related->Offset};
      auto [Known, IsNew] =
          First.try_emplace(Size.Related->Symbol, Own,
                            text("dimension {0} of input {1}", Axis, Index));
      const auto &[Base, Where] = Known->second;
      if (!IsNew)
        All[{Index, Axis}] = toString(Own) == toString(Base)
                                 ? "equal " + Where
                                 : text("be {0} where {1} is {2}",
                                        toString(Own), Where, toString(Base));
      else if (Own.Factor != 1)
        All[{Index, Axis}] = "be of the form " + toString(Own);
    }
  return All;
}

bool covers(const Extent &Wide, const Extent &Narrow) {
  return Wide.Min <= Narrow.Min && Narrow.Max <= Wide.Max;
}

/// Whether the two lay out a tensor that suits both in different ways.
bool layoutsDiffer(const Port &Was, const Port &Is) {
  std::vector<std::optional<int64_t>> Sizes;
  for (auto [Before, After] : zip(*Was.Sizes, *Is.Sizes)) {
    int64_t Least = std::max<int64_t>({Before.Min, After.Min, 2});
    Sizes.emplace_back(std::min({Least, Before.Max, After.Max}));
  }
  for (auto [Size, Before, After] :
       zip(Sizes, stridesFor(Was, Sizes), stridesFor(Is, Sizes)))
    if (Size > 1 && Before && After && Before != After)
      return true;
  return false;
}

class EntryComparison {
public:
  explicit EntryComparison(std::vector<Change> &Changes, StringRef Name)
      : Changes(Changes), Path(excerpt(Name)) {}

  void add(bool CanBreak, std::string Description) {
    Changes.push_back({Path, std::move(Description), CanBreak});
  }

  void compare(const EntryPoint &Was, const EntryPoint &Is) {
    if (Was.IsCompiled != Is.IsCompiled)
      add(Was.IsCompiled,
          Was.IsCompiled ? "it is no longer compiled" : "it is now compiled");
    if (Was.IsKnown && !Is.IsKnown)
      add(true, "its signature is no longer known, so any of it may differ");
    if (!Was.IsKnown || !Is.IsKnown)
      return;
    if (Was.Device != Is.Device && !Was.Device.empty() && !Is.Device.empty())
      add(true, text("device changed from {0} to {1}", excerpt(Was.Device),
                     excerpt(Is.Device)));
    compare("input", Was.Inputs, Is.Inputs, Direction::In);
    if (Was.Inputs.size() == Is.Inputs.size() && !Was.HasHiddenRelations)
      compare(tiesAmong(Was.Inputs), tiesAmong(Is.Inputs), Was.Inputs);
    compare("output", Was.Outputs, Is.Outputs, Direction::Out);
    // Compiling drops the weights that it does not need.
    if (Was.IsCompiled == Is.IsCompiled)
      compareWeights(Was.Weights, Is.Weights);
  }

private:
  void compare(StringRef Noun, ArrayRef<Port> Was, ArrayRef<Port> Is,
               Direction Way) {
    if (Was.size() != Is.size())
      add(Way == Direction::In || Is.size() < Was.size(),
          text("number of {0}s changed from {1} to {2}", Noun, Was.size(),
               Is.size()));
    for (size_t Index = 0; Index < std::min(Was.size(), Is.size()); ++Index) {
      std::string Subject = describePort(Noun, Was, Index);
      const Port &Before = Was[Index], &After = Is[Index];
      if (Before.Name != After.Name && !Before.Name.empty() &&
          !After.Name.empty())
        add(true,
            text("{0} was replaced by '{1}'", Subject, excerpt(After.Name)));
      compare(Subject, Before, After, Way);
    }
  }

  void compare(StringRef Subject, const Port &Was, const Port &Is,
               Direction Way) {
    if (Was.Is == Saved::Other || Is.Is == Saved::Other)
      return;
    bool HasSizes = Was.Sizes && Is.Sizes,
         CanBreak = Was.Is != Is.Is ||
                    (Was.Dtype != Is.Dtype && bytesOf(Was.Dtype) &&
                     bytesOf(Is.Dtype)) ||
                    (HasSizes && Was.Sizes->size() != Is.Sizes->size()),
         HasChanged = CanBreak;
    if (HasSizes && !HasChanged)
      for (auto [Before, After] : zip(*Was.Sizes, *Is.Sizes)) {
        if (Way == Direction::Out &&
            (rangeOf(Before) == "?" || rangeOf(After) == "?"))
          continue;
        HasChanged |= !covers(Before, After) || !covers(After, Before);
        CanBreak |= Way == Direction::In ? !covers(After, Before)
                                         : !covers(Before, After);
      }
    if (HasChanged)
      add(CanBreak, text("{0} changed from {1} to {2}", Subject, typeOf(Was),
                         typeOf(Is)));
    if (!CanBreak && HasSizes && Way == Direction::In && layoutsDiffer(Was, Is))
      add(true, text("{0} needs other strides", Subject));
    if (Was.Literal && Is.Literal && Was.Literal != Is.Literal && !CanBreak)
      add(Way == Direction::In,
          text("the value of {0} changed from {1} to {2}", Subject,
               excerpt(*Was.Literal), excerpt(*Is.Literal)));
  }

  void compare(const Ties &Was, const Ties &Is, ArrayRef<Port> Inputs) {
    for (const auto &[Where, Rule] : Is)
      if (auto Old = Was.find(Where); Old == Was.end() || Old->second != Rule) {
        // Sizes that were fixed meet whatever relation the export found.
        const auto &Sizes = Inputs[Where.first].Sizes;
        if (Sizes && Where.second < Sizes->size() &&
            !(*Sizes)[Where.second].isStatic())
          add(true, text("dimension {0} of input {1} must now {2}",
                         Where.second, Where.first, Rule));
      }
  }

  void compareWeights(ArrayRef<Port> Was, ArrayRef<Port> Is) {
    std::map<StringRef, std::pair<const Port *, const Port *>> ByName;
    for (const Port &Each : Was)
      ByName[Each.Name].first = &Each;
    for (const Port &Each : Is)
      ByName[Each.Name].second = &Each;
    for (auto [Name, Both] : ByName) {
      auto [Before, After] = Both;
      std::string Subject = text("constant '{0}'", excerpt(Name));
      if (Before && After)
        compare(Subject, *Before, *After, Direction::In);
      else
        add(Before, Subject + (Before ? " was removed" : " was added"));
    }
  }

  std::vector<Change> &Changes;
  std::string Path;
};

} // namespace

std::vector<Change> diffEntryPoints(const Signature &Old,
                                    const Signature &New) {
  StringRef Noun = Old.Is == Format::Package ? "model" : "method";
  std::vector<Change> Changes;
  for (const EntryPoint &Was : Old.Entries) {
    EntryComparison Own(Changes, Was.Name);
    if (const EntryPoint *Is = New.findEntry(Was.Name))
      Own.compare(Was, *Is);
    else
      Own.add(true, text("{0} was removed", Noun));
  }
  for (const EntryPoint &Is : New.Entries)
    if (!Old.findEntry(Is.Name))
      EntryComparison(Changes, Is.Name).add(false, text("{0} was added", Noun));
  return Changes;
}

} // namespace torch_tidy
