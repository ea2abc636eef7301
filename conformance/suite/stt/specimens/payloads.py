"""Sound datasets with every form of every column."""

from dataclasses import replace

from conformance.forge.stt.arrow import I32, U32
from conformance.forge.stt.columns import Affine, Forms, Steps
from conformance.forge.stt.recipe import HOUR, Piece
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.scenes import (
    DAY,
    NAN,
    PARIS,
    RIO,
    SYDNEY,
    at,
    having,
    instants,
    lifted,
    lines,
    piece,
    points,
    polygons,
    snapped,
    timed,
    with_columns,
)
from reference.stt.constants import U32_MAX, U64_MAX
from reference.stt.features import NUMBER, TEXT, Layer


def _levels(hour: int, values: list[float | None], affine: Affine | None) -> Piece:
    layer = with_columns(points(hour), {"level": (NUMBER, values), "plain": (NUMBER, [0.1, 65535.0, None])})
    return piece(layer, Forms(qa={"level": affine} if affine else {}))


def _kinds(hour: int, categories: tuple[str, ...] | None, in_template: bool = False) -> Piece:
    columns: dict[str, tuple[str, list[str | None]]] = {
        "kind": (TEXT, ["tram", None, "bus"]),
        "note": (TEXT, ["", "a\0b", ""]),
        "plain": (TEXT, ["x", "", None]),
    }
    coded = {"kind": categories, "note": ("a\0b", "")} if categories else {}
    return piece(
        with_columns(points(hour), columns), Forms(categories=coded, dictionaries_in_template=in_template)
    )


def _valued(hour: int, *values: tuple[float, ...] | None) -> Layer:
    return having(lines(hour), vertex_value=values)


def _with_matrix(layer: Layer, buckets: int, first: float, step: float) -> Layer:
    """Values that rise by `step` from `first`, but for one NaN. The last line has none."""
    rows = [
        tuple(first + step * index for index in range(len(line.geometry) * buckets))
        for line in layer.features
    ]
    matrix = [(*rows[0][:-1], NAN), rows[1], None]
    return replace(having(layer, vertex_value_matrix=matrix), value_buckets=buckets)


IDS = Specimen("wide-ids", [piece(having(points(), id=[U64_MAX, (1 << 53) + 1, U64_MAX]))])
NUMBERS = Specimen(
    "numbers",
    [
        piece(
            with_columns(
                points(),
                {
                    "big": (NUMBER, [2.0**53, -1.7e308, 16777217.0]),
                    "none": (NUMBER, [None] * 3),
                    "größe": (NUMBER, [0.0, None, 1 / 3]),
                },
            )
        )
    ],
)
LINES = Specimen("lines", [piece(lines())])
POLYGONS = Specimen("polygons", [piece(polygons())])
HEMISPHERES = Specimen("hemispheres", [piece(points(place=place)) for place in (RIO, SYDNEY, PARIS)])
PARTS = Specimen("multipart", [piece(polygons(0, parts=True)), piece(polygons(1))])
TRIANGLES = Specimen(
    "triangles",
    [
        piece(polygons(0, parts=True, filled=[0, 1, 2])),
        piece(polygons(1, filled=[0, 1]), Forms(triangle_type=U32)),
    ],
)
PARTIAL_TRIANGLES = Specimen("partial-triangles", [piece(polygons(parts=True, filled=[1, 2]))])
ALTITUDES = Specimen("altitudes", [piece(lifted(points(), 1200.5, -30.25, 0.0))])
GRID = Specimen(
    "grid",
    [
        piece(snapped(layer, 1), Forms(grid_metres=1))
        for layer in (points(0, name="stops"), lines(1, "routes"), polygons(2, "plots"))
    ],
)
FINE_GRID = Specimen("fine-grid", [piece(snapped(points(place=SYDNEY), 0.02), Forms(grid_metres=0.02))])
GRID_ALTITUDES = Specimen(
    "grid-altitudes", [piece(snapped(lifted(points(), 1200.5, -30.5, 0), 0.5), Forms(grid_metres=0.5))]
)

DURATIONS = Specimen("durations", [piece(points(), Forms(st=True, et="dur32"))])
INSTANTS = Specimen("instants", [piece(instants(points()), Forms(st=True, et="zero"))])
TIME_FORMS = Specimen(
    "time-forms",
    [
        piece(
            having(points(0), end_time=[at(0, 5, 7) + U32_MAX, at(0, 15, 7), at(25 * 24)]),
            Forms(st=True, et="dur32"),
        ),
        piece(points(1), Forms(st=True, et="dur32")),
        piece(having(points(2), end_time=[at(2, 6), at(60 * 24), at(2, 30)]), Forms(st=True)),
        piece(points(3), Forms(et="dur32")),
        piece(instants(points(4)), Forms(et="zero")),
        piece(points(5)),
    ],
)
AT_THE_EPOCH = Specimen(
    "at-the-epoch",
    [piece(having(points(), start_time=[0, 1, HOUR - 1], end_time=[0, 5, HOUR]), Forms(st=True, et="dur32"))],
)

SHORT_STEPS = Specimen(
    "vertex-times-16",
    [
        # This origin is not t0, and the second line's times run past 32,767 steps.
        piece(
            timed(lines(0), (40, 1040, 65_040), (40, 700_040), None),
            Forms(vertex_time=Steps(at(0, 1, 40), 20)),
        ),
        piece(timed(lines(1), None, (0, 9), None), Forms(vertex_time=Steps(at(1, 11), 1))),
    ],
)
VERTEX_TIME_WIDTHS = Specimen(
    "vertex-time-widths",
    [
        piece(
            timed(lines(0), (0, 1, 40 * DAY), (0, 70_000), None), Forms(vertex_time=Steps(at(0, 1), 1, U32))
        ),
        piece(timed(lines(1), (0, 3, 60_000), None, None), Forms(vertex_time=Steps(at(1, 1), 1))),
        piece(timed(lines(2), (0, 1, 60_000 * DAY), None, (1, 2, 3, 4))),
        piece(timed(lines(3), (0, 2, 60 * DAY), None, None), Forms(vertex_time=Steps(at(3, 1), 2, U32))),
    ],
)
OWN_STEPS = Specimen(
    "vertex-times-from-start",
    [
        piece(
            timed(lines(0), (0, 8, 8 * 65_535), None, (16, 24, 32, 800)), Forms(vertex_time=Steps(None, 8))
        ),
        piece(timed(lines(1), (0, 3, 60_000), None, None), Forms(vertex_time=Steps(at(1, 1), 1))),
    ],
)
OWN_STEPS_COMPACT = Specimen(
    "vertex-times-from-compact-start",
    [piece(OWN_STEPS.pieces[0].tile.layers[0], Forms(st=True, et="dur32", vertex_time=Steps(None, 8)))],
)

VERTEX_VALUES = Specimen(
    "vertex-values", [piece(_valued(0, (1.5, NAN, -0.25), None, (0.0, 65535.0, 2.0**100, 3.0)))]
)
MATRIX = Specimen(
    "value-matrix", [piece(_with_matrix(lines(0), 2, -1, 0.5)), piece(_with_matrix(lines(1), 3, 7, 1))]
)
# Steps that are powers of two decode to the same Float32 in any arithmetic.
QUANTIZED_VALUES = Specimen(
    "quantized-vertex-values",
    [
        piece(
            _valued(0, (-2.0, NAN, 8189.75), (0.125, 5000.0), None),
            Forms(vq={"vertex_value": Affine(-2.0, 0.125)}),
        ),
        piece(_valued(1, (7.0, 7.0, NAN), None, None), Forms(vq={"vertex_value": Affine(7.0, 1.0)})),
        piece(_valued(2, (NAN, NAN, NAN), None, None), Forms(vq={"vertex_value": Affine(0.0, 1.0)})),
        piece(_valued(3, (1.5, NAN, 65535.0), None, None)),
    ],
)
QUANTIZED_MATRIX = Specimen(
    "quantized-matrix",
    [
        piece(
            replace(
                having(
                    _valued(0, (1.5, 2.5, NAN), None, None),
                    vertex_value_matrix=[(10.0, 11.0, 40_000.0, 10.0 + 0xFFFE, 12.0, NAN), None, None],
                ),
                value_buckets=2,
            ),
            Forms(vq={"vertex_value_matrix": Affine(10.0, 1.0)}),
        )
    ],
)

QUANTIZED = Specimen("quantized-property", [_levels(0, [-3.5, None, 65535 * 0.15 - 3.5], Affine(-3.5, 0.15))])
AFFINES = Specimen(
    "affines-by-tile",
    [_levels(0, [1.0, 1.5, 9.0], Affine(1.0, 0.5)), _levels(1, [100.0, None, 164.0], Affine(100.0, 8.0))],
)
WIDTHS = Specimen(
    "widths-by-tile",
    [
        _levels(0, [0.0, 40_000.0, 7.0], Affine(0.0, 1.0)),
        _levels(1, [-5.0, 2e9, None], Affine(-5.0, 1.0, I32)),
        _levels(2, [3e18, 0.5, None], None),
        _levels(3, [None, None, None], Affine(0.0, 1.0)),
    ],
)
TAIL_DICTIONARIES = Specimen(
    "dictionaries-in-tail",
    [_kinds(0, ("tram", "bus")), _kinds(1, ("unused", "bus", "tram")), _kinds(2, None)],
)
TEMPLATE_DICTIONARIES = Specimen(
    "dictionaries-in-template",
    [_kinds(hour, ("unused", "bus", "tram"), in_template=True) for hour in range(2)],
)
VECTORS = Specimen(
    "vector-groups",
    [
        piece(
            with_columns(
                points(),
                {
                    "wind": ("f32[3]", [(1.5, -2.0, 0.25), (0.0, 0.0, 0.0), (3.0, 4.0, 2.0**-20)]),
                    "colour": (
                        "u8[4]",
                        [(255.0, 128.0, 0.0, 1.0), (0.0, 0.0, 0.0, 0.0), (9.0, 8.0, 7.0, 200.0)],
                    ),
                    "speed": (NUMBER, [1.0, None, 3.0]),
                },
            )
        )
    ],
)
