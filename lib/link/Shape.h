/// \file
/// A shape is a value that means the same in every function. It lists what the
/// value can be in each world, and has no objects, addresses or unknowns: the
/// heads below stand for those. Facts hold shapes, and so does all that is
/// known of a data member, or of a variable on a later turn of a loop.

#ifndef TORCH_TIDY_LIB_LINK_SHAPE_H
#define TORCH_TIDY_LIB_LINK_SHAPE_H

#include "lib/link/Heap.h"
#include "lib/summary/Summary.h"

namespace torch_tidy {

class Frame;

/// In the place of an Unknown.
struct Vague {
  const Cause *Why;
};
/// In the place of a Record.
struct Instance {
  Symbol Class;
  bool IsExact;
  const Maker *Made;
};
/// In the place of a Pointer. Its part is what it points to.
struct PointerTo {};

/// The shape of \p Item, on the path that \p Run is on.
Value shapeOf(Frame &Run, const Value &Item);

/// A shape that covers both. With \p Widens, numbers that \p New adds make it
/// vague, so that a counter does not grow it without end.
Value join(const Value &Old, const Value &New, bool Widens = false);

/// Whether a model has a say in it.
bool isAboutModel(const Value &Shape);

/// A value of \p Shape, and of type \p T if that is known. \p Choose gives the
/// condition that picks an alternative, where several are possible.
Value instantiate(
    Frame &Run, const Value &Shape, const CppType *T,
    llvm::function_ref<Condition(const Datum &)> Choose,
    llvm::function_ref<Value(const Cause *, const CppType *)> Make);
/// Likewise, where all that is not certain is lost for the reason \p Why.
Value instantiate(Frame &Run, const Value &Shape, const CppType *T,
                  const Cause *Why);

/// Calls \p Visit on each alternative of \p Shape that is possible in fact, and
/// on what it points to or holds, at any depth.
void forEachInside(const Value &Shape,
                   llvm::function_ref<void(const Datum &)> Visit);

/// The string that \p Item is in fact, if it is just one.
std::optional<Symbol> onlyString(const Value &Item);

} // namespace torch_tidy

#endif
