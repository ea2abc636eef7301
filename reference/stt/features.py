"""Canonical features: what a tile means, whichever forms it was stored in.

The reader returns these and the writer takes them. They hold only ints, floats, strings, tuples and dicts.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from reference.stt.constants import RAW_VARIANT, GeometryKind

Position = tuple[float, ...]
"""Longitude and latitude in degrees, and for points perhaps an altitude."""
Value = float | str | tuple[float, ...] | None

NUMBER = "number"
TEXT = "text"


def vector_type(component: str, width: int) -> str:
    """Name the type of a vector group, such as "f32[3]" or "u8[4]"."""
    return f"{component}[{width}]"


@dataclass(frozen=True)
class Feature:
    id: int
    start_time: int
    end_time: int
    geometry: tuple[Any, ...]
    """A position, a tuple of positions (a line), or a tuple of rings of positions (a polygon)."""
    properties: Mapping[str, Value] = field(default_factory=dict)
    """A reader gives every column of the layer, with None for a null."""
    vertex_time: tuple[int, ...] | None = None
    vertex_value: tuple[float, ...] | None = None
    vertex_value_matrix: tuple[float, ...] | None = None
    """The layer's `value_buckets` values for the first vertex, then for the second, and so on."""
    triangles: tuple[int, ...] | None = None
    """As stored; None if the column is absent or this list is empty. See `exact.triangles`."""
    part_offsets: tuple[int, ...] = (0,)
    """The index of the first ring of each part of a polygon."""


@dataclass(frozen=True)
class Layer:
    name: str
    kind: GeometryKind
    features: tuple[Feature, ...]
    columns: Mapping[str, str] = field(default_factory=dict)
    """Each property's type: `NUMBER`, `TEXT` or a `vector_type`. The writer infers unlisted ones."""
    value_buckets: int | None = None


@dataclass(frozen=True)
class Tile:
    zoom: int
    x: int
    y: int
    time_start: int
    layers: tuple[Layer, ...]
    variant_id: int = RAW_VARIANT
    bucket_ms: int | None = None
    """The width of a temporal LOD tile; None for the base tier."""


def positions(kind: GeometryKind, geometry: tuple[Any, ...]) -> list[Position]:
    """Return a geometry's vertices, across all rings."""
    if kind == GeometryKind.POINT:
        return [geometry]
    if kind == GeometryKind.LINESTRING:
        return list(geometry)
    return [position for ring in geometry for position in ring]
