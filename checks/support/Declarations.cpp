/// \file
/// Infers the C++ declaration for a name from how the code uses it.

#include "checks/support/NamedAccess.h"
#include "lib/codegen/CppText.h"
#include "lib/codegen/CppType.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace torch_tidy {

constexpr StringLiteral Erased = "c10::IValue";

/// The types that the elements of a tuple, list or dictionary are read as.
static std::vector<std::string> elementTypes(Verifier &Proofs,
                                             const Function &F,
                                             const Access &Whole,
                                             bool ByIndex) {
  constexpr int64_t MostElements = 32;
  std::vector<std::string> Types(ByIndex ? 0 : 1, Erased.str());
  for (const Access *Part : Proofs.dependents(F, Whole)) {
    const Value &Key = F[F[Part->Result].B];
    if (ByIndex &&
        (Key.Is != Op::Integer || Key.Number < 0 || Key.Number >= MostElements))
      continue;
    size_t Index = ByIndex ? Key.Number : 0;
    Types.resize(std::max(Types.size(), Index + 1), Erased.str());
    if (std::string Type = resultType(Proofs, F, *Part); !Type.empty())
      Types[Index] = Type;
  }
  return Types;
}

std::string resultType(Verifier &Proofs, const Function &F,
                       const Access &Made) {
  if (!Made.UsedAs.empty())
    return Made.UsedAs.str();
  for (const Access *Next : Proofs.dependents(F, Made)) {
    const Value &Term = F[Next->Result];
    if (Term.Is != Op::Convert)
      continue;
    if (!Next->UsedAs.empty())
      return Next->UsedAs.str();
    StringRef Wanted = Term.Text.text();
    std::string Parts =
        join(elementTypes(Proofs, F, *Next, Wanted == "Tuple"), ", ");
    return StringSwitch<std::string>(Wanted)
        .Case("Module", "torch::jit::Module")
        .Case("Object", "torch::jit::Object")
        .Case("Tuple", text("std::tuple<{0}>", Parts.empty() ? "..." : Parts))
        .Case("List", text("std::vector<{0}>", Parts))
        .Case("Dict", text("c10::Dict<std::string, {0}>", Parts))
        .Default(
            cppType(expectedToOptional(parseType(Wanted)).value_or(Type())));
  }
  return "";
}

static std::string parameterType(const Candidates &Argument) {
  if (Argument.size() != 1 || Argument[0].Is != Candidate::Script)
    return text("const {0}&", Erased);
  const Type &Given = *Argument[0].Holds;
  if (is_contained({Type::Int, Type::Float, Type::Bool, Type::Device},
                   Given.Is))
    return cppType(Given);
  return text("const {0}&", cppType(Given));
}

static std::string parameterList(const Candidates &Arguments) {
  // Of lists that differ, the longest shows the optional parameters too.
  const std::vector<ListItem> *Longest = nullptr;
  for (const Candidate &List : Arguments) {
    if (List.Is != Candidate::List || List.has(Candidate::Open))
      return "...";
    if (!Longest || List.Items->size() > Longest->size())
      Longest = List.Items.get();
  }
  std::vector<std::string> Types;
  for (const ListItem &Argument :
       Longest ? ArrayRef(*Longest) : ArrayRef<ListItem>())
    Types.push_back(parameterType(Argument.Item));
  return join(Types, ", ");
}

std::string scriptDeclaration(Evaluator &Values, Verifier &Proofs,
                              const Function &F, const Access &Made,
                              StringRef Name) {
  const Value &Term = F[Made.Result];
  const Frame &Where = Values.Code.alone(F);
  std::string Identifier = toIdentifier(Name);
  if (Term.Is == Op::SetAttribute)
    return text("void set_{0}({1})", Identifier,
                parameterType(Values.evaluate(Term.C, Where)));
  if (Term.Is != Op::Method && Term.Is != Op::FindMethod) {
    std::string Type = resultType(Proofs, F, Made);
    return Type.empty() ? "" : text("{0} {1}", Type, Identifier);
  }
  for (const Access *Called : Proofs.dependents(F, Made)) {
    std::string Returns = resultType(Proofs, F, *Called);
    return text("{0} {1}({2})", Returns.empty() ? "/* its type */" : Returns,
                Identifier,
                parameterList(Values.evaluate(F[Called->Result].B, Where)));
  }
  return "";
}

} // namespace torch_tidy
