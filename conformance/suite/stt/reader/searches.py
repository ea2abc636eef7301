"""Queries at deep zooms, the edges of the map and far times, each with the answer that the model gives."""

from collections.abc import Iterator
from dataclasses import dataclass

from conformance import wire
from conformance.suite.engine.expectation import Value
from conformance.suite.engine.family import Draft, expects
from conformance.suite.engine.operation import Operation
from conformance.suite.engine.quantities import boundaries
from conformance.suite.stt.directory.draws import DEEPEST_ZOOM
from conformance.suite.stt.reader.operations import QUERY
from conformance.suite.stt.shapes import address_form
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.boundaries import (
    POLAR_ROWS,
    QUERIED_ZOOMS,
    Cell,
    cell_of_key,
    corners,
    landmark,
    polar_cell,
    within,
)
from conformance.suite.stt.specimens.scenes import EPOCH, HOME, ZOOM
from reference.stt.constants import I64_MAX
from reference.stt.exact.directory import Entry
from reference.stt.exact.grid import tile_at
from reference.stt.features import Tile

HOME_CELL = (ZOOM, *tile_at(ZOOM, *HOME))


@dataclass(frozen=True)
class Search:
    """Its box ends a quarter of a tile from any edge, so no rounding can change its answer."""

    name: str
    cell: Cell
    """The north-western tile."""
    columns: int = 1
    rows: int = 1
    window: tuple[int, int] = (EPOCH, EPOCH + 1)
    variant_id: int = 0
    bucket_ms: int | None = None
    pole: int = 0
    """Stretch the box to the latitude 90 or -90."""

    @property
    def box(self) -> dict[str, float]:
        zoom, x, y = self.cell
        across, down = (0.75 if count > 1 else 0.25 for count in (self.columns, self.rows))
        west, north = within(self.cell, across, down)
        east, south = within((zoom, x + self.columns - 1, y + self.rows - 1), 1 - across, 1 - down)
        stretched = {"north" if self.pole > 0 else "south": float(self.pole)} if self.pole else {}
        return {"west": west, "south": south, "east": east, "north": north} | stretched

    def finds(self, entry: Entry, base_ms: int) -> bool:
        zoom, x, y = self.cell
        return (
            (entry.zoom, entry.variant_id) == (zoom, self.variant_id)
            and (entry.bucket_ms or base_ms) == (self.bucket_ms or base_ms)
            and 0 <= entry.x - x < self.columns
            and 0 <= entry.y - y < self.rows
            and entry.time_end >= self.window[0]
            and entry.earliest <= self.window[1]
        )

    def draft(self, operation: Operation, specimen: Specimen) -> Draft:
        """A case of `stt_query`, or else of `stt_http_read`."""
        base_ms = specimen.contents.manifest["metadata"]["temporal_bucket_ms"]
        found = [entry for entry in specimen.entries if self.finds(entry, base_ms)]
        start, end = self.window
        arguments = {
            "dataset": specimen.dataset,
            "zoom": self.cell[0],
            "box": self.box,
            "start": start,
            "end": end,
        }
        if operation is QUERY:
            arguments |= {"variant_id": self.variant_id, "bucket_ms": self.bucket_ms, "choose_tier": False}
        result = list(map(address_form, found)) if operation is QUERY else _ids(found, specimen)
        expected = Value(wire.encode(operation.result, result))
        return expects(self.name, expected, **arguments).needing(*specimen.needs)


def _ids(entries: list[Entry], specimen: Specimen) -> list[int]:
    def address(item: Entry | Tile) -> tuple[int, ...]:
        return item.zoom, item.x, item.y, item.time_start

    wanted = set(map(address, entries))
    tiles = (piece.tile for piece in specimen.pieces if address(piece.tile) in wanted)
    return sorted(feature.id for tile in tiles for layer in tile.layers for feature in layer.features)


def at_depth(zoom: int) -> Iterator[Search]:
    """For `boundaries.PLACES`."""
    _, x, y = landmark(zoom)
    middle = (1 << zoom - 1) - 1
    yield Search(f"zoom-{zoom}-two-by-three", (zoom, x, y - 1), 2, 3)
    yield Search(f"zoom-{zoom}-around-0-0", (zoom, middle, middle), 2, 2)
    yield Search(f"zoom-{zoom}-south-west-of-0-0", (zoom, middle, middle + 1))
    for name, cell in zip(
        ("north-west", "south-west", "north-east", "south-east"), corners(zoom), strict=True
    ):
        yield Search(f"zoom-{zoom}-{name}-corner", cell, pole=-90 if cell[2] else 90)


def in_thin_rows() -> Iterator[Search]:
    """For `boundaries.places_and_polar_rows`. A row there is about as high as one step of a Float32."""
    for row in POLAR_ROWS:
        yield Search(f"rows-from-{row}-north", polar_cell(row, False), rows=2)
        yield Search(f"rows-from-{row}-south", polar_cell(row + 1, True), rows=2)
    yield Search("one-thin-row", polar_cell(POLAR_ROWS[0], False))


def by_place() -> Iterator[Search]:
    yield from (Search(f"zoom-{zoom}", landmark(zoom)) for zoom in range(DEEPEST_ZOOM + 1))
    yield from (search for zoom in QUERIED_ZOOMS for search in at_depth(zoom))
    yield Search("zoom-8-whole-map", (8, 0, 0), 256, 256)
    for each in boundaries(1, 2**DEEPEST_ZOOM - 2)[:-1]:
        yield Search(f"x-and-y-{each}", (DEEPEST_ZOOM, each, each))
    for key in boundaries(1, 4**DEEPEST_ZOOM - 2)[:-1]:
        yield Search(f"key-{key}", cell_of_key(DEEPEST_ZOOM, key))


def by_time(specimen: Specimen) -> Iterator[Search]:
    """For a dataset of instants at home."""
    times = [piece.tile.time_start for piece in specimen.pieces]
    yield from (Search(f"at-{time}", HOME_CELL, window=(time, time)) for time in times)
    yield Search("all-between-the-ends", HOME_CELL, window=(times[0] + 1, times[-1] - 1))


def open_ended() -> Iterator[Search]:
    for time in boundaries(-I64_MAX - 1, -1):
        yield Search(f"from-{time}", HOME_CELL, window=(time, 128))
    for time in boundaries(2**53, I64_MAX):
        yield Search(f"until-{time}", HOME_CELL, window=(EPOCH, time))
    yield Search("before-1970", HOME_CELL, window=(-(2**32), -1))
    yield Search("all-time", HOME_CELL, window=(-I64_MAX - 1, I64_MAX))
