"""Writes a sample with one stage edited and every later one sealed."""

from dataclasses import replace

from conformance.validate.engine.plan import Job
from conformance.validate.stt import validate
from reference.storage import MemoryStore
from reference.stt import writer
from reference.stt.exact.frame import encode_frame
from tests.reference.stt.samples import ALL


def same(value):
    return value


def written(sample, layer=same, entry=same, payload=same, manifest=same, packing=writer.cut_packs, **changes):
    """`sample` is a name, or tiles and options. `changes` are to the options."""
    tiles, options = ALL[sample] if isinstance(sample, str) else sample
    options = replace(options, **changes)
    staged = [
        writer.StagedTile(entry(t.entry), tuple(map(layer, t.layers)))
        for t in writer.stage_tiles(tiles, options)
    ]
    framed = [writer.frame_tile(tile, options) for tile in staged]
    blobs = [writer.seal_payload(tile.entry, payload(encode_frame(tile.frame)), options) for tile in framed]
    entries, packs = packing(blobs, options)
    directory = writer.store_directory(writer.encode_leaves(entries, options), options)
    templates = {key: data for tile in framed for key, data in tile.templates.items()}
    document = writer.build_manifest(tiles, staged, templates, directory, packs, options)
    return writer.assemble(manifest(document), directory, packs)


def checked(objects):
    validate(job := Job(MemoryStore(objects)))
    return job
