"""The STAC Item of a dataset (section 10.3)."""

from datetime import UTC, datetime, timedelta
from typing import Any

from reference.requirement import Rejected
from reference.stt.constants import MANIFEST_KEY
from reference.stt.exact.manifest import Manifest
from reference.stt.requirements.interchange import STAC_DERIVED
from reference.stt.requirements.manifest import METADATA_KEYS

_COPIED = (
    "min_zoom",
    "max_zoom",
    "tile_count",
    "feature_count",
    "distinct_feature_count",
    "layers",
    "temporal_bucket_ms",
)


def stac_item(manifest: Manifest, folder_name: str = "stt-dataset") -> dict[str, Any]:
    """Derive the Item. Its id is the dataset's name, or `folder_name` if it has none."""
    metadata = manifest.metadata
    if "bounds" not in metadata or "time_range" not in metadata:
        raise Rejected(METADATA_KEYS, "a STAC Item needs the metadata's bounds and time_range")
    west, south, east, north = (
        metadata["bounds"][key] for key in ("min_lon", "min_lat", "max_lon", "max_lat")
    )
    altitudes = metadata.get("z_range", [])
    properties = {
        "datetime": None,
        "start_datetime": _timestamp(metadata["time_range"]["start"]),
        "end_datetime": _timestamp(metadata["time_range"]["end"]),
        **({"description": metadata["description"]} if metadata.get("description") else {}),
        "stt:format_version": manifest.format_version,
        **{f"stt:{key}": metadata[key] for key in _COPIED if key in metadata},
    }
    if manifest.capabilities:
        properties["stt:capabilities"] = list(manifest.document["capabilities"])
    if metadata.get("attribution"):
        properties["providers"] = [{"name": metadata["attribution"], "roles": ["producer"]}]
    ring = [[west, south], [east, south], [east, north], [west, north], [west, south]]
    asset = {
        "href": f"./{MANIFEST_KEY}",
        "type": "application/json",
        "roles": ["data", "stt"],
        "title": "STT packed dataset (manifest)",
    }
    return {
        "type": "Feature",
        "stac_version": "1.0.0",
        "id": metadata.get("name", "").strip() or folder_name,
        "bbox": [west, south, *altitudes[:1], east, north, *altitudes[1:]],
        "geometry": {"type": "Polygon", "coordinates": [ring]},
        "properties": properties,
        "links": [],
        "assets": {"stt": asset},
    }


def _timestamp(unix_ms: int) -> str:
    try:
        moment = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(milliseconds=unix_ms)
    except OverflowError:
        raise Rejected(STAC_DERIVED, f"RFC 3339 cannot write the time {unix_ms}") from None
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
