"""The geometry of the map and of the plot of error against latitude, in a frame of 720 by 360 units."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from conformance.report.findings import Severity
from conformance.report.outlines import Ring, cell_outline
from conformance.report.summary import Finding
from reference.mortie.ellipsoid import AUTHALIC

WIDTH, HEIGHT = 720, 360
TOLERANCE_EXPONENT = -13
_SMALLEST_BOX = 4
_NARROWEST_VIEW = 1e-4
_COAST_VIEW = 20
"""In a view of fewer degrees than this, the coarse coastline would mislead."""

Box = tuple[float, float, float, float]
Picture = Mapping[str, Any]
Tick = tuple[int, str]


class Area(NamedTuple):
    """A tile is its box. A HEALPix cell has a ring, since the boxes of neighbours overlap."""

    box: Box
    ring: Ring | None = None


class Layer(NamedTuple):
    """SVG path data for the findings of one severity."""

    severity: str
    dots: str
    boxes: str = ""


class View(NamedTuple):
    """A plate carrée window that is `span` degrees wide and half as high."""

    west: float = -180
    north: float = 90
    span: float = 360

    def x(self, lon: float) -> int:
        return round((lon - self.west) / self.span * WIDTH)

    def y(self, lat: float) -> int:
        return round((self.north - lat) / self.span * WIDTH)


WORLD = View()


class Map(NamedTuple):
    layers: list[Layer]
    covered: str
    meridians: list[Tick]
    parallels: list[Tick]
    land: str
    """The transform that fits the coastline to the view, or empty to leave it out."""
    locator: str
    """Where the view lies on a map of the world, or empty if it is the world."""


class Plot(NamedTuple):
    layers: list[Layer]
    latitudes: list[Tick]
    decades: list[Tick]
    tolerance: int


class Charts(NamedTuple):
    map: Map | None
    plot: Plot | None


def charts(
    findings: Sequence[Finding], covered: Sequence[Sequence[float] | str] = (), convention: str = AUTHALIC
) -> Charts:
    """`covered` holds boxes, or the decimal ids of cells."""
    # Errors come last, so that nothing is drawn over them.
    pictures = {
        severity.value: [p for each in findings if each["severity"] == severity for p in each["pictures"]]
        for severity in reversed(Severity)
    }
    return Charts(_map(pictures, list(_areas(covered, convention)), convention), _plot(pictures))


def base_cell_edges() -> str:
    """The twelve HEALPix base cells on the map of the world."""
    paths = []
    for lon in range(-180, 181, 90):
        for side in (-1, 1):
            # Between the polar caps, an edge is straight in longitude and the sine of latitude.
            edge = [
                (lon + side * 15 * step, math.degrees(math.asin((6 - 2 * step) / 9))) for step in range(7)
            ]
            points = [(lon, 90.0), *edge, (lon + side * 90, -90.0)]
            if abs(lon + side * 90) <= 180:
                paths.append("M" + "L".join(f"{WORLD.x(x)} {WORLD.y(y)}" for x, y in points))
    return "".join(paths)


def _map(pictures: Mapping[str, list[Picture]], covered: list[Area], convention: str) -> Map | None:
    points = {
        severity: [
            (_wrapped(p["lon"]), p["lat"]) for p in found if "lon" in p and abs(p.get("lat", 99)) <= 90
        ]
        for severity, found in pictures.items()
    }
    faulty = {
        severity: list(_areas((p.get("cell", p["bbox"]) for p in found if "bbox" in p), convention))
        for severity, found in pictures.items()
    }
    # A faulty tile of a low zoom is cropped, lest it shrink the data to a speck.
    areas = [each.box for each in covered]
    extent = _extent(areas) if areas else None
    areas += [box for found in faulty.values() for box, _ in found if not (extent and _overlap(box, extent))]
    spots = [(*point, *point) for found in points.values() for point in found]
    if not areas and not spots:
        return None
    view = view_of(areas + spots) if areas else WORLD
    layers = [
        Layer(key, _dots((view.x(x), view.y(y)) for x, y in points[key]), _shapes(view, faulty[key]))
        for key in pictures
        if points[key] or faulty[key]
    ]
    return blank_map(view)._replace(layers=layers, covered=_shapes(view, covered))


def blank_map(view: View) -> Map:
    step = 90 if view == WORLD else _round_step(view.span / 6)
    south, zoom = view.north - view.span / 2, 360 / view.span
    return Map(
        [],
        "",
        [
            (view.x(lon), _degrees(_wrapped(lon), "EW"))
            for lon in _multiples(step, view.west, view.west + view.span)
        ],
        [(view.y(lat), _degrees(lat, "NS")) for lat in _multiples(min(step, 45), south, view.north)],
        f"translate({view.x(-180)} {view.y(90)}) scale({zoom:.5f})" if view.span >= _COAST_VIEW else "",
        ""
        if view == WORLD
        else _rectangles(WORLD, [(view.west, south, view.west + view.span, view.north)], 24),
    )


def _plot(pictures: Mapping[str, list[Picture]]) -> Plot | None:
    misses = {
        severity: [
            (p["lat"], math.log10(p["miss_rad"]))
            for p in found
            if p.get("miss_rad", 0) > 0 and abs(p.get("lat", 99)) <= 90
        ]
        for severity, found in pictures.items()
    }
    exponents = [exponent for found in misses.values() for _, exponent in found]
    if not exponents:
        return None
    low = math.floor(min(*exponents, TOLERANCE_EXPONENT - 1))
    high = math.floor(max(*exponents, TOLERANCE_EXPONENT)) + 1

    def y(exponent: float) -> int:
        return round((high - exponent) / (high - low) * HEIGHT)

    return Plot(
        [
            Layer(key, _dots((_across(lat), y(e)) for lat, e in found))
            for key, found in misses.items()
            if found
        ],
        [(_across(lat), _degrees(lat, "NS")) for lat in range(-90, 91, 30)],
        [(y(exponent), f"1e{exponent}") for exponent in range(high, low - 1, -math.ceil((high - low) / 7))],
        y(TOLERANCE_EXPONENT),
    )


def _across(lat: float) -> int:
    return round((lat + 90) / 180 * WIDTH)


def _wrapped(lon: float) -> float:
    return lon if abs(lon) <= 180 else (lon + 180) % 360 - 180


def _boxes(boxes: Iterable[Sequence[float]]) -> Iterator[Box]:
    """Bring boxes onto the map, and split those that cross the antimeridian."""
    for west, south, east, north in boxes:
        south, north = sorted(min(max(lat, -90), 90) for lat in (south, north))
        west, east = (-180, 180) if east - west >= 360 else (_wrapped(west), _wrapped(east))
        for left, right in [(west, east)] if west <= east else [(west, 180), (-180, east)]:
            if left < right or west == east:
                yield left, south, right, north


def _areas(places: Iterable[Sequence[float] | str], convention: str) -> Iterator[Area]:
    for place in places:
        if isinstance(place, str):
            for ring in cell_outline(place, convention):
                yield Area(_extent([(*point, *point) for point in ring]), ring)
        else:
            yield from map(Area, _boxes([place]))


def _extent(boxes: Sequence[Box]) -> Box:
    wests, souths, easts, norths = zip(*boxes, strict=True)
    return min(wests), min(souths), max(easts), max(norths)


def _overlap(one: Box, other: Box) -> bool:
    return all(one[axis] < other[axis + 2] and other[axis] < one[axis + 2] for axis in (0, 1))


def view_of(boxes: Sequence[Box]) -> View:
    west, south, east, north = _extent(boxes)
    span = 1.3 * max(east - west, 2 * (north - south), _NARROWEST_VIEW)
    if span > 180:
        return WORLD
    left = min(max((west + east - span) / 2, -180), 180 - span)
    return View(left, max(min((south + north) / 2 + span / 4, 90), span / 2 - 90), span)


def _round_step(least: float) -> float:
    decade = 10.0 ** math.floor(math.log10(least))
    return next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= least)


def _multiples(step: float, low: float, high: float) -> list[float]:
    return [index * step for index in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _degrees(angle: float, sides: str) -> str:
    return f"{abs(angle):.9g}°{sides[angle < 0] if 0 < abs(angle) < 180 else ''}"


def _dots(points: Iterable[tuple[int, int]]) -> str:
    """Strokes of no length, which round caps turn into dots. Those that overlap are drawn once."""
    return "".join(f"M{x} {y}h0" for x, y in sorted({(x // 3, y // 3): (x, y) for x, y in points}.values()))


def _shapes(view: View, areas: Iterable[Area]) -> str:
    """A cell that is too small to see is drawn as a box."""
    boxes, paths = [], set()
    for box, ring in areas:
        if ring and view.x(box[2]) - view.x(box[0]) > _SMALLEST_BOX:
            points = [(min(max(view.x(x), 0), WIDTH), min(max(view.y(y), 0), HEIGHT)) for x, y in ring]
            paths.add("M" + "L".join(f"{x} {y}" for x, y in dict.fromkeys(points)) + "z")
        else:
            boxes.append(box)
    return "".join(sorted(paths)) + _rectangles(view, boxes)


def _rectangles(view: View, boxes: Iterable[Box], least: int = _SMALLEST_BOX) -> str:
    paths = set()
    for west, south, east, north in boxes:
        left, right = max(view.x(west), 0), min(view.x(east), WIDTH)
        top, bottom = max(view.y(north), 0), min(view.y(south), HEIGHT)
        width, height = max(right - left, least), max(bottom - top, least)
        paths.add(f"M{(left + right - width) // 2} {(top + bottom - height) // 2}h{width}v{height}h-{width}z")
    return "".join(sorted(paths))
