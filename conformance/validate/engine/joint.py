"""One report on several datasets. Each place in it starts with the name of its dataset."""

import hashlib
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from conformance.report import summary
from conformance.report.document import Report, build_report
from conformance.report.findings import Findings, Tally, shown
from conformance.text import counted
from conformance.validate.engine.reporting import command_of, report_of, settings_of
from conformance.validate.engine.request import Request, Result
from reference.address import is_url, public

_MOST_BOXES = 500
_SUMMED_FACTS = ("units", "units_reused")


class Joint:
    def __init__(self, request: Request, locations: Sequence[str], strict: bool) -> None:
        self._request, self._locations, self._strict = request, locations, strict
        self.findings = Findings()
        self.unjudged: list[str] = []
        self._rows: dict[str, dict[str, Any]] = {}
        self._boxes: list[list[float]] = []
        self._cells: list[str] = []
        self._sums: Counter[str] = Counter()

    def has(self, location: str) -> bool:
        return _canonical(location) in self._rows

    def add(self, name: str, location: str, result: Result) -> None:
        if self.has(location):
            return
        # Taken first, as the dataset's own report adds to what was skipped.
        self.findings.skipped.update(result.findings.skipped)
        own = report_of(replace(self._request, location=location), result, self._strict)
        facts = dict(result.facts)
        self._boxes += facts.pop("coverage", ())
        self._cells += facts.pop("coverage_cells", ())
        self._sums.update({key: facts[key] for key in _SUMMED_FACTS if key in facts})
        self._rows[_canonical(location)] = {
            "name": shown(name),
            "location": own["subject"]["location"],
            "verdict": own["verdict"],
            "error": own["error"],
            "summary": summary.totals(own),
            "facts": facts,
            "findings": [
                {key: each[key] for key in ("requirement", "severity", "count", "ignored") if key in each}
                for each in own["findings"]
            ],
        }
        self.unjudged += [f"{name}: {why}" for why in ([result.error] if result.error else result.unjudged)]
        tallies = {key: _named(name, own["command"], each) for key, each in result.findings.tallies.items()}
        self.findings.merge(replace(result.findings, tallies=tallies, skipped=Counter()))
        if result.error or result.unjudged:
            self.findings.skip(f"Part or all of {self.unjudged[-1]}")

    def report(self, error: str | None = None) -> Report:
        """A dataset that fails decides the verdict, whatever became of the others."""
        rows, options = list(self._rows.values()), self._request.options
        verdicts = Counter(row["verdict"] for row in rows)
        if verdicts["error"] and not (error or verdicts["fail"]):
            error = (
                f"Cannot judge {verdicts['error']:,} of {counted(len(rows), 'dataset')}. {self.unjudged[0]}"
            )
        locations = [shown(public(each)) for each in self._locations]
        step = len(self._boxes) // _MOST_BOXES + 1
        coverage: dict[str, object] = {"coverage": self._boxes[::step]}
        if len(self._cells) == len(self._boxes) > 0:
            coverage["coverage_cells"] = self._cells[::step]
        report = build_report(
            kind="validate",
            subject={
                "name": counted(len(rows), "dataset") if locations[1:] else locations[0],
                "version": "",
                "location": "." if locations[1:] else locations[0],
                "facts": {
                    "datasets": len(rows),
                    "passed": verdicts["pass"],
                    "failed": verdicts["fail"],
                    "not_judged": verdicts["error"],
                    **self._sums,
                    **coverage,
                },
            },
            settings=settings_of(self._request),
            command=command_of(self._request, self._locations, self._strict),
            findings=self.findings,
            strict=self._strict,
            partial=options.shallow or options.sample is not None,
            error=error and shown(error),
            ignore=self._request.ignore,
        )
        return report | {"datasets": rows}


def _canonical(location: str) -> str:
    return location.rstrip("/") if is_url(location) or not location else os.path.realpath(location)


def _named(name: str, command: str, tally: Tally) -> Tally:
    def within(place: str) -> str:
        return shown(f"{name}: {place}")

    pin = hashlib.blake2b(shown(f"{tally.digest} {name}").encode(), digest_size=16)
    return replace(
        tally,
        digest=int.from_bytes(pin.digest()),
        samples=[
            each | {"place": within(each["place"]), "repeat": each["repeat"] or command}
            for each in tally.samples
        ],
        listed=[(within(place), how) for place, how in tally.listed],
    )
