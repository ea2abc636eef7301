"""Rewrites a baseline from a result, keeping what people wrote in it."""

import re
from collections.abc import Mapping, MutableMapping
from typing import Any

import tomlkit

from conformance.errors import CannotRun
from conformance.report.baseline import BASELINE_VERSION, Baseline, key_of
from conformance.report.document import Report
from conformance.report.failures import Failures, failing_severities
from reference.files import write_file

EMPTY_BASELINE = (
    "# Known failures. Edit the reasons and add comments; --update-baseline keeps both.\n"
    f"version = {BASELINE_VERSION}\n"
)
_HEADER = re.compile(r"\s*\[\[\s*known\s*\]\]")


def updated(baseline: Baseline, report: Report) -> Baseline:
    if report["partial"]:
        raise CannotRun(
            f"{baseline.path} is unchanged: this run was partial, so it cannot tell what still fails. "
            "Update the baseline from a run that leaves nothing out."
        )
    gating = failing_severities(report["settings"]["strict"])
    wanted = {
        key_of(finding): finding
        for finding in report["findings"]
        if (finding["severity"] in gating and "ignored" not in finding) or key_of(finding) in baseline.entries
    }
    head, blocks = _split(baseline.text)
    if len(blocks) != len(baseline.entries):
        raise CannotRun(
            f"Cannot update {baseline.path}. Start each entry, and no other line, with [[known]]."
        )
    parts = [head if tomlkit.parse(head) else head + EMPTY_BASELINE]
    for key, (body, after) in zip(baseline.entries, blocks, strict=True):
        parts += [_rewritten(body, wanted.pop(key)), after] if key in wanted else [after.lstrip("\n")]
    for finding in wanted.values():
        parts += ["" if "".join(parts).endswith("\n\n") else "\n", _rewritten(_new_entry(finding), finding)]
    fresh = Baseline.parse(baseline.path, "".join(parts).rstrip("\n") + "\n")
    write_file(baseline.path, fresh.text.encode())
    return fresh


def _split(text: str) -> tuple[str, list[tuple[str, str]]]:
    """Return the head, and for each entry its text and the loose comments after it.

    tomlkit would give the comment above an entry to the entry before, and drop it with that one.
    """
    blocks: list[list[str]] = [[]]
    for line in text.removesuffix("\n").split("\n") if text else ():
        if _HEADER.match(line):
            blocks.append(_take_last(blocks[-1], "#"))
        blocks[-1].append(line + "\n")
    tails = ["".join(_take_last(block, "#", "")) for block in blocks[1:]]
    return "".join(blocks[0]), list(zip(map("".join, blocks[1:]), tails, strict=True))


def _take_last(lines: list[str], *starts: str) -> list[str]:
    """Remove and return the closing lines whose first character, if any, is among `starts`."""
    end = len(lines)
    while end and lines[end - 1].strip()[:1] in starts:
        end -= 1
    taken, lines[end:] = lines[end:], []
    return taken


def _new_entry(finding: Mapping[str, Any]) -> str:
    entry = {"requirement": finding["requirement"], "severity": finding["severity"]}
    return tomlkit.dumps({"known": [{**entry, "reason": finding.get("likely_cause") or finding["message"]}]})


def _rewritten(block: str, finding: Mapping[str, Any]) -> str:
    document: Any = tomlkit.parse(block)
    entry, failures = document["known"][0], Failures.of(finding)
    extent = {"count": failures.count, "digest": failures.digest}
    _assign(entry, extent if failures.digest else dict.fromkeys(extent))
    cases = entry.setdefault("cases", {})
    _assign(cases, {**dict.fromkeys(cases), **failures.cases})
    return tomlkit.dumps(document)


def _assign(table: MutableMapping[str, Any], values: Mapping[str, Any]) -> None:
    """Touch only what differs, so that comments stay in place. None removes a key."""
    for key, value in values.items():
        if value is None:
            table.pop(key, None)
        elif table.get(key) != value:
            table[key] = value
