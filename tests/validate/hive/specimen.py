"""Small stores to damage, and the findings that validating one gives."""

import json
import warnings
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
import zarr
from zarr.core.buffer import default_buffer_prototype
from zarr.dtype import VariableLengthBytes

from conformance.forge.edits import DROP
from conformance.forge.hive.store import HiveStore
from conformance.report.findings import Severity
from conformance.validate.engine.plan import Job, Options
from conformance.validate.hive import validate
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.stamps import STAMP_KEY
from reference.mortie.hive.windows import Window
from reference.mortie.hive.writer import Draft, Field, path_of, write_store
from reference.mortie.hive.zstd import stored_frame
from reference.storage import MemoryStore

RANKS = (0, 2, 5, 15)
SEASONS = {"melt": Window(0, 1000), "freeze": Window(1000, 2000)}
TOC = {"temporal": {"spec": "zagg-toc/1", "shape": "per-cell", "grammar": "mortie-toc/1"}}
LOCATED = {"located": {"spec": "zagg-located/1", "grammar": "mortie-morton/1"}}


def validated(store, **options):
    job = Job(MemoryStore(store) if isinstance(store, dict) else store, Options(**options))
    validate(job)
    return job


def found(job):
    """The count of each requirement that has findings, of any severity."""
    return {requirement: tally.count for (requirement, _), tally in job.findings.tallies.items()}


def errors(job):
    return job.findings.broken(Severity.ERROR)


def fields_of(cells):
    return {
        "seen": Field("uint64", [0] * (cells - 1) + [0x932610CAE9813400], TOC),
        "where": Field("uint64", [0x5000000000000030] * cells, LOCATED),
    }


class Specimen(HiveStore):
    """A clean store with a bitmap leaf at 411, a full one at 412, and a southern one with a version."""

    def __init__(self, version=1, schedule="none", window=None, grouping=1, cell_order=4):
        self.manifest = Manifest(
            version, 2, cell_order, grouping, schedule, SEASONS if schedule == "explicit" else {}
        )
        cells = 4 ** (cell_order - 2)
        fields = fields_of(cells)
        drafts = {
            "leaf": Draft("411", [rank for rank in RANKS if rank < cells], window, fields=fields),
            "full": Draft("412", range(cells), window, encoding="full", fields=fields),
            "versioned": Draft("-534", [0], window, version="run-a-1", fields=fields),
            "overview": Draft("41", [0], window, role="overview"),
            "column": Draft("411", [0], window, role="column"),
        }
        super().__init__(write_store(self.manifest, drafts.values()))
        self.paths = {name: path_of(self.manifest, draft) for name, draft in drafts.items()}
        self.paths["node"] = self.paths["leaf"].rpartition("/")[0]

    def key(self, pattern):
        return pattern.format(**self.paths)

    def head(self, *path, **changes):
        return self.edit("morton_hive.json", *path, **changes)

    def moc(self, **changes):
        return self.edit("coverage.moc", **changes)

    def stamp(self, *path, of="leaf", **changes):
        return self.edit(f"{self.paths[of]}/zarr.json", "attributes", STAMP_KEY, *path, **changes)

    def envelope(self, **changes):
        return self.stamp("coverage", **changes)

    def dggs(self, **changes):
        return self.edit("{leaf}/4/zarr.json", "attributes", "dggs", **changes)

    def bitmap(self, raw=None, stored=None):
        stored = stored_frame(raw) if stored is None else stored
        return self.reseal("{leaf}/coverage.moc", stored)

    def unhashed(self):
        return self.stamp(content_hashes=DROP)

    def alone(self):
        """Leave one source leaf, so that its arrays can change and differ from no other's."""
        return self.remove("{full}").remove("{versioned}").moc(ranges=[["411", "411"]])

    def record(self, name="stats.json", **members):
        return self.put(f"{{node}}/{name}", json.dumps(members).encode())

    def counted(self, ranks, of="leaf"):
        counts = np.frombuffer(self[key := f"{self.paths[of]}/4/count/c/0"], "<i4")
        return self.reseal(key, (counts * np.isin(np.arange(16), ranks)).astype("<i4").tobytes())

    def uncounted(self):
        return self.alone().unhashed().remove(f"{{leaf}}/{self.manifest.cell_order}/count")

    def words(self, array="morton"):
        return np.frombuffer(self[self.key(f"{{leaf}}/4/{array}/c/0")], "<u8").copy()

    def word(self, position, word, array="morton"):
        """Change one word, and the hashes with it."""
        words = self.words(array)
        words[position] = word
        return self.reseal(f"{{leaf}}/4/{array}/c/0", words.tobytes())

    @contextmanager
    def in_zarr(self, folder):
        """Let the zarr library work on a folder."""
        prefix, buffer = self.key(folder), default_buffer_prototype().buffer
        inside = (key for key in self if key.startswith(f"{prefix}/"))
        objects = {key[len(prefix) + 1 :]: buffer.from_bytes(self[key]) for key in inside}
        with warnings.catch_warnings(action="ignore"):
            yield objects
        self.update({f"{prefix}/{key}": value.to_bytes() for key, value in objects.items()})

    def consolidated(self):
        with self.in_zarr("{leaf}") as leaf:
            zarr.consolidate_metadata(leaf)
        return self

    def ragged(self, name, cells, declared, **options):
        values = np.array([*cells, *[b""] * (16 - len(cells))], object)
        with self.in_zarr(f"{{leaf}}/4/{name}") as array:
            options |= {"dtype": VariableLengthBytes(), "attributes": {"ragged": declared}}
            zarr.create_array(array, shape=values.shape, **options)[...] = values
        return self

    def resized(self, length, *arrays):
        for array in arrays:
            self.edit(f"{{leaf}}/4/{array}/zarr.json", shape=[length])
        return self.unhashed()


@dataclass(frozen=True)
class Unlisted(MemoryStore):
    """What plain HTTP offers."""

    can_list = False

    def keys(self, folder):
        raise AssertionError("this store cannot list")
