"""Large cases are made only when their turn comes, and are otherwise like stored ones."""

import os
from functools import partial

import pytest

from conformance.forge.sparse import Hole, Sparse
from conformance.mutants.engine.causes import name_causes
from conformance.progress import Silent
from conformance.report.baseline import Baseline
from conformance.report.baseline_update import updated
from conformance.runner.limits import stretch
from conformance.runner.run import Run, Settings
from conformance.suite.engine import index, large_vectors, vectors
from conformance.suite.engine.case import Case, Dataset
from conformance.suite.engine.expectation import Survival, Value
from conformance.suite.engine.family import accepts, expects
from conformance.suite.engine.large import LargeFamily, Plan
from conformance.suite.engine.registry import large_groups, operations
from conformance.suite.engine.shipped import SHIPPED
from reference.files import write_folder
from tests.adapters import write

ORDER = operations()["word_order"]
CHILDREN = operations()["word_children"]
ROOT = 1 << 60
GROUP = f"{CHILDREN.requirement.id}/test-many"
SOUND = """
from reference.mortie.exact.words import children, order_of as word_order
def word_children(word, order):
    return list(children(word, order))
"""
NARROW = SOUND.replace("list(children(word, order))", "list(children(word, order))[:4095]")


@pytest.fixture
def made(monkeypatch):
    """Gives the suite two large cases in place of its own, and lists those that were built."""
    built = []

    def make(order):
        built.append(order)
        return accepts("", word=ROOT, order=order)

    plans = [Plan(f"order-{order}", partial(make, order), size=4**order) for order in (5, 6)]
    family = LargeFamily(CHILDREN.requirement, CHILDREN, "test-many", "", lambda: plans)
    only_large(monkeypatch, family)
    return built


def only_large(monkeypatch, family):
    monkeypatch.setattr("conformance.runner.run.large_groups", lambda: [family.outline()])
    stored = [each for each in index.headings() if not each.module]
    monkeypatch.setattr(index, "headings", lambda: [*stored, index.Heading.of(family.outline())])
    monkeypatch.setattr(index, "large_groups_of", lambda chosen: [family.outline()])


def run(folder, source, **settings):
    path = folder / "adapter.py"
    # The host keeps the name `reference` free for the target's own use.
    path.write_text(f"import sys; sys.path.append({str(SHIPPED.parent)!r})\n{source}")
    return Run(Settings(str(path), **{"only": [GROUP], **settings})).perform()


def errors(report):
    return [each for each in report["findings"] if each["severity"] == "error"]


def test_a_failure_repeats_by_its_id_and_builds_nothing_else(made, tmp_path):
    (finding,) = errors(run(tmp_path, NARROW))
    assert made == [5, 6] and finding["samples"][0]["repeat"].endswith(f"--only {GROUP}/order-6")
    assert errors(run(tmp_path, NARROW, only=[f"{GROUP}/order-6"])) and made == [5, 6, 6]


def test_they_run_last(made, tmp_path):
    source = "def word_children(word, order): raise ValueError\ndef toc_is_range(word): return True\n"
    log = "import builtins\ndef log(name): print(name, file=builtins.open(__file__ + '.log', 'a'))\n"
    source = source.replace("raise", "log('large'); raise").replace("return", "log('small'); return")
    run(tmp_path, log + source, only=[GROUP, "toc_is_range"])
    assert (tmp_path / "adapter.py.log").read_text().split()[-3:] == ["small", "large", "large"]


def test_leaving_them_out_is_said(made, tmp_path):
    report = run(tmp_path, SOUND, only=[GROUP, ORDER.name], large=False)
    assert made == [] and report["partial"] and report["command"].endswith("--no-large")
    assert "Large cases, which --no-large left out (2)" in report["not_run"]
    assert "--no-large" in run(tmp_path, SOUND, large=False)["error"]


def test_a_baseline_knows_them(made, tmp_path):
    report = run(tmp_path, NARROW, only=[])
    baseline = updated(Baseline.parse(tmp_path / "known.toml", ""), report)
    assert f"{GROUP}/order-6" in baseline.text
    baseline.apply(report, lambda place: True)
    assert report["baseline"]["passed"]


def test_a_mutant_that_fails_small_cases_does_not_explain_a_large_one(made, tmp_path):
    run(tmp_path, NARROW)
    again = Run(Settings(str(tmp_path / "adapter.py"), only=[GROUP, f"{CHILDREN.requirement.id}"]))
    report = again.perform()
    name_causes(report, again)
    assert errors(report) and not any("likely_cause" in each for each in errors(report))


def test_an_export_is_read_back(made, tmp_path):
    from conformance.runner.run import large_groups

    folder = tmp_path / "out"
    write_folder(folder, {"mortie/word_order.json": (SHIPPED / "mortie/word_order.json").read_bytes()})
    large_vectors.export(folder, large_groups(), Silent())
    (finding,) = errors(run(tmp_path, NARROW, vectors=str(folder)))
    assert made == [5, 6] and finding["listed"][0][0] == f"{GROUP}/order-6"
    (folder / f"large/cases/{GROUP}/order-5.json").write_text('{"name": "x"}')
    assert "Export them again" in run(tmp_path, SOUND, vectors=str(folder))["error"]


def test_a_sparse_file_stays_sparse_through_an_export_and_a_copy(tmp_path):
    pack = Sparse.of(b"head", Hole(2**32), b"tail", Hole(5))
    assert pack.read(2**32 + 2, 99) == b"\0\0tail" + bytes(5)
    assert b"".join(Sparse.of(b"a", Hole(2**21 + 1), b"b").chunks()) == b"a" + bytes(2**21 + 1) + b"b"
    listing = operations()["stt_list"]
    draft = expects("", Value([]), dataset=Dataset("any", {"manifest.json": b"{}", "packs/p": pack}))
    family = LargeFamily(listing.requirement, listing, "far", "", lambda: [Plan("a", lambda: draft, size=1)])
    large_vectors.export(tmp_path, [family.outline()], Silent())
    (group,) = large_vectors.load(tmp_path)
    case = group.cases[0].made()
    copy = case.datasets["dataset"].copy_into(tmp_path / "copy") / "packs/p"
    assert copy.stat().st_size == len(pack) and copy.stat().st_blocks < 10_000
    with copy.open("rb") as file:
        assert os.pread(file.fileno(), 4, 2**32 + 4) == b"tail"
    assert 9 < stretch(case) < 9.1


def test_the_time_out_grows_with_the_size(monkeypatch, tmp_path):
    plan = Plan("slow", lambda: accepts("", word=ROOT), size=25_000 * 600)
    family = LargeFamily(ORDER.requirement, ORDER, "test-slow", "", lambda: [plan])
    only_large(monkeypatch, family)
    target = write(tmp_path, "import time\ndef word_order(word):\n    time.sleep(1)\n    return 0\n")
    assert Run(Settings(target, only=["*/test-slow"], timeout=0.05)).perform()["verdict"] == "pass"
    assert stretch(Case("", {}, Survival())) == 1


def test_their_ids_are_distinct_from_all_others():
    ids = [group.id for group in vectors.load()]
    large = [group.id for group in large_groups()]
    assert len(set(large)) == len(large) and not set(large) & set(ids)


@pytest.mark.large
def test_the_whole_export_passes(cli, tmp_path):
    assert cli("vectors", "export", "out", "--large").returncode == 0
    assert cli("vectors", "check", "stt-bundle", "--vectors", "out").returncode == 0
    report = Run(Settings("exact", vectors=str(tmp_path / "out"), strict=True)).perform()
    assert {each["verdict"] for each in report["profiles"]} == {"pass"}
