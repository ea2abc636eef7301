"""`interop`: a fault that is planted on one side is put down to that side, and to no other."""

import json
import shlex
import sys
from xml.etree import ElementTree

import pytest

from conformance.errors import CannotRun
from conformance.limits import CHILDREN
from conformance.report import formats, grid
from conformance.report.baseline import Baseline
from conformance.report.baseline_update import updated
from conformance.report.difference import differences
from conformance.report.document import exit_status
from conformance.report.reading import read_report
from conformance.report.terminal import print_summary
from conformance.runner.interop.job import Interop, Settings
from conformance.runner.interop.media import MEDIA
from conformance.runner.interop.parties import interpreters
from conformance.runner.interop.written import Written
from conformance.suite.hive.reading import COORDINATE
from reference.limits import overriding
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.writer import write_store
from tests.adapters import errors, write

STT, HIVE = "stt/5/blob-order/orders/spatial", "mortie/*/places/southern"
BUNDLE = "stt/13/deterministic"

HEAD = """
from pathlib import Path
from reference.requirement import Rejected
REJECTS = (Rejected,)
"""
FAULTY_WRITER = """
from conformance.suite.hive.writer.operations import WRITE
from conformance.suite.stt.bundle.oracle import pack
from conformance.suite.stt.writer.oracle import write

def stt_write(tiles, bucket_ms, temporal_lod, options, output):
    write(tiles, bucket_ms, temporal_lod, options, output)
    pack = next(Path(output).glob("packs/*"))
    pack.write_bytes(pack.read_bytes()[:-1] + b"?")

def stt_pack_bundle(dataset, output):
    pack(dataset, output)
    bundle = Path(output, "dataset.sttb")
    bundle.write_bytes(bundle.read_bytes()[:-20])

def hive_write(layout, observations, output):
    WRITE.oracle(layout, observations[1:], output)
"""
FAULTY_READER = """
from conformance.suite.hive.reading import LEAVES
from conformance.suite.stt.bundle.oracle import unpack
from conformance.suite.stt.reader.oracle import list_tiles
NAME = "<b>|reader\\x1b"

def stt_list(dataset):
    return list_tiles(dataset)[1:]

def stt_unpack_bundle(bundle, output):
    unpack(bundle, output)
    Path(output, "manifest.json").unlink()

def hive_leaves(store, product, window):
    return [shard.lstrip("-") for shard in LEAVES.oracle(store, product, window)]
"""
READER = "<b>|reader\x1b"


def perform(*targets, **settings):
    return Interop(Settings(list(targets), **settings)).perform()


def outcomes(report):
    """By kind of data, writer and reader."""
    return {
        (pair["data"], pair["writer"], pair["reader"]): {name for name, n in pair["outcomes"].items() if n}
        for pair in report["pairs"]
    }


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    writer, reader = write(folder, HEAD + FAULTY_WRITER, "writer.py"), write(folder, HEAD + FAULTY_READER)
    job = Interop(Settings(["exact", writer, reader], only=[STT, BUNDLE, HIVE]))
    return job, job.perform()


def test_each_planted_fault_is_put_down_to_its_own_side(planted):
    _, report = planted
    expected = {}
    for data in ("STT dataset", "STT bundle", "hive store"):
        expected |= {
            (data, "exact", "exact"): {"read"},
            (data, "exact", READER): {"reader"},
            (data, "writer", "exact"): {"writer"},
            (data, "writer", READER): {"writer"},
        }
    # This store lacks an observation but is valid, so it is no excuse for the reader.
    expected["hive store", "writer", READER] = {"writer", "reader"}
    assert outcomes(report) == expected
    assert exit_status(report) == 1
    assert [each["read_anyway"] for each in report["pairs"] if each["data"] == "hive store"] == [0, 0, 1, 0]
    for sample in (sample for finding in errors(report).values() for sample in finding["samples"]):
        side = f"reader {READER}" if " to " in sample["place"] else "writer writer"
        assert sample["message"].startswith(f"The {side} is at fault.")


def test_every_format_has_the_grid_and_names_stay_text(planted, tmp_path, capsys):
    formats.write_report(planted[1], tmp_path / "result.json")
    report = read_report(tmp_path / "result.json")
    assert report["report_version"] == 1
    print_summary(report)
    texts = {suffix: each.one(report) for suffix, each in formats.FORMATS.items() if suffix != ".json"}
    texts["terminal"] = capsys.readouterr().out
    for suffix, text in texts.items():
        assert all(part in text for part in ("0 of 1 read", "reader 1", "writer 1", "hive stores")), suffix
        assert "\x1b" not in text
    assert not any("<b>|" in texts[suffix] for suffix in (".html", ".svg", ".xml"))
    assert r"| STT datasets | exact | \<b\>\|reader\\x1b |" in texts[".md"]
    assert "fails 9 of 12 pairs" in "".join(ElementTree.fromstring(texts[".svg"]).itertext())
    pairs = ElementTree.fromstring(texts[".xml"]).findall(".//testcase[@classname='pairs']")
    assert [each.find("failure") is not None for each in pairs] == [False, True, True, True] * 3


def test_a_baseline_knows_a_failure_only_for_its_own_pair(planted, tmp_path):
    job, report = planted[0], json.loads(json.dumps(planted[1]))
    baseline = updated(Baseline.parse(tmp_path / "known.toml", ""), report | {"partial": False})
    baseline.apply(report, job.visited)
    assert exit_status(report) == 0
    assert all(cell.known and "Known: " in cell.details[0] for cell in grid.cells(report) if cell.details)
    assert "<failure" not in formats.FORMATS[".xml"].one(report)

    other = Baseline.parse(baseline.path, baseline.text.replace('from writer"', 'from exact"'))
    other.apply(report, job.visited)
    assert {each["kind"] for each in report["baseline"]["problems"]} == {"new", "fixed"}


def test_giving_up_a_pair_is_a_regression(planted):
    old = planted[1] | {"partial": False}
    (found,) = differences(old, old | {"pairs": old["pairs"][1:]}, strict=False)
    assert (found.subject, found.regression) == ("STT datasets from exact to exact", True)


def test_the_command_of_a_sample_repeats_it(planted, cli):
    samples = [sample for finding in errors(planted[1]).values() for sample in finding["samples"]]
    sample = next(each for each in samples if " via hive_leaves" in each["place"])
    result = cli(*shlex.split(sample["repeat"])[1:])
    assert result.returncode == 1
    assert "hive stores" in result.stdout and "STT datasets" not in result.stdout


NARROW = """
import json
from pathlib import Path
CAPABILITIES = []
def hive_leaves(store, product, window):
    assert json.loads(Path(store, "morton_hive.json").read_text())["spec"] == "morton-hive/2"
    {}
"""


def test_a_refusal_of_what_was_never_claimed_fails_nobody_but_a_wrong_answer_does(tmp_path):
    sources = {
        "refusing": NARROW.format("raise ValueError('no windows')"),
        "guessing": NARROW.format("return []"),
        "shallow": NARROW.format("return []") + "LIMITS = {'max_order': 0}",
    }
    readers = [write(tmp_path, source, f"{name}.py") for name, source in sources.items()]
    report = perform("exact", *readers, only=["mortie/*/window-edges/yearly-in-2", "hive_leaves"])
    assert {reader: found for (_, _, reader), found in outcomes(report).items()} == {
        "exact": {"read"},
        "refusing": {"unclaimed"},
        "guessing": {"reader"},
        "shallow": {"over_limit"},
    }
    assert [cell.state for cell in grid.cells(report)] == ["pass", "partial", "fail", "partial"]
    (finding,) = report["findings"]
    assert finding["count"] == 1 and "It lacks hive-2, and did not refuse" in finding["message"]


@pytest.mark.parametrize(("strict", "status", "state"), [(False, 0, "warning"), (True, 1, "fail")])
def test_a_lawful_refusal_of_a_lawful_store_is_put_down_to_the_text(tmp_path, strict, status, state):
    reader = write(tmp_path, "def hive_leaves(store, product, window):\n    raise ValueError('empty')")
    report = perform("exact", reader, only=["mortie/*/places/no-observations"], strict=strict)
    assert outcomes(report)["hive store", "exact", "adapter"] == {"text"}
    assert report["findings"][0]["remedy"].startswith("Neither program")
    assert (exit_status(report), grid.cells(report)[1].state) == (status, state)


def test_a_limit_of_ours_is_not_put_down_to_the_text():
    written = Written(MEDIA[-1], write_store(Manifest(1, 1, 3), []))
    assert written.questions("store", [COORDINATE])
    with overriding({CHILDREN.name: 15}):
        assert not written.questions("store", [COORDINATE])
    assert "--limit children" in written.left_out[0]


def test_a_crash_is_the_fault_of_who_crashed_and_generated_cases_have_their_seed(tmp_path):
    source = "import os\ndef stt_pack_bundle(*_):\n    os._exit(3)\nstt_unpack_bundle = stt_pack_bundle"
    report = perform("exact", write(tmp_path, source), only=[BUNDLE], random=1, seed=7)
    assert list(outcomes(report).values()) == [{"read"}, {"reader"}, {"writer"}, {"writer"}]
    assert {pair["datasets"] for pair in report["pairs"]} == {2}
    repeats = [sample["repeat"] for finding in report["findings"] for sample in finding["samples"]]
    assert any(each.endswith("--only stt_pack_bundle --seed 7 --random 1") for each in repeats)


def test_without_a_pair_there_is_no_verdict(tmp_path):
    reader = write(tmp_path, "def stt_list(dataset): ...")
    source = "def hive_write(*_): ...\nhive_leaves = hive_write\n"
    both = write(tmp_path, source, "both.py")
    shallow = write(tmp_path, source + "LIMITS = {'max_order': 0}", "shallow.py")
    for targets, only, told in [
        ([reader], [], "two targets"),
        ([reader, reader], [], "adapter#2 reads STT datasets"),
        ([reader, both], [], "no target reads what another writes"),
        ([shallow, shallow], [HIVE], "No pair was tried"),
        ([reader, both], ["words"], "matches no case of a writer"),
    ]:
        report = perform(*targets, only=only)
        assert exit_status(report) == 2 and told in report["error"]


def test_each_target_gets_its_own_interpreter(tmp_path):
    targets = ["exact", "zagg", "moczarr", "moczarr"]
    assert interpreters(targets, ["zagg=a", "b", "moczarr#2=c"]) == [None, "a", "b", "c"]
    for pythons, told in [(["zag=a"], "names no target"), (["a", "b"], "twice")]:
        with pytest.raises(CannotRun, match=told):
            interpreters(targets, pythons)

    marked = tmp_path / "python"
    marked.write_text(f'#!/bin/sh\nMARK=marked exec {shlex.quote(sys.executable)} "$@"\n')
    marked.chmod(0o755)
    target = write(tmp_path, "import os\nVERSION = os.environ.get('MARK', 'plain')")
    report = perform(target, target, python=[f"{target}#2={marked}"])
    assert [each["version"] for each in report["targets"]] == ["plain", "marked"]
