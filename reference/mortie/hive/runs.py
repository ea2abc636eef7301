"""One run of a writer: it counts observations into leaves, and adds those to a store (§6.1, §6.3)."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from reference.mortie.hive.bitmap import COVERAGE_NAME
from reference.mortie.hive.dggs import AUTHALIC
from reference.mortie.hive.documents import dump
from reference.mortie.hive.ids import rank_in, split_id
from reference.mortie.hive.manifest import MANIFEST_NAME, Manifest, manifest_document, parse_manifest
from reference.mortie.hive.reader import open_product
from reference.mortie.hive.stamps import BITMAP, FULL
from reference.mortie.hive.windows import ALL, EXPLICIT, label_at
from reference.mortie.hive.writer import Draft, Field, Objects, path_of, root_moc_document, under, write_zarr
from reference.mortie.requirements.hive import RESERVED_ALL
from reference.requirement import Rejected
from reference.storage import MemoryStore

COUNT = "count"
MS = 1000


class Observation(NamedTuple):
    cell: str
    """A decimal id of the store's cell order."""
    time_ms: int
    """Since 1970, without leap seconds."""


def write_run(
    store: Mapping[str, bytes],
    manifest: Manifest,
    observations: Iterable[Observation],
    latitude: str = AUTHALIC,
) -> Objects:
    """Return what `store`, which may be empty, holds after the run."""
    if ALL in manifest.windows:
        raise Rejected(RESERVED_ALL, "a new store cannot declare a window labelled all")
    document = manifest_document(manifest)
    parse_manifest(document)
    objects = {**store, MANIFEST_NAME: dump(document)}
    for (shard, window), members in _by_leaf(manifest, observations).items():
        draft = _draft(manifest, shard, window, members, latitude)
        path = path_of(manifest, draft)
        if store:
            objects = {key: data for key, data in objects.items() if not key.startswith(f"{path}/")}
        objects |= under(path, write_zarr(manifest, draft))
    committed = [Draft(leaf.shard, (), leaf.window) for leaf in open_product(MemoryStore(objects)).leaves()]
    objects[COVERAGE_NAME] = dump(root_moc_document(manifest, committed))
    return objects


def _by_leaf(
    manifest: Manifest, observations: Iterable[Observation]
) -> dict[tuple[str, str | None], list[Observation]]:
    leaves = defaultdict(list)
    for observation in observations:
        base, digits = split_id(observation.cell)
        for window in _windows_at(manifest, observation.time_ms // MS):
            place = base + digits[: manifest.shard_order], window
            leaves[place].append(observation)
    return leaves


def _windows_at(manifest: Manifest, second: int) -> Sequence[str | None]:
    if not manifest.windowed:
        return [None]
    if manifest.schedule == EXPLICIT:
        return [label for label, (start, end) in manifest.windows.items() if start <= second < end]
    return [label_at(manifest.schedule, second)]


def _draft(
    manifest: Manifest, shard: str, window: str | None, members: Sequence[Observation], latitude: str
) -> Draft:
    cells = 4 ** (manifest.cell_order - manifest.shard_order)
    counts = Counter(rank_in(shard, member.cell) for member in members)
    seconds = [member.time_ms // MS for member in members]
    return Draft(
        shard,
        sorted(counts),
        window,
        encoding=FULL if len(counts) == cells else BITMAP,
        latitude=latitude,
        fields={COUNT: Field("int32", [counts[rank] for rank in range(cells)])},
        times=(min(seconds), max(seconds)),
    )
