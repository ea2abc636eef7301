"""Reading morton_hive.json (§6.1, §6.3)."""

import re
from collections.abc import Iterator
from random import Random
from typing import Any

from conformance import wire
from conformance.forge.hive.draws import Scope, any_manifest
from conformance.forge.hive.spelling import UNKNOWN_KEYS
from conformance.suite.engine.expectation import Survival
from conformance.suite.engine.family import Draft, accepts, family, rejects, survives
from conformance.suite.engine.operation import Arguments, Capability, Operation
from conformance.suite.engine.profiles import HIVE_READER
from conformance.suite.hive.capabilities import QUARTERS, WINDOWS, for_layout
from conformance.suite.hive.judging import Demand, refusal_of
from reference.mortie.hive.documents import Document, dump, parse_object
from reference.mortie.hive.manifest import Manifest, manifest_document, manifest_faults, parse_manifest
from reference.mortie.hive.windows import DAY, EXPLICIT, QUARTERLY, SCHEDULES, Window
from reference.mortie.requirements import hive as must

REFUSED = (must.MANIFEST, must.VERSION, must.GROUPING_VALUE)
"""The faults of a manifest that a reader has to refuse."""


def _read(document: Any) -> tuple[int, int, int, int, str]:
    manifest = parse_manifest(parse_object(dump(document), must.MANIFEST))
    return manifest.version, manifest.shard_order, manifest.cell_order, manifest.grouping, manifest.schedule


def _needs(arguments: Arguments) -> list[Capability]:
    if refusal_of(_read, arguments["manifest"]):
        return []
    version, _, _, grouping, schedule = _read(arguments["manifest"])
    return for_layout(version, grouping) + [QUARTERS] * (schedule == QUARTERLY)


def _classify(arguments: Arguments) -> Demand:
    """A reader may refuse the faults that the oracle gets past, and forgive some that it does not."""
    document = arguments["manifest"]
    if refusal := refusal_of(_read, document):
        meant_well = refusal.requirement is must.GROUPING_VALUE and _stands_for_a_grouping(refusal.actual)
        demanded = refusal.requirement in REFUSED and not meant_well
        return None if demanded else (refusal.requirement, Survival())
    faults = (fault.requirement for fault in manifest_faults(document, parse_manifest(document)))
    return next(((each, Survival()) for each in faults if each is not must.QUARTERLY), None)


def _stands_for_a_grouping(value: object) -> bool:
    return value is None or value is True or re.fullmatch(r"[1-9][0-9]*(\.0)?", str(value)) is not None


def _any_document(rng: Random) -> Arguments:
    document = manifest_document(any_manifest(rng, Scope()))
    if document.get("path_grouping") == 1 and rng.randrange(2):
        document = _without("path_grouping", document)
    return {"manifest": dict(rng.sample(list(document.items()), len(document)))}


READ_MANIFEST = Operation(
    "hive_read_manifest",
    "Return what a reader needs of `manifest`, the parsed JSON of morton_hive.json: the n of its spec "
    "morton-hive/n, shard_order, cell_order, path_grouping, and temporal.schedule, which is none in /1. "
    "Refuse a spec that you do not know, and a path_grouping that is no whole number from 1 up.",
    profile=HIVE_READER,
    requirement=must.MANIFEST,
    parameters={"manifest": wire.JSON},
    result=wire.record(
        version=wire.INT, shard_order=wire.INT, cell_order=wire.INT, grouping=wire.INT, schedule=wire.TEXT
    ),
    oracle=_read,
    generate=_any_document,
    needs=_needs,
    classify=_classify,
)

_SOUND = manifest_document(Manifest(1, 2, 4))


def _without(key: str, document: Document = _SOUND) -> Document:
    return {name: value for name, value in document.items() if name != key}


@family(must.MANIFEST, READ_MANIFEST, hunts="A key demanded that the text does not name, or one refused.")
def documents() -> Iterator[Draft]:
    yield accepts("plain", manifest=_SOUND)
    yield accepts("no-dataset", manifest=_without("dataset"))
    yield accepts("other-keys", manifest=_SOUND | {"split_schedule": [1, 1], "pyramid": {"orders": []}})
    yield rejects("list", manifest=[_SOUND])
    yield rejects("null", manifest=None)


@family(must.ORDERS, READ_MANIFEST, hunts="Order 0 taken for an absent order, or equal orders refused.")
def orders() -> Iterator[Draft]:
    for shard_order, cell_order in ((0, 0), (0, 3), (4, 4), (24, 29), (0, 29), (28, 29), (29, 29)):
        document = manifest_document(Manifest(1, shard_order, cell_order))
        yield accepts(f"orders-{shard_order}-{cell_order}", manifest=document)


@family(must.VERSION, READ_MANIFEST, hunts="A version assumed, or matched by its first characters.")
def specs() -> Iterator[Draft]:
    yield accepts("version1", manifest=_SOUND)
    yield rejects("absent", manifest=_without("spec"))
    unknown = {"version0": "morton-hive/0", "version10": "morton-hive/10", "version4": "morton-hive/4"}
    near = {"final-newline": "morton-hive/1\n", "other-format": "morton-moc/1", "no-number": "morton-hive"}
    for name, spec in (unknown | near | {"number": 1, "null": None}).items():
        yield rejects(name, manifest=_SOUND | {"spec": spec})
    for at, number in enumerate(("01", "+1", "1.0", "1.5", " 1", "1 ", "1a", "1/2", "11", "21", "257", "")):
        yield rejects(f"misspelt{at}", manifest=_SOUND | {"spec": f"morton-hive/{number}"})
    others = {
        "capitals": "Morton-Hive/1",
        "prefixed": "x-morton-hive/1",
        "bare": "1",
        "list": ["morton-hive/1"],
    }
    yield from (rejects(name, manifest=_SOUND | {"spec": spec}) for name, spec in others.items())
    later = manifest_document(Manifest(3, 2, 4, schedule="yearly")) | {"spec": "morton-hive/4"}
    yield rejects("version4-with-windows", manifest=later)


@family(
    must.GROUPING_VALUE, READ_MANIFEST, hunts="A grouping of 0 read as the default, or taken from elsewhere."
)
def groupings() -> Iterator[Draft]:
    yield accepts("absent", manifest=_without("path_grouping"))
    for grouping in (2, 3, 30):
        document = _SOUND | {"path_grouping": grouping, "split_schedule": [1, 1]}
        yield accepts(f"by{grouping}", manifest=document)
    yield survives("string", manifest=_SOUND | {"path_grouping": "1"})
    for name, value in {"zero": 0, "negative": -1, "fraction": 1.5, "word": "auto"}.items():
        yield rejects(name, manifest=_SOUND | {"path_grouping": value})
    unusual: Document = {
        "false": False,
        "empty": "",
        "list": [2],
        "object": {},
        "half": 0.5,
        "wraps": 1 - 2**32,
    }
    yield from (rejects(name, manifest=_SOUND | {"path_grouping": value}) for name, value in unusual.items())
    for version in (2, 3):
        document = manifest_document(Manifest(version, 2, 4, schedule="yearly"))
        yield accepts(f"version{version}-absent", manifest=_without("path_grouping", document))
        yield accepts(f"version{version}-by3", manifest=document | {"path_grouping": 3})
        yield rejects(f"version{version}-zero", manifest=document | {"path_grouping": 0}).needing(
            *for_layout(version)
        )


@family(must.SCHEDULE, READ_MANIFEST, hunts="Windows assumed from the version, or a schedule not known.")
def schedules() -> Iterator[Draft]:
    for version in (2, 3):
        for schedule in SCHEDULES:
            windows = {"melt-2019": Window(0, DAY)} if schedule == EXPLICIT else {}
            document = manifest_document(Manifest(version, 2, 4, schedule=schedule, windows=windows))
            yield accepts(f"version{version}-{schedule}", manifest=document)


@family(
    must.SCHEDULE, READ_MANIFEST, hunts="A clock, a list of windows or a key that only one writer's passes."
)
def temporal_blocks() -> Iterator[Draft]:
    windows = {"b": Window(0, 2**34), "B": Window(-(2**34), 0), "0": Window(2**34, 2**34 + 1)}
    document = manifest_document(Manifest(2, 2, 4, schedule=EXPLICIT, windows=windows))
    yield accepts("windows-touch-out-of-order", manifest=document)
    for scale, units in (("gps", "seconds"), ("tai", "days")):
        clock = {"scale": scale, "units": units, "epoch": "1980-01-06T00:00:00Z"}
        yield accepts(f"{scale}-{units}", manifest=document | {"temporal": document["temporal"] | clock})
    for name in ("known-names-inside", "known-names-in-capitals", "javascript-names"):
        keys = UNKNOWN_KEYS[name]
        temporal = {**document["temporal"], **keys}
        yield accepts(
            f"keys-{name}", manifest={"schedule": "daily", **document, "temporal": temporal, **keys}
        )
    yield accepts("schedule-outside-version1", manifest=_SOUND | {"schedule": "daily"})


@family(must.TEMPORAL_BLOCK, READ_MANIFEST, hunts="A crash on a missing block.", needs=[WINDOWS])
def no_temporal_block() -> Iterator[Draft]:
    yield survives("version2", manifest=_without("temporal", manifest_document(Manifest(2, 2, 4))))
