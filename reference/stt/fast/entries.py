"""Directory entries as columns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from reference.requirement import Rejected
from reference.stt.requirements import directory as rules

DELTA_COLUMNS = ("zoom", "hilbert", "x", "y", "time_start")
BLOB_COLUMNS = ("pack_id", "offset", "length", "uncompressed_size", "crc32c")


@dataclass(frozen=True, eq=False)
class Entries:
    """One array for each field of `exact.directory.Entry`. An absent value is 0, with its flag false."""

    zoom: NDArray[np.uint8]
    hilbert: NDArray[np.uint64]
    x: NDArray[np.uint32]
    y: NDArray[np.uint32]
    time_start: NDArray[np.int64]
    time_end: NDArray[np.int64]
    feature_count: NDArray[np.uint32]
    bucket_ms: NDArray[np.uint64]
    variant_id: NDArray[np.uint32]
    pack_id: NDArray[np.uint32]
    offset: NDArray[np.uint64]
    length: NDArray[np.uint32]
    uncompressed_size: NDArray[np.uint32]
    crc32c: NDArray[np.uint32]
    cover_t_min: NDArray[np.int64]
    has_bucket: NDArray[np.bool_]
    has_cover: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.zoom)

    def __getitem__(self, index: Any) -> Self:
        """Select by slice, mask or array of indices."""
        return type(self)(**{name: column[index] for name, column in vars(self).items()})

    @property
    def earliest(self) -> NDArray[np.int64]:
        return np.where(self.has_cover, self.cover_t_min, self.time_start)

    def sorted(self) -> "Entries":
        """Return the entries in directory order."""
        keys = self.bucket_ms, self.has_bucket, self.variant_id, self.time_start, self.hilbert, self.zoom
        return self[np.lexsort(keys)]

    def records(self) -> list[dict[str, Any]]:
        """Return a dict for each entry, with None for what is absent."""
        columns = {name: column.tolist() for name, column in vars(self).items()}
        for name, flag in _FLAGS.items():
            pairs = zip(columns[name], columns.pop(flag), strict=True)
            columns[name] = [value if present else None for value, present in pairs]
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    @classmethod
    def from_records(cls, records: Iterable[Mapping[str, Any]]) -> "Entries":
        records = list(records)
        names = DTYPES.keys() - _FLAGS.values()
        return cls.from_columns({name: [record[name] for record in records] for name in names})

    @classmethod
    def from_columns(cls, columns: Mapping[str, Sequence[Any]]) -> "Entries":
        """Take a list for each field, with None for what is absent."""
        lists = {name: [value or 0 for value in column] for name, column in columns.items()}
        lists |= {flag: [value is not None for value in columns[name]] for name, flag in _FLAGS.items()}
        try:
            return cls(**{name: np.array(lists[name], dtype) for name, dtype in DTYPES.items()})
        except OverflowError as error:
            raise Rejected(rules.FIELD_RANGE, f"a value does not fit its field: {error}") from None

    @classmethod
    def zeros(cls, count: int) -> "Entries":
        return cls(**{name: np.zeros(count, dtype) for name, dtype in DTYPES.items()})

    @classmethod
    def concatenate(cls, parts: Sequence["Entries"]) -> "Entries":
        if len(parts) < 2:
            return parts[0] if parts else cls.zeros(0)
        return cls(**{name: np.concatenate([getattr(part, name) for part in parts]) for name in DTYPES})


_FLAGS = {"bucket_ms": "has_bucket", "cover_t_min": "has_cover"}
DTYPES: dict[str, Any] = {
    "zoom": np.uint8,
    **dict.fromkeys(("hilbert", "bucket_ms", "offset"), np.uint64),
    **dict.fromkeys(("time_start", "time_end", "cover_t_min"), np.int64),
    **dict.fromkeys(("x", "y", "feature_count", "variant_id"), np.uint32),
    **dict.fromkeys(("pack_id", "length", "uncompressed_size", "crc32c"), np.uint32),
    **dict.fromkeys(_FLAGS.values(), np.bool_),
}
