/// \file
/// The stored form of a signature, which every later release must read.

#ifndef TORCH_TIDY_LIB_MODEL_SIGNATUREYAML_H
#define TORCH_TIDY_LIB_MODEL_SIGNATUREYAML_H

#include "lib/model/Signature.h"
#include "lib/yaml/Yaml.h"

namespace torch_tidy {

std::string toYaml(const Signature &Model);
llvm::Expected<Signature> readYamlSignature(YamlFile &File);

} // namespace torch_tidy

#endif
