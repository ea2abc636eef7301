"""`fast` against `exact`, on sound and on damaged input."""

import struct
from dataclasses import asdict
from pathlib import Path
from random import Random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from conformance.suite.stt.specimens.containers import PLAIN
from reference.files import read_folder
from reference.limits import OverLimit
from reference.requirement import Rejected
from reference.storage import MemoryStore
from reference.stt.constants import END_OF_STREAM
from reference.stt.exact import directory, hilbert
from reference.stt.exact.compression import open_blob
from reference.stt.exact.frame import decode_frame
from reference.stt.exact.layer import decode_payload
from reference.stt.exact.streams import read_table, splices
from reference.stt.fast import decoding, grouping
from reference.stt.fast import hilbert as fast_hilbert
from reference.stt.fast.columns import decode_tiles
from reference.stt.fast.encoding import encode_directory
from reference.stt.fast.entries import Entries
from reference.stt.fast.features import decode_payloads
from reference.stt.fast.merging import merged
from reference.stt.reader import Dataset
from reference.stt.writer import write_dataset
from tests.reference.stt.samples import ALL

UPSTREAM = Path(__file__).parents[2] / "upstream/data"
BUILDS = sorted(path.name for path in UPSTREAM.iterdir() if path.is_dir() and path.name != "points-additive")


def test_hilbert_keys_agree_at_every_zoom():
    random = Random(1)
    tiles = [
        (zoom, *(random.choice([0, (1 << zoom) - 1, random.getrandbits(zoom)]) for _ in "xy"))
        for zoom in range(32)
        for _ in range(60)
    ]
    assert fast_hilbert.hilbert(*np.array(tiles).T).tolist() == [hilbert.hilbert(*tile) for tile in tiles]
    assert fast_hilbert.hilbert(1, [[0], [1]], [0, 1]).tolist() == [[0, 1], [3, 2]]
    assert fast_hilbert.hilbert(14, 12345, 6789) == 214230386


@pytest.mark.parametrize("tile", [(32, 0, 0), (-1, 0, 0), (3, 8, 0), (3, 0, -1), (3, 1.0, 1), (3, 2**64, 0)])
def test_hilbert_refuses_what_is_no_tile(tile):
    with pytest.raises(Rejected):
        fast_hilbert.hilbert(*tile)


def random_entries(random, count):
    def number(name):
        least, most = directory.FIELD_RANGES[name]
        return random.choice([0, 1, least, most, min(most, random.getrandbits(random.randint(1, 64)))])

    entries, covered, bucketed = [], random.random() < 0.5, random.choice([0, 0.5, 1])
    for _ in range(count):
        fields = {name: number(name) for name in directory.FIELD_RANGES}
        if entries and (choice := random.random()) < 0.7:
            blob = entries[-1].blob
            follows = {"pack_id": blob.pack_id, "offset": (blob.offset + blob.length) % 2**64}
            fields |= blob._asdict() if choice < 0.3 else follows
        fields["bucket_ms"] = fields["bucket_ms"] if random.random() < bucketed else None
        fields["cover_t_min"] = fields["cover_t_min"] if covered else None
        entries.append(directory.Entry(**fields))
    return entries


def damaged(random, data):
    data = bytearray(data)
    at, choice = random.randrange(len(data)), random.random()
    if choice < 0.7:
        data[at] = random.choice([0, 1, 2, 0x80, 0xFF, data[at] ^ 1 << random.randrange(8)])
    elif choice < 0.8:
        del data[at:]
    elif choice < 0.9:
        data[at : at + 1] = bytes([data[at] | 0x80, 0])
    else:
        data += random.randbytes(random.choice([1, 8]))
    return bytes(data)


def outcome_of(decode):
    """The value and the requirements reported, or None for a refusal."""
    faults = []
    try:
        return decode(faults.append), {fault.requirement.id for fault in faults}
    except (Rejected, OverLimit):
        return None


@pytest.mark.parametrize("window", [128, 1 << 17])
@given(seed=st.integers(0, 2**32), count=st.integers(0, 12), version=st.sampled_from([5, 6]))
def test_directories_agree(window, seed, count, version):
    random = Random(seed)
    entries = random_entries(random, count)
    sound = directory.encode_directory(entries, version)
    columns = Entries.from_records(map(asdict, entries))
    assert encode_directory(columns) == directory.encode_directory(entries)
    assert columns.sorted().records() == list(map(asdict, sorted(entries, key=directory.directory_order)))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(decoding, "_WINDOW", window)
        for data in (sound, *(damaged(random, sound) for _ in range(8))):
            exact = outcome_of(lambda r, d=data: list(map(asdict, directory.decode_directory(d, version, r))))
            assert outcome_of(lambda r, d=data: decoding.decode_directory(d, version, r).records()) == exact


def payloads_of(objects):
    dataset = Dataset(MemoryStore(objects))
    manifest = dataset.manifest
    stored = (
        (objects[manifest.packs[e.pack_id].key][e.offset :][: e.length], e.blob) for e in dataset.entries()
    )
    return [open_blob(*pair, manifest.compressed) for pair in stored], manifest.templates


@pytest.mark.parametrize("name", [*ALL, *(f"upstream/{name}" for name in BUILDS)])
def test_sound_tiles_pass_the_screen_and_agree(name, monkeypatch):
    objects = write_dataset(*ALL[name]) if name in ALL else read_folder(UPSTREAM / name.partition("/")[2])
    payloads, templates = payloads_of(objects)
    monkeypatch.delattr(grouping, "decode_frame")
    assert repr(decode_payloads(payloads, templates)) == repr(
        [decode_payload(p, templates) for p in payloads]
    )


@pytest.mark.parametrize(
    "name", ["tail-dictionaries", "inline", "quantized-lines", "feature-anchored", "polygons"]
)
def test_damaged_tiles_agree_among_sound_ones(name):
    compare_damaged(name, Random(name), 250)


def compare_damaged(name, random, count):
    sound, templates = payloads_of(write_dataset(*ALL[name]))
    sound = sorted(sound, key=len)[:3]
    payloads = [*sound, *(damaged(random, random.choice(sound)) for _ in range(count))]
    outcome = grouping.Outcome()
    decode_tiles(payloads, templates, outcome)
    kept = [index for index in range(len(payloads)) if index not in outcome.refusals]
    layers = dict(zip(kept, decode_payloads([payloads[index] for index in kept], templates), strict=True))
    assert len(sound) < len(kept) < len(payloads)
    for index, payload in enumerate(payloads):
        exact = outcome_of(lambda report, p=payload: repr(decode_payload(p, templates, report)))
        reported = {fault.requirement.id for fault in outcome.faults.get(index, ())}
        assert ((repr(layers[index]), reported) if index in layers else None) == exact


@pytest.mark.parametrize("name", ["points", "shared-dictionaries", "quantized-lines", "polygons"])
def test_merged_batches_are_what_pyarrow_reads_whichever_byte_is_damaged(name):
    payloads, templates = payloads_of(write_dataset(*ALL[name]))
    random, accepted = Random(name), 0
    for splice in filter(None, splices(decode_frame(max(payloads, key=len)).layers[0], templates)):
        tail = splice.tail[: -len(END_OF_STREAM)]
        starts, model = np.arange(3) * len(tail), read_table(splice.template + tail)
        assert merged(model, tail * 3, starts, starts + len(tail)) is not None
        for at in random.sample(range(len(tail)), min(len(tail), 150)):
            byte = random.choice([0, 0xFF, tail[at] ^ 1, tail[at] ^ 8])
            data = tail + tail[:at] + bytes([byte]) + tail[at + 1 :] + tail
            if (table := merged(model, data, starts, starts + len(tail))) is not None:
                accepted += 1
                assert repr(table.to_pylist()) == repr(read_table(splice.template + data).to_pylist())
    assert accepted


@pytest.mark.parametrize("name", ["points", "layer-anchored", "feature-anchored"])
def test_each_digit_at_the_end_of_tile_meta_is_read_as_the_oracle_reads_it(name):
    payloads, templates = payloads_of(write_dataset(*ALL[name]))
    sound = min(payloads, key=len)
    start = sound.index(b',"t0":')
    for at in range(start, sound.index(b"}", start)):
        for digit in (b"0", b"7") if sound[at : at + 1].isdigit() else ():
            pair = [sound, sound[:at] + digit + sound[at + 1 :]]
            exact = outcome_of(lambda _, p=pair: repr([decode_payload(each, templates) for each in p]))
            assert outcome_of(lambda _, p=pair: repr(decode_payloads(p, templates))) == exact


@pytest.mark.parametrize("offset", [-8, 4096, 2**31 + 16, 2**32, -(2**63)])
def test_an_unused_buffer_outside_its_body_is_refused(offset):
    """pyarrow reads such a stream, but arrow-rs panics."""
    dataset = Dataset(MemoryStore(PLAIN.files))
    (payload,), templates = dataset.payloads(dataset.entries()), dataset.manifest.templates
    no_validity_then_ids = struct.pack("<4q", 0, 0, 0, 16)
    assert payload.count(no_validity_then_ids) == 1
    damaged = payload.replace(no_validity_then_ids, struct.pack("<4q", offset, 0, 0, 16))
    with pytest.raises(Rejected, match="malformed"):
        decode_payload(damaged, templates)
    decode_tiles([payload, damaged, payload], templates, outcome := grouping.Outcome())
    assert list(outcome.refusals) == [1]
