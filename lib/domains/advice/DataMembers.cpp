#include "lib/domains/advice/DataMembers.h"
#include "lib/codegen/CppText.h"
#include "lib/support/Text.h"
#include "llvm/ADT/StringSet.h"

using namespace llvm;

namespace torch_tidy {

bool hasDefault(const Program &Code, const CppType &T) {
  static const StringSet<> Always = {
      "at::Tensor",         "c10::IValue",        "c10::Scalar",
      "c10::complex",       "c10::intrusive_ptr", "c10::optional",
      "std::basic_string",  "std::function",      "std::map",
      "std::optional",      "std::shared_ptr",    "std::unique_ptr",
      "std::unordered_map", "std::vector",        "torch::jit::Module",
      "torch::jit::Object"};
  StringRef Name = T.Name.text();
  if (T.Is != CppType::Record || Always.contains(Name))
    return true;
  // A list or a dictionary of IValues must be told its type.
  bool IsContainer = Name == "c10::List" || Name == "c10::Dict";
  return (IsContainer ||
          is_contained({"std::array", "std::pair", "std::tuple"}, Name)) &&
         all_of(T.Arguments, [&](Symbol Id) {
           const CppType &Part = Code.type(Id);
           return Part.Is != CppType::Reference && hasDefault(Code, Part) &&
                  !(IsContainer && Part.Name.text() == "c10::IValue");
         });
}

Declaration dataMember(std::string Type, bool HasDefault, StringRef Name) {
  if (!HasDefault && !Type.empty())
    Type = text("std::optional<{0}>", Type);
  return {std::move(Type), toIdentifier(Name)};
}

Declaration dataMember(const Program &Code, const CppType &T, bool IsModule,
                       StringRef Name) {
  StringRef Spelling = T.Spelling.text();
  if (is_contained(
          {CppType::Other, CppType::Void, CppType::Array, CppType::Function},
          T.Is) ||
      Spelling.contains("(lambda") || Spelling.contains("(unnamed") ||
      Spelling.contains("(*)"))
    return Declaration::leftOut("its type has no plain name");
  Declaration Made;
  if (Code.findBase(T, "torch::nn::ModuleHolder"))
    Made = {Spelling.str(), toIdentifier(Name), "{nullptr}"};
  else if (IsModule)
    Made = dataMember(text("std::shared_ptr<{0}>", Spelling), true, Name);
  else if (Code.findBase(T, "at::Tensor"))
    Made = dataMember("torch::Tensor", true, Name);
  else
    Made = dataMember(Spelling.str(), hasDefault(Code, T), Name);
  Made.TypeId = T.Id;
  return Made;
}

} // namespace torch_tidy
