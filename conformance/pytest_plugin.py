"""Shows each requirement as a test of a target: `pytest --conformance-target T`. Inert without that flag."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("conformance", "mortie and STT conformance")
    group.addoption("--conformance-target", metavar="T", help="Add a test for each requirement.")
    group.addoption("--conformance-python", metavar="EXE", help="The interpreter for a Python target.")
    group.addoption("--conformance-only", metavar="GLOB", action="append", help="Only these cases.")
    group.addoption("--conformance-baseline", metavar="FILE", help="Known failures, shown as xfail.")
    group.addoption("--conformance-strict", action="store_true", help="Fail on warnings too.")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(session: pytest.Session, items: list[pytest.Item]) -> None:
    if session.config.getoption("conformance_target") is not None:
        from conformance.pytest_items import Requirements

        items += session.genitems(Requirements.from_parent(session, name="conformance", nodeid="conformance"))
