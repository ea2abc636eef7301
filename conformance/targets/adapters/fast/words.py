"""Words, strings, resolutions and ranks. A batch is one call on whole arrays."""

from typing import Any

import numpy as np

from reference.mortie import fast

from .._entries import batched, paired

word_from_nested = batched(fast.from_nested)
word_to_nested = batched(lambda words: paired(fast.to_nested(words)))
word_order = batched(fast.order_of)
word_base_cell = batched(fast.base_cell_of)
word_is_point = batched(fast.is_point)
word_is_valid = batched(fast.is_valid)
word_coarsen = batched(fast.coarsen)
word_contains = batched(fast.contains)
word_children = fast.children
word_to_decimal = batched(fast.to_decimal)
word_from_decimal = batched(fast.from_decimal)
word_to_legacy = batched(fast.to_legacy_i64)
word_from_legacy = batched(fast.from_legacy_i64)
cell_scale = batched(fast.cell_scale_km)
rank_to_xy = batched(lambda ranks, depths: paired(fast.rank_to_xy(ranks, depths)))
xy_to_rank = batched(fast.xy_to_rank)


def word_sort(words: list[int]) -> Any:
    return np.sort(fast.as_words(words))
