"""compare.py CALLS OUTCOMES REPORT: holds findings, and the generated class, to the oracle."""

import json
import re
import sys
from collections import Counter, defaultdict
from pathlib import Path

source, outcomes, report = (Path(path).read_text() for path in sys.argv[1:])
lines = source.splitlines()
levels = defaultdict(set)
for finding in json.loads(report)["findings"]:
    # A fault in the helper is its caller's.
    for place in [finding, *finding["notes"]]:
        if place["file"] == sys.argv[1]:
            levels[place["line"]].add(finding["severity"])

counts = Counter()
for outcome in outcomes.splitlines():
    number, raw, typed = outcome.split()
    line, own = lines[int(number) - 1], levels[int(number)]
    fault = re.match(r"CALL\(call\d+_(\w*)", line)[1]
    events = {
        "calls that run rightly": raw == "right",
        "of those, with an error": raw == "right" and "error" in own,
        "of those, with a warning": raw == "right" and "warning" in own,
        "other calls": raw == "wrong",
        "of those, reported": raw == "wrong" and bool(own),
        "of those, as errors": raw == "wrong" and "error" in own,
        "wrong tensors": raw == "wrong" and fault not in ("count", "index"),
        "of those, refused by the class": raw == "wrong" and fault not in ("count", "index") and typed == "refused",
        "faultless calls that the class gets wrong": not fault and typed != "right",
    }
    counts.update({name: int(happens) for name, happens in events.items()})
    if (raw == "right") == bool(own) or (fault != "count" and typed == "wrong"):
        print(f"{number}: {raw}, {typed} in the class, {sorted(own)}: {line}", file=sys.stderr)

for name, count in counts.items():
    print(f"{name}: {count}")
sys.exit(
    counts["of those, with an error"] > 0
    or counts["faultless calls that the class gets wrong"] > 0
    or not counts["calls that run rightly"]
    or counts["of those, reported"] < 0.95 * max(counts["other calls"], 1)
    or counts["of those, refused by the class"] < 0.95 * counts["wrong tensors"]
)
