"""Decodes a directory into columns.

Rows vary in length, so each window is first cut into varints, then walked once to find where rows begin.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

from reference import units
from reference.requirement import Rejected, Requirement
from reference.stt import limits
from reference.stt.constants import COVER_SECTION_TAG, DIRECTORY_VERSION, LEGACY_DIRECTORY_VERSION, U32_MAX
from reference.stt.fast.entries import BLOB_COLUMNS, DELTA_COLUMNS, DTYPES, Entries
from reference.stt.fast.varint import (
    LONGEST,
    Indices,
    Tokens,
    Words,
    unaligned,
    unzigzag,
)
from reference.stt.faults import Report, ignore
from reference.stt.requirements import directory as rules
from reference.stt.requirements.manifest import UNKNOWN_EXTENSION

_WINDOW = 1 << 17
_BUCKET_FLAG, _OFFSET_FLAG = 7, 2  # their places among a row's varints


def decode_directory(data: bytes, version: int = DIRECTORY_VERSION, report: Report = ignore) -> Entries:
    """Decode a single directory or one leaf. A fault that recurs may be reported only once."""
    if not data:
        raise Rejected(rules.TRUNCATED, "the directory is empty", offset=0)
    if data[0] != version:
        raise Rejected(
            rules.CODEC_VERSION,
            f"the directory's codec version is {data[0]}",
            version,
            data[0],
            0,
            unit=units.VERSION,
        )
    decoder = _Decoder(data, report)
    entry_count, run_count = np.concatenate(list(decoder.varints(2))).tolist()
    if 8 * (entry_count + run_count) > len(data) - decoder.position:
        message = f"{entry_count} entries and {run_count} runs cannot fit in {len(data)} bytes"
        raise Rejected(rules.TRUNCATED, message, offset=1)
    limits.held_entries().check(entry_count)
    entries = Entries.zeros(entry_count)
    decoder.keys(entries, has_variant=version != LEGACY_DIRECTORY_VERSION)
    decoder.runs(entries, run_count)
    decoder.covering(entries)
    return entries


class _Decoder:
    def __init__(self, data: bytes, report: Report) -> None:
        self.data, self.report, self.position = data, report, 1

    def varints(self, count: int) -> Iterator[Words]:
        while count:
            tokens = self._window(count * LONGEST)
            taken = min(count, tokens.count)
            self._advance(tokens, int(tokens.bounds[taken]))
            count -= taken
            yield tokens.values(np.arange(taken))

    def keys(self, entries: Entries, has_variant: bool) -> None:
        done, previous = 0, dict.fromkeys(DELTA_COLUMNS, 0)
        while done < len(entries):
            tokens = self._window((len(entries) - done) * LONGEST * 10)
            steps = tokens.nonzero()[_BUCKET_FLAG:].view(np.uint8) + (_BUCKET_FLAG + 1 + has_variant)
            rows, after = _walk(steps, len(entries) - done, tokens.count)
            self._advance(tokens, int(tokens.bounds[after]))
            part, starts = entries[done : done + len(rows)], tokens.bounds[rows]
            for place, name in enumerate(DELTA_COLUMNS):
                values = np.cumsum(unzigzag(tokens.values(rows + place))) + previous[name]
                getattr(part, name)[:] = _fitted(name, values, tokens, starts)
                previous[name] = values[-1]
            part.time_end[:] = part.time_start + unzigzag(tokens.values(rows + 5))
            part.feature_count[:] = _fitted("feature_count", tokens.values(rows + 6), tokens, starts)
            part.has_bucket[:], part.bucket_ms[:] = self._optional(tokens, rows + _BUCKET_FLAG)
            if has_variant:
                variants = tokens.values(rows + _BUCKET_FLAG + 1 + part.has_bucket)
                part.variant_id[:] = _fitted("variant_id", variants, tokens, starts)
            done += len(rows)

    def runs(self, entries: Entries, count: int) -> None:
        total, previous = 0, None
        while count:
            tokens = self._window(count * LONGEST * 7)
            rows, starts, sums = self._find_runs(tokens, count)
            lengths = tokens.values(rows, starts)
            blobs = self._blobs(tokens, rows, starts, sums, previous)
            repeated = np.logical_and.reduce([column[1:] == column[:-1] for column in blobs])
            repeated[0] &= previous is not None
            self._flag(
                rules.RUNS_MAXIMAL,
                "a run is empty or repeats a blob",
                tokens,
                starts,
                repeated | (lengths == 0),
            )
            first, total = (
                total,
                total + (sum(lengths.tolist()) if lengths.max() > U32_MAX else int(lengths.sum())),
            )
            if total <= len(entries):
                owners = (
                    slice(None)
                    if (lengths == 1).all()
                    else np.repeat(np.arange(len(rows)), lengths.view(np.intp))
                )
                for name, column in zip(BLOB_COLUMNS, blobs, strict=True):
                    getattr(entries, name)[first:total] = column[1:][owners]
            count, previous = count - len(rows), [column[-1:] for column in blobs]
        if total != len(entries):
            raise Rejected(
                rules.RUN_LENGTHS_SUM,
                "the run lengths do not add up",
                len(entries),
                total,
                unit=units.ENTRIES,
            )

    def covering(self, entries: Entries) -> None:
        if self.position == len(self.data):
            return
        if (tag := self.data[self.position]) != COVER_SECTION_TAG:
            message = f"the directory ends with a section of unknown tag {tag}"
            self.report(Rejected(UNKNOWN_EXTENSION, message, offset=self.position))
            return
        self.position += 1
        entries.has_cover[:], done = True, 0
        for words in self.varints(len(entries)):
            span = slice(done, done + len(words))
            entries.cover_t_min[span], done = entries.time_start[span] + unzigzag(words), span.stop
        if extra := len(self.data) - self.position:
            self.report(
                Rejected(rules.COVERING, f"{extra} bytes follow the covering section", offset=self.position)
            )

    def _find_runs(self, tokens: Tokens, count: int) -> tuple[Indices, Indices, Indices]:
        """Return each run's first token, first byte and checksum. A checksum holds 0 to 4 false ends."""
        candidates = max(tokens.count - 4, 0)
        spelled = tokens.nonzero()[_OFFSET_FLAG:][:candidates]
        bounds = np.append(tokens.bounds, tokens.length)
        sums = np.where(spelled, bounds[6:][:candidates], bounds[5:][:candidates])
        ends = tokens.is_end.view(np.uint8)
        false_ends = ends[:-3] + ends[1:-2] + ends[2:-1] + ends[3:]
        steps = spelled.view(np.uint8) + false_ends[sums] + 5
        rows, _ = _walk(steps[: np.searchsorted(sums > tokens.length - 4, True)], count, tokens.count)
        sums = sums[rows]
        self._advance(tokens, int(sums[-1]) + 4 if len(rows) else 0)
        return rows, np.concatenate(([0], sums[:-1] + 4)), sums

    def _blobs(
        self, tokens: Tokens, rows: Indices, starts: Indices, sums: Indices, previous: list[Words] | None
    ) -> list[Words]:
        """Return the `BLOB_COLUMNS`, each led by the value of the run before this window."""
        before = previous or [np.zeros(1, np.uint64)] * len(BLOB_COLUMNS)
        packs = np.cumsum(np.concatenate((before[0], unzigzag(tokens.values(rows + 1)).view(np.uint64))))
        _fitted("pack_id", packs[1:], tokens, starts)
        spelled, stated = self._optional(tokens, rows + _OFFSET_FLAG)
        lengths = np.concatenate(
            (before[2], _fitted("length", tokens.values(rows + 3 + spelled), tokens, starts))
        )
        sizes = _fitted("uncompressed_size", tokens.values(rows + 4 + spelled), tokens, starts)
        # Each offset is the last one that was stated or reset, plus the lengths since.
        same_pack, travelled = packs[1:] == packs[:-1], np.cumsum(lengths) - lengths
        anchors = np.maximum.accumulate(
            np.arange(len(packs)) * np.concatenate(([True], spelled | ~same_pack))
        )
        offsets = (np.concatenate((before[1], stated)) - travelled)[anchors] + travelled
        needless = spelled & (stated == (offsets + lengths)[:-1] * same_pack)
        self._flag(rules.OFFSET_CONTIGUITY, "a run spells out the expected offset", tokens, starts, needless)
        checksums = unaligned(tokens.padded, "<u4")[sums]
        return [
            packs,
            offsets,
            lengths,
            np.concatenate((before[3], sizes)),
            np.concatenate((before[4], checksums)),
        ]

    def _optional(self, tokens: Tokens, places: Indices) -> tuple[NDArray[np.bool_], Words]:
        values = tokens.values(places)
        if values.max() > 1:
            self._flag(rules.FLAGS, "a flag is neither 0 nor 1", tokens, tokens.bounds[places], values > 1)
        present = values != 0
        values[present] = tokens.values(places[present] + 1)
        return present, values

    def _flag(self, broken: Requirement, message: str, tokens: Tokens, starts: Indices, where: Any) -> None:
        if where.any():
            self.report(Rejected(broken, message, offset=tokens.place(starts, where)))

    def _window(self, enough: int) -> Tokens:
        return Tokens(self.data, self.position, min(enough, _WINDOW), self.report)

    def _advance(self, tokens: Tokens, length: int) -> None:
        """A window holds at least one whole row, unless the data is cut or a varint is too long."""
        if not length:
            if np.diff(tokens.bounds, append=tokens.length + 1).max() > LONGEST:
                raise Rejected(rules.VARINT, "a varint has more than 64 bits", offset=self.position)
            raise Rejected(rules.TRUNCATED, "the directory ends early", offset=self.position)
        self.position += length


def _walk(steps: NDArray[np.uint8], most: int, tokens: int) -> tuple[Indices, int]:
    """Hop from token 0 by `steps`. Return where up to `most` whole rows start, and the token after them."""
    stride = int(steps[0]) if len(steps) else 1
    if (steps[: most * stride : stride] == stride).all():
        rows = np.arange(0, min(len(steps), most * stride), stride)
    else:
        hops, found, at = steps.tobytes(), [], 0
        with suppress(IndexError):
            for _ in range(most):
                following = at + hops[at]
                found.append(at)
                at = following
        rows = np.array(found, np.intp)
    rows = rows[rows + steps[rows] <= tokens]
    return rows, int(rows[-1] + steps[rows[-1]]) if len(rows) else 0


def _fitted(name: str, values: NDArray[Any], tokens: Tokens, starts: Indices) -> NDArray[Any]:
    most = np.iinfo(DTYPES[name]).max
    if most <= U32_MAX and (beyond := values.view(np.uint64) > most).any():
        value = int(values[np.argmax(beyond)])
        message = f"an entry's {name} is {value}"
        raise Rejected(
            rules.FIELD_RANGE, message, f"0 to {most}", value, tokens.place(starts, beyond), unit=units.FIELD
        )
    return values
