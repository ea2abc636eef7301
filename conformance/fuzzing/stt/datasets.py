"""Changes one level of a dataset, and reseals every length, checksum and hash above it."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import count
from typing import Any

from conformance.forge.stt.sealing import NO_EDITS, Contents, Edits, Layout, seal, unseal
from conformance.forge.stt.spelling import COMPACT_SPELLING
from conformance.forge.stt.streams import schema_table
from conformance.fuzzing.mutation import Mutator
from conformance.fuzzing.stt.frames import mutate_payload
from conformance.fuzzing.stt.index import mutate_codec, mutate_entries, mutate_root
from reference.stt.constants import MANIFEST_KEY
from reference.stt.exact.compression import compress
from reference.stt.exact.manifest import parse_manifest

Files = Mapping[str, bytes]

DAMAGED = (ValueError, LookupError)
"""What taking an unsound dataset apart raises."""

_LAYOUT = Layout(COMPACT_SPELLING)
_WORKLOAD = ("scrub", "pan", "playback", "playback_window_buckets", "runway_multiplier", "coalesce_gap_bytes")
_FINGERPRINT = {"version": 1, "bbox": [0, 0, 1, 1], "distinct_feature_count": 1, "coord_tolerance_deg": 0}
_SUMMARY = {"variant_id": 1, "min_zoom": 0, "max_zoom": 4, "cell_resolution_per_zoom": [3], "columns": []}
MANIFEST_MEMBERS: tuple[tuple[str, Any], ...] = (
    ("formatVersion", 2),
    ("compression", "none"),
    ("blobOrdering", "morton3"),
    ("layout", "paged"),
    ("capabilities", ["time-delta", "path-codec"]),
    ("adaptiveBoundaries", [0, 1]),
    ("z_range", [0, 1]),
    *((name, dict.fromkeys(_WORKLOAD, 1)) for name in ("orderingWorkload", "ordering_workload")),
    *(("summary_tier", {**_SUMMARY, "scheme": scheme}) for scheme in ("h3", "quadbin")),
    ("temporal_lod", [{"bucket_ms": 86_400_000, "max_zoom_level": 4, "contract": "reduced", "method": "m4"}]),
    ("content_fingerprint", {**_FINGERPRINT, "numeric_ranges": {"speed": [0, 1]}, "z_range": [0, 1]}),
    ("style_hints", {"version": 1, "properties": [{"name": "speed", "min": 0}]}),
    ("partition", "home-zoom"),
)


def mutate_dataset(files: Files, mutator: Mutator) -> dict[str, bytes]:
    if not mutator.one_in(4):
        with suppress(*DAMAGED):
            beside = {key: data for key, data in files.items() if "/" not in key}
            contents, templates = _taken_apart(tuple(files.items()))
            if mutator.one_in(2):
                return beside | _change_container(contents, mutator)
            return beside | _change_payload(contents, dict(templates), mutator)
    key = mutator.random.choice([MANIFEST_KEY] * 6 + list(files))
    if mutator.one_in(20):
        return {name: data for name, data in files.items() if name != key}
    data = files.get(key, b"{}")
    return {
        **files,
        key: mutator.json_text(data, MANIFEST_MEMBERS) if key.endswith(".json") else mutator.havoc(data),
    }


def templates_of(files: Files) -> dict[str, bytes]:
    return dict(parse_manifest(files[MANIFEST_KEY]).templates)


@lru_cache(maxsize=512)
def _taken_apart(items: tuple[tuple[str, bytes], ...]) -> tuple[Contents, Mapping[str, bytes]]:
    return unseal(dict(items)), templates_of(dict(items))


def _change_payload(contents: Contents, templates: dict[str, bytes], mutator: Mutator) -> dict[str, bytes]:
    tiles = list(contents.tiles)
    index = mutator.random.randrange(len(tiles))
    entry, payload = tiles[index]
    tiles[index] = entry, mutate_payload(payload, templates, mutator)
    used = {key: data for key, data in templates.items() if any(bytes.fromhex(key) in it for _, it in tiles)}
    return seal(
        Contents({**contents.manifest, "schemas": schema_table(used)}, tiles), NO_EDITS, compress, _LAYOUT
    )


def _change_container(contents: Contents, mutator: Mutator) -> dict[str, bytes]:
    def once(change: Callable[[bytes], bytes], among: int = 1) -> Callable[[bytes], bytes]:
        calls, chosen = count(), mutator.random.randrange(among)
        return lambda data: change(data) if next(calls) == chosen else data

    pointer = contents.manifest["directory"]
    if pointer.get("layout") != "paged" and mutator.one_in(4):
        pointer = {**pointer, "layout": "paged", "pageEntries": 2}
        contents = replace(contents, manifest={**contents.manifest, "directory": pointer})
    leaves = -(-len(contents.tiles) // pointer["pageEntries"]) if pointer.get("layout") == "paged" else 1
    choices = [
        Edits(blob=once(mutator.havoc, len({payload for _, payload in contents.tiles}))),
        Edits(pack=once(mutator.havoc)),
        *[Edits(entries=lambda entries: mutate_entries(entries, mutator))] * 4,
        Edits(codec=once(lambda codec: mutate_codec(codec, mutator), leaves)),
        Edits(leaf=once(mutator.havoc, leaves)),
        Edits(directory=mutator.havoc),
        *[Edits(root_page=lambda root: mutate_root(root, mutator))] * 4 * (pointer.get("layout") == "paged"),
    ]
    return seal(contents, mutator.random.choice(choices), compress, _LAYOUT)
