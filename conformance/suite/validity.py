"""The validator's findings on what a target wrote, as misses."""

from collections.abc import Callable, Iterator

from conformance.catalogue import requirements
from conformance.report.findings import Severity
from conformance.suite.engine.operation import Miss, Trial
from conformance.validate.engine.plan import Job
from reference.limits import OverLimit
from reference.requirement import Level, Rejected
from reference.storage import MemoryStore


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
            )
    yield from (Miss(f"The output cannot be judged: {reason}") for reason in job.unjudged)
