"""Finds a piece of Python in a syntax tree, whatever the layout and the names of the locals."""

import ast
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import Any

_NAME_FIELDS: Mapping[type, str] = {
    ast.Name: "id",
    ast.arg: "arg",
    ast.ExceptHandler: "name",
    ast.FunctionDef: "name",
    ast.MatchAs: "name",
    ast.MatchStar: "name",
}
_NOT_CODE = ("kind", "type_comment")


class Gap(ast.AST):
    """A `...` in a pattern: any expression, or any run of arguments, items or statements."""

    index: int


WHOLE = -1
"""The index of the gap that a replacement spells `OLD`: all the code that was matched."""


def parse(text: str) -> list[Any]:
    """The statements of a pattern, with its gaps numbered as they are read."""
    tree = ast.parse(text)
    dots = [node for node in ast.walk(tree) if isinstance(node, ast.Constant) and node.value is ...]
    dots.sort(key=lambda node: (node.lineno, node.col_offset))

    class Gaps(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> ast.AST:
            inner = node.value if isinstance(node, ast.Expr) else node
            if inner not in dots and name_of(inner) != "OLD":
                return self.generic_visit(node)
            gap = Gap()
            gap.index = dots.index(inner) if inner in dots else WHOLE
            return gap

    Gaps().visit(tree)
    return tree.body


def name_of(node: ast.AST) -> str | None:
    """The variable that this node reads or binds."""
    return getattr(node, _NAME_FIELDS.get(type(node), ""), None)


def rename(node: ast.AST, name: str) -> None:
    setattr(node, _NAME_FIELDS[type(node)], name)


def bound_in(tree: ast.AST) -> set[str]:
    """The parameters and variables that are bound anywhere below this node. `self` keeps its name."""
    return {
        name
        for node in ast.walk(tree)
        if node is not tree and (name := name_of(node)) and not isinstance(getattr(node, "ctx", 0), ast.Load)
    } - {"self", "cls"}


@dataclass(frozen=True)
class Match:
    names: Mapping[str, str] = field(default_factory=dict)
    """What the source calls each local of the pattern."""
    gaps: Mapping[int, Sequence[ast.AST]] = field(default_factory=dict)

    def filling(self, gap: Gap, nodes: Sequence[ast.AST]) -> "Match":
        return replace(self, gaps={**self.gaps, gap.index: nodes})


@dataclass(frozen=True)
class Scope:
    """A lower-case name in a pattern stands for any one of `locals`, unless it is one of `globals`."""

    locals: Set[str]
    globals: Set[str]

    def matches(self, pattern: Any, node: Any, match: Match) -> Iterator[Match]:
        """Each way to extend `match` so that the pattern fits this node, list of nodes or plain value."""
        if isinstance(pattern, Gap):
            if isinstance(node, ast.AST):
                yield match.filling(pattern, [node])
        elif type(pattern) is not type(node):
            return
        elif isinstance(pattern, list):
            yield from self._run(pattern, node, match)
        elif not isinstance(pattern, ast.AST):
            if pattern == node:
                yield match
        elif named := self._named(name_of(pattern), name_of(node), match):
            skipped = (*_NOT_CODE, _NAME_FIELDS.get(type(node)))
            fields = [name for name in node._fields if name not in skipped]
            yield from self.pairs([(getattr(pattern, name), getattr(node, name)) for name in fields], named)

    def pairs(self, pairs: Sequence[tuple[Any, Any]], match: Match) -> Iterator[Match]:
        if not pairs:
            yield match
            return
        for first in self.matches(*pairs[0], match):
            yield from self.pairs(pairs[1:], first)

    def _run(self, patterns: list[Any], nodes: list[Any], match: Match) -> Iterator[Match]:
        if patterns and isinstance(patterns[0], Gap):
            for count in range(len(nodes) + 1):
                yield from self._run(patterns[1:], nodes[count:], match.filling(patterns[0], nodes[:count]))
        elif patterns and nodes:
            yield from self.pairs([(patterns[0], nodes[0]), (patterns[1:], nodes[1:])], match)
        elif not patterns and not nodes:
            yield match

    def _named(self, ours: str | None, theirs: str | None, match: Match) -> Match | None:
        if ours is None or theirs is None:
            return match if ours == theirs else None
        if ours in match.names:
            return match if match.names[ours] == theirs else None
        if theirs not in self.locals:
            return match if ours == theirs else None
        if theirs in match.names.values() or ours in self.globals or ours != ours.lower():
            return None
        return replace(match, names={**match.names, ours: theirs})
