"""Findings as a page lists them: the worst first, each with its links and its share of the page's room."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from markupsafe import escape

from conformance.report.document import Report
from conformance.report.findings import MAX_LISTED
from conformance.report.wording import Finding, worst_first
from conformance.text import printable

_SAMPLES = 300
_PLACE_BYTES = 2_000_000
_DRAWN = 40
"""Only so many findings have pictures."""

_RELEASED_PROFILES = {
    "words": r"word_\w+|cell_scale|rank_to_xy|xy_to_rank",
    "geometry": r"cell_\w+|point_at|\w*authalic\w*",
    "toc": r"(toc|time)_\w+",
    "hive-reader": r"hive_(read_manifest|products|leaves|cells|coordinate|shared_cells)",
    "hive-names": r"hive_\w+",
    "coverage": r"moc_\w+",
    "stt-directory": r"stt_(hilbert|\w+_directory|\w+_root)",
    "stt-http": r"stt_http_read",
    "stt-writer": r"stt_write",
    "stt-bundle": r"stt_\w+_bundle",
    "stt-reader": r"stt_\w+",
}
"""Reports of the first release name only a sample's operation. The first match is its profile."""


class Entry(NamedTuple):
    finding: Finding
    anchors: list[str]
    """Its ids in the page. Links use the first."""
    places: list[str]
    cut: int
    """Places that the JSON has, and the page has no room for."""
    unlisted: bool
    """There are places that even the JSON lacks."""
    drawn: bool


def findings_of(report: Report) -> list[Finding]:
    """The worst first and notes last, with the profile of each finding and sample."""
    findings = [
        _with_profiles(each) if report["profiles"] and "profiles" not in each else each
        for each in report["findings"]
    ]
    return sorted(worst_first(findings), key=lambda each: each["severity"] == "note")


def entries(findings: Sequence[tuple[str, Finding]]) -> list[Entry]:
    """For all the findings of one page, each after the prefix of its ids."""
    samples = max(_SAMPLES // max(len(findings), 1), 1)
    places = [_places(finding) for _, finding in findings]
    made: list[Entry] = []
    taken: set[str] = set()
    for (prefix, finding), lines, room in zip(findings, places, _shares(places), strict=True):
        # Of a requirement's findings, the worst has the plain id too.
        plain, exact = (f"{prefix}{kind}{finding['requirement']}" for kind in ("", f"{finding['severity']}/"))
        made.append(
            Entry(
                {**finding, "samples": finding["samples"][:samples]},
                [exact] if plain in taken else [plain, exact],
                lines[:room],
                len(lines) - room,
                finding["count"] > len(finding["listed"]) >= MAX_LISTED,
                drawn=len(made) < _DRAWN,
            )
        )
        taken.add(plain)
    return made


def _with_profiles(finding: Finding) -> Finding:
    samples = [{"profile": _released_profile(each["input"]), **each} for each in finding["samples"]]
    profiles = dict.fromkeys(each["profile"] for each in samples if each["profile"])
    return {**finding, "samples": samples, "profiles": profiles}


def _released_profile(case: str) -> str:
    operation = case.partition(" ")[0]
    return next((name for name, names in _RELEASED_PROFILES.items() if re.fullmatch(names, operation)), "")


def _places(finding: Finding) -> list[str]:
    """One line for each place, and for a case one line with all the entry points that fail."""
    entry_points: defaultdict[str, list[str]] = defaultdict(list)
    for place, _ in finding["listed"]:
        case, _, via = place.partition(" via ") if finding.get("profiles") else (place, "", "")
        entry_points[case].append(via)
    lines = []
    for case, vias in entry_points.items():
        # The place of the main entry point does not name it, but the others start with its name.
        operation = max(vias).partition("__")[0]
        lines.append(f"{case} via {', '.join(via or operation for via in vias)}" if operation else case)
    return lines


def _shares(places: Sequence[Sequence[str]]) -> list[int]:
    """How many of each finding's places fit. They take turns, so that only the longest lists are cut."""
    shares, room = [0] * len(places), _PLACE_BYTES
    for turn in range(max(map(len, places), default=0)):
        for index, lines in enumerate(places):
            if turn < len(lines):
                room -= len(escape(printable(lines[turn])).encode()) + 1
                if room < 0:
                    return shares
                shares[index] += 1
    return shares
