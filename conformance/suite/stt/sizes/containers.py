"""Datasets of many entries, leaves or packs, and one with a pack of over 4 GiB."""

import json
from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from functools import cache

from conformance.forge.edits import DROP
from conformance.forge.sparse import Sparse
from conformance.forge.stt.recipe import PLAIN_FORMS, Piece
from conformance.forge.stt.sealing import Layout
from conformance.forge.stt.zstd import Zstd
from conformance.suite.engine.case import Dataset
from conformance.suite.stt.sizes.tiles import AS_UPSTREAM
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.boundaries import FAR_TIMES
from conformance.suite.stt.specimens.scenes import at, dots, emptied, piece, tile
from reference.stt.constants import MAGIC_BYTES, MANIFEST_KEY, WHOLE_LOAD_BYTES, GeometryKind
from reference.stt.exact.directory import Entry, directory_order
from reference.stt.exact.varint import encode_unsigned
from reference.stt.features import Layer, Tile

_SHORTEST_FILLER = 14
"""The bytes that an entry of `by_range`'s filler takes at least, without its variant."""


def _paged(entries: int) -> dict[str, object]:
    return {"directory.layout": "paged", "directory.pageEntries": entries}


def _mover(entry: Entry) -> Callable[[int], Entry]:
    """Makes copies at other times, faster than `replace` does."""
    times = "time_start", "time_end", "cover_t_min"
    kept = {name: value for name, value in asdict(entry).items() if name not in times}
    return lambda start: Entry(time_start=start, time_end=start, cover_t_min=start, **kept)


def in_leaves(specimen: Specimen, sizes: Sequence[int]) -> Specimen:
    return specimen.changed(settings=_paged(max(sizes)), layout=Layout(page_sizes=sizes))


def by_range(
    specimen: Specimen, sizes: Sequence[int] = (), raw: bool = False, variant_id: int = 2**21
) -> Specimen:
    """Put its leaves, by default of a tile each, behind one that is too long for a reader to load it all.

    Unless it is `raw`, each byte of that one has a zstd block of 4 bytes. The entries are then so few that
    no cap on their number excuses a refusal.
    """
    filler_bytes = _SHORTEST_FILLER + (len(encode_unsigned(variant_id)) if variant_id else 0)
    count = WHOLE_LOAD_BYTES // (filler_bytes * (1 if raw else 4)) + 1
    width = specimen.contents.manifest["metadata"]["temporal_bucket_ms"]
    step = -(-(2**36) // width) * width
    empty = Tile(0, 0, 0, 0, (Layer("default", GeometryKind.POINT, ()),), variant_id)

    def fill(entries: list[Entry]) -> list[Entry]:
        (filler,) = (entry for entry in entries if not entry.feature_count)
        fillers = map(_mover(filler), range(step, count * step, step))
        return sorted([*entries, *fillers], key=directory_order)

    settings = {
        **({"directory.encoding": DROP} if raw else {}),
        "variants": lambda known: [*known, {"id": empty.variant_id, "kind": "raw"}],
        "metadata.tile_count": len(specimen.pieces) + count,
        "metadata.time_range.end": lambda end: max(end, count * step),
    }
    at_zoom_0 = sum(each.tile.zoom == 0 for each in specimen.pieces)
    return specimen.but(
        f"{specimen.name}-by-range",
        pieces=[*specimen.pieces, Piece(empty, [PLAIN_FORMS])],
        settings=_paged(count + at_zoom_0) | settings,
        entries=fill,
        compress=lambda data: (
            Zstd(block_bytes=1)(data) if len(data) >= count * filler_bytes else Zstd()(data)
        ),
        layout=Layout(page_sizes=[count + at_zoom_0, *(sizes or [1] * len(specimen.pieces))]),
    )


@cache
def far_times_by_range() -> Specimen:
    """Made once, for the queries of it and for its faulty kin."""
    return by_range(FAR_TIMES)


def entries(count: int, runs: int, page_entries: int | None = None) -> Specimen:
    """Empty tiles of two blobs, and then one with a feature. Only the first run is long."""

    def fill(found: list[Entry]) -> list[Entry]:
        *blobs, last = sorted(found, key=directory_order)
        hours, movers = range(count - 1), list(map(_mover, blobs))
        return [*(movers[max(0, hour - count + runs) % 2](at(hour)) for hour in hours), last]

    empty = [Piece(emptied(dots(1, hour, f"empty-{hour}")), [PLAIN_FORMS]) for hour in range(2)]
    settings = {"metadata.tile_count": count, **(_paged(page_entries) if page_entries else {})}
    pieces = [*empty, piece(dots(1, count - 1, first_id=count))]
    return Specimen(f"{count}-entries", pieces, settings, compress=AS_UPSTREAM).changed(entries=fill)


def unpaged(count: int) -> Specimen:
    """Its directory takes about 80 bytes an entry, as each byte has a zstd block."""
    return entries(count, count).but(f"{count}-entries-unpaged", compress=Zstd(block_bytes=1))


def one_blob_for_many() -> Specimen:
    """Three hours share the blob of an empty tile, which lies between the blobs of the others."""
    tiles = [emptied(dots(1, hour)) if hour % 2 else tile(dots(1, hour, first_id=hour)) for hour in range(7)]
    return Specimen("one-blob-for-many", [Piece(each, [PLAIN_FORMS]) for each in tiles])


@cache
def scattered(count: int) -> Specimen:
    """So many tiles, each in a pack and a leaf of its own. The packs are not in directory order."""
    pieces = [piece(dots(1, hour, first_id=hour), pack_id=hour * 7 % count) for hour in range(count)]
    return Specimen(f"{count}-packs", pieces, _paged(1))


def long_manifest(length: int) -> Specimen:
    text = 'é€🚋"\\' * (length // 13)
    return Specimen("long-manifest", [piece(dots(1))], {"metadata.description": text})


FAR_PACK_KEY = "packs/08d1fcc71bfe67ceaa9b70d34855a664.sttp"
"""Stated, since hashing 4 GiB takes seconds. A test holds it to the pack's bytes."""
FAR_PACK_HOURS = range(7)


def _far_offsets(length: int) -> Sequence[int]:
    """By hour. Blobs lie across 2 GiB and 4 GiB and follow those, and two have the offset 8 in 32 bits."""
    return 8, 2**31 - 9, 2**31 - 9 + length, 2**32 + 8 - length, 2**32 + 8, 2**32 + 2**20, 8 + length


@cache
def far_blobs() -> tuple[Specimen, Dataset]:
    """The specimen is the model. Only the dataset has the pack with its blobs moved apart."""
    near = Specimen("far-blobs", [piece(dots(1, hour, first_id=hour)) for hour in FAR_PACK_HOURS])
    (listed,) = json.loads(near.files[MANIFEST_KEY])["packs"]
    data = near.files[listed["key"]]
    length = (len(data) - MAGIC_BYTES) // len(FAR_PACK_HOURS)
    offsets = _far_offsets(length)
    blobs = {offset: data[MAGIC_BYTES + hour * length :][:length] for hour, offset in enumerate(offsets)}
    pack = Sparse(max(offsets) + length, {0: data[:MAGIC_BYTES], **blobs})
    far = near.changed(
        entries=lambda found: [
            replace(each, offset=offset) for each, offset in zip(found, offsets, strict=True)
        ],
        manifest=lambda manifest: manifest | {"packs": [{"key": FAR_PACK_KEY, "length": len(pack)}]},
    )
    files: dict[str, bytes | Sparse] = {key: each for key, each in far.files.items() if key != listed["key"]}
    return far, Dataset("stt/far-blobs", files | {FAR_PACK_KEY: pack})
