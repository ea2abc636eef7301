from pathlib import Path
from typing import Annotated

import typer

from conformance.cli import _options


def command(
    location: Annotated[
        str,
        typer.Argument(metavar="PATH_OR_URL", help="An STT dataset or bundle, or the root of a hive store."),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder for the derived files.")],
    anonymous: _options.Anonymous = False,
    endpoint: _options.Endpoint = None,
    timeout: _options.ServerTimeout = 30,
    follow_links: _options.FollowLinks = False,
    limits: _options.Limits = None,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Show every row, in full.")] = False,
) -> None:
    """Derive a hive store's root MOC, or an STT dataset's stac.json, again. The data is only read."""
    from conformance.api.arguments import folder_of
    from conformance.cli._limits import parse_limits
    from conformance.cli._paths import check_output
    from conformance.errors import CannotRun
    from conformance.inspection.opening import repair
    from conformance.inspection.terminal import repair_lines
    from conformance.progress import progress_bar
    from reference.address import Access
    from reference.files import write_folder
    from reference.limits import overriding

    check_output("--out", out, [folder_of(location)], is_folder=True)
    if out.exists() and any(out.iterdir()):
        raise CannotRun(f"--out {out} is not empty. Name a new or empty folder.")
    access = Access(anonymous, endpoint, timeout=timeout, follow_links=follow_links)
    with overriding(parse_limits(limits)), progress_bar() as progress:
        made = repair(location, access, progress)
    if made.files:
        write_folder(out, made.files)
    else:
        made.notes.append("Nothing was written: what it would be derived from is at fault.")
    print("\n".join(repair_lines(made, out, verbose)).lstrip("\n"))
    raise typer.Exit(1 if made.faults else 0)
