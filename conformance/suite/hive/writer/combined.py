"""Stores that put several rare things together, since each store is dear to write and to judge."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from conformance.suite.engine.expectation import OneOf, Refusal
from conformance.suite.engine.family import Draft, family
from conformance.suite.hive.writer.cases import PLAIN, WINDOWED, at_each, explicit
from conformance.suite.hive.writer.drafts import below, ms, seen, writing
from conformance.suite.hive.writer.operations import WRITE, WRITE_TWICE
from reference.mortie.hive.dggs import AUTHALIC, LATITUDES
from reference.mortie.hive.manifest import Manifest
from reference.mortie.requirements import coverage, dggs, hive

_DEEP = "-6" + "4321" * 6 + "44"
"""Of order 26."""


def _months(*labels: str) -> dict[str, tuple[str, str]]:
    """The windows follow one another from January 2025."""
    return {label: (f"2025-{at:02}-01", f"2025-{at + 1:02}-01") for at, label in enumerate(labels, 1)}


@family(hive.EXPLICIT_WINDOWS, WRITE, hunts="A bound of 0 taken for none, or one held in too few bits.")
def unusual_windows() -> Iterator[Draft]:
    spans = {
        "10": ("1970-01-01", "1970-01-01T00:00:01"),
        "constructor": ("2106-02-07T06:28:16", "2300-01-01"),
        "9": ("1600-03-01", "1969-12-31T23:59:58"),
        "unused": ("2000-01-01", "2001-01-01"),
        "-": ("1969-12-31T23:59:59", "1970-01-01"),
    }
    edges = sorted({ms(edge) for label, span in spans.items() if label != "unused" for edge in span})
    times = [edge + step for step in (0, -1) for edge in edges]
    yield writing("far-and-about-1970", explicit(2, spans), at_each("-41", times))
    labels = _months("none", "null", "zarr", "411")
    times = [ms(start) for start, _ in labels.values()]
    # Each has a shard of its own, so that no two names differ in case alone.
    cased = seen("4111", "2025-01-05") + seen("4211", "2025-02-05")
    yield writing("labels-alike-but-for-case", explicit(2, _months("Melt", "melt")), cased)
    yield writing("labels-like-other-names", explicit(3, labels), at_each("41", times))


@family(hive.MEMBERSHIP, WRITE, hunts="A label kept by part of its date, or a leap day in the wrong century.")
def unusual_dates() -> Iterator[Draft]:
    days = ("2024-12-30", "2024-01-11", "2024-11-01", "2025-01-11", "1900-03-01", "2000-02-29", "2100-03-01")
    yield writing("days", replace(PLAIN, version=2, schedule="daily"), at_each("41", list(map(ms, days))))
    # The months come back, and one cell is in all of them.
    months = [ms("1970-01-01") - 1, ms("2024-12-31"), ms("2023-12-31"), 0, ms("1969-12-01"), ms("2024-12-01")]
    observations = [each for time in months for each in seen("4123", time)]
    yield writing("months", replace(PLAIN, version=3, schedule="monthly"), observations)
    early = [ms("0099-12-31T23:59:59.999"), ms("0999-01-02")]
    far = OneOf("a writer need not reach the ends of the calendar", (None,), or_refusal=True)
    draft = writing("short-years", replace(PLAIN, version=2, schedule="daily"), at_each("41", early))
    yield replace(draft, intent=far)


@family(hive.WRITTEN_DATA, WRITE, hunts="Words stepped evenly past order 27, or a shard held in a float.")
def finest_cells() -> Iterator[Draft]:
    cells = below(_DEEP, 3, (0, 3, 4, 21, 63)) + below(_DEEP[:-1] + "3", 3, (16, 17, 18, 19))
    yield writing("from-the-body", Manifest(1, 26, 29), seen(cells))
    cells = [_DEEP + tail for tail in ("141", "211", "223", "224", "243")]
    yield writing("grouped-in-3", Manifest(3, 28, 29, 3, "monthly"), seen(cells))


@family(coverage.OCCUPANCY, WRITE, hunts="Counts, a box or a bitmap that one leaf hands on to the next.")
def leaves_alike() -> Iterator[Draft]:
    # The two windows of 41 fill it only together, and 42 has the first one's ranks with other counts.
    first = seen("411 412 421 421 422 -411 -412 -413 -414")
    yield writing("halves-and-full", Manifest(2, 1, 2, 1, "yearly"), first + seen("413 414", "2024-05-05"))
    ends = [*below("41", 7, (0, 4095, 4096, 4**7 - 1)), *below("42", 7, (8192,))]
    yield writing("chunks", Manifest(1, 1, 8), seen(ends))


@family(coverage.OCCUPANCY, WRITE, hunts="A leaf told from another, or a full one, by its ends and size.")
def near_twins() -> Iterator[Draft]:
    years = {"2023-05-05": (0, 5, 15), "2024-05-05": (0, 9, 15), "2025-05-05": (0, 6, 8, 15)}
    twins = [each for time, ranks in years.items() for each in seen(below("41", 2, ranks), time)]
    twins += seen(below("42", 2, (0, 7, 7, 15)), "2025-05-05") + seen(below("43", 2, (0, 5, 9, 15)))
    yield writing("same-ends-and-size", Manifest(2, 1, 3, 1, "yearly"), twins)
    yield writing("as-many-as-cells", Manifest(1, 1, 2), seen("411 412 412 414 421 421 424 424 431 433 434"))


@family(hive.MEMBERSHIP, WRITE, hunts="A leaf or a window that is kept from the observation before.")
def every_succession() -> Iterator[Draft]:
    """Each of two shards, in each of two windows and in none, follows each two others."""
    kinds = [each for month in "129" for each in seen("4111 4211", f"2025-0{month}-05")]
    observations = [each for three in product(kinds, repeat=3) for each in three]
    yield writing("of-three", explicit(2, _months("a", "b")), observations)


def _among_sound_labels(name: str, version: int, label: str, runs: int = 1) -> Draft:
    """No observation falls in the window, which is neither the first nor the last."""
    return writing(name, explicit(version, _months("a", label, "z")), *[seen("4123", "2025-01-05")] * runs)


@family(hive.LABEL_GRAMMAR, WRITE, hunts="A label checked only when it comes first, or when a leaf has it.")
def unused_labels() -> Iterator[Draft]:
    labels = {"underscore": "b_1", "empty": "", "newline": "b\n", "accent": "\xe9", "33-letters": "b" * 33}
    for name, label in labels.items():
        yield replace(_among_sound_labels(name, 2, label), intent="rejects")
    yield replace(_among_sound_labels("underscore-in-3", 3, "b_1"), intent="rejects")
    yield replace(writing("no-observations", explicit(2, _months("b_1")), []), intent="rejects")


@family(hive.RESERVED_ALL, WRITE, hunts="The label all refused only when it comes first, or has a leaf.")
def unused_all() -> Iterator[Draft]:
    for version in WINDOWED:
        yield replace(_among_sound_labels(f"in-{version}", version, "all"), intent=Refusal())


@family(hive.RESERVED_ALL, WRITE_TWICE, hunts="Labels that only the writing of one run checks.")
def all_in_two_runs() -> Iterator[Draft]:
    yield replace(_among_sound_labels("unused", 2, "all", runs=2), intent=Refusal())


@family(hive.APPEND_KEEPS, WRITE_TWICE, hunts="Old ranges read by their ends, or old shards by their names.")
def joining_shards() -> Iterator[Draft]:
    # The later shards lie inside a run, bridge two, and start the next base cell.
    first, later = seen("-2131 -2141 -2211 -2221 -2241 1441"), seen("-2142 -2231 2111")
    yield writing("runs", Manifest(1, 2, 3), first, later)
    yield writing("base-cells-in-3", Manifest(3, 0, 1), seen("-11 11"), seen("12 21"))
    first, later = seen([_DEEP + "141", _DEEP + "212"]), seen([_DEEP + "223"])
    yield writing("finest-grouped-in-3", Manifest(3, 28, 29, 5, "daily"), first, later)
    yield writing("shards-of-order-29", Manifest(1, 29, 29), seen([_DEEP + "141"]), seen([_DEEP + "142"]))
    yield writing("after-nothing", PLAIN, [], seen("4112"))


@family(hive.RERUN_REPLACES, WRITE_TWICE, hunts="Leaves cleared by shard and by window, or kept if alike.")
def replacing_some() -> Iterator[Draft]:
    layout = explicit(2, _months("melt", "pre-melt", "all-2"))
    first = [each for month in (1, 2) for each in seen("4111 4112 4112 4211", f"2025-0{month}-05")]
    first += seen("4311", "2025-03-05")
    # 41 keeps its cells and their total, and the one observation of 43 is in no window.
    later = seen("4111 4111 4112", "2025-01-05") + seen("4212", "2025-02-06") + seen("4312", "2025-09-09")
    yield writing("crosswise", layout, first, later)
    for version in WINDOWED:
        first = [each for month in (1, 2, 3, 4) for each in seen("4111", f"2025-0{month}-05")]
        layout = explicit(version, _months("w1", "w10", "w", "aw1"))
        yield writing(f"labels-that-hold-another-in-{version}", layout, first, seen("4112", "2025-01-06"))


@family(dggs.LATITUDE_WRITTEN, WRITE_TWICE, hunts="A convention that a later leaf or run does not record.")
def convention_in_two_runs() -> Iterator[Draft]:
    (spherical,) = set(LATITUDES) - {AUTHALIC}
    first, later = seen(["411", *below("42", 1)]), seen("431")
    yield writing(spherical, Manifest(2, 1, 2, 1, "yearly"), first, later, latitude=spherical)
