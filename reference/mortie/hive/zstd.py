"""zstd streams, inflated only as far as a bound."""

import zstandard

from reference.limits import MIB

_RLE_BLOCK = 1
_BLOCK_BYTES = 1 << 17
_SKIPPABLE = 0x184D2A5


class BadStream(ValueError):
    """The bytes are not a complete zstd stream."""


def inflate(stream: bytes, most: int) -> bytes:
    """Return the content of all the frames, cut off after `most` bytes."""
    pieces = []
    try:
        _require_whole_frames(stream)
        reader = zstandard.ZstdDecompressor().stream_reader(stream, read_across_frames=True)
        while most > 0 and (piece := reader.read(min(most, MIB))):
            pieces.append(piece)
            most -= len(piece)
    except zstandard.ZstdError as error:
        raise BadStream(str(error)) from None
    return b"".join(pieces)


def _require_whole_frames(stream: bytes) -> None:
    """The library's bounded reader does not notice a frame that is cut short."""
    end = _frame_end(stream, 0)
    while end < len(stream):
        end = _frame_end(stream, end)
    if end > len(stream):
        raise BadStream("the last frame is cut short")


def _frame_end(stream: bytes, start: int) -> int:
    header = stream[start : start + 18]
    if int.from_bytes(header[:4], "little") >> 4 == _SKIPPABLE:
        return start + 8 + int.from_bytes(header[4:8], "little")
    if not header.startswith(zstandard.FRAME_HEADER):
        raise BadStream(f"no frame starts at byte {start}")
    end = start + zstandard.frame_header_size(header)
    last = False
    while not last and end <= len(stream):
        block = int.from_bytes(stream[end : end + 3], "little")
        last = bool(block & 1)
        end += 3 + (1 if block >> 1 & 3 == _RLE_BLOCK else block >> 3)
    return end + 4 * zstandard.get_frame_parameters(header).has_checksum


def stored_frame(data: bytes, state_size: bool = True) -> bytes:
    """Return a frame of uncompressed and run-length blocks, whose bytes depend on no library."""
    window = bytes([(17 - 10) << 3])
    header = b"\x80" + window + len(data).to_bytes(4, "little") if state_size else b"\0" + window
    parts = [zstandard.FRAME_HEADER, header]
    for start in range(0, len(data) or 1, _BLOCK_BYTES):
        block = data[start : start + _BLOCK_BYTES]
        is_run = len(block) > 1 and not block.strip(block[:1])
        is_last = start + _BLOCK_BYTES >= len(data)
        parts += [
            (len(block) << 3 | is_run << 1 | is_last).to_bytes(3, "little"),
            block[:1] if is_run else block,
        ]
    return b"".join(parts)
