from dataclasses import dataclass, field

import pytest

from conformance.report.findings import Findings
from conformance.validate.engine.rules import (
    PASSED,
    Blocked,
    Check,
    Skip,
    Subject,
    reported,
    rule,
    switched_off,
)
from reference.requirement import Rejected, Requirement, Unsupported

DIGITS, SHORT, TRIMMED, EVEN, SMALL = (
    Requirement(f"toy/1/{slug}", "", why="") for slug in ("digits", "short", "trimmed", "even", "small")
)


def decode(text, report):
    if text == "v2":
        raise Unsupported(DIGITS, "a later version")
    if not text.strip().isdigit():
        raise Rejected(DIGITS, "not a number")
    if text != text.strip():
        report(Rejected(TRIMMED, "padded"))
    if len(text) > 4:
        raise Rejected(SHORT, "too long")
    return int(text)


@dataclass
class Number(Subject):
    place: str
    findings: Findings = field(default_factory=Findings)

    @rule(DIGITS, SHORT, TRIMMED, blocks="The value")
    def decoded(self):
        self.value = yield from reported(lambda report: decode(self.place, report), first=DIGITS)
        yield PASSED

    @rule(EVEN)
    def even(self):
        if self.value == 0:
            raise Blocked("Zero")
        if self.value == 1:
            yield Skip("One")
        else:
            yield Check(self.value % 2, "odd")

    @rule(SMALL)
    def small(self):
        yield Check(self.value > 100, "large")


def judged(text):
    number = Number(text)
    finished, findings = number.apply(), number.findings
    checked, broken = (
        " ".join(sorted(name.rpartition("/")[2] for name in names))
        for names in (+findings.checked, findings.broken())
    )
    return finished, checked, broken, list(findings.skipped)


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("2", (True, "digits even short small trimmed", "", [])),
        (" 103", (True, "digits even short small trimmed", "even small trimmed", [])),
        ("1", (True, "digits short small trimmed", "", ["One"])),
        ("0", (False, "digits short trimmed", "", ["Zero"])),
        ("x", (False, "digits", "digits", ["The value"])),
        (" 12345", (False, "digits short", "short trimmed", ["The value"])),
    ],
)
def test_only_what_ran_counts_as_checked(text, outcome):
    assert judged(text) == outcome


def test_what_is_not_supported_is_no_finding():
    with pytest.raises(Unsupported):
        judged("v2")


def test_a_rule_that_is_switched_off_neither_finds_nor_counts():
    with switched_off(Number.even), switched_off(Number.decoded, TRIMMED):
        assert judged(" 3") == (True, "digits short small", "", [])
    assert judged(" 3")[2] == "even trimmed"
