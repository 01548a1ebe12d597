"""Writes models and checkpoints to the current folder."""

import torch
from torch import Tensor, nn


class Net(nn.Module):
    def __init__(self, classes: int = 3, bias: bool = True) -> None:
        super().__init__()
        self.trunk = nn.Linear(4, 8)
        self.head = nn.Linear(8, classes, bias=bias)
        self.gain = torch.ones(classes)

    def forward(self, x: Tensor) -> Tensor:
        return self.head(torch.relu(self.trunk(x)))

    @torch.jit.export
    def both(this, x: Tensor):
        scores = this.forward(x.flatten(1))
        return scores, scores.argmax(1)

    @torch.jit.export
    def adapts(self, x: Tensor) -> Tensor:
        if x.size(-1) != 4:
            x = x.t()
        return self.forward(x.float())

    @torch.jit.export
    def plain(self) -> Tensor:
        return self.gain


def images() -> nn.Module:
    layers = [nn.Conv2d(3, 4, 3), nn.BatchNorm2d(4), nn.ReLU(), nn.MaxPool2d(2)]
    return nn.Sequential(*layers, nn.Flatten(), nn.Linear(36, 2)).eval()


for name, module in {
    "net": Net(),
    "wide": Net(classes=10),
    "unbiased": Net(bias=False),
    "double": Net().double(),
    "half": Net().half(),
    "scripted": images(),
}.items():
    torch.jit.script(module).save(f"{name}.pt")
torch.jit.trace(images(), torch.ones(1, 3, 8, 8)).save("traced.pt")
torch.jit.freeze(torch.jit.script(images())).save("frozen.pt")
torch.save(Net().state_dict(), "state.pt")
torch.save({"epoch": 7, "model": dict(Net().state_dict())}, "training.pt")
torch.save(torch.ones(5, 4), "legacy.pt", _use_new_zipfile_serialization=False)
