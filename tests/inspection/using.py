"""Runs `inspect` and `repair` in this process."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from typer.testing import CliRunner

from conformance import inspection
from conformance.cli import build_app
from conformance.errors import CannotRun
from conformance.schemas import require_valid
from reference.files import write_folder

ROOT = Path(__file__).parents[2]
UPSTREAM = ROOT / "tests/upstream/data"
SCHEMA = Path(inspection.__file__).with_name("inspection.schema.json")
_app = cache(build_app)


class Done(NamedTuple):
    status: int
    text: str


def run(*arguments):
    try:
        result = CliRunner().invoke(_app(), list(map(str, arguments)), catch_exceptions=False)
    except CannotRun as error:
        return Done(2, str(error))
    return Done(result.exit_code, result.stdout)


def inspected(*arguments, status=0):
    done = run("inspect", *arguments, "--json")
    assert done.status == status, done.text
    document = json.loads(done.text)
    require_valid(document, SCHEMA)
    return document


def saved(folder, objects):
    write_folder(folder, objects)
    return folder


def places(job):
    return {sample["place"] for tally in job.findings.tallies.values() for sample in tally.samples}
