"""Shows each requirement as a test of a target: `pytest --conformance-target T`.

pytest loads this in every project. The run is made in another process, so that the project's tests keep
the names `conformance` and `reference` for themselves.
"""

import json
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from mortie_stt_conformance.names import give_way, python_command


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("conformance", "mortie and STT conformance")
    group.addoption("--conformance-target", metavar="T", help="Add a test for each requirement.")
    group.addoption("--conformance-python", metavar="EXE", help="The interpreter for a Python target.")
    group.addoption("--conformance-only", metavar="GLOB", action="append", help="Only these cases.")
    group.addoption("--conformance-baseline", metavar="FILE", help="Known failures, shown as xfail.")
    group.addoption("--conformance-strict", action="store_true", help="Fail on warnings too.")
    group.addoption("--conformance-no-large", action="store_true", help="Leave out the large cases.")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests() -> None:
    give_way()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(session: pytest.Session, items: list[pytest.Item]) -> None:
    if session.config.getoption("conformance_target") is not None:
        items += session.genitems(Requirements.from_parent(session, name="conformance", nodeid="conformance"))


class Requirements(pytest.Collector):
    """The run is made while collecting, since only it can tell which requirements the target meets."""

    def collect(self) -> Iterator[pytest.Item]:
        names = ("target", "python", "only", "baseline", "strict", "no_large")
        options = {name: self.config.getoption(f"conformance_{name}") for name in names}
        command = python_command("conformance.pytest_checks", json.dumps(options))
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
            try:
                output, log = child.communicate()
            finally:
                # Not killed: after an interruption it has a target to stop.
                child.terminate()
                child.wait()
        if child.returncode:
            raise self.CollectError(
                log.decode(errors="replace").strip() or f"The run ended with status {child.returncode}."
            )
        for check in json.loads(output):
            yield Check.from_parent(self, **check)


class Check(pytest.Item):
    def __init__(
        self, faults: list[str] | None = None, known: list[str] | None = None, not_run: str = "", **node: Any
    ) -> None:
        super().__init__(**node)
        self.faults, self.known, self.not_run = faults, known, not_run

    def runtest(self) -> None:
        if self.faults:
            pytest.fail("\n".join(self.faults), pytrace=False)
        if self.known:
            pytest.xfail("; ".join(self.known))
        if self.not_run:
            pytest.skip(self.not_run)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
