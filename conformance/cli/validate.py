from typing import Annotated

import typer

from conformance.cli import _options


def command(
    location: Annotated[
        str,
        typer.Argument(
            metavar="PATH_OR_URL",
            help="An STT dataset, manifest or bundle, or the root of a hive store: "
            "a path, or an https, http, s3, gs or az URL.",
        ),
    ],
    strict: _options.Strict = False,
    sample: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Decode only about N tiles or leaves.")
    ] = None,
    shallow: Annotated[
        bool,
        typer.Option("--shallow", help="Decode no tile or array: STT integrity only, hive metadata only."),
    ] = False,
    previous: Annotated[
        str | None,
        typer.Option(metavar="MANIFEST", help="Check that all that this earlier STT manifest names is kept."),
    ] = None,
    baseline: _options.Baseline = None,
    update_baseline: _options.UpdateBaseline = False,
    reports: _options.Reports = None,
    jobs: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Use at most N processes (default: one per core).")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    anonymous: Annotated[
        bool, typer.Option("--anonymous", help="Read a public bucket without credentials.")
    ] = False,
    endpoint: Annotated[
        str | None, typer.Option(metavar="URL", help="The server of a bucket, if not its provider's.")
    ] = None,
    requests: Annotated[
        int, typer.Option(min=1, max=4096, metavar="N", help="Requests to keep in flight for a URL.")
    ] = 64,
    timeout: Annotated[
        float,
        typer.Option(min=0.1, max=86400, metavar="SECONDS", help="How long a server may stay silent."),
    ] = 30,
    follow_links: Annotated[
        bool, typer.Option("--follow-links", help="Follow links out of the dataset, as in a download cache.")
    ] = False,
    limits: _options.Limits = None,
    verbose: _options.Verbose = False,
) -> None:
    """Check an STT dataset or bundle, or a hive store. It is only read."""
    from conformance.cli._limits import parse_limits
    from conformance.cli._outcome import Outcome
    from conformance.errors import CannotRun
    from conformance.progress import progress_bar
    from conformance.validate.engine.plan import Options
    from conformance.validate.engine.reporting import report_of
    from conformance.validate.engine.request import Request
    from conformance.validate.engine.supervisor import supervise
    from reference.address import Access, is_url

    outcome = Outcome(reports or [], baseline, update_baseline, verbose, inputs=[location, previous])
    if endpoint and not any(
        is_url(each) and not each.startswith("http") for each in (location, previous or "")
    ):
        raise CannotRun("--endpoint goes with an s3://, gs:// or az:// URL.")
    if is_url(location) and requests == 1 and not scheduler:
        jobs = 1
    access = Access(anonymous, endpoint, requests, timeout, follow_links)
    request = Request(
        location, Options(sample, shallow), access, previous, jobs, scheduler, parse_limits(limits)
    )
    with progress_bar() as progress:
        result = supervise(request, progress)
    outcome.finish(report_of(request, result, strict), unjudged=result.unjudged)
