"""Affines that look like something simpler, and ones whose two terms nearly cancel."""

import struct
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

from conformance.forge.stt.arrow import I32
from conformance.forge.stt.columns import Affine, Forms
from conformance.forge.stt.recipe import Piece
from conformance.forge.stt.spelling import Spelling
from conformance.suite.engine.family import Draft
from conformance.suite.engine.large import LargeFamily, Plan
from conformance.suite.stt import capabilities
from conformance.suite.stt.reader.drafts import modelled
from conformance.suite.stt.reader.operations import READ
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.scenes import EPOCH, NAN, dots, having, near, tile, with_columns
from reference.requirement import Requirement
from reference.stt.constants import NO_VALUE, U16_MAX, VERTEX_VALUE_COLUMNS, Capability, GeometryKind
from reference.stt.features import NUMBER, Feature, Layer
from reference.stt.requirements import frame, payload

_AROUND_THE_MIDDLE = (1, 32_766, 32_768, 32_769)
"""The middle itself is left out: what remains of it depends on whether the product and the sum are fused."""


def _single(value: float) -> float:
    return float(struct.unpack("<f", struct.pack("<f", value))[0])


def _in_both_spellings(made: Sequence[tuple[Layer, Forms]]) -> Piece:
    """Spelled out in full, a large double looks like an integer that fits no machine word."""
    in_full = [
        (replace(layer, name=f"{layer.name}-in-full"), replace(forms, spelling=Spelling(floats="positional")))
        for layer, forms in made
    ]
    layers, forms = zip(*made, *in_full, strict=True)
    return Piece(tile(*layers), forms)


def properties() -> Specimen:
    constant, spread = (0,) * 6, (0, *_AROUND_THE_MIDDLE, U16_MAX)
    coded = [
        *((Affine(origin, 1.0), constant) for origin in (2.5, -0.25, 1e-9, 2.0**40 + 0.5, 1e300)),
        *((Affine(origin, abs(origin) / 4), spread) for origin in (2.0**53 + 2, 2.0**63, -(2.0**66), 1e21)),
        (Affine(0.1, 1.0), spread),
        (Affine(-0.5, 1.0, I32), (*spread[:-1], 2**24 + 1)),
        (Affine(0.75, 10.0), spread),
        (Affine(3.0, 0.5), spread),
        (Affine(0.0, 1 + 2.0**-30), spread),
        (Affine(1e-10, 1e-10), spread),
        (Affine(0.123456789, 0.01), spread),
        (Affine(-100.0, 200 / U16_MAX), spread),
    ]
    named = {f"level-{place}": each for place, each in enumerate(coded)}
    columns = {
        name: (NUMBER, [affine.origin + index * affine.step for index in indices])
        for name, (affine, indices) in named.items()
    }
    forms = Forms(qa={name: affine for name, (affine, _) in named.items()})
    return Specimen(
        "property-affines", [_in_both_spellings([(with_columns(dots(len(spread)), columns), forms)])]
    )


def _ranging(least: float, greatest: float) -> tuple[Affine, tuple[float, ...]]:
    origin = _single(least)
    step = (_single(greatest) - origin) / (NO_VALUE - 1)
    values = (_single(origin + index * step) for index in (0, *_AROUND_THE_MIDDLE, NO_VALUE - 1))
    return Affine(origin, step or 1.0), (*values, NAN)


def _valued(name: str, columns: Mapping[str, tuple[Affine, Sequence[float]]]) -> tuple[Layer, Forms]:
    lists = {column: [tuple(values)] for column, (_, values) in columns.items()}
    path = tuple(near(index, index % 2) for index in range(len(lists["vertex_value"][0])))
    line = Layer(name, GeometryKind.LINESTRING, (Feature(1, EPOCH, EPOCH, path),), value_buckets=1)
    return having(line, **lists), Forms(vq={column: affine for column, (affine, _) in columns.items()})


def vertex_values() -> Specimen:
    """Each range is in both columns, beside another. One is wider than the largest Float32."""
    ranges = [(-1000, 1000), (2.5, 2.5), (-3e38, 3e38), (-0.1, -0.1), (-0.7, 0.7), (0.5, NO_VALUE - 0.5)]
    coded = [_ranging(*each) for each in (*ranges, (1e19, 1e19), (-(2.0**60), 2.0**61))]
    made = [
        _valued(f"range-{place}", dict(zip(VERTEX_VALUE_COLUMNS, (each, coded[place - 1]), strict=True)))
        for place, each in enumerate(coded)
    ]
    return Specimen("vertex-value-affines", [_in_both_spellings(made)])


def unit_grid() -> Specimen:
    grid = (Affine(0.5, 1.0), Affine(-0.25, 1.0), Affine(2.75, 1.0))
    points = having(dots(3), geometry=[(0.5, -0.25, 2.75), (-0.5, 0.75, -0.25), (120.5, -60.25, 8848.75)])
    path = tuple(each.geometry[:2] for each in points.features)
    line = replace(having(dots(1, name="line"), geometry=[path]), kind=GeometryKind.LINESTRING)
    return Specimen("unit-grid", [Piece(tile(points, line, zoom=0), [Forms(grid=grid)] * 2)])


def _reading(make: Callable[[], Specimen]) -> Draft:
    return modelled(READ, make())


def _family(requirement: Requirement, make: Callable[[], Specimen], *needs: Capability) -> LargeFamily:
    def plans() -> Iterator[Plan]:
        yield Plan(make.__name__.replace("_", "-"), partial(_reading, make), size=0)

    hunts = "A whole step taken to mean whole values, a rounded result, or an affine worked out in Float32."
    needed = [capabilities.BY_NAME[each] for each in needs]
    return LargeFamily(requirement, READ, "deceptive-affines", hunts, plans, needed)


AFFINES = [
    _family(payload.ATTR_QUANT, properties, Capability.ATTR_QUANT),
    _family(frame.VQ_DECODE, vertex_values, Capability.VERTEX_VALUE_QUANT),
    _family(payload.COORD_QUANT, unit_grid, Capability.COORD_QUANT, Capability.ELEVATION_FOLD),
]
