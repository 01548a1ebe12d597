"""Projects that are large in one way each, for growth.py.

A fault is a name of the form `fault_N`, which nothing defines. So a finding's
message tells which fault it is about, wherever the finding is placed.
"""

from collections.abc import Callable
from dataclasses import dataclass, field

FORWARD = {"forward": "(x: Tensor) -> Tensor"}
RIGHT = 'keep(net.attr("hop").toInt());'


def module(**members: dict[str, str]) -> dict[str, object]:
    return {
        "kind": "module",
        "attributes": {"hop": "int"},
        "methods": FORWARD,
    } | members


@dataclass
class Project:
    """Sources that use `net`, a script module to which a model is bound."""

    sources: list[list[str]] = field(default_factory=lambda: [[]])
    types: dict[str, dict[str, object]] = field(
        default_factory=lambda: {"bench.Root": module()}
    )
    faults: int = 0
    functions: int = 0
    configures_each_source: bool = False

    def add(self, *lines: str) -> None:
        self.sources[-1] += lines

    def wrong_name(self) -> str:
        self.faults += 1
        return f'"fault_{self.faults}"'

    def wrong(self) -> str:
        return f"keep(net.attr({self.wrong_name()}).toInt());"

    def entry(self, *body: str) -> None:
        """Adds a function that loads the model, and that nothing calls."""
        self.functions += 1
        head = f"void entry{self.functions}(const char *path, torch::Tensor x) {{"
        self.add(head, "Module net = torch::jit::load(path);", *body, "}")

    def helper(self, index: int, *body: str) -> None:
        self.add(f"void helper{index}(Module &net) {{", *body, "}")

    def session(self, members: list[str], methods: list[str]) -> None:
        load = "explicit Session(const char *path) : net(torch::jit::load(path)) {}"
        self.add("class Session {", "Module net;", *members)
        self.add("public:", load, *methods, "};")


Grow = Callable[[Project, int], None]


@dataclass(frozen=True)
class Dimension:
    grow: Grow
    sizes: tuple[int, ...]


DIMENSIONS: dict[str, Dimension] = {}


def dimension(*sizes: int) -> Callable[[Grow], Grow]:
    def add(grow: Grow) -> Grow:
        DIMENSIONS[grow.__name__.replace("_", "-")] = Dimension(grow, sizes)
        return grow

    return add


def in_a_row(name: str, step: str, *sizes: int) -> None:
    """One function that repeats `step`, with `#` for its number, and then fails."""

    def grow(project: Project, size: int) -> None:
        steps = [step.replace("#", str(n)) for n in range(size)]
        project.entry(*steps, project.wrong())

    grow.__doc__ = f"One function that repeats: {step}"
    DIMENSIONS[name] = Dimension(grow, sizes)


in_a_row("reads", RIGHT, 600, 6000)
in_a_row("chained-calls", "x = net.forward({x}).toTensor();", 400, 4000)
in_a_row("branches", f"if (setting(#)) {RIGHT}", 250, 2500)
in_a_row("returns", f"if (setting(#)) return; {RIGHT}", 1000, 10000)
in_a_row("checks", f"TORCH_CHECK(setting(#)); {RIGHT}", 100, 1000)
in_a_row("loops", f"for (int i = 0; i < setting(#); ++i) {RIGHT}", 100, 1000)
in_a_row("probes", 'if (net.hasattr("new#")) net.attr("new#");', 100, 1000)
in_a_row("handlers", 'try { net.attr("new#"); } catch (...) { keep(0); }', 100, 1000)
in_a_row("lambdas", f"auto step# = [&] {{ {RIGHT} }}; step#();", 100, 1000)


@dimension(100, 1000)
def wrong_branches(project: Project, size: int) -> None:
    """One function with a fault in each arm of a switch."""
    arms = [f"case {n}: {project.wrong()} break;" for n in range(size)]
    project.entry("switch (setting(0)) {", *arms, "}")


@dimension(100, 1000)
def merged_values(project: Project, size: int) -> None:
    """A variable that each of many branches may assign, and that guards accesses."""
    steps = [
        f"if (setting({n})) mode = {n}; if (mode > 5) {RIGHT}" for n in range(size)
    ]
    project.entry("int mode = 0;", *steps, project.wrong())


@dimension(400, 4000)
def functions(project: Project, size: int) -> None:
    """Functions that have nothing to do with each other, with a fault in each."""
    for _ in range(size):
        project.entry(RIGHT, project.wrong())


@dimension(400, 4000)
def reading_methods(project: Project, size: int) -> None:
    """Methods that share a module, with a fault in each."""
    methods = [f"void use{n}() {{ {RIGHT} {project.wrong()} }}" for n in range(size)]
    project.session([], methods)


@dimension(200, 2000)
def writing_methods(project: Project, size: int) -> None:
    """Methods that write a common member and one of their own, then test both."""
    members = ["int64_t state = 0;", *(f"int64_t own{n} = 0;" for n in range(size))]
    methods = [
        f'void set{n}(int64_t given) {{ state = given + {n}; own{n} = net.attr("hop")'
        f".toInt(); }}\nvoid use{n}() {{ if (state > own{n}) {RIGHT} {project.wrong()} }}"
        for n in range(size)
    ]
    project.session(members, methods)


@dimension(4, 40, 400)
def deep_fault(project: Project, size: int) -> None:
    """A chain of helpers, with a fault at its far end."""
    project.helper(0, project.wrong())
    for n in range(1, size):
        project.helper(n, RIGHT, f"helper{n - 1}(net);")
    project.entry(f"helper{size - 1}(net);")


@dimension(4, 40, 400)
def deep_name(project: Project, size: int) -> None:
    """A chain of helpers that hands a wrong name down."""
    project.add("void read0(Module &net, const char *name) { net.attr(name); }")
    for n in range(1, size):
        body = f"read{n - 1}(net, name);"
        project.add(f"void read{n}(Module &net, const char *name) {{ {body} }}")
    project.entry(f"read{size - 1}(net, {project.wrong_name()});")


@dimension(4, 40, 400)
def faults_down_a_chain(project: Project, size: int) -> None:
    """A chain of helpers, with a fault in each, on a branch of its own."""
    project.helper(0, project.wrong())
    for n in range(1, size):
        project.helper(
            n, f"if (setting({n})) {project.wrong()}", f"helper{n - 1}(net);"
        )
    project.entry(f"helper{size - 1}(net);")


@dimension(4, 16, 64)
def fault_under_fan_out(project: Project, size: int) -> None:
    """Levels of helpers, each calling the next thrice, with a fault at the bottom."""
    project.helper(0, project.wrong())
    for n in range(1, size):
        calls = (f"if (setting({3 * n + k})) helper{n - 1}(net);" for k in range(3))
        project.helper(n, *calls)
    project.entry(f"helper{size - 1}(net);")


@dimension(4, 16, 64)
def guard_over_fan_out(project: Project, size: int) -> None:
    """Levels of tests, each asking the next thrice, in front of a fault."""
    project.add("bool test0(int key) { return setting(key); }")
    for n in range(1, size):
        asks = " || ".join(f"test{n - 1}(key + {k})" for k in range(3))
        project.add(f"bool test{n}(int key) {{ return {asks}; }}")
    project.entry(f"if (test{size - 1}(x.size(0))) {project.wrong()}")


@dimension(20, 200)
def recursion(project: Project, size: int) -> None:
    """A ring of helpers that call each other, with a fault in one."""
    project.add(*(f"void helper{n}(Module &net);" for n in range(size)))
    for n in range(size):
        onward = f"if (setting({n})) helper{(n + 1) % size}(net);"
        project.helper(n, onward, project.wrong() if n == size // 2 else RIGHT)
    project.entry("helper0(net);")


@dimension(100, 1000)
def wrong_callers(project: Project, size: int) -> None:
    """Callers that each give one helper another wrong name."""
    project.add("void read(Module &net, const std::string &name) { net.attr(name); }")
    for _ in range(size):
        project.entry(f"read(net, {project.wrong_name()});")


@dimension(50, 500)
def overrides(project: Project, size: int) -> None:
    """Overrides of one method, with a fault and a caller for each."""
    project.add("struct Stage { virtual void run(Module &net) = 0; };")
    project.add("void drive(Stage &stage, Module &net) { stage.run(net); }")
    for n in range(size):
        run = f"void run(Module &net) override {{ {project.wrong()} }}"
        project.add(f"struct Stage{n} : Stage {{ {run} }};")
        project.entry(f"Stage{n} stage;", "drive(stage, net);")


@dimension(12, 120)
def sources(project: Project, size: int) -> None:
    """Source files, with twenty faulty functions in each."""
    project.sources.clear()
    for _ in range(size):
        project.sources.append([])
        functions(project, 20)


@dimension(12, 120)
def configurations(project: Project, size: int) -> None:
    """The same, with a .torch-tidy.yaml beside each file."""
    sources(project, size)
    project.configures_each_source = True


@dimension(800, 8000)
def attributes(project: Project, size: int) -> None:
    """Attributes of the model. An eighth are read, and some reads are wrong."""
    names = {f"value{n}": "int" for n in range(size)}
    project.types["bench.Root"] = module(attributes=names)
    for n in range(0, size, 8):
        project.entry(
            f'net.attr("value{n}").toInt();', "" if n % 80 else project.wrong()
        )


@dimension(800, 8000)
def children(project: Project, size: int) -> None:
    """Submodules of the model, of as many classes. They are read likewise."""
    classes = {f"block{n}": f"bench.Block{n}" for n in range(size)}
    project.types = {name: module() for name in classes.values()}
    project.types["bench.Root"] = module(submodules=classes)
    for n in range(0, size, 8):
        descend = f'net = net.attr("block{n}").toModule();'
        project.entry(descend, RIGHT if n % 80 else project.wrong())


@dimension(250, 2500)
def registrations(project: Project, size: int) -> None:
    """Layers of one torch::nn::Module, with a look-up of each."""
    project.add("struct Tower : torch::nn::Module {", "Tower() {")
    for n in range(size):
        project.add(f'l{n} = register_module("l{n}", torch::nn::Linear(2, 2));')
    project.add(
        "}", *(f"torch::nn::Linear l{n}{{nullptr}};" for n in range(size)), "};"
    )
    names = [*(f'"l{n}.weight"' for n in range(size)), project.wrong_name()]
    for n, name in enumerate(names):
        project.add(f"void use{n}(Tower &t) {{ t.named_parameters()[{name}].sum(); }}")
