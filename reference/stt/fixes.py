"""What to do about a dataset, where several requirements need the same action."""

HARMLESS = "Nothing is lost, and the data reads correctly. A rebuild with a corrected writer clears this."
MANIFEST_ONLY = "Only manifest.json needs uploading again, and nothing is lost."
SERVER_ONLY = "The data needs no rebuild, and nothing is lost."
REBUILD = "Rebuild the dataset from its source with a corrected writer; another upload will not help."
REBUILD_TILES = f"These tiles were written wrongly, and readers cannot rely on them. {REBUILD}"
REWRITE_DIRECTORY = (
    "Rebuild the dataset with a corrected writer, and upload the new directory and manifest with any new "
    "packs. The fault is in the directory, so no stored feature is lost, but readers may miss or "
    "refuse tiles."
)
RESTORE_MANIFEST = (
    "Upload manifest.json again from the build's output. The packs are not affected, but cannot be read "
    "without it: if there is no sound copy, rebuild the dataset from its source."
)
RESTORE_DIRECTORY = (
    "Upload the directory (the file under index/) again from the build's output, and purge it from any "
    "cache. The packs are not affected, but if that copy fails too, rebuild the dataset from its source."
)
RESTORE_PACK = (
    "Upload the pack again from the build's output, and purge it from any cache. If that copy fails too, "
    "the affected tiles are lost: rebuild the dataset from its source."
)
RESTORE_BUNDLE = (
    "Copy the bundle again, or pack it again from the dataset's folder. Nothing is lost while either exists; "
    "otherwise rebuild the dataset from its source."
)
STAC = "Run `conformance repair DATASET --out DIR`, and upload the stac.json that it writes. Nothing is lost."
