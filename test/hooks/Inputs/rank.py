"""rank.py RANK: trains a step with each hook, and prints what came of it."""

import json
import os
import re
import sys
from datetime import timedelta

import torch
from torch import distributed, nn
from torch.nn.parallel import DistributedDataParallel

sys.path.insert(0, os.getcwd())
import hooks

rank = int(sys.argv[1])
os.environ["GLOO_SOCKET_IFNAME"] = "lo"
store = distributed.FileStore("store", 2)
distributed.init_process_group(
    "gloo", store=store, rank=rank, world_size=2, timeout=timedelta(minutes=1)
)
# A linear layer's gradient is its input.
inputs = torch.tensor([[1.0, 2.0, 3.0, 4.0], [6.0, 9.0, 14.0, 21.0]])


def can_average():
    try:
        distributed.all_reduce(torch.ones(1), distributed.ReduceOp.AVG, distributed.new_group())
    except RuntimeError:
        return False
    return True


def outcome(name, group):
    # Its callback would not notice that the collective had failed.
    if name.endswith("Averaging") and not averages:
        return "unsupported"
    model = DistributedDataParallel(nn.Linear(4, 1, bias=False), process_group=group)
    hooks.attach(name, model.reducer, model.process_group)
    loss = model(inputs[rank]).sum()
    # A hook that does not wait is sure to lose its race against a late rank.
    is_late = name.startswith("Late")
    if is_late and rank == 1:
        store.wait([name], timedelta(minutes=1))
    try:
        loss.backward()
    except RuntimeError as problem:
        lacks = re.search("support|Cannot use ReduceOp|not implemented", str(problem))
        return "unsupported" if lacks else "wrong"
    is_mean = torch.allclose(model.module.weight.grad[0], inputs.mean(0), rtol=0.01)
    if is_late and rank == 0:
        store.set(name, "")
    distributed.barrier(group)
    return "mean" if is_mean else "wrong"


averages = can_average()
outcomes = {}
group = distributed.new_group()
for name in hooks.names():
    outcomes[name] = outcome(name, group)
    # A barrier may rethrow the error of an earlier collective in its group.
    if outcomes[name] == "unsupported":
        group = distributed.new_group()
print(json.dumps(outcomes))
distributed.barrier()
distributed.destroy_process_group()
