"""Sites that depend on one wrapped value: a name, arguments, a result, a flag or
a module. A site has no input, and returns text that tells which member it got."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from random import Random

from models import VERBS, WORDS, Method, Module, Type
from nesting import Nest, Value

KINDS = ["Tensor", "int", "float", "str"]
READ = {
    "Tensor": ".toTensor()",
    "int": ".toInt()",
    "float": ".toDouble()",
    "str": ".toStringRef()",
}
GIVE = {"Tensor": "torch::ones({2})", "int": "7", "float": "1.5", "str": '"text"'}


@dataclass(frozen=True)
class Choice:
    text: str
    throws: bool  # What we expect, as a check on the wrappers. libtorch decides.


@dataclass(frozen=True)
class Subject:
    type: str
    first: Choice
    second: Choice  # What a wrapper may change it to.
    use: str  # With `@` for the value.
    edit: str = ""
    is_literal: bool = True  # Otherwise each value holds an access of its own.


def write(nest: Nest, subject: Subject, owner: str) -> bool:
    """Writes the site's statements, and returns whether they should throw."""

    def again(choice: Choice) -> Callable[[], str]:
        if subject.is_literal:
            return lambda: choice.text
        return nest.lazily(subject.type, choice.text)

    first, second = subject.first, subject.second
    value = Value(subject.type, first.text, again(first), again(second), subject.edit)
    nest.deliver(value, owner, subject.use)
    return (first, second)[nest.changes() % 2].throws and not nest.recovers()


def show(text: str) -> str:
    return f"seen = describe({text});"


def spell(flag: bool) -> str:
    return str(flag).lower()


def named(rng: Random, right: list[str], wrong: list[str], use: str) -> Subject:
    """A name, which may be changed to a wrong one or to another right one."""
    good = Choice(f'"{right[0]}"', False)
    slip = rng.choice([f"{right[0]}s", *wrong])
    others = [Choice(f'"{name}"', False) for name in right[1:] if rng.random() < 0.4]
    pair = [good, others[0] if others else Choice(f'"{slip}"', True)]
    is_turned = rng.random() < 0.5
    kind = rng.choice(["std::string", "std::string", "const char *"])
    edit = ""
    if kind == "std::string" and not others and slip == f"{right[0]}s":
        edit = ".pop_back()" if is_turned else ' += "s"'
    return Subject(kind, pair[is_turned], pair[not is_turned], use, edit)


def guarded(rng: Random, flag: str, holds: bool, access: str, fails: bool) -> Subject:
    """An access that runs only if `flag`, whose value is `holds`, says so."""
    use, runs_if = rng.choice(
        [
            (f"if (@)\n  {show(access)}", True),
            (f"if (@)\n  {show(access)}", True),
            (f'seen = @ ? describe({access}) : "skipped";', True),
            (f'if (!@)\n  seen = "skipped";\nelse\n  {show(access)}', True),
            (f"if (!@)\n  {show(access)}", False),
        ]
    )
    first = Choice(flag, fails and holds == runs_if)
    second = Choice(spell(not holds), fails and holds != runs_if)
    return Subject("bool", first, second, use, is_literal=flag == spell(holds))


def flat_model(rng: Random, name: str) -> Module:
    """A model with a child. They share no attribute, and no two values are alike."""
    words, marks = iter(rng.sample(WORDS, 17)), count(10)

    def method(verb: str) -> Method:
        names = rng.sample(WORDS, rng.randint(1, 3))
        parameters = {each: Type(rng.choice(KINDS)) for each in names}
        result = Type(rng.choice(KINDS), mark=next(marks))
        return Method(verb, parameters, len(names), result)

    def module(name: str) -> Module:
        data = {next(words): Type(kind, mark=next(marks)) for kind in KINDS * 2}
        methods = [method(verb) for verb in ["forward", *rng.sample(VERBS, 4)]]
        return Module(name, data, methods=methods)

    root = module(name)
    root.children[f"{next(words)}_net"] = module(f"{name}Child")
    parts = tuple(Type(kind, mark=next(marks)) for kind in rng.sample(KINDS, 3))
    root.methods.append(Method("split", {}, 0, Type("Tuple", parts)))
    return root


class ScriptSite:
    """A site on a TorchScript model, `m`."""

    SUBJECTS = ("name", "arguments", "result", "probe", "flag", "module")
    owner = "Module &m"

    def __init__(self, nest: Nest, model: Module, load: str) -> None:
        self.rng, self.model = nest.rng, model
        self.attribute = self.rng.choice(list(model.attributes))
        self.kind = model.attributes[self.attribute].kind
        self.method = self.rng.choice(model.methods[:-1])
        self.kinds = [holds.kind for holds in self.method.parameters.values()]
        self.read = READ[self.method.result.kind]
        nest.emit(f"Module m = {load};")

    def either(self, right: str, wrong: str) -> list[Choice]:
        return self.rng.sample([Choice(right, False), Choice(wrong, True)], 2)

    def unlike(self, kind: str) -> str:
        return self.rng.choice([each for each in KINDS if each != kind])

    def having(self, kind: str) -> list[str]:
        names = [n for n, holds in self.model.attributes.items() if holds.kind == kind]
        return self.rng.sample(names, len(names))

    def call(self, name: str) -> str:
        given = ", ".join(GIVE[kind] for kind in self.kinds)
        if self.rng.random() < 0.5:
            return f"m.run_method({name}, {given})"
        return f"m.get_method({name})({{{given}}})"

    def name(self) -> Subject:
        if self.rng.random() < 0.4:
            use = show(self.call("@") + self.read)
            return named(self.rng, [self.method.name], ["predict"], use)
        right, wrong = self.having(self.kind), self.having(self.unlike(self.kind))[:1]
        use = show(f"m.attr(@){READ[self.kind]}")
        if self.rng.random() < 0.25:
            check = show(f'm.attr("{right[0]}"){READ[self.kind]}')
            use = f"m.setattr(@, {GIVE[self.kind]});\n{check}"
        return named(self.rng, right, wrong, use)

    def arguments(self) -> Subject:
        name = self.method.name
        callee = "m.forward" if name == "forward" else f'm.get_method("{name}")'
        *head, last = given = [GIVE[kind] for kind in self.kinds]
        mistyped = GIVE[self.unlike(self.kinds[-1])]
        if self.rng.random() < 0.25:
            use = show(f"{callee}({{{', '.join([*head, '@'])}}}){self.read}")
            pair = self.either(f"IValue({last})", f"IValue({mistyped})")
            return Subject("IValue", *pair, use)
        wrong, spoil, mend = self.rng.choice(
            [
                (head, ".pop_back()", f".push_back({last})"),
                ([*given, "1"], ".emplace_back(1)", ".pop_back()"),
                ([*head, mistyped], f".back() = {mistyped}", f".back() = {last}"),
            ]
        )
        kind = "std::vector<IValue>"
        # In a generic lambda, Clang takes a lone 1.5 for a narrowed size.
        lists = [", ".join(each) for each in (given, wrong)]
        lists = ["IValue(1.5)" if each == "1.5" else each for each in lists]
        pair = self.either(*(f"{kind}{{{each}}}" for each in lists))
        use = show(f"{callee}(@){self.read}")
        return Subject(kind, *pair, use, mend if pair[0].throws else spoil)

    def result(self) -> Subject:
        style = self.rng.choice(["attribute", "call", "call", "element"])
        if style == "attribute":
            right, kind, read = f'm.attr("{self.attribute}")', self.kind, ""
        elif style == "call":
            right, kind = self.call(f'"{self.method.name}"'), self.method.result.kind
            read = ""
        else:
            index = self.rng.randrange(3)
            right, read = 'm.run_method("split")', f".toTuple()->elements()[{index}]"
            kind = self.model.methods[-1].result.parts[index].kind
        unlike = self.unlike(kind)
        other = f'm.attr("{self.having(unlike)[0]}")'
        if self.rng.random() < 0.5:
            pair = Choice(right, False), Choice(other, True)
        else:
            pair, kind = (Choice(right, True), Choice(other, bool(read))), unlike
        use = show(f"@{read}{READ[kind]}")
        return Subject("IValue", *pair, use, is_literal=False)

    def probe(self) -> Subject:
        is_call = self.rng.random() < 0.4
        right = self.method.name if is_call else self.attribute
        slip = f"{right}_v2"
        asked, taken = self.rng.choice(
            [(right, right), (slip, slip), (slip, slip), (right, slip), (right, slip)]
        )
        if is_call:
            flag = f'm.find_method("{asked}").has_value()'
            access = self.call(f'"{taken}"') + self.read
        else:
            flag = f'm.hasattr("{asked}")'
            access = f'm.attr("{taken}"){READ[self.kind]}'
        return guarded(self.rng, flag, asked == right, access, taken == slip)

    def flag(self) -> Subject:
        holds, fails = self.rng.random() < 0.55, self.rng.random() < 0.8
        access = f'm.attr("{self.attribute}{"_v2" * fails}"){READ[self.kind]}'
        return guarded(self.rng, spell(holds), holds, access, fails)

    def module(self) -> Subject:
        ((name, child),) = self.model.children.items()
        modules = [("m", self.model), (f'm.attr("{name}").toModule()', child)]
        (right, owner), (wrong, _) = self.rng.sample(modules, 2)
        attribute, holds = self.rng.choice(list(owner.attributes.items()))
        use = show(f'@.attr("{attribute}"){READ[holds.kind]}')
        return Subject("Module", *self.either(right, wrong), use, is_literal=False)


NET = """\
struct Net : torch::nn::Module {
  explicit Net(bool gated) {
    proj = register_module("proj", torch::nn::Linear(2, 3));
    plain = register_module(
        "plain", torch::nn::Linear(torch::nn::LinearOptions(2, 4).bias(false)));
    gain = register_parameter("gain", torch::rand(5));
    shift = register_parameter("shift", torch::rand(6));
    mean = register_buffer("mean", torch::rand(7));
    spread = register_buffer("spread", torch::rand(8));
    if (gated) {
      head = register_module("head", torch::nn::Linear(2, 9));
      gate = register_parameter("gate", torch::rand(10));
      mask = register_buffer("mask", torch::rand(11));
    }
  }
  torch::nn::Linear proj{nullptr}, plain{nullptr}, head{nullptr};
  torch::Tensor gain, shift, gate, mean, spread, mask;
};"""
# The names that Net always has, has if it is gated, and never has.
REGISTRIES = {
    "parameters": (
        ["gain", "shift", "proj.weight", "proj.bias", "plain.weight"],
        ["gate", "head.bias"],
        ["plain.bias", "mean"],
    ),
    "buffers": (["mean", "spread"], ["mask"], ["gain"]),
    "children": (["proj", "plain"], ["head"], ["encoder"]),
}


class ClassSite:
    """A site on `m`, of a torch::nn::Module class that no other site has."""

    SUBJECTS = ("name", "name", "name", "probe", "flag", "option", "module", "member")
    owner = "Net &m"

    def __init__(self, nest: Nest) -> None:
        self.nest, self.rng = nest, nest.rng
        self.registry = self.rng.choice(["parameters", *REGISTRIES])
        self.is_gated = self.rng.random() < 0.5
        always, self.optional, never = REGISTRIES[self.registry]
        present = always + self.optional * self.is_gated
        self.present = self.rng.sample(present, len(present))
        self.absent = never + self.optional * (not self.is_gated)
        nest.lines["header"] += NET.splitlines()
        nest.emit(f"Net m({spell(self.is_gated)});")

    def access(self, name: str, module: str = "m.") -> str:
        tensor = "->parameters().front()" * (self.registry == "children")
        return f"{module}named_{self.registry}()[{name}]{tensor}"

    def name(self) -> Subject:
        use = show(self.access("@"))
        if self.rng.random() < 0.25:
            use = f"auto all = m.named_{self.registry}();\n" + use.replace(
                f"m.named_{self.registry}()", "all"
            )
        return named(self.rng, self.present[:3], self.absent, use)

    def probe(self) -> Subject:
        right, slip = self.present[0], self.rng.choice(self.absent)
        asked, taken = self.rng.choice([(right, right), (slip, slip), (right, slip)])
        flag = f'm.named_{self.registry}().contains("{asked}")'
        access = self.access(f'"{taken}"')
        return guarded(self.rng, flag, asked == right, access, taken == slip)

    def flag(self) -> Subject:
        holds, fails = self.rng.random() < 0.55, self.rng.random() < 0.8
        name = self.rng.choice(self.absent if fails else self.present)
        return guarded(self.rng, spell(holds), holds, self.access(f'"{name}"'), fails)

    def option(self) -> Subject:
        """The flag that decides what is registered."""
        access = self.access(f'"{self.rng.choice(self.optional)}"', "built.")
        pair = self.rng.sample([Choice("true", False), Choice("false", True)], 2)
        return Subject("bool", *pair, f"Net built(@);\n{show(access)}")

    def module(self) -> Subject:
        name = self.rng.choice(self.optional + self.present[:1] + self.absent[:1])
        self.nest.emit(f"Net twin({spell(not self.is_gated)});")
        here = name in self.present
        there = here != (name in self.optional)
        pair = Choice("(&m)", not here), Choice("(&twin)", not there)
        return Subject("Net *", *pair, show(self.access(f'"{name}"', "@->")))

    def member(self) -> Subject:
        """A member that is assigned through a pointer, which the registry misses."""
        self.registry = "buffers"
        pair = [Choice(f"(&m.{name})", False) for name in ("mean", "spread")]
        access = self.access(f'"{self.rng.choice(["mean", "spread"])}"')
        return Subject(
            "torch::Tensor *", *pair, f"*@ = torch::ones(1);\n{show(access)}"
        )
