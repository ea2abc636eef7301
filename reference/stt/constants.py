"""The numbers and names that the format fixes, shared by `exact` and `fast`."""

from enum import IntEnum, StrEnum

U16_MAX = 0xFFFF
U32_MAX = 0xFFFF_FFFF
U64_MAX = (1 << 64) - 1
I32_MAX = (1 << 31) - 1
I64_MAX = (1 << 63) - 1

FORMAT = "stt-packed"
FORMAT_VERSION = 3
LEGACY_FORMAT_VERSION = 2
MANIFEST_KEY = "manifest.json"
STAC_KEY = "stac.json"

MAGIC_BYTES = 8
PACK_TAG = b"STTP"
DIRECTORY_TAG = b"STTD"
MAGIC_VERSION = 3
LEGACY_MAGIC_VERSION = 2

DIRECTORY_VERSION = 6
LEGACY_DIRECTORY_VERSION = 5
COVER_SECTION_TAG = 1
ROOT_VERSION = 1
GEO_BBOX_KIND = 0
MAX_ZOOM = 31
"""The deepest zoom whose Hilbert keys stay below 2^63."""
RAW_VARIANT = 0

ALIGNMENT = 8
FRAME_ESCAPE = 0xFFFF
FRAME_VERSION = 2
HASH_BYTES = 16
CONTINUATION = b"\xff\xff\xff\xff"
END_OF_STREAM = CONTINUATION + bytes(4)

NO_VALUE = 0xFFFF
"""The index in a quantized per-vertex column that stands for NaN."""
VERTEX_VALUE_COLUMNS = ("vertex_value", "vertex_value_matrix")
CORE_COLUMNS = (
    "id",
    "start_time",
    "end_time",
    "geometry",
    "vertex_time",
    *VERTEX_VALUE_COLUMNS,
    "triangles",
    "part_offsets",
)


class Tag(IntEnum):
    """The sections of a layer."""

    INLINE_SCHEMA_CORE = 1
    TILE_META = 2
    CORE_BATCH = 3
    INLINE_SCHEMA_PROPS = 4
    PROPS_BATCH = 5


class SchemaRef(IntEnum):
    """Where a stream's schema is."""

    INLINE = 0
    TEMPLATE = 1
    ABSENT = 2


class Capability(StrEnum):
    """The registry, all of which this reference implements."""

    ATTR_QUANT = "attr-quant"
    COORD_QUANT = "coord-quant"
    ELEVATION_FOLD = "elevation-fold"
    TIME_DELTA = "time-delta"
    TRIANGLES_PARTIAL = "triangles-partial"
    VERTEX_TIME_FEATURE_ANCHOR = "vertex-time-feature-anchor"
    VERTEX_VALUE_QUANT = "vertex-value-quant"


class GeometryKind(StrEnum):
    POINT = "point"
    LINESTRING = "linestring"
    POLYGON = "polygon"


class BlobOrder(StrEnum):
    SPATIAL = "spatial"
    TIME_MAJOR = "time-major"
    HILBERT3 = "hilbert3"
    MORTON3 = "morton3"


class MessageKind(IntEnum):
    """The Arrow IPC messages that a stream may hold."""

    SCHEMA = 1
    DICTIONARY = 2
    BATCH = 3


ARROW_VERSION = 4
"""How Arrow's metadata version V5 is stored."""
EXTENSION_NAME = b"ARROW:extension:name"
EXTENSION_METADATA = b"ARROW:extension:metadata"
QUANT_KEY = b"stt:quant"
CRS84 = "OGC:CRS84"
METRES_PER_DEGREE = 111_320
WHOLE_LOAD_BYTES = 256 * 1024
"""A paged directory up to this size is fetched in one request."""
LOD_CONTRACTS = ((None, None), ("union", None), ("reduced", "m4"), ("reduced", "minmaxlttb"))
"""Each lawful pair of a temporal level's contract and method."""
