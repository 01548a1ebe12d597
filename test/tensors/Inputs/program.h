// PROGRAM defines a function, AT starts each of its statements, and DTYPE and
// SIZES name its final tensor. With RUN_PROGRAMS, main prints what comes of
// each program. Without, those two are calls that must fail, whose findings
// show what the checker inferred. They are apart as one place gets only one
// finding.
#include <torch/torch.h>

namespace nn = torch::nn;
namespace F = torch::nn::functional;
using torch::indexing::Ellipsis;
using torch::indexing::None;
using torch::indexing::Slice;

#ifndef RUN_PROGRAMS
#define PROGRAM(number) void program##number()
#define AT
#define DTYPE(tensor) tensor.data_ptr<int16_t>()
#define SIZES(tensor) tensor.permute({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11})
#else
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <iostream>

// Shared between processes, so that it outlives a crash.
struct Progress {
  size_t program;
  int line;
};
inline Progress *progress;
inline std::vector<void (*)()> programs;

inline int enroll(void (*program)()) {
  programs.push_back(program);
  return 0;
}

inline void print(const char *outcome, const std::string &detail) {
  std::cout << progress->program << '\t' << outcome << '\t' << progress->line
            << '\t' << detail.substr(0, detail.find('\n')) << std::endl;
}

inline void printType(const torch::Tensor &tensor) {
  print("runs", c10::str(tensor.scalar_type(), tensor.sizes()));
}

#define PROGRAM(number)                                                        \
  void program##number();                                                      \
  static int entry##number = enroll(program##number);                          \
  void program##number()
#define AT progress->line = __LINE__;
#define DTYPE(tensor)
#define SIZES(tensor) printType(tensor)

inline void runRemaining() {
  for (; progress->program < programs.size(); ++progress->program) {
    torch::manual_seed(progress->program);
    try {
      programs[progress->program]();
    } catch (const std::exception &error) {
      print("throws", error.what());
      torch::set_default_dtype(caffe2::TypeMeta::Make<float>());
    }
  }
}

int main() {
  // Collecting a backtrace for each exception would take most of the time.
  c10::SetStackTraceFetcher([] { return std::string(); });
  rlimit none{};
  setrlimit(RLIMIT_CORE, &none);
  progress = static_cast<Progress *>(mmap(nullptr, sizeof(Progress),
                                          PROT_READ | PROT_WRITE,
                                          MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  while (progress->program < programs.size()) {
    pid_t child = fork();
    if (child < 0)
      return 1;
    if (child == 0) {
      runRemaining();
      _exit(0);
    }
    int status = 0;
    waitpid(child, &status, 0);
    if (status != 0) {
      print("crashes", c10::str("wait status ", status));
      ++progress->program;
    }
  }
}
#endif
