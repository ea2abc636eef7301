"""The blocks of a zstd frame (RFC 8878). A frame written here does not depend on the version of libzstd."""

from collections.abc import Sequence
from typing import NamedTuple

import zstandard

from reference.limits import OverLimit

BLOCK_LOG = 17
BLOCK_BYTES = 1 << BLOCK_LOG

_FOUR_BYTE_SIZE = 0x80
_SINGLE_SEGMENT = 0x20
_LEAST_WINDOW_LOG = 10
_MOST_WINDOW_BYTES = 1 << zstandard.WINDOWLOG_MAX
_LONGEST_HEADER = 18
_RUN = 1


class Block(NamedTuple):
    content: bytes
    run: int | None = None
    """How often the one byte of content is repeated. None stores the content as it is."""


def raw_blocks(data: bytes) -> list[Block]:
    return [Block(data[start : start + BLOCK_BYTES]) for start in range(0, len(data) or 1, BLOCK_BYTES)]


def encode_frame(blocks: Sequence[Block], window_log: int, stated_size: int | None = None) -> bytes:
    size = b"" if stated_size is None else stated_size.to_bytes(4, "little")
    descriptors = bytes([_FOUR_BYTE_SIZE if size else 0, window_log - _LEAST_WINDOW_LOG << 3])
    return zstandard.FRAME_HEADER + descriptors + size + encode_blocks(blocks)


def encode_blocks(blocks: Sequence[Block]) -> bytes:
    parts = []
    for number, (content, run) in enumerate(blocks, 1):
        header = len(content) << 3 if run is None else run << 3 | _RUN << 1
        parts += [(header | (number == len(blocks))).to_bytes(3, "little"), content]
    return b"".join(parts)


def raw_frame(data: bytes, zeros: int = 0, stated_size: int | None = None) -> bytes:
    """Store `data` and then `zeros` zero bytes, which take almost no room. The window is 2 MiB."""
    runs = [Block(b"\0", min(left, BLOCK_BYTES)) for left in range(zeros, 0, -BLOCK_BYTES)]
    return encode_frame(raw_blocks(data) + runs, 21, stated_size)


def decompressor() -> zstandard.ZstdDecompressor:
    """By default libzstd refuses a window over 128 MiB. A window takes memory only as far as it is filled."""
    return zstandard.ZstdDecompressor(max_window_size=_MOST_WINDOW_BYTES)


def raise_if_out_of_memory(error: zstandard.ZstdError) -> None:
    """The library has one exception for damaged bytes and for a failed allocation."""
    if "not enough memory" in str(error):
        raise MemoryError("there is no memory for the window of a zstd frame") from None


def measure_frame(stream: bytes, start: int = 0) -> tuple[int, int]:
    """Return where a frame ends, which is past the stream if it is cut short, and how many blocks it has.

    The library's bounded reader notices neither a frame that is cut short nor what follows one.
    """
    header = stream[start : start + _LONGEST_HEADER]
    end = start + zstandard.frame_header_size(header)
    _check_window(header)
    last, count = False, 0
    while not last and end <= len(stream):
        block = int.from_bytes(stream[end : end + 3], "little")
        last, count = bool(block & 1), count + 1
        end += 3 + (1 if block >> 1 & 3 == _RUN else block >> 3)
    return end + 4 * zstandard.get_frame_parameters(header).has_checksum, count


def _check_window(header: bytes) -> None:
    if len(header) > 5 and not header[4] & _SINGLE_SEGMENT:
        exponent, eighths = divmod(header[5], 8)
        if (window := (8 + eighths << _LEAST_WINDOW_LOG + exponent) // 8) > _MOST_WINDOW_BYTES:
            raise OverLimit(
                f"a zstd window of {window:,} bytes is over libzstd's limit of {_MOST_WINDOW_BYTES:,}; "
                "compress the data with a smaller one"
            )
