/// \file
/// The stored form of a signature, which every later release must read.

#ifndef TORCH_TIDY_LIB_SIGNATURE_SIGNATUREYAML_H
#define TORCH_TIDY_LIB_SIGNATURE_SIGNATUREYAML_H

#include "lib/signature/Signature.h"
#include "lib/yaml/Yaml.h"

namespace torch_tidy {

std::string toYaml(const Signature &Model);
llvm::Expected<Signature> readYamlSignature(YamlFile &File);

} // namespace torch_tidy

#endif
