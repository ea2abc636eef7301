"""GeoJSON geometries as RFC 7946 wants them: cut at the antimeridian, with outer rings anticlockwise."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from conformance.inspection.model import Document

Path = list[list[float]]

_TURNS = (-360, 0, 360)


def geometry_of(kind: str, parts: Sequence[Any]) -> Document:
    """One part gives `kind`, and any other number its Multi form."""
    if len(parts) == 1:
        return {"type": kind, "coordinates": parts[0]}
    return {"type": f"Multi{kind}", "coordinates": list(parts)}


def parts_of(geometry: Document) -> tuple[str, list[Any]]:
    kind = geometry["type"].removeprefix("Multi")
    return kind, [geometry["coordinates"]] if kind == geometry["type"] else geometry["coordinates"]


def on_the_globe(geometry: Document) -> Document | None:
    """Return None if it is empty, or some position is no place on Earth."""
    kind, parts = parts_of(geometry)
    paths = {"Point": [parts], "LineString": parts}.get(kind) or [ring for part in parts for ring in part]
    if not all(paths) or not all(abs(p[0]) <= 540 and abs(p[1]) <= 90 for path in paths for p in path):
        return None
    if kind == "Point":
        cut = [[lon if abs(lon) <= 180 else (lon + 180) % 360 - 180, *rest] for lon, *rest in parts]
    elif kind == "LineString":
        cut = [piece for line in parts for piece in _cut_line(line)]
    else:
        cut = [piece for rings in parts if rings for piece in _cut_polygon(rings)]
    return geometry_of(kind, cut) if cut else None


def _unwrapped(path: Path) -> Path:
    """A step of more than 180 degrees takes the short way, unless it spans the whole map."""
    points, turn = [path[0]], 0
    for (before, _), (lon, lat) in pairwise(path):
        if abs(lon - before) > 180 and not abs(lon) == abs(before) == 180:
            turn -= 360 * round((lon - before) / 360)
        points.append([lon + turn, lat])
    return points


def _crossing(start: list[float], end: list[float], lon: float) -> list[float]:
    return [lon, start[1] + (end[1] - start[1]) * (lon - start[0]) / (end[0] - start[0])]


def _cut_line(line: Path) -> Iterator[Path]:
    piece: Path = []
    turn = None
    for start, end in pairwise(_unwrapped(line if len(line) > 1 else line * 2)):
        low, high = sorted((start[0], end[0]))
        seams = range(math.floor((low + 180) / 360) * 360 + 180, math.ceil(high), 360)
        points = [start, *(_crossing(start, end, lon) for lon in seams[:: 1 if start < end else -1]), end]
        for first, second in pairwise(points):
            middle = (first[0] + second[0]) / 2
            own = turn if turn is not None and abs(middle - turn) <= 180 else 360 * round(middle / 360)
            if own != turn:
                if piece:
                    yield piece
                piece, turn = [[first[0] - own, first[1]]], own
            piece.append([second[0] - own, second[1]])
    yield piece


def _cut_polygon(rings: list[Path]) -> Iterator[list[Path]]:
    outer, *holes = (_closed(_unwrapped([*ring, ring[0]] if ring[0] != ring[-1] else ring)) for ring in rings)
    west, east = min(outer)[0], max(outer)[0]
    for index, hole in enumerate(holes):
        turn = 0 if west <= hole[0][0] <= east else 360 * round(((west + east) / 2 - hole[0][0]) / 360)
        holes[index] = [[lon + turn, lat] for lon, lat in hole]
    if west >= -180 and east <= 180:
        if len(outer) > 3:
            yield [_wound(outer, 1), *(_wound(hole, -1) for hole in holes if len(hole) > 3)]
        return
    for turn in _TURNS:
        first, *rest = (
            _clipped(_clipped([[x - turn, y] for x, y in each], 1), -1) for each in (outer, *holes)
        )
        if _area(first):
            yield [_wound(first, 1), *(_wound(hole, -1) for hole in rest if _area(hole))]


def _closed(ring: Path) -> Path:
    """A ring that goes right round the world holds the nearer pole."""
    if abs(ring[0][0] - ring[-1][0]) < 180:
        return [*ring[:-1], ring[0]]
    pole = math.copysign(90, sum(lat for _, lat in ring))
    return [*ring, [ring[-1][0], pole], [ring[0][0], pole], ring[0]]


def _clipped(ring: Path, side: int) -> Path:
    """Keep what is within longitude 180 times `side`."""
    kept = []
    for start, end in pairwise(ring):
        if side * start[0] <= 180:
            kept.append(start)
        if (side * start[0] - 180) * (side * end[0] - 180) < 0:
            kept.append(_crossing(start, end, 180.0 * side))
    return [*kept, *kept[:1]]


def _area(ring: Path) -> float:
    return sum((x0 - x1) * (y0 + y1) for (x0, y0), (x1, y1) in pairwise(ring)) / 2


def _wound(ring: Path, sign: int) -> Path:
    return ring[::-1] if _area(ring) * sign < 0 else ring
