"""`run --dataset`: the user's data finds a reader's bug, and nothing else is blamed on the reader."""

import json
import shutil
from pathlib import Path

import pytest

from conformance.runner.claims import Claims
from conformance.runner.own_data.derivation import derive
from conformance.runner.run import Run, Settings
from conformance.runner.serving import serving
from conformance.suite.engine.registry import capabilities, operations
from conformance.targets.messages import Hello
from reference.files import read_folder
from reference.limits import overriding
from tests.adapters import errors, write

DATA = Path(__file__).parents[1] / "upstream" / "data"
EVERYTHING = Claims.of(Hello("", "", tuple(operations()), frozenset(capabilities())))
LISTER = """
from conformance.suite.stt.reader.oracle import list_tiles
def stt_list(dataset):
    return list_tiles(dataset)
"""


def run(target, *datasets, **settings):
    return Run(Settings(target, datasets=list(map(str, datasets)), **settings)).perform()


def cases(report):
    return {each["name"]: each["cases"] for each in report["profiles"] if each["cases"]}


def test_the_twin_reads_upstreams_folders_and_bundle():
    report = run(
        "fast", DATA / "points-lod", DATA / "points-h3" / "manifest.json", DATA / "points-paged.sttb"
    )
    assert (report["verdict"], report["findings"], report["partial"]) == ("pass", [], True)
    assert cases(report)["stt-reader"] > 40
    assert "pass" not in {each["verdict"] for each in report["profiles"]}


def test_a_bug_is_found_and_its_command_repeats_it(tmp_path, cli):
    target = write(tmp_path, LISTER.replace("list_tiles(dataset)", "list_tiles(dataset)[1:]"))
    (finding,) = errors(run(target, DATA / "points")).values()
    (sample,) = finding["samples"]
    assert sample["place"].endswith("/dataset.points.stt_list/entries")
    again = cli(*sample["repeat"].split()[1:])
    assert again.returncode == 1 and "1 missing" in again.stdout


def test_a_destructive_target_harms_only_a_copy(tmp_path):
    data = shutil.copytree(DATA / "points", tmp_path / "data")
    target = write(
        tmp_path, "import shutil\ndef stt_list(dataset):\n    shutil.rmtree(dataset)\n    return []"
    )
    assert run(target, data)["verdict"] == "fail"
    assert read_folder(data) == read_folder(DATA / "points")


@pytest.mark.parametrize("flag", ["--keep", "--transcript"])
def test_no_output_goes_into_the_data(tmp_path, cli, flag):
    data = shutil.copytree(DATA / "points", tmp_path / "data")
    result = cli("run", "--target", "exact", "--dataset", data, flag, data / "out")
    assert result.returncode == 2 and "which this job uses" in result.stderr
    assert not (data / "out").exists()


def test_invalid_data_is_named_and_not_held_against_the_target(tmp_path):
    data = shutil.copytree(DATA / "points", tmp_path / "damaged")
    pack = next(data.glob("packs/*"))
    pack.write_bytes(pack.read_bytes()[:-1] + b"\xaa")
    report = run(write(tmp_path, LISTER), data, DATA / "roads")
    assert (report["verdict"], report["findings"], cases(report)) == ("error", [], {"stt-reader": 1})
    assert "damaged is not valid" in report["error"]


def test_only_what_the_capabilities_allow_is_sent(tmp_path):
    report = run(write(tmp_path, LISTER + "CAPABILITIES = []"), DATA / "points-quantized")
    assert (report["verdict"], cases(report)) == ("error", {})
    assert "gave no case" in report["error"] and "the capability coord-quant" in report["error"]


def test_a_missing_location_is_named(tmp_path):
    (cause,) = derive([str(tmp_path / "nothing")], EVERYTHING).unused
    assert "nothing" in cause and "not valid" not in cause


def expected(own, operation):
    groups = [group for group in own.groups if group.operation.name == operation]
    return [case.expect.value for group in groups for case in group.cases]


@pytest.mark.parametrize(
    "name", ["points-paged", "points-packs", "points-lod", "points-h3", "points-adaptive"]
)
def test_large_data_is_sampled_and_the_report_says_so(name):
    (whole,) = expected(derive([str(DATA / name)], EVERYTHING), "stt_read")
    features = sum(len(layer["features"]) for tile in whole for layer in tile["layers"])
    with overriding({"dataset-items": features * 2 // 3}):
        own = derive([str(DATA / name)], EVERYTHING)
    assert not own.unused
    (sample,) = expected(own, "stt_read")
    assert 0 < len(sample) < len(whole) and all(tile in whole for tile in sample)
    assert f"a sample of {len(sample)}" in own.left_out[0]


def test_data_over_the_limit_of_bytes_is_sampled_for_every_operation():
    (whole,) = expected(derive([str(DATA / "points-lod")], EVERYTHING), "stt_list")
    with overriding({"dataset-bytes": sum(path.stat().st_size for path in DATA.glob("points-lod/*/*")) - 1}):
        own = derive([str(DATA / "points-lod")], EVERYTHING)
    (sample,) = expected(own, "stt_list")
    assert 0 < len(sample) < len(whole) and all(entry in whole for entry in sample)
    assert "the target was given a sample" in own.left_out[0]


def test_a_directory_of_too_many_entries_is_sampled_by_page():
    (whole,) = expected(derive([str(DATA / "points-paged")], EVERYTHING), "stt_list")
    with overriding({"dataset-items": len(whole) - 1}):
        own = derive([str(DATA / "points-paged")], EVERYTHING)
    (sample,) = expected(own, "stt_list")
    assert sample and all(entry in whole for entry in sample)
    assert f"{len(whole) - len(sample)} of its {len(whole)} tiles" in own.left_out[0]


def test_queries_fall_on_both_sides_of_a_tile():
    own = derive([str(DATA / "points-lod")], EVERYTHING)
    assert len({len(answer) for answer in expected(own, "stt_query")}) > 2
    assert any(expected(own, "stt_http_read"))


@pytest.mark.parametrize("name", ["points-paged", "points-paged.sttb"])
def test_a_url_gives_the_same_cases_and_shows_no_secret(name):
    with serving(str(DATA)) as (url, _):
        remote = derive([f"{url}/{name}?token=secret"], EVERYTHING)
        report = run("fast", f"{url}/{name}?token=secret", only=["stt_open"])
    assert expected(remote, "stt_read") == expected(derive([str(DATA / name)], EVERYTHING), "stt_read") != []
    assert report["verdict"] == "pass" and "secret" not in json.dumps(report)


def test_a_real_hive_store_whole_sampled_and_over_http(corpus):
    store = corpus / "hive" / "serc_hive"
    (leaves,) = expected(derive([str(store)], EVERYTHING), "hive_leaves")
    with serving(str(store)) as (url, _):
        assert expected(derive([url], EVERYTHING), "hive_leaves") == [leaves]
    with overriding({"dataset-items": 4}):
        own = derive([str(store)], EVERYTHING)
    (sample,) = expected(own, "hive_leaves")
    assert sample and set(sample) < set(leaves)
    assert f"a sample of {len(sample)}" in own.left_out[0]


def test_each_product_of_a_root_is_read(tmp_path, corpus):
    for name in ("one", "other"):
        shutil.copytree(corpus / "hive" / "serc_hive", tmp_path / name)
    own = derive([str(tmp_path)], EVERYTHING)
    assert expected(own, "hive_products") == [["one", "other"]]
    one, other = expected(own, "hive_cells")
    assert [sorted(one)] == [sorted(other)] == expected(own, "hive_shared_cells") != [[]]
