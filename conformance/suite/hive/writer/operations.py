"""Writing a store from observations (§6, §7)."""

from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from conformance.suite.engine.operation import Domain, Operation
from conformance.suite.engine.profiles import HIVE_WRITER
from conformance.suite.hive.writer import draws, judge
from conformance.suite.hive.writer.request import Form, Request
from conformance.wire import I64, INT, NOTHING, OUTPUT, TEXT, list_of, record
from reference.files import write_folder
from reference.mortie.hive.dggs import LATITUDES
from reference.mortie.hive.ids import is_id, order_of_id
from reference.mortie.hive.manifest import SPECS
from reference.mortie.hive.runs import MS, write_run
from reference.mortie.hive.windows import EXPLICIT, NONE, QUARTERLY, SCHEDULES
from reference.mortie.hive.writer import Objects
from reference.mortie.layout import MAX_ORDER
from reference.mortie.requirements import hive

LAYOUT = record(
    version=INT,
    shard_order=INT,
    cell_order=INT,
    grouping=INT,
    schedule=TEXT,
    windows=list_of(record(label=TEXT, start=I64, end=I64)),
    latitude=TEXT,
)
OBSERVATIONS = list_of(record(cell=TEXT, time_ms=I64))


def _write(request: Request, output: str) -> None:
    objects: Objects = {}
    for run in request.runs:
        objects = write_run(objects, request.manifest, run, request.latitude)
    write_folder(Path(output), objects)


def _once(layout: Form, observations: list[Form], output: str) -> None:
    _write(Request.of({"layout": layout, "observations": observations}), output)


def _twice(layout: Form, observations: list[Form], later: list[Form], output: str) -> None:
    _write(Request.of({"layout": layout, "observations": observations, "later": later}), output)


def _is_a_request(**arguments: Any) -> bool:
    """Bad labels are in the domain: the summary says that they are refused."""
    request = Request.of(arguments)
    manifest, observations = request.manifest, [each for run in request.runs for each in run]
    edges = [edge for span in sorted(manifest.windows.values()) for edge in span]
    return (
        manifest.version in SPECS
        and 0 <= manifest.shard_order <= manifest.cell_order <= MAX_ORDER
        and manifest.cell_order - manifest.shard_order <= draws.DEEPEST
        and manifest.grouping >= 1
        and manifest.schedule in ({NONE} if manifest.version == 1 else set(SCHEDULES) - {QUARTERLY})
        and (manifest.schedule == EXPLICIT) == bool(manifest.windows)
        and len(manifest.windows) == len(arguments["layout"]["windows"])
        and all(start < end for start, end in manifest.windows.values())
        and all(earlier <= later for earlier, later in pairwise(edges))
        and all(second in draws.SECONDS for second in edges + [each.time_ms // MS for each in observations])
        and all(is_id(each.cell) and order_of_id(each.cell) == manifest.cell_order for each in observations)
        and request.latitude in LATITUDES
    )


WRITE = Operation(
    "hive_write",
    "Write a store of this `layout` into the empty folder `output`, with morton_hive.json at its top. "
    "`version` is the N of morton-hive/N, `grouping` the path_grouping, and `latitude` the token for the "
    "dggs block. `schedule` is none, yearly, monthly, daily or explicit; only the last has `windows`, which "
    "do not overlap and whose bounds are seconds since 1970. An observation has the decimal id of a `cell` "
    "of the cell order, and `time_ms`, UTC milliseconds since 1970 without leap seconds, in the years 1 to "
    "9999. They come in no order. Leave out any that no explicit window holds. Commit one leaf, at the shard "
    "order, for each shard and window that has observations. Its group of the cell order has an integer "
    f"array `count`: how many fell in each cell. The orders differ by at most {draws.DEEPEST}. Write the "
    "root coverage.moc if you keep one. Refuse a window whose label is all, or is not in the grammar.",
    profile=HIVE_WRITER,
    requirement=hive.WRITTEN_DATA,
    parameters={"layout": LAYOUT, "observations": OBSERVATIONS, "output": OUTPUT},
    result=NOTHING,
    oracle=_once,
    domain=Domain(_is_a_request, hive.WRITTEN_LAYOUT),
    needs=lambda arguments: Request.of(arguments).needs,
    generate_dataset=draws.generator(runs=1),
    judge=judge.sound_and_faithful,
    comparison="The store must be valid and declare the layout, though morton-hive/1 will do for /2 with the "
    "schedule none. Its leaves, their counts and their coverage must be those of the observations.",
)
WRITE_TWICE = replace(
    WRITE,
    name="hive_write_twice",
    summary="Do `hive_write`, and then write the observations `later` into the same store, as a second run "
    "that knows of the first only what the store says. It replaces the leaf of each shard and window for "
    "which it has observations, and keeps every other leaf.",
    requirement=hive.APPEND_KEEPS,
    parameters={"layout": LAYOUT, "observations": OBSERVATIONS, "later": OBSERVATIONS, "output": OUTPUT},
    oracle=_twice,
    generate_dataset=draws.generator(runs=2),
)
