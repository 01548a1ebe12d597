"""Packs an installed torch-tidy as a tarball and as a wheel.

Usage: archives.py PREFIX PLATFORM_TAG OUTPUT_FOLDER
"""

import base64
import csv
import hashlib
import io
import re
import stat
import sys
import tarfile
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def version() -> str:
    project = (ROOT / "CMakeLists.txt").read_text(encoding="utf-8")
    return str(re.findall(r"project\(torch-tidy VERSION (\S+)", project)[0])


def metadata() -> str:
    return (
        "Metadata-Version: 2.2\n"
        "Name: torch-tidy\n"
        f"Version: {version()}\n"
        "Summary: A type-safety checker for C++ that uses PyTorch\n"
        "Description-Content-Type: text/markdown\n\n"
    ) + (ROOT / "README.md").read_text(encoding="utf-8")


def without_owner(entry: tarfile.TarInfo) -> tarfile.TarInfo:
    entry.uid = entry.gid = 0
    entry.uname = entry.gname = ""
    return entry


def write_tarball(prefix: Path, platform: str, folder: Path) -> Path:
    name = f"torch-tidy-{version()}"
    path = folder / f"{name}-{platform}.tar.gz"
    with tarfile.open(path, "w:gz", compresslevel=6) as tarball:
        tarball.add(prefix, name, filter=without_owner)
    return path


def record_of(name: str, contents: bytes) -> tuple[str, str, str]:
    digest = base64.urlsafe_b64encode(hashlib.sha256(contents).digest())
    return name, "sha256=" + digest.decode().rstrip("="), str(len(contents))


def write_wheel(prefix: Path, platform: str, folder: Path) -> Path:
    """The wheel holds no Python: pip lays it out as the tarball is laid out."""
    name, tag = f"torch_tidy-{version()}", f"py3-none-{platform}"
    path = folder / f"{name}-{tag}.whl"
    records = []
    with zipfile.ZipFile(path, "w") as wheel:

        def add(member: str, contents: bytes, mode: int = 0o644) -> None:
            entry = zipfile.ZipInfo(member)
            entry.external_attr = (stat.S_IFREG | mode) << 16
            wheel.writestr(entry, contents, zipfile.ZIP_DEFLATED)
            records.append(record_of(member, contents))

        for file in sorted(filter(Path.is_file, prefix.rglob("*"))):
            if file.parent == prefix / "bin":
                add(f"{name}.data/scripts/{file.name}", file.read_bytes(), 0o755)
            else:
                add(f"{name}.data/data/{file.relative_to(prefix)}", file.read_bytes())
        add(f"{name}.dist-info/METADATA", metadata().encode())
        add(
            f"{name}.dist-info/WHEEL",
            "Wheel-Version: 1.0\nGenerator: torch-tidy\n"
            f"Root-Is-Purelib: false\nTag: {tag}\n".encode(),
        )
        record, table = f"{name}.dist-info/RECORD", io.StringIO()
        csv.writer(table).writerows([*records, (record, "", "")])
        add(record, table.getvalue().encode())
    return path


def main() -> None:
    prefix, platform, folder = Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3])
    folder.mkdir(parents=True, exist_ok=True)
    for write in (write_tarball, write_wheel):
        print(write(prefix, platform, folder))


if __name__ == "__main__":
    main()
