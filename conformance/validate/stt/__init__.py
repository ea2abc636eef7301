"""Validates an STT dataset or bundle.

Workers import this package for its units, so what only the client needs is imported on use.
"""

from conformance.validate.engine.plan import Job
from reference.stt.constants import MANIFEST_KEY


def validate(job: Job, manifest_key: str = MANIFEST_KEY) -> None:
    """Validate the dataset at the root of `job.store`."""
    from conformance.validate.stt.dataset import check_dataset

    job.facts["format"] = "STT dataset"
    check_dataset(job, manifest_key)


def validate_bundle(job: Job, key: str) -> None:
    """Validate the bundle `key` in `job.store`, and the dataset inside it."""
    from conformance.validate.stt.dataset import check_dataset
    from conformance.validate.stt.interchange import open_bundle

    job.facts["format"] = "STT bundle"
    if bundle := open_bundle(job, key):
        job.store = bundle
        check_dataset(job, MANIFEST_KEY)
