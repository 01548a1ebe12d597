/// \file
/// Which of a hook's collectives and callbacks have finished. Each has a token:
/// a pointer, so that code which is given one and is not followed may wait.

#ifndef TORCH_TIDY_LIB_DOMAINS_GPU_PROGRESS_H
#define TORCH_TIDY_LIB_DOMAINS_GPU_PROGRESS_H

#include "lib/link/Frame.h"

namespace torch_tidy {

enum class TaskState : uint8_t { Pending, MayBeDone, Done };

/// Says that no task has been started.
void beginTasks(Frame &Run);
/// Returns the token of a new task.
Value startTask(Frame &Run, TaskState Is);
/// Runs \p Case with each state that the task can be in. No task, a Null
/// \p Token, is done.
Value eachState(Frame &Run, const Value &Token,
                llvm::function_ref<Value(TaskState)> Case);

/// The state of every task, as a value: now, and once \p Token's is done.
Value progress(Frame &Run);
Value progressAfter(Frame &Run, const Value &Token);
/// Waits until each task has come at least as far as it has in \p Reached.
void advanceTo(Frame &Run, const Value &Reached);
/// Says that each task may have finished, as after a barrier.
void mayFinishAll(Frame &Run);
/// Likewise, if a callback may have run that could signal their end.
void mayBeSignalled(Frame &Run);

/// Runs \p Callback as a task that starts at \p Reached, and that its caller
/// does not wait for. Returns the progress at its end.
Value runCallback(Frame &Run, const Value &Reached,
                  llvm::function_ref<void()> Callback);
/// The token of the callback that is running, or Null.
Value runningCallback(Frame &Run);

} // namespace torch_tidy

#endif
