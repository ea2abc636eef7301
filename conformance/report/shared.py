"""Failures under several requirements that show one difference, so that one bug reads as one bug."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from conformance.catalogue import requirements
from conformance.report.document import Report, described
from conformance.report.findings import Sample, Severity, sample_form
from conformance.report.wording import headline, remedy
from reference.requirement import Requirement

_MAX_DIFFERENCES = 1000


@dataclass(frozen=True)
class Failure:
    requirement: Requirement
    """The one that it is filed under."""
    sample: Sample
    size: int
    """Of the case."""
    about: Requirement | None = None
    """What the difference itself is about, if it says."""
    incidental: bool = False
    """The case is only the valid twin of others, so its requirement is hardly what failed."""


@dataclass
class _Share:
    """The failures of one requirement that show one difference."""

    smallest: Failure
    count: int = 0
    cases: int = 0
    incidental: bool = False


_Shares = dict[tuple[str, Severity], _Share]
"""By finding."""


@dataclass
class SharedFailures:
    _shares: dict[Hashable, _Shares] = field(default_factory=dict)

    def add(self, severity: Severity, difference: Hashable, failure: Failure) -> None:
        """A `difference` of None is like no other."""
        if difference not in self._shares and len(self._shares) >= _MAX_DIFFERENCES:
            difference = None
        shares = self._shares.setdefault(difference, {})
        share = shares.setdefault((failure.requirement.id, severity), _Share(failure))
        share.smallest = min(failure, share.smallest, key=_smallness)
        share.count += 1
        share.cases += len(failure.sample.entry_points) == 1
        share.incidental |= failure.incidental

    def annotate(self, report: Report) -> None:
        """Add `shared`, and `own_sample` to each finding that it covers only in part."""
        checked = {each["id"]: each["checked"] for each in report["requirements"]}
        own: dict[tuple[str, str], list[Failure]] = {}
        shared, covered = [], set[tuple[str, str]]()
        for difference, shares in self._shares.items():
            if difference is not None and len(shares) > 1:
                shared.append(_summary(shares, checked))
                covered.update(shares)
            else:
                for filed, share in shares.items():
                    own.setdefault(filed, []).append(share.smallest)
        if shared:
            report["shared"] = sorted(shared, key=lambda each: (each["severity"], -each["count"]))
        for finding in report["findings"]:
            if (key := (finding["requirement"], finding["severity"])) in covered and key in own:
                finding["own_sample"] = sample_form(min(own[key], key=_smallness).sample)


def _smallness(failure: Failure) -> tuple[int, str]:
    """The last failure of a case ties with the others, and names all its entry points."""
    return failure.size, failure.sample.case or failure.sample.place


def _summary(shares: _Shares, checked: Mapping[str, int]) -> dict[str, Any]:
    """Where errors and warnings share a difference, the errors speak for it."""
    worst = min((severity for _, severity in shares), key=list(Severity).index)
    leading = {name: share for (name, severity), share in shares.items() if severity is worst}
    lead = min((share.smallest for share in leading.values()), key=_smallness)
    sample, about = sample_form(lead.sample), described(_really_broken(lead, leading, checked))
    finding = {**about, "severity": worst, "message": sample["message"], "samples": [sample]}
    return {
        "headline": headline(finding),
        "remedy": remedy(finding, "run"),
        **about,
        "severity": worst.value,
        "count": sum(share.count for share in shares.values()),
        "cases": max(sum(share.cases for share in shares.values()), 1),
        "sample": sample,
        "findings": [
            {"requirement": name, "severity": severity.value, "count": share.count, "cases": share.cases}
            for (name, severity), share in sorted(
                shares.items(), key=lambda item: (item[0][1], -item[1].count)
            )
        ],
    }


def _really_broken(lead: Failure, shares: Mapping[str, _Share], checked: Mapping[str, int]) -> Requirement:
    """What the difference is about if it strikes cases by the way, else whose cases it strikes most."""
    aimed = [name for name, share in shares.items() if not share.incidental]
    sections = {requirements()[name].section for name in shares}
    if lead.about and (len(aimed) < len(shares) or lead.about.id in shares or len(sections) > 2):
        return lead.about
    struck = max(aimed or shares, key=lambda name: shares[name].count / max(checked.get(name, 0), 1))
    return requirements()[struck]


def condensed(report: Report) -> Iterator[Mapping[str, Any]]:
    """The findings for a person: each shared difference once, and what is left of the others."""
    findings = {(each["requirement"], each["severity"]): each for each in report["findings"]}
    covered: Counter[tuple[str, str]] = Counter()
    covered_cases: Counter[tuple[str, str]] = Counter()
    entries = []
    for shared in report.get("shared", ()):
        members = {(each["requirement"], each["severity"]): each["count"] for each in shared["findings"]}
        # A baseline speaks of findings, so where it knows one they are shown as they are.
        if all(key in findings and "known" not in findings[key] for key in members):
            covered.update(members)
            profiles: Counter[str] = Counter()
            for key, member in zip(members, shared["findings"], strict=False):
                covered_cases[key] += member.get("cases", 0)
                for name, cases in findings[key].get("profiles", {}).items():
                    profiles[name] += min(cases, member.get("cases", 0))
            entry = {**shared, "message": shared["sample"]["message"], "samples": [shared["sample"]]}
            entry["profiles"] = dict(profiles)
            causes = {findings[key].get("likely_cause") for key in members} - {None}
            entries.append(entry | ({"likely_cause": causes.pop()} if len(causes) == 1 else {}))
    for key, finding in findings.items():
        if not covered[key]:
            entries.append(finding)
        elif left := finding["count"] - covered[key]:
            samples = [finding["own_sample"]] if "own_sample" in finding else finding["samples"]
            rest = {"count": left, "message": samples[0]["message"], "samples": samples}
            cases = max(finding.get("cases", 0) - covered_cases[key], 0)
            entries.append({**finding, **rest, "headline": headline(rest), "cases": cases})
    yield from sorted(entries, key=lambda each: list(Severity).index(each["severity"]))
