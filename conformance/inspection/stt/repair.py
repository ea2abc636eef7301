"""The STAC Item from the manifest (section 10.3), and the objects that the manifest does not name."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import PurePosixPath
from typing import Any
from urllib.parse import quote

from conformance.inspection.model import Document, Repair
from conformance.inspection.sizes import sizes
from conformance.inspection.stt.index import Index
from conformance.validate.engine.kind import Dataset
from conformance.validate.engine.place import hides_absence
from reference.jsontext import NotJson, parse_json
from reference.limits import JSON_BYTES
from reference.storage import Missing, Refused, Store
from reference.stt.bundle import BundleStore
from reference.stt.constants import STAC_KEY
from reference.stt.faults import brief
from reference.stt.stac import stac_item


def derive_item(made: Repair, dataset: Dataset) -> None:
    if not (index := Index.of(made, dataset)):
        return
    store, manifest = index.store, index.manifest
    # An Item from a faulty manifest would pass the fault on.
    if not made.faults:
        with made.past(index.manifest_key):
            item = stac_item(manifest, PurePosixPath(store.location).name.removesuffix(".sttb"))
            item["assets"]["stt"]["href"] = f"./{quote(index.manifest_key)}"
            _replace(made, store, item)
    if isinstance(store, BundleStore):
        made.notes.append(
            f"A bundle has no place for {STAC_KEY}. It goes beside the manifest, once unpacked."
        )
    if not store.can_list:
        made.notes.append("Plain HTTP cannot list, so objects that nothing refers to were not looked for.")
        return
    named = {index.manifest_key, STAC_KEY, manifest.directory.key, *(pack.key for pack in manifest.packs)}
    made.unreferenced = [
        {"key": key, "bytes": size} for key, size in sorted(sizes(store, "")) if key not in named
    ]
    if any(each["key"].endswith((".sttp", ".sttd")) for each in made.unreferenced):
        made.notes.append(
            "Readers that still hold an earlier manifest may need the old packs and directories."
        )


def _replace(made: Repair, store: Store, item: Document) -> None:
    data, old = _stored(store), None
    with suppress(NotJson):
        old = parse_json(data.removeprefix("\ufeff".encode())) if data else None
    if data and isinstance(old, dict):
        item = _with_additions(item, old)
        changes = [*_differences(old, item, ""), *["without its byte order mark"] * data.startswith(b"\xef")]
    else:
        changes = ["there was none" if data is None else "the old one is not a JSON object"]
    made.changes[STAC_KEY] = changes
    made.files[STAC_KEY] = data if data and not changes else json.dumps(item, indent=2).encode() + b"\n"


def _stored(store: Store) -> bytes | None:
    try:
        return store.read(STAC_KEY, JSON_BYTES)
    except Missing:
        return None
    except Refused:
        if hides_absence(store):
            return None
        raise


def _with_additions(item: Document, old: Document) -> Document:
    """Keep what a publisher adds or chooses for a catalogue: the id, links, a collection, more assets."""

    def member(key: str, kind: type) -> Any:
        return old[key] if isinstance(old.get(key), kind) else kind()

    own = {key: value for key, value in member("properties", dict).items() if not key.startswith("stt:")}
    derived = {k: v for k, v in item["properties"].items() if k not in own or k.endswith("datetime")}
    assets = member("assets", dict)
    asset = assets["stt"] if isinstance(assets.get("stt"), dict) else {}
    kept = {
        "id": member("id", str) or item["id"],
        "stac_version": member("stac_version", str) or item["stac_version"],
        "links": member("links", list),
        "properties": own | derived,
        "assets": assets | {"stt": item["assets"]["stt"] | asset | {"href": item["assets"]["stt"]["href"]}},
    }
    return old | item | kept


def _differences(old: Any, new: Any, path: str) -> Iterator[str]:
    if isinstance(old, dict) and isinstance(new, dict):
        for key in new | old:
            yield from _differences(old.get(key, ...), new.get(key, ...), f"{path}.{key}".lstrip("."))
    elif old != new:
        before, after = ("nothing" if each is ... else brief(each) for each in (old, new))
        yield f"{path}: {before} -> {after}"
