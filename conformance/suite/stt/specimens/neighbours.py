"""Tiles and layers that a reader confuses if it keeps state between them, or keys a cache weakly."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from conformance.forge.stt.arrow import I32, U16, U32
from conformance.forge.stt.columns import Affine, Forms, Steps
from conformance.forge.stt.recipe import PLAIN_FORMS, Piece
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.scenes import (
    at,
    dots,
    having,
    instants,
    lines,
    piece,
    points,
    polygons,
    tile,
    timed,
    with_columns,
)
from reference.stt.constants import NO_VALUE
from reference.stt.features import NUMBER, TEXT, Layer

Maker = Callable[[int], tuple[Layer, Forms]]
"""Makes a layer for an hour."""

_CASTAGNOLI = 0x1_05EC_76F1
"""The polynomial of CRC32C. Flipping these bits anywhere in a blob leaves its checksum the same."""


def _in_turn(name: str, makers: Sequence[Maker]) -> list[Specimen]:
    """There and back, so that each follows each of its neighbours: as tiles, and as the layers of one."""
    turns = [*makers, *makers[-2::-1]]
    layers, forms = zip(*(make(0) for make in turns), strict=True)
    named = (replace(layer, name=f"turn-{turn}") for turn, layer in enumerate(layers))
    return [
        Specimen(f"{name}-by-tile", [piece(*make(hour)) for hour, make in enumerate(turns)]),
        Specimen(f"{name}-by-layer", [Piece(tile(*named), forms)]),
    ]


def _texts(values: Sequence[str | None], categories: Sequence[str] | None, **forms: Any) -> Maker:
    columns = {"kind": (TEXT, values), "size": (NUMBER, [each and float(len(each)) for each in values])}
    coded = Forms(categories={"kind": categories} if categories else {})
    return lambda hour: (with_columns(dots(len(values), hour), columns), replace(coded, **forms))


def _ordered(*names: str, inline: bool) -> Maker:
    columns = {name: (NUMBER, [float(ord(name))]) for name in names}
    return lambda hour: (with_columns(dots(1, hour), columns), Forms(inline_core=inline, inline_props=inline))


def _level(affine: Affine | None) -> Maker:
    columns = {"level": (NUMBER, [8.0, 24.0])}
    return lambda hour: (with_columns(dots(2, hour), columns), Forms(qa={"level": affine} if affine else {}))


def _steps(step: int | None, own: bool = False, kind: str = U16) -> Maker:
    return lambda hour: (
        timed(lines(hour), (0, 30, 60), (30, 90), None),
        Forms(vertex_time=Steps(None if own else at(hour, 1), step, kind) if step else None),
    )


def _values(affine: Affine | None, matrix: Affine | None = None) -> Maker:
    chosen = {"vertex_value": affine, "vertex_value_matrix": matrix}
    values = {
        name: [
            tuple(each.origin + index * each.step for index in (0, 3, NO_VALUE - 1))
            if each
            else (1.0, 2.0, 3.0),
            None,
            None,
        ]
        for name, each in chosen.items()
    }
    return lambda hour: (
        replace(having(lines(hour), **values), value_buckets=1),
        Forms(vq={name: each for name, each in chosen.items() if each}),
    )


IN_TURN = [
    *_in_turn(
        "nulls-and-rows",
        [_texts(["long enough", None] * 5, None), _texts(["a", "b"], None), _texts([None], None)],
    ),
    *_in_turn(
        "dictionaries",
        [
            _texts(["a", "b"], "ab", dictionaries_in_template=True),
            _texts(["b", "c"], "bc", dictionaries_in_template=True),
            _texts(["c", "d"], "cd"),
            _texts(["c", "e"], "ce"),
            _texts(["f", "g"], "fg", dictionaries_in_template=True, inline_props=True),
            _texts(["h", "i"], "hi", dictionaries_in_template=True, inline_props=True),
        ],
    ),
    *_in_turn(
        "column-orders",
        [_ordered(*names, inline=inline) for inline in (False, True) for names in ("ab", "ba")],
    ),
    *_in_turn(
        "geometry-kinds",
        [
            lambda hour: (polygons(hour, parts=True, filled=[0, 1, 2]), PLAIN_FORMS),
            lambda hour: (polygons(hour), PLAIN_FORMS),
            lambda hour: (points(hour), PLAIN_FORMS),
            lambda hour: (lines(hour), PLAIN_FORMS),
        ],
    ),
    *_in_turn(
        "time-forms",
        [
            lambda hour: (points(hour, count=2), Forms(st=True, et="dur32")),
            lambda hour: (points(hour, count=2), PLAIN_FORMS),
            lambda hour: (instants(points(hour, count=2)), Forms(st=True, et="zero")),
            lambda hour: (points(hour, count=2), Forms(et="dur32")),
        ],
    ),
    *_in_turn(
        "scales",
        [_level(each) for each in (Affine(8.0, 2.0), Affine(8.0, 4.0), Affine(0.0, 4.0, I32), None)],
    ),
    *_in_turn(
        "vertex-times",
        [_steps(10), _steps(3, own=True), _steps(5, own=True), _steps(None), _steps(6, kind=U32)],
    ),
    *_in_turn(
        "vertex-values",
        [_values(Affine(8.0, 2.0), Affine(4.0, 0.5)), _values(Affine(8.0, 4.0)), _values(None)],
    ),
]

SAME_CHECKSUM = Specimen(
    "blobs-of-one-checksum",
    [
        piece(dots(1, first_id=_CASTAGNOLI << zoom), pack_id=pack_id, zoom=zoom)
        for zoom, pack_id in enumerate([0, 0, 1, 2])
    ],
)
"""Its blobs have one length and one checksum, and three of them one offset."""
