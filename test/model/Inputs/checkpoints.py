"""Writes one file of each kind that torch.save can: checkpoints.py FOLDER."""

import argparse
import collections
import json
import os
import pathlib
import sys
import warnings

import numpy
import torch
from torch import nn

warnings.simplefilter("ignore")
os.makedirs(sys.argv[1], exist_ok=True)
os.chdir(sys.argv[1])


class Net(nn.Module):
    def __init__(self, classes: int = 3) -> None:
        super().__init__()
        self.rate = 8000
        self.norm = nn.BatchNorm1d(8)
        self.act = nn.ReLU()
        self.head = nn.Linear(8, classes, bias=False)

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return self.head(self.act(self.norm(x)))


class Tagged(torch.Tensor):
    pass


x = torch.zeros(2, 3)
net = Net()
noted = torch.zeros(4)
tagged = x.as_subclass(Tagged)
noted.note = tagged.note = "a"
dtypes = "uint8 int8 int16 int32 int64 half float double cfloat cdouble bool bfloat16"
odd = ["", "(more)", "a: b", "null", "größe", "a\nb", "0", "<<", "\x7f\x85", "x" * 2000]
values = {
    "tensor": x.t()[1:],
    "list": [x, x.long()],
    "one-item": [x],
    "tuple": (x, 1, 2.0, "a", None, True, (), [], {}),
    "middling-int": 1 << 40,
    "dict": {"x": x, "inner": {"y": x.double()}, "steps": 3},
    "dtypes": {name: x.to(getattr(torch, name)) for name in dtypes.split()},
    "odd-names": dict.fromkeys(odd, x),
    "int-keys": {"a": x, 1: x},
    "surrogate": {"a": x, "\ud800": x},
    "state": net.state_dict(),
    "plain-state": dict(net.state_dict()),
    "nested-state": {"model": net.state_dict(), "epoch": 1},
    "empty-state": nn.ReLU().state_dict(),
    "ordered": collections.OrderedDict(a=x, b=x),
    "empty-ordered": collections.OrderedDict(),
    "defaultdict": collections.defaultdict(list, a=x),
    "module": net,
    "layer": nn.Linear(2, 2),
    "function": torch.nn.functional.relu,
    "parameter": nn.Parameter(x),
    "namespace": argparse.Namespace(rate=1),
    "path": pathlib.PurePosixPath("a"),
    "numpy-array": numpy.zeros(2),
    "numpy-scalar": numpy.float64(1),
    "set": {1, 2},
    "bytes": b"a",
    "dtype": torch.float32,
    "size": x.shape,
    "device": x.device,
    "complex": 1j,
    "huge-int": 1 << 70,
    "long-int": 1 << 62,
    "sparse": x.to_sparse(),
    "quantised": torch.quantize_per_tensor(x, 1.0, 0, torch.qint8),
    "subclass": tagged,
    "noted": noted,
    "meta": x.to("meta"),
}
if hasattr(torch, "float8_e5m2"):
    values["float8"] = x.to(torch.float8_e5m2)
    values["nested"] = torch.nested.nested_tensor([x, x[:1]])
for name, value in values.items():
    torch.save(value, f"{name}.pt")
for protocol in (3, 4, 5):
    torch.save(values["dict"], f"protocol-{protocol}.pt", pickle_protocol=protocol)
torch.save(
    [{1}, frozenset([1]), b"a", bytearray(1), x], "builtins-5.pt", pickle_protocol=5
)
torch.save(net.state_dict(), "legacy.pt", _use_new_zipfile_serialization=False)

torch.jit.script(net).save("script.pt")
torch.jit.script(Net(5)).save("script-wider.pt")
torch.jit.freeze(torch.jit.script(net.eval())).save("frozen.pt")

header = json.dumps(
    {
        "__metadata__": {"format": "pt"},
        "b": {"dtype": "BF16", "shape": [2, 3], "data_offsets": [0, 12]},
        "a": {"dtype": "F8_E5M2", "shape": [], "data_offsets": [12, 13]},
    }
).encode()
pathlib.Path("safe.pt").write_bytes(
    len(header).to_bytes(8, "little") + header + bytes(13)
)
