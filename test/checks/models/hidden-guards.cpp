// Guards that are no branch round the access, each beside a like case that fails.
//
// RUN: check-both-ways %s %{flags} | %{expect}
#include <torch/script.h>

#include <bitset>

using torch::jit::Module;

static void require(bool holds) {
  if (!holds)
    std::exit(1);
}
static void require_attribute(Module &m, const char *name) { require(m.hasattr(name)); }

void after_a_helper(Module &m) {
  require_attribute(m, "rate");
  m.attr("a");
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: small.yaml has no attribute 'a'
  require_attribute(m, "b");
  m.attr("b");
}

void after_a_loop(Module &m) {
  for (const char *name : {"rate", "c"})
    if (!m.hasattr(name))
      return;
  m.attr("c");
}

struct Checked {
  void load() { TORCH_CHECK(model.hasattr("d")); }
  void use() { model.attr("d"); }
  Module model;
};
struct OnlyAsks {
  bool has() { return model.hasattr("e"); }
  void use() { model.attr("e"); }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: small.yaml has no attribute 'e'
  Module model;
};

struct Strategy {
  virtual void run(Module &m) = 0;
};
struct Newer : Strategy {
  void run(Module &m) override { m.attr("f"); }
};
struct Older : Strategy {
  void run(Module &m) override { m.attr("g"); }
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: small.yaml has no attribute 'g'
};
void by_override(Module &m) {
  std::unique_ptr<Strategy> chosen;
  if (m.hasattr("f"))
    chosen = std::make_unique<Newer>();
  else
    chosen = std::make_unique<Older>();
  chosen->run(m);
}

static void newer(Module &m) { m.attr("h"); }
static void older(Module &m) { m.attr("i"); }
// CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: small.yaml has no attribute 'i'
void by_callback(Module &m) { (m.hasattr("h") ? newer : older)(m); }

void lost_answers(Module &m, bool verbose, torch::Tensor x) {
  std::bitset<2> found;
  found[0] = m.hasattr("j");
  if (found[0])
    m.attr("j");
  if (verbose)
    m.attr("j");
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: small.yaml has no attribute 'j'
}

void in_an_algorithm(Module &m, std::vector<std::string> names) {
  if (std::all_of(names.begin(), names.end(), [&](auto &name) { return m.hasattr(name); }))
    m.attr("k");
}

void kept_in_a_tensor(Module &m, torch::Tensor given) {
  torch::Tensor state;
  if (m.hasattr("state"))
    state = m.attr("state").toTensor();
  if (state.defined())
    m.run_method("update", state);
  if (given.defined())
    m.attr("l");
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: small.yaml has no attribute 'l'
}
