"""Writes models that use every part of the archive format: zoo.py FOLDER."""

import enum
import sys
from pathlib import Path
from typing import Any, Dict, List, NamedTuple, Optional, Tuple, Union

import torch
from torch import Tensor, nn


class Span(NamedTuple):
    start: int
    score: float = 0.5


class Result(NamedTuple):
    logits: Tensor
    spans: List[Span]
    best: Optional[Span]


class Mode(enum.Enum):
    FAST = 1
    EXACT = 2


@torch.jit.script
class Counter:
    def __init__(self, count: int):
        self.count = count

    def add(self, step: int = 1) -> int:
        self.count += step
        return self.count

    @property
    def twice(self) -> int:
        return self.count * 2

    @staticmethod
    def zero(offset: int) -> int:
        return offset


@torch.jit.interface
class Stage(nn.Module):
    def forward(self, x: Tensor) -> Tensor:
        pass


class Scale(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.factor = 2.0

    def forward(self, x: Tensor) -> Tensor:
        return x * self.factor


def before(module, inputs: Tuple[Tensor]) -> Tuple[Tensor]:
    return (inputs[0] + 1,)


def after(module, inputs: Tuple[Tensor], output: Tensor):
    return output.dim()


class Zoo(nn.Module):
    __constants__ = ("window", "title", "nothing", "ratio", "place")
    blank: torch.jit.Final[int]
    stage: Stage
    cache: Optional[Tensor]
    names: List[str]
    table: Dict[str, List[int]]

    def __init__(self) -> None:
        super().__init__()
        self.blank = 0
        self.window = (3, 4)
        self.title = 'a "b" = [c], #d\n'
        self.nothing = None
        self.ratio = -1e-5
        self.place = torch.device("cpu")
        self.rate = 16000
        self.calls = 0
        self.cache = None
        self.names = ["a"]
        self.table = {"a": [1]}
        self.span = Span(1, 2.0)
        self.mode = Mode.FAST
        self.counter = Counter(3)
        self.gain = nn.Parameter(torch.ones(4))
        self.register_buffer("mean", torch.zeros(4))
        self.stage = Scale()
        self.layers = nn.Sequential(nn.Linear(4, 4), nn.Linear(4, 4, bias=False))
        self.heads = nn.ModuleDict({"a-b": Scale(), "größe": Scale(), "new": Scale()})
        self.lstm = nn.LSTM(4, 4)
        self.hooked = Scale()
        self.hooked.register_forward_pre_hook(before)
        self.hooked.register_forward_hook(after)

    def forward(
        self, wave: Tensor, rate: int, mask: Optional[Tensor] = None
    ) -> Tuple[Tensor, Tensor]:
        self.calls += 1
        return self.stage.forward(self.layers(wave)) * rate, wave + self.gain

    @torch.jit.export
    def defaults(
        self,
        text: str = 'a, b=[c) -> "d"\\\n',
        scale: float = -1e-3,
        flag: bool = True,
        size: Tuple[int, int] = (1, 2),
        count: Optional[int] = -3,
        limit: float = float("inf"),
    ) -> Tuple[str, float, bool, int, Optional[int], float]:
        return text, scale, flag, size[1], count, limit

    @torch.jit.export
    def keywords(self, first: int, *, second: int) -> int:
        return first * 10 + second

    @torch.jit.export
    def decode(self, wave: Tensor, span: Span) -> Result:
        return Result(wave, [span, Span(span.start + 1, 1.5)], span)

    @torch.jit.export
    def scores(self, wave: Tensor) -> Dict[str, Tensor]:
        return {"logits": wave, "energy": wave.sum()}

    @torch.jit.export
    def grown(self, wave: Tensor, more: bool) -> Dict[str, Tensor]:
        found: Dict[str, Tensor] = {}
        found["logits"] = wave
        if more:
            found["extra"] = wave
        return found

    @torch.jit.export
    def chosen(self, wave: Tensor, more: bool) -> Dict[str, Tensor]:
        if more:
            return {"a": wave}
        return {"b": wave, "c": wave}

    @torch.jit.export
    def computed(self, wave: Tensor, key: str) -> Dict[str, Tensor]:
        found = {"logits": wave}
        found[key] = wave
        return found

    @torch.jit.export
    def escaped(self, wave: Tensor) -> Dict[str, Tensor]:
        found = {"logits": wave}
        self.fill(found, wave)
        return found

    def fill(self, found: Dict[str, Tensor], wave: Tensor) -> None:
        found["filled"] = wave

    @torch.jit.export
    def relayed(self, wave: Tensor) -> Dict[str, Tensor]:
        return self.scores(wave)

    @torch.jit.export
    def either(self, value: Union[int, str, None]) -> Union[int, str]:
        if isinstance(value, int):
            return value + 1
        return "text"

    @torch.jit.export
    def anything(self, value: Any) -> Any:
        return value

    @torch.jit.export
    def nested(
        self, rows: List[List[float]], index: Dict[int, Optional[Tensor]]
    ) -> Tuple[List[List[float]], Dict[int, Optional[Tensor]], Tuple[()]]:
        return rows, index, ()

    @torch.jit.export
    def exotic(
        self, dtype: torch.dtype, device: torch.device, z: complex, mode: Mode
    ) -> Tuple[torch.dtype, torch.device, complex, Mode, Counter]:
        return dtype, device, z, mode, self.counter

    @torch.jit.export
    def number(self, wave: Tensor):
        return wave.sum().item()

    @torch.jit.export
    def later(self, wave: Tensor) -> torch.jit.Future[Tensor]:
        return torch.jit.fork(torch.neg, wave)

    @torch.jit.export
    def delete(self, template: int, NULL: int = 2) -> int:
        return template + NULL

    @torch.jit.export
    def greet(self, word: str = "grüß", mark: str = "??!") -> str:
        return word + mark

    @torch.jit.export
    def wait(self, stream: Optional[torch.Stream]) -> bool:
        return stream is None

    @property
    def doubled(self) -> int:
        return self.rate * 2

    @doubled.setter
    def doubled(self, value: int) -> None:
        self.rate = value // 2


class Small(nn.Module):
    blank: torch.jit.Final[int]

    def __init__(self) -> None:
        super().__init__()
        self.blank = 0
        self.calls = 0
        self.rate = 8000
        self.proj = nn.Linear(4, 4)

    def forward(self, wave: Tensor, gain: float = 1.0) -> Dict[str, Tensor]:
        self.calls += 1
        return {"logits": self.proj(wave) * gain}


class Extended(Small):
    """Suits every caller of Small."""

    def __init__(self) -> None:
        super().__init__()
        self.rate = 44100
        self.language = "en"

    def forward(
        self, wave: Tensor, gain: float = 1.0, mask: Optional[Tensor] = None
    ) -> Dict[str, Tensor]:
        return {"logits": self.proj(wave) * gain, "energy": wave}


class Changed(nn.Module):
    """Breaks callers of Small."""

    calls: torch.jit.Final[int]

    def __init__(self) -> None:
        super().__init__()
        self.calls = 0
        self.rate = 8000.0
        self.proj = nn.Linear(4, 4, bias=False)

    def forward(self, wave: Tensor, gain: float = 2.0) -> Dict[str, Tensor]:
        return {"scores": self.proj(wave) * gain}


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    small = torch.jit.script(Small().eval())
    torch.jit.script(Zoo()).save(str(folder / "zoo.pt"))
    torch.jit.script(Extended()).save(str(folder / "extended.pt"))
    torch.jit.script(Changed()).save(str(folder / "changed.pt"))
    small.save(str(folder / "small.pt"))
    small._save_for_lite_interpreter(str(folder / "lite.ptl"))
    torch.jit.freeze(small).save(str(folder / "frozen.pt"))
    wave = torch.ones(1, 4)
    torch.jit.trace(Small(), wave, strict=False).save(str(folder / "traced.pt"))
    torch.jit.trace(lambda x: (x, -x), wave).save(str(folder / "function.pt"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
