"""agree.py SOURCE OUTCOMES AUDIT: a case has an error just if it throws.

One that runs has no finding at all. A name with Unproved in it need only have
no error if it runs, and not be verified if it throws; one with Warned in it must
have a warning. One with Works in it must run besides.
"""

import json
import sys
from bisect import bisect_right
from pathlib import Path

source, outcomes, audit = (Path(path).read_text() for path in sys.argv[1:])
throws = {int(line.split()[0]): line.endswith("throws") for line in outcomes.splitlines()}
starts = sorted(throws)
said = {start: set() for start in starts}
report = json.loads(audit)
for entry in report["findings"] + report["inventory"]:
    if Path(entry["file"]).name == Path(sys.argv[1]).name and entry["line"] >= starts[0]:
        start = starts[bisect_right(starts, entry["line"]) - 1]
        said[start].add(entry.get("severity") or entry["status"])

wrong = 0
for start in starts:
    heading, own = source.splitlines()[start - 1], said[start]
    if "Warned" in heading:
        agrees = "warning" in own and "error" not in own
    elif "Unproved" in heading:
        agrees = own != {"verified"} if throws[start] else "error" not in own
    elif throws[start]:
        agrees = "error" in own
    else:
        agrees = own <= {"verified", "typed"}
    if not agrees or ("Works" in heading and throws[start]):
        wrong += 1
        print(f"{start}: {heading[:200]}: throws is {throws[start]}, but it is {own}")
print(f"{len(starts)} cases, of which {sum(throws.values())} throw")
sys.exit(wrong > 0 or len(set(throws.values())) < 2)
