#include "tool/migrate/Planner.h"
#include "lib/signature/Merge.h"
#include "lib/support/Text.h"
#include "tool/migrate/Naming.h"

using namespace llvm;

namespace torch_tidy::migrate {
namespace {

class Planner {
public:
  Planner(const Project &Code, const Request &Asked,
          const ProjectPlaces &Places, const std::map<Symbol, Note> &Blocked)
      : Code(Code), Asked(Asked), Places(Places), Blocked(Blocked) {}

  Expected<Layout> run(bool Spreads) {
    for (Symbol Name : Places.Unsupported)
      Result.Left.push_back(
          text("{0} cannot be migrated: {1}", Name, NoClassForType));
    for (const Place *Own : Places.Seeds)
      if (std::string Why = obstacleTo(*Own); !Why.empty())
        leave(*Own, Why);
      else if (Error Problem = addSeed(*Own))
        return Problem;
    spread(Spreads);
    for (const auto &[Id, Held] : Known) {
      unsigned Index = find(Sets, Held.Models) - Sets.begin();
      const ModelClass &Class = Result.Agreed.Classes[Index];
      const Place &Own = *Places.find(Id);
      if (findModule(Class.offer(), Held.Path) &&
          (Class.format() != Format::Package || !Held.Path.empty())) {
        Result.Agreed.Places[Id] = {Index, Held.Path};
        Result.Migrated.push_back(&Own);
      } else if (is_contained(Places.Seeds, &Own)) {
        leave(Own,
              "it is not known what it holds, or its models disagree on that");
      }
    }
    stable_sort(Result.Migrated, [](const Place *A, const Place *B) {
      return A->Where < B->Where;
    });
    return std::move(Result);
  }

private:
  void leave(const Place &Own, StringRef Why) {
    Result.Left.push_back(text("{0}:{1}: {2} cannot be migrated: {3}",
                               Own.Where.File, Own.Where.Line, Own.Name, Why));
  }

  std::string obstacleTo(const Place &Own) const {
    auto Found = Blocked.find(Own.Id);
    if (Found == Blocked.end())
      return Places.obstacleTo(Own);
    const Note &Why = Found->second;
    return text("{0}, at {1}:{2}", Why.Message, Why.Where.File, Why.Where.Line);
  }

  Error addSeed(const Place &Seed) {
    const Holding &Held = Known[Seed.Id] = Places.Bound.at(Seed.Id);
    if (is_contained(Sets, Held.Models))
      return Error::success();
    if (!Sets.empty() && (!Asked.Class.empty() || !Asked.Header.empty()))
      return failure("--class and --header name one class, but {0} holds other "
                     "models than {1} "
                     "does; name the places of one at a time",
                     Seed.Name, Places.Seeds.front()->Name);
    Sets.push_back(Held.Models);
    std::vector<Signature> Parts;
    Header Own;
    for (const auto &[Model, Path] : Held.Models) {
      Signature &Part = Parts.emplace_back(Model->Contents);
      if (!Path.empty() && Part.hasCode())
        Part.Root = findModule(Part, Path)->Name;
      Own.Models.push_back(Model->File);
    }
    Expected<Merged> All = merge(to_vector(make_pointer_range(Parts)));
    if (!All)
      return All.takeError();
    Expected<std::string> Name =
        nameClass(Code, Asked, All->Common, Seed, Result, Own);
    if (!Name)
      return Name.takeError();
    Result.Agreed.Classes.emplace_back(std::move(All->Common), *Name);
    Result.Headers.push_back(std::move(Own));
    return Error::success();
  }

  /// What the place \p Id holds, if all that is put in it is that and is typed.
  std::optional<Holding> infer(Symbol Id) const {
    std::optional<Holding> Common;
    for (const Flow *Each : Places.flowsInto(Id)) {
      if (Each->Is == Flow::Empty || Each->From == Id)
        continue;
      auto Source = Known.find(Each->From);
      if (Each->Is != Flow::FromPlace || Source == Known.end())
        return std::nullopt;
      Holding Next{Source->second.Models,
                   ClassRef{0, Source->second.Path}.pathOf(Each->Path)};
      auto Lacks = [&](const auto &Model) {
        return Model.first->Contents.hasCode() &&
               !findModule(Model.first->Contents,
                           ClassRef{0, Model.second}.pathOf(Next.Path));
      };
      if ((Common && !(*Common == Next)) || all_of(Next.Models, Lacks))
        return std::nullopt;
      Common = std::move(Next);
    }
    auto Declared = Places.Bound.find(Id);
    return Declared == Places.Bound.end() || Common == Declared->second
               ? Common
               : std::nullopt;
  }

  /// A place that shares its model with a typed one must be typed in any case.
  void spread(bool Forwards) {
    std::deque<Symbol> Pending;
    append_range(Pending, make_first_range(Known));
    auto IsFree = [&](Symbol Id) {
      return Places.find(Id) && !Known.count(Id) &&
             obstacleTo(*Places.find(Id)).empty();
    };
    for (; !Pending.empty(); Pending.pop_front()) {
      Symbol Id = Pending.front();
      for (const Flow *Each : Places.flowsInto(Id))
        if (Each->IsShared && Each->Path.empty() && IsFree(Each->From)) {
          Known[Each->From] = Known.at(Id);
          Pending.push_back(Each->From);
        }
      for (const Flow *Each : Places.flowsFrom(Id))
        if (std::optional<Holding> Own = Forwards && IsFree(Each->Into)
                                             ? infer(Each->Into)
                                             : std::nullopt) {
          Known[Each->Into] = std::move(*Own);
          Pending.push_back(Each->Into);
        }
    }
  }

  const Project &Code;
  const Request &Asked;
  const ProjectPlaces &Places;
  const std::map<Symbol, Note> &Blocked;
  std::map<Symbol, Holding> Known;
  std::vector<ModelSet> Sets; ///< One for each class.
  Layout Result;
};

} // namespace

Expected<Layout> plan(const Project &Code, const Request &Asked,
                      const ProjectPlaces &Places,
                      const std::map<Symbol, Note> &Blocked, bool Spreads) {
  return Planner(Code, Asked, Places, Blocked).run(Spreads);
}

} // namespace torch_tidy::migrate
