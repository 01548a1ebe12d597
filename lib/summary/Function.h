/// \file
/// What a summary keeps of one function.

#ifndef TORCH_TIDY_LIB_SUMMARY_FUNCTION_H
#define TORCH_TIDY_LIB_SUMMARY_FUNCTION_H

#include "lib/summary/Value.h"
#include "lib/support/Finding.h"
#include "llvm/ADT/STLExtras.h"

namespace torch_tidy {

/// The exceptions that libtorch throws for a bad access, as a set of bits.
enum Exceptions : uint8_t {
  NoException = 0,
  TorchError = 1,
  AttributeError = 2,
  OutOfRange = 4,
  AnyException = 7,
};

/// A point in a function.
struct Site {
  Location Where;
  ValueId Guard = TrueValue; ///< The condition under which it runs.
  unsigned Block = 0;
  unsigned Step = 0;  ///< Its order within the block.
  uint8_t Caught = 0; ///< The Exceptions that a handler recovers from.
  bool InLoop = false;
};

struct Call {
  enum Kind : uint8_t {
    Direct,
    Virtual,
    Mention, ///< A lambda or an address, which may be called from here on.
  };

  Site At;
  Kind Is = Direct;
  Symbol Callee;
  ValueId Object = UnknownValue;
  std::vector<ValueId> Arguments;
  Location Declared; ///< As FunctionHeader::Declared.
};

/// A write to a data member, a global or a captured variable.
struct Store {
  Site At;
  Symbol Target;
  ValueId Item = UnknownValue;
  bool IsInitializer = false;
  Location Expression; ///< The module assigned, if a fix may wrap it.
};

/// How a fix can put a typed member in the place of an access.
struct Rewrite {
  enum Usage : uint8_t {
    Read,    ///< As a value or a constant reference.
    Mutate,  ///< Assigned, or bound to a mutable reference.
    Arrow,   ///< Followed by ->.
    Pointer, ///< As a raw pointer.
    Object,  ///< Followed by a member, whose . or -> is part of Range.
  };

  Location Range;
  Symbol Prefix; ///< What precedes the member's name: ".", "net->" or nothing.
  Symbol Class;  ///< The class that Prefix leads to.
  Usage Used = Read;
  bool OwnerIsConst = false;
  Symbol CastTo; ///< The class of an as<T>() that Range includes.
  /// The name is a literal or a constant, and the dictionary a temporary.
  bool IsDirect = false;
};

/// A reach into a module by name, or a step that depends on one.
struct Access {
  Site At;
  ValueId Result = UnknownValue; ///< Its Op says what kind of access this is.
  Symbol Spelling;               ///< The method called.
  Symbol OwnerClass;             ///< The static class of a C++ module.
  Symbol UsedAs;                 ///< The C++ type that the result is given.
  /// The data member or the function that gives the result a type.
  Symbol Boundary;
  bool BoundaryIsForName = false; ///< And not for one further along its path.
  bool IsProbe = false;           ///< It copes with a miss.
  std::optional<Rewrite> Replacement;
};

/// A name given to a parameter, a buffer or a submodule.
struct Registration {
  enum Kind : uint8_t {
    Register, ///< Also what a container is constructed with.
    Replace,
    Remove,
    Append,    ///< To a container, under Name or else the next index.
    Rearrange, ///< A container's contents change in a way that is not followed.
  };

  Site At;
  Kind Is = Register;
  MemberKind Member = MemberKind::Module;
  ValueId Owner = UnknownValue, Name = UnknownValue, Item = UnknownValue;
  Symbol OwnerClass, ItemClass;
  Symbol ItemType;    ///< How to declare a data member for it.
  Location Statement; ///< If the result is discarded, and a fix may assign it.
};

/// Any other moment that a check cares about.
struct Event {
  enum Kind : uint8_t {
    TypedUse,       ///< Of member Text of the module class Detail.
    TrainingTest,   ///< is_training().
    GpuEvidence,    ///< Text, provided that Subject is or names a GPU.
    GpuTest,        ///< Text. Subject is true if it asks for a GPU, not a CPU.
    DispatchKey,    ///< Text.
    TypedHook,      ///< Argument, attached by Text.
    ErasedHook,     ///< Attached by Text, through the type Detail.
    PythonCommHook, ///< Round the callable Subject.
    ReducerBuilt,   ///< Subject.
    CommHook,       ///< Argument, given to the Reducer Subject by Text.
    Backward,       ///< Prepared for on the Reducer Subject, or run on a loss.
    FutureBuilt,    ///< Subject, with devices if Argument.
    FutureDone,     ///< Subject, with the value Argument or what it returns.
    Allreduce,      ///< Subject is true if it sums.
    Scaling,        ///< A tensor is divided or multiplied by a variable.
    Escape,         ///< Subject is handed to code that is not followed.
    IndirectCall,   ///< Of the callable Subject.
    KeyAdded,       ///< To the TorchScript dictionary Subject.
    PythonGetattr,  ///< Text, on the module class Detail.
    Export,   ///< The function Subject, to Python as Text; of the class Detail.
    Operator, ///< The function Subject, as Text, under the dispatch key
              ///< Argument.
    BoundMethod,   ///< Text, of the class Detail, to Python.
    BoundModule,   ///< bind_module<Detail>.
    TypeTest,      ///< Of Subject, for class Detail or type Argument, by Text.
    RawAccess,     ///< To the memory of the tensor Subject, by Text.
    SubclassTest,  ///< Of the tensor Subject.
    KindTest,      ///< Of the graph node Subject, for the operator Text.
    OperatorNamed, ///< Text, other than to create a node.
  };

  Site At;
  Kind Is = TypedUse;
  ValueId Subject = UnknownValue, Argument = UnknownValue;
  Symbol Text, Detail;
};

/// Where a fix can add a line.
struct Insertion {
  Location Where;
  Symbol Before, After; ///< The line break and indentation to put round it.
};

struct FunctionHeader {
  enum Kind : uint8_t { Ordinary, Constructor, Lambda, Initializer };

  Symbol Id;    ///< The same in every translation unit.
  Symbol Name;  ///< Qualified, for messages and the configuration.
  Symbol Class; ///< Of `this`, in a lambda too.
  Location Where;
  Location Declared; ///< Tells apart the namesakes of different programs.
  Kind Is = Ordinary;
  bool ReturnsScriptModule = false;
  Symbol ReturnsClass;
  std::vector<Symbol> Overrides;
  std::vector<Symbol> Parameters;
  /// Names that hide members. Kept only where a fix may need them.
  std::vector<Symbol> Locals;
  std::optional<Insertion> BodyStart; ///< Of a module's constructor.
};

struct Function {
  FunctionHeader Header;
  std::vector<Value> Values;
  /// Blocks are in reverse post-order, so only a loop's edge goes backwards.
  std::vector<std::vector<unsigned>> Successors;
  ValueId Result = UnknownValue;
  ValueId Returns = TrueValue;  ///< The condition for not throwing.
  std::vector<ValueId> Outputs; ///< Each parameter's value on return.
  /// Each return statement; its Target is empty.
  std::vector<Store> Results;
  std::vector<Call> Calls;
  std::vector<Store> Stores;
  std::vector<Access> Accesses;
  std::vector<Registration> Registrations;
  std::vector<Event> Events;

  const Value &operator[](ValueId Id) const { return Values[Id]; }
  auto events(Event::Kind Is) const {
    return llvm::make_filter_range(Events,
                                   [Is](const Event &E) { return E.Is == Is; });
  }
  /// The blocks that can run after \p Block ends.
  std::vector<bool> blocksAfter(unsigned Block, bool RoundLoops) const;
  /// Whether \p Later can run after \p Earlier, without going round a loop.
  bool precedes(const Site &Earlier, const Site &Later) const;
  /// Whether \p At is in a loop, and under no condition within it.
  bool runsEveryTurn(const Site &At) const;
  /// The access whose result \p Id is, looking through variables.
  const Access *accessOf(ValueId Id) const;
};

} // namespace torch_tidy

#endif
