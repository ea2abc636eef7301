"""The validator raises no false alarm on upstream's bytes, and finds what is truly wrong with them."""

import pytest

from conformance.report.findings import Severity
from conformance.validate.engine.plan import Job
from conformance.validate.stt import validate, validate_bundle
from reference.requirement import Unsupported
from reference.storage import LocalStore
from tests.upstream.builds import BUNDLED, DATA

# stt-validate fails these too; reports/upstream-faults.md has their causes.
ERRORS = {
    "points-3d-missing": {"stt/metadata/z-range"},
    "points-capped": {"stt/time/time-end-tight"},
    "points-byte-capped": {"stt/time/time-end-tight"},
}
WARNINGS = {
    "points-absolute-times": {"stt/metadata/layers"},
    "points-adaptive-unsnapped": {"stt/time/bucket-aligned"},
    "seam": {"stt/metadata/bounds"},
    "trips-centroid-bounds": {"stt/metadata/bounds"},
}


def test_verdict(built):
    build, folder = built
    job = Job(LocalStore(folder))
    if build.has("--additive-lod"):
        with pytest.raises(Unsupported, match="additive-partition"):
            validate(job)
        return
    validate(job)
    assert job.findings.broken() == ERRORS.get(build.name, set())
    assert job.findings.broken(Severity.WARNING) == WARNINGS.get(build.name, set())
    assert job.findings.checked["stt/time/time-end-tight"] and not job.unjudged


def test_a_real_bundle_is_valid():
    job = Job(LocalStore(DATA))
    validate_bundle(job, f"{BUNDLED}.sttb")
    assert not (job.findings.broken() or job.findings.broken(Severity.WARNING) or job.unjudged)
    assert job.findings.checked["stt/time/time-end-tight"]
