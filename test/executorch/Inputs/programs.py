"""programs.py FOLDER: writes ExecuTorch programs, without ExecuTorch.

Their methods have no operators: an output is an input or a constant. So the real
runtime can run them with no kernel. Fields are numbered as in ExecuTorch's schema.
"""

import struct
import sys
from dataclasses import dataclass
from pathlib import Path

import flatbuffers

LONG, FLOAT, FLOAT8 = 4, 6, 23


@dataclass
class Tensor:
    sizes: list
    dtype: int = FLOAT
    dynamism: int = 0


class Builder(flatbuffers.Builder):
    def vector(self, kind, items):
        self.StartVector(8, len(items), 8)
        for item in reversed(items):
            getattr(self, "Prepend" + kind)(item)
        return self.EndVector()

    def tables(self, items):
        return self.vector("UOffsetTRelative", items)

    def table(self, *fields):
        """Each field is a position, a kind and a value, or lacks the kind for an offset."""
        self.StartObject(10)
        for position, *kind, value in fields:
            getattr(self, f"Prepend{kind[0] if kind else 'UOffsetTRelative'}Slot")(position, value, None)
        return self.EndObject()

    def value(self, held):
        if isinstance(held, Tensor):
            sizes = self.vector("Int32", held.sizes)
            order = self.vector("Uint8", range(len(held.sizes)))
            fields = (0, "Int8", held.dtype), (2, sizes), (3, order), (8, "Int8", held.dynamism)
            kind, table = 5, self.table(*fields)
        elif isinstance(held, str):
            kind, table = 6, self.table((0, self.CreateString(held)))
        elif isinstance(held, list):
            kind, table = 8, self.table((0, self.vector("Float64", held)))
        elif held is None:
            kind, table = 1, self.table()
        else:
            kind, scalar = {int: (2, "Int64"), bool: (3, "Bool"), float: (4, "Float64")}[type(held)]
            table = self.table((0, scalar, held))
        return self.table((0, "Uint8", kind), (1, table))

    def method(self, name, inputs, returned=(), constants=()):
        """It returns the inputs at the indices `returned`, and then the constants."""
        values = self.tables([self.value(held) for held in [*inputs, *constants]])
        outputs = [*returned, *range(len(inputs), len(inputs) + len(constants))]
        none = self.tables([])
        return self.table(
            (0, self.CreateString(name)),
            (2, values),
            (3, self.vector("Int32", range(len(inputs)))),
            (4, self.vector("Int32", outputs)),
            (5, self.tables([self.table((2, none))])),
            (6, none),
            (7, none),
            (8, self.vector("Int64", [0])),
        )


def program(methods, segment=0):
    """With a `segment` of that many bytes, it has the header that says where that is."""
    builder = Builder()
    plans = builder.tables([builder.method(name, *rest) for name, rest in methods.items()])
    segments = builder.tables([builder.table((0, "Uint64", 0), (1, "Uint64", segment))])
    constants = builder.table((1, builder.vector("Uint64", [0])))
    builder.Finish(builder.table((1, plans), (4, segments), (5, constants)), b"ET12")
    flat = bytes(builder.Output())
    if not segment:
        return flat
    size = len(flat) + 32
    root = struct.pack("<I", struct.unpack_from("<I", flat)[0] + 32)
    return root + b"ET12eh00" + struct.pack("<IQQ8x", 24, size, size) + flat[8:]


BOUNDED = Tensor([16, 4], dynamism=1)
SPEECH = {
    "forward": ([Tensor([2, 4]), Tensor([2], LONG)], [0, 1]),
    "grow": ([BOUNDED], [0]),
    "step": ([Tensor([1, 4]), 3], [0]),
    "scale": ([Tensor([]), 0.5, True], [0]),
    "speak": (["en", None], [], [True]),
    "reset": ([],),
    "sample_rate": ([], [], [16000]),
    "gain": ([], [], [0.5]),
    "language": ([], [], ["en"]),
    "eos_ids": ([], [], [1, 2]),
}
RETRAINED = {
    **{name: rest for name, rest in SPEECH.items() if name != "gain"},
    "forward": ([Tensor([2, 4]), Tensor([2])], [0]),
    "grow": ([Tensor([8, 4], dynamism=1)], [0]),
    "step": ([Tensor([1, 4]), 4], [0]),
    "sample_rate": ([], [], [8000]),
    "stream": ([BOUNDED], [0]),
}
ODD = {
    "class": ([Tensor([2], FLOAT8), Tensor([2, 3], dynamism=2), [1.0]], [0], [None, float("inf")]),
    'a "b"\n*/\\': ([], [], ['"\n\\']),
}

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "speech.pte").write_bytes(program(SPEECH))
    (folder / "retrained.pte").write_bytes(program(RETRAINED))
    (folder / "odd.pte").write_bytes(program(ODD))
    (folder / "segment.pte").write_bytes(program(SPEECH, segment=64) + bytes(64))
