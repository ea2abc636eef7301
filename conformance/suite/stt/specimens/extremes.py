"""Sound datasets at the edges: the widest and narrowest fields, other spellings, and awkward shapes."""

from dataclasses import replace

from conformance.forge.stt.columns import Affine, Forms
from conformance.forge.stt.edits import each_table
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.containers import PAGING, PLAIN
from conformance.suite.stt.specimens.scenes import (
    at,
    having,
    lines,
    near,
    piece,
    points,
    polygons,
    with_columns,
)
from conformance.suite.stt.specimens.tiers import ATLAS, BRIEF
from reference.stt.constants import I64_MAX, GeometryKind
from reference.stt.exact.frame import Section
from reference.stt.features import NUMBER, TEXT, Feature, Layer
from reference.zstd import raw_frame


def _zeros_as_runs(data: bytes) -> bytes:
    kept = data.rstrip(b"\0")
    return raw_frame(kept, len(data) - len(kept))


LONG_NAME = Specimen("long-layer-name", [piece(points(count=1, name="name-" * 52))])
LONG_SECTION = PLAIN.but(
    "long-section",
    frame=each_table(lambda table: (*table, Section(0x40, bytes(300_001)))),
    compress=_zeros_as_runs,
)
"""Its blob is a zstd frame of several blocks."""
MANY_SECTIONS = PLAIN.but(
    "many-sections", frame=each_table(lambda table: (*table, *(Section(tag, b"") for tag in range(100, 230))))
)
MANY_CATEGORIES = Specimen(
    "many-categories",
    [
        piece(
            with_columns(points(), {"kind": (TEXT, ["299", "128", None])}),
            Forms(categories={"kind": [str(key) for key in range(300)]}),
        )
    ],
)
ENDLESS = Specimen("endless-feature", [piece(having(points(), end_time=[I64_MAX, (1 << 53) + 1, at(1)]))])
SPARSE_VECTORS = Specimen(
    "null-and-narrow-vectors",
    [
        piece(
            with_columns(
                points(),
                {
                    "wind": ("f32[2]", [None, (1.5, -2.0), (3.0, 4.0)]),
                    "grey": ("u8[1]", [(7.0,), None, (9.0,)]),
                },
            )
        )
    ],
)
ONE_BUCKET = Specimen(
    "matrix-of-1-bucket",
    [
        piece(
            replace(having(lines(), vertex_value_matrix=[(1.0, 2.0, 3.0), None, (4.0,) * 4]), value_buckets=1)
        )
    ],
)
_QUOTED = 'größe "a b"'
# JavaScript writes 2.0 as 2.
WHOLE_AFFINE = Specimen(
    "affine-in-integers",
    [
        piece(
            with_columns(points(), {_QUOTED: (NUMBER, [-3.0, None, 7.0])}), Forms(qa={_QUOTED: Affine(-3, 2)})
        )
    ],
)
_FAR_SOUTH = Layer("default", GeometryKind.POINT, (replace(BRIEF, geometry=(-68.3, -54.8)),))
LEAF_FOR_EACH_TILE = ATLAS.but(
    "atlas-leaf-for-each-tile",
    pieces=[*ATLAS.pieces, piece(_FAR_SOUTH, zoom=3)],
    settings=PAGING | {"directory.pageEntries": 1},
)

_ROWS = range(73)
SCATTERED_NULLS = Specimen(
    "scattered-nulls",
    [
        piece(
            with_columns(
                Layer(
                    "default",
                    GeometryKind.POINT,
                    tuple(Feature(row, at(0, 1, row), at(0, 2), near(row, 0)) for row in _ROWS),
                ),
                {
                    "speed": (NUMBER, [row / 2 if row % 5 else None for row in _ROWS]),
                    "kind": (TEXT, [f"k{row % 3}" if row % 7 else None for row in _ROWS]),
                },
            )
        )
    ],
)
"""Its validity bitmaps are longer than a byte, and than a 64-bit word."""

_COMB = [(0, 0), (7, 0), (7, 6), (6, 6), (5, 1), (4, 6), (3, 6), (2, 1), (1, 6), (0, 6)]
_SPIRAL = [(2, 2), (2, 4), (4, 4), (4, 1), (0, 1), (0, 7), (7, 7), (7, 6), (1, 6), (1, 2)]
_RINGS = [
    _COMB,
    _COMB[::-1],
    _SPIRAL,
    # Vertices within a straight side, and one that is repeated.
    [(2, 0), (4, 0), (4, 2), (4, 4), (4, 4), (2, 1), (0, 4), (0, 0)],
]
_ARROWHEAD, _HOLED = polygons(filled=[1]).features
AWKWARD_RINGS = Specimen(
    "awkward-rings",
    [
        piece(
            replace(
                polygons(),
                features=(
                    *(
                        replace(
                            _ARROWHEAD, id=row, geometry=(tuple(near(*each) for each in (*ring, ring[0])),)
                        )
                        for row, ring in enumerate(_RINGS, start=2)
                    ),
                    _HOLED,
                ),
            )
        )
    ],
)
