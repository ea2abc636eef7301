"""The bounds of windows, and the window that holds a time (§6.3)."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from random import Random
from typing import Any

from conformance import wire
from conformance.suite.engine.expectation import Survival
from conformance.suite.engine.family import Draft, accepts, family, rejects, survives
from conformance.suite.engine.operation import Arguments, Capability, Domain, Operation
from conformance.suite.engine.profiles import HIVE_NAMES
from conformance.suite.hive import draws
from conformance.suite.hive.capabilities import QUARTERS
from conformance.suite.hive.judging import Demand
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.windows import (
    CALENDAR_SCHEDULES,
    DAY,
    EXPLICIT,
    QUARTERLY,
    Window,
    calendar_window,
    label_at,
)
from reference.mortie.requirements import hive as must

_TIMES = "Times are Unix seconds: UTC since 1970, with 86,400 to every day."
_FIRST_YEAR, _LAST_YEAR = "0000", "9999"


def _unix(text: str) -> int:
    return int(datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp())


def _bounds(schedule: str, label: str, declared: Sequence[Mapping[str, Any]]) -> Window:
    windows = {each["label"]: Window(each["start"], each["end"]) for each in declared}
    return Manifest(2, 0, 0, schedule=schedule, windows=windows).window(label)


def _needs(arguments: Arguments) -> list[Capability]:
    return [QUARTERS] * (arguments["schedule"] == QUARTERLY)


def _has_schedule(schedule: str, label: str, declared: Sequence[object]) -> bool:
    return schedule == EXPLICIT or (schedule in CALENDAR_SCHEDULES and not declared)


def _classify_year(arguments: Arguments) -> Demand:
    """The text does not say that there is a year 0, or a year 10000 for the last window to end in."""
    at_an_end = arguments["schedule"] != EXPLICIT and arguments["label"].startswith((_FIRST_YEAR, _LAST_YEAR))
    return (must.WINDOW_BOUNDS, Survival()) if at_an_end else None


def _generate_time(rng: Random) -> Arguments:
    schedule = rng.choice(CALENDAR_SCHEDULES)
    time = rng.randint(_unix("1850-01-02"), _unix("2200-01-01"))
    start = calendar_window(schedule, label_at(schedule, time)).start
    return {"schedule": schedule, "time": rng.choice((time, start, start - 1))}


def _generate_label(rng: Random) -> Arguments:
    drawn = _generate_time(rng)
    label = label_at(**drawn)
    edited = draws.one_edit(rng, label, "0139Qq-") if rng.randrange(3) == 2 else label
    return {"schedule": drawn["schedule"], "label": edited, "declared": []}


WINDOW_BOUNDS = Operation(
    "hive_window_bounds",
    "Return the start and the exclusive end of the window with this label. `schedule` is yearly, monthly, "
    "daily, quarterly or explicit; `declared` is the manifest's list under explicit, and otherwise empty. "
    f"{_TIMES} Refuse a label that is not of the schedule's form, names no date or is not declared.",
    profile=HIVE_NAMES,
    requirement=must.WINDOW_BOUNDS,
    parameters={
        "schedule": wire.TEXT,
        "label": wire.TEXT,
        "declared": wire.list_of(wire.record(label=wire.TEXT, start=wire.INT, end=wire.INT)),
    },
    result=wire.record(start=wire.INT, end=wire.INT),
    oracle=_bounds,
    generate=_generate_label,
    needs=_needs,
    domain=Domain(_has_schedule, must.WINDOW_BOUNDS),
    classify=_classify_year,
)
WINDOW_AT = Operation(
    "hive_window_at",
    f"Return the label of the yearly, monthly, daily or quarterly window that holds `time`. {_TIMES}",
    profile=HIVE_NAMES,
    requirement=must.WINDOW_BOUNDS,
    parameters={"schedule": wire.TEXT, "time": wire.INT},
    result=wire.TEXT,
    oracle=label_at,
    domain=Domain(lambda schedule, time: schedule in CALENDAR_SCHEDULES, must.WINDOW_BOUNDS),
    generate=_generate_time,
    needs=_needs,
)

_YEARS = ("0999", "1850", "1900", "1969", "1970", "2000", "2016", "2024", "2025", "2038", "2100", "2400")
_FEBRUARIES = ("0999", "1900", "1969", "2000", "2024", "2100")
_LABELS = {
    "yearly": _YEARS,
    "monthly": [f"2025{month:02}" for month in range(1, 13)] + [f"{year}02" for year in _FEBRUARIES],
    "daily": [
        "19691231",
        "19700101",
        "20000229",
        "20240229",
        "21000228",
        "21000301",
        "20380119",
        "20251103",
        # A day with a leap second, days when clocks change, and days of another year's ISO week.
        "20161231",
        "20250309",
        "20250330",
        "20251026",
        "20241230",
        "20270101",
    ],
    QUARTERLY: [f"{year}Q{quarter}" for year in (2024, 2025) for quarter in range(1, 5)],
}


@family(must.WINDOW_BOUNDS, WINDOW_BOUNDS, hunts="An inclusive end, local time, or a wrong leap year.")
def calendar() -> Iterator[Draft]:
    for schedule, labels in _LABELS.items():
        yield from (accepts(label, schedule=schedule, label=label, declared=[]) for label in labels)


@family(must.WINDOW_BOUNDS, WINDOW_BOUNDS, hunts="A crash where the calendar library ends.")
def ends_of_the_calendar() -> Iterator[Draft]:
    return (survives(year, schedule="yearly", label=year, declared=[]) for year in (_FIRST_YEAR, _LAST_YEAR))


@family(must.WINDOW_BOUNDS, WINDOW_AT, hunts="A boundary given to the earlier window, or a label not padded.")
def either_end() -> Iterator[Draft]:
    for schedule, labels in _LABELS.items():
        for label in labels:
            start, end = calendar_window(schedule, label)
            yield accepts(f"{label}-first", schedule=schedule, time=start)
            yield accepts(f"{label}-last", schedule=schedule, time=end - 1)


_COMMON, _LEAP = 2023, 2024
_MONTHS = [f"{year}{month:02}" for year in (_COMMON, _LEAP) for month in range(1, 13)]
# The last day of each of the calendar's cycles, where a division leaves the most over.
_CYCLE_ENDS = [f"{year:04}12" for year in (4, 400, 1600, 1900, 1968, 2000, 2100, 2400)]


def _last_day(month: str) -> str:
    return label_at("daily", calendar_window("monthly", month).end - 1)


@family(must.WINDOW_BOUNDS, WINDOW_BOUNDS, hunts="One wrong entry in a table of months, in one kind of year.")
def each_month() -> Iterator[Draft]:
    for month in (*_MONTHS, *_CYCLE_ENDS):
        yield accepts(month, schedule="monthly", label=month, declared=[])
        yield accepts(_last_day(month), schedule="daily", label=_last_day(month), declared=[])
    for label in ("0004Q1", "0099Q4", "1900Q1", "1969Q4", "2400Q1"):
        yield accepts(label, schedule=QUARTERLY, label=label, declared=[])
    yield from (accepts(year, schedule="yearly", label=year, declared=[]) for year in ("0001", "0099"))


@family(must.WINDOW_BOUNDS, WINDOW_AT, hunts="One wrong entry in a table of months, in one kind of year.")
def ends_of_months() -> Iterator[Draft]:
    for month in (*_MONTHS, *_CYCLE_ENDS, "160002", "190002", "240002"):
        end = calendar_window("monthly", month).end
        yield accepts(f"{month}-last", schedule="daily", time=end - 1)
        yield accepts(f"{month}-next", schedule="daily", time=end)
    for month in _MONTHS[:12]:
        yield accepts(f"{month}-quarter", schedule=QUARTERLY, time=calendar_window("monthly", month).start)
    for schedule in CALENDAR_SCHEDULES:
        for name, time in {"year9": "0009-12-31T12:00", "1969": "1969-12-31T12:00"}.items():
            yield accepts(f"{schedule}-{name}", schedule=schedule, time=_unix(time))


@family(
    must.LABEL_GRAMMAR, WINDOW_BOUNDS, hunts="A day past the end of one month, or a field read as a number."
)
def no_such_date() -> Iterator[Draft]:
    past = [str(int(_last_day(month)) + 1) for month in (*_MONTHS, "190002", "200002", "220002")]
    for label in (*past, "20250001", "20250199"):
        yield rejects(label, schedule="daily", label=label, declared=[])
    for schedule, label in {"monthly": "202501", "daily": "20250101", QUARTERLY: "2025Q1"}.items():
        spoiled = {"newline": f"{label}\n", "longer": f"{label}1", "zero-first": f"0{label}"}
        for place in range(0, len(label), 2):
            for name, stray in {"plus": "+", "minus": "-", "space": " "}.items():
                spoiled[f"{name}-at{place}"] = label[:place] + stray + label[place + 1 :]
        for name, text in spoiled.items():
            yield rejects(f"{schedule}-{name}", schedule=schedule, label=text, declared=[])
    yield from (
        rejects(label, schedule="yearly", label=label, declared=[])
        for label in ("2e03", "0x7e", "20.5", "202a")
    )


_NOT_LABELS = {
    "yearly": ("25", "999", "20250", "202511", "+2025", "-202", "2025Q3", "20a5", "all"),
    "monthly": ("2025", "20251", "202500", "202513", "2025-11", "20251103"),
    "daily": ("202511", "2025113", "20251100", "20251131", "20251232", "20251301", "20250229", "21000229"),
    QUARTERLY: ("2025Q0", "2025Q5", "2025q3", "2025-Q3", "2025Q", "202503"),
}
_SPOILED = {
    "empty": "",
    "final-newline": "2025\n",
    "leading-space": " 202",
    "underscore": "2_25",
    "arabic-indic-digit": "20\N{ARABIC-INDIC DIGIT TWO}5",
}


@family(
    must.LABEL_GRAMMAR, WINDOW_BOUNDS, hunts="A date that rolls over, or a schedule guessed from a length."
)
def not_of_the_schedule() -> Iterator[Draft]:
    for schedule, labels in _NOT_LABELS.items():
        yield from (
            rejects(f"{schedule}-{label}", schedule=schedule, label=label, declared=[]) for label in labels
        )
    yield from (
        rejects(name, schedule="yearly", label=label, declared=[]) for name, label in _SPOILED.items()
    )


_DECLARED = [
    {"label": label, "start": _unix(start), "end": _unix(start) + days * DAY}
    for label, start, days in (
        ("melt-2019", "2019-05-01", 153),
        ("Melt-2019", "2018-11-01", 120),
        ("2019", "2019-10-01T06:30:15", 365),
        ("20210230", "2021-02-28", 2),
        ("melt", "1969-06-01", 30),
    )
]


@family(must.EXPLICIT_WINDOWS, WINDOW_BOUNDS, hunts="A meaning read into a label, or a loose match.")
def opaque() -> Iterator[Draft]:
    for each in _DECLARED:
        yield accepts(str(each["label"]), schedule=EXPLICIT, label=each["label"], declared=_DECLARED)


@family(must.DECLARED_LABEL, WINDOW_BOUNDS, hunts="Bounds made up for a label that the manifest lacks.")
def undeclared() -> Iterator[Draft]:
    for label in ("2020", "melt-2020", "MELT-2019"):
        yield rejects(label, schedule=EXPLICIT, label=label, declared=_DECLARED)
    for label in ("melt-", "melt-20190", "elt-2019", "02019", "all", "constructor", "length", "0"):
        yield rejects(label, schedule=EXPLICIT, label=label, declared=_DECLARED)
    yield rejects("none-declared", schedule=EXPLICIT, label="2019", declared=[])


@family(
    must.EXPLICIT_WINDOWS,
    WINDOW_BOUNDS,
    hunts="Labels compared as numbers, or an end taken from a neighbour.",
)
def alike() -> Iterator[Draft]:
    labels = "7", "007", "1e3", "1000", "all", "constructor", "0", "-0", "m" * 32, "m" * 31 + "n"
    declared = [{"label": label, "start": -9 * at, "end": 5 - 9 * at} for at, label in enumerate(labels)]
    for at, label in enumerate(labels):
        yield accepts(f"label{at}", schedule=EXPLICIT, label=label, declared=declared)
