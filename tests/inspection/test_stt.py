import json
from dataclasses import replace

import pytest

from conformance.inspection import formats, opening, terminal
from conformance.progress import Silent
from reference.address import Access
from reference.files import read_folder
from reference.storage import LocalStore
from reference.stt.constants import GeometryKind
from reference.stt.exact.compression import open_blob
from reference.stt.exact.frame import decode_frame
from reference.stt.features import Feature, Layer, Tile
from reference.stt.reader import Dataset
from reference.stt.writer import WriteOptions, group_into_tiles, write_dataset
from tests.inspection.using import ROOT, UPSTREAM, inspected, places, run, saved
from tests.validate.stt.faults import FAULTS
from tests.validate.stt.judging import checked

DAY = 86_400_000
SAMPLES = ROOT / "vectors/datasets/stt"


def agrees_with_the_reader(folder):
    reader = Dataset(LocalStore(folder))
    entries, summary = reader.entries(), inspected(folder)["dataset"]
    assert summary["tiles"] == len(entries) == sum(row["tiles"] for row in summary["zooms"])
    assert sum(row["features"] for row in summary["zooms"]) == sum(each.feature_count for each in entries)
    largest = max(entries, key=lambda each: each.length)
    tile = inspected(folder, "--tile", summary["largest_tiles"][0]["tile"])["tile"]
    assert (tile["offset"], tile["bytes"]) == (largest.offset, largest.length)
    ids = [[str(each.id) for each in layer.features] for layer in reader.read(largest).layers]
    assert [[each["id"] for each in layer["features"]] for layer in tile["layers"]] == ids
    stored = (folder / tile["pack"]).read_bytes()[tile["offset"] :][: tile["bytes"]]
    payload = open_blob(stored, largest.blob, reader.manifest.compressed)
    assert [
        [payload[s["offset"] :][: s["bytes"]] for s in layer["sections"]] for layer in tile["layers"]
    ] == [[section.data for section in layer.sections] for layer in decode_frame(payload).layers]


@pytest.mark.parametrize("name", ["points-lod", "points-h3", "points-paged", "mixed", "trips-quantized"])
def test_upstreams_data_is_shown_as_the_reference_reads_it(name):
    agrees_with_the_reader(UPSTREAM / name)


def test_so_is_the_corpus(corpus):
    for name in ("writer-golden-paged", "writer-golden-single"):
        agrees_with_the_reader(corpus / "stt" / name)


def test_a_summary_fits_a_screen_and_counts_every_byte():
    folder = UPSTREAM / "points-packs"
    lines = run("inspect", folder).text.splitlines()
    assert len(lines) <= 40 and max(map(len, lines[1:])) <= 110
    assert inspected(folder)["dataset"]["total_bytes"] == sum(map(len, read_folder(folder).values()))


def test_a_capability_that_we_lack_is_shown_with_a_caution():
    document = inspected(UPSTREAM / "points-additive")
    assert "additive-partition" in document["dataset"]["capabilities"] and document["dataset"]["tiles"]
    assert "additive-partition" in document["notes"][0]


def test_a_bundle_gives_offsets_in_its_own_file():
    bundle, folder = UPSTREAM / "points-paged.sttb", UPSTREAM / "points-paged"
    summary = inspected(bundle)["dataset"]
    assert summary["zooms"] == inspected(folder)["dataset"]["zooms"]
    tile = inspected(bundle, "--tile", summary["largest_tiles"][0]["tile"])["tile"]
    stored = (folder / tile["pack"]).read_bytes()[tile["offset"] :][: tile["bytes"]]
    assert bundle.read_bytes()[tile["bundle_offset"] :].startswith(stored)


def test_every_place_of_a_tile_that_a_finding_prints_is_taken(tmp_path):
    taken = 0
    for number, fault in enumerate(each for each in FAULTS[::3] if hasattr(each.dataset, "pieces")):
        folder = saved(tmp_path / str(number), files := fault.dataset.files)
        for place in [each for each in places(checked(files)) if "tile " in each and "@" in each][:1]:
            found = opening.inspect(str(folder), Access(), Silent(), tile=place)
            assert f"tile {found.facts['tile']}" in place
            assert all(render(found) for render in formats.FORMATS.values())
            assert list(terminal.inspection_lines(found))
            taken += 1
    assert taken > 20


def test_a_time_may_be_any_in_the_bucket_and_a_miss_names_the_tiles_there():
    folder, first = UPSTREAM / "points-lod", "4/8/5@1767744000000"
    for given in (first, "4/8/5@2026-01-07T00:30Z", "4/8/5@1767744000001", f"{first} bucket 3600000"):
        assert inspected(folder, "--tile", given)["tile"]["tile"].removesuffix(" bucket 3600000") == first
    coarse = f"{first} bucket 86400000"
    tile = inspected(folder, "--tile", coarse)["tile"]
    assert tile["tile"] == coarse
    assert (
        inspected(folder, "--tile", f"{tile['pack']}, byte {tile['offset'] + 9}")["tile"]["offset"]
        == tile["offset"]
    )
    for given, said in (("4/8/5", first), ("4/8/5@5", first), ("9/1/1@5", "no tile"), ("4/8", "Z/X/Y@TIME")):
        done = run("inspect", folder, "--tile", given)
        assert done.status == 2 and said in done.text


@pytest.mark.parametrize(
    ("name", "requirement", "has_properties"),
    [("wrong-crc", "stt/4/blob-crc", True), ("frame-cut", "stt/5.2/frame-layout", False)],
)
def test_a_damaged_tile_shows_what_is_left(name, requirement, has_properties):
    document = inspected(SAMPLES / name, "--tile", "5/5/12", status=1)
    (layer,) = document["tile"]["layers"]
    assert [fault["requirement"] for fault in document["faults"]] == [requirement]
    assert layer["features"][0]["geometry"]["coordinates"] == [-122.4, 37.7]
    assert ("properties" in layer["features"][0]) == has_properties


def test_a_damaged_page_of_the_directory_costs_only_its_own_tiles():
    document = inspected(SAMPLES / "leaf-altered", status=1)
    stated = json.loads((SAMPLES / "leaf-altered/manifest.json").read_bytes())["metadata"]["tile_count"]
    assert 0 < document["dataset"]["tiles"] < stated and len(document["faults"]) == 1
    assert inspected(SAMPLES / "manifest-cut", status=1)["dataset"] == {}


def test_a_tile_is_found_though_its_page_is_described_wrongly(tmp_path):
    (fault,) = (each for each in FAULTS if str(each) == "stt/4.1/descriptor-covers/shallow")
    folder, tile = saved(tmp_path / "data", fault.dataset.files), "5/5/12@1764028800000"
    assert inspected(folder, "--tile", f"data: index/a.sttd, tile {tile}")["tile"]["tile"] == tile


@pytest.mark.parametrize("suffix", ["manifest.json", ".sttd", ".sttp"])
def test_a_file_that_git_lfs_left_behind_is_named(tmp_path, suffix):
    objects = read_folder(UPSTREAM / "seam")
    (key,) = (key for key in objects if key.endswith(suffix))
    folder = saved(tmp_path / "data", objects | {key: b"version https://git-lfs.github.com/spec/v1\n"})
    notes = inspected(folder, "--tile", "3/0/3", status=1)["notes"]
    assert any(note.startswith(f"{key} is a Git LFS pointer") for note in notes)


def test_a_missing_month_is_named_and_drawn(tmp_path):
    days = [day for day in range(90) if not 31 <= day < 59]
    points = tuple(Feature(day, day * DAY, day * DAY, (10.0, 50.0)) for day in days)
    tiles = group_into_tiles(Layer("default", GeometryKind.POINT, points), [3], DAY)
    folder = saved(
        tmp_path / "data", write_dataset(tiles, WriteOptions(metadata={"temporal_bucket_ms": DAY}))
    )
    summary = inspected(folder, "--report", tmp_path / "a.html", "--report", tmp_path / "a.geojson")[
        "dataset"
    ]
    gap = {"start": "1970-02-01T00:00:00Z", "end": "1970-03-01T00:00:00Z", "duration_ms": 28 * DAY}
    assert summary["longest_gaps"] == [gap]
    assert f'd="M{31 * 8} 0h{28 * 8}"' in (tmp_path / "a.html").read_text()
    (square,) = json.loads((tmp_path / "a.geojson").read_bytes())["features"]
    assert (square["properties"]["tile"], square["properties"]["tiles"]) == ("3/4/2", len(days))


def test_text_stays_text_and_numbers_survive_json(tmp_path):
    text = "<script>\x1b[31m\u202e"
    point = Feature(2**64 - 1, 0, 0, (1.0, 1.0), {text: text, "far": float("inf")})
    layer = Layer(text, GeometryKind.POINT, (point,))
    tile = Tile(0, 0, 0, 0, (layer, replace(layer, name="")))
    folder = saved(tmp_path / "data", write_dataset([tile], WriteOptions(metadata={"name": text})))
    for choice in ([], ["--tile", "0/0/0"]):
        shown = run("inspect", folder, *choice, "--report", page := tmp_path / "a.html").text
        assert "[31m" in shown and "&lt;script" in page.read_text() and "<script" not in page.read_text()
        assert not {"\x1b", "\u202e"} & set(shown + page.read_text())
    (shown,) = inspected(folder, "--tile", "0/0/0")["tile"]["layers"][0]["features"]
    assert (shown["id"], shown["properties"]) == (str(2**64 - 1), {text: text, "far": "Infinity"})


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--leaf", "411"], "use --tile"),
        (["--word", "411"], "--word W alone"),
        (["--report", "a.png"], ".geojson"),
        (["--report", UPSTREAM / "points/manifest.json"], "Name another place"),
        (["--limit", "json-bytes=10"], "over the limit"),
    ],
)
def test_bad_flags_are_explained(flags, said):
    done = run("inspect", UPSTREAM / "points", *flags)
    assert done.status == 2 and said in done.text
