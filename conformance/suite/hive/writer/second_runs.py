"""Stores to write in two runs."""

from collections.abc import Iterator

from conformance.suite.engine.family import Draft, family
from conformance.suite.hive.writer.cases import PLAIN, WINDOWED, explicit
from conformance.suite.hive.writer.drafts import below, seen, writing
from conformance.suite.hive.writer.operations import WRITE_TWICE
from reference.mortie.hive.manifest import Manifest
from reference.mortie.requirements import hive

_LAYOUTS = [PLAIN, *(Manifest(version, 1, 3, schedule="yearly") for version in WINDOWED)]


@family(hive.APPEND_KEEPS, WRITE_TWICE, hunts="A run that clears a node, or lists only its own shards.")
def appending() -> Iterator[Draft]:
    for layout in _LAYOUTS:
        yield writing(f"shards-in-{layout.version}", layout, seen("4112 4312"), seen("4221 -4112 1444"))
    seasons = {"melt": ("2025-06-01", "2025-09-01"), "melt-2": ("2026-06-01", "2026-09-01")}
    for version, yearly in zip(WINDOWED, _LAYOUTS[1:], strict=True):
        yield writing(f"earlier-window-in-{version}", yearly, seen("4112 4312"), seen("4113", "2024-05-05"))
        first = seen("4112", "2026-07-07")
        yield writing(f"label-in-a-label-in-{version}", explicit(version, seasons), first, seen("4113"))
    yield writing("grouped", Manifest(1, 3, 4, 2), seen("41231"), seen("41241 41311"))
    yield writing("nothing", PLAIN, seen("4112"), [])


@family(hive.RERUN_REPLACES, WRITE_TWICE, hunts="Old counts, chunks or a bitmap that outlive their leaf.")
def replacing() -> Iterator[Draft]:
    for layout in _LAYOUTS:
        first = seen("4111 4112 4112 4211") + seen("4144", "2024-05-05")
        yield writing(f"other-cells-in-{layout.version}", layout, first, seen("4112 4134", "2025-09-09"))
        first, later = seen(["4111", *below("42", 2)]), seen(["4211", *below("41", 2)])
        yield writing(f"to-and-from-full-in-{layout.version}", layout, first, later)
    yield writing("retry", PLAIN, seen("4112 -4112"), seen("4112 -4112"))
    yield writing(
        "other-chunk", Manifest(1, 1, 8), seen(below("41", 7, [0])), seen(below("41", 7, [4**7 - 1]))
    )
    yield writing("all-time-in-3", Manifest(3, 1, 3), seen("4111 4211"), seen("4112"))
