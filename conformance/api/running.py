"""`conformance.run_target`."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from conformance.api.arguments import Location, checked_limits, require_positive, texts
from conformance.api.known import Known
from conformance.api.report import Interrupted, Report
from conformance.progress import Progress
from reference.limits import overriding


def run_target(
    target: Location,
    *,
    python: Location | None = None,
    only: str | Iterable[str] = (),
    cases: str | Iterable[str] = (),
    datasets: Location | Iterable[Location] = (),
    seed: int = 0,
    random: int = 0,
    large: bool = True,
    strict: bool = False,
    baseline: Location | None = None,
    timeout: float | None = None,
    vectors: Location | None = None,
    transcript: Location | None = None,
    keep: Location | None = None,
    save: Location | None = None,
    limits: Mapping[str, int] | None = None,
    progress: Progress | None = None,
) -> Report:
    """Test an implementation against the suite. The options are the flags of `conformance run`.

    A target that cannot be run gives the verdict `error`. An option that cannot be used raises `CannotRun`.
    """
    from conformance.runner.run import Run, Settings

    require_positive(timeout=timeout, random=random or None)
    limits, known = checked_limits(limits), Known(baseline)
    settings = Settings(
        os.fspath(target),
        os.fspath(python) if python else None,
        texts(only),
        texts(cases),
        seed,
        random,
        strict,
        timeout,
        os.fspath(vectors) if vectors else None,
        [f"{name}={amount}" for name, amount in limits.items()],
        large=large,
        datasets=texts(datasets),
    )
    with overriding(limits):
        run = Run(settings, progress, transcript=_path(transcript), keep=_path(keep), save=_path(save))
        document = run.perform()
        if document["findings"]:
            from conformance.mutants.engine.causes import name_causes

            name_causes(document, run)
    report = Report(document, run.case_filter())
    if run.interrupted:
        raise Interrupted(report)
    return known.apply(report)


def _path(location: Location | None) -> Path | None:
    return Path(location) if location else None
