"""Every count, length, offset, index, key, coordinate and time that an STT reader meets.

A count or a length is mostly listed as an index ("a row's number"), so that one large case carries every
boundary below its size. Each value is measured from the cases' own bytes.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from conformance.suite.engine.case import Case
from conformance.suite.engine.operation import Operation
from conformance.suite.engine.quantities import ROUND_SIZES, Gap, Quantity, boundaries
from conformance.suite.stt.bundle.operations import PACK, UNPACK
from conformance.suite.stt.directory.draws import DEEPEST_ZOOM
from conformance.suite.stt.directory.operations import DECODE, DECODE_ROOT, ENCODE, ENCODE_ROOT, HILBERT
from conformance.suite.stt.directory.ranges import MOST_LATITUDE
from conformance.suite.stt.reader.operations import LIST, OPEN, QUERY, READ
from conformance.suite.stt.survey import Stored, Survey, survey
from conformance.suite.stt.wire import HTTP_READ
from reference.limits import MIB
from reference.stt.constants import (
    I32_MAX,
    I64_MAX,
    NO_VALUE,
    U16_MAX,
    U32_MAX,
    U64_MAX,
    VERTEX_VALUE_COLUMNS,
)
from reference.stt.exact.directory import runs_of
from reference.stt.exact.root import E7

Reading = Callable[[Survey], Iterable[int | None]]

_I64_MIN = -I64_MAX - 1
_CODEC, _ROOT, _BUNDLE = [DECODE, ENCODE], [DECODE_ROOT, ENCODE_ROOT], [PACK, UNPACK]
_LISTED, _FETCHED = [LIST, QUERY, READ], [READ, HTTP_READ]
_DATASETS = [*_LISTED, HTTP_READ]
_BUFFERS = (*ROUND_SIZES, MIB)

_NOT_NEGATIVE = Gap(
    "Only the codec carries negative times; a dataset must not.", below=0, operations=_DATASETS
)


def _slow(above: int, *operations: Operation) -> Gap:
    return Gap("More would take the default run past its time or memory.", above=above, operations=operations)


def _quantity(
    name: str,
    summary: str,
    least: int,
    most: int,
    operations: Sequence[Operation],
    read: Reading,
    *gaps: Gap,
    sizes: Sequence[int] = (),
) -> Quantity:
    def measure(operation: Operation, case: Case) -> Iterable[int]:
        found = survey(operation, case)
        return {each for each in read(found) if each is not None} if found else ()

    return Quantity(
        f"stt/{name}", summary, least, most, operations, gaps=gaps, round_sizes=sizes, measure=measure
    )


def _index(
    name: str,
    summary: str,
    count: int,
    operations: Sequence[Operation],
    counts: Reading,
    *gaps: Gap,
    sizes: Sequence[int] = ROUND_SIZES,
) -> Quantity:
    """The place of an item among at most `count`, given the counts that a case has."""

    def reached(found: Survey) -> list[int]:
        most = max((each or 0 for each in counts(found)), default=0)
        return [each for each in boundaries(0, count - 1, sizes) if each < most]

    return _quantity(name, summary, 0, count - 1, operations, reached, *gaps, sizes=sizes)


def _entries(*names: str) -> Reading:
    return lambda found: (getattr(entry, name) for entry in found.entries for name in names)


def _pages(*names: str) -> Reading:
    return lambda found: (getattr(page, name) for page in found.pages for name in names)


def _layers(read: Callable[[Stored], Iterable[int | None]]) -> Reading:
    return lambda found: (each for layer in found.layers for each in read(layer))


def _innermost(array: Any) -> Any:
    return _innermost(array.flatten()) if array.type.num_fields else array


def _core(*names: str, kinds: Sequence[str] = ()) -> Reading:
    """The numbers as stored, in columns of these Arrow types."""
    return _layers(
        lambda layer: (
            each
            for name in names
            if name in layer.core and str((array := _innermost(layer.core[name])).type) in kinds
            for each in array.to_pylist()
        )
    )


def _props(prefix: str, read: Callable[[Any], Iterable[int | None]]) -> Reading:
    """Of each property whose Arrow type's name starts so."""
    return _layers(
        lambda layer: (
            each for it in layer.props.values() if str(it.type).startswith(prefix) for each in read(it)
        )
    )


def _lengths(name: str, depth: int) -> Reading:
    """Of the lists in a CORE column that has `depth` levels of them."""
    return _layers(
        lambda layer: (
            layer.core[name].value_lengths().to_pylist()
            if name in layer.core
            and str(layer.core[name].type).count("list<") - (name == "geometry") == depth
            else ()
        )
    )


def _runs(found: Survey) -> Iterator[int]:
    return (run.entries for run in runs_of(found.directory))


ZOOM = _quantity("zoom", "A tile's zoom", 0, DEEPEST_ZOOM, [HILBERT, *_CODEC, *_DATASETS], _entries("zoom"))
WINDOW = _quantity(
    "window",
    "An end of a query's window",
    _I64_MIN,
    I64_MAX,
    [QUERY, HTTP_READ],
    lambda found: (found.arguments["start"], found.arguments["end"]),
)
ENTRY_TIMES = [
    _quantity(
        name.replace("_", "-"),
        f"An entry's {name}",
        _I64_MIN,
        I64_MAX,
        [*_CODEC, *_DATASETS],
        _entries(name),
        _NOT_NEGATIVE,
    )
    for name in ("time_start", "time_end", "cover_t_min")
]
LEAF_TIME = _quantity(
    "leaf-time",
    "An end of a leaf's time span",
    _I64_MIN,
    I64_MAX,
    [*_ROOT, QUERY, HTTP_READ],
    _pages("t_min", "t_max"),
    _NOT_NEGATIVE,
)
ADDRESSES = [
    *(
        _quantity(
            axis, f"A tile's {axis}", 0, 2**DEEPEST_ZOOM - 1, [HILBERT, *_CODEC, *_LISTED], _entries(axis)
        )
        for axis in "xy"
    ),
    _quantity(
        "hilbert",
        "A tile's Hilbert key",
        0,
        4**DEEPEST_ZOOM - 1,
        [HILBERT, *_CODEC, *_LISTED],
        _entries("hilbert"),
    ),
    _quantity(
        "entry-duration",
        "An entry's time_end less its time_start",
        0,
        I64_MAX,
        _CODEC,
        lambda found: (each.time_end - each.time_start for each in found.entries),
    ),
    _quantity(
        "bucket-width",
        "An entry's bucket width",
        1,
        U64_MAX,
        [*_CODEC, *_LISTED],
        _entries("bucket_ms"),
        Gap("No time reaches the end of a wider bucket.", above=I64_MAX, operations=_LISTED),
    ),
    _quantity("variant", "An entry's variant id", 0, U32_MAX, [*_CODEC, *_LISTED], _entries("variant_id")),
]
CODEC_FIELDS = [
    _quantity("feature-count", "An entry's feature count", 0, U32_MAX, _CODEC, _entries("feature_count")),
    _quantity("run-pack", "A run's pack id", 0, U32_MAX, _CODEC, _entries("pack_id")),
    _quantity("run-offset", "A run's offset", 0, I64_MAX, _CODEC, _entries("offset")),
    _quantity("run-blob-length", "A run's blob length", 1, U32_MAX, _CODEC, _entries("length")),
    _quantity(
        "run-payload-length", "A run's uncompressed size", 1, U32_MAX, _CODEC, _entries("uncompressed_size")
    ),
    _quantity("checksum", "A run's CRC32C", 0, U32_MAX, _CODEC, _entries("crc32c")),
]
ROOT_FIELDS = [
    _quantity("leaf-offset", "A leaf's offset", 0, U64_MAX, _ROOT, _pages("rel_offset")),
    _quantity("leaf-length", "A leaf's length", 1, U32_MAX, _ROOT, _pages("length")),
    _quantity("leaf-entries", "A leaf's entry count", 1, U32_MAX, _ROOT, _pages("entry_count")),
    _quantity(
        "leaf-zoom", "An end of a leaf's zooms", 0, DEEPEST_ZOOM, _ROOT, _pages("min_zoom", "max_zoom")
    ),
    _quantity(
        "leaf-longitude",
        "A side of a leaf's box",
        -180 * E7,
        180 * E7,
        _ROOT,
        _pages("min_lon_e7", "max_lon_e7"),
    ),
    _quantity(
        "leaf-latitude",
        "The top or bottom of a leaf's box",
        -MOST_LATITUDE,
        MOST_LATITUDE,
        _ROOT,
        _pages("min_lat_e7", "max_lat_e7"),
    ),
    _quantity(
        "page-entries",
        "The nominal entries in a leaf",
        1,
        U32_MAX,
        _ROOT,
        lambda found: [(found.arguments if "pages" in found.arguments else found.result)["page_entries"]],
    ),
]
METADATA = [
    _quantity(
        "metadata-zoom",
        "An end of the zoom range",
        0,
        DEEPEST_ZOOM,
        [OPEN],
        lambda found: (found.result["min_zoom"], found.result["max_zoom"]),
    ),
    _quantity(
        "metadata-time",
        "An end of the time range",
        0,
        I64_MAX,
        [OPEN],
        lambda found: (found.result["start"], found.result["end"]),
    ),
    _quantity(
        "base-width", "The base bucket width", 1, I64_MAX, [OPEN], lambda found: [found.result["bucket_ms"]]
    ),
]

ENTRY = _index(
    "entry",
    "An entry's number",
    U64_MAX,
    [*_CODEC, *_DATASETS],
    lambda found: [len(found.directory)],
    _slow(2**16),
    _slow(1025, *_CODEC),
    _slow(256, *_FETCHED),
    _slow(10_001, LIST),
)
RUN = _index(
    "run",
    "A run's number",
    U64_MAX,
    [*_CODEC, QUERY],
    lambda found: [len(list(_runs(found)))],
    _slow(2**16),
    _slow(1025, *_CODEC),
)
RUN_ENTRY = _index(
    "run-entry",
    "An entry's number in its run",
    U64_MAX,
    [*_CODEC, QUERY],
    _runs,
    _slow(2**16),
    _slow(1025, *_CODEC),
)
LEAF = _index(
    "leaf",
    "A leaf's number",
    U32_MAX,
    [*_ROOT, *_DATASETS],
    lambda found: [len(found.pages)],
    _slow(1025),
    _slow(256, *_DATASETS),
)
DIRECTORY_BYTE = _index(
    "directory-byte",
    "A byte's offset in the directory",
    U64_MAX,
    [LIST, QUERY, HTTP_READ],
    lambda found: [found.document["directory"]["length"]],
    _slow(2**16),
)
PACK_ID = _index(
    "pack",
    "A pack's number",
    U32_MAX,
    _DATASETS,
    lambda found: (each.pack_id + 1 for each in found.entries),
    _slow(256),
)
PACK_BYTE = _index(
    "pack-byte",
    "A byte's offset in a pack",
    I64_MAX,
    _FETCHED,
    lambda found: (each.offset + each.length for each in found.entries),
    Gap("A pack's name is its hash, and hashing petabytes would take weeks.", above=2**32),
)
BLOB_BYTE = _index(
    "blob-byte",
    "A byte's offset in a blob",
    U32_MAX,
    _FETCHED,
    _entries("length"),
    _slow(2**24 + 1),
    _slow(MIB + 1, HTTP_READ),
    sizes=(*_BUFFERS, 2**24),
)
PAYLOAD_BYTE = _index(
    "payload-byte",
    "A byte's offset in a payload",
    U32_MAX,
    [READ],
    _entries("uncompressed_size"),
    _slow(2**24 + 1),
    sizes=(*_BUFFERS, 2**24),
)
MANIFEST_BYTE = _index(
    "manifest-byte",
    "A byte's offset in the manifest",
    U32_MAX,
    [OPEN, *_BUNDLE],
    lambda found: [len(found.manifest)],
    _slow(MIB),
    sizes=_BUFFERS,
)
TEMPLATE = _index(
    "template",
    "A template's number",
    U32_MAX,
    [READ],
    lambda found: [len(found.document.get("schemas", ()))],
    _slow(256),
)
BUNDLE_OBJECT = _index(
    "bundle-object",
    "An object's number in a bundle",
    U32_MAX,
    _BUNDLE,
    lambda found: [len(found.objects)],
    _slow(256),
)
BUNDLE_BYTE = _index(
    "bundle-byte",
    "A byte's offset among a bundle's objects",
    2**53,
    _BUNDLE,
    lambda found: [sum(found.objects)],
    Gap("A target would have to write gigabytes to disk.", above=2**24 + 1),
    sizes=(*_BUFFERS, 2**24),
)

LAYER = _index(
    "layer",
    "A layer's number",
    U16_MAX,
    [READ],
    lambda found: (len(each.layers) for each in found.frames),
    _slow(256),
)
LAYER_NAME_BYTES = _quantity(
    "layer-name-bytes",
    "The length of a layer's name",
    0,
    U16_MAX,
    [READ],
    _layers(lambda it: [len(it.frame.name.encode())]),
)
SECTION = _index("section", "A section's number", 255, [READ], _layers(lambda it: [len(it.frame.sections)]))
SECTION_TAG = _quantity(
    "section-tag",
    "A section's tag",
    0,
    255,
    [READ],
    _layers(lambda it: (tag for tag, _ in it.frame.sections)),
)
SECTION_BYTE = _index(
    "section-byte",
    "A byte's offset in a section",
    U32_MAX,
    [READ],
    _layers(lambda it: (len(data) for _, data in it.frame.sections)),
    _slow(2**24 + 1),
    sizes=(*_BUFFERS, 2**24),
)
COLUMN = _index(
    "column", "A property's number", U32_MAX, [READ], _layers(lambda it: [len(it.props)]), _slow(1025)
)
COLUMN_NAME_BYTES = _quantity(
    "column-name-bytes",
    "The length of a property's name",
    0,
    I32_MAX,
    [READ],
    _layers(lambda it: (len(name.encode()) for name in it.props)),
    _slow(2**16),
)

_row_counts = _layers(lambda it: [len(it.core["id"])])
ROWS = _quantity(
    "rows",
    "The exact rows in a layer",
    0,
    U32_MAX,
    [READ],
    _row_counts,
    Gap("Larger layers are tried by stt/row, in one case.", above=1025),
    sizes=ROUND_SIZES,
)
ROW = _index("row", "A row's number", U32_MAX, [READ], _row_counts, _slow(2**16))
VERTEX = _index(
    "vertex",
    "A vertex's number in a line, and in its per-vertex lists",
    I32_MAX,
    [READ],
    _lengths("vertex_time", 1),
    _slow(2**16),
)
RING = _index("ring", "A ring's number in a polygon", I32_MAX, [READ], _lengths("geometry", 2), _slow(10_001))
PART = _index(
    "part", "A part's number in a polygon", I32_MAX, [READ], _lengths("part_offsets", 1), _slow(10_001)
)
TRIANGLE_INDEX = _quantity(
    "triangle-index",
    "A corner of a triangle",
    0,
    I32_MAX,
    [READ],
    _core("triangles", kinds=("uint16", "uint32")),
    _slow(2**16),
)
TEXT_BYTES = _quantity(
    "text-bytes",
    "The length of a text",
    0,
    I32_MAX,
    [READ],
    _props("string", lambda it: ((each and len(each.encode())) or 0 for each in it.drop_null().to_pylist())),
    _slow(MIB + 1),
    sizes=_BUFFERS,
)
CATEGORY = _quantity(
    "category",
    "A dictionary key",
    0,
    U16_MAX - 1,
    [READ],
    _props("dictionary", lambda it: it.indices.to_pylist()),
    sizes=ROUND_SIZES,
)
VECTOR_WIDTH = _quantity(
    "vector-width",
    "The components of a vector",
    1,
    I32_MAX,
    [READ],
    _props("fixed_size_list", lambda it: [it.type.list_size]),
    _slow(1025),
    sizes=ROUND_SIZES,
)
VALUE_BUCKETS = _quantity(
    "value-buckets",
    "The buckets of a matrix",
    1,
    U32_MAX,
    [READ],
    _layers(lambda it: [it.meta.vb]),
    _slow(1025),
    sizes=ROUND_SIZES,
)

VALUES = [
    _quantity("id", "A feature's id", 0, U64_MAX, [READ], _core("id", kinds=["uint64"])),
    *(
        _quantity(
            name.replace("_", "-"), f"An absolute {name}", 0, I64_MAX, [READ], _core(name, kinds=["int64"])
        )
        for name in ("start_time", "end_time", "vertex_time")
    ),
    _quantity(
        "t0",
        "The anchor of compact times",
        0,
        I64_MAX,
        [READ],
        _layers(lambda it: [it.meta.t0] if it.meta.st else []),
    ),
    _quantity(
        "start-offset", "A compact start time", 0, U32_MAX, [READ], _core("start_time", kinds=["uint32"])
    ),
    _quantity("duration", "A compact end time", 0, U32_MAX, [READ], _core("end_time", kinds=["uint32"])),
    _quantity(
        "vertex-time-origin",
        "The origin in vt",
        0,
        I64_MAX,
        [READ],
        _layers(lambda it: (it.meta.vt or ())[:1]),
    ),
    _quantity(
        "vertex-time-step", "The step in vt", 1, U32_MAX, [READ], _layers(lambda it: (it.meta.vt or ())[1:])
    ),
    _quantity("own-vertex-time-step", "The step vtf", 1, U32_MAX, [READ], _layers(lambda it: [it.meta.vtf])),
    _quantity(
        "vertex-time-delta-16",
        "A UInt16 vertex time",
        0,
        U16_MAX,
        [READ],
        _core("vertex_time", kinds=["uint16"]),
    ),
    _quantity(
        "vertex-time-delta-32",
        "A UInt32 vertex time",
        0,
        U32_MAX,
        [READ],
        _core("vertex_time", kinds=["uint32"]),
    ),
    _quantity(
        "vertex-value-index",
        "A quantized vertex value",
        0,
        NO_VALUE,
        [READ],
        _core(*VERTEX_VALUE_COLUMNS, kinds=["uint16"]),
    ),
    _quantity(
        "grid-index",
        "A quantized coordinate",
        -I32_MAX - 1,
        I32_MAX,
        [READ],
        _core("geometry", kinds=["int32"]),
    ),
    _quantity(
        "property-index-16",
        "A UInt16 property",
        0,
        U16_MAX,
        [READ],
        _props("uint16", lambda it: it.to_pylist()),
    ),
    _quantity(
        "property-index-32",
        "An Int32 property",
        0,
        I32_MAX,
        [READ],
        _props("int32", lambda it: it.to_pylist()),
    ),
    _quantity(
        "byte-component",
        "A UInt8 component",
        0,
        255,
        [READ],
        _props("fixed_size_list<item: uint8", lambda it: it.flatten().to_pylist()),
    ),
]
