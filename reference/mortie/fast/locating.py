"""Words to positions (§9): the centres and corners of cells."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from reference.mortie.ellipsoid import AUTHALIC
from reference.mortie.fast._chunks import CHUNK, map_chunks
from reference.mortie.fast._inputs import Words
from reference.mortie.fast._paths import ORDERS, checked_suffixes, paths_of
from reference.mortie.fast.latitude import INVERSE, Floats, converts, harmonics
from reference.mortie.fast.words import as_words
from reference.mortie.layout import BASE_CELLS, MAX_ORDER, PREFIX_SHIFT

_ROW, _COLUMN = np.divmod(np.arange(-1.0, BASE_CELLS), 4)
_MERIDIAN = 90 * _COLUMN + 45 * (_ROW != 1)
"""By prefix, like `_ROW`: the longitude of the base cell's centre."""
_WIDTH = np.ldexp(1.0, -ORDERS)
"""By suffix: the side of a cell, where that of a base cell is 1."""
_GATHER = [(2**64 - 1) // (2**2**rung + 1) for rung in range(6)]


def cell_centre(word: ArrayLike, convention: str = AUTHALIC) -> tuple[Floats, Floats]:
    """Return the latitudes and longitudes of the cells' centres, in degrees. Longitudes are from 0 to 360.

    A point word is located at the centre of the order-29 cell on its path.
    """

    def kernel(authalic: bool, words: Words, lat: Floats, lon: Floats) -> None:
        meridian, height, east, width = _south_corners(words)
        height += width
        _unproject(meridian, height, east, authalic, lat, lon)

    lat, lon = map_chunks(partial(kernel, converts(convention)), [as_words(word)], [np.float64] * 2)
    return lat, lon


def cell_corners(word: ArrayLike, convention: str = AUTHALIC) -> tuple[Floats, Floats]:
    """Return latitudes and longitudes with a last axis for the south, east, north and west corners.

    A pole has the longitude of the base cell's centre.
    """

    def kernel(authalic: bool, words: Words, lat: Floats, lon: Floats) -> None:
        meridian, height, east, width = _south_corners(words)
        for corner, (up, right) in enumerate(((0, 0), (1, 1), (2, 0), (1, -1))):
            place = height + up * width, east + right * width
            _unproject(meridian, *place, authalic, lat[:, corner], lon[:, corner])

    four = [(np.float64, 4)] * 2
    lat, lon = map_chunks(partial(kernel, converts(convention)), [as_words(word)], four, CHUNK // 2)
    return lat, lon


def _south_corners(words: Words) -> tuple[Floats, Floats, Floats, Floats]:
    """Return, exactly, the base cell's meridian, the corner's height and x - y, and the cell's side."""
    suffixes = checked_suffixes(words)
    prefixes = (words >> PREFIX_SHIFT).view(np.int64)
    paths = paths_of(words, suffixes)
    paths &= 2**PREFIX_SHIFT - 1
    x, y = (_even_bits(paths >> np.uint64(shift)) for shift in (2, 3))
    height, east = (x + y) * 2.0**-MAX_ORDER, (x - y) * 2.0**-MAX_ORDER
    height -= _ROW.take(prefixes)
    return _MERIDIAN.take(prefixes), height, east, _WIDTH.take(suffixes)


def _even_bits(bits: Words) -> Floats:
    spare = np.empty_like(bits)
    bits &= _GATHER[0]
    for rung, runs in enumerate(_GATHER[1:]):
        bits |= np.right_shift(bits, 1 << rung, out=spare)
        bits &= runs
    return bits.view(np.int64).astype(np.float64)


def _unproject(
    meridian: Floats, height: Floats, east: Floats, authalic: bool, lat: Floats, lon: Floats
) -> None:
    size = np.abs(height)
    width = (2 - size).clip(0, 1)
    # 1 - sin(lat) is kept apart from the sine, so that the cosine has all its digits at a pole.
    sine = size.clip(0, 1)
    sine *= 2 / 3
    deficit = width * width
    deficit *= 1 / 3
    deficit += 2 / 3 - sine
    sine += (1 - width * width) * (1 / 3)
    cosine = np.sqrt(deficit * (2 - deficit))
    angle = np.arctan2(sine, cosine)
    if authalic:
        cosine *= sine
        cosine *= 2
        sine *= sine
        angle += harmonics(INVERSE, cosine, 1 - 2 * sine)
    angle *= 180 / np.pi
    np.copysign(angle, height, out=lat)

    # At a pole the width is 0, and so is `east`.
    east = 45 * east
    east /= width.clip(2.0**-60, 1, out=width)
    east += meridian
    np.subtract(east, 360 * np.floor(east / 360), out=lon)
