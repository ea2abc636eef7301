"""Judges a written dataset: it must be valid, and give its features back."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from conformance.suite.engine.operation import Arguments, Miss, Trial
from conformance.suite.stt.comparison import Leeway, tile_misses
from conformance.suite.stt.shapes import Form, tile_form
from conformance.suite.stt.validity import faults_in
from reference.requirement import Level, Rejected
from reference.storage import MemoryStore
from reference.stt.constants import FORMAT_VERSION, I64_MAX, MAGIC_BYTES, METRES_PER_DEGREE, NO_VALUE, U16_MAX
from reference.stt.requirements import frame, manifest, objects

if TYPE_CHECKING:
    from reference.stt.reader import Dataset

_HALF = 0.5 + 1e-9
"""Of a step, with room for the rounding of a tie."""


def sound_and_faithful(trial: Trial) -> Miss | None:
    return next(_misses(trial), None)


def _misses(trial: Trial) -> Iterator[Miss]:
    """The gravest first."""
    from conformance.validate.stt import validate
    from reference.stt.reader import Dataset

    faults = faults_in(trial.output, validate)
    yield from faults[Level.MUST]
    try:
        dataset = Dataset(MemoryStore(trial.output))
        tiles = [tile_form(tile) for tile in dataset.read_many(dataset.entries())]
    except Rejected as refusal:
        yield Miss(f"The output cannot be read: {refusal.message}.", requirement=refusal.requirement)
        return
    if (version := dataset.manifest.format_version) != FORMAT_VERSION:
        message = "The output is not of the current version."
        yield Miss(message, requirement=manifest.FORMAT_VERSION, expected=FORMAT_VERSION, actual=version)
    yield from _changes(trial.arguments, tiles)
    yield from faults[Level.SHOULD]
    yield from _large_packs(dataset, trial.arguments["options"]["pack_target_bytes"])


def _changes(arguments: Arguments, written: Sequence[Form]) -> Iterator[Miss]:
    """Compare again and again, each time more strictly, so that the right requirement is blamed."""
    given, strict = arguments["tiles"], _leeway(arguments["tiles"], arguments["options"])
    any_time = replace(strict, vertex_time=I64_MAX)
    loose = replace(any_time, vertex_value_steps=strict.vertex_value_steps and 1)
    in_order = _sorted_by(given, lambda row: row["start_time"])
    for requirement, expected, actual, leeway in (
        (objects.ROUND_TRIP, _sorted_by(given, _identity), _sorted_by(written, _identity), loose),
        (frame.SORTED_DECLARED, in_order, written, loose),
        (frame.VQ_AFFINE, in_order, written, any_time),
        (frame.VERTEX_TIME_PRECISION, in_order, written, strict),
    ):
        for miss in tile_misses(expected, actual, arguments["bucket_ms"], leeway):
            yield replace(miss, requirement=requirement)


def _identity(row: Form) -> tuple[int, int]:
    return row["id"], row["start_time"]


def _sorted_by(tiles: Sequence[Form], key: Callable[[Form], Any]) -> list[Form]:
    return [
        {
            **tile,
            "layers": [{**each, "features": sorted(each["features"], key=key)} for each in tile["layers"]],
        }
        for tile in tiles
    ]


def _leeway(tiles: Sequence[Form], options: Form) -> Leeway:
    numbers = defaultdict(list)
    for layer in (layer for tile in tiles for layer in tile["layers"] if options["quantize_attributes"]):
        for row in layer["features"]:
            for column, value in zip(layer["columns"], row["values"], strict=True):
                if value and value["number"] is not None and math.isfinite(value["number"]):
                    numbers[column["name"]].append(value["number"])
    metres = (options["coordinate_metres"] or 0) * _HALF
    return Leeway(
        degrees=metres / METRES_PER_DEGREE,
        altitude=metres,
        vertex_time=options["vertex_time_precision_ms"] - 1,
        numbers={name: (max(each) - min(each)) / U16_MAX * _HALF for name, each in numbers.items()},
        vertex_value_steps=NO_VALUE - 1 if options["quantize_vertex_values"] else None,
        extra_triangles=True,
    )


def _large_packs(dataset: "Dataset", target: int | None) -> Iterator[Miss]:
    """A writer that makes one pack may just lack the option. The text does not say if the magic counts."""
    packs, blobs = dataset.manifest.packs, {entry.blob for entry in dataset.entries()}
    for pack_id, pack in enumerate(packs if target and len(packs) > 1 else ()):
        if pack.length - MAGIC_BYTES > (target or 0) and sum(blob.pack_id == pack_id for blob in blobs) > 1:
            message = f"Pack {pack_id} holds several blobs and is over the target size."
            yield Miss(message, requirement=objects.PACK_TARGET, expected=target, actual="more")
