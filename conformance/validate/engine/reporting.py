"""Turns the result of a validation into its report."""

from conformance.report.document import Report, build_report
from conformance.report.findings import shown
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
    elif result.unjudged and not findings.broken():
        error = f"Cannot judge all of this data: {result.unjudged[0]}"
    previous = request.previous and shown(public(request.previous))
    return build_report(
        kind="validate",
        subject={"name": location, "version": "", "location": location, "facts": result.facts},
        settings={"sample": options.sample, "shallow": options.shallow, "previous": previous},
        command=_command(request, location, previous, strict),
        findings=findings,
        strict=strict,
        partial=options.shallow or options.sample is not None,
        error=error and shown(error),
    )


def _command(request: Request, location: str, previous: str | None, strict: bool) -> list[str]:
    words = ["conformance", "validate", f"./{location}" if location.startswith("-") else location]
    switches = {"strict": strict, "shallow": request.options.shallow, "anonymous": request.access.anonymous}
    switches["follow-links"] = request.access.follow_links
    words += [f"--{name}" for name, on in switches.items() if on]
    endpoint = request.access.endpoint and public(request.access.endpoint)
    values = [("sample", request.options.sample), ("endpoint", endpoint), ("previous", previous)]
    values += [("limit", f"{name}={amount}") for name, amount in request.limits.items()]
    return words + [word for name, value in values if value for word in (f"--{name}", str(value))]
