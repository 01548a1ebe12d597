"""Compares `torch-tidy check` with libtorch, on random models and call sites.

Fails if a site that runs has an error, or if too few of the sites that throw
have one.
"""

import argparse
import json
import shlex
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from random import Random

import models
import sites

PRELUDE = """\
#pragma once
#include <torch/script.h>
using c10::IValue;
using torch::jit::Module;
bool yes();
"""
MAIN = """\
#include <iostream>
bool yes() { return true; }
int main() {
  c10::SetStackTraceFetcher([] { return std::string(); });
  for (auto site : {%s}) {
    try {
      site();
      std::cout << "runs" << std::endl;
    } catch (const std::exception &problem) {
      std::string text = problem.what();
      std::cout << "throws " << text.substr(0, text.find('\\n')) << std::endl;
    }
  }
}
"""


@dataclass
class Case:
    name: str
    file: str
    first_line: int
    lines: list[str]

    def holds(self, finding: dict) -> bool:
        offset = finding["line"] - self.first_line
        return Path(finding["file"]).name == self.file and 0 <= offset < len(self.lines)

    def show(self, verdict: str, reason: str) -> None:
        print(f"{self.file}:{self.first_line}: {verdict}: {reason}")
        print(*(f"    {line}" for line in self.lines), sep="\n")


def generate(folder: Path, seed: int, model_count: int, site_count: int) -> list[Case]:
    rng = Random(seed)
    cases: list[Case] = []
    bindings = []
    for index in range(model_count):
        archive, file = f"model{index}.pt", f"sites{index}.cpp"
        model = models.random_module(rng, f"Net{index}")
        models.save(rng, model, folder / archive)
        bindings.append({"file": archive, "bind": [file]})
        source = ['#include "prelude.h"']
        while len(cases) < site_count * (index + 1) // model_count:
            name, lines = f"site{len(cases)}", sites.Site(rng, model, archive).text()
            cases.append(Case(name, file, len(source) + 2, lines))
            source += [f"namespace {name} {{", *lines, "}"]
        (folder / file).write_text("\n".join(source) + "\n")

    includes = "".join(f'#include "{each["bind"][0]}"\n' for each in bindings)
    runs = ", ".join(f"{case.name}::run" for case in cases)
    (folder / "main.cpp").write_text(includes + MAIN % runs)
    (folder / "prelude.h").write_text(PRELUDE)
    (folder / ".torch-tidy.yaml").write_text(json.dumps({"models": bindings}))
    (folder / ".git").mkdir(exist_ok=True)
    return cases


def run_libtorch(folder: Path, flags: str, link: str) -> list[str]:
    build = f"clang++ {flags} -w main.cpp -o main {link}"
    subprocess.run(shlex.split(build), cwd=folder, check=True)
    return subprocess.check_output("./main", cwd=folder, text=True).splitlines()


def run_checker(folder: Path, cases: list[Case], flags: str) -> list[dict]:
    files = sorted({case.file for case in cases})
    command = ["torch-tidy", "check", *files, "--format=json", "--fail-on=never"]
    report = subprocess.check_output([*command, "--", *shlex.split(flags)], cwd=folder)
    return [f for f in json.loads(report)["findings"] if f["severity"] == "error"]


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to generate")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--models", type=int, default=6)
    parser.add_argument("--sites", type=int, default=900)
    parser.add_argument("--share", type=float, default=0.95, help="to be reported")
    parser.add_argument("--flags", default="-std=c++17", help="to parse libtorch")
    parser.add_argument("--link", default="-ltorch -ltorch_cpu -lc10")
    options = parser.parse_args()

    options.folder.mkdir(parents=True, exist_ok=True)
    cases = generate(options.folder, options.seed, options.models, options.sites)
    outcomes = run_libtorch(options.folder, options.flags, options.link)
    errors = run_checker(options.folder, cases, options.flags)

    throwing = reported = false = 0
    for case, outcome in zip(cases, outcomes, strict=True):
        found = [error["message"] for error in errors if case.holds(error)]
        throws = outcome != "runs"
        throwing += throws
        reported += throws and bool(found)
        false += not throws and bool(found)
        if throws and not found:
            case.show("missed", outcome)
        elif found and not throws:
            case.show("false error", found[0])
    print(f"{len(cases) - throwing} sites run, and {false} of them have an error")
    print(f"{throwing} sites throw, and {reported} of them have an error")
    return false == 0 and reported >= options.share * throwing > 0


if __name__ == "__main__":
    sys.exit(not main())
