"""What holds for every format, and for `conformance report`."""

import json
from xml.etree import ElementTree

import pytest

from conformance.cli import build_app
from conformance.errors import CannotRun
from conformance.report import formats
from conformance.report.findings import Findings, Sample
from conformance.report.reading import SCHEMA, read_report
from conformance.report.summary import standing
from conformance.schemas import require_valid
from reference.limits import overriding
from tests.report import examples
from tests.report.examples import failing, passing, profile, rendered, with_baseline


def saved(folder, report, name="result.json"):
    (folder / name).write_text(json.dumps(report))
    return folder / name


@pytest.mark.parametrize(
    ("report", "state", "words"),
    [
        (passing(), "pass", "1 profile passes"),
        (examples.warned(), "pass", "1 profile passes"),
        (examples.warned(strict=True), "fail", "fails 1 requirement"),
        (passing(partial=True), "partial", "partial run, no errors"),
        (passing(profiles=[profile("words", "partial")]), "partial", "partial, no errors"),
        (
            passing(profiles=[profile("a", "pass"), profile("b", "partial")]),
            "partial",
            "1 profile passes, 1 partial",
        ),
        (passing(error="Interrupted."), "incomplete", "incomplete"),
        (passing(kind="fuzz"), "pass", "no errors found"),
        (passing(kind="validate", profiles=[]), "pass", "pass"),
        (failing(), "fail", "fails 1 of 2 profiles"),
        (failing(partial=True), "fail", "fails 1 of 2 profiles, partial run"),
        (with_baseline(failing()), "fail", "fails 1 of 2 profiles"),
    ],
)
def test_the_badge_is_green_only_for_a_whole_pass(report, state, words):
    require_valid(report, SCHEMA)
    badge = rendered(report, ".svg")
    assert standing(report).state == state
    assert [each.text for each in ElementTree.fromstring(badge).findall(".//{*}text")][1] == words
    assert ("#1a7f37" in badge) == (state == "pass")


@pytest.mark.parametrize("suffix", [".html", ".md"])
@pytest.mark.parametrize("several", [False, True])
def test_an_unfinished_job_shows_no_pass(suffix, several):
    def shown(report):
        text = rendered([report, report] if several else report, suffix)
        return text.replace("- ✅ pass: the whole profile", "")

    mark = {".html": 'class="state pass"', ".md": "✅"}[suffix]
    assert mark in shown(passing())
    assert mark not in shown(passing(error="The power failed"))
    assert "The power failed" in shown(passing(error="The power failed"))


@pytest.mark.parametrize("suffix", [".html", ".md", ".xml", ".sarif"])
def test_a_report_records_how_it_was_made(suffix):
    text = rendered(failing(partial=True, settings={"seed": 8675309, "only": ["a-filter"]}), suffix)
    for fact in (
        "mortie-stt-conformance",
        "5017e",
        "faulty 1.2",
        "8675309",
        "a-filter",
        "is partial",
        "The moon",
    ):
        assert fact in text


@pytest.mark.parametrize("suffix", formats.FORMATS)
def test_control_characters_and_surrogates_reach_no_file(suffix, tmp_path):
    report = read_report(saved(tmp_path, examples.hostile(examples.hostile_text())))
    several = [[report, report]] if formats.FORMATS[suffix].several else []
    for reports in [[report], *several]:
        formats.write_reports(reports, tmp_path / f"out{suffix}")
        text = (tmp_path / f"out{suffix}").read_text(encoding="utf-8")
        assert "END" in text
        assert text.replace("\n", "").isprintable()
        if suffix in (".json", ".sarif"):
            json.dumps(json.loads(text), ensure_ascii=False).encode()
        if suffix in (".xml", ".svg"):
            assert not ElementTree.fromstring(text).findall(".//{*}script")


def test_the_page_counts_what_was_checked_and_met():
    assert "1 of the 3 requirements checked had no fault" in rendered(failing(), ".html")


def test_a_million_findings_stay_small():
    findings = Findings()
    for index in range(5000):
        picture = {"lat": index % 180 - 90, "lon": index % 359, "miss_rad": 10.0 ** -(index % 13)}
        findings.add(examples.BROKEN, Sample(f"case/{index}", "Wrong.", picture=picture), count=200)
    report = examples.report_of(findings)
    for suffix in (".html", ".md", ".xml", ".sarif"):
        text = rendered(report, suffix)
        assert "1,000,000 errors" in text
        assert len(text) < 200_000
    report["findings"] *= 100
    assert len(rendered(report, ".html")) < 2_000_000


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("<html>", "is not JSON"),
        ("[]", "is not a report"),
        ("[" * 500, "over the limit"),
        ('{"report_version": 2}', "has report_version 2, .* Upgrade"),
        (json.dumps(passing() | {"verdict": "fine"}), "at verdict"),
        (json.dumps(failing()).replace('"count": 3', '"count": "3"'), r"at findings\[0\].count"),
        (json.dumps(failing()).replace("45.0", "1e999"), "lat"),
        (json.dumps(failing() | {"verdict": "pass"}), "lists errors"),
        (json.dumps(passing() | {"complete": False}), "not finished"),
    ],
    ids=range(9),
)
def test_a_damaged_result_is_refused_with_its_cause(text, cause, tmp_path):
    (tmp_path / "result.json").write_text(text)
    with pytest.raises(CannotRun, match=rf"result\.json.*{cause}"):
        read_report(tmp_path / "result.json")


def test_a_missing_or_oversized_result_is_refused(tmp_path):
    with pytest.raises(CannotRun, match="No such file"):
        read_report(tmp_path / "absent.json")
    with overriding({"json-bytes": 100}), pytest.raises(CannotRun, match="--limit json-bytes="):
        read_report(saved(tmp_path, passing()))


def test_keys_of_a_later_release_are_kept(tmp_path):
    report = failing() | {"novelty": 1}
    report["findings"][0]["novelty"] = 2
    assert read_report(saved(tmp_path, report)) == report


def test_a_saved_result_renders_as_the_run_did(cli, tmp_path):
    (tmp_path / "target.py").write_text("def geodetic_to_authalic(lat):\n    return 1.0\n")
    flags = {name: [f"--report={name}{suffix}" for suffix in formats.FORMATS] for name in ("now", "later")}
    assert cli("run", "--target", "target.py", *flags["now"]).returncode == 1
    assert cli("report", "now.json", *flags["later"]).returncode == 0
    for suffix in formats.FORMATS:
        assert (tmp_path / f"now{suffix}").read_bytes() == (tmp_path / f"later{suffix}").read_bytes()
    page = (tmp_path / "now.html").read_text(encoding="utf-8")
    assert 'class="plot"' in page
    assert "Its cases need authalic_to_geodetic, which the target does not claim." in page


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("a.json", "nothing to write"),
        ("a.json --report m.md --report m.pdf", "names no format"),
        ("a.json a.json --report m.md --report m.svg", "holds one result, not 2"),
        ("a.json --report m.md --report ./a.json", "would overwrite"),
    ],
)
def test_a_bad_request_writes_nothing(arguments, cause, tmp_path, monkeypatch):
    saved(tmp_path, passing(), "a.json")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CannotRun, match=cause):
        build_app()(["report", *arguments.split()])
    assert [path.name for path in tmp_path.iterdir()] == ["a.json"]
