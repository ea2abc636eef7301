"""Changes to directory entries, codec bytes and root pages."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from conformance.fuzzing.mutation import Mutator
from reference.limits import OverLimit
from reference.requirement import Rejected
from reference.stt.constants import DIRECTORY_VERSION, LEGACY_DIRECTORY_VERSION
from reference.stt.exact.directory import Entry, decode_directory, encode_directory
from reference.stt.exact.root import decode_root, encode_root
from reference.stt.exact.varint import encode_unsigned


def version_of(codec: bytes) -> int:
    """The version that a manifest would have to declare for these bytes to be read."""
    return LEGACY_DIRECTORY_VERSION if codec[:1] == bytes([LEGACY_DIRECTORY_VERSION]) else DIRECTORY_VERSION


def mutate_entries(entries: Sequence[Entry], mutator: Mutator) -> list[Entry]:
    def change(entry: Entry) -> Entry:
        if mutator.one_in(6):
            return replace(entry, **mutator.random.choice(entries).blob._asdict())
        if mutator.one_in(12):
            return replace(entry, bucket_ms=None, cover_t_min=None)
        return mutator.record(entry)

    return mutator.items(entries, change)


def mutate_codec(codec: bytes, mutator: Mutator) -> bytes:
    if mutator.one_in(3):
        with suppress(Rejected, OverLimit):
            entries = mutate_entries(decode_directory(codec, version_of(codec)), mutator)
            return encode_directory(
                entries, LEGACY_DIRECTORY_VERSION if mutator.one_in(8) else DIRECTORY_VERSION
            )
    return _respell_varint(codec, mutator) if mutator.one_in(2) else mutator.havoc(codec)


def mutate_root(root: bytes, mutator: Mutator) -> bytes:
    if mutator.one_in(2):
        with suppress(Rejected):
            decoded = decode_root(root)
            return encode_root(replace(decoded, pages=tuple(mutator.items(decoded.pages, mutator.record))))
    return mutator.overwrite(root) if mutator.one_in(2) else mutator.havoc(root)


def _respell_varint(codec: bytes, mutator: Mutator) -> bytes:
    """Replace one varint by a value that no encoder would write, and leave the fields after it in step."""
    ends = [index + 1 for index, byte in enumerate(codec) if byte < 0x80]
    if len(ends) < 2:
        return mutator.havoc(codec)
    index = mutator.random.randrange(1, len(ends))
    start, end = ends[index - 1 : index + 1]
    varint = (
        codec[start:end] if mutator.one_in(4) else encode_unsigned(mutator.integer(codec[start]) % (1 << 64))
    )
    if mutator.one_in(3):
        padding = b"\x80" * mutator.random.randrange(10) + bytes([mutator.random.choice((0, 0, 1, 2))])
        varint = varint[:-1] + bytes([varint[-1] | 0x80]) + padding
    return codec[:start] + varint + codec[end:]
