"""Cases for the root page."""

from collections.abc import Iterator
from dataclasses import asdict, replace

from conformance.suite.engine.expectation import Survival
from conformance.suite.engine.family import Draft, accepts, expects, family, rejects, survives
from conformance.suite.stt.directory.codec import HOUR, START
from conformance.suite.stt.directory.operations import DECODE_ROOT, ENCODE_ROOT
from reference.stt.constants import I64_MAX, U32_MAX
from reference.stt.exact.root import Page, Root, encode_root
from reference.stt.requirements import directory as rules

_NORTH_EAST = Page(0, 102, 3, 4, 6, 112_500_000, 409_798_980, 225_000_000, 489_224_993, START, START + HOUR)
_SOUTH_WEST = Page(102, 96, 2, 6, 7, -900_000_000, -489_224_993, -562_500_000, -409_798_980, 0, START)
_WORLD = Page(198, 31, 1, 0, 22, -1_800_000_000, -850_511_288, 1_800_000_000, 850_511_288, START, START)
_ROOTS = {
    "one-page": Root(4096, (_NORTH_EAST,)),
    "negative-degrees": Root(3, (_NORTH_EAST, _SOUTH_WEST)),
    "whole-world": Root(3, (_NORTH_EAST, _SOUTH_WEST, _WORLD)),
    "wide-counts": Root(U32_MAX, (replace(_NORTH_EAST, length=U32_MAX, entry_count=U32_MAX),)),
    "offset-past-32-bits": Root(3, (replace(_NORTH_EAST, rel_offset=(1 << 32) + 5),)),
    "extreme-times": Root(3, (replace(_NORTH_EAST, t_min=-1, t_max=I64_MAX),)),
}
_SOUND = encode_root(_ROOTS["one-page"])
_HUNTS = "A field of the wrong width, sign, place or byte order."


def _with(offset: int, value: bytes) -> bytes:
    return _SOUND[:offset] + value + _SOUND[offset + len(value) :]


@family(rules.ROOT, DECODE_ROOT, hunts=_HUNTS)
def decode_descriptors() -> Iterator[Draft]:
    return (accepts(name, data=encode_root(root)) for name, root in _ROOTS.items())


@family(rules.ROOT, ENCODE_ROOT, hunts=_HUNTS)
def encode_descriptors() -> Iterator[Draft]:
    return (accepts(name, **asdict(root)) for name, root in _ROOTS.items())


@family(rules.DESCRIPTOR_KIND, DECODE_ROOT, hunts="A root of another kind, read with the width of kind 0.")
def root_kinds() -> Iterator[Draft]:
    yield accepts("kind-0", data=_SOUND)
    yield rejects("kind-2", data=_with(1, b"\x02"))
    yield rejects("kind-255", data=_with(1, b"\xff"))
    # The text lays out kind 1, which no writer emits; a reader may implement it.
    yield survives("kind-1", data=_with(1, b"\x01") + START.to_bytes(8, "little"))


@family(
    rules.SURVIVES,
    DECODE_ROOT,
    hunts="A crash on a root that no writer makes. Any result or refusal will do.",
)
def malformed_root() -> Iterator[Draft]:
    for name, data in {
        "empty": b"",
        "cut-in-header": _SOUND[:11],
        "cut-in-descriptor": _SOUND[:-1],
        "spare-byte": _SOUND + b"\0",
        "version-2": _with(0, b"\x02"),
        "reserved-in-header": _with(2, b"\x01"),
        "reserved-in-descriptor": _with(30, b"\x01"),
        "forged-page-count": _with(4, b"\xff" * 4),
    }.items():
        yield expects(name, Survival(required=True), data=data)
