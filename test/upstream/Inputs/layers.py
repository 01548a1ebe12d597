"""layers.py INCLUDE_FOLDER: prints cases that look names up in each layer there.

Nothing here says which names a layer has: libtorch does, by running the cases.
"""

import re
import sys
from pathlib import Path

ONE = "torch::ones(2)"
STACKED = [".num_layers(2)", ".bidirectional(true)", ".bias(false)"]
RECURRENT = "weight_ih_l0 bias_hh_l0 weight_hh_l1 weight_ih_l0_reverse weight_hr_l0"
ATTENTION = "in_proj_weight q_proj_weight in_proj_bias bias_k out_proj.weight out_proj.bias"
NORMS = "weight bias +running_mean +num_batches_tracked"
# For the layers that match: arguments, other options, and names. "+" marks a buffer.
FAMILIES = {
    "Linear": ("2, 2", [".bias(false)"], "weight bias"),
    "Bilinear|Conv(Transpose)?.d": ("2, 2, 2", [".bias(false)"], "weight bias"),
    "LayerNorm": ("{2}", [".elementwise_affine(false)"], "weight bias"),
    "GroupNorm": ("1, 2", [".affine(false)"], "weight bias"),
    "BatchNorm.d": ("2", [".affine(false)", ".track_running_stats(false)"], NORMS),
    "InstanceNorm.d": ("2", [".affine(true)", ".track_running_stats(true)"], NORMS),
    "Embedding(Bag)?": ("2, 2", [], "weight bias"),
    "RNN|GRU": ("2, 2", STACKED, RECURRENT),
    "LSTM": ("2, 2", [*STACKED, ".proj_size(1)"], RECURRENT),
    ".*Cell": ("2, 2", [".bias(false)"], "weight_ih weight_hh bias_ih bias_hh"),
    "MultiheadAttention": (
        "2, 1",
        [".kdim(4)", ".vdim(2)", ".bias(false)", ".add_bias_kv(true)"],
        ATTENTION,
    ),
    "Transformer..coderLayer": (
        "2, 1",
        [],
        "self_attn.in_proj_weight multihead_attn.out_proj.bias linear2.bias norm3.weight",
    ),
    "BCEWithLogitsLoss": ("", [f".weight({ONE})", f".pos_weight({ONE})"], "+weight +pos_weight"),
    "(NLL|CrossEntropy|BCE|MultiMargin|MultiLabelSoftMargin)Loss": (
        "",
        [f".weight({ONE})", ".weight(torch::Tensor())"],
        "weight +weight",
    ),
    "FractionalMaxPool.d": (
        "2).output_size(torch::ExpandingArray<RANK>(1)",
        [f"._random_samples({ONE})"],
        "+_random_samples",
    ),
}
# Layers that are made without options, and their arguments.
PLAIN = {
    ".*Pool.d|.*Unpool.d|(Ref|Rep|Zero).*Pad.d|Pixel.*|Softm(ax|in)|LogSoftmax": "2",
    "Unfold|LocalResponseNorm|CrossMapLRN2d": "2",
    "LPPool.d|ConstantPad.d|Fold|Threshold": "2, 2",
    "Unflatten": "0, std::vector<int64_t>{1}",
    "Functional": "torch::relu",
    # These register more names than are known.
    "Transformer": "TransformerOptions(2, 1, 1, 1)",
    "TransformerEncoder": "TransformerEncoderLayer(2, 1), 1",
    "TransformerDecoder": "TransformerDecoderLayer(2, 1), 1",
    "AdaptiveLogSoftmaxWithLoss": "4, 4, std::vector<int64_t>{2}",
}
OPEN = "Transformer(..coder)?|AdaptiveLogSoftmaxWithLoss|ParameterList"


def last_match(table, layer, default):
    return ([default] + [row for key, row in table.items() if re.fullmatch(key, layer)])[-1]


def lookups(layer):
    family = last_match(FAMILIES, layer, None)
    if not family:
        made = f"{layer}({last_match(PLAIN, layer, '')})"
        return [(made, "weight"), (made, "+weight")]
    arguments, others, names = family
    arguments = arguments.replace("RANK", layer[-2])
    return [
        (f"{layer}({layer}Options({arguments}){option})", name)
        for option in ["", *others]
        for name in names.split()
    ]


headers = Path(sys.argv[1], "torch/csrc/api/include/torch/nn/modules").rglob("*.h")
text = "".join(header.read_text() for header in headers)
print('#include <torch/torch.h>\n#include "case.h"\nusing namespace torch::nn;')
for layer in sorted(re.findall(r"^TORCH_MODULE\((\w+)\)", text, re.MULTILINE)):
    for index, (made, name) in enumerate(lookups(layer)):
        kind = "buffers" if name.startswith("+") else "parameters"
        case = f"{layer}{'Unproved' if re.fullmatch(OPEN, layer) else '_'}{index}"
        print(f'CASE({case}) {{ {made}->named_{kind}()["{name.lstrip("+")}"]; }}')
