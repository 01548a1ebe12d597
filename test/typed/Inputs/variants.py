"""variants.py DIR: writes base.pt, and models that each differ from it in one way."""

import importlib.util
import sys
from pathlib import Path

import torch

BASE = '''
from enum import Enum
from typing import Dict, Final, List, NamedTuple, Optional, Tuple, Union
import torch
from torch import Tensor

class Mode(Enum):
    FAST = 1
    SLOW = 2

class Span(NamedTuple):
    start: int
    score: float

class Net(torch.nn.Module):
    blank: Final[int]
    sizes: List[int]

    def __init__(self):
        super().__init__()
        self.proj = torch.nn.Linear(4, 4)
        self.rate = 8000
        self.blank = 0
        self.sizes = [1]
        self.mode = Mode.FAST

    def forward(self, wave: Tensor, gain: float = 1.0) -> Tuple[Tensor, Tensor]:
        return self.proj(wave) * gain, wave

    @torch.jit.export
    def span(self, key: Union[int, str]) -> Span:
        return Span(1, 2.0)

    @torch.jit.export
    def pair(self, table: Dict[str, List[int]], mask: Optional[Tensor] = None) -> Tuple[int, float]:
        return 1, 2.0
'''

CHANGES = {
    "base": [],
    "wider": [("Linear(4, 4)", "Linear(4, 8)")],
    "no-bias": [("Linear(4, 4)", "Linear(4, 4, bias=False)")],
    "no-rate": [("self.rate = 8000", "pass")],
    "real-rate": [("8000", "8000.0")],
    "constant-rate": [("blank: Final[int]", "blank: Final[int]\n    rate: Final[int]")],
    "plain-blank": [("blank: Final[int]", "")],
    "real-sizes": [("sizes: List[int]", "sizes: List[float]"), ("[1]", "[1.0]")],
    "more-members": [("self.blank = 0", "self.blank = 0; self.more = 1")],
    "no-span": [("@torch.jit.export\n    def span", "def span")],
    "renamed-parameter": [("gain", "volume")],
    "other-default": [("= 1.0", "= 2.0")],
    "no-default": [(" = 1.0", "")],
    "new-default": [("key: Union[int, str]", "key: Union[int, str] = 1")],
    "longer": [("= 1.0", "= 1.0, pad: int = 0")],
    "longer-required": [("str]) -> Span", "str], pad: int) -> Span")],
    "shorter": [(", mask: Optional[Tensor] = None", "")],
    "other-result": [("Tuple[Tensor, Tensor]", "Tuple[Tensor, int]"), ("gain, wave", "gain, 1")],
    "named-result": [("Tuple[int, float]", "Span"), ("return 1, 2.0", "return Span(1, 2.0)")],
    "renamed-field": [("score", "weight")],
    "renamed-class": [("Span", "Stretch")],
    "reordered-union": [("Union[int, str]", "Union[str, int]")],
    "other-union": [("Union[int, str]", "Union[float, str]")],
    "other-table": [("str, List[int]", "str, List[bool]")],
    "more-modes": [("SLOW = 2", "SLOW = 2\n    EXACT = 3")],
    "fewer-modes": [("SLOW = 2", "")],
}

folder = Path(sys.argv[1])
for index, (name, changes) in enumerate(CHANGES.items()):
    source = BASE
    for old, new in changes:
        assert old in source, (name, old)
        source = source.replace(old, new)
    path = folder / f"variant{index}.py"
    path.write_text(source)
    spec = importlib.util.spec_from_file_location(path.stem, path)
    module = sys.modules[path.stem] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    torch.jit.script(module.Net()).save(str(folder / f"{name}.pt"))
