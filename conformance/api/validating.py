"""`conformance.validate_dataset`."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from conformance.api.arguments import Location, checked_limits, folder_of, require_positive, texts
from conformance.api.known import Known
from conformance.api.report import Interrupted, Report
from conformance.errors import CannotRun
from conformance.progress import Progress, Silent
from conformance.report.ignoring import require_matching
from reference.address import Access, is_url


def validate_dataset(
    path_or_url: Location | Iterable[Location],
    *,
    strict: bool = False,
    ignore: str | Iterable[str] = (),
    config: Location | None = None,
    baseline: Location | None = None,
    cache: Location | None = None,
    sample: int | None = None,
    shallow: bool = False,
    previous: Location | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    anonymous: bool = False,
    endpoint: str | None = None,
    requests: int = Access.requests,
    timeout: float = Access.timeout,
    follow_links: bool = False,
    limits: Mapping[str, int] | None = None,
    progress: Progress | None = None,
) -> Report:
    """Check a dataset, a folder of them, or several. The options are the flags of `conformance validate`.

    Data that cannot be judged gives the verdict `error`. An option that cannot be used raises `CannotRun`.
    """
    from conformance.validate.engine.many import validate_all
    from conformance.validate.engine.plan import Options
    from conformance.validate.engine.request import INTERRUPTED, Request

    locations, patterns, known = texts(path_or_url), texts(ignore), Known(baseline)
    earlier = os.fspath(previous) if previous else None
    if not locations:
        raise CannotRun("There is nothing to validate. Name a path or a URL.")
    require_positive(sample=sample, jobs=jobs, requests=requests, timeout=timeout)
    if endpoint and not any(
        is_url(each) and not each.startswith("http") for each in (*locations, earlier or "")
    ):
        raise CannotRun("--endpoint goes with an s3://, gs:// or az:// URL.")
    require_matching(patterns, "--ignore")
    request = Request(
        locations[0],
        Options(sample, shallow),
        Access(anonymous, endpoint, requests, timeout, follow_links, identifies=bool(cache)),
        earlier,
        jobs,
        scheduler,
        checked_limits(limits),
        ignore=tuple(dict.fromkeys(patterns + _configured(config))),
        cache=_cache_folder(cache, locations) if cache else None,
    )
    document, unjudged = validate_all(request, locations, strict, progress or Silent())
    report = Report(document, unjudged=unjudged)
    if report.error == INTERRUPTED:
        raise Interrupted(report)
    return known.apply(report)


def _configured(config: Location | None) -> list[str]:
    if config is None:
        return []
    from conformance.targets.config import read_ignored

    patterns = read_ignored(Path(config))
    require_matching(patterns, f"In {config}, ignore")
    return patterns


def _cache_folder(cache: Location, locations: Iterable[str]) -> Path:
    folder = Path(os.path.realpath(cache))
    for location in map(folder_of, locations):
        if location and not is_url(location) and folder.is_relative_to(os.path.realpath(location)):
            raise CannotRun(f"--cache {cache} is inside {location}, which is only read. Name another place.")
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise CannotRun(f"Cannot make the folder --cache {cache}: {error.strerror}. Name another.") from None
    return folder
