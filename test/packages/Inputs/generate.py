"""generate.py MODELS SEED COUNT: prints calls of the random models, right and wrong.

No size that varies is 0 or 1. Those run rightly, though the oracle refuses them.
"""

import json
import random
import sys
from pathlib import Path

DTYPES = {"float32": "kFloat", "float64": "kDouble", "int64": "kLong", "int32": "kInt", "int16": "kShort"}
FAULTS = ["dtype", "size", "size", "rank", "layout", "range", "count", "index"]

models = json.loads(Path(sys.argv[1]).read_text())
chance = random.Random(int(sys.argv[2]))


def braces(items):
    return "{" + ", ".join(map(str, items)) + "}"


def tensor(dtype, sizes, order):
    """An expression for a dense tensor, by one of the ways in which people make one."""
    stored = [sizes[axis] for axis in order]
    elements = 1
    for size in sizes:
        elements *= size
    own, dtype = braces(stored), "torch::" + DTYPES[dtype]
    made = chance.choice(
        [
            f"torch::arange({elements}, {dtype}).view({own})",
            f"torch::arange({elements}).reshape({own}).to({dtype})",
            f"torch::randint(9, {own}, {dtype})",
            f"(torch::rand({own}) * 99).to({dtype})",
            f"torch::randint(9, {braces([1, *stored])}, {dtype}).squeeze(0)",
            f"counting({own}).to({dtype})",
        ]
    )
    if order == sorted(order):
        return made
    return f"{made}.permute({braces(order.index(axis) for axis in range(len(order)))})"


def spoil(fault, wanted, sizes):
    """The dtype, sizes and order of an input that has the fault."""
    dtype, order, axis = wanted["dtype"], wanted["order"], chance.randrange(len(sizes))
    if fault == "dtype":
        dtype = chance.choice([other for other in DTYPES if other != dtype])
    elif fault == "size":
        sizes[axis] += chance.choice([1, 2, -1] if sizes[axis] > 2 else [1, 2])
    elif fault == "layout":
        order = chance.sample(order, len(order))
    elif fault == "rank":
        if len(sizes) > 1 and chance.random() < 0.4:
            del sizes[axis]
        else:
            sizes.insert(chance.randint(0, len(sizes)), chance.choice([1, 1, 2]))
        order = list(range(len(sizes)))
    return dtype, sizes, order


def call(number):
    name, model = chance.choice(sorted(models.items()))
    fault = chance.choice(FAULTS) if chance.random() < 0.6 else ""
    symbols = [chance.randint(low, high or 20) for low, high in model["ranges"]]
    if fault == "range":
        symbols[0] = chance.choice([2, 13, 30])
    victim, inputs = chance.randrange(len(model["inputs"])), []
    for index, wanted in enumerate(model["inputs"]):
        sizes = [size if isinstance(size, int) else symbols[size[0]] * size[1] + size[2] for size in wanted["sizes"]]
        inputs.append(tensor(*spoil(fault if index == victim else "", wanted, sizes)))
    if fault == "count":
        inputs = chance.choice([inputs[:-1], inputs + inputs[:1]])
    given = chance.choice(
        [
            f"Tensors inputs{braces(inputs)};",
            "Tensors inputs; " + " ".join(f"inputs.push_back({each});" for each in inputs),
            " ".join(f"auto t{index} = {each};" for index, each in enumerate(inputs))
            + f" Tensors inputs{braces(f't{index}' for index in range(len(inputs)))};",
        ]
    )
    run = chance.choice(["loader.run(inputs)", "loader.get_runner()->run(inputs)", "runWith(loader, inputs)"])
    index = 3 if fault == "index" else chance.randrange(3)
    return (
        f'CALL(call{number}_{fault}, {name}) {{ Loader loader("several.pt2", "{name}"); {given} '
        f"REMEMBER(inputs); auto outputs = {run}; outputs.at({index}); return outputs; }}"
    )


print('#include "calls.h"')
for number in range(int(sys.argv[3])):
    print(call(number))
