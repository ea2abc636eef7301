"""Several datasets in one validation, and findings that are ignored."""

import json
import shutil

import pytest

from conformance import CannotRun, validate_dataset
from conformance.report.reading import read_report
from conformance.report.summary import standing
from conformance.report.terminal import print_summary
from conformance.validate.engine.detection import place_of
from conformance.validate.engine.search import Search
from reference.address import Access
from reference.files import write_folder
from reference.limits import OverLimit, overriding
from reference.mortie.hive.manifest import Manifest
from reference.mortie.hive.writer import Draft, under, write_store
from tests.installing import ROOT

DATA = ROOT / "tests/upstream/data"
STORE = write_store(Manifest(1, 1, 3), [Draft("41", [1]), Draft("42", [2])])
LOST_STORE = {key: data for key, data in STORE.items() if key != "morton_hive.json"}
STT = {"manifest.json": b"damaged", "packs/a.sttp": b""}
WEB_APP = {"manifest.json": b'{"name": "app"}'}


def members(folder, **parts):
    objects = {}
    for name, part in parts.items():
        objects |= under(name.replace("__", "/"), part) if name != "top" else part
    write_folder(folder, objects)
    return [each.key for each in Search(place_of(str(folder), Access())).members()]


@pytest.mark.parametrize(
    ("parts", "found"),
    [
        ({"a": STT, "b": STT}, ["a", "b"]),
        ({"a__b__c__d": STT, "e": {"x.STTB": b""}}, ["a/b/c/d", "e/x.STTB"]),
        ({"a": STORE, "b": STORE}, []),
        ({"a": STORE, "b": STT}, ["a", "b"]),
        ({"a": STORE, "b__c__d": STORE}, ["a", "b/c"]),
        ({"a": STT, "b": LOST_STORE, "c": {"packs/a.sttp": b""}}, ["a", "b", "c"]),
        ({"top": WEB_APP, "app": WEB_APP, "app__data": STT}, ["app/data"]),
        ({"top": STT, "old": STT}, []),
        ({"top": LOST_STORE}, []),
        ({"a": STT, "b": {".git/x.sttb": b""}}, ["a"]),
    ],
)
def test_the_search_finds_each_dataset_once(tmp_path, parts, found):
    assert members(tmp_path, **parts) == found


def test_the_search_is_bounded_and_passes_nothing_over_in_silence(tmp_path):
    members(tmp_path / "all", a=STT, top={"b.zip": b"", "d/" * 20 + "x.sttb": b""})
    (tmp_path / "outside").mkdir()
    (tmp_path / "all/link").symlink_to(tmp_path / "outside")
    search = Search(place_of(str(tmp_path / "all"), Access()))
    found, linked = search.members()
    assert (found, linked.key) == (("a", None), "link") and "--follow-links" in linked.error
    assert ["unpacked" in search.passed_over[0], "levels down" in search.passed_over[1]] == [True, True]
    with overriding({"searched-folders": 2}), pytest.raises(OverLimit):
        Search(search.root).members()


def test_one_report_holds_every_dataset(tmp_path, capsys):
    for name in ("good", "deep/bad", "deep/future"):
        shutil.copytree(DATA / "points", tmp_path / "all" / name)
    write_folder(tmp_path / "all/store", STORE)
    pack = next((tmp_path / "all/deep/bad/packs").iterdir())
    pack.unlink()
    future = tmp_path / "all/deep/future/manifest.json"
    future.write_text(json.dumps(json.loads(future.read_text()) | {"formatVersion": 99}))

    report = validate_dataset(tmp_path / "all")
    verdicts = {each["name"]: each["verdict"] for each in report.document["datasets"]}
    assert verdicts == {"deep/bad": "fail", "deep/future": "error", "good": "pass", "store": "pass"}
    assert report.exit_status == 1 and any("deep/future" in text for text in report.not_run)
    (sample,) = report.findings[0].samples
    assert sample.place == f"deep/bad: packs/{pack.name}" and sample.repeat.endswith("all/deep/bad")
    print_summary(report.document)
    assert (
        sum(
            line.startswith(("  pass", "  fail", "  incomplete"))
            for line in capsys.readouterr().out.split("\n")
        )
        == 4
    )
    for suffix in ("json", "html", "md", "xml"):
        report.write(path := tmp_path / f"r.{suffix}")
        assert "deep/future" in path.read_text()
    assert read_report(tmp_path / "r.json") == report.document


def test_a_location_that_cannot_be_judged_stops_no_other_and_is_no_pass(cli, tmp_path):
    write_folder(tmp_path / "store", STORE)
    done = cli("validate", "absent", "store", "store/", "--report", "r.json")
    assert done.returncode == 2 and "Cannot judge 1 of 2 datasets" in done.stderr
    rows = json.loads((tmp_path / "r.json").read_text())["datasets"]
    assert [(each["name"], each["verdict"]) for each in rows] == [("absent", "error"), ("store", "pass")]


def test_ignored_warnings_pass_a_strict_gate_and_stay_in_the_report(cli, tmp_path):
    write_folder(tmp_path / "store", STORE | {"4/.DS_Store": b""})
    (tmp_path / "conformance.toml").write_text('\ufeff[validate]\r\nignore = ["mortie/6.1"]\r\n')
    reports = ["--report", "r.json", "--report", "r.xml", "--report", "r.sarif"]
    done = cli("validate", "store", "--strict", *reports, "--baseline", "b.toml", "--update-baseline")
    assert done.returncode == 0 and "1 warning (1 ignored)" in done.stdout, done.stdout
    report = read_report(tmp_path / "r.json")
    assert [(each["severity"], each["ignored"]) for each in report["findings"]] == [("warning", "mortie/6.1")]
    assert report["verdict"] == "pass" and "--ignore mortie/6.1" in report["command"]
    assert "<failure" not in (tmp_path / "r.xml").read_text()
    assert json.loads((tmp_path / "r.sarif").read_text())["runs"][0]["results"] == []
    assert "[[known]]" not in (tmp_path / "b.toml").read_text()


def test_an_ignored_error_is_no_clean_pass_and_hides_no_other(tmp_path):
    write_folder(tmp_path / "all", under("a", STT) | under("b", LOST_STORE))
    report = validate_dataset(tmp_path / "all", ignore="stt/*")
    assert (report.verdict, list(report.datasets.values())) == ("fail", ["pass", "fail"])
    report = validate_dataset(tmp_path / "all/a", ignore="stt/*")
    assert (report.verdict, standing(report.document).state) == ("pass", "partial")
    report.write(tmp_path / "r.json")
    assert read_report(tmp_path / "r.json")["findings"][0]["ignored"] == "stt/*"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[validate]\nignore = ["stt/nothing"]', "names no requirement"),
        ('ignore = ["stt"]', r"below a line \[validate\]"),
        ('[validate]\nignore = "stt"', "validate.ignore"),
    ],
)
def test_a_bad_pattern_is_refused(tmp_path, text, message):
    (tmp_path / "c.toml").write_text(text)
    with pytest.raises(CannotRun, match=message):
        validate_dataset(tmp_path, config=tmp_path / "c.toml")
    with pytest.raises(CannotRun, match="Did you mean mortie/1/prefix"):
        validate_dataset(tmp_path, ignore=["stt", "mortie/1/prefx"])
