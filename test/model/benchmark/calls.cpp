#include "model.h"

#include <chrono>
#include <cstdio>

template <typename Call> static double nanoseconds(Call Run) {
  constexpr int Count = 20000;
  auto Start = std::chrono::steady_clock::now();
  for (int I = 0; I < Count; ++I)
    Run();
  std::chrono::duration<double, std::nano> Taken =
      std::chrono::steady_clock::now() - Start;
  return Taken.count() / Count;
}

// The best of alternating rounds, which a busy machine disturbs least.
template <typename Typed, typename Direct>
static void compare(const char *Name, Typed RunTyped, Direct RunDirect) {
  double BestTyped = 1e9, BestDirect = 1e9;
  for (int Round = 0; Round < 30; ++Round) {
    BestTyped = std::min(BestTyped, nanoseconds(RunTyped));
    BestDirect = std::min(BestDirect, nanoseconds(RunDirect));
  }
  std::printf("%s: typed %.0f ns, run_method %.0f ns\n", Name, BestTyped,
              BestDirect);
}

int main() {
  torch::jit::Module Module = torch::jit::load("small.pt");
  Model Typed(Module);
  torch::Tensor Wave = torch::ones(4);
  std::vector<torch::Tensor> State(8, Wave);
  compare(
      "sample_rate", [&] { return Typed.sample_rate(); },
      [&] { return Module.run_method("sample_rate").toInt(); });
  compare(
      "forward", [&] { return Typed.forward(Wave, 1); },
      [&] {
        auto Pair = Module.run_method("forward", Wave, 1).toTuple();
        return std::make_tuple(Pair->elements()[0].toTensor(),
                               Pair->elements()[1].toTensor());
      });
  compare(
      "step", [&] { return Typed.step(State); },
      [&] { return Module.run_method("step", State).toTensorVector(); });
}
