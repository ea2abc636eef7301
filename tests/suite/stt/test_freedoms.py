"""Other libraries accept what the forge encodes, and the large datasets are sound."""

import json
from dataclasses import replace

import pyarrow as pa
import pytest
import zstandard
from blake3 import blake3

from conformance.forge.stt import arrow
from conformance.forge.stt.layers import store
from conformance.forge.stt.spelling import Spelling
from conformance.runner.limits import lawful_cap
from conformance.suite.engine.case import Case
from conformance.suite.engine.expectation import Value
from conformance.suite.stt.reader.operations import QUERY
from conformance.suite.stt.sizes import arrangements, containers, tiles
from conformance.suite.stt.specimens import boundaries, freedoms
from conformance.validate.engine.plan import Job
from conformance.validate.stt import validate
from reference.storage import MemoryStore
from reference.stt.constants import END_OF_STREAM, WHOLE_LOAD_BYTES
from reference.stt.exact.hilbert import hilbert


def each(items):
    return pytest.mark.parametrize("item", items, ids=lambda item: item.name)


def test_each_freedom_changes_the_bytes():
    for freedom in (one for _, _, listed in freedoms.FREEDOMS.values() for one in listed):
        assert freedom.specimen.files != freedom.scene.files, freedom.name


@each([*freedoms.ARROW, *freedoms.DICTIONARIES])
def test_pyarrow_reads_the_same_values_whatever_the_writer_chose(item):
    def values(columns, ipc):
        table = pa.ipc.open_stream(b"".join(arrow.encode(columns, {}, 8, ipc)) + END_OF_STREAM).read_all()
        table.validate(full=True)
        return repr(table.to_pylist())

    for piece in item.specimen.pieces:
        for layer in map(store, piece.tile.layers, piece.forms):
            columns = [*layer.core.values(), *layer.props.values()]
            assert values(columns, layer.forms.ipc) == values(columns, arrow.PLAIN_IPC)


@each(freedoms.ZSTD)
@pytest.mark.parametrize("level", [None, 3])
def test_libzstd_inflates_every_kind_of_frame(item, level):
    compress = replace(item.recipe["compress"], level=level)
    for data in (b"a", b"text" * 64, bytes(3000) + bytes(range(256)) * 300):
        decoder = zstandard.ZstdDecompressor().decompressobj()
        assert (decoder.decompress(compress(data)), decoder.eof, decoder.unused_data) == (data, True, b"")


@pytest.mark.parametrize("floats", ["shortest", "whole", "exponent", "capital", "positional"])
@pytest.mark.parametrize("escapes", ["fewest", "ascii", "html", "solidus", "all"])
def test_every_spelling_is_the_same_json(floats, escapes):
    value = {"é/<🚋>\0\\": [2.0, -0.1, 1e-7, 1e21, 0.0, 2**63, None, {}], "": []}
    assert json.loads(Spelling("loose", "\n", "backwards", escapes, floats)(value)) == value


def test_a_key_leads_back_to_its_tile():
    assert [hilbert(*boundaries.cell_of_key(3, key)) for key in range(64)] == list(range(64))


@each(
    [
        tiles.rows(30),
        tiles.row_counts([1, 9]),
        tiles.compact_rows(30),
        tiles.long_line(600),
        tiles.islands(5),
        tiles.long_texts([0, 1, 128]),
        tiles.long_layer_names([0, 65_535]),
        tiles.long_column_names([0, 300]),
        tiles.categories([0, 300]),
        tiles.columns(7),
        tiles.layers(3),
        tiles.wide_lists([1, 128]),
        tiles.every_tag(),
        tiles.long_blob(1000),
        tiles.compressed(19),
        containers.entries(50, 10, 20),
        containers.scattered(10),
        containers.long_manifest(100),
        containers.unpaged(20),
        containers.one_blob_for_many(),
        arrangements.leaves(by_range=False),
        arrangements.leaves(by_range=True),
        arrangements.with_gaps(compact=False, ipc=arrow.Ipc()),
        arrangements.with_gaps(compact=True, ipc=arrow.Ipc(lead=2, garbage=True)),
    ]
)
def test_the_recipes_of_large_datasets_are_valid(item):
    job = Job(MemoryStore(item.files))
    validate(job)
    assert (job.findings.broken(), job.unjudged) == (set(), [])


def test_a_directory_is_read_by_range_with_too_few_entries_for_a_cap():
    specimen = containers.by_range(boundaries.PLACES)
    case = Case("", {}, Value([]), datasets={"dataset": specimen.dataset})
    assert json.loads(specimen.files["manifest.json"])["directory"]["length"] > WHOLE_LOAD_BYTES
    assert lawful_cap(QUERY, case) is None


@pytest.mark.large
def test_the_far_pack_has_its_stated_name():
    digest = blake3()
    for chunk in containers.far_blobs()[1].content[containers.FAR_PACK_KEY].chunks():
        digest.update(chunk)
    assert f"packs/{digest.hexdigest(16)}.sttp" == containers.FAR_PACK_KEY
