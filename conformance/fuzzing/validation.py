"""What holds of either validator on any files."""

import json
from collections.abc import Callable, Mapping

from conformance.fuzzing.harness import require
from conformance.report.document import build_report
from conformance.report.findings import Findings
from conformance.validate.engine.plan import Job, Options
from reference.limits import OverLimit
from reference.requirement import Unsupported
from reference.storage import MemoryStore

Validator = Callable[[Job], None]

_PARTIAL = {0: Options(shallow=True), 1: Options(sample=1)}


def is_valid(validate: Validator, files: Mapping[str, bytes]) -> bool:
    """Return the verdict. One input in four, chosen by its length, also gets a partial validation."""
    whole = _findings(validate, files, Options())
    valid = whole is not None and not whole.broken()
    if options := _PARTIAL.get(sum(map(len, files.values())) % 8):
        partial = _findings(validate, files, options)
        require(
            not (valid and partial and partial.broken()), f"{options} finds no error that all checks miss"
        )
    return valid


def _findings(validate: Validator, files: Mapping[str, bytes], options: Options) -> Findings | None:
    """Validate as far as a finished report. Return None if some of the data cannot be judged."""
    job = Job(MemoryStore(files), options)
    try:
        validate(job)
    except (Unsupported, OverLimit):
        return None
    subject = {"name": "", "version": "", "location": "", "facts": job.facts}
    report = build_report(kind="validate", subject=subject, settings={}, command=[], findings=job.findings)
    json.dumps(report, allow_nan=False)
    return None if job.unjudged else job.findings
