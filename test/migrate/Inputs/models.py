"""models.py DIR: writes old.pt and new.pt, two releases of one model.

They share most members, and differ in weights, layers and a few members.
generate.py has a table of the members that it uses.
"""

# TorchScript 1.13 reads annotations, and knows only the spellings in `typing`.
# ruff: noqa: UP006, UP035, UP045

import sys
from pathlib import Path
from typing import Dict, List, NamedTuple, Optional, Tuple

import torch
from torch import Tensor, nn
from torch.jit import Final, export


class Span(NamedTuple):
    start: int
    score: float


class Decoded(NamedTuple):
    best: Tensor
    span: Span
    text: str


class Block(nn.Module):
    def __init__(self, depth):
        super().__init__()
        self.depth = depth
        self.register_buffer("offset", torch.rand(4))

    def forward(self, x: Tensor) -> Tensor:
        # Shows whether eval() reached this far down.
        return x + self.offset + (1 if self.training else 0)

    @export
    def deepen(self, by: int = 1) -> int:
        self.depth += by
        return self.depth


class Encoder(nn.Module):
    def __init__(self, depth):
        super().__init__()
        self.stride = 2 * depth
        self.scale = 0.5 * depth
        self.block = Block(depth)
        self.layers = nn.Sequential(*(nn.Linear(4, 4) for _ in range(depth)))
        if depth > 1:
            self.context = 7

    def forward(self, x: Tensor, length: int = 8) -> Tuple[Tensor, int]:
        return self.block(self.layers(x)) * self.scale, length // self.stride

    @export
    def states(self, count: int) -> List[Tensor]:
        return [self.block.offset * i for i in range(1 + count % 3)]


class Decoder(nn.Module):
    def __init__(self, size):
        super().__init__()
        self.size = size
        self.proj = nn.Linear(4, 4)

    def forward(self, x: Tensor, mask: Optional[Tensor] = None) -> Tensor:
        return self.proj(x if mask is None else x * mask)

    @export
    def token(self, index: int, prefix: str = "t") -> str:
        return prefix + str(index % self.size)


class Shared(nn.Module):
    blank: Final[int]
    history: List[int]
    limit: Optional[int]
    cache: Optional[Tensor]

    def __init__(self, release):
        super().__init__()
        self.blank = release - 1
        self.rate = 8000 * release
        self.gain = 0.75 * release
        self.title = f"release {release}"
        self.verbose = release > 1
        self.calls = 0
        self.history = [release]
        self.labels = ["yes", "no", "maybe"][: release + 1]
        self.limit = 5 if release > 1 else None
        self.cache = None
        self.window = (release, 0.5)
        self.table = {"b": release, "a": 10}
        self.bias = nn.Parameter(torch.rand(4))
        self.register_buffer("mean", torch.rand(4))
        self.encoder = Encoder(release)
        self.decoder = Decoder(3 + release)

    def forward(self, x: Tensor, shift: float = 0.5) -> Tensor:
        return self.decoder(self.encoder(x - self.mean)[0]) + self.bias + shift

    @export
    def get_rate(self) -> int:
        return self.rate

    @export
    def get_calls(self) -> int:
        return self.calls

    @export
    def mix(self, a: int, b: int, c: int = 3) -> int:
        return 100 * a + 10 * b + c + self.rate

    @export
    def weigh(self, x: Tensor, weight: float, negate: bool = False) -> float:
        return float(x.sum()) * (-weight if negate else weight) * self.gain

    @export
    def exceeds(self, x: Tensor, level: float = 4.0) -> bool:
        return float(x.sum()) > level

    @export
    def describe(self, text: str, count: int, loud: bool = True) -> str:
        return self.title + ":" + (text.upper() if loud else text) + str(count)

    @export
    def clip(self, value: int, limit: Optional[int] = None) -> Optional[int]:
        return self.limit if limit is None else min(value, limit)

    @export
    def masked(self, x: Tensor, mask: Optional[Tensor]) -> Optional[Tensor]:
        return self.cache if mask is None else x * mask

    @export
    def split(self, x: Tensor, parts: int = 2) -> List[Tensor]:
        return [x * self.gain + i for i in range(1 + parts % 3)]

    @export
    def merge(self, xs: List[Tensor], weights: List[float]) -> Tensor:
        return torch.stack(xs).sum(0) * sum(weights) + self.mean

    @export
    def shifted(self, values: List[int], by: int = 1) -> List[int]:
        return [value + by + self.blank for value in values]

    @export
    def words(self, text: str) -> List[str]:
        return [text + label for label in self.labels]

    @export
    def encode(self, x: Tensor, length: int) -> Tuple[Tensor, int, List[float]]:
        y, frames = self.encoder(x, length)
        return y, frames, [self.gain, float(y[0])]

    @export
    def swap(self, pair: Tuple[int, float]) -> Tuple[float, Tuple[int, bool]]:
        return pair[1] + self.window[1], (pair[0], self.verbose)

    @export
    def span(self, start: int) -> Span:
        return Span(start + self.blank, self.gain)

    @export
    def decode(self, x: Tensor, span: Span) -> Decoded:
        moved = Span(span.start + 1, span.score / 2)
        return Decoded(x * span.score, moved, self.decoder.token(span.start))

    @export
    def scores(self, x: Tensor) -> Dict[str, Tensor]:
        return {"b": x + self.bias, "a": x * self.gain}

    @export
    def tally(self, counts: Dict[str, int], extra: int = 0) -> Dict[str, int]:
        return {"b": sum(counts.values()) + extra, "a": self.table["a"]}

    @export
    def step(self, by: int = 1) -> int:
        self.calls += by
        return self.calls

    @export
    def record(self, value: int) -> None:
        self.history.append(value)

    @export
    def extend(self, values: List[int], value: int) -> int:
        values.append(value + self.blank)
        return len(values)

    @export
    def own_history(self) -> List[int]:
        return self.history


class Old(Shared):
    def __init__(self):
        super().__init__(1)
        self.dither = 0.125

    @export
    def rescale(self, x: Tensor, factor: float) -> Tensor:
        return x * factor

    @export
    def greet(self, name: str, greeting: str = "hello") -> str:
        return greeting + " " + name

    @export
    def normalize(self, x: Tensor) -> Tensor:
        return x - self.mean

    @export
    def warm_up(self) -> None:
        self.calls += 100


class New(Shared):
    def __init__(self):
        super().__init__(2)
        self.version = 2
        self.language = "en"
        self.adapter = Block(9)

    @export
    def rescale(self, x: Tensor, factor: float, offset: float = 1.0) -> Tensor:
        return x * factor + offset

    @export
    def greet(self, name: str, greeting: str = "hi") -> str:
        return greeting + " " + name

    @export
    def confidence(self, x: Tensor, top: int = 1) -> Tuple[float, int]:
        return float(x.max()) * self.gain, top


def main():
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(0)
    torch.jit.script(Old()).save(str(folder / "old.pt"))
    torch.jit.script(New()).save(str(folder / "new.pt"))


if __name__ == "__main__":
    main()
