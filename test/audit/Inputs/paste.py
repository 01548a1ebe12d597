"""paste.py SOURCE AUDIT: prints SOURCE with each suggestion pasted in its class."""

import json
import re
import sys
from pathlib import Path

source = Path(sys.argv[1]).read_text()
audit = json.loads(Path(sys.argv[2]).read_text())
suggested = {
    group["name"]: [item["text"] for item in group.get("declarations", [])] for group in audit["classes"]
}

# A note may suggest nothing that the audit does not, so one paste tries both.
everything = {text for texts in suggested.values() for text in texts}
for finding in audit["findings"]:
    for note in finding["notes"]:
        if quoted := re.search(r"(?:declare|typed member:|typed method:) '([^']+)'", note["message"]):
            assert quoted[1] + ";" in everything, note

for name, texts in suggested.items():
    mark = f"// Members of {name}.\n"
    assert not texts or mark in source, name
    source = source.replace(mark, "".join(text + "\n" for text in texts))
print(source)
