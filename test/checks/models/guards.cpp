// RUN: check-both-ways %s %{flags} | %{expect}
#include <torch/script.h>

using torch::Tensor;
using torch::jit::Module;

static bool speaks(const Module &m) { return m.find_method("language").has_value(); }
static void speak(Module &m) { m.run_method("language"); }

void probes(Module &m) {
  if (speaks(m))
    speak(m);
  bool has = m.hasattr("chunk") && m.attr("chunk").toInt() > 0;
  if (has)
    m.attr("chunk");
  if (m.attr("rate").toInt() > 8000)
    m.attr("wide_band");
  if (m.hasattr("rate"))
    m.attr("rate").toTensor();
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: 'rate' of small.yaml is int
  TORCH_CHECK(m.hasattr("vocabulary"), "too old");
  m.attr("vocabulary");
}

void handlers(Module &m) {
  bool works = false;
  try {
    m.run_method("warm_up");
    works = true;
  } catch (const std::exception &) {
  }
  if (works)
    m.run_method("warm_up");
  try {
    m.attr("not_a_torch_error");
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: small.yaml has no attribute
  } catch (const c10::Error &) {
  }
  try {
    m.run_method("rethrown");
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: small.yaml has no method 'rethrown'
  } catch (...) {
    throw;
  }
}

void probe_beside_a_try(Module &m) {
  if (m.hasattr("absent"))
    m.attr("absent");
  try {
    m.eval();
  } catch (...) {
  }
}

class RemembersAProbe {
  Module model;
  bool speaks = false;

public:
  void open() { speaks = model.find_method("language").has_value(); }
  void use() {
    if (speaks)
      model.run_method("language");
  }
};

// A branch that an input chooses must suit the model, whatever the others do.
static void modern(Module &m) { m.run_method("language"); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: small.yaml has no method 'language'
static void legacy(Module &m) { m.run_method("legacy"); }
void variants(Module &m, Tensor x, int kind, bool recent, bool verbose) {
  if (kind == 1)
    m.run_method("modern");
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: small.yaml has no method 'modern'
  if (kind == 2)
    m.run_method("legacy");
  recent ? modern(m) : legacy(m);
  if (verbose)
    m.attr("no_branch_suits");
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: small.yaml has no attribute 'no_branch_suits'
}

void added(Module &m) {
  m.define("def doubled(self, x):\n  return x * 2\n");
  m.run_method("doubled", 1);
  Module built("Built");
  built.attr("anything");
}

int main() {
  try {
    torch::jit::load("model.pt").run_method("only_reported");
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: small.yaml has no method 'only_reported'
  } catch (const c10::Error &) {
    return -1;
  }
}

void wrong_in_both_branches(Module &m) {
  bool fast = m.attr("rate").toInt() > 8000;
  auto result = fast ? m.run_method("legcy")
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: small.yaml has no method 'legcy'
                     : m.run_method("legacy", 1);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'legacy' of small.yaml takes at most 0
  // CHECK: note: whichever way this test goes
}
