"""Collects findings with exact counts in bounded memory. Merging in any order gives the same result."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import StrEnum
from typing import Any

from reference.requirement import Level, Rejected, Requirement
from reference.units import Unit

MAX_SAMPLES = 10
MAX_PICTURES = 400
MAX_LISTED = 1000
MAX_TEXT = 600
MAX_PINNED = 80
_BYTE_RANGE = re.compile(r", bytes (\d+) to \d+,")


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


SEVERITY_OF = {Level.MUST: Severity.ERROR, Level.SHOULD: Severity.WARNING, Level.MAY: Severity.NOTE}


def as_text(value: object) -> str:
    if value is None:
        return ""
    if isinstance(value, bytes):
        return value.hex(" ")
    if not isinstance(value, str):
        value = json.dumps(value, default=str, ensure_ascii=False, skipkeys=True)
    # Many JSON parsers refuse a lone surrogate, even as an escape.
    return value.encode(errors="backslashreplace").decode()


def shown(value: object) -> str:
    """Any value as text of bounded length."""
    text = as_text(value[: MAX_TEXT + 1] if isinstance(value, str | bytes) else value)
    return text if len(text) <= MAX_TEXT else text[: MAX_TEXT - 3] + "..."


def pinned(value: object) -> str:
    """Any value as short text that changes whenever the value does. Baselines store it."""
    text = as_text(value)
    if len(text) <= MAX_PINNED:
        return text
    return f"{text[: MAX_PINNED - 20]}... #{hashlib.blake2b(text.encode(), digest_size=6).hexdigest()}"


def pinned_place(place: str) -> str:
    """A baseline knows a range of bytes by its first."""
    return _BYTE_RANGE.sub(r", byte \1,", place, count=1)


@dataclass(frozen=True)
class Sample:
    """One place where a requirement is broken."""

    place: str
    """A case id, or an object's key with a tile address or byte offset. Never an absolute path or a URL."""
    message: str
    _: KW_ONLY
    expected: object = None
    actual: object = None
    unit: Unit | None = None
    input: object = None
    repeat: str = ""
    """A command that shows it again; by default the command that made the report."""
    how: str | None = None
    """What a baseline pins besides the place; by default `actual`."""
    size: float = 0
    """The largest come first."""
    stderr: str = ""
    """The end of what the target logged during the case."""
    kept: str = ""
    """The folder in which `--keep` put the case's files."""
    shrunk: bool = False
    """A generated case that was made as small as it would go. It comes before all others."""
    tiles: int = 1
    """How many tiles share the blob at this place."""
    profile: str = ""
    case: str = ""
    """The case's id, which is `place` without an entry point."""
    entry_points: Sequence[str] = ()
    """Those through which the case has failed so far, this one last."""
    picture: Mapping[str, Any] = field(default_factory=dict)
    """What a report can draw, as finite JSON values. Any of:

    - `lat` and `lon` in degrees, with `miss_rad` if the answer missed by a distance;
    - `bbox`: west, south, east and north of a tile or leaf, with a leaf's decimal id as `cell`;
    - `layout` ("morton" or "toc"), with `expected_word` and `actual_word` as decimal strings;
    - `bytes` in hex, with the offsets `bytes_start` of the first and `bytes_fault` of the faulty one.
    """


def sample_form(sample: Sample) -> dict[str, Any]:
    """As the JSON report holds it."""
    expected, actual, unit = shown(sample.expected), shown(sample.actual), sample.unit
    optional = {
        "with_units": unit and [unit.written(expected), unit.written(actual)],
        "labels": unit and unit.labels != Unit.labels and list(unit.labels),
        "tiles": sample.tiles > 1 and sample.tiles,
        "stderr": as_text(sample.stderr)[-MAX_TEXT:],
        "kept": as_text(sample.kept),
        "profile": sample.profile,
        "case": shown(sample.case),
        "entry_points": list(map(shown, sample.entry_points)),
    }
    return {
        "place": shown(sample.place),
        "message": shown(sample.message),
        "input": shown(sample.input),
        "expected": expected,
        "actual": actual,
        "repeat": sample.repeat,
        "size": sample.size,
        "shrunk": sample.shrunk,
        "picture": dict(sample.picture),
        **{key: text for key, text in optional.items() if text},
    }


@dataclass
class Tally:
    """All breaches of one requirement at one severity."""

    count: int = 0
    digest: int = 0
    """The sum of a hash of each breach's place and manner, so it pins them all in any order."""
    samples: list[dict[str, Any]] = field(default_factory=list)
    listed: list[tuple[str, str]] = field(default_factory=list)
    """Place and manner of the first breaches, by place."""
    pictures: list[tuple[int, dict[str, Any]]] = field(default_factory=list)
    """Positions and boxes, thinned evenly by keeping the smallest hashes."""
    cases: Counter[str] = field(default_factory=Counter)
    """Distinct cases, by profile."""
    entry_points: Counter[str] = field(default_factory=Counter)

    def add(self, sample: Sample, count: int) -> None:
        place = shown(sample.place)
        how = pinned(sample.actual if sample.how is None else sample.how)
        if count > 1:
            how = f"{how} ({count} times)".lstrip()
        breach = f"{pinned_place(place)}\0{how}".encode()
        fingerprint = int.from_bytes(hashlib.blake2b(breach, digest_size=16).digest())
        self.count += count
        if sample.entry_points:
            self.cases[sample.profile] += len(sample.entry_points) == 1
            self.entry_points[shown(sample.entry_points[-1])] += 1
        self.digest = (self.digest + fingerprint) % (1 << 128)
        self.listed.append((place, how))
        self.samples.append(sample_form(sample))
        if "lat" in sample.picture or "bbox" in sample.picture:
            drawn = ("lat", "lon", "miss_rad", "bbox", "cell")
            self.pictures.append((fingerprint, {k: sample.picture[k] for k in drawn if k in sample.picture}))
        self._trim_if_large()

    def merge(self, other: "Tally") -> None:
        self.count += other.count
        self.cases.update(other.cases)
        self.entry_points.update(other.entry_points)
        self.digest = (self.digest + other.digest) % (1 << 128)
        self.samples += other.samples
        self.listed += other.listed
        self.pictures += other.pictures
        self._trim_if_large()

    def trim(self) -> None:
        self.samples.sort(
            key=lambda each: (not each["shrunk"], -each["size"], each["place"], each["message"])
        )
        if self.cases:
            self.samples = _distinct(self.samples)
        self.listed.sort(key=lambda pair: (pinned_place(pair[0]), pair[1]))
        self.pictures.sort(key=lambda picture: picture[0])
        del self.samples[MAX_SAMPLES:], self.listed[MAX_LISTED:], self.pictures[MAX_PICTURES:]

    def _trim_if_large(self) -> None:
        if len(self.samples) > MAX_LISTED:
            self.trim()


def _distinct(samples: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Keep the first sample of each case, with all its entry points, and some case of each profile."""
    by_case: dict[str, dict[str, Any]] = {}
    for sample in samples:
        first = by_case.setdefault(sample.get("case", sample["place"]), sample)
        if "entry_points" in sample:
            first["entry_points"] = sorted({*first.get("entry_points", ()), *sample["entry_points"]})
    leading = {sample.get("profile"): case for case, sample in reversed(by_case.items())}.values()
    kept = sorted(by_case, key=lambda case: case not in leading)[:MAX_SAMPLES]
    return [sample for case, sample in by_case.items() if case in kept]


@dataclass
class Findings:
    """What a run, a validation or one unit of either has found so far."""

    tallies: dict[tuple[str, Severity], Tally] = field(default_factory=dict)
    checked: Counter[str] = field(default_factory=Counter)
    """How many cases or things were checked, by requirement id."""
    skipped: Counter[str] = field(default_factory=Counter)
    """What was not checked and why, with how often."""
    tiles: Counter[tuple[str, Severity]] = field(default_factory=Counter)
    """How many tiles each finding affects."""

    def add(
        self, requirement: Requirement, sample: Sample, severity: Severity | None = None, count: int = 1
    ) -> None:
        """Record a breach. `count` lets one sample stand for many, such as the rows of a tile."""
        key = (requirement.id, severity or SEVERITY_OF[requirement.level])
        self.tallies.setdefault(key, Tally()).add(sample, count)

    def add_refusal(self, place: str, refusal: Rejected, picture: Mapping[str, Any] | None = None) -> None:
        if refusal.offset is not None:
            place = f"{place}, byte {refusal.offset}"
        sample = Sample(
            place,
            refusal.message,
            expected=refusal.expected,
            actual=refusal.actual,
            unit=refusal.unit,
            picture=picture or {},
        )
        self.add(refusal.requirement, sample)

    def affect(self, requirement: Requirement, tiles: int, severity: Severity | None = None) -> None:
        """Count tiles that a breach affects. The caller sees to it that none is counted twice."""
        self.tiles[requirement.id, severity or SEVERITY_OF[requirement.level]] += tiles

    def check(self, *requirements: Requirement, count: int = 1) -> None:
        """Record that these were really checked, so that a report can tell a pass from silence."""
        for requirement in requirements:
            self.checked[requirement.id] += count

    def skip(self, what_and_why: str, count: int = 1) -> None:
        """Record a check that did not run. Name its kind, not its place: equal texts are counted together."""
        self.skipped[what_and_why] += count

    def merge(self, other: "Findings") -> None:
        for key, tally in other.tallies.items():
            self.tallies.setdefault(key, Tally()).merge(tally)
        self.tiles.update(other.tiles)
        self.checked.update(other.checked)
        self.skipped.update(other.skipped)

    def broken(self, severity: Severity = Severity.ERROR) -> set[str]:
        """The ids of the requirements with findings of this severity."""
        return {requirement for requirement, found in self.tallies if found is severity}
