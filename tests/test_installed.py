"""Installed from a wheel or a git URL, and run outside the checkout, the kit is whole."""

import shutil
import subprocess
import sys

import pytest

from reference.files import read_folder
from tests.installing import ROOT, head, install_kit


def wheel(folder):
    subprocess.run([sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT], check=True)
    return next(folder.glob("*.whl"))


def git_url(folder):
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("this is not a git checkout")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_it_works_outside_the_checkout(tmp_path, source):
    install_kit(tmp_path / "env", source(tmp_path))

    def conformance(*arguments):
        return subprocess.run(
            [tmp_path / "env/bin/conformance", *arguments], cwd=tmp_path, check=False
        ).returncode

    only = ["--only", "word_order", "--only", "stt-bundle", "--no-large"]
    assert conformance("run", "--target", "exact", *only, "--report", "r.html", "--report", "r.sarif") == 0
    assert conformance("run", "--target", "fast", "--only", "word_order") == 0
    assert conformance("init") == 0
    assert f"conformance@{head()} " in (tmp_path / "adapter/github-workflow.yml").read_text()
    assert conformance("vectors", "export", "out") == 0
    assert conformance("validate", "out/datasets/stt/atlas") == 0
    if source is wheel:
        schemas = {each.name: each.read_bytes() for each in ROOT.glob("reference/stt/exact/*.schema.json")}
        assert read_folder(tmp_path / "out") == read_folder(ROOT / "vectors") | schemas
