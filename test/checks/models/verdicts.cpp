// Each row of the table in docs/proofs.md.
//
// RUN: check-both-ways %s %{flags} | %{expect}
#include <torch/script.h>

#include <iostream>
#include <random>

using torch::Tensor;
using torch::jit::Module;

void by_input(Module &m, int count, const std::string &mode, Tensor frames) {
  if (count > 3 && mode == "fast")
    m.attr("a");
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: small.yaml has no attribute 'a'
  if (frames.size(0) >= m.attr("rate").toInt() + 1)
    m.attr("b");
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: small.yaml has no attribute 'b'
}

void cannot_hold(Module &m, int count, const std::string &mode, Tensor x) {
  if (count > 5 && count + 1 < 3)
    m.attr("c");
  if (mode == "fast" && mode == "slow")
    m.attr("c");
  std::vector<c10::IValue> inputs;
  if (count > 0)
    inputs.push_back(x);
  if (count >= 1)
    m.forward(inputs);
}

void two_views_of_one_input(Module &m, int count, Tensor x) {
  std::vector<c10::IValue> inputs;
  if (count % 2 == 0)
    inputs.push_back(x);
  if (count == 4)
    m.forward(inputs);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'forward' of small.yaml needs the argument 'x'
    // CHECK: note: the same input is tested in another way too
}

void by_something_lost(Module &m, std::mt19937 &random) {
  if (random() > 7)
    m.attr("d");
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: small.yaml has no attribute 'd'
    // CHECK: :[[@LINE-3]]:{{[0-9]+}}: note: this is so only under this condition
    // CHECK: note: what it tests is not known, as it comes from 'std::mersenne_twister_engine::operator()'
}

void after_an_assertion(Module &m, std::mt19937 &random) {
  TORCH_CHECK(random() > 7);
  m.attr("e");
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: small.yaml has no attribute 'e'
}

void by_a_version(Module &m) {
  if (m.attr("rate").toInt() > 8000)
    m.attr("f");
}

void reported_and_given_up(Module &m) {
  try {
    m.attr("gone");
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: small.yaml has no attribute 'gone'
  } catch (const std::exception &error) {
    std::cerr << error.what();
  }
}

void only_reported(Module &m) {
  try {
    m.attr("g");
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: small.yaml has no attribute 'g'
    // CHECK: note: a handler reports the exception, but does not recover from it
  } catch (const std::exception &error) {
    std::cerr << error.what();
  }
  m.eval();
}

int64_t recovered(Module &m) {
  try {
    return m.attr("h").toInt();
  } catch (const std::exception &error) {
    std::cerr << error.what();
    return 16000;
  }
}

void for_other_callers(Module &m, bool extra) {
  if (extra)
    m.attr("i");
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: small.yaml has no attribute 'i'
    // CHECK: note: no caller in sight takes this branch, but others can
}
static void for_this_file(Module &m, bool extra) {
  if (extra)
    m.attr("j");
}
void the_one_caller(Module &m) {
  for_other_callers(m, false);
  for_this_file(m, false);
}

void size_asserted(Module &m, Tensor x) {
  auto result = m.forward({x}).toTuple();
  TORCH_CHECK(result->elements().size() == 3);
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: 'forward' of small.yaml has 2 elements
}

template <int Depth> static void descend(Module &m) {
  if constexpr (Depth == 0)
    m.attr("k");
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: error: small.yaml has no attribute 'k'
  else
    descend<Depth - 1>(m);
}
void far_below(Module &m) { descend<40>(m); }
