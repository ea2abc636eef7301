"""Arrays of words: the `morton` coordinate, and those declared to hold locations or times."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from conformance.validate.hive.codecs import Block
from conformance.validate.hive.coverage import Coverage
from conformance.validate.hive.layout import Layout
from conformance.validate.hive.offenders import Offenders
from conformance.validate.hive.site import Site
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
class CoordinateCheck:
    site: Site
    layout: Layout
    shard: str
    depth: int | None
    """None unless positions are ranks in the shard."""
    coverage: Coverage | None
    _seen: int = 0
    _labelled: int = 0
    _invalid: Offenders = field(default_factory=Offenders)
    _foreign: Offenders = field(default_factory=Offenders)
    _misplaced: Offenders = field(default_factory=Offenders)

    def start(self) -> None:
        self.site.check(rules.WORD_TYPE)
        if self.layout.dtype != _WORD or len(self.layout.shape) != 1:
            found = [self.layout.document["data_type"], self.layout.shape]
            raise Rejected(rules.WORD_TYPE, "it is not a one-dimensional array of uint64", "uint64", found)

    def take(self, block: Block) -> None:
        (start,), words = block
        self._seen += len(words)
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

    def finish(self) -> bool:
        site, invalid, foreign, misplaced = self.site, self._invalid, self._foreign, self._misplaced
        site.check(
            rules.WORDS_VALID, rules.WORDS_IN_SHARD, *[rules.WORDS_IN_PLACE] * (self.depth is not None)
        )
        if self.layout.fill and self._seen < self.layout.size:
            site.fault(rules.WORDS_VALID, "its unwritten chunks do not read as 0", 0, str(self.layout.fill))
            return False
        if invalid.count:
            message = f"entry {invalid.position} is not a valid, zero-filled word"
            site.fault(rules.WORDS_VALID, message, actual=f"{invalid.value:#018x}", count=invalid.count)
        if foreign.count:
            message = f"entry {foreign.position} is a cell outside the shard {self.shard}"
            site.fault(rules.WORDS_IN_SHARD, message, actual=to_decimal(foreign.value), count=foreign.count)
        if misplaced.count:
            expected = descendant(self.shard, misplaced.position, self.depth or 0)
            message = f"entry {misplaced.position} is not the cell of that rank"
            site.fault(rules.WORDS_IN_PLACE, message, expected, to_decimal(misplaced.value), misplaced.count)
        unlabelled = self.coverage.count - self._labelled if self.coverage and self.coverage.encoding else 0
        if unlabelled:
            site.fault(rules.WORDS_IN_PLACE, "it is 0, or unwritten, for occupied cells", count=unlabelled)
        return not (invalid.count or foreign.count or misplaced.count or unlabelled)


@dataclass
class DeclaredWordsCheck:
    site: Site
    layout: Layout
    rule: Requirement
    """LOCATION_WORDS or TOC_WORDS."""
    attributes: Document
    _seen: int = 0
    _words: int = 0
    _invalid: Offenders = field(default_factory=Offenders)

    def start(self) -> None:
        self.site.check(rules.WORD_TYPE)
        found = self.layout.document["data_type"]
        if self.layout.is_ragged:
            found = object_at(object_at(self.attributes, "ragged"), "element").get("dtype", "uint64")
        if found not in ("uint64", "<u8"):
            raise Rejected(
                rules.WORD_TYPE, "it is declared to hold words, but not as uint64", "uint64", found
            )

    def take(self, block: Block) -> None:
        words = block.values.reshape(-1)
        self._seen += len(words)
        if self.layout.is_ragged:
            cells = words.tolist()
            if any(length % _WORD.itemsize for length in set(map(len, cells))):
                raise Rejected(self.rule, "a cell does not hold a whole number of 8-byte words")
            words = np.frombuffer(b"".join(cells), _WORD)
        valid = fast.toc_is_valid(words) if self.rule is rules.TOC_WORDS else fast.is_canonical(words)
        self._invalid.add(~valid & (words != 0) if self._zero_is_absence else ~valid, words, self._words)
        self._words += len(words)

    @property
    def _zero_is_absence(self) -> bool:
        return (
            not self.layout.is_ragged and object_at(self.attributes, "temporal").get("shape") != "coordinate"
        )

    def finish(self) -> bool:
        self.site.check(self.rule)
        invalid, unwritten = self._invalid, self.layout.size - self._seen
        if unwritten and not self.layout.is_ragged:
            fill = np.array([self.layout.fill], _WORD)
            before = invalid.count
            self.take(Block((0,), fill))
            invalid.count += (invalid.count - before) * (unwritten - 1)
        if invalid.count:
            kind = "toc" if self.rule is rules.TOC_WORDS else "zero-filled morton"
            message = f"word {invalid.position} of those stored is not a valid {kind} word"
            self.site.fault(self.rule, message, actual=f"{invalid.value:#018x}", count=invalid.count)
        return not invalid.count
