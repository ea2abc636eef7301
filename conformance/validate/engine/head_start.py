"""Starts the process that validates before the command line is parsed, so that both load at once."""

import atexit
import gc
import importlib
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from conformance.validate.engine.child import Child

_waiting: list[Child] = []


def begin(arguments: Sequence[str]) -> None:
    """If this fails, `driver` will try again, and say why."""
    with suppress(OSError):
        _waiting.append(Child(__name__, arguments=arguments))
        atexit.register(_end_unused)


def driver() -> Child:
    return _waiting.pop() if _waiting else Child("conformance.validate.engine.driver")


def _end_unused() -> None:
    while _waiting:
        _waiting.pop().end()


def serve() -> None:
    """Load the rules that the arguments seem to call for. A wrong guess costs only time."""
    # Imports make no garbage.
    gc.disable()
    from conformance.validate.engine import driver
    from conformance.validate.engine.kind import kinds

    with suppress(Exception):
        for kind in kinds():
            if kind.rules and any(_suggests(each, kind.marker, kind.suffixes) for each in sys.argv[1:]):
                importlib.import_module(kind.rules)
    gc.freeze()
    gc.enable()
    driver.serve()


def _suggests(argument: str, marker: str, suffixes: tuple[str, ...]) -> bool:
    if not marker:
        return argument.endswith(suffixes)
    return Path(argument).name == marker or Path(argument, marker).exists()
