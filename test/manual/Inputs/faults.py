"""Runs the examples in the current folder's extension, as one of two ranks."""

import os
import sys
from collections.abc import Callable
from datetime import timedelta
from types import ModuleType

import torch
from torch import Tensor, distributed, nn
from torch.nn.parallel import DistributedDataParallel

sys.path.insert(0, os.getcwd())
import examples


def gradient(example: ModuleType) -> float:
    """Each rank's own gradient is 1, and so should their average be."""
    model = DistributedDataParallel(nn.Linear(1, 1, bias=False))
    example.attach_hook(model.reducer, model.process_group)
    model(torch.ones(1)).backward()
    return model.module.weight.grad.item()


class Loss(nn.BCEWithLogitsLoss):
    def __init__(self) -> None:
        super().__init__()
        self.scale = nn.Parameter(torch.ones(1))  # DDP needs something to train.


def sees_loss(example: ModuleType) -> list[bool]:
    wrapped = DistributedDataParallel(Loss())
    wrapped = torch.compile(wrapped) if hasattr(torch, "compile") else wrapped
    return [example.needs_sigmoid(each) for each in (Loss(), wrapped)]


def attend(a: Tensor, b: Tensor) -> Tensor:
    return torch.softmax(torch.matmul(a, b), 0)


def fuses(example: ModuleType) -> list[bool]:
    plain = torch.jit.script(attend).graph
    cast = plain.copy()
    # The pass reads only this flag, and so needs no GPU.
    torch.set_autocast_enabled(True)
    torch._C._jit_pass_autocast(cast)
    torch.set_autocast_enabled(False)
    return [
        example.is_fusible(each.findNode("aten::softmax")) for each in (plain, cast)
    ]


class Wrapper(Tensor):
    __torch_function__ = torch._C._disabled_torch_function_impl

    @classmethod
    def __torch_dispatch__(cls, *arguments: object, **keywords: object) -> object:
        return NotImplemented


def address(example: ModuleType) -> list[str]:
    def describe(tensor: Tensor) -> str:
        try:
            return "memory" if example.address(tensor) else "null"
        except RuntimeError as problem:
            return str(problem).splitlines()[0]

    return [
        describe(torch.ones(2)),
        describe(Tensor._make_wrapper_subclass(Wrapper, [2])),
    ]


def sees_net(example: ModuleType) -> bool:
    return example.is_net(example.Net())


os.environ["GLOO_SOCKET_IFNAME"] = "lo"
distributed.init_process_group(
    "gloo",
    init_method=f"file://{os.getcwd()}/ranks",
    rank=int(sys.argv[1]),
    world_size=2,
    timeout=timedelta(minutes=2),
)
trials: list[Callable[[ModuleType], object]] = [
    gradient,
    sees_loss,
    fuses,
    address,
    sees_net,
]
for trial in trials:
    print(f"{trial.__name__}: bad {trial(examples.bad)}, good {trial(examples.good)}")
for tensor in torch.ones(2), Tensor._make_wrapper_subclass(Wrapper, [2]):
    print(f"{type(tensor).__name__} has memory: {examples.addresses(tensor)}")
distributed.barrier()
distributed.destroy_process_group()
