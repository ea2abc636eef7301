"""Turns the result of a validation into its report."""

from collections.abc import Sequence

from conformance.report.document import Report, build_report
from conformance.report.findings import shown
from conformance.report.ignoring import pattern_for
from conformance.validate.engine.request import Request, Result
from reference.address import public


def report_of(request: Request, result: Result, strict: bool) -> Report:
    """Where and how widely the work ran is left out, so that every schedule gives the same report."""
    findings, error, options = result.findings, result.error, request.options
    location = shown(public(request.location))
    for reason in result.unjudged:
        findings.skipped.setdefault(reason, 1)
    if error:
        findings.skip("Whatever was left when the validation stopped early")
    elif result.unjudged and all(pattern_for(name, request.ignore) for name in findings.broken()):
        error = f"Cannot judge all of this data: {result.unjudged[0]}"
    return build_report(
        kind="validate",
        subject={"name": location, "version": "", "location": location, "facts": result.facts},
        settings=settings_of(request),
        command=command_of(request, [request.location], strict),
        findings=findings,
        strict=strict,
        partial=options.shallow or options.sample is not None,
        error=error and shown(error),
        ignore=request.ignore,
    )


def settings_of(request: Request) -> dict[str, object]:
    previous = request.previous and shown(public(request.previous))
    settings = {"sample": request.options.sample, "shallow": request.options.shallow, "previous": previous}
    return {**settings, **({"ignore": list(request.ignore)} if request.ignore else {})}


def command_of(request: Request, locations: Sequence[str], strict: bool) -> list[str]:
    named = (shown(public(each)) for each in locations)
    words = ["conformance", "validate", *(f"./{each}" if each.startswith("-") else each for each in named)]
    previous = request.previous and shown(public(request.previous))
    switches = {"strict": strict, "shallow": request.options.shallow, "anonymous": request.access.anonymous}
    switches["follow-links"] = request.access.follow_links
    words += [f"--{name}" for name, on in switches.items() if on]
    endpoint = request.access.endpoint and public(request.access.endpoint)
    values = [("sample", request.options.sample), ("endpoint", endpoint), ("previous", previous)]
    values += [("ignore", pattern) for pattern in request.ignore]
    values += [("limit", f"{name}={amount}") for name, amount in request.limits.items()]
    return words + [word for name, value in values if value for word in (f"--{name}", str(value))]
