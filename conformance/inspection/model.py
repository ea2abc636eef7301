"""What `inspect` and `repair` find. The terminal and the page show the same document that `--json` prints."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from reference.mortie.hive.windows import render_time
from reference.requirement import Level, Rejected, Unsupported

INSPECT_VERSION = 1

Document = dict[str, Any]


class Span(NamedTuple):
    """A part of the world has data from `start` up to `end`, in Unix milliseconds."""

    region: tuple[float, float]
    """The longitude and latitude of its centre."""
    start: int
    end: int


@dataclass
class Picture:
    """One map, and one plot against time."""

    title: str
    noun: str
    """What `spans` counts."""
    features: Callable[[int | None], Iterable[Document]]
    """GeoJSON features, made coarser or cut short to at most about so many."""
    shade: str = ""
    """The property that says how much data a feature has."""
    spans: Counter[Span] = field(default_factory=Counter)


@dataclass
class Findings:
    """What got in the way. Only what had to be read is looked at."""

    faults: list[Document] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def add(self, place: str, fault: Rejected) -> None:
        if fault.requirement.level is Level.MUST:
            found = {"requirement": fault.requirement.id, "place": place, "message": fault.message}
            values = {"offset": fault.offset, "expected": fault.expected, "actual": fault.actual}
            self.faults.append(found | {k: _short(v) for k, v in values.items() if v is not None})

    def reporter(self, place: str) -> Callable[[Rejected], None]:
        return lambda fault: self.add(place, fault)

    @contextmanager
    def past(self, place: str) -> Iterator[None]:
        """Record a refusal, and go on after the block."""
        try:
            yield
        except Unsupported:
            raise
        except Rejected as fault:
            self.add(place, fault)


@dataclass
class Inspection(Findings):
    facts: Document = field(default_factory=dict)
    pictures: list[Picture] = field(default_factory=list)
    subject: str = "dataset"
    kind: str = ""
    location: str = ""

    @property
    def document(self) -> Document:
        head = {"inspect_version": INSPECT_VERSION, "kind": self.kind, "location": self.location}
        return head | {self.subject: self.facts, "faults": self.faults, "notes": self.notes}


@dataclass
class Repair(Findings):
    files: dict[str, bytes] = field(default_factory=dict)
    changes: dict[str, list[str]] = field(default_factory=dict)
    """For each of `files`, how it differs from the dataset's own."""
    dropped: list[Document] = field(default_factory=list)
    unreferenced: list[Document] = field(default_factory=list)


def feature(geometry: Document, properties: Document) -> Document:
    return {"type": "Feature", "geometry": geometry, "properties": properties}


def iso(unix_ms: int) -> str:
    seconds, rest = divmod(unix_ms, 1000)
    return render_time(seconds).removesuffix("+00:00") + (f".{rest:03}Z" if rest else "Z")


def period(start: int, end: int) -> Document:
    return {"start": iso(start), "end": iso(end)}


def stated(document: Document) -> Document:
    """Leave out what the data does not state."""
    return {key: value for key, value in document.items() if value not in (None, "", [], {})}


def _short(value: object) -> object:
    if isinstance(value, int) and abs(value) < 1 << 53:
        return value
    return (value.hex(" ") if isinstance(value, bytes) else str(value))[:200]
