"""Short ways to write a case for a writer."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from conformance.forge.stt.recipe import HOUR
from conformance.suite.engine.expectation import OneOf, Value
from conformance.suite.engine.family import Draft, accepts
from conformance.suite.engine.large import Plan
from conformance.suite.engine.quantities import Carried
from conformance.suite.stt.shapes import tile_form
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.scenes import HOME, at, with_columns
from reference.stt.constants import GeometryKind
from reference.stt.exact.grid import tile_at, tile_box
from reference.stt.features import NUMBER, TEXT, Feature, Layer, Position, Tile

LOSSLESS = {
    "pack_target_bytes": None,
    "page_entries": None,
    "blob_order": None,
    "compact_times": True,
    "coordinate_metres": None,
    "quantize_attributes": False,
    "quantize_vertex_values": False,
    "vertex_time_precision_ms": 1,
}
LOSSY: dict[str, Any] = {
    "coordinate_metres": 1.0,
    "quantize_attributes": True,
    "quantize_vertex_values": True,
}
EVERY_OPTION: dict[str, Any] = LOSSY | {
    "pack_target_bytes": 1500,
    "page_entries": 2,
    "blob_order": "time-major",
    "vertex_time_precision_ms": 1000,
}


def writing(
    name: str, source: Specimen | Sequence[Tile], bucket_ms: int = HOUR, lod: Any = (), **options: Any
) -> Draft:
    tiles = [piece.tile for piece in source.pieces] if isinstance(source, Specimen) else source
    forms = [tile_form(each) for each in reversed(tiles)]
    return accepts(name, tiles=forms, bucket_ms=bucket_ms, temporal_lod=lod, options=LOSSLESS | options)


def planned(
    name: str, make: Callable[[], Sequence[Tile]], size: int, carries: Carried, **options: Any
) -> Plan:
    def draft() -> Draft:
        # `accepts` would have the oracle write the dataset too, to learn that there is no result.
        return replace(writing(name, make(), **options), intent=Value(None))

    return Plan(name, draft, size=size, carries=carries)


def or_refusal(draft: Draft, why: str) -> Draft:
    """The writer may refuse, but must not write something else."""
    return replace(draft, intent=OneOf(why, (None,), or_refusal=True))


def dots(count: int, hour: int = 0, name: str = "default", place: Position = HOME) -> Layer:
    """Instants at one place, a millisecond apart."""
    rows = (Feature(row, at(hour, 1, row), at(hour, 1, row), place) for row in range(count))
    return Layer(name, GeometryKind.POINT, tuple(rows))


def table(columns: Mapping[str, Sequence[Any]], hour: int = 0, name: str = "default") -> Layer:
    """Points with these numbers and texts. Short columns end in nulls."""
    count = max(map(len, columns.values()))
    typed = {
        column: (
            TEXT if any(isinstance(value, str) for value in values) else NUMBER,
            [float(value) if isinstance(value, int) else value for value in values]
            + [None] * (count - len(values)),
        )
        for column, values in columns.items()
    }
    return with_columns(dots(count, hour, name), typed)


def spans(*times: tuple[int, int], name: str = "default") -> Layer:
    rows = (Feature(row, start, end, HOME) for row, (start, end) in enumerate(times))
    return Layer(name, GeometryKind.POINT, tuple(rows))


def tile_in(zoom: int, moved: Tile) -> Tile:
    """The tile over `HOME` at another zoom, so that several series can share a dataset."""
    x, y = tile_at(zoom, *HOME)
    return replace(moved, zoom=zoom, x=x, y=y)


def at_address(zoom: int, x: int, y: int, hour: int = 0) -> Tile:
    """A tile with one point in its middle, rounded so that no maths library shows in it."""
    box = tile_box(zoom, x, y)
    middle = round((box.west + box.east) / 2, 9), round((box.south + box.north) / 2, 9)
    row = Feature(x << 32 | y, at(hour, 1), at(hour, 2), middle)
    return Tile(zoom, x, y, at(hour), (Layer("default", GeometryKind.POINT, (row,)),))
