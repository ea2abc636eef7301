"""From nothing to a gate, in each language."""

import shutil

import pytest

from tests.adapters import INVALID_PREFIX, PREFIX

# One operation, too lenient about the prefix: the file, the line after which it goes, and its text.
OPERATIONS = {
    "python": (
        "adapter.py",
        "REJECTS = (ValueError, OverflowError)\n",
        "def word_is_valid(word):\n    prefix = word >> 60\n    return prefix >= 1\n",
    ),
    "javascript": (
        "adapter.mjs",
        "const operations = {\n",
        "word_is_valid({ word }) { const prefix = word >> 60n; return prefix >= 1; },\n",
    ),
    "rust": (
        "src/main.rs",
        "const OPERATIONS: &[(&str, Operation)] = &[\n",
        '("word_is_valid", |item| { let prefix = number::<u64>(&item["word"]) >> 60;'
        " Ok(json!(prefix >= 1)) }),\n",
    ),
}


@pytest.mark.parametrize(
    "language", ["python", "javascript", pytest.param("rust", marks=pytest.mark.upstream)]
)
def test_a_gate_goes_green_and_a_bug_turns_it_red(cli, tmp_path, language):
    if language == "javascript" and not shutil.which("node"):
        pytest.skip("node is not installed")
    gate = cli("init", "--language", language).stdout.splitlines()[-1].split()[1:]
    first = cli(*gate)
    assert first.returncode == 2 and "conformance explain word_order" in first.stderr

    name, anchor, operation = OPERATIONS[language]
    adapter = tmp_path / "adapter" / name
    adapter.write_text(adapter.read_text().replace(anchor, anchor + operation))
    assert cli(*gate, "--update-baseline").returncode == 0
    assert INVALID_PREFIX in (tmp_path / "adapter/baseline.toml").read_text()
    green = cli(*gate)
    assert green.returncode == 0 and "FAIL" in green.stdout

    adapter.write_text(adapter.read_text().replace("prefix >= 1", "prefix > 1"))
    red = cli(*gate)
    assert red.returncode == 1 and f"new       {PREFIX}:" in red.stdout


def test_it_overwrites_nothing(cli, tmp_path):
    (tmp_path / "baseline.toml").write_text("mine")
    result = cli("init", ".")
    assert result.returncode == 2 and "exists already" in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["baseline.toml"]
