"""Changes the syntax tree of a module, so that a variant outlives reformatting and renamed locals."""

import ast
import builtins
import copy
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from conformance.mutants.engine.patterns import WHOLE, Gap, Match, Scope, bound_in, name_of, parse, rename

_ADDED = "_added"
"""Ends the name of a local that an edit brings, so that it hides none of the function's own."""


class Stale(Exception):
    """An edit no longer fits the source."""


@dataclass(frozen=True)
class Edit:
    """Replace `old`, which occurs once in a definition of a module, with `new`. The file is not touched.

    `place` names a function, class or constant: `"coarsen"`, `"Cell.corners"`, `"TAIL_BLOCK"`.

    `old` and `new` are an expression, statements, keyword arguments or entries of a dict. A local in `old`
    matches whatever the source calls it, and means the same in `new`. Each `...` in `old` matches any code,
    which the `...` in `new` repeat in order. `OLD` in `new` repeats all that was matched.

    `new` can use other locals once they are pointed out. Name the first parameters in `place`, as in
    `"coarsen(word, order)"`, or quote code that uses them in `where`, with `;` between quotations.
    `imports` is an import statement for names that the module lacks.
    """

    module: ModuleType | str
    place: str
    old: str
    new: str
    where: str = ""
    imports: str = ""

    @property
    def module_name(self) -> str:
        return self.module if isinstance(self.module, str) else self.module.__name__

    def apply(self, tree: ast.Module) -> None:
        tree.body += ast.parse(self.imports).body
        path, _, parameters = self.place.removesuffix(")").partition("(")
        definition = self._definition(tree, path)
        scope = Scope(_locals_of(definition), _globals_of(tree))
        given = _parameters(definition, parameters.replace(",", " ").split())
        clues = [_Pattern.of(statement) for statement in parse(self.where)]
        found = {
            (site, frozenset(whole.names.items())): (site, match, whole, new)
            for old, new in _readings(self.old, self.new)
            for site, match in old.search(definition, scope, given)
            for whole in _with_clues(clues, definition, scope, match)
        }
        if len(found) != 1:
            clue = f" beside `{self.where}`" if clues else ""
            raise self._stale(f"`{self.old}`{clue} occurs {len(found)} times, not once")
        [(site, match, whole, new)] = found.values()
        site.put(self._filled(new, scope, Match(whole.names, {**match.gaps, WHOLE: site.get()[0]})))

    def _definition(self, tree: ast.Module, path: str) -> ast.AST:
        node: ast.AST = tree
        for name in path.split("."):
            named = [each for each in getattr(node, "body", []) if name in _defined_by(each)]
            if not named:
                raise self._stale(f"{name} is not defined")
            node = named[-1]
        return node

    def _filled(self, new: "_Pattern", scope: Scope, match: Match) -> list[list[Any]]:
        """The replacement, with the source's names for its locals and the source's code in its gaps."""
        holders = [ast.Module(column, []) for column in new.columns]
        added = {name: name + _ADDED for holder in holders for name in bound_in(holder)}
        names = added | dict(match.names)
        for node in (node for holder in holders for node in ast.walk(holder)):
            if (name := name_of(node)) in names:
                rename(node, names[name])
            elif name and (name in scope.locals or name not in scope.globals):
                raise self._stale(f"`{name}` in `{self.new}` is neither a global nor a matched local")

        class Filler(ast.NodeTransformer):
            def generic_visit(self, node: ast.AST) -> Any:
                if not isinstance(node, Gap):
                    return super().generic_visit(node)
                code = copy.deepcopy(list(match.gaps[node.index]))
                return code[0] if len(code) == 1 else code

        return [Filler().visit(holder).body for holder in holders]

    def _stale(self, why: str) -> Stale:
        return Stale(f"{self.module_name}, {self.place}: {why}")


@dataclass(frozen=True)
class _Site:
    """A slice of some fields of a node. A dict has two fields, for its keys and its values."""

    parent: ast.AST
    fields: tuple[str, ...]
    start: int
    stop: int

    def get(self) -> list[list[Any]]:
        values = (getattr(self.parent, name) for name in self.fields)
        return [(each if isinstance(each, list) else [each])[self.start : self.stop] for each in values]

    def put(self, columns: Sequence[list[Any]]) -> None:
        for name, nodes in zip(self.fields, columns, strict=True):
            if isinstance(value := getattr(self.parent, name), list):
                value[self.start : self.stop] = nodes
            else:
                setattr(self.parent, name, nodes[0])


class _Pattern:
    """One list of nodes, or the keys and the values of some entries of a dict."""

    def __init__(self, *columns: list[Any]) -> None:
        self.columns = columns

    @classmethod
    def of(cls, statement: ast.stmt) -> "_Pattern":
        return cls([statement.value if isinstance(statement, ast.Expr) else statement])

    def search(self, definition: ast.AST, scope: Scope, given: Match) -> Iterator[tuple[_Site, Match]]:
        length = len(self.columns[0])
        # A constant's annotation is no part of its value.
        value = getattr(definition, "value", None)
        for parent in [definition, *ast.walk(value)] if value else ast.walk(definition):
            choices: list[tuple[str, ...]] = [(name,) for name in parent._fields]
            if len(self.columns) == 2:
                choices = [("keys", "values")] if isinstance(parent, ast.Dict) else []
            for fields in choices:
                held = getattr(parent, fields[0], None)
                for start in range((len(held) if isinstance(held, list) else 1) - length + 1):
                    site = _Site(parent, fields, start, start + length)
                    for match in scope.pairs(list(zip(self.columns, site.get(), strict=True)), given):
                        yield site, match


def _readings(old: str, new: str) -> Iterator[list[_Pattern]]:
    """Each way in which both texts are Python. `size=1` is a statement and also a keyword argument."""
    with suppress(SyntaxError):
        both = [parse(text) for text in (old, new)]
        expressions = all(len(body) == 1 and isinstance(body[0], ast.Expr) for body in both)
        yield [_Pattern.of(body[0]) if expressions else _Pattern(body) for body in both]
    with suppress(SyntaxError):
        calls = [parse(f"call({text})")[0].value for text in (old, new)]
        if not any(call.args for call in calls):
            yield [_Pattern(call.keywords) for call in calls]
    with suppress(SyntaxError):
        braces = [parse(f"{{{text}}}")[0].value for text in (old, new)]
        if all(isinstance(each, ast.Dict) for each in braces):
            yield [_Pattern(each.keys, each.values) for each in braces]


def _with_clues(clues: Sequence[_Pattern], definition: ast.AST, scope: Scope, match: Match) -> list[Match]:
    matches = [match]
    for clue in clues:
        matches = [wider for each in matches for _, wider in clue.search(definition, scope, each)]
    return matches


def _parameters(definition: ast.AST, names: Sequence[str]) -> Match:
    if not isinstance(definition, ast.FunctionDef):
        return Match()
    every = definition.args
    actual = [each.arg for each in (*every.posonlyargs, *every.args, *every.kwonlyargs)]
    return Match(dict(zip(names, [name for name in actual if name not in ("self", "cls")], strict=False)))


def _defined_by(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return {name}
        case ast.Import(names=aliases) | ast.ImportFrom(names=aliases):
            return {alias.asname or alias.name.partition(".")[0] for alias in aliases}
        case ast.Assign(targets=[target, *_]) | ast.AnnAssign(target=target):
            return {node.id for node in ast.walk(target) if isinstance(node, ast.Name)}
    return set()


def _locals_of(definition: Any) -> set[str]:
    own = set() if isinstance(definition, ast.FunctionDef) else _defined_by(definition)
    return bound_in(definition) - own


def _globals_of(tree: ast.Module) -> set[str]:
    return {"self", "cls", *vars(builtins)}.union(*map(_defined_by, tree.body))
