/// \file
/// Reads what the classes of a generated header stand for. Their bodies are
/// read as tokens, since an editor does not parse the bodies in a header.

#ifndef TORCH_TIDY_LIB_COLLECT_GENERATED_H
#define TORCH_TIDY_LIB_COLLECT_GENERATED_H

#include "lib/collect/Names.h"

namespace torch_tidy {

/// It also adds the class that \p Written wraps to the bases of \p Described.
GeneratedClass describeGenerated(Names &Ids, const clang::TagDecl &Written,
                                 CppType &Described);

} // namespace torch_tidy

#endif
