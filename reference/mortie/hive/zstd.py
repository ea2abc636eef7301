"""zstd streams, inflated only as far as a bound."""

import zstandard

from reference.limits import MIB
from reference.zstd import (
    BLOCK_LOG,
    Block,
    decompressor,
    encode_frame,
    measure_frame,
    raise_if_out_of_memory,
    raw_blocks,
)

_SKIPPABLE = 0x184D2A5


class BadStream(ValueError):
    """The bytes are not a complete zstd stream."""


def inflate(stream: bytes, most: int) -> bytes:
    """Return the content of all the frames, cut off after `most` bytes."""
    pieces = []
    try:
        _require_whole_frames(stream)
        reader = decompressor().stream_reader(stream, read_across_frames=True)
        while most > 0 and (piece := reader.read(min(most, MIB))):
            pieces.append(piece)
            most -= len(piece)
    except zstandard.ZstdError as error:
        raise_if_out_of_memory(error)
        raise BadStream(str(error)) from None
    return b"".join(pieces)


def _require_whole_frames(stream: bytes) -> None:
    end = _frame_end(stream, 0)
    while end < len(stream):
        end = _frame_end(stream, end)
    if end > len(stream):
        raise BadStream("the last frame is cut short")


def _frame_end(stream: bytes, start: int) -> int:
    header = stream[start : start + 8]
    if int.from_bytes(header[:4], "little") >> 4 == _SKIPPABLE:
        return start + 8 + int.from_bytes(header[4:8], "little")
    if not header.startswith(zstandard.FRAME_HEADER):
        raise BadStream(f"no frame starts at byte {start}")
    return measure_frame(stream, start)[0]


def stored_frame(data: bytes, state_size: bool = True) -> bytes:
    """Return a frame of uncompressed and run-length blocks, whose bytes depend on no library."""
    blocks = [
        Block(raw[:1], len(raw)) if len(raw) > 1 and not raw.strip(raw[:1]) else Block(raw)
        for raw, _ in raw_blocks(data)
    ]
    return encode_frame(blocks, BLOCK_LOG, len(data) if state_size else None)
