"""Ceilings on what the STT decoders agree to read, all far above real data."""

from dataclasses import replace

from reference.limits import MIB, Limit

DIRECTORY_BYTES = Limit("stt-directory-bytes", 512 * MIB, "bytes in an STT directory or page")
DIRECTORY_ENTRIES = Limit("stt-directory-entries", 100_000_000, "entries in an STT directory")
TILE_BYTES = Limit("stt-tile-bytes", 256 * MIB, "bytes in one STT tile")
LAYER_VALUES = Limit("stt-layer-values", 200_000_000, "values in one layer of an STT tile")
TILE_META_BYTES = Limit("stt-tile-meta-bytes", 4 * MIB, "bytes in a TILE_META section")
OBJECT_BYTES = Limit("stt-object-bytes", 1024 * MIB, "bytes in an STT object that is held whole")
DISTINCT_IDS = Limit("stt-distinct-ids", 10_000_000, "feature ids that are counted against a fingerprint")


def held_entries() -> Limit:
    """The lower default for entries that are in memory together. A number that is given replaces both."""
    return replace(DIRECTORY_ENTRIES, default=20_000_000, counts="entries of an STT directory in memory")
