"""Sound datasets that differ in their manifest, directory and packs."""

from conformance.forge.edits import DROP, changing, overwriting
from conformance.forge.stt.columns import Forms
from conformance.forge.stt.edits import each_entry
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.compression import really_compressed
from conformance.suite.stt.specimens.scenes import piece, points

PAGING = {"directory.layout": "paged", "directory.pageEntries": 2}
_FORMAT_2 = {"formatVersion": 2, "directory.directoryVersion": 5, "variants": DROP}
_RAW_DIRECTORY = {"directory.encoding": DROP}
_LATER = {"later": [1, {"a": None}]}

PLAIN = Specimen("plain", [piece(points(count=2))])
"""The twin of most unsound datasets."""
PAGED = Specimen("paged", [piece(points(hour, count=1)) for hour in range(3)], PAGING)

NAMED_SINGLE = PLAIN.but("named-single", settings={"directory.layout": "single"})
RAW_DIRECTORY = PLAIN.but("raw-directory", settings=_RAW_DIRECTORY)
RAW_PAGES = PAGED.but("raw-pages", settings=_RAW_DIRECTORY)
RAW_TILES = PAGED.but("raw-tiles", settings={"compression": "none"})
STREAMED_ZSTD = PLAIN.but("streamed-zstd", compress=really_compressed("stt/streamed-zstd", 3))
CHECKSUMMED_ZSTD = PAGED.but(
    "checksummed-zstd", compress=really_compressed("stt/checksummed-zstd", 19, self_describing=True)
)

MAGIC_2 = PAGED.but("magic-2", pack=overwriting(4, b"\x02"), directory=overwriting(4, b"\x02"))
MIGRATED = Specimen(
    "migrated", [piece(points(), Forms(alignment=64, crs=False))], {"metadata.properties": {}}
).but("migrated", pack=overwriting(4, b"\x02"))
FORMAT_2 = PLAIN.but("format-2", settings=_FORMAT_2)
FORMAT_2_PAGED = PAGED.but("format-2-paged", settings=_FORMAT_2)

UNKNOWN_KEYS = PAGED.but(
    "unknown-manifest-keys",
    manifest=changing(
        {
            f"{holder}x-from-a-later-writer": _LATER
            for holder in ("", "directory.", "packs.0.", "schemas.0.", "variants.0.", "metadata.")
        }
        | {"metadata.bounds.x-later": 0, "metadata.time_range.x-later": 0}
    ),
)
UNKNOWN_SECTION = PLAIN.but(
    "unknown-directory-section", entries=each_entry(cover_t_min=None), codec=lambda data: data + b"\x09later"
)
ALL_METADATA = PLAIN.but(
    "optional-metadata",
    settings={
        "blobOrdering": "spatial",
        "metadata.name": "Zürich ☃",
        "metadata.min_zoom": 0,
        "metadata.max_zoom": 14,
        "metadata.distinct_feature_count": 2,
        "metadata.partition": "replicated",
        "metadata.style_hints": {"version": 1, "properties": [{"name": "speed", "max": 12.5}]},
        **dict.fromkeys(
            ("orderingWorkload", "metadata.ordering_workload"),
            dict.fromkeys(
                (
                    "scrub",
                    "pan",
                    "playback",
                    "playback_window_buckets",
                    "runway_multiplier",
                    "coalesce_gap_bytes",
                ),
                1,
            ),
        ),
    },
)

BACKWARDS = PAGED.but("blobs-backwards", pieces=PAGED.pieces[::-1])
MISLEADING_ORDER = BACKWARDS.but("misleading-order", settings={"blobOrdering": "time-major"})
# The blobs are of one length, so an offset that is right in one pack finds another tile in the others.
THREE_PACKS = Specimen(
    "three-packs",
    [piece(points(hour, count=1), pack_id=pack_id) for hour, pack_id in enumerate([0, 1, 1, 0, 2])],
)
SHARED_BLOBS = Specimen(
    "shared-blobs",
    [
        piece(points(hour, count=1), pack_id=hour, zoom=zoom)
        for zoom, hour in [(2, 0), (3, 0), (4, 0), (4, 1), (5, 0), (5, 1)]
    ],
    PAGING,
)
