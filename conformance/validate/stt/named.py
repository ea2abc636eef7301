"""The objects that an STT manifest names, taken leniently: judging the manifest is the validator's job."""

import re

from reference.jsontext import NotJson, parse_json
from reference.limits import JSON_BYTES
from reference.storage import Missing, Store

_KEY = re.compile(r"index/[0-9a-f]{32}\.sttd|packs/[0-9a-f]{32}\.sttp")


def named_objects(store: Store, manifest_key: str) -> dict[str, int] | None:
    """Lengths by key, the directory first, or None if there is no such manifest."""
    try:
        manifest = parse_json(store.read(manifest_key, JSON_BYTES))
    except (Missing, NotJson):
        return None
    if not isinstance(manifest, dict) or not isinstance(manifest.get("packs"), list):
        return None
    return {
        each["key"]: each["length"]
        for each in [manifest.get("directory"), *manifest["packs"]]
        if isinstance(each, dict)
        and isinstance(each.get("key"), str)
        and _KEY.fullmatch(each["key"])
        and isinstance(each.get("length"), int)
    }
