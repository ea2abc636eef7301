"""The folder that holds one case's files."""

import tempfile
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from typing import Self

from conformance.runner.room import needing_room

_MOST_WAITING = 4


class Scratch:
    """While it is entered, a thread removes used folders, which takes as long as a target needs to answer."""

    def __init__(self) -> None:
        self._sweeper: ThreadPoolExecutor | None = None
        self._removals: deque[Future[None]] = deque()

    def __enter__(self) -> Self:
        self._sweeper = ThreadPoolExecutor(1)
        return self

    def __exit__(self, *_: object) -> None:
        sweeper, self._sweeper = self._sweeper, None
        if sweeper:
            sweeper.shutdown()

    @contextmanager
    def folder(self) -> Iterator[str]:
        while len(self._removals) > _MOST_WAITING:
            self._removals.popleft().result()
        with needing_room():
            folder = tempfile.TemporaryDirectory(prefix="conformance-", ignore_cleanup_errors=True)
        try:
            yield folder.name
        finally:
            if self._sweeper:
                self._removals.append(self._sweeper.submit(folder.cleanup))
            else:
                folder.cleanup()
