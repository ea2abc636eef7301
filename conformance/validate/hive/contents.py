"""The keys inside a zarr, where the store can list them."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import islice

from reference.mortie.limits import LEAF_OBJECTS
from reference.storage import Store


@dataclass(frozen=True)
class Contents:
    keys: tuple[str, ...] | None
    """Sorted, and None on a server that cannot list."""

    @classmethod
    def of(cls, store: Store, folder: str, seen: tuple[str, ...] | None) -> "Contents":
        if seen is None and store.can_list:
            listed = islice(store.keys(folder), LEAF_OBJECTS.value + 1)
            seen = tuple(sorted(key[len(folder) + 1 :] for key in listed))
        LEAF_OBJECTS.check(len(seen or ()))
        return cls(seen)

    def under(self, folder: str) -> "Contents":
        if self.keys is None or not folder:
            return self
        # "0" is the character after "/".
        start, stop = bisect_left(self.keys, f"{folder}/"), bisect_left(self.keys, f"{folder}0")
        return Contents(tuple(key[len(folder) + 1 :] for key in self.keys[start:stop]))
