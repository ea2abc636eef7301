"""Validates an STT dataset or bundle.

Workers import this package for its units, so what only the client needs is imported on use.
"""

from collections.abc import Callable

from conformance.validate.engine.kind import Dataset, Kind
from conformance.validate.engine.place import Place
from conformance.validate.engine.plan import Job
from reference.address import Access
from reference.storage import Store
from reference.stt.constants import MANIFEST_KEY

_OBJECTS = {"packs": ".sttp", "index": ".sttd"}


def validate(job: Job, manifest_key: str = MANIFEST_KEY) -> None:
    """Validate the dataset at the root of `job.store`."""
    from conformance.validate.stt.dataset import check_dataset

    job.facts["format"] = DATASET.name
    check_dataset(job, manifest_key)


def validate_bundle(job: Job, key: str) -> None:
    """Validate the bundle `key` in `job.store`, and the dataset inside it."""
    from conformance.validate.stt.dataset import check_dataset
    from conformance.validate.stt.interchange import open_bundle

    job.facts["format"] = BUNDLE.name
    if bundle := open_bundle(job, key):
        job.store = bundle
        check_dataset(job, MANIFEST_KEY)


def _retention(dataset: Dataset, previous: str, access: Access) -> Callable[[Job], None]:
    from conformance.validate.stt import retention

    objects = retention.previous_objects(previous, access)
    return lambda job: retention.check(job, dataset, objects)


def _check_serving(job: Job, dataset: Dataset) -> None:
    from conformance.validate.stt import deployment

    deployment.check(dataset, job.findings)


def _is_manifest(folder: Store, name: str) -> bool:
    return name.lower().endswith(".json") and b'"stt-packed"' in folder.read_range(name, 0, 1 << 26)


def _has_objects(place: Place, shown: str) -> bool:
    store = place.store
    folders = [child.name for child in store.children("") if child.is_folder and child.name in _OBJECTS]
    return any(child.name.endswith(_OBJECTS[name]) for name in folders for child in store.children(name))


DATASET = Kind(
    "STT dataset",
    spec="stt",
    rules=f"{__name__}.dataset",
    validate=validate,
    suffixes=(".json", *_OBJECTS.values()),
    marker=MANIFEST_KEY,
    parts=(*_OBJECTS, "stac.json"),
    is_entry=_is_manifest,
    is_unmarked=_has_objects,
    retention=_retention,
    check_serving=_check_serving,
)
BUNDLE = Kind(
    "STT bundle",
    spec="stt",
    rules=f"{__name__}.dataset",
    validate=validate_bundle,
    suffixes=(".sttb",),
    is_entry=lambda folder, name: name.lower().endswith(".sttb") or folder.read_range(name, 0, 4) == b"STTB",
)
