#include <torch/script.h>

struct Session {
  void restart(const std::string &extra) {
    model_.run_method("reset");
    model_.run_method("rest"); // </script><img src=x onerror=alert(1)> ```
    model_.run_method(extra);
  }
  torch::jit::Module model_;
};

struct Decoder {
  int64_t frames(int64_t seconds) {
    return seconds * model_.attr("frame_rate").toInt();
  }
  torch::jit::Module model_;
};
