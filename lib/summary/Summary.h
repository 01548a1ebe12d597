#ifndef TORCH_TIDY_LIB_SUMMARY_SUMMARY_H
#define TORCH_TIDY_LIB_SUMMARY_SUMMARY_H

#include "lib/summary/Function.h"
#include "lib/support/Suppression.h"

namespace torch_tidy {

/// A project file that the translation unit read.
struct SourceFile {
  Symbol Path;
  uint64_t Hash = 0; ///< llvm::xxh3_64bits of the text that was analysed.
  std::vector<Suppression> Suppressions;
};

/// A C++ type, without its own qualifiers. Others refer to it by Id.
struct CppType {
  enum Kind : uint8_t {
    Other,
    Void,
    Bool,
    Character,
    Integer,
    Enum,
    Real,
    Null,
    Pointer,
    Reference,
    Array,
    Record,
    Function,
  };

  Symbol Id; ///< The same in every translation unit.
  Kind Is = Other;
  /// Of a record or enum: qualified, without template arguments, and without
  /// inline and anonymous namespaces.
  Symbol Name;
  Symbol Spelling; ///< As a declaration would have it.
  bool IsProject = false;
  /// What it points to or holds; its template's type arguments; or a function's
  /// result and then its parameters.
  std::vector<Symbol> Arguments;
  bool FirstIsConst = false;
  /// The ids of the project's functions among its template arguments.
  std::vector<Symbol> FunctionArguments;
  std::vector<Symbol> Bases; ///< Direct ones.
  /// The values of an integer or enum. High is an array's length, if known.
  int64_t Low = 0, High = 0;
  bool HasGaps = false; ///< Not each value in that range is an enumerator.
};

enum class Visibility : uint8_t { Public, Protected, Private };

struct Field {
  Symbol Id; ///< As node::Member::Id.
  Symbol Name;
  Symbol Type;
  Symbol Spelling; ///< Of its type, as written.
  Location Where;
  Visibility Visible = Visibility::Public;
  bool IsConst = false;
  bool IsMutable = false;
};

/// A method that the project wrote, whether or not it is defined in sight.
struct MethodDeclaration {
  enum Kind : uint8_t { Mutator, Const, Static, Constructor, Destructor };

  Symbol Id;
  Symbol Name;
  Kind Is = Mutator;
};

/// A class of the project's, or the closure of a lambda.
struct Class {
  Symbol Id;   ///< That of its type.
  Symbol Name; ///< Qualified, without template arguments.
  Location Where;
  bool IsClosure = false;
  bool HasOwnCopy = false; ///< The project wrote how it is copied or moved.
  bool RepeatsBase =
      false; ///< It has two parts of one class, which has fields.
  std::vector<Field> Fields;
  std::vector<MethodDeclaration> Methods;

  /// Those of its bases too, if one of them is a library's.
  std::vector<Symbol> TakenNames;
  /// Where a public one can go; likewise only with such a base.
  std::optional<Insertion> NewMember;
};

/// A type in a declaration that may be a template's.
struct WrittenType {
  Symbol Id; ///< Empty if it depends on a template's parameter.
  /// It is, points to or wraps a type parameter of the method itself.
  bool IsCallersChoice = false;
  bool HasDefault = false; ///< Of a parameter.
};

/// A non-static method that maps arguments to a result, as it is written. So a
/// template is here once, even if it has no instance.
struct WrittenMethod {
  Symbol Name;
  Location Where, Defined; ///< Its first declaration, and its body if in sight.
  std::vector<Symbol>
      Classes; ///< The names of its class, and then of each base.
  WrittenType Returns;
  Symbol ReturnsSpelling;
  std::vector<WrittenType> Parameters;
  std::vector<Location> Overrides;  ///< At any depth, the nearest first.
  std::vector<Symbol> MethodsNamed; ///< In its body.
};

/// A variable at namespace scope, a static member or a static local.
struct Global {
  Symbol Id;
  Symbol Name; ///< Qualified.
  Symbol Type;
  bool IsConst = false;
  bool IsExternal = false;
};

/// What a statement of a generated function calls, and the strings in it.
struct GeneratedStatement {
  std::vector<Symbol> Calls, Strings;
};

/// A method, a field or an enumerator. A constructor has no name.
struct GeneratedMember {
  Symbol Name;
  Symbol Type;
  std::vector<GeneratedStatement> Body;
};

/// A class or an enum of a header that `model header` wrote. Such a header is a
/// library, and its class is taken to derive from what it wraps.
struct GeneratedClass {
  Symbol Id;
  Symbol File;
  std::vector<GeneratedMember> Members;
};

/// What one translation unit shows, as plain data.
struct Summary {
  Symbol MainFile;
  std::vector<SourceFile> Files;
  std::vector<CppType> Types;
  std::vector<Class> Classes;
  std::vector<WrittenMethod> WrittenMethods;
  std::vector<Global> Globals;
  std::vector<Function> Functions;
  /// How the releases of its libraries differ from others.
  std::vector<Symbol> Traits;
  /// Findings that needed nothing beyond this translation unit.
  std::vector<Finding> Findings;
  /// Functions that were not summarised, and why.
  std::vector<Note> Abandoned;
  std::vector<GeneratedClass> Generated;
};

} // namespace torch_tidy

#endif
