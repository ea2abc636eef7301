"""Writing a dataset from given tiles."""

from dataclasses import replace

from conformance.suite.engine.operation import Operation
from conformance.suite.engine.profiles import STT_WRITER
from conformance.suite.stt import shapes
from conformance.suite.stt.writer import draws, judge, oracle
from conformance.wire import BOOL, F64, I64, INT, NOTHING, OUTPUT, TEXT, U64, list_of, optional, record
from reference.stt.requirements import objects, payload, time

OPTIONS = record(
    pack_target_bytes=optional(INT),
    page_entries=optional(INT),
    blob_order=optional(TEXT),
    compact_times=BOOL,
    coordinate_metres=optional(F64),
    quantize_attributes=BOOL,
    quantize_vertex_values=BOOL,
    vertex_time_precision_ms=INT,
)

WRITE = Operation(
    "stt_write",
    "Write a formatVersion 3 dataset into `output`, with manifest.json at its top, that holds exactly "
    "these tiles. They are already cut by place and time, and come in no order, nor do their rows; derive "
    "everything else, such as each entry's time bounds and count, the metadata and the capabilities. "
    "`bucket_ms` is the base bucket width and `temporal_lod` lists the union levels. All tiles are of "
    f"variant 0. {shapes.ABOUT_TILES} Store `triangles` where they are given; a writer may triangulate "
    "other polygons. Follow each option that the writer has, and ignore the others: `pack_target_bytes`; "
    "`page_entries`, which asks for a paged directory however small; `blob_order`, a value of "
    "`blobOrdering`; `compact_times`; and four that permit a loss, without which values must be exact. "
    "`coordinate_metres` permits that grid step, `quantize_attributes` the payload page's automatic steps "
    "(1 for integers, none for huge values, else 65,535 over a number column's range in the dataset), "
    "`quantize_vertex_values` 65,534 steps over a per-vertex column's range in a layer, and "
    "`vertex_time_precision_ms` that step of time. Refuse tiles that the format cannot hold.",
    profile=STT_WRITER,
    requirement=objects.ROUND_TRIP,
    parameters={
        "tiles": list_of(shapes.TILE),
        "bucket_ms": U64,
        "temporal_lod": list_of(record(bucket_ms=U64, max_zoom_level=INT)),
        "options": OPTIONS,
        "output": OUTPUT,
    },
    result=NOTHING,
    oracle=oracle.write,
    generate_dataset=draws.any_writing,
    judge=judge.sound_and_faithful,
    comparison="The dataset must be valid, and reading it must give the tiles back, with each layer's rows "
    "stably sorted by start time: quantized values within half a step, and vertex times within less than a "
    "step. Its grids, steps and bucket widths must be those that the arguments call for.",
)

SUMMARY_TIER = record(
    variant_id=INT,
    scheme=TEXT,
    min_zoom=INT,
    max_zoom=INT,
    cell_resolution_per_zoom=list_of(INT),
    columns=list_of(record(name=TEXT, agg=TEXT)),
    layer_name=TEXT,
    sub_buckets=INT,
)
WRITE_SUMMARY = replace(
    WRITE,
    name="stt_write_summary",
    summary="As `stt_write`, for a dataset with a summary tier and no LOD levels. `summary_tier` is what the "
    "metadata must say. The tiles of its variant are already aggregated: each row is a cell, whose index is "
    "its id. The others are of variant 0.",
    requirement=payload.SUMMARY_LAYER,
    parameters={
        "tiles": list_of(shapes.TILE),
        "bucket_ms": U64,
        "summary_tier": SUMMARY_TIER,
        "options": OPTIONS,
        "output": OUTPUT,
    },
    oracle=oracle.write_summary,
    generate_dataset=draws.any_summary_writing,
    optional=True,
)
WRITE_ADAPTIVE = replace(
    WRITE,
    name="stt_write_adaptive",
    summary="As `stt_write`, for an adaptive build with no LOD levels. Each tile is a window of any length, "
    "so its `time_start` need not be a multiple of `bucket_ms`, which is only recorded. `boundaries` are the "
    "ascending times for the manifest's `adaptiveBoundaries`, and may be none.",
    requirement=time.ADAPTIVE_BOUNDARIES,
    parameters={
        "tiles": list_of(shapes.TILE),
        "bucket_ms": U64,
        "boundaries": list_of(I64),
        "options": OPTIONS,
        "output": OUTPUT,
    },
    oracle=oracle.write_adaptive,
    generate_dataset=draws.any_adaptive_writing,
    optional=True,
)
