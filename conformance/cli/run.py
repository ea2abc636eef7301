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
    dataset: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATH_OR_URL",
            help="Read this STT dataset, bundle or hive store, and not the stored cases. Repeatable.",
        ),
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
    transcript: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write every line to and from the target here.")
    ] = None,
    keep: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep the files of failing cases in this folder.")
    ] = None,
    save: Annotated[
        Path, typer.Option(metavar="DIR", help="Where to save a generated dataset that fails, once shrunk.")
    ] = Path("random-findings"),
    limits: _options.Limits = None,
    verbose: _options.Verbose = False,
) -> None:
    """Test an implementation against the suite."""
    from conformance.api import run_target
    from conformance.api.arguments import folder_of
    from conformance.cli._limits import parse_limits
    from conformance.cli._outcome import Outcome
    from conformance.cli._paths import check_output

    datasets = dataset or []
    folders = [folder_of(str(each)) for each in datasets]
    outcome = Outcome(reports or [], baseline, update_baseline, verbose, inputs=[vectors, *folders])
    script = target if Path(target).is_file() else None
    check_output("--transcript", transcript, [baseline, vectors, script, *datasets, *(reports or ())])
    check_output("--keep", keep, [vectors, *datasets], is_folder=True)
    outcome.conclude(
        lambda progress: run_target(
            target,
            python=python,
            only=only or (),
            cases=case or (),
            datasets=datasets,
            seed=seed,
            random=random,
            large=large,
            strict=strict,
            timeout=timeout,
            vectors=vectors,
            transcript=transcript,
            keep=keep,
            save=save,
            limits=parse_limits(limits),
            progress=progress,
        )
    )
