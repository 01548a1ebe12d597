"""Steps that call layers and losses: as torch::x, as F::x and as modules."""

import math

from draft import FLOATING, braces, step

RANKED = range(1, 6)


def apply(p, name, arguments="", shape=None, weights=False):
    p.give(p.function(p.layer(name, arguments, weights)), shape)


def qualified(name):
    return name if "::" in name else f"torch::{name}"


def options_of(name):
    """F::MaxPool2dFuncOptions for F::max_pool2d, nn::MaxPool2dOptions for nn::MaxPool2d."""
    if name.startswith("nn::"):
        return f"{name}Options"
    return "F::" + "".join(word.capitalize() for word in name[3:].split("_")) + "FuncOptions"


def spatial(names):
    """Enrolls each name's 1d, 2d and 3d forms, which take a batch or one sample."""

    def enroll(write):
        for count in (1, 2, 3):
            forms = " ".join(f"{name}{count}d" for name in names.split())
            step(forms, (count + 2,) * 4 + (count + 1,), FLOATING)(write)
        return write

    return enroll


def extent(p, count):
    """Batch, channels and spatial sizes, made up where the tensor lacks them."""
    shape = [2] * (count + 1 - p.rank) + p.shape
    return shape[: -count - 1], shape[-count - 1], shape[-count:]


def each(p, values):
    return (
        values[0] if len(set(values)) == 1 and (len(values) == 1 or p.chance()) else braces(values)
    )


@step("gelu silu mish elu selu celu leaky_relu softplus log_sigmoid", dtypes=FLOATING)
@step("hardsigmoid hardswish hardtanh relu6", dtypes=FLOATING)
@step("gelu_ silu_ mish_ elu_ selu_ celu_ leaky_relu_ hardtanh_ relu6_", dtypes=FLOATING)
@step("hardsigmoid_ hardswish_", dtypes=FLOATING)
@step("F::relu F::gelu F::silu F::elu F::leaky_relu F::softplus F::dropout", dtypes=FLOATING)
@step("F::dropout2d", (4,), FLOATING)
@step("F::dropout3d", (4, 5), FLOATING)
@step("F::normalize", range(2, 6), FLOATING)
def activation(p, name):
    p.give(p.function(qualified(name)))


@step("dropout dropout_ alpha_dropout alpha_dropout_", dtypes=FLOATING)
@step("feature_dropout feature_dropout_", range(2, 6), FLOATING)
def dropout(p, name):
    p.give(p.function(qualified(name), 0.5, p.pick("true", "false")))


@step("nn::Identity nn::Tanh nn::Sigmoid")
@step("nn::ReLU nn::GELU nn::SiLU nn::Mish nn::ELU nn::SELU nn::CELU", dtypes=FLOATING)
@step("nn::LeakyReLU nn::Softplus nn::LogSigmoid nn::ReLU6 nn::Hardtanh", dtypes=FLOATING)
@step("nn::Dropout nn::AlphaDropout", dtypes=FLOATING)
@step("nn::FeatureAlphaDropout", range(2, 6), FLOATING)
def plain(p, name):
    apply(p, name, 0.25 if name == "nn::Dropout" else "")
    if name != "nn::Identity":
        p.dtype = p.floating


@step("F::softmax F::log_softmax nn::Softmax nn::LogSoftmax", dtypes=FLOATING)
def softmax(p, name):
    dim = p.dim(p.axis())
    options = p.pick(dim, f"{options_of(name)}({dim})")
    if name.startswith("nn::"):
        apply(p, name, options)
    else:
        p.give(p.function(name, options))


@step("nn::Flatten", range(2, 6))
def flatten(p, name):
    first = p.pick(1, p.axis())
    options = "" if first == 1 else f"nn::FlattenOptions().start_dim({p.dim(first)})"
    apply(p, name, options, [*p.shape[:first], math.prod(p.shape[first:])])


@step("linear F::linear nn::Linear", RANKED, FLOATING)
def linear(p, name):
    inputs, outputs = (p.shape or [1])[-1], p.small()
    shape = [*p.shape[:-1], outputs]
    if name == "nn::Linear":
        sizes = f"{p.size(inputs)}, {outputs}"
        apply(p, name, p.pick(sizes, sizes, f"nn::LinearOptions({sizes}).bias(false)"), shape, True)
    else:
        bias = [p.tensor([outputs])] if p.chance() else []
        p.give(p.function(qualified(name), p.tensor([outputs, inputs]), *bias), shape)


@step("embedding F::embedding nn::Embedding", range(5), ("Long", "Int"))
def embedding(p, name):
    rows, width, indices = p.small(), p.small(), f"torch::zeros_like({p.t})"
    if name == "nn::Embedding":
        value = f"{p.layer(name, f'{rows}, {width}')}({indices})"
    else:
        operands = [p.tensor([rows, width], p.default), indices]
        value = f"{qualified(name)}({', '.join(operands[:: 1 if name == 'embedding' else -1])})"
    p.give(value, [*p.shape, width], p.default)


@spatial("conv F::conv nn::Conv conv_transpose F::conv_transpose nn::ConvTranspose")
@step("_convolution", (4,), FLOATING)
def convolve(p, name):
    count = 2 if name == "_convolution" else int(name[-2])
    transposed = "ranspose" in name or (name == "_convolution" and p.chance(0.3))
    batch, channels, sizes = extent(p, count)
    groups = p.pick(1, 1, 1, channels)
    outputs = groups * p.pick(1, 2, 3)
    stride, padding, dilation = p.pick(1, 1, 2), p.pick(0, 0, 1), p.pick(1, 1, 1, 2)
    extra = p.rng.randrange(stride) if transposed else 0
    if transposed:
        kernel = [p.pick(2, 3) + padding] * count
        result = [
            (size - 1) * stride - 2 * padding + dilation * (kernel[0] - 1) + extra + 1
            for size in sizes
        ]
        weight = [channels, outputs // groups]
    else:
        room = [(size + 2 * padding - 1) // dilation + 1 for size in sizes]
        kernel = [p.rng.randint(1, min(3, most)) for most in room]
        if p.chance():
            kernel = [min(kernel)] * count
        kernel[-1] = p.within(kernel[-1], room[-1])
        result = [
            (size + 2 * padding - dilation * (width - 1) - 1) // stride + 1
            for size, width in zip(sizes, kernel)
        ]
        weight = [outputs, channels // groups]
    shape = [*batch, outputs, *result]
    settings = "".join(
        f".{option}({value})"
        for option, value, usual in (
            ("stride", stride, 1),
            ("padding", padding, 0),
            ("dilation", dilation, 1),
            ("output_padding", extra, 0),
            ("groups", groups, 1),
        )
        if value != usual
    )
    if name.startswith("nn::"):
        given = f"{channels + groups * p.slips()}, {outputs}, {each(p, kernel)}"
        if settings or "{" in given:
            given = f"{name}Options({given}){settings}"
        apply(p, name, given, shape, True)
        return
    weights = p.tensor(weight + kernel)
    bias = p.tensor([outputs]) if p.chance() else "{}"
    if name.startswith("F::"):
        rest = [options_of(name) + "()" + settings + (f".bias({bias})" if bias != "{}" else "")]
    elif name == "_convolution":
        rest = [bias, *(braces([value] * 2) for value in (stride, padding, dilation))]
        rest += [str(transposed).lower(), braces([extra] * 2), groups, "false, false, true, true"]
    elif transposed:
        rest = [bias, stride, padding, extra, groups, dilation]
    else:
        # A literal 0 would suit the overload that takes "same" or "valid" as well.
        rest = [bias, stride, each(p, [padding or "int64_t(0)"] * count), dilation, groups]
    p.give(
        p.function(
            qualified(name), weights, *(rest if settings or bias != "{}" or name[0] == "_" else [])
        ),
        shape,
    )


@spatial("max_pool F::max_pool nn::MaxPool avg_pool F::avg_pool nn::AvgPool")
def pool(p, name):
    count = int(name[-2])
    batch, channels, sizes = extent(p, count)
    kernel = p.within(p.rng.randint(1, min(3, *sizes)), min(sizes))
    usual = p.chance(0.4)
    stride = kernel if usual else p.pick(1, 2)
    padding = 0 if usual else p.rng.randint(0, min(1, kernel // 2))
    ceil = not usual and p.chance(0.3)
    shape = [*batch, channels]
    for size in sizes:
        length = (size + 2 * padding - kernel + ceil * (stride - 1)) // stride + 1
        shape.append(length - (ceil and (length - 1) * stride >= size + padding))
    window = each(p, [kernel] * count)
    if "::" not in name:
        rest = [stride, padding, *[1] * ("max" in name), str(ceil).lower()]
        p.give(p.function(qualified(name), window, *([] if usual else rest)), shape)
        return
    options = f"{options_of(name)}({window})"
    if not usual:
        options += f".stride({stride}).padding({padding})" + ".ceil_mode(true)" * ceil
    if name.startswith("nn::"):
        apply(p, name, kernel if usual and p.chance() else options, shape)
    else:
        p.give(p.function(name, options), shape)


@spatial("adaptive_avg_pool F::adaptive_avg_pool nn::AdaptiveAvgPool")
@spatial("adaptive_max_pool F::adaptive_max_pool nn::AdaptiveMaxPool")
def pool_to(p, name):
    count = int(name[-2])
    batch, channels, _ = extent(p, count)
    sizes = [p.pick(1, 2, 3) for _ in range(count)]
    shape = [*batch, channels, *sizes]
    if name.startswith("nn::"):
        apply(p, name, f"{name}Options({each(p, sizes)})", shape)
    elif name.startswith("F::"):
        p.give(p.function(name, f"{options_of(name)}({each(p, sizes)})"), shape)
    elif "max" in name:
        which = p.pick(0, 1)
        value = f"std::get<{which}>({p.function(qualified(name), braces(sizes))})"
        p.give(value, shape, "Long" if which else "")
    else:
        p.give(p.function(qualified(name), braces(sizes)), shape)


def channels_of(p):
    return p.shape[1] if p.rank > 1 else 2


def has_batch(p):
    return p.count > channels_of(p)


def has_area(p):
    return math.prod(p.shape[2:]) > 1


@step("nn::BatchNorm1d", (2, 3), FLOATING, has_batch)
@step("nn::BatchNorm2d", (4,), FLOATING, has_batch)
@step("nn::BatchNorm3d", (5,), FLOATING, has_batch)
@step("nn::InstanceNorm1d", (3,), FLOATING, has_area)
@step("nn::InstanceNorm2d", (4,), FLOATING, has_area)
@step("nn::InstanceNorm3d", (5,), FLOATING, has_area)
def norm_layer(p, name):
    channels = p.size(channels_of(p))
    settings = p.pick(
        "", "", ".affine(true)", ".affine(false)", ".affine(false).track_running_stats(false)"
    )
    apply(p, name, f"{name}Options({channels}){settings}" if settings else channels, None, True)


@step("batch_norm F::batch_norm", range(2, 6), FLOATING, has_batch)
@step("instance_norm F::instance_norm", range(3, 6), FLOATING, has_area)
def norm(p, name):
    def pair():
        return [p.tensor([channels_of(p)]) for _ in range(2)]

    if name == "F::batch_norm":
        p.give(p.function(name, *pair()))
        return
    if name == "F::instance_norm":
        p.give(p.function(name))
        return
    affine = pair() if p.chance() else ["{}", "{}"]
    statistics = [*pair(), "false"] if name == "batch_norm" else ["{}", "{}", "true"]
    p.give(p.function(qualified(name), *affine, *statistics, "0.1, 1e-5, false"))


@step("group_norm F::group_norm nn::GroupNorm", range(2, 6), FLOATING, has_batch)
def group_norm(p, name):
    channels = channels_of(p)
    groups = p.pick(*(size for size in range(1, channels + 1) if channels % size == 0))
    if name == "nn::GroupNorm":
        apply(p, name, f"{groups}, {channels + groups * p.slips()}", None, True)
    elif name == "F::group_norm":
        p.give(p.function(name, f"{options_of(name)}({p.size(groups)})"))
    else:
        affine = [p.tensor([channels]) for _ in range(p.pick(0, 2))]
        p.give(p.function(qualified(name), p.size(groups), *affine))


@step("layer_norm F::layer_norm nn::LayerNorm", RANKED, FLOATING)
def layer_norm(p, name):
    tail = p.shape[-p.pick(1, 1, 2) :] or [2]
    sizes = braces(p.sizes(tail) or [7])
    if name == "nn::LayerNorm":
        apply(
            p, name, p.pick(f"{name}Options({sizes})", f"std::vector<int64_t>{sizes}"), None, True
        )
    elif name == "F::layer_norm":
        p.give(p.function(name, f"{options_of(name)}({sizes})"))
    else:
        p.give(p.function(qualified(name), sizes, *(p.tensor(tail) for _ in range(p.pick(0, 2)))))


@step("F::interpolate nn::Upsample", (3, 4, 4, 5), FLOATING)
def interpolate(p, name):
    count = max(p.rank - 2, 1)
    if p.chance():
        sizes = [p.small() for _ in range(count)]
        setting = f".size(std::vector<int64_t>{braces(p.sizes(sizes) or [2, 2])})"
    else:
        sizes = [size * 2 for size in p.shape[2:]]
        setting = f".scale_factor(std::vector<double>{braces([2] * p.size(count))})"
    mode = p.pick("Nearest", ("Linear", "Bilinear", "Trilinear")[(p.size(count) - 1) % 3])
    options = f"{options_of(name)}(){setting}.mode(torch::k{mode})"
    if name == "nn::Upsample":
        apply(p, name, options, p.shape[:2] + sizes)
    else:
        p.give(p.function(name, options), p.shape[:2] + sizes)


@step("nn::RNN nn::LSTM nn::GRU", (3,), FLOATING)
def recur(p, name):
    first, second, inputs = ([2] * 3 + p.shape)[-3:]
    hidden, depth = p.small(), p.pick(1, 1, 2)
    batch_first, ways = p.chance(0.4), p.pick(1, 1, 2)
    settings = ".num_layers(2)" * (depth - 1) + ".batch_first(true)" * batch_first
    settings += ".bidirectional(true)" * (ways - 1)
    sizes = f"{p.size(inputs)}, {hidden}"
    layer = p.layer(name, f"{name}Options({sizes}){settings}" if settings else sizes, True)
    state, given = [depth * ways, first if batch_first else second, hidden], []
    if p.chance(0.3):
        given = [p.tensor(state)]
        if name == "nn::LSTM":
            given = [f"std::make_tuple({given[0]}, {p.tensor(state)})"]
    value = p.function(layer, *given)
    if p.chance(0.7):
        p.give(f"std::get<0>({value})", [first, second, hidden * ways])
    else:
        value = f"std::get<1>({value})"
        p.give(f"std::get<0>({value})" if name == "nn::LSTM" else value, state)
    p.contiguous = False


def loss(p, name, operands, unreduced):
    reduction = p.pick("", "", "None", "Sum", "Mean")
    shape = unreduced if reduction == "None" else []
    if "::" not in name:
        rest = ["{}"] * ("entropy" in name or "nll" in name) + [f"at::Reduction::{reduction}"]
        p.give(f"torch::{name}({', '.join(operands + rest * bool(reduction))})", shape)
        return
    options = options_of(name).replace("Mse", "MSE").replace("Nll", "NLL")
    options = reduction and f"{options}().reduction(torch::k{reduction})"
    if name.startswith("nn::"):
        p.give(f"{p.layer(name, options)}({', '.join(operands)})", shape)
    else:
        p.give(f"{name}({', '.join(operands + [options] * bool(options))})", shape)


@step("nll_loss", (2,), FLOATING)
@step("cross_entropy_loss F::cross_entropy nn::CrossEntropyLoss", (2, 2, 2, 3, 4), FLOATING)
@step("F::nll_loss nn::NLLLoss", (2, 2, 2, 3, 4), FLOATING)
def classify(p, name):
    shape = p.shape[:1] + p.shape[2:]
    if "ntropy" in name and p.chance(0.2):
        target = p.tensor(p.shape, fill="zeros")
    else:
        target = p.tensor(shape, "Long", "zeros")
    loss(p, name, [p.t, target], shape)


@step("mse_loss l1_loss smooth_l1_loss huber_loss F::mse_loss F::l1_loss", dtypes=FLOATING)
@step("nn::MSELoss nn::L1Loss nn::SmoothL1Loss nn::HuberLoss", dtypes=FLOATING)
@step("F::binary_cross_entropy_with_logits nn::BCEWithLogitsLoss", dtypes=FLOATING)
def distance(p, name):
    loss(p, name, [p.t, p.tensor(p.shape)], p.shape)


@step("binary_cross_entropy F::binary_cross_entropy nn::BCELoss", dtypes=FLOATING)
def binary(p, name):
    # Of ones, as a value outside 0..1 throws.
    loss(p, name, [f"torch::ones_like({p.t})", p.tensor(p.shape)], p.shape)


def stack_of_layers(p):
    """Layers that fit one after another, as types and arguments, and the sizes they give."""
    hidden, outputs = p.small(), p.small()
    if p.rank == 4 and p.chance(0.7):
        batch, channels, height, width = p.shape
        layers = [("Conv2d", f"{p.size(channels)}, {hidden}, 1"), ("ReLU", "")]
        if batch * height * width > 1 and p.chance():
            layers.append(("BatchNorm2d", p.size(hidden)))
        layers += [("Flatten", ""), ("Linear", f"{p.size(hidden * height * width)}, {outputs}")]
        return layers, [batch, outputs]
    layers = [("Linear", f"{p.size((p.shape or [1])[-1])}, {hidden}"), (p.pick("ReLU", "Tanh"), "")]
    return [*layers, ("Linear", f"{p.size(hidden)}, {outputs}")], [*p.shape[:-1], outputs]


@step("nn::Sequential nn::Sequential nn::Sequential", (1, 2, 2, 3, 4, 4), FLOATING)
def sequential(p, _):
    layers, shape = stack_of_layers(p)
    made, module = [f"nn::{kind}({given})" for kind, given in layers], p.fresh("m")
    if p.chance():
        p.say(f"nn::Sequential {module}{braces(made)}")
    else:
        p.say(f"nn::Sequential {module}")
        for layer in made:
            p.say(f"{module}->push_back({layer})")
    p.convert(f"{module}->")
    p.give(p.function(f"{module}->forward"), shape)


@step("forward forward forward", (1, 2, 2, 3, 4, 4), FLOATING)
def own_module(p, _):
    layers, shape = stack_of_layers(p)
    module = p.fresh("m")
    net = f"Net{p.number}{module}"
    members, made, body = [], [], []
    for at, (kind, given) in enumerate(layers):
        if given == "":
            body.append(
                "x = x.flatten(1);" if kind == "Flatten" else f"x = torch::{kind.lower()}(x);"
            )
        else:
            members.append(f"nn::{kind} l{at}{{nullptr}};")
            made.append(f'l{at} = register_module("l{at}", nn::{kind}({given}));')
            body.append(f"x = l{at}{p.pick('', '->forward')}(x);")
    p.types += [
        f"struct {net}Impl : nn::Module {{",
        *(f"  {line}" for line in members),
        f"  {net}Impl() {{",
        *(f"    {line}" for line in made),
        "  }",
        "  torch::Tensor forward(torch::Tensor x) {",
        *(f"    {line}" for line in body),
        "    return x;",
        "  }",
        "};",
    ]
    held = p.chance()
    p.types += [f"TORCH_MODULE({net});"] * held
    p.say(f"{net}{'' if held else 'Impl'} {module}")
    module += "->" if held else "."
    p.convert(module)
    p.give(p.function(f"{module}forward"), shape)
