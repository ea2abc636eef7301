"""Bundles with a fault in one of several objects, and sound ones that hold what their packer cannot read."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from conformance.forge.edits import Edit, Files, changing, overwriting
from conformance.forge.stt.edits import renaming
from conformance.suite.engine.expectation import Refusal
from conformance.suite.engine.family import Draft, expects
from conformance.suite.engine.large import LargeFamily, Plan, large_family
from conformance.suite.engine.operation import Operation
from conformance.suite.stt.bundle.operations import PACK, UNPACK
from conformance.suite.stt.sizes.strays import PACKS
from conformance.suite.stt.sizes.sweeps import bundling
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.bundles import Bundle
from reference.stt.constants import MANIFEST_KEY
from reference.stt.requirements import interchange as rules
from reference.stt.requirements.objects import CONTENT_ADDRESS

_DIRECTORY, _MIDDLE_PACK = 0, 2
"""Places among a bundle's objects."""
_HUNTS = "A check of only the first or last object, of only the packs, or of only a part of a key or a field."


def _item(place: int, **changes: Callable[[Any], Any]) -> Edit[list[Any]]:
    return lambda items: [changing(changes)(each) if at == place else each for at, each in enumerate(items)]


def _altered(name: str, place: int) -> Specimen:
    def edit(files: Files) -> Files:
        key = [key for key in files if key != MANIFEST_KEY][place]
        return files | {key: overwriting(4, b"\x02")(files[key])}

    return PACKS.but(name, CONTENT_ADDRESS, files=edit)


def _misnamed(name: str, place: int, rename: Edit[str]) -> Bundle:
    """The manifest has the same key, so that nothing but its segments is wrong."""
    key = [key for key in PACKS.files if key != MANIFEST_KEY][place]
    inside = PACKS.but(name, files=renaming(key, rename))
    return Bundle(f"{name}-in-manifest-too", rules.BUNDLE_KEYS, inside)


ALTERED = [_altered("directory-altered", _DIRECTORY), _altered("middle-pack-altered", _MIDDLE_PACK)]
# A target that follows these keys still writes inside the output folder.
FAULTY = [
    *(Bundle(each.name, CONTENT_ADDRESS, each) for each in ALTERED),
    Bundle("byte-5", rules.BUNDLE_MAGIC, PACKS, file=overwriting(5, b"\x01")),
    Bundle("directory-key", rules.BUNDLE_KEYS, PACKS, _item(_DIRECTORY, key="packs/../".__add__)),
    Bundle(
        "middle-key", rules.BUNDLE_KEYS, PACKS, _item(_MIDDLE_PACK, key=lambda it: it.replace("/", "/./"))
    ),
    _misnamed("empty-segment", _MIDDLE_PACK, lambda it: it.replace("/", "//")),
    _misnamed("inner-dot", _DIRECTORY, lambda it: it.replace("/", "/./")),
    _misnamed("leading-dot", _MIDDLE_PACK, "./".__add__),
    _misnamed("detour", _DIRECTORY, "packs/../".__add__),
    _misnamed("out-and-back", _MIDDLE_PACK, "../output/".__add__),
    Bundle("key-ends-empty", rules.BUNDLE_KEYS, PACKS, _item(_MIDDLE_PACK, key=lambda it: f"{it}/")),
    Bundle(
        "middle-too-long", rules.BUNDLE_TRUNCATED, PACKS, _item(_MIDDLE_PACK, length=lambda it: it + 2**32)
    ),
    Bundle("middle-fraction", rules.BUNDLE_HEADER, PACKS, _item(_MIDDLE_PACK, offset=lambda it: it + 0.5)),
    Bundle("text-after-header", rules.BUNDLE_HEADER, PACKS, header=lambda text: text + b"}"),
    Bundle(
        "manifest-null",
        rules.BUNDLE_HEADER,
        PACKS,
        header=lambda text: text.replace(b'"manifest"', b'"manifest":null,"other"', 1),
    ),
]


def _refused_bundle(bundle: Bundle) -> Draft:
    return expects("", Refusal(), bundle=bundle.dataset)


def _refused_folder(specimen: Specimen) -> Draft:
    return expects("", Refusal(), dataset=specimen.dataset)


def _unpacking(*breaks: object) -> Iterator[Plan]:
    return (Plan(it.name, partial(_refused_bundle, it), size=0) for it in FAULTY if it.breaks in breaks)


REFUSALS = [
    LargeFamily(each, UNPACK, "strays-unpacked", _HUNTS, partial(_unpacking, each))
    for each in (rules.BUNDLE_MAGIC, rules.BUNDLE_KEYS, rules.BUNDLE_TRUNCATED, rules.BUNDLE_HEADER)
]


@large_family(rules.BUNDLE_VERIFIED, UNPACK, hunts=_HUNTS)
def strays_unpacked() -> Iterator[Plan]:
    return _unpacking(CONTENT_ADDRESS)


@large_family(rules.BUNDLE_VERIFIED, PACK, hunts=_HUNTS)
def strays_packed() -> Iterator[Plan]:
    return (Plan(each.name, partial(_refused_folder, each), size=0) for each in ALTERED)


UNUSED_PACK = PACKS.but(
    "with-unused-pack", pieces=[each._replace(pack_id=min(3, 2 * each.pack_id)) for each in PACKS.pieces]
)
_LATER = PACKS.but("with-later-capability", manifest=changing({"capabilities": ["later"]}))


def _carried(operation: Operation) -> Iterator[Plan]:
    return (Plan(each.name, partial(bundling, operation, each), size=0) for each in (UNUSED_PACK, _LATER))


CARRIED = [
    LargeFamily(
        rules.BUNDLE_ROUND_TRIP,
        operation,
        name,
        "A dataset that is opened as a reader would, or a pack that is left out since no entry names it.",
        partial(_carried, operation),
    )
    for operation, name in ((PACK, "packed-unread"), (UNPACK, "unpacked-unread"))
]
