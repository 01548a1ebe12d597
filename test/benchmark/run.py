#!/usr/bin/env python3
"""Compares torch-tidy's CPU time and memory with clang-tidy's.

Use a Release build, and libtorch 2. docs/performance.md describes the method.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from project import long_function, write_project

FILES = 40
BUILT_IN_CHECK = "readability-container-contains"
REPEATS = 3


@dataclass(frozen=True)
class Cost:
    seconds: float  # User and system time, of the process and its workers.
    megabytes: float  # The peak of the largest of them.


def measure(command: Sequence[str | Path], folder: Path) -> Cost:
    with tempfile.TemporaryFile("w+") as output:
        process = subprocess.Popen(command, cwd=folder, stdout=output, stderr=output)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            output.seek(0)
            sys.exit(f"{' '.join(map(str, command))} failed:\n{output.read()[-2000:]}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def median(costs: Sequence[Cost]) -> Cost:
    return Cost(
        statistics.median(cost.seconds for cost in costs),
        statistics.median(cost.megabytes for cost in costs),
    )


def repeat(run: Callable[[], Cost]) -> Cost:
    return median([run() for _ in range(REPEATS)])


def spread(files: Sequence[Path], count: int) -> list[Path]:
    count = min(count, len(files))
    return [files[i * len(files) // count] for i in range(count)]


def row(work: str, ours: str, theirs: str, result: str, target: str) -> None:
    print(f"| {work:<42} | {ours:>10} | {theirs:>10} | {result:>7} | {target:>9} |")
    sys.stdout.flush()


def heading(ours: str, theirs: str) -> None:
    print()
    row("Work", ours, theirs, "Ratio", "Target")
    print("|---|---|---|---|---|")


def speed_row(work: str, ours: float, theirs: float, target: str) -> None:
    row(work, f"{ours:.3f} s", f"{theirs:.1f} s", f"{theirs / ours:,.1f}x", target)


def memory_row(work: str, ours: float, theirs: float, target: str) -> None:
    row(work, f"{ours:.0f} MB", f"{theirs:.0f} MB", f"{ours / theirs:.0%}", target)


def growth_row(work: str, large: float, small: float, target: str = "<= 12x") -> None:
    row(work, f"{large:.2f} s", f"{small:.2f} s", f"{large / small:.1f}x", target)


@dataclass(frozen=True)
class Tools:
    options: argparse.Namespace
    database: Path
    cache: Path

    def torch_tidy(self, *arguments: str | Path) -> Cost:
        program = self.options.build / "bin" / "torch-tidy"
        common = ["-p", ".", "--fail-on=never", f"--cache-dir={self.cache}"]
        return measure([program, "check", *common, *arguments], self.database)

    def clang_tidy(self, source: Path, *extra: str, plugin: bool = False) -> Cost:
        checks = f"-*,{BUILT_IN_CHECK}" + (",torch-*" if plugin else "")
        command = [
            self.options.clang_tidy,
            "-p",
            ".",
            f"--config={{Checks: '{checks}'}}",
        ]
        if plugin:
            command.append(f"--load={self.options.build / 'lib' / 'torch-tidy.so'}")
        return measure([*command, *extra, source], self.database)

    def plugin_share(self, source: Path) -> tuple[float, float]:
        """Seconds in our checks by clang-tidy's own profile, and in the whole run."""
        with tempfile.TemporaryDirectory() as folder:
            profile = "--enable-check-profile", f"--store-check-profile={folder}"
            whole = self.clang_tidy(source, *profile, plugin=True)
            times = json.loads(next(Path(folder).iterdir()).read_text())["profile"]
        ours = sum(
            seconds
            for name, seconds in times.items()
            if ".torch-" in name and name.endswith((".user", ".sys"))
        )
        return ours, whole.seconds


def compare_with_clang_tidy(tools: Tools, sources: list[Path]) -> None:
    # Each file is timed under all three in turn, so that they share any noise.
    sample = sources[: tools.options.sample]
    runs = [
        (
            tools.clang_tidy(source),
            tools.clang_tidy(source, plugin=True),
            tools.torch_tidy("--no-cache", source),
        )
        for source in sample
    ]
    tidy, plugin, alone = (median(costs) for costs in zip(*runs))
    whole = statistics.mean(run[0].seconds for run in runs) * len(sources)

    def edit(addition: str) -> Cost:
        text = sources[0].read_text()
        sources[0].write_text(text + addition.format(len(text)))
        return tools.torch_tidy()

    cold = tools.torch_tidy()
    # A comment leaves the file's summary as it was, so nothing is linked.
    edited = repeat(lambda: edit("// Edited.\n"))
    relinked = repeat(lambda: edit("int added{0}() {{ return {0}; }}\n"))
    unchanged = repeat(tools.torch_tidy)

    print(f"clang-tidy was timed on {len(sample)} of the {len(sources)} files.")
    heading("torch-tidy", "clang-tidy")
    speed_row("One file, --no-cache", alone.seconds, tidy.seconds, ">= 2x")
    speed_row(f"{FILES} files, empty cache", cold.seconds, whole, ">= 40x")
    speed_row("Again after editing one", edited.seconds, tidy.seconds, ">= 60x")
    speed_row("Again after a change of meaning", relinked.seconds, tidy.seconds, "")
    speed_row("Again, unchanged", unchanged.seconds, whole, ">= 8,000x")
    peak = max(alone.megabytes, cold.megabytes)
    memory_row("Peak of any worker", peak, tidy.megabytes, "<= 100%")
    memory_row(
        "Peak on precompiled headers", edited.megabytes, tidy.megabytes, "<= 40%"
    )
    added = f"{plugin.seconds / tidy.seconds - 1:+.1%}"
    times = f"{plugin.seconds:.1f} s", f"{tidy.seconds:.1f} s"
    row("clang-tidy with the plugin", *times, added, "<= +3%")
    # The difference above is between two runs, and so is mostly their noise.
    ours, run = tools.plugin_share(sources[0])
    times = f"{ours:.3f} s", f"{run:.1f} s"
    row("Our checks, within one such run", *times, f"{ours / run:.2%}", "<= 3%")


def measure_growth(tools: Tools, sources: list[Path], flags: list[str]) -> None:
    def check_function(steps: int) -> float:
        sources[0].write_text(long_function(steps))
        return tools.torch_tidy(sources[0]).seconds

    def link(copies: int) -> tuple[float, float]:
        program = tools.options.build / "bin" / "link-benchmark"
        command = [program, tools.cache, str(copies)]
        seconds, megabytes = subprocess.check_output(
            command, cwd=tools.database
        ).split()
        return float(seconds), float(megabytes)

    def check_files(count: int) -> float:
        folder = tools.database.with_name(f"files{count}")
        # The cache would know the same text in any folder.
        for source in write_project(folder, count, flags):
            source.write_text(f"// Of {count}.\n{source.read_text()}")
        return replace(tools, database=folder).torch_tidy().seconds

    # The headers are precompiled by now, so their cost hides no growth.
    heading("Ten times", "Once")
    growth_row("100 and 10 new files", check_files(100), check_files(10))
    small, large = link(1_000 // FILES), link(10_000 // FILES)
    growth_row("Linking alone, 10,000 and 1,000 summaries", large[0], small[0], "")
    row("Its peak memory", f"{large[1]:.0f} MB", f"{small[1]:.0f} MB", "", "<= 2 GB")
    short, long = check_function(500), check_function(5_000)
    growth_row("A function of 5,000 and 500 branches", long, short)


def run_generated(options: argparse.Namespace, scratch: Path) -> None:
    include = options.torch / "include"
    flags = [f"-std={options.std}", "-isystem", f"{include}/torch/csrc/api/include"]
    if options.torch != Path("/usr"):
        flags += ["-isystem", str(include)]
    sources = write_project(scratch / "project", FILES, flags)
    tools = Tools(options, scratch / "project", scratch / "cache")
    compare_with_clang_tidy(tools, sources)
    measure_growth(tools, sources, flags)


def run_real(options: argparse.Namespace, scratch: Path) -> None:
    entries = json.loads((options.project / "compile_commands.json").read_text())
    sources = sorted(Path(entry["directory"], entry["file"]) for entry in entries)
    tools = Tools(options, options.project, scratch / "cache")
    sample = spread(sources, options.sample)
    # clang-tidy parses a file once for each of its entries.
    each = [tools.clang_tidy(s).seconds / sources.count(s) for s in sample]
    whole = statistics.mean(each) * len(sources)
    print(f"clang-tidy was timed on {len(sample)} of the {len(sources)} files.")
    heading("torch-tidy", "clang-tidy")
    speed_row("The project, empty cache", tools.torch_tidy().seconds, whole, ">= 25x")
    speed_row("Again, unchanged", repeat(tools.torch_tidy).seconds, whole, "")


def main() -> None:
    def folder(name: str) -> Path:
        return Path(name).resolve()

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=folder, default="build")
    parser.add_argument(
        "--torch", type=folder, default="/usr", help="libtorch's prefix"
    )
    parser.add_argument("--std", default="c++17")
    parser.add_argument("--clang-tidy", default="clang-tidy-22")
    parser.add_argument(
        "--sample", type=int, default=4, help="how many files clang-tidy is timed on"
    )
    parser.add_argument(
        "--project", type=folder, help="time the project with this build folder instead"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        (run_real if options.project else run_generated)(options, Path(scratch))


if __name__ == "__main__":
    main()
