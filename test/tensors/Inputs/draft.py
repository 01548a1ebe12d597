"""A program being written, and the table of steps that it can take.

A draft tracks its tensor's dtype and sizes only so that the next step fits. What
is right is decided by libtorch alone.
"""

import copy
import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

FLOATING = ("Float", "Double", "Half", "BFloat16")
INTEGERS = ("Long", "Int", "Byte")
NUMBERS = FLOATING + INTEGERS
DTYPES = (*NUMBERS, "Bool")
COMMON = ("Float",) * 7 + ("Double", "Double", "Long", "Long", "Int", "Byte", "Bool")
CPP = {
    "Float": "float",
    "Double": "double",
    "Half": "c10::Half",
    "BFloat16": "c10::BFloat16",
    "Long": "int64_t",
    "Int": "int",
    "Byte": "uint8_t",
    "Bool": "bool",
}


def braces(items: Sequence[object]) -> str:
    return "{" + ", ".join(map(str, items)) + "}"


def promote(*dtypes: str) -> str:
    order = ("Bool", "Byte", "Int", "Long", "Half", "BFloat16", "Float", "Double")
    return max(dtypes, key=order.index)


class Draft:
    """`dim`, `size`, `sizes` and `like` are the places where a slip can be made."""

    def __init__(self, rng: random.Random, number: int):
        self.rng = rng
        self.number = number
        self.types: list[str] = []
        self.lines: list[str] = []
        self.names: list[str] = []
        self.steps: list[str] = []  # The step that each line is part of.
        self.t = ""
        self.dtype = self.default = "Float"
        self.shape: list[int] = []
        self.contiguous = True
        self.writable = True
        self.places = 0
        self.slip_at = -1

    def fork(self) -> "Draft":
        """A copy that will make the same random choices."""
        other = copy.copy(self)
        vars(other).update({name: copy.copy(value) for name, value in vars(self).items()})
        other.places = 0
        return other

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def count(self) -> int:
        return math.prod(self.shape)

    @property
    def floating(self) -> str:
        return self.dtype if self.dtype in FLOATING else self.default

    def chance(self, share: float = 0.5) -> bool:
        return self.rng.random() < share

    def pick(self, *choices):
        return self.rng.choice(choices)

    def small(self) -> int:
        return self.pick(1, 2, 2, 3, 3, 4, 4, 5, 6)

    def slips(self) -> bool:
        self.places += 1
        return self.places - 1 == self.slip_at

    def axis(self) -> int:
        return self.rng.randrange(max(self.rank, 1))

    def dim(self, axis: int, rank: int | None = None) -> int:
        rank = max(self.rank if rank is None else rank, 1)
        if self.slips():
            return self.pick(rank, rank, rank + 1, -rank - 1, (axis + 1) % rank)
        return axis - rank if self.chance(0.3) else axis

    def size(self, size: int) -> int:
        if self.slips():
            return self.pick(size + 1, size * 2, size - 1 or 3)
        return size

    def within(self, size: int, limit: int) -> int:
        return limit + self.pick(1, 1, 2) if self.slips() else size

    def sizes(self, shape: Sequence[int]) -> list[int]:
        shape = list(shape)
        if not self.slips():
            return shape
        if not shape or self.chance(0.15):
            shape.insert(self.pick(0, len(shape)), self.pick(1, 2, 3))
        elif self.chance(0.15):
            shape.pop(self.pick(0, -1))
        elif self.chance(0.2) and shape != shape[::-1]:
            shape.reverse()
        else:
            shape[self.rng.randrange(len(shape))] += self.pick(1, 2)
        return shape

    def like(self, dtype: str) -> str:
        if self.slips():
            return self.pick(*(other for other in COMMON if other != dtype))
        return dtype

    def options(self, dtype: str) -> str:
        if dtype == self.default and self.chance(0.8):
            return ""
        form = self.pick("{}", "{}", "{}", "torch::dtype({})", "torch::TensorOptions().dtype({})")
        return ", " + form.format(f"torch::k{dtype}")

    def tensor(self, shape: Sequence[int], dtype: str = "", fill: str = "ones") -> str:
        """An operand. Ones are safe to divide by, and zeros to index with."""
        sizes = braces(self.sizes(shape))
        return f"torch::{fill}({sizes}{self.options(self.like(dtype or self.dtype))})"

    def broadcastable(self) -> list[int]:
        if self.chance():
            return self.shape
        tail = self.shape[self.rng.randint(0, self.rank) :]
        return [1 if self.chance(0.25) else size for size in tail]

    def call(self, name: str, *arguments: object) -> str:
        """As a method or as a function."""
        if name.endswith("_") or self.chance(0.65):
            return self.method(name, *arguments)
        return self.function(f"torch::{name}", *arguments)

    def method(self, name: str, *arguments: object) -> str:
        return f"{self.t}.{name}({', '.join(map(str, arguments))})"

    def function(self, name: str, *arguments: object) -> str:
        return f"{name}({', '.join(map(str, (self.t, *arguments)))})"

    def fresh(self, prefix: str) -> str:
        return f"{prefix}{len(self.lines)}"

    def say(self, statement: str) -> None:
        self.lines.append(statement + ";")
        self.steps.append(self.names[-1])

    def give(self, value: str, shape: Sequence[int] | None = None, dtype: str = "") -> None:
        if self.names[-1].endswith("_"):
            self.say(value)
        else:
            if self.t and self.chance(0.25):
                self.say(f"{self.t} = {value}")
            else:
                self.t = self.fresh("t")
                self.say(f"{self.pick('auto', 'auto', 'torch::Tensor')} {self.t} = {value}")
            self.dtype = dtype or self.dtype
        if shape is not None:
            self.shape = list(shape)

    def layer(self, name: str, arguments: object = "", weights: bool = False) -> str:
        """Declares a layer, and returns what to call."""
        layer = self.fresh("m")
        if arguments == "":
            self.say(f"{name} {layer}")
        elif self.chance():
            self.say(f"auto {layer} = {name}({arguments})")
        else:
            self.say(f"{name} {layer}({arguments})")
        if weights:
            self.convert(f"{layer}->")
        return self.pick(layer, f"{layer}->forward")

    def convert(self, module: str) -> None:
        dtype = self.dtype if self.dtype in FLOATING else self.default
        if self.slips():
            dtype = "Double" if dtype == "Float" else "Float"
        if dtype != self.default:
            self.say(f"{module}to(torch::k{dtype})")
            self.names.insert(0, "Module::to")


Write = Callable[[Draft, str], None]


@dataclass(frozen=True)
class Step:
    name: str
    write: Write
    ranks: Sequence[int]
    dtypes: Sequence[str]
    needs: Callable[[Draft], bool]

    def fits(self, draft: Draft) -> bool:
        return draft.rank in self.ranks and draft.dtype in self.dtypes and self.needs(draft)

    def is_safe(self, draft: Draft) -> bool:
        """No type shows that elements overlap, or that autograd bars a write."""
        return draft.writable or not self.name.endswith(("_", "+=", "-=", "*=", "/="))


STEPS: list[Step] = []
SOURCES: dict[str, Write] = {}


def step(names: str, ranks=range(6), dtypes=DTYPES, needs=lambda _: True):
    def enroll(write: Write) -> Write:
        STEPS.extend(Step(name, write, ranks, dtypes, needs) for name in names.split())
        return write

    return enroll


def source(names: str):
    def enroll(write: Write) -> Write:
        SOURCES.update(dict.fromkeys(names.split(), write))
        return write

    return enroll
