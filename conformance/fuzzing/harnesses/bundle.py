"""The `.sttb` bundle, unpacked and validated."""

from collections.abc import Iterator

from conformance.fuzzing.harness import Harness, Refused, outcome, require, require_equal
from conformance.fuzzing.seeds import arguments_of
from conformance.fuzzing.stt.bundles import mutate_bundle
from conformance.fuzzing.validation import is_valid
from conformance.suite.engine.shipped import SHIPPED
from conformance.validate.stt import validate_bundle
from reference.storage import MemoryStore, require_inside
from reference.stt.bundle import object_keys, pack_bundle, unpack_bundle
from reference.stt.constants import MANIFEST_KEY


def check(data: bytes) -> None:
    files = outcome(unpack_bundle, data)
    valid = is_valid(lambda job: validate_bundle(job, "bundle"), {"bundle": data})
    require(not (valid and isinstance(files, Refused)), "a valid bundle unpacks")
    if isinstance(files, Refused):
        return
    for key in files:
        require_inside(key)
        require(not any(other.startswith(f"{key}/") for other in files), "no file is also a folder")
        require(all(len(part.encode()) < 256 for part in key.split("/")), "every key can be a file's name")
    require(files[MANIFEST_KEY] in data, "the manifest comes out verbatim")
    again = outcome(pack_bundle, MemoryStore(files))
    if not isinstance(again, Refused):
        named = {key: files[key] for key in (MANIFEST_KEY, *object_keys(files[MANIFEST_KEY]))}
        require_equal(unpack_bundle(again), named, "a dataset survives packing")


def seeds() -> Iterator[bytes]:
    return ((SHIPPED / key).read_bytes() for key in arguments_of("stt/stt_unpack_bundle", "bundle"))


HARNESS = Harness(
    check=check, seeds=seeds, mutate=mutate_bundle, covers=("reference.stt.bundle",), max_length=16_384
)
