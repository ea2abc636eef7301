"""What every format says about a result, worded once so that no two of them disagree."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from conformance.report import grid
from conformance.report.document import Report
from conformance.report.failures import failing_severities
from conformance.report.findings import Severity
from conformance.report.wording import Finding as Finding
from conformance.report.wording import extent, headline, remedy, values
from conformance.text import counted
from reference.catalogue import SPECIFICATIONS

PARTIAL = "This result is partial: some checks were left out, for instance by a filter or sampling."
_LOG_LINES = 6
_SHARERS = 2
_BASES = {"spec": "", "reading": ", as we read it", "convention": "; a convention, not the text"}


class Standing(NamedTuple):
    state: str
    """`pass`, `partial`, `fail` or `incomplete`. Only a whole result without faults is `pass`."""
    brief: str
    """For a badge or a table."""
    sentence: str


def standing(report: Report) -> Standing:
    """A baseline has no part in it."""
    if report["verdict"] == "error" or not report["complete"]:
        return Standing("incomplete", "incomplete", "The job did not finish, so there is no verdict.")
    if report["kind"] == "interop" and (of_pairs := grid.verdict(report)):
        return Standing(*of_pairs)
    if report["verdict"] == "fail":
        return _failure(report)
    if any(each["severity"] == "error" and "ignored" in each for each in report["findings"]):
        return Standing("partial", "errors ignored", "No errors but those that --ignore names.")
    if report["partial"]:
        return Standing("partial", "partial run, no errors", "No errors in the part that was checked.")
    if report["kind"] == "fuzz":
        return Standing("pass", "no errors found", "Fuzzing found no errors, which is not conformance.")
    if report["kind"] == "validate":
        return Standing("pass", "pass", "The data meets every binding requirement that was checked.")
    whole, part = (len(_profiles_with(report, verdict)) for verdict in ("pass", "partial"))
    if not whole:
        return Standing("partial", "partial, no errors", "No errors, but no profile was tested in full.")
    brief = f"{counted(whole, 'profile')} {'passes' if whole == 1 else 'pass'}"
    if part:
        return Standing("partial", f"{brief}, {part} partial", f"No errors: {brief}, and {part} in part.")
    return Standing("pass", brief, f"Conforms in all that it claims: {brief}.")


def _failure(report: Report) -> Standing:
    broken = counted(
        len({each["requirement"] for each in report["findings"] if fails(report, each)}), "requirement"
    )
    brief, sentence = f"fails {broken}", f"Breaks {broken}"
    if failed := len(_profiles_with(report, "fail")):
        claimed = len(claimed_profiles(report))
        share = (f"{failed} of " if failed < claimed else "") + counted(claimed, "profile")
        brief, sentence = f"fails {share}", f"{sentence} and fails {share}"
    return Standing("fail", brief + (", partial run" if report["partial"] else ""), f"{sentence}.")


def caveats(report: Report) -> list[str]:
    """What a reader must know before trusting the rest."""
    return [text for text in (report["error"], report["partial"] and PARTIAL) if text]


def fails(report: Report, finding: Finding) -> bool:
    """Whether the finding counts against the verdict."""
    strict = bool(report["settings"].get("strict"))
    return "ignored" not in finding and finding["severity"] in failing_severities(strict)


def profile_state(report: Report, profile: Mapping[str, Any]) -> str:
    """The profile's verdict, or `incomplete` or `not run` where that would promise too much."""
    verdict: str = profile["verdict"]
    if verdict in ("fail", "not claimed"):
        return verdict
    if standing(report).state == "incomplete":
        return "incomplete"
    return verdict if profile["cases"] else "not run"


def profile_score(profile: Mapping[str, Any]) -> str:
    """Out of all the profile's cases. A report of the first release knows only those that were sent."""
    if not (distinct := profile.get("distinct")):
        cases = counted(profile["cases"], "case")
        return f"{profile['failed']:,} of {cases} failed" if profile["failed"] else cases
    total, passed, failed = distinct["total"], distinct["passed"], distinct["failed"]
    text = f"{failed or passed:,} of {counted(total, 'case')} {'failed' if failed else 'passed'}"
    if (left := total - passed - failed) <= 0:
        return text
    # Any other case that did not run has its reason under "not run".
    return f"{text}, {left:,} {'optional ' * (left == distinct.get('optional'))}not run"


def profile_detail(profile: Mapping[str, Any]) -> str:
    parts = [profile_score(profile)]
    if profile["not_run"] and "distinct" not in profile:
        parts.append(f"{profile['not_run']:,} not run")
    if missing := profile["missing"]:
        parts.append(f"lacks {missing[0]}" + (f" and {len(missing) - 1} more" if missing[1:] else ""))
    return "; ".join(parts)


def claimed_profiles(report: Report) -> list[dict[str, Any]]:
    return _profiles_with(report, "pass", "partial", "fail")


def unclaimed_names(report: Report) -> list[str]:
    return [each["name"] for each in _profiles_with(report, "not claimed")]


def _profiles_with(report: Report, *verdicts: str) -> list[dict[str, Any]]:
    return [each for each in report["profiles"] if each["verdict"] in verdicts]


def title(report: Report) -> str:
    return f"{report['subject']['name']} {report['subject']['version']}".strip()


def specifications(report: Report) -> list[str]:
    """The titles of the specifications that the job touched."""
    touched = {each["id"].split("/")[0] for each in report["requirements"]}
    return [name for spec, name in SPECIFICATIONS.items() if spec in touched]


def totals(report: Report) -> str:
    return ", ".join(
        counted(sum(each["count"] for each in report["findings"] if each["severity"] == severity), severity)
        for severity in Severity
    ) + ignored_share(report)


def ignored_share(report: Report) -> str:
    """To follow the totals, which include them."""
    count = sum(
        each["count"] for each in report["findings"] if "ignored" in each and each["severity"] != "note"
    )
    return f" ({count:,} ignored)" if count else ""


def dataset_rows(report: Report) -> list[tuple[str, str, str]]:
    """The state, name and outcome of each dataset, if there are several."""
    return [
        (
            "incomplete" if each["verdict"] == "error" else each["verdict"],
            each["name"],
            each["error"] or each["summary"],
        )
        for each in report.get("datasets", ())
    ]


def source(finding: Finding) -> str:
    basis = "" if finding["requirement"].startswith("protocol/") else _BASES[finding["basis"]]
    return f"{finding['clause']}{basis}"


def sample_rows(sample: Mapping[str, Any]) -> list[tuple[str, str]]:
    entry_points = sample.get("entry_points", ())
    rows = [("place", sample["place"])]
    if len(entry_points) > 1:
        rows = [("place", sample.get("case", sample["place"])), ("via", ", ".join(entry_points))]
    if "tiles" in sample:
        rows.append(("shared", f"by {counted(sample['tiles'], 'tile')}"))
    rows = [(label, text) for label, text in (*rows, ("input", sample["input"])) if text] + values(sample)
    rows += [("stderr", line) for line in sample.get("stderr", "").splitlines()[-_LOG_LINES:] if line.strip()]
    return rows + [(key, sample[key]) for key in ("kept", "repeat") if sample.get(key)]


def sharing_sentence(shared: Finding) -> str:
    """For an entry of `shared`."""
    members = shared["findings"]
    some = ", ".join(f"{each['requirement']} ({each['count']:,})" for each in members[:_SHARERS])
    more = f" and {len(members) - _SHARERS:,} more" if members[_SHARERS:] else ""
    lesser = sum(each["count"] for each in members if each["severity"] != shared["severity"])
    return (
        f"This is the smallest of {shared['count']:,} cases with this difference, filed under {some}{more}."
        + (f" The count includes {counted(lesser, 'warning')}." if lesser else "")
    )


def sample_lines(sample: Mapping[str, Any]) -> list[str]:
    return [sample["message"], *(f"  {label:<9}{text}" for label, text in sample_rows(sample))]


def finding_lines(report: Report, finding: Finding, samples: int) -> list[str]:
    """A finding as plain text, not yet made printable."""
    lines = [f"Rule: {finding['statement']} [{source(finding)}]"]
    if fix := remedy(finding, report["kind"]):
        lines.append(f"Fix: {fix}")
    if "likely_cause" in finding:
        lines.append(f"Likely cause: {finding['likely_cause']}")
    for sample in finding["samples"][:samples]:
        lines += ["", *sample_lines(sample)]
    return lines


def heading(finding: Finding) -> str:
    mark = ", ignored" if "ignored" in finding else ""
    return f"{headline(finding)} ({extent(finding)}{mark})"


def baseline_problems(report: Report) -> list[dict[str, str]]:
    return list(report.get("baseline", {}).get("problems", ()))


def baseline_sentence(report: Report) -> str:
    """Empty without a baseline."""
    if "baseline" not in report:
        return ""
    baseline = report["baseline"]
    outcome = "matches" if baseline["passed"] else "does not match"
    return f"The result {outcome} the baseline {baseline['file']}. A baseline never changes the verdict."


def facts(report: Report) -> list[tuple[str, str]]:
    """What validation learnt about a dataset, apart from its coverage."""
    found = report["subject"].get("facts", {})
    return [
        (name.replace("_", " "), f"{value:,}" if type(value) is int else _plain(value))
        for name, value in found.items()
        if name not in ("coverage", "coverage_cells")
    ]


def provenance(report: Report) -> list[tuple[str, str]]:
    """What it takes to get the same result again."""
    tool = report["tool"]
    rows = [
        ("subject", title(report)),
        ("location", report["subject"]["location"]),
        *(("target", f"{each['name']} {each['version']}") for each in report.get("targets", ())),
        ("tool", f"{tool['name']} {tool['version']}"),
        ("suite", tool["suite"]),
        *(
            (name, _plain(value))
            for name, value in report["settings"].items()
            if name not in ("target", "targets")
        ),
        ("command", report["command"]),
    ]
    return [(name, text) for name, text in rows if text]


def _plain(value: object) -> str:
    if value is None or value == []:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
