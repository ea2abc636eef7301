"""Reads the stored chunks of an array once, and feeds them to every check of its values."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from math import prod

from conformance.validate.engine.rules import PASSED, Blocked, Check, Verdicts, rule
from conformance.validate.hive.codecs import Block, decode
from conformance.validate.hive.contents import Contents
from conformance.validate.hive.layout import Index, Layout
from conformance.validate.hive.site import Part, Site, after_fault
from reference.mortie.limits import CHUNK_BYTES, LEAF_OBJECTS
from reference.mortie.requirements.leaf_data import CHUNKS
from reference.requirement import Rejected, Requirement
from reference.storage import Missing, NotAnObject, Unreachable

_BLOCKED = "The values of an array"
VALUES_AFTER_FAULT = after_fault(_BLOCKED)
_ANY_CHUNK_KEY = re.compile(r"(c[./])?[0-9]+([./][0-9]+)*")


@dataclass
class Values(Part):
    """The values of an array, whose rules run once every block has been taken."""

    layout: Layout
    halted_at: Site | None = field(default=None, init=False)
    """The chunk whose values could not be taken. The rules then run at once, to say why."""
    absent: Index | None = field(default=None, init=False)
    """The first chunk that is not stored. That is lawful, and also what a broken copy looks like."""

    def start(self) -> bool:
        """Check what the metadata alone shows. Return False if the values cannot be judged."""
        return True

    def take(self, block: Block, chunk: Site) -> None:
        """Blocks come in order of stored object, clipped to the array."""
        raise NotImplementedError

    def record(self, requirement: Requirement, check: Check) -> None:
        if check.broken and self.absent is not None:
            hint = f"the chunk {self.layout.key_of(self.absent)} is missing, so it may never have arrived"
            check = replace(check, message=f"{check.message}; {hint}: copy the leaf again")
        super().record(requirement, check)


def read_array(
    site: Site, layout: Layout, contents: Contents, checks: Sequence[Values], shallow: bool
) -> None:
    with site.within_limits(_BLOCKED):
        keys = _ChunkKeys(site, layout, contents)
        if not all(check.start() for check in checks) or shallow or not keys.apply(things=0):
            return
        sound, stored = True, set()
        for index in keys.indices:
            chunk = _Chunk(site.at(layout.key_of(index)), layout, index, checks if sound else ())
            sound &= chunk.apply_within_limits(_BLOCKED)
            if chunk.is_stored:
                stored.add(index)
        absent = _first_absent(layout.grid, stored)
        for check in checks if sound else ():
            check.absent = absent
            check.apply()
            if check.is_faulty and check is not checks[-1]:
                site.findings.skip("Further checks of an array whose values are at fault")
                return


def _first_absent(grid: Sequence[int], stored: set[Index]) -> Index | None:
    if len(stored) == prod(grid):
        return None
    # A grid may be vast, and `product` makes each range a list.
    near = product(*(range(min(length, len(stored) + 1)) for length in grid))
    return next(index for index in near if index not in stored)


@dataclass
class _ChunkKeys(Part):
    layout: Layout
    contents: Contents

    @rule(CHUNKS, blocks=VALUES_AFTER_FAULT)
    def fit_the_metadata(self) -> Verdicts:
        layout, grid = self.layout, self.layout.grid
        if self.contents.keys is None:
            LEAF_OBJECTS.check(prod(grid))
            self.indices: Iterable[Index] = product(*map(range, grid)) if prod(grid) else ()
            return
        indices, foreign = [], None
        for key in self.contents.keys:
            index = layout.index_of(key)
            if index is not None and len(index) < len(grid) and layout.separator == "/":
                raise Rejected(CHUNKS, f"{key} is a file or a link, where there should be a folder of chunks")
            if index is None or len(index) != len(grid):
                foreign = foreign or _ANY_CHUNK_KEY.fullmatch(key)
            # A chunk outside the grid is what resizing an array leaves behind.
            elif all(map(int.__lt__, index, grid)):
                indices.append(index)
        if foreign and not indices:
            message = "its chunks do not have the keys that its metadata gives, so none is read"
            raise Rejected(CHUNKS, message, layout.key_of((0,) * len(grid)), foreign[0])
        self.indices = sorted(indices)
        yield PASSED


@dataclass
class _Chunk(Part):
    layout: Layout
    index: Index
    checks: Sequence[Values]
    is_stored: bool = field(default=False, init=False)

    @rule(CHUNKS, blocks=VALUES_AFTER_FAULT)
    def decodes(self) -> Verdicts:
        try:
            data = self.site.store.read(self.site.folder, CHUNK_BYTES)
        except Missing as error:
            if isinstance(error, NotAnObject):
                raise Rejected(CHUNKS, str(error)) from None
            if self.site.store.can_list:
                raise Unreachable(f"{self.site.folder} was listed and is gone; validate it again") from None
            return
        self.is_stored, halted = True, self._feed(data)
        yield PASSED
        if halted:
            halted.apply()
            raise Blocked(VALUES_AFTER_FAULT)

    def _feed(self, data: bytes) -> Values | None:
        layout = self.layout
        for origin, values in decode(layout, data, tuple(map(int.__mul__, self.index, layout.chunk_shape))):
            room = [max(length - start, 0) for length, start in zip(layout.shape, origin, strict=True)]
            for check in self.checks if all(room) else ():
                check.take(Block(origin, values[tuple(map(slice, room))] if room else values), self.site)
                if check.halted_at:
                    return check
        return None
