"""One whole `conformance fuzz`, from a target's name to its report."""

import shlex
import time
from collections import defaultdict
from collections.abc import Generator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from random import Random

from conformance.errors import CannotRun
from conformance.fuzzing.targeted.budget import Budget
from conformance.fuzzing.targeted.distinct import Faults
from conformance.fuzzing.targeted.faults import Fault, minimised
from conformance.fuzzing.targeted.growth import grown, require_atheris
from conformance.fuzzing.targeted.inputs import Input, decoded_by
from conformance.fuzzing.targeted.screening import screened
from conformance.progress import Progress
from conformance.report.document import Report, build_report
from conformance.report.findings import Findings, Severity, shown
from conformance.runner.delivery import Courier
from conformance.runner.examination import Examination
from conformance.runner.judging import judge
from conformance.runner.limits import beyond
from conformance.runner.run import Settings
from conformance.runner.saving import named, save
from conformance.runner.selection import candidates, select
from conformance.suite.engine import index, vectors
from conformance.suite.engine.case import Case, Group
from conformance.suite.engine.expectation import permitted_by
from conformance.suite.engine.family import touches_disk
from conformance.suite.engine.operation import Operation
from conformance.targets.client import Client
from conformance.targets.target import resolve

_SEEDS = 200
_DATASET_SEED_BYTES = 1 << 15
_BATCH = 64
_BATCH_SECONDS = 0.25


def _chosen(only: Sequence[str]) -> list[Group]:
    if only:
        names = {each.operation for pattern in only for each in candidates(index.headings(), pattern)}
        # The hint for a pattern that matches nothing needs the whole suite.
        with suppress(CannotRun):
            return select(vectors.load_operations(names), only)
    return select(vectors.load(), only)


class Campaign:
    def __init__(
        self,
        settings: Settings,
        seconds: int | None,
        folder: Path,
        progress: Progress,
        inputs: int | None = None,
    ) -> None:
        """It ends after so many `seconds` or `inputs`, whichever comes first."""
        self.settings, self.folder, self.progress = settings, folder, progress
        self.extent = {name: most for name, most in (("seconds", seconds), ("inputs", inputs)) if most}
        self.exam: Examination | None = None
        self.faults: list[Fault] = []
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
        settings = self.settings
        target, chosen = resolve(settings.target, settings.python), _chosen(settings.only)
        with Client(replace(target, timeout=settings.timeout or target.timeout)) as client:
            self.exam = exam = Examination(client, settings.command())
            self._fuzz(exam, self._seeds(exam, chosen))
            self.progress.begin("minimising", len(self.faults))
            for number, fault in enumerate(self.faults):
                self.faults[number] = minimised(fault, client)
                self.progress.advance(1)
        if not self.inputs:
            raise CannotRun("No input reached the target. Give it more --seconds.")

    def _seeds(self, exam: Examination, chosen: Sequence[Group]) -> dict[Operation, list[Case]]:
        cases = defaultdict(list)
        for group in (group for group in chosen if decoded_by(group.operation) and not group.unless):
            for case in exam.applicable(group):
                cases[group.operation].append(case)
        if not cases:
            raise CannotRun(
                "The target has no decoder among the chosen operations: none that reads text, bytes, JSON, "
                "a dataset or one word. `conformance run --random N` tests the others."
            )
        return cases

    def _fuzz(self, exam: Examination, cases: Mapping[Operation, Sequence[Case]]) -> None:
        random, seed = Random(self.settings.seed), self.settings.seed
        inline, datasets, valid = list[Input](), list[Input](), list[Input]()
        for operation, found in cases.items():
            seeds = [Input.of(operation, case) for case in random.sample(found, min(_SEEDS, len(found)))]
            if touches_disk(operation):
                datasets += [each for each in seeds if each.size <= _DATASET_SEED_BYTES] or seeds
            else:
                inline += seeds
                valid += [Input.of(operation, case) for case in found if permitted_by(case.expect)]
        faults, budget = Faults(exam.courier.client, valid), Budget(**self.extent)
        self.faults = faults.found
        share = sum(map(touches_disk, cases)) / len(cases)
        self.progress.begin("inputs", None)
        if inline:
            require_atheris()
            self._ask_in_batches(exam, faults, grown(inline, seed, budget.share(1 - share), exam.findings))
        for cleared, suspects in screened(exam, datasets, seed, budget.share(share)) if datasets else ():
            self.inputs += cleared
            self.progress.advance(cleared)
            self._ask(exam, faults, suspects)

    def _ask_in_batches(
        self, exam: Examination, faults: Faults, groups: Generator[Group, None, None]
    ) -> None:
        waiting: defaultdict[Operation, list[Group]] = defaultdict(list)
        due = time.monotonic() + _BATCH_SECONDS
        with closing(groups):
            for group in groups:
                if group.cases[0].needs <= exam.claims.capabilities:
                    waiting[group.operation].append(group)
                if len(waiting[group.operation]) >= _BATCH or time.monotonic() > due:
                    self._ask(exam, faults, waiting.pop(group.operation))
                    due = time.monotonic() + _BATCH_SECONDS
        for batch in waiting.values():
            self._ask(exam, faults, batch)

    def _ask(self, exam: Examination, faults: Faults, drawn: Sequence[Group]) -> None:
        batch = [group for group in drawn if exam.courier.is_within_limits(group, group.cases[0])]
        if left := len(drawn) - len(batch):
            exam.findings.skip("Inputs beyond the limits that the target declares", left)
        for entry in exam.claims.entries[batch[0].operation.name] if batch else ():
            # A new courier has new patience: a crash is what we came for, and no reason to stop.
            courier = Courier(exam.courier.client)
            answers = courier.deliver(entry, batch[0], [group.cases[0] for group in batch])
            for answer, group in zip(answers, batch, strict=False):
                self.inputs += 1
                exam.findings.check(group.requirement)
                judgement = judge(group, group.cases[0], answer)
                failed = judgement and judgement.severity is not Severity.NOTE
                if judgement and failed and not beyond(exam.claims.limits, group.operation, group.cases[0]):
                    faults.add(Fault(entry, group, judgement))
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
            if faults := [replace(fault, group=named(fault.group, "fuzzed")) for fault in self.faults]:
                folder = save((fault.group for fault in faults), self.folder)
                replay = replace(settings, vectors=str(folder)).command()
                exam.command = facts["replay"] = shlex.join(replay)
            for fault in faults:
                exam.record(fault.entry, fault.group, fault.group.cases[0], fault.judgement)
            exam.close()
        flags = [
            *settings.command(whole=True)[2:],
            "--seed",
            str(settings.seed),
            *(word for name, most in self.extent.items() for word in (f"--{name}", str(most))),
        ]
        return build_report(
            kind="fuzz",
            subject=subject,
            settings={"only": list(settings.only), "seed": settings.seed, **self.extent},
            command=["conformance", "fuzz", *flags],
            findings=exam.findings if exam else Findings(),
            strict=settings.strict,
            partial=bool(settings.only),
            error=error,
        )
