"""Decodes a stored chunk in bounded memory. Filters and serializers outside zarr's core go to zarr.

zarr itself inflates without a bound, fills every unwritten chunk, and takes a millisecond to read anything.
"""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from math import prod
from typing import Any, NamedTuple

import numcodecs
import numpy as np
from numcodecs.errors import UnknownCodecError
from numpy.typing import NDArray

from conformance.validate.hive.compression import BYTE_CODECS, undo
from conformance.validate.hive.layout import Index, Layout, is_shape, named, open_with_zarr
from reference import units
from reference.limits import OverLimit
from reference.mortie.hive.documents import Document
from reference.mortie.hive.stamps import METADATA_NAME
from reference.mortie.limits import CHUNK_BYTES, DECODED_BYTES, RAGGED_CELLS
from reference.mortie.requirements.leaf_data import CHUNKS
from reference.requirement import Rejected, Unsupported

_ABSENT = np.uint64(2**64 - 1)
_FIXED_SIZE_CODECS = ("transpose", "bytes", *BYTE_CODECS)
_INDEX = np.dtype("<u8")

InnerChunk = tuple[list[int], int, int]
"""Its index in the shard, its offset and its length."""


class Block(NamedTuple):
    """Values that were stored. What no block holds is the fill value."""

    origin: Index
    values: NDArray[Any]


def decode(layout: Layout, data: bytes, origin: Index) -> Iterator[Block]:
    """Yield one block for a chunk, or one for each inner chunk that a shard holds."""
    with _decoding():
        yield from _Decoder(layout).blocks(
            layout.document["codecs"], data, origin, layout.chunk_shape, layout.dtype
        )


def shard_entries(layout: Layout, data: bytes) -> Iterator[InnerChunk]:
    """Yield nothing unless the stored bytes are a shard as they stand."""
    (name, options), *others = map(named, layout.document["codecs"])
    if name == "sharding_indexed" and not others:
        with _decoding():
            yield from _Decoder(layout).inner_chunks(options, data, layout.chunk_shape)


@contextmanager
def _decoding() -> Iterator[None]:
    try:
        yield
    except (OverLimit, Rejected):
        raise
    except UnknownCodecError as error:
        raise Unsupported(CHUNKS, f"{error}; install the package that has it") from None
    # The libraries, and a shard's inner codecs, which zarr does not check on opening, fail in all these ways.
    except (ValueError, TypeError, LookupError, AttributeError, RuntimeError, SystemError) as error:
        raise Rejected(CHUNKS, f"it cannot be decoded: {error}") from None


@dataclass
class _Decoder:
    layout: Layout
    spent: int = 0

    def blocks(
        self, codecs: Sequence[Any], data: bytes, origin: Index, shape: Index, dtype: np.dtype[Any]
    ) -> Iterator[Block]:
        name, options = named(codecs[-1])
        if name in BYTE_CODECS:
            is_fixed = all(named(codec)[0] in _FIXED_SIZE_CODECS for codec in codecs)
            data = undo(name, options, data, prod(shape) * dtype.itemsize if is_fixed else None)
            yield from self.blocks(codecs[:-1], data, origin, shape, dtype)
        elif named(codecs[0])[0] == "transpose":
            order = named(codecs[0])[1]["order"]
            inner = self.blocks(codecs[1:], data, _permuted(origin, order), _permuted(shape, order), dtype)
            back = np.argsort(order).tolist()
            yield from (Block(_permuted(at, back), values.transpose(back)) for at, values in inner)
        elif name == "sharding_indexed" and len(codecs) == 1:
            yield from self._shard(options, data, origin, shape, dtype)
        else:
            self.spent += len(data)
            DECODED_BYTES.check(self.spent)
            yield Block(origin, self._values(codecs, data, shape, dtype))

    def _values(self, codecs: Sequence[Any], data: bytes, shape: Index, dtype: np.dtype[Any]) -> NDArray[Any]:
        name, options = named(codecs[0])
        if len(codecs) == 1 and name == "bytes" and dtype.kind != "O":
            if len(data) != (size := prod(shape) * dtype.itemsize):
                raise Rejected(
                    CHUNKS, "it does not hold the bytes of a whole chunk", size, len(data), unit=units.BYTES
                )
            stored = dtype.newbyteorder(">") if options.get("endian") == "big" else dtype
            return np.frombuffer(data, stored).reshape(shape).astype(dtype, copy=False)
        if len(codecs) == 1 and name in ("vlen-bytes", "vlen-utf8") and dtype.kind == "O":
            return _ragged(data, prod(shape), name == "vlen-utf8").reshape(shape)
        if dtype.kind == "O":
            raise Unsupported(
                CHUNKS, f"a ragged array has the codecs {[named(codec)[0] for codec in codecs]}"
            )
        CHUNK_BYTES.check(prod(shape) * dtype.itemsize)
        grid = {"name": "regular", "configuration": {"chunk_shape": shape}}
        changes = {"shape": shape, "chunk_grid": grid, "codecs": codecs, "dimension_names": None}
        document = json.dumps(self.layout.document | changes).encode()
        array = open_with_zarr({METADATA_NAME: document, self.layout.key_of((0,) * len(shape)): data})
        return np.asarray(array[...], dtype)

    def _shard(
        self, options: Document, data: bytes, origin: Index, shape: Index, dtype: np.dtype[Any]
    ) -> Iterator[Block]:
        inner = options["chunk_shape"]
        for corner, offset, length in self.inner_chunks(options, data, shape):
            at = tuple(start + place * step for start, place, step in zip(origin, corner, inner, strict=True))
            yield from self.blocks(options["codecs"], data[offset : offset + length], at, tuple(inner), dtype)

    def inner_chunks(self, options: Document, data: bytes, shape: Index) -> Iterator[InnerChunk]:
        inner = options["chunk_shape"]
        if not is_shape(inner) or any(length % step for length, step in zip(shape, inner, strict=True)):
            raise Rejected(CHUNKS, "the inner chunks do not divide the shard", shape, inner, unit=units.CELLS)
        grid = tuple(length // step for length, step in zip(shape, inner, strict=True))
        codecs = options["index_codecs"]
        size = 16 * prod(grid) + 4 * sum(named(codec)[0] == "crc32c" for codec in codecs)
        if len(data) < size:
            raise Rejected(CHUNKS, "the shard is shorter than its index", size, len(data), unit=units.BYTES)
        stored = data[:size] if options.get("index_location") == "start" else data[-size:]
        ((_, index),) = self.blocks(codecs, stored, (0,) * (len(grid) + 1), (*grid, 2), _INDEX)
        entries = index.reshape(-1, 2)
        written = np.flatnonzero((entries != _ABSENT).any(axis=1))
        corners = np.stack(np.unravel_index(written, grid), axis=1).tolist() if grid else [[]] * len(written)
        for corner, (offset, length) in zip(corners, entries[written].tolist(), strict=True):
            if offset + length > len(data):
                raise Rejected(
                    CHUNKS,
                    f"the inner chunk {corner} ends past the shard",
                    len(data),
                    offset + length,
                    unit=units.BYTES,
                )
            yield corner, offset, length


def _permuted(values: Index, order: Sequence[int]) -> Index:
    return tuple(values[axis] for axis in order)


def _ragged(data: bytes, cells: int, is_text: bool) -> NDArray[np.object_]:
    stated = int.from_bytes(data[:4], "little")
    if stated != cells:
        raise Rejected(
            CHUNKS, "it states another number of cells than a chunk has", cells, stated, unit=units.CELLS
        )
    if len(data) < 4 + 4 * cells:
        raise Rejected(
            CHUNKS, "it is too short for the lengths of its cells", 4 + 4 * cells, len(data), unit=units.BYTES
        )
    RAGGED_CELLS.check(cells)
    if is_text:
        numcodecs.VLenUTF8().decode(data)
    values: NDArray[np.object_] = numcodecs.VLenBytes().decode(data)
    return values
