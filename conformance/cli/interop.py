from typing import Annotated

import typer

from conformance.cli import _options


def command(
    target: Annotated[list[str], typer.Option(metavar="T", help="A target, as for `run`. Give two or more.")],
    python: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[T=]EXE",
            help="The interpreter for the Python target T, or for all but exact and fast. Repeatable.",
        ),
    ] = None,
    only: _options.Only = None,
    seed: _options.Seed = 0,
    random: Annotated[int, typer.Option(min=0, metavar="N", help="Add N generated cases per operation.")] = 0,
    large: Annotated[bool, typer.Option(help="Run the large cases, which take most of the time.")] = True,
    baseline: _options.Baseline = None,
    update_baseline: _options.UpdateBaseline = False,
    strict: _options.Strict = False,
    reports: _options.Reports = None,
    timeout: _options.Timeout = None,
    limits: _options.Limits = None,
    verbose: _options.Verbose = False,
) -> None:
    """Try every writer against every reader, and say which side is at fault."""
    from conformance.cli._limits import parse_limits
    from conformance.cli._outcome import Outcome
    from conformance.progress import progress_bar
    from conformance.runner.interop.job import Interop, Settings
    from reference.limits import overriding

    outcome = Outcome(reports or [], baseline, update_baseline, verbose)
    settings = Settings(target, python or [], only or [], seed, random, strict, timeout, limits or [], large)
    with overriding(parse_limits(limits)), progress_bar() as progress:
        job = Interop(settings, progress)
        report = job.perform()
    outcome.finish(report, job.visited)
