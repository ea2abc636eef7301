"""Gets a second opinion on each whole object, for reads on which a verdict is about to rest."""

from collections.abc import Iterator

from reference.limits import Limit
from reference.storage import Child, Missing, Store, Unreachable, identity_of


class CarefulStore:
    """A proxy may cut a body and restate its length, or say 404 by mistake. A request for the size tells."""

    def __init__(self, plain: Store) -> None:
        self.plain = plain
        self.location, self.can_list, self.concurrency = plain.location, plain.can_list, plain.concurrency

    def read(self, key: str, limit: Limit) -> bytes:
        try:
            data = self.plain.read(key, limit)
        except Missing:
            self.plain.size(key)
            raise unsteady(key) from None
        try:
            if self.plain.size(key) == len(data):
                return data
        except Missing:
            pass
        raise unsteady(key)

    def size(self, key: str) -> int:
        return self.plain.size(key)

    def read_range(self, key: str, start: int, length: int) -> bytes:
        return self.plain.read_range(key, start, length)

    def identity(self, key: str, ask: bool = True) -> str | None:
        return identity_of(self.plain, key, ask)

    def children(self, folder: str) -> list[Child]:
        return self.plain.children(folder)

    def keys(self, folder: str) -> Iterator[str]:
        return self.plain.keys(folder)


def unsteady(what: object) -> Unreachable:
    return Unreachable(
        f"the server answered in two ways for {what}. If the data is being written, wait. "
        "Otherwise check the server and any cache before it, then try again."
    )
