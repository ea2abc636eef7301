"""How long jobs tell a terminal how far they are."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from conformance.text import printable

_FORCING = ("FORCE_COLOR", "TTY_COMPATIBLE")
"""With these, rich takes a pipe for a terminal."""


class Progress(Protocol):
    def begin(self, label: str, total: int | None, size: int | None = None) -> None:
        """Start a stage of `total` things and `size` bytes, in place of the last one."""

    def advance(self, count: int, size: int = 0) -> None: ...


class Silent:
    def begin(self, label: str, total: int | None, size: int | None = None) -> None:
        pass

    def advance(self, count: int, size: int = 0) -> None:
        pass


class _Bar:
    def __init__(self) -> None:
        from rich import progress
        from rich.console import Console

        console = Console(stderr=True)
        self.display = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TextColumn("{task.fields[done]}", markup=False),
            progress.TimeRemainingColumn(),
            console=console,
            transient=True,
            disable=not console.is_terminal,
        )
        self._task = self.display.add_task("starting", total=None, done="")
        self._count = self._bytes = 0
        self._total: int | None = None
        self._size: int | None = None

    def begin(self, label: str, total: int | None, size: int | None = None) -> None:
        self.display.remove_task(self._task)
        self._count = self._bytes = 0
        self._total, self._size = total, size
        # Units differ in size, so bytes tell the time left better.
        self._task = self.display.add_task(printable(label[:40]), total=size or total, done="")

    def advance(self, count: int, size: int = 0) -> None:
        from rich.filesize import decimal

        self._count += count
        self._bytes += size
        done = f"{self._count:,}" + (f"/{self._total:,}" if self._total else "")
        if self._bytes:
            done += f"  {decimal(self._bytes)}" + (f"/{decimal(self._size)}" if self._size else "")
        self.display.update(self._task, completed=self._bytes if self._size else self._count, done=done)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on standard error, if that is a terminal."""
    if not (sys.stderr.isatty() or any(name in os.environ for name in _FORCING)):
        yield Silent()
        return
    bar = _Bar()
    with bar.display:
        yield bar
