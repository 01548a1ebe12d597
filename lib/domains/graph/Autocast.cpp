#include "lib/domains/graph/Autocast.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace torch_tidy {

static bool isListed(StringRef Operator, StringRef Aten, StringRef Onnx) {
  auto [Namespace, Name] = Operator.split("::");
  return (Namespace == "aten" && is_contained(split(Aten, ' '), Name)) ||
         (Namespace == "onnx" && is_contained(split(Onnx, ' '), Name));
}

bool isCast(StringRef Operator) {
  return isListed(Operator,
                  "to _to_copy type_as _autocast_to_reduced_precision "
                  "_autocast_to_full_precision",
                  "Cast CastLike");
}

bool isAutocast(StringRef Operator) {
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

} // namespace torch_tidy
