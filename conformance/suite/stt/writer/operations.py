"""Writing a dataset from given tiles."""

from conformance.suite.engine.operation import Operation
from conformance.suite.engine.profiles import STT_WRITER
from conformance.suite.stt import shapes
from conformance.suite.stt.writer import judge, oracle
from conformance.wire import BOOL, F64, INT, NOTHING, OUTPUT, TEXT, U64, list_of, optional, record
from reference.stt.requirements import objects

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
    "`coordinate_metres` permits that grid step, `quantize_attributes` 65,535 steps over a number column's "
    "range in the dataset, `quantize_vertex_values` 65,534 steps over a per-vertex column's range in a "
    "layer, and `vertex_time_precision_ms` that step of time.",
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
    judge=judge.sound_and_faithful,
    comparison="The dataset must be valid, and reading it must give the tiles back, with each layer's rows "
    "stably sorted by start time: quantized values within half a step, and vertex times within less than a "
    "step.",
)
