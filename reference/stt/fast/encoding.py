"""Encodes columns as a directory."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from reference.stt.constants import COVER_SECTION_TAG, DIRECTORY_VERSION
from reference.stt.fast.entries import BLOB_COLUMNS, DELTA_COLUMNS, Entries
from reference.stt.fast.varint import Words, encode_rows, zigzag


def encode_directory(entries: Entries) -> bytes:
    """Encode the entries in the order given, as version 6."""
    firsts = np.flatnonzero(changes(*(getattr(entries, name) for name in BLOB_COLUMNS)))
    counts = encode_rows([(np.array([len(entries), len(firsts)], np.uint64), True)])
    return bytes([DIRECTORY_VERSION]) + counts + _keys(entries) + _runs(entries, firsts) + _covering(entries)


def changes(*columns: NDArray[Any]) -> NDArray[np.bool_]:
    """Mark the first row, and each that differs from the one before."""
    found = np.zeros(len(columns[0]), np.bool_)
    found[:1] = True
    for column in columns:
        found[1:] |= column[1:] != column[:-1]
    return found


def _deltas(column: NDArray[Any]) -> Words:
    differences: NDArray[Any] = np.diff(column.astype(np.int64), prepend=0)
    return zigzag(differences)


def _always(*columns: NDArray[Any]) -> list[tuple[Words, Any]]:
    return [(column.astype(np.uint64, copy=False), True) for column in columns]


def _keys(entries: Entries) -> bytes:
    deltas = (_deltas(getattr(entries, name)) for name in DELTA_COLUMNS)
    leading = _always(
        *deltas, zigzag(entries.time_end - entries.time_start), entries.feature_count, entries.has_bucket
    )
    return encode_rows([*leading, (entries.bucket_ms, entries.has_bucket), *_always(entries.variant_id)])


def _runs(entries: Entries, firsts: NDArray[np.intp]) -> bytes:
    runs = entries[firsts]
    spelled = runs.offset != np.roll(runs.offset + runs.length, 1) * ~changes(runs.pack_id)
    leading = _always(np.diff(firsts, append=len(entries)), _deltas(runs.pack_id), spelled)
    return encode_rows(
        [*leading, (runs.offset, spelled), *_always(runs.length, runs.uncompressed_size)], runs.crc32c
    )


def _covering(entries: Entries) -> bytes:
    if not len(entries) or not entries.has_cover.all():
        return b""
    return bytes([COVER_SECTION_TAG]) + encode_rows(_always(zigzag(entries.cover_t_min - entries.time_start)))
