from fnmatch import fnmatchcase
from pathlib import Path
from typing import Annotated

import typer

from conformance.errors import CannotRun
from conformance.text import counted, printable

app = typer.Typer(help="Export the golden vectors, or hold them against the oracle.", no_args_is_help=True)

_STT_SCHEMAS = ("manifest.schema.json", "metadata.schema.json")

Patterns = Annotated[
    list[str] | None, typer.Argument(metavar="[GLOB]...", help="Only these operations or profiles.")
]


@app.command()
def export(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    large: Annotated[bool, typer.Option("--large", help="Make and write the large cases too.")] = False,
) -> None:
    """Copy the vectors out, for use without the runner, with the JSON Schemas of an STT manifest."""
    from importlib import resources

    from conformance.suite.engine.shipped import SHIPPED
    from reference.files import drafting, read_folder, write_folder

    schemas = resources.files("reference.stt.exact")
    files = read_folder(SHIPPED) | {name: schemas.joinpath(name).read_bytes() for name in _STT_SCHEMAS}
    with drafting(folder) as draft:
        write_folder(draft, files)
        if large:
            _export_large(draft)
        count = sum(path.is_file() for path in draft.rglob("*"))
    print(f"Wrote {counted(count, 'file')} to {printable(str(folder))}. README.md there explains them.")


def _export_large(folder: Path) -> None:
    from conformance.progress import progress_bar
    from conformance.suite.engine import large_vectors
    from conformance.suite.engine.registry import large_groups

    with progress_bar() as progress:
        large_vectors.export(folder, large_groups(), progress)


@app.command()
def check(
    patterns: Patterns = None,
    folder: Annotated[
        Path | None, typer.Option("--vectors", metavar="DIR", help="Check an exported copy.")
    ] = None,
) -> None:
    """Regenerate the vectors from the oracle, and exit 1 if the stored ones differ."""
    from conformance.suite.engine.regenerate import drift
    from conformance.suite.engine.shipped import SHIPPED

    if folder and not folder.is_dir():
        raise CannotRun(f"{folder} is not a folder. Make one with: conformance vectors export DIR")
    fresh = _regenerated(patterns)
    found = drift(folder or SHIPPED, fresh)
    for key, how in sorted(found.items()):
        print(printable(f"{key} {how}"))
    if found:
        remedy = "export them again" if folder else "if that is intended, run: conformance vectors update"
        print(f"{counted(len(found), 'file')} drifted from the oracle; {remedy}")
        raise typer.Exit(1)
    print(f"The oracle gives all {counted(len(fresh), 'file')} again.")


@app.command()
def update(patterns: Patterns = None) -> None:
    """Rewrite this installation's vectors from the oracle. For people who add cases."""
    from conformance.suite.engine.indexing import update_index
    from conformance.suite.engine.regenerate import store
    from conformance.suite.engine.shipped import SHIPPED

    print(f"Changed {counted(store(SHIPPED, _regenerated(patterns)), 'file')}.")
    update_index()


def _regenerated(patterns: list[str] | None) -> dict[str, bytes]:
    from conformance.progress import progress_bar
    from conformance.suite.engine.family import FaultyCase
    from conformance.suite.engine.operation import Operation
    from conformance.suite.engine.regenerate import regenerate
    from conformance.suite.engine.registry import operations

    chosen: dict[str, Operation] = {}
    for pattern in patterns or ["*"]:
        matched = {
            name: operation
            for name, operation in operations().items()
            if fnmatchcase(name, pattern) or fnmatchcase(operation.profile.name, pattern)
        }
        if not matched:
            raise CannotRun(f"{pattern} matches no operation or profile. `conformance explain` lists them.")
        chosen |= matched
    try:
        with progress_bar() as progress:
            return regenerate(list(chosen.values()), progress)
    except FaultyCase as error:
        raise CannotRun(str(error)) from None
