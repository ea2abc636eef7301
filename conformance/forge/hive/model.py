"""What a store holds, apart from how it is written. The answers here never look at bytes."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass

from reference.mortie.hive.dggs import AUTHALIC
from reference.mortie.hive.ids import descendant, order_of_id
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.writer import words_of


@dataclass(frozen=True)
class Leaf:
    shard: str
    ranks: Sequence[int]
    """Of the occupied cells, ascending. There is at least one."""
    window: str | None = None
    _: KW_ONLY
    overview: bool = False
    committed: bool = True


@dataclass(frozen=True)
class Product:
    manifest: Manifest
    leaves: Sequence[Leaf]
    latitude: str = AUTHALIC

    def depth(self, leaf: Leaf) -> int:
        order = self.manifest.shard_order if leaf.overview else order_of_id(leaf.shard)
        return self.manifest.cell_order - order

    def sources(self, window: str | None) -> list[Leaf]:
        return [
            leaf for leaf in self.leaves if leaf.committed and not leaf.overview and leaf.window == window
        ]

    def shards(self, window: str | None) -> list[str]:
        return [leaf.shard for leaf in self.sources(window)]

    def cells(self, window: str | None) -> list[str]:
        return [
            descendant(leaf.shard, rank, self.depth(leaf))
            for leaf in self.sources(window)
            for rank in leaf.ranks
        ]

    def words(self, window: str | None) -> list[int]:
        """The morton coordinate, which has a word for every cell of a leaf, occupied or not."""
        depths = [(leaf.shard, self.depth(leaf)) for leaf in self.sources(window)]
        return [word for shard, depth in depths for word in words_of(shard, depth, range(4**depth))]


Model = Mapping[str | None, Product]
"""Products by name. A bare store has one, under None."""
