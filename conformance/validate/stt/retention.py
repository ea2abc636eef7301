"""Checks that a deploy has kept all that the manifest before it names."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NoReturn

from conformance.errors import CannotRun
from conformance.report.findings import Findings
from conformance.validate.engine.kind import Dataset
from conformance.validate.engine.place import Place
from conformance.validate.engine.plan import Job
from conformance.validate.engine.rules import (
    Check,
    Subject,
    Verdicts,
    rule,
)
from conformance.validate.stt.named import named_objects
from reference import units
from reference.address import Access, public
from reference.storage import Missing, Store
from reference.stt.constants import MANIFEST_KEY
from reference.stt.requirements.deployment import RETENTION


@dataclass(frozen=True)
class _Retained:
    key: str
    size = 0

    def __str__(self) -> str:
        return self.key

    def run(self, store: Store, findings: Findings) -> tuple[str, int | None]:
        try:
            return self.key, store.size(self.key)
        except Missing:
            return self.key, None

    def split(self) -> Sequence["_Retained"]:
        return ()

    def blame(self, findings: Findings) -> NoReturn:
        raise CannotRun(f"A worker died while asking for the size of {self.key}. Try again.")


def previous_objects(location: str, access: Access) -> dict[str, int]:
    place = Place.of(location, access, [MANIFEST_KEY])
    objects = named_objects(place.parent.store, place.name) or named_objects(place.store, MANIFEST_KEY)
    if not objects:
        raise CannotRun(f"--previous {public(location)} is not an STT manifest. Name the earlier one.")
    return objects


def check(job: Job, dataset: Dataset, previous: dict[str, int]) -> None:
    _Deploy(job.findings, job, previous, named_objects(dataset.store, dataset.entry) or {}).apply()


@dataclass
class _Deploy(Subject):
    findings: Findings
    job: Job
    previous: dict[str, int]
    current: dict[str, int]

    @rule(RETENTION)
    def retained(self) -> Verdicts:
        retired = [_Retained(key) for key in self.previous if key not in self.current]
        # The validator has judged the objects that both manifests name.
        yield Check(False, things=len(self.previous) - len(retired))
        for key, length in self.job.map(retired, "retention", len(retired)):
            if length is None:
                message = "The previous manifest names this object, and it is gone."
                yield Check(True, message, "kept", "missing", at=key)
            else:
                message = "This object is no longer as long as the previous manifest says."
                yield Check(
                    length != self.previous[key],
                    message,
                    self.previous[key],
                    length,
                    at=key,
                    unit=units.BYTES,
                )
