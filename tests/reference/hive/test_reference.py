"""The reference against the text's examples, known values and its own laws."""

from datetime import UTC, datetime

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from conformance.validate.hive.root_moc import without
from reference.files import write_folder
from reference.mortie.exact.strings import from_decimal
from reference.mortie.hive.bitmap import Bitmap, bitmap_of_ranks, decode_bitmap, encode_bitmap
from reference.mortie.hive.box import box_of_bitmap, canonical_box, padded
from reference.mortie.hive.ids import id_of_nested
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.names import check_product_name, leaf_path, parse_leaf_path, sidecar_name
from reference.mortie.hive.ranges import parse_ranges, ranges_document, ranges_of
from reference.mortie.hive.reader import open_product
from reference.mortie.hive.roots import Form, recognise
from reference.mortie.hive.windows import CALENDAR_SCHEDULES, calendar_window, label_at, render_time
from reference.mortie.hive.zstd import stored_frame
from reference.requirement import Rejected
from reference.storage import MemoryStore
from tests.validate.hive.faults import CLEAN, products, v1

occupancies = st.integers(0, 4).flatmap(
    lambda d: st.tuples(st.sets(st.integers(0, 4**d - 1), min_size=1), st.just(d))
)


@pytest.mark.parametrize(
    ("manifest", "shard", "window", "path", "sidecar"),
    [
        (Manifest(1, 8, 9, 3), "433142241", None, "4/331/422/41/433142241.zarr", "stats.json"),
        (Manifest(1, 4, 9), "-31123", None, "-3/1/1/2/3/-31123.zarr", "stats.json"),
        (Manifest(2, 1, 9, 1, "monthly"), "12", "202511", "1/2/12_202511.zarr", "stats_202511.json"),
        (Manifest(3, 1, 9, 1, "yearly"), "12", "2025", "1/2/2025.zarr", "2025.stats.json"),
        (Manifest(3, 0, 9), "-1", None, "-1/all.zarr", "all.stats.json"),
    ],
)
def test_paths_and_names(manifest, shard, window, path, sidecar):
    assert (leaf_path(manifest, shard, window), sidecar_name(manifest, window)) == (path, sidecar)
    assert parse_leaf_path(manifest, path) == (shard, window)


@pytest.mark.parametrize("name", ["", "abc\n", "a" * 193, "é", "A", "a/b", "6", "-1"])
def test_bad_product_names(name):
    with pytest.raises(Rejected):
        check_product_name(name)


@pytest.mark.parametrize(
    ("schedule", "label", "start", "end"),
    [
        ("yearly", "0000", "0000-01-01", "0001-01-01"),
        ("yearly", "9999", "9999-01-01", "10000-01-01"),
        ("monthly", "202512", "2025-12-01", "2026-01-01"),
        ("quarterly", "2025Q3", "2025-07-01", "2025-10-01"),
        ("daily", "19000228", "1900-02-28", "1900-03-01"),
    ],
)
def test_window_bounds(schedule, label, start, end):
    assert [render_time(time).partition("T")[0] for time in calendar_window(schedule, label)] == [start, end]


@given(
    st.sampled_from(CALENDAR_SCHEDULES), st.datetimes(max_value=datetime(9998, 1, 1), timezones=st.just(UTC))
)
def test_windows_tile_time_in_label_order(schedule, moment):
    moment = moment.replace(microsecond=0)
    time = int(moment.timestamp())
    start, end = calendar_window(schedule, label := label_at(schedule, time))
    assert start <= time < end == calendar_window(schedule, label_at(schedule, end)).start
    assert label < label_at(schedule, end)
    assert render_time(time) == moment.isoformat()


@pytest.mark.parametrize(
    ("raw", "members"),
    [("0100", ["4124"]), ("0703", ["412", "414"]), ("e000", ["4111", "4112", "4113"]), ("f000", ["411"])],
)
def test_known_boxes(raw, members):
    assert box_of_bitmap("41", Bitmap(bytes.fromhex(raw), 2)) == padded(members)


@given(occupancies)
def test_the_box_from_bits_is_the_box_from_cells(occupancy):
    bitmap = bitmap_of_ranks(*occupancy)
    assert box_of_bitmap("-12", bitmap) == canonical_box(bitmap.cells("-12"))
    assert list(decode_bitmap(encode_bitmap(bitmap), bitmap.depth).ranks()) == sorted(occupancy[0])


@pytest.mark.parametrize("data", [b"", b"a", b"aa", bytes(range(256)) * 600 + bytes(300_000)], ids=len)
def test_libzstd_reads_our_frames(data):
    assert zstandard.decompress(stored_frame(data)) == data
    assert zstandard.decompress(stored_frame(data, state_size=False), 1 << 20) == data


@given(st.sets(st.integers(0, 47)))
def test_ranges_list_shards_in_word_order(nested):
    shards = [id_of_nested(each, 1) for each in nested]
    ranges = parse_ranges(ranges_document(ranges_of(shards, 1)))
    assert list(ranges.shards()) == sorted(shards, key=from_decimal)
    assert {each for each in range(48) if id_of_nested(each, 1) in ranges} == nested


@given(st.sets(st.integers(0, 47)), st.lists(st.tuples(st.integers(0, 47), st.integers(0, 9))))
def test_subtracting_runs_is_subtracting_sets(nested, holes):
    runs = ranges_of([id_of_nested(each, 1) for each in nested], 1).runs
    left = without(runs, sorted((start, start + more) for start, more in holes))
    gone = {start + step for start, more in holes for step in range(more + 1)}
    assert [each for first, last in left for each in range(first, last + 1)] == sorted(nested - gone)


@pytest.mark.parametrize(
    ("objects", "form"),
    [
        (v1(), Form.STORE),
        (v1().remove("morton_hive.json"), Form.NO_MANIFEST),
        (products(a=v1().remove("morton_hive.json")), Form.PRODUCTS),
        ({"4/1/1.png": b""}, None),
    ],
)
def test_recognising_a_root(objects, form):
    assert recognise(MemoryStore(objects)) == form


@pytest.mark.parametrize(("name", "window"), [("v1", None), ("grouping-3", None), ("v2-explicit", "melt")])
def test_moczarr_finds_the_cells_that_we_wrote(tmp_path, name, window):
    moczarr = pytest.importorskip("moczarr")
    store = CLEAN[name]().remove("{leaf}/4/seen").remove("{leaf}/4/where")
    write_folder(tmp_path, store)
    product = open_product(MemoryStore(store))
    ours = [from_decimal(cell) for leaf in product.leaves() for cell in product.cells(leaf)]
    theirs = moczarr.open_hive(str(tmp_path), window=window)
    assert theirs["morton"].values[theirs["count"].values > 0].tolist() == ours
