"""From nothing to a gate, in each language."""

import re
import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

from conformance import commit
from conformance.cli import init
from conformance.targets.client import Client
from conformance.targets.target import resolve
from tests.adapters import INVALID_PREFIX, PREFIX
from tests.installing import head


class Skeleton(NamedTuple):
    file: str
    anchor: str
    """The line after which an operation goes."""
    lenient: str
    """An operation that is too lenient about the prefix."""
    library: str
    """What the examples in the comments call. It gives every word order 0, and every dataset zooms 1 to 2."""


SKELETONS = {
    "python": Skeleton(
        "adapter.py",
        "REJECTS = (ValueError, OverflowError)\n",
        "def word_is_valid(word):\n    prefix = word >> 60\n    return prefix >= 1\n",
        """
class my_library:
    min_zoom, max_zoom, start, end, bucket_ms = 1, 2, -3, 4, 5
    order_of = lambda word: 0
    open = lambda folder: my_library
""",
    ),
    "javascript": Skeleton(
        "adapter.mjs",
        "const operations = {\n",
        "word_is_valid({ word }) { const prefix = word >> 60n; return prefix >= 1; },\n",
        """
const opened = { minZoom: 1, maxZoom: 2, start: -3, end: 4, bucketMs: 5 };
const myLibrary = { orderOf: () => 0, open: () => opened };
""",
    ),
    "rust": Skeleton(
        "src/main.rs",
        "const OPERATIONS: &[(&str, Operation)] = &[\n",
        '("word_is_valid", |item| { let prefix = number::<u64>(&item["word"]) >> 60;'
        " Ok(json!(prefix >= 1)) }),\n",
        """
mod my_library {
    pub struct Opened { pub min_zoom: u8, pub max_zoom: u8, pub start: i64, pub end: i64, pub bucket_ms: u64 }
    pub fn order_of(_: u64) -> Result<u8, String> { Ok(0) }
    pub fn open(_: &str) -> std::io::Result<Opened> {
        Ok(Opened { min_zoom: 1, max_zoom: 2, start: -3, end: 4, bucket_ms: 5 })
    }
}
""",
    ),
    "go": Skeleton(
        "main.go",
        "var operations = map[string]Operation{\n",
        '"word_is_valid": operation(func(in struct{ Word U64 }) (bool, error) {'
        " prefix := in.Word >> 60; return prefix >= 1, nil }),\n",
        """
type library struct{ MinZoom, MaxZoom, Start, End, BucketMs int }
var mylibrary = library{1, 2, -3, 4, 5}
func (library) OrderOf(uint64) (int, error) { return 0, nil }
func (opened library) Open(string) (library, error) { return opened, nil }
""",
    ),
}
# An example starts at one of these names, and ends with its comment.
EXAMPLE = re.compile(
    r"""^[ \t]*(#|//) (def |\(?"?)(word_order|stt_open|capabilities|limits)["(:\s].*\n([ \t]*\1 .*\n)*""",
    re.I | re.M,
)
COMPILED = [pytest.param(language, marks=pytest.mark.upstream) for language in ("rust", "go")]


@pytest.fixture(params=["python", "javascript", *COMPILED])
def language(request):
    if request.param == "javascript" and not shutil.which("node"):
        pytest.skip("node is not installed")
    return request.param


def test_a_gate_goes_green_and_a_bug_turns_it_red(cli, tmp_path, language):
    gate = cli("init", "--language", language).stdout.splitlines()[-1].split()[1:]
    first = cli(*gate)
    assert first.returncode == 2 and "conformance explain word_order" in first.stderr

    name, anchor, operation, _ = SKELETONS[language]
    adapter = tmp_path / "adapter" / name
    adapter.write_text(adapter.read_text().replace(anchor, anchor + operation))
    assert cli(*gate, "--update-baseline").returncode == 0
    assert INVALID_PREFIX in (tmp_path / "adapter/baseline.toml").read_text()
    green = cli(*gate)
    assert green.returncode == 0 and "FAIL" in green.stdout

    adapter.write_text(adapter.read_text().replace("prefix >= 1", "prefix > 1"))
    red = cli(*gate)
    assert red.returncode == 1 and f"new       {PREFIX}:" in red.stdout


def test_the_examples_in_the_comments_work(tmp_path, language):
    init.command(tmp_path, init.Language(language))
    name, *_, library = SKELETONS[language]
    adapter = tmp_path / name
    source, count = EXAMPLE.subn(lambda found: found[0].replace(f"{found[1]} ", ""), adapter.read_text())
    assert count == 4
    # JavaScript never gets past its loop.
    adapter.write_text(library + source if language == "javascript" else source + library)
    with Client(resolve(str(tmp_path))) as client:
        assert client.hello.capabilities == {"coord-quant", "time-delta"}
        assert client.hello.limits == {"max_order": 18, "max_zoom": 22}
        assert client.ask("word_order", [{"word": str(2**63)}]) == [("ok", 0)]
        opened = {"min_zoom": 1, "max_zoom": 2, "start": "-3", "end": "4", "bucket_ms": "5"}
        assert client.ask("stt_open", [{"dataset": "folder"}]) == [("ok", opened)]


def test_the_workflow_names_the_commit_of_a_checkout(tmp_path):
    init.command(tmp_path)
    assert f"conformance@{head()} " in (tmp_path / "github-workflow.yml").read_text()


def test_the_commit_of_a_project_around_the_kit_is_not_taken(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(commit, "RECORD", Path(__file__).with_name("commit.txt"))
    init.command(tmp_path)
    assert "conformance@COMMIT " in (tmp_path / "github-workflow.yml").read_text()
    assert "in place of COMMIT" in capsys.readouterr().out


def test_it_overwrites_nothing(cli, tmp_path):
    (tmp_path / "baseline.toml").write_text("mine")
    result = cli("init", ".")
    assert result.returncode == 2 and "exists already" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["baseline.toml"]
