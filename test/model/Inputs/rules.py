"""Writes a model with one method for each kind of parameter: rules.py FILE LITE."""

import enum
import sys
from typing import NamedTuple

import torch
from torch import Tensor, nn

DECLARED = """
    Any; None; Tensor; int; float; complex; number; bool; str; Device;
    Optional[Tensor]; Optional[int]; Optional[float]; Optional[List[int]];
    Union[int, str]; Union[int, str, None]; Union[List[int], Dict[str, Tensor]];
    List[int]; List[float]; List[bool]; List[str]; List[Tensor]; List[Any];
    List[number]; List[Optional[Tensor]]; List[List[int]]; List[Tuple[int, float]];
    List[Union[int, str]]; Dict[str, Tensor]; Dict[int, Tensor]; Dict[str, Any];
    Dict[str, Optional[Tensor]]; Dict[str, List[Tensor]]; Tuple[()]; Tuple[Tensor];
    Tuple[int, float]; Tuple[Any, number]; Tuple[Tensor, Optional[Tensor]];
    Tuple[Tuple[int, float], List[int]]; Future[Tensor]; Future[Optional[Tensor]]
"""
NAMED = "Span; Optional[Span]; List[Span]; Twin; Other; Mode; Counter; Adds; Stage"


class Span(NamedTuple):
    start: int
    score: float


class Twin(NamedTuple):
    start: int
    score: float


class Other(NamedTuple):
    end: int
    weight: float


class Mode(enum.Enum):
    FAST = 1


@torch.jit.script
class Counter:
    def __init__(self) -> None:
        self.count = 0

    def add(self, step: int) -> int:
        return self.count + step


@torch.jit.interface
class Adds:
    def add(self, step: int) -> int:
        pass


@torch.jit.interface
class Stage(nn.Module):
    def forward(self, input: Tensor) -> Tensor:
        pass


class Plain(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.relu = nn.ReLU()

    def forward(self):
        span = Span(1, 2.0)
        spans = [span]
        later = torch.jit.fork(torch.neg, torch.ones(1))
        pairs = [(1, 2.0)]
        return span, spans, pairs, Twin(1, 2.0), Mode.FAST, Counter(), later


model = torch.jit.script(Plain())
for index, name in enumerate(f"{DECLARED}; {NAMED}".split(";")):
    model.define(f"def take{index}(self, x: {name.strip()}):\n  return 0\n")
model.save(sys.argv[1])

lite = torch.jit.script(nn.Identity())
for index, name in enumerate(f"{DECLARED}; {NAMED}".split(";")):
    # The lite interpreter cannot load these.
    if not any(part in name for part in ("Future", "List[Union", "[()]", "[Span]")):
        lite.define(f"def take{index}(self, x: {name.strip()}):\n  return 0\n")
lite._save_for_lite_interpreter(sys.argv[2])
