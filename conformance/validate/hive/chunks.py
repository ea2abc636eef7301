"""Reads the stored chunks of an array once, and feeds them to every check of its values."""

import re
from collections.abc import Iterator, Sequence
from itertools import product
from math import prod
from typing import Protocol

from conformance.validate.hive.codecs import Block, decode
from conformance.validate.hive.contents import Contents
from conformance.validate.hive.layout import Index, Layout
from conformance.validate.hive.site import Site
from reference.mortie.limits import CHUNK_BYTES, LEAF_OBJECTS
from reference.mortie.requirements.leaf_data import CHUNKS
from reference.requirement import Rejected
from reference.storage import Missing, NotAnObject

_BLOCKED = "The values of an array"
_ANY_CHUNK_KEY = re.compile(r"(c[./])?[0-9]+([./][0-9]+)*")


class ArrayCheck(Protocol):
    def start(self) -> None:
        """Check what the metadata alone shows; raise `Rejected` if the values cannot be judged."""

    def take(self, block: Block) -> None:
        """Blocks come in order of stored object, clipped to the array."""

    def finish(self) -> bool:
        """Record any fault and return False, after which later checks keep quiet."""


def read_array(
    site: Site, layout: Layout, contents: Contents, checks: Sequence[ArrayCheck], shallow: bool
) -> None:
    with site.guard(_BLOCKED):
        for check in checks:
            check.start()
        if shallow:
            return
        sound = True
        for index in _stored_indices(layout, contents):
            sound &= _read_chunk(site.at(layout.key_of(index)), layout, index, checks if sound else ())
        for check in checks if sound else ():
            if not check.finish() and check is not checks[-1]:
                site.findings.skip("Further checks of an array whose values are at fault")
                return


def _stored_indices(layout: Layout, contents: Contents) -> Iterator[Index]:
    grid = layout.grid
    if contents.keys is None:
        LEAF_OBJECTS.check(prod(grid))
        return product(*map(range, grid)) if prod(grid) else iter(())
    indices, foreign = [], None
    for key in contents.keys:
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
    return iter(sorted(indices))


def _read_chunk(site: Site, layout: Layout, index: Index, checks: Sequence[ArrayCheck]) -> bool:
    with site.guard(_BLOCKED):
        try:
            data = site.store.read(site.folder, CHUNK_BYTES)
        except Missing as error:
            if site.store.can_list or isinstance(error, NotAnObject):
                raise Rejected(CHUNKS, str(error)) from None
            return True
        site.check(CHUNKS)
        for origin, values in decode(layout, data, tuple(map(int.__mul__, index, layout.chunk_shape))):
            room = [max(length - start, 0) for length, start in zip(layout.shape, origin, strict=True)]
            if all(room):
                block = Block(origin, values[tuple(map(slice, room))] if room else values)
                for check in checks:
                    check.take(block)
        return True
    return False
