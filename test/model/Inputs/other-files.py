"""Writes files that people mistake for models: other-files.py FOLDER."""

import gzip
import io
import os
import pickle
import sys
import zipfile
from pathlib import Path
from typing import Dict

import torch
from torch import nn

os.chdir(sys.argv[1])
layer = nn.Linear(2, 2)
script = torch.jit.script(layer)
script.save("good.pt")
good = Path("good.pt").read_bytes()
Path("plain.pkl").write_bytes(pickle.dumps({}))


def write_zip(name: str, entries: Dict[str, bytes]) -> None:
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path, content in entries.items():
            archive.writestr(path, content)


def write_model(name: str, code: str) -> None:
    data = b"\x80\x02c__torch__\nM0\n"
    write_zip(name, {"m/data.pkl": data, "m/code/__torch__.py": code.encode()})


def write_pickle(name: str, opcodes: bytes) -> None:
    write_zip(name, {"m/data.pkl": b"\x80\x02" + opcodes})


def write_safetensors(name: str, header: bytes) -> None:
    Path(name).write_bytes(len(header).to_bytes(8, "little") + header)


write_zip("model.pt2", {"model/archive_format": b"pt2"})

# Exporting these for real needs packages or build options that may be missing.
Path("model.onnx").write_bytes(b"\x08\x07\x12\x07pytorch\x1a\x061.13.0")
Path("flat.ptl").write_bytes(b"\x1c\0\0\0PTMF\0\0\0\0")

Path("lfs.pt").write_text("version https://git-lfs.github.com/spec/v1\nsize 9\n")
Path("page.pt").write_text("<!DOCTYPE html>\n<title>Sign in</title>\n")
Path("notes.pt").write_text("Not Found\n")
Path("empty.pt").touch()
Path("cut.pt").write_bytes(good[:-100])
Path("packed.pt").write_bytes(gzip.compress(good))
write_zip("bundle.zip", {"export/good.pt": good})

source = next(
    entry
    for entry in zipfile.ZipFile(io.BytesIO(good)).infolist()
    if entry.filename.endswith(".py")
)
checksum = source.CRC.to_bytes(4, "little")
Path("flipped.pt").write_bytes(good.replace(checksum, b"\1\2\3\4"))
Path("unsummed.pt").write_bytes(good.replace(checksum, bytes(4)))

write_model("strange.pt", "class M0(Module):\n  with members:\n")
write_model("bomb.pt", "class M0(Module):\n" + " " * (17 << 20))
write_model("deep-type.pt", f"class M0(Module):\n  a : {'List[' * 99}int{']' * 99}\n")
write_model("loop.pt", "class M0(Module):\n  a : __torch__.M0\n")
chain = (f"class M{i}(Module):\n  a : __torch__.M{i + 1}\n" for i in range(99))
write_model("deep.pt", "".join(chain))
write_model("valueless.pt", "class M0(Module):\n  a : int\n")

loop: list = []
loop += [loop, loop]
torch.save(loop, "cycle.pt")
laughs: list = []
for _ in range(40):
    laughs = [laughs, laughs]
torch.save(laughs, "laughs.pt")
torch.save([{"k" * (1 << 20): 1}] * 99, "long-names.pt")
write_pickle("tall.pt", b")" + b"\x85" * 1000000 + b".")
write_pickle("wide.pt", b"N" * 2000001)
write_pickle("large.pt", bytes(33 << 20))
write_pickle("memo.pt", b"Nr\xff\xff\xff\xff.")
write_pickle("short.pt", b"X\xff\xff\xff\xffa")
write_pickle("operand.pt", b"N(R.")
write_pickle("opcode.pt", b"\x82\x01.")

write_safetensors("deep.safetensors", b'{"a":' + b"[" * 1000000)
write_safetensors("json.safetensors", b'{"a"}')
write_safetensors(
    "cut.safetensors", b'{"a":{"dtype":"U8","shape":[1],"data_offsets":[0,1]}}'
)
Path("large.safetensors").write_bytes((1 << 30).to_bytes(8, "little") + b"{")
