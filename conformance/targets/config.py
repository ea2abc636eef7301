"""Reads a target's `conformance.toml`."""

import math
import os
import shlex
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from conformance.errors import CannotRun
from conformance.suite.engine.profiles import PROFILES
from conformance.text import suggestion

CONFIG_NAME = "conformance.toml"
CONFIG_VERSION = 1
SCHEMA = Path(__file__).with_name("config.schema.json")


def read_config(path: Path) -> dict[str, Any]:
    """Return the checked keys, with `command` as a list."""
    with _reading(path) as config:
        _check(config)
        if isinstance(config.get("command"), str):
            config["command"] = split_command(config["command"], os.name == "nt")
        return config


def read_ignored(path: Path) -> list[str]:
    """The patterns for `validate`. The file need not describe a target."""
    with _reading(path) as config:
        return list(config.get("validate", {}).get("ignore", ()))


@contextmanager
def _reading(path: Path) -> Iterator[dict[str, Any]]:
    from conformance.schemas import require_valid, require_version

    try:
        config = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        require_version(config, "version", CONFIG_VERSION)
        if "ignore" in config:
            raise ValueError("ignore belongs below a line [validate]")
        require_valid(config, SCHEMA)
        yield config
    except UnicodeDecodeError:
        raise CannotRun(f"{path} is not UTF-8. Save it as UTF-8.") from None
    except (OSError, ValueError, RecursionError) as error:
        raise CannotRun(f"Cannot use {path}: {error}. docs/targets.md lists its keys.") from None


def split_command(line: str, on_windows: bool) -> list[str]:
    """Split as a shell does, except that on Windows a backslash is part of a path."""
    words = shlex.shlex(line, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", "" if on_windows else "\\"
    return list(words)


def _check(config: dict[str, Any]) -> None:
    if ("command" in config) == ("script" in config):
        raise ValueError('it needs either command = ["program", "argument"] or script = "adapter.py"')
    if any(isinstance(value, float) and math.isnan(value) for value in config.values()):
        raise ValueError("a time-out must be a number of seconds")
    known = [profile.name for profile in PROFILES]
    for name in config.get("require", ()):
        if name not in known:
            hint = suggestion(name, known) or f" Choose from {', '.join(known)}"
            raise ValueError(f"require names {name!r}, which is no profile.{hint}")
