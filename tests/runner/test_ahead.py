import tempfile
from dataclasses import replace

import pytest

from conformance.runner import ahead
from conformance.runner.scratch import Scratch
from conformance.suite.engine import index


@pytest.fixture
def groups(monkeypatch, tmp_path):
    monkeypatch.setattr(ahead, "WORTH_A_WORKER", 1)
    monkeypatch.setattr(ahead, "usable_cores", lambda: 2)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    heading = next(each for each in index.headings() if each.name == "generated.stt_list")
    return [replace(group, cases=group.cases[1:4]) for group in index.large_groups_of([heading])]


def made(groups):
    return [case.made() for group in groups for case in group.cases]


def test_the_worker_makes_the_same_cases(groups, tmp_path):
    unmakeable = [replace(g, cases=[replace(c, make=pytest.fail) for c in g.cases]) for g in groups]
    with ahead.made_ahead(unmakeable, {}) as early:
        assert made(early) == made(groups)
    assert not list(tmp_path.iterdir())


def test_what_the_worker_cannot_make_is_made_here(groups):
    (group,) = groups
    renamed = [replace(group, cases=[replace(group.cases[0], name="unknown"), *group.cases[1:]])]
    with ahead.made_ahead(renamed, {}) as early:
        assert made(early) == made(groups)


def test_used_folders_are_gone_when_the_run_ends(monkeypatch, tmp_path):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with Scratch() as scratch:
        for _ in range(20):
            with scratch.folder() as folder:
                assert not list((tmp_path / folder).iterdir())
                (tmp_path / folder / "file").write_text("")
    assert not list(tmp_path.iterdir())
