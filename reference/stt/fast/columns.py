"""Expands the layers of many tiles into whole numpy columns."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from reference.limits import OverLimit
from reference.requirement import Rejected
from reference.stt.constants import END_OF_STREAM, I64_MAX, NO_VALUE
from reference.stt.exact.layer import items_of, require_decodable
from reference.stt.exact.shape import NESTING, Shape, shape_of
from reference.stt.exact.streams import arrow_faults, read_table
from reference.stt.fast.grouping import Kind, Members, Outcome, group_layers, template_of
from reference.stt.fast.merging import merged
from reference.stt.fast.screen import Ints, Mask
from reference.stt.features import NUMBER, TEXT
from reference.stt.requirements.time import NON_NEGATIVE

_FEWEST_TO_MERGE = 32


class Lists(NamedTuple):
    """A list for each feature: `values[offsets[i] : offsets[i + 1]]`, which is empty if it is null."""

    values: NDArray[Any]
    offsets: Ints
    valid: Mask


def decode_tiles(
    payloads: Sequence[bytes],
    templates: Mapping[str, bytes],
    outcome: Outcome | None = None,
    least_screened: int = 0,
) -> list["Columns"]:
    """Decode the payloads, with one `Columns` for all layers of one name, schema and form.

    Without `outcome` the first refusal is raised. With it, refusals and faults are recorded there by tile.
    The frames of fewer than `least_screened` payloads are read one by one, with the same result.
    """
    record = Outcome() if outcome is None else outcome
    found: list[Columns] = []
    for kind, members in group_layers(payloads, templates, record, least_screened).items():
        found += _decoded(kind, members, record)
    if outcome is None and record.refusals:
        raise record.refusals[min(record.refusals)]
    return found


class Columns:
    """Layers of one kind, end to end. Layer i comes from payload `tiles[i]` and has `counts[i]` rows."""

    def __init__(self, kind: Kind, members: Members) -> None:
        self.kind, self.shape = kind, shape_of_kind(kind)
        self.metas = members.metas.tolist()
        self._core = _table(kind.core, members.data, members.core, kind).select(self.shape.core)
        self._props: Any = (
            None if kind.props is None else _table(kind.props, members.data, members.props, kind)
        )
        restricted = [
            field.name
            for field in (() if self._props is None else self._props.schema)
            if self.shape.properties[field.name] not in (NUMBER, TEXT) or not field.nullable
        ]
        with arrow_faults():
            self._core = self._core.combine_chunks()
            listed = None if self._props is None else self._props.select(restricted).combine_chunks()
            require_decodable(self._core, listed if restricted else None)
        self.tiles, self.places, self.counts, self.t0, origin, step = np.ascontiguousarray(members.numbers)
        self.layer_offsets = offsets_of(self.counts)
        self.start_time, self.end_time = self._times()
        self.vertex_time = self._vertex_time(origin, step)

    @cached_property
    def id(self) -> NDArray[np.uint64]:
        return _numbers(self._array("id"))

    @cached_property
    def geometry(self) -> tuple[NDArray[Any], list[Ints]]:
        """The positions as stored, one to a row, and the offsets of each nesting, outermost first."""
        array, levels = self._array("geometry"), []
        for _ in range(NESTING[self.shape.kind]):
            levels.append(_offsets(array))
            array = items_of(array)
        return _numbers(items_of(array)).reshape(-1, self.shape.width), levels

    @cached_property
    def vertex_offsets(self) -> Ints:
        """Where each feature's positions start."""
        outer, *inner = self.geometry[1] or [np.arange(len(self.start_time) + 1)]
        return inner[0][outer] if inner else outer

    @property
    def coordinates(self) -> NDArray[np.float64]:
        return self.in_degrees(self.geometry[0])

    def in_degrees(self, stored: NDArray[Any]) -> NDArray[np.float64]:
        if self.shape.grid is None:
            return stored
        origins, steps = np.array(self.shape.grid).T
        with np.errstate(all="ignore"):
            return np.asarray(origins + stored * steps)

    def lists(self, name: str) -> Lists | None:
        """Return a list column of CORE as it is stored, or None if there is none."""
        if name not in self.shape.core:
            return None
        array = self._array(name)
        offsets, valid = _offsets(array), _valid(array)
        return Lists(
            _numbers(items_of(array)),
            offsets_of(np.diff(offsets) * valid) if array.null_count else offsets,
            valid,
        )

    def vertex_values(self, name: str) -> Lists | None:
        """Return `vertex_value` or `vertex_value_matrix` as Float32."""
        stored = self.lists(name)
        if stored is None or name not in self.shape.form.quantized_vertex_values:
            return stored
        values = _scaled(
            stored.values, [m.vq[name] for m in self.metas], np.diff(stored.offsets[self.layer_offsets])
        )
        with np.errstate(all="ignore"):
            return stored._replace(
                values=np.where(stored.values == NO_VALUE, np.nan, values).astype(np.float32)
            )

    def texts(self, name: str) -> NDArray[np.object_]:
        """Return a text property, with None for a null. Rows of one category share one string."""
        parts, source, words = [], None, np.empty(0, object)
        for chunk in self._props[name].chunks:
            if not pa.types.is_dictionary(chunk.type):
                parts.append(np.array(chunk.to_pylist(), object))
                continue
            if source is None or not chunk.dictionary.equals(source):
                source = chunk.dictionary
                words = np.array([*source.to_pylist(), None], object)
            parts.append(words[np.where(_valid(chunk), _numbers(chunk.indices), np.int64(-1))])
        return np.concatenate(parts)

    def numbers(self, name: str) -> tuple[NDArray[Any], Mask]:
        """Return a numeric property, or a vector group as rows of components, and where it is not null."""
        array, kind = self._props[name].combine_chunks(), self.shape.properties[name]
        if kind != NUMBER:
            width = array.type.list_size
            return _numbers(array.values.slice(array.offset * width, len(array) * width)).reshape(
                -1, width
            ), _valid(array)
        if name not in self.shape.form.quantized:
            return _numbers(array), _valid(array)
        return _scaled(_numbers(array), [meta.qa[name] for meta in self.metas], self.counts), _valid(array)

    def _array(self, name: str) -> pa.Array:
        column = self._core[name]
        return column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()

    def _times(self) -> tuple[Ints, Ints]:
        start, form = _numbers(self._array("start_time")), self.shape.form
        if form.compact_start:
            start = _after(np.repeat(self.t0, self.counts), start)
        if form.end == "zero":
            return start, start
        end = _numbers(self._array("end_time"))
        return start, _after(start, end) if form.end else end

    def _vertex_time(self, origin: Ints, step: Ints) -> Lists | None:
        stored, form = self.lists("vertex_time"), self.shape.form
        if stored is None or not (form.layer_anchored or form.feature_anchored):
            return stored
        per_layer = np.diff(stored.offsets[self.layer_offsets])
        anchors = (
            np.repeat(origin, per_layer)
            if form.layer_anchored
            else np.repeat(self.start_time, np.diff(stored.offsets))
        )
        return stored._replace(
            values=_after(anchors, stored.values * np.repeat(step.view(np.uint64), per_layer))
        )


def offsets_of(counts: NDArray[Any]) -> Ints:
    return np.concatenate(([0], np.cumsum(counts, dtype=np.int64)))


def _decoded(kind: Kind, members: Members, outcome: Outcome) -> Iterator[Columns]:
    """Decode the layers together; if that fails, halve them until the fault is placed."""
    try:
        yield Columns(kind, members)
    except (Rejected, OverLimit) as refusal:
        if len(members) == 1:
            outcome.refusals.setdefault(int(members.numbers[0, 0]), refusal.with_traceback(None))
            return
        yield from _decoded(kind, members[: len(members) // 2], outcome)
        yield from _decoded(kind, members[len(members) // 2 :], outcome)


@lru_cache(maxsize=256)
def shape_of_kind(kind: Kind) -> Shape:
    props = None if kind.props is None else template_of(kind.props)[0].schema
    return shape_of(template_of(kind.core)[0].schema, props, kind.form)


def _table(template: bytes, data: bytes, spans: Ints, kind: Kind) -> pa.Table:
    starts, ends = spans
    if len(starts) >= _FEWEST_TO_MERGE and not template_of(template)[0].dictionaries_in_tail:
        model = read_table(template + data[starts[0] : ends[0]] + END_OF_STREAM)
        if (table := merged(model, data, starts, ends)) is not None:
            return table
    view = memoryview(data)
    tails = (view[a:b] for a, b in zip(starts.tolist(), ends.tolist(), strict=True))
    return read_table(b"".join([template, *tails, b"" if kind.solitary else END_OF_STREAM]))


def _after(anchors: Ints, deltas: NDArray[Any]) -> Ints:
    """Add unsigned deltas, refusing a sum that overflows."""
    times: Ints = (anchors.view(np.uint64) + deltas).view(np.int64)
    if len(times) and int(anchors.max()) + int(deltas.max()) > I64_MAX and (times < anchors).any():
        raise Rejected(NON_NEGATIVE, "a time overflows 64 bits")
    return times


def _scaled(
    indices: NDArray[Any], affines: Sequence[tuple[float, float]], counts: Ints
) -> NDArray[np.float64]:
    origins, steps = np.repeat(np.array(affines).T, counts, axis=1)
    with np.errstate(all="ignore"):
        return np.asarray(origins + indices * steps)


def _numbers(array: pa.Array) -> NDArray[Any]:
    """View the values, whatever lies under a null. pyarrow's own conversion imports pandas."""
    kind = array.type
    code = "f" if pa.types.is_floating(kind) else "i" if pa.types.is_signed_integer(kind) else "u"
    dtype = np.dtype(f"<{code}{kind.bit_width // 8}")
    if not len(array):
        return np.empty(0, dtype)
    return np.frombuffer(array.buffers()[1], dtype, len(array), array.offset * dtype.itemsize)


def _offsets(array: pa.Array) -> Ints:
    offsets = _numbers(array.offsets).astype(np.int64) if len(array) else np.zeros(1, np.int64)
    return offsets - int(offsets[0])


def _valid(array: pa.Array) -> Mask:
    if not array.null_count:
        return np.ones(len(array), np.bool_)
    bits = np.unpackbits(np.frombuffer(array.buffers()[0], np.uint8), bitorder="little")
    return bits[array.offset : array.offset + len(array)].view(np.bool_)
