"""Random TorchScript models. No method can fail once libtorch has called it."""

import importlib.util
import sys
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

WORDS = """wave rate mask state cache scale beam blank length chunk offset token
    energy logits speaker context window prompt margin stride vocab""".split()  # noqa: SIM905
VERBS = ["encode", "decode", "score", "reset", "step", "align", "embed", "describe"]
LEAVES = ["Tensor", "Tensor", "Tensor", "int", "int", "float", "bool", "str"]


@dataclass(frozen=True)
class Type:
    kind: str
    parts: tuple["Type", ...] = ()
    keys: tuple[str, ...] = ()  # Those of a Dict's value.
    is_none: bool = False  # Whether an Optional's value is None.
    mark: int = 3  # Goes into a leaf's value, to tell it from others.

    def __str__(self) -> str:
        inner = ", ".join(["str"] * (self.kind == "Dict") + list(map(str, self.parts)))
        return f"{self.kind}[{inner}]" if inner else self.kind

    def value(self) -> str:
        """A Python expression of this type."""
        items = [part.value() for part in self.parts]
        if self.kind == "Optional":
            return "None" if self.is_none else items[0]
        if self.kind == "List":
            return f"[{items[0]}, {items[0]}]"
        if self.kind == "Dict":
            return "{" + ", ".join(f"'{key}': {items[0]}" for key in self.keys) + "}"
        if self.kind == "Tuple":
            return f"({', '.join(items)})"
        return {
            "int": f"{self.mark}",
            "float": f"{self.mark}.5",
            "bool": "True",
            "str": f"'a{self.mark}'",
        }.get(self.kind, f"torch.ones(2) * {self.mark}")


def random_type(rng: Random, depth: int = 2) -> Type:
    kind = rng.choice(["Tuple", "Tuple", "List", "Dict", "Optional"])
    leaf = Type(rng.choice(LEAVES))
    if depth == 0 or rng.random() < 0.5:
        return leaf
    if kind == "Tuple":
        parts = (random_type(rng, depth - 1) for _ in range(rng.randint(2, 3)))
        return Type(kind, tuple(parts))
    if kind == "Dict":
        return Type(kind, (leaf,), keys=tuple(rng.sample(WORDS, 3)))
    return Type(kind, (leaf,), is_none=kind == "Optional" and rng.random() < 0.3)


@dataclass
class Method:
    name: str
    parameters: dict[str, Type]
    required: int
    result: Type


@dataclass
class Module:
    name: str
    attributes: dict[str, Type] = field(default_factory=dict)
    constants: dict[str, Type] = field(default_factory=dict)
    children: dict[str, "Module"] = field(default_factory=dict)
    methods: list[Method] = field(default_factory=list)


def random_method(rng: Random, name: str) -> Method:
    names = rng.sample(WORDS, rng.randint(0, 5))
    required = rng.randint(min(1, len(names)), min(3, len(names)))
    defaults = [Type(kind) for kind in ("int", "float", "bool", "str")]
    defaults.append(Type("Optional", (Type("Tensor"),), is_none=True))
    types = [random_type(rng, 1) for _ in range(required)]
    types += rng.choices(defaults, k=len(names) - required)
    return Method(name, dict(zip(names, types)), required, random_type(rng))


def random_module(rng: Random, name: str, depth: int = 2) -> Module:
    words = iter(rng.sample(WORDS, 10))
    module = Module(name)
    module.attributes = {next(words): random_type(rng, 1) for _ in range(6)}
    module.constants = {next(words): Type(rng.choice(LEAVES[3:])) for _ in range(2)}
    for index in range(depth):
        child = random_module(rng, f"{name}_{index}", depth - 1)
        module.children[f"{next(words)}_net"] = child
    module.methods = [random_method(rng, v) for v in ["forward", *rng.sample(VERBS, 4)]]
    return module


def method_source(rng: Random, method: Method) -> list[str]:
    parameters = [
        f"{name}: {holds}" + f" = {holds.value()}" * (index >= method.required)
        for index, (name, holds) in enumerate(method.parameters.items())
    ]
    result = method.result
    body = [f"result: {result} = {result.value()}"]
    if result.kind == "Dict" and rng.random() < 0.5:
        body = [f"result: {result} = {{}}"]
        body += [f"result['{key}'] = {result.parts[0].value()}" for key in result.keys]
    return [
        *["@torch.jit.export"] * (method.name != "forward"),
        f"def {method.name}({', '.join(['self', *parameters])}) -> {result}:",
        *(f"    {line}" for line in [*body, "return result"]),
    ]


def class_source(rng: Random, module: Module) -> str:
    data = module.attributes | module.constants
    lines = [f"{name}: {holds}" for name, holds in module.attributes.items()]
    lines += [f"{name}: Final[{holds}]" for name, holds in module.constants.items()]
    lines += ["def __init__(self):", "    super().__init__()"]
    lines += [f"    self.{name} = {holds.value()}" for name, holds in data.items()]
    lines += [f"    self.{name} = {c.name}()" for name, c in module.children.items()]
    for method in module.methods:
        lines += method_source(rng, method)
    before = "".join(class_source(rng, child) for child in module.children.values())
    body = "".join(f"    {line}\n" for line in lines)
    return f"{before}class {module.name}(torch.nn.Module):\n{body}\n"


def save(rng: Random, module: Module, archive: Path) -> None:
    import torch  # Slow, and of no use to a run on programs that were kept.

    # TorchScript compiles from source, so the classes must be in a file.
    source = archive.with_suffix(".py")
    source.write_text(
        "from typing import Dict, Final, List, Optional, Tuple\n"
        "import torch\nfrom torch import Tensor\n\n" + class_source(rng, module)
    )
    spec = importlib.util.spec_from_file_location(source.stem, source)
    assert spec and spec.loader
    sys.modules[source.stem] = loaded = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(loaded)
    torch.jit.script(getattr(loaded, module.name)().eval()).save(str(archive))
