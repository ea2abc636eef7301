"""Every variant still fits the source. This runs no case, so it is the test to run after a refactoring."""

import ast
import importlib
import inspect

from conformance.mutants.engine.catalogue import catalogue, variants


def edited(variant, source_of=inspect.getsource):
    """The syntax trees of the modules that the variant edits."""
    trees = {}
    for edit in variant.edits:
        if edit.module_name not in trees:
            trees[edit.module_name] = ast.parse(source_of(importlib.import_module(edit.module_name)))
        edit.apply(trees[edit.module_name])
    return trees


def test_every_declaration_imports():
    assert catalogue().stale == []


def test_every_edit_applies():
    stale = []
    for variant in variants().values():
        try:
            for name, tree in edited(variant).items():
                compile(tree, name, "exec")
        except Exception as error:
            stale.append(f"{variant.name}: {error}")
    assert not stale, "\n".join(stale)
