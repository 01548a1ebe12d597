"""Writes the project that the benchmark checks."""

import json
from pathlib import Path
from string import Template

# link-benchmark multiplies summaries by rewriting this name.
NAMESPACE = "copy000"

# As in real code, each file reaches libtorch through its own header, and no two
# neighbours agree on the order.
INCLUDES = [
    ["torch/torch.h", "torch/script.h", "vector"],
    ["string", "torch/script.h", "map", "torch/torch.h"],
    ["memory", "fstream", "torch/torch.h", "torch/script.h"],
    ["torch/script.h", "ATen/ATen.h", "torch/torch.h", "string"],
]

HEADER = Template("""\
#ifndef PART${n}_H
#define PART${n}_H
$includes

namespace $namespace {
struct Block${n}Impl : torch::nn::Module {
  explicit Block${n}Impl(int64_t width);
  torch::Tensor forward(const torch::Tensor &x);
  torch::nn::Linear proj{nullptr};
  torch::nn::LayerNorm norm{nullptr};
};
TORCH_MODULE(Block$n);

class Session$n {
public:
  explicit Session$n(const std::string &path);
  int64_t rate() const;
  torch::Tensor run(const torch::Tensor &x);

private:
  torch::jit::Module model_;
};

void train$n(Block$n &block, torch::Tensor batch);
} // namespace $namespace
#endif
""")

SOURCE = Template("""\
#include "part$n.h"
#include "part$next.h"

namespace $namespace {
Block${n}Impl::Block${n}Impl(int64_t width) {
  proj = register_module("proj", torch::nn::Linear(width, width));
  norm = register_module(
      "norm", torch::nn::LayerNorm(torch::nn::LayerNormOptions({width})));
  register_buffer("scale", torch::ones({width}));
}

torch::Tensor Block${n}Impl::forward(const torch::Tensor &x) {
  auto scale = named_buffers()["scale"];
  return norm(torch::relu(proj(x))) * scale + x;
}

Session$n::Session$n(const std::string &path) : model_(torch::jit::load(path)) {
  model_.eval();
}

int64_t Session$n::rate() const { return model_.attr("rate").toInt(); }

torch::Tensor Session$n::run(const torch::Tensor &x) {
  torch::NoGradGuard guard;
  std::vector<torch::jit::IValue> inputs;
  inputs.push_back(x);
  auto result = model_.forward(inputs).toTuple();
  auto hidden = result->elements()[0].toTensor();
  if (model_.attr("normalise").toBool())
    hidden = hidden / hidden.norm();
  return model_.run_method("decode", hidden, rate()).toTensor().cpu();
}

void train$n(Block$n &block, torch::Tensor batch) {
  if (torch::cuda::is_available()) {
    block->to(torch::kCUDA);
    batch = batch.cuda();
  }
  torch::optim::SGD optimizer(block->parameters(), 0.1);
  auto weight = block->named_parameters()["proj.weight"];
  weight.register_hook([](torch::Tensor grad) { return grad.clamp(-1, 1); });
  for (int step = 0; step != 10; ++step) {
    optimizer.zero_grad();
    block(batch).sum().backward();
    optimizer.step();
  }
  Block$next following(batch.size(1));
  train$next(following, batch);
}
} // namespace $namespace
""")


def write_project(folder: Path, count: int, flags: list[str]) -> list[Path]:
    """Writes `count` sources with their database, and returns the sources."""
    (folder / NAMESPACE).mkdir(parents=True)
    (folder / ".torch-tidy.yaml").write_text('checks: "*"\n')
    sources = []
    for n in range(count):
        names = INCLUDES[n % len(INCLUDES)]
        values = {
            "n": n,
            "next": (n + 1) % count,
            "namespace": NAMESPACE,
            "includes": "\n".join(f"#include <{name}>" for name in names),
        }
        source = folder / NAMESPACE / f"part{n}.cpp"
        source.write_text(SOURCE.substitute(values))
        source.with_suffix(".h").write_text(HEADER.substitute(values))
        sources.append(source)
    entries = [
        {"directory": str(folder), "file": s, "arguments": ["c++", *flags, "-c", s]}
        for s in map(str, sources)
    ]
    (folder / "compile_commands.json").write_text(json.dumps(entries))
    return sources


def long_function(steps: int) -> str:
    """A source with one function, in which each step branches and uses a name."""
    body = "".join(
        f'  if (model.hasattr("gain{n}"))\n'
        f'    x = model.run_method("step{n}", x).toTensor();\n'
        for n in range(steps)
    )
    return (
        '#include "part0.h"\n'
        "torch::Tensor run(torch::jit::Module &model, torch::Tensor x) {\n"
        f"{body}  return x;\n}}\n"
    )
