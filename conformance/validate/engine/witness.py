"""Notes all that a unit learns from a store, and later tells whether the store would still say the same."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple, TypeVar

from reference.address import is_url
from reference.limits import Limit
from reference.storage import Child, Missing, NotAnObject, Store, Unreachable, identity_of

T = TypeVar("T")

_ABSENT = "absent"


class Evidence(NamedTuple):
    objects: list[str]
    """The keys that were read, or found to be absent."""
    folders: list[str]
    """Those whose keys were listed."""
    digest: str
    """Of the identity of each object and the listing of each folder."""

    def holds(self, store: Store, listed: dict[str, str]) -> bool:
        """`listed` has the identities that this run's listings have shown. Each is used up."""
        try:
            states = [listed.pop(key, None) or _state(store, key) for key in self.objects]
            return self.digest == _digest(states + [_listing(store.keys(each)) for each in self.folders])
        except (Missing, Unreachable):
            # The unit itself will meet this, and say what it means.
            return False


class Witness:
    """A store that passes every call on."""

    def __init__(self, plain: Store) -> None:
        self.plain = plain
        self.location, self.can_list, self.concurrency = plain.location, plain.can_list, plain.concurrency
        self.listed: dict[str, str] = {}
        """The identities of listed objects, which cost least while they are being listed."""
        self._is_remote = is_url(plain.location)
        self._states: dict[str, str | None] = {}
        self._listings: dict[str, str | None] = {}

    def evidence(self) -> Evidence | None:
        """None if an object has no identity, or changed while it was read."""
        states = [*self._states.values(), *self._listings.values()]
        if None in states or any(
            state != _ABSENT and state != _state(self.plain, key) for key, state in self._states.items()
        ):
            return None
        return Evidence(list(self._states), list(self._listings), _digest(states))

    def size(self, key: str) -> int:
        return self._watch(key, lambda: self.plain.size(key))

    def read(self, key: str, limit: Limit) -> bytes:
        return self._watch(key, lambda: self.plain.read(key, limit))

    def read_range(self, key: str, start: int, length: int) -> bytes:
        return self._watch(key, lambda: self.plain.read_range(key, start, length))

    def children(self, folder: str) -> list[Child]:
        self._listings[f"{folder}/"] = None
        return self.plain.children(folder)

    def keys(self, folder: str) -> Iterator[str]:
        # A listing that is left before its end vouches for nothing.
        self._listings[folder], keys = None, []
        for key in self.plain.keys(folder):
            keys.append(key)
            with suppress(Missing, Unreachable):
                if state := identity_of(self.plain, key, ask=False):
                    self.listed[key] = state
            yield key
        self._listings[folder] = _listing(keys)

    def _watch(self, key: str, call: Callable[[], T]) -> T:
        """A file's identity is taken before it is read. A server sends the identity with the bytes."""
        if not self._is_remote:
            self._note(key, _state(self.plain, key))
        try:
            result = call()
        except Exception as error:
            self._note(key, _ABSENT if type(error) is Missing else None)
            raise
        if self._is_remote:
            self._note(key, identity_of(self.plain, key, ask=False))
        return result

    def _note(self, key: str, state: str | None) -> None:
        if self._states.setdefault(key, state) != state:
            self._states[key] = None


def _state(store: Store, key: str) -> str | None:
    try:
        return identity_of(store, key)
    except NotAnObject:
        return None
    except Missing:
        return _ABSENT


def _listing(keys: Iterable[str]) -> str:
    return _digest(sorted(keys))


def _digest(texts: Iterable[str | None]) -> str:
    return hashlib.blake2b(ascii(list(texts)).encode(), digest_size=16).hexdigest()
