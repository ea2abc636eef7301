"""Mistakes that show only at real sizes, in deep tiles, or in another writer's bytes."""

from conformance.mutants.engine.edit import Edit
from conformance.mutants.engine.variant import Mutant
from reference.stt.requirements import manifest, objects, payload

SIZES = [
    Mutant(
        "stt-rows-in-16-bits",
        payload.ROW_COUNTS,
        "A layer's row count is held in 16 bits.",
        Edit(
            "reference.stt.exact.layer", "decode_layer", "core.to_pylist()", "OLD[: core.num_rows & 0xFFFF]"
        ),
    ),
    Mutant(
        "stt-tile-key-in-32-bits",
        manifest.ADDRESS,
        "A tile is lost when its x and y, packed into a signed 32-bit key, come out negative.",
        Edit("reference.stt.reader", "_tile_meets", "in_grid(*tile)", "OLD and not tile[1] << 16 & 1 << 31"),
    ),
    Mutant(
        "stt-pack-offset-in-32-bits",
        objects.BLOB_RANGE,
        "An offset in a pack is cut to 32 bits at the read.",
        Edit(
            "reference.stt.ranges",
            "read_spans",
            "store.read_range(key, first, end - first)",
            "store.read_range(key, first & 0xFFFFFFFF, end - first)",
        ),
    ),
    Mutant(
        "stt-list-offsets-from-0",
        payload.ARROW_STREAM,
        "A list's first offset is taken to be 0.",
        Edit(
            "reference.stt.exact.layer",
            "decode_layer",
            "core.select(shape.core)",
            "pa.table({n: pa.ListArray.from_arrays([0, *c.offsets.to_pylist()[1:]], c.values, c.type, "
            "mask=c.is_null()) if len(c) and pa.types.is_list(c.type) else c "
            "for n in shape.core for c in core[n].chunks or [core[n]]}, core.select(shape.core).schema)",
        ),
    ),
    Mutant(
        "stt-text-loses-its-bom",
        payload.PROPERTY_TYPES,
        "Text is decoded by a function that drops a leading byte order mark.",
        Edit(
            "reference.stt.exact.layer",
            "_property",
            "return stored",
            "return stored and stored.removeprefix('\\ufeff')",
        ),
    ),
]
