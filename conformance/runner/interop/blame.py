"""Puts one question on a written dataset to a reader, and says whose fault a wrong answer is."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from conformance.report.findings import Severity
from conformance.report.grid import Outcome
from conformance.runner.delivery import Answer
from conformance.runner.interop.parties import Party
from conformance.runner.interop.written import Asked, Written
from conformance.runner.judging import Judgement, judge
from conformance.runner.limits import beyond
from conformance.runner.room import require_room
from conformance.suite.engine.case import Case, Group
from conformance.suite.engine.expectation import Survival, Value, permitted_by
from reference.requirement import Requirement


class Result(NamedTuple):
    outcome: Outcome
    reason: str = ""
    """Why it was declined or not tried."""
    judgement: Judgement | None = None
    log: str = ""


def attempt(
    party: Party, entry: str, group: Group, case: Case, binding: bool = True
) -> tuple[Answer, Judgement | None] | None:
    """None if the target has failed to answer too often to be asked again.

    Unless the case is `binding`, a crash on it uses up no patience that other cases need.
    """
    sent = case if binding else replace(case, expect=Survival())
    # How a reader fetches its bytes is no matter between it and the writer.
    judged = replace(group, operation=replace(group.operation, audit=None))
    for answer in party.courier.deliver(entry, group if binding else replace(group, name="lax"), [sent]):
        judgement = judge(judged, case, answer)
        if judgement and (answer.output or answer.reply.status != "ok"):
            require_room(answer.reply)
        return answer, judgement
    return None


def read_by(
    reader: Party,
    entry: str,
    asked: Asked,
    written: Written,
    excused: bool,
    refusals: Mapping[str, Requirement],
) -> Result | None:
    """None if the reader gave an answer that nothing can be compared with.

    `excused` says that the writer is blamed for invalid data. `refusals` has the requirement, if there is
    one, that makes a reader refuse a capability that it lacks.
    """
    group, case = asked.group, asked.case
    if why := beyond(reader.claims.limits, group.operation, case):
        return Result(Outcome.OVER_LIMIT, why)
    lacked = sorted(case.needs - reader.claims.capabilities)
    permitted = permitted_by(case.expect)
    tried = attempt(reader, entry, group, case, binding=not (excused or lacked))
    if tried is None:
        return Result(Outcome.UNTRIED, f"Datasets left out because {entry} kept failing to answer")
    answer, judgement = tried
    status = answer.reply.status
    if status == "ok" and (judgement is None or judgement.severity is Severity.NOTE):
        return Result(Outcome.READ) if permitted else None
    if lacked and status in ("rejected", "unsupported"):
        return Result(Outcome.UNCLAIMED, f"It does not claim {', '.join(lacked)}")
    if excused:
        return Result(Outcome.WRITER)
    if judgement is None:
        # The refusal is lawful, and the writer's data is still not read.
        judgement = judge(group, replace(case, expect=Value(permitted[0] if permitted else None)), answer)
        assert judgement
        return _text(judgement, answer, "The text lets a reader refuse this data, and it did.")
    if not permitted:
        return _text(judgement, answer, "The text does not say how to read this data, and it was not read.")
    if not written.is_valid:
        return _text(
            judgement, answer, "The writer may write this data, though no reader can tell it is valid."
        )
    if lacked:
        name = next((each for each in lacked if each in refusals), None)
        if name is None:
            return _text(judgement, answer, f"Nothing makes a reader know or refuse {', '.join(lacked)}.")
        message = f"It lacks {name}, and did not refuse. {judgement.miss.message}"
        miss = replace(judgement.miss, requirement=refusals[name], message=message)
        judgement = judgement._replace(severity=Severity.ERROR, miss=miss)
    if judgement.severity is not Severity.ERROR:
        return _text(judgement, answer, "The text does not bind a reader to read this data.")
    return Result(Outcome.READER, judgement=judgement, log=answer.log or "")


def _text(judgement: Judgement, answer: Answer, why: str) -> Result:
    told = judgement.miss.message if answer.reply.status in ("ok", "incident") else ""
    miss = replace(judgement.miss, message=f"{why} {told}".strip())
    warning = Judgement(Severity.WARNING, miss, judgement.how)
    return Result(Outcome.TEXT, judgement=warning, log=answer.log or "")
