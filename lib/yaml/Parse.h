/// \file
/// The one place that calls yaml-cpp's parser. Readers use Yaml.h.

#ifndef TORCH_TIDY_LIB_YAML_PARSE_H
#define TORCH_TIDY_LIB_YAML_PARSE_H

#include "llvm/Support/Error.h"
#include <memory>
#include <string>
#include <vector>

namespace torch_tidy {

constexpr size_t MaxYamlBytes = size_t{32} << 20;
constexpr size_t MaxYamlDepth = 64;
/// How much all of a file's aliases may stand for, were they written out.
constexpr size_t MaxYamlAliasedBytes = size_t{1} << 20;

struct YamlNode {
  enum Kind { Null, Scalar, List, Map };

  Kind Is = Null;
  unsigned Line = 1;
  std::string Text;
  /// A map's keys and values alternate. An alias shares its anchor's node.
  std::vector<std::shared_ptr<const YamlNode>> Children;
};

/// Parses one document within the limits above. Keys are unique scalars, and
/// all text is UTF-8. An error starts with \p Name and the line.
llvm::Expected<std::shared_ptr<const YamlNode>>
parseYamlTree(llvm::StringRef Bytes, llvm::StringRef Name);

} // namespace torch_tidy

#endif
