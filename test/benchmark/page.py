#!/usr/bin/python3
"""Times the audit's page, with 10,000 findings, in headless Chromium."""

import argparse
import statistics
import subprocess
import tempfile
from pathlib import Path

from browser import open_browser

FILES = 20
CLASSES = 50
ACCESSES = 10
REPEATS = 5
MOST_SECONDS = 2

# From the start of the navigation until a frame has been drawn.
TIME_LOAD = "requestAnimationFrame(() => setTimeout(() => arguments[0](performance.now())))"
TIME_SEARCH = """
const search = document.getElementById("search"), start = performance.now();
search.value = "member_7 twice";
search.dispatchEvent(new Event("input", {bubbles: true}));
return performance.now() - start;
"""


def write_sources(folder: Path) -> None:
    uses = "".join(f'    sum += 2 * model.attr("member_{n}").toInt();\n' for n in range(ACCESSES))
    body = f"  long twice() {{\n    long sum = 0;\n{uses}    return sum;\n  }}\n  torch::jit::Module model;\n"
    for file in range(FILES):
        classes = "".join(f"struct Host{file}_{n} {{\n{body}}};\n" for n in range(CLASSES))
        (folder / f"part{file}.cpp").write_text("#include <torch/script.h>\n" + classes)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", type=Path, help="the torch-tidy to run")
    parser.add_argument("flags", nargs="*", help="for the compiler, after --")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, open_browser() as browser:
        folder, page = Path(name), Path(name) / "audit.html"
        write_sources(folder)
        command = [options.program.resolve(), "audit", ".", "--no-cache", "--output", page]
        subprocess.run([*command, "--", *options.flags], cwd=folder, check=True)
        loads, searches = [], []
        for _ in range(REPEATS):
            browser.get("about:blank")
            browser.get(page.as_uri())
            loads.append(browser.execute_async_script(TIME_LOAD) / 1000)
            searches.append(browser.execute_script(TIME_SEARCH))
        print(f"size:   {page.stat().st_size / 1e6:.1f} MB")
        print(f"load:   {statistics.median(loads):.2f} s (target: {MOST_SECONDS} s)")
        print(f"search: {statistics.median(searches):.0f} ms")


if __name__ == "__main__":
    main()
