"""Runs an element-wise kernel over pieces that stay in the processor's cache, on every core."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from reference.cores import usable_cores

CHUNK = 1 << 15
"""Elements in a piece. Smaller ones make threads queue for the GIL, and larger ones leave the cache."""
_CHUNKS_PER_THREAD = 4


def map_chunks(
    kernel: Callable[..., None],
    inputs: Sequence[NDArray[Any]],
    dtypes: Sequence[DTypeLike],
    chunk: int = CHUNK,
) -> list[NDArray[Any]]:
    """Return one array for each dtype, in the shape to which the inputs broadcast.

    `kernel(*inputs, *outputs)` gets flat, non-empty pieces of equal length, and fills the outputs. It must
    not write to the inputs. A dtype such as `(np.uint8, 32)` adds a last axis. If several pieces raise, the
    exception of the first one is passed on.
    """
    shape = np.broadcast_shapes(*(array.shape for array in inputs))
    flat = [(each if each.shape == shape else np.broadcast_to(each, shape)).reshape(-1) for each in inputs]
    size = flat[0].size
    outputs = [np.empty(size, dtype) for dtype in dtypes]
    starts = range(0, size, chunk)

    def work(first: int, last: int) -> None:
        for start in starts[first:last]:
            kernel(*(array[start : start + chunk] for array in (*flat, *outputs)))

    threads = min(usable_cores(), len(starts) // _CHUNKS_PER_THREAD)
    if threads < 2:
        work(0, len(starts))
    else:
        # A pool that lasts only for the call is safe across a fork. The context carries `np.errstate`.
        with ThreadPoolExecutor(threads) as pool:
            shares = pairwise(len(starts) * index // threads for index in range(threads + 1))
            for future in [pool.submit(copy_context().run, partial(work, *share)) for share in shares]:
                future.result()
    return [output.reshape(shape + output.shape[1:]) for output in outputs]
