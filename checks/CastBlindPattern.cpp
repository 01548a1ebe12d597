#include "checks/support/CheckContext.h"
#include "checks/support/Provenance.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

static bool isListed(StringRef Operator, StringRef Aten, StringRef Onnx) {
  auto [Namespace, Name] = Operator.split("::");
  return (Namespace == "aten" && is_contained(split(Aten, ' '), Name)) ||
         (Namespace == "onnx" && is_contained(split(Onnx, ' '), Name));
}

static bool isCast(StringRef Operator) {
  return isListed(Operator,
                  "to _to_copy type_as _autocast_to_reduced_precision "
                  "_autocast_to_full_precision",
                  "Cast CastLike");
}

/// The operators that autocast has a policy for, and their ONNX forms.
static bool isAutocast(StringRef Operator) {
  return isListed(
      Operator,
      "_convolution convolution conv1d conv2d conv3d conv_tbc conv_transpose1d "
      "conv_transpose2d conv_transpose3d cudnn_convolution prelu addmm addmv "
      "addr matmul einsum mm mv linear addbmm baddbmm bmm chain_matmul "
      "linalg_multi_dot lstm_cell gru_cell scaled_dot_product_attention acos "
      "asin cosh erfinv exp expm1 log log10 log2 log1p reciprocal rsqrt sinh "
      "tan pow softplus layer_norm native_layer_norm group_norm frobenius_norm "
      "nuclear_norm cosine_similarity poisson_nll_loss cosine_embedding_loss "
      "nll_loss nll_loss2d hinge_embedding_loss kl_div l1_loss smooth_l1_loss "
      "huber_loss mse_loss margin_ranking_loss multilabel_margin_loss "
      "soft_margin_loss triplet_margin_loss multi_margin_loss "
      "binary_cross_entropy_with_logits dist pdist cdist renorm logsumexp prod "
      "softmax log_softmax cumprod cumsum sum norm addcdiv addcmul atan2 "
      "bilinear cross dot grid_sampler tensordot",
      "Conv ConvTranspose MatMul Gemm Einsum PRelu Acos Asin Cosh Exp Log "
      "Reciprocal Sinh Tan Pow Softplus LayerNormalization Softmax LogSoftmax "
      "NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss ReduceSum ReduceProd "
      "ReduceLogSumExp CumSum");
}

static bool handlesCasts(const Project &Code, const Function &Pass) {
  auto NamesCast = [](const Function *F) {
    return any_of(F->events(Event::OperatorNamed),
                  [](const Event &Named) { return isCast(Named.Text.text()); });
  };
  return any_of(Code.withHelpers(Pass), [&](const Function *F) {
    // The casts may be listed in a global.
    return NamesCast(F) || any_of(F->Values, [&](const Value &Term) {
             return Term.Is == Op::Stored &&
                    any_of(Code.definitions(Term.Text), NamesCast);
           });
  });
}

namespace {

/// A neighbour of a node that a pass has in hand.
struct Neighbour {
  bool IsProducer;
  const Frame *Where; ///< In which the edge is crossed.
};

} // namespace

static std::optional<Neighbour> asNeighbour(const Project &Code, ValueId Node,
                                            const Frame &Start) {
  std::optional<Neighbour> Found;
  // The step nearest to the value, if it is the one wanted.
  auto FirstStep = [&](ValueId Id, const Frame &From, auto Accept) {
    return traceBack(Code, Id, From,
                     [&](const Value &Term, const Frame &Where) {
                       if (Term.Is != Op::GraphStep)
                         return Trace::Continue;
                       return Accept(Term, Where) ? Trace::Found : Trace::Stop;
                     });
  };
  FirstStep(Node, Start, [&](const Value &Step, const Frame &Where) {
    if (Step.Text.text() == "user")
      Found = {false, &Where};
    else if (Step.Text.text() == "producer")
      FirstStep(Step.A, Where, [&](const Value &Edge, const Frame &Outer) {
        if (Edge.Text.text() == "input")
          Found = {true, &Outer};
        return Found.has_value();
      });
    return Found.has_value();
  });
  return Found;
}

/// The test of the other node that makes \p Test part of a pattern.
static const Event *findPartner(In<Event> Test, const Frame &Where) {
  const Event *Partner = nullptr;
  for (const Event &Other : Test.F->events(Event::KindTest))
    if (Other.Subject != Test->Subject &&
        (Test.F->precedes(Other.At, Test->At) ||
         (!Partner && Test.F->precedes(Test->At, Other.At))))
      Partner = &Other;
  for (const Frame *Inner = &Where; !Partner && Inner->Via;
       Inner = Inner->Caller)
    for (const Event &Other : Inner->Caller->F.events(Event::KindTest))
      if (Inner->Caller->F.precedes(Other.At, Inner->Via->At))
        Partner = &Other;
  return Partner;
}

void checks::castBlindPattern(CheckContext &Context) {
  const Project &Code = Context.Code;
  for (In<Event> Test : Code.events(Event::KindTest)) {
    if (!isAutocast(Test->Text.text()))
      continue;
    for (const Frame *Where : Code.contexts(*Test.F)) {
      std::optional<Neighbour> Node = asNeighbour(Code, Test->Subject, *Where);
      const Event *Partner = Node ? findPartner(Test, *Where) : nullptr;
      if (!Partner || handlesCasts(Code, *Test.F) ||
          handlesCasts(Code, Node->Where->F))
        continue;
      StringRef Cast = Test->Text.text().starts_with("onnx::")
                           ? "onnx::Cast"
                           : "aten::to or another cast";
      Context
          .report(*Test.F, Test->At,
                  text("this match for a {0} that is {1} fails under autocast, "
                       "which can put {2} between the two nodes",
                       Node->IsProducer ? "producer" : "user", Test->Text,
                       Cast))
          .note(Partner->At.Where,
                text("the other node is matched here, as {0}", Partner->Text))
          .note(
              "step over casts on the way to it, and re-create the cast round "
              "the node that replaces the two");
      break;
    }
  }
}

} // namespace torch_tidy
