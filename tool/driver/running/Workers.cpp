#include "tool/driver/running/Workers.h"
#include "lib/support/Text.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Signals.h"
#include <csignal>
#include <cstring>
#include <fstream>
#include <malloc.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace torch_tidy {

static void printBacktraceAndDie(int Signal) {
  signal(Signal, SIG_DFL);
  sys::PrintStackTrace(errs());
  raise(Signal);
}

constexpr int OutOfMemoryStatus = 77;

/// Lets this process allocate \p Megabytes beyond what it was forked with.
static void limitMemory(unsigned Megabytes) {
  std::set_new_handler([] { _exit(OutOfMemoryStatus); });
  install_bad_alloc_error_handler(
      [](void *, const char *, bool) { _exit(OutOfMemoryStatus); });
  rlimit Limit;
  if (!Megabytes || getrlimit(RLIMIT_DATA, &Limit) != 0)
    return;
  // The sixth number is the pages of data.
  rlim_t Pages = 0;
  std::ifstream Usage("/proc/self/statm");
  for (int Field = 0; Field < 6; ++Field)
    Usage >> Pages;
  Limit.rlim_cur = std::min(Limit.rlim_cur,
                            Pages * getpagesize() + (rlim_t(Megabytes) << 20));
  setrlimit(RLIMIT_DATA, &Limit);
}

/// Clang spends about a twentieth of its time on the faults and misses of small
/// pages. What is set aside here takes no memory until it is used.
static void preferHugePages(unsigned MegabyteLimit) {
  constexpr int Megabyte = 1 << 20, Reserved = 512;
  if (MegabyteLimit && MegabyteLimit < 2 * Reserved)
    return;
  // Only the part of the heap that exists can be advised, so make it grow.
  auto *Start = static_cast<char *>(sbrk(0));
  mallopt(M_MMAP_THRESHOLD, 32 * Megabyte);
  mallopt(M_TOP_PAD, Reserved * Megabyte);
  void *volatile Growth = malloc(size_t(16) * Megabyte);
  madvise(Start, static_cast<char *>(sbrk(0)) - Start, MADV_HUGEPAGE);
  // Large tables stay out of it, as each would leave a hole when it grows.
  mallopt(M_MMAP_THRESHOLD, Megabyte);
  mallopt(M_TOP_PAD, Megabyte);
  mallopt(M_TRIM_THRESHOLD, 2 * Reserved * Megabyte);
  free(Growth);
}

[[noreturn]] static void runWorker(const std::function<std::string()> &Work,
                                   pid_t Parent, int Pipe,
                                   const Limits &Allowed) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != Parent)
    _exit(EXIT_FAILURE);
  // LLVM's handlers would delete the parent's temporary files.
  sys::unregisterHandlers();
  if (Allowed.IsVerbose)
    for (int Signal : {SIGSEGV, SIGABRT, SIGILL, SIGBUS, SIGTRAP, SIGFPE})
      signal(Signal, printBacktraceAndDie);
  install_fatal_error_handler([](void *, const char *Reason, bool) {
    errs() << "torch-tidy: " << Reason << "\n";
    abort();
  });
  limitMemory(Allowed.Megabytes);
  // One thread works at a time, and an arena of its own grows a page per call.
  mallopt(M_ARENA_MAX, 1);
  preferHugePages(Allowed.Megabytes);
  raw_fd_ostream Output(Pipe, /*shouldClose=*/false);
  Output << Work();
  Output.flush();
  _exit(Output.has_error() ? EXIT_FAILURE : EXIT_SUCCESS);
}

void Workers::start(Task Next) {
  auto Fail = [&] {
    Next.Done(failure("no worker could be started: {0}", sys::StrError()));
  };
  int Ends[2];
  if (pipe(Ends) != 0)
    return Fail();
  pid_t Parent = getpid();
  pid_t Id = fork();
  if (Id == 0)
    runWorker(Next.Work, Parent, Ends[1], Allowed);
  if (Id < 0) {
    Fail();
    close(Ends[0]);
  } else {
    Running.push_back(
        {std::move(Next), Id, Ends[0],
         Allowed.Seconds ? Clock::now() + std::chrono::seconds(Allowed.Seconds)
                         : Clock::time_point::max()});
  }
  close(Ends[1]);
}

void Workers::finish(Process &Worker, bool TimedOut) {
  if (TimedOut)
    kill(Worker.Id, SIGKILL);
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Worker.Id, &Status, 0);
  close(Worker.Pipe);
  const auto &Done = Worker.Assigned.Done;
  if (TimedOut)
    Done(failure("it took more than {0}; raise --timeout",
                 counted(Allowed.Seconds, "second")));
  else if (WIFSIGNALED(Status) && WTERMSIG(Status) == SIGKILL)
    Done(failure("its worker was killed; if memory ran out, lower -j"));
  else if (WIFSIGNALED(Status))
    Done(failure("its worker crashed ({0}); --verbose shows where",
                 strsignal(WTERMSIG(Status))));
  else if (WEXITSTATUS(Status) == OutOfMemoryStatus && Allowed.Megabytes)
    Done(failure(
        "it ran out of memory, with a limit of {0} MB; raise --memory-limit",
        Allowed.Megabytes));
  else if (WEXITSTATUS(Status) == OutOfMemoryStatus)
    Done(failure("it ran out of memory"));
  else if (WEXITSTATUS(Status) != EXIT_SUCCESS)
    Done(failure("its worker ended with status {0}", WEXITSTATUS(Status)));
  else
    Done(std::move(Worker.Output));
}

void Workers::waitForOutput() {
  std::vector<pollfd> Pipes;
  for (const Process &Worker : Running)
    Pipes.push_back({Worker.Pipe, POLLIN, 0});
  constexpr int DeadlinePrecisionMs = 200;
  poll(Pipes.data(), Pipes.size(), DeadlinePrecisionMs);

  auto Worker = Running.begin();
  for (const pollfd &Pipe : Pipes) {
    bool Ended = false;
    if (Pipe.revents) {
      char Buffer[1 << 16];
      ssize_t Size =
          sys::RetryAfterSignal(-1, read, Pipe.fd, +Buffer, sizeof(Buffer));
      Ended = Size <= 0;
      if (!Ended)
        Worker->Output.append(Buffer, Size);
    }
    bool TimedOut = !Pipe.revents && Clock::now() > Worker->Deadline;
    if (Ended || TimedOut) {
      finish(*Worker, TimedOut);
      Worker = Running.erase(Worker);
    } else {
      ++Worker;
    }
  }
}

void Workers::run() {
  while (!Waiting.empty() || !Running.empty()) {
    if (Waiting.empty() || Running.size() >= Allowed.Workers) {
      waitForOutput();
      continue;
    }
    Task Next = std::move(Waiting.front());
    Waiting.pop_front();
    start(std::move(Next));
  }
}

} // namespace torch_tidy
