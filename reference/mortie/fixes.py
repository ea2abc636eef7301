"""What to do about a hive store, where several requirements need the same action."""

METADATA_ONLY = "Only metadata changes, and no values are lost."
REBUILD_LEAF = "Upload the whole leaf again, or if that copy fails too, rebuild it from the source."
MORTON_ARRAY = (
    "Upload the morton array again. On a dense axis it can also be computed from the leaf's id, so nothing "
    "is lost; otherwise rebuild the leaf from the source."
)
BITMAP = (
    "Upload the leaf's coverage.moc again from the writer's output, or rebuild the leaf. The cell values are "
    "not affected; only the record of which cells are occupied is lost."
)
BOX = (
    "Compute coverage.box again from the leaf's occupied cells, and put it in the stamp in the leaf's "
    "zarr.json. No values are lost, but until then queries may skip the leaf."
)
ROOT_MOC = (
    "Run `conformance repair STORE --out DIR`, and upload the coverage.moc that it writes to the product "
    "root. That file is derived from the leaves, so nothing is lost."
)
