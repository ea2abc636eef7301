"""Ends a target and all that it started.

As a program, `reaper.py PID` does so when its input closes, which happens however the runner dies.
"""

import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import psutil


def family_of(leader: int) -> "list[psutil.Process]":
    # Imported late, since the program is started with every target and is seldom needed.
    import psutil

    with suppress(psutil.Error):
        head = psutil.Process(leader)
        return [head, *head.children(recursive=True)]
    return []


def kill(leader: int, family: "Sequence[psutil.Process]") -> None:
    """The leader's group holds orphans; the family holds children that left the group."""
    import psutil

    if hasattr(os, "killpg"):
        with suppress(OSError):
            os.killpg(leader, signal.SIGKILL)
    for member in family:
        with suppress(psutil.Error):
            member.kill()


if __name__ == "__main__":
    sys.stdin.buffer.read()
    kill(int(sys.argv[1]), family_of(int(sys.argv[1])))
