"""The hooks by which pip builds torch-tidy from source (PEP 517)."""

import io
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

from archives import ROOT, metadata, version, without_owner

CONDA_CLIENTS = ("micromamba", "mamba", "conda")


def build_wheel(
    wheel_directory: str,
    config_settings: object = None,
    metadata_directory: object = None,
) -> str:
    command = ["bash", str(ROOT / "tool/packaging/portable")]
    if not any(map(shutil.which, CONDA_CLIENTS)):
        command.append("--system")
    built = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False)
    if built.returncode != 0:
        sys.exit(
            "torch-tidy was not built. It needs either micromamba, mamba or conda, "
            "or the packages that docs/installation.md lists."
        )
    wheel = Path(built.stdout.splitlines()[-1])
    shutil.copy(wheel, wheel_directory)
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    name = f"torch_tidy-{version()}"
    path = Path(sdist_directory, f"{name}.tar.gz")
    listed = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True)
    with tarfile.open(path, "w:gz") as sources:
        for file in listed.split("\0")[:-1]:
            sources.add(ROOT / file, f"{name}/{file}", filter=without_owner)
        description = metadata().encode()
        entry = tarfile.TarInfo(f"{name}/PKG-INFO")
        entry.size = len(description)
        sources.addfile(entry, io.BytesIO(description))
    return path.name
