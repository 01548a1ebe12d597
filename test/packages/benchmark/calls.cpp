// Prints the best time of a call of a tiny model, through its class and not.
#include "tagger.h"

#include <torch/types.h>

#include <chrono>
#include <iostream>

template <typename Call> static double nanoseconds(Call call) {
  constexpr int calls = 5000;
  auto start = std::chrono::steady_clock::now();
  for (int count = 0; count < calls; ++count)
    call();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count() / calls;
}

int main() {
  Tagger tagger("tagger.pt2");
  auto features = torch::ones({4, 8}), spare = torch::ones({2}), lengths = torch::arange(4);
  double typed = 1e9, raw = 1e9;
  for (int round = 0; round < 100; ++round) {
    typed = std::min(typed, nanoseconds([&] { tagger.forward(features, spare, lengths); }));
    raw = std::min(raw, nanoseconds([&] { tagger.unwrap().run({features, spare, lengths}); }));
  }
  std::cout << "forward: " << typed << " ns; run: " << raw << " ns\n";
}
