"""seed.py MODELS CORPUS: makes the fuzzers' first inputs from real archives."""

import io
import re
import sys
import zipfile
from pathlib import Path

models, corpus = map(Path, sys.argv[1:])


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

sources = b"".join(map(Path.read_bytes, sorted(corpus.glob("declarations/*"))))
for index, result in enumerate(sorted(set(re.findall(rb"-> (.*):", sources)))):
    add("type", str(index), result)

diff_test = (Path(__file__).parents[1] / "model" / "diff.test").read_bytes()
for name, text in re.findall(rb"--- (\w+)\.yaml\n([^#]*)", diff_test):
    add("signature", name.decode(), text)

add("summary", "zeros", bytes(64))
