/// \file
/// What generateHeader() puts together, for each kind of model.

#ifndef TORCH_TIDY_LIB_CODEGEN_HEADERPARTS_H
#define TORCH_TIDY_LIB_CODEGEN_HEADERPARTS_H

#include "lib/codegen/CppText.h"
#include <set>

namespace torch_tidy {

struct HeaderParts {
  std::string Includes;
  std::string Declarations; ///< What people read.
  std::string Support;
  std::string Definitions;
  std::set<std::string> Names; ///< Each identifier that the model gave.
};

HeaderParts printScript(const Signature &Model, llvm::StringRef Namespace,
                        llvm::StringRef Class);
HeaderParts printPackage(const Signature &Package, llvm::StringRef Class);
HeaderParts printProgram(const Signature &Program, llvm::StringRef Class);

/// The fields of the struct that \p Model returns; none if it returns no
/// struct.
std::vector<std::string> outputFields(const EntryPoint &Model);

/// What the class of a package of several models calls one of them.
struct PackagedModel {
  std::string Getter, Type, Field;
};
std::vector<PackagedModel> nameModels(const Signature &Package,
                                      llvm::StringRef Class);

/// What the class of a program calls a method, and the test for it if it is
/// optional.
struct ProgramMethod {
  std::string Name, Test;
};
std::vector<ProgramMethod> nameMethods(const Signature &Program,
                                       llvm::StringRef Class);

/// An identifier for each of \p Ports: its name, or else \p Noun and its index.
std::vector<std::string> nameEach(llvm::ArrayRef<Port> Ports,
                                  llvm::StringRef Noun, const CppScope &Outer,
                                  HeaderParts &Parts);

/// \p Items in brackets, with one a line at \p Indent if they are long.
std::string inBrackets(llvm::ArrayRef<std::string> Items, unsigned Indent);

/// \p Text, as it can stand in a comment of one line.
std::string asComment(llvm::StringRef Text);

} // namespace torch_tidy

#endif
