"""Datasets in which each object, leaf, blob and layer makes its own choices."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import cycle
from random import Random

from conformance.forge.edits import overwriting
from conformance.forge.stt.columns import Forms
from conformance.forge.stt.sealing import Layout
from conformance.forge.stt.style_draws import any_ipc, any_spelling
from conformance.forge.stt.zstd import Zstd
from conformance.suite.engine.family import Draft
from conformance.suite.engine.large import LargeFamily, Plan
from conformance.suite.engine.operation import Operation
from conformance.suite.stt.bundle.operations import PACK, UNPACK
from conformance.suite.stt.reader.drafts import modelled
from conformance.suite.stt.reader.operations import LIST, QUERY, READ
from conformance.suite.stt.reader.searches import HOME_CELL, Search
from conformance.suite.stt.sizes.containers import entries, in_leaves
from conformance.suite.stt.sizes.sweeps import bundling
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.scenes import at, piece, points
from conformance.suite.stt.wire import HTTP_READ
from reference.stt.constants import U32_MAX
from reference.stt.requirements import directory, interchange, objects

_HOURS, _PACKS = 8, 4
_FRAMES = (
    Zstd(single_segment=True),
    Zstd(),
    Zstd(checksum=True, size_bytes=4, window_log=10),
    Zstd(level=3, window_log=23),
    Zstd(zero_dictionary=True, empty_blocks=True, runs=True),
)


@cache
def mixed(first_version: int) -> Specimen:
    """The packs' magic versions alternate, and the directory's is not the first pack's."""
    rng, other_version = Random(first_version), 5 - first_version
    frames, versions = cycle(_FRAMES[:: first_version - other_version]), cycle((first_version, other_version))

    def forms(hour: int) -> Forms:
        return Forms(
            categories={"kind": ["bus", "Straßenbahn 🚋"][:: 1 if hour % 2 else -1]},
            dictionaries_in_template=hour % 3 == first_version % 3,
            inline_core=hour % 4 == first_version,
            inline_props=hour % 4 == other_version,
            ipc=any_ipc(rng),
            spelling=any_spelling(rng),
        )

    pieces = [piece(points(hour), forms(hour), hour % _PACKS) for hour in range(_HOURS)]
    return in_leaves(Specimen(f"mixed-from-version-{first_version}", pieces), [2]).changed(
        compress=lambda data: next(frames)(data),
        pack=lambda data: overwriting(4, bytes([next(versions)]))(data),
        directory=overwriting(4, bytes([other_version])),
    )


def _asking(operation: Operation, specimen: Specimen, first_hour: int = 0, last_hour: int = _HOURS) -> Draft:
    if operation in (PACK, UNPACK):
        return bundling(operation, specimen)
    if operation in (LIST, READ):
        return modelled(operation, specimen)
    return Search("", HOME_CELL, window=(at(first_hour), at(last_hour))).draft(operation, specimen)


def _mixed_plans(operation: Operation) -> Iterator[Plan]:
    def make(version: int) -> Draft:
        return _asking(operation, mixed(version))

    for version in (2, 3) if operation in (READ, HTTP_READ) else (2,):
        yield Plan(f"version-{version}-first", partial(make, version), size=0)


MIXED = [
    LargeFamily(
        interchange.BUNDLE_ROUND_TRIP if operation in (PACK, UNPACK) else objects.MAGIC,
        operation,
        f"mixed-choices.{operation.name}",
        "A magic version, a kind of zstd frame or a style of Arrow that is learnt once and then expected.",
        partial(_mixed_plans, operation),
    )
    for operation in (READ, HTTP_READ, PACK, UNPACK)
]

_LEAF_SIZES = (3, 1, 300, 2)
_ENTRIES = sum(_LEAF_SIZES)


@cache
def nominal(page_entries: int) -> Specimen:
    return entries(_ENTRIES, 3, page_entries).but(
        f"nominally-{page_entries}-a-leaf", layout=Layout(page_sizes=_LEAF_SIZES)
    )


def _nominal_plans(operation: Operation) -> Iterator[Plan]:
    def make(page_entries: int) -> Draft:
        return _asking(operation, nominal(page_entries), _ENTRIES - 4, _ENTRIES)

    for page_entries in (1, U32_MAX) if operation is QUERY else (1,):
        yield Plan(f"{page_entries}-a-leaf", partial(make, page_entries), size=_ENTRIES)


NOMINAL = [
    LargeFamily(
        directory.PAGE_PRUNING,
        operation,
        f"nominal-page-size.{operation.name}",
        "`pageEntries` used as a cap, as a bound on inflating, or to count leaves or place their entries.",
        partial(_nominal_plans, operation),
    )
    for operation in (LIST, QUERY, HTTP_READ)
]
