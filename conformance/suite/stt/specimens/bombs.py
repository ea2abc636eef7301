"""Decompression bombs that are large enough to show in a reader's memory."""

from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens import refused
from reference.limits import MIB
from reference.zstd import raw_frame

BOMB_BYTES = 1024 * MIB


def _bomb(twin: Specimen, name: str, first_byte: bytes, states_size: bool = False) -> Specimen:
    def compress(data: bytes) -> bytes:
        zeros = BOMB_BYTES if data.startswith(first_byte) else 0
        return raw_frame(data, zeros, len(data) + zeros if zeros and states_size else None)

    return twin.but(f"{name}-gibibyte", twin.breaks, compress=compress)


_BLOB = next(each for each in refused.BLOB_BOMBS if each.name == "blob-bomb")
BLOBS = [_bomb(_BLOB, "blob", b"\xff"), _bomb(_BLOB, "stated-blob", b"\xff", states_size=True)]
PAGES = [_bomb(each, each.name.removesuffix("-bomb"), b"\x06") for each in refused.DIRECTORY_BOMBS]
