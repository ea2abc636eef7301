"""The four orders in which a writer may lay blobs down (section 5)."""

from collections.abc import Callable, Sequence

from reference.stt.constants import BlobOrder
from reference.stt.exact.directory import Entry

_CUBE_BITS = 21


def blob_key(order: BlobOrder, entries: Sequence[Entry], base_ms: int) -> Callable[[Entry], tuple[int, ...]]:
    """Return the total sort key of `order` for this set of entries."""

    def bucket(entry: Entry) -> int:
        return entry.time_start // (entry.bucket_ms or base_ms)

    first = min(map(bucket, entries), default=0)
    time_bits = (max(map(bucket, entries), default=0) - first).bit_length()

    def curve(entry: Entry) -> tuple[int, ...]:
        if order == BlobOrder.SPATIAL:
            return entry.hilbert, entry.time_start
        if order == BlobOrder.TIME_MAJOR:
            return bucket(entry), entry.hilbert
        bits = min(_CUBE_BITS, max(entry.zoom, time_bits, 1))
        point = [axis & (1 << bits) - 1 for axis in (entry.x, entry.y, bucket(entry) - first)]
        return (_interleave(point[::-1] if order == BlobOrder.MORTON3 else _transpose(point, bits), bits),)

    return lambda e: (e.zoom, *curve(e), e.x, e.y, e.time_start, e.bucket_ms or 0, e.variant_id)


def _interleave(axes: Sequence[int], bits: int) -> int:
    """The first axis gives the highest bit of each group."""
    key = 0
    for bit in reversed(range(bits)):
        for axis in axes:
            key = key << 1 | axis >> bit & 1
    return key


def _transpose(axes: list[int], bits: int) -> list[int]:
    """Skilling's map from a point to the digits of its Hilbert index, spread over the axes."""
    for bit in reversed(range(1, bits)):
        below = (1 << bit) - 1
        for index in range(len(axes)):
            swapped = below if axes[index] >> bit & 1 else (axes[0] ^ axes[index]) & below
            if not axes[index] >> bit & 1:
                axes[index] ^= swapped
            axes[0] ^= swapped
    for index in range(1, len(axes)):
        axes[index] ^= axes[index - 1]
    gray = 0
    for bit in range(1, bits):
        gray ^= (1 << bit) - 1 if axes[-1] >> bit & 1 else 0
    return [axis ^ gray for axis in axes]
