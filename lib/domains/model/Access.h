/// \file
/// What libtorch does for each access to a script module, given its signature.

#ifndef TORCH_TIDY_LIB_DOMAINS_MODEL_ACCESS_H
#define TORCH_TIDY_LIB_DOMAINS_MODEL_ACCESS_H

#include "lib/domains/model/ModelDomain.h"
#include "lib/signature/TypeRules.h"

namespace torch_tidy {

constexpr llvm::StringLiteral UnknownMember = "torch-unknown-member",
                              CallMismatch = "torch-call-mismatch",
                              ResultMismatch = "torch-result-mismatch";
constexpr llvm::StringLiteral TorchError = "c10::Error",
                              AttributeError =
                                  "torch::jit::ObjectAttributeError",
                              OutOfRange = "std::out_of_range",
                              RuntimeError = "std::runtime_error";

/// How an access turns out on some of its paths.
struct Attempt {
  Condition When = Condition::always();
  Value Result;
  std::optional<Fault> Failure;
  const Cause *Doubt = nullptr; ///< Why it is neither proved nor a failure.
  uint32_t Given = 0;           ///< Of the value that is at fault.
  const ModelPlace *Place = nullptr;
  Symbol Member; ///< The dotted path that it reaches.
  Site Origin;   ///< Of its subject.
  bool IsOfItem = false;
  const Type *Held = nullptr; ///< By its subject.
};
using Attempts = llvm::SmallVector<Attempt, 2>;

/// The doubt about a module that no model is bound to.
const Cause *unbound();
/// An attempt on \p Subject that is not proved, as \p Why says; by default, as
/// \p Subject is not a model's.
Attempt unproved(Frame &Run, const Datum &Subject, const Cause *Why = nullptr);
/// One that is on \p Subject, and so far suits it.
Attempt attemptOn(const ScriptValue &Subject);
/// One that fails. The message is \p Before, the model's name, and \p After.
Attempt failure(const ScriptValue &Subject, llvm::StringRef Check,
                llvm::StringRef Throws, std::string Before, std::string After,
                std::string Advice);

/// Whether \p Own is one of \p All that fails, while another model suits.
bool suitsAnother(const Attempts &All, const Attempt &Own);

/// The size of the tuple or the outputs \p Subject, which is \p Declared. If
/// the program insists on another, that is a warning.
Value answerSize(Frame &Run, const ScriptValue &Subject, size_t Size,
                 llvm::StringRef Declared);

/// Records \p Use and the verdict of each of \p All, and returns their results.
Value conclude(Frame &Run, const Attempts &All, ScriptUse Use);

// Lookups.cpp.

/// "did you mean 'x'?", or a list of \p Names, which are a model's \p Nouns.
std::string adviceAmong(llvm::StringRef Name, std::vector<std::string> Names,
                        llvm::StringRef Nouns);
Attempt findAttribute(Frame &Run, const ScriptValue &Module,
                      llvm::StringRef Name);
Attempt findMethod(Frame &Run, const ScriptValue &Module, llvm::StringRef Name);
Attempts assignAttribute(Frame &Run, const ScriptValue &Module,
                         llvm::StringRef Name, const Value &Given);

// Arguments.cpp.

/// Whether \p Declared takes the IValue \p Given; and the type of that, if
/// known.
std::pair<Fit, const Type *> accepts(const BoundModel &Model,
                                     const Type &Declared, const Datum &Given,
                                     Use As);
/// Why the list \p Arguments may be of any length, if a loop adds to it. That
/// the loop may make no turn is then no more a fault than that an input may be
/// empty.
const Cause *whyAnyLength(Frame &Run, const Value &Arguments);
/// \p Positional is a List, and \p Keywords one of pairs. With \p AnyLength,
/// their number is not judged.
Attempts invoke(Frame &Run, const ScriptMethod &Callee,
                const Alternative &Positional, const Alternative &Keywords,
                Use As, const Cause *AnyLength);

// Conversions.cpp.

/// Whether an IValue of type \p Held is what a conversion \p Wanted. An
/// "Opaque" one is of no type that a signature describes.
Fit hasType(const BoundModel &Model, const Type &Held, llvm::StringRef Wanted,
            bool IsGeneric = false);
Attempt convert(Frame &Run, const ScriptValue &Subject, llvm::StringRef Wanted,
                llvm::StringRef Spelling);
/// \p Key is an Integer, a String, or anything else for any.
Attempt element(Frame &Run, const ScriptValue &Subject, const Datum &Key);
/// The element types of a tuple or NamedTuple.
std::optional<std::vector<const Type *>>
tupleElements(const ScriptValue &Subject);
/// \p T, with the short names of the model's classes.
std::string describe(const BoundModel &Model, const Type &T);

} // namespace torch_tidy

#endif
