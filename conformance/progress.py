"""How long jobs tell a terminal how far they are."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from conformance.text import printable


class Progress(Protocol):
    def begin(self, label: str, total: int | None) -> None:
        """Start a stage, in place of the last one."""

    def advance(self, count: int) -> None: ...


class Silent:
    def begin(self, label: str, total: int | None) -> None:
        pass

    def advance(self, count: int) -> None:
        pass


class _Bar:
    def __init__(self) -> None:
        from rich import progress
        from rich.console import Console

        console = Console(stderr=True)
        self.display = progress.Progress(
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeRemainingColumn(),
            console=console,
            transient=True,
            disable=not console.is_terminal,
        )
        self._task = self.display.add_task("starting", total=None)

    def begin(self, label: str, total: int | None) -> None:
        self.display.remove_task(self._task)
        self._task = self.display.add_task(printable(label[:40]), total=total)

    def advance(self, count: int) -> None:
        self.display.advance(self._task, count)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on standard error, if that is a terminal."""
    bar = _Bar()
    with bar.display:
        yield bar
