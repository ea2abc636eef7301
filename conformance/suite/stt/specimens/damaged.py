"""Datasets with one fault that no reader is told to look for."""

from dataclasses import replace

from conformance.forge.edits import DROP, changing, overwriting
from conformance.forge.stt.edits import each_entry, each_section, each_table
from conformance.suite.stt.specimens.containers import PAGED, PLAIN
from conformance.suite.stt.specimens.payloads import DURATIONS, OWN_STEPS, PARTS, QUANTIZED, TRIANGLES
from conformance.suite.stt.specimens.scenes import at
from reference.stt.constants import Tag
from reference.stt.requirements import directory, frame, manifest, objects, payload, time

INTACT = [
    PLAIN.but("wrong-hilbert-key", directory.HILBERT, entries=each_entry(hilbert=0)),
    PAGED.but(
        "wrong-page-hash", directory.PAGE_HASH, manifest=changing({"directory.pageHashes.1": "f" * 32})
    ),
    DURATIONS.but(
        "undeclared-capability", manifest.CAPABILITY_DECLARED, manifest=changing({"capabilities": DROP})
    ),
    PLAIN.but("wrong-tile-count", manifest.TILE_COUNT, settings={"metadata.tile_count": 2}),
    PLAIN.but(
        "wrong-feature-count",
        payload.FEATURE_COUNT,
        entries=each_entry(feature_count=3),
        settings={"metadata.feature_count": 3},
    ),
    PLAIN.but(
        "nominal-time-end",
        time.TIME_END,
        entries=each_entry(time_end=at(1) - 1),
        settings={"metadata.time_range.end": at(1) - 1},
    ),
    PLAIN.but("late-bound", time.COVER, entries=each_entry(cover_t_min=at(0, 10))),
    PLAIN.but("frame-flags", frame.FLAGS, payload=overwriting(3, b"\x01")),
    PLAIN.but("tags-out-of-order", frame.TAG_ORDER, frame=each_table(lambda table: table[::-1])),
    PLAIN.but("spaced-tile-meta", frame.META_CANONICAL, frame=each_section(Tag.TILE_META, b" ".__add__)),
]
"""Their features can still be read, so a reader that does not refuse them has to get them right."""

BROKEN = [
    PLAIN.but("undeclared-variant", manifest.VARIANT_DECLARED, entries=each_entry(variant_id=3)),
    PLAIN.but(
        "missing-pack",
        objects.EXISTS,
        files=lambda files: {k: v for k, v in files.items() if "packs/" not in k},
    ),
    PLAIN.but("unlisted-pack", objects.BLOB_RANGE, entries=each_entry(pack_id=1)),
    PLAIN.but("blob-past-pack", objects.BLOB_RANGE, entries=each_entry(offset=1 << 40)),
    PAGED.but(
        "leaf-past-directory",
        directory.LEAF_RANGE,
        root=lambda root: replace(
            root, pages=(root.pages[0], replace(root.pages[1], rel_offset=(1 << 64) - 4))
        ),
    ),
    PLAIN.but("blob-not-zstd", objects.ZSTD_FRAME, blob=overwriting(0, b"\0")),
    PLAIN.but("frame-cut", frame.LAYOUT, payload=lambda data: data[:-64]),
    PLAIN.but(
        "arrow-garbled", payload.ARROW_STREAM, frame=each_section(Tag.CORE_BATCH, overwriting(8, b"\x7f" * 4))
    ),
    PLAIN.but(
        "props-a-row-short",
        payload.ROW_COUNTS,
        layer=lambda layer: replace(
            layer, props={k: v._replace(values=v.values[:1]) for k, v in layer.props.items()}
        ),
    ),
    QUANTIZED.but("indices-without-affine", payload.ATTR_QUANT, layer=lambda layer: layer.with_meta(qa=None)),
    OWN_STEPS.but(
        "vt-and-vtf",
        frame.VT_VTF_EXCLUSIVE,
        pieces=OWN_STEPS.pieces[:1],
        layer=lambda layer: layer.with_meta(vt=[at(0), 8]),
    ),
    TRIANGLES.but(
        "triangle-past-vertices",
        payload.TRIANGLES,
        pieces=TRIANGLES.pieces[1:],
        layer=lambda layer: layer.with_values("triangles", lambda lists: [(0, 1, 5000), *lists[1:]]),
    ),
    PARTS.but(
        "part-past-rings",
        frame.PART_OFFSETS,
        pieces=PARTS.pieces[:1],
        layer=lambda layer: layer.with_values("part_offsets", lambda lists: [*lists[:2], (0, 3)]),
    ),
]
