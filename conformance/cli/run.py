from pathlib import Path
from typing import Annotated

import typer

from conformance.cli import _options


def command(
    target: _options.Target,
    python: _options.Python = None,
    only: _options.Only = None,
    case: Annotated[
        list[str] | None,
        typer.Option(metavar="'OPERATION JSON'", help="Run this input and not the stored cases. Repeatable."),
    ] = None,
    seed: _options.Seed = 0,
    random: Annotated[int, typer.Option(min=0, metavar="N", help="Add N generated cases per operation.")] = 0,
    large: Annotated[bool, typer.Option(help="Run the large cases, which take most of the time.")] = True,
    baseline: _options.Baseline = None,
    update_baseline: _options.UpdateBaseline = False,
    strict: _options.Strict = False,
    reports: _options.Reports = None,
    timeout: _options.Timeout = None,
    vectors: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Take the cases from exported or saved vectors.")
    ] = None,
    limits: _options.Limits = None,
    verbose: _options.Verbose = False,
) -> None:
    """Test an implementation against the suite."""
    from conformance.cli._limits import parse_limits
    from conformance.cli._outcome import Outcome
    from conformance.mutants.engine.causes import name_causes
    from conformance.progress import progress_bar
    from conformance.runner.run import Run, Settings
    from reference.limits import overriding

    outcome = Outcome(reports or [], baseline, update_baseline, verbose, inputs=[vectors])
    folder = str(vectors) if vectors else None
    settings = Settings(
        target,
        python,
        only or [],
        case or [],
        seed,
        random,
        strict,
        timeout,
        folder,
        limits or [],
        large=large,
    )
    with overriding(parse_limits(limits)), progress_bar() as progress:
        run = Run(settings, progress)
        report = run.perform()
        name_causes(report, run)
    outcome.finish(report, run.case_filter())
