#include "lib/domains/model/Releases.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace torch_tidy {

std::vector<Symbol> traitsOfLibtorch(StringRef IValueHeader) {
  struct Sign {
    StringLiteral Trait, Header, Text;
  };
  // clang-format off
  static constexpr Sign Signs[] = {
    {PlainKeywordError, "ATen/core/function_schema_inl.h", "runtime_error(findErrorInKwargs"},
    {PlainScalarError, "ATen/core/ivalue.h", "runtime_error(\"IValue is not a Scalar"},
    {TestsItemClass, "torch/csrc/api/include/torch/nn/modules/container/modulelist.h", "Unable to cast module"},
    {VirtualModule, "torch/csrc/api/include/torch/nn/cloneable.h", "public virtual Module"},
  };
  // clang-format on
  std::vector<Symbol> Traits;
  if (IValueHeader.consume_back("ATen/core/ivalue.h"))
    for (const Sign &Next : Signs)
      if (auto File = MemoryBuffer::getFile(IValueHeader + Next.Header);
          File && (*File)->getBuffer().contains(Next.Text))
        Traits.emplace_back(Next.Trait);
  return Traits;
}

} // namespace torch_tidy
