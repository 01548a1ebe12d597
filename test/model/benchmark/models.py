"""Writes a small and a huge model. Their methods do nearly nothing."""

from typing import List, Optional, Tuple

import torch
from torch import Tensor, nn


class Model(nn.Module):
    def __init__(self, floats: int) -> None:
        super().__init__()
        self.weights = nn.ParameterList(torch.zeros(floats) for _ in range(256))

    def forward(
        self, wave: Tensor, rate: int, mask: Optional[Tensor] = None
    ) -> Tuple[Tensor, Tensor]:
        return wave, wave

    @torch.jit.export
    def sample_rate(self) -> int:
        return 16000

    @torch.jit.export
    def step(self, state: List[Tensor]) -> List[Tensor]:
        return state


torch.jit.script(Model(1)).save("small.pt")
torch.jit.script(Model(1 << 22)).save("huge.pt")
