import json
import shlex
from enum import StrEnum
from pathlib import Path
from string import Template
from typing import Annotated

import typer

from conformance import __version__
from conformance.errors import CannotRun
from conformance.text import printable
from reference.files import read_folder, write_file

_SKELETONS = Path(__file__).parents[1] / "skeletons"
_BASELINE = "baseline.toml"


class Language(StrEnum):
    PYTHON = "python"
    JAVASCRIPT = "javascript"
    RUST = "rust"
    GO = "go"


_START = {
    Language.PYTHON: 'script = "adapter.py"',
    Language.JAVASCRIPT: 'command = ["node", "adapter.mjs"]',
    Language.RUST: 'command = ["cargo", "run", "--quiet"]\nstartup_timeout = 600  # it compiles first',
    Language.GO: 'command = ["go", "run", "."]\nstartup_timeout = 600  # it compiles first',
}


def command(
    folder: Annotated[Path, typer.Argument(metavar="[DIR]", help="Where to write it.")] = Path("adapter"),
    language: Annotated[Language, typer.Option(case_sensitive=False)] = Language.PYTHON,
) -> None:
    """Write an adapter skeleton, with its conformance.toml, an empty baseline and a CI workflow."""
    from conformance.commit import source_commit
    from conformance.report.baseline_update import EMPTY_BASELINE
    from conformance.targets.target import builtin_names

    # Installers compile the Python skeleton.
    files = {
        key: data for key, data in read_folder(_SKELETONS / language).items() if not key.endswith(".pyc")
    }
    # A built-in name would win over a folder of that name.
    target = ("./" if str(folder) in builtin_names() else "") + folder.as_posix()
    baseline = (folder / _BASELINE).as_posix()
    gate = printable(shlex.join(["conformance", "run", "--target", target, "--baseline", baseline]))
    commit = source_commit()
    values = {
        "start": _START[language],
        "version": __version__,
        "commit": commit or "COMMIT",
        "command": gate,
        "target": json.dumps(target),
        "baseline": json.dumps(baseline),
    }
    for template in _SKELETONS.glob("*.in"):
        files[template.stem] = Template(template.read_text(encoding="utf-8")).substitute(values).encode()
    files[_BASELINE] = EMPTY_BASELINE.encode()

    if taken := [key for key in files if (folder / key).exists()]:
        raise CannotRun(f"{folder / taken[0]} exists already, so nothing was written. Name another folder.")
    for key, data in sorted(files.items()):
        write_file(folder / key, data)
        print(printable(f"Wrote {folder / key}"))
    if not commit:
        print("This copy of the kit does not know its commit. Write it in place of COMMIT in the workflow.")
    print(f"Next, run this. It says what to implement first:\n  {gate}")
