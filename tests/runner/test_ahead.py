import tempfile
from dataclasses import replace

import pytest

from conformance.runner import ahead
from conformance.runner.run import Run, Settings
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


ADAPTER = """
import os, pathlib, time
from conformance.targets.adapters import exact

NAME, REJECTS, CAPABILITIES = "both", exact.REJECTS, exact.CAPABILITIES

def stt_list(dataset):
    pathlib.Path(f"{os.getpid()}.pid").touch()
    # So that both copies get cases, however late the second starts.
    while os.environ["COPIES"] != str(len(list(pathlib.Path().glob("*.pid")))):
        time.sleep(0.05)
    entries = exact.stt_list(dataset)
    return entries[1:] if len(entries) % 3 == 0 else entries
"""


def test_a_second_copy_of_the_target_changes_no_report(monkeypatch, tmp_path):
    monkeypatch.setattr(ahead, "WORTH_A_WORKER", 1)
    monkeypatch.setattr(ahead, "usable_cores", lambda: 2)
    (tmp_path / "adapter.py").write_text(ADAPTER)

    def report(copies):
        for path in tmp_path.glob("*.pid"):
            path.unlink()
        config = f'script = "adapter.py"\nparallel = {str(copies > 1).lower()}\nenv.COPIES = "{copies}"'
        (tmp_path / "conformance.toml").write_text(config)
        found = Run(Settings(str(tmp_path), only=["*/generated.stt_list"]), save=tmp_path / "saved").perform()
        assert len(list(tmp_path.glob("*.pid"))) == copies
        return found

    alone = report(1)
    assert 0 < alone["findings"][0]["count"] < 20
    assert report(2) == alone
