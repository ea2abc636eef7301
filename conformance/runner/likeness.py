"""Says when two failures show the same difference."""

import json
import re
from collections.abc import Hashable

from conformance.report.findings import Sample, as_text, pinned
from conformance.report.shared import Failure
from conformance.runner.judging import Judgement
from conformance.runner.limits import bytes_in
from conformance.suite.engine.case import Case, Group
from conformance.suite.engine.expectation import Refusal, Value
from conformance.suite.engine.family import touches_disk
from conformance.suite.stt.subjects import subject_of

_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]|\?")
_NUMBER = re.compile(r"\b[0-9a-f]*[0-9][0-9a-f]*\b")
_LONGEST_TEXT = 100_000


def difference_of(group: Group, case: Case, judgement: Judgement) -> Hashable:
    """What another failure must share to count as the same bug; None if it could be mere chance."""
    _, miss, how = judgement
    if how in ("rejected", "error", "unsupported"):
        # The same complaint, wherever in the data it arose.
        return group.operation.profile.name, _NUMBER.sub("0", as_text(miss.actual))
    if how == "incident":
        return (how, miss.message) if "last output" in miss.message else None
    # Two wrong numbers or truth values are often equal, and each missing refusal is a bug of its own.
    if not touches_disk(group.operation) or isinstance(case.expect, Refusal) or how == "unrepeatable":
        return None
    expected, actual = (as_text(each)[:_LONGEST_TEXT] for each in (miss.expected, miss.actual))
    if expected != actual and _BEYOND_ASCII.sub("", expected) == _BEYOND_ASCII.sub("", actual):
        return group.operation.profile.name, "text beyond ASCII"
    return miss.message.rpartition(": ")[2], pinned(expected), pinned(actual)


def failure_of(group: Group, case: Case, judgement: Judgement, sample: Sample) -> Failure:
    miss = judgement.miss
    requirement = miss.requirement or group.requirement
    filed_by_case = requirement == group.requirement
    twin = isinstance(case.expect, Value) and any(type(each.expect) is Refusal for each in group.cases)
    return Failure(
        requirement,
        sample,
        size=(group.large << 62) + len(json.dumps(case.input)) + sum(map(bytes_in, case.datasets.values())),
        about=subject_of(miss.message) if filed_by_case else requirement,
        incidental=twin and filed_by_case,
    )
