"""Validates a dataset in memory."""

import pickle
from dataclasses import dataclass

from conformance.suite.stt.specimens.bundles import Bundle
from conformance.validate.engine.plan import Job
from conformance.validate.stt import packs, validate, validate_bundle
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


@dataclass
class Splitting(Job):
    """Splits every unit as far as it goes, and sends each through pickle."""

    fatal: int = -1

    def map(self, units, *_):
        for unit in units:
            if parts := unit.split():
                yield from self.map(reversed(parts))
            elif isinstance(unit, packs.PackRange) and self.fatal in unit.tiles.entries.index:
                yield unit.blame(self.findings)
            else:
                yield pickle.loads(pickle.dumps(unit)).run(self.store, self.findings)
