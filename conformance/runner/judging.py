"""Decides what one answer to one case amounts to."""

from dataclasses import replace
from typing import Any, NamedTuple

from conformance import wire
from conformance.report.findings import SEVERITY_OF, Severity, pinned, shown
from conformance.runner.delivery import Answer, binds
from conformance.runner.limits import lawful_cap
from conformance.suite.engine.case import Case, Group
from conformance.suite.engine.expectation import (
    OneOf,
    Refusal,
    Survival,
    Value,
    permits_refusal,
    permitted_by,
)
from conformance.suite.engine.operation import Arguments, Miss, Operation, Trial
from conformance.targets.messages import Reply

_FAILURES = {
    "rejected": "refused a valid input",
    "unsupported": "declared the operation but does not support this input",
    "error": "broke",
}


class Judgement(NamedTuple):
    severity: Severity
    miss: Miss
    """With `requirement`, `expected` and `actual` filled in."""
    how: str
    """The manner of the failure without the target's own wording, which may vary from run to run."""


def judge(group: Group, case: Case, answer: Answer) -> Judgement | None:
    """Return None if the answer is right."""
    operation, found = group.operation, _judge_reply(group, case, answer)
    if not operation.audit or answer.reply.status not in ("ok", "rejected"):
        return found
    if miss := operation.audit({**arguments_of(operation, case), **answer.paths}, answer.fetches):
        audited = _judgement(group, case, answer.reply, miss)
        # The requests explain a wrong answer best, but a wasteful one must not hide it.
        if not found or audited.severity is Severity.ERROR:
            return audited
    return found


def _judge_reply(group: Group, case: Case, answer: Answer) -> Judgement | None:
    operation, expect, reply = group.operation, case.expect, answer.reply
    plain = reply.status == "ok" and not operation.judge
    if plain and isinstance(expect, Value) and wire.same(reply.value, expect.value):
        return None
    # A large result that is the expected one, as sent or once normalised, needs no judge.
    foregone = case.size and wire.OUTPUT not in operation.parameters.values()
    if foregone and reply.status == "ok" and reply.value in permitted_by(expect):
        return None
    reply = normalised(operation, reply)
    if foregone and reply.status == "ok" and reply.value in permitted_by(expect):
        return None
    if reply.status == "rejected" and permits_refusal(expect):
        return None
    if isinstance(expect, Survival) and reply.status in ("ok", "rejected"):
        if expect.required:
            return None
        did = "gave a result" if reply.status == "ok" else "refused"
        return _judgement(
            group,
            case,
            reply,
            Miss(f"The text demands no one answer here, and the target {did}."),
            Severity.NOTE,
        )
    if reply.status == "rejected" and (cap := lawful_cap(operation, case)):
        message = (
            "The target refused a valid, large directory, as section 11 allows at a cap of its own. "
            f"If it has one, declare the limit {cap}, and this case is left out."
        )
        return _judgement(group, case, reply, Miss(message), Severity.WARNING)
    if reply.status != "ok":
        cause = reply.value if reply.status == "incident" else _FAILURES[reply.status]
        # Where any answer is lawful, none at all still deserves a warning.
        severity = Severity.ERROR if binds(group, case) else Severity.WARNING
        return _judgement(group, case, reply, Miss(f"The target {cause}."), severity)
    miss = _miss(operation, case, replace(answer, reply=reply))
    return _judgement(group, case, reply, miss) if miss else None


def judge_repeat(group: Group, case: Case, first: Answer, second: Answer) -> Judgement | None:
    """Return None if the same case had the same outcome twice."""
    one, other = first.reply, second.reply
    if one.status != other.status or (one.status == "ok" and not wire.same(one.value, other.value)):
        miss = Miss("The target answered the same input differently twice.", expected=_outcome(one))
    elif first.output != second.output:
        keys = first.output.keys() | second.output.keys()
        differing = sorted(key for key in keys if first.output.get(key) != second.output.get(key))
        miss = Miss(
            "The target wrote different bytes for the same input twice.",
            expected="identical files",
            actual=f"these differ: {', '.join(differing)}",
        )
    else:
        return None
    return _judgement(group, case, other, miss)._replace(how="unrepeatable")


def normalised(operation: Operation, reply: Reply) -> Reply:
    """Give a result the one JSON form that its value has, so that "1" and "1.0" compare equal."""
    if reply.status != "ok":
        return reply
    try:
        return Reply("ok", wire.encode(operation.result, wire.decode(operation.result, reply.value)))
    except wire.WireError as error:
        return Reply("error", f"its result has the wrong type: {error}")


def arguments_of(operation: Operation, case: Case) -> Arguments:
    sent = {name: kind for name, kind in operation.parameters.items() if kind != wire.OUTPUT}
    return {name: wire.decode(kind, case.input.get(name)) for name, kind in sent.items()}


def _miss(operation: Operation, case: Case, answer: Answer) -> Miss | None:
    if isinstance(case.expect, Refusal):
        return Miss("The target accepted an input that it must refuse.")
    permitted = permitted_by(case.expect)
    if operation.judge is None:
        right = any(wire.same(answer.reply.value, value) for value in permitted)
        return None if right else Miss("The target gave a wrong result.")
    return operation.judge(
        Trial(
            {**arguments_of(operation, case), **answer.paths},
            [wire.decode(operation.result, value) for value in permitted],
            wire.decode(operation.result, answer.reply.value),
            answer.output,
            answer.checked,
        )
    )


def _judgement(
    group: Group, case: Case, reply: Reply, miss: Miss, severity: Severity | None = None
) -> Judgement:
    operation, requirement = group.operation, miss.requirement or group.requirement
    picture = dict(operation.picture(arguments_of(operation, case)))
    if "layout" in picture and operation.result == wire.U64 and reply.status == "ok":
        for expected in permitted_by(case.expect)[:1]:
            picture |= {"expected_word": expected, "actual_word": reply.value}
    miss = replace(
        miss,
        requirement=requirement,
        expected=_expected(case) if miss.expected is None else miss.expected,
        actual=_outcome(reply) if miss.actual is None else miss.actual,
        picture={**picture, **miss.picture},
    )
    how = pinned(miss.actual) if reply.status == "ok" else reply.status
    return Judgement(severity or SEVERITY_OF[requirement.level], miss, how)


def _expected(case: Case) -> Any:
    match case.expect:
        case Value(value):
            return _legible(value)
        case OneOf(choice, values, or_refusal):
            outcomes = [shown(_legible(value)) for value in values] + ["a refusal"] * or_refusal
            return f"one of {', '.join(outcomes)} ({choice})"
        case Refusal():
            return "a refusal"
    return "any result or refusal"


def _outcome(reply: Reply) -> Any:
    if reply.status == "ok":
        return _legible(reply.value)
    return "no answer" if reply.status == "incident" else f"{reply.status}: {shown(reply.value)}"


def _legible(form: Any) -> Any:
    """Null and the empty string would otherwise be shown as nothing."""
    return "null" if form is None else '""' if form == "" else form
