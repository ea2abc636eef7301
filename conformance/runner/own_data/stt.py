"""Cases from the user's STT dataset or bundle."""

from collections.abc import Iterator, Sequence
from functools import partial

from conformance.limits import DATASET_BYTES, DATASET_ITEMS
from conformance.runner.own_data import stt_sample
from conformance.runner.own_data.cases import Derived, Question, spread
from conformance.suite.engine.case import Dataset
from conformance.suite.engine.operation import Arguments, Capability
from conformance.suite.stt import capabilities
from conformance.suite.stt.bundle.operations import UNPACK
from conformance.suite.stt.reader.operations import LIST, OPEN, QUERY, READ
from conformance.suite.stt.wire import HTTP_READ
from conformance.validate import stt as validator
from conformance.validate.engine.kind import Dataset as Found
from reference.limits import JSON_BYTES
from reference.storage import MemoryStore, Store
from reference.stt import reader
from reference.stt.bundle import BundleStore
from reference.stt.constants import I64_MAX, LEGACY_FORMAT_VERSION, LOD_CONTRACTS, MANIFEST_KEY, RAW_VARIANT
from reference.stt.exact.directory import Entry
from reference.stt.exact.grid import Box, tile_box
from reference.stt.exact.manifest import Manifest, Pack

_TIERS = 8
"""How many combinations of zoom, variant and tier are queried."""
_DEEPEST_QUERY = 30
"""Deeper, a box inside a tile is too near its edges."""


def from_bundle(found: Found, derived: Derived) -> None:
    store, size = found.store, found.store.size(found.entry)
    if size <= DATASET_BYTES.value:
        data = store.read(found.entry, DATASET_BYTES)
        store = MemoryStore({found.entry: data})
    derived.require_valid(store, partial(validator.validate_bundle, key=found.entry), sample=1)
    _derive(BundleStore(store, found.entry), MANIFEST_KEY, derived)
    if size <= DATASET_BYTES.value:
        derived.ask(Dataset(f"own/{derived.name}/bundle.sttb", data), [Question(UNPACK, "whole", {})])
    else:
        derived.left_out.append(f"{UNPACK.name}, as the bundle is over --limit {DATASET_BYTES.name}")


def from_folder(found: Found, derived: Derived) -> None:
    derived.require_valid(found.store, partial(validator.validate, manifest_key=found.entry), sample=1)
    _derive(found.store, found.entry, derived)


def _derive(store: Store, manifest_key: str, derived: Derived) -> None:
    original = reader.Dataset(store, manifest_key=manifest_key)
    manifest = original.manifest
    total, entries = stt_sample.candidates(store, original)
    objects = [Pack(manifest.directory.key, manifest.directory.length), *manifest.packs]
    needs, limits = _needs(manifest), f"(--limit {DATASET_BYTES.name} and {DATASET_ITEMS.name})"
    is_small = sum(each.length for each in objects) <= DATASET_BYTES.value and total <= DATASET_ITEMS.value
    if is_small:
        files = {each.key: store.read(each.key, DATASET_BYTES) for each in objects}
        files[MANIFEST_KEY] = store.read(manifest_key, JSON_BYTES)
        derived.require_valid(store := MemoryStore(files), validator.validate)
        dataset = Dataset(f"own/{derived.name}/whole", files)
        derived.ask(dataset, _lookups(original, needs))
    if not (is_small and stt_sample.can_decode(entries)):
        entries = stt_sample.choose(entries)
        files = stt_sample.sample(store, manifest, entries)
        dataset = Dataset(f"own/{derived.name}/sample", files)
        if not is_small:
            # The rest of a sample is ours, and it may lack the base tiles that a coarser one sums up.
            derived.require_valid(MemoryStore(files), validator.validate, below="packs/")
            derived.ask(dataset, _lookups(reader.Dataset(MemoryStore(files)), needs))
        if not is_small or stt_sample.can_decode(entries):
            derived.left_out.append(
                f"{total - len(entries):,} of its {total:,} tiles. It is too large to send whole, so "
                f"{READ.name if is_small else 'the target'} was given a sample of {len(entries):,} {limits}"
            )
    if stt_sample.can_decode(entries):
        derived.ask(dataset, [Question(READ, "tiles", {"triangulate": False}, needs)])
    else:
        derived.left_out.append(f"{READ.name}, as even its smallest tile is too large for one reply {limits}")


def _lookups(dataset: reader.Dataset, needs: Sequence[Capability]) -> list[Question]:
    return [
        Question(OPEN, "facts", {}, needs),
        Question(LIST, "entries", {}, needs),
        *_queries(dataset, needs),
    ]


def _needs(manifest: Manifest) -> list[Capability]:
    needed = [capabilities.BY_NAME[name] for name in sorted(manifest.capabilities)]
    return needed + [capabilities.FORMAT_2] * (manifest.format_version == LEGACY_FORMAT_VERSION)


def _queries(dataset: reader.Dataset, needs: Sequence[Capability]) -> Iterator[Question]:
    metadata = dataset.manifest.metadata
    tiers = stt_sample.by_tier([entry for entry in dataset.entries() if entry.zoom <= _DEEPEST_QUERY])
    for entries in spread(tiers, _TIERS):
        zoom, variant, width = entries[0].zoom, entries[0].variant_id, entries[0].bucket_ms
        width = None if width == metadata.get("temporal_bucket_ms") else width
        tier = f"zoom-{zoom}" + f"-variant-{variant}" * bool(variant) + f"-width-{width}" * bool(width)
        for name, view in _views(entries).items():
            arguments = {**view, "variant_id": variant, "bucket_ms": width, "choose_tier": False}
            yield Question(QUERY, f"{tier}-{name}", arguments, needs)
            if name == "all" and width and variant == RAW_VARIANT and _knows_every_level(metadata):
                chosen = {**arguments, "bucket_ms": None, "choose_tier": True}
                yield Question(QUERY, f"{tier}-chosen", chosen, needs)
            if name in ("all", "at-its-end") and not width and variant == RAW_VARIANT:
                fetched = dataset.query(zoom, Box(**view["box"]), (view["start"], view["end"]))
                if stt_sample.can_decode(fetched):
                    yield Question(HTTP_READ, f"{tier}-{name}", view, needs)


def _knows_every_level(metadata: Arguments) -> bool:
    """With a level of another contract, a reader may also refuse."""
    return all(
        (each.get("contract"), each.get("method")) in LOD_CONTRACTS
        for each in metadata.get("temporal_lod", ())
    )


def _views(entries: Sequence[Entry]) -> dict[str, Arguments]:
    """All of one tier, and one tile of it on each side of the ends of its time."""
    one = entries[len(entries) // 2]
    first, last = min(each.earliest for each in entries), max(each.time_end for each in entries)
    views = {
        "all": (entries, first, last),
        "one-place": ([one], first, last),
        "at-its-end": ([one], one.time_end, one.time_end),
        "after-its-end": (entries, one.time_end + 1, one.time_end + 1),
        "at-its-start": (entries, one.earliest, one.earliest),
        "before-its-start": (entries, min(first, one.earliest - 1), one.earliest - 1),
    }
    return {
        name: {"zoom": one.zoom, "box": _box_within(tiles)._asdict(), "start": start, "end": end}
        for name, (tiles, start, end) in views.items()
        if start >= 0 and end <= I64_MAX
    }


def _box_within(entries: Sequence[Entry]) -> Box:
    """It meets them all, and its edges lie a quarter of a tile from any tile's."""
    zoom, xs, ys = entries[0].zoom + 2, [each.x for each in entries], [each.y for each in entries]
    north_west = tile_box(zoom, 4 * min(xs) + 1, 4 * min(ys) + 1)
    south_east = tile_box(zoom, 4 * max(xs) + 2, 4 * max(ys) + 2)
    return Box(north_west.west, south_east.south, south_east.east, north_west.north)
