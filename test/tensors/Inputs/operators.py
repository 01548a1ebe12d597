"""Steps that call factories and tensor operators. `p` is the program's draft."""

import math

from draft import (
    COMMON,
    CPP,
    FLOATING,
    INTEGERS,
    NUMBERS,
    braces,
    promote,
    source,
    step,
)

RANKED = range(1, 6)
MATRICES = range(2, 6)


@source("zeros ones empty rand randn")
def filled(p, name):
    if name.startswith("rand"):
        p.dtype = p.floating
    p.give(f"torch::{name}({braces(p.shape)}{p.options(p.dtype)})")


@source("full scalar_tensor")
def full(p, name):
    fill, dtype = p.pick(("1", "Long"), ("0.5", p.default), ("2.f", p.default), ("true", "Bool"))
    options = p.pick("", f", torch::k{p.dtype}")
    if name == "full":
        p.give(f"torch::full({braces(p.shape)}, {fill}{options})", None, "" if options else dtype)
    else:
        p.give(f"torch::{name}({fill}{options})", [], "" if options else p.default)


@source("eye")
def eye(p, _):
    sizes = [p.small() for _ in range(p.pick(1, 2))]
    p.give(f"torch::eye({braces(sizes)[1:-1]}{p.options(p.dtype)})", (sizes * 2)[:2])


@source("linspace logspace")
def spaced(p, name):
    steps, options = p.small(), p.options(p.floating)
    base = ", 2.0" if name == "logspace" and (options or p.chance()) else ""
    p.give(f"torch::{name}(0, {p.pick(1, 2.5)}, {steps}{base}{options})", [steps], p.floating)


@source("randint")
def randint(p, _):
    options, dtype = p.pick(
        ("", "Long"), (", torch::kCPU", p.default), (f", torch::k{p.dtype}", p.dtype)
    )
    p.give(f"torch::randint({p.pick('2', '0, 2')}, {braces(p.shape)}{options})", None, dtype)


@source("randperm")
def randperm(p, _):
    size, dtype = p.small(), p.pick("", "", "Int", "Float")
    p.give(f"torch::randperm({size}{dtype and ', torch::k' + dtype})", [size], dtype or "Long")


@source("arange")
def arange(p, _):
    start, end, stride = p.pick(0, 1, 0.5), p.small() + 1, p.pick(1, 2, 0.5)
    given = p.pick([end], [start, end], [start, end, stride])
    start, stride = start if given[1:] else 0, stride if given[2:] else 1
    dtype = "Long" if all(isinstance(each, int) for each in given) else p.default
    options = ""
    if p.chance(0.3):
        dtype = p.pick("Float", "Double", "Int" if dtype == "Long" else "Float")
        options = f", torch::k{dtype}"
    size = math.ceil((end - start) / stride)
    p.give(f"torch::arange({braces(given)[1:-1]}{options})", [size], dtype)


@source("tensor")
def literal(p, _):
    text, dtype = p.pick(("1", "Long"), ("0.5", p.default), ("2.f", p.default), ("true", "Bool"))
    if p.chance(0.15) and dtype != "Bool":
        size = p.small()
        p.give(
            f"at::tensor({braces([text] * size)})",
            [size],
            {"1": "Int", "0.5": "Double"}.get(text, "Float"),
        )
        return
    shape = [p.pick(1, 2, 3) for _ in range(p.pick(0, 1, 1, 2, 2, 3))]
    for size in reversed(shape):
        text = braces([text] * size)
    options = p.pick("", "", f", torch::k{p.dtype}")
    p.give(f"torch::tensor({text}{options})", shape, "" if options else dtype)


@source("from_blob")
def blob(p, _):
    # Wide enough for any dtype, as from_blob checks nothing.
    data = p.fresh("data")
    p.say(f"alignas(8) {CPP[p.dtype]} {data}[{p.count * 8}] = {{}}")
    shape = p.shape or [1]
    strides = [math.prod(shape[axis + 1 :]) for axis in range(len(shape))]
    rest = f", {braces(strides)}" if len(shape) > 1 and p.chance(0.3) else ""
    p.give(f"torch::from_blob({data}, {braces(shape)}{rest}{p.options(p.dtype)})", shape)


@step("zeros_like ones_like empty_like full_like")
@step("rand_like randn_like", dtypes=FLOATING)
def like(p, name):
    arguments, dtype = [1] * (name == "full_like"), ""
    if p.chance(0.3):
        dtype = p.like(p.pick("Float", "Double")) if "rand" in name else p.pick(*COMMON)
        arguments.append(f"torch::k{dtype}")
    p.give(p.function(f"torch::{name}", *arguments), None, dtype)


@step("new_zeros new_ones new_empty new_full")
def sibling(p, name):
    shape = [p.small() for _ in range(p.pick(1, 2, 3))]
    dtype = p.pick("", "", p.pick(*COMMON))
    rest = [1] * (name == "new_full") + [f"torch::k{dtype}"] * bool(dtype)
    p.give(p.method(name, braces(shape), *rest), shape, dtype)


@step("to toType type_as")
def convert(p, name):
    dtype = p.pick(*COMMON)
    target = f"torch::k{dtype}"
    other = f"torch::ones({{2}}, {target})"
    if name == "to":
        target = p.pick(target, target, f"torch::kCPU, {target}", other, f"{other}.options()")
    value = p.method(name, other if name == "type_as" else target)
    if p.chance(0.1):
        p.say(value)
    else:
        p.give(value, None, dtype)


@step("clone cpu contiguous detach alias data")
def same(p, name):
    p.give(p.method(name))
    p.contiguous |= name == "contiguous"


@step("copy_")
def copy(p, name):
    p.give(p.method(name, p.tensor(p.broadcastable(), p.pick(*COMMON))))


@step("view view_as", needs=lambda p: p.contiguous)
@step("reshape reshape_as")
def reshape(p, name):
    shape, rest = [], p.count
    for _ in range(p.pick(0, 1, 1, 2, 3)):
        shape.append(p.pick(*(size for size in range(1, rest + 1) if rest % size == 0)))
        rest //= shape[-1]
    shape.append(rest)
    if name.endswith("_as"):
        p.give(p.method(name, p.tensor(shape)), shape)
        return
    written = [str(size) for size in p.sizes(shape)]
    if written and p.chance(0.4):
        written[p.rng.randrange(len(written))] = "-1"
    if written and p.shape[:1] == shape[:1] and p.chance():
        written[0] = p.method("size", 0)
    p.give(p.method(name, braces(written)), shape)


@step("flatten")
def flatten(p, name):
    first, last = sorted((p.axis(), p.axis()))
    given = p.pick(0, 1, 1, 2)
    arguments = [p.dim(axis) for axis in (first, last)[:given]]
    first, end = first if given else 0, last + 1 if given == 2 else p.rank
    shape = [*p.shape[:first], math.prod(p.shape[first:end]), *p.shape[end:]]
    p.give(p.call(name, *arguments), shape)


@step("unsqueeze unsqueeze_", range(5))
def unsqueeze(p, name):
    axis, held = p.rng.randint(0, p.rank), p.t
    shared = name.endswith("_") and p.chance(0.3)
    if shared:
        p.t = p.fresh("handle")
        p.say(f"auto {p.t} = {held}")
    p.give(p.call(name, p.dim(axis, p.rank + 1)), [*p.shape[:axis], 1, *p.shape[axis:]])
    if shared:
        p.t = held


@step("squeeze squeeze_")
def squeeze(p, name):
    if p.chance(0.3):
        p.give(p.call(name), [size for size in p.shape if size != 1])
    else:
        axis = p.axis()
        shape = [size for at, size in enumerate(p.shape) if size != 1 or at != axis]
        p.give(p.call(name, p.dim(axis)), shape)


@step("permute", RANKED)
def permute(p, name):
    order = p.rng.sample(range(p.rank), p.rank)
    written = [p.dim(axis) for axis in order]
    if p.slips():
        written = p.pick([*order, p.rank], [axis for axis in order if axis != p.rank - 1])
    p.give(p.method(name, braces(written)), [p.shape[axis] for axis in order])
    p.contiguous = False


@step("transpose transpose_ swapaxes swapaxes_ swapdims swapdims_", RANKED)
def transpose(p, name):
    first, second, shape = p.axis(), p.axis(), p.shape[:]
    shape[first], shape[second] = shape[second], shape[first]
    p.give(p.call(name, p.dim(first), p.dim(second)), shape)
    p.contiguous = False


@step("t t_", (0, 1, 2, 2, 2))
def transpose_matrix(p, name):
    p.give(p.call(name), p.shape[::-1])
    p.contiguous = False


@step("expand expand_as", range(5))
def expand(p, name):
    shape = [p.small() if size == 1 else size for size in p.shape]
    lead = [p.small()] if p.chance() or not shape else []
    if name == "expand":
        kept = [-1 if old == new and p.chance(0.3) else new for old, new in zip(p.shape, shape)]
        p.give(p.method(name, braces(p.sizes(lead + kept))), lead + shape)
    else:
        p.give(p.method(name, p.tensor(lead + shape)), lead + shape)
    p.contiguous = p.writable = False


@step("repeat", range(5))
def repeat(p, name):
    shape = [1] * (p.chance(0.3) or not p.shape) + p.shape
    times = [p.pick(1, 1, 2) for _ in shape]
    written = times[1:] if p.slips() else times
    p.give(p.method(name, braces(written)), [a * b for a, b in zip(shape, times)])


@step("flip roll", RANKED)
def flip(p, name):
    p.give(p.call(name, *[1] * (name == "roll"), braces([p.dim(p.axis())])))


@step("tril tril_ triu triu_", MATRICES)
def triangle(p, name):
    p.give(p.call(name, *p.pick([], [1], [-1])))


def replaced(p, axis, *sizes):
    return [*p.shape[:axis], *sizes, *p.shape[axis + 1 :]]


def position(p, size):
    at = p.within(p.rng.randrange(size), size - 1)
    return -at - 1 if p.chance(0.25) else at


@step("select operator[]", RANKED)
def select(p, name):
    axis = p.axis() if name == "select" else 0
    at = position(p, p.shape[axis])
    value = p.call(name, p.dim(axis), at) if name == "select" else f"{p.t}[{at}]"
    p.give(value, replaced(p, axis))
    p.contiguous &= axis == 0


def bounds(p, size):
    start = p.rng.randrange(size)
    stop = p.pick(p.rng.randint(start + 1, size), size + 2, -1)
    given = [p.pick(start, start, start - size), stop, p.pick(1, 2, 3)][: p.pick(1, 2, 2, 3)]
    return given, len(range(size)[slice(*(*given, None, None)[:3])])


@step("slice", RANKED)
def slice_of(p, name):
    axis = p.axis()
    given, size = bounds(p, p.shape[axis])
    p.give(p.call(name, p.dim(axis), *given), replaced(p, axis, size))
    p.contiguous = False


@step("narrow", RANKED)
def narrow(p, name):
    axis = p.axis()
    start = p.rng.randrange(p.shape[axis])
    room = p.shape[axis] - start
    size = p.rng.randint(1, room)
    p.give(p.call(name, p.dim(axis), start, p.within(size, room)), replaced(p, axis, size))
    p.contiguous = False


@step("index", RANKED)
def index(p, name):
    count = p.rng.randint(1, p.rank)
    from_end = p.chance(0.25)
    items, shape = [], []
    for size in p.shape[-count:] if from_end else p.shape[:count]:
        kind = p.pick("at", "at", "all", "some", "some", "new")
        if count == 1 and p.chance(0.2):
            shape.append(p.small())
            items.append(
                f"torch::zeros({braces(shape)}, torch::k{'Float' if p.slips() else 'Long'})"
            )
        elif kind == "at":
            items.append(position(p, size))
        elif kind == "some":
            given, length = bounds(p, size)
            items.append(f"Slice({braces(given)[1:-1]})")
            shape.append(length)
        else:
            items += ["None"] * (kind == "new") + ["Slice()"]
            shape += [1] * (kind == "new") + [size]
    if p.slips():
        items += [0] * (p.rank - count + 1)
    shape = p.shape[:-count] + shape if from_end else shape + p.shape[count:]
    p.give(p.method(name, braces(["Ellipsis"] * from_end + items)), shape)
    p.contiguous = False


@step("index_select", RANKED)
def index_select(p, name):
    axis, size = p.axis(), p.small()
    indices = p.tensor([size], p.pick("Long", "Long", "Int"), "zeros")
    p.give(p.call(name, p.dim(axis), indices), replaced(p, axis, size))


@step("gather", RANKED)
def gather(p, name):
    axis = p.axis()
    shape = replaced(p, axis, p.small())
    p.give(p.call(name, p.dim(axis), p.tensor(shape, "Long", "zeros")), shape)


@step("one_hot", range(5), ("Long",))
def one_hot(p, name):
    classes = p.small()
    value = f"{p.pick('torch', 'F')}::{name}(torch::zeros_like({p.t}), {classes})"
    p.give(value, [*p.shape, classes])


@step("split chunk unbind", RANKED)
def split(p, name):
    axis, each = p.axis(), p.pick(1, 2, 3)
    whole = p.shape[axis]
    length = {"split": each, "chunk": math.ceil(whole / each), "unbind": 1}[name]
    part = p.rng.randrange(math.ceil(whole / length))
    # Only a part that exists may be taken, even if the dimension has slipped.
    dim = p.dim(axis)
    part *= dim in (axis, axis - p.rank)
    if name == "unbind":
        value, shape = p.call(name, dim), replaced(p, axis)
    else:
        value = p.call(name, each, dim)
        shape = replaced(p, axis, min(length, whole - part * length))
    if p.chance():
        parts = p.fresh("parts")
        p.say(f"auto {parts} = {value}")
        value = parts
    p.give(f"{value}[{part}]", shape)
    p.contiguous = p.writable = False


@step("cat concat", RANKED)
def cat(p, name):
    axis, size, dtype = p.axis(), p.small(), p.pick(p.dtype, p.dtype, p.pick(*COMMON))
    items = [p.t] * p.pick(1, 1, 2) + [p.tensor(replaced(p, axis, size), dtype)]
    shape = replaced(p, axis, (p.shape or [1])[axis] * (len(items) - 1) + size)
    dim = f", {p.dim(axis)}" if axis or p.chance() else ""
    p.give(f"torch::{name}({braces(items)}{dim})", shape, promote(p.dtype, dtype))


@step("stack", range(5))
def stack(p, _):
    axis, dtype = p.rng.randint(0, p.rank), p.pick(p.dtype, p.dtype, p.pick(*COMMON))
    items = [p.t] * p.pick(1, 1, 2) + [p.tensor(p.shape, dtype)]
    shape = [*p.shape[:axis], len(items), *p.shape[axis:]]
    p.give(
        f"torch::stack({braces(items)}, {p.dim(axis, p.rank + 1)})", shape, promote(p.dtype, dtype)
    )


def kind_of(dtype):
    return 2 if dtype in FLOATING else 1 if dtype in INTEGERS else 0


def operand(p, in_place, scalars=True):
    """The second operand of an elementwise operator, and the result's sizes and dtype."""
    if scalars and p.chance(0.3):
        whole = not p.slips() if in_place and p.dtype not in FLOATING else p.chance()
        text, dtype = ("2", "Long") if whole else ("2.5", p.default)
        return text, p.shape, dtype if kind_of(dtype) > kind_of(p.dtype) else p.dtype
    dtype = p.pick(p.dtype, p.pick(*COMMON))
    if dtype == "Bool" or (in_place and kind_of(dtype) > kind_of(p.dtype)):
        dtype = p.dtype
    other, shape = p.broadcastable(), p.shape
    if not in_place and p.rank < 5 and p.chance(0.25):
        other = shape = [p.small(), *(p.small() if size == 1 else size for size in p.shape)]
    result = promote(p.dtype, dtype)
    if kind_of(dtype) == kind_of(p.dtype) and bool(other) != bool(p.shape):
        result = dtype if other else p.dtype
    return p.tensor(other, dtype), shape, result


def binary(p, name, other):
    if not name.startswith("operator"):
        return p.call(name, other)
    sign = name.removeprefix("operator")
    return f"{other} {sign} {p.t}" if sign in "+-*<>" and p.chance(0.3) else f"{p.t} {sign} {other}"


@step("add mul multiply maximum minimum operator+ operator*")
@step("sub subtract remainder fmod pow operator- operator%", dtypes=NUMBERS)
@step("add_ mul_ multiply_ sub_ subtract_ remainder_ fmod_ pow_", dtypes=NUMBERS)
def arithmetic(p, name):
    other, shape, dtype = operand(p, name.endswith("_"), not name.endswith("imum"))
    if name in ("add", "sub", "add_", "sub_") and p.chance(0.2):
        other += ", 2"
    p.give(binary(p, name, other), shape, dtype)


@step("operator- operator%", dtypes=NUMBERS)
@step("operator/", dtypes=FLOATING)
def number_first(p, name):
    # Unlike Python's, the result has the tensor's dtype.
    p.give(f"{p.pick(2, 2.5)} {name.removeprefix('operator')} torch::ones_like({p.t})")


@step("div divide true_divide operator/")
@step("div_ divide_ true_divide_", dtypes=FLOATING)
def divide(p, name):
    other, shape, dtype = operand(p, name.endswith("_"))
    if name.startswith("div") and p.dtype != "Bool" and p.chance(0.3):
        other += p.pick(', "floor"', ', "trunc"')
    elif dtype not in FLOATING:
        dtype = p.default
    p.give(binary(p, name, other), shape, dtype)


@step("operator+= operator-= operator*=", dtypes=NUMBERS)
@step("operator/=", dtypes=FLOATING)
def assign(p, name):
    p.say(f"{p.t} {name.removeprefix('operator')} {operand(p, True)[0]}")


@step("eq ne lt le gt ge logical_and logical_or logical_xor")
@step("eq_ ne_ lt_ le_ gt_ ge_ logical_and_ logical_or_ logical_xor_")
@step("operator== operator!= operator< operator<= operator> operator>=")
def compare(p, name):
    other, shape, _ = operand(p, name.endswith("_"), not name.startswith("logical"))
    p.give(binary(p, name, other), shape, "Bool")


@step("isnan isinf isfinite logical_not logical_not_")
def test(p, name):
    p.give(p.call(name), None, "Bool")


@step("abs abs_ neg neg_ relu relu_ sign sign_", dtypes=NUMBERS)
@step("floor floor_ ceil ceil_ round round_ trunc trunc_", dtypes=FLOATING)
def unary(p, name):
    p.give(p.call(name))


@step("operator-", dtypes=NUMBERS)
def negate(p, _):
    p.give(f"-{p.t}")


ANALYTIC = "sqrt rsqrt exp expm1 log log2 log10 log1p sin cos tan tanh sigmoid erf reciprocal"


@step(ANALYTIC)
@step(ANALYTIC.replace(" ", "_ ") + "_", dtypes=FLOATING)
def analytic(p, name):
    p.give(p.call(name), None, p.floating)


@step("clamp clip clamp_min clamp_max clamp_ clip_ clamp_min_ clamp_max_", dtypes=NUMBERS)
def clamp(p, name):
    other, shape, dtype = operand(p, name.endswith("_"))
    both = "_m" not in name and p.chance()
    p.give(p.call(name, *[other] * (1 + both)), shape, dtype)


@step("where")
def where(p, _):
    condition = p.tensor(p.broadcastable(), "Bool")
    other, shape, dtype = operand(p, False)
    if other.startswith("torch") and p.chance(0.3):
        p.give(p.method("where", condition, other), shape, dtype)
    else:
        p.give(f"torch::where({condition}, {p.t}, {other})", shape, dtype)


@step("masked_fill masked_fill_")
def masked_fill(p, name):
    p.give(p.call(name, p.tensor(p.broadcastable(), "Bool"), p.pick(0, 1, 0.5)))


def reduced(p, name):
    """The arguments of a reduction, and the sizes that it leaves."""
    if p.chance(0.2):
        return [], []
    axes, keep = [p.axis()], p.chance(0.4)
    if name in ("sum", "mean", "amax", "amin") and p.rank > 1 and p.chance(0.4):
        axes = p.rng.sample(range(p.rank), 2)
    # A list that starts with 0 would be ambiguous, as a pointer and a length.
    dims = sorted((p.dim(axis) for axis in axes), key=lambda dim: dim == 0)
    dims = [dims[0]] if not any(dims) else dims
    arguments = [braces(dims) if dims[1:] else dims[0]] + ["true"] * (name in ("std", "var"))
    shape = [1 if at in axes else size for at, size in enumerate(p.shape) if keep or at not in axes]
    return arguments + ["true"] * keep, shape


@step("sum prod amax amin all any max min")
@step("argmax argmin", dtypes=NUMBERS)
@step("mean std var", dtypes=FLOATING)
def reduce(p, name):
    arguments, shape = reduced(p, name)
    value, dtype = p.call(name, *arguments), p.dtype
    if name.startswith("arg") or (name in ("sum", "prod") and dtype not in FLOATING):
        dtype = "Long"
    elif name in ("all", "any") and dtype != "Byte":
        dtype = "Bool"
    if name in ("max", "min") and arguments:
        either(p, value, shape)
    elif name in ("sum", "mean", "prod") and not arguments and p.chance():
        dtype = p.like(p.pick("Float", "Double"))
        p.give(p.call(name, f"torch::k{dtype}"), shape, dtype)
    else:
        p.give(value, shape, dtype)


def either(p, pair, shape):
    """Goes on with the values or the indices."""
    which = p.pick(0, 1)
    if p.chance(0.3):
        names = p.fresh("values"), p.fresh("indices")
        p.say(f"auto [{names[0]}, {names[1]}] = {pair}")
        value = names[which]
    else:
        value = f"std::get<{which}>({pair})"
    p.give(value, shape, "Long" if which else "")


@step("cumsum cumprod")
@step("cumsum_ cumprod_", dtypes=(*FLOATING, "Long"))
def accumulate(p, name):
    p.give(p.call(name, p.dim(p.axis())), None, p.dtype if p.dtype in FLOATING else "Long")


@step("softmax log_softmax", dtypes=FLOATING)
def softmax(p, name):
    dtype = p.pick("", "", "", "Double", "Float")
    p.give(p.call(name, p.dim(p.axis()), *[f"torch::k{dtype}"] * bool(dtype)), None, dtype)


@step("sort argsort")
def sort(p, name):
    arguments = [p.dim(p.axis())] if p.chance(0.75) else []
    if arguments and (name == "argsort" or p.chance(0.3)):
        # An int would suit the overload that takes `stable` as well.
        arguments = [f"{arguments[0]}L", "true"]
    value = p.call(name, *arguments)
    if name == "sort":
        either(p, value, None)
    else:
        p.give(value, None, "Long")


@step("topk", RANKED, NUMBERS)
def topk(p, name):
    axis = p.axis()
    size = p.rng.randint(1, p.shape[axis])
    dim = [] if axis == p.rank - 1 and p.chance() else [p.dim(axis)]
    either(p, p.call(name, p.within(size, p.shape[axis]), *dim), replaced(p, axis, size))


@step("matmul", RANKED, NUMBERS)
@step("mm mv", (2,), NUMBERS)
@step("bmm", (3,), NUMBERS)
@step("dot", (1,), NUMBERS)
def product(p, name):
    inner, columns = p.shape[-1:], p.small()
    if name in ("mv", "dot") or (name == "matmul" and p.chance(0.2)):
        other, shape = inner, p.shape[:-1]
    else:
        batch = p.shape[:-2] if name == "bmm" or p.chance(0.4) else []
        other, shape = [*batch, *inner, columns], [*p.shape[:-1], columns]
    p.give(p.call(name, p.tensor(other)), shape)


@step("accessor", RANKED)
def accessor(p, _):
    p.say(p.method(f"accessor<{CPP[p.like(p.dtype)]}, {p.size(max(p.rank, 1))}>"))


@step("data_ptr")
def data_ptr(p, _):
    p.say(p.method(f"data_ptr<{CPP[p.like(p.dtype)]}>"))


@step("item", (0, 0, 1, 2), needs=lambda p: p.count == 1)
def item(p, _):
    # Of zeros, as a value that the type cannot hold throws.
    p.say(f"torch::zeros_like({p.t}).item<{CPP[p.pick(*COMMON)]}>()")
