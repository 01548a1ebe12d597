"""truth.py MODEL...: compares `model show` with what PyTorch itself loads."""

import json
import re
import subprocess
import sys
from typing import Any, Dict

import torch


def show(path: str) -> Dict[str, Any]:
    """Reads the nested maps that `model show` prints."""
    text = subprocess.check_output(["torch-tidy", "model", "show", path], text=True)
    maps: Dict[int, Dict[str, Any]] = {0: {}}
    for indent, key, value in re.findall(
        r'^( *)(".*?"|[\w.-]+): ?(.*)$', text, re.MULTILINE
    ):
        key, value = (json.loads(x) if x[:1] == '"' else x for x in (key, value))
        maps[len(indent)][key] = value or maps.setdefault(-1, {})
        maps[len(indent) + 2] = maps.pop(-1, {})
    return maps[0]


def plain(spelling: str) -> str:
    return re.sub(r"___torch_mangle_\d+\.|#\d+|(?<=None)Type", "", spelling)


def expect(where: str, shown: Any, true: Any) -> None:
    if shown != true:
        sys.exit(f"{where}: shown as\n  {shown}\nbut PyTorch has\n  {true}")


def compare_method(where: str, shown: str, schema: torch.FunctionSchema) -> None:
    pattern = ", ".join(
        re.escape(f"{each.name}: {plain(each.type.annotation_str)}")
        + (" = .+" if each.has_default_value() else "")
        for each in schema.arguments[1:]
    )
    result = re.escape(plain(schema.returns[0].type.annotation_str))
    if not re.fullmatch(rf"\({pattern}\) -> {result}", plain(shown)):
        expect(where, shown, schema)


def compare(where: str, types: Dict[str, Any], name: str, module: Any) -> int:
    shown = types[name]
    if shown["kind"] == "interface":
        return 0
    true = torch._C.ConcreteModuleType.from_jit_type(module._type())
    data = {**shown.get("attributes", {}), **shown.get("buffers", {})}
    expect(
        where,
        {
            key: (plain(holds), key not in data)
            for key, holds in {**data, **shown.get("parameters", {})}.items()
        },
        {
            key: (plain(holds.annotation_str), is_parameter)
            for key, (holds, is_parameter) in true.get_attributes().items()
        },
    )
    buffers = {key for key, _ in torch._C.BufferDict(module).items()}
    expect(where, set(shown.get("buffers", {})), buffers)
    expect(where, set(shown.get("constants", {})), set(true.get_constants()))
    methods = shown.get("methods", {})
    expect(where, set(methods), set(module._method_names()))
    for key, text in methods.items():
        compare_method(f"{where}.{key}", text, module._get_method(key).schema)
    children = shown.get("submodules", {})
    expect(where, set(children), {key for key, _ in true.get_modules()})
    return 1 + sum(
        compare(f"{where}.{key}", types, holds, module.getattr(key))
        for key, holds in children.items()
    )


for path in sys.argv[1:]:
    signature = show(path)
    root = torch.jit.load(path, map_location="cpu")._c
    count = compare(path, signature["types"], signature["root"], root)
    print(f"{path}: {count} modules agree")
