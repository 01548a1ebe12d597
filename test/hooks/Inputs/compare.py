"""compare.py RANK0 RANK1 AUDIT...: holds the verdicts to what the ranks saw."""

import json
import sys
from collections import Counter
from pathlib import Path

first, second, *audits = (json.loads(Path(path).read_text()) for path in sys.argv[1:])
verdicts = {h["name"]: h["contract"] for audit in audits for h in audit["commHooks"]}
counts = Counter()
for name, outcome in first.items():
    outcome = second[name] if outcome == "mean" else outcome
    counts[outcome] += 1
    counts[outcome, verdicts[name]] += 1
    if (outcome, verdicts[name]) in [("mean", "broken"), ("wrong", "proved")]:
        print(f"{name} is called {verdicts[name]}")
    elif (outcome, verdicts[name]) == ("wrong", "unknown"):
        print(f"{name} is missed")

print(f"give the mean: {counts['mean']}, of which {counts['mean', 'proved']} proved")
print(f"do not: {counts['wrong']}, of which {counts['wrong', 'broken']} reported")
print(f"need another back end: {counts['unsupported']}")
sys.exit(
    counts["mean", "broken"] > 0
    or counts["wrong", "proved"] > 0
    or counts["wrong", "broken"] < 0.95 * counts["wrong"]
    or min(counts["mean"], counts["wrong"]) < len(first) / 5
)
