"""Reads the reports on net.cpp and bad.cpp as their consumers would."""

import json
import sys
from pathlib import Path
from xml.etree import ElementTree

reports = Path(sys.argv[1])
LINES = [9, 13]

plain = json.loads((reports / "json").read_text())
assert plain["version"] == 1
assert [(f["file"], f["line"]) for f in plain["findings"]] == [("net.cpp", n) for n in LINES]
assert "bad.cpp" in plain["problems"][0]

(run,) = json.loads((reports / "sarif").read_text())["runs"]
rules = run["tool"]["driver"]["rules"]
for rule in rules:
    assert rule["shortDescription"]["text"] and rule["help"]["text"]
    assert 0 < len(rule["fullDescription"]["text"]) <= 1024
assert not run["invocations"][0]["executionSuccessful"]
source = Path("net.cpp").read_text().splitlines()
for result, line, member in zip(run["results"], LINES, ["weight", "bias"], strict=True):
    assert rules[result["ruleIndex"]]["id"] == result["ruleId"] == "torch-dynamic-attribute"
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "a%20b/net.cpp"
    assert place["region"]["startLine"] == line
    text = source[line - 1]
    edits = result["fixes"][0]["artifactChanges"][0]["replacements"]
    for edit in sorted(edits, key=lambda edit: -edit["deletedRegion"]["startColumn"]):
        start, end = (edit["deletedRegion"][key] - 1 for key in ("startColumn", "endColumn"))
        text = text[:start] + edit["insertedContent"]["text"] + text[end:]
    assert text == f"  return net.fc->{member}.sum().item<float>();", text

problem, *warnings = (reports / "github").read_text().splitlines()
for command, line in zip(warnings, LINES, strict=True):
    assert command.startswith(f"::warning file=a b/net.cpp,line={line},"), command
assert problem.startswith("::error title=torch-tidy::")

quality = json.loads((reports / "gitlab").read_text())
assert [i["location"] for i in quality] == [{"path": "a b/net.cpp", "lines": {"begin": n}} for n in LINES]
assert len({issue["fingerprint"] for issue in quality}) == 2

suite = ElementTree.parse(reports / "junit").find("testsuite")
assert len(suite.findall("testcase/failure")) == int(suite.get("failures")) == 2
assert len(suite.findall("testcase/error")) == int(suite.get("errors")) == 1
