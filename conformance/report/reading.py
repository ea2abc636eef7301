"""Reads a JSON report back."""

from pathlib import Path

from conformance.errors import CannotRun
from conformance.report.document import REPORT_VERSION, Report
from conformance.schemas import require_valid
from reference.jsontext import NotJson, parse_json
from reference.limits import JSON_BYTES, MIB, OverLimit

SCHEMA = Path(__file__).with_name("report.schema.json")
_NEXT_STEP = "Give a file that `--report FILE.json` wrote."


def read_report(path: Path) -> Report:
    """Return the report in `path`, which fits the schema; raise `CannotRun` if there is none."""
    try:
        report = parse_json(_bounded_bytes(path))
    except OSError as error:
        raise CannotRun(f"Cannot read {path}: {error.strerror}. {_NEXT_STEP}") from None
    except NotJson as error:
        raise CannotRun(f"{path} is not JSON: {error}. {_NEXT_STEP}") from None
    except OverLimit as error:
        raise CannotRun(f"Cannot read {path}: {error}.") from None
    if not isinstance(report, dict) or "report_version" not in report:
        raise CannotRun(f"{path} is not a report, since it has no report_version. {_NEXT_STEP}")
    version = report["report_version"]
    if isinstance(version, int) and version > REPORT_VERSION:
        raise CannotRun(
            f"{path} has report_version {version}, and this release reads version {REPORT_VERSION}. "
            "Upgrade mortie-stt-conformance."
        )
    try:
        require_valid(report, SCHEMA)
        _require_consistent(report)
    except ValueError as error:
        raise CannotRun(f"{path} is not a valid report: {error}. {_NEXT_STEP}") from None
    return report


def _bounded_bytes(path: Path) -> bytes:
    JSON_BYTES.check(path.stat().st_size)
    data = bytearray()
    with path.open("rb") as file:
        # A pipe has no size to check beforehand.
        while block := file.read(MIB):
            data += block
            JSON_BYTES.check(len(data))
    return bytes(data)


def _require_consistent(report: Report) -> None:
    """Keep an edited or damaged file from being published as a pass."""
    if report["verdict"] != "error" and (report["error"] or not report["complete"]):
        raise ValueError(f"its verdict is {report['verdict']}, but the job was not finished")
    heeded = (each for each in report["findings"] if "ignored" not in each)
    if report["verdict"] == "pass" and any(each["severity"] == "error" for each in heeded):
        raise ValueError("its verdict is pass, but it lists errors")
