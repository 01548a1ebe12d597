/// \file
/// A model's values, as the C++ types that hold them.

#ifndef TORCH_TIDY_LIB_DOMAINS_MODEL_HANDLES_H
#define TORCH_TIDY_LIB_DOMAINS_MODEL_HANDLES_H

#include "lib/domains/model/ModelDomain.h"

namespace torch_tidy {

/// Whether \p Item came from a script module, bound or not.
bool isScripted(const Datum &Item);
bool holdsScripted(const Value &Item);

/// \p Item, which a model gave, as a value of the C++ type \p T.
Value asCppValue(Frame &Run, const Value &Item, const CppType &T);
/// The IValue that is made from \p Item, of type \p T.
Value box(Frame &Run, const Value &Item, const CppType &T);

/// Why what \p Subject is, beyond its type, is not known.
const Cause *causeOfInside(Frame &Run, const Datum &Subject,
                           Cause::Kind OfResult);

} // namespace torch_tidy

#endif
