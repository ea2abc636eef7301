"""Validates several locations, and the datasets in folders, one after another."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace

from conformance.errors import CannotRun
from conformance.progress import Progress
from conformance.report.document import Report
from conformance.validate.engine.joint import Joint
from conformance.validate.engine.reporting import report_of
from conformance.validate.engine.request import INTERRUPTED, Request, Result
from conformance.validate.engine.supervisor import Supervisor
from reference.address import is_url, public

_ONE_PREVIOUS = "--previous names the earlier manifest of one dataset. Validate that dataset alone."


def validate_all(
    request: Request, locations: Sequence[str], strict: bool, progress: Progress
) -> tuple[Report, list[str]]:
    """Do what `request` asks at each location. Return the report, and why some data has no verdict."""
    if request.previous and locations[1:]:
        raise CannotRun(_ONE_PREVIOUS)
    joint = Joint(request, locations, strict)
    with closing(Supervisor(progress)) as supervisor:
        try:
            for location in dict.fromkeys(locations):
                result = supervisor.validate(_at(request, location))
                if not (result.members or locations[1:]):
                    return report_of(request, result, strict), result.unjudged
                if request.previous:
                    raise CannotRun(_ONE_PREVIOUS)
                if result.members:
                    joint.findings.merge(result.findings)
                for name, each, outcome in _datasets(supervisor, request, location, result, joint.has):
                    joint.add(public(each) if locations[1:] else name, each, outcome)
                    if outcome.error == INTERRUPTED:
                        return joint.report(INTERRUPTED), joint.unjudged
        except KeyboardInterrupt:
            return joint.report(INTERRUPTED), joint.unjudged
    return joint.report(), joint.unjudged


def _datasets(
    supervisor: Supervisor, request: Request, location: str, result: Result, is_done: Callable[[str], bool]
) -> Iterator[tuple[str, str, Result]]:
    """The name, location and result of each dataset at `location`."""
    if not result.members:
        yield public(location), location, result
    for key, error in result.members:
        inner = f"{location.rstrip('/')}/{key}"
        if not is_done(inner):
            each = replace(_at(request, inner), searches=False)
            yield key, inner, Result(error=error) if error else supervisor.validate(each)


def _at(request: Request, location: str) -> Request:
    one_at_a_time = is_url(location) and request.access.requests == 1 and not request.scheduler
    return replace(request, location=location, jobs=1 if one_at_a_time else request.jobs)
