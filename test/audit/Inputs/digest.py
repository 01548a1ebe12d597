"""Prints the audit on standard input, a fact to a line, for FileCheck."""

import json
import sys

audit = json.load(sys.stdin)


def counts(of):
    return " ".join(f"{status}={count}" for status, count in of.items() if count)


def place(at):
    return f"{at['file']}:{at['line']}"


assert sum(audit["accesses"].values()) == len(audit["inventory"])
print("headline", audit["headline"])
print("files", audit["files"], audit["coverage"]["summary"])
for gap in audit["coverage"]["sources"] + audit["coverage"]["others"]:
    print("gap", gap["kind"], gap["count"], *gap["items"])
for failure in audit["failures"]:
    print("failure", place(failure), failure["class"])
for action in audit["actions"]:
    print("action", action["title"])
for kind in ("folders", "classes"):
    for group in audit[kind]:
        print(kind, group["name"] or "-", counts(group["accesses"]))
for model in audit["unreadModels"]:
    print("unread", model["file"], model["cause"])
for model in audit["models"]:
    for member in model["members"]:
        print("member", member["path"], member["state"], *map(place, member["uses"]))
for path in audit["gpuPaths"]:
    print("gpu", path["function"], path["verdict"], *map(place, path["hooks"]))
if change := audit.get("comparison"):
    for finding in audit["findings"]:
        print("new" if finding["new"] else "known", place(finding))
    for kind in ("fixed", "unchecked"):
        for finding in change[kind]:
            print(kind, place(finding), finding.get("reason", ""))
