#!/usr/bin/env python3
"""Shows how torch-tidy's cost grows as a project grows in one way at a time.

Each project has a bound model and planted faults. `whole` is the CPU time of a run
that parses it, on precompiled headers, and `link` that of one that only links.
`power` is k in time = size^k since the row before, not counting start-up.

A dimension is marked if a fault has no error, if anything else has one, if a run
does not finish, or if it is both slow and clearly worse than linear. This is a
benchmark: no test depends on its times.
"""

import argparse
import json
import math
import os
import re
import resource
import shlex
import shutil
import subprocess
import sys
import tempfile
import uuid
from dataclasses import dataclass, replace
from pathlib import Path

from dimensions import DIMENSIONS, RIGHT, Project

TOP = """\
#include <torch/script.h>
#include <torch/torch.h>
using torch::jit::Module;
int setting(int key);
void keep(int64_t value);
"""
SLOW_SECONDS = 2.0
STEEP_POWER = 1.3
NOISE_SECONDS = 0.05
ROW = "{:<22}{:>7}{:>9}{:>9}{:>7}{:>7}{:>12}{:>12}  {}"


@dataclass(frozen=True)
class Result:
    seconds: float  # User and system time, with the workers'.
    megabytes: int  # The peak of the largest process.
    failure: str = ""
    errors: tuple[str, ...] = ()
    unverified: int = 0


@dataclass(frozen=True)
class Bench:
    tool: Path
    work: Path
    flags: list[str]
    most_seconds: int
    most_megabytes: int

    def write(self, name: str, project: Project) -> Path:
        root = self.work / name
        shutil.rmtree(root, ignore_errors=True)
        (root / ".git").mkdir(parents=True)
        model = root / "model.yaml"
        signature = {"version": 1, "root": "bench.Root", "types": project.types}
        model.write_text(json.dumps(signature, indent=1))
        folders = [root / f"part{n}" for n in range(len(project.sources))]
        database = []
        for folder, lines in zip(folders, project.sources, strict=True):
            folder.mkdir()
            source = folder / "code.cpp"
            # No two runs have the same text, so the first is never from the cache.
            source.write_text("\n".join([TOP, *lines, f"// {uuid.uuid4()}\n"]))
            command = ["c++", *self.flags, "-c", str(source)]
            database.append(
                {"directory": str(root), "file": str(source), "arguments": command}
            )
        (root / "compile_commands.json").write_text(json.dumps(database))
        for folder in folders if project.configures_each_source else [root]:
            models = [os.path.relpath(model, folder)]
            (folder / ".torch-tidy.yaml").write_text(json.dumps({"models": models}))
        return root

    def limit(self) -> None:
        for kind, most in (
            (resource.RLIMIT_CPU, self.most_seconds),
            (resource.RLIMIT_AS, self.most_megabytes * 2**20),
            (resource.RLIMIT_CORE, 0),
        ):
            resource.setrlimit(kind, (most, most))

    def check(self, root: Path, *options: str) -> Result:
        command = [str(self.tool), "check", "-j1", "--format=json", "--fail-on=never"]
        command += ["-p", ".", f"--cache-dir={self.work / 'cache'}", *options]
        report, log = root / "report.json", root / "log.txt"
        with report.open("w") as output, log.open("w") as errors:
            process = subprocess.Popen(
                command,
                cwd=root,
                stdout=output,
                stderr=errors,
                preexec_fn=self.limit,  # noqa: PLW1509 (there are no threads)
            )
            _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        cost = usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024
        if process.returncode != 0:
            said = log.read_text().partition("\n")[0]
            return Result(*cost, f"status {process.returncode} {said}".strip())
        found = json.loads(report.read_text())
        messages = (f["message"] for f in found["findings"] if f["severity"] == "error")
        return Result(*cost, "", tuple(messages), found["accesses"]["unverified"])

    def start_up(self) -> Result:
        """The cost of the least project, once the headers are precompiled."""
        project = Project()
        project.entry(RIGHT)
        # A low limit would end the precompiling, and every run would try it again.
        replace(self, most_seconds=600).check(self.write("least", project))
        return self.check(self.write("least", project))

    def measure(self, name: str, sizes: list[int], start_up: float) -> bool:
        """Prints a row for each size. Returns whether none of them is marked."""
        is_sound = True
        points: list[tuple[float, float]] = []
        for size in sizes:
            project = Project()
            DIMENSIONS[name].grow(project, size)
            root = self.write(f"{name}-{size}", project)
            whole = self.check(root)
            # Another spelling of the checks keeps the decision out of the cache.
            link = whole if whole.failure else self.check(root, "--checks=torch-*")
            own = max(whole.seconds - start_up, NOISE_SECONDS)
            points.append((math.log(size), math.log(own)))
            power = slope(*points[-2:]) if len(points) > 1 else None

            named = [re.search(r"'(fault_\d+)'", error) for error in whole.errors]
            found = len({match[1] for match in named if match})
            marks = {
                link.failure: bool(link.failure),
                "misses faults": not whole.failure and found < project.faults,
                "false errors": None in named,
                "steep": whole.seconds > SLOW_SECONDS and (power or 0) > STEEP_POWER,
            }
            is_sound &= not any(marks.values())
            row = ROW.format(
                name,
                size,
                f"{whole.seconds:.2f}",
                "" if link.failure else f"{link.seconds:.2f}",
                whole.megabytes,
                "" if power is None else f"{power:.1f}",
                f"{found}/{project.faults}",
                whole.unverified,
                ", ".join(mark for mark, applies in marks.items() if applies),
            )
            print(row.rstrip(), flush=True)
            if whole.failure:
                break
        return is_sound


def slope(first: tuple[float, float], second: tuple[float, float]) -> float:
    return (second[1] - first[1]) / (second[0] - first[0])


def selection(text: str) -> tuple[str, list[int]]:
    name, _, given = text.partition("=")
    if name not in DIMENSIONS:
        raise argparse.ArgumentTypeError(f"there is no dimension '{name}'")
    sizes = set(map(int, given.split(",")) if given else DIMENSIONS[name].sizes)
    if min(sizes) < 1:
        raise argparse.ArgumentTypeError("a size is at least 1")
    return name, sorted(sizes)


def main() -> bool:
    listing = (f"  {name:22}{each.grow.__doc__}" for name, each in DIMENSIONS.items())
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(["dimensions:", *listing]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("chosen", nargs="*", type=selection, metavar="DIMENSION[=SIZE,...]")
    add("--tool", type=Path, default=Path(__file__).parents[2] / "build/bin/torch-tidy")
    add("--work", type=Path, help="keep the projects and the cache in this folder")
    add("--flags", default="-std=c++17 -isystem /usr/include/torch/csrc/api/include")
    add("--seconds", type=int, default=60, help="the most CPU time for a process")
    add("--megabytes", type=int, default=4096, help="the most memory for a process")
    options = parser.parse_args()
    if not options.tool.is_file():
        parser.error(f"there is no {options.tool}; build it, or pass --tool")

    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(
            options.tool.resolve(),
            (options.work or Path(scratch)).resolve(),
            shlex.split(options.flags),
            options.seconds,
            options.megabytes,
        )
        least = bench.start_up()
        if least.failure:
            sys.exit(f"the least project cannot be checked: {least.failure}")
        print(f"Start-up takes {least.seconds:.2f} s and {least.megabytes} MB.\n")
        titles = "dimension", "size", "whole s", "link s", "MB", "power", "faults"
        print(ROW.format(*titles, "unverified", "").rstrip())
        marked = [
            name
            for name, sizes in options.chosen or map(selection, DIMENSIONS)
            if not bench.measure(name, sizes, least.seconds)
        ]
    print("\nMarked:", ", ".join(marked) or "none")
    return not marked


if __name__ == "__main__":
    sys.exit(not main())
