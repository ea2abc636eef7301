"""Flags that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

Target = Annotated[
    str,
    typer.Option(
        metavar="T",
        help="A folder with a conformance.toml, an executable, a .py file of functions, or a built-in name: "
        "exact, fast, mortie, moczarr, healpy, hpgeom, cdshealpix, healpix-geo, zagg.",
    ),
]
Python = Annotated[str | None, typer.Option(metavar="EXE", help="The interpreter for a Python target.")]
Only = Annotated[
    list[str] | None,
    typer.Option(
        metavar="GLOB", help="Only these ids, operations or profiles, such as 'mortie/11*'. Repeatable."
    ),
]
Seed = Annotated[int, typer.Option(metavar="N", help="The seed of generated cases.")]
Timeout = Annotated[
    float | None,
    typer.Option(min=0.1, max=86400, metavar="SECONDS", help="Time for one request (default 10)."),
]
Strict = Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="Show every sample and note.")]
Reports = Annotated[
    list[Path] | None,
    typer.Option(
        "--report",
        metavar="FILE",
        help="Write a report: .json, .html, .xml, .sarif, .md or .svg. Repeatable.",
    ),
]
Baseline = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Known failures, which do not fail the job.")
]
UpdateBaseline = Annotated[
    bool, typer.Option("--update-baseline", help="Rewrite the baseline from this result.")
]
Limits = Annotated[
    list[str] | None,
    typer.Option("--limit", metavar="NAME=N", help="Raise a limit on input size. Repeatable."),
]
Anonymous = Annotated[bool, typer.Option("--anonymous", help="Read a public bucket without credentials.")]
Endpoint = Annotated[
    str | None, typer.Option(metavar="URL", help="The server of a bucket, if not its provider's.")
]
ServerTimeout = Annotated[
    float, typer.Option(min=0.1, max=86400, metavar="SECONDS", help="How long a server may stay silent.")
]
FollowLinks = Annotated[
    bool, typer.Option("--follow-links", help="Follow links out of the dataset, as in a download cache.")
]
