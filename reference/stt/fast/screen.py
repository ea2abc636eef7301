"""Finds the parts of many frames at once.

It passes only frames and tails in which `exact` finds no fault but wide padding, and says nothing about the
rest: they are left to `exact`, which names their faults.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reference.stt.constants import (
    ALIGNMENT,
    END_OF_STREAM,
    FRAME_ESCAPE,
    FRAME_VERSION,
    HASH_BYTES,
    U32_MAX,
    MessageKind,
    SchemaRef,
    Tag,
)
from reference.stt.fast.varint import LOW_BYTES, unaligned

Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

SLACK = bytes(16)
"""Has to follow the last frame, so that any number can be loaded from any place in one."""
WORTH_SCREENING = 12
"""For fewer frames, setting up the arrays costs more than `exact` takes to read them."""
_MOST_LAYERS = 32
_MOST_MESSAGES = 64
_END = int.from_bytes(END_OF_STREAM, "little")


class Layers(NamedTuple):
    frame: Ints
    head: Ints
    """Rows of starts and ends, like all spans here. This one holds the name and the schema references."""
    sections: Ints
    """A span for each tag in turn; an empty one if the section is absent."""
    has_props: Mask


class Tails(NamedTuple):
    plain: Mask
    rows: Ints
    dictionaries: Ints
    overpadded: Mask


class _Loader:
    """Loads numbers from many places, and remembers for each whether all loads were within its bounds."""

    def __init__(self, data: bytes, start: Ints, end: Ints) -> None:
        self.data, self.start, self.end = data, start, end
        self.ok: Mask = end <= len(data) - len(SLACK)

    def load(self, dtype: str, at: Ints, where: Any = np.True_) -> Ints:
        inside = (at >= self.start) & (at + int(dtype[-1]) <= self.end) & self.ok
        self.ok &= inside | ~where
        wanted = inside & where
        values: Ints = np.multiply(unaligned(self.data, dtype)[at * wanted], wanted, dtype=np.int64)
        return values

    def past_pad(self, at: Ints) -> Ints:
        length = (self.start - at) % ALIGNMENT
        self.ok &= at + length <= self.end
        self.ok &= unaligned(self.data, "<u8")[at * self.ok] & LOW_BYTES[length] == 0
        return at + length

    def fields(self, table: Ints, count: int, where: Any = np.True_) -> list[Ints]:
        """Return where a FlatBuffers table has each of its first fields, or 0 for an absent one."""
        vtable = table - self.load("<i4", table, where)
        size = self.load("<u2", vtable, where)
        offsets = (self.load("<u2", vtable + entry, entry < size) for entry in range(4, 4 + 2 * count, 2))
        return [(table + offset) * (offset != 0) for offset in offsets]

    def scalar(self, dtype: str, field: Ints) -> Ints:
        return self.load(dtype, field, field != 0)

    def follow(self, field: Ints, where: Any = np.True_) -> Ints:
        return field + self.load("<u4", field, where)


def screen_frames(data: bytes, starts: Ints, ends: Ints) -> tuple[Mask, Layers]:
    """Return which frames pass, and their layers."""
    loader = _Loader(data, starts, ends)
    loader.ok &= loader.load("<u4", starts) == FRAME_ESCAPE | FRAME_VERSION << 16
    counts = loader.load("<u2", starts + 4)
    passed = loader.ok & (counts >= 1) & (counts <= _MOST_LAYERS)
    cursors, found = starts + 6, []
    for index in range(int((counts * passed).max(initial=1))):
        frames = np.flatnonzero(passed & (counts > index))
        loader = _Loader(data, starts[frames], ends[frames])
        head, sections, has_props, cursors[frames] = _layer(loader, cursors[frames])
        passed[frames] = loader.ok
        found.append((frames, head, sections, has_props))
    passed &= cursors == ends
    joined = [np.concatenate(parts, axis=-1) for parts in zip(*found, strict=True)]
    return passed, Layers(*(part[..., passed[joined[0]]] for part in joined))


def _layer(loader: _Loader, start: Ints) -> tuple[Ints, Ints, Mask, Ints]:
    at = start + 2 + loader.load("<u2", start)
    core = loader.load("u1", at)
    at += 1 + HASH_BYTES * (core == SchemaRef.TEMPLATE)
    props = loader.load("u1", at)
    at += 1 + HASH_BYTES * (props == SchemaRef.TEMPLATE)
    head, always = np.stack((start, at)), np.ones(len(start), np.bool_)
    present = [core == SchemaRef.INLINE, always, always, props == SchemaRef.INLINE, props != SchemaRef.ABSENT]
    loader.ok &= loader.load("u1", at) == np.sum(present, axis=0)
    loader.ok &= (core <= SchemaRef.TEMPLATE) & (props <= SchemaRef.ABSENT)
    at += 1
    lengths, spans = [], []
    for tag, has in zip(Tag, present, strict=True):
        loader.ok &= loader.load("u1", at, has) == tag * has
        lengths.append(loader.load("<u4", at + 1, has))
        at += 5 * has
    at = loader.past_pad(at)
    for length in lengths:
        spans.append((at, at + length))
        at = loader.past_pad(at + length)
    return head, np.array(spans), present[-1], at


def screen_tails(data: bytes, starts: Ints, ends: Ints) -> Tails:
    """Pass the tails that are dictionaries of rising ids, one record batch and the end marker."""
    count = len(starts)
    tails = Tails(
        np.zeros(count, bool), np.zeros(count, np.int64), np.zeros(count, np.int64), np.zeros(count, bool)
    )
    live, cursors, last_ids = np.arange(count), starts, np.full(count, -1)
    for _ in range(_MOST_MESSAGES):
        if not len(live):
            break
        ok, coded, ids, rows, overpadded, cursors = _message(data, cursors, ends[live])
        tails.overpadded[live] |= overpadded
        tails.rows[live] = rows
        tails.dictionaries[live] += coded
        is_last = ok & ~coded & (cursors + len(END_OF_STREAM) == ends[live])
        tails.plain[live] = is_last & (unaligned(data, "<u8")[cursors * is_last] == _END)
        more = ok & coded & (ids > last_ids)
        live, cursors, last_ids = live[more], cursors[more], ids[more]
    return tails


def _message(data: bytes, start: Ints, end: Ints) -> tuple[Mask, Mask, Ints, Ints, Mask, Ints]:
    outer = _Loader(data, start, end)
    size = outer.load("<u4", start + 4)
    outer.ok &= (outer.load("<u4", start) == U32_MAX) & (start + 8 + size <= end)
    loader = _Loader(data, start + 8, start + 8 + size * outer.ok)
    _, kind_at, header_at, body_at, custom_at = loader.fields(loader.follow(loader.start), 5)
    kind, body, header = loader.scalar("u1", kind_at), loader.scalar("<i8", body_at), loader.follow(header_at)
    coded = kind == MessageKind.DICTIONARY
    ids = np.zeros_like(start)
    if coded.any():
        id_at, batch_at, delta_at = loader.fields(header, 3, coded)
        ids, header = loader.scalar("<i8", id_at), np.where(coded, loader.follow(batch_at, coded), header)
        loader.ok &= loader.scalar("u1", delta_at) == 0
    rows_at, _, buffers_at, compression_at = loader.fields(header, 4)
    rows, needed = loader.scalar("<i8", rows_at), _padded_buffers(loader, loader.follow(buffers_at), body)
    ok = loader.ok & (coded | (kind == MessageKind.BATCH)) & (custom_at == 0) & (compression_at == 0)
    ok &= ((size | body) % ALIGNMENT == 0) & (needed <= body) & (body <= end - loader.end)
    return ok, coded, ids, rows, body > needed, loader.end + body * ok


def batch_numbers(data: bytes, start: int, end: int) -> tuple[int, list[slice]]:
    """Return the bytes before a record batch's body, and the 64-bit words in them that hold its numbers.

    Those are its rows, its body's length, its nodes and its buffers; or none, if any is absent or misaligned.
    """
    size = 8 + int.from_bytes(data[start + 4 : start + 8], "little")
    loader = _Loader(data, np.array([start + 8]), np.array([min(start + size, end)]))
    _, _, header, body = loader.fields(loader.follow(loader.start), 4)
    rows, *vectors = loader.fields(loader.follow(header), 3)
    spans: list[tuple[Ints, Any]] = [(rows, 8), (body, 8)]
    spans += [(at + 4, 16 * loader.load("<u4", at)) for at in map(loader.follow, vectors)]
    bounds = np.array([np.concatenate((at, at + length)) for at, length in spans]) - start
    is_usual = loader.ok.all() and bounds.min() > 0 and bounds.max() <= size and not (bounds % 8).any()
    return size, [slice(*pair) for pair in (bounds // 8).tolist()] if is_usual and not size % 8 else []


def _padded_buffers(loader: _Loader, vector: Ints, body: Ints) -> Ints:
    """Return the bytes that each batch's buffers need, and fail those with a misaligned or stray one."""
    counts = loader.load("<u4", vector)
    loader.ok &= vector + 4 + 16 * counts <= loader.end
    counts *= loader.ok
    bounds = np.concatenate(([0], np.cumsum(counts)))
    places = np.repeat(vector + 4 - 16 * bounds[:-1], counts) + np.arange(0, 16 * bounds[-1], 16)
    words = unaligned(loader.data, "<i8")
    offsets, lengths = words[places], words[places + 8]
    strays = offsets + lengths > np.repeat(body, counts)
    odd = np.flatnonzero(offsets & ALIGNMENT - 1 | (offsets | lengths) >> 32 | strays)
    loader.ok[np.searchsorted(bounds, odd, "right") - 1] = False
    totals = np.concatenate(([0], np.cumsum(lengths + ALIGNMENT - 1 & -ALIGNMENT)))
    return np.diff(totals[bounds])
