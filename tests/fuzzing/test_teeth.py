"""The mutators get past the checksums, and the harnesses notice a planted fault."""

from collections import Counter
from dataclasses import replace

import pytest

from conformance.fuzzing.container import join_files, split_files
from conformance.fuzzing.harness import Broken, load, outcome
from conformance.fuzzing.hive import mutate_store
from conformance.fuzzing.mutation import Mutator
from conformance.fuzzing.stt.datasets import mutate_dataset
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.writer import Draft, write_store
from reference.storage import MemoryStore
from reference.stt.exact import directory, layer
from reference.stt.reader import Dataset
from reference.stt.writer import WriteOptions, write_dataset
from tests.fuzzing.inputs import seeds_of
from tests.reference.stt import samples
from tests.validate.hive.specimen import found, validated


def hunt(name, tries):
    harness, seeds = load(name), seeds_of(name)
    for seed in range(tries):
        mutator = Mutator(seed)
        harness.check(harness.mutate(mutator.random.choice(seeds), mutator))


def test_changed_datasets_are_resealed():
    def read(files):
        dataset = Dataset(MemoryStore(files))
        list(dataset.read_many(dataset.entries()))

    files = write_dataset(samples.tiled(samples.lines()), WriteOptions(page_entries=1))
    outcomes = [outcome(read, mutate_dataset(files, Mutator(seed))) for seed in range(200)]
    reasons = Counter(each.reason.rpartition("/")[2] for each in outcomes if each)
    # One change in four leaves the seals alone on purpose.
    assert sum(reasons[slug] for slug in ("blob-crc", "content-address", "page-hash", "template-hash")) < 50
    assert len(reasons) > 15


def test_changed_chunks_and_bitmaps_are_resealed():
    files = write_store(Manifest(1, 1, 3), [Draft("41", [0, 2])])
    stores = (mutate_store(files, Mutator(seed)) for seed in range(150))
    chunk = "4/1/41.zarr/3/morton/c/0"
    changed = [store for store in stores if store.get(chunk, files[chunk]) != files[chunk]]
    broken = {requirement for store in changed for requirement in found(validated(store))}
    assert broken and "mortie/6.1/content-hashes" not in broken


def test_a_directory_decoder_that_keeps_the_offset_between_packs_is_noticed(monkeypatch):
    monkeypatch.setattr(directory, "_expected_offset", lambda previous, _: previous.offset + previous.length)
    with pytest.raises(Broken, match="exact and fast agree"):
        hunt("directory", 500)


def test_a_frame_decoder_that_ignores_the_time_step_is_noticed(monkeypatch):
    sound = layer._vertex_time

    def stepless(stored, start, meta):
        return sound(stored, start, replace(meta, vt=meta.vt and (meta.vt[0], 1)))

    monkeypatch.setattr(layer, "_vertex_time", stepless)
    with pytest.raises(Broken, match="exact and fast agree"):
        hunt("frame", 2000)


def test_files_survive_the_container():
    files = {"manifest.json": b"{}", "packs/é": bytes(range(256)), "empty": b""}
    assert split_files(join_files(files)) == files
