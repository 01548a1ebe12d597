"""freeze.py FOLDER: checks that freezing keeps only what `may-change` lists."""

import re
import subprocess
import sys
from typing import Dict, List, Optional

import torch
from torch import Tensor, nn


class Still(nn.Module):
    last: Optional[Tensor]
    sizes: List[int]
    table: Dict[str, int]

    def __init__(self) -> None:
        super().__init__()
        self.calls = 0
        self.last = None
        self.sizes = [1]
        self.table = {"a": 1}
        self.register_buffer("total", torch.zeros(4))
        self.proj = nn.Linear(4, 4)

    def forward(self, x: Tensor) -> Tensor:
        return self.proj(x) + self.total + self.calls + self.sizes[0]


class Assigns(Still):
    def forward(self, x: Tensor) -> Tensor:
        self.calls += 1
        self.last = x
        return self.proj(x)


class Appends(Still):
    def forward(self, x: Tensor) -> Tensor:
        self.sizes.append(1)
        self.table["b"] = 2
        return self.proj(x)


class Accumulates(Still):
    def forward(self, x: Tensor) -> Tensor:
        view = self.total.view(-1)
        view += x
        return self.proj(x)


class Writes(Still):
    def forward(self, x: Tensor) -> Tensor:
        return torch.add(x, x, out=self.total)


class Holds(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.busy = Assigns()
        self.idle = nn.Linear(4, 4)

    def forward(self, x: Tensor) -> Tensor:
        return self.busy(self.idle(x))


for kind in (Still, Assigns, Appends, Accumulates, Writes, Holds):
    path = f"{sys.argv[1]}/{kind.__name__}.pt"
    torch.jit.script(kind().eval()).save(path)
    text = subprocess.check_output(["torch-tidy", "model", "show", path], text=True)
    root = re.split(r"\n  \S", text)[1]
    listed = set(re.findall(r"\w+", root.partition("may-change:")[2]))
    frozen = torch.jit.freeze(torch.jit.load(path), optimize_numerics=False)
    true = torch._C.ConcreteModuleType.from_jit_type(frozen._c._type())
    kept = set(true.get_attributes()) | {name for name, _ in true.get_modules()}
    print(kind.__name__, "kept", sorted(kept), "listed", sorted(listed))
    if not kept <= listed:
        sys.exit("freezing kept a member that is not listed")
