"""The affines that a writer chooses."""

import math
from collections.abc import Sequence

from reference.stt.constants import I32_MAX, METRES_PER_DEGREE, NO_VALUE, U16_MAX
from reference.stt.exact.tile_meta import Affine


def index_of(value: float, affine: Affine) -> int:
    """Return the nearest step, with ties away from zero."""
    steps = (value - affine.origin) / affine.step
    whole = math.trunc(steps)
    return whole + (abs(steps - whole) >= 0.5) * (1 if steps > 0 else -1)


def coordinate_grid(precision_m: float) -> tuple[Affine, ...]:
    step = precision_m / METRES_PER_DEGREE
    return Affine(-180.0, step), Affine(-90.0, step), Affine(0.0, float(precision_m))


def grid_text(grid: Sequence[Affine]) -> str:
    """Spell `stt:quant` as upstream does: 17 decimals and a bare exponent."""
    numbers = {"x0": grid[0].origin, "y0": grid[1].origin, "sx": grid[0].step, "sy": grid[1].step}
    if len(grid) == 3:
        numbers |= {"z0": grid[2].origin, "sz": grid[2].step}
    parts = ((key, *f"{number:.17e}".split("e")) for key, number in numbers.items())
    return "{" + ",".join(f'"{key}":{digits}e{int(exponent)}' for key, digits, exponent in parts) + "}"


def attribute_affine(values: Sequence[float], precision: float | None) -> Affine | None:
    """Choose for a property's finite values. None means that it has to stay Float64."""
    least, most = float(min(values, default=0)), float(max(values, default=0))
    span, whole = most - least, all(value == math.floor(value) for value in values)
    if precision is not None:
        step = 1.0 if whole and precision >= 1 and span <= U16_MAX else float(precision)
        return Affine(least, step) if span / step < I32_MAX else None
    if max(abs(least), abs(most)) >= I32_MAX:
        return None
    return Affine(least, 1.0 if whole and span <= I32_MAX else span / U16_MAX or 1.0)


def vertex_value_affine(values: Sequence[float]) -> Affine:
    finite = [value for value in values if math.isfinite(value)]
    least, most = min(finite, default=0.0), max(finite, default=0.0)
    return Affine(least, (most - least) / (NO_VALUE - 1) or 1.0)


def vertex_value_index(value: float, affine: Affine) -> int:
    return min(index_of(value, affine), NO_VALUE - 1) if math.isfinite(value) else NO_VALUE
