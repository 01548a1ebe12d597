/// \file
/// What the types and calls of libtorch, the Python bindings and the standard
/// library mean to us. All is resolved by declaration, never by spelling.

#ifndef TORCH_TIDY_LIB_API_LIBRARY_H
#define TORCH_TIDY_LIB_API_LIBRARY_H

#include "lib/api/Calls.h"
#include "clang/AST/DeclCXX.h"
#include "llvm/ADT/DenseMap.h"

namespace torch_tidy {

enum class TypeKind {
  Other,
  Tensor,
  IValue,
  String,
  Device,
  Module,       ///< torch::nn::Module, or a class derived from a module base.
  ScriptModule, ///< A jit::Module, jit::Object or mobile::Module.
  Holder,       ///< A ModuleHolder.
  AnyModule,
  Pointer,    ///< A smart pointer, or the like.
  Optional,   ///< It holds its value, and may be built from one.
  Collection, ///< A standard container.
  Pair,       ///< A key and a value.
  Dictionary, ///< A torch::OrderedDict.
  Aggregate,  ///< A tuple, list or dictionary of TorchScript's.
  Python,
  Any,
  Function, ///< A std::function.
};

/// The qualified name of \p D, without template arguments, and without inline
/// and anonymous namespaces.
std::string plainName(const clang::NamedDecl &D);

/// The type that is template argument \p Index of \p T, or null.
clang::QualType typeArgument(clang::QualType T, unsigned Index = 0);
clang::QualType typeArgument(const clang::FunctionDecl &F);

class Library {
public:
  explicit Library(std::vector<std::string> ModuleBases)
      : ModuleBases(std::move(ModuleBases)) {}

  /// References and qualifiers are ignored.
  TypeKind kindOf(clang::QualType T);
  TypeKind kindOf(const clang::CXXRecordDecl *Record);

  /// What \p T refers to, through pointers, optionals and holders.
  clang::QualType pointee(clang::QualType T);
  /// As pointee(), and through standard containers too.
  clang::QualType innermost(clang::QualType T);
  /// The C++ module class that \p T is or refers to.
  const clang::CXXRecordDecl *moduleClass(clang::QualType T);

  /// Whether \p T hides the type of what it holds, as std::any does.
  bool isErased(clang::QualType T);
  /// Whether \p T is, holds, takes or returns an erased type.
  bool mentionsErased(clang::QualType T);
  bool isString(clang::QualType T);

  /// The TorchScript type of an IValue made from a \p T; empty if unknown.
  std::string scriptType(clang::QualType T);

  const CallRule &ruleFor(const clang::FunctionDecl &Callee);

private:
  TypeKind classify(const clang::CXXRecordDecl &Record);

  std::vector<std::string> ModuleBases;
  llvm::DenseMap<const clang::CXXRecordDecl *, TypeKind> Kinds;
  llvm::DenseMap<const clang::FunctionDecl *, const CallRule *> Rules;
};

/// \p Record or the base of it whose plainName() is \p Name, or null.
const clang::CXXRecordDecl *findBase(const clang::CXXRecordDecl *Record,
                                     llvm::StringRef Name);

} // namespace torch_tidy

#endif
