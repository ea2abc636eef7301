from pathlib import Path
from typing import Annotated

import typer

from conformance.cli import _options

_SECONDS = 60


def command(
    target: _options.Target,
    python: _options.Python = None,
    only: _options.Only = None,
    seconds: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="How long to grow inputs. Without --inputs, 60.")
    ] = None,
    inputs: Annotated[int | None, typer.Option(min=1, metavar="N", help="Stop after so many inputs.")] = None,
    seed: _options.Seed = 0,
    save: Annotated[Path, typer.Option(metavar="DIR", help="Where to save the findings.")] = Path(
        "fuzz-findings"
    ),
    strict: _options.Strict = False,
    reports: _options.Reports = None,
    timeout: _options.Timeout = None,
    verbose: _options.Verbose = False,
) -> None:
    """Fuzz an implementation's decoders, and judge their answers against the oracle. Needs atheris."""
    from conformance.cli._outcome import Outcome
    from conformance.cli._paths import require_writable
    from conformance.fuzzing.targeted.campaign import Campaign
    from conformance.progress import progress_bar
    from conformance.runner.run import Settings

    outcome = Outcome(reports or [], verbose=verbose)
    require_writable("--save", save, save)
    settings = Settings(target, python, only or [], seed=seed, strict=strict, timeout=timeout)
    with progress_bar() as progress:
        report = Campaign(
            settings, seconds if seconds or inputs else _SECONDS, save, progress, inputs
        ).perform()
    outcome.finish(report)
