"""One HTML file: maps, coverage over time, and the document."""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from conformance.inspection import layout, periods
from conformance.inspection.antimeridian import Path, parts_of
from conformance.inspection.model import Document, Inspection, Picture
from conformance.report.charts import WIDTH, WORLD, Map, View, blank_map, view_of
from conformance.report.templating import fill

MOST_SHAPES = 3000
_ROWS = 200
_SHADES = 5
_SPECK = 3
"""A shape of fewer units than this is drawn as a dot."""


class Drawing(NamedTuple):
    frame: Map
    coasts: list[str]
    """The transforms of the coastline, which a view across the antimeridian needs twice."""
    paths: dict[str, str]
    """By CSS class."""
    least: int
    most: int


def render(found: Inspection) -> str:
    return fill(
        "inspection.html.j2",
        found=found,
        sections=list(layout.sections(found.facts, _ROWS)),
        faults=[(fault, layout.fault_lines(fault)) for fault in found.faults[:_ROWS]],
        pictures=[
            (each, _drawing(each), periods.timeline(each.spans) if each.spans else None)
            for each in found.pictures
        ],
        bar_height=periods.BAR_HEIGHT,
    )


def _drawing(picture: Picture) -> Drawing | None:
    shapes = [
        (kind, paths, each["properties"].get(picture.shade) or 0)
        for each in picture.features(MOST_SHAPES)
        for kind, paths in _shapes(each["geometry"])
    ]
    if not shapes:
        return None
    view = _view([_box(paths[0]) for _, paths, _ in shapes])
    amounts = [amount for _, _, amount in shapes]
    least, most = min(amounts), max(amounts)
    drawn: dict[str, list[str]] = defaultdict(list)
    for kind, paths, amount in shapes:
        share = math.log((amount + 1) / (least + 1), (most + 1) / (least + 1)) if most > least else 0.5
        form, data = _path(view, kind, paths)
        drawn[f"{form} shade{min(int(share * _SHADES), _SHADES - 1)}"].append(data)
    frame = blank_map(view)
    beyond = blank_map(view._replace(west=view.west - 360)).land if view.west + view.span > 180 else ""
    joined = {name: "".join(dict.fromkeys(data)) for name, data in sorted(drawn.items())}
    return Drawing(frame, [each for each in (frame.land, beyond) if each], joined, least, most)


def _shapes(geometry: Document | None) -> Iterator[tuple[str, list[Path]]]:
    if geometry:
        kind, parts = parts_of(geometry)
        for part in parts:
            yield kind, {"Point": [[part]], "LineString": [part]}.get(kind, part)


def _box(path: Path) -> tuple[float, float, float, float]:
    lons, lats = [point[0] for point in path], [point[1] for point in path]
    return min(lons), min(lats), max(lons), max(lats)


def _view(boxes: list[tuple[float, float, float, float]]) -> View:
    """Data on both sides of the antimeridian may fit a closer view that is centred there."""
    if (plain := view_of(boxes)) != WORLD or any(west < 0 < east for west, _, east, _ in boxes):
        return plain
    turned = view_of([(w + (half := 180 if w < 0 else -180), s, e + half, n) for w, s, e, n in boxes])
    return plain if turned == WORLD else turned._replace(west=turned.west + 180)


def _path(view: View, kind: str, paths: list[Path]) -> tuple[str, str]:
    scale = WIDTH / view.span
    west = view.west - 360 * (view.west + view.span > 180 and _box(paths[0])[0] < 0)
    lines = [[((p[0] - west) * scale, (view.north - p[1]) * scale) for p in path] for path in paths]
    left, top, right, bottom = _box([list(point) for point in lines[0]])
    if max(right - left, bottom - top) < _SPECK:
        return "speck", f"M{(left + right) / 2:.0f} {(top + bottom) / 2:.0f}h0"
    data = ("M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in line) for line in lines)
    return "area" if kind == "Polygon" else "line", "".join(data)
