"""LEB128 and zig-zag integers, and a cursor that reads them and fixed-width fields."""

from reference import units
from reference.requirement import Rejected, Requirement
from reference.stt.constants import U64_MAX
from reference.stt.faults import Report, ignore
from reference.stt.requirements import directory as rules


def wrap_signed(value: int) -> int:
    """Return `value` as a 64-bit two's complement register would hold it."""
    return (value + (1 << 63) & U64_MAX) - (1 << 63)


def encode_unsigned(value: int) -> bytes:
    if not 0 <= value <= U64_MAX:
        raise Rejected(rules.VARINT, f"{value} does not fit an unsigned 64-bit varint")
    encoded = bytearray()
    while value > 0x7F:
        encoded.append(value & 0x7F | 0x80)
        value >>= 7
    encoded.append(value)
    return bytes(encoded)


def encode_signed(value: int) -> bytes:
    """Encode a difference, which wraps at 64 bits."""
    value = wrap_signed(value)
    return encode_unsigned(value << 1 ^ value >> 63)


class Cursor:
    """Reads `data` from the start. Running off its end breaks `truncated`."""

    def __init__(self, data: bytes, truncated: Requirement, report: Report = ignore) -> None:
        self.data = data
        self.position = 0
        self._truncated = truncated
        self._report = report

    @property
    def remaining(self) -> int:
        return len(self.data) - self.position

    def take(self, length: int, what: str) -> bytes:
        if length > self.remaining:
            message = f"the data ends inside {what}"
            raise Rejected(
                self._truncated, message, f"{length} bytes", self.remaining, self.position, unit=units.BYTES
            )
        self.position += length
        return self.data[self.position - length : self.position]

    def fixed(self, length: int, what: str) -> int:
        """Read an unsigned little-endian integer of `length` bytes."""
        return int.from_bytes(self.take(length, what), "little")

    def unsigned(self, what: str) -> int:
        start = self.position
        # Most are one byte long, and a large directory has millions.
        if start < len(self.data) and self.data[start] < 0x80:
            self.position += 1
            return self.data[start]
        value = 0
        for shift in range(0, 64, 7):
            byte = self.data[self.position] if self.position < len(self.data) else self.take(1, what)[0]
            self.position += 1
            value |= (byte & 0x7F) << shift
            if byte < 0x80:
                break
        if byte >= 0x80 or value > U64_MAX:
            raise Rejected(rules.VARINT, f"{what} is a varint of more than 64 bits", offset=start)
        if byte == 0 and shift:
            self._report(Rejected(rules.VARINT_MINIMAL, f"{what} is a padded varint", offset=start))
        return value

    def signed(self, what: str) -> int:
        zigzag = self.unsigned(what)
        return zigzag >> 1 ^ -(zigzag & 1)
