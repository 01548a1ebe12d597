"""extract.py DOCS FOLDER: writes each check's examples as CHECK/{bad,good}.cpp."""

import re
import sys
from pathlib import Path

docs, folder = map(Path, sys.argv[1:])
for page in docs.glob("checks/torch-*.md"):
    (folder / page.stem).mkdir(parents=True)
    for heading, name in ("Example", "bad.cpp"), ("What to write", "good.cpp"):
        section = page.read_text().partition(f"\n## {heading}\n")[2].split("\n## ")[0]
        code = re.search(r"```cpp\n(.*?)```", section, re.DOTALL)
        if not code:
            sys.exit(f"{page} has no C++ under '{heading}'")
        (folder / page.stem / name).write_text(code[1])
