"""Checks that a deploy has kept all that the manifest before it names."""

from collections.abc import Sequence
from dataclasses import dataclass

from conformance.errors import CannotRun
from conformance.report.findings import Findings, Sample
from conformance.validate.engine.kind import Dataset
from conformance.validate.engine.place import Place
from conformance.validate.engine.plan import Job
from conformance.validate.stt.named import named_objects
from reference.address import Access, public
from reference.storage import Missing, Store
from reference.stt.constants import MANIFEST_KEY
from reference.stt.requirements.deployment import RETENTION


@dataclass(frozen=True)
class _Retained:
    key: str
    length: int
    size = 0

    def run(self, store: Store, findings: Findings) -> None:
        findings.check(RETENTION)
        try:
            length = store.size(self.key)
        except Missing:
            message = "The previous manifest names this object, and it is gone."
            findings.add(RETENTION, Sample(self.key, message, expected="kept", actual="missing"))
            return
        if length != self.length:
            message = "This object is no longer as long as the previous manifest says."
            findings.add(RETENTION, Sample(self.key, message, expected=self.length, actual=length))

    def split(self) -> Sequence["_Retained"]:
        return ()

    def blame(self, findings: Findings) -> None:
        raise CannotRun(f"A worker died while asking for the size of {self.key}. Try again.")


def previous_objects(location: str, access: Access) -> dict[str, int]:
    place = Place.of(location, access, [MANIFEST_KEY])
    objects = named_objects(place.parent.store, place.name) or named_objects(place.store, MANIFEST_KEY)
    if not objects:
        raise CannotRun(f"--previous {public(location)} is not an STT manifest. Name the earlier one.")
    return objects


def check(job: Job, dataset: Dataset, previous: dict[str, int]) -> None:
    # The validator has judged the objects that both manifests name.
    current = named_objects(dataset.store, dataset.entry) or {}
    retired = [_Retained(key, length) for key, length in previous.items() if key not in current]
    job.findings.check(RETENTION, count=len(previous) - len(retired))
    for _ in job.map(retired, "retention", len(retired)):
        pass
