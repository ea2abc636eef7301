"""An edit outlives reformatting and renamed locals, and a stale variant costs only its own hint."""

import ast
import inspect
import shutil
from functools import cache

import pytest

from conformance.mutants.engine.catalogue import variants
from conformance.mutants.engine.edit import Edit, Stale
from tests.adapters import INVALID_PREFIX, VALID, errors, write
from tests.installing import ROOT
from tests.mutants.test_stale import edited

RENAMED = "renamed_"


def rename_locals(statements):
    for statement in statements:
        if isinstance(statement, ast.ClassDef):
            rename_locals(statement.body)
            continue
        nodes = list(ast.walk(getattr(statement, "value", None) or statement))[1:]
        fields = {ast.Name: "id", ast.arg: "arg", ast.ExceptHandler: "name", ast.FunctionDef: "name"}
        fields |= {ast.MatchAs: "name", ast.MatchStar: "name"}
        named = [(node, getattr(node, fields[type(node)])) for node in nodes if type(node) in fields]
        bound = {name for node, name in named if not isinstance(getattr(node, "ctx", None), ast.Load)}
        for node, name in named:
            if name in bound - {None, "self", "cls"}:
                setattr(node, fields[type(node)], RENAMED + name)


@cache
def disguised(module):
    tree = ast.parse(inspect.getsource(module))
    rename_locals(tree.body)
    return ast.unparse(tree)


def test_every_edit_does_the_same_to_reformatted_source_with_other_locals():
    different, renamed = [], 0
    for variant in variants().values():
        try:
            before = [ast.dump(tree) for tree in edited(variant).values()]
            after = [ast.dump(tree) for tree in edited(variant, disguised).values()]
        except Stale as error:
            different.append(f"{variant.name}: {error}")
            continue
        renamed += before != after
        if before != [dump.replace(RENAMED, "") for dump in after]:
            different.append(variant.name)
    assert not different, "\n".join(different)
    assert renamed > 400


SOURCE = """
LIMIT = 9

def total(rows, scale):
    kept = [row for row in rows if row < LIMIT]
    return round(sum(kept) * scale, ndigits=2), {"rows": len(rows), "kept": len(kept)}
"""


def result_of(*edit, **more):
    tree, names = ast.parse(SOURCE), {}
    Edit("sample", *edit, **more).apply(tree)
    exec(compile(tree, "sample", "exec"), names)
    return names["total"]([1, 2, 30], 0.5)


@pytest.mark.parametrize(
    ("edit", "more", "result"),
    [
        (("LIMIT", "9", "2"), {}, (0.5, {"rows": 3, "kept": 1})),
        (("total", "sum(a) * b", "sum(a) - b"), {}, (2.5, {"rows": 3, "kept": 2})),
        (("total", "sum(...)", "-OLD"), {}, (-1.5, {"rows": 3, "kept": 2})),
        (("total", "sum(...)", "max(...)"), {}, (1, {"rows": 3, "kept": 2})),
        (("total", "ndigits=2", ""), {}, (2, {"rows": 3, "kept": 2})),
        (("total", "'rows': ...", ""), {}, (1.5, {"kept": 2})),
        (("total(given)", "sum(a)", "sum(given)"), {}, (16.5, {"rows": 3, "kept": 2})),
        (("total", "len(a)", "0"), {"where": "sum(a)"}, (1.5, {"rows": 3, "kept": 0})),
        (
            ("total", "sum(a)", "prod(a)"),
            {"imports": "from math import prod"},
            (1, {"rows": 3, "kept": 2}),
        ),
        # The edit's own `scale` is not the function's.
        (("total", "return ...", "scale = 100\nOLD"), {}, (1.5, {"rows": 3, "kept": 2})),
    ],
)
def test_each_form_of_edit(edit, more, result):
    assert result_of(*edit, **more) == result


@pytest.mark.parametrize(
    ("edit", "why"),
    [
        (("gone", "9", "8"), "gone is not defined"),
        (("total", "max(a)", "0"), "occurs 0 times"),
        (("total", "len(a)", "0"), "occurs 2 times"),
        (("total", "sum(a) * a", "0"), "occurs 0 times"),
        (("total", "sum(a) * GONE", "0"), "occurs 0 times"),
        (("total", "sum(a)", "sum(rows)"), "`rows` .* is neither"),
        (("total", "sum(a)", "gone(a)"), "`gone` .* is neither"),
    ],
)
def test_an_edit_that_does_not_fit_says_why(edit, why):
    with pytest.raises(Stale, match=why):
        result_of(*edit)


STALE = """
from reference.mortie.exact import gone_import
MUTANTS = [
    Mutant("gone-code", required.INVALID_PREFIX, "", Edit(words, "order_of", "gone()", "0")),
    Mutant("gone-function", required.INVALID_PREFIX, "", Edit(words, "gone", "1", "0")),
    Mutant("gone-module", required.INVALID_PREFIX, "", Edit("reference.mortie.gone", "f", "1", "0")),
    Mutant("gone-package", required.INVALID_PREFIX, "", Edit("gone.module", "f", "1", "0")),
    Mutant("gone-import", required.INVALID_PREFIX, "", Edit(gone_import, "f", "1", "0")),
    Mutant("gone-requirement", required.GONE_REQUIREMENT, "", Edit(words, "f", "1", "0")),
"""


def test_stale_variants_cost_a_user_only_their_own_hints(cli, tmp_path):
    """In a copy of the kit, they come just before the right mutant, in its own list."""
    kit = tmp_path / "kit"
    for package in ("conformance", "reference", "mortie_stt_conformance"):
        shutil.copytree(ROOT / package, kit / package)
    (kit / "vectors").symlink_to(ROOT / "vectors")
    part = kit / "conformance/mutants/mortie/words.py"
    part.write_text(part.read_text("utf-8").replace("\nMUTANTS = [\n", STALE), "utf-8")

    adapter = write(tmp_path, VALID.replace("<= 12", "<= 15"))
    cli("run", "--target", adapter, "--report", "r.json", cwd=kit)
    assert errors(kit / "r.json")[INVALID_PREFIX]["likely_cause"] == variants()["prefix-13-valid"].difference

    result = cli("mutants", "gone-*", "prefix-13-valid", cwd=kit)
    assert result.returncode == 1 and "Caught 1 of 5 mutants" in result.stdout
    assert "gone_import" in result.stdout and "GONE_REQUIREMENT" in result.stdout
