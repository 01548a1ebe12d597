// RUN: torch-tidy %s -- %{flags}
// RUN: %{findings} torch-tidy %s --report-unused-suppressions -- %{flags} \
// RUN:   | FileCheck %s --implicit-check-not=warning:
#include <torch/script.h>

void run(torch::jit::Module &model) {
  model.run_method("reset"); // NOLINT(torch-dynamic-attribute)
  // CHECK: suppressions.cpp:[[@LINE+1]]:{{[0-9]+}}: warning:
  model.eval(); // NOLINT(torch-dynamic-attribute)
}
