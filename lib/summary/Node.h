/// \file
/// The small language that a function's body is lowered to. It names no library
/// and has no conversions that change nothing. An lvalue yields its address, so
/// a reference is a pointer, and `*` and `&` have no node.

#ifndef TORCH_TIDY_LIB_SUMMARY_NODE_H
#define TORCH_TIDY_LIB_SUMMARY_NODE_H

#include "lib/support/Finding.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include <variant>

namespace torch_tidy {

/// An index into a function's nodes. A node's operands come before it.
using NodeId = uint32_t;
constexpr NodeId NoNode = 0;

/// A place to jump to. `break`, `continue`, `case` and `goto` all use these.
using LabelId = uint32_t;

enum class Passing : uint8_t {
  ByValue,
  ByConstReference,
  ByReference,
  ByMove, ///< As an rvalue reference.
};

/// The object or an argument of a call.
struct Operand {
  NodeId Item = NoNode; ///< An address, unless it is passed by value.
  Symbol Type;          ///< Before any conversion to a base class.
  Passing How = Passing::ByValue;
  bool IsDefault = false; ///< The caller left it out.
};

/// How a call or a member is written, which is what a fix needs.
struct Spelling {
  Location Range;    ///< Invalid if a macro is involved.
  Location Operator; ///< The `.` or `->` before a member's name, if written.
  bool IsArrow = false;
  bool IsInMacro = false;
  bool InitializesVariable = false;
  bool IsDiscarded = false;  ///< It is a statement of its own.
  bool IsCastAway = false;   ///< It would be, but for a cast to void.
  bool IsOnConstant = false; ///< The object whose member it names is const.
  Location Type; ///< The one that a cast or a test names, outside a template.
};

namespace node {

struct Nothing {};

// Values.

struct Integer {
  int64_t Number = 0;
  Symbol Name;   ///< Of the enumerator that has this value, if it is an enum's.
  Symbol SizeOf; ///< The type that it is the size of, if it is a `sizeof`.
  bool IsNamed = false; ///< It is not written as digits.
};
struct Real {
  Symbol Digits;
};
/// A string literal. It stands for its own address too.
struct Text {
  Symbol Contents;
};
struct Null {};
struct FunctionAddress {
  Symbol Id;
};
/// An array, a struct or a closure, made from its parts.
struct Aggregate {
  std::vector<Symbol> Fields; ///< Empty for an array; an empty one is a base.
  std::vector<NodeId> Items;
};
/// A construct that has no rule. Its operands are evaluated, and lost.
struct Opaque {
  Symbol What;
  std::vector<NodeId> Operands;
};

// Addresses.

struct This {};
struct Local {
  unsigned Index = 0; ///< Among the function's variables.
};
struct Global {
  Symbol Id;
  Symbol Name; ///< Qualified.
};
/// A data member, or a lambda's capture.
struct Member {
  NodeId Object = NoNode;
  Symbol Class; ///< The static type of the object.
  Symbol Id;
  Symbol Name; ///< Qualified.
  unsigned Position = 0;
  bool IsOnlyRead = false;
  Spelling Written;
};
/// New storage that holds a value: a temporary, or what `new` makes.
struct Storage {
  NodeId Item = NoNode;
};
/// The first element of an array.
struct Decay {
  NodeId Array = NoNode;
};

// Operations.

struct Load {
  NodeId Address = NoNode;
};
/// It yields the address that it assigns to.
struct Assign {
  NodeId Address = NoNode, Item = NoNode;
  bool IsInitializer = false; ///< Of a member, a global or a static local.
};
/// `+=`, `++` and their kin.
struct Update {
  Symbol Operator;
  NodeId Address = NoNode, Item = NoNode;
  bool YieldsOld = false; ///< And not the address.
};
/// Arithmetic or a comparison. `-x` is `0 - x`, and `!x` is `x == 0`.
struct Binary {
  Symbol Operator;
  NodeId Left = NoNode, Right = NoNode;
};
/// A conversion between arithmetic types, or to bool.
struct Convert {
  NodeId Item = NoNode;
};

/// A call of a function, an operator or a constructor. What the language does
/// like a library (`dynamic_cast`, `typeid`, `<<<>>>`), and a library's
/// variable, is a call by that name.
struct Call {
  enum Kind : uint8_t {
    Direct,
    Virtual,
    Indirect,    ///< Of the callable in Object.
    Constructor, ///< With an Object, of a base or of another constructor.
    Copy,        ///< A copy or move constructor that the project did not write.
    Assignment,  ///< Likewise, an assignment.
  };

  Kind Is = Direct;
  Symbol Function;   ///< The id of a function of the project's.
  Location Declared; ///< As FunctionHeader::Declared.
  Symbol Scope;      ///< The class or namespace that declares it.
  Symbol Name;       ///< A constructor's is empty.
  std::vector<Symbol> TypeArguments;
  std::optional<Operand> Object;
  std::vector<Operand> Arguments;
  bool YieldsAddress = false;
  /// It builds a virtual base, which only the most derived class does.
  bool IsOfVirtualBase = false;
  bool MayThrow = true;
  bool Returns = true; ///< It is not [[noreturn]].
  Spelling Written;
  std::optional<int64_t> FirstNumber; ///< Among its template arguments.
};

// Control.

/// It yields what its last item does.
struct Sequence {
  std::vector<NodeId> Items;
};
struct Declare {
  unsigned Index = 0;
  NodeId Item = NoNode;
};
/// `if`, `?:`, `&&` and `||`.
struct Choice {
  NodeId Condition = NoNode, Then = NoNode, Else = NoNode;
};
struct Loop {
  NodeId Condition = NoNode; ///< Tested before each turn.
  NodeId Body = NoNode;
};
/// Before each turn, the variable Element is given the address of an item.
struct ForEach {
  Operand Range;
  unsigned Element = 0;
  NodeId Body = NoNode;
};
struct Case {
  int64_t Low = 0, High = 0;
  LabelId Label = 0;
  Symbol Name; ///< Qualified, if it is written as a library's variable.
};
/// Jumps to the label of one of its cases.
struct Switch {
  NodeId Subject = NoNode;
  std::vector<Case> Cases;
  LabelId Otherwise = 0;
};
struct Jump {
  LabelId Label = 0;
  bool IsBackward = false;
};
struct Label {
  LabelId Id = 0;
  bool IsRevisited = false; ///< A later `goto` comes back to it.
};
struct Return {
  NodeId Item = NoNode;
  bool FailsProgram = false; ///< It gives main a status other than 0.
};
/// Its type is that of the exception. Without an item, it rethrows.
struct Throw {
  NodeId Item = NoNode;
};
struct Handler {
  enum Kind : uint8_t {
    Recovers,
    Reports, ///< It says what happened, and repairs nothing.
    Rethrows,
    Aborts, ///< Or it reports, and its function gives up without a result.
  };

  Symbol Type; ///< Empty for `...`.
  Kind Is = Recovers;
  NodeId Body = NoNode;
};
struct Try {
  NodeId Body = NoNode;
  std::vector<Handler> Handlers;
};
/// Runs Action, a destructor, however Body is left.
struct Cleanup {
  NodeId Body = NoNode, Action = NoNode;
};

} // namespace node

struct Node {
  std::variant<node::Nothing, node::Integer, node::Real, node::Text, node::Null,
               node::FunctionAddress, node::Aggregate, node::Opaque, node::This,
               node::Local, node::Global, node::Member, node::Storage,
               node::Decay, node::Load, node::Assign, node::Update,
               node::Binary, node::Convert, node::Call, node::Sequence,
               node::Declare, node::Choice, node::Loop, node::ForEach,
               node::Switch, node::Jump, node::Label, node::Return, node::Throw,
               node::Try, node::Cleanup>
      Is;
  Symbol Type; ///< Of its value, or of what is at the address that it yields.
  Location Where;

  template <typename T> const T *as() const { return std::get_if<T>(&Is); }
  /// Calls \p Visit on each of its operands, in order.
  void forEachOperand(llvm::function_ref<void(NodeId)> Visit) const;
};

} // namespace torch_tidy

#endif
