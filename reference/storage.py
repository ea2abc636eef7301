"""Read-only access to a dataset's objects, wherever they live.

A store has three answers: the bytes, `Missing` (surely absent) or `Unreachable` (could not tell). Only the
first two say anything about the dataset.

Keys are relative to the dataset's root and use `/`. Stores are picklable and safe to share between threads.
"""

import errno
import os
import re
import stat
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import accumulate
from typing import BinaryIO, NamedTuple, Protocol

from reference.limits import Limit

ABSENT_NAME = "conformance-expects-404.json"
"""No dataset has it, so asking for it shows how a server answers for a missing object."""
_REMEMBERED_FOLDERS = 1024
_FINE_TICK_NS, _COARSE_TICK_NS = 20_000_000, 2_000_000_000
"""The longest steps of file times that have fractions of a second, and of those that have none."""
_NOT_IN_KEYS = re.compile(r"[\x00-\x1f\x7f\ud800-\udfff]")


class Missing(Exception):
    """No object has this key: a fact about the dataset."""


class NotAnObject(Missing):
    """The key names something that we will not open: a pipe, a folder, a link that loops or leads nowhere."""


class Unreachable(Exception):
    """The storage failed or refused access, which says nothing about the dataset."""


class Refused(Unreachable):
    """A server denied access, or sent something else. Some servers answer so for an absent key too."""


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
        """Yield the full key of every object at any depth below `folder`."""


def identity_of(store: Store, key: str, ask: bool = True) -> str | None:
    """Text that changes whenever the object does, or None if the store has none. It may raise `Missing`.

    Without `ask` it makes no request, and goes by what the server has already sent.
    """
    return store.identity(key, ask) if hasattr(store, "identity") else None


def require_inside(key: str) -> None:
    if "\\" in key or "\0" in key or not {"", ".", ".."}.isdisjoint(key.split("/")):
        raise NotAnObject(f"{key!r} is not a key inside the dataset")


def require_object_key(key: str) -> None:
    require_inside(key)
    if _NOT_IN_KEYS.search(key):
        raise NotAnObject(f"{key!r} cannot be the name of an object")


def key_of(name: str) -> str:
    """A file name as a key. Names are UTF-8 on the disk, whatever this process's locale says."""
    return name if name.isascii() else os.fsencode(name).decode(errors="surrogateescape")


def _name_of(key: str) -> str:
    return key if key.isascii() else os.fsdecode(key.encode(errors="surrogateescape"))


class LocalStore:
    """A folder. A link that leads out of it is followed only with `follow_links`."""

    can_list = True
    concurrency = 1

    def __init__(self, root: str | os.PathLike[str], follow_links: bool = False) -> None:
        self.location = os.fspath(root)
        self._follow_links = follow_links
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

    def identity(self, key: str, ask: bool = True) -> str | None:
        require_inside(key)
        found = None
        # Most of a cached validation is spent here, and a plain file needs only one system call.
        if key.isascii() and key.rpartition("/")[0] in self._plain:
            with suppress(OSError):
                found = os.lstat(self._prefix + key)
        if found is None or stat.S_ISLNK(found.st_mode):
            with _translated(key):
                found = os.stat(self._resolve(key))  # noqa: PTH116
        changed = found.st_ctime_ns
        # A second write within one tick of the file system's clock would leave the times as they are.
        if time.time_ns() - changed < (_FINE_TICK_NS if changed % 1_000_000_000 else _COARSE_TICK_NS):
            return None
        return f"{found.st_size} {found.st_ino} {found.st_mtime_ns} {changed}"

    def children(self, folder: str) -> list[Child]:
        try:
            with _translated(folder), os.scandir(self._resolve(folder) if folder else self._prefix) as found:
                return sorted(Child(key_of(entry.name), self._is_folder(folder, entry)) for entry in found)
        except NotAnObject:
            raise
        except Missing:
            return []

    def keys(self, folder: str) -> Iterator[str]:
        pending = [folder]
        while pending:
            parent = pending.pop()
            for name, is_folder in self._plain_children(parent) or self.children(parent):
                key = f"{parent}/{name}" if parent else name
                if is_folder:
                    pending.append(key)
                else:
                    yield key

    def _plain_children(self, folder: str) -> list[tuple[str, bool]]:
        """A short cut for a walk. It gives nothing where a link, an odd name or a failure needs more care."""
        if not (folder and folder.isascii()) or "\\" in folder:
            return []
        if folder not in self._plain or len(self._plain) > _REMEMBERED_FOLDERS:
            require_inside(folder)
            if not self._has_no_link(folder):
                return []
            self._plain.add(folder)
        children = []
        try:
            with os.scandir(self._prefix + folder) as found:
                for entry in found:
                    if entry.is_symlink() or not entry.name.isascii():
                        return []
                    children.append((entry.name, entry.is_dir()))
        except OSError:
            return []
        self._plain.update(f"{folder}/{name}" for name, is_folder in children if is_folder)
        return sorted(children)

    def _is_folder(self, parent: str, entry: os.DirEntry[str]) -> bool:
        """A link is one only if it leads out, and not back to where the walk has been, which would loop."""
        if not entry.is_symlink():
            return entry.is_dir()
        if not os.path.isdir(entry.path):  # noqa: PTH112 - Path.is_dir raises where access is denied
            return False
        target = os.path.realpath(entry.path).rstrip(os.sep) + os.sep
        above = accumulate(_name_of(parent).split("/"), os.path.join, initial=self._prefix)
        return not target.startswith(self._prefix) and not any(
            (os.path.realpath(path) + os.sep).startswith(target) for path in above
        )

    def _resolve(self, key: str) -> str:
        require_inside(key)
        try:
            name = _name_of(key)
        except UnicodeError:
            raise NotAnObject(f"{key!r} cannot be a file name") from None
        if self._has_no_link(name):
            return self._prefix + name
        path = os.path.realpath(self._prefix + name)
        if not (self._follow_links or (path + os.sep).startswith(self._prefix)):
            raise Unreachable(
                f"{key} is behind a link that leads outside the dataset, as in a Hugging Face or DVC cache. "
                "If you trust its links, pass --follow-links."
            )
        try:
            os.stat(self._prefix + name)  # noqa: PTH116 - realpath stops in silence at a loop
        except FileNotFoundError:
            if os.path.lexists(self._prefix + name):
                raise NotAnObject(f"{key} is a link to nothing") from None
            raise
        return path

    def _has_no_link(self, key: str) -> bool:
        if len(self._plain) > _REMEMBERED_FOLDERS:
            self._plain.clear()
        folders, path = [], key
        while path and (path == key or path not in self._plain):
            # What is absent may be absent from a folder that a link leads to.
            if os.path.islink(self._prefix + path):  # noqa: PTH114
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
