#!/usr/bin/env python3
"""Times the wheel and the tarball, from their installation to a first finding.

They run as on a machine with no LLVM. docs/performance.md describes the method.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INSTALLATIONS = {
    "*.whl": "python3 -m venv tool && tool/bin/pip install --quiet --no-index *.whl",
    "*.tar.gz": "mkdir tool && tar -xf *.tar.gz -C tool --strip-components=1",
}


def time_to_finding(package: Path, installation: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "docs/example", folder, dirs_exist_ok=True)
        shutil.copy(package, folder)
        machine = ROOT / "test/packaging/Inputs/without-llvm"
        script = f"{installation} && tool/bin/torch-tidy recognizer.cpp"
        start = time.monotonic()
        run = subprocess.run(
            [machine, folder, "sh", "-c", script],
            capture_output=True,
            text=True,
            check=False,
        )
        if "[torch-result-mismatch]" not in run.stdout:
            sys.exit(f"{package.name} gave no finding:\n{run.stderr}")
        return time.monotonic() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--dist", type=Path, default="build/dist")
    dist = parser.parse_args().dist
    print("| Package | Size | To the first finding |\n|---|---|---|")
    for pattern, installation in INSTALLATIONS.items():
        packages = list(dist.glob(pattern))
        if not packages:
            sys.exit(f"{dist} has no {pattern}; run tool/packaging/portable")
        size = packages[0].stat().st_size / 1e6
        seconds = time_to_finding(packages[0], installation)
        print(f"| {packages[0].name} | {size:.0f} MB | {seconds:.0f} s |")


if __name__ == "__main__":
    main()
