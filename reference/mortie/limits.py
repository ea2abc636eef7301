"""Ceilings on what we read of a morton-hive store."""

from reference.limits import MIB, Limit

METADATA_BYTES = Limit("hive-metadata-bytes", 16 * MIB, "bytes in a manifest, sidecar or zarr.json")
ROOT_MOC_BYTES = Limit("hive-root-moc-bytes", 64 * MIB, "bytes in a root MOC")
BITMAP_BYTES = Limit("hive-bitmap-bytes", 129 * MIB, "bytes in a coverage bitmap, stored or inflated")
CHUNK_BYTES = Limit("hive-chunk-bytes", 256 * MIB, "bytes in a chunk or shard of an array, stored or decoded")
RAGGED_CELLS = Limit("hive-ragged-cells", 1 << 22, "cells in a chunk or shard of a ragged array")
HASHED_BYTES = Limit("hive-hashed-bytes", 4096 * MIB, "bytes of unwritten chunks in a hashed array")
LEAF_OBJECTS = Limit("hive-leaf-objects", 1_000_000, "objects or chunks in one leaf")
PROBED_LEAVES = Limit("hive-probed-leaves", 10_000_000, "leaves to ask for on a server that cannot list")
