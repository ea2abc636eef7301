"""Writes an STT dataset: the same tiles give the same bytes, in whatever order they come.

`write_dataset` refuses what would not be valid. Faulty datasets are the job of `conformance.forge`.
"""

from collections.abc import Iterable

from reference.stt.constants import STAC_KEY
from reference.stt.exact.frame import encode_frame
from reference.stt.exact.manifest import encode_manifest, parse_manifest
from reference.stt.faults import refuse
from reference.stt.features import Tile
from reference.stt.stac import stac_item
from reference.stt.writer.container import cut_packs, encode_leaves, seal_payload, store_directory
from reference.stt.writer.inputs import require_writable
from reference.stt.writer.manifest import assemble, build_manifest
from reference.stt.writer.options import WriteOptions
from reference.stt.writer.tiles import frame_tile, group_into_tiles, stage_tiles

__all__ = ["WriteOptions", "group_into_tiles", "write_dataset"]


def write_dataset(tiles: Iterable[Tile], options: WriteOptions | None = None) -> dict[str, bytes]:
    """Return the dataset's objects by key, for `reference.files.write_folder` or a `MemoryStore`."""
    tiles, options = list(tiles), options or WriteOptions()
    require_writable(tiles, options)
    staged = stage_tiles(tiles, options)
    blobs, templates = [], dict[str, bytes]()
    for index, tile in enumerate(staged):
        if not index or tile.layers is not staged[index - 1].layers:  # A run of empty tiles shares them.
            framed = frame_tile(tile, options)
            payload = encode_frame(framed.frame)
            templates.update(framed.templates)
        blobs.append(seal_payload(tile.entry, payload, options))
    entries, packs = cut_packs(blobs, options)
    directory = store_directory(encode_leaves(entries, options), options)
    document = build_manifest(tiles, staged, templates, directory, packs, options)
    manifest = parse_manifest(encode_manifest(document), refuse)
    objects = assemble(document, directory, packs)
    return objects | ({STAC_KEY: encode_manifest(stac_item(manifest))} if options.stac else {})
