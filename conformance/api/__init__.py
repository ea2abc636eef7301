"""What `import conformance` offers, and the commands call. Each function imports its machinery when run."""

from conformance.api.report import Finding, Interrupted, Report, Sample
from conformance.api.running import run_target
from conformance.api.validating import validate_dataset
from conformance.errors import CannotRun

__all__ = ["CannotRun", "Finding", "Interrupted", "Report", "Sample", "run_target", "validate_dataset"]
