"""A project of wrapped sites: writes it, and runs it in libtorch for the truth."""

import hashlib
import json
import re
import subprocess
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path
from random import Random

import models
import subjects
from nesting import Nest

SITES_IN_A_FILE = 200
FILES = {"header": "sites.h", "static": "sites.cpp", "apart": "helpers.cpp"}
STANDARD = "algorithm array functional map memory optional stdexcept tuple vector"
INCLUDES = "".join(
    f"#include <{name}>\n"
    for name in ["torch/script.h", "torch/torch.h", *STANDARD.split()]
)
PRELUDE = f"""\
#pragma once
{INCLUDES}
using c10::IValue;
using torch::jit::Module;
std::string describe(const torch::Tensor &tensor);
std::string describe(const std::string &text);
std::string describe(double number);
"""
# The checker is not given this, as its handler would guard every site.
MAIN = """\
#include "project/prelude.h"
#include <iostream>
std::string describe(const std::string &text) { return text; }
std::string describe(double number) { return std::to_string(number); }
std::string describe(const torch::Tensor &tensor) {
  if (!tensor.defined())
    return "undefined";
  return c10::str(tensor.sizes(), " ", tensor.sum().item<double>());
}
%s
int main(int, char **arguments) {
  c10::SetStackTraceFetcher([] { return std::string(); });
  std::string (*sites[])() = {%s};
  for (size_t i = std::stoul(arguments[1]); i < std::size(sites); ++i) {
    torch::manual_seed(0);
    std::string text;
    try {
      text = "gives " + sites[i]();
    } catch (const std::exception &problem) {
      text = std::string("throws ") + problem.what();
    }
    std::cout << text.substr(0, text.find('\\n')) << std::endl;
  }
}
"""


@dataclass
class Site:
    name: str
    unit: str  # The folder of its three files.
    subject: str
    nest: str
    wrappers: list[str]
    is_changed: bool
    should_throw: bool
    spans: dict[str, list[int]] = field(default_factory=dict)  # First and last line.
    outcome: str = ""

    @property
    def throws(self) -> bool:
        return self.outcome.startswith("throws")

    @property
    def skips_its_access(self) -> bool:
        return self.outcome in ("gives ", "gives skipped")


@dataclass
class Toolchain:
    compiler: str
    flags: list[str]
    link: list[str]


@dataclass
class Program:
    """In `folder`: project/ for the checker, build/, and truth.json."""

    folder: Path
    tools: Toolchain
    sites: list[Site] = field(default_factory=list)

    @property
    def project(self) -> Path:
        return self.folder / "project"

    @property
    def units(self) -> list[str]:
        return list(dict.fromkeys(site.unit for site in self.sites))

    def save(self) -> None:
        truth = {"tools": asdict(self.tools), "sites": list(map(asdict, self.sites))}
        (self.folder / "truth.json").write_text(json.dumps(truth, indent=1))

    @staticmethod
    def load(folder: Path) -> "Program":
        truth = json.loads((folder / "truth.json").read_text())
        sites = [Site(**site) for site in truth["sites"]]
        return Program(folder, Toolchain(**truth["tools"]), sites)

    def write_database(self, project: Path) -> None:
        command = [self.tools.compiler, *self.tools.flags, "-c"]
        entries = [
            {"directory": str(project), "file": file, "arguments": [*command, file]}
            for unit in self.units
            for file in (f"{unit}/sites.cpp", f"{unit}/helpers.cpp")
        ]
        (project / "compile_commands.json").write_text(json.dumps(entries, indent=1))

    def generate(self, seeds: list[int], count: int) -> None:
        (self.project / ".git").mkdir(parents=True)
        (self.project / "prelude.h").write_text(PRELUDE)
        bindings = [self.write_seed(seed, count) for seed in seeds]
        (self.project / ".torch-tidy.yaml").write_text(json.dumps({"models": bindings}))
        self.write_database(self.project)
        for site, outcome in zip(self.sites, self.run(self.project), strict=True):
            site.outcome = outcome
            if outcome == "crashes" or site.throws != site.should_throw:
                sys.exit(f"the generator is wrong: {site.name} ({site.nest}) {outcome}")
        self.save()

    def write_seed(self, seed: int, count: int) -> dict:
        """Writes a seed's model and sites, and returns the model's binding."""
        rng, archive = Random(seed), f"model{seed}.pt"
        model = subjects.flat_model(rng, f"Net{seed}")
        models.save(rng, model, self.project / archive)
        on_model, places = count - count // 4, []
        for index, start in enumerate(range(0, on_model, SITES_IN_A_FILE)):
            unit = Unit(f"seed{seed}_script{index}")
            load = f'torch::jit::load("{archive}")'
            # A model is bound to files, or to the function that loads it.
            if (seed + index) % 2:
                places.append(f"{unit.name}/*")
            else:
                places.append(f"open_{unit.name}")
                unit.lines["header"].append(f"Module {places[-1]}();")
                unit.lines["apart"].append(
                    f"Module {places[-1]}() {{ return {load}; }}"
                )
                load = f"{places[-1]}()"
            for number in range(start, min(start + SITES_IN_A_FILE, on_model)):
                nest = Nest(Random(f"{seed}/{number}"))
                maker = subjects.ScriptSite(nest, model, load)
                self.sites.append(unit.add(f"s{seed}_{number}", "script", maker, nest))
            unit.write(self.project)
        for index, start in enumerate(range(on_model, count, SITES_IN_A_FILE)):
            unit = Unit(f"seed{seed}_class{index}")
            for number in range(start, min(start + SITES_IN_A_FILE, count)):
                nest = Nest(Random(f"{seed}/{number}"))
                maker = subjects.ClassSite(nest)
                self.sites.append(unit.add(f"s{seed}_{number}", "class", maker, nest))
            unit.write(self.project)
        return {"file": archive, "bind": places}

    def compile(self, source: str, depends_on: str = "") -> Path:
        """Compiles `source`, unless the same text was compiled before."""
        build = self.folder / "build"
        build.mkdir(exist_ok=True)
        made = build / f"{hashlib.sha1((depends_on or source).encode()).hexdigest()}.o"
        if made.exists():
            return made
        command = [self.tools.compiler, *self.tools.flags, "-O0", "-w"]
        header = build / "libtorch.pch"
        if not header.exists():
            header.with_suffix(".h").write_text(INCLUDES)
            precompile = ["-fpch-instantiate-templates", "-xc++-header"]
            files = [header.with_suffix(".h"), "-o", header]
            subprocess.run([*command, *precompile, *files], check=True)
        command += ["-include-pch", header, "-I", self.folder]
        command += ["-xc++", "-c", "-", "-o", made]
        subprocess.run(command, input=source, text=True, check=True)
        return made

    def run(self, project: Path) -> list[str]:
        """What each site does, as it is written in `project`."""
        names = [site.name for site in self.sites]
        declared = "\n".join(f"namespace {n} {{ std::string run(); }}" for n in names)
        listed = ", ".join(f"{name}::run" for name in names)
        objects = [self.compile(MAIN % (declared, listed))]
        for unit in self.units:
            files = [project / unit / name for name in FILES.values()]
            # As one source, so that templates are instantiated once.
            source = "".join(f'#include "{file}"\n' for file in files)
            objects.append(self.compile(source, "".join(f.read_text() for f in files)))
        program = self.folder / "build" / "sites"
        link = [self.tools.compiler, *objects, "-o", program, *self.tools.link]
        subprocess.run(link, check=True)

        outcomes: list[str] = []
        while len(outcomes) < len(names):
            command = [program, str(len(outcomes))]
            done = subprocess.run(
                command, cwd=project, stdout=subprocess.PIPE, check=False
            )
            printed = done.stdout.decode(errors="replace")
            outcomes += re.sub("0x[0-9a-f]+", "ADDRESS", printed).splitlines()
            if done.returncode > 0:
                sys.exit(f"{program} ended with status {done.returncode}")
            if len(outcomes) < len(names):
                outcomes.append("crashes")
        return outcomes


class Unit:
    """A header and two sources. Each site has a namespace in each that it needs."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.lines = {section: ['#include "sites.h"'] for section in FILES}
        self.lines["header"] = ["#pragma once", '#include "../prelude.h"']

    def add(
        self,
        name: str,
        family: str,
        maker: subjects.ScriptSite | subjects.ClassSite,
        nest: Nest,
    ) -> Site:
        kind = nest.rng.choice(maker.SUBJECTS)
        should_throw = subjects.write(nest, getattr(maker, kind)(), maker.owner)
        site = Site(
            name,
            self.name,
            f"{family} {kind}",
            nest.spelling or "none",
            [wrapper.name for wrapper in nest.used],
            nest.changes() > 0,
            should_throw,
        )
        body = ["std::string seen;", *nest.lines["body"], "return seen;"]
        nest.lines["static"] += ["std::string run() {", *(f"  {s}" for s in body), "}"]
        for section, file in FILES.items():
            if own := nest.lines[section]:
                lines = self.lines[section]
                lines += ["", f"namespace {name} {{ // {site.subject}: {site.nest}"]
                site.spans[file] = [len(lines), len(lines) + len(own)]
                lines += [*own, "}"]
        return site

    def write(self, project: Path) -> None:
        (project / self.name).mkdir()
        for section, file in FILES.items():
            text = "\n".join(self.lines[section]) + "\n"
            (project / self.name / file).write_text(text)
