"""The size of every object in a store that can list."""

from collections.abc import Iterator

from reference.storage import Missing, Store


def sizes(store: Store, folder: str) -> Iterator[tuple[str, int]]:
    """A bucket's listing states the sizes, which spares a request for each."""
    if listed := getattr(store, "sizes", None):
        yield from listed(folder)
        return
    for key in store.keys(folder):
        try:
            yield key, store.size(key)
        except Missing:
            yield key, 0
