#include "checks/Catalogue.h"

namespace torch_tidy {

llvm::ArrayRef<CheckInfo> allChecks() { return {}; }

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
