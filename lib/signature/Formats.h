/// \file
/// What to tell a user about a file's format.

#ifndef TORCH_TIDY_LIB_SIGNATURE_FORMATS_H
#define TORCH_TIDY_LIB_SIGNATURE_FORMATS_H

#include "lib/signature/Signature.h"

namespace torch_tidy {

/// The commonest value of Signature::Unreadable.
constexpr llvm::StringLiteral HeldOrderedDict =
    "an OrderedDict, as state_dict() returns";

constexpr llvm::StringLiteral HowToCompile =
    "compile it in Python with torch._inductor.aoti_compile_and_package("
    "torch.export.load(old), package_path=new), and load the new file with "
    "torch::inductor::AOTIModelPackageLoader";

/// A noun phrase, such as "a state_dict() from Python's torch.save".
std::string describeFormat(const Signature &File);

/// Which C++ call reads the file, or how to export it so that one does. It is
/// one sentence, with no capital and no full stop.
std::string howToLoad(const Signature &File);

} // namespace torch_tidy

#endif
