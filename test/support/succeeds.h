#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// In a process of its own, as libtorch 1.13's lite interpreter crashes while it
// words some of its errors.
template <typename Action> bool succeeds(Action action) {
  pid_t child = fork();
  if (child == 0) {
    rlimit none{};
    setrlimit(RLIMIT_CORE, &none);
    try {
      action();
    } catch (const std::exception &) {
      _exit(1);
    }
    _exit(0);
  }
  int status = 1;
  waitpid(child, &status, 0);
  return status == 0;
}
