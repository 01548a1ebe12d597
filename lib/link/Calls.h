#ifndef TORCH_TIDY_LIB_LINK_CALLS_H
#define TORCH_TIDY_LIB_LINK_CALLS_H

#include "lib/link/Frame.h"

namespace torch_tidy {

class Summaries;

/// An evaluated node::Operand.
struct Argument {
  Value Item; ///< An address, unless it is passed by value.
  const CppType *Type = nullptr;
  Passing How = Passing::ByValue;
  bool IsDefault = false;
};

/// A call, whether the project wrote it or a rule makes it.
struct Request {
  node::Call::Kind Is = node::Call::Direct;
  Symbol Scope, Name;
  llvm::ArrayRef<Symbol> TypeArguments;
  llvm::SmallVector<Argument, 4> Operands; ///< The object comes first.
  bool HasObject = false;
  const CppType *Result = nullptr;
  bool YieldsAddress = false;
  const node::Call *Written = nullptr; ///< Null if a rule makes it.
};

/// Sends each call to its rule, to the function that it names, or out of sight.
class Calls {
public:
  Calls(Frame &Run, Summaries &Known) : Run(Run), Known(Known) {}

  Value call(const Request &Made, llvm::ArrayRef<const Row *> Rules);
  /// The result of the first of \p Rules that gives one.
  std::optional<Value> apply(const Request &Made,
                             llvm::ArrayRef<const Row *> Rules);

  /// Shows \p Made to the rows of its first operand that name \p Event.
  void notify(const Request &Made, Symbol Event);

  /// The value of \p Given, which is not copied.
  Value read(const Argument &Given);
  /// A new value of type \p T, as `T(arguments...)` makes it.
  Value construct(const CppType &T, llvm::ArrayRef<Argument> Arguments);
  /// \p Given as a new value of type \p T; an address if that is a reference.
  Value convert(const Argument &Given, const CppType &T);
  /// Calls a function, a lambda or an object, and converts what it returns to
  /// \p Result. A method takes its object first.
  Value invoke(const Value &Callable, llvm::ArrayRef<Argument> Arguments,
               const CppType &Result, bool YieldsAddress = false);
  /// Calls the method \p Name of the Record at \p Object, if there is one.
  std::optional<Value> callMethod(const Argument &Object, llvm::StringRef Name,
                                  llvm::ArrayRef<Argument> Arguments,
                                  const CppType &Result,
                                  bool YieldsAddress = false);
  /// Runs \p Callee, whose object and parameters are \p Values.
  Value run(const Function &Callee, llvm::ArrayRef<Value> Values);

  /// Allows for the destructor of the \p T at \p Address, which runs at a time
  /// that is not followed.
  void willDestroy(const Value &Address, const CppType &T);

  Frame &Run;

private:
  Value callProject(const Request &Made);
  Value callVirtual(const Request &Made, llvm::ArrayRef<Value> Values);
  Value runAny(llvm::ArrayRef<const Function *> Callees,
               llvm::ArrayRef<Value> Values, const Cause *Chooser);
  Value copyOrAssign(const Request &Made);
  const Function *choose(llvm::ArrayRef<const Function *> Candidates,
                         llvm::ArrayRef<Argument> Arguments);
  Value runConverting(const Function &Callee, const Value *Object,
                      llvm::ArrayRef<Argument> Arguments, const CppType &Result,
                      bool YieldsAddress);

  Summaries &Known;
};

} // namespace torch_tidy

#endif
