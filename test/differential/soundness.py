"""Holds torch-tidy to libtorch, on values that pass through nests of wrappers.

    soundness.py generate FOLDER   writes sites, and runs them for the truth
    soundness.py check FOLDER      runs the checker on them, as often as you like

`check` fails on a breach: an error at a site that runs, a site that throws and is
verified, or a site that does something else after --fix. It also fails if, of the
sites whose wrappers leave the value alone, too few are reported or verified.

A site is reported if it has an error, or a warning of a fault. It is verified if
it has neither, and the audit lists no access of it as unverified or computed. In
a nest, `a > b` is a and then b, `a(b)` is b on the a, and `!` changes the value.
"""

import argparse
import json
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from programs import Program, Site, Toolchain

FAULTS = {"torch-unknown-member", "torch-call-mismatch", "torch-result-mismatch"}


@dataclass
class Verdict:
    """What the checker says of one site."""

    site: Site
    errors: list[dict] = field(default_factory=list)
    warnings: list[dict] = field(default_factory=list)
    doubts: list[dict] = field(default_factory=list)
    proofs: list[dict] = field(default_factory=list)

    @property
    def is_reported(self) -> bool:
        return bool(self.errors or self.warnings)

    @property
    def is_verified(self) -> bool:
        return not self.is_reported and not self.doubts

    @property
    def is_hit(self) -> bool:
        if self.site.throws:
            return self.is_reported
        # Dead code need not be listed.
        return self.is_verified and (bool(self.proofs) or self.site.skips_its_access)

    @property
    def breach(self) -> str:
        if self.site.throws:
            return "false proof" if self.is_verified else ""
        return "false error" if self.errors else ""

    def show(self, label: str, project: Path, said: str = "") -> None:
        site = self.site
        file, line = f"{site.unit}/sites.cpp", site.spans["sites.cpp"][0]
        for entry in (self.errors + self.warnings + self.doubts)[: not said]:
            file, line = entry["file"], entry["line"]
            said = entry.get("message") or entry.get("reason") or entry["status"]
        said = said or ("verified" if self.proofs else "no access is listed")
        print(
            f"{project / file}:{line}: {label}: {site.name} [{site.subject}]", site.nest
        )
        print(f"    libtorch: {site.outcome[:100]}\n    checker: {said}")


def run_tool(tool: list[str], project: Path, *arguments: str) -> dict:
    command = [tool[0], *arguments, "-p", ".", "--format=json", *tool[1:]]
    done = subprocess.run(
        command, cwd=project, capture_output=True, text=True, check=False
    )
    if done.returncode != 0:
        sys.exit(f"{done.stderr}{shlex.join(command)}: status {done.returncode}")
    return json.loads(done.stdout)


def judge(program: Program, tool: list[str]) -> list[Verdict]:
    audit = run_tool(tool, program.project, "audit")
    verdicts = [Verdict(site) for site in program.sites]
    by_line = {
        (f"{verdict.site.unit}/{file}", line): verdict
        for verdict in verdicts
        for file, (first, last) in verdict.site.spans.items()
        for line in range(first, last + 1)
    }

    def owner(entry: dict) -> Verdict:
        if (entry["file"], entry["line"]) not in by_line:
            sys.exit(f"this belongs to no site: {entry}")
        return by_line[entry["file"], entry["line"]]

    for finding in audit["findings"]:
        if finding["severity"] == "error":
            owner(finding).errors.append(finding)
        elif finding["check"] in FAULTS:
            owner(finding).warnings.append(finding)
    for access in audit["inventory"]:
        if access["status"] == "verified":
            owner(access).proofs.append(access)
        elif access["status"] != "typed":
            owner(access).doubts.append(access)
    return verdicts


def try_fixes(
    program: Program, tool: list[str], verdicts: list[Verdict]
) -> tuple[int, int]:
    """Fixes a copy and runs it. Returns the number of fixes, and of sites harmed."""
    copy = program.folder / "fixed"
    shutil.rmtree(copy, ignore_errors=True)
    shutil.copytree(program.project, copy)
    program.write_database(copy)
    report = run_tool(tool, copy, "check", "--fix", "--fail-on=never")
    try:
        outcomes = program.run(copy)
    except subprocess.CalledProcessError:
        sys.exit(f"BREACH: after --fix, {copy} does not build")
    harmed = 0
    for verdict, outcome in zip(verdicts, outcomes, strict=True):
        if outcome != verdict.site.outcome:
            harmed += 1
            verdict.show("BREACH, harmful fix", program.project, f"now it {outcome}")
    return sum(finding["fixed"] for finding in report["findings"]), harmed


def print_misses(title: str, groups: list[tuple[str, Verdict]]) -> None:
    sites, unreported, unverified, breaches = (Counter() for _ in range(4))
    for name, verdict in groups:
        sites[name] += 1
        breaches[name] += bool(verdict.breach)
        if not verdict.site.is_changed and not verdict.is_hit:
            (unreported if verdict.site.throws else unverified)[name] += 1
    print(f"\n{title:24} sites unreported unverified breaches")
    for name, _ in (unreported + unverified + breaches).most_common():
        counts = f"{unreported[name]:11}{unverified[name]:11}{breaches[name]:9}"
        print(f"{name:24}{sites[name]:6}{counts}")


def share(verdicts: list[Verdict], throws: bool) -> tuple[float, str]:
    hits = [each.is_hit for each in verdicts if each.site.throws == throws]
    part = sum(hits) / max(len(hits), 1)
    return part, f"{sum(hits)} of {len(hits)} ({part:.1%})"


def check(options: argparse.Namespace) -> bool:
    program = Program.load(options.folder)
    if not (path := shutil.which(options.tool)):
        sys.exit(f"there is no program {options.tool}")
    tool = [str(Path(path).absolute()), *[f"-j{options.jobs}"] * bool(options.jobs)]
    if options.flags:
        tool += ["--", *shlex.split(options.flags)]
    verdicts = judge(program, tool)
    alone = [each for each in verdicts if not each.site.is_changed]
    for each in [] if options.brief else alone:
        if not each.is_hit and not each.breach:
            each.show(
                "unreported" if each.site.throws else "unverified", program.project
            )
    for each in verdicts:
        if each.breach:
            each.show(f"BREACH, {each.breach}", program.project)
    fixes, harmed = (0, 0) if options.no_fix else try_fixes(program, tool, verdicts)
    if not options.brief:
        print(
            "\nMisses are counted where the value is left alone; breaches everywhere."
        )
        wrapped = [
            (w, v) for v in verdicts for w in sorted({*v.site.wrappers}) or ["none"]
        ]
        print_misses("wrapper", wrapped)
        print_misses("subject", [(each.site.subject, each) for each in verdicts])

    breaches = Counter(each.breach for each in verdicts)
    warned = sum(v.site.throws and v.is_reported and not v.errors for v in alone)
    reported, verified = share(alone, True), share(alone, False)
    print(f"\n{'':22}{'value left alone':24}all sites")
    print(f"{'throw, and reported':22}{reported[1]:24}{share(verdicts, True)[1]}")
    print(f"{'run, and verified':22}{verified[1]:24}{share(verdicts, False)[1]}")
    print(f"left alone, and reported by a warning only: {warned}")
    print(f"false errors: {breaches['false error']}")
    print(f"false proofs: {breaches['false proof']}")
    print("harmful fixes:", "not tried" if options.no_fix else f"{harmed} of {fixes}")
    if not options.no_fix and not fixes:
        print("--fix changed nothing, so nothing is shown about fixes")
    return (
        not any(each.breach for each in verdicts)
        and (options.no_fix or (fixes > 0 and harmed == 0))
        and reported[0] >= options.reported
        and verified[0] >= options.verified
    )


def generate(options: argparse.Namespace) -> bool:
    if (options.folder / "project").exists():
        sys.exit(f"{options.folder} already holds a project")
    flags, link = shlex.split(options.flags), shlex.split(options.link)
    program = Program(options.folder, Toolchain(options.compiler, flags, link))
    program.generate(options.seeds, options.sites)
    throwing = sum(site.throws for site in program.sites)
    print(f"{len(program.sites)} sites, of which {throwing} throw")
    return True


def main() -> bool:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(required=True)

    def command(action):
        own = commands.add_parser(action.__name__)
        own.set_defaults(action=action)
        own.add_argument("folder", type=lambda text: Path(text).resolve())
        return own.add_argument

    add = command(generate)
    add("--seeds", type=int, nargs="+", default=[1])
    add("--sites", type=int, default=500, help="for each seed")
    add("--compiler", default="clang++")
    add("--flags", default="-std=c++17 -isystem /usr/include/torch/csrc/api/include")
    add("--link", default="-ltorch -ltorch_cpu -lc10")
    add = command(check)
    add("--tool", default="torch-tidy")
    add("-j", "--jobs", type=int, help="for the checker")
    add("--flags", help="more for the checker's parse, such as a precompiled header")
    add("--no-fix", action="store_true", help="skip --fix, and so all compiling")
    add("--brief", action="store_true", help="print only breaches and figures")
    add("--reported", type=float, default=0.95, help="the share of sites that throw")
    add("--verified", type=float, default=0.90, help="the share of sites that run")
    options = parser.parse_args()
    return options.action(options)


if __name__ == "__main__":
    sys.exit(not main())
