"""Writes an inspection in the format that a file's extension names."""

import json
import math
from collections.abc import Callable
from typing import Any

from conformance.inspection.model import Inspection


def as_json(found: Inspection) -> str:
    return json.dumps(_portable(found.document), indent=1) + "\n"


def as_geojson(found: Inspection) -> str:
    rows = (json.dumps(_portable(each)) for picture in found.pictures for each in picture.features(None))
    return '{"type": "FeatureCollection", "features": [\n' + ",\n".join(rows) + "\n]}\n"


def as_page(found: Inspection) -> str:
    from conformance.inspection.page import render

    return render(found)


FORMATS: dict[str, Callable[[Inspection], str]] = {".geojson": as_geojson, ".html": as_page, ".json": as_json}


def _portable(value: Any) -> Any:
    """Write as text what JSON cannot hold, or JavaScript would round."""
    if isinstance(value, float):
        return value if math.isfinite(value) else json.dumps(value)
    if isinstance(value, list | tuple):
        return [_portable(each) for each in value]
    if isinstance(value, dict):
        return {_portable(key): _portable(each) for key, each in value.items()}
    if isinstance(value, str):
        return value.encode(errors="backslashreplace").decode()
    return str(value) if isinstance(value, int) and abs(value) > 1 << 53 else value
