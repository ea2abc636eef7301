"""Turns what the user wrote after `--target` into a command to start."""

import os
import pkgutil
import shutil
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from conformance.errors import CannotRun
from conformance.targets import adapters
from conformance.targets.config import CONFIG_NAME, read_config
from conformance.text import suggestion

HOST = Path(__file__).with_name("host.py")


@dataclass(frozen=True)
class Target:
    label: str
    """As the user wrote it."""
    command: Sequence[str]
    folder: Path | None = None
    environment: Mapping[str, str] = field(default_factory=dict)
    timeout: float = 10
    """Seconds allowed for one request."""
    startup_timeout: float = 30
    required_profiles: Sequence[str] = ()
    parallel: bool = field(default=False, kw_only=True)
    """Two copies of it may run at once."""
    advice: str = "Check that its command runs, and that it answers the hello line."
    """What to do if it does not start."""


def builtin_names() -> list[str]:
    found = pkgutil.iter_modules(adapters.__path__)
    return [module.name.replace("_", "-") for module in found if not module.name.startswith("_")]


def resolve(label: str, python: str | None = None) -> Target:
    """A built-in name wins over a file of that name, which `./name` reaches."""
    if label in builtin_names():
        advice = (
            "Install its library (the extra `peers` has all but zagg), or pass --python with one that has it."
        )
        command = _hosted(python, "--builtin", label.replace("-", "_"))
        return Target(label, command, advice=advice, parallel=True)
    path = Path(label).absolute()
    if path.is_dir():
        path /= CONFIG_NAME
        if not path.exists():
            raise CannotRun(
                f"{label} has no {CONFIG_NAME}. Make one with `conformance init`, or name a .py file "
                "or an executable."
            )
    if not path.is_file():
        raise CannotRun(
            f"The target {label} is neither a file, a folder nor a built-in name "
            f"({', '.join(builtin_names())}).{suggestion(label, builtin_names())}"
        )
    if path.suffix.lower() == ".toml":
        return _configured(label, path, python)
    if path.suffix.lower() == ".py":
        return _script(label, path, python)
    if not os.access(path, os.X_OK):
        raise CannotRun(f"{label} is not executable. Use chmod +x, or give its command in a {CONFIG_NAME}.")
    return Target(label, [str(path)])


def _script(label: str, path: Path, python: str | None) -> Target:
    advice = "Fix the file, or pass --python with Python 3.9 or later that has what it imports."
    return Target(label, _hosted(python, str(path)), advice=advice)


def _configured(label: str, path: Path, python: str | None) -> Target:
    config = read_config(path)
    if "script" in config:
        target = _script(label, path.parent / config["script"], python)
    else:
        search = config.get("env", {}).get("PATH", os.environ.get("PATH", os.defpath))
        program = [_located(name, path.parent, search) for name in config["command"][:1]]
        target = Target(label, [*program, *config["command"][1:]])
    return replace(
        target,
        folder=path.parent,
        environment=config.get("env", {}),
        timeout=config.get("timeout", target.timeout),
        startup_timeout=config.get("startup_timeout", target.startup_timeout),
        required_profiles=config.get("require", ()),
        parallel=config.get("parallel", False),
    )


def _located(program: str, folder: Path, search: str) -> str:
    """Windows would look for a relative program in our folder, not in the one that it is started in."""
    parent, name = os.path.split(program)
    places = [parent] if parent else [*search.split(os.pathsep), "."]
    found = shutil.which(name, path=os.pathsep.join(str(folder / place) for place in places))
    return found or program


def _hosted(python: str | None, *arguments: str) -> list[str]:
    found = shutil.which(python) if python else sys.executable
    if found is None:
        raise CannotRun(f"--python {python} is not an executable. Name one such as .venv/bin/python.")
    # Not resolved: a virtual environment's python is a link, and its own place picks the environment.
    return [str(Path(found).absolute()), str(HOST), *arguments]
