"""Fetches many byte ranges of one object in few requests (section 6)."""

from collections.abc import Iterable, Iterator

from reference.limits import MIB
from reference.storage import Store

Span = tuple[int, int]
"""A start and a length."""

_LONGEST_REQUEST = 16 * MIB


def read_spans(store: Store, key: str, spans: Iterable[Span], gap: int = 0) -> Iterator[tuple[Span, bytes]]:
    """Yield each distinct span with its bytes, by start. Spans at most `gap` apart share a request."""
    for group, end in _coalesced(sorted(set(spans)), gap):
        first = group[0][0]
        data = store.read_range(key, first, end - first) if end > first else b""
        for start, length in group:
            yield (start, length), data[start - first : start - first + length]


def _coalesced(spans: list[Span], gap: int) -> Iterator[tuple[list[Span], int]]:
    group: list[Span] = []
    end = 0
    for start, length in spans:
        if group and (start > end + gap or start + length > group[0][0] + _LONGEST_REQUEST):
            yield group, end
            group, end = [], 0
        group.append((start, length))
        end = max(end, start + length)
    if group:
        yield group, end
