"""The validator's findings on what a target wrote, as misses."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from conformance.catalogue import requirements
from conformance.report.findings import Severity
from conformance.suite.engine.operation import Miss, Trial
from conformance.validate.engine.plan import Job
from reference.limits import OverLimit
from reference.requirement import Level, Rejected
from reference.storage import MemoryStore
from reference.units import Unit


@dataclass(frozen=True)
class _AsWritten(Unit):
    """The unit of a sample, which keeps only how its two values read."""

    forms: tuple[tuple[str, str], ...] = ()

    @classmethod
    def of(cls, sample: Mapping[str, Any]) -> Unit | None:
        if "with_units" not in sample:
            return None
        forms = zip((sample["expected"], sample["actual"]), sample["with_units"], strict=True)
        return cls("", labels=tuple(sample.get("labels", Unit.labels)), forms=tuple(forms))

    def written(self, value: str) -> str:
        return dict(self.forms).get(value, value)


def faults_in(trial: Trial, validate: Callable[[Job], None]) -> dict[Level, list[Miss]]:
    """Errors first. A MUST of which the validator only warns, for the sake of old data, counts too."""
    found: dict[Level, list[Miss]] = {level: [] for level in Level}
    job = Job(MemoryStore(trial.output))
    for miss in _misses(job, validate):
        found[miss.requirement.level if miss.requirement else Level.MUST].append(miss)
    trial.checked.update(+job.findings.checked)
    return found


def _misses(job: Job, validate: Callable[[Job], None]) -> Iterator[Miss]:
    try:
        validate(job)
    except Rejected as refusal:
        yield Miss(f"The output cannot be judged: {refusal.message}.", requirement=refusal.requirement)
    except OverLimit as error:
        job.unjudged.append(str(error))
    for severity in (Severity.ERROR, Severity.WARNING):
        # In the order in which they were found, which puts a cause before its effects.
        for name in (name for name, found in job.findings.tallies if found is severity):
            sample = job.findings.tallies[name, severity].samples[0]
            yield Miss(
                f"In the output, {sample['place']}: {sample['message']}.",
                requirement=requirements()[name],
                expected=sample["expected"] or "valid output",
                actual=sample["actual"] or sample["message"],
                unit=_AsWritten.of(sample),
            )
    yield from (Miss(f"The output cannot be judged: {reason}") for reason in job.unjudged)
