/// \file
/// The stored form of a file's contents. A dict is a map and a list is a list;
/// words in brackets say what else there is to say.

#ifndef TORCH_TIDY_LIB_SIGNATURE_SAVEDYAML_H
#define TORCH_TIDY_LIB_SIGNATURE_SAVEDYAML_H

#include "lib/signature/Saved.h"
#include "lib/yaml/Yaml.h"

namespace torch_tidy {

/// Writes \p Value as the top-level entry \p Key.
void writeSaved(llvm::raw_ostream &OS, llvm::StringRef Key, const Saved &Value);

/// A missing value is Other.
Saved readSaved(const YamlValue &Yaml);

} // namespace torch_tidy

#endif
