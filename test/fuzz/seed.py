"""seed.py MODELS CHECKPOINTS PACKAGES CORPUS: makes the fuzzers' first inputs from real files."""

import io
import re
import sys
import zipfile
from pathlib import Path

models, checkpoints, packages, corpus = map(Path, sys.argv[1:])


def add(target: str, name: str, content: bytes) -> None:
    (corpus / target).mkdir(parents=True, exist_ok=True)
    (corpus / target / name).write_bytes(content)


for model in sorted(models.glob("*.pt")):
    # Without weights, compression or checksums, a mutation reaches the code.
    output = io.BytesIO()
    with zipfile.ZipFile(model) as archive, zipfile.ZipFile(output, "w") as plain:
        for index, name in enumerate(archive.namelist()):
            if name.endswith("/data.pkl"):
                plain.writestr(zipfile.ZipInfo(name), archive.read(name)[:64])
            elif name.endswith(".py") and not name.endswith("rnn.py"):
                plain.writestr(zipfile.ZipInfo(name), archive.read(name))
                add("declarations", f"{model.stem}-{index}", archive.read(name))
    content = output.getvalue()
    for entry in plain.infolist():
        content = content.replace(entry.CRC.to_bytes(4, "little"), bytes(4))
    add("archive", model.stem, content)

for file in sorted(checkpoints.glob("*.pt")):
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            add("pickle", file.stem, archive.read(f"{file.stem}/data.pkl"))
    else:
        target = "pickle" if file.stem == "legacy" else "safetensors"
        add(target, file.stem, file.read_bytes())

for file in sorted(packages.glob("*.pt2")):
    if file.stat().st_size < 4096:
        add("archive", file.stem, file.read_bytes())
    if zipfile.is_zipfile(file):
        with zipfile.ZipFile(file) as archive:
            for index, entry in enumerate(archive.infolist()):
                if entry.filename.endswith((".wrapper.cpp", "/model.json")) and entry.file_size < 1 << 17:
                    # What comes before the constructor is the same in each, and is not read.
                    _, *rest = archive.read(entry).rpartition(b": AOTInductorModelBase(")
                    add("package", f"{file.stem}-{index}", b"".join(rest))

sources = b"".join(map(Path.read_bytes, sorted(corpus.glob("declarations/*"))))
for index, result in enumerate(sorted(set(re.findall(rb"-> (.*):", sources)))):
    add("type", str(index), result)

tests = Path(__file__).parents[1] / "model"
for test in ("diff.test", "checkpoints.test", "../packages/diff.test"):
    cases = re.findall(rb"--- (\w+)\.yaml\n([^#]*)", (tests / test).read_bytes())
    for name, text in cases:
        add("signature", name.decode(), text)
add("signature", "small", (tests / "Inputs" / "small.yaml").read_bytes())

add("summary", "zeros", bytes(64))
