"""One whole `conformance fuzz`, from a target's name to its report."""

import shlex
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from random import Random

from conformance.errors import CannotRun
from conformance.fuzzing.targeted.faults import Fault, minimised, named, save
from conformance.fuzzing.targeted.growth import grown, require_atheris
from conformance.fuzzing.targeted.inputs import Input, decoded_by
from conformance.progress import Progress
from conformance.report.document import Report, build_report
from conformance.report.findings import Findings, Severity, shown
from conformance.runner.delivery import Courier
from conformance.runner.examination import Examination
from conformance.runner.judging import judge
from conformance.runner.run import Settings
from conformance.runner.selection import select
from conformance.suite.engine import vectors
from conformance.suite.engine.case import Group
from conformance.suite.engine.operation import Operation
from conformance.targets.client import Client
from conformance.targets.target import resolve

_SEEDS = 40
_BATCH = 64
_BATCH_SECONDS = 0.25


class Campaign:
    def __init__(self, settings: Settings, seconds: int, folder: Path, progress: Progress) -> None:
        self.settings, self.seconds, self.folder, self.progress = settings, seconds, folder, progress
        self.exam: Examination | None = None
        self.faults: dict[object, Fault] = {}
        self.inputs = 0

    def perform(self) -> Report:
        try:
            self._execute()
        except CannotRun as error:
            return self._report(str(error))
        except KeyboardInterrupt:
            return self._report("Fuzzing was interrupted, so this result is incomplete.")
        return self._report(None)

    def _execute(self) -> None:
        require_atheris()
        settings = self.settings
        target, chosen = resolve(settings.target, settings.python), select(vectors.load(), settings.only)
        with Client(replace(target, timeout=settings.timeout or target.timeout)) as client:
            self.exam = exam = Examination(client, settings.command())
            self._fuzz(exam, self._seeds(exam, chosen))
            self.progress.begin("minimising", len(self.faults))
            for signature, fault in self.faults.items():
                self.faults[signature] = minimised(fault, client)
                self.progress.advance(1)
        if not self.inputs:
            raise CannotRun("No input reached the target. Give it more --seconds.")

    def _seeds(self, exam: Examination, chosen: Sequence[Group]) -> list[Input]:
        cases = defaultdict(list)
        for group in (group for group in chosen if decoded_by(group.operation) and not group.unless):
            for case in exam.applicable(group):
                cases[group.operation].append(case)
        if not cases:
            raise CannotRun(
                "The target has no decoder among the chosen operations: none that reads text, bytes, JSON, "
                "a dataset or one word. `conformance run --random N` tests the others."
            )
        random = Random(self.settings.seed)
        return [
            Input.of(operation, case)
            for operation, found in cases.items()
            for case in random.sample(found, min(_SEEDS, len(found)))
        ]

    def _fuzz(self, exam: Examination, seeds: Sequence[Input]) -> None:
        self.progress.begin("inputs", None)
        waiting: defaultdict[Operation, list[Group]] = defaultdict(list)
        due = time.monotonic() + _BATCH_SECONDS
        with closing(grown(seeds, self.settings.seed, self.seconds, exam.findings)) as groups:
            for group in groups:
                if group.cases[0].needs <= exam.claims.capabilities:
                    waiting[group.operation].append(group)
                if len(waiting[group.operation]) >= _BATCH or time.monotonic() > due:
                    self._ask(exam, waiting.pop(group.operation))
                    due = time.monotonic() + _BATCH_SECONDS
        for batch in waiting.values():
            self._ask(exam, batch)

    def _ask(self, exam: Examination, batch: Sequence[Group]) -> None:
        for entry in exam.claims.entries[batch[0].operation.name] if batch else ():
            # A new courier has new patience: a crash is what we came for, and no reason to stop.
            courier = Courier(exam.courier.client)
            answers = courier.deliver(entry, batch[0], [group.cases[0] for group in batch])
            for answer, group in zip(answers, batch, strict=False):
                self.inputs += 1
                exam.findings.check(group.requirement)
                judgement = judge(group, group.cases[0], answer)
                if judgement and judgement.severity is not Severity.NOTE:
                    fault = Fault(entry, group, judgement)
                    self.faults.setdefault(fault.signature, fault)
            if courier.unexplained and not exam.courier.unexplained:
                # No saved case repeats it.
                exam.courier.unexplained.append((replace(batch[0], stored=False), courier.unexplained[0][1]))
        self.progress.advance(len(batch))

    def _report(self, error: str | None) -> Report:
        settings = self.settings
        facts: dict[str, object] = {"inputs": self.inputs}
        subject = {"name": settings.target, "version": "", "location": settings.target, "facts": facts}
        exam = self.exam
        if exam:
            hello = exam.courier.client.hello
            subject |= {"name": shown(hello.name) or settings.target, "version": shown(hello.version)}
            if faults := [named(fault) for fault in self.faults.values()]:
                replay = replace(settings, vectors=str(save(faults, self.folder))).command()
                exam.command = facts["replay"] = shlex.join(replay)
            for fault in faults:
                exam.record(fault.entry, fault.group, fault.group.cases[0], fault.judgement)
            exam.close()
        flags = [
            *settings.command(whole=True)[2:],
            "--seed",
            str(settings.seed),
            "--seconds",
            str(self.seconds),
        ]
        return build_report(
            kind="fuzz",
            subject=subject,
            settings={"only": list(settings.only), "seed": settings.seed, "seconds": self.seconds},
            command=["conformance", "fuzz", *flags],
            findings=exam.findings if exam else Findings(),
            strict=settings.strict,
            partial=bool(settings.only),
            error=error,
        )
