"""Sound datasets that differ in how their frames are put together."""

from dataclasses import replace

from conformance.forge.stt.arrow import U32
from conformance.forge.stt.columns import Affine, Forms, list_column
from conformance.forge.stt.edits import each_table
from conformance.forge.stt.recipe import PLAIN_FORMS, Piece
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.containers import PLAIN
from conformance.suite.stt.specimens.scenes import (
    at,
    emptied,
    having,
    instants,
    lines,
    piece,
    points,
    polygons,
    tile,
    with_columns,
)
from reference.stt.exact.frame import Section
from reference.stt.features import NUMBER
from reference.stt.requirements.frame import SORTED_DECLARED

_KINDS = {"kind": ("unused", "Straßenbahn 🚋", "bus")}

INLINE = Specimen("inline-schemas", [piece(points(), Forms(inline_core=True, inline_props=True))])
MIXED_SCHEMAS = Specimen(
    "mixed-schemas",
    [
        piece(points(0), Forms(inline_core=True)),
        piece(points(1), Forms(inline_props=True, categories=_KINDS, dictionaries_in_template=True)),
        piece(points(2)),
    ],
)
NO_PROPERTIES = Specimen("no-properties", [piece(with_columns(points(), {}))])
# Names of these lengths leave the section tables with different pads, one of them none.
LAYERS = Specimen(
    "several-layers",
    [
        Piece(tile(points(name="stops"), lines(name="wege-über"), polygons(name="a")), [PLAIN_FORMS] * 3),
        Piece(tile(lines(1, name="wege-über")), [PLAIN_FORMS]),
    ],
)
LAYERS_APART = Specimen(
    "layers-with-own-anchors",
    [
        Piece(
            tile(
                with_columns(points(name="early"), {"level": (NUMBER, [1.0, 1.5, 4.0])}),
                with_columns(
                    instants(having(points(name="late"), start_time=[at(0, 40), at(0, 41), at(0, 50)])),
                    {"level": (NUMBER, [-8.0, 24.0, 0.0])},
                ),
            ),
            [
                Forms(st=True, et="dur32", qa={"level": Affine(1.0, 0.5)}),
                Forms(st=True, et="zero", qa={"level": Affine(-8.0, 4.0)}),
            ],
        )
    ],
)
EMPTY_TILES = Specimen(
    "empty-tiles",
    [
        piece(points(0), Forms(categories=_KINDS)),
        *(Piece(emptied(points(hour)), [Forms(categories={"kind": ()})]) for hour in (1, 2, 3)),
        Piece(emptied(points(4)), [Forms(categories=_KINDS, dictionaries_in_template=True)]),
    ],
)

UNKNOWN_TAGS = LAYERS.but(
    "unknown-tags",
    frame=each_table(
        lambda table: (*table, Section(0x40, b"later"), Section(0x41, b""), Section(0xFF, b"\xff" * 9))
    ),
)
UNKNOWN_META_KEYS = PLAIN.but(
    "unknown-tile-meta-keys", layer=lambda layer: layer.with_meta(aa={"st": "u32", "t0": 5}, zz=[None, "}"])
)
UNKNOWN_CORE_COLUMN = PLAIN.but(
    "unknown-core-column",
    layer=lambda layer: layer.with_core(list_column("ring_flags", U32, [[1], [2, 3]])),
)
UNSORTED = Specimen(
    "unsorted-rows",
    [piece(replace(points(), features=points().features[::-1]), Forms(st=True, et="dur32"))],
    breaks=SORTED_DECLARED,
)
"""No writer may make this one, yet every reader must read it."""
