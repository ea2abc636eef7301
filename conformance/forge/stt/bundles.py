"""Bundles whose offsets are right, whatever was done to their header."""

import json
from collections.abc import Mapping
from typing import Any

from conformance.forge.edits import Edit, unchanged
from reference.stt.bundle import BUNDLE_MAGIC, PRELUDE_BYTES
from reference.stt.constants import MANIFEST_KEY
from reference.stt.exact.frame import padding


def seal_bundle(
    files: Mapping[str, bytes], table: Edit[list[Any]] = unchanged, header: Edit[bytes] = unchanged
) -> bytes:
    """Bundle the objects in the order given, with edits to the list of objects and to the header's text."""
    objects = {key: data for key, data in files.items() if key != MANIFEST_KEY}
    text = b""
    while True:
        items, body, start = [], b"", PRELUDE_BYTES + len(text)
        for key, data in objects.items():
            body += bytes(padding(start + len(body)))
            items.append({"key": key, "offset": start + len(body), "length": len(data)})
            body += data
        listed = json.dumps(table(items), separators=(",", ":")).encode()
        # The offsets depend on the header's length, which depends on their digits.
        before, text = text, header(b'{"manifest":%b,"objects":%b}' % (files[MANIFEST_KEY], listed))
        if len(text) == len(before):
            return BUNDLE_MAGIC + len(text).to_bytes(4, "little") + text + body
