"""Writes a small model, and a huge one in each format. Methods do nearly nothing."""

import json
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
huge = Model(1 << 22)
torch.jit.script(huge).save("huge.pt")
weights = huge.state_dict()
torch.save(weights, "state.pt")
torch.save(weights, "legacy.pt", _use_new_zipfile_serialization=False)

entries, end = {}, 0
for name, weight in weights.items():
    start, end = end, end + 4 * weight.numel()
    entries[name] = {
        "dtype": "F32",
        "shape": weight.shape,
        "data_offsets": [start, end],
    }
header = json.dumps(entries).encode()
with open("huge.safetensors", "wb") as file:
    file.write(len(header).to_bytes(8, "little") + header)
    file.truncate(file.tell() + end)
