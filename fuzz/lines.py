"""Line coverage of a corpus, counted over function bodies alone: importing a module earns nothing."""

import inspect
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from conformance.fuzzing.harness import Harness
from reference.discovery import modules_of

Line = tuple[str, int]


def lines_in(harness: Harness) -> set[Line]:
    paths = {inspect.getfile(module) for name in harness.covers for module in modules_of(name)}
    return {line for path in paths for line in _bodies(compile(Path(path).read_bytes(), path, "exec"))}


def lines_reached(harness: Harness, inputs: Iterable[bytes]) -> set[Line]:
    wanted = lines_in(harness)
    paths = {path for path, _ in wanted}
    reached: set[Line] = set()

    def trace(frame: FrameType, event: str, argument: object) -> Any:
        if frame.f_code.co_filename not in paths:
            return None
        reached.add((frame.f_code.co_filename, frame.f_lineno))
        return trace

    sys.settrace(trace)
    try:
        for data in inputs:
            harness.check(data)
    finally:
        sys.settrace(None)
    return reached & wanted


def _bodies(code: CodeType) -> Iterator[Line]:
    if code.co_flags & inspect.CO_OPTIMIZED:
        numbers = {number for _, _, number in code.co_lines() if number} - {code.co_firstlineno}
        yield from ((code.co_filename, number) for number in numbers)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _bodies(constant)
