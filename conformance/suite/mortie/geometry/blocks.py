"""Positions by the thousand, with the answers that the numpy twin can vouch for."""

from random import Random

from conformance.suite.engine.block import Block
from conformance.suite.mortie.geometry import positions
from reference.mortie.ellipsoid import CONVENTIONS

_AIMED = 128
"""Of so many positions, one is near a pole, one near a rim, one near a seam and one at round coordinates."""


def cell_block(rng: Random, rows: int, capabilities: frozenset[str]) -> Block:
    return _block(rng, rows, capabilities, {"order": positions.any_order(rng)})


def point_block(rng: Random, rows: int, capabilities: frozenset[str]) -> Block:
    return _block(rng, rows, capabilities, {})


def _block(rng: Random, rows: int, capabilities: frozenset[str], order: dict[str, int]) -> Block:
    """Most positions are plain: at order 29, one in a hundred lies within 5e-12 rad of an edge anyway."""
    import numpy as np

    from reference.mortie.fast.binning import settle

    convention = rng.choice([name for name in CONVENTIONS if name in capabilities])
    draw = np.random.default_rng(rng.getrandbits(64))
    lat, lon = draw.uniform(-90, 90, rows), draw.uniform(positions.WESTMOST, positions.EASTMOST, rows)
    pole, rim, seam, typed = (slice(start, None, _AIMED) for start in range(4))
    gap = np.ldexp(draw.uniform(-1, 1, rows), -draw.integers(0, 36, rows))
    lat[pole] = np.copysign(90 - np.abs(gap[pole]), lat[pole])
    lat[rim] = np.copysign(positions.cap_rim(convention) + gap[rim], lat[rim])
    lon[seam] = (np.rint(lon[seam] / 90) * 90 + gap[seam]).clip(positions.WESTMOST, positions.EASTMOST)
    lat[typed], lon[typed] = lat[typed].round(2), lon[typed].round(2)
    answers, sure = settle(lat, lon, order.get("order"), convention)
    return Block({"lat": lat, "lon": lon}, {**order, "convention": convention}, answers, sure)
