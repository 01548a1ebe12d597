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
  bool SharesLists = false; ///< It is the second form of one that has lists.
};

struct CppMethod {
  const Method *Source;
  std::string Name;
  std::string Result;
  std::vector<CppVariable> Parameters;
  bool SharesLists = false;
};

/// A default that C++ can spell is a default argument. Any other is left to the
/// model, by an overload with fewer parameters.
struct Overloads {
  explicit Overloads(const Method &M);

  /// How many parameters each overload has.
  std::vector<size_t> sizes() const;
  std::optional<std::string> defaultAt(size_t Index) const;

  llvm::ArrayRef<MethodParameter> Source;
  size_t Required;
  size_t FirstSpelt;
};

struct CppClass {
  const Definition *Source;
  std::string Name;
  std::vector<CppAttribute> Attributes;
  std::vector<CppMethod> Methods;
  /// By the model's name, the functions that tell whether it has a member.
  std::map<std::string, std::string> Tests;
  /// Which of eval(), train() and to() it has; the model's names come first.
  std::vector<std::string> Modes;
  std::vector<const Definition *> StandsFor;
};

/// One that a model may lack is an Optional, and None leaves it out.
Type typeOfArgument(const MethodParameter &Parameter);

/// The classes for \p Model, each after those that it holds, and last the root,
/// which is named \p RootName. Types that look alike to a caller share one.
std::vector<CppClass> toCppClasses(const Signature &Model,
                                   llvm::StringRef RootName);

} // namespace torch_tidy

#endif
