"""Times whose parts each fit a machine type, while their sum does not."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from functools import partial

from conformance.forge.stt.arrow import U32
from conformance.forge.stt.columns import Forms, Steps
from conformance.forge.stt.recipe import Piece
from conformance.suite.engine.family import Draft, accepts, family
from conformance.suite.engine.large import Plan, large_family
from conformance.suite.stt import capabilities
from conformance.suite.stt.directory.codec import entry
from conformance.suite.stt.directory.operations import DECODE, ENCODE
from conformance.suite.stt.reader.drafts import modelled
from conformance.suite.stt.reader.operations import READ
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.scenes import HOME, near, tile
from conformance.suite.stt.writer.drafts import planned
from conformance.suite.stt.writer.operations import WRITE
from reference.stt.constants import Capability, GeometryKind
from reference.stt.exact.directory import Entry, encode_directory
from reference.stt.features import Feature, Layer, Tile
from reference.stt.requirements import directory, frame, objects

_HUNTS = "A sum that is taken in a narrow type, since each of its terms fits one."
_BITS = 31, 32, 53
_WIDTH = 999_999


def _entries(bits: int) -> list[Entry]:
    """A duration, a lower bound, the step to the next start, and a blob's end each cross the edge."""
    edge = 2**bits
    first = entry(0, time_start=edge - 2, time_end=edge + 1, cover_t_min=edge + 1, offset=edge - 99)
    return [first, entry(1, time_start=edge + 1, time_end=edge + 3, cover_t_min=edge - 3, offset=edge + 1)]


@family(directory.CODEC, DECODE, hunts=_HUNTS)
def sums_decoded() -> Iterator[Draft]:
    return (accepts(f"across-{bits}-bits", data=encode_directory(_entries(bits))) for bits in _BITS)


@family(directory.CODEC, ENCODE, hunts=_HUNTS)
def sums_encoded() -> Iterator[Draft]:
    return (accepts(f"across-{bits}-bits", entries=list(map(asdict, _entries(bits)))) for bits in _BITS)


def _across(bits: int) -> list[Tile]:
    """The first line starts before the edge. Its end, its last vertex and the next line are past it."""
    rows = (
        Feature(row, start, start + 3, (HOME, near(1, 1)), vertex_time=(start, start + 3))
        for row, start in enumerate((2**bits - 2, 2**bits + 1))
    )
    layer = Layer("default", GeometryKind.LINESTRING, tuple(rows))
    return [replace(tile(layer, replace(layer, name="other")), time_start=(2**bits - 2) // _WIDTH * _WIDTH)]


def across(bits: int) -> Specimen:
    forms = [Forms(st=True, et="dur32", vertex_time=x) for x in (Steps(2**bits - 2, 3, U32), Steps(None, 3))]
    pieces = [Piece(each, forms) for each in _across(bits)]
    return Specimen(f"sums-across-{bits}-bits", pieces, {"metadata.temporal_bucket_ms": _WIDTH})


@large_family(
    frame.META_PER_TILE,
    READ,
    hunts=_HUNTS,
    needs=[capabilities.BY_NAME[x] for x in (Capability.TIME_DELTA, Capability.VERTEX_TIME_FEATURE_ANCHOR)],
)
def sums_read() -> Iterator[Plan]:
    def make(bits: int) -> Draft:
        return modelled(READ, across(bits))

    return (Plan(f"across-{bits}-bits", partial(make, bits), size=0) for bits in _BITS)


@large_family(objects.ROUND_TRIP, WRITE, hunts=_HUNTS)
def sums_written() -> Iterator[Plan]:
    yield planned("across-53-bits", partial(_across, 53), 0, {}, bucket_ms=_WIDTH)
