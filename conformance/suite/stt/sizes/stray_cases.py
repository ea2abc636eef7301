"""Refusals of the datasets in `strays`, and readings of the sound ones that they were made from."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from conformance.forge.edits import Edit, Files
from conformance.suite.engine.case import Dataset
from conformance.suite.engine.expectation import Refusal, Value
from conformance.suite.engine.family import Draft
from conformance.suite.engine.large import LargeFamily, Plan, large_family
from conformance.suite.engine.operation import Operation
from conformance.suite.stt import capabilities
from conformance.suite.stt.reader.drafts import given, modelled
from conformance.suite.stt.reader.operations import LIST, OPEN, READ, REFUSAL_MESSAGE
from conformance.suite.stt.reader.searches import HOME_CELL, Search, by_time
from conformance.suite.stt.sizes import containers, strays
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.boundaries import FAR_TIMES
from conformance.suite.stt.specimens.refused import OTHER_HASH
from conformance.suite.stt.specimens.scenes import at
from conformance.suite.stt.wire import HTTP_READ
from reference.requirement import Requirement
from reference.stt.constants import Capability
from reference.stt.requirements import frame, manifest, objects

_EVERY_HOUR = Search("", HOME_CELL, window=(at(0), at(strays.HOURS)))
_MIDDLE_HOUR = Search("", HOME_CELL, window=(at(strays.MIDDLE), at(strays.MIDDLE, 1)))
_HUNTS = "A check of only the first or last item, one that is made once for a template, or one that is loose."
_ASKED_OF_READERS = {objects.CRC: objects.CRC_CHECKED}
_NEEDS = {
    frame.TIME_FORM_KNOWN: Capability.TIME_DELTA,
    frame.ST_NEEDS_T0: Capability.TIME_DELTA,
    frame.TIME_COLUMNS: Capability.TIME_DELTA,
    frame.VQ_COLUMNS: Capability.VERTEX_VALUE_QUANT,
}

_Refused = tuple[Requirement, str, Callable[[], Draft]]
"""What it breaks, its name, and how to make it."""


def _refusal(operation: Operation, specimen: Specimen, search: Search = _EVERY_HOUR) -> Draft:
    if operation is HTTP_READ:
        return replace(search.draft(operation, specimen), intent=Refusal())
    return given(operation, specimen, Refusal())


def _each(operation: Operation, specimens: Iterable[Specimen]) -> Iterator[_Refused]:
    for each in specimens:
        assert each.breaks
        yield each.breaks, each.name, partial(_refusal, operation, each)


def _ranged_refusal(name: str, edit: Edit[Files]) -> Draft:
    sound = containers.far_times_by_range()
    *_, inner_three = by_time(FAR_TIMES)
    draft, dataset = _refusal(HTTP_READ, sound, inner_three), Dataset(f"stt/{name}", edit(sound.files))
    return replace(draft, arguments={**draft.arguments, "dataset": dataset})


def _over_http() -> Iterator[_Refused]:
    yield from _each(HTTP_READ, strays.FOR_FETCHING)
    yield objects.MAGIC, "far-from-the-magic", partial(_refusal, HTTP_READ, strays.PACK_VERSION, _MIDDLE_HOUR)
    for name, (breaks, edit) in strays.BY_RANGE.items():
        yield breaks, name, partial(_ranged_refusal, name, edit)


def _families(operation: Operation, refused: Iterable[_Refused]) -> Iterator[LargeFamily]:
    plans: dict[Requirement, list[Plan]] = {}
    for breaks, name, make in refused:
        needs = [capabilities.BY_NAME[_NEEDS[breaks]]] if breaks in _NEEDS else []
        plans.setdefault(_ASKED_OF_READERS.get(breaks, breaks), []).append(
            Plan(name, make, size=0, needs=needs)
        )
    name = f"strays-for-{operation.name.removeprefix('stt_').replace('_', '-')}"
    return (LargeFamily(each, operation, name, _HUNTS, listed.copy) for each, listed in plans.items())


REFUSALS = [
    *_families(OPEN, _each(OPEN, strays.FOR_OPENING)),
    *_families(LIST, _each(LIST, strays.FOR_LISTING)),
    *_families(READ, _each(READ, strays.FOR_READING)),
    *_families(HTTP_READ, _over_http()),
]


@large_family(frame.LAYOUT, READ, hunts="A refusal of the strays that owes nothing to their faults.")
def without_strays() -> Iterator[Plan]:
    for each in (strays.PLAIN, strays.INLINE):
        yield Plan(each.name, partial(modelled, READ, each), size=0)
    for each, capability in (
        (strays.DURATIONS, Capability.TIME_DELTA),
        (strays.INSTANTS, Capability.TIME_DELTA),
        (strays.QUANTIZED, Capability.VERTEX_VALUE_QUANT),
    ):
        yield Plan(each.name, partial(modelled, READ, each), size=0, needs=[capabilities.BY_NAME[capability]])


@large_family(
    manifest.CAPABILITY_NAMED,
    REFUSAL_MESSAGE,
    hunts="A name matched in part, folded, trimmed or found among inherited keys, or a list cut short.",
)
def every_stranger_named() -> Iterator[Plan]:
    names = Value(" ".join(name.strip().lower() for name in strays.STRANGERS))
    yield Plan("eight-names", partial(given, REFUSAL_MESSAGE, strays.MANY_STRANGERS, names), size=0)


@large_family(
    frame.TEMPLATE_NAMED, REFUSAL_MESSAGE, hunts="The hash of another stream or layer in a refusal."
)
def core_hash_named() -> Iterator[Plan]:
    yield Plan(
        "middle-layer", partial(given, REFUSAL_MESSAGE, strays.MISSING_CORE, Value(OTHER_HASH)), size=0
    )
