"""Checks that are made once, and searches that stop early."""

from conformance.mutants.engine.edit import Edit
from conformance.mutants.engine.variant import Mutant
from reference.stt.requirements import directory, frame, interchange, objects, time

READER = "reference.stt.reader"

STRAYS = [
    Mutant(
        "stt-only-first-pack-magic",
        objects.MAGIC,
        "The magic is checked only in the first pack that is read.",
        Edit(READER, "Dataset._fetch", "pack_id not in self._checked_packs", "not self._checked_packs"),
    ),
    Mutant(
        "stt-crc-of-0-unchecked",
        objects.CRC_CHECKED,
        "A checksum of 0 is taken for none.",
        Edit(
            "reference.stt.exact.compression",
            "open_blob(stored, blob)",
            "(actual := crc32c(stored)) != blob.crc32c",
            "OLD and blob.crc32c",
        ),
    ),
    Mutant(
        "stt-blank-time-form-is-none",
        frame.TIME_FORM_KNOWN,
        "An empty `st` or `et` is taken for an absent one.",
        Edit(
            "reference.stt.exact.tile_meta",
            "decode_tile_meta",
            "_require_time_forms(document)",
            "document = {k: v for k, v in document.items() if v != ''}; _require_time_forms(document)",
        ),
    ),
    Mutant(
        "stt-levels-until-a-miss",
        time.LOD_CHOICE,
        "The levels are tried from fine to coarse, until one does not reach the zoom.",
        Edit(
            READER,
            "coarsest_level(metadata, zoom)",
            'metadata.get("temporal_lod", ())',
            "takewhile(lambda each: each['max_zoom_level'] >= zoom, OLD)",
            imports="from itertools import takewhile",
        ),
    ),
    Mutant(
        "stt-32-bytes-an-entry",
        directory.BOUNDED,
        "A directory may inflate to only 32 bytes for each entry, and 64 KiB more.",
        Edit("reference.stt.exact.pages", "_BYTES_PER_ENTRY", "256", "32"),
    ),
    Mutant(
        "stt-directory-ratio-of-100",
        directory.BOUNDED,
        "A directory may inflate to only 100 times its stored size.",
        Edit(
            "reference.stt.exact.pages",
            "_inflate(stored, most)",
            "len(data) > most",
            "OLD or len(data) > 100 * len(stored)",
        ),
    ),
    Mutant(
        "stt-page-entries-is-a-cap",
        directory.PAGE_PRUNING,
        "No more than `pageEntries` entries are read from a leaf.",
        Edit(
            READER,
            "Dataset._load_leaf",
            "decode_directory(codec, self._pointer.version)",
            "OLD[: self._pointer.paging.page_entries]",
        ),
    ),
    Mutant(
        "bundle-directory-unverified",
        interchange.BUNDLE_VERIFIED,
        "Only packs are checked against the hashes in their names.",
        Edit(
            "reference.stt.bundle",
            "_verified(key, data)",
            "_ADDRESSED.fullmatch(key)",
            "OLD and key.endswith('.sttp')",
        ),
    ),
]
