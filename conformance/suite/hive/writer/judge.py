"""Judges a written store: it must be valid, and hold what the model of the request does.

The validator holds words, stamps and the root MOC to the leaves, and this holds the leaves to the model.
"""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from conformance.suite.engine.operation import Miss, Trial
from conformance.suite.hive.writer.request import Place, Request, layout_form
from conformance.suite.validity import faults_in
from reference.limits import OverLimit
from reference.mortie.hive.box import canonical_box, padded
from reference.mortie.hive.dggs import latitude_of
from reference.mortie.hive.documents import object_at
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.reader import Leaf, Product, open_product
from reference.mortie.hive.runs import MS
from reference.mortie.hive.stamps import FULL, parse_envelope
from reference.mortie.hive.windows import parse_time_range, render_time
from reference.mortie.requirements import coverage, dggs, hive
from reference.requirement import Level, Rejected, Requirement
from reference.storage import MemoryStore

_SHOWN = 6


def sound_and_faithful(trial: Trial) -> Miss | None:
    return min(_misses(trial), key=_mildness, default=None)


def _mildness(miss: Miss) -> tuple[int, bool]:
    """A writer that has zagg's sidecars has them in every store, where they must not hide another warning."""
    level = miss.requirement.level if miss.requirement else Level.MUST
    return list(Level).index(level), miss.requirement is hive.ZAGG_SIDECAR


def _misses(trial: Trial) -> Iterator[Miss]:
    from conformance.validate.hive import validate

    faults = faults_in(trial, validate)
    if faults[Level.MUST]:
        yield from faults[Level.MUST]
        return
    try:
        yield from _departures(Request.of(trial.arguments), open_product(MemoryStore(trial.output)))
    except Rejected as refusal:
        yield Miss(f"The output cannot be read: {refusal.message}.", requirement=refusal.requirement)
    except OverLimit as error:
        yield Miss(f"The output cannot be read: {error}.")
    for miss in faults[Level.SHOULD]:
        # In data, a shard that is listed in vain may be a stale cache. No run here removes a shard.
        yield (
            replace(miss, requirement=hive.WRITTEN_DATA) if miss.requirement is coverage.ROOT_STALE else miss
        )


def _departures(request: Request, product: Product) -> Iterator[Miss]:
    from conformance.suite.hive.writer._read_back import counts_in

    if miss := _layout_miss(request.manifest, product.manifest):
        yield miss
        return
    leaves = {(leaf.shard, leaf.window): leaf for leaf in product.leaves()}
    counts = {place: counts_in(product, leaf) for place, leaf in leaves.items()}
    for place in request.leaves | leaves:
        if (expected := request.counts(place)) != (actual := counts.get(place, {})):
            yield _count_miss(request, place, expected, actual if place in leaves else None, counts)
            return
        if not expected:
            message = f"There is an empty leaf for {_name(*place)}, which has no observations."
            yield Miss(message, requirement=hive.WRITTEN_DATA, expected="no leaf", actual="a committed leaf")
            return
    for place, leaf in leaves.items():
        yield from _coverage_misses(product, leaf, sorted(request.counts(place)))
        yield from _time_misses(leaf, [each.time_ms for each in request.leaves.get(place, ())])
        group = product.metadata(f"{product.data_path(leaf)}/{product.manifest.cell_order}")
        if (latitude := latitude_of(object_at(group, "attributes"))) != request.latitude:
            yield Miss(
                f"The leaf of {_name(*place)} does not record the latitude convention of its cells.",
                requirement=dggs.LATITUDE_WRITTEN,
                expected=request.latitude,
                actual=latitude or "none",
            )


def _layout_miss(asked: Manifest, written: Manifest) -> Miss | None:
    # "A /1 store is a /2 store with schedule: none" (§6.3).
    if asked == written or (asked.version == 2 and replace(asked, version=1) == written):
        return None
    expected, actual = layout_form(asked), layout_form(written)
    key = next(key for key in expected if expected[key] != actual[key])
    return Miss(
        f"The manifest does not declare the {key} that was asked for.",
        requirement=hive.WRITTEN_LAYOUT,
        expected={key: expected[key]},
        actual={key: actual[key]},
    )


def _count_miss(
    request: Request,
    place: Place,
    expected: Mapping[str, int],
    actual: Mapping[str, int] | None,
    written: Mapping[Place, Mapping[str, int]],
) -> Miss:
    name, found = _name(*place), actual or {}
    cells = sorted(cell for cell in {*expected, *found} if expected.get(cell) != found.get(cell))[:_SHOWN]
    if actual is None:
        message = f"There is no committed leaf for {name}."
    elif not expected:
        message = f"There is a leaf with data for {name}, which has no observations."
    else:
        message = f"The leaf of {name} has other counts than its observations give."
    return Miss(
        message,
        requirement=_blamed(request, place, written),
        expected={cell: expected.get(cell, 0) for cell in cells},
        actual="no leaf" if actual is None else {cell: found.get(cell, 0) for cell in cells},
    )


def _blamed(request: Request, place: Place, written: Mapping[Place, Mapping[str, int]]) -> Requirement:
    """The duty that a wrong leaf most likely breaks."""
    *earlier, last = request.by_run
    if any(place in run for run in earlier):
        return hive.RERUN_REPLACES if place in last else hive.APPEND_KEEPS
    asked = {each.cell for run in request.runs for each in run}
    in_place = all(cell in asked for counts in written.values() for cell in counts)
    return hive.MEMBERSHIP if request.manifest.windowed and in_place else hive.WRITTEN_DATA


def _coverage_misses(product: Product, leaf: Leaf, cells: list[str]) -> Iterator[Miss]:
    def miss(requirement: Requirement, fault: str, expected: Any, actual: Any) -> Miss:
        message = f"In the leaf of {_name(leaf.shard, leaf.window)}, {fault}."
        return Miss(message, requirement=requirement, expected=expected, actual=actual)

    envelope = parse_envelope(leaf.stamp, product.manifest, leaf.shard)
    if envelope.encoding and (wrong := sorted(set(product.cells(leaf)) ^ set(cells))[:_SHOWN]):
        yield miss(
            coverage.FULL if envelope.encoding == FULL else coverage.OCCUPANCY,
            "the coverage is not that of the observations",
            {cell: cell in cells for cell in wrong},
            {cell: cell not in cells for cell in wrong},
        )
    if cells and (box := canonical_box(cells)) != (stated := padded(envelope.members)):
        if all(cell.startswith(tuple(envelope.members)) for cell in cells):
            yield miss(coverage.BOX_CANONICAL, "the box is not the canonical one", box, stated)
        else:
            yield miss(coverage.BOX_COVERS, "the box leaves out an occupied cell", box, stated)
    if (count := leaf.stamp.get("cells_with_data")) not in (len(cells), None):
        yield miss(coverage.CELL_COUNT, "cells_with_data is not the number of cells", len(cells), count)


def _time_misses(leaf: Leaf, times_ms: list[int]) -> Iterator[Miss]:
    """Either end may be rounded either way."""
    if times_ms and (span := parse_time_range(stated := leaf.stamp.get("time_range"))):
        first, last = min(times_ms), max(times_ms)
        if span[0] * MS - first >= MS or last - span[1] * MS >= MS:
            yield Miss(
                f"In the leaf of {_name(leaf.shard, leaf.window)}, time_range leaves out an observation.",
                requirement=hive.TIME_RANGE_SPANS,
                expected=[render_time(first // MS), render_time(last // MS)],
                actual=stated,
            )


def _name(shard: str, window: str | None) -> str:
    return f"the shard {shard}" + (f" in the window {window}" if window else "")
