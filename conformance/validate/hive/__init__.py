"""Validates a morton-hive store: a survey of the tree, a map over its zarrs, then the checks across them."""

from conformance.validate.engine.kind import Kind
from conformance.validate.engine.plan import Job
from conformance.validate.hive.recognition import is_unmarked_root
from reference.mortie.hive.manifest import MANIFEST_NAME


def validate(job: Job) -> None:
    from conformance.validate.hive import root

    root.validate(job)


STORE = Kind(
    "hive store",
    spec="mortie",
    rules=f"{__name__}.root",
    validate=lambda job, entry: validate(job),
    suffixes=(".json", ".moc"),
    marker=MANIFEST_NAME,
    has_products=True,
    is_unmarked=is_unmarked_root,
)
