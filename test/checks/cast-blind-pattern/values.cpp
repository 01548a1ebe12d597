// Nodes and operators are followed as values.
// RUN: check-both-ways %s %{flags} | %{expect}
#include <torch/csrc/jit/ir/ir.h>

namespace torch::jit {

static bool is_fed_by(Node *node, Symbol kind) {
  return node->input(0)->node()->kind() == kind;
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this match for a producer that is aten::bmm
}
bool operator_as_an_argument(Node *node) {
  return node->kind() == aten::softmax && is_fed_by(node, aten::bmm);
}

bool from_a_list(Node *node) {
  if (node->kind() != aten::sum)
    return false;
  for (Symbol kind : {aten::t, aten::mv})
    if (kind != node->input(0)->node()->kind())
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: this match for a producer that is aten::mv
      return false;
  return true;
}

// The two tests are on different paths, or of one node.
bool apart(Node *node, bool own) {
  if (own)
    return node->kind() == aten::softmax;
  return node->input(0)->node()->kind() == aten::mm;
}
bool one_node(Node *node) {
  return node->input(0)->node()->kind() == aten::mm || node->input(0)->node()->kind() == aten::bmm;
}

static bool is_cast(Node *node) {
  switch (node->kind()) {
  case aten::to:
    return true;
  }
  return false;
}
bool casts_in_a_switch(Node *node) {
  Node *producer = node->input(0)->node();
  while (is_cast(producer))
    producer = producer->input(0)->node();
  return node->kind() == aten::softmax && producer->kind() == aten::mm;
}

} // namespace torch::jit
