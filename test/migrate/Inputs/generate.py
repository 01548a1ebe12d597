"""Writes a C++ project that uses the models of models.py by name.

Each function is composed from choices that are made apart: the way to the module,
the access, how its arguments are made, how its result is used, and the comments.
Each is correct with both models. What the program prints is fixed by the language,
so it is the same from a compiler that evaluates arguments in another order.
"""

import argparse
import itertools
import random
from pathlib import Path
from typing import NamedTuple

# A type is one of these names, or a tuple of a container's name and its types.
TENSOR, INT, FLOAT, BOOL, STR, NONE = "Tensor", "int", "float", "bool", "str", "None"
INTS, FLOATS, TENSORS, STRS = (("List", item) for item in (INT, FLOAT, TENSOR, STR))
MAYBE_INT, MAYBE_TENSOR = ("Optional", INT), ("Optional", TENSOR)
PAIR, SPAN = ("Tuple", INT, FLOAT), ("NamedTuple", INT, FLOAT)
COUNTS = ("Dict", INT)  # Every dictionary has the keys "a" and "b".


class Method(NamedTuple):
    name: str
    result: object
    required: list
    defaulted: dict


class Attribute(NamedTuple):
    name: str
    type: object
    settable: bool = True


def method(name, result, *required, **defaulted):
    return Method(name, result, list(required), defaulted)


MIX = method("mix", INT, INT, INT, c=INT)
STEP = method("step", INT, by=INT)
RECORD = method("record", NONE, INT)
EXTEND = method("extend", INT, INTS, INT)
OWN_HISTORY = method("own_history", INTS)

# The members that both models have, by the path of their module.
METHODS = {
    "": [
        method("forward", TENSOR, TENSOR, shift=FLOAT),
        method("get_rate", INT),
        method("weigh", FLOAT, TENSOR, FLOAT, negate=BOOL),
        method("exceeds", BOOL, TENSOR, level=FLOAT),
        method("describe", STR, STR, INT, loud=BOOL),
        method("clip", MAYBE_INT, INT, limit=MAYBE_INT),
        method("masked", MAYBE_TENSOR, TENSOR, MAYBE_TENSOR),
        method("split", TENSORS, TENSOR, parts=INT),
        method("merge", TENSOR, TENSORS, FLOATS),
        method("shifted", INTS, INTS, by=INT),
        method("words", STRS, STR),
        method("encode", ("Tuple", TENSOR, INT, FLOATS), TENSOR, INT),
        method("swap", ("Tuple", FLOAT, ("Tuple", INT, BOOL)), PAIR),
        method("span", SPAN, INT),
        method("decode", ("NamedTuple", TENSOR, SPAN, STR), TENSOR, SPAN),
        method("scores", ("Dict", TENSOR), TENSOR),
        method("tally", COUNTS, COUNTS, extra=INT),
        method("rescale", TENSOR, TENSOR, FLOAT),
        method("greet", STR, STR, greeting=STR),
        MIX,
        STEP,
        RECORD,
        EXTEND,
        OWN_HISTORY,
    ],
    "encoder": [
        method("forward", ("Tuple", TENSOR, INT), TENSOR, length=INT),
        method("states", TENSORS, INT),
    ],
    "encoder.block": [method("forward", TENSOR, TENSOR), method("deepen", INT, by=INT)],
    "decoder": [
        method("forward", TENSOR, TENSOR, mask=MAYBE_TENSOR),
        method("token", STR, INT, prefix=STR),
    ],
    "decoder.proj": [method("forward", TENSOR, TENSOR)],
}
ATTRIBUTES = {
    "": [
        Attribute("blank", INT, settable=False),
        Attribute("rate", INT),
        Attribute("calls", INT),
        Attribute("gain", FLOAT),
        Attribute("title", STR),
        Attribute("verbose", BOOL),
        Attribute("history", INTS),
        Attribute("labels", STRS),
        Attribute("limit", MAYBE_INT),
        Attribute("cache", MAYBE_TENSOR),
        Attribute("window", PAIR),
        Attribute("table", COUNTS),
        Attribute("bias", TENSOR),
        Attribute("mean", TENSOR),
    ],
    "encoder": [Attribute("stride", INT, settable=False), Attribute("scale", FLOAT)],
    "encoder.block": [Attribute("depth", INT), Attribute("offset", TENSOR)],
    "decoder": [Attribute("size", INT, settable=False)],
    "decoder.proj": [Attribute("bias", TENSOR)],
}
# The members that one model lacks.
PROBED = {
    "": [
        method("normalize", TENSOR, TENSOR),
        method("warm_up", NONE),
        method("confidence", ("Tuple", FLOAT, INT), TENSOR, top=INT),
        Attribute("dither", FLOAT),
        Attribute("version", INT),
        Attribute("language", STR),
    ],
    "encoder": [Attribute("context", INT)],
}

CPP = {
    TENSOR: "torch::Tensor",
    INT: "int64_t",
    FLOAT: "double",
    BOOL: "bool",
    STR: "std::string",
}
CONVERSIONS = {
    TENSOR: "toTensor()",
    INT: "toInt()",
    FLOAT: "toDouble()",
    BOOL: "toBool()",
    STR: "toStringRef()",
}
VECTORS = {TENSOR: "toTensorVector()", INT: "toIntVector()", FLOAT: "toDoubleVector()"}
NARROWER = {INT: "int", FLOAT: "float"}
OPERATIONS = {
    TENSOR: ["{}.sum()", "{} * 2", "{}.size(0)"],
    INT: ["{} / 2", "1 - {}"],
    FLOAT: ["{} / 2", "-{}"],
    BOOL: ["!{}"],
    STR: ['{} + "!"', "{}.size()"],
}
# An IValue shares a tensor's elements, so it sees the change in place.
CHANGES = {
    TENSOR: ["{0} = {0} + 1;", "{0}.add_(1);"],
    INT: ["{0} += 2;", "++{0};"],
    FLOAT: ["{0} *= 2;"],
    BOOL: ["{0} = !{0};"],
    STR: ['{0} += "x";'],
}


class Module(NamedTuple):
    """An expression for a module or for a pointer to one."""

    text: str
    path: str = ""
    pointer: bool = False
    prints: bool = False
    temporary: bool = False

    def __str__(self):
        return self.text + ("->" if self.pointer else ".")

    def object(self):
        return "*" * self.pointer + self.text

    def child(self, name):
        path = f"{self.path}.{name}".lstrip(".")
        text = f'{self}attr("{name}").toModule()'
        return Module(text, path, prints=self.prints, temporary=True)


PLACES = [
    Module("plain_"),
    Module("this->plain_"),
    Module("shared_", pointer=True),
    Module("(*shared_)"),
    Module("unique_", pointer=True),
    Module("model()"),
    Module("traced()", prints=True),
    Module("encoder_", "encoder"),
    Module("decoder_", "decoder"),
]


class Function:
    """Composes one method of Engine, and the helper that it may call."""

    def __init__(self, rng, tags, number):
        self.rng = rng
        self.tags = tags
        self.name = f"f{number}"
        self.numbers = itertools.count(1)
        self.lines = []
        self.result = "void"
        # Whether the arguments being made may have one more side effect, and
        # whether the language orders them, so that they may have any number.
        self.may_affect = self.ordered = True

    def pick(self, *choices):
        return self.rng.choice(choices)

    def chance(self, probability):
        return self.rng.random() < probability

    def digit(self):
        return self.rng.randint(1, 9)

    def coin(self):
        return f"coin({self.digit()})"

    def fresh(self, stem):
        return f"{stem}{next(self.numbers)}"

    def tag(self):
        return f"keep-{next(self.tags)}"

    def aside(self):
        """Sometimes a comment, for the inside of an expression."""
        if not self.chance(0.06):
            return ""
        return self.pick(" /* {} */ ", " // {}\n").format(self.tag())

    def emit(self, line):
        if self.chance(0.1):
            self.lines.append(f"// {self.tag()}")
        self.lines.append(f"{line} // {self.tag()}" if self.chance(0.1) else line)

    def local(self, declared, stem, value):
        name = self.fresh(stem)
        self.emit(f"{declared} {name} = {value};")
        return name

    # Arguments.

    def constant(self, kind):
        n = self.digit()
        return {
            TENSOR: self.pick(f"ramp({n})", f"ramp({n}) / 2", "torch::ones({4})"),
            INT: self.pick(f"{n}", f"int64_t{{{n}}}"),
            FLOAT: self.pick(f"{n}.25", f"0.{n}f"),
            BOOL: self.pick("true", "false"),
            STR: self.pick(f'"s{n}"', f"std::to_string({n})"),
        }[kind]

    def affects(self, probability):
        if not (self.may_affect and self.chance(probability)):
            return False
        self.may_affect = self.ordered
        return True

    def scalar(self, module, kind):
        if self.affects(0.3):
            if kind == INT and not module.path and self.chance(0.3):
                return f'{module}get_method("step")({{}}).toInt()'
            return f"tick<{CPP[kind]}>({self.constant(kind)})"
        if self.chance(0.12) and not module.prints:
            # Only `calls` can be changed by another argument.
            names = [a.name for a in ATTRIBUTES[module.path] if a.type == kind]
            if names := [name for name in names if name != "calls" or self.ordered]:
                conversion = self.pick("", "." + CONVERSIONS[kind])
                return f'{module}attr("{self.pick(*names)}"){conversion}'
        if self.chance(0.25):
            declared = self.pick(CPP[kind], "const " + CPP[kind], "auto", "c10::IValue")
            return self.local(declared, "arg", self.constant(kind))
        return self.constant(kind)

    def argument(self, module, kind):
        """An expression for a value, after the statements that it needs."""
        if kind in CPP:
            return self.scalar(module, kind)
        container, item = kind[:2]
        if container == "Optional":
            return self.optional_argument(module, item)
        if container == "List":
            items = ", ".join(self.constant(item) for _ in range(self.pick(1, 2, 3)))
            declared = self.pick("std::vector", "std::vector", "c10::List")
            value = f"{declared}<{CPP[item]}>{{{items}}}"
            return self.local("auto", "list", value) if self.chance(0.5) else value
        if container == "Tuple":
            maker = self.pick("std::make_tuple", "c10::ivalue::Tuple::create")
            return f"{maker}(int64_t{{{self.digit()}}}, {self.digit()}.5)"
        if container == "NamedTuple":
            # libtorch takes no plain tuple in its place, so the model makes it.
            value = f'{module}get_method("span")({{{self.digit()}}})'
            if module.prints or self.chance(0.5):
                return self.local(self.pick("auto", "c10::IValue"), "span", value)
            return value
        name = self.fresh("counts")
        self.emit(f"c10::Dict<std::string, int64_t> {name};")
        for key in self.rng.sample("ab", 2):
            self.emit(f'{name}.insert("{key}", {self.digit()});')
        return name

    def optional_argument(self, module, item):
        if self.chance(0.4):
            return self.scalar(module, item)
        if self.chance(0.5):
            return self.pick("c10::IValue()", "c10::nullopt")
        name = self.fresh("maybe")
        self.emit(self.pick(f"c10::optional<{CPP[item]}>", "c10::IValue") + f" {name};")
        self.emit(f"if ({self.coin()}) {name} = {self.constant(item)};")
        return name

    def inline(self, module, kinds, ordered):
        self.may_affect, self.ordered = True, ordered
        if ordered and kinds[:2] == [INT, INT] and self.chance(0.4):
            name = self.local("int64_t", "count", self.digit())
            values = [f"{name}++", name, f"++{name}"][: len(kinds)]
        else:
            values = [self.argument(module, kind) for kind in kinds]
        return [self.aside() + value for value in values]

    def vector(self, module, kinds, required):
        """Builds a vector of arguments, and gives its name."""
        name = self.fresh("inputs")
        declared = self.pick("c10::IValue", "torch::jit::IValue", "torch::IValue")
        first = self.pick(0, 0, self.rng.randint(0, required))
        values = ", ".join(self.inline(module, kinds[:first], ordered=True))
        start = self.pick("{%s}", " = {%s}") % values if first else ""
        self.emit(f"std::vector<{declared}> {name}{start};")
        if self.chance(0.1):
            self.emit(f"{name}.reserve({len(kinds)});")
        for index, kind in enumerate(kinds[first:], first):
            push = f"{name}.{self.pick('push_back', 'push_back', 'emplace_back')}"
            if index == len(kinds) - 1 >= required and self.chance(0.6):
                self.emit(f"if ({self.coin()}) {{")
                self.emit(f"{push}({self.argument(module, kind)});")
                self.emit("}")
            elif self.chance(0.2):
                one, other = (self.argument(module, kind) for _ in range(2))
                self.emit(f"if ({self.coin()}) {push}({one});")
                self.emit(f"else {push}({other});")
            elif kind in CPP and self.chance(0.3):
                variable = self.local(CPP[kind], "arg", self.constant(kind))
                self.emit(f"{push}({variable});")
                self.emit(self.pick(*CHANGES[kind]).format(variable))
                self.emit(f"show({variable});")
            else:
                self.emit(f"{push}({self.argument(module, kind)});")
            if self.chance(0.1):
                self.emit(f"tick({self.digit()});")
        return name

    def call(self, module, target, callee=None):
        """An expression that calls a method, after the statements that it needs."""
        given = self.rng.randint(0, len(target.defaulted))
        kinds = target.required + list(target.defaulted.values())[:given]
        if callee is None:
            if target.name == "forward" and self.chance(0.8):
                whole = f"({module.object()})" if module.pointer else module.text
                if self.chance(0.35):  # This one takes no keywords.
                    return f"{whole}({self.stack(module, target, kinds)})"
                callee = f"{module}forward"
            elif self.chance(0.45):
                values = self.inline(module, kinds, ordered=False)
                values = ", ".join([f'"{target.name}"', *values])
                return f"{module}{self.aside()}run_method({values})"
            else:
                callee = f'{module}get_method("{target.name}")'
                if self.chance(0.12):
                    declared = self.pick("auto", "torch::jit::Method")
                    callee = self.local(declared, "method", callee)
        if given and self.chance(0.2):
            key, kind = self.pick(*target.defaulted.items())
            stack = self.stack(module, target, target.required)
            value = self.constant(kind if kind in CPP else kind[1])
            return f'{callee}({stack}, {{{{"{key}", {value}}}}})'
        return f"{callee}({self.stack(module, target, kinds)})"

    def stack(self, module, target, kinds):
        if not kinds or self.chance(0.45):
            return "{" + ", ".join(self.inline(module, kinds, ordered=True)) + "}"
        name = self.vector(module, kinds, len(target.required))
        return f"std::move({name})" if self.chance(0.2) else name

    # Results.

    def use(self, module, value, kind, last=False):
        """Prints or returns an IValue, which is evaluated once."""
        if kind == NONE or self.chance(0.03):
            self.emit(f"{value};")
        elif last and self.chance(0.15):
            self.result = "c10::IValue"
            if kind in CPP and self.chance(0.5):
                self.result, value = CPP[kind], f"{value}.{CONVERSIONS[kind]}"
            self.emit(f"return {value};")
        elif self.chance(0.04):
            self.emit(f"show({value});")
        elif self.chance(0.4):
            declared = self.pick("auto", "auto", "c10::IValue", "const auto &")
            name = self.local(declared, "result", value)
            if not module.path and self.chance(0.3):
                target = self.pick(STEP, RECORD)
                self.emit(f'{module}get_method("{target.name}")({{{self.digit()}}});')
            self.take(name, kind, kept=True)
            if self.chance(0.08):
                self.emit(f"show({name});")
        else:
            self.take(value, kind, kept=False)

    def take(self, value, kind, kept):
        """Takes an IValue apart. One that is `kept` outlives the statement."""
        if kind in CPP:
            self.take_scalar(value, kind, kept)
        elif kind[0] == "Optional":
            self.take_optional(value, kind[1], kept)
        elif kind[0] == "List":
            self.take_list(value, kind[1], kept)
        elif kind[0] == "Dict":
            self.take_dict(value, kind[1])
        else:
            self.take_tuple(value, kind[1:], kept)

    def take_scalar(self, value, kind, kept):
        conversion = f"to<{CPP[kind]}>()" if self.chance(0.1) else CONVERSIONS[kind]
        value = f"{value}{self.aside()}.{conversion}"
        if self.chance(0.35):
            choices = ["auto", CPP[kind], NARROWER.get(kind, CPP[kind])]
            choices += [f"const {CPP[kind]} &"] * kept
            value = self.local(self.pick(*choices), "value", value)
        if self.chance(0.25):
            value = self.pick(*OPERATIONS[kind]).format(value)
        self.emit(f"show({value});")

    def take_optional(self, value, item, kept):
        converted = f"{value}.toOptional<{CPP[item]}>()"
        if kept and self.chance(0.8):
            test = self.pick("!{}.isNone()", "{}.is" + CONVERSIONS[item][2:])
            self.emit(f"if ({test.format(value)}) {{")
            self.take(value, item, kept)
            self.emit("}")
        elif self.chance(0.2):
            self.emit(f"show({value}.isNone());")
        elif self.chance(0.4):
            self.emit(f"show({converted}.value_or({self.constant(item)}));")
        else:
            name = self.local("auto", "maybe", converted)
            test = self.pick(name, f"{name}.has_value()")
            self.emit(
                f"if ({test}) show({self.pick('*{}', '{}.value()').format(name)});"
            )

    def take_list(self, value, item, kept):
        style = self.pick(
            "loop", "index", "one", *["vector", "each"] * (item in VECTORS)
        )
        if style == "vector":
            self.emit(f"show({value}.{VECTORS[item]});")
        elif style == "each":
            name = self.fresh("item")
            self.emit(
                f"for (const auto &{name} : {value}.{VECTORS[item]}) show({name});"
            )
        elif style == "one":
            self.take(
                value + self.pick(".toList().get(0)", ".toListRef()[0]"), item, False
            )
        else:
            if style == "loop":
                name = self.fresh("item")
                items = "toListRef()" if kept else "toList()"
                self.emit(f"for (const c10::IValue &{name} : {value}.{items}) {{")
            else:
                items = self.local("auto", "items", f"{value}.toList()")
                self.emit(f"for (size_t i = 0; i < {items}.size(); ++i) {{")
                name = f"{items}.get(i)"
            self.take(name, item, kept=False)
            self.emit("}")

    def take_dict(self, value, item):
        value += ".toGenericDict()"
        if self.chance(0.5):
            value = self.local("auto", "dict", value)
            if self.chance(0.5):
                test = self.pick("size()", 'contains("a")', 'contains("z")')
                self.emit(f"show({value}.{test});")
        if self.chance(0.6):
            self.take(f'{value}.at("{self.pick("a", "b")}")', item, kept=False)
            return
        name = self.fresh("entry")
        self.emit(f"for (const auto &{name} : {value}) {{")
        self.emit(f"show({name}.key().toStringRef());")
        self.take(f"{name}.value()", item, kept=False)
        self.emit("}")

    def take_tuple(self, value, kinds, kept):
        elements = value + self.pick(
            ".toTuple()->elements()", ".toTupleRef().elements()"
        )
        if self.chance(0.4):
            elements = (
                self.local("auto", "tuple", f"{value}.toTuple()") + "->elements()"
            )
            kept = True
        elif self.chance(0.3):
            choices = ["auto", "std::vector<c10::IValue>"] + ["const auto &"] * kept
            elements = self.local(self.pick(*choices), "elements", elements)
            kept = True
        count = self.rng.randint(1, len(kinds)) if kept else 1
        for index in self.rng.sample(range(len(kinds)), count):
            subscript = self.pick("[{}]", "[{}]", ".at({})").format(index)
            self.take(elements + subscript, kinds[index], kept)

    # Accesses. Only the `last` of a function may return.

    def invoke(self, module, last):
        methods = METHODS[module.path]
        target = methods[0] if self.chance(0.12) else self.pick(*methods)
        self.use(module, self.call(module, target), target.result, last)

    def read(self, module, last, target=None):
        target = target or self.pick(*ATTRIBUTES[module.path])
        self.use(
            module, f'{module}attr({self.aside()}"{target.name}")', target.type, last
        )

    def write(self, module, last, target=None):
        settable = [a for a in ATTRIBUTES[module.path] if a.settable]
        if not (target or settable):
            self.read(module, last)
            return
        target = target or self.pick(*settable)
        [value] = self.inline(module, [target.type], ordered=False)
        self.emit(f'{module}setattr("{target.name}", {value});')
        self.read(module, last, target)

    def probe(self, module, last):
        if not module.path and self.chance(0.12):
            self.emit(f'if ({module}hasattr("adapter")) {{')
            # It is of the same class as the encoder's block.
            adapter = module.child("adapter")._replace(path="encoder.block")
            self.pick(self.invoke, self.read)(adapter, False)
            self.emit("}")
            return
        shared = METHODS[module.path] + ATTRIBUTES[module.path]
        targets = PROBED.get(module.path, shared) if self.chance(0.9) else shared
        target, callee = self.pick(*targets), None
        if isinstance(target, Method):
            test = f'{module}find_method("{target.name}")'
            if self.chance(0.3):
                name = self.fresh("found")
                test, callee = f"auto {name} = {test}", f"(*{name})"
            elif self.chance(0.5):
                test += ".has_value()"
        else:
            test = f'{module}hasattr("{target.name}")'
            if target.type in (INT, FLOAT, STR) and self.chance(0.35):
                self.fall_back(module, target, test)
                return
        if not callee and self.chance(0.25):
            test = self.local("const bool", "has", f"static_cast<bool>({test})")
        early = last and not callee and self.chance(0.25)
        self.emit(f"if (!{test}) return;" if early else f"if ({test}) {{")
        if isinstance(target, Method):
            self.use(module, self.call(module, target, callee), target.result)
        elif target.settable and self.chance(0.25):
            self.write(module, False, target)
        else:
            self.read(module, False, target)
        if not early:
            if self.chance(0.4):
                self.emit("} else {")
                self.read(module, False)
            self.emit("}")

    def fall_back(self, module, target, test):
        other, conversion = self.constant(target.type), CONVERSIONS[target.type]
        read = f'{module}attr("{target.name}"'
        if self.chance(0.5):
            self.emit(f"show({read}, {other}).{conversion});")
        else:
            self.emit(f"show({test} ? {read}).{conversion} : {other});")

    def switch(self, module, last):
        call = self.pick(
            "eval()", "eval()", "train()", "to(torch::kCPU)", "to(device())"
        )
        self.emit(f"{module}{call};")
        if self.chance(0.4):
            self.emit(f"show({module}is_training());")
        target = METHODS[module.path][0]
        self.use(module, self.call(module, target), target.result, last)

    def share(self, module, last):
        """Code that would print otherwise if a list or a tensor were copied."""
        if module.path:
            self.invoke(module, last)
            return
        history = self.pick(
            f'{module}attr("history")',
            f'{module}run_method("own_history")',
            f'{module}get_method("own_history")({{}})',
        )
        style = self.pick("extend", "extend", "watch", "append", "lend", "tensor")
        if style == "tensor":
            self.emit(f'{module}attr("mean").toTensor().mul_(0.5);')
            self.read(module, last, Attribute("mean", TENSOR))
            return
        if style in ("extend", "lend"):
            declared = self.pick("c10::List", "c10::List", "std::vector")
            name = self.local(
                "auto", "list", f"{declared}<int64_t>{{1, {self.digit()}}}"
            )
        else:
            name = self.local("auto", "list", f"{history}.toIntList()")
        if style == "extend":
            form = self.pick('run_method("extend", {})', 'get_method("extend")({{{}}})')
            self.use(module, f"{module}{form.format(f'{name}, {self.digit()}')}", INT)
        elif style == "append":
            self.emit(f"{name}.push_back({self.digit()});")
            name = f"{history}.toIntVector()"
        else:
            if style == "lend":
                self.emit(f'{module}setattr("history", {name});')
            self.emit(self.call(module, RECORD) + ";")
        self.emit(f"show({name}.size());")

    def reflect(self, module, last):
        """An access that has no typed form."""
        style = self.pick(
            "parameters", "named", *["attr", "method"] * (not module.path)
        )
        name = self.fresh("each")
        if style == "parameters":
            items = self.pick("parameters", "buffers")
            self.emit(
                f"for (const auto &{name} : {module}{items}()) show({name}.sum());"
            )
        elif style == "named":
            items = self.pick("named_parameters", "named_children")
            self.emit(
                f"for (const auto &{name} : {module}{items}()) show({name}.name);"
            )
        else:
            name = self.pick("std::string", "setting")
            name += f'({self.coin()} ? "rate" : "calls")'
            access = (
                f"attr({name})" if style == "attr" else f'run_method("get_" + {name})'
            )
            self.use(module, f"{module}{access}", INT, last)

    # The whole function.

    def descend(self, module):
        """The module or one below it, perhaps through a local."""
        while self.chance(0.4 if module.path else 0.16):
            below = [p for p in METHODS if p and p.rpartition(".")[0] == module.path]
            if below:
                module = module.child(self.pick(*below).rpartition(".")[2])
        if self.chance(0.5 if module.temporary else 0.08):
            choices = ["auto", "torch::jit::Module"] + ["auto &"] * (
                not module.temporary
            )
            name = self.local(self.pick(*choices), "part", module.object())
            return Module(name, module.path)
        return module

    def body(self, module):
        accesses = {
            self.invoke: 50,
            self.read: 12,
            self.write: 9,
            self.probe: 15,
            self.switch: 4,
            self.share: 6,
            self.reflect: 4,
        }
        count = self.pick(1, 1, 1, 2)
        for index in range(count):
            [access] = self.rng.choices(list(accesses), list(accesses.values()))
            access(self.descend(module), index == count - 1)
        if self.chance(0.05):
            self.lines.append(f"// {self.tag()}")

    def define(self, head):
        text, depth = f"{head} {{\n", 1
        for line in self.lines:
            depth -= line.startswith("}")
            text += "  " * depth + line + "\n"
            depth += line.split(" // ")[0].endswith("{") and "\n" not in line
        self.lines = []
        return text + "}\n\n"

    def compose(self):
        place, helper = self.pick(*PLACES), ""
        if self.chance(0.2):
            mark = self.pick("&", "&", "", "*")
            self.body(Module("net", place.path, pointer=mark == "*"))
            name = f"help_{self.name}"
            declared = self.pick("torch::jit::Module", "torch::jit::script::Module")
            helper = self.define(f"static {self.result} {name}({declared} {mark}net)")
            # A helper may serve two places.
            others = [other for other in PLACES if other.path == place.path]
            for source in [self.pick(*others)] * self.chance(0.25):
                self.emit(f"{name}({'&' * (mark == '*')}{source.object()});")
            call = f"{name}({'&' * (mark == '*')}{place.object()});"
            self.emit(call if self.result == "void" else f"return {call}")
        else:
            self.body(place)
        return helper + self.define(f"{self.result} Engine::{self.name}()")


HEADER = """\
#pragma once

#include <torch/script.h>

#include <iostream>
#include <memory>
#include <string>
#include <vector>

// Each prints its type too, so that a call which finds another overload shows.
void show(bool value);
void show(int value);
void show(int64_t value);
void show(size_t value);
void show(float value);
void show(double value);
void show(const std::string &value);
void show(const torch::Tensor &value);
void show(const c10::IValue &value);

template <class T> void show(const std::vector<T> &values) {
  std::cout << " vector";
  for (const T &value : values)
    show(value);
}

template <class T> T tick(T value) {
  std::cout << " tick";
  show(value);
  return value;
}

// Gives one answer in the first round, and the other in the second.
bool coin(int number);
torch::Tensor ramp(int start);
torch::Device device();
// A name that only the running program knows.
std::string setting(const char *fallback);

class Engine {
public:
  explicit Engine(const std::string &path);

@DECLARATIONS@
private:
  torch::jit::Module &model() { return held_; }
  torch::jit::Module &traced() {
    std::cout << " traced";
    return held_;
  }

  // keep-1
  torch::jit::Module plain_;
  std::shared_ptr<torch::jit::Module> shared_; // keep-2
  std::unique_ptr<torch::jit::script::Module> unique_;
  torch::jit::script::Module /* keep-3 */ held_;
  torch::jit::Module encoder_;
  torch::jit::Module decoder_; // It is not bound by name.
};
"""

ENGINE = """\
#include "engine.h"

Engine::Engine(const std::string &path)
    : plain_(torch::jit::load(path)), // keep-4
      shared_(std::make_shared<torch::jit::Module>(torch::jit::load(path))) {
  unique_ = std::make_unique<torch::jit::script::Module>(
      torch::jit::load(path, device()));
  // keep-5
  held_ = torch::jit::load(path);
  held_.eval();
  encoder_ = plain_.attr("encoder").toModule(); // keep-6
  decoder_ = shared_->attr("decoder").toModule();
}

@FUNCTIONS@"""

MAIN = """\
#include "engine.h"

#include <cstdlib>

static int turn;

void show(bool value) { std::cout << " bool:" << value; }
void show(int value) { std::cout << " int:" << value; }
void show(int64_t value) { std::cout << " int64:" << value; }
void show(size_t value) { std::cout << " size:" << value; }
void show(float value) { std::cout << " float:" << value; }
void show(double value) { std::cout << " double:" << value; }
void show(const std::string &value) { std::cout << " string:" << value; }

void show(const torch::Tensor &value) {
  std::cout << " tensor:" << value.scalar_type() << value.sizes();
  for (const torch::Tensor &element : value.flatten().unbind())
    std::cout << "," << element.item<double>();
}

void show(const c10::IValue &value) {
  std::cout << " ivalue:" << value.type()->annotation_str() << ":" << value;
}

bool coin(int number) {
  std::cout << " coin:" << number;
  return (number + turn) % 2 == 0;
}

torch::Tensor ramp(int start) { return torch::arange(start, start + 4.0) / 4; }
torch::Device device() { return torch::kCPU; }

std::string setting(const char *fallback) {
  const char *value = std::getenv("ENGINE_SETTING");
  return value ? value : fallback;
}

@FUNCTIONS@static void start(const char *name) { std::cout << std::endl << name << ":"; }

int main(int count, char **arguments) {
  if (count != 2) {
    std::cerr << "usage: " << arguments[0] << " MODEL\\n";
    return 2;
  }
  torch::NoGradGuard guard;
  std::cout.precision(12);
  Engine engine(arguments[1]);
  for (turn = 0; turn < 2; ++turn) {
@CALLS@  }
  start("end");
  std::cout << "\\n";
}
"""
FIRST_FREE_TAG = 7

BINDINGS = """\
  - file: {0}
    bind: ["Engine::plain_", "Engine::shared_", "Engine::unique_", "Engine::held_"]
  - file: {0}
    path: encoder
    bind: ["Engine::encoder_"]
"""


def project(seed, count):
    """The text of each file."""
    rng, tags = random.Random(seed), itertools.count(FIRST_FREE_TAG)
    definitions, declarations, calls = [], "", ""
    for number in range(count):
        function = Function(rng, tags, number)
        definitions.append(function.compose())
        declarations += f"  {function.result} {function.name}();\n"
        call = f"engine.{function.name}()"
        call = call if function.result == "void" else f"show({call})"
        calls += f'    start("{function.name}");\n    {call};\n'
    main = MAIN.replace("@FUNCTIONS@", "".join(definitions[count // 2 :]))
    return {
        "engine.h": HEADER.replace("@DECLARATIONS@", declarations),
        "engine.cpp": ENGINE.replace("@FUNCTIONS@", "".join(definitions[: count // 2])),
        "main.cpp": main.replace("@CALLS@", calls),
        ".torch-tidy.yaml": "models:\n"
        + "".join(map(BINDINGS.format, ["old.pt", "new.pt"])),
        ".clang-format": "BasedOnStyle: LLVM\nColumnLimit: 100\n",
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--count", type=int, default=300)
    options = parser.parse_args()
    (options.folder / ".git").mkdir(parents=True, exist_ok=True)
    for name, text in project(options.seed, options.count).items():
        (options.folder / name).write_text(text)


if __name__ == "__main__":
    main()
