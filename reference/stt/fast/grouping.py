"""Sorts the layers of many tiles into groups that can be decoded as one Arrow stream.

Templates and each distinct TILE_META are read by `exact`, once; so is every frame that the screen holds back.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import repeat
from typing import Any, NamedTuple

import numpy as np

from reference import units
from reference.limits import OverLimit
from reference.requirement import Rejected
from reference.stt.constants import END_OF_STREAM, HASH_BYTES, SchemaRef, Tag
from reference.stt.exact import streams
from reference.stt.exact.frame import decode_frame
from reference.stt.exact.tile_meta import Form, TileMeta, decode_tile_meta
from reference.stt.fast.screen import SLACK, Ints, Layers, Mask, screen_frames, screen_tails
from reference.stt.faults import Report
from reference.stt.requirements.payload import ROW_COUNTS

_NUMBER = rb"([1-9][0-9]{0,17})"
_STEP = rb"([1-9][0-9]{0,8})"
_ANCHORS = re.compile(rb'%b(?:,"vt":\[%b,%b\]|,"vtf":%b)?\}' % (_NUMBER, _NUMBER, _STEP, _STEP))


@dataclass
class Outcome:
    """What became of each payload, by its index."""

    faults: dict[int, list[Rejected]] = field(default_factory=dict)
    """Those that could be read past."""
    refusals: dict[int, Rejected | OverLimit] = field(default_factory=dict)

    def reporter(self, tile: int) -> Report:
        return lambda fault: self.faults.setdefault(tile, []).append(fault)


class Member(NamedTuple):
    """One layer of one tile."""

    tile: int
    place: int
    """Rises with the layer's position in its frame."""
    rows: int
    meta: TileMeta
    """May be another tile's that differs only in the three numbers that follow."""
    t0: int
    origin: int
    step: int
    core: Any
    props: Any
    """The tails; if the group is plain, without their end markers."""


class Kind(NamedTuple):
    """What the layers of a group share."""

    name: str
    core: bytes
    props: bytes | None
    hashes: tuple[str, ...]
    form: Form
    solitary: tuple[int, int] | None = None
    """Sets apart a layer whose tails are not plain."""


Groups = dict[Kind, list[Member]]


def group_layers(payloads: Sequence[bytes], templates: Mapping[str, bytes], outcome: Outcome) -> Groups:
    data, passed, layers = _screen(payloads)
    groups: Groups = {}
    screened = _Screened(groups, data, templates)
    screened.add(layers, outcome)
    held = screened.held.union(np.flatnonzero(~passed).tolist())
    if held:
        groups = {kind: [m for m in members if m.tile not in held] for kind, members in groups.items()}
    for tile in sorted(held):
        outcome.faults.pop(tile, None)
        try:
            for kind, member in _read_exactly(tile, payloads[tile], templates, outcome.reporter(tile)):
                groups.setdefault(kind, []).append(member)
        except (Rejected, OverLimit) as refusal:
            outcome.refusals[tile] = refusal
    return {kind: members for kind, members in groups.items() if members}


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
) -> list[tuple[Kind, Member]]:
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
        numbers = tile, place, tails[0].rows, meta, *_anchors(meta)
        found.append((kind, Member(*numbers, core.tail[:end], props.tail[:end] if props else b"")))
    return found


def _checked_tail(splice: streams.Splice, report: Report) -> streams.Tail:
    template, faults = template_of(splice.template)
    for fault in faults:
        report(fault)
    return streams.check_tail(template, splice.tail, report)


def _anchors(meta: TileMeta) -> tuple[int, int, int]:
    return meta.t0 or 0, *(meta.vt or (0, meta.vtf or 1))


class _Screened:
    """Adds the layers that the screen passed, for as little as possible each."""

    def __init__(self, groups: Groups, data: bytes, templates: Mapping[str, bytes]) -> None:
        self.groups, self.data, self.templates = groups, data, templates
        self.held: set[int] = set()
        self._kinds: dict[Any, Kind] = {}

    def add(self, layers: Layers, outcome: Outcome) -> None:
        data, view = self.data, memoryview(self.data)
        core_schemas, metas, core_spans, props_schemas, props_spans = layers.sections
        core, props = screen_tails(data, *core_spans), screen_tails(data, *props_spans)
        plain = core.plain & (~layers.has_props | props.plain & (props.rows == core.rows))
        self.held.update(layers.frame[~plain].tolist())
        self._hold_repeated_names(layers)
        for tile in np.unique(layers.frame[core.overpadded | props.overpadded & layers.has_props]).tolist():
            outcome.reporter(tile)(streams.overpadded())

        def slices(source: Any, spans: Ints, trim: int = 0) -> list[Any]:
            return [source[a:b] for a, b in zip(spans[0].tolist(), (spans[1] - trim).tolist(), strict=True)]

        schemas = (
            slices(data, s) if (s[0] < s[1]).any() else repeat(b"") for s in (core_schemas, props_schemas)
        )
        coded = core.dictionaries.tolist(), (props.dictionaries * layers.has_props).tolist()
        heads = zip(slices(data, layers.head), *schemas, *coded, strict=False)
        tails = (slices(view, spans, len(END_OF_STREAM)) for spans in (core_spans, props_spans))
        known: dict[Any, tuple[list[Member], TileMeta] | None] = {}
        new, match = tuple.__new__, _ANCHORS.fullmatch
        rows = zip(layers.frame.tolist(), core.rows.tolist(), heads, slices(data, metas), *tails, strict=True)
        for place, (tile, count, head, text, core_tail, props_tail) in enumerate(rows):
            before, _, after = text.rpartition(b',"t0":')
            numbers = match(after)
            key = (head, before, numbers.lastindex) if numbers and before else (head, text)
            if (found := known.get(key)) is None and (
                found := known.setdefault(key, self._learn(head, text))
            ) is None:
                self.held.add(tile)
                continue
            members, meta = found
            if numbers:
                t0, origin, step, own_step = numbers.groups(0)
                anchors = int(t0), int(origin), int(step or own_step or 1)
            else:
                anchors = _anchors(meta)
            members.append(new(Member, (tile, place, count, meta, *anchors, core_tail, props_tail)))

    def _learn(self, head: Any, text: bytes) -> tuple[list[Member], TileMeta] | None:
        """Return the group and the TILE_META of a layer, unless anything at all is amiss."""
        faults: list[Rejected] = []
        try:
            meta = decode_tile_meta(text, faults.append)
            if (head, meta.form) not in self._kinds:
                self._kinds[head, meta.form] = self._kind(meta.form, *head)
        except (ValueError, KeyError):
            return None
        return None if faults else (self.groups.setdefault(self._kinds[head, meta.form], []), meta)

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
