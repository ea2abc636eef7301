"""Arrays of words: the `morton` coordinate, and those declared to hold locations or times."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from conformance.validate.engine.rules import PASSED, Blocked, Check, Verdicts, rule
from conformance.validate.hive.chunks import VALUES_AFTER_FAULT, Values
from conformance.validate.hive.codecs import Block
from conformance.validate.hive.coverage import Coverage
from conformance.validate.hive.layout import Layout
from conformance.validate.hive.offenders import Offenders
from conformance.validate.hive.site import Part, Site
from reference import units
from reference.mortie import fast
from reference.mortie.exact.strings import from_decimal, to_decimal
from reference.mortie.hive.documents import Document, object_at
from reference.mortie.hive.ids import descendant, nested_of, order_of_id
from reference.mortie.layout import BODY_TUPLES, PREFIX_SHIFT
from reference.mortie.requirements import leaf_data as rules
from reference.requirement import Rejected, Requirement

Words = NDArray[np.uint64]

_WORD = np.dtype("<u8")


@dataclass
class Coordinate(Values):
    shard: str
    depth: int | None
    """None unless positions are ranks in the shard."""
    coverage: Coverage | None
    _seen: int = 0
    _sum_of_positions: int = 0
    _labelled: int = 0
    _invalid: Offenders = field(default_factory=Offenders)
    _foreign: Offenders = field(default_factory=Offenders)
    _misplaced: Offenders = field(default_factory=Offenders)

    def start(self) -> bool:
        return _CoordinateType(self.site, self.layout).apply()

    def take(self, block: Block, chunk: Site) -> None:
        (start,), words = block
        self._seen += len(words)
        self._sum_of_positions += _sum_below(start + len(words)) - _sum_below(start)
        suspect = written = words != 0
        if self.coverage:
            self._labelled += int(np.count_nonzero(written & self.coverage.mask(start, len(words))))
        if self.depth is not None:
            suspect = written & (words != self._in_place(start, len(words), self.depth))
        if not suspect.any():
            return
        valid = suspect & fast.is_canonical(words)
        inside = valid.copy()
        inside[valid] = fast.contains(np.uint64(from_decimal(self.shard)), words[valid])
        self._invalid.add(suspect & ~valid, words, start)
        self._foreign.add(valid & ~inside, words, start)
        if self.depth is not None:
            self._misplaced.add(inside, words, start)

    def _in_place(self, start: int, length: int, depth: int) -> Words:
        order, first = order_of_id(self.shard) + depth, (nested_of(self.shard) << 2 * depth) + start
        nested = np.arange(length, dtype=np.uint64) + np.uint64(first)
        if order > BODY_TUPLES:
            return fast.from_nested(nested, order)
        return (nested << np.uint64(PREFIX_SHIFT - 2 * order)) + np.uint64(1 << PREFIX_SHIFT | order)

    @rule(rules.WORDS_VALID)
    def reads_as_zero_where_unwritten(self) -> Verdicts:
        if self.layout.fill and self._seen == self.layout.size - 1:
            # zarr stores no chunk that equals the fill value, which can be the right word for one entry.
            position = _sum_below(self.layout.size) - self._sum_of_positions
            self.take(Block((position,), np.array([self.layout.fill], _WORD)), self.site)
        if self.layout.fill and self._seen < self.layout.size:
            yield Check(
                True, "its unwritten chunks do not read as 0", 0, str(self.layout.fill), unit=units.WORD
            )
            raise Blocked

    @rule(rules.WORDS_VALID)
    def has_valid_words(self) -> Verdicts:
        count, position, word = self._invalid.found
        message = f"entry {position} is not a valid, zero-filled word"
        yield Check(count, message, actual=f"{word:#018x}", times=count, unit=units.WORD)

    @rule(rules.WORDS_IN_SHARD)
    def stays_in_the_shard(self) -> Verdicts:
        count, position, word = self._foreign.found
        message = f"entry {position} is a cell outside the shard {self.shard}"
        yield Check(count, message, actual=count and to_decimal(word), times=count)

    @rule(rules.WORDS_IN_PLACE)
    def has_each_word_at_its_rank(self) -> Verdicts:
        count, position, word = self._misplaced.found
        if self.depth is not None:
            cells = (descendant(self.shard, position, self.depth), to_decimal(word)) if count else ()
            yield Check(
                count, f"entry {position} is not the cell of that rank", *cells, unit=units.CELL, times=count
            )

    @rule(rules.WORDS_IN_PLACE)
    def labels_each_occupied_cell(self) -> Verdicts:
        if self.coverage and self.coverage.encoding:
            count = self.coverage.count - self._labelled
            yield Check(count, "it is 0, or unwritten, for occupied cells", times=count, things=0)


def _sum_below(end: int) -> int:
    return end * (end - 1) // 2


@dataclass
class _CoordinateType(Part):
    layout: Layout

    @rule(rules.WORD_TYPE, blocks=VALUES_AFTER_FAULT)
    def is_uint64(self) -> Verdicts:
        if self.layout.dtype != _WORD or len(self.layout.shape) != 1:
            found = [self.layout.document["data_type"], self.layout.shape]
            raise Rejected(rules.WORD_TYPE, "it is not a one-dimensional array of uint64", "uint64", found)
        yield PASSED


@dataclass
class DeclaredWords(Values):
    kind: Requirement
    """LOCATION_WORDS or TOC_WORDS."""
    attributes: Document
    _seen: int = 0
    _words: int = 0
    _invalid: Offenders = field(default_factory=Offenders)

    def start(self) -> bool:
        found = self.layout.document["data_type"]
        if self.layout.is_ragged:
            found = object_at(object_at(self.attributes, "ragged"), "element").get("dtype", "uint64")
        return _DeclaredType(self.site, found).apply()

    def take(self, block: Block, chunk: Site) -> None:
        words = block.values.reshape(-1)
        self._seen += len(words)
        if self.layout.is_ragged:
            cells = words.tolist()
            if any(length % _WORD.itemsize for length in set(map(len, cells))):
                self.halted_at = chunk
                return
            words = np.frombuffer(b"".join(cells), _WORD)
        valid = fast.toc_is_valid(words) if self.kind is rules.TOC_WORDS else fast.is_canonical(words)
        zero_is_absence = (
            not self.layout.is_ragged and object_at(self.attributes, "temporal").get("shape") != "coordinate"
        )
        self._invalid.add(~valid & (words != 0) if zero_is_absence else ~valid, words, self._words)
        self._words += len(words)

    @rule(rules.LOCATION_WORDS, rules.TOC_WORDS)
    def are_whole(self) -> Verdicts:
        if self.halted_at:
            message = "a cell does not hold a whole number of 8-byte words"
            yield Check(True, message, of=self.kind, at=self.halted_at)
            raise Blocked

    @rule(rules.LOCATION_WORDS, rules.TOC_WORDS)
    def are_valid(self) -> Verdicts:
        invalid, unwritten = self._invalid, self.layout.size - self._seen
        if unwritten and not self.layout.is_ragged:
            before = invalid.count
            self.take(Block((0,), np.array([self.layout.fill], _WORD)), self.site)
            invalid.count += (invalid.count - before) * (unwritten - 1)
        kind = "toc" if self.kind is rules.TOC_WORDS else "zero-filled morton"
        message = f"word {invalid.position} of those stored is not a valid {kind} word"
        yield Check(
            invalid.count,
            message,
            actual=f"{invalid.value:#018x}",
            times=invalid.count,
            of=self.kind,
            unit=units.WORD,
        )


@dataclass
class _DeclaredType(Part):
    found: object

    @rule(rules.WORD_TYPE, blocks=VALUES_AFTER_FAULT)
    def is_uint64(self) -> Verdicts:
        if self.found not in ("uint64", "<u8"):
            raise Rejected(
                rules.WORD_TYPE, "it is declared to hold words, but not as uint64", "uint64", self.found
            )
        yield PASSED
