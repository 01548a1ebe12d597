// Turns that repeat are skipped, and no other.
// RUN: check-both-ways %s %{flags} | %{expect}
// RUN: torch-tidy check --fail-on never %s -- %{flags} 2>&1 | FileCheck --check-prefix=LOST %s
#include <torch/script.h>

using torch::Tensor;
using torch::jit::Module;

void warm_up(Module &m, Tensor x) {
  std::vector<c10::IValue> inputs{x};
  for (int i = 0; i < 1000; ++i)
    m.forward(inputs);
  m.forward(inputs).toTensor();
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'forward' of small.yaml returns Tuple[Tensor, int]
}

void reads_counter(Module &m) {
  for (int i = 0; i < 10; ++i)
    m.attr(i == 7 ? "rat" : "rate");
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: small.yaml has no attribute 'rat'
}

void counts_beside(Module &m) {
  int turns = 0;
  for (int i = 0; i < 10; ++i)
    ++turns;
  m.attr(turns == 10 ? "rate" : "rat");
}

void counts_on(Module &m) {
  int i = 0;
  for (; i < 10; ++i)
    m.attr("rate");
  m.attr(i == 10 ? "rate" : "rat");
}

// That the list may be empty is no more a fault than in forward(given).
void copies_inputs(Module &m, const std::vector<torch::Tensor> &given) {
  std::vector<c10::IValue> inputs;
  for (const torch::Tensor &each : given)
    inputs.push_back(each.cuda());
  m.forward(inputs);
}

struct Settings {
  const char *name = "rate";
};
void reload(Settings &);

// Only the third turn reads what the second has lost, so this is not verified.
// LOST: accesses: 0 typed, 4 verified, 2 unverified, 2 computed
void loses_late(Module &m) {
  Settings settings;
  bool first = true;
  for (int i = 0; i < 10; ++i) {
    m.attr(settings.name);
    if (!first)
      reload(settings);
    first = false;
  }
}
