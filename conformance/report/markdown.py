"""GitHub-flavoured Markdown, short enough for a job summary or a comment."""

import re
from collections.abc import Iterable, Iterator, Sequence

from conformance.report import grid, summary
from conformance.report.document import Report
from conformance.report.matrix import LEGEND, Row, matrix
from conformance.report.shared import condensed
from conformance.report.wording import extent, headline, remedy, worst_first
from conformance.text import printable

_MARKS = {"pass": "✅", "fail": "❌", "partial": "🟡", "incomplete": "⛔", "error": "❌", "warning": "⚠️"}
# Markup, what GitHub would turn into a link, an emoji or a formula, and the start of a list.
_ACTIVE = re.compile(r"[\\`*_\[\]<>|~&$#@]|:(?=\S)|(?<=www)\.|^[-+=]|(?<=\d)[.)](?= )", re.IGNORECASE)
_FINDING_CHARS = 40_000
_LIST_CHARS = 6_000
_GRID_CHARS = 12_000


def render(report: Report) -> str:
    return "\n\n".join(_blocks(report)) + "\n"


def render_matrix(reports: Sequence[Report]) -> str:
    table = matrix(reports)
    blocks = [
        "## Conformance matrix" if table.implementations else "## Results side by side",
        *(f"> **{_text(text)}**" for text in table.caveats),
    ]
    if table.implementations:
        rows = [
            [*_subject(row), *(_cell(cell.state, " ".join(cell.figure)) for cell in row.cells)]
            for row in table.implementations
        ]
        blocks += [
            _table(["Implementation", "Verdict", *map(_text, table.profiles)], rows),
            "\n".join(f"- {_cell(state, '')}: {meaning}" for state, meaning in LEGEND.items()),
            *map(_text, table.notes),
        ]
    if table.others:
        rows = [[*_subject(row), *map(_text, row.overview.values())] for row in table.others]
        blocks.append(_table([table.others_are, "Verdict", *table.others[0].overview], rows))
    for row in table.results:
        broken = [f"{each['requirement']}: {summary.heading(each)}" for each in row.failing]
        details = [_list(broken)] if broken else []
        blocks += [f"### {_text(row.name)}", row.standing.sentence, *details, _provenance(row.report)]
    return "\n\n".join(blocks) + "\n"


def _subject(row: Row) -> list[str]:
    return [_text(row.name) + " (our own)" * row.own, _marked(row.standing.state, row.standing.brief)]


def _blocks(report: Report) -> Iterator[str]:
    standing = summary.standing(report)
    yield f"## {_MARKS[standing.state]} {_text(summary.title(report))}: {standing.brief}"
    yield f"{standing.sentence} In all: {summary.totals(report)}."
    yield from (f"> **{_text(text)}**" for text in summary.caveats(report))
    if facts := summary.facts(report):
        yield _text("; ".join(f"{name}: {value}" for name, value in facts))
    yield from _grids(report)
    if profiles := summary.claimed_profiles(report):
        rows = [
            [
                _text(each["name"]),
                _marked(summary.profile_state(report, each)),
                _text(summary.profile_detail(each)),
                _text(each["summary"]),
            ]
            for each in profiles
        ]
        yield _table(["Profile", "Verdict", "Cases", "Covers"], rows)
    if datasets := summary.dataset_rows(report):
        worst_first = sorted(datasets, key=lambda row: row[0] == "pass")
        lines = [f"- {_marked(state)}, {_text(name)}: {_text(text)}" for state, name, text in worst_first]
        yield "\n".join(_within(2 * _LIST_CHARS, lines))
    if unclaimed := summary.unclaimed_names(report):
        yield f"Not claimed: {_text(', '.join(unclaimed))}."
    if sentence := summary.baseline_sentence(report):
        yield from ("### Baseline", _text(sentence))
    if problems := summary.baseline_problems(report):
        yield _list([f"{each['kind']}, {each['requirement']}: {each['message']}" for each in problems])
    yield from _findings(report)
    if report["not_run"]:
        yield from ("### Not checked", _list(report["not_run"]))
    yield _provenance(report)


def _grids(report: Report) -> Iterator[str]:
    for each in (grids := grid.grids(report)):
        head, *rows = ([_marked(state, _text(text)) for text, state in row] for row in grid.table(each))
        yield _table(head, rows)
    if grids:
        yield _list(grid.legend(report))
    told = [cell for cell in grid.cells(report) if cell.details]
    blocks = [f"**{_marked(cell.state, _text(cell.title))}**\n\n{_list(cell.details)}" for cell in told]
    yield from _within(_GRID_CHARS, blocks)


def _findings(report: Report) -> Iterator[str]:
    # What turned the job red comes before what a baseline knows, lest it be cut off.
    weighty = worst_first(each for each in condensed(report) if each["severity"] != "note")
    if weighty:
        yield "### Findings"
        yield from _within(_FINDING_CHARS, [_finding(report, each) for each in weighty])
    if notes := [each for each in report["findings"] if each["severity"] == "note"]:
        lines = [f"{each['requirement']} ({each['count']:,}): {each['message']}" for each in notes]
        yield _folded("Notes, which never fail a job", _list(lines))


def _finding(report: Report, finding: summary.Finding) -> str:
    parts = [
        f"#### {_MARKS[finding['severity']]} {_text(headline(finding))}",
        f"{_text(finding['requirement'])}: {extent(finding)}",
        f"**Rule:** {_text(finding['statement'])} ({_text(summary.source(finding))})",
    ]
    if "findings" in finding:
        parts.append(_text(summary.sharing_sentence(finding)))
    for label, key in (("Known", "known"), ("Ignored by", "ignored"), ("Likely cause", "likely_cause")):
        if key in finding:
            parts.append(f"**{label}:** {_text(finding[key])}")
    if fix := remedy(finding, report["kind"]):
        parts.append(f"**Fix:** {_text(fix)}")
    return "\n\n".join([*parts, *(_code(summary.sample_lines(each)) for each in finding["samples"][:1])])


def _provenance(report: Report) -> str:
    return _folded(
        "How this was run", _code(f"{name:<9} {text}" for name, text in summary.provenance(report))
    )


def _within(budget: int, blocks: Sequence[str]) -> Iterator[str]:
    for index, block in enumerate(blocks):
        budget -= len(block)
        if budget < 0:
            yield f"\n{len(blocks) - index:,} more are in the HTML and JSON reports."
            return
        yield block


def _list(items: Sequence[str]) -> str:
    return "\n".join(_within(_LIST_CHARS, [f"- {_text(item)}" for item in items]))


def _folded(label: str, block: str) -> str:
    return f"<details><summary>{label}</summary>\n\n{block}\n\n</details>"


def _table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [head, ["---"] * len(head), *rows])


def _cell(state: str, figure: str) -> str:
    if state == "not claimed":
        return "·"
    return _marked(state, f"{state}: {figure}" if figure else state)


def _marked(state: str, words: str = "") -> str:
    return f"{_MARKS.get(state, '')} {words or state}".strip()


def _code(lines: Iterable[str]) -> str:
    text = "\n".join(map(printable, lines))
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}text\n{text}\n{fence}"


def _text(text: str) -> str:
    return _ACTIVE.sub(r"\\\g<0>", printable(text).strip())
