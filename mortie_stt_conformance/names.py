"""Decides whose `conformance`, `reference` and `vectors` a process imports: the kit's or a user's project's.

As a program, `names.py MODULE [ARGUMENT]...` runs one of the kit's modules. A target's interpreter (3.9 or
later) loads this file too, so it uses only the standard library.
"""

from __future__ import annotations

import runpy
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

_HERE = Path(__file__).resolve().parent
_SHARED_NAMES = ("conformance", "reference", "vectors")


class _KitFirst:
    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        return PathFinder.find_spec(name, [str(_HERE.parent)]) if name in _SHARED_NAMES else None


class _ProjectFirst:
    """Left alone, Python prefers the kit to an editable install, and to a folder without `__init__.py`."""

    @staticmethod
    def find_spec(name: str, path: Sequence[str] | None = None, target: object = None) -> ModuleSpec | None:
        if name not in _SHARED_NAMES:
            return None
        usual = PathFinder.find_spec(name)
        if usual is None or not any(_holds_kit(Path(each).parent) for each in _folders(usual)):
            return None
        own = _without_kit(name)
        if own is None or own.origin:
            return own
        # A bare folder may hold only data or an adapter, so the kit's modules stay importable behind it.
        usual.submodule_search_locations = list(dict.fromkeys(_folders(own) + _folders(usual)))
        return usual


def _folders(spec: ModuleSpec) -> list[str]:
    return list(spec.submodule_search_locations or ())


def _holds_kit(folder: Path) -> bool:
    return (folder / _HERE.name / "names.py").is_file()


def _without_kit(name: str) -> ModuleSpec | None:
    if spec := PathFinder.find_spec(name, [entry for entry in sys.path if not _holds_kit(Path(entry))]):
        return spec
    # Some editable installs add a finder of their own.
    finders: list[object] = list(sys.meta_path)
    later = sys.meta_path[finders.index(PathFinder) + 1 :]
    return next(filter(None, (finder.find_spec(name, None) for finder in later)), None)


def claim() -> None:
    """For the kit's own processes: the names mean this copy of the kit, whatever is on the path."""
    sys.meta_path.insert(0, _KitFirst)


def give_way() -> None:
    """For processes that run a user's code: a name means the kit only if nothing else has it."""
    if _ProjectFirst not in sys.meta_path:
        sys.meta_path.insert(0, _ProjectFirst)


def python_command(module: str, *arguments: str) -> list[str]:
    """Like `python -m module`, for a module of the kit."""
    return [sys.executable, "-P", str(_HERE / "names.py"), module, *arguments]


if __name__ == "__main__":
    claim()
    runpy.run_module(sys.argv.pop(1), run_name="__main__", alter_sys=True)
