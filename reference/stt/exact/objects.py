"""Object magic, content addresses and checksums (sections 2 and 9.2)."""

import google_crc32c
from blake3 import blake3

from reference import units
from reference.requirement import Rejected
from reference.stt.constants import HASH_BYTES, LEGACY_MAGIC_VERSION, MAGIC_BYTES, MAGIC_VERSION
from reference.stt.requirements import objects as rules


def content_hash(data: bytes) -> str:
    """Return the first 128 bits of BLAKE3, in hex."""
    return blake3(data).hexdigest(HASH_BYTES)


def crc32c(data: bytes) -> int:
    return int(google_crc32c.value(data))


def pack_key(data: bytes) -> str:
    return f"packs/{content_hash(data)}.sttp"


def directory_key(data: bytes) -> str:
    return f"index/{content_hash(data)}.sttd"


def hash_in(key: str) -> str:
    return key.rpartition("/")[2].partition(".")[0]


def require_address(key: str, actual_hash: str) -> None:
    if actual_hash != hash_in(key):
        message = "the object's bytes do not have the hash in its name"
        raise Rejected(rules.CONTENT_ADDRESS, message, hash_in(key), actual_hash, unit=units.BLAKE3)


def magic(tag: bytes, version: int = MAGIC_VERSION) -> bytes:
    return tag + bytes([version, 0, 0, 0])


def read_magic(data: bytes, tag: bytes) -> int:
    """Check the first eight bytes of an object and return its magic version."""
    found = data[:MAGIC_BYTES]
    if found not in (magic(tag), magic(tag, LEGACY_MAGIC_VERSION)):
        message = f"the object does not start with {tag.decode()}, version 2 or 3, and three zeros"
        raise Rejected(rules.MAGIC, message, magic(tag).hex(" "), found.hex(" "), 0)
    return found[len(tag)]
