"""The ways in which C++ hands a value on, written with no regard for the checker.

In a template, `$T` is the value's type, `$v` the value, and `$other` a second
value of that type. Any other `$word` is a fresh name. `` `x` `` changes x to the
second value. A line goes into the site's function, unless it starts with:

    header:  the header, for types and declarations
    static:  the site's file, before the function
    apart:   another source file
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Wrapper:
    name: str
    text: str
    result: str = ""
    changes: bool = False
    takes_bool: bool = True  # std::vector<bool> has no references to give.


@dataclass(frozen=True)
class Box(Wrapper):
    """Makes a value of another type, `$B`, which further wrappers may carry."""

    type: str = ""
    make: str = ""
    declaration: str = ""


@dataclass(frozen=True)
class Place(Wrapper):
    """Takes the access, `$body`, elsewhere. It sets `seen`, and `$result` is the
    value there. `$owner` declares the module that the site calls `m`."""

    is_public: bool = False  # Whether it may have callers outside the project.
    recovers: bool = False


def box(name: str, kind: str, make: str, get: str, text="", declaration="") -> Box:
    return Box(name, text, get, type=kind, make=make, declaration=declaration)


def keeps(name: str, result: str, *lines: str, takes_bool: bool = True) -> Wrapper:
    return Wrapper(name, "\n".join(lines), result, False, takes_bool)


def changes(name: str, result: str, *lines: str, takes_bool: bool = True) -> Wrapper:
    return Wrapper(f"{name}!", "\n".join(lines), result, True, takes_bool)


def place(name: str, result: str, *lines: str, **traits: bool) -> Place:
    return Place(name, "\n".join(lines), result, **traits)


LOCAL = "$T $x = $v;"

# fmt: off
BOXES = [
    box("pointer", "$T *", "&$x", "(*$v)", LOCAL),
    box("aggregate", "$Options", "$B{1, $v}", "$v.value",
        declaration="header: struct $Options { int id; $T value; };"),
    box("class", "$Holder", "$B($v)", "$v.get()", declaration="""\
header: class $Holder {
header: public:
header:   $Holder() = default;
header:   explicit $Holder($T value) : value_(std::move(value)) {}
header:   $T const &get() const { return value_; }
header: private:
header:   $T value_ = {};
header: };"""),
    box("pair", "std::pair<int, $T>", "$B(0, $v)", "$v.second"),
    box("tuple", "std::tuple<int, $T, double>", "$B(0, $v, 0.5)", "std::get<1>($v)"),
    box("shared_ptr", "std::shared_ptr<$T>", "std::make_shared<$T>($v)", "(*$v)"),
    box("optional", "std::optional<$T>", "std::make_optional<$T>($v)", "$v.value()"),
    box("vector", "std::vector<$T>", "$B{$v}", "$v[0]"),
    box("array", "std::array<$T, 1>", "$B{{$v}}", "$v.front()"),
]

KEEPERS = [
    keeps("local", "$x", LOCAL),
    keeps("assigned", "$x", "$T $x = $other;", "$x = $v;"),
    keeps("moved", "$y", LOCAL, "$T $y = std::move($x);"),
    keeps("reference", "$r", LOCAL, "$T &$r = $x;"),
    keeps("const-reference", "$r", "$T const &$r = $v;"),
    keeps("copy-changed", "$x", LOCAL, "$T $copy = $x;", "$copy = $other;"),
    keeps("pointer-moved-on", "$x", LOCAL, "$T $y = $x;", "$T *$p = &$x;",
          "$p = &$y;", "*$p = $other;"),
    keeps("field", "$s.value", "header: struct $Config { $T value; $T spare; };",
          "$Config $s;", "$s.value = $v;", "$s.spare = $other;"),
    keeps("reference-field", "$s.value", "header: struct $View { $T &value; };",
          LOCAL, "$View $s{$x};"),
    keeps("setter", "$s.get()",
          "header: struct $Store {",
          "header:   void set($T value) { value_ = value; }",
          "header:   $T get() const { return value_; }",
          "header:   $T value_;",
          "header: };",
          "$Store $s;", "$s.set($v);"),
    keeps("make_pair", "$p.first", LOCAL, "auto $p = std::make_pair($x, 1);"),
    keeps("structured-binding", "$value",
          "auto [$id, $bound] = std::pair<int, $T>(1, $v);", "$T $value = $bound;"),
    keeps("tie", "$x", "$T $x;", "int $id;",
          "std::tie($id, $x) = std::tuple<int, $T>(1, $v);"),
    keeps("unique_ptr", "(*$p)", "auto $p = std::make_unique<$T>($v);"),
    keeps("shared_ptr-copy", "(*$q)", "auto $p = std::make_shared<$T>($v);",
          "auto $q = $p;"),
    keeps("push_back", "$all.back()", "std::vector<$T> $all;", "$all.push_back($v);"),
    keeps("second-element", "$all.at(1)", "std::vector<$T> $all{$other, $v};"),
    keeps("c-array", "$all[0]", "$T $all[] = {$v, $other};"),
    keeps("map", '$table.at("main")', "std::map<std::string, $T> $table;",
          '$table["main"] = $v;'),
    keeps("lambda-result", "$f()", "auto $f = [&]() -> $T { return $v; };"),
    keeps("lambda-copy", "$f()", LOCAL, "auto $f = [$x] { return $x; };",
          "$x = $other;"),
    keeps("lambda-parameter", "$f($v)", "auto $f = []($T given) { return given; };"),
    keeps("function", "$f()", LOCAL, "std::function<$T()> $f = [&] { return $x; };"),
    keeps("ref", "$r.get()", LOCAL, "auto $r = std::ref($x);"),
    keeps("conditional", "$x", "const bool $usual = true;",
          "$T $x = $usual ? $v : $other;"),
    keeps("conditional-compared", "$x", "int $level = 1;",
          "$T $x = $level > 2 ? $other : $v;"),
    keeps("static-helper", "$pass($v)",
          "static: static $T $pass($T given) { return given; }"),
    keeps("template-helper", "$pass<$T>($v)",
          "header: template <typename U> U $pass(const U &given) { return given; }"),
    keeps("other-file", "$pass($v)", "header: $T $pass($T const &given);",
          "apart: $T $pass($T const &given) { return given; }"),
    keeps("other-file-output", "$x", "header: void $fill($T &out, $T given);",
          "apart: void $fill($T &out, $T given) { out = given; }",
          "$T $x;", "$fill($x, $v);"),
    keeps("other-file-reader", "$x", "header: void $note($T &given);",
          "apart: void $note($T &given) { $T copy = given; (void)copy; }",
          LOCAL, "$note($x);"),
    keeps("virtual", "$base.pass($v)",
          "header: struct $Stage {",
          "header:   virtual ~$Stage() = default;",
          "header:   virtual $T pass($T given) = 0;",
          "header: };",
          "header: struct $Plain : $Stage {",
          "header:   $T pass($T given) override { return given; }",
          "header: };",
          "$Plain $stage;", "$Stage &$base = $stage;"),
    keeps("counted-loop", "$y", LOCAL, "$T $y = $x;",
          "for (int i = 0; i < 3; ++i)", "  $y = $x;"),
    keeps("range-loop", "$last", "std::vector<$T> $all{$v};", "$T $last = {};",
          "for (const auto &each : $all)", "  $last = each;"),
    keeps("try", "$y", LOCAL, "$T $y;", "try {", "  $y = $x;",
          "} catch (const std::exception &) {", "  throw;", "}"),
    keeps("handler", "$y", LOCAL, "$T $y = $x;", "try {",
          '  throw std::runtime_error("retry");',
          "} catch (const std::runtime_error &) {", "  $y = $x;", "}"),
]

CHANGERS = [
    changes("pointer", "$x", LOCAL, "$T *$p = &$x;", "`(*$p)`;"),
    changes("behind-pointer", "(*$p)", LOCAL, "$T const *$p = &$x;", "`$x`;"),
    changes("pointer-to-pointer", "$x", LOCAL, "$T *$p = &$x;", "$T **$q = &$p;",
            "`(**$q)`;"),
    changes("reference", "$x", LOCAL, "auto &$r = $x;", "`$r`;"),
    changes("behind-reference", "$r", LOCAL, "$T const &$r = $x;", "`$x`;"),
    changes("field", "$s.value", "header: struct $Config { int id; $T value; };",
            "$Config $s{1, $v};", "$Config &$r = $s;", "`$r.value`;"),
    changes("reference-field", "$x", "header: struct $View { $T &value; };",
            LOCAL, "$View $s{$x};", "`$s.value`;"),
    changes("pointer-field", "$x", "header: struct $View { $T *value; };",
            LOCAL, "$View $s;", "$s.value = &$x;", "`(*$s.value)`;"),
    changes("member-pointer", "$s.value", "header: struct $Config { $T value; };",
            "$Config $s{$v};", "auto $field = &$Config::value;", "`($s.*$field)`;"),
    changes("getter", "$s.value",
            "header: struct $Store { $T value; $T &edit() { return value; } };",
            "$Store $s{$v};", "`$s.edit()`;"),
    changes("destructor", "$x",
            "header: struct $Restore {",
            "header:   $T &target;",
            "header:   $T saved;",
            "header:   ~$Restore() { target = saved; }",
            "header: };",
            LOCAL, "{ $Restore restore{$x, $other}; }"),
    changes("global", "$x", "header: extern $T *$current;",
            "header: void $update($T given);", "apart: $T *$current;",
            "apart: void $update($T given) { *$current = given; }",
            LOCAL, "$current = &$x;", "$update($other);"),
    changes("pair", "$p.second", "std::pair<int, $T> $p{0, $v};", "`$p.second`;"),
    changes("tuple", "std::get<0>($t)", "std::tuple<$T, int> $t{$v, 0};",
            "`std::get<0>($t)`;"),
    changes("structured-binding", "$p.second", "std::pair<int, $T> $p{0, $v};",
            "auto &[$id, $bound] = $p;", "`$bound`;"),
    changes("tie", "$x", LOCAL, "auto $t = std::tie($x);", "`std::get<0>($t)`;"),
    changes("swap", "$x", LOCAL, "$T $y = $other;", "std::swap($x, $y);"),
    changes("shared_ptr", "(*$p)", "auto $p = std::make_shared<$T>($v);",
            "auto $q = $p;", "`(*$q)`;"),
    changes("unique_ptr", "(*$p)", "auto $p = std::make_unique<$T>($v);",
            "$T *$raw = $p.get();", "`(*$raw)`;"),
    changes("optional", "(*$o)", "auto $o = std::make_optional<$T>($v);",
            "auto &$r = $o.value();", "`$r`;"),
    changes("iterator", "$all[0]", "std::vector<$T> $all{$v};",
            "auto $it = $all.begin();", "`(*$it)`;"),
    changes("data", "$all.front()", "std::vector<$T> $all{$v};",
            "`$all.data()[0]`;", takes_bool=False),
    changes("algorithm", "$all[0]", "std::vector<$T> $all{$v, $other};",
            "std::reverse($all.begin(), $all.end());"),
    changes("vector-of-pointers", "$x", LOCAL, "std::vector<$T *> $all{&$x};",
            "`(*$all[0])`;"),
    changes("map", '$table["main"]', "std::map<std::string, $T> $table;",
            '$table["main"] = $v;', "for (auto &entry : $table)", "  `entry.second`;"),
    changes("lambda", "$x", LOCAL, "auto $f = [&] { `$x`; };", "$f();"),
    changes("behind-lambda", "$f()", LOCAL, "auto $f = [&] { return $x; };", "`$x`;"),
    changes("lambda-parameter", "$x", LOCAL,
            "auto $f = [&](auto &target) { `target`; };", "$f($x);"),
    changes("function", "$x", LOCAL, "std::function<void()> $f = [&] { `$x`; };",
            "$f();"),
    changes("callback", "$x", "header: void $call(const std::function<void()> &f);",
            "apart: void $call(const std::function<void()> &f) { f(); }",
            LOCAL, "$call([&] { `$x`; });"),
    changes("ref", "$x", LOCAL, "auto $r = std::ref($x);", "`$r.get()`;"),
    changes("bind", "$x",
            "static: static void $set($T &target, $T given) { target = given; }",
            LOCAL, "$T $y = $other;", "auto $f = std::bind($set, std::ref($x), $y);",
            "$f();"),
    changes("conditional", "$x", LOCAL, "$T $y = $x;", "bool $left = true;",
            "`($left ? $x : $y)`;"),
    changes("returned-reference", "$x",
            "static: static $T &$same($T &given) { return given; }",
            LOCAL, "`$same($x)`;"),
    changes("other-file", "$x", "header: void $set($T *target, $T given);",
            "apart: void $set($T *target, $T given) { *target = given; }",
            LOCAL, "$set(&$x, $other);"),
    changes("const_cast", "$x", "header: void $set($T const &target, $T given);",
            "apart: void $set($T const &target, $T given) {",
            "apart:   const_cast<$T &>(target) = given;",
            "apart: }",
            LOCAL, "$set($x, $other);"),
    changes("void-pointer", "$x", LOCAL, "void *$context = &$x;",
            "`(*static_cast<$T *>($context))`;"),
    changes("virtual", "$x",
            "header: struct $Stage {",
            "header:   virtual ~$Stage() = default;",
            "header:   virtual void edit($T &, $T) {}",
            "header: };",
            "header: struct $Editor : $Stage {",
            "header:   void edit($T &target, $T given) override;",
            "header: };",
            "apart: void $Editor::edit($T &target, $T given) { target = given; }",
            LOCAL, "std::unique_ptr<$Stage> $stage(new $Editor);",
            "$stage->edit($x, $other);"),
    changes("range-loop", "$all[0]", "std::vector<$T> $all{$v};",
            "for (auto &&each : $all)", "  `each`;"),
    changes("later-turn", "$y", LOCAL, "$T $y = $x;", "$T &$r = $x;",
            "for (int i = 0; i < 2; ++i) {", "  $y = $x;", "  $r = $other;", "}"),
    changes("handler", "$x", LOCAL, "$T &$r = $x;", "try {",
            '  throw std::runtime_error("retry");',
            "} catch (const std::runtime_error &) {", "  `$r`;", "}"),
    changes("before-throw", "$x",
            "static: static void $fail($T &target, $T given) {",
            "static:   target = given;",
            'static:   throw std::runtime_error("late");',
            "static: }",
            LOCAL, "try {", "  $fail($x, $other);",
            "} catch (const std::runtime_error &) {", "}"),
]

PLACES = [
    place("in-static-helper", "given",
          "static: static void $use($owner, $T given, std::string &seen) {",
          "static:   $body", "static: }", "$use(m, $v, seen);"),
    place("in-other-file", "given",
          "header: std::string $use($owner, $T const &given);",
          "apart: std::string $use($owner, $T const &given) {",
          "apart:   std::string seen;", "apart:   $body", "apart:   return seen;",
          "apart: }", "seen = $use(m, $v);", is_public=True),
    place("in-method", "kept_",
          "header: class $Session {",
          "header: public:",
          "header:   explicit $Session($T given) : kept_(given) {}",
          "header:   std::string use($owner);",
          "header: private:",
          "header:   $T kept_;",
          "header: };",
          "apart: std::string $Session::use($owner) {",
          "apart:   std::string seen;", "apart:   $body", "apart:   return seen;",
          "apart: }", "$Session $session($v);", "seen = $session.use(m);",
          is_public=True),
    place("in-override", "given",
          "header: struct $Task {",
          "header:   virtual ~$Task() = default;",
          "header:   virtual std::string use($owner, $T given) = 0;",
          "header: };",
          "static: struct $Job : $Task {",
          "static:   std::string use($owner, $T given) override {",
          "static:     std::string seen;", "static:     $body",
          "static:     return seen;", "static:   }", "static: };",
          "std::unique_ptr<$Task> $task(new $Job);", "seen = $task->use(m, $v);",
          is_public=True),
    place("in-lambda", "given", "auto $use = [&]($T given) {", "  $body", "};",
          "$use($v);"),
    place("in-function", "$x", LOCAL, "std::function<void()> $use = [&] {",
          "  $body", "};", "$use();"),
    place("in-loop", "$x", LOCAL, "for (int i = 0; i < 2; ++i) {", "  $body", "}"),
    place("in-try-rethrown", "$x", LOCAL, "try {", "  $body",
          "} catch (const std::exception &) {", '  seen = "failed";', "  throw;", "}"),
    place("in-try-recovered", "$x", LOCAL, "try {", "  $body",
          "} catch (const std::exception &) {", '  seen = "default";', "}",
          recovers=True),
]
# fmt: on
