"""Reports for the renderers' tests, built as the commands build them."""

import random

from conformance.catalogue import requirements
from conformance.report.document import build_report
from conformance.report.findings import Findings, Sample, Severity
from conformance.report.formats import FORMATS
from conformance.report.grid import Outcome, Pair
from conformance.report.shared import Failure, SharedFailures
from reference.requirement import Level

_BINDING = [each for each in requirements().values() if each.level is Level.MUST and not each.unobservable]
BROKEN, WARNED, MET, UNCHECKED = [each for each in _BINDING if each.spec == "mortie"][:4]
WIDESPREAD = requirements()["mortie/9/cell-assignment"]
RARE = requirements()["mortie/11.3/end-ceiling"]
STT = next(each for each in _BINDING if each.spec == "stt")


def profile(name, verdict, cases=10, failed=0, missing=()):
    return {
        "name": name,
        "summary": f"About {name}",
        "verdict": verdict,
        "cases": cases,
        "failed": failed,
        "not_run": 0,
        "missing": list(missing),
    }


def report_of(findings, name="subject", **changes):
    arguments = {
        "kind": "run",
        "subject": {"name": name, "version": "1.2", "location": f"targets/{name}.py"},
        "settings": {"seed": 77, "only": []},
        "command": ["conformance", "run", "--target", f"targets/{name}.py"],
        "suite": "5017e",
    }
    return build_report(findings=findings, **(arguments | changes))


def passing(**changes):
    findings = Findings()
    findings.check(MET, count=10)
    profiles = [profile("words", "pass"), profile("toc", "not claimed", 0, missing=["toc_encode"])]
    return report_of(findings, "sound", **({"profiles": profiles} | changes))


def warned(**changes):
    findings = Findings()
    findings.add(WARNED, Sample("case/near", "Nearly."), Severity.WARNING)
    return report_of(findings, "warned", profiles=[profile("words", "pass")], **changes)


def failing(**changes):
    findings = Findings()
    findings.check(BROKEN, WARNED, MET, count=10)
    words = {"layout": "morton", "expected_word": str(1 << 60), "actual_word": str(3 << 60 | 1)}
    for index in range(3):
        picture = {"lat": 45.0, "lon": 90.0 - index, "miss_rad": 1e-9, **words}
        findings.add(BROKEN, Sample(f"case/zebra-{index}", "Wrong.", expected=1, actual=2, picture=picture))
    findings.add(WARNED, Sample("case/near", "Nearly."), Severity.WARNING)
    findings.skip("The moon was not up")
    profiles = [profile("words", "fail", failed=3), profile("toc", "pass")]
    return report_of(findings, "faulty", profiles=profiles, **changes)


def uneven():
    """The fault that comes later in the text is by far the worse, and has more places than a report lists."""
    findings = Findings()
    findings.check(BROKEN, WARNED, MET, WIDESPREAD, RARE, count=10)

    def fail(requirement, name, case, message, *entry_points, severity=None):
        for index, entry in enumerate(entry_points):
            sample = Sample(
                f"{case} via {entry}" if index else case,
                message,
                input=f"{entry_points[0]} {{}}",
                repeat=f"conformance run --only '{case}'",
                profile=name,
                case=case,
                entry_points=entry_points[: index + 1],
            )
            findings.add(requirement, sample, severity)

    fail(BROKEN, "words", "case/zebra", "wrong", "word_order")
    fail(WARNED, "words", "case/near", "nearly", "word_order", severity=Severity.WARNING)
    fail(RARE, "toc", "case/late", "too late", "toc_from_range")
    for index in range(600):
        fail(WIDESPREAD, "geometry", f"case/far-{index:03}", "far off", "cell_at", "cell_at__scalar")
    geometry = profile("geometry", "fail", 1600, 1200, missing=["point_at"])
    geometry["distinct"] = {"total": 900, "passed": 200, "failed": 600}
    profiles = [profile("words", "fail", failed=1), geometry, profile("toc", "fail", failed=1)]
    return report_of(findings, "uneven", profiles=profiles)


def sharing():
    """Two of its findings show one difference, which a target logged."""
    report, shared = uneven(), SharedFailures()
    sample = Sample("case/zebra", "wrong", stderr="overflow in shift", kept="kept/zebra")
    for requirement in (BROKEN, RARE):
        shared.add(Severity.ERROR, "one bit", Failure(requirement, sample, 1))
    shared.annotate(report)
    return report


def interop():
    pairs = []
    for outcome in (Outcome.READ, Outcome.READER, Outcome.TEXT, Outcome.UNCLAIMED):
        pair = Pair()
        pair.count(outcome, "", writer_at_fault=False)
        if outcome is Outcome.READER:
            pair.explain(outcome, BROKEN.id, Severity.ERROR, "case/zebra-0", "Wrong.")
        pairs.append({"data": "STT dataset", "writer": "ours", "reader": outcome.value} | pair.form())
    return failing(kind="interop") | {"profiles": [], "pairs": pairs}


def with_baseline(report, *problems, reason="Reported upstream"):
    report["findings"][0]["known"] = reason
    listed = [{"kind": kind, "requirement": MET.id, "message": f"It is {kind}."} for kind in problems]
    return report | {"baseline": {"file": "known.toml", "passed": not problems, "problems": listed}}


def dataset():
    """Tiles over a city, of which three are faulty."""
    tiles = [
        [-74.1 + x / 50, 40.6 + y / 65, -74.08 + x / 50, 40.6 + (y + 1) / 65]
        for x in range(12)
        for y in range(x + 2)
    ]
    findings = Findings()
    findings.check(STT, count=len(tiles))
    around = {
        "bytes": b"STTD\x06\x00 layer roads \xff\xff\x80\x01\x02\x03".hex(),
        "bytes_start": 96,
        "bytes_fault": 115,
    }
    for box in random.Random(1).sample(tiles, 3):
        findings.add(STT, Sample(f"packs/a.sttp, {box[0]:.2f}", "Damaged.", picture={"bbox": box, **around}))
    facts = {"format": "STT packed format 3", "tiles": 12345, "coverage": tiles}
    subject = {"name": "taxis", "version": "", "location": "data/taxis", "facts": facts}
    return report_of(findings, kind="validate", subject=subject, settings={}, suite="")


def hostile_text(address="http://127.0.0.1:9"):
    return (
        f"\"'></title></pre></code><script>window.owned=1</script><img id=owned src={address}/img>"
        f"]]> &amp; {{0}} ![a]({address}/md) [b](0) | ``` \n```\n# c *d* \\ "
        "\x00\x1b[31m\u202e\ud800\uffff END"
    )


def hostile(text):
    """A report with `text` in every string that the schema leaves free."""
    report = with_baseline(failing(error="stopped"), "new")
    report["findings"][0]["likely_cause"] = ""
    report["requirements"][0]["unobservable"] = ""
    report["profiles"][0]["missing"] = [""]
    report["subject"]["facts"] = {text: ""}
    report["settings"][text] = [""]
    fixed = {"verdict", "kind", "severity", "basis", "requirement", "id", "picture"}

    def planted(value):
        if isinstance(value, dict):
            return {key: each if key in fixed else planted(each) for key, each in value.items()}
        if isinstance(value, list):
            return [planted(each) for each in value]
        return text if isinstance(value, str) else value

    report["requirements"] = report["requirements"][:5]
    return planted(report)


def rendered(report, suffix):
    chosen = FORMATS[suffix]
    return chosen.several(report) if isinstance(report, list) else chosen.one(report)
