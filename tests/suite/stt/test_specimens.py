"""Each golden dataset is what it claims to be: sound, or faulty in exactly one way."""

import json
from contextlib import suppress

import pytest
import zstandard

from conformance import wire
from conformance.forge.stt.sealing import seal, unseal
from conformance.suite.engine.case import DATASETS
from conformance.suite.engine.shipped import SHIPPED
from conformance.suite.stt.shapes import TILE, address_of, tile_form
from conformance.suite.stt.specimens import containers, every_bundle, everything
from conformance.validate.engine.plan import Job
from conformance.validate.stt import chunk, validate, validate_bundle
from reference.files import read_folder
from reference.requirement import Unsupported
from reference.storage import MemoryStore
from reference.stt.reader import Dataset

SOUND = [specimen for specimen in everything() if not specimen.breaks]
STORED = SHIPPED / DATASETS / "stt"


def each(items):
    return pytest.mark.parametrize("item", items, ids=lambda item: item.name)


def errors_of(check, files):
    job = Job(MemoryStore(files))
    try:
        check(job)
    except Unsupported as refusal:
        return job.findings.broken() | {refusal.requirement.id}
    assert not job.unjudged
    return job.findings.broken()


@each(everything())
def test_the_validator_finds_a_datasets_own_fault_and_no_other(item):
    assert errors_of(validate, read_folder(STORED / item.name)) == (
        {item.breaks.id} if item.breaks else set()
    )


@each(every_bundle())
def test_the_validator_finds_a_bundles_own_fault_and_no_other(item):
    files = {"bundle": (SHIPPED / item.dataset.key).read_bytes()}
    found = errors_of(lambda job: validate_bundle(job, "bundle"), files)
    assert found == ({item.breaks.id} if item.breaks else set())


@each(SOUND)
def test_the_reference_reads_the_features_that_went_in(item):
    """The expected values come from the reference reader, and the bytes from the forge's own columns."""
    dataset = Dataset(MemoryStore(item.files))

    def forms(tiles):
        return {address_of(form): wire.encode(TILE, form) for form in map(tile_form, tiles)}

    assert forms(dataset.read_many(dataset.entries())) == forms(piece.tile for piece in item.pieces)


def test_every_stored_dataset_is_a_specimen_and_they_stay_small():
    assert {path.name for path in STORED.iterdir()} == {"bundles", *(each.name for each in everything())}
    files = [path for path in [*STORED.rglob("*"), *(SHIPPED / "stt").iterdir()] if path.is_file()]
    assert sum(path.stat().st_size for path in files) < 7_000_000


@each([containers.STREAMED_ZSTD, containers.CHECKSUMMED_ZSTD])
def test_compressed_datasets_are_made_again_without_a_compressor(item, monkeypatch):
    monkeypatch.delattr(zstandard, "ZstdCompressor")
    files = seal(item.contents, compress=item.compress)
    assert files == read_folder(STORED / item.name)
    assert all(entry.length < entry.uncompressed_size for entry in Dataset(MemoryStore(files)).entries())


def test_changed_content_is_compressed_afresh():
    frame = containers.STREAMED_ZSTD.compress(b"other content" * 20)
    assert zstandard.ZstdDecompressor().decompressobj().decompress(frame) == b"other content" * 20


@each([containers.PAGED, containers.SHARED_BLOBS, containers.RAW_TILES, containers.FORMAT_2_PAGED])
def test_sealing_undoes_unsealing(item):
    assert seal(unseal(item.files)) == item.files


@pytest.mark.parametrize("name", ["v2-golden", "writer-golden-single", "writer-golden-paged"])
def test_resealing_real_data_with_its_own_frames_gives_upstreams_bytes(corpus, name):
    files = read_folder(corpus / "stt" / name)
    manifest, frames = json.loads(files["manifest.json"]), {}
    for pointer in (manifest["directory"], *manifest["packs"]):
        rest = files[pointer["key"]][8:]
        while rest:
            decoder = zstandard.ZstdDecompressor().decompressobj()
            content = decoder.decompress(rest)
            frames[content], rest = rest[: len(rest) - len(decoder.unused_data)], decoder.unused_data
    assert seal(unseal(files), compress=frames.__getitem__) == files


@each(everything())
def test_screening_frames_changes_no_finding(item, monkeypatch):
    """These datasets have too few tiles to be screened, as real ones are."""

    def findings():
        job = Job(MemoryStore(read_folder(STORED / item.name)))
        with suppress(Unsupported):
            validate(job)
        return {key: tally.samples for key, tally in job.findings.tallies.items()}, job.findings.checked

    usual = findings()
    monkeypatch.setattr(chunk, "WORTH_SCREENING", 0)
    assert findings() == usual
