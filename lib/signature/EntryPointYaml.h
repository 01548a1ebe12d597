#ifndef TORCH_TIDY_LIB_SIGNATURE_ENTRYPOINTYAML_H
#define TORCH_TIDY_LIB_SIGNATURE_ENTRYPOINTYAML_H

#include "lib/signature/EntryPoint.h"
#include "lib/yaml/Yaml.h"

namespace torch_tidy {

/// Writes \p Entries as the top-level entry \p Key.
void writeEntryPoints(llvm::raw_ostream &OS, llvm::StringRef Key,
                      llvm::ArrayRef<EntryPoint> Entries);

/// They are in order of name.
std::vector<EntryPoint> readEntryPoints(const YamlValue &Yaml);

} // namespace torch_tidy

#endif
