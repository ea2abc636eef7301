"""Mistakes in packing and unpacking bundles."""

from functools import partial

from conformance.mutants.engine.variant import Edit, Lawful, Mutant
from conformance.suite.engine.profiles import STT_BUNDLE
from reference.stt.requirements import interchange as rules

_bundle = partial(Edit, "reference.stt.bundle")
_HEADER = """b'{"manifest":%b,"objects":%b}' % ("""

VARIANTS = [
    Mutant(
        "stt-bundle-unaligned",
        rules.BUNDLE_LAYOUT,
        "Objects are packed without pads.",
        _bundle("bytes(padding(len(bundle))) + data", "data"),
        _bundle("        offset += padding(offset)\n", ""),
    ),
    Mutant(
        "stt-bundle-by-name",
        rules.BUNDLE_LAYOUT,
        "Objects are packed in the order of their names.",
        _bundle("for key in object_keys(manifest)}", "for key in sorted(object_keys(manifest))}"),
    ),
    Mutant(
        "stt-bundle-manifest-rewritten",
        rules.BUNDLE_ROUND_TRIP,
        "The manifest is parsed and written anew when it is packed.",
        _bundle("% (manifest,", "% (json.dumps(json.loads(manifest), indent=2).encode(),"),
    ),
    Mutant(
        "stt-unpacked-manifest-rewritten",
        rules.BUNDLE_ROUND_TRIP,
        "The manifest is parsed and written anew when it is unpacked.",
        _bundle('_verbatim(text.decode(), "manifest")', 'json.dumps(parts["manifest"], indent=2)'),
    ),
    Mutant(
        "stt-bundle-checks-version",
        rules.BUNDLE_ROUND_TRIP,
        "A bundle is refused for its dataset's formatVersion.",
        _bundle(
            'not isinstance(parts.get("manifest"), dict)',
            'parts.get("manifest", {}).get("formatVersion") not in (2, 3)',
        ),
    ),
    Mutant(
        "stt-bundle-stamped",
        rules.BUNDLE_DETERMINISTIC,
        "The header records when the bundle was made.",
        _bundle(_HEADER, """b'{"made":%d,"manifest":%b,"objects":%b}' % (MADE[0], """),
        _bundle(
            '    header = b""\n', '    header, globals()["MADE"] = b"", [__import__("time").time_ns()]\n'
        ),
    ),
    Mutant(
        "stt-bundle-version-unread",
        rules.BUNDLE_MAGIC,
        "Only the tag of a bundle's magic is checked.",
        _bundle("startswith(prelude[:MAGIC_BYTES])", "startswith(prelude[:4])"),
    ),
    Mutant(
        "stt-cut-object-left-out",
        rules.BUNDLE_TRUNCATED,
        "An object that is cut short is passed over.",
        _bundle(
            "if end > size:\n            raise", "if end > size:\n            continue\n            raise"
        ),
    ),
    Mutant(
        "stt-missing-objects-are-none",
        rules.BUNDLE_HEADER,
        "A header without `objects` is taken to have none.",
        _bundle('parts.get("objects")', 'parts.setdefault("objects", [])'),
    ),
    Mutant(
        "stt-bundle-keys-tidied",
        rules.BUNDLE_KEYS,
        "Keys are tidied before they are checked.",
        _bundle(
            "            require_inside(key)\n",
            '            require_inside(key := __import__("posixpath").normpath(key))\n',
        ),
    ),
    Mutant(
        "stt-bundle-unverified",
        rules.BUNDLE_VERIFIED,
        "Objects are not checked against their names.",
        _bundle("content_hash(data) != hash_in(key)", "False"),
    ),
    Lawful(
        "stt-bundle-spaced-and-padded",
        [STT_BUNDLE],
        "The header has spaces, and the last object is padded too.",
        _bundle(', separators=(",", ":")', ""),
        _bundle("return bytes(bundle)", "return bytes(bundle) + bytes(padding(len(bundle)))"),
    ),
]
