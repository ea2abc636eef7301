"""Puts groups of cases to a running target and records what it gets wrong."""

import shlex
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from conformance import wire
from conformance.catalogue import ANSWERS, ONLY_REPLIES
from conformance.report.findings import Findings, Sample, Severity
from conformance.report.shared import SharedFailures
from conformance.runner.claims import Claims
from conformance.runner.delivery import Answer, Courier, binds
from conformance.runner.examples import Examples
from conformance.runner.judging import Judgement, judge, judge_repeat
from conformance.runner.keeping import Keeper
from conformance.runner.likeness import difference_of, failure_of
from conformance.runner.limits import beyond
from conformance.runner.room import require_room
from conformance.runner.selection import case_argument
from conformance.runner.verdicts import Score
from conformance.suite.engine.case import Case, Group
from conformance.suite.engine.operation import Profile
from conformance.targets.client import Client

Clearance = Mapping[str, set[str]]
"""For each entry point that has passed a case, the requirements that its judge checked besides."""


class Examination:
    def __init__(
        self, client: Client, command: Sequence[str], strict: bool = False, keeper: Keeper | None = None
    ) -> None:
        """`command` is the start of a command that repeats a case: the target's flags, and no filter."""
        self.claims = Claims.of(client.hello)
        self.courier = Courier(client)
        self.findings = Findings()
        self.scores: defaultdict[Profile, Score] = defaultdict(Score)
        self.judged: set[str] = set()
        """The ids of the groups of which a case ran."""
        self.shared = SharedFailures()
        self._keeper = keeper
        self.command = shlex.join(command)
        self._failing = {Severity.ERROR, Severity.WARNING} if strict else {Severity.ERROR}
        self._first_incident: Sample | None = None
        self._first_failure: tuple[Profile, Sample] | None = None
        self._failures: defaultdict[str, list[tuple[str, Severity, str]]] = defaultdict(list)
        """The requirement, severity and entry point of each failure of the latest cases, by case."""
        self.examples = Examples(client)
        self.clearance: Callable[[str], Clearance | None] = lambda case_id: None
        """Whether a second copy of the target has passed this large case."""

    def applicable(self, group: Group) -> list[Case]:
        if not self.claims.concern(group):
            return []
        return [case for case in group.cases if case.needs <= self.claims.capabilities]

    def size_of(self, group: Group) -> int:
        return len(self.applicable(group)) * len(self.claims.entries.get(group.operation.name, ()))

    def examine(self, group: Group, advance: Callable[[int], None] = lambda count: None) -> None:
        if any(case.make for case in group.cases):
            # One large case is in memory at a time.
            for outline in self.applicable(group):
                clearance = self.clearance(group.id_of(outline))
                if clearance and all(self.courier.willing(entry, group) for entry in clearance):
                    self._credit(group, clearance)
                    advance(len(clearance))
                else:
                    self.examine(replace(group, cases=[outline.made()]), advance)
            return
        # Crashes that are only warnings must not use up the group's patience first.
        cases = sorted(self._within_limits(group, advance), key=lambda case: not binds(group, case))
        judged = 0
        self.forget_cases()
        for entry in self.claims.entries[group.operation.name] if cases else ():
            answers, judgements = self.attempt(entry, group, cases)
            self._count(group, [answer.checked for answer in answers], max(len(judgements) - judged, 0))
            judged = max(judged, len(judgements))
            for case, judgement, answer in zip(cases, judgements, answers, strict=False):
                if judgement:
                    self.record(entry, group, case, judgement, answer)
            if left := len(cases) - len(judgements):
                cause = (
                    "the target stopped answering"
                    if self.courier.gave_up
                    else f"{entry} kept failing to answer"
                )
                self.leave_out(group.operation.profile, f"Cases left out because {cause}", left)
            advance(len(cases))

    def _credit(self, group: Group, clearance: Clearance) -> None:
        self._count(group, list(clearance.values()), distinct=1)
        self.courier.results += len(clearance)

    def _count(self, group: Group, checked: Sequence[set[str]], distinct: int) -> None:
        """`checked` has an item for each answer that was judged."""
        score = self.scores[group.operation.profile]
        score.distinct[group.id] += distinct
        score.cases += len(checked)
        self.judged.update([group.id] if checked else [])
        self.findings.check(group.requirement, count=len(checked))
        for each in checked:
            self.findings.checked.update(each - {group.requirement.id})

    def _within_limits(self, group: Group, advance: Callable[[int], None]) -> Iterator[Case]:
        for case in self.applicable(group):
            if why := beyond(self.claims.limits, group.operation, case):
                count = len(self.claims.entries[group.operation.name])
                self.leave_out(group.operation.profile, why, count)
                advance(count)
            else:
                yield case

    def judgements(self, entry: str, group: Group, cases: Sequence[Case]) -> list[Judgement | None]:
        """Judge the cases without recording anything. The list is short if the target keeps failing."""
        return self.attempt(entry, group, cases)[1]

    def attempt(
        self, entry: str, group: Group, cases: Sequence[Case]
    ) -> tuple[list[Answer], list[Judgement | None]]:
        answers: list[Answer] = []
        found: list[Judgement | None] = []
        for answer, case in zip(self.courier.deliver(entry, group, cases), cases, strict=False):
            answers.append(answer)
            found.append(judge(group, case, answer))
            if found[-1] and answer.paths and _may_lack_room(group, answer):
                require_room(answer.reply)
        if group.twice:
            sound = [index for index, each in enumerate(found) if not each or each.severity is Severity.NOTE]
            again = self.courier.deliver(entry, group, [cases[index] for index in sound])
            for answer, index in zip(again, sound, strict=False):
                found[index] = judge_repeat(group, cases[index], answers[index], answer) or found[index]
        return answers, found

    def record(
        self, entry: str, group: Group, case: Case, judgement: Judgement, answer: Answer | None = None
    ) -> None:
        severity, miss, how = judgement
        # Place and manner stay those of the generated case.
        case, miss, flag, shrunk = self.examples.of(entry, group, case, judgement)
        failing = severity is not Severity.NOTE
        if shrunk:
            # The answer was to the case as it was generated.
            answer = next(Courier(self.courier.client).deliver(entry, group, [case]), None)
        if answer and failing:
            answer = replace(answer, log=self.courier.log_of(entry, case, answer))
        kept = self._keeper.keep(entry, group, case, answer) if self._keeper and failing else ""
        requirement, earlier = miss.requirement or group.requirement, self._failures[group.id_of(case)]
        if severity in self._failing and not any(each in self._failing for _, each, _ in earlier):
            self.scores[group.operation.profile].distinct_failed += 1
        earlier.append((requirement.id, severity, entry))
        sample = Sample(
            group.id_of(case) + ("" if entry == group.operation.name else f" via {entry}"),
            miss.message,
            input=case_argument(group.operation, case),
            expected=miss.expected,
            actual=miss.actual,
            unit=miss.unit,
            repeat=f"{self.command} {shlex.join(flag)}",
            how=how,
            size=miss.size,
            picture=miss.picture,
            shrunk=shrunk,
            # A crash's message already ends with it.
            stderr=(answer.log or "") if answer and "its last output was" not in miss.message else "",
            kept=kept,
            profile=group.operation.profile.name,
            case=group.id_of(case),
            entry_points=[via for name, each, via in earlier if (name, each) == (requirement.id, severity)],
        )
        if failing:
            self._first_failure = self._first_failure or (group.operation.profile, sample)
            shown = Judgement(severity, miss, how)
            self.shared.add(
                severity, difference_of(group, case, shown), failure_of(group, case, shown, sample)
            )
        if how == "incident":
            self._first_incident = self._first_incident or sample
        self.findings.add(requirement, sample, severity)
        self.scores[group.operation.profile].failed += severity in self._failing

    def forget_cases(self) -> None:
        """No case that has been recorded will be again, through another entry point."""
        self._failures.clear()

    def leave_out(self, profile: Profile, what_and_why: str, count: int) -> None:
        self.scores[profile].unsent[what_and_why] += count
        self.findings.skip(what_and_why, count)

    def close(self) -> None:
        """Record the faults of the conversation itself."""
        courier = self.courier
        if courier.never_answered and self._first_incident:
            # A target that never answered has one fault, whichever cases it met first.
            self.findings = Findings(skipped=self.findings.skipped)
            self.shared = SharedFailures()
            self.findings.add(ANSWERS, self._first_incident)
        elif not courier.results and not self.findings.broken() and self._first_failure:
            # Each case may only warn, but no pass can rest on no answer at all.
            profile, sample = self._first_failure
            message = f"{sample.message} It gave no result or refusal for any case."
            self.findings.add(
                ANSWERS, replace(sample, message=message, entry_points=sample.entry_points[-1:])
            )
            self.scores[profile].failed = self.scores[profile].failed or 1
        for group, incident in courier.unexplained:
            repeat = f"{self.command} --only {shlex.quote(group.id)}" if group.stored else ""
            message = f"The target {incident}, but on none of them alone."
            self.findings.add(ANSWERS, Sample(group.id, message, repeat=repeat))
            self.scores[group.operation.profile].failed += 1
        if courier.client.stray:
            message = "The target wrote a line that answers no request."
            sample = Sample(
                "standard output", message, expected="only replies", actual=courier.client.stray, how=""
            )
            self.findings.add(ONLY_REPLIES, sample)
        self.findings.check(ANSWERS, ONLY_REPLIES)


def _may_lack_room(group: Group, answer: Answer) -> bool:
    """A reader too may need room, for a cache; but then it fails, and gives no wrong result."""
    return answer.reply.status != "ok" or wire.OUTPUT in group.operation.parameters.values()
