"""morton_hive.json (§6.1) and its temporal block (§6.3)."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import pairwise

from reference.mortie.hive.documents import Document, is_integer, object_at
from reference.mortie.hive.paths import check_grouping
from reference.mortie.hive.windows import (
    ALL,
    EXPLICIT,
    NONE,
    QUARTERLY,
    SCHEDULES,
    Window,
    calendar_window,
    check_explicit_label,
    parse_time,
    render_time,
)
from reference.mortie.layout import MAX_ORDER
from reference.mortie.requirements import hive as rules
from reference.requirement import Rejected, Unsupported

MANIFEST_NAME = "morton_hive.json"
SPECS = {1: "morton-hive/1", 2: "morton-hive/2", 3: "morton-hive/3"}

_LATER_SPEC = re.compile(r"morton-hive/[1-9][0-9]*")
_TEMPORAL_TOKENS = {
    "scale": ("utc", "gps", "tai"),
    "units": ("seconds", "days"),
    "calendar": ("proleptic_gregorian",),
    "append_policy": ("new-window", "re-template"),
}
_TEMPORAL_KEYS = ("time_field", "epoch", *_TEMPORAL_TOKENS)


@dataclass(frozen=True)
class Manifest:
    """What a reader needs of the manifest."""

    version: int
    shard_order: int
    cell_order: int
    grouping: int = 1
    schedule: str = NONE
    windows: Mapping[str, Window] = field(default_factory=dict)
    """By label, under an explicit schedule."""

    @property
    def windowed(self) -> bool:
        return self.schedule != NONE

    def window(self, label: str) -> Window:
        """Return the bounds of a label, or refuse one that this store cannot have."""
        if not self.windowed:
            raise Rejected(rules.NO_MIXING, f"the window {label!a:.80} is named, but the schedule is none")
        if self.schedule != EXPLICIT:
            return calendar_window(self.schedule, label)
        if check_explicit_label(label) not in self.windows:
            raise Rejected(rules.DECLARED_LABEL, f"the manifest declares no window {label}")
        return self.windows[label]


def parse_manifest(document: Document) -> Manifest:
    """Refuse what leaves a reader unable to go on. `manifest_faults` finds the rest."""
    version = _version(document.get("spec"))
    shard_order, cell_order = document.get("shard_order"), document.get("cell_order")
    if not (
        is_integer(shard_order) and is_integer(cell_order) and 0 <= shard_order <= cell_order <= MAX_ORDER
    ):
        found = {"shard_order": shard_order, "cell_order": cell_order}
        raise Rejected(
            rules.ORDERS,
            f"shard_order and cell_order are not integers, in order, from 0 to {MAX_ORDER}",
            actual=found,
        )
    grouping = check_grouping(document.get("path_grouping", 1))
    schedule = _schedule(version, document.get("temporal"))
    windows = _explicit_windows(version, document["temporal"].get("windows")) if schedule == EXPLICIT else {}
    return Manifest(version, shard_order, cell_order, grouping, schedule, windows)


def _version(spec: object) -> int:
    for version, known in SPECS.items():
        if spec == known:
            return version
    if isinstance(spec, str) and _LATER_SPEC.fullmatch(spec):
        raise Unsupported(
            rules.VERSION, f"{spec:.80} is a later version than this kit reads, which is /1 to /3"
        )
    raise Rejected(rules.VERSION, "spec names no version of the layout", list(SPECS.values()), spec)


def _schedule(version: int, temporal: object) -> str:
    if version == 1 or (version == 3 and temporal is None):
        return NONE
    if not isinstance(temporal, dict):
        raise Rejected(rules.TEMPORAL_BLOCK, "the manifest has no temporal object", actual=temporal)
    if temporal.get("schedule") is None:
        raise Rejected(rules.TEMPORAL_BLOCK, "the temporal block declares no schedule")
    if temporal["schedule"] not in SCHEDULES:
        raise Rejected(rules.SCHEDULE, "the schedule is unknown", list(SCHEDULES), temporal["schedule"])
    return str(temporal["schedule"])


def _explicit_windows(version: int, entries: object) -> dict[str, Window]:
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise Rejected(rules.EXPLICIT_WINDOWS, "temporal.windows is not a list of objects", actual=entries)
    windows = {}
    for entry in entries:
        label = check_explicit_label(entry.get("label"))
        start, end = parse_time(entry.get("start")), parse_time(entry.get("end"))
        if label == ALL and version == 3:
            raise Rejected(rules.RESERVED_ALL, "a window is labelled all, which is reserved")
        if label in windows:
            raise Rejected(rules.EXPLICIT_WINDOWS, f"the window {label} is declared twice")
        if start is None or end is None or start >= end:
            raise Rejected(rules.EXPLICIT_WINDOWS, f"{label} lacks a start and a later end", actual=entry)
        windows[label] = Window(start, end)
    return windows


def manifest_faults(document: Document, manifest: Manifest) -> Iterator[Rejected]:
    """Yield the breaches that a reader can get past."""
    if manifest.version == 1 and document.get("temporal") is not None:
        yield Rejected(rules.UNWINDOWED_V1, "a morton-hive/1 manifest has a temporal block")
    if manifest.windowed:
        yield from _temporal_faults(object_at(document, "temporal"))
    if manifest.schedule == QUARTERLY:
        yield Rejected(rules.QUARTERLY, "the schedule is quarterly, which is reserved")
    if ALL in manifest.windows:
        yield Rejected(rules.ALL_IN_V2, "a window is labelled all, which only older stores may do")
    for (earlier, first), (later, second) in pairwise(sorted(manifest.windows.items(), key=lambda w: w[1])):
        if second.start < first.end:
            yield Rejected(rules.WINDOWS_DISJOINT, f"the windows {earlier} and {later} overlap")


def _temporal_faults(temporal: Document) -> Iterator[Rejected]:
    declared = {key: temporal[key] for key in _TEMPORAL_KEYS if temporal.get(key) not in (None, "")}
    if absent := [key for key in _TEMPORAL_KEYS if key not in declared]:
        yield Rejected(rules.TEMPORAL_BLOCK, f"the temporal block lacks {', '.join(absent)}")
    for key, value in declared.items():
        if key in _TEMPORAL_TOKENS and value not in _TEMPORAL_TOKENS[key]:
            yield Rejected(rules.TEMPORAL_VALUES, f"temporal.{key} is unknown", _TEMPORAL_TOKENS[key], value)
        elif key == "epoch" and parse_time(value) is None:
            yield Rejected(rules.TEMPORAL_VALUES, "temporal.epoch is not an ISO 8601 time", actual=value)
        elif not isinstance(value, str):
            yield Rejected(rules.TEMPORAL_VALUES, f"temporal.{key} is not a name", actual=value)


def manifest_document(manifest: Manifest) -> Document:
    document: Document = {
        "spec": SPECS[manifest.version],
        "shard_order": manifest.shard_order,
        "cell_order": manifest.cell_order,
        "path_grouping": manifest.grouping,
        # The text does not ask for it, but moczarr fails without it.
        "dataset": {"short_name": None, "version": None},
    }
    if manifest.version > 1:
        document["temporal"] = {
            "schedule": manifest.schedule,
            "time_field": "time",
            "scale": "utc",
            "units": "seconds",
            "epoch": render_time(0),
            "calendar": "proleptic_gregorian",
            "append_policy": "re-template" if manifest.schedule == EXPLICIT else "new-window",
        }
    if manifest.schedule == EXPLICIT:
        document["temporal"]["windows"] = [
            {"label": label, "start": render_time(start), "end": render_time(end)}
            for label, (start, end) in manifest.windows.items()
        ]
    return document
