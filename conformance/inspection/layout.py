"""Turns a document into labelled lines and tables, for the terminal and the page alike."""

from collections import defaultdict
from collections.abc import Iterator
from textwrap import wrap
from typing import Any, NamedTuple

from rich.filesize import decimal

from conformance.inspection.model import Document
from conformance.text import counted, printable

_SECTIONS = ("products", "layers", "zarrs", "readings")
"""Each item of these lists has a heading of its own, which is its `name`."""
_UNGROUPED = ("offset", "variant")
"""Numbers that people copy."""
_UNITS = (("d", 86_400_000), ("h", 3_600_000), ("min", 60_000), ("s", 1000))
_LONGEST_CELL = 70


class Table(NamedTuple):
    title: str
    columns: list[tuple[str, bool]]
    """Each name, and whether the column holds numbers."""
    rows: list[list[str]]
    left_out: int


class Section(NamedTuple):
    title: str
    lines: list[tuple[str, str]]
    tables: list[Table]


def sections(document: Document, most_rows: int | None, title: str = "") -> Iterator[Section]:
    """Without `most_rows`, nothing is cut short."""
    lists = {k: v for k, v in document.items() if v and isinstance(v, list) and isinstance(v[0], dict)}
    plain = {k: v for k, v in document.items() if k not in lists and v != [] and not (title and k == "name")}
    yield Section(
        printable(title),
        [
            (_label(key), _cut(text_of(key, value), most_rows and 3 * _LONGEST_CELL))
            for key, value in plain.items()
        ],
        [table(key, rows, most_rows) for key, rows in lists.items() if key not in _SECTIONS],
    )
    for key in filter(lists.__contains__, _SECTIONS):
        for item in lists[key]:
            yield from sections(item, most_rows, item["name"] or "(no name)")


def table(title: str, rows: list[Document], most_rows: int | None) -> Table:
    if title == "columns" and most_rows:
        rows = _by_type(rows)
    shown = rows[:most_rows]
    keys = dict.fromkeys(key for row in shown for key in row)
    return Table(
        _label(title),
        [(_label(key), any(type(row.get(key)) in (int, float) for row in shown)) for key in keys],
        [[_cut(text_of(k, row.get(k)), most_rows and _LONGEST_CELL) for k in keys] for row in shown],
        len(rows) - len(shown),
    )


def _by_type(columns: list[Document]) -> list[Document]:
    names = defaultdict(list)
    for column in columns:
        for kind in column["type"].split(" or "):
            names[kind].append(column["name"])
    wrapped = ((kind, wrap(", ".join(each), _LONGEST_CELL) or [""]) for kind, each in names.items())
    return [{"type": kind, "names": line} for kind, lines in wrapped for line in lines]


def text_of(key: str, value: Any) -> str:
    if key == "properties" and isinstance(value, dict):
        return printable(", ".join(f"{name}={each!r}" for name, each in value.items()))
    match value:
        case None:
            return "-"
        case bool():
            return "yes" if value else "no"
        case int() if key.endswith("_ms"):
            return _duration(value)
        case int() if key == "total_bytes" and value >= 1000:
            return f"{value:,} ({decimal(value)})"
        case int():
            return str(value) if key.endswith(_UNGROUPED) else f"{value:,}"
        case float():
            return f"{value:.10g}"
        case {"start": start, "end": end} if len(value) == 2:
            return printable(f"{start} to {end}")
        case {"type": "Point", "coordinates": position}:
            return f"Point {text_of('', position)}"
        case {"type": str(kind), "coordinates": list(nested)}:
            while nested and isinstance(nested[0], list) and nested[0] and isinstance(nested[0][0], list):
                nested = [each for part in nested if isinstance(part, list) for each in part]
            return printable(f"{kind} of {counted(len(nested), 'point')}")
        case dict():
            return ", ".join(f"{_label(name)} {text_of(name, each)}" for name, each in value.items())
        case list() | tuple():
            return ", ".join(text_of(key, each) for each in value)
    return printable(str(value))


def fault_lines(fault: Document) -> list[tuple[str, str]]:
    return [
        (key, text_of(key, value)) for key, value in fault.items() if key not in ("requirement", "message")
    ]


def _label(key: str) -> str:
    return printable(key.removesuffix("_ms").replace("_", " "))


def _cut(text: str, longest: int | None) -> str:
    return text if not longest or len(text) <= longest else text[: longest - 3] + "..."


def _duration(ms: int) -> str:
    name, size = next(((name, size) for name, size in _UNITS if ms >= size), ("ms", 1))
    return f"{ms // size:,} {name}" if ms % size == 0 else f"{ms / size:,.1f} {name}"
