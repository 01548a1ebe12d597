#include "lib/domains/model/Holders.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace torch_tidy {

bool isScriptModule(const Program &Code, const CppType &T) {
  return Code.findBase(T, "torch::jit::Object") ||
         Code.findBase(T, "torch::jit::mobile::Module");
}

const CppType *innerOf(const Program &Code, const CppType &T) {
  static const StringSet<> Holders = {"std::shared_ptr",
                                      "std::unique_ptr",
                                      "std::weak_ptr",
                                      "boost::shared_ptr",
                                      "std::reference_wrapper",
                                      "std::optional",
                                      "c10::optional",
                                      "boost::optional",
                                      "std::vector",
                                      "std::array",
                                      "std::deque",
                                      "std::list"};
  if (T.Name.text() == "std::pair" || (isMap(T) && !T.IsProject))
    return &Code.argument(T, 1);
  bool Holds =
      is_contained({CppType::Pointer, CppType::Reference, CppType::Array},
                   T.Is) ||
      Holders.contains(T.Name.text());
  return Holds ? &Code.argument(T) : nullptr;
}

static bool isAnyOf(const Program &Code, const CppType &T, StringRef Classes) {
  return any_of(split(Classes, ' '),
                [&](StringRef Name) { return Code.findBase(T, Name); });
}

std::optional<Runtime> runtimeIn(const Program &Code, const CppType &T) {
  if (const CppType *Inner = innerOf(Code, T))
    return runtimeIn(Code, *Inner);
  if (T.Is != CppType::Record)
    return std::nullopt;
  if (isScriptModule(Code, T))
    return Runtime::Script;
  if (isAnyOf(Code, T, PackageClasses))
    return Runtime::Package;
  if (isAnyOf(Code, T, ProgramClasses))
    return Runtime::Program;
  return std::nullopt;
}

/// Adds the variables and members of \p Unit whose type \p Holds.
static void addVariables(const Summary &Unit, function_ref<bool(Symbol)> Holds,
                         std::vector<Symbol> &Names) {
  for (const Global &Variable : Unit.Globals)
    if (Holds(Variable.Type))
      Names.push_back(Variable.Name);
  for (const Class &Owner : Unit.Classes)
    for (const Field &Member : Owner.Fields)
      if (Holds(Member.Type) && !Owner.IsClosure)
        Names.emplace_back(text("{0}::{1}", Owner.Name, Member.Name));
  for (const Function &F : Unit.Functions)
    for (const Variable &Local : F.Variables)
      if (Holds(Local.Type) && !Local.Name.empty())
        Names.emplace_back(text("{0}::{1}", F.Header.Name, Local.Name));
}

std::vector<BindablePlace> bindablePlaces(const Summary &Unit) {
  const Summary *Only = &Unit;
  Program Code(Only, /*IsWhole=*/false);
  std::map<Runtime, DenseSet<Symbol>> Holders;
  for (const CppType &T : Unit.Types)
    if (std::optional<Runtime> Kind = runtimeIn(Code, T))
      Holders[*Kind].insert(T.Id);
  std::vector<BindablePlace> Places;
  for (const auto &[Kind, Types] : Holders) {
    auto Holds = [&Types = Types](Symbol Type) { return Types.contains(Type); };
    std::vector<Symbol> Names;
    addVariables(Unit, Holds, Names);
    for (const Function &F : Unit.Functions)
      if (Holds(F.Header.Returns) ||
          any_of(F.Nodes, [&](const Node &Next) { return Holds(Next.Type); }))
        Names.push_back(F.Header.Name);
    for (Symbol Name : Names)
      Places.push_back({Name, Kind});
  }
  return Places;
}

std::vector<Symbol> loadableNames(const Summary &Unit) {
  const Summary *Only = &Unit;
  Program Code(Only, /*IsWhole=*/false);
  auto Holds = [&](Symbol Type) {
    const CppType &T = Code.referred(Code.type(Type));
    return Code.findBase(T, "torch::nn::ModuleHolder") ||
           Code.findBase(Code.argument(T), "torch::nn::Module");
  };
  std::vector<Symbol> Names;
  for (const CppType &T : Unit.Types)
    if (Holds(T.Id) || Code.findBase(T, "torch::nn::Module"))
      Names.push_back(T.Name);
  addVariables(Unit, Holds, Names);
  return Names;
}

} // namespace torch_tidy
