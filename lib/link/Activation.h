/// \file
/// What is kept of one run of a function, for the domains and the judge.

#ifndef TORCH_TIDY_LIB_LINK_ACTIVATION_H
#define TORCH_TIDY_LIB_LINK_ACTIVATION_H

#include "lib/link/Value.h"

namespace torch_tidy {

struct Activation;

/// A fact that a rule recorded, or a call of a function of the project's.
struct Step {
  Site At;
  /// It can be compared with the conditions of the same activation.
  Condition When;
  bool InLoop = false;
  std::unique_ptr<Erased> Fact;
  const Activation *Callee = nullptr;
  /// The call is not made: it stands for callers that pass other constants.
  bool IsSupposed = false;
};

/// A function, run with one set of answers to what it asks of its caller. It
/// serves each call that gives those answers.
struct Activation {
  const Function *F =
      nullptr;             ///< Null for the outside world, which calls roots.
  std::vector<Step> Steps; ///< In the order in which they can run.
  Condition Returns;
  Value Result; ///< A shape.
  /// It outgrew a limit, so none of its steps are known.
  bool IsAbandoned = false;
};

// The facts that the core records. Values in facts are shapes: see Shape.h.

/// An access was tested against what it accesses.
struct Checked {
  const Cause *Doubt = nullptr; ///< Why it is not proved, unless it suits.
};
/// A statement gave a data member or a global a value.
struct Assigned {
  Symbol Field;
  Value Item;
  bool IsInitializer = false;
};
/// A data member or a global has this value at a time that other code can see.
struct Held {
  Symbol Field;
  Value Item;
};
/// The address of a function is taken, or a lambda is made.
struct Mentioned {
  const Function *Callee = nullptr;
};
/// The call gave an object that has a Maker to code that is not followed.
struct Leaked {
  Symbol Class;
  const Maker *Made = nullptr;
  bool ToProject = false; ///< And not to a library.
};

/// A chain of calls, the outermost first. These are interned.
struct Trail {
  Site Call;
  const Function *Callee = nullptr;
  const Trail *Inner = nullptr;
};

/// What a function requires of its callers: that When does not hold.
struct Failure {
  Site At;
  const Fault *Why = nullptr;
  Condition When;
  uint32_t Given = 0; ///< Of the value that is at fault.
  /// The access suits another model that is bound to the same place.
  bool SuitsAnother = false;
  /// It is wrong for each item of a model's list, however long that is.
  bool IsOfItem = false;
  bool IsReported = false; ///< A handler reports the exception.
  bool IsSupposed = false; ///< Under a call that is.
  const Trail *Calls = nullptr;
  Site Blamed; ///< The outermost call that passed the value at fault.
};

} // namespace torch_tidy

#endif
