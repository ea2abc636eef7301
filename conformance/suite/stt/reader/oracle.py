"""The reference reader behind the operations. It is imported late, since it brings pyarrow with it."""

from dataclasses import replace
from typing import TYPE_CHECKING

from conformance.suite.stt.shapes import Form, address_form, listing_form, tile_form
from reference.requirement import Rejected
from reference.storage import LocalStore
from reference.stt.exact.grid import Box
from reference.stt.features import Layer
from reference.stt.requirements.manifest import METADATA_KEYS

if TYPE_CHECKING:
    from reference.stt.reader import Dataset


def _open(folder: str) -> "Dataset":
    from reference.stt.reader import Dataset

    # The suite's directories are small, and pages are pruned only when they are loaded by range.
    return Dataset(LocalStore(folder), whole_load_bytes=0)


def open_dataset(dataset: str) -> Form:
    metadata = _open(dataset).manifest.metadata
    if lacking := {"min_zoom", "max_zoom", "time_range", "temporal_bucket_ms"} - metadata.keys():
        raise Rejected(METADATA_KEYS, f"the metadata has no usable {min(lacking)}")
    zooms = {name: metadata[name] for name in ("min_zoom", "max_zoom")}
    return {**metadata["time_range"], **zooms, "bucket_ms": metadata["temporal_bucket_ms"]}


def list_tiles(dataset: str) -> list[Form]:
    return list(map(listing_form, _open(dataset).entries()))


def read_tiles(dataset: str, triangulate: bool) -> list[Form]:
    opened = _open(dataset)
    tiles = list(opened.read_many(opened.entries()))
    if triangulate:
        tiles = [replace(tile, layers=tuple(map(_triangulated, tile.layers))) for tile in tiles]
    return list(map(tile_form, tiles))


def query(
    dataset: str,
    zoom: int,
    box: Form,
    start: int,
    end: int,
    variant_id: int,
    bucket_ms: int | None,
    choose_tier: bool,
) -> list[Form]:
    entries = _open(dataset).query(
        zoom=zoom,
        box=Box(**box),
        window=(start, end),
        variant_id=variant_id,
        bucket_ms=bucket_ms,
        lod=choose_tier,
    )
    return list(map(address_form, entries))


def refusal_message(dataset: str) -> str | None:
    try:
        read_tiles(dataset, triangulate=False)
    except Rejected as refusal:
        return refusal.message
    return None


def _triangulated(layer: Layer) -> Layer:
    from reference.stt.exact.triangles import triangles_of

    if not any(feature.triangles for feature in layer.features):
        return layer
    return replace(
        layer, features=tuple(replace(each, triangles=triangles_of(each)) for each in layer.features)
    )
