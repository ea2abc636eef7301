"""The summary of an STT dataset, from its manifest and directory alone."""

import numpy as np

from conformance.inspection.model import Document, Inspection, period, stated
from conformance.inspection.periods import gap_facts
from conformance.inspection.stt.columns import columns_of
from conformance.inspection.stt.coverage import coverage, groups
from conformance.inspection.stt.index import Index
from conformance.validate.engine.kind import Dataset
from conformance.validate.stt.places import address
from reference.stt.exact.manifest import Manifest
from reference.stt.exact.streams import read_template
from reference.stt.fast.entries import Entries

_LARGEST = 3
_EDGES = {"west": "min_lon", "south": "min_lat", "east": "max_lon", "north": "max_lat"}


def summarise(found: Inspection, dataset: Dataset) -> None:
    if not (index := Index.of(found, dataset)):
        return
    manifest, entries = index.manifest, index.entries()
    metadata, pointer = manifest.metadata, manifest.directory
    picture = coverage(entries, manifest)
    found.pictures.append(picture)
    bounds, times = metadata.get("bounds"), metadata.get("time_range")
    found.facts = stated(
        {
            "name": metadata.get("name"),
            "description": metadata.get("description"),
            "versions": {"format": manifest.format_version, "directory": pointer.version},
            "capabilities": sorted(manifest.capabilities),
            "extent": bounds and {side: round(bounds[key], 6) for side, key in _EDGES.items()},
            "time": times and period(times["start"], times["end"]),
            "bucket_ms": metadata.get("temporal_bucket_ms"),
            **gap_facts(picture.spans),
            "layer_names": metadata.get("layers"),
            "distinct_features": metadata.get("distinct_feature_count"),
            "tiles": len(entries),
            "storage": {
                "packs": len(manifest.packs),
                "directory_pages": pointer.paging.page_count if pointer.paging else 1,
                "compression": manifest.document["compression"],
            },
            "total_bytes": index.store.size(index.manifest_key)
            + pointer.length
            + sum(pack.length for pack in manifest.packs),
            "zooms": _zooms(entries, manifest),
            "largest_tiles": _largest(entries),
            "columns": _columns(found, index),
        }
    )
    if not manifest.templates and len(entries):
        found.notes.append("The manifest holds no schemas, so the columns show only with --tile.")


def _zooms(entries: Entries, manifest: Manifest) -> list[Document]:
    base = manifest.metadata.get("temporal_bucket_ms") or 0
    tiers = np.where(entries.bucket_ms == base, 0, entries.bucket_ms)
    order, starts = groups(entries.variant_id, tiers, entries.zoom)
    rows, has_variants, has_tiers = [], entries.variant_id.any(), tiers.any()
    for members in np.split(order, starts[1:]) if len(order) else ():
        first = members[0]
        variant = int(entries.variant_id[first])
        rows.append(
            {
                "zoom": int(entries.zoom[first]),
                **(
                    {"variant": variant, "kind": (manifest.variants or {}).get(variant)}
                    if has_variants
                    else {}
                ),
                **({"bucket_ms": int(tiers[first]) or base or None} if has_tiers else {}),
                "tiles": len(members),
                "features": int(entries.feature_count[members].sum()),
                "bytes": int(entries.length[members].sum()),
            }
        )
    return rows


def _largest(entries: Entries) -> list[Document]:
    return [
        {
            "tile": address(entries, index).removeprefix("tile "),
            "features": int(entries.feature_count[index]),
            "bytes": int(entries.length[index]),
            "inflated": int(entries.uncompressed_size[index]),
        }
        for index in np.argsort(-entries.length.astype(np.int64), kind="stable")[:_LARGEST].tolist()
    ]


def _columns(found: Inspection, index: Index) -> list[Document]:
    """Tiles may store one column in several ways, and each way has a schema of its own."""
    schemas = []
    for name, template in index.manifest.templates.items():
        with found.past(f"{index.manifest_key}, schema {name}"):
            schemas.append(read_template(template).schema)
    types: dict[str, dict[str, None]] = {}
    for schema in sorted(schemas, key=lambda schema: "geometry" not in schema.names):
        for column in columns_of(schema):
            types.setdefault(column["name"], {})[column["type"]] = None
    return [{"name": name, "type": " or ".join(kinds)} for name, kinds in types.items()]
