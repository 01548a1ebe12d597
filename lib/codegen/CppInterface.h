/// \file
/// A signature as C++ sees it: which types and functions there are, and what
/// each is called.

#ifndef TORCH_TIDY_LIB_CODEGEN_CPPINTERFACE_H
#define TORCH_TIDY_LIB_CODEGEN_CPPINTERFACE_H

#include "lib/signature/Signature.h"

namespace torch_tidy {

struct CppVariable {
  std::string Name;
  std::string TypeName;
  bool IsCheapToCopy = false;
};

/// A getter and perhaps a setter, a struct's field or an enumerator.
struct CppAttribute {
  const Attribute *Source;
  CppVariable Value;
  std::string Setter;
};

struct CppMethod {
  const Method *Source;
  std::string Name;
  std::string Result;
  std::vector<CppVariable> Parameters;
};

struct CppClass {
  const Definition *Source;
  std::string Name;
  std::vector<CppAttribute> Attributes;
  std::vector<CppMethod> Methods;
};

/// The classes for \p Model, each after those that it holds, and last the root,
/// which is named \p RootName. Types that look alike to a caller share one.
std::vector<CppClass> toCppClasses(const Signature &Model,
                                   llvm::StringRef RootName);

} // namespace torch_tidy

#endif
