"""The `.sttb` bundle: a dataset as one file (section 13)."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from reference import units
from reference.jsontext import NotJson, parse_json
from reference.limits import JSON_BYTES, Limit
from reference.requirement import Rejected
from reference.storage import Child, MemoryStore, Missing, NotAnObject, Store, identity_of, require_inside
from reference.stt import limits
from reference.stt.constants import MAGIC_BYTES, MANIFEST_KEY
from reference.stt.exact.frame import padding
from reference.stt.exact.objects import content_hash, hash_in
from reference.stt.faults import brief
from reference.stt.requirements import interchange as rules
from reference.stt.requirements import manifest as manifest_rules
from reference.stt.requirements.objects import EXISTS

BUNDLE_MAGIC = b"STTB\x01\0\0\0"
PRELUDE_BYTES = MAGIC_BYTES + 4
_LONGEST_KEY = 255  # bytes; a longer one may not fit a file system
_ADDRESSED = re.compile(r"(.*/)?[0-9a-f]{32}\.[^/]*")
_SEPARATORS = re.compile(r"[ \t\r\n]*[{:,]?[ \t\r\n]*")


class Window(NamedTuple):
    offset: int
    length: int


class Header(NamedTuple):
    manifest: bytes
    objects: dict[str, Window]
    end: int


class BundleStore:
    """The dataset in the bundle `key` of `store`. Only the header is read at first."""

    can_list = True

    def __init__(self, store: Store, key: str) -> None:
        self._store, self._key = store, key
        self.location, self.concurrency = f"{store.location}/{key}", store.concurrency
        self.length = store.size(key)
        self.header = _read_header(store, key, self.length)

    def size(self, key: str) -> int:
        return len(self.header.manifest) if key == MANIFEST_KEY else self._window(key).length

    def read(self, key: str, limit: Limit) -> bytes:
        limit.check(self.size(key))
        return self.read_range(key, 0, self.size(key))

    def read_range(self, key: str, start: int, length: int) -> bytes:
        if key == MANIFEST_KEY:
            return self.header.manifest[start : start + length]
        window = self._window(key)
        length = min(length, window.length - start)
        return self._store.read_range(self._key, window.offset + start, length) if length > 0 else b""

    def identity(self, key: str, ask: bool = True) -> str | None:
        whole = identity_of(self._store, self._key, ask)
        return whole and f"{whole} {self._window(key)}"

    def children(self, folder: str) -> list[Child]:
        return self._names().children(folder)

    def keys(self, folder: str) -> Iterator[str]:
        return self._names().keys(folder)

    def _names(self) -> MemoryStore:
        return MemoryStore(dict.fromkeys([MANIFEST_KEY, *self.header.objects], b""))

    def _window(self, key: str) -> Window:
        if key not in self.header.objects:
            raise Missing(f"{key} is not in the bundle")
        return self.header.objects[key]


def pack_bundle(store: Store) -> bytes:
    """Bundle the dataset in `store`, of whatever format version."""
    try:
        # JSON cannot embed the whitespace around a value.
        manifest = store.read(MANIFEST_KEY, JSON_BYTES).strip(b" \t\r\n")
        objects = {key: _verified(key, store.read(key, limits.OBJECT_BYTES)) for key in object_keys(manifest)}
    except Missing as error:
        raise Rejected(EXISTS, str(error)) from None
    header = b""
    # The offsets depend on the header's length and the length on their digits, so iterate until it settles.
    while header != (longer := _encode_header(manifest, objects, PRELUDE_BYTES + len(header))):
        header = longer
    bundle = bytearray(BUNDLE_MAGIC + len(header).to_bytes(4, "little") + header)
    for data in objects.values():
        bundle += bytes(padding(len(bundle))) + data
    return bytes(bundle)


def unpack_bundle(data: bytes) -> dict[str, bytes]:
    store = BundleStore(MemoryStore({"bundle": data}), "bundle")
    windows = store.header.objects
    if sum(window.length for window in windows.values()) > len(data):
        raise Rejected(rules.BUNDLE_LAYOUT, "the bundle's objects overlap")
    return {key: _verified(key, store.read(key, limits.OBJECT_BYTES)) for key in store.keys("")}


def object_keys(manifest: bytes) -> list[str]:
    """Return the keys that a manifest names, in the order of a bundle."""
    try:
        document = parse_json(manifest)
        keys = [item["key"] for item in (document["directory"], *document["packs"])]
    except (NotJson, KeyError, TypeError):
        raise Rejected(
            manifest_rules.JSON, "the manifest is not JSON that names a directory and packs"
        ) from None
    return [_require_relative(key) for key in keys]


def _encode_header(manifest: bytes, objects: Mapping[str, bytes], offset: int) -> bytes:
    table = []
    for key, data in objects.items():
        offset += padding(offset)
        table.append({"key": key, "offset": offset, "length": len(data)})
        offset += len(data)
    return b'{"manifest":%b,"objects":%b}' % (manifest, json.dumps(table, separators=(",", ":")).encode())


def _read_header(store: Store, key: str, size: int) -> Header:
    prelude = store.read_range(key, 0, PRELUDE_BYTES)
    if not BUNDLE_MAGIC.startswith(prelude[:MAGIC_BYTES]):
        message = "the file does not start with STTB, version 1 and three zeros"
        raise Rejected(rules.BUNDLE_MAGIC, message, BUNDLE_MAGIC, prelude[:MAGIC_BYTES], 0)
    length = int.from_bytes(prelude[MAGIC_BYTES:], "little")
    end = PRELUDE_BYTES + length
    if end > size:
        raise Rejected(
            rules.BUNDLE_TRUNCATED, "the bundle ends inside its header", end, size, unit=units.BYTES
        )
    JSON_BYTES.check(length)
    text = store.read_range(key, PRELUDE_BYTES, length) if length else b""
    try:
        document = parse_json(text)
    except NotJson as error:
        raise Rejected(rules.BUNDLE_HEADER, f"the bundle's header is not JSON: {error.cause}") from None
    parts = document if isinstance(document, dict) else {}
    if not isinstance(parts.get("manifest"), dict) or not isinstance(parts.get("objects"), list):
        raise Rejected(rules.BUNDLE_HEADER, "the bundle's header lacks the manifest or the list of objects")
    return Header(_verbatim(text.decode(), "manifest").encode(), _windows(parts["objects"], end, size), end)


def _windows(items: list[Any], header_end: int, size: int) -> dict[str, Window]:
    windows: dict[str, Window] = {}
    for item in items:
        fields = [item.get(name) for name in ("key", "offset", "length")] if isinstance(item, dict) else []
        if list(map(type, fields)) != [str, int, int] or item["offset"] < header_end or item["length"] < 0:
            message = "an object in the bundle's header lacks a key, an offset past the header or a length"
            raise Rejected(rules.BUNDLE_HEADER, message, actual=brief(item))
        key, end = _require_relative(item["key"]), item["offset"] + item["length"]
        if key in windows or key == MANIFEST_KEY:
            raise Rejected(rules.BUNDLE_HEADER, f"the bundle holds {brief(key)} twice")
        if end > size:
            raise Rejected(
                rules.BUNDLE_TRUNCATED, f"the bundle ends inside {brief(key)}", end, size, unit=units.BYTES
            )
        windows[key] = Window(item["offset"], item["length"])
    for folder, other in pairwise(sorted(f"{key}/" for key in (MANIFEST_KEY, *windows))):
        if other.startswith(folder):
            raise Rejected(rules.BUNDLE_KEYS, f"{brief(folder[:-1])} is both an object and a folder")
    return windows


def _verbatim(text: str, name: str) -> str:
    """Return the text of a member of the JSON object `text`, which is known to have it."""
    decoder, position, spans = json.JSONDecoder(), 0, []
    while (separators := _SEPARATORS.match(text, position)) and text[separators.end()] != "}":
        value, position = decoder.raw_decode(text, separators.end())
        spans.append((value, text[separators.end() : position]))
    return {key: source for (key, _), (_, source) in zip(spans[::2], spans[1::2], strict=True)}[name]


def _require_relative(key: object) -> str:
    try:
        if isinstance(key, str) and key.isprintable() and ":" not in key:
            require_inside(key)
            if len(key.encode()) <= _LONGEST_KEY:
                return key
    except NotAnObject:
        pass
    raise Rejected(rules.BUNDLE_KEYS, f"the key {brief(key)} is not a relative path inside the dataset")


def _verified(key: str, data: bytes) -> bytes:
    if _ADDRESSED.fullmatch(key) and content_hash(data) != hash_in(key):
        raise Rejected(
            rules.BUNDLE_VERIFIED,
            f"{key} does not have the hash in its name",
            actual=content_hash(data),
            unit=units.BLAKE3,
        )
    return data
