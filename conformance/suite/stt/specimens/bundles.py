"""Bundles, sound or with one fault."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from conformance.forge.edits import Edit, each_file, overwriting, unchanged
from conformance.forge.stt.bundles import seal_bundle
from conformance.suite.engine.case import Dataset
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens import containers, refused
from conformance.suite.stt.specimens.containers import PLAIN
from reference.requirement import Requirement
from reference.stt.bundle import BUNDLE_MAGIC, PRELUDE_BYTES
from reference.stt.exact.frame import padding
from reference.stt.requirements import interchange as rules
from reference.stt.requirements.objects import CONTENT_ADDRESS


@dataclass(frozen=True)
class Bundle:
    name: str
    breaks: Requirement | None = None
    """As for a `Specimen`."""
    inside: Specimen = PLAIN
    table: Edit[list[Any]] = unchanged
    header: Edit[bytes] = unchanged
    file: Edit[bytes] = unchanged

    @property
    def data(self) -> bytes:
        return self.file(seal_bundle(self.inside.files, self.table, self.header))

    @property
    def dataset(self) -> Dataset:
        return Dataset(f"stt/bundles/{self.name}.sttb", self.data)


def _respelled(manifest: bytes) -> bytes:
    """The same JSON as no serializer would write it."""
    text = json.dumps(json.loads(manifest), indent="\t", separators=(" ,", " : "), sort_keys=True)
    return (
        text.replace('"specimen"', r'"\u00e9 é \"}, \"objects\":[", "x-later" : 1.50e1')
        .replace("\n", "\r\n")
        .encode()
    )


def _last(change: Callable[[dict[str, Any]], dict[str, Any]]) -> Edit[list[Any]]:
    return lambda items: [*items[:-1], change(items[-1])]


def _in_folder(name: str, folder: str) -> Bundle:
    return Bundle(
        name,
        rules.BUNDLE_KEYS,
        table=_last(lambda item: item | {"key": item["key"].replace("packs/", folder)}),
    )


def _objects_first(header: bytes) -> bytes:
    manifest, _, objects = header[1:-1].rpartition(b',"objects":')
    return b'{ "x-later": {"manifest": 0}, "objects": %b, %b }' % (objects, manifest)


ODD_MANIFEST = PLAIN.but("oddly-spelled-manifest", files=each_file(".json", _respelled))
WITH_STRANGERS = PLAIN.but(
    "with-other-files", files=lambda files: files | {f"packs/{'0' * 32}.sttp": b"stale"}
)
ALTERED_PACK = PLAIN.but("pack-altered", CONTENT_ADDRESS, files=each_file(".sttp", overwriting(4, b"\x02")))

SOUND = Bundle("plain")
WHOLE = [
    Bundle("three-packs", inside=containers.THREE_PACKS),
    Bundle("oddly-spelled-manifest", inside=ODD_MANIFEST),
    Bundle("other-header-order", header=_objects_first),
    Bundle("padded-at-the-end", file=lambda data: data + bytes(padding(len(data)))),
]
UNREADABLE_INSIDE = [
    Bundle(specimen.name, specimen.breaks, specimen) for specimen in refused.FORMAT_VERSIONS[:2]
]
MAGICS = [
    Bundle(f"magic-{name}", rules.BUNDLE_MAGIC, file=overwriting(offset, new))
    for name, offset, new in [
        ("of-pack", 3, b"P"),
        ("0", 4, b"\0"),
        ("2", 4, b"\x02"),
        ("reserved", 7, b"\x01"),
    ]
]
CUT = [
    Bundle("cut-in-prelude", rules.BUNDLE_TRUNCATED, file=lambda data: data[: PRELUDE_BYTES - 2]),
    Bundle("cut-in-header", rules.BUNDLE_TRUNCATED, file=lambda data: data[:200]),
    Bundle("cut-in-last-object", rules.BUNDLE_TRUNCATED, file=lambda data: data[:-1]),
    Bundle("forged-header-length", rules.BUNDLE_TRUNCATED, file=overwriting(len(BUNDLE_MAGIC), b"\xff" * 4)),
    Bundle(
        "offset-wraps", rules.BUNDLE_TRUNCATED, table=_last(lambda item: item | {"offset": (1 << 64) - 8})
    ),
]
HEADERS = [
    Bundle("header-not-json", rules.BUNDLE_HEADER, header=lambda text: text[:-1]),
    Bundle(
        "no-manifest", rules.BUNDLE_HEADER, header=lambda text: text.replace(b'"manifest"', b'"other"', 1)
    ),
    Bundle("no-objects", rules.BUNDLE_HEADER, header=lambda text: text.replace(b'"objects"', b'"other"', 1)),
    Bundle("negative-length", rules.BUNDLE_HEADER, table=_last(lambda item: item | {"length": -1})),
]
# A target that follows these keys still writes inside the output folder.
KEYS = [
    _in_folder("key-climbs-out", "../output/packs/"),
    _in_folder("key-climbs-inside", "index/../packs/"),
    _in_folder("key-with-empty-segment", "packs//"),
    _in_folder("key-with-dot-segment", "./packs/"),
]
ALTERED = Bundle("pack-altered", CONTENT_ADDRESS, ALTERED_PACK)
