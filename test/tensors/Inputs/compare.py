"""compare.py INDEX OUTCOMES FINDINGS TABLES: holds the checker to what libtorch did.

TABLES is the folder of the checker's operator tables, whose every name a program
that runs must use.
"""

import json
import re
import sys
from bisect import bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import Path

MIN_REPORTED = 0.9
MIN_KNOWN = 0.85
EXEMPT = {"cuda": "it needs a GPU"}
# These rows of the layer table name a function's options, and no module.
FUNCTIONS = {"Interpolate": "F::interpolate", "CrossEntropy": "F::cross_entropy"}
BEYOND_TABLES = (
    "add_ unsqueeze_ operator+= accessor data_ptr item nn::Sequential forward Module::to "
    "set_default_dtype"
)


@dataclass
class Program:
    first: int
    text: list[str]
    names: list[str]
    steps: list[str]
    outcome: str = ""
    line: int = 0
    detail: str = ""
    findings: list[dict] = field(default_factory=list)

    @property
    def probe(self) -> int:
        return self.first + len(self.text) - 2

    @property
    def body(self) -> int:
        return self.probe - len(self.steps)

    def errors(self) -> list[dict]:
        return [f for f in self.findings if f["severity"] == "error" and f["line"] != self.probe]

    def line_of(self, finding: dict) -> int:
        """An error in a module's forward counts for the line that calls it."""
        if finding["line"] >= self.body:
            return finding["line"]
        before = self.text[: finding["line"] - self.first + 1]
        module = re.findall(r"struct Net\d+(m\d+)Impl", "".join(before))[-1]
        call = re.compile(rf"\b{module}(\.|->)forward")
        return self.first + next(at for at, line in enumerate(self.text) if call.search(line))

    def inferred(self, probe: str) -> str | None:
        for finding in self.findings:
            if finding["line"] == self.probe and finding["message"].startswith(probe):
                return finding["message"].partition("but is given ")[2]
        return None

    def show(self, heading: str, said: str = "") -> None:
        print(heading)
        for number, line in enumerate(self.text[:-2], self.first):
            if not line.startswith("PROGRAM"):
                print(f"  {number}: {line.replace('  AT ', '')}")
        where = "" if self.outcome == "runs" else f" at {self.line}"
        print(f"  libtorch {self.outcome}{where}: {self.detail[:200]}")
        if said:
            print(f"  checker: {said}")


def read(index: str, outcomes: str, findings: str) -> list[Program]:
    programs = [Program(**entry) for entry in json.loads(index)]
    for row in outcomes.splitlines():
        number, outcome, line, detail = row.split("\t", 3)
        program = programs[int(number)]
        program.outcome, program.line, program.detail = outcome, int(line), detail
    if not all(program.outcome for program in programs):
        sys.exit("some programs were not run")
    starts = [program.first for program in programs]
    for finding in json.loads(findings)["findings"]:
        if Path(finding["file"]).name != "programs.cpp":
            sys.exit(f"a finding outside the programs: {finding}")
        programs[bisect_right(starts, finding["line"]) - 1].findings.append(finding)
    return programs


def unused_names(tables: Path, programs: list[Program]) -> list[str]:
    used = {name for program in programs if program.outcome == "runs" for name in program.names}
    used |= {re.sub(r"[123]d$", "", name) for name in used if name.startswith("nn::")}
    wanted, kinds = set(BEYOND_TABLES.split()), set()
    for path in tables.glob("*.cpp"):
        for kind, rows in re.findall(
            r"(Operator|Layer) Rows\[\] = \{(.*?)\n\};", path.read_text(), re.DOTALL
        ):
            kinds.add(kind)
            for literals in re.findall(r'^\s*\{((?:\s*"[^"]*")+)', rows, re.MULTILINE):
                names = "".join(re.findall(r'"([^"]*)"', literals)).split()
                wanted.update(
                    FUNCTIONS.get(name, f"nn::{name}") if kind == "Layer" else name
                    for name in names
                )
    if len(kinds) < 2:
        sys.exit(f"the operator and layer tables are not both in {tables}")
    print(
        f"{len(wanted)} names to use; exempt:",
        *(f"{name}, as {why}" for name, why in EXEMPT.items()),
    )
    return sorted(wanted - used - set(EXEMPT))


def sizes_agree(inferred: list[str], real: list[str]) -> bool:
    if inferred[:1] == ["..."]:
        inferred = inferred[1:]
        real = real[max(len(real) - len(inferred), 0) :]
    return len(inferred) == len(real) and all(a in ("?", b) for a, b in zip(inferred, real))


def compare_type(program: Program, totals: Counter, unknown: Counter) -> None:
    real_dtype, _, real_sizes = program.detail.partition("[")
    dtype, sizes = program.inferred("data_ptr"), program.inferred("permute")
    items = re.findall(r"\.\.\.|\?|-?\d+", sizes or "...")
    knows_sizes = not {"?", "..."} & set(items)
    totals["dtypes"] += dtype is not None
    totals["sizes"] += knows_sizes
    if dtype is None or not knows_sizes:
        unknown.update(set(program.names))
    if dtype not in (None, real_dtype) or not sizes_agree(items, re.findall(r"\d+", real_sizes)):
        totals["wrong"] += 1
        program.show("WRONG INFERENCE", f"{dtype or '?'}{sizes or '[...]'}")


def show_unknown(programs: list[Program], unknown: Counter) -> None:
    uses = Counter(name for each in programs if each.outcome == "runs" for name in set(each.names))
    print(
        "Steps whose programs often end in an unknown type:",
        *(f"{name} {n}/{uses[name]}" for name, n in unknown.most_common() if 3 * n > uses[name]),
    )


def main() -> int:
    programs = read(*(Path(path).read_text(errors="replace") for path in sys.argv[1:4]))
    totals: Counter = Counter()
    unknown: Counter = Counter()
    misses = defaultdict(list)
    for program in programs:
        totals[program.outcome] += 1
        end = program.probe if program.outcome == "runs" else program.line
        errors = [(program.line_of(error), error) for error in program.errors()]
        if false := [error for line, error in errors if line < end]:
            totals["false"] += 1
            program.show("FALSE ERROR", "; ".join(f"{e['line']}: {e['message']}" for e in false))
        elif program.outcome == "runs":
            compare_type(program, totals, unknown)
        elif program.outcome == "crashes":
            program.show("CRASH, which counts neither way")
        elif any(line == end for line, _ in errors):
            totals["reported"] += 1
        else:
            message = re.sub(r"\[[^]]*\]|-?\d+", "_", program.detail)
            message = re.sub(r"(?i)\b(float|double|long|int|byte|bool)\b", "T", message)
            misses[program.steps[end - program.body], message[:110]].append(program)

    for (name, message), group in sorted(misses.items(), key=lambda item: (-len(item[1]), item[0])):
        min(group, key=lambda each: len(each.text)).show(f"MISSED {len(group)}: {name}: {message}")
    show_unknown(programs, unknown)
    unused = unused_names(Path(sys.argv[4]), programs)
    runs, throws = max(totals["runs"], 1), max(totals["throws"], 1)
    reported, dtypes, sizes = (
        totals["reported"] / throws,
        totals["dtypes"] / runs,
        totals["sizes"] / runs,
    )
    print(
        f"{len(programs)} programs: {totals['runs']} run, {totals['throws']} throw, {totals['crashes']} crash"
    )
    verdicts = {
        f"false errors: {totals['false']}": not totals["false"],
        f"wrong inferences: {totals['wrong']}": not totals["wrong"],
        f"throws reported: {totals['reported']}, {reported:.1%}": reported >= MIN_REPORTED,
        f"dtype known: {dtypes:.1%}": dtypes >= MIN_KNOWN,
        f"all sizes known: {sizes:.1%}": sizes >= MIN_KNOWN,
        f"names in no program that runs: {' '.join(unused) or 'none'}": not unused,
    }
    for text, holds in verdicts.items():
        print("ok  " if holds else "FAIL", text)
    return not all(verdicts.values())


if __name__ == "__main__":
    sys.exit(main())
