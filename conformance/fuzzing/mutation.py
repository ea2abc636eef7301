"""Small random changes to bytes, integers, text, lists, records and JSON, aimed at the edges."""

import dataclasses
import json
import string
from collections.abc import Callable, Sequence
from random import Random
from typing import Any, TypeVar

from reference.jsontext import NotJson, parse_json
from reference.limits import OverLimit

T = TypeVar("T")

_EDGES = sorted(
    {(1 << bits) + step for bits in (0, 1, 5, 7, 8, 15, 16, 31, 32, 53, 60, 63, 64) for step in (-1, 0)}
)
_ODD_TEXT = ["", "..", "../", "\x1b[", *" \n\0/\\-._09é\u0661\ud800"]
_ODD_NUMBERS = (0, -1, 1.0, 0.5, 1e308, -1e308, 5e-324, 10**30, 10**350)
_ODD_JSON: list[Any] = [None, True, False, "", "0", [], {}, [[]], *_ODD_NUMBERS]


class Mutator:
    """The source of every choice. `havoc` replaces our own byte changes, say by libFuzzer's guided ones."""

    def __init__(self, seed: int, havoc: Callable[[bytes], bytes] | None = None) -> None:
        self.random = Random(seed)
        self.havoc = havoc or self._havoc

    def one_in(self, odds: int) -> bool:
        return self.random.randrange(odds) == 0

    def overwrite(self, data: bytes) -> bytes:
        """Change one little-endian field of a plausible width, and keep the length."""
        width = self.random.choice((1, 1, 2, 4, 4, 8))
        if len(data) < width:
            return data
        start = width * self.random.randrange(len(data) // width)
        value = self.integer(int.from_bytes(data[start : start + width], "little")) % (1 << 8 * width)
        return data[:start] + value.to_bytes(width, "little") + data[start + width :]

    def integer(self, value: int) -> int:
        edge, bit = self.random.choice(_EDGES), 1 << self.random.randrange(64)
        step = self.random.choice((-8, -2, -1, 1, 2, 8))
        return self.random.choice(
            (value + step, value + step, value * 2, value // 2, value ^ bit, edge, -edge)
        )

    def text(self, value: str) -> str:
        letters = [index for index, each in enumerate(value) if each.isalpha()]
        if letters and self.one_in(8):
            at = self.random.choice(letters)
            return value[:at] + value[at].swapcase() + value[at + 1 :]
        # Signs, marks and suffixes lie at the ends.
        ends = (0, max(len(value) - 1, 0), len(value))
        start = self.random.choice(ends) if self.one_in(3) else self.random.randint(0, len(value))
        end = start + self.random.randrange(3)
        pieces = string.printable if self.one_in(4) else [*_ODD_TEXT, *value, value[start:]]
        piece = self.random.choice(pieces)
        return value[:start] + piece + value[end:]

    def line(self, data: bytes) -> bytes:
        """Change the text in `data`, or its bytes."""
        return self.havoc(data) if self.one_in(2) else bytes_of(self.text(text_of(data)))

    def items(self, values: Sequence[T], change: Callable[[T], T]) -> list[T]:
        """Change, drop, repeat or move one item."""
        changed = list(values)
        if changed:
            index, other = self.random.randrange(len(changed)), self.random.randrange(len(changed))
            match self.random.randrange(8):
                case 0:
                    del changed[index]
                case 1:
                    changed.insert(other, changed[index])
                case 2:
                    changed.insert(other, changed.pop(index))
                case _:
                    changed[index] = change(changed[index])
        return changed

    def record(self, value: T) -> T:
        """Change one field of a dataclass of integers and Nones."""
        fields: Any = value
        name = self.random.choice(dataclasses.fields(fields)).name
        changed: T = dataclasses.replace(fields, **{name: self.integer(getattr(value, name) or 0)})
        return changed

    def json(self, value: Any, extras: Sequence[tuple[str, Any]] = ()) -> Any:
        """Return a copy with one change. `extras` are members worth adding to an object."""
        if self.one_in(12):
            return self.random.choice(_ODD_JSON)
        if isinstance(value, dict):
            return self._members(value, extras)
        if isinstance(value, list) and value:
            return self.items(value, lambda item: self.json(item, extras))
        if isinstance(value, bool):
            return not value
        if isinstance(value, int):
            return self.random.choice((self.integer(value), self.integer(value), str(value), [value]))
        if isinstance(value, float):
            return self.random.choice((-value, value / 2, value + 1, 0.0, 1e308, 5e-324))
        return self.text(value) if isinstance(value, str) else self.random.choice(_ODD_JSON)

    def json_text(self, data: bytes, extras: Sequence[tuple[str, Any]] = ()) -> bytes:
        """Change the document in `data`, and now and then its bytes."""
        try:
            document = parse_json(data)
        except (NotJson, OverLimit):
            return self.havoc(data)
        return self.havoc(data) if self.one_in(8) else compact(self.json(document, extras))

    def _members(self, value: dict[str, Any], extras: Sequence[tuple[str, Any]]) -> dict[str, Any]:
        if not value or self.one_in(8):
            return {**value, **dict([self.random.choice([*extras, ("unknown", 1)])])}
        # Larger members are chosen more often, so that deep values are not starved.
        weights = [1 + len(member) if isinstance(member, dict | list) else 1 for member in value.values()]
        (key,) = self.random.choices(list(value), weights)
        if self.one_in(8):
            return {name: member for name, member in value.items() if name != key}
        return {**value, key: self.json(value[key], extras)}

    def _havoc(self, data: bytes) -> bytes:
        start = self.random.randint(0, len(data))
        end = start + self.random.randint(1, 8)
        match self.random.randrange(6):
            case 0:
                return data[:start]
            case 1:
                return data[:start] + data[end:]
            case 2:
                return data[:start] + self.random.randbytes(end - start) + data[start:]
            case 3:
                return data[:end] + data[start:]
        return self.overwrite(data)


def compact(document: Any) -> bytes:
    return json.dumps(document, separators=(",", ":")).encode()


def text_of(data: bytes) -> str:
    """Any bytes are text here, as they are in a file's name."""
    return data.decode(errors="surrogateescape")


def bytes_of(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
