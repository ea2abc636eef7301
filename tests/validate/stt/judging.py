"""Validates a dataset in memory."""

from conformance.suite.stt.specimens.bundles import Bundle
from conformance.validate.engine.plan import Job
from conformance.validate.stt import validate, validate_bundle
from reference.storage import MemoryStore


def checked(objects):
    validate(job := Job(MemoryStore(objects)))
    return job


def judged(dataset):
    """Validate a `Recipe` or a `Bundle`."""
    if not isinstance(dataset, Bundle):
        return checked(dataset.files)
    validate_bundle(job := Job(MemoryStore({"bundle": dataset.data})), "bundle")
    return job


def found(job):
    """The requirement and severity of each finding."""
    return set(job.findings.tallies)
