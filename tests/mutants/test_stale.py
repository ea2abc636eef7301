"""Every variant still fits the source. This runs no case, so it is the test to run after a refactoring."""

import ast
import importlib
import inspect
import re

from conformance.mutants.engine.catalogue import PARTS, catalogue, variants


def edited(variant, source_of=inspect.getsource):
    """The syntax trees of the modules that the variant edits."""
    trees = {}
    for edit in variant.edits:
        if edit.module_name not in trees:
            trees[edit.module_name] = ast.parse(source_of(importlib.import_module(edit.module_name)))
        edit.apply(trees[edit.module_name])
    return trees


def missing_attributes(code, module):
    """Each `other.name` in the code for which the module imports an `other` without that name."""
    return [
        f"{owner}.{name}"
        for owner, name in re.findall(r"(?<![\w.])(\w+)\.(\w+)", code)
        if inspect.ismodule(other := vars(module).get(owner)) and not hasattr(other, name)
    ]


def test_every_declaration_imports():
    assert catalogue().stale == []


def test_the_names_that_variants_use_when_they_run_exist():
    for module in map(importlib.import_module, PARTS):
        for node in ast.walk(ast.parse(inspect.getsource(module))):
            if isinstance(node, ast.Attribute):
                assert not missing_attributes(ast.unparse(node), module)
    for edit in (edit for variant in variants().values() for edit in variant.edits):
        exec(edit.imports, {})
        assert not missing_attributes(edit.new, importlib.import_module(edit.module_name)), edit


def test_every_edit_applies():
    stale = []
    for variant in variants().values():
        try:
            for name, tree in edited(variant).items():
                compile(tree, name, "exec")
        except Exception as error:
            stale.append(f"{variant.name}: {error}")
    assert not stale, "\n".join(stale)
