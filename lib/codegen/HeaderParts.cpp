#include "lib/codegen/HeaderParts.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

std::vector<std::string> nameEach(ArrayRef<Port> Ports, StringRef Noun,
                                  const CppScope &Outer, HeaderParts &Parts) {
  std::vector<std::string> Wanted;
  for (auto [Index, Each] : enumerate(Ports))
    Wanted.push_back(Each.Name.empty() ? Noun.str() + utostr(Index)
                                       : Each.Name);
  std::vector<std::string> Names = CppScope(&Outer).claimAll(Wanted);
  Parts.Names.insert(Names.begin(), Names.end());
  return Names;
}

std::string inBrackets(ArrayRef<std::string> Items, unsigned Indent) {
  constexpr size_t LongestOnOneLine = 60;
  std::string Break = "\n" + std::string(Indent, ' '), Text = join(Items, ", ");
  return "(" +
         (Text.size() > LongestOnOneLine ? Break + join(Items, "," + Break)
                                         : Text) +
         ")";
}

std::string asComment(StringRef Text) {
  return StringRef(toStringLiteral(Text))
      .drop_front()
      .drop_back()
      .rtrim('\\')
      .str();
}

} // namespace torch_tidy
