from pathlib import Path
from typing import Annotated

import typer

from conformance.cli import _options


def command(
    location: Annotated[
        str | None,
        typer.Argument(
            metavar="[PATH_OR_URL]", help="An STT dataset or bundle, or the root of a hive store."
        ),
    ] = None,
    tile: Annotated[
        str | None,
        typer.Option(metavar="Z/X/Y@TIME", help="Show one STT tile. A finding's place will do, in quotes."),
    ] = None,
    leaf: Annotated[
        str | None, typer.Option(metavar="ID", help="Show one hive leaf. A finding's place will do.")
    ] = None,
    word: Annotated[
        str | None, typer.Option(metavar="W", help="Decode a morton word, a decimal id or a toc word.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    reports: Annotated[
        list[Path] | None,
        typer.Option("--report", metavar="FILE", help="Write .html, .geojson or .json. Repeatable."),
    ] = None,
    anonymous: _options.Anonymous = False,
    endpoint: _options.Endpoint = None,
    timeout: _options.ServerTimeout = 30,
    follow_links: _options.FollowLinks = False,
    limits: _options.Limits = None,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Show every row, in full.")] = False,
) -> None:
    """Show what a dataset, a tile, a leaf or a word holds."""
    from conformance.api.arguments import folder_of
    from conformance.cli._limits import parse_limits
    from conformance.cli._paths import check_output
    from conformance.errors import CannotRun
    from conformance.inspection import formats
    from conformance.inspection.terminal import inspection_lines
    from conformance.progress import progress_bar
    from reference.address import Access
    from reference.files import write_file
    from reference.limits import overriding

    if (location is None) == (word is None) or [tile, leaf, word].count(None) < 2:
        raise CannotRun("Give PATH_OR_URL, perhaps with --tile or --leaf, or else --word W alone.")
    for path in reports or ():
        if path.suffix.lower() not in formats.FORMATS:
            raise CannotRun(
                f"--report {path} names no format. End it in one of {', '.join(formats.FORMATS)}."
            )
        # Of these formats, only JSON can be part of a dataset.
        is_json = path.suffix.lower() == ".json"
        check_output("--report", path, [folder_of(location)] if location and is_json else [])
    if location is None:
        from conformance.inspection.words import inspect_word

        found = inspect_word(word or "")
    else:
        from conformance.inspection.opening import inspect

        access = Access(anonymous, endpoint, timeout=timeout, follow_links=follow_links)
        with overriding(parse_limits(limits)), progress_bar() as progress:
            found = inspect(location, access, progress, tile, leaf)
    for path in reports or ():
        write_file(path, formats.FORMATS[path.suffix.lower()](found).encode())
    print(formats.as_json(found).rstrip() if as_json else "\n".join(inspection_lines(found, verbose)))
    raise typer.Exit(1 if found.faults else 0)
