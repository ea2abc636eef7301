"""Several named files as one fuzzer input. Any bytes are a valid container."""

import struct
from collections.abc import Mapping

_HEADER = struct.Struct("<HI")


def join_files(files: Mapping[str, bytes]) -> bytes:
    named = ((key.encode(errors="replace"), data) for key, data in files.items())
    return b"".join(_HEADER.pack(len(key), len(data)) + key + data for key, data in named)


def split_files(joined: bytes) -> dict[str, bytes]:
    files = {}
    position = 0
    while position + _HEADER.size <= len(joined):
        key_length, length = _HEADER.unpack_from(joined, position)
        start = position + _HEADER.size + key_length
        files[joined[start - key_length : start].decode(errors="replace")] = joined[start : start + length]
        position = start + length
    return files
