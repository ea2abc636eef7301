"""Datasets to pack, and bundles to unpack or refuse."""

from collections.abc import Iterator, Sequence

from conformance.suite.engine.expectation import Refusal
from conformance.suite.engine.family import Draft, Family, accepts, expects, family, rejects
from conformance.suite.stt.bundle.operations import PACK, UNPACK
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens import bundles, containers
from conformance.suite.stt.specimens.bundles import Bundle
from reference.requirement import Requirement
from reference.stt.requirements import interchange as rules


def _packing(*specimens: Specimen) -> Iterator[Draft]:
    return (accepts(specimen.name, dataset=specimen.dataset) for specimen in specimens)


def _unpacking(*sound: Bundle) -> Iterator[Draft]:
    return (accepts(bundle.name, bundle=bundle.dataset) for bundle in sound)


@family(
    rules.BUNDLE_LAYOUT,
    PACK,
    hunts="Objects unaligned, in the order of their names, or taken from a listing.",
)
def packed() -> Iterator[Draft]:
    return _packing(containers.PLAIN, containers.PAGED, containers.THREE_PACKS, bundles.WITH_STRANGERS)


@family(rules.BUNDLE_ROUND_TRIP, PACK, hunts="A manifest parsed and written anew on its way in.")
def packed_verbatim() -> Iterator[Draft]:
    return _packing(bundles.ODD_MANIFEST, containers.UNKNOWN_KEYS, containers.FORMAT_2)


@family(rules.BUNDLE_DETERMINISTIC, PACK, hunts="A clock or a hash order in the header.", twice=True)
def packed_twice() -> Iterator[Draft]:
    return _packing(containers.THREE_PACKS)


@family(
    rules.BUNDLE_ROUND_TRIP,
    UNPACK,
    hunts="A manifest written anew or cut out by searching, or pads unpacked.",
)
def unpacked() -> Iterator[Draft]:
    return _unpacking(bundles.SOUND, *bundles.WHOLE)


@family(rules.BUNDLE_ROUND_TRIP, UNPACK, hunts="A bundle refused for the version of the dataset inside it.")
def any_version() -> Iterator[Draft]:
    return _unpacking(*bundles.UNREADABLE_INSIDE)


@family(rules.BUNDLE_VERIFIED, PACK, hunts="An object packed without a look at its hash.")
def altered_in_folder() -> Iterator[Draft]:
    yield from _packing(containers.PLAIN)
    yield expects("pack-altered", Refusal(), dataset=bundles.ALTERED_PACK.dataset)


@family(rules.BUNDLE_VERIFIED, UNPACK, hunts="An object unpacked without a look at its hash.")
def altered_in_bundle() -> Iterator[Draft]:
    yield from _unpacking(bundles.SOUND)
    yield expects("pack-altered", Refusal(), bundle=bundles.ALTERED.dataset)


def _refusing(requirement: Requirement, faulty: Sequence[Bundle], hunts: str) -> Family:
    def drafts() -> Iterator[Draft]:
        yield from _unpacking(bundles.SOUND)
        yield from (rejects(bundle.name, bundle=bundle.dataset) for bundle in faulty)

    return Family(requirement, UNPACK, "refused", hunts, drafts)


REFUSALS = [
    _refusing(rules.BUNDLE_MAGIC, bundles.MAGICS, "The prelude checked in part."),
    _refusing(
        rules.BUNDLE_TRUNCATED, bundles.CUT, "A cut bundle unpacked as far as it goes, or a range that wraps."
    ),
    _refusing(rules.BUNDLE_HEADER, bundles.HEADERS, "A missing part of the header taken to be empty."),
    _refusing(
        rules.BUNDLE_KEYS, bundles.KEYS, "Keys joined to the folder unchecked, or checked after tidying."
    ),
]
