"""The published results say which answers of the target `fast` are the oracle's own."""

import re

from conformance.suite.engine.registry import operations
from conformance.targets.host import load_builtin
from tests.installing import ROOT


def test_the_reports_page_names_each_operation_that_the_oracle_answers():
    offered = load_builtin("fast")
    borrowed = {name for name, operation in operations().items() if offered.get(name) is operation.oracle}
    page = (ROOT / "reports/README.md").read_text(encoding="utf-8")
    (sentence,) = re.findall(r"The oracle answers ([^.]*)\.", page)
    assert borrowed == set(re.findall(r"`(\w+)`", sentence))
