#include "lib/domains/graph/Graph.h"

namespace torch_tidy {

std::vector<KindTest> kindTestsOf(const Value &Left, const Value &Right) {
  std::vector<KindTest> Tests;
  auto Add = [&](const Datum &Kind, const Datum &Operator) {
    if (Kind.is<KindOfNode>() && Operator.is<OperatorName>())
      Tests.push_back(
          {*Kind.as<KindOfNode>(), Operator.as<OperatorName>()->Name});
  };
  for (const Alternative &A : Left)
    for (const Alternative &B : Right) {
      Add(A.Is, B.Is);
      Add(B.Is, A.Is);
    }
  return Tests;
}

} // namespace torch_tidy
