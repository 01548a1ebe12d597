"""Random C++ that uses a model. A site may be given a mistake, but only running
it says whether it throws: a mistake can be harmless, or guarded."""

from random import Random

from models import VERBS, WORDS, Method, Module, Type, random_type

CPP_TYPES = {
    "Tensor": "torch::Tensor",
    "int": "int64_t",
    "float": "double",
    "bool": "bool",
    "str": "std::string",
}
VALUES = {
    "Tensor": ["torch::ones({2})", "torch::rand({2}).to(torch::kCPU)"],
    "int": ["7", "int64_t{7}", "torch::ones({2}).size(0)"],
    "float": ["1.5", "1.5f"],
    "bool": ["false", "yes()"],
    "str": ['"text"', 'std::string("text")'],
}
CONVERSIONS = {
    "Tensor": [".toTensor()", ".to<torch::Tensor>()"],
    "int": [".toInt()", ".to<int64_t>()", ".toScalar()"],
    "float": [".toDouble()", ".to<double>()", ".toScalar()"],
    "bool": [".toBool()", ".to<bool>()"],
    "str": [".toStringRef()", ".toString()->string()"],
    "List[Tensor]": [".toTensorVector()", ".toTensorList()"],
    "List[int]": [".toIntVector()", ".toIntList()"],
    "List[float]": [".toDoubleVector()", ".toDoubleList()"],
    "List": [".toList()", ".toListRef()"],
    "Tuple": [".toTuple()", ".toTupleRef()"],
    "Dict": [".toGenericDict()"],
    "Module": [".toModule()"],
}
TESTS = {
    "Tensor": "isTensor",
    "int": "isInt",
    "float": "isDouble",
    "bool": "isBool",
    "str": "isString",
    "List": "isList",
    "Tuple": "isTuple",
    "Dict": "isGenericDict",
}
# How a module is held: the type, how to make one from a module, and how to use it.
HOLDERS = [
    ("Module", "{}", "{}"),
    ("Module", "{}", "{}"),
    ("std::shared_ptr<Module>", "std::make_shared<Module>({})", "(*{})"),
    ("std::unique_ptr<Module>", "std::make_unique<Module>({})", "(*{})"),
    ("c10::optional<Module>", "{}", "(*{})"),
]


def member(module: str, name: str) -> str:
    """`m.name`, or `p->name` for `(*p)`."""
    return f"{module[2:-1]}->{name}" if module[:2] == "(*" else f"{module}.{name}"


class Site:
    """One function, `run`, with helpers and perhaps a class of its own."""

    def __init__(self, rng: Random, root: Module, archive: str) -> None:
        self.rng = rng
        self.load = f'torch::jit::load("{archive}")'
        self.helpers: list[str] = []
        self.setup: list[str] = []  # For a class, its constructor.
        self.members: list[str] = []
        self.body: list[str] = []
        self.names = 0
        self.is_class = self.chance(0.35)
        self.is_frozen = self.chance(0.1)
        self.mistake = rng.choice(
            ["", "", "", "name", "argument", "argument", "result", "result"]
        )

        holder, make, use = rng.choice(HOLDERS)
        module = use.format(self.hold(holder, make.format(self.source())))
        if self.is_frozen:
            self.frozen(module, root)
            return
        module, model = self.descend(module, root)
        if self.chance(0.15):
            self.in_helper(module, model)
        else:
            self.access(module, model)

    def text(self) -> list[str]:
        def block(head: str, lines: list[str], tail: str = "}") -> list[str]:
            return [head + " {", *(f"  {line}" for line in lines), tail]

        if not self.is_class:
            return self.helpers + block("void run()", self.setup + self.body)
        inside = block("Host()", self.setup) + block("void use()", self.body)
        host = block("struct Host", inside + self.members, "};")
        return [*self.helpers, *host, "void run() { Host().use(); }"]

    def chance(self, odds: float) -> bool:
        return self.rng.random() < odds

    def fresh(self, stem: str) -> str:
        self.names += 1
        return f"{stem}{self.names}"

    def local(self, value: str, declared: str = "auto", odds: float = 1) -> str:
        """Names `value` in a variable, with the given odds."""
        if not self.chance(odds):
            return value
        name = self.fresh("v")
        self.body.append(f"{declared} {name} = {value};")
        return name

    def hold(self, declared: str, value: str) -> str:
        """Keeps `value` for the whole site: in a member, if there is a class."""
        name = self.fresh("m")
        if self.is_class:
            self.members.append(f"{declared} {name};")
        self.setup.append(
            f"{declared + ' ' if not self.is_class else ''}{name} = {value};"
        )
        return name

    def helper(self, result: str, parameters: str, *lines: str) -> str:
        name = self.fresh("helper")
        self.helpers += [f"static {result} {name}({parameters}) {{"]
        self.helpers += [*(f"  {line}" for line in lines), "}"]
        return name

    def source(self) -> str:
        if self.chance(0.8):
            return self.load
        lines = (f"Module loaded = {self.load};", "loaded.eval();", "return loaded;")
        return self.helper("Module", "", *lines) + "()"

    def descend(self, module: str, model: Module) -> tuple[str, Module]:
        while model.children and self.chance(0.4):
            name, model = self.rng.choice(list(model.children.items()))
            child = member(module, f'attr("{name}").toModule()')
            style = self.rng.choice(["chain", "local", "held", "helper", "reassign"])
            if style == "held" and not self.body:
                module = self.hold("Module", child)
            elif style == "helper":
                line = f'return parent.attr("{name}").toModule();'
                module = (
                    f"{self.helper('Module', 'const Module &parent', line)}({module})"
                )
            elif style == "reassign":
                module = self.local(module, "Module")
                self.body.append(f'{module} = {module}.attr("{name}").toModule();')
            else:
                module = self.local(child, odds=style != "chain")
        return module, model

    def in_helper(self, module: str, model: Module) -> None:
        outer, self.body = self.body, []
        self.access("given", model, can_keep=False)
        name = self.helper("void", "Module given", *self.body)
        self.body = [*outer, f"{name}({module});"]

    def frozen(self, module: str, model: Module) -> None:
        others = [*model.attributes, *(method.name for method in model.methods[1:])]
        kept = ", ".join(f'"{name}"' for name in self.rng.sample(others, 4))
        preserved = f", std::vector<std::string>{{{kept}}}" * self.chance(0.5)
        frozen = f"torch::jit::freeze({module}{preserved})"
        self.mistake = self.mistake if self.chance(0.3) else ""
        if self.chance(0.5):
            module = self.local(frozen)
        else:
            self.body.append(f"{module} = {frozen};")
        self.access(module, model, can_keep=False)

    def misspell(self, name: str, model: Module) -> str:
        if self.mistake != "name":
            return name
        slips = [name[:-1], name + "s", name.title(), self.rng.choice(WORDS + VERBS)]
        return self.rng.choice(slips + [f"{child}.{name}" for child in model.children])

    def access(self, module: str, model: Module, can_keep: bool = True) -> None:
        data = model.attributes | model.constants
        is_call = self.chance(0.65)
        method = self.rng.choice(model.methods + model.methods[:1])
        right = method.name if is_call else self.rng.choice(list(data))
        name = self.misspell(right, model)
        can_keep &= not self.body
        before, self.body = self.body, []
        if is_call:
            self.read(self.call(module, name, method), method.result)
        elif self.mistake == "argument" or (
            self.mistake != "result" and self.chance(0.3)
        ):
            value = self.value(
                self.wrong_type() if self.mistake == "argument" else data[right]
            )
            self.body.append(member(module, f'setattr("{name}", {value});'))
        else:
            self.read(member(module, f"attr({self.spell(name)})"), data[right])
        probe = "find_method" if is_call else "hasattr"
        self.body = before + self.guard(module, probe, name, right, can_keep)

    def guard(
        self, module: str, probe: str, name: str, right: str, can_keep: bool
    ) -> list[str]:
        inner = [f"  {line}" for line in self.body]
        if not self.chance(0.45 if self.mistake == "name" else 0.15):
            return self.body
        # A probe of the right name does not cover a slip in the access.
        test = member(module, f'{probe}("{right if self.chance(0.2) else name}")')
        style = self.rng.choice(["if", "return", "flag", "kept", "try", "added"])
        if style == "return":
            return [f"if (!{test}) return;", *self.body]
        if style == "try":
            return ["try {", *inner, "} catch (const std::exception &) {", "}"]
        if style == "flag":
            return [f"bool has = bool({test});", "if (has) {", *inner, "}"]
        if style == "kept" and can_keep and self.is_class and "helper" not in module:
            self.members.append("bool has_ = false;")
            self.setup.append(f"if ({test}) has_ = true;")
            return ["if (has_) {", *inner, "}"]
        if style == "added" and self.mistake == "name" and probe == "hasattr":
            added = self.rng.choice(["cache_0", "history"])
            return [
                f"Module owner = {module};",
                f'owner.register_buffer("{added}", torch::ones({{2}}));',
                f'owner.attr("{added}").toTensor();',
            ]
        # A failed TORCH_CHECK throws by design, which is not a finding.
        if name == right and not self.is_frozen and self.chance(0.3):
            return [f"TORCH_CHECK({test});", *self.body]
        return [f"if ({test}) {{", *inner, "}"]

    def spell(self, name: str) -> str:
        declared = self.rng.choice(["const std::string", "constexpr auto"])
        return self.local(f'"{name}"', declared, odds=0.15)

    def wrong_type(self) -> Type:
        return random_type(self.rng, 1)

    def value(self, holds: Type) -> str:
        if holds.kind == "Optional":
            absent = self.rng.choice(["IValue()", "c10::nullopt"])
            return absent if self.chance(0.4) else self.value(holds.parts[0])
        if holds.kind == "Tuple":
            items = ", ".join(f"IValue({self.value(part)})" for part in holds.parts)
            if self.chance(0.5):
                return f"c10::ivalue::Tuple::create({{{items}}})"
            typed = (f"{CPP_TYPES[p.kind]}({self.value(p)})" for p in holds.parts)
            return self.local(f"std::make_tuple({', '.join(typed)})", odds=0.5)
        if holds.kind in VALUES:
            return self.local(self.rng.choice(VALUES[holds.kind]), odds=0.25)
        element, item = CPP_TYPES[holds.parts[0].kind], self.value(holds.parts[0])
        if holds.kind == "Dict":
            name = self.local(f"c10::Dict<std::string, {element}>()")
            self.body.append(f'{name}.insert("key", {item});')
            return name
        if element == "bool" or self.chance(0.4):
            name = self.local(f"c10::List<{element}>()")
            self.body.append(f"{name}.push_back({item});")
            return name
        return self.local(f"std::vector<{element}>{{{item}}}", odds=0.5)

    def arguments(self, method: Method) -> tuple[list[Type], dict[str, Type]]:
        given = list(method.parameters.items())
        given = given[: self.rng.randint(method.required, len(given))]
        split = self.rng.randint(0, len(given)) if self.chance(0.25) else len(given)
        positional = [holds for _, holds in given[:split]]
        keywords = dict(given[split:])
        if self.mistake != "argument":
            return positional, keywords
        slip = self.rng.choice(["type", "type", "few", "many", "swap", "keyword"])
        if slip == "type" and keywords:
            keywords[self.rng.choice(list(keywords))] = self.wrong_type()
        elif slip == "type" and positional:
            positional[self.rng.randrange(len(positional))] = self.wrong_type()
        elif slip == "few" and positional:
            del positional[max(method.required, 1) - 1 :]
        elif slip == "swap" and len(positional) > 1:
            positional.reverse()
        elif slip == "keyword":
            keywords[self.rng.choice(WORDS + list(method.parameters) * 5)] = Type("int")
        else:
            positional = [*method.parameters.values(), Type("Tensor")]
        return positional, keywords

    def inputs(self, types: list[Type]) -> str:
        style = self.rng.choice(["braces", "list", "push", "push", "helper", "branch"])
        if style == "helper":
            outer, self.body = self.body, []
            values = ", ".join(map(self.value, types))
            name = self.helper(
                "std::vector<IValue>", "", *self.body, f"return {{{values}}};"
            )
            self.body = outer
            return name + "()"
        values = list(map(self.value, types))
        if style in ("braces", "list"):
            return self.local(
                f"{{{', '.join(values)}}}", "std::vector<IValue>", style == "list"
            )
        name = self.fresh("inputs")
        self.body.append(f"std::vector<IValue> {name};")
        if self.chance(0.2):
            self.body += [f"{name}.push_back(1);", f"{name}.clear();"]
        self.body += [
            f"{name}.{self.rng.choice(['push_back', 'emplace_back'])}({v});"
            for v in values
        ]
        # The branch that the program takes is one that no analysis can know.
        if style == "branch" and values and not self.mistake:
            self.body[-1] = f"if (yes()) {self.body[-1]}"
        return self.rng.choice([name, f"std::move({name})"])

    def call(self, module: str, name: str, method: Method) -> str:
        positional, keywords = self.arguments(method)
        pairs = ", ".join(
            f'{{"{k}", {self.value(holds)}}}' for k, holds in keywords.items()
        )
        if keywords:
            pairs = ", " + self.local(f"{{{pairs}}}", "torch::jit::Kwargs", odds=0.3)
        if name == "forward" and self.chance(0.85):
            callee = (
                module
                if not keywords and self.chance(0.25)
                else member(module, "forward")
            )
        elif not keywords and self.chance(0.5):
            values = ", ".join([self.spell(name), *map(self.value, positional)])
            return member(module, f"run_method({values})")
        elif not keywords and self.chance(0.2):
            parameters = (
                "Module target, const std::string &name, std::vector<IValue> inputs"
            )
            relay = self.helper(
                "IValue", parameters, "return target.get_method(name)(inputs);"
            )
            return f'{relay}({module}, "{name}", {self.inputs(positional)})'
        else:
            callee = self.local(
                member(module, f"get_method({self.spell(name)})"), odds=0.4
            )
        return f"{callee}({self.inputs(positional)}{pairs})"

    def read(self, value: str, holds: Type) -> None:
        """Takes `value` apart, down to one of its leaves."""
        is_wrong = self.mistake == "result"
        value = self.local(value, self.rng.choice(["auto", "IValue"]), odds=0.5)
        if holds.kind == "Optional":
            if holds.is_none or self.chance(0.5):
                value = self.local(value)
                self.body.append(f"if ({value}.isNone()) return;")
            # A mistake that is never reached is rightly an error, yet runs.
            self.mistake = "" if holds.is_none else self.mistake
            self.read(value, holds.parts[0])
        elif is_wrong and (not holds.parts or self.chance(0.35)):
            self.misread(value, holds)
        elif holds.kind == "Tuple":
            self.read_element(value, holds, is_wrong and self.chance(0.35))
        elif holds.kind == "Dict":
            is_absent = is_wrong and self.chance(0.6)
            key = self.rng.choice(WORDS if is_absent else holds.keys)
            items = self.local(f"{value}.toGenericDict()", odds=0.5)
            self.read(f'{items}.at("{key}")', holds.parts[0])
        elif holds.kind == "List" and (is_wrong or str(holds) not in CONVERSIONS):
            item = self.rng.choice([".toList().get(0)", ".toListRef()[1]"])
            self.read(value + item, holds.parts[0])
        else:
            self.body.append(
                f"(void){value}{self.rng.choice(CONVERSIONS[str(holds)])};"
            )

    def read_element(self, value: str, holds: Type, is_past_end: bool) -> None:
        index = self.rng.randrange(len(holds.parts))
        elements = self.local(f"{value}.toTuple()", odds=0.5) + "->elements()"
        elements = self.local(elements, odds=0.2)
        # Past the end, [] is undefined where at() throws.
        if is_past_end:
            self.body.append(f"(void){elements}.at({len(holds.parts)});")
        else:
            form = self.rng.choice(["[{}]", ".at({})"])
            self.read(elements + form.format(index), holds.parts[index])

    def misread(self, value: str, holds: Type) -> None:
        kind = self.rng.choice(list(CONVERSIONS))
        if kind in TESTS and self.chance(0.25):
            value = self.local(value)
            wrong = f"(void){value}{CONVERSIONS[kind][0]};"
            right = f"(void){value}{CONVERSIONS[holds.kind][0]};"
            self.body += self.rng.choice(
                [
                    [f"if ({value}.{TESTS[kind]}()) {wrong}"],
                    [f"if ({value}.{TESTS[holds.kind]}()) {right}", f"else {wrong}"],
                    [f"if (yes()) {right}", f"else {wrong}"],
                ]
            )
        elif self.chance(0.15):
            line = f"(void)result{self.rng.choice(CONVERSIONS[kind])};"
            self.body.append(
                f"{self.helper('void', 'const IValue &result', line)}({value});"
            )
        else:
            self.body.append(f"(void){value}{self.rng.choice(CONVERSIONS[kind])};")
