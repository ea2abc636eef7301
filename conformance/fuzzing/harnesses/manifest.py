"""The STT manifest, and what is derived from it alone."""

from collections.abc import Iterator

from conformance.fuzzing.harness import Harness, Refused, outcome, require, require_equal
from conformance.fuzzing.mutation import Mutator, compact
from conformance.fuzzing.seeds import datasets_of
from conformance.fuzzing.stt.datasets import MANIFEST_MEMBERS
from reference.storage import require_inside
from reference.stt.constants import MANIFEST_KEY
from reference.stt.exact.manifest import encode_manifest, parse_manifest
from reference.stt.reader import coarsest_level
from reference.stt.stac import stac_item


def check(data: bytes) -> None:
    manifest = outcome(parse_manifest, data)
    if isinstance(manifest, Refused):
        return
    for key, length in (manifest.directory[:2], *manifest.packs):
        require_inside(key)
        require(key.isprintable() and type(length) is int and length >= 0, "an object has a key and a length")
    coarsest_level(manifest.metadata, 0)
    outcome(stac_item, manifest)
    # A number such as 1e999 is read as infinity, which JSON cannot write.
    if b"Infinity" not in compact(manifest.document):
        again = parse_manifest(encode_manifest(manifest.document))
        require_equal(again, manifest, "a manifest re-encodes to the same meaning")


def seeds() -> Iterator[bytes]:
    for operation in ("stt/stt_open", "stt/stt_read"):
        yield from (
            files[MANIFEST_KEY] for files in datasets_of(operation, "dataset") if MANIFEST_KEY in files
        )


def mutate(data: bytes, mutator: Mutator) -> bytes:
    return mutator.json_text(data, MANIFEST_MEMBERS)


HARNESS = Harness(
    check=check,
    seeds=seeds,
    mutate=mutate,
    covers=("reference.stt.exact.manifest", "reference.stt.exact.manifest_schema", "reference.stt.stac"),
    max_length=8192,
)
