"""Writes the C++ that takes a value through a random nest of wrappers."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from random import Random

from wrappers import BOXES, CHANGERS, KEEPERS, PLACES, Box, Place, Wrapper

SECTIONS = ("header", "static", "apart")


@dataclass(frozen=True)
class Value:
    type: str
    text: str  # To be evaluated once.
    # Each gives an expression with no effects: this value, and the second one.
    same: Callable[[], str]
    other: Callable[[], str]
    edit: str = ""  # Follows a variable, and makes the second value in place.


class Nest:
    """The text of one site, in its three files, and the wrappers that it got."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.lines: dict[str, list[str]] = {name: [] for name in (*SECTIONS, "body")}
        self.used: list[Wrapper] = []
        self.spelling = ""
        self.names = 0

    def emit(self, text: str) -> None:
        for line in text.splitlines():
            section, _, rest = line.partition(": ")
            if section in SECTIONS:
                self.lines[section].append(rest)
            else:
                self.lines["body"].append(line)

    def filler(self, value: Value, **given: str) -> Callable[[str], str]:
        """Fills in templates that share their fresh names."""
        self.names += 1
        suffix = self.names
        given = {"T": value.type, "v": value.text} | given

        def word(match: re.Match) -> str:
            if match[1] == "other":
                return value.other()
            return given.get(match[1], f"{match[1]}{suffix}")

        def fill(template: str) -> str:
            template = re.sub("`(.*?)`", lambda match: match[1] + change, template)
            return re.sub(r"\$([A-Za-z]+)", word, template)

        change = value.edit if value.edit and self.rng.random() < 0.6 else " = $other"
        return fill

    def local(self, kind: str, text: str) -> str:
        self.names += 1
        self.emit(f"{kind} v{self.names} = {text};")
        return f"v{self.names}"

    def lazily(self, kind: str, text: str) -> Callable[[], str]:
        """A variable that is declared only if a wrapper asks for it."""
        return cache(lambda: self.local(kind, text))

    def choose(self, depth: int) -> list[Wrapper]:
        chosen = [
            self.rng.choice(BOXES if self.rng.random() < 0.35 else KEEPERS)
            for _ in range(depth)
        ]
        for odds in (0.4, 0.05):
            if chosen and self.rng.random() < odds:
                chosen[self.rng.randrange(depth)] = self.rng.choice(CHANGERS)
        return chosen

    def carry(self, value: Value, wrappers: list[Wrapper]) -> Value:
        while wrappers:
            wrapper, *wrappers = wrappers
            while value.type == "bool" and not wrapper.takes_bool:
                wrapper = self.rng.choice(CHANGERS)
            self.note(wrapper)
            if isinstance(wrapper, Box):
                inside = self.rng.randint(0, len(wrappers))
                value = self.in_box(value, wrapper, wrappers[:inside])
                wrappers = wrappers[inside:]
            else:
                fill = self.filler(value)
                self.emit(fill(wrapper.text))
                value = replace(value, text=fill(wrapper.result))
                value = swapped(value) if wrapper.changes else value
        return value

    def in_box(self, value: Value, box: Box, inside: list[Wrapper]) -> Value:
        fill = self.filler(value)
        self.emit(fill(box.declaration))
        kind = fill(box.type)

        def pack(text: str) -> str:
            fill = self.filler(value, v=text, B=kind)
            self.emit(fill(box.text))
            return fill(box.make)

        packed = Value(
            kind,
            pack(value.text),
            cache(lambda: pack(value.same())),
            cache(lambda: pack(value.other())),
        )
        before = self.changes()
        self.spelling += "(" * bool(inside)
        held = self.local(kind, self.carry(packed, inside).text)
        self.spelling += ")" * bool(inside)
        result = replace(value, text=self.filler(value, v=held)(box.result))
        for _ in range(self.changes() - before):
            result = swapped(result)
        return result

    def note(self, wrapper: Wrapper) -> None:
        self.used.append(wrapper)
        self.spelling += " > " * (self.spelling[-1:] not in "(") + wrapper.name

    def changes(self) -> int:
        return sum(wrapper.changes for wrapper in self.used)

    def recovers(self) -> bool:
        return any(isinstance(each, Place) and each.recovers for each in self.used)

    def deliver(self, value: Value, owner: str, use: str) -> None:
        """Wraps `value`, and writes `use`, in which `@` stands for what comes out."""
        depth = self.rng.choices(range(4), [1, 3, 3, 2])[0]
        is_elsewhere = depth > 0 and self.rng.random() < 0.3
        is_flag = value.type == "bool"
        value = self.carry(value, self.choose(depth - is_elsewhere))
        if not is_elsewhere:
            self.emit(use.replace("@", value.text))
            return
        # A branch that only an unseen caller takes is rightly an error, yet runs.
        place = self.rng.choice([p for p in PLACES if not (is_flag and p.is_public)])
        self.note(place)
        fill = self.filler(value, owner=owner, body="$body")
        body = use.replace("@", fill(place.result)).splitlines()
        for line in fill(place.text).splitlines():
            for statement in body if "$body" in line else [""]:
                self.emit(line.replace("$body", statement))


def swapped(value: Value) -> Value:
    return Value(value.type, value.text, value.other, value.same)
