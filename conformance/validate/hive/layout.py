"""An array's metadata, as the zarr library judges it, and the keys of its chunks."""

import json
import re
import threading
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import prod
from typing import Any

import numpy as np
import zarr
from zarr.core.buffer import default_buffer_prototype
from zarr.storage import MemoryStore

from reference.mortie.hive.documents import Document, is_integer
from reference.mortie.hive.extensions import plain_array
from reference.mortie.hive.stamps import METADATA_NAME
from reference.mortie.requirements.leaf_data import ZARR_METADATA
from reference.requirement import Rejected

Index = tuple[int, ...]

_RAGGED_TYPES = ("variable_length_bytes", "string")
_quiet = threading.Lock()


@dataclass(frozen=True)
class Layout:
    document: Document
    """Without attributes, so that arrays of one form share a layout."""
    shape: Index
    chunk_shape: Index
    """Of a stored object, which is a shard if the array is sharded."""
    dtype: np.dtype[Any]
    """Little-endian. The cells of a ragged array are objects, each of them bytes."""
    fill: Any
    dimensions: Sequence[str | None]
    prefix: tuple[str, ...]
    separator: str

    @property
    def is_ragged(self) -> bool:
        return self.dtype.kind == "O"

    @cached_property
    def size(self) -> int:
        return prod(self.shape)

    @cached_property
    def grid(self) -> Index:
        return tuple(-(-length // chunk) for length, chunk in zip(self.shape, self.chunk_shape, strict=True))

    def key_of(self, index: Index) -> str:
        return self.separator.join([*self.prefix, *map(str, index)]) or "0"

    def index_of(self, key: str) -> Index | None:
        """Return the indices in a key, which are too few if it is the folder of some chunks."""
        if key == self.key_of(()):
            return () if self.prefix or not self.shape else (0,)
        return (
            tuple(map(int, key.split(self.separator)[len(self.prefix) :]))
            if self._keys.fullmatch(key)
            else None
        )

    @cached_property
    def _keys(self) -> re.Pattern[str]:
        number, separator = "(0|[1-9][0-9]{0,19})", re.escape(self.separator)
        return re.compile(f"{'c' if self.prefix else number}({separator}{number})*")


def layout_of(metadata: Document) -> Layout:
    if not isinstance(metadata.get("attributes", {}), dict | None):
        raise Rejected(ZARR_METADATA, "attributes is not an object")
    return _layout(json.dumps({key: value for key, value in metadata.items() if key != "attributes"}))


@lru_cache(maxsize=128)
def _layout(text: str) -> Layout:
    document = plain_array(json.loads(text))
    grid, encoding = named(document["chunk_grid"]), named(document["chunk_key_encoding"])
    shape, chunk_shape = document["shape"], grid[1].get("chunk_shape")
    if not (is_shape(shape, least=0) and is_shape(chunk_shape, least=int(0 not in shape))):
        raise Rejected(
            ZARR_METADATA, "a shape is not a list of positive integers", actual=[shape, chunk_shape]
        )
    grid[1]["chunk_shape"] = [max(length, 1) for length in grid[1]["chunk_shape"]]
    try:
        array = open_with_zarr({METADATA_NAME: json.dumps(document).encode()})
    except MemoryError:
        raise
    except Exception as error:  # zarr refuses metadata with exceptions of many types
        raise Rejected(
            ZARR_METADATA, f"zarr cannot open the array: {type(error).__name__}: {error}"
        ) from None
    if not isinstance(document.get("dimension_names"), list | None):
        raise Rejected(ZARR_METADATA, "dimension_names is not a list", actual=document["dimension_names"])
    is_ragged, fill = document["data_type"] in _RAGGED_TYPES, array.fill_value
    return Layout(
        document,
        tuple(shape),
        tuple(grid[1]["chunk_shape"]),
        np.dtype(object) if is_ragged else array.dtype.newbyteorder("<"),
        fill.encode(errors="replace") if is_ragged and isinstance(fill, str) else fill,
        document.get("dimension_names") or [None] * len(shape),
        ("c",) if encoding[0] == "default" else (),
        encoding[1].get("separator", "/" if encoding[0] == "default" else "."),
    )


def is_shape(value: object, least: int = 1) -> bool:
    return isinstance(value, list) and all(
        is_integer(length) and least <= length < 1 << 63 for length in value
    )


def named(extension: Any) -> tuple[str, Document]:
    """Return the name and configuration of a codec, grid or key encoding."""
    return extension["name"], extension["configuration"]


def open_with_zarr(objects: dict[str, bytes]) -> Any:
    buffer = default_buffer_prototype().buffer
    store = MemoryStore({key: buffer.from_bytes(data) for key, data in objects.items()}, read_only=True)
    # zarr warns of every codec and type outside its core, which is no news about the data.
    with _quiet, warnings.catch_warnings(action="ignore"):
        return zarr.open_array(store, mode="r", zarr_format=3)
