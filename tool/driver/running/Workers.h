#ifndef TORCH_TIDY_TOOL_DRIVER_RUNNING_WORKERS_H
#define TORCH_TIDY_TOOL_DRIVER_RUNNING_WORKERS_H

#include "lib/support/Codec.h"
#include "llvm/Support/Error.h"
#include <chrono>
#include <deque>
#include <functional>
#include <list>
#include <sys/types.h>

namespace torch_tidy {

/// What a run may spend. A time or a size of zero is no limit.
struct Limits {
  unsigned Workers = 1;
  unsigned Seconds = 0;   ///< For each task.
  unsigned Megabytes = 0; ///< What each task may allocate.
  bool IsVerbose = false; ///< A worker that crashes then says where.
};

/// Runs each task in a process of its own, so that a crash or a hang costs only
/// that task. No worker outlives this process, however it ends.
class Workers {
public:
  explicit Workers(Limits Allowed) : Allowed(Allowed) {}

  /// Queues \p Work, which returns plain data. \p Done gets that data, or why
  /// there is none, in this process; it may add more tasks. An urgent task goes
  /// to the head of the queue.
  template <typename WorkFn, typename DoneFn>
  void add(const WorkFn &Work, const DoneFn &Done, bool IsUrgent = false) {
    using Data = decltype(Work());
    Waiting.insert(IsUrgent ? Waiting.begin() : Waiting.end(),
                   {[Work] { return encode(Work()); },
                    [Done](llvm::Expected<std::string> Bytes) {
                      Done(Bytes ? decode<Data>(*Bytes)
                                 : llvm::Expected<Data>(Bytes.takeError()));
                    }});
  }

  /// Returns when every task is done.
  void run();

private:
  using Clock = std::chrono::steady_clock;

  struct Task {
    std::function<std::string()> Work;
    std::function<void(llvm::Expected<std::string>)> Done;
  };

  struct Process {
    Task Assigned;
    pid_t Id;
    int Pipe;
    Clock::time_point Deadline;
    std::string Output;
  };

  void start(Task Next);
  void waitForOutput();
  void finish(Process &Worker, bool TimedOut);

  Limits Allowed;
  std::deque<Task> Waiting;
  std::list<Process> Running;
};

} // namespace torch_tidy

#endif
