#ifndef TORCH_TIDY_LIB_LINK_LIBRARYCALL_H
#define TORCH_TIDY_LIB_LINK_LIBRARYCALL_H

#include "lib/link/Calls.h"

namespace torch_tidy {

/// What a rule gives: the call's value, or nothing if the rule does not apply.
using Ruling = std::optional<Value>;

/// One call, as its rule sees it. Its operands are the object, if it has one,
/// and then the arguments. A rule answers for all that the call does to them.
class LibraryCall {
public:
  LibraryCall(Calls &Dispatch, const Request &Made, const Row &Rule,
              llvm::ArrayRef<const Row *> Later = {})
      : Run(Dispatch.Run), Dispatch(Dispatch), Made(Made), Rule(Rule),
        Later(Later) {}

  llvm::StringRef name() const { return Made.Name.text(); }
  llvm::StringRef scope() const { return Made.Scope.text(); }
  llvm::StringRef detail() const { return Rule.Detail; }
  const Request &request() const { return Made; }
  /// Null if another rule makes the call.
  const node::Call *written() const { return Made.Written; }

  /// A constructor has an object only if it builds a base class's part of one.
  bool hasObject() const { return Made.HasObject; }
  size_t size() const { return Made.Operands.size(); }
  /// The number of operands, less the default arguments.
  size_t given() const {
    return llvm::count_if(Made.Operands,
                          [](const Argument &One) { return !One.IsDefault; });
  }
  const Argument &operator[](size_t Index) const {
    return Made.Operands[Index];
  }
  llvm::ArrayRef<Argument> from(size_t Index) const {
    return llvm::ArrayRef(Made.Operands).drop_front(std::min(Index, size()));
  }
  /// The arguments that were written, without the object.
  llvm::ArrayRef<Argument> arguments() const {
    return llvm::ArrayRef(Made.Operands)
        .take_front(given())
        .drop_front(hasObject());
  }

  const CppType &type(size_t Index) const { return *(*this)[Index].Type; }
  /// Whether the operand is of the class called \p Name, or derives from it.
  bool isA(size_t Index, llvm::StringRef Name) const {
    return Index < size() && Run.Code.findBase(type(Index), Name);
  }
  /// For a constructor, the class that it builds.
  const CppType &result() const { return *Made.Result; }
  const CppType &typeArgument(size_t Index = 0) const {
    return Run.Code.type(Index < Made.TypeArguments.size()
                             ? Made.TypeArguments[Index]
                             : Symbol());
  }

  Value read(size_t Index) const { return Dispatch.read((*this)[Index]); }
  Value address(size_t Index) const {
    const Argument &Given = (*this)[Index];
    return Given.How == Passing::ByValue
               ? Run.allocate(Given.Item, Given.Type->Id)
               : Given.Item;
  }
  /// To be returned by a rule whose result is what is at \p Address.
  Value reference(Value Address) {
    GaveAddress = true;
    return Address;
  }
  /// Does what the rows after this one do, for a rule that adds to it.
  Ruling next() {
    Ruling Result = Dispatch.apply(Made, Later);
    GaveAddress = Made.YieldsAddress;
    return Result;
  }
  /// A result about which nothing is known.
  Value unknown(const Cause *Why) const { return Run.unknown(result(), Why); }

  Frame &Run;
  Calls &Dispatch;

private:
  friend class Calls;
  const Request &Made;
  const Row &Rule;
  llvm::ArrayRef<const Row *> Later;
  bool GaveAddress = false;
};

} // namespace torch_tidy

#endif
