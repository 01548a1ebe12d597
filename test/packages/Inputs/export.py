"""export.py FOLDER [--seed N --models N] [--sources-only]: writes real packages.

`tagger.pt2` has one model, and `exported.pt2` the same before it is compiled.
`lenient.pt2` has another. `several.pt2` has the first and some random models,
which `several.json` describes. Each of those returns its inputs doubled, so a
call can tell if it ran rightly.
"""

import argparse
import json
import os
import random
import sys
from pathlib import Path

import torch
import torch._inductor
from torch import nn
from torch._inductor.package import package_aoti
from torch.export import Dim

DTYPES = ["float32", "float32", "float64", "int64", "int32", "int16"]


class Tagger(nn.Module):
    def __init__(self):
        super().__init__()
        self.head = nn.Linear(8, 3, bias=False)
        self.register_buffer("mean", torch.full((1, 8), 0.5))

    def forward(self, features, spare, *, lengths):
        return {"scores": self.head(features - self.mean), "next": lengths + 1}


class Lenient(nn.Module):
    """Each input can be other than it was exported, and still be read rightly."""

    def forward(self, rows, like, passed, mask, flat, single, image):
        return rows @ rows.new_ones(8, 3), torch.arange(like.shape[0]), passed, flat * mask, single + 1, image * 2


class Doubler(nn.Module):
    def forward(self, inputs):
        return [each * 2 for each in inputs]


def random_model(chance):
    """A size is a number, or the index of a range with a factor and an offset."""
    ranges = [(3, 12), (4, None)][: chance.choice([1, 2])]
    inputs = []
    for index in range(3):
        sizes = [chance.choice([1, 2, 3, 5]) for _ in range(chance.randint(1, 3))]
        if index < len(ranges):
            sizes[chance.randrange(len(sizes))] = [index, 1, 0]
        if index and (chance.random() < 0.8 or len(inputs) == 2):
            sizes.insert(0, [0, *chance.choice([(1, 0), (1, 0), (2, 0), (1, 1)])])
        order = list(range(len(sizes)))
        if chance.random() < 0.25:
            chance.shuffle(order)
        inputs.append({"dtype": chance.choice(DTYPES), "sizes": sizes, "order": order})
    return {"ranges": ranges, "inputs": inputs}


def export_random(model):
    dims = [Dim(f"d{index}", min=low, max=high) for index, (low, high) in enumerate(model["ranges"])]
    examples, shapes = [], []
    for each in model["inputs"]:
        sizes = [size if isinstance(size, int) else (7 + 4 * size[0]) * size[1] + size[2] for size in each["sizes"]]
        examples.append(torch.empty_permuted(sizes, each["order"], dtype=getattr(torch, each["dtype"])).fill_(1))
        shapes.append({})
        for axis, size in enumerate(each["sizes"]):
            if not isinstance(size, int):
                symbol, factor, offset = size
                shapes[-1][axis] = dims[symbol] if size[1:] == [1, 0] else dims[symbol] * factor + offset
    return torch.export.export(Doubler(), (examples,), dynamic_shapes=(shapes,))


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--models", type=int, default=1)
    parser.add_argument("--sources-only", action="store_true")
    options = parser.parse_args()
    folder = options.folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    os.environ["TORCHINDUCTOR_CACHE_DIR"] = str(folder / "inductor")
    os.environ.setdefault("CONDA_PREFIX", sys.prefix)  # conda-forge's 2.7 needs it.
    torch._inductor.config.cpp.vec_isa_ok = False  # To probe the processor is slow.

    def compile_files(program):
        settings = {"aot_inductor.package": True, "aot_inductor.package_cpp_only": options.sources_only}
        if hasattr(torch._inductor.config.aot_inductor, "compile_wrapper_opt_level"):
            settings["aot_inductor.compile_wrapper_opt_level"] = "O0"
        return torch._inductor.aot_compile(program.module(), *program.example_inputs, options=settings)

    batch = Dim("batch", max=16)
    tagger = torch.export.export(
        Tagger().eval(),
        (torch.ones(4, 8), torch.ones(2)),
        {"lengths": torch.ones(4, dtype=torch.int64)},
        dynamic_shapes={"features": {0: batch}, "spare": None, "lengths": {0: batch}},
    )
    torch.export.save(tagger, folder / "exported.pt2")
    files = {"tagger": compile_files(tagger)}
    package_aoti(str(folder / "tagger.pt2"), files["tagger"])

    inputs = [torch.ones(4, 8), torch.ones(5), torch.ones(2), torch.ones(1, 8) > 0, torch.ones(1, 8)]
    inputs += [torch.ones(1, dtype=torch.int32), torch.ones(1, 3, 2, 2).to(memory_format=torch.channels_last)]
    lenient = torch.export.export(Lenient(), tuple(inputs), dynamic_shapes=[None, {0: batch}] + [None] * 5)
    package_aoti(str(folder / "lenient.pt2"), compile_files(lenient))

    chance = random.Random(options.seed)
    models = {f"random{index:02}": random_model(chance) for index in range(options.models)}
    files.update({name: compile_files(export_random(model)) for name, model in models.items()})
    package_aoti(str(folder / "several.pt2"), files)
    (folder / "several.json").write_text(json.dumps(models))


main()
