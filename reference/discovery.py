"""Collects what a package's modules declare, so that nothing is listed twice."""

import importlib
import pkgutil
from collections.abc import Iterator
from types import ModuleType
from typing import TypeVar

T = TypeVar("T")


def modules_of(name: str, private: bool = True) -> Iterator[ModuleType]:
    """Import and yield the module `name` and, if it is a package, all below it in name order."""
    module = importlib.import_module(name)
    yield module
    for child in pkgutil.iter_modules(getattr(module, "__path__", [])):
        if private or not child.name.startswith("_"):
            yield from modules_of(f"{name}.{child.name}", private)


def held_by(module: ModuleType, kind: type[T]) -> list[T]:
    """Return, once each, the instances of `kind` that the module holds alone or in a list."""
    found = {
        id(item): item
        for value in vars(module).values()
        for item in (value if isinstance(value, list) else [value])
        if isinstance(item, kind)
    }
    return list(found.values())


def declared_in(name: str, kind: type[T]) -> list[T]:
    """Return, once each, those that public modules in or below `name` hold."""
    modules = modules_of(name, private=False)
    return list({id(item): item for module in modules for item in held_by(module, kind)}.values())
