"""Stores to write in one run."""

from collections.abc import Iterator
from dataclasses import replace

from conformance.suite.engine.expectation import Refusal
from conformance.suite.engine.family import Draft, family
from conformance.suite.engine.modelled import generated_family
from conformance.suite.hive.capabilities import WRITES_GROUPING, WRITES_VERSIONS
from conformance.suite.hive.writer.drafts import below, ms, seen, writing
from conformance.suite.hive.writer.operations import WRITE, WRITE_TWICE
from reference.mortie.hive.dggs import LATITUDES
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.runs import MS, Observation
from reference.mortie.hive.windows import EXPLICIT, Window
from reference.mortie.layout import BASE_COMPONENTS
from reference.mortie.requirements import coverage, dggs, hive

PLAIN = Manifest(1, 1, 3)
WINDOWED = (2, 3)

GENERATED = [generated_family(each, 6, [WRITES_GROUPING], WRITES_VERSIONS) for each in (WRITE, WRITE_TWICE)]


def explicit(version: int, spans: dict[str, tuple[str, str]]) -> Manifest:
    windows = {label: Window(ms(start) // MS, ms(end) // MS) for label, (start, end) in spans.items()}
    return replace(PLAIN, version=version, schedule=EXPLICIT, windows=windows)


def at_each(shard: str, times: list[int]) -> list[Observation]:
    """Each time has a cell of its own, so that a count in the wrong window shows which it was."""
    return list(map(Observation, below(shard, 2, range(len(times))), times))


@family(hive.WRITTEN_DATA, WRITE, hunts="A leaf, a cell or an observation that is lost or misplaced.")
def places() -> Iterator[Draft]:
    yield writing("one-cell", PLAIN, seen("4123"))
    yield writing("unsorted-and-repeated", PLAIN, seen("4244 4112 4231 4112 4143 4244 4112"))
    yield writing("southern", PLAIN, seen("-3121 -3134 -6412 -1111"))
    yield writing("same-digits-north-and-south", PLAIN, seen("4123 -4132"))
    # Each pole is the corner of four base cells.
    poles = [f"{base}4444" for base in "1234"] + [f"-{base}1111" for base in "3456"]
    yield writing("poles", Manifest(1, 2, 4), seen(poles))
    yield writing("no-observations", PLAIN, [])


@family(hive.BARE_LEAF_NAME, WRITE, hunts="A shard of order 0, or of one cell, taken for a special case.")
def extreme_orders() -> Iterator[Draft]:
    yield writing("base-cells-as-shards", Manifest(1, 0, 2), seen(f"{base}23" for base in BASE_COMPONENTS))
    yield writing("depth-0", Manifest(1, 3, 3), seen("4123 4124 -5321 4123"))
    yield writing("depth-1", Manifest(1, 2, 3), seen("4121 4124 -5323"))
    daily = Manifest(2, 3, 3, schedule="daily")
    yield writing("depth-0-in-windows", daily, seen("4123 -5321") + seen("4123", "2025-06-16"))


@family(hive.WRITTEN_LAYOUT, WRITE, hunts="The names or the manifest of one version in a store of another.")
def versions() -> Iterator[Draft]:
    observations = seen("4112 -2341") + seen("4113", "2024-02-29")
    for version in WINDOWED:
        for schedule in ("none", "yearly", "monthly", "daily"):
            layout = replace(PLAIN, version=version, schedule=schedule)
            yield writing(f"{schedule}-in-{version}", layout, observations)


@family(hive.GROUPING_REMAINDER, WRITE, hunts="The short component first, or the base digit in a group.")
def grouped_paths() -> Iterator[Draft]:
    observations = seen("4331422413 4331422421 -4331411112")
    for grouping in (2, 3, 8, 9):
        yield writing(f"by-{grouping}", Manifest(1, 8, 9, grouping), observations)
    for version in WINDOWED:
        yield writing(f"by-3-in-{version}", Manifest(version, 8, 9, 3, "yearly"), observations)
    yield writing("no-digits", Manifest(1, 0, 1, 3), seen("41 -42"))


@family(coverage.OCCUPANCY, WRITE, hunts="Bits in another order, or full said of a leaf that is not.")
def occupancy() -> Iterator[Draft]:
    yield writing("byte-edges", Manifest(1, 1, 4), seen(below("-23", 3, (0, 6, 7, 8, 17, 56, 63))))
    for version, schedule in ((1, "none"), (2, "yearly"), (3, "yearly")):
        nearly = below("42", 2, range(15))
        cells = below("41", 2) + nearly + nearly[:1]
        yield writing(f"full-and-nearly-in-{version}", Manifest(version, 1, 3, 1, schedule), seen(cells))


@family(coverage.BOX_COVERS, WRITE, hunts="A box that is cut to four members, or is not tightened.")
def boxes() -> Iterator[Draft]:
    shapes = {"41": (7,), "42": (0, 1, 2), "43": range(4), "44": range(5), "-41": (0, 20, 21, 40, 47, 63)}
    cells = [cell for shard, ranks in shapes.items() for cell in below(shard, 3, ranks)]
    yield writing("five-shapes", Manifest(1, 1, 4), seen(cells))


@family(coverage.RANGES_ASCEND, WRITE, hunts="Shards sorted as text or numbers, or a run across base cells.")
def root_moc() -> Iterator[Draft]:
    shards = ["-611", "-111", "644", "143", "144", "211", "214", "221", "223"]
    yield writing("runs", Manifest(1, 2, 3), seen(f"{shard}2" for shard in shards))


@family(hive.MEMBERSHIP, WRITE, hunts="A closed window, a rounded time, or a calendar in local time.")
def window_edges() -> Iterator[Draft]:
    edges = {
        "yearly": ["2025-01-01", "2026-01-01"],
        "monthly": ["2024-03-01", "2025-01-01"],
        "daily": ["2024-02-29", "2024-03-01"],
    }
    for version in WINDOWED:
        for schedule, starts in edges.items():
            times = [ms(start) + step for start in starts for step in (-MS, -1, 0, 1)]
            layout = replace(PLAIN, version=version, schedule=schedule)
            yield writing(f"{schedule}-in-{version}", layout, at_each("41", times))
        daily = replace(PLAIN, version=version, schedule="daily")
        leap = ms("2017-01-01")
        times = [leap + step * MS for step in (-18, -1, 0, 17, 37)]
        yield writing(f"leap-second-in-{version}", daily, at_each("-41", times))
        yield writing(f"about-1970-in-{version}", daily, at_each("41", [-MS, -1, 0]))


@family(hive.EXPLICIT_WINDOWS, WRITE, hunts="A label read as a date, or a time between windows kept.")
def declared_windows() -> Iterator[Draft]:
    spans = {
        "melt-2019": ("2019-06-01", "2019-09-01T06:30:15"),
        "2025": ("2019-09-01T06:30:15", "2019-10-01"),
        "A": ("2018-01-01", "2018-01-02"),
        "z" * 32: ("2021-01-01", "2022-01-01"),
    }
    times = [ms(edge) + step for span in list(spans.values())[:3] for edge in span for step in (-1, 0)]
    for version in WINDOWED:
        yield writing(f"edges-in-{version}", explicit(version, spans), at_each("41", times))
        observations = seen("4111", "2021-05-05") + seen("4211", "2025-05-05")
        yield writing(f"shard-in-no-window-in-{version}", explicit(version, spans), observations)


def _labelled(name: str, version: int, label: str) -> Draft:
    layout = explicit(version, {label: ("2025-01-01", "2026-01-01")})
    return writing(f"{name}-in-{version}", layout, seen("4123"))


@family(hive.LABEL_GRAMMAR, WRITE, hunts="A label that goes into a path unchecked.")
def labels_to_write() -> Iterator[Draft]:
    for version in WINDOWED:
        yield _labelled("hyphen", version, "melt-1")
        for name, label in {"underscore": "melt_1", "dot": "melt.1", "33-letters": "z" * 33}.items():
            yield replace(_labelled(name, version, label), intent="rejects")


@family(hive.RESERVED_ALL, WRITE, hunts="A new store with a window named all, which no version may have.")
def all_to_write() -> Iterator[Draft]:
    for version in WINDOWED:
        yield _labelled("capital", version, "All")
        yield replace(_labelled("all", version, "all"), intent=Refusal())


@family(dggs.LATITUDE_WRITTEN, WRITE, hunts="A convention that is not recorded, or is always the default.")
def stored_convention() -> Iterator[Draft]:
    for latitude in LATITUDES:
        yield writing(latitude, PLAIN, seen("4123"), latitude=latitude)


@family(
    hive.TIME_RANGE_SPANS, WRITE, hunts="The first and last observation taken for the earliest and latest."
)
def stamp_times() -> Iterator[Draft]:
    times = [ms(f"2025-{day}") for day in ("06-01", "11-30T23:59:59.750", "02-01T00:00:00.750", "07-01")]
    for version in WINDOWED:
        yield writing(f"unsorted-in-{version}", Manifest(version, 1, 3, 1, "yearly"), at_each("41", times))
