"""Changes to a bundle's dataset, header or bytes."""

from contextlib import suppress

from conformance.fuzzing.mutation import Mutator, compact
from conformance.fuzzing.stt.datasets import mutate_dataset
from reference.jsontext import parse_json
from reference.limits import OverLimit
from reference.requirement import Rejected
from reference.storage import MemoryStore
from reference.stt.bundle import BUNDLE_MAGIC, PRELUDE_BYTES, BundleStore, pack_bundle, unpack_bundle
from reference.stt.exact.frame import padding

_SPARE_BYTES = 512


def mutate_bundle(bundle: bytes, mutator: Mutator) -> bytes:
    with suppress(Rejected, OverLimit):
        match mutator.random.randrange(8):
            case 0:
                return pack_bundle(MemoryStore(mutate_dataset(unpack_bundle(bundle), mutator)))
            case 1 | 2 | 3 | 4 | 5:
                return _mutate_header(bundle, mutator)
    return mutator.havoc(bundle)


def _mutate_header(bundle: bytes, mutator: Mutator) -> bytes:
    """The objects move to make room, and spaces fill what the new header leaves of it."""
    end = BundleStore(MemoryStore({"bundle": bundle}), "bundle").header.end
    header = parse_json(bundle[PRELUDE_BYTES:end])
    length = len(compact(header)) + _SPARE_BYTES
    length += padding(PRELUDE_BYTES + length - end)
    for item in header["objects"]:
        item["offset"] += PRELUDE_BYTES + length - end
    if mutator.one_in(4):
        text = mutator.json_text(compact(header))
    else:
        text = compact({**header, "objects": mutator.json(header["objects"], [("key", "manifest.json/a")])})
    text = text.ljust(length)
    return BUNDLE_MAGIC + len(text).to_bytes(4, "little") + text + bundle[end:]
