"""Writes a model to the current folder: plain, frozen, and for the lite interpreter."""

from typing import Dict, List, Optional, Tuple

import torch
from torch import Tensor, nn


@torch.jit.script
class Vocabulary:
    def __init__(self, size: int) -> None:
        self.size = size


class Tagger(nn.Module):
    __constants__ = ("blank",)

    def __init__(self) -> None:
        super().__init__()
        self.head = nn.Linear(4, 2)
        self.vocabulary = Vocabulary(7)
        self.width = 4
        self.rate = 8000
        self.blank = 0

    def forward(self, x: Tensor, gain: float = 1.0) -> Tensor:
        return self.head(x) * gain

    @torch.jit.export
    def halves(self, x: Tensor) -> List[Tensor]:
        return [x, x]

    @torch.jit.export
    def some(self, x: Tensor) -> List[Optional[Tensor]]:
        return [x, None]

    @torch.jit.export
    def any_positive(self, x: Tensor):
        return (x > 0).any().item()

    @torch.jit.export
    def root(self) -> complex:
        return complex(0.0, 1.0)

    @torch.jit.export
    def negate(self, flag: bool) -> bool:
        return not flag


class Lite(nn.Module):
    def forward(self, pair: Tuple[int, float], all: List[Tensor], by: Dict[str, int]) -> int:
        return pair[0] + len(all) + len(by)


model = torch.jit.script(Tagger().eval())
model.save("tagger.pt")
model.save("spare.pt")
torch.jit.freeze(model, ["halves", "width"]).save("frozen.pt")
torch.jit.script(Lite())._save_for_lite_interpreter("lite.ptl")
