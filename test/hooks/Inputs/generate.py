"""generate.py SEED COUNT: prints comm hooks, of which some give the mean.

A hook is made of steps that are chosen apart, so nothing here knows which do.
"""

import random
import sys

SIZES = ["state_->getSize()", "size_", "size", "static_cast<float>(size)"]
SOURCES = [
    "at::Tensor t = buffer;",
    "at::Tensor &t = bucket.getBufferRef();",
    "at::Tensor t = buffer.view(-1);",
    "at::Tensor t = buffer.contiguous().detach();",
    "at::Tensor t = buffer.clone();",
    "at::Tensor t = buffer.to(torch::kHalf);",
    "at::Tensor t = buffer.toType(at::kDouble);",
    "at::Tensor t = at::empty_like(buffer); t.copy_(buffer);",
    "at::Tensor t = at::empty({buffer.numel()}, buffer.options().dtype(at::kHalf)).copy_(buffer);",
]
DIVISIONS = [
    "{t}.div_({n});",
    "{t} /= {n};",
    "{t} = {t} / {n};",
    "{t} = at::div({t}, {n});",
    "{t}.mul_(1.0 / {n});",
    "{t} = (1.0f / {n}) * {t};",
    "{{ double factor = 1; factor /= {n}; {t} *= factor; }}",
    "{t}.div_(3); {t}.mul_(3.0 / {n});",
    "{t}.view({{2, -1}}).div_({n});",
    "{t}.copy_({t} / {n});",
    "divide({t}, {n});",
    "{t} = quotient({t}, {n});",
    "for (at::Tensor &part : {t}.chunk(2)) part /= {n};",
    "[&] {{ {t}.div_({n}); }}();",
]
SLIPS = [
    "{t}.div({n});",
    "{t}.clone().div_({n});",
    "rebind({t}, {n});",
    "{t}.mul_({n});",
    "{t}.mul_(1 / size);",
    "{t}.div_(3);",
    "{t}.sum().div_({n});",
]
BYSTANDERS = [
    "",
    "",
    "TORCH_CHECK(buffer.dim() == 1);",
    "if (buffer.isnan().any().item<bool>()) std::cerr << buffer;",
    "static int calls = 0; ++calls;",
    "{ Tensors flag{at::zeros({1})}; state_->allreduce(flag)->wait(); }",
]
COLLECTIVES = [
    "Tensors all{t}; auto work = state_->allreduce(all);",
    (
        "Tensors all; all.push_back(t); c10d::AllreduceOptions options;"
        " options.reduceOp = c10d::ReduceOp::SUM; auto work = state_->allreduce(all, options);"
    ),
    "Tensors all = {t}; auto work = state_->allreduce(all, c10d::AllreduceOptions());",
    "Tensors all{t}; auto work = state_->allreduce(all, {c10d::ReduceOp::AVG});",
    (
        "at::Tensor shard = t.new_empty({t.numel() / size});"
        " state_->_reduce_scatter_base(shard, t)->wait(); auto work = state_->_allgather_base(t, shard);"
    ),
]
RESULTS = ["r", "r", "r.to(buffer.scalar_type())", "buffer.copy_(r)", "buffer"]
ENDINGS = [
    "work->wait(); at::Tensor r = t; {after} return ready({result});",
    "work->getFuture()->wait(); at::Tensor r = t; {after} return ready({result});",
    (
        "return work->getFuture()->then([=, size_ = size_, state_ = state_](Future &) {{"
        " at::Tensor r = t; {after} return c10::IValue({result}); }}, c10::TensorType::get());"
    ),
    (
        "Result own = pending();"
        " work->getFuture()->addCallback([=, size_ = size_, state_ = state_](Future &) {{"
        " at::Tensor r = t; {after} own->markCompleted({result}); }}); return own;"
    ),
]
# What the Future of a gather holds depends on the back end.
ENDINGS_OF_ALLREDUCE = [
    "return work->getFuture();",
    (
        "return work->getFuture()->then([=, size_ = size_, state_ = state_](Future &done) {{"
        " at::Tensor r = first(done); {after} return c10::IValue({result}); }}, c10::TensorType::get());"
    ),
]
NO_WAIT = "at::Tensor r = t; {after} return ready({result});"


def scaling(choose, tensor, divides):
    if divides:
        form = choose.choice(DIVISIONS)
    else:
        form = choose.choice(SLIPS) if choose.random() < 0.2 else ""
    return form.format(t=tensor, n=choose.choice(SIZES))


def hook(choose, index):
    early, late = choose.choices([(1, 0), (0, 1), (0, 0), (1, 1)], [5, 4, 2, 1])[0]
    collective = choose.choices(COLLECTIVES, [4, 3, 3, 1, 1])[0]
    is_allreduce = "allreduce" in collective
    ending = choose.choice(ENDINGS + ENDINGS_OF_ALLREDUCE * is_allreduce)
    if is_allreduce and choose.random() < 0.07:
        ending = NO_WAIT
    steps = [
        "at::Tensor buffer = bucket.getBuffer();",
        "int size = state_->getSize();",
        "" if ending is NO_WAIT else choose.choice(BYSTANDERS),
        choose.choice(SOURCES),
        scaling(choose, "t", early),
        collective,
        ending.format(after=scaling(choose, "r", late), result=choose.choice(RESULTS)),
    ]
    name = f"{'Late' if ending is NO_WAIT else ''}Generated{index}"
    name += "Averaging" if "AVG" in collective else ""
    return "\n  ".join([f"HOOK({name}) {{", *filter(None, steps)]) + "\n}\n"


choose = random.Random(int(sys.argv[1]))
print('#include "hook.h"\n')
for index in range(int(sys.argv[2])):
    print(hook(choose, index))
