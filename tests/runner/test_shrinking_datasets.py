"""A generated dataset that fails is shrunk and saved, with a command that repeats it."""

import json
import shlex

import pytest

from conformance.runner.run import Run, Settings
from conformance.suite.engine import vectors
from tests.adapters import errors, write

HEAD = """
from conformance.targets.adapters import exact

REJECTS, CAPABILITIES = exact.REJECTS, exact.CAPABILITIES
"""
# Wrong only where a line with vertex values shares its tile with a polygon.
READER = """
def stt_read(dataset, triangulate):
    tiles = exact.stt_read(dataset, triangulate)
    for tile in tiles:
        if any(layer["kind"] == "polygon" for layer in tile["layers"]):
            for row in (row for layer in tile["layers"] for row in layer["features"]):
                row["vertex_value"] = None
    return tiles
"""
PACKER = """
import json, pathlib

def stt_pack_bundle(dataset, output):
    if len(json.loads(pathlib.Path(dataset, "manifest.json").read_bytes())["packs"]) < 2:
        exact.stt_pack_bundle(dataset, output)
"""


def samples_of(report):
    return [sample for finding in errors(report).values() for sample in finding["samples"]]


def test_a_reader_s_failure_shrinks_to_what_it_needs_and_the_command_repeats_it(cli, tmp_path):
    target = write(tmp_path, HEAD + READER)
    report = Run(Settings(target, only=["*/generated.stt_read"]), save=tmp_path / "found").perform()
    (sample,) = [each for each in samples_of(report) if each.get("shrunk")]
    (folder,) = (tmp_path / "found").iterdir()
    (group,) = vectors.load(folder)
    (tile,) = group.cases[0].expect.value
    assert sorted(layer["kind"] for layer in tile["layers"]) == ["linestring", "polygon"]
    assert sum(len(layer["features"]) for layer in tile["layers"]) <= 2
    assert not any(layer["columns"] for layer in tile["layers"])

    repeat = shlex.split(sample["repeat"])[1:]
    assert cli(*repeat).returncode == 1
    write(tmp_path, HEAD + "stt_read = exact.stt_read")
    assert cli(*repeat).returncode == 0


@pytest.mark.parametrize("can_save", [True, False])
def test_each_sample_of_a_random_failure_can_be_repeated(cli, tmp_path, can_save):
    target = write(tmp_path, HEAD + PACKER)
    if not can_save:
        (tmp_path / "random-findings").write_text("in the way")
    flags = ["--only", "*/generated.stt_pack_bundle/0", "--random", 6, "--seed", 3, "--report", "r.json"]
    assert cli("run", "--target", target, *flags).returncode == 1
    samples = [each for each in samples_of(tmp_path / "r.json") if "/random." in each["place"]]
    sample = samples[-1]
    assert "--seed 3" in sample["repeat"] or "--vectors" in sample["repeat"]
    assert len(list(tmp_path.glob("random-findings/*/stt/stt_pack_bundle.json"))) == int(can_save)
    cli(*shlex.split(sample["repeat"])[1:], "--report", "again.json")
    again = samples_of(json.loads((tmp_path / "again.json").read_bytes()))
    assert sample["message"] in [each["message"] for each in again]
