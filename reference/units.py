"""What the expected and actual values of a fault measure, so that a report can say `2 bytes` and not `2`."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

_INTEGER = re.compile(r"-?[0-9]{1,20}")
_ENDS_IN_NUMBER = re.compile(r"[0-9]\]*$")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class Unit:
    """Follows a number: `2 bytes`. A value in words, such as `more`, is left as it is."""

    name: str
    singular: str = ""
    labels: tuple[str, str] = ("expected", "actual")

    def written(self, value: str) -> str:
        if value == "1":
            return f"1 {self.singular or self.name}"
        if _INTEGER.fullmatch(value):
            return f"{int(value):,} {self.name}"
        return f"{value} {self.name}" if _ENDS_IN_NUMBER.search(value) else value


class Ordinal(Unit):
    """Precedes a number: `version 2`."""

    def written(self, value: str) -> str:
        return f"{self.name} {value}" if value.lstrip("[-")[:1].isdigit() else value


class Checksum(Unit):
    def written(self, value: str) -> str:
        return value and f"{value} ({self.name})"


class UnixTime(Unit):
    def written(self, value: str) -> str:
        if _INTEGER.fullmatch(value):
            with suppress(OverflowError):
                date = _EPOCH + timedelta(milliseconds=int(value))
                return f"{value} {self.name} ({date.isoformat(' ', 'milliseconds')[:-6]} UTC)"
        return super().written(value)


BYTES = Unit("bytes", "byte")
BATCHES = Unit("batches", "batch")
CATEGORIES = Unit("categories", "category")
CELLS = Unit("cells", "cell")
DEGREES = Unit("degrees", "degree")
DEGREES_E7 = Unit("x 1e-7 degrees")
DICTIONARIES = Unit("dictionaries", "dictionary")
ENTRIES = Unit("entries", "entry")
FEATURES = Unit("features", "feature")
METRES = Unit("m")
MILLISECONDS = Unit("ms")
PAGES = Unit("pages", "page")
ROWS = Unit("rows", "row")
TILES = Unit("tiles", "tile")
VALUES = Unit("values", "value")
VERTICES = Unit("vertices", "vertex")
TIME = UnixTime("ms")

CELL = Ordinal("cell")
FIELD = Ordinal("the value")
HILBERT_KEY = Ordinal("Hilbert key")
KIND = Ordinal("kind")
OFFSET = Ordinal("byte")
ORDER = Ordinal("order")
RESOLUTION = Ordinal("resolution")
SHARD = Ordinal("shard")
TAGS = Ordinal("tags")
VARIANT = Ordinal("variant")
VERSION = Ordinal("version")
WINDOW = Ordinal("window")
WORD = Ordinal("word")
ZOOM = Ordinal("zoom")

CRC32C = Checksum("CRC-32C", labels=("stored", "computed"))
BLAKE3 = Checksum("BLAKE3", labels=("stored", "computed"))
SHA256 = Checksum("SHA-256", labels=("stored", "computed"))
RECIPE = Checksum("semantic_hash", labels=("store's", "leaf's"))
COMBINED_SHA256 = Checksum("SHA-256", labels=("computed", "stored"))
