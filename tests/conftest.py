import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", max_examples=50, derandomize=True, deadline=None, database=None)
settings.register_profile("deep", max_examples=5000, deadline=None, database=None, print_blob=True)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture(scope="session")
def corpus():
    """The folder of upstream's real data, which is not ours to commit."""
    folder = os.environ.get("CONFORMANCE_CORPUS")
    if not folder:
        pytest.skip("CONFORMANCE_CORPUS does not name the folder of upstream's data")
    return Path(folder).resolve()


@pytest.fixture
def cli(tmp_path):
    """Runs the `conformance` command in an empty folder."""

    def run(*arguments, cwd=tmp_path):
        command = [sys.executable, "-m", "conformance", *map(str, arguments)]
        return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=300, check=False)

    return run


def pytest_sessionfinish(session):
    """CI has every program that a test needs, so a skip there hides a broken set-up."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CONFORMANCE_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nCONFORMANCE_NO_SKIPS is set, and some tests were skipped.", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
