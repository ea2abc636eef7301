"""Has each writer write a case and each reader read the result, and records who is at fault."""

import shlex
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from conformance.catalogue import ONLY_REPLIES
from conformance.report.findings import Findings, Sample, Severity
from conformance.report.grid import Outcome, Pair
from conformance.runner.generated import flags_to_repeat
from conformance.runner.interop.blame import Result, attempt, read_by
from conformance.runner.interop.media import Medium
from conformance.runner.interop.parties import Party
from conformance.runner.interop.written import Asked, Written
from conformance.runner.limits import beyond
from conformance.suite.engine.case import Case, Group
from conformance.suite.engine.expectation import permitted_by
from conformance.suite.engine.operation import Operation
from reference.requirement import Requirement


@dataclass(frozen=True, eq=False)
class Field:
    """Those who write and read one kind of data."""

    medium: Medium
    writers: Sequence[Party]
    readers: Sequence[Party]
    reading: Sequence[Operation]


@dataclass
class Exchange:
    command: Sequence[str]
    """The start of a command that repeats a case."""
    strict: bool
    refusals: Mapping[str, Requirement]
    findings: Findings = field(default_factory=Findings)
    pairs: defaultdict[tuple[Medium, Party, Party], Pair] = field(default_factory=lambda: defaultdict(Pair))
    blamed: defaultdict[tuple[str, str], set[Outcome]] = field(default_factory=lambda: defaultdict(set))
    """By requirement and severity."""
    visited: set[str] = field(default_factory=set)
    """The places that were tried, without the reader's operation."""
    tried: set[str] = field(default_factory=set)
    """The ids of the groups of which a dataset went from one target to another."""

    def try_case(self, among: Field, writer: Party, group: Group, case: Case) -> None:
        if not permitted_by(case.expect):
            return
        if not case.needs <= writer.claims.capabilities:
            self.findings.skip(f"{writer.name} as a writer: cases that need a capability that it lacks")
        elif why := beyond(writer.claims.limits, group.operation, case):
            self.findings.skip(f"{writer.name} as a writer: {why}")
        else:
            for entry in writer.claims.entries[group.operation.name]:
                self._pass_on(among, writer, entry, group, case)

    def _pass_on(self, among: Field, writer: Party, entry: str, group: Group, case: Case) -> None:
        pairs = {reader: self.pairs[among.medium, writer, reader] for reader in among.readers}
        tried = attempt(writer, entry, group, case)
        if tried is None:
            self.findings.skip(f"{writer.name} as a writer: cases left out because {entry} kept failing")
            return
        answer, judgement = tried
        place = f"{group.id_of(case)} from {writer.name}{entry.removeprefix(group.operation.name)}"
        repeat = shlex.join([*self.command, *flags_to_repeat(group, case)])
        self.visited.add(place)
        self.findings.check(group.requirement)
        faulty = bool(judgement and judgement.severity is Severity.ERROR)
        if judgement:
            result = Result(Outcome.WRITER, judgement=judgement, log=answer.log or "")
            faulty |= self.strict and judgement.severity is Severity.WARNING
            who = f"The writer {writer.name} is at fault." if faulty else f"The writer is {writer.name}."
            self._record(result, who, place, repeat, [*pairs.values()] * faulty)
        if answer.reply.status != "ok" and not faulty:
            self.findings.skip(f"{writer.name} as a writer: cases that it may refuse, and did not write")
            return
        written = Written(among.medium, answer.output)
        questions = written.questions(group.name, among.reading) if answer.output else []
        excused = faulty and not written.is_valid
        for text in () if excused else dict.fromkeys(written.left_out):
            self.findings.skip(f"Of a dataset from {writer.name}: {text}")
        for reader, pair in pairs.items():
            to = f"{place} to {reader.name}"
            results = self._read(reader, questions, written, excused)
            for (name, asked), result in results.items():
                if result.judgement:
                    side = f"The reader {reader.name}" if result.outcome is Outcome.READER else "Neither side"
                    who = f"{side} is at fault."
                    self._record(result, who, f"{to} via {name} {asked}", repeat, [pair])
            outcome, reason, *_ = min(
                results.values(),
                key=lambda each: list(Outcome).index(each.outcome),
                default=Result(Outcome.UNTRIED, "Datasets on which none of its operations can be judged"),
            )
            pair.count(outcome, reason, writer_at_fault=faulty)
            if outcome is Outcome.UNTRIED and not faulty:
                self.findings.skip(f"{reader.name} as a reader of {writer.name}: {reason}")
            elif reader is not writer and outcome is not Outcome.OVER_LIMIT:
                self.tried.add(group.id)
            self.visited.update([to] if outcome is not Outcome.UNTRIED else [])

    def _read(
        self, reader: Party, questions: Sequence[Asked], written: Written, excused: bool
    ) -> dict[tuple[str, str], Result]:
        """By entry point and question. An entry point is asked no more once it has failed."""
        results, failed = {}, set()
        for asked in (each for each in questions if each.optional <= reader.claims.capabilities):
            for entry in reader.claims.entries.get(asked.group.operation.name, ()):
                if entry in failed:
                    continue
                if result := read_by(reader, entry, asked, written, excused, self.refusals):
                    results[entry, asked.case.name] = result
                    failed.update([entry] if result.outcome is Outcome.READER else [])
                    if result.outcome in (Outcome.READ, Outcome.READER) and not excused:
                        self.findings.check(asked.group.requirement)
        return results

    def _record(self, result: Result, who: str, place: str, repeat: str, pairs: Sequence[Pair]) -> None:
        assert result.judgement
        severity, miss, how = result.judgement
        assert miss.requirement
        sample = Sample(
            place,
            f"{who} {miss.message}",
            expected=miss.expected,
            actual=miss.actual,
            unit=miss.unit,
            repeat=repeat,
            how=how,
            size=miss.size,
            picture=miss.picture,
            # A crash's message already ends with it.
            stderr="" if "its last output was" in miss.message else result.log,
        )
        self.findings.add(miss.requirement, sample, severity)
        self.blamed[miss.requirement.id, severity].add(result.outcome)
        said = f" It answered {miss.actual}" if how in ("rejected", "unsupported", "error") else ""
        for pair in pairs:
            pair.explain(result.outcome, miss.requirement.id, severity, place, miss.message + said)

    def close(self, parties: Sequence[Party]) -> None:
        """Record the faults of the conversations themselves."""
        for party in parties:
            self.findings.check(ONLY_REPLIES)
            self.visited.add(place := f"standard output of {party.name}")
            if stray := party.courier.client.stray:
                message = f"{party.name} wrote a line that answers no request."
                sample = Sample(place, message, expected="only replies", actual=stray, how="")
                self.findings.add(ONLY_REPLIES, sample)
