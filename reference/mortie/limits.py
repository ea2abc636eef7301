"""Ceilings on what we read of a morton-hive store."""

from reference.limits import MIB, Limit

METADATA_BYTES = Limit("hive-metadata-bytes", 4 * MIB, "bytes in a manifest, sidecar or zarr.json")
ROOT_MOC_BYTES = Limit("hive-root-moc-bytes", 64 * MIB, "bytes in a root MOC")
BITMAP_BYTES = Limit("hive-bitmap-bytes", 129 * MIB, "bytes in a coverage bitmap, stored or inflated")
CHUNK_BYTES = Limit("hive-chunk-bytes", 256 * MIB, "bytes in a stored zarr shard or a decoded chunk")
RAGGED_CELLS = Limit("hive-ragged-cells", 1 << 24, "cells in a chunk of a ragged array")
DECODED_BYTES = Limit("hive-decoded-bytes", 4096 * MIB, "decoded bytes in a zarr shard or a hashed array")
LEAF_OBJECTS = Limit("hive-leaf-objects", 1_000_000, "objects or chunks in one leaf")
PROBED_LEAVES = Limit("hive-probed-leaves", 10_000_000, "leaves to ask for on a server that cannot list")
