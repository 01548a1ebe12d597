"""Writes files that people mistake for models: other-files.py FOLDER."""

import gzip
import io
import os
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
torch.save(layer.state_dict(), "state.pt")
torch.save(layer.state_dict(), "legacy.pt", _use_new_zipfile_serialization=False)


def write_zip(name: str, entries: Dict[str, bytes]) -> None:
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path, content in entries.items():
            archive.writestr(path, content)


def write_model(name: str, code: str) -> None:
    pickle = b"\x80\x02c__torch__\nM0\n"
    write_zip(name, {"m/data.pkl": pickle, "m/code/__torch__.py": code.encode()})


if hasattr(torch, "export"):
    torch.export.save(torch.export.export(layer, (torch.ones(2),)), "model.pt2")
else:
    write_zip("model.pt2", {"model/archive_format": b"pt2"})

# Exporting these for real needs packages or build options that may be missing.
Path("model.onnx").write_bytes(b"\x08\x07\x12\x07pytorch\x1a\x061.13.0")
Path("flat.ptl").write_bytes(b"\x1c\0\0\0PTMF\0\0\0\0")
Path("model.safetensors").write_bytes(b"\x02\0\0\0\0\0\0\0{}")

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
