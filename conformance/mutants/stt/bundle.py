"""Mistakes in packing and unpacking bundles."""

from functools import partial

from conformance.mutants.engine.edit import Edit
from conformance.mutants.engine.variant import Lawful, Mutant
from conformance.suite.engine.profiles import STT_BUNDLE
from reference.stt.requirements import interchange as rules

_bundle = partial(Edit, "reference.stt.bundle")
_in_encode_header = partial(_bundle, "_encode_header")
_in_pack_bundle = partial(_bundle, "pack_bundle")
_in_read_header = partial(_bundle, "_read_header")

VARIANTS = [
    Mutant(
        "stt-bundle-unaligned",
        rules.BUNDLE_LAYOUT,
        "Objects are packed without pads.",
        _in_pack_bundle("bytes(padding(len(bundle))) + data", "data"),
        _in_encode_header("offset += padding(offset)", ""),
    ),
    Mutant(
        "stt-bundle-by-name",
        rules.BUNDLE_LAYOUT,
        "Objects are packed in the order of their names.",
        _in_pack_bundle("object_keys(manifest)", "sorted(OLD)"),
    ),
    Mutant(
        "stt-bundle-manifest-rewritten",
        rules.BUNDLE_ROUND_TRIP,
        "The manifest is parsed and written anew when it is packed.",
        _in_encode_header(
            "... % (manifest, ...)", "... % (json.dumps(json.loads(manifest), indent=2).encode(), ...)"
        ),
    ),
    Mutant(
        "stt-unpacked-manifest-rewritten",
        rules.BUNDLE_ROUND_TRIP,
        "The manifest is parsed and written anew when it is unpacked.",
        _in_read_header(
            '_verbatim(text.decode(), "manifest")',
            'json.dumps(parts["manifest"], indent=2)',
            where="parts.get",
        ),
    ),
    Mutant(
        "stt-bundle-checks-version",
        rules.BUNDLE_ROUND_TRIP,
        "A bundle is refused for its dataset's formatVersion.",
        _in_read_header(
            'not isinstance(parts.get("manifest"), dict)',
            'parts.get("manifest", {}).get("formatVersion") not in (2, 3)',
        ),
    ),
    Mutant(
        "stt-bundle-stamped",
        rules.BUNDLE_DETERMINISTIC,
        "The header records when the bundle was made.",
        _in_encode_header("return ...", """return b'{"made":%d,' % globals()["MADE"][0] + (...)[1:]"""),
        _in_pack_bundle('header = b""', 'header, globals()["MADE"] = b"", [__import__("time").time_ns()]'),
    ),
    Mutant(
        "stt-bundle-version-unread",
        rules.BUNDLE_MAGIC,
        "Only the tag of a bundle's magic is checked.",
        _in_read_header("BUNDLE_MAGIC.startswith(prelude[:...])", "BUNDLE_MAGIC.startswith(prelude[:4])"),
    ),
    Mutant(
        "stt-cut-object-left-out",
        rules.BUNDLE_TRUNCATED,
        "An object that is cut short is passed over.",
        _bundle("_windows", "raise Rejected(..., end, size, unit=units.BYTES)", "continue\nOLD"),
    ),
    Mutant(
        "stt-missing-objects-are-none",
        rules.BUNDLE_HEADER,
        "A header without `objects` is taken to have none.",
        _in_read_header('parts.get("objects")', 'parts.setdefault("objects", [])'),
    ),
    Mutant(
        "stt-bundle-keys-tidied",
        rules.BUNDLE_KEYS,
        "Keys are tidied before they are checked.",
        _bundle(
            "_require_relative",
            "require_inside(key)",
            'require_inside(key := __import__("posixpath").normpath(key))',
        ),
    ),
    Mutant(
        "stt-bundle-unverified",
        rules.BUNDLE_VERIFIED,
        "Objects are not checked against their names.",
        _bundle("_verified", "content_hash(data) != hash_in(key)", "False"),
    ),
    Lawful(
        "stt-bundle-spaced-and-padded",
        [STT_BUNDLE],
        "The header has spaces, and the last object is padded too.",
        _in_encode_header("separators=(',', ':')", ""),
        _in_pack_bundle("bytes(bundle)", "OLD + bytes(padding(len(bundle)))"),
    ),
]
