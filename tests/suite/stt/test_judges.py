"""The judges allow what the text leaves open, and survive whatever a target answers."""

from copy import deepcopy

import pytest

from conformance.forge.edits import DROP, changing
from conformance.suite.engine.operation import Trial
from conformance.suite.engine.shipped import SHIPPED
from conformance.suite.stt.bundle.operations import PACK, UNPACK
from conformance.suite.stt.comparison import _covers
from conformance.suite.stt.reader.operations import QUERY, READ
from conformance.suite.stt.shapes import address_form, tile_form, tile_from
from conformance.suite.stt.specimens import bundles, containers, frames, payloads, refused
from conformance.suite.stt.specimens.scenes import polygons
from conformance.suite.stt.writer.cases import lossless
from conformance.suite.stt.writer.operations import WRITE
from reference.files import write_folder

ROW = "0.layers.0.features.0"


def miss_for(specimen, changes, triangulate=False):
    expected = [tile_form(piece.tile) for piece in specimen.pieces]
    actual = changing(changes)(deepcopy(expected))
    arguments = {"dataset": str(SHIPPED / specimen.dataset.key), "triangulate": triangulate}
    return READ.judge(Trial(arguments, [expected], actual, {}))


@pytest.mark.parametrize(
    ("specimen", "changes"),
    [
        (containers.PLAIN, {"0.bucket_ms": 3_600_000}),
        (containers.PLAIN, {f"{ROW}.part_offsets": [0], f"{ROW}.triangles": [], f"{ROW}.vertex_time": []}),
        (containers.PLAIN, {f"{ROW}.geometry.0.0.0": lambda lon: lon + 3e-14}),
        (frames.LAYERS, {"0.layers": lambda layers: layers[::-1]}),
        (payloads.VECTORS, {"0.layers.0.features.2.values.0.vector.2": 9.536743e-07}),
    ],
)
def test_another_spelling_of_the_same_tiles_passes(specimen, changes):
    assert miss_for(specimen, changes) is None


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"0": DROP}, "1 missing"),
        ({"0.bucket_ms": 7_200_000}, "1 too many"),
        ({"0.layers": lambda layers: layers * 2}, "1 too many"),
        ({"0.layers.0.kind": "circle"}, "kind"),
        ({"0.layers.0.columns.1": DROP}, "columns"),
        ({"0.layers.0.features": lambda rows: rows[::-1]}, "ids"),
        ({f"{ROW}.end_time": lambda time: time + 1}, "end_time"),
        ({f"{ROW}.geometry": []}, "geometry"),
        ({f"{ROW}.geometry.0.0": lambda position: [*position, 0.0]}, "geometry"),
        ({f"{ROW}.geometry.0.0.0": lambda lon: lon + 1e-9}, "geometry"),
        ({f"{ROW}.geometry.0.0.0": float("nan")}, "geometry"),
        ({f"{ROW}.values": []}, "number of values"),
        ({f"{ROW}.values.0.text": "12.5"}, "'speed'"),
        ({f"{ROW}.vertex_value": [1e300]}, "vertex_value"),
        ({f"{ROW}.triangles": [0, 0, 0]}, "triangles"),
    ],
)
def test_a_difference_is_named(changes, named):
    assert named in miss_for(containers.PLAIN, changes).message


@pytest.mark.parametrize(
    ("triangles", "right"),
    [
        ([3, 2, 1, 3, 1, 4], True),
        ([0, 1, 2, 0, 2, 3], False),
        ([0, 1, 3], False),
        ([0, 1, 3, 1, 2, 99], False),
    ],
)
def test_any_true_triangulation_passes(triangles, right):
    assert (miss_for(payloads.TRIANGLES, {f"{ROW}.triangles": triangles}, triangulate=True) is None) == right


@pytest.mark.parametrize("specimen", [frames.LAYERS, payloads.PARTS, payloads.VECTORS, payloads.SHORT_STEPS])
def test_a_tile_survives_its_wire_form(specimen):
    assert tile_from(tile_form(specimen.pieces[0].tile)) == specimen.pieces[0].tile


@pytest.mark.parametrize(
    ("output", "blamed"),
    [
        (lambda: containers.PLAIN.files, None),
        (dict, "stt/3/manifest-json"),
        (lambda: containers.PAGED.files, "stt/5/writes-given-features"),
        (lambda: containers.FORMAT_2.files, "stt/9.1/format-version"),
        (lambda: containers.RAW_DIRECTORY.files, "stt/7/directory-compressed"),
        (lambda: refused.UNKNOWN_CAPABILITIES.files, "stt/3.1/unknown-capability"),
    ],
)
def test_a_written_dataset_is_blamed_for_its_gravest_fault(output, blamed):
    arguments = next(iter(lossless.drafts())).arguments
    miss = WRITE.judge(Trial(arguments, [None], None, output()))
    assert (miss and miss.requirement.id) == blamed


@pytest.mark.parametrize(
    "output", [{}, {"dataset.sttb": b""}, {"dataset.sttb": b"STTB\x01\0\0\0\xff\xff\0\0"}]
)
def test_a_missing_or_broken_bundle_is_a_miss(tmp_path, output):
    write_folder(tmp_path, containers.PLAIN.files)
    assert PACK.judge(Trial({"dataset": str(tmp_path)}, [None], None, output))


def test_a_target_that_removes_its_input_is_a_miss_and_no_crash(tmp_path):
    packed = Trial({"dataset": str(tmp_path)}, [None], None, {"dataset.sttb": bundles.SOUND.data})
    unpacked = Trial({"bundle": str(tmp_path / "gone.sttb")}, [None], None, containers.PLAIN.files)
    assert "changed" in PACK.judge(packed).message
    assert "changed" in UNPACK.judge(unpacked).message


@pytest.mark.parametrize(("stated", "right"), [(60_000, True), (3_600_000, False)])
def test_the_base_width_is_the_datasets_own(tmp_path, stated, right):
    specimen = containers.PLAIN.but("minutes", settings={"metadata.temporal_bucket_ms": 60_000})
    write_folder(tmp_path, specimen.files)
    address = address_form(specimen.pieces[0].tile)
    trial = Trial({"dataset": str(tmp_path)}, [[address]], [address | {"bucket_ms": stated}], {})
    assert (QUERY.judge(trial) is None) == right


@pytest.mark.parametrize(
    ("island", "covers"), [((10, 11, 12), True), ((12, 11, 10), True), ((5, 6, 7), False)]
)
def test_a_triangle_of_the_right_area_in_the_wrong_place_does_not_cover(island, covers):
    feature = polygons(parts=True, filled=[2]).features[2]
    assert _covers((*feature.triangles[:-3], *island), feature.geometry, feature.part_offsets) is covers
