"""The summary that a person reads: it ends with the errors, the worst last, and the verdicts."""

from collections.abc import Iterator, Mapping
from typing import Any

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from conformance.report import grid
from conformance.report.document import Report
from conformance.report.shared import condensed
from conformance.report.summary import (
    dataset_rows,
    facts,
    ignored_share,
    profile_score,
    sample_rows,
    sharing_sentence,
    source,
    standing,
    title,
)
from conformance.report.wording import extent, headline, is_abridged, remedy, worst_first
from conformance.text import counted, printable

_STYLES = {
    "error": "bold red",
    "fail": "bold red",
    "warning": "bold yellow",
    "partial": "yellow",
    "pass": "bold green",
    "note": "cyan",
    "not claimed": "dim",
    "not run": "dim",
}
_WIDTH = 240
_NAMES = 2


def print_summary(report: Report, verbose: bool = False) -> None:
    console = Console(soft_wrap=True, highlight=False)
    for line in _lines(report, verbose):
        console.print(line)


def finding_text(report: Report, finding: Mapping[str, Any]) -> str:
    """A finding with its first sample, as plain lines."""
    return "\n".join(line.plain for line in _finding(report, finding, 1)).rstrip()


def _line(*parts: str | tuple[str, str]) -> Text:
    pairs = ((part, "") if isinstance(part, str) else part for part in parts)
    return Text.assemble(*((printable(text), style) for text, style in pairs))


def _lines(report: Report, verbose: bool) -> Iterator[Text]:
    # A run of a few cases is someone repeating one, who wants to see its note too.
    few = 0 < sum(profile["cases"] for profile in report["profiles"]) <= 10
    brief = [each for each in report["findings"] if each["severity"] == "note" and not (verbose or few)]
    if brief and report["kind"] == "run":
        yield _line(("note", _STYLES["note"]), f"  {counted(len(brief), 'open point')}; --verbose shows them")
    else:
        for finding in brief:
            place = f"{finding['samples'][0]['place']}: " if report["kind"] == "validate" else ""
            head = f"  {finding['requirement']} ({finding['count']:,}): {place}{finding['message']}"
            yield _line(("note", _STYLES["note"]), _cut(head))
    for text in report["not_run"]:
        # The table of profiles says these more briefly.
        if verbose or not text.startswith(("The profile ", "Part of the profile ")):
            yield _line(("not run", "dim"), f"  {_cut(text)}")
    findings = report["findings"] if verbose else condensed(report)
    yield from _findings(report, [each for each in findings if each not in brief], verbose)
    yield from _profiles(report["profiles"])
    yield from _grids(report)
    yield from _datasets(report)
    if report["verdict"] != "error":
        if known := facts(report):
            yield _line(("  " + ", ".join(f"{name}: {text}" for name, text in known), "dim"))
        yield _verdict(report)
    if "baseline" in report:
        yield from _baseline(report["baseline"])


def _findings(report: Report, findings: list[Mapping[str, Any]], verbose: bool) -> Iterator[Text]:
    """The worst comes last, where it has not scrolled away."""
    whole = []
    for finding in findings:
        if "known" in finding and not verbose:
            head = f"  {finding['requirement']} ({finding['count']:,}): {finding['known']}"
            yield _line(("known", _STYLES["partial"]), _cut(head))
        elif "ignored" in finding and not verbose:
            head = f"  {finding['requirement']} ({finding['count']:,}): {finding['message']}"
            yield _line(("ignored", "dim"), _cut(head))
        else:
            whole.append(finding)
    for finding in reversed(worst_first(whole)):
        yield Text()
        yield from _finding(report, finding, len(finding["samples"]) if verbose else 1)
    if whole:
        yield Text()


def _finding(report: Report, finding: Mapping[str, Any], samples: int) -> Iterator[Text]:
    severity = finding["severity"]
    yield _line((severity, _STYLES[severity]), f"  {finding['requirement']}  ({extent(finding)})")
    yield _line((f"  {headline(finding)}", "bold"))
    for index, sample in enumerate(finding["samples"][:samples]):
        if index or is_abridged(finding):
            yield _line(f"  {sample['message']}")
        for label, text in sample_rows(sample):
            yield _line((f"    {label:<9}", "dim"), text if label in ("repeat", "kept") else _cut(text))
    if "findings" in finding:
        yield _line(f"  {sharing_sentence(finding)} ", ("--verbose shows each.", "dim"))
    yield _line(("  Rule: ", "bold"), f"{finding['statement']} ", (f"[{source(finding)}]", "dim"))
    if report["kind"] == "validate" and finding["why"]:
        yield _line(("  Why it matters: ", "bold"), finding["why"])
    if cause := finding.get("likely_cause"):
        yield _line(("  Likely cause: ", "bold"), cause)
    if fix := remedy(finding, report["kind"]):
        yield _line(("  Fix: ", "bold"), fix)


def _profiles(profiles: list[dict[str, Any]]) -> Iterator[Text]:
    for profile in profiles:
        if profile["verdict"] == "not claimed" or not (profile["cases"] or profile["failed"]):
            continue
        detail = profile_score(profile)
        detail += f"; lacks {_few(profile['missing'])}" if profile["missing"] else ""
        verdict = profile["verdict"]
        yield _line(f"  {profile['name']:<15}", (f"{verdict:<9}", _STYLES[verdict]), _cut(detail))
    lacked = [name for each in profiles if each["verdict"] == "partial" for name in each["missing"]]
    upcoming = [name for name in lacked if " " not in name]
    if upcoming and not any(each["verdict"] == "fail" for each in profiles):
        yield _line((f"  to implement next: conformance explain {upcoming[0]}", "dim"))
    if unclaimed := [profile["name"] for profile in profiles if profile["verdict"] == "not claimed"]:
        yield _line((f"  not claimed: {', '.join(unclaimed)}", "dim"))


def _grids(report: Report) -> Iterator[Text]:
    for each in (grids := grid.grids(report)):
        rows = [
            [(printable(text), _STYLES.get(state, "bold")) for text, state in row] for row in grid.table(each)
        ]
        widths = [max(cell_len(text) for text, _ in column) + 3 for column in zip(*rows, strict=False)]
        yield Text()
        for row in rows:
            padded = [
                (text + " " * (n - cell_len(text)), style)
                for (text, style), n in zip(row, widths, strict=False)
            ]
            yield _line("  ", *padded[:-1], row[-1])
    if grids:
        yield Text()
        for cell in (cell for cell in grid.cells(report) if cell.details):
            yield _line("  ", (cell.title, _STYLES[cell.state]))
            yield from (_line(f"    {_cut(text)}") for text in cell.details)
        yield from (_line((f"  {text}", "dim")) for text in grid.legend(report))


def _datasets(report: Report) -> Iterator[Text]:
    rows = dataset_rows(report)
    width = min(max((len(name) for _, name, _ in rows), default=0), 60)
    for state, name, outcome in rows:
        verdict = (f"{state:<12}", _STYLES.get(state, _STYLES["error"]))
        yield _line("  ", verdict, f"{name:<{width}}  {_cut(outcome)}")


def _verdict(report: Report) -> Text:
    verdict = report["verdict"]
    totals = [
        counted(sum(each["count"] for each in report["findings"] if each["severity"] == severity), severity)
        for severity in ("error", "warning")
    ]
    caveat = f". {standing(report).sentence}" if standing(report).state == "partial" else ""
    return _line(
        (verdict.upper(), _STYLES[verdict]),
        f"  {title(report)}: {', '.join(totals)}{ignored_share(report)}{caveat}",
    )


def _baseline(baseline: Mapping[str, Any]) -> Iterator[Text]:
    for problem in baseline["problems"]:
        yield _line(
            (f"{problem['kind']:<10}", _STYLES["fail"]), f"{problem['requirement']}: {problem['message']}"
        )
    if baseline["passed"]:
        yield _line(("AS KNOWN", _STYLES["pass"]), f"  the result matches {baseline['file']}")
    else:
        advice = "If that is intended, run again with --update-baseline."
        yield _line(
            ("NOT AS KNOWN", _STYLES["fail"]), f"  the result differs from {baseline['file']}. {advice}"
        )


def _few(names: list[str]) -> str:
    return ", ".join(names[:_NAMES]) + (f" and {len(names) - _NAMES} more" if names[_NAMES:] else "")


def _cut(text: str) -> str:
    return text if len(text) <= _WIDTH else text[: _WIDTH - 3] + "..."
