import subprocess
import sys
from importlib.metadata import entry_points

import pytest

from tests.adapters import INVALID_PREFIX, LENIENT, PREFIX, write

OTHERS = [each.name for each in entry_points(group="pytest11") if each.name != "conformance"]


@pytest.fixture
def run_pytest(tmp_path):
    def run(*flags):
        # Other installed plugins would take longer to load than the run does.
        command = [sys.executable, "-m", "pytest", "-rA", *(f"-pno:{name}" for name in OTHERS), *flags]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)

    return run


def test_it_is_inert_unless_asked_for(run_pytest, tmp_path):
    test = "import sys\ndef test(): assert not {'conformance', 'reference'} & set(sys.modules)"
    write(tmp_path, test, "test_own.py")
    result = run_pytest()
    assert result.returncode == 0 and " 1 passed in" in result.stdout


@pytest.mark.parametrize(
    ("flags", "loaded"),
    [(["-pno:conformance"], False), (["-pno:conformance", "-pconformance.pytest_plugin"], True)],
)
def test_its_released_names_switch_it_off_and_on(run_pytest, flags, loaded):
    result = run_pytest(*flags, "--help")
    assert result.returncode == 0 and ("--conformance-target" in result.stdout) == loaded


def test_each_requirement_is_a_test(run_pytest, cli, tmp_path):
    target = write(tmp_path, LENIENT)
    result = run_pytest("--conformance-target", target)
    assert result.returncode == 1
    assert f"PASSED conformance::{PREFIX}\n" in result.stdout
    assert f"FAILED conformance::{INVALID_PREFIX}" in result.stdout

    cli("run", "--target", target, "--baseline", "known.toml", "--update-baseline")
    result = run_pytest("--conformance-target", target, "--conformance-baseline", "known.toml")
    assert result.returncode == 0 and f"XFAIL conformance::{INVALID_PREFIX}" in result.stdout


def test_large_cases_can_be_left_out(run_pytest):
    flags = ["--conformance-only", "word_sort", "--conformance-no-large"]
    result = run_pytest("--conformance-target", "exact", *flags)
    assert result.returncode == 0 and "--no-large left out" in result.stdout


def test_a_target_that_does_not_start_is_no_pass(run_pytest):
    # As an unset variable in a CI script would give.
    result = run_pytest("--conformance-target", "")
    assert result.returncode == 2 and "no conformance.toml" in result.stdout
