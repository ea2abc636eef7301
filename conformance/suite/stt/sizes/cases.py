"""Cases at real sizes. What each must give comes from its model."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import cache, partial

from conformance.forge.stt.zstd import Zstd
from conformance.suite.engine.family import Draft, accepts
from conformance.suite.engine.large import LargeFamily, Plan
from conformance.suite.engine.operation import Operation
from conformance.suite.engine.quantities import Carried, Quantity
from conformance.suite.stt import capabilities
from conformance.suite.stt import quantities as of
from conformance.suite.stt.bundle.operations import PACK, UNPACK
from conformance.suite.stt.directory.codec import entry
from conformance.suite.stt.directory.operations import DECODE, DECODE_ROOT, ENCODE, ENCODE_ROOT
from conformance.suite.stt.directory.ranges import WHOLE_MAP
from conformance.suite.stt.reader import searches
from conformance.suite.stt.reader.drafts import given, modelled
from conformance.suite.stt.reader.operations import LIST, OPEN, QUERY, READ
from conformance.suite.stt.reader.searches import HOME_CELL, Search
from conformance.suite.stt.sizes import containers, tiles
from conformance.suite.stt.sizes.sweeps import bundling
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens import boundaries
from conformance.suite.stt.specimens.scenes import at
from conformance.suite.stt.wire import HTTP_READ
from reference.limits import MIB
from reference.requirement import Requirement
from reference.stt.constants import Capability
from reference.stt.exact.directory import encode_directory
from reference.stt.exact.root import Root, encode_root
from reference.stt.requirements import directory, frame, interchange, manifest, objects, payload

PAST_16_BITS = 66_000
_PARTS = PAST_16_BITS // 4
_MANY = 1030
_PACKS = 260


def _below(count: int, *quantities: Quantity) -> Carried:
    return {quantity: [each for each in quantity.boundaries if each < count] for quantity in quantities}


def _reading(
    name: str,
    make: Callable[[], Specimen],
    size: int,
    carries: Carried | None = None,
    needs: Sequence[Capability] = (),
) -> Plan:
    needed = [capabilities.BY_NAME[each] for each in needs]
    return Plan(name, lambda: modelled(READ, make()), size=size, needs=needed, carries=carries or {})


def _each(
    name: str,
    make: Callable[[Sequence[int]], Specimen],
    *quantities: Quantity,
    needs: Sequence[Capability] = (),
) -> Plan:
    """One dataset with every value that the first quantity needs."""
    values = quantities[0].values(READ)
    return _reading(name, partial(make, values), len(values), dict.fromkeys(quantities, values), needs)


def _family(
    requirement: Requirement, operation: Operation, name: str, hunts: str, *plans: Plan
) -> LargeFamily:
    return LargeFamily(requirement, operation, name, hunts, lambda: plans)


def _far(draft: Callable[[Specimen], Draft]) -> Draft:
    model, dataset = containers.far_blobs()
    made = draft(model)
    return replace(made, arguments={**made.arguments, "dataset": dataset})


def _search(
    operation: Operation,
    search: Search,
    make: Callable[[], Specimen],
    size: int,
    carries: Carried | None = None,
) -> Plan:
    return Plan(search.name, lambda: search.draft(operation, make()), size=size, carries=carries or {})


def _hours(name: str, first: int, last: int) -> Search:
    return Search(name, HOME_CELL, window=(at(first), at(last)))


_COMPACT = [Capability.ATTR_QUANT, Capability.COORD_QUANT, Capability.TIME_DELTA]
_FAR = _below(2**32 + 1, of.PACK_BYTE)
_scattered = partial(containers.scattered, _PACKS)
_SCATTERED = _below(_PACKS, of.PACK_ID, of.LEAF, of.ENTRY)

TILES = [
    _family(
        payload.ROW_COUNTS,
        READ,
        "many-rows",
        "A row count or offset held in 16 bits, or rows lost where one batch or buffer ends.",
        _reading(
            "counts",
            lambda: tiles.row_counts(of.ROWS.values(READ)[1:]),
            5000,
            {of.ROWS: of.ROWS.values(READ)[1:]},
        ),
        _reading("4100-compact", partial(tiles.compact_rows, 4100), 20_000, needs=_COMPACT),
        _reading(
            f"{PAST_16_BITS}-rows",
            partial(tiles.rows, PAST_16_BITS),
            PAST_16_BITS,
            _below(PAST_16_BITS, of.ROW),
        ),
    ),
    _family(
        payload.GEOMETRY,
        READ,
        "many-vertices",
        "A vertex offset held in 16 bits, or a list spread over the stack.",
        _reading(
            f"{PAST_16_BITS}-vertices",
            partial(tiles.long_line, PAST_16_BITS),
            PAST_16_BITS,
            _below(PAST_16_BITS, of.VERTEX),
        ),
    ),
    _family(
        payload.TRIANGLES,
        READ,
        "many-parts",
        "A ring, part or triangle index that is narrowed, or read as signed.",
        _reading("16-bit-indices", partial(tiles.islands, 8200), 33_000),
        _reading(
            "32-bit-indices",
            partial(tiles.islands, _PARTS),
            PAST_16_BITS,
            {**_below(PAST_16_BITS, of.TRIANGLE_INDEX), **_below(_PARTS, of.RING, of.PART)},
        ),
    ),
    _family(
        payload.PROPERTY_TYPES,
        READ,
        "large-properties",
        "Text decoded in pieces or cut short, or a key, a width or a count of columns that is narrowed.",
        _each("long-texts", tiles.long_texts, of.TEXT_BYTES),
        _each("largest-dictionary", tiles.categories, of.CATEGORY),
        _each("wide-lists", tiles.wide_lists, of.VECTOR_WIDTH, of.VALUE_BUCKETS),
        _each(
            "long-column-names", tiles.long_column_names, of.COLUMN_NAME_BYTES, needs=[Capability.ATTR_QUANT]
        ),
        _reading(f"{_MANY}-columns", partial(tiles.columns, _MANY), _MANY, _below(_MANY, of.COLUMN)),
    ),
    _family(
        frame.LAYOUT,
        READ,
        "large-frames",
        "A count or a length in a frame that is read from too few bytes, or as signed.",
        _each("long-layer-names", tiles.long_layer_names, of.LAYER_NAME_BYTES),
        _reading(
            f"{_PACKS}-layers", partial(tiles.layers, _PACKS), _MANY, _below(_PACKS, of.LAYER, of.TEMPLATE)
        ),
        _reading(
            "255-sections",
            tiles.every_tag,
            255,
            {**_below(255, of.SECTION), of.SECTION_TAG: of.SECTION_TAG.boundaries},
        ),
    ),
    _family(
        objects.ZSTD_FRAME,
        READ,
        "large-blobs",
        "A fixed buffer or ratio for inflating, a short read, or a kind of zstd block that is not decoded.",
        *(_reading(f"level-{level}", partial(tiles.compressed, level), 100) for level in (-5, 1, 19)),
        _reading("distant-match", partial(tiles.distant_match, 7 * MIB), 10_000),
        _reading("17-mib-stored", partial(tiles.long_blob, 17 * MIB), 20_000, _below(17 * MIB, of.BLOB_BYTE)),
        _reading(
            "33-mib-inflated",
            partial(tiles.long_payload, 33 * MIB),
            20_000,
            _below(33 * MIB, of.PAYLOAD_BYTE, of.SECTION_BYTE),
        ),
    ),
]

_FAR_OFFSET = "An offset in a pack that is cut to 32 bits, or read as signed."
_NARROW_INDEX = "A count or index of entries, runs, leaves or packs that is narrowed, or capped in silence."
_PAST_A_CALL = 2 * PAST_16_BITS
"""More items than a JavaScript call takes as arguments."""
_ONE_LEAF = partial(containers.entries, _PAST_A_CALL, PAST_16_BITS, _PAST_A_CALL)
_BY_RANGE: dict[str, Callable[[], Specimen]] = {
    boundaries.PLACES.name: cache(lambda: containers.by_range(boundaries.places_and_polar_rows())),
    boundaries.TIMES.name: cache(partial(containers.by_range, boundaries.TIMES, raw=True)),
    boundaries.FAR_TIMES.name: containers.far_times_by_range,
}
CONTAINERS = [
    _family(
        objects.BLOB_RANGE,
        READ,
        "far-blobs",
        _FAR_OFFSET,
        Plan("past-4-gib", partial(_far, partial(modelled, READ)), size=7, carries=_FAR),
    ),
    _family(
        objects.BLOB_RANGE,
        HTTP_READ,
        "far-ranges",
        _FAR_OFFSET,
        Plan("past-4-gib", partial(_far, partial(_hours("", 0, 9).draft, HTTP_READ)), size=7, carries=_FAR),
    ),
    _family(
        objects.BLOB_RANGE,
        READ,
        "many-packs",
        _NARROW_INDEX,
        _reading(f"{_PACKS}-packs", _scattered, _MANY, _SCATTERED),
    ),
    _family(
        objects.COALESCE_PER_PACK,
        HTTP_READ,
        "many-ranges",
        "Requests lost or confused when there are many, or a long reply taken from its first chunk.",
        _search(HTTP_READ, _hours(f"{_PACKS}-packs", 0, _PACKS), _scattered, _MANY, _SCATTERED),
        _search(
            HTTP_READ,
            _hours("long-blob", 0, 1),
            partial(tiles.long_blob, 3 * MIB),
            20_000,
            _below(3 * MIB, of.BLOB_BYTE),
        ),
    ),
    _family(
        manifest.LAYOUTS,
        LIST,
        "many-entries",
        _NARROW_INDEX,
        Plan(
            "long-directory",
            lambda: modelled(LIST, _BY_RANGE[boundaries.TIMES.name]()),
            size=15_000,
            carries={**_below(2**16 + 1, of.DIRECTORY_BYTE), **_below(14_000, of.ENTRY)},
        ),
        Plan("by-range", lambda: modelled(LIST, _BY_RANGE[boundaries.PLACES.name]()), size=4000),
        Plan(f"{_PACKS}-leaves", lambda: modelled(LIST, _scattered()), size=_MANY, carries=_SCATTERED),
    ),
    _family(
        directory.PAGE_PRUNING,
        QUERY,
        "many-entries",
        _NARROW_INDEX,
        _search(QUERY, _hours(f"{_PACKS}-leaves", 0, _PACKS), _scattered, _MANY, _SCATTERED),
        _search(
            QUERY,
            _hours("last-of-many-runs", _PAST_A_CALL - _MANY, _PAST_A_CALL),
            _ONE_LEAF,
            _PAST_A_CALL,
            _below(PAST_16_BITS, of.ENTRY, of.RUN, of.RUN_ENTRY),
        ),
    ),
    _family(
        manifest.JSON,
        OPEN,
        "long-manifest",
        "A manifest read into a fixed buffer, or decoded in pieces.",
        Plan(
            "2-mib",
            lambda: given(OPEN, containers.long_manifest(2 * MIB)),
            size=10_000,
            carries=_below(MIB + 1, of.MANIFEST_BYTE),
        ),
    ),
]


def _ranged_carries(search: Search) -> Carried:
    start, end = search.window
    instant = dict.fromkeys([*of.ENTRY_TIMES, of.LEAF_TIME], start) if start == end else {}
    return {
        of.WINDOW: search.window,
        # A window that ends before 1970 finds no tile, and so meets no zoom.
        **({of.ZOOM: search.cell[0]} if end >= 0 else {}),
        **instant,
        **_below(2**16 + 1, of.DIRECTORY_BYTE),
    }


def _ranged(operation: Operation) -> Iterator[Plan]:
    """A reader may load a small directory whole, and so never prune by its descriptors."""
    listed = {
        "places": (
            boundaries.PLACES,
            [
                *searches.at_depth(22),
                *searches.in_thin_rows(),
                *(Search(f"zoom-{zoom}", boundaries.landmark(zoom)) for zoom in (0, 1, 15, 16, 17)),
            ],
        ),
        "times": (boundaries.TIMES, [*searches.by_time(boundaries.TIMES), *searches.open_ended()]),
        "far-times": (boundaries.FAR_TIMES, list(searches.by_time(boundaries.FAR_TIMES))),
    }
    for name, (specimen, found) in listed.items():
        for search in found:
            named = replace(search, name=f"{name}-{search.name}")
            yield _search(operation, named, _BY_RANGE[specimen.name], 15_000, _ranged_carries(search))
    yield _search(operation, Search("long-root", boundaries.landmark(16)), _long_root, 15_000)


@cache
def _long_root() -> Specimen:
    """Its stored root is far longer than the first read of a reader that guesses."""
    return _BY_RANGE[boundaries.PLACES.name]().but("long-root", compress=Zstd(block_bytes=1))


RANGED = [
    LargeFamily(
        directory.PAGE_PRUNING,
        operation,
        name,
        "A descriptor's box, zooms or times compared in too few bits, or a leaf's offset narrowed.",
        partial(_ranged, operation),
    )
    for operation, name in ((QUERY, "wide-descriptors"), (HTTP_READ, "wide-descriptors-by-range"))
]


def _bundling(operation: Operation) -> Iterator[Plan]:
    def draft(make: Callable[[], Specimen]) -> Draft:
        return bundling(operation, make())

    many = {**_below(_PACKS, of.BUNDLE_OBJECT)}
    yield Plan(f"{_PACKS}-packs", partial(draft, _scattered), size=_MANY, carries=many)
    yield Plan(
        "long-manifest",
        partial(draft, partial(containers.long_manifest, 2 * MIB)),
        size=10_000,
        carries=_below(MIB + 1, of.MANIFEST_BYTE),
    )
    yield Plan(
        "long-pack",
        partial(draft, partial(tiles.long_blob, 17 * MIB)),
        size=20_000,
        carries=_below(17 * MIB, of.BUNDLE_BYTE),
    )


BUNDLES = [
    LargeFamily(
        interchange.BUNDLE_ROUND_TRIP,
        operation,
        name,
        "A header or an object that outgrows a buffer, or offsets that assume a short header.",
        partial(_bundling, operation),
    )
    for operation, name in ((PACK, "large-packed"), (UNPACK, "large-unpacked"))
]


def _codec(operation: Operation) -> Draft:
    """A long run, and then as many short ones."""
    first = entry(cover_t_min=0)
    entries = [
        replace(first, time_start=index, offset=8 + 100 * max(0, index - _MANY)) for index in range(2 * _MANY)
    ]
    if operation is DECODE:
        return accepts("", data=encode_directory(entries))
    return accepts("", entries=[asdict(each) for each in reversed(entries)])


def _root(operation: Operation) -> Draft:
    root = Root(1, tuple(replace(WHOLE_MAP, rel_offset=99 * index) for index in range(_MANY)))
    return accepts("", data=encode_root(root)) if operation is DECODE_ROOT else accepts("", **asdict(root))


CODECS = [
    _family(
        requirement,
        operation,
        f"large-{verb}",
        _NARROW_INDEX,
        Plan(name, partial(make, operation), size=2 * _MANY, carries=carried),
    )
    for requirement, operations, name, make, carried in (
        (
            directory.CODEC,
            (DECODE, ENCODE),
            "many-entries",
            _codec,
            _below(_MANY, of.ENTRY, of.RUN, of.RUN_ENTRY),
        ),
        (directory.ROOT, (DECODE_ROOT, ENCODE_ROOT), "many-leaves", _root, _below(_MANY, of.LEAF)),
    )
    for verb, operation in zip(("decode", "encode"), operations, strict=True)
]
