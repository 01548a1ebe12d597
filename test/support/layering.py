"""layering.py ROOT: holds each folder of sources to what it may include."""

import re
import sys
from pathlib import Path

# A folder may include itself, these, and whatever these may include.
LAYERS = {
    "lib/support": [],
    "lib/yaml": ["lib/support"],
    "lib/config": ["lib/yaml"],
    "lib/signature": ["lib/yaml"],
    "lib/formats": ["lib/signature"],
    "lib/codegen": ["lib/signature"],
    "lib/tensors": ["lib/formats"],
    "lib/summary": ["lib/support"],
    "lib/collect": ["lib/summary"],
    "lib/link": ["lib/summary"],
    "lib/verify": ["lib/link"],
    "lib/domains": ["lib/verify", "lib/codegen", "lib/config", "lib/tensors"],
    "lib/libraries": ["lib/domains"],
    "lib/rewrite": ["lib/domains"],
    "lib/migrate": ["lib/collect", "lib/codegen"],
    "checks": ["lib/libraries", "lib/rewrite"],
    "tool": ["checks", "lib/migrate"],
}
# Script types are spelled as in TorchScript, whatever the model's format.
# The engine joins the two steps, for which it needs no header of Clang's.
SHARED_HEADERS = {
    "lib/signature": ["lib/formats/torchscript/ScriptText.h"],
    "checks": ["lib/collect/Collector.h"],
}
CLANG_USERS = ["lib/collect", "lib/migrate", "tool"]
NAMING_NO_LIBRARY = ["lib/summary", "lib/collect", "lib/link", "lib/verify"]

INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)')
TOKEN = re.compile(r"""//.*|'(?:\\.|[^\\'])'|"(?:\\.|[^\\"])*\"""")
DEFINITION = re.compile(r"(?:struct|class|enum class|enum) (\w+)(?: final)? [:{]")
LIBRARY = re.compile(r"\b(at|c10|c10d|caffe2|nanobind|pybind11|torch)::")


def layer_of(path):
    return next((name for name in LAYERS if path.startswith(name + "/")), None)


def may_include(layer, header):
    return (
        layer_of(header) == layer
        or header in SHARED_HEADERS.get(layer, [])
        or any(may_include(lower, header) for lower in LAYERS[layer])
    )


def breaches(layer, line):
    if include := INCLUDE.match(line):
        header = include[1]
        if header.startswith(("clang/", "clang-")) and layer not in CLANG_USERS:
            yield f"{layer} may not include Clang"
        is_ours = header.startswith(("lib/", "checks/", "tool/", "."))
        if is_ours and not may_include(layer, header):
            yield f"{layer} may not include {header}"
    elif layer in NAMING_NO_LIBRARY:
        for token in TOKEN.findall(line):
            if token.startswith('"') and LIBRARY.search(token):
                yield f"{layer} may not name a library: {token}"


def type_names(lines):
    """The types that a file defines for other files to see."""
    scopes = []
    for line in lines:
        if opened := re.fullmatch(r"namespace ([\w:]*) ?\{", line):
            scopes.append(opened[1])
        elif line.startswith("} // namespace"):
            scopes.pop()
        elif (defined := DEFINITION.match(line)) and all(scopes):
            yield "::".join([*scopes, defined[1]])


def problems(root):
    homes = {}
    for top in ("lib", "checks", "tool"):
        for source in sorted((root / top).rglob("*")):
            if source.suffix not in (".cpp", ".h", ".def"):
                continue
            path = source.relative_to(root).as_posix()
            layer = layer_of(path)
            if not layer:
                yield f"{path}: its folder is in no layer"
                continue
            lines = source.read_text(encoding="utf-8").splitlines()
            # The linker would merge the inline members of two such types.
            for name in type_names(lines):
                if homes.setdefault(name, path) != path:
                    yield f"{path}: {homes[name]} defines {name} too"
            for number, line in enumerate(lines, 1):
                for breach in breaches(layer, line):
                    yield f"{path}:{number}: {breach}"


if __name__ == "__main__":
    if len(sys.argv) != 2 or not Path(sys.argv[1], "lib").is_dir():
        sys.exit(__doc__)
    found = list(problems(Path(sys.argv[1])))
    for problem in found:
        print(problem)
    sys.exit(1 if found else 0)
