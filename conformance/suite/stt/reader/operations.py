"""Opening, listing, decoding and querying a dataset."""

from collections.abc import Sequence

from conformance.suite.engine.operation import Arguments, Capability, Operation
from conformance.suite.engine.profiles import STT_READER
from conformance.suite.stt import capabilities, generators, shapes
from conformance.suite.stt.reader import judges, oracle
from conformance.wire import BOOL, DATASET, F64, I64, INT, TEXT, U64, list_of, optional, record
from reference.stt.requirements import frame, manifest, time

_ANY_ORDER = (
    "The tiles may come in any order, and a `bucket_ms` that equals the dataset's base width counts as null."
)


def _if(flag: str, capability: Capability, arguments: Arguments) -> Sequence[Capability]:
    return [capability] if arguments[flag] else []


OPEN = Operation(
    "stt_open",
    "Open the dataset in this folder, which holds its manifest.json, and fetch no tile. Return these facts "
    "from its metadata: the zoom range, the time range and the base bucket width.",
    profile=STT_READER,
    requirement=manifest.SCHEMA,
    parameters={"dataset": DATASET},
    result=record(min_zoom=INT, max_zoom=INT, start=I64, end=I64, bucket_ms=U64),
    oracle=oracle.open_dataset,
    generate_dataset=generators.any_opening,
)
LIST = Operation(
    "stt_list",
    "Open the dataset in this folder and return every directory entry, of all variants and tiers, in any "
    f"order. {shapes.ABOUT_ADDRESSES} `cover_t_min` is null where the directory has none.",
    profile=STT_READER,
    requirement=manifest.LAYOUTS,
    parameters={"dataset": DATASET},
    result=list_of(shapes.LISTING),
    oracle=oracle.list_tiles,
    generate_dataset=generators.any_listing,
    judge=judges.same_listing,
    comparison=_ANY_ORDER,
)
READ = Operation(
    "stt_read",
    "Open the dataset in this folder once, and decode every tile, of all variants and tiers. Tiles, layers "
    "and columns may come in any order; features keep their stored order. Refuse the whole if any tile is "
    f"refused. {shapes.ABOUT_TILES} With `triangulate`, which needs the capability "
    f"{capabilities.TRIANGULATES.name}, fill each empty list of a `triangles` column with any triangulation "
    "of its feature.",
    profile=STT_READER,
    requirement=frame.LAYOUT,
    parameters={"dataset": DATASET, "triangulate": BOOL},
    result=list_of(shapes.TILE),
    oracle=oracle.read_tiles,
    generate_dataset=generators.any_reading,
    judge=judges.same_tiles,
    comparison=f"{_ANY_ORDER} Layers and columns are matched by name. Coordinates and numbers may be off by "
    "1e-12 times their size or 1e-12, whichever is more; Float32 values are compared as Float32, and NaN "
    "equals NaN. An empty list counts as null, and so does a `part_offsets` of [0]. With `triangulate`, "
    "triangles must cover the same area as the expected ones, with the same centroid.",
    needs=lambda arguments: _if("triangulate", capabilities.TRIANGULATES, arguments),
)
QUERY = Operation(
    "stt_query",
    "Open the dataset in this folder and return, in any order, the addresses of the tiles of this zoom, "
    "variant and tier that meet the box and that the time model keeps for the window from `start` to "
    "`end`, both included. The box is in degrees; it never crosses the antimeridian, and no edge of it is "
    f"near a tile's. {shapes.ABOUT_ADDRESSES} With `choose_tier`, which needs the capability "
    f"{capabilities.CHOOSES_TIER.name}, ignore `bucket_ms` and use the coarsest temporal LOD level that "
    "serves the zoom.",
    profile=STT_READER,
    requirement=time.WINDOW,
    parameters={
        "dataset": DATASET,
        "zoom": INT,
        "box": record(west=F64, south=F64, east=F64, north=F64),
        "start": I64,
        "end": I64,
        "variant_id": INT,
        "bucket_ms": optional(U64),
        "choose_tier": BOOL,
    },
    result=list_of(shapes.ADDRESS),
    oracle=oracle.query,
    generate_dataset=generators.any_query,
    judge=judges.same_listing,
    comparison=_ANY_ORDER,
    needs=lambda arguments: _if("choose_tier", capabilities.CHOOSES_TIER, arguments),
)
REFUSAL_MESSAGE = Operation(
    "stt_refusal_message",
    "Do what stt_read does. If the library refuses, return its error message, causes included, as a result "
    "and not as a refusal. Otherwise return null.",
    profile=STT_READER,
    requirement=manifest.CAPABILITY_NAMED,
    parameters={"dataset": DATASET},
    result=optional(TEXT),
    oracle=oracle.refusal_message,
    generate_dataset=generators.any_refusal,
    judge=judges.names_the_cause,
    comparison="The message must hold each word of the expected value, or both must be null.",
)
