"""Turns canonical features into the columns of a layer, in forms that are chosen and not worked out."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from conformance.forge.stt.arrow import (
    F32,
    F64,
    I32,
    I64,
    LIST,
    PLAIN_IPC,
    U8,
    U16,
    U32,
    U64,
    UTF8,
    Column,
    Field,
    Ipc,
)
from conformance.forge.stt.spelling import USUAL_SPELLING, Spelling
from reference.stt.constants import METRES_PER_DEGREE, NO_VALUE, VERTEX_VALUE_COLUMNS, GeometryKind
from reference.stt.features import NUMBER, TEXT, Layer

CRS84 = '{"crs":"OGC:CRS84","crs_type":"authority_code"}'
GRID_ORIGIN = (-180.0, -90.0, 0.0)


class Affine(NamedTuple):
    origin: float
    step: float
    type: str = U16

    def quantized(self, value: float | None) -> int | None:
        return None if value is None else round((value - self.origin) / self.step)


class Steps(NamedTuple):
    """A form of `vertex_time`."""

    origin: int | None
    """None counts from each feature's own start."""
    step: int
    type: str = U16


@dataclass(frozen=True)
class Forms:
    """By default a layer needs no capability."""

    st: bool = False
    et: str | None = None
    grid_metres: float | None = None
    qa: Mapping[str, Affine] = field(default_factory=dict)
    vq: Mapping[str, Affine] = field(default_factory=dict)
    vertex_time: Steps | None = None
    triangle_type: str = U16
    categories: Mapping[str, Sequence[str]] = field(default_factory=dict)
    dictionaries_in_template: bool = False
    inline_core: bool = False
    inline_props: bool = False
    alignment: int = 8
    crs: bool = True
    grid: Sequence[Affine] | None = None
    """Any grid, by axis, in place of the usual one of `grid_metres`."""
    ipc: Ipc = PLAIN_IPC
    spelling: Spelling = USUAL_SPELLING
    """Of `stt:quant` and, as far as its canonical form allows, of TILE_META."""

    @property
    def axes(self) -> Sequence[Affine]:
        """The grid of the coordinates; empty if they are not quantized."""
        usual = map(Affine, GRID_ORIGIN, grid_steps(self.grid_metres)) if self.grid_metres else ()
        return self.grid or list(usual)


def grid_steps(metres: float) -> tuple[float, float, float]:
    return metres / METRES_PER_DEGREE, metres / METRES_PER_DEGREE, metres


def tile_meta(layer: Layer, forms: Forms) -> dict[str, Any]:
    starts = [feature.start_time for feature in layer.features]
    steps = forms.vertex_time
    keys = {
        "et": forms.et,
        "qa": {name: affine[:2] for name, affine in forms.qa.items()} or None,
        "sorted": starts == sorted(starts) or None,
        "st": "u32" if forms.st else None,
        "t0": min(starts, default=None),
        "vb": layer.value_buckets,
        "vq": {name: affine[:2] for name, affine in forms.vq.items()} or None,
        "vt": steps[:2] if steps and steps.origin is not None else None,
        "vtf": steps.step if steps and steps.origin is None else None,
    }
    return {key: value for key, value in keys.items() if value is not None}


def core_columns(layer: Layer, forms: Forms) -> Iterator[Column]:
    rows = layer.features
    t0 = min(row.start_time for row in rows) if forms.st else 0
    yield Column(Field("id", U64), [row.id for row in rows])
    yield Column(Field("start_time", U32 if forms.st else I64), [row.start_time - t0 for row in rows])
    if forms.et is None:
        yield Column(Field("end_time", I64), [row.end_time for row in rows])
    elif forms.et == "dur32":
        yield Column(Field("end_time", U32), [row.end_time - row.start_time for row in rows])
    yield _geometry(layer, forms)
    if any(row.vertex_time for row in rows):
        yield _vertex_time(layer, forms.vertex_time or Steps(0, 1, I64))
    for name in VERTEX_VALUE_COLUMNS:
        if any(lists := [getattr(row, name) for row in rows]):
            yield _vertex_values(name, lists, forms.vq.get(name))
    if any(row.triangles for row in rows):
        yield list_column("triangles", forms.triangle_type, [row.triangles or () for row in rows])
    if any(len(row.part_offsets) > 1 for row in rows):
        yield list_column("part_offsets", U32, [row.part_offsets for row in rows])


def props_columns(layer: Layer, forms: Forms) -> Iterator[Column]:
    for name, kind in layer.columns.items():
        values: list[Any] = [row.properties.get(name) for row in layer.features]
        if affine := forms.qa.get(name):
            yield Column(Field(name, affine.type, True), list(map(affine.quantized, values)))
        elif kind == NUMBER:
            yield Column(Field(name, F64, True), values)
        elif kind == TEXT:
            yield Column(Field(name, UTF8, True, categories=forms.categories.get(name)), values)
        else:
            component, width = kind.removesuffix("]").split("[")
            if component == "u8":
                values = [each and tuple(map(int, each)) for each in values]
            item = Field("item", U8 if component == "u8" else F32)
            yield Column(Field(name, LIST, True, item, int(width)), values)


def list_column(name: str, kind: str, lists: Sequence[Any], nullable: bool = False) -> Column:
    return Column(Field(name, LIST, nullable, Field("item", kind, True)), lists)


def _geometry(layer: Layer, forms: Forms) -> Column:
    shapes: list[Any] = [row.geometry for row in layer.features]
    axes = "xyz" if layer.kind == GeometryKind.POINT and any(len(shape) == 3 for shape in shapes) else "xy"
    metadata = {"ARROW:extension:name": f"geoarrow.{layer.kind}"}
    if grid := forms.axes[: len(axes)]:
        quant = {f"{axis}0": affine.origin for axis, affine in zip(axes, grid, strict=True)}
        quant |= {f"s{axis}": affine.step for axis, affine in zip(axes, grid, strict=True)}
        metadata["stt:quant"] = forms.spelling.compact(quant).decode()
        shapes = [_indices(shape, grid) for shape in shapes]
    elif forms.crs:
        metadata["ARROW:extension:metadata"] = CRS84
    nested = {GeometryKind.LINESTRING: ["vertices"], GeometryKind.POLYGON: ["vertices", "rings"]}
    child, width = Field(axes, I32 if grid else F64), len(axes)
    for level in nested.get(layer.kind, []):
        child, width = Field(level, LIST, child=child, width=width or None), 0
    return Column(Field("geometry", LIST, child=child, width=width or None, metadata=metadata), shapes)


def _indices(shape: Sequence[Any], grid: Sequence[Affine]) -> list[Any]:
    if isinstance(shape[0], tuple):
        return [_indices(part, grid) for part in shape]
    return list(map(Affine.quantized, grid, shape))


def _vertex_time(layer: Layer, steps: Steps) -> Column:
    lists = []
    for row in layer.features:
        origin = row.start_time if steps.origin is None else steps.origin
        lists.append(row.vertex_time and [(time - origin) // steps.step for time in row.vertex_time])
    return list_column("vertex_time", steps.type, lists, nullable=True)


def _vertex_values(name: str, lists: Sequence[Any], affine: Affine | None) -> Column:
    if affine:
        lists = [
            row and [NO_VALUE if math.isnan(each) else affine.quantized(each) for each in row]
            for row in lists
        ]
    return list_column(name, U16 if affine else F32, lists, nullable=True)
