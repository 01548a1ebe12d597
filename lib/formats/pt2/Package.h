/// \file
/// Reads a .pt2 file: a zip of the models that AOTInductor compiled, or of the
/// graphs that torch.export.save wrote. No library in it is loaded.

#ifndef TORCH_TIDY_LIB_FORMATS_PT2_PACKAGE_H
#define TORCH_TIDY_LIB_FORMATS_PT2_PACKAGE_H

#include "lib/formats/Zip.h"
#include "lib/signature/Signature.h"

namespace torch_tidy {

bool isPackage(const Zip &Archive);
llvm::Expected<Signature> readPackage(const Zip &Archive);

} // namespace torch_tidy

#endif
