import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

from conformance.cli import _options

_OUR_KEYS = re.compile(rb"(?im)(^|\r)[^\w#\r\n]*(validate\s*[].=]|ignore\s*=)")


def command(
    locations: Annotated[
        list[str],
        typer.Argument(
            metavar="PATH_OR_URL...",
            help="An STT dataset, manifest or bundle, the root of a hive store, or a folder of them: "
            "a path, or an https, http, s3, gs or az URL.",
        ),
    ],
    strict: _options.Strict = False,
    ignore: Annotated[
        list[str] | None,
        typer.Option(
            metavar="GLOB", help="Report these requirement ids, but do not fail on them. Repeatable."
        ),
    ] = None,
    config: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Read [validate] ignore from here (default: ./conformance.toml)."),
    ] = None,
    cache: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Keep results here, and reuse them for data that has not changed."),
    ] = None,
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
    anonymous: _options.Anonymous = False,
    endpoint: _options.Endpoint = None,
    requests: Annotated[
        int, typer.Option(min=1, max=4096, metavar="N", help="Requests to keep in flight for a URL.")
    ] = 64,
    timeout: _options.ServerTimeout = 30,
    follow_links: _options.FollowLinks = False,
    limits: _options.Limits = None,
    verbose: _options.Verbose = False,
) -> None:
    """Check STT datasets and bundles, or hive stores. They are only read."""
    from conformance.api import validate_dataset
    from conformance.api.arguments import folder_of
    from conformance.cli._limits import parse_limits
    from conformance.cli._outcome import Outcome

    inputs = [*locations, *map(folder_of, locations), previous]
    outcome = Outcome(reports or [], baseline, update_baseline, verbose, inputs)
    outcome.conclude(
        lambda progress: validate_dataset(
            locations,
            strict=strict,
            ignore=ignore or (),
            config=config or _config_here(),
            cache=cache,
            sample=sample,
            shallow=shallow,
            previous=previous,
            jobs=jobs,
            scheduler=scheduler,
            anonymous=anonymous,
            endpoint=endpoint,
            requests=requests,
            timeout=timeout,
            follow_links=follow_links,
            limits=parse_limits(limits),
            progress=progress,
        )
    )


def _config_here() -> Path | None:
    """One that only describes a target is none of this command's business, even if it is faulty."""
    path = Path("conformance.toml")
    with suppress(OSError):
        # Without its zero bytes, UTF-16 gets as far as the message about it.
        if path.is_file() and _OUR_KEYS.search(path.read_bytes().replace(b"\0", b"")):
            return path
    return None
