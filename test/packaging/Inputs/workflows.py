"""Writes the action's steps and the manual's recipes as workflows, for actionlint."""

import re
import sys
from pathlib import Path

import yaml

root, folder = map(Path, sys.argv[1:])


def write(name, workflow):
    (folder / f"{name}.yml").write_text(yaml.safe_dump(workflow))


def one_job(job):
    return {"job": {"runs-on": "ubuntu-latest", **job}}


# actionlint reads an action's inputs and outputs, but not its steps.
action = yaml.safe_load((root / "tool/action/action.yml").read_text())
inputs = {name: {"type": "string"} for name in action["inputs"]}
outputs = {name: output["value"] for name, output in action["outputs"].items()}
job = {"steps": action["runs"]["steps"], "outputs": outputs}
write("action", {"on": {"workflow_call": {"inputs": inputs}}, "jobs": one_job(job)})

for page in ("ci", "performance"):
    text = (root / f"docs/{page}.md").read_text()
    for number, block in enumerate(re.findall(r"```yaml\n(.*?)```", text, re.DOTALL)):
        if not re.search(r"- (run|uses):", block):
            continue
        recipe = yaml.safe_load(re.sub(r"OWNER/torch-tidy(\S+)@\S+", r".\1", block))
        if isinstance(recipe, list):
            recipe = {"steps": recipe}
        write(f"{page}-{number}", {"on": "push", "jobs": recipe.get("jobs") or one_job(recipe)})
