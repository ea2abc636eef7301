"""Sorts the layers of many tiles into groups that can be decoded as one Arrow stream.

Templates and each distinct TILE_META are read by `exact`, once; so is every frame that the screen holds back.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from reference import units
from reference.limits import OverLimit
from reference.requirement import Rejected
from reference.stt.constants import END_OF_STREAM, HASH_BYTES, SchemaRef, Tag
from reference.stt.exact import streams
from reference.stt.exact.frame import decode_frame
from reference.stt.exact.tile_meta import Form, TileMeta, decode_tile_meta
from reference.stt.fast.anchors import first_equal, read_anchors
from reference.stt.fast.screen import SLACK, Ints, Layers, Mask, screen_frames, screen_tails
from reference.stt.faults import Report
from reference.stt.requirements.payload import ROW_COUNTS


@dataclass
class Outcome:
    """What became of each payload, by its index."""

    faults: dict[int, list[Rejected]] = field(default_factory=dict)
    """Those that could be read past."""
    refusals: dict[int, Rejected | OverLimit] = field(default_factory=dict)

    def reporter(self, tile: int) -> Report:
        return lambda fault: self.faults.setdefault(tile, []).append(fault)


@dataclass(frozen=True)
class Members:
    """Layers, each of one tile."""

    data: bytes
    table: Ints
    """The rows that the properties name, with a column for each layer."""
    metas: NDArray[np.object_]
    """A layer's may be another's that differs only in its anchors."""

    def __len__(self) -> int:
        return len(self.metas)

    def __getitem__(self, chosen: Any) -> "Members":
        return Members(self.data, self.table[:, chosen], self.metas[chosen])

    @property
    def numbers(self) -> Ints:
        """The tile, a number that rises with the position in its frame, the rows, and the three anchors."""
        return self.table[:6]

    @property
    def core(self) -> Ints:
        """Where the tails start and end in `data`; if the group is plain, before their end markers."""
        return self.table[6:8]

    @property
    def props(self) -> Ints:
        return self.table[8:]


class _Exact(NamedTuple):
    """A layer that the screen held back."""

    numbers: tuple[int, ...]
    meta: TileMeta
    core: bytes
    props: bytes


class Kind(NamedTuple):
    """What the layers of a group share."""

    name: str
    core: bytes
    props: bytes | None
    hashes: tuple[str, ...]
    form: Form
    solitary: tuple[int, int] | None = None
    """Sets apart a layer whose tails are not plain."""


def group_layers(
    payloads: Sequence[bytes], templates: Mapping[str, bytes], outcome: Outcome, least_screened: int = 0
) -> dict[Kind, Members]:
    if len(payloads) < least_screened:
        members, numbers = Members(b"", np.zeros((10, 0), np.int64), np.empty(0, object)), np.zeros(0, int)
        kinds, held = dict[Kind, int](), list(range(len(payloads)))
    else:
        data, passed, layers = _screen(payloads)
        screened = _Screened(data, templates)
        members, numbers = screened.members(layers, outcome)
        kinds, held = screened.kinds, sorted(screened.held.union(np.flatnonzero(~passed).tolist()))
        if held:
            numbers[np.isin(layers.frame, held)] = -1
    found = []
    for tile in held:
        outcome.faults.pop(tile, None)
        try:
            found += _read_exactly(tile, payloads[tile], templates, outcome.reporter(tile))
        except (Rejected, OverLimit) as refusal:
            outcome.refusals[tile] = refusal
    if found:
        members = _extended(members, [layer for _, layer in found])
        numbers = np.append(numbers, [kinds.setdefault(kind, len(kinds)) for kind, _ in found])
    order = np.argsort(numbers, kind="stable")
    spans = pairwise(np.searchsorted(numbers[order], np.arange(len(kinds) + 1)).tolist())
    return {kind: members[order[a:b]] for kind, (a, b) in zip(kinds, spans, strict=True) if a < b}


def _extended(members: Members, layers: Sequence[_Exact]) -> Members:
    tails = [tail for layer in layers for tail in (layer.core, layer.props)]
    lengths = np.array(list(map(len, tails)))
    ends = len(members.data) + np.cumsum(lengths)
    spans = np.stack((ends - lengths, ends), axis=1).reshape(-1, 4)
    table = np.hstack((np.array([layer.numbers for layer in layers], np.int64), spans)).T
    metas = np.append(members.metas, np.array([layer.meta for layer in layers], object))
    return Members(b"".join([members.data, *tails, SLACK]), np.hstack((members.table, table)), metas)


def frame_faults(payloads: Sequence[bytes], templates: Mapping[str, bytes]) -> Outcome:
    """Check only the frames, and that their templates exist."""

    def is_sound(tile: int) -> bool:
        try:
            for layer in decode_frame(payloads[tile], outcome.reporter(tile)).layers:
                streams.splices(layer, templates)
        except Rejected as refusal:
            outcome.refusals[tile] = refusal
        return tile not in outcome.refusals and tile not in outcome.faults

    outcome, (data, _, layers) = Outcome(), _screen(payloads)
    heads: list[tuple[bytes, ...]] = [()] * len(payloads)
    for tile, start, end in zip(layers.frame.tolist(), *layers.head.tolist(), strict=True):
        heads[tile] += (data[start:end],)
    sound = set()
    for tile, key in enumerate(heads):
        if key not in sound and is_sound(tile) and key:
            sound.add(key)
    return outcome


def _screen(payloads: Sequence[bytes]) -> tuple[bytes, Mask, Layers]:
    data = b"".join([*payloads, SLACK])
    ends = np.cumsum(np.fromiter(map(len, payloads), np.int64, len(payloads)))
    return data, *screen_frames(data, np.concatenate(([0], ends))[:-1], ends)


@lru_cache(maxsize=256)
def template_of(data: bytes) -> tuple[streams.Template, list[Rejected]]:
    faults: list[Rejected] = []
    return streams.read_template(data, faults.append), faults


def _read_exactly(
    tile: int, payload: bytes, templates: Mapping[str, bytes], report: Report
) -> list[tuple[Kind, _Exact]]:
    found = []
    for place, layer in enumerate(decode_frame(payload, report).layers):
        meta = decode_tile_meta(layer.section(Tag.TILE_META), report)
        core, props = streams.splices(layer, templates)
        tails = [_checked_tail(splice, report) for splice in (core, props) if splice]
        if tails[0].rows != tails[-1].rows:
            raise Rejected(
                ROW_COUNTS, "CORE and PROPS differ in rows", tails[0].rows, tails[-1].rows, unit=units.ROWS
            )
        plain = all(tail.is_plain for tail in tails)
        hashes = tuple(name for name in (layer.core_hash, layer.props_hash) if name)
        props_template, solitary = props.template if props else None, None if plain else (tile, place)
        kind = Kind(layer.name, core.template, props_template, hashes, meta.form, solitary)
        end = -len(END_OF_STREAM) if plain else None
        numbers = tile, place, tails[0].rows, *_anchors(meta)
        found.append((kind, _Exact(numbers, meta, core.tail[:end], props.tail[:end] if props else b"")))
    return found


def _checked_tail(splice: streams.Splice, report: Report) -> streams.Tail:
    template, faults = template_of(splice.template)
    for fault in faults:
        report(fault)
    return streams.check_tail(template, splice.tail, report)


def _anchors(meta: TileMeta) -> tuple[int, int, int]:
    return meta.t0 or 0, *(meta.vt or (0, meta.vtf or 1))


class _Screened:
    """Sorts the layers that the screen passed, and reads only the first of each that are alike."""

    def __init__(self, data: bytes, templates: Mapping[str, bytes]) -> None:
        self.data, self.templates = data, templates
        self.held: set[int] = set()
        self.kinds: dict[Kind, int] = {}
        self._numbers: dict[Any, int] = {}

    def members(self, layers: Layers, outcome: Outcome) -> tuple[Members, Ints]:
        """Return them with the number of each one's kind, which is -1 if its tile is held."""
        data = self.data
        core_schemas, metas, core_spans, props_schemas, props_spans = layers.sections
        core, props = screen_tails(data, *core_spans), screen_tails(data, *props_spans)
        plain = core.plain & (~layers.has_props | props.plain & (props.rows == core.rows))
        self.held.update(layers.frame[~plain].tolist())
        self._hold_repeated_names(layers)
        for tile in set(layers.frame[core.overpadded | props.overpadded & layers.has_props].tolist()):
            outcome.reporter(tile)(streams.overpadded())
        anchors, count = read_anchors(data, *metas), len(layers.frame)
        heads = [self._slices(*spans) for spans in (layers.head, core_schemas, props_schemas)]
        heads += [core.dictionaries.tolist(), (props.dictionaries * layers.has_props).tolist()]
        firsts = first_equal(
            zip(*heads, self._slices(metas[0], anchors.start), anchors.form.tolist(), strict=True)
        )
        numbers, decoded = np.full(count, -1), np.empty(count, object)
        for first in np.flatnonzero(firsts == np.arange(count)).tolist():
            text = data[metas[0, first] : metas[1, first]]
            if learnt := self._learn(tuple(column[first] for column in heads), text):
                numbers[first], decoded[first] = learnt
                anchors.numbers[:, first] = _anchors(learnt[1])
        self.held.update(layers.frame[numbers[firsts] < 0].tolist())
        own = np.where(anchors.form > 0, anchors.numbers, anchors.numbers[:, firsts])
        trim = np.array([[0], [len(END_OF_STREAM)]])
        table = np.vstack(
            (layers.frame, np.arange(count), core.rows, own, core_spans - trim, props_spans - trim)
        )
        return Members(data, table, decoded[firsts]), numbers[firsts]

    def _slices(self, starts: Ints, ends: Ints) -> list[Any]:
        if not (starts < ends).any():
            return [b""] * len(starts)
        data = self.data
        return [data[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True)]

    def _learn(self, head: Any, text: bytes) -> tuple[int, TileMeta] | None:
        """Return the kind and the TILE_META of a layer, unless anything at all is amiss."""
        faults: list[Rejected] = []
        try:
            meta = decode_tile_meta(text, faults.append)
            if faults:
                return None
            if (key := (head, meta.form)) not in self._numbers:
                self._numbers[key] = self.kinds.setdefault(self._kind(meta.form, *head), len(self.kinds))
        except (ValueError, KeyError):
            return None
        return self._numbers[key], meta

    def _kind(
        self, form: Form, head: bytes, core: bytes, props: bytes, core_coded: int, props_coded: int
    ) -> Kind:
        at = 2 + int.from_bytes(head[:2], "little")
        name, hashes, found = head[2:at].decode(), [], []
        for template, coded in ((core, core_coded), (props, props_coded)):
            if head[at] == SchemaRef.ABSENT:
                break
            if head[at] == SchemaRef.TEMPLATE:
                hashes.append(head[at + 1 : at + 1 + HASH_BYTES].hex())
                template, at = self.templates[hashes[-1]], at + HASH_BYTES
            parsed, faults = template_of(template)
            if faults or not _completes(parsed, coded):
                raise ValueError
            found.append(template)
            at += 1
        return Kind(name, found[0], found[1] if found[1:] else None, tuple(hashes), form)

    def _hold_repeated_names(self, layers: Layers) -> None:
        shared = np.bincount(layers.frame)[layers.frame] > 1
        seen = set()
        for tile, at in zip(layers.frame[shared].tolist(), layers.head[0, shared].tolist(), strict=True):
            name = tile, self.data[at : at + 2 + self.data[at] + 256 * self.data[at + 1]]
            if name in seen:
                self.held.add(tile)
            seen.add(name)


def _completes(template: streams.Template, in_tail: int) -> bool:
    """Whether a tail with this many dictionaries gives the stream each of its dictionaries once."""
    own = template.messages[1:]
    whole = len({message.dictionary_id for message in own if not message.is_delta}) == len(own)
    return whole and in_tail == template.dictionaries_in_tail and not (own and in_tail)
