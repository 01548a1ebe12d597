#include "checks/Catalogue.h"
#include "llvm/ADT/StringSwitch.h"

namespace torch_tidy {

static llvm::StringRef pageOf(llvm::StringRef Check) {
  return llvm::StringSwitch<llvm::StringRef>(Check)
#include "Pages.inc"
      .Default("");
}

llvm::ArrayRef<CheckInfo> allChecks() {
  static const CheckInfo All[] = {
#define CHECK(Name, Level, Function, Headline)                                 \
  {Name, Severity::Level, Headline, pageOf(Name), checks::Function},
#include "checks/Checks.def"
  };
  return All;
}

const CheckInfo *findCheck(llvm::StringRef Name) {
  for (const CheckInfo &Check : allChecks())
    if (Check.Name == Name)
      return &Check;
  return nullptr;
}

std::vector<std::string> checkNames() {
  std::vector<std::string> Names;
  for (const CheckInfo &Check : allChecks())
    Names.push_back(Check.Name.str());
  return Names;
}

} // namespace torch_tidy
