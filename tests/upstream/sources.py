"""Synthetic features, and the Parquet files that carry them to `stt-build`.

Every row has a `name` of its own, by which a decoded feature is traced to its source.
"""

import struct
from collections.abc import Callable
from pathlib import Path
from random import Random
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

Row = dict[str, Any]

MINUTE, HOUR, DAY = 60_000, 3_600_000, 86_400_000
EPOCH = 20_460 * DAY  # starts a bucket of an hour, a day or 30 days
_WKB_TYPES = {"point": 1, "line": 2, "polygon": 3, "multipoint": 4, "multiline": 5, "multipolygon": 6}
_LIST_TYPES = {
    "vertex_timestamps": pa.list_(pa.int64()),
    "vertex_values": pa.list_(pa.float32()),
    "vertex_value_matrix": pa.list_(pa.float32()),
}


def points(count: int = 48) -> list[Row]:
    """Events around one harbour, with a property of each type and nulls in most."""
    random = Random(1)
    return [
        {
            "name": f"p{index}",
            "geometry": ("point", (4 + random.random(), 52 + random.random())),
            "timestamp": (start := EPOCH + random.randrange(2 * HOUR)),
            "until": start + random.randrange(3 * HOUR),
            "much_later": start + 60 * DAY,
            "speed": None if index % 7 == 3 else random.random() * 40 - 5,
            "crew": None if index % 5 == 1 else random.randrange(30),
            "tonnes": random.randrange(900_000),
            "height": None if index == 2 else random.randrange(4000) / 4,
            "depth": -random.randrange(400) / 4,
            "red": random.randrange(256),
            "green": random.randrange(256),
            "vessel": None if index % 9 == 4 else random.choice(["container ship", "pilot boat", "færge ⛴"]),
        }
        for index in range(count)
    ]


def crowd() -> list[Row]:
    """Enough points to fill several packs of the smallest size, 1 MiB."""
    return points(30_000)


def worldwide() -> list[Row]:
    """Points on tile edges, on the antimeridian, at the origin and at the grid's ends, 70 days apart."""
    places = [(0, 0), (180, 10), (-180, -10), (90, 0), (-90, 66.5), (12, 85.05), (12, -85.05), (179.99, 0)]
    return [
        {"name": f"w{index}", "geometry": ("point", place), "timestamp": index % 2 * 70 * DAY + index}
        for index, place in enumerate(places)
    ]


def trips(every: int = 5 * MINUTE, lasting: int = 9 * MINUTE, stride: float = 0.01) -> list[Row]:
    """Six timed lines. The spacing and length in time decide the form of `vertex_time`."""
    random = Random(2)
    rows = []
    for index in range(6):
        start, size = EPOCH + index * every + 17, 2 + index
        lon, lat = 4 + random.random(), 52 + random.random()
        line = [(lon + step * stride, lat + random.random() * stride) for step in range(size)]
        rows.append(
            {
                "name": f"t{index}",
                "geometry": ("line", line),
                "timestamp": start,
                "until": start + lasting,
                "vertex_timestamps": [start + lasting * step // (size - 1) for step in range(size)],
                "vertex_values": [
                    float("nan") if step == 2 else random.randrange(-80, 800) / 8 for step in range(size)
                ],
                "speed": random.random() * 30,
            }
        )
    return rows


def roads() -> list[Row]:
    """Untimed lines with four values for each vertex."""
    random = Random(3)
    rows = trips()
    for row in rows:
        del row["vertex_timestamps"], row["vertex_values"]
        row["vertex_value_matrix"] = [random.randrange(1000) / 4 for _ in range(4 * len(row["geometry"][1]))]
    return rows


def _square(lon: float, lat: float, side: float) -> list[tuple[float, float]]:
    return [(lon, lat), (lon + side, lat), (lon + side, lat + side), (lon, lat + side), (lon, lat)]


def _shapes(prefix: str, geometries: list[tuple[str, Any]]) -> list[Row]:
    return [
        {"name": f"{prefix}{index}", "geometry": geometry, "timestamp": EPOCH + (7 - index) * MINUTE}
        for index, geometry in enumerate(geometries)
    ]


def plots(side: float = 0.125) -> list[Row]:
    """A plain polygon, one with a hole, one in two parts, and a concave one."""
    holed = [_square(4.25, 52.25, side), _square(4.25 + side / 4, 52.25 + side / 4, side / 2)[::-1]]
    concave = [(4.5, 52.0), (4.75, 52.0), (4.625, 52.0625), (4.75, 52.125), (4.5, 52.125), (4.5, 52.0)]
    return _shapes(
        "a",
        [
            ("polygon", [_square(4.0, 52.0, side)]),
            ("polygon", holed),
            ("multipolygon", [holed, [_square(4.25 + 2 * side, 52.25, side)]]),
            ("polygon", [concave]),
        ],
    )


def archipelago() -> list[Row]:
    """One feature that needs 32-bit triangle indices. Its vertices repeat, so it compresses well."""
    first, *rest = _square(4.0, 52.0, 0.125)
    return _shapes("i", [("multipolygon", [[[first] * 65_536 + rest], [_square(4.25, 52.0, 0.125)]])])


def outliers() -> list[Row]:
    """A property that fits 16 bits in one tile and is too large to quantize in the next."""
    return [
        {"name": f"o{hour}", "geometry": ("point", (4, 52)), "timestamp": EPOCH + hour * HOUR, "mass": mass}
        for hour, mass in enumerate((7, 3_000_000_000))
    ]


def mixed() -> list[Row]:
    """Every kind of geometry in one tile."""
    line = [(4.1, 52.1), (4.2, 52.15), (4.3, 52.1)]
    return _shapes(
        "m",
        [
            ("point", (4.5, 52.5)),
            ("line", line),
            ("polygon", [_square(4.0, 52.0, 0.25)]),
            ("multipoint", [(4.6, 52.6), (4.7, 52.7)]),
            ("multiline", [line, [(4.4, 52.4), (4.5, 52.45)]]),
        ],
    )


def seam() -> list[Row]:
    """A polygon and a line that cross the antimeridian."""
    ring = [(179.0, 10.0), (-179.0, 10.0), (-179.0, 12.0), (179.0, 12.0), (179.0, 10.0)]
    return _shapes("s", [("polygon", [ring]), ("line", [(179.5, -5.0), (-179.5, -6.0)])])


SOURCES: dict[str, Callable[[], list[Row]]] = {
    **{source.__name__: source for source in (points, crowd, worldwide, trips, roads)},
    **{source.__name__: source for source in (plots, archipelago, outliers, mixed, seam)},
    "commutes": lambda: trips(every=3 * DAY),
    "voyages": lambda: trips(every=DAY, lasting=4 * DAY),
    "drifts": lambda: trips(every=DAY, lasting=60 * DAY),
    "flights": lambda: trips(lasting=2 * HOUR, stride=1.5),
    "provinces": lambda: plots(side=4.0),
}


def write_parquet(rows: list[Row], path: Path) -> None:
    columns = {key: [row[key] for row in rows] for key in rows[0]}
    columns["geometry"] = [_wkb(*geometry) for geometry in columns["geometry"]]
    arrays = {key: pa.array(values, _LIST_TYPES.get(key)) for key, values in columns.items()}
    pq.write_table(pa.table(arrays), path)


def _wkb(kind: str, shape: Any) -> bytes:
    header = struct.pack("<BI", 1, _WKB_TYPES[kind])
    if kind == "point":
        return header + struct.pack("<2d", *shape)
    if kind == "line":
        return header + _path(shape)
    members = [_path(each) if kind == "polygon" else _wkb(kind.removeprefix("multi"), each) for each in shape]
    return header + struct.pack("<I", len(members)) + b"".join(members)


def _path(positions: list[tuple[float, float]]) -> bytes:
    return struct.pack("<I", len(positions)) + b"".join(struct.pack("<2d", *each) for each in positions)
