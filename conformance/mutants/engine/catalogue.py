"""Collects the variants. One that names something which is gone is left out, and the others stay."""

import ast
import importlib
import pkgutil
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.machinery import SourceFileLoader
from importlib.util import find_spec
from typing import Any

from conformance import mutants
from conformance.mutants.engine.variant import Variant

PARTS = [
    module.name
    for module in pkgutil.walk_packages(mutants.__path__, f"{mutants.__name__}.")
    if not module.ispkg and not module.name.startswith(f"{__package__}.")
]


@dataclass
class Catalogue:
    variants: dict[str, Variant] = field(default_factory=dict)
    stale: list[str] = field(default_factory=list)
    """Where a declaration could not be evaluated, and why."""

    def read(self, part: str) -> None:
        try:
            names = vars(importlib.import_module(part))
        except Exception:
            names = self._salvaged(part)
        for value in names.values():
            for each in value if isinstance(value, list) else [value]:
                if isinstance(each, Variant) and self.variants.setdefault(each.name, each) is not each:
                    raise ValueError(f"two variants are named {each.name}")

    def _salvaged(self, part: str) -> dict[str, Any]:
        """Run a module that does not import piece by piece, and keep what works."""
        loader = getattr(find_spec(part), "loader", None)
        assert isinstance(loader, SourceFileLoader)
        names: dict[str, Any] = {"__name__": part}
        for piece in _pieces(ast.parse(loader.get_source(part) or "")):
            try:
                exec(compile(ast.fix_missing_locations(ast.Module([piece], [])), loader.path, "exec"), names)
            except Exception as error:
                self.stale.append(f"{part}, line {piece.lineno}: {error}")
        return names


def _pieces(module: ast.Module) -> Iterator[ast.stmt]:
    """The statements, with one for each imported name and for each item of a list."""
    for statement in module.body:
        match statement:
            case ast.ImportFrom(module=source, names=aliases, level=level):
                for alias in aliases:
                    yield ast.copy_location(ast.ImportFrom(source, [alias], level), alias)
            case ast.Assign(targets=[ast.Name() as target], value=ast.List(elts=items)):
                yield ast.copy_location(ast.Assign([target], ast.List([], ast.Load())), statement)
                for item in items:
                    addition = ast.AugAssign(target, ast.Add(), ast.List([item], ast.Load()))
                    yield ast.copy_location(addition, item)
            case _:
                yield statement


@cache
def catalogue() -> Catalogue:
    found = Catalogue()
    for part in PARTS:
        found.read(part)
    return found


def variants() -> Mapping[str, Variant]:
    return catalogue().variants
