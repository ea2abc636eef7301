"""Gives each dataset of ours to `stt-validate` and to our validator, and records where they differ.

With upstream's programs on PATH, `python -m tests.upstream.census` rewrites `census.json`.
"""

import json
import subprocess
import tempfile
from pathlib import Path

from conformance.forge.stt.recipe import Recipe
from conformance.report.findings import Severity
from conformance.suite.stt.specimens import everything
from conformance.validate.engine.plan import Job
from conformance.validate.stt import validate
from reference.files import write_folder
from reference.requirement import Unsupported
from reference.storage import MemoryStore
from tests.validate.stt.faults import FAULTS

RECORD = Path(__file__).with_name("census.json")


def upstream_status(files):
    with tempfile.TemporaryDirectory() as scratch:
        write_folder(Path(scratch) / "dataset", files)
        command = ["stt-validate", Path(scratch) / "dataset"]
        return subprocess.run(command, capture_output=True, timeout=120, check=False).returncode


def we_accept(files):
    job = Job(MemoryStore(files))
    try:
        validate(job)
    except Unsupported:
        return False
    return not job.findings.broken() and not job.unjudged


def count(datasets):
    """`datasets` gives, by name, the id of the requirement broken and the files."""
    statuses = {name: upstream_status(files) for name, (_, files) in sorted(datasets.items())}
    ours = {name: we_accept(files) for name, (_, files) in datasets.items()}
    return {
        "datasets": len(datasets),
        "accepted_by_us": sum(ours.values()),
        "accepted_by_stt_validate": sum(status == 0 for status in statuses.values()),
        "stt_validate_crashes_on": [name for name, status in statuses.items() if status not in (0, 1)],
        "verdicts_differ_on": {
            name: datasets[name][0] for name, status in statuses.items() if (status == 0) != ours[name]
        },
    }


def take():
    specimens = everything()
    writer_faults = {
        str(fault): (fault.requirement, fault.dataset.files)
        for fault in FAULTS
        if fault.severity is Severity.ERROR and isinstance(fault.dataset, Recipe)
    }
    return {
        "valid_vectors": count({each.name: (None, each.files) for each in specimens if not each.breaks}),
        "invalid_vectors": count(
            {each.name: (each.breaks.id, each.files) for each in specimens if each.breaks}
        ),
        "invalid_in_validator_tests": count(writer_faults),
    }


if __name__ == "__main__":
    RECORD.write_text(json.dumps(take(), indent=2) + "\n")
