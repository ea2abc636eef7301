"""Large, valid STT datasets of points, made quickly by filling copies of one frame with numpy."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import zstandard
from numpy.typing import NDArray

from conformance.validate.stt.places import tile_edges
from reference.limits import MIB
from reference.stt.constants import PACK_TAG, GeometryKind
from reference.stt.exact.frame import encode_frame
from reference.stt.exact.objects import crc32c, magic, pack_key
from reference.stt.exact.root import E7, Page, Root, encode_root
from reference.stt.fast.encoding import encode_directory
from reference.stt.fast.entries import Entries
from reference.stt.fast.hilbert import hilbert
from reference.stt.features import Feature, Layer, Tile
from reference.stt.writer import WriteOptions, write_dataset
from reference.stt.writer.container import StoredDirectory, frame_page, seal_directory
from reference.stt.writer.tiles import frame_tile, stage_tiles

HOUR, START, ZOOM, BUCKETS, PAGE = 3_600_000, 1_767_225_600_000, 12, 20, 4096
KINDS = "car", "bus", "tram", "bicycle"
OPTIONS = WriteOptions(dictionaries="template", page_entries=PAGE)


def addresses(count: int) -> Entries:
    """Entries for a block of tiles over twenty hours, in directory order."""
    entries, cell = Entries.zeros(count), np.arange(count) // BUCKETS
    side = int(np.sqrt(cell[-1])) + 1
    entries.zoom[:], entries.x[:], entries.y[:] = ZOOM, 2000 + cell % side, 1300 + cell // side
    entries.hilbert[:] = hilbert(entries.zoom, entries.x, entries.y)
    entries.time_start[:], entries.has_cover[:] = START + np.arange(count) % BUCKETS * HOUR, True
    return entries.sorted()


class Mould:
    """The frame of a tile with `rows` points, and where its columns lie."""

    def __init__(self, rows: int) -> None:
        features = (
            Feature(
                i + 7,
                START + 3 * i,
                START + 4 * i + 1,
                (i + 0.1, 0.3),
                {"speed": i + 0.7, "kind": KINDS[i % 4]},
            )
            for i in range(rows)
        )
        self.rows, self.tile = (
            rows,
            Tile(0, 0, 0, START, (Layer("default", GeometryKind.POINT, tuple(features)),)),
        )
        staged = stage_tiles([self.tile], OPTIONS)[0]
        self.payload, layer = encode_frame(frame_tile(staged, OPTIONS).frame), staged.layers[0]
        assert layer.props is not None
        columns = [
            *layer.core.columns[:3],
            layer.core["geometry"].values,
            layer.props["kind"].indices,
            layer.props["speed"],
        ]
        stored = [str(START).encode(), *(column.to_numpy().tobytes() for column in columns)]
        self.places = [self.payload.rindex(data) for data in stored]

    def fill(self, entries: Entries, random: np.random.Generator) -> NDArray[Any]:
        """Return a payload for each entry, and complete the entries' times and counts."""
        shape = len(entries), self.rows
        starts = np.sort(random.integers(0, HOUR, shape), axis=1) + entries.time_start[:, None]
        durations, t0 = random.integers(1, 60_000, shape), starts[:, 0]
        west, south, east, north = tile_edges(entries)[:, :, None]
        positions = np.stack((random.uniform(west, east, shape), random.uniform(south, north, shape)), axis=2)
        columns = (
            t0.astype("S13"),
            random.integers(0, 1 << 32, shape).astype("<u8"),
            (starts - t0[:, None]).astype("<u4"),
            durations.astype("<u4"),
            positions,
            random.integers(0, len(KINDS), shape).astype("<u2"),
            random.uniform(0, 40, shape).round(1),
        )
        payloads = np.tile(np.frombuffer(self.payload, np.uint8), (len(entries), 1))
        for place, column in zip(self.places, columns, strict=True):
            data = column.view(np.uint8).reshape(len(entries), -1)
            payloads[:, place : place + data.shape[1]] = data
        entries.time_end[:], entries.cover_t_min[:] = (starts + durations).max(axis=1), t0
        entries.feature_count[:], entries.uncompressed_size[:] = self.rows, len(self.payload)
        return payloads


def write(
    folder: Path, tiles: int, rows: int, pack_bytes: int = 64 * MIB, kept: int | None = None, sharers: int = 1
) -> None:
    """Write `tiles` tiles of `rows` points each, or only the first `kept` of them.

    With `sharers`, each blob serves so many entries, which start a millisecond apart.
    The manifest comes last, so it marks a finished folder.
    """
    entries, mould, random = addresses(tiles), Mould(rows), np.random.default_rng(1)
    packs: list[dict[str, Any]] = []
    pack, compressor = bytearray(magic(PACK_TAG)), zstandard.ZstdCompressor(write_content_size=False)

    def store(key: str, data: bytes) -> dict[str, Any]:
        (folder / key).parent.mkdir(parents=True, exist_ok=True)
        (folder / key).write_bytes(data)
        return {"key": key, "length": len(data)}

    step = max(1, 200_000 // rows)
    for first in range(0, tiles, step):
        for index, payload in enumerate(mould.fill(entries[first : first + step], random), first):
            if kept is not None and index >= kept:
                break
            blob = compressor.compress(payload)
            if len(pack) + len(blob) > pack_bytes:
                packs.append(store(pack_key(bytes(pack)), bytes(pack)))
                del pack[8:]
            entries.pack_id[index], entries.offset[index] = len(packs), len(pack)
            entries.length[index], entries.crc32c[index] = len(blob), crc32c(blob)
            pack += blob
    packs.append(store(pack_key(bytes(pack)), bytes(pack)))
    entries = entries[:kept]
    directory = _directory(entries, sharers)
    store(directory.pointer["key"], directory.data)
    manifest = json.loads(write_dataset([mould.tile], OPTIONS)["manifest.json"])
    manifest |= {"directory": directory.pointer, "packs": packs}
    manifest["metadata"] |= _metadata(entries, sharers)
    if sharers > 1:
        manifest["adaptiveBoundaries"] = [START]
    store("manifest.json", json.dumps(manifest, indent=2).encode())


def _box(entries: Entries) -> NDArray[Any]:
    edges = tile_edges(entries)
    return np.concatenate((edges[:2].min(axis=1), edges[2:].max(axis=1)))


def _directory(entries: Entries, sharers: int) -> StoredDirectory:
    frames: list[bytes] = []
    pages: list[Page] = []
    offset, count = 0, len(entries) * sharers
    for first in range(0, count, PAGE):
        blobs, delays = np.divmod(np.arange(first, min(first + PAGE, count)), sharers)
        leaf = entries[blobs]
        leaf.time_start[:] += delays
        frames.append(frame_page(encode_directory(leaf), OPTIONS))
        west, south, east, north = (_box(leaf) * E7).round().astype(int).tolist()
        box = west - 1, south - 1, east + 1, north + 1
        span = int(leaf.cover_t_min.min()), int(leaf.time_end.max())
        pages.append(Page(offset, len(frames[-1]), len(leaf), ZOOM, ZOOM, *box, *span))
        offset += len(frames[-1])
    return seal_directory(frame_page(encode_root(Root(PAGE, tuple(pages))), OPTIONS), frames, OPTIONS)


def _metadata(entries: Entries, sharers: int) -> dict[str, Any]:
    return {
        "bounds": dict(
            zip(("min_lon", "min_lat", "max_lon", "max_lat"), _box(entries).tolist(), strict=True)
        ),
        "time_range": {"start": START, "end": int(entries.time_end.max())},
        "min_zoom": ZOOM,
        "max_zoom": ZOOM,
        "tile_count": len(entries) * sharers,
        "feature_count": int(entries.feature_count.sum()) * sharers,
    }
