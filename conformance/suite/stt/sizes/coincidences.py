"""Lawful values that a short cut takes for something else: for absent, for each other, or for too large."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import product

from conformance.forge.edits import Document
from conformance.forge.stt.columns import GRID_ORIGIN, Affine, Forms, Steps
from conformance.forge.stt.recipe import PLAIN_FORMS, Piece
from conformance.forge.stt.spelling import USUAL_SPELLING
from conformance.suite.engine.family import Draft
from conformance.suite.engine.large import LargeFamily, Plan, large_family
from conformance.suite.engine.operation import Operation
from conformance.suite.stt import capabilities
from conformance.suite.stt.reader.drafts import given, modelled
from conformance.suite.stt.reader.operations import LIST, OPEN, QUERY, READ
from conformance.suite.stt.reader.searches import Search
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.scenes import HOME, NAN, dots, near, piece, with_columns
from conformance.suite.stt.wire import HTTP_READ
from conformance.suite.stt.writer.drafts import at_address, planned
from conformance.suite.stt.writer.operations import WRITE
from reference.stt.constants import Capability, GeometryKind
from reference.stt.features import NUMBER, TEXT, Feature, Layer, Tile, Value
from reference.stt.requirements import frame, manifest, objects, payload

_ANCHORED = [
    capabilities.BY_NAME[each]
    for each in (Capability.ATTR_QUANT, Capability.TIME_DELTA, Capability.VERTEX_VALUE_QUANT)
]
_SIDES = (0, 1, 2, 11, 12)
_TWINS = [*product(_SIDES, repeat=2), (0, 31), (1, 31)]
"""Their x and y agree when they are joined as text, added, swapped, or mixed by a small factor."""


def _twins() -> list[Tile]:
    """At zooms 1 and 11 the zoom, too, runs into x and the start into y."""
    at_once = [at_address(5, x, y) for x, y in _TWINS]
    starts = {(1, 1, 1): (0, 11, 111), (11, 1, 1): (0, 1, 11), (11, 1, 11): (0, 1), (11, 11, 1): (0, 1)}
    return [
        *(_moved(each, 1) for each in at_once),
        *(_moved(at_address(*cell), start) for cell, times in starts.items() for start in times),
    ]


def _moved(tile: Tile, start: int) -> Tile:
    (layer,) = tile.layers
    rows = tuple(replace(row, start_time=start, end_time=start) for row in layer.features)
    return replace(tile, time_start=start, layers=(replace(layer, features=rows),))


@cache
def twin_addresses() -> Specimen:
    pieces = [Piece(each, [PLAIN_FORMS]) for each in _twins()]
    return Specimen("twin-addresses", pieces, {"metadata.temporal_bucket_ms": 1})


def _with_twins(operation: Operation) -> Draft:
    if operation in (LIST, READ):
        return modelled(operation, twin_addresses())
    return Search("", (5, 0, 0), 32, 32, (0, 200)).draft(operation, twin_addresses())


def _twin_plans(operation: Operation) -> Iterator[Plan]:
    if operation is WRITE:
        yield planned("joined-or-added", _twins, 0, {}, bucket_ms=1)
    else:
        yield Plan("joined-or-added", partial(_with_twins, operation), size=0)


ADDRESSES = [
    LargeFamily(
        objects.ROUND_TRIP if operation is WRITE else manifest.ADDRESS,
        operation,
        f"twin-addresses.{operation.name}",
        "Tiles told apart by a key that joins their numbers without a separator, or by a weak hash.",
        partial(_twin_plans, operation),
    )
    for operation in (LIST, READ, QUERY, HTTP_READ, WRITE)
]


def _track(name: str, start: int, origin: int) -> Layer:
    """The least values are `-origin`, which the second line does not start with."""
    rows = (
        Feature(
            row,
            at,
            at + 8,
            (HOME, near(1, 1), near(2, 0)),
            {"level": 3.0 * row - origin},
            vertex_time=(at, at + 4, at + 8),
            vertex_value=(65_534.0 * row - origin, NAN, 1.0),
        )
        for row, at in enumerate((start, start + 16))
    )
    return Layer(name, GeometryKind.LINESTRING, tuple(rows), {"level": NUMBER})


def zero_anchors() -> Specimen:
    """A layer whose anchors are not 0 comes before each, for a reader that would keep those."""

    def forms(origin: int) -> Forms:
        affine = Affine(-float(origin), 1.0)
        steps = Steps(origin, 4)
        return Forms(
            st=True, et="dur32", vertex_time=steps, qa={"level": affine}, vq={"vertex_value": affine}
        )

    origins = 8, 0, 4, 0
    layers = tuple(map(_track, "abcd", (8, 0, 8, 8), origins))
    tile = piece(layers[0]).tile
    return Specimen("zero-anchors", [Piece(replace(tile, layers=layers), list(map(forms, origins)))])


@large_family(
    frame.META_PER_TILE,
    READ,
    hunts="An origin or an anchor of 0 that is taken to be absent.",
    needs=_ANCHORED,
)
def anchors_of_zero() -> Iterator[Plan]:
    yield Plan("after-others", lambda: modelled(READ, zero_anchors()), size=0)


def blank_values() -> Layer:
    """Values that are present, beside the nulls that they could be taken for."""
    blanks: dict[str, tuple[str, Value]] = {
        "nan": (NUMBER, NAN),
        "zero": (NUMBER, 0.0),
        "empty": (TEXT, ""),
        "nans": ("f32[2]", (NAN, NAN)),
        "zeros": ("f32[2]", (0.0, 0.0)),
        "black": ("u8[3]", (0.0, 0.0, 0.0)),
        "white": ("u8[3]", (255.0, 255.0, 255.0)),
    }
    return with_columns(
        dots(3), {name: (kind, [value, None, value]) for name, (kind, value) in blanks.items()}
    )


@large_family(payload.PROPERTY_TYPES, READ, hunts="A value that is all NaN, all zero or empty, read as null.")
def blanks_beside_nulls() -> Iterator[Plan]:
    yield Plan("each-type", lambda: modelled(READ, Specimen("blanks", [piece(blank_values())])), size=0)


def named_as_keys() -> Specimen:
    """Each column's name is a key of `qa`, inside TILE_META, where it has another meaning one level up."""
    names = "et", "qa", "sorted", "st", "t0", "vb", "vq", "vt", "vtf"
    layer = with_columns(dots(2), dict.fromkeys(names, (NUMBER, [0.5, 1.25])))
    return Specimen("named-as-keys", [piece(layer, Forms(qa=dict.fromkeys(names, Affine(0.5, 0.25))))])


@large_family(
    payload.ATTR_QUANT,
    READ,
    hunts="A key of TILE_META that is looked for, or converted, at any depth.",
    needs=[capabilities.BY_NAME[Capability.ATTR_QUANT]],
)
def columns_named_as_keys() -> Iterator[Plan]:
    yield Plan("each-key", lambda: modelled(READ, named_as_keys()), size=0)


def past_the_edge() -> Specimen:
    """The nodes of this grid that are nearest to 180 and to 90 degrees lie beyond them."""
    grid = [Affine(origin, 0.875) for origin in GRID_ORIGIN[:2]]
    corners = [(180.5, 0.125), (0.25, 90.25), (-180.0, -90.0), (-180.875, 0.125)]
    line = Layer("default", GeometryKind.LINESTRING, (Feature(1, 0, 0, (corners[0], *corners)),))
    return Specimen("past-the-edge", [piece(line, Forms(grid=grid), zoom=0)])


@large_family(
    payload.COORD_QUANT,
    READ,
    hunts="A decoded position that is clamped to the map, or wrapped around it.",
    needs=[capabilities.BY_NAME[Capability.COORD_QUANT]],
)
def grid_past_the_edge() -> Iterator[Plan]:
    yield Plan("east-north-west", lambda: modelled(READ, past_the_edge()), size=0)


def _with_decoys(document: Document) -> Document:
    """Put a wrong copy of an object before and after its own keys, both as an object and inside a text."""
    wrong = json.loads(re.sub(r"(?<=[:\[,])\d+(?=[,\]}])", "7", USUAL_SPELLING.compact(document).decode()))
    return {"a": wrong, "aa": USUAL_SPELLING.compact(wrong).decode(), **document, "zz": wrong}


def decoys() -> Specimen:
    return zero_anchors().but(
        "decoys",
        layer=lambda layer: replace(layer, meta=_with_decoys(dict(layer.meta))),
        manifest=lambda old: _with_decoys(old | {"metadata": _with_decoys(old["metadata"])}),
    )


def _decoy_plans(operation: Operation) -> Iterator[Plan]:
    yield Plan("before-and-after", lambda: given(operation, decoys()), size=0)


DECOYS = [
    LargeFamily(
        frame.META_UNKNOWN_KEYS if operation is READ else manifest.UNKNOWN_KEYS,
        operation,
        f"decoys.{operation.name}",
        "A number that is looked for in the text, to keep its 64 bits, and is found under an unknown key.",
        partial(_decoy_plans, operation),
        _ANCHORED,
    )
    for operation in (OPEN, READ)
]
