"""Cases for the Hilbert key."""

from collections.abc import Iterator
from itertools import product

from conformance.suite.engine.family import Draft, accepts, family
from conformance.suite.stt.directory.draws import DEEPEST_ZOOM
from conformance.suite.stt.directory.operations import HILBERT
from reference.stt.requirements import directory as rules


def _tile(zoom: int, x: int, y: int) -> Draft:
    return accepts(f"z{zoom}-x{x}-y{y}", zoom=zoom, x=x, y=y)


@family(rules.HILBERT, HILBERT, hunts="A curve that is mirrored, turned, of the wrong order, or a Z-order.")
def low_zooms() -> Iterator[Draft]:
    for zoom in range(4):
        yield from (_tile(zoom, x, y) for x, y in product(range(1 << zoom), repeat=2))


@family(rules.HILBERT, HILBERT, hunts="A key that differs from the specification's own test vectors.")
def published() -> Iterator[Draft]:
    for zoom, inner in ((8, (100, 200)), (14, (12345, 6789))):
        last, half = (1 << zoom) - 1, 1 << zoom - 1
        for x, y in ((0, 0), (0, last), (last, last), (last, 0), (half, half), inner):
            yield _tile(zoom, x, y)


@family(rules.HILBERT, HILBERT, hunts="A key held in 32 bits, or a curve that turns with the zoom's parity.")
def every_zoom() -> Iterator[Draft]:
    for zoom in range(4, DEEPEST_ZOOM + 1):
        last = (1 << zoom) - 1
        for x, y in ((1, 0), (last, 0), (last // 2, last // 2 + 1), (0x2AAAAA & last, 0x1B6DB6 & last)):
            yield _tile(zoom, x, y)
