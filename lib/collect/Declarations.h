/// \file
/// Summarises one declaration. This header is private to lib/collect.

#ifndef TORCH_TIDY_LIB_COLLECT_DECLARATIONS_H
#define TORCH_TIDY_LIB_COLLECT_DECLARATIONS_H

#include "lib/collect/FunctionBuilder.h"

namespace torch_tidy {

Class summariseClass(Names &Ids, const clang::CXXRecordDecl &Record);
/// Adds nothing for an instance of a template.
void addWrittenMethods(Names &Ids, const clang::CXXRecordDecl &Record,
                       std::vector<WrittenMethod> &Methods);

// Each of these fills in the function of a builder for that declaration.
void lowerFunction(FunctionBuilder &B, const clang::FunctionDecl &D);
void lowerGlobal(FunctionBuilder &B, const clang::VarDecl &D);
/// The default initializers of a class that may have no constructor to run
/// them.
void lowerDefaults(FunctionBuilder &B, const clang::CXXRecordDecl &D);

} // namespace torch_tidy

#endif
