// RUN: check-both-ways %s %{flags} | %{expect}
#include <torch/csrc/jit/ir/ir.h>

#include <unordered_set>

namespace torch::jit {

bool towards_users(Node *node) {
  if (node->kind() != aten::linear)
    return false;
  for (const Use &use : node->output()->uses())
    if (use.user->kind() != aten::softmax)
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this match for a user that is aten::softmax fails under autocast
    // CHECK: note: the other node is matched here, as aten::linear
      return false;
  return true;
}

int with_a_switch(Node *node) {
  switch (node->kind()) {
  case aten::sum:
    switch (node->inputs().at(0)->node()->kind()) {
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this match for a producer that is aten::mm
    case aten::mm:
      return 1;
    }
  }
  return 0;
}

static bool is_matmul(Value *value) {
  return value->node()->matches("aten::matmul(Tensor self, Tensor other) -> Tensor");
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this match for a producer that is aten::matmul
}
bool in_a_helper(Node *node) {
  return node->kind() == Symbol::fromQualString("aten::log_softmax") && is_matmul(node->input(0));
}

void creating_a_cast_is_not_handling_one(Node *node, Graph &graph) {
  if (node->kind() == c10::onnx::Softmax && node->input()->node()->kind() == c10::onnx::Gemm)
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}}onnx::Cast between
    graph.create(c10::onnx::Cast);
}

static const std::unordered_set<Symbol> Casts{aten::to, aten::type_as};
bool casts_in_a_table(Node *node) {
  Node *producer = node->input(0)->node();
  if (Casts.count(producer->kind()))
    producer = producer->input(0)->node();
  return node->kind() == aten::softmax && producer->kind() == aten::mm;
}

bool not_patterns(Node *node, Node *other) {
  return node->kind() == aten::mm && other->kind() == aten::softmax &&
         node->input(0)->node()->kind() == aten::t;
}
bool no_other_node(Node *node) { return node->input(0)->node()->kind() == aten::mm; }

} // namespace torch::jit
