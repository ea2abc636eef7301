"""Read-only access to a dataset's objects, wherever they live.

Keys are relative to the dataset's root and use `/`. Stores are picklable and safe to share between threads.
"""

import errno
import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import BinaryIO, NamedTuple, Protocol

from reference.limits import Limit

_REMEMBERED_FOLDERS = 1024


class Missing(Exception):
    """No object has this key: a fact about the dataset."""


class NotAnObject(Missing):
    """The key names something that we will not open: a pipe, a folder, a link that loops or leads outside."""


class Unreachable(Exception):
    """The storage failed or refused access, which says nothing about the dataset."""


class Refused(Unreachable):
    """A server denied access."""


class Child(NamedTuple):
    name: str
    is_folder: bool


class Store(Protocol):
    @property
    def location(self) -> str:
        """The root, fit to be shown: it holds no credentials."""

    @property
    def can_list(self) -> bool:
        """False for plain HTTP."""

    @property
    def concurrency(self) -> int:
        """How many requests are worth having in flight; 1 where a request has no latency to hide."""

    def size(self, key: str) -> int: ...

    def read(self, key: str, limit: Limit) -> bytes:
        """Return a whole object in one request, or raise `OverLimit` before reading past the limit."""

    def read_range(self, key: str, start: int, length: int) -> bytes:
        """Return `length` bytes from `start`, or fewer if the object ends first."""

    def children(self, folder: str) -> list[Child]:
        """List one level, by name. The root is "", and a folder that does not exist is empty."""

    def keys(self, folder: str) -> Iterator[str]:
        """Yield the full key of every object at any depth below `folder`, without following links."""


def require_inside(key: str) -> None:
    if "\\" in key or "\0" in key or not {"", ".", ".."}.isdisjoint(key.split("/")):
        raise NotAnObject(f"{key!r} is not a key inside the dataset")


class LocalStore:
    """A folder. Links are followed only while they stay inside it."""

    can_list = True
    concurrency = 1

    def __init__(self, root: str | os.PathLike[str]) -> None:
        self.location = os.fspath(root)
        self._prefix = os.path.realpath(root).rstrip(os.sep) + os.sep
        self._plain: set[str] = set()
        """Recent folders with no link in any component. Resolving a deep path costs more than reading it."""

    def size(self, key: str) -> int:
        with self._open(key) as file:
            return os.fstat(file.fileno()).st_size

    def read(self, key: str, limit: Limit) -> bytes:
        with self._open(key) as file:
            limit.check(os.fstat(file.fileno()).st_size)
            return file.read()

    def read_range(self, key: str, start: int, length: int) -> bytes:
        with self._open(key) as file:
            length = min(length, os.fstat(file.fileno()).st_size - start)
            if length <= 0:
                return b""
            file.seek(start)
            return file.read(length)

    def children(self, folder: str) -> list[Child]:
        """A link is never listed as a folder, so no walk can loop."""
        try:
            with _translated(folder), os.scandir(self._resolve(folder) if folder else self._prefix) as found:
                return sorted(Child(entry.name, entry.is_dir(follow_symlinks=False)) for entry in found)
        except NotAnObject:
            raise
        except Missing:
            return []

    def keys(self, folder: str) -> Iterator[str]:
        pending = [folder]
        while pending:
            parent = pending.pop()
            for child in self.children(parent):
                key = f"{parent}/{child.name}" if parent else child.name
                if child.is_folder:
                    pending.append(key)
                else:
                    yield key

    def _resolve(self, key: str) -> str:
        require_inside(key)
        try:
            if self._has_no_link(key):
                return self._prefix + key
            path = os.path.realpath(self._prefix + key, strict=True)
        except UnicodeError:
            raise NotAnObject(f"{key!r} cannot be a file name") from None
        except FileNotFoundError:
            if os.path.lexists(self._prefix + key):
                raise NotAnObject(f"{key} is a link to nothing") from None
            raise
        if not (path + os.sep).startswith(self._prefix):
            raise NotAnObject(f"{key} is a link that leads outside the dataset")
        return path

    def _has_no_link(self, key: str) -> bool:
        if len(self._plain) > _REMEMBERED_FOLDERS:
            self._plain.clear()
        folders, path = [], key
        while path and (path == key or path not in self._plain):
            if stat.S_ISLNK(os.lstat(self._prefix + path).st_mode):
                return False
            folders.append(path := path.rpartition("/")[0])
        self._plain.update(folders)
        return True

    @contextmanager
    def _open(self, key: str) -> Iterator[BinaryIO]:
        with _translated(key):
            path = self._resolve(key)
            # Opening a named pipe would block until someone writes to it.
            if not stat.S_ISREG(os.stat(path).st_mode):  # noqa: PTH116 - making a Path costs as much as the read
                raise NotAnObject(f"{key} is not a regular file")
            with open(path, "rb") as file:  # noqa: PTH123
                yield file


@contextmanager
def _translated(key: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG):
            raise Missing(f"{key} does not exist") from None
        if error.errno == errno.ELOOP:
            raise NotAnObject(f"{key} is a loop of links") from None
        raise Unreachable(f"cannot read {key or 'the root'}: {error.strerror}") from None


@dataclass(frozen=True)
class MemoryStore:
    """Objects held in a mapping, as the reference writers return them."""

    objects: Mapping[str, bytes]
    location: str = "memory"
    can_list = True
    concurrency = 1

    def size(self, key: str) -> int:
        return len(self._get(key))

    def read(self, key: str, limit: Limit) -> bytes:
        limit.check(self.size(key))
        return self._get(key)

    def read_range(self, key: str, start: int, length: int) -> bytes:
        return self._get(key)[start : start + length]

    def children(self, folder: str) -> list[Child]:
        skip = len(folder) + 1 if folder else 0
        tails = (key[skip:].partition("/") for key in self.keys(folder))
        return sorted({Child(name, bool(slash)) for name, slash, _ in tails})

    def keys(self, folder: str) -> Iterator[str]:
        return (key for key in self.objects if not folder or key.startswith(folder + "/"))

    def _get(self, key: str) -> bytes:
        require_inside(key)
        if key not in self.objects:
            raise Missing(f"{key} does not exist")
        return self.objects[key]
