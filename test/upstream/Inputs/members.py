"""members.py RULES_FOLDER FLAG...: each public member of these classes has a row
that names it, or is listed in without-rules.txt.
"""

import re
import subprocess
import sys
from pathlib import Path

# A class, and the scopes whose rows apply to it.
MODULE = "torch::nn::Module"
CLASSES = {
    "c10::IValue": [],
    "c10::ivalue::Object": [],
    "torch::jit::Object": [],
    "torch::jit::Module": ["torch::jit::Object"],
    "torch::jit::Method": [],
    MODULE: [],
    **{
        f"torch::nn::{name}Impl": [MODULE]
        for name in ("Sequential", "ModuleList", "ModuleDict", "ParameterDict", "ParameterList")
    },
}
STRINGS = r'(?:"[^"]*"\s*)+'


def words(literals):
    return "".join(re.findall(r'"([^"]*)"', literals)).split()


def ruled(folder):
    found = set()
    for path in Path(folder).glob("*.cpp"):
        # Their rows are for a value that is supposed, and no model's.
        if path.name.startswith(("Bucket", "TensorSubclasses")):
            continue
        text = path.read_text()
        named = dict(re.findall(rf"constexpr char (\w+)\[\] =\s*({STRINGS});", text))
        for scopes, names in re.findall(
            rf"^  \{{(\w+|{STRINGS}), ({STRINGS}),", text, re.MULTILINE
        ):
            scopes = words(named.get(scopes, scopes))
            found |= {(scope, name) for scope in scopes for name in words(names)}
    return found


def members(flags):
    Path("all.cpp").write_text("#include <torch/script.h>\n#include <torch/torch.h>\n")
    command = ["clang-query", "-c", "set output dump", "all.cpp"]
    for name in CLASSES:
        matcher = (
            f'cxxMethodDecl(ofClass(hasName("::{name}")), isPublic(), unless(isDeleted()),'
            " unless(anyOf(cxxConstructorDecl(), cxxDestructorDecl(), isImplicit(),"
            " isCopyAssignmentOperator(), isMoveAssignmentOperator())))"
        )
        command += ["-c", f"match {matcher}"]
    dump = subprocess.run([*command, "--", *flags], capture_output=True, text=True, check=True)
    for name, part in zip(CLASSES, re.split(r"\d+ match(?:es)?\.\n", dump.stdout), strict=False):
        own = set(re.findall(r"^CXX(?:Method|Conversion)Decl .*? (\S+) '", part, re.MULTILINE))
        assert own, f"no member of {name} was found"
        yield from ((name, member) for member in sorted(own))


rules, listed = ruled(sys.argv[1]), set()
for line in Path(__file__).with_name("without-rules.txt").read_text().splitlines():
    if line and not line.startswith("#"):
        owner, *names = line.split()
        listed |= {(owner, name) for name in names}
missing = [
    f"{owner}::{member}"
    for owner, member in members(sys.argv[2:])
    if not any((scope, member) in rules | listed for scope in [owner, *CLASSES[owner]])
]
print(*missing, sep="\n")
sys.exit(bool(missing))
